package opt

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"golang.org/x/tools/txtar"

	"warpbook/engine/diag"
	"warpbook/engine/internal/back/passtest"
	"warpbook/engine/internal/base/ir"
)

// TestPasses shows the code after the pass that a file's settings begin with, and the remarks of the whole run.
func TestPasses(t *testing.T) { passtest.Run(t, optimiseText) }

func optimiseText(t *testing.T, m *ir.Module, settings passtest.Settings) []txtar.File {
	var code, remarks []byte
	options := Options{Capability: settings.Number("sm_", 90), Verify: true, Level: either(settings.Has("-G"), Debug, Full)}
	options.After = func(pass string, f *ir.Func) {
		if pass == settings[0] && (f.Kernel || m.Host) {
			code = append(code, f.String()...)
		}
	}
	result, err := Run(t.Context(), m, options)
	if err != nil || result.Diagnostics.HasErrors() || code == nil {
		t.Fatalf("no output after %s: %v %v", settings[0], err, result)
	}
	for _, d := range result.Diagnostics {
		remarks = fmt.Appendf(remarks, "%d: warning: %s\n", d.Pos.Line(), d.Message)
	}
	for _, f := range m.Funcs {
		if report := result.Reports[f]; report != nil {
			for _, r := range report.Remarks {
				remarks = fmt.Appendf(remarks, "%s: %s\n", f.Name, r.Message)
			}
		}
	}
	return []txtar.File{{Name: "output", Data: code}, {Name: "remarks", Data: remarks}}
}

// doubling returns a kernel that calls 2^levels copies of one multiplication.
func doubling(t *testing.T, levels int, attribute string) *ir.Module {
	text := "func @f0(i32 %x) i32 {\nb0:\n  %y = i32 mul %x, %x\n  return %y\n}\n"
	for i := 1; i <= levels; i++ {
		text += fmt.Sprintf("func @f%d(i32 %%x) i32 %s {\nb0:\n  %%y = i32 call %%x of @f%d\n  %%z = i32 call %%y of @f%[3]d\n  return %%z\n}\n", i, attribute, i-1)
	}
	m, err := ir.Parse(text + fmt.Sprintf("kernel @k(ptr %%out, i32 %%x) {\nb0:\n  %%y = i32 call %%x of @f%d\n  store.b32 %%out, %%y\n  return\n}\n", levels))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRunawayInliningIsRefused(t *testing.T) {
	result, err := Run(t.Context(), doubling(t, 40, "inline"), Options{})
	if err != nil || len(result.Diagnostics) != 1 || result.Diagnostics[0].Kind != diag.Limit {
		t.Errorf("got %v and %v, want one error about a limit", err, result)
	}
}

func TestCancellingStopsAtOnce(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	late := 0
	_, err := Run(ctx, doubling(t, 8, ""), Options{After: func(pass string, _ *ir.Func) {
		if ctx.Err() != nil {
			late++
		} else if pass == "inline" {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || late > 0 {
		t.Errorf("got %v, after %d more passes", err, late)
	}
}
