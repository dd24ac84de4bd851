package opt

import (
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
