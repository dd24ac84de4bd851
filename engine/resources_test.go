package engine_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"warpbook/engine/internal/corpus"
	"warpbook/engine/profile"
)

// A rate counts how often something holds.
type rate struct{ held, tried int }

func (r *rate) add(holds bool) {
	if r.tried++; holds {
		r.held++
	}
}

func (r rate) below(percent int) bool { return 100*r.held < percent*r.tried }

func (r rate) String() string { return fmt.Sprintf("%d of %d", r.held, r.tried) }

// An agreement sums up how close our figures come to ptxas's.
type agreement struct {
	// spillError sums the logarithms of the factors by which spill stores differ, where both sides have some.
	registerError, spillError      float64
	near, frames, verdicts, shared rate
}

func (a *agreement) add(got *profile.Kernel, want corpus.Resources) {
	miss := math.Abs(float64(got.Registers-want.Registers)) / float64(want.Registers)
	a.registerError += miss
	a.near.add(miss <= 0.25)
	a.shared.add(got.SharedBytes == want.SharedBytes)
	if want.SpillStoreBytes == 0 && got.StackFrameBytes+want.StackFrameBytes > 0 {
		a.frames.add(max(got.StackFrameBytes-want.StackFrameBytes, want.StackFrameBytes-got.StackFrameBytes) <= 16)
	}
	if got.SpillStoreBytes+want.SpillStoreBytes > 0 {
		a.verdicts.add(got.SpillStoreBytes > 0 && want.SpillStoreBytes > 0)
	}
	if got.SpillStoreBytes > 0 && want.SpillStoreBytes > 0 {
		a.spillError += math.Abs(math.Log(float64(got.SpillStoreBytes) / float64(want.SpillStoreBytes)))
	}
}

// TestResources gives the figures of docs/registers.md. With -v it lists every build.
func TestResources(t *testing.T) {
	// These are floors against regression, a little below what has been reached.
	for folder, floor := range map[string]struct {
		meanErrorPercent       float64
		near, frames, verdicts int
	}{
		"perf":              {9, 92, 95, 85},
		"programs":          {10, 90, 80, 0},
		"registers":         {10, 90, 80, 80},
		"heldout/perf":      {10, 90, 80, 80},
		"heldout/registers": {10, 90, 90, 80},
		"heldout/varied":    {10, 90, 0, 80},
	} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			var a agreement
			for _, c := range corpus.Load(t, folder) {
				for _, flags := range slices.Sorted(maps.Keys(c.Ptxas)) {
					compareResources(t, c, flags, &a)
				}
			}
			meanPercent := 100 * a.registerError / float64(a.near.tried)
			t.Logf("registers: mean error %.1f%%, %v within 25%%; frames: %v within 16 bytes; spill verdicts: %v, bytes out by %.2fx; shared bytes: %v",
				meanPercent, a.near, a.frames, a.verdicts, math.Exp(a.spillError/float64(max(a.verdicts.held, 1))), a.shared)
			if meanPercent > floor.meanErrorPercent || a.near.below(floor.near) || a.frames.below(floor.frames) || a.verdicts.below(floor.verdicts) {
				t.Error("the figures are too far from ptxas's")
			}
		})
	}
}

func compareResources(t *testing.T, c *corpus.Case, flags string, a *agreement) {
	options := parse(t, flags)
	p := mustCompile(t, c.File, options)
	for _, want := range c.Ptxas[flags] {
		if !corpus.Scored(want.Name) {
			continue
		}
		got, err := p.Kernel(want.Symbol)
		if err != nil {
			got, err = p.Kernel(want.Name)
		}
		if err != nil {
			t.Errorf("%s: %v", c.Name, err)
			continue
		}
		a.add(got.Kernel, want)
		if testing.Verbose() {
			t.Logf("%s | %s | %s | registers %d %d | frame %d %d | spills %d %d", c.Name, want.Name, flags,
				got.Registers, want.Registers, got.StackFrameBytes, want.StackFrameBytes, got.SpillStoreBytes, want.SpillStoreBytes)
		}
	}
}
