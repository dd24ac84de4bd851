package engine_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"warpbook/engine"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

var plotPath = flag.String("plot", "", "compare the timing model with every recorded launch, and draw the result in this SVG `file`")

// profiles runs a program, and returns its output and the launches that it is about.
func profiles(t *testing.T, file *source.File, options engine.Options, settings engine.Settings) (stdout string, launches []*profile.Launch) {
	t.Helper()
	var output strings.Builder
	settings.BoundsOnly = true
	outcome, err := engine.Run(t.Context(), mustCompile(t, file, options), settings, engine.Process{
		Args: []string{file.Name}, Stdin: strings.NewReader(""), Stdout: &output, Stderr: t.Output(),
		Launched: func(l *profile.Launch) {
			if corpus.Scored(l.Kernel.Name) {
				launches = append(launches, l)
			}
		},
	})
	if err != nil || outcome.ExitStatus != 0 {
		t.Fatalf("%s: %v %v", file.Name, outcome, err)
	}
	return output.String(), launches
}

// A comparison holds modelled launches beside the measured ones.
type comparison struct {
	name, colour       string
	modelled, measured []float64
	// Pairs are the variants of one family that differ by a fifth.
	pairs, pairsInOrder  int
	counts, countsAgreed int
}

func (c *comparison) add(t *testing.T, family *corpus.Case, settings engine.Settings) {
	t.Helper()
	stdout, launches := profiles(t, family.File, parse(t, "-arch=sm_90"), settings)
	if !corpus.SameOutput(stdout, family.Stdout) || len(launches) != len(family.Launches) {
		t.Fatalf("%s: %d launches printed\n%s\nwant %d and\n%s", family.Name, len(launches), stdout, len(family.Launches), family.Stdout)
	}
	for i, want := range family.Launches {
		got := launches[i].Model
		c.modelled, c.measured = append(c.modelled, got.Microseconds), append(c.measured, want.Microseconds)
		for _, n := range [][2]int64{{got.GlobalLoadSectors, want.GlobalLoadSectors}, {got.GlobalStoreSectors, want.GlobalStoreSectors}} {
			if c.counts++; math.Abs(float64(n[0]-n[1])) <= 0.05*float64(n[1]) {
				c.countsAgreed++
			}
		}
		for j, faster := range family.Launches {
			if want.Microseconds > 1.2*faster.Microseconds {
				if c.pairs++; got.Microseconds > launches[j].Model.Microseconds {
					c.pairsInOrder++
				}
			}
		}
	}
}

// judge logs the figures, and holds them to the model's targets.
func (c *comparison) judge(t *testing.T) {
	t.Helper()
	errors, mean := make([]float64, len(c.measured)), 0.0
	for i, measured := range c.measured {
		errors[i] = 100 * math.Abs(c.modelled[i]/measured-1)
		mean += errors[i] / float64(len(errors))
	}
	slices.Sort(errors)
	ordered, agreed := 100*float64(c.pairsInOrder)/float64(c.pairs), 100*float64(c.countsAgreed)/float64(c.counts)
	t.Logf("%s: %d launches; error: mean %.1f%%, median %.1f%%, worst %.0f%%; faster variant named in %.1f%% of %d pairs; %.1f%% of sector counts within 5%%",
		c.name, len(errors), mean, errors[len(errors)/2], errors[len(errors)-1], ordered, c.pairs, agreed)
	// In a few families, one launch moves the figures a long way.
	mostError, leastOrdered := 20.0, 85.0
	if *plotPath != "" {
		mostError, leastOrdered = 15, 95
	}
	if mean > mostError || ordered < leastOrdered || agreed < 90 {
		t.Errorf("%s: want a mean error of at most %g%%, %g%% of pairs, and 90%% of sector counts", c.name, mostError, leastOrdered)
	}
}

// quickFamilies are those that take the least time to emulate.
var quickFamilies = []string{
	"mem_transpose", "mem_copy_stride", "mem_random_gather", "exec_shared_occupancy", "regs_double_width",
	"mem_embeddings", "exec_dot_product", "regs_binomial_tree",
	"mem_histogram_atomics", "mem_access_width", "mem_matrix_vector", "mem_sparse_product", "regs_edit_distance",
}

func TestTimingAccuracy(t *testing.T) {
	sets := []*comparison{{name: "fitted", colour: "#0072b2"}, {name: "held out", colour: "#d55e00"}}
	for i, folders := range [][]string{{"perf", "algorithms"}, {"heldout/perf"}} {
		for _, folder := range folders {
			for _, family := range corpus.Load(t, folder) {
				if *plotPath != "" || slices.Contains(quickFamilies, family.Name) {
					sets[i].add(t, family, engine.Settings{})
				}
			}
		}
		sets[i].judge(t)
	}
	if *plotPath != "" {
		if err := os.WriteFile(*plotPath, plot(sets), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// plot draws modelled against measured times, on logarithmic axes.
func plot(sets []*comparison) []byte {
	const low, high, margin, side = 4.0, 1200.0, 56.0, 400.0
	x := func(microseconds float64) float64 { return margin + side*math.Log(microseconds/low)/math.Log(high/low) }
	y := func(microseconds float64) float64 { return side + 1.25*margin - x(microseconds) }
	svg := []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 470 460" width="564" font-family="sans-serif" font-size="12">` + "\n")
	draw := func(format string, args ...any) { svg = fmt.Appendf(svg, format+"\n", args...) }
	line := func(x1, y1, x2, y2 float64, style string) {
		draw(`<path d="M%.1f %.1fL%.1f %.1f" %s/>`, x(x1), y(y1), x(x2), y(y2), style)
	}
	draw(`<rect width="470" height="460" fill="#fff"/>`)
	for _, mark := range []float64{10, 30, 100, 300, 1000} {
		line(mark, low, mark, high, `stroke="#e4e4e4"`)
		line(low, mark, high, mark, `stroke="#e4e4e4"`)
		draw(`<text x="%.1f" y="%.1f" text-anchor="middle">%g</text>`, x(mark), y(low)+16, mark)
		draw(`<text x="%.1f" y="%.1f" text-anchor="end">%g</text>`, x(low)-6, y(mark)+4, mark)
	}
	line(low, low, high, high, `stroke="#444"`)
	line(low, 1.15*low, high/1.15, high, `stroke="#888" stroke-dasharray="3"`)
	line(low/0.85, low, high, 0.85*high, `stroke="#888" stroke-dasharray="3"`)
	draw(`<text x="256" y="452" text-anchor="middle">measured on an H100 (µs)</text>`)
	draw(`<text transform="translate(14 214) rotate(-90)" text-anchor="middle">modelled (µs)</text>`)
	for i, set := range sets {
		draw(`<g fill="%s"><text x="70" y="%d">● %s, %d launches</text>`, set.colour, 44+18*i, set.name, len(set.measured))
		for j, measured := range set.measured {
			draw(`<circle cx="%.1f" cy="%.1f" r="2.6" opacity=".7"/>`, x(measured), y(set.modelled[j]))
		}
		draw(`</g>`)
	}
	draw(`<text x="70" y="80" fill="#666">dashes: ±15%%</text></svg>`)
	return svg
}

// TestSampledAccuracy takes launches far too large to emulate in full.
func TestSampledAccuracy(t *testing.T) {
	if *plotPath == "" {
		t.Skip("runs with -plot")
	}
	large := &comparison{name: "large, sampled"}
	for _, family := range corpus.Load(t, "large") {
		large.add(t, family, engine.Settings{Sample: true})
	}
	large.judge(t)
}
