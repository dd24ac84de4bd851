package timing

import (
	"fmt"
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/profile"
)

// saturated is how busy a unit must be to count as what bounds a launch.
const saturated = 0.7

// bottleneck says in a sentence what bounds the time.
func (p *Plan) bottleneck(e *estimate, c *counts, model *profile.Model) string {
	d := p.program.device
	if d.Timing.Host.Launch > e.microseconds/2 {
		return "Most of the time is the fixed cost of a launch: there is too little work to keep the device busy."
	}
	more := ""
	if e.memoryWait >= saturated || e.busy[l2Unit] >= saturated*e.cycles {
		more = p.repeatedStores()
	}
	if 2*p.activeSMs <= d.SMs {
		more += fmt.Sprintf(" The grid has blocks for only %d of the %d SMs.", p.activeSMs, d.SMs)
	}
	busy := e.busy
	busy[mir.Memory], busy[mir.Constants] = 0, 0
	busiest := unit(slices.Index(busy[:], slices.Max(busy[:])))
	if busy[busiest] >= saturated*e.cycles {
		return fmt.Sprintf("Bound by %s (%.0f%% busy)%s.%s", unitNames[busiest], percent(busy[busiest], float64(model.Cycles)), p.cause(busiest, c, model), more)
	}
	stalls := p.simulator.sm.stalls
	stalls[selected], stalls[notSelected] = 0, 0
	worst := stall(slices.Index(stalls[:], slices.Max(stalls[:])))
	return fmt.Sprintf("Bound by latency: warps spend %.0f%% of their time waiting for %s, and %s.%s",
		percent(float64(stalls[worst]), float64(p.simulator.sm.lived)), awaited[worst], p.crowd(), more)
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
