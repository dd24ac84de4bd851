package engine

import (
	"context"
	"time"

	"warpbook/engine/internal/run/driver"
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
	return driver.Options{BoundsOnly: s.BoundsOnly, MaxThreads: s.MaxThreads, Progress: s.Progress}
}

// A launcher runs and profiles the launches of one GPU, whether Go or host code asks.
type launcher struct{}

// launch completes l from what the compiler knows, and runs it. The profile is
// nil if the launch was refused.
func (launcher) launch(ctx context.Context, settings Settings, p *Program, module *driver.Module, l *driver.Launch) (result driver.Result, launched *profile.Launch, err error) {
	start, k := time.Now(), p.code.Kernels[l.Kernel]
	l.Options, l.Device, l.Registers, l.LocalBytes = settings.driver(), k.Device, k.Registers, k.StackFrameBytes
	err = stage(ctx, "the emulator", func() (err error) {
		result, err = module.Launch(ctx, l)
		return err
	})
	if result.Misfit != nil {
		return result, nil, err
	}
	return result, &profile.Launch{
		Kernel: k, Grid: l.Grid, Block: l.Block, DynamicSharedBytes: l.DynamicSharedBytes,
		Occupancy: k.Device.Occupancy(module.Fit(l).Usage()), Findings: result.Findings, Wall: time.Since(start),
	}, err
}
