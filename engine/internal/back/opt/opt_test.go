package opt

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
)

var update = flag.Bool("update", false, "rewrite the expected output of the files in testdata")

// TestPasses runs each file of testdata. Its last line of comment names the pass
// whose output is shown, then any of sm_NN and -G. Its sections are the input,
// the code after that pass, and the remarks of the whole run.
func TestPasses(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want := string(txtar.Format(archive))
			comment := strings.TrimSpace(string(archive.Comment))
			code, remarks := optimiseText(t, string(archive.Files[0].Data), strings.Fields(comment[strings.LastIndex(comment, "\n")+1:]))
			archive.Files = append(archive.Files[:1], txtar.File{Name: "output", Data: code}, txtar.File{Name: "remarks", Data: remarks})
			if got := txtar.Format(archive); *update {
				if err := os.WriteFile(path, got, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(want, string(got)); diff != "" {
				t.Errorf("(-want +got; -update accepts it)\n%s", diff)
			}
		})
	}
}

func optimiseText(t *testing.T, text string, settings []string) (code, remarks []byte) {
	m, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	options := Options{Capability: 90, Verify: true, Level: either(slices.Contains(settings, "-G"), Debug, Full)}
	for _, setting := range settings {
		if digits, ok := strings.CutPrefix(setting, "sm_"); ok {
			options.Capability, _ = strconv.Atoi(digits)
		}
	}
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
	return code, remarks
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
