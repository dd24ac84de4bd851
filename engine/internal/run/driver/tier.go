package driver

import (
	"context"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
)

// kernel is what is kept of a kernel between launches.
type kernel struct{ *emu.Kernel }

// executor returns the tier that is to run a launch, and what each worker does.
func (k *kernel) executor(_ *emu.Launch, _ string) (string, func(*emu.Worker), error) {
	return "go", runInGo, nil
}

func runInGo(w *emu.Worker) {
	for w.Next() {
		w.Run()
	}
}

// hostCall runs a function of host code.
type hostCall func(ctx context.Context, f *ir.Func, args ...uint64) (uint64, error)

// hostExecutor returns what runs host code on a tier.
func hostExecutor(h *emu.Host, _ string) (hostCall, error) { return h.Call, nil }
