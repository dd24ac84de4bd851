package engine_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"warpbook/engine"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/source"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of TestRandomKernels")
	seeds     = flag.Uint64("seeds", 24, "how many programs TestRandomKernels makes")
)

// TestRandomKernels holds every way of building a program to the results of its
// unoptimised code on the plain tier. Each program also runs its functions on
// the host, which tests the host's optimiser against the same reference.
func TestRandomKernels(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			file := source.NewFile("random.cu", corpus.Random(seed))
			want := printedBy(t, mustCompile(t, file, engine.Options{Unoptimised: true, Verify: true}), "go")
			if !strings.HasSuffix(want, "host agrees\n") {
				t.Errorf("the reference printed %q", want)
			}
			for _, flags := range []string{"-arch=sm_90", "-G", "-Xptxas -O0", "-maxrregcount=24", "-arch=sm_20 -maxrregcount=16"} {
				options := parse(t, flags)
				options.Verify, options.NoFMA = true, true
				p := mustCompile(t, file, options)
				for _, tier := range tiers {
					if got := printedBy(t, p, tier); got != want {
						t.Errorf("%s on tier %s printed %q, want %q", flags, tier, got, want)
					}
				}
			}
		})
	}
}

func printedBy(t *testing.T, p *engine.Program, tier string) string {
	t.Helper()
	var stdout strings.Builder
	outcome, err := engine.Run(t.Context(), p, engine.Settings{Tier: tier, NoTiming: true},
		engine.Process{Args: []string{"random"}, Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: t.Output()})
	if err != nil || len(outcome.Findings) > 0 {
		t.Fatalf("%s on tier %s: %v %v", p.Options, tier, err, outcome.Findings)
	}
	return stdout.String()
}
