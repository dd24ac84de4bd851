package engine_test

import (
	"context"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"warpbook/engine"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/source"
)

// mutation is a slip that is made in turn at each place of a correct kernel where it can be.
type mutation struct {
	name    string
	pattern *regexp.Regexp
	becomes string
	// floor is the least percentage of its mutants that must raise a finding.
	floor int
}

var mutations = []mutation{
	{"a barrier removed", regexp.MustCompile(`__sync(?:threads|warp)\(\);|\b(?:block|tile)\.sync\(\);`), ";", 85},
	{"a bound shifted", regexp.MustCompile(`((?:if \(|for \([^;\n]*; )[\w.]+) < `), "$1 <= ", 70},
	{"an initialisation dropped", regexp.MustCompile(`(?m)(^[ \t]+(?:int|float|double|unsigned|long long) \w+) = -?[\d.]+f?([;,])|(\) |^[ \t]+)\w+\[[\w.]+\] = 0(?:\.0)?f?(;)`), "$1$2$3$4", 80},
}

// kernelText matches a function of device code, up to the closing brace in its first column.
var kernelText = regexp.MustCompile(`(?m)^(?:template.*\n)?(?:[\w"].*)?__(?:global|device)__[^;{]*\{[ \t]*\n(?:(?:[ \t#].*)?\n)*\}`)

// mutants yields the text with each slip made, and the line of the slip.
func (m mutation) mutants(text string) func(yield func(string, int) bool) {
	return func(yield func(string, int) bool) {
		for _, span := range kernelText.FindAllStringIndex(text, -1) {
			kernel := text[span[0]:span[1]]
			for _, at := range m.pattern.FindAllStringSubmatchIndex(kernel, -1) {
				before := text[:span[0]+at[0]]
				slip := string(m.pattern.ExpandString(nil, m.becomes, kernel, at))
				if !yield(before+slip+text[span[0]+at[1]:], strings.Count(before, "\n")+1) {
					return
				}
			}
		}
	}
}

// fate is what became of a mutant. One that is unchanged may still be correct,
// and one that is wrong may break no rule of the language.
type fate int

const (
	found fate = iota
	unchanged
	wrong
)

// mutantTime ends the mutants that count up to an unset value. What they have raised by then counts.
const mutantTime = 3 * time.Second

func fateOf(t *testing.T, c *corpus.Case, text string) fate {
	ctx, cancel := context.WithTimeout(t.Context(), mutantTime)
	defer cancel()
	var stdout strings.Builder
	outcome, err := engine.Run(ctx, mustCompile(t, source.NewFile(c.Name, text), engine.Options{}), engine.Settings{},
		engine.Process{Args: []string{c.Name}, Stdout: &stdout})
	switch {
	case outcome.Findings != nil:
		return found
	case err == nil && corpus.SameOutput(stdout.String(), c.Stdout):
		return unchanged
	}
	return wrong
}

// TestMutants gives the detection rates of docs/checks.md. With -v it lists the mutants that raise nothing.
func TestMutants(t *testing.T) {
	cases := corpus.Load(t, "programs")
	for _, c := range checkCases(t) {
		if c.Marks == nil {
			c.Stdout, cases = runToEnd(t, mustCompile(t, c.File, engine.Options{}), "auto").stdout, append(cases, c)
		}
	}
	for _, m := range mutations {
		var fates [wrong + 1]int
		var lock sync.Mutex
		t.Run(m.name, func(t *testing.T) {
			for _, c := range cases {
				t.Run(c.Name, func(t *testing.T) {
					t.Parallel()
					for text, line := range m.mutants(c.File.Text) {
						f := fateOf(t, c, text)
						if f != found {
							t.Logf("%s:%d, output wrong: %t: %s", c.Name, line, f == wrong, strings.TrimSpace(c.File.LineText(line)))
						}
						lock.Lock()
						fates[f]++
						lock.Unlock()
					}
				})
			}
		})
		all := fates[found] + fates[unchanged] + fates[wrong]
		t.Logf("%s: %d mutants, %d found, %d print the same, %d print something else", m.name, all, fates[found], fates[unchanged], fates[wrong])
		if 100*fates[found] < m.floor*all {
			t.Errorf("%s: under %d%% were found", m.name, m.floor)
		}
	}
}
