package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"regexp"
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

// foreign lists what people paste into a Go cell, and the cure for each.
var foreign = []struct {
	pattern *regexp.Regexp
	help    string
}{
	{regexp.MustCompile(`(?m)^\s*((__)?kernel\s+void\b)`), "add %%opencl as the first line of the cell"},
	{regexp.MustCompile(`(?m)^\s*(#\s*(include|define|pragma)\b|template\s*<|int\s+main\s*\(|(extern "C"\s+|static\s+)?__(global|device|constant)__\b)`),
		"add %%kernel as the first line of the cell"},
	{regexp.MustCompile(`(?m)^(import [\w.]+( as \w+)?\s*$|from [\w.]+ import |def \w+\()`), "this kernel has no Python; %help shows what it has"},
}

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
		shown.Value, d = exceeded.Error(), append(report.Error(exceeded), doc.Listing(interruption(cause, c.ctx.Err())))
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

func (c *cell) goDiagnostics(list gocell.Errors) diag.List {
	var diagnostics diag.List
	for _, language := range foreign {
		if at := language.pattern.FindStringSubmatchIndex(c.file.Text); at != nil && !strings.Contains(c.file.Text, "%%") && !strings.Contains(c.file.Text, "`") {
			diagnostics.Errorf(c.file.At(at[2]), "this is not Go, which a cell is unless it says otherwise").Help = language.help
			return diagnostics
		}
	}
	for _, e := range list {
		if d := diagnostics.Errorf(c.position(e.Pos), "%s", e.Message); bareLaunch.MatchString(d.Pos.LineText()) {
			d.Help = launchHelp
		}
	}
	return diagnostics
}

var bareLaunch = regexp.MustCompile(`^\s*[\w:]+(<.*>)?\s*<<<`)

const launchHelp = "start the line with %launch"

var goDeclaration = regexp.MustCompile(`^\s*\w+(, *\w+)* *:=`)

// buildDiagnostics adds the notebook's cures for a launch outside any function, and for Go.
func buildDiagnostics(list diag.List) diag.List {
	for _, d := range list {
		if strings.HasPrefix(d.Message, "expected a declaration") && bareLaunch.MatchString(d.Pos.LineText()) {
			d.Help = launchHelp
		} else if goDeclaration.MatchString(d.Pos.LineText()) {
			d.Help = "this looks like Go, which belongs in a cell of its own"
		}
	}
	return list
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
