package main

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"

	"warpbook/engine"
)

// settingsFlags say how kernels are run.
type settingsFlags struct {
	Check     string `enum:"all,bounds" default:"all" help:"Look for every kind of bug (all), or only for bad addresses (bounds)."`
	Timing    string `enum:"on,off" default:"on" help:"Count events and model time (on), or not (off)."`
	Sample    bool   `help:"Run only enough blocks to give time and counters."`
	Tier      string `enum:"auto,go,avx2,avx512" default:"auto" help:"What executes kernels: ${enum}."`
	Threads   uint16 `env:"WARPBOOK_THREADS" placeholder:"N" help:"Use at most N of this computer's cores."`
	MemoryMiB uint32 `env:"WARPBOOK_MEMORY_MIB" name:"memory-mib" placeholder:"N" help:"Allow N MiB for data, and 128 MiB more for warpbook itself."`
}

func (f *settingsFlags) settings() engine.Settings {
	return engine.Settings{
		BoundsOnly: f.Check == "bounds", NoTiming: f.Timing == "off", Sample: f.Sample, Tier: f.Tier,
		MaxThreads: int(f.Threads), MaxMemoryBytes: int64(f.MemoryMiB) << 20,
	}
}

// capRuntime extends the caps to the compiler, Go cells and the collector.
func (f *settingsFlags) capRuntime() {
	if f.Threads > 0 {
		runtime.GOMAXPROCS(min(int(f.Threads), runtime.GOMAXPROCS(0)))
	}
	debug.SetMemoryLimit(int64(f.settings().Quota()))
}

// watched runs work under the quota of memory, as a notebook does each cell.
func (f *settingsFlags) watched(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := f.settings().Quota().Watch(ctx)
	defer stop()
	err := work(ctx)
	if exceeded, ok := errors.AsType[*engine.QuotaError](context.Cause(ctx)); ok && errors.Is(err, context.Canceled) {
		return exceeded
	}
	return err
}
