package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/source"
	"warpbook/jupyter"
	"warpbook/report"
	"warpbook/report/doc"
	"warpbook/script/gocell"
	"warpbook/script/gpu"
)

// explain turns what stopped a cell into what the user sees.
func (c *cell) explain(err error) error {
	if err == nil {
		return nil
	}
	cause, trace := err, []token.Position(nil)
	if p, ok := errors.AsType[*gocell.Panic](err); ok {
		cause, trace = p.Cause, p.Trace
	}
	shown := jupyter.Error{Name: "Error", Value: cause.Error()}
	var d doc.Doc
	if list, ok := errors.AsType[gocell.Errors](cause); ok {
		shown.Name, d = "GoError", report.Diagnostics(c.goDiagnostics(list))
	} else if exceeded, ok := errors.AsType[*engine.QuotaError](context.Cause(c.ctx)); ok {
		shown.Value, d = exceeded.Error(), report.Error(exceeded)
		if where, ok := strings.CutPrefix(interruption(cause, c.ctx.Err()), "interrupted "); ok {
			d = append(d, doc.Say("stopped %s", where))
		}
	} else if c.ctx.Err() != nil {
		shown.Name, shown.Value = "Interrupted", interruption(cause, c.ctx.Err())
		d = doc.Doc{doc.Listing(shown.Value)}
	} else if build, ok := errors.AsType[*gpu.BuildError](cause); ok {
		shown.Name, d = "CompileError", report.Diagnostics(buildDiagnostics(build.Diagnostics))
	} else {
		if finding, ok := errors.AsType[*diag.Finding](cause); ok {
			shown.Name = string(finding.Kind)
		}
		d = report.Error(cause)
	}
	shown.Traceback = strings.Split(strings.TrimRight(d.Text(), "\n"), "\n")
	for _, pos := range trace {
		line := fmt.Sprintf("  at %s:%d", pos.Filename, pos.Line)
		if at := c.position(pos); at.Valid() {
			line += ": " + strings.TrimSpace(at.LineText())
		}
		shown.Traceback = append(shown.Traceback, line)
	}
	shown.Traceback = slices.Compact(shown.Traceback)
	return &shown
}

// interruption says where the work was, if the error that stopped it does.
func interruption(cause, reason error) string {
	text := strings.Trim(strings.ReplaceAll(cause.Error(), reason.Error(), ""), ": ")
	if !strings.Contains(text, "interrupted") {
		text = strings.TrimSpace("interrupted " + text)
	}
	return text
}

// position finds a place that the Go interpreter names.
func (c *cell) position(pos token.Position) source.Pos {
	var file *source.File
	for _, f := range append(slices.Clip(c.goText), c.file) {
		if f.Name == pos.Filename {
			file = f
		}
	}
	if file == nil {
		return source.Pos{}
	}
	offset, number := 0, 0
	for line := range strings.Lines(file.Text) {
		if number++; number == pos.Line {
			return file.At(offset + min(cmp.Or(pos.Column, 1)-1, len(strings.TrimRight(line, "\r\n"))))
		}
		offset += len(line)
	}
	return source.Pos{}
}
