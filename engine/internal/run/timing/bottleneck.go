package timing

import (
	"fmt"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
)

// saturated is how busy a unit must be to count as what bounds a launch.
const saturated = 0.7

// bottleneck says in a sentence what bounds the time.
func (p *Plan) bottleneck(e *estimate, model *profile.Model) string {
	d := p.program.device
	if d.Timing.Host.Launch > e.microseconds/2 {
		return "Most of the time is the fixed cost of a launch: there is too little work to keep the device busy."
	}
	idle := ""
	if 2*p.activeSMs <= d.SMs {
		idle = fmt.Sprintf(" The grid has blocks for only %d of the %d SMs.", p.activeSMs, d.SMs)
	}
	busy := e.busy
	busy[mir.Memory], busy[mir.Constants] = 0, 0
	busiest := unit(slices.Index(busy[:], slices.Max(busy[:])))
	if busy[busiest] >= saturated*e.cycles {
		return fmt.Sprintf("Bound by %s (%.0f%% busy)%s.%s", unitNames[busiest], percent(busy[busiest], float64(model.Cycles)), p.cause(busiest, model), idle)
	}
	stalls := p.simulator.sm.stalls
	stalls[selected], stalls[notSelected] = 0, 0
	worst := stall(slices.Index(stalls[:], slices.Max(stalls[:])))
	return fmt.Sprintf("Bound by latency: warps spend %.0f%% of their time waiting for %s, and %s.%s",
		percent(float64(stalls[worst]), float64(p.simulator.sm.lived)), awaited[worst], p.crowd(), idle)
}

var awaited = [numStalls]string{
	selected: "their turn", wait: "the results of arithmetic", shortScoreboard: "shared memory and slow units",
	longScoreboard: "global or local memory", mathThrottle: "an arithmetic pipe", memoryThrottle: "the load/store unit",
	atBarrier: "each other at barriers", atFence: "memory fences", branchResolving: "branches", noInstruction: "instructions",
	sleeping: "the end of a sleep",
}

// crowd says how many warps there are to hide latency, and why no more.
func (p *Plan) crowd() string {
	d, warps := p.program.device, len(p.simulator.sm.warps)
	switch {
	case warps == d.WarpsPerSM():
		return fmt.Sprintf("even a full SM's %d warps cannot hide it", warps)
	case p.share < int64(p.resident):
		return fmt.Sprintf("the grid gives an SM only %d of the %d warps that could hide it", warps, d.WarpsPerSM())
	}
	return fmt.Sprintf("an SM has only %d of the %d warps that could hide it, for want of %s", warps, d.WarpsPerSM(), d.Binding(p.usage)[0])
}

// cause returns a clause on what keeps a unit so busy, if something stands out.
func (p *Plan) cause(u unit, model *profile.Model) string {
	const wasteful = 1.5
	h := &p.simulator.sm.memory
	// blame names the costliest access to a space, if it costs much more than it need.
	blame := func(space ir.Space, format string) string {
		i := slices.IndexFunc(model.Accesses, func(a profile.WarpAccess) bool { return a.Space == space.String() })
		if i < 0 || float64(model.Accesses[i].Cost) < wasteful*float64(model.Accesses[i].Ideal) {
			return ""
		}
		a := &model.Accesses[i]
		return fmt.Sprintf(format, a.Pos.Line(), a.Cost, a.Ideal)
	}
	global, local := model.GlobalLoadSectors+model.GlobalStoreSectors, model.LocalLoadSectors+model.LocalStoreSectors
	shared := sectorsPerLine * (model.SharedLoadWavefronts + model.SharedStoreWavefronts)
	lanes := float64(model.ThreadInstructions) / float64(max(model.WarpInstructions, 1))
	switch offChip := u == portUnit || u == l2Unit || u == dramUnit; {
	case offChip && 2*h.localSectors > h.portSectors:
		return fmt.Sprintf(": %.0f%% of what leaves or enters an SM is local memory", percent(h.localSectors, h.portSectors))
	case u == l1Unit && local > global+shared:
		return ": most of the accesses are to local memory"
	case u == l1Unit && shared > global:
		return blame(ir.Shared, ": bank conflicts make an access at line %d take %d wavefronts where %d would do")
	case offChip || u == l1Unit:
		return blame(ir.Global, ": an access at line %d does not coalesce, and takes %d sectors where %d would do")
	case u == constantUnit:
		return blame(ir.Constant, ": at line %d a warp reads %d different constants in turn, where the cache serves %d at once")
	case u == blockUnit:
		return ": blocks end faster than they can be started, so give each more to do"
	case u <= issueUnit && lanes*wasteful < devices.WarpSize:
		return fmt.Sprintf(": on average only %.0f of a warp's %d lanes are active", lanes, devices.WarpSize)
	}
	return ""
}
