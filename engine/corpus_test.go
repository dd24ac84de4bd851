package engine_test

import (
	"slices"
	"strings"
	"testing"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/source"
)

// builds are the flags under which every program must act alike.
var builds = []string{"-arch=sm_90", "-G", "-maxrregcount=24"}

var tiers = []string{"auto", "go"}

func parse(t *testing.T, flags string) engine.Options {
	t.Helper()
	var options engine.Options
	if rest, err := options.Parse(strings.Fields(flags)); err != nil || rest != nil {
		t.Fatalf("%s: %v %v", flags, rest, err)
	}
	return options
}

func mustCompile(t *testing.T, file *source.File, options engine.Options) *engine.Program {
	t.Helper()
	p, diags := engine.Compile(t.Context(), []*source.File{file}, options)
	if p == nil {
		t.Fatal(diags)
	}
	return p
}

type ending struct {
	engine.Outcome
	stdout string
}

// runEveryWay runs each case of a folder under every build, on both tiers.
func runEveryWay(t *testing.T, folder string, judge func(*testing.T, *corpus.Case, ending)) {
	for _, c := range corpus.Load(t, folder) {
		for _, flags := range builds {
			t.Run(c.Name+"/"+flags, func(t *testing.T) {
				t.Parallel()
				options := parse(t, flags)
				options.Verify = true
				p := mustCompile(t, c.File, options)
				for _, tier := range tiers {
					t.Run(tier, func(t *testing.T) {
						var stdout strings.Builder
						outcome, err := engine.Run(t.Context(), p, engine.Settings{Tier: tier},
							engine.Process{Args: []string{c.Name}, Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: t.Output()})
						if err != nil {
							t.Fatal(err)
						}
						judge(t, c, ending{outcome, stdout.String()})
					})
				}
			})
		}
	}
}

func actsAsOnHardware(t *testing.T, c *corpus.Case, got ending) {
	if len(got.Findings) > 0 {
		t.Errorf("false alarm: %v", got.Findings)
	}
	if got.ExitStatus != c.Status || !corpus.SameOutput(got.stdout, c.Stdout) {
		t.Errorf("exit status %d after\n%s\nwant %d after\n%s", got.ExitStatus, got.stdout, c.Status, c.Stdout)
	}
}

func TestPrograms(t *testing.T) { runEveryWay(t, "programs", actsAsOnHardware) }

func TestFaults(t *testing.T) { runEveryWay(t, "faults", findsWhatIsMarked) }

func findsWhatIsMarked(t *testing.T, c *corpus.Case, got ending) {
	if c.Marks == nil {
		actsAsOnHardware(t, c, got)
		return
	}
	for _, f := range got.Findings {
		for _, pos := range []source.Pos{f.Pos, f.Other} {
			if pos.Valid() && slices.Contains(c.Marks, corpus.Mark{Line: pos.Use().Line(), Kind: string(f.Kind)}) {
				return
			}
		}
	}
	t.Errorf("found %v, want one of %v", got.Findings, c.Marks)
}

func TestDiagnostics(t *testing.T) {
	for _, c := range corpus.Load(t, "diagnostics") {
		t.Run(c.Name, func(t *testing.T) {
			_, diags := engine.Compile(t.Context(), []*source.File{c.File}, engine.Options{Verify: true})
			var errors, warnings []corpus.Mark
			for _, d := range diags {
				if line := d.Pos.Use().Line(); d.Severity == diag.Error {
					errors = append(errors, corpus.Mark{Line: line, Kind: "error"})
				} else if d.Severity == diag.Warning {
					warnings = append(warnings, corpus.Mark{Line: line, Kind: "warning " + string(d.Kind)})
				}
			}
			marked := func(m corpus.Mark) bool { return slices.Contains(c.Marks, m) }
			switch {
			case errors != nil && marked(errors[0]):
			case errors == nil && slices.ContainsFunc(warnings, marked):
			case errors == nil && warnings == nil && c.Marks == nil:
			default:
				t.Errorf("said %v, want one of %v", diags, c.Marks)
			}
		})
	}
}
