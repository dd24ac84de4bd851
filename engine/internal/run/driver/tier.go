package driver

import (
	"context"
	"fmt"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/native"
)

// goTier is the name of the executor that runs everywhere.
const goTier = "go"

// nativeTier returns the generated code that a name asks for, or nil for Go.
func nativeTier(name string) (*native.Tier, error) {
	tiers, best := native.Tiers(), name == "" || name == "auto"
	names := goTier
	for _, tier := range tiers {
		if best || tier.Name == name {
			return &tier, nil
		}
		names += ", " + tier.Name
	}
	if best || name == goTier {
		return nil, nil
	}
	return nil, fmt.Errorf("this computer cannot run the tier %q; it has: %s", name, names)
}

// kernel is what is kept of a kernel between launches.
type kernel struct {
	*emu.Kernel
	native native.Kernel
}

// executor returns the tier that is to run a launch, and what each worker does.
func (k *kernel) executor(l *emu.Launch, name string) (string, func(*emu.Worker), error) {
	tier, err := nativeTier(name)
	if tier != nil && (tier.Name == name || k.native.Pays(l)) {
		return tier.Name, func(w *emu.Worker) { k.native.Run(w, *tier) }, nil
	}
	return goTier, (*emu.Worker).RunAll, err
}

// hostCall runs a function of host code.
type hostCall func(ctx context.Context, f *ir.Func, args ...uint64) (uint64, error)

// hostExecutor returns what runs host code on a tier.
func hostExecutor(h *emu.Host, name string) (hostCall, error) {
	tier, err := nativeTier(name)
	if tier != nil {
		if code := native.NewHost(h, *tier); code != nil {
			return code.Call, nil
		}
	}
	return h.Call, err
}
