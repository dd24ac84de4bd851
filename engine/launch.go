package engine

import (
	"cmp"
	"context"
	"time"

	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/sanitize"
	"warpbook/engine/internal/run/timing"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/profile"
)

// Settings say how code is run. The zero value checks and models everything,
// on every core, with the fastest tier.
type Settings struct {
	BoundsOnly bool // --check=bounds
	NoTiming   bool // --timing=off
	Sample     bool // --sample
	// Tier is "", "auto", "go", "avx2" or "avx512".
	Tier string
	// MaxThreads and MaxMemoryBytes cap the use of the host. Zero means no cap.
	MaxThreads     int
	MaxMemoryBytes int64
	// Progress, if set, is called now and then during a long launch.
	Progress func(kernel string, doneBlocks, totalBlocks int64)
}

func (s Settings) driver() driver.Options {
	return driver.Options{BoundsOnly: s.BoundsOnly, Tier: s.Tier, MaxThreads: s.MaxThreads, Progress: s.Progress}
}

// A launcher runs and profiles the launches of one GPU, whether Go or host code asks.
type launcher struct {
	simulator timing.Simulator
}

// launch completes l from what the compiler knows, and runs it. The profile is
// nil if the launch was refused.
func (g *launcher) launch(ctx context.Context, settings Settings, p *Program, module *driver.Module, l *driver.Launch) (result driver.Result, launched *profile.Launch, err error) {
	start, k := time.Now(), p.code.Kernels[l.Kernel]
	l.Options, l.Device, l.Registers, l.LocalBytes = settings.driver(), k.Device, k.Registers, k.StackFrameBytes

	// The model chooses the blocks of a sample, so a sample needs it.
	var plan *timing.Plan
	var begun error
	if !settings.NoTiming || settings.Sample {
		err = stage(ctx, "the timing model", func() error {
			plan = g.simulator.Plan(timing.Launch{
				Kernel: k, Func: l.Kernel, Code: p.code.Funcs,
				Grid: l.Grid, Block: l.Block, DynamicSharedBytes: l.DynamicSharedBytes, Sample: settings.Sample,
				BypassL1: p.Options.BypassL1,
			})
			plan.Request.Recorded = func(t *trace.Launch) {
				begun = stage(ctx, "the timing model", func() error {
					plan.Begin(t)
					return nil
				})
			}
			l.Trace, l.Sample = &plan.Request, settings.Sample
			return nil
		})
		if err != nil {
			return result, nil, err
		}
	}

	err = stage(ctx, "the emulator", func() (err error) {
		result, err = module.Launch(ctx, l)
		return err
	})
	if result.Misfit != nil {
		return result, nil, err
	}
	if p.Options.OpenCL {
		sanitize.RewordForOpenCL(result.Findings)
	}
	launched = &profile.Launch{
		Kernel: k, Grid: l.Grid, Block: l.Block, DynamicSharedBytes: l.DynamicSharedBytes,
		Occupancy: k.Device.Occupancy(module.Fit(l).Usage()), Findings: result.Findings, Tier: result.Tier,
	}
	if err = cmp.Or(err, begun); err == nil && result.Trace != nil {
		launched.Sampled = result.Trace.Ran < int64(l.Grid[0])*int64(l.Grid[1])*int64(l.Grid[2])
		err = stage(ctx, "the timing model", func() error {
			launched.Model = plan.Finish(result.Trace)
			return nil
		})
	}
	launched.Wall = time.Since(start)
	return result, launched, err
}
