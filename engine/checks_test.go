package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/source"
)

// checkCases returns the short programs of testdata/corpus/checks.
func checkCases(t *testing.T) (cases []*corpus.Case) {
	const folder = "../testdata/corpus/checks/"
	header, err := os.ReadFile(folder + "cases.h")
	bundles, _ := filepath.Glob(folder + "*.txtar")
	if err != nil || bundles == nil {
		t.Fatal("no cases: ", err)
	}
	for _, path := range bundles {
		bundle, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range bundle.Files {
			cases = append(cases, corpus.NewCase(f.Name, source.NewFile("case.cu", string(header)+string(f.Data))))
		}
	}
	return cases
}

func runToEnd(t *testing.T, p *engine.Program, tier string) ending {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var stdout strings.Builder
	outcome, err := engine.Run(ctx, p, engine.Settings{Tier: tier}, engine.Process{Args: []string{"case"}, Stdout: &stdout})
	if err != nil {
		t.Fatal(err)
	}
	return ending{outcome, stdout.String()}
}

func describe(findings []*diag.Finding) string {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "\n%v (x%d)\n  | %s", f, f.Count, f.Pos.LineText())
		for _, note := range f.Notes {
			fmt.Fprintf(&text, "\n  %v: %s", note.Pos, note.Message)
		}
		fmt.Fprintf(&text, "\n  help: %s", f.Help)
	}
	return text.String()
}

func kindsAndLines(findings []*diag.Finding) (list []string) {
	for _, f := range findings {
		list = append(list, fmt.Sprint(f.Kind, min(f.Pos.Line(), f.Other.Line()), max(f.Pos.Line(), f.Other.Line())))
	}
	return list
}

// Each bug must be found where it is marked, and a correct program must be silent.
func TestBugsAndLookAlikes(t *testing.T) {
	for _, c := range checkCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			marked := func(f *diag.Finding) bool {
				return slices.ContainsFunc(c.Marks, func(m corpus.Mark) bool {
					return m.Kind == string(f.Kind) && (m.Line == f.Pos.Line() || m.Line == f.Other.Line())
				})
			}
			for _, flags := range []string{"-arch=sm_90", "-G"} {
				p := mustCompile(t, c.File, parse(t, flags))
				var first []string
				for i, tier := range tiers {
					got := runToEnd(t, p, tier)
					if i == 0 {
						first = kindsAndLines(got.Findings)
					}
					switch {
					case !slices.Equal(first, kindsAndLines(got.Findings)):
						t.Fatalf("%s: tier %s found %v, but tier %s:%s", flags, tiers[0], first, tier, describe(got.Findings))
					case c.Marks == nil && (got.Findings != nil || got.ExitStatus != 0):
						t.Fatalf("%s, tier %s: exit status %d after a false alarm:%s", flags, tier, got.ExitStatus, describe(got.Findings))
					case c.Marks != nil && !slices.ContainsFunc(got.Findings, marked):
						t.Fatalf("%s, tier %s: want one of %v, found:%s", flags, tier, c.Marks, describe(got.Findings))
					case flags == "-arch=sm_90" && tier == "go" && c.Marks != nil:
						t.Log(describe(got.Findings))
					}
				}
			}
		})
	}
}
