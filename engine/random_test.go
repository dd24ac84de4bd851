package engine_test

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/source"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of TestRandomKernels")
	seeds     = flag.Uint64("seeds", 8, "how many programs TestRandomKernels makes")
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
			for _, flags := range []string{"-arch=sm_90", "-G", "-Xptxas -O0", "-maxrregcount=24", "-arch=sm_37 -maxrregcount=16"} {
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

// spoilers each turn some right programs into wrong ones.
var spoilers = []struct {
	right *regexp.Regexp
	wrong string
}{
	{regexp.MustCompile(`(a\d+\[\d+\]) = \{[^}]*\}`), "$1"},
	{regexp.MustCompile(`(a\d+\[[^]\n]* % \d+)\]`), "$1 + 1]"},
	{regexp.MustCompile(`; __syncthreads\(\); z`), "; z"},
	{regexp.MustCompile(`in\[(\w+) \* n`), "in[40 + $1 * n"},
}

// TestOptimisationHidesNoBug spoils random programs, and holds the optimised code
// to finding a bug exactly when the unoptimised code does, and of the same kind.
func TestOptimisationHidesNoBug(t *testing.T) {
	spoiled := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		spoiler := spoilers[seed%uint64(len(spoilers))]
		text := spoiler.right.ReplaceAllString(corpus.Random(seed), spoiler.wrong)
		file := source.NewFile("random.cu", strings.Replace(text, "for (int t = 0; t < 64; t++) work", "if (false) for (int t = 0;;) work", 1))
		want := firstFinding(t, mustCompile(t, file, engine.Options{Unoptimised: true}))
		if want.Kind != "" {
			spoiled++
		}
		for _, flags := range []string{"-arch=sm_90", "-G"} {
			if got := firstFinding(t, mustCompile(t, file, parse(t, flags))); got.Kind != want.Kind {
				t.Errorf("seed %d, %s: found %v, want %v", seed, flags, &got, &want)
			}
		}
	}
	if t.Logf("%d of %d programs were spoiled", spoiled, *seeds); spoiled == 0 {
		t.Error("no program had a bug")
	}
}

func firstFinding(t *testing.T, p *engine.Program) diag.Finding {
	if outcome, _ := runRandom(t, p, "auto"); len(outcome.Findings) > 0 {
		return *outcome.Findings[0]
	}
	return diag.Finding{}
}

func printedBy(t *testing.T, p *engine.Program, tier string) string {
	t.Helper()
	outcome, stdout := runRandom(t, p, tier)
	if len(outcome.Findings) > 0 {
		t.Fatalf("%s on tier %s: %v", p.Options, tier, outcome.Findings)
	}
	return stdout
}

func runRandom(t *testing.T, p *engine.Program, tier string) (engine.Outcome, string) {
	t.Helper()
	var stdout strings.Builder
	outcome, err := engine.Run(t.Context(), p, engine.Settings{Tier: tier, NoTiming: true},
		engine.Process{Args: []string{"random"}, Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: t.Output()})
	if err != nil {
		t.Fatalf("%s on tier %s: %v", p.Options, tier, err)
	}
	return outcome, stdout.String()
}
