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
func (p *Plan) bottleneck(e *estimate, model *profile.Model, c *counts) string {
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
		return fmt.Sprintf("Bound by %s (%.0f%% busy)%s.%s", unitNames[busiest], percent(busy[busiest], float64(model.Cycles)), p.cause(busiest, c), idle)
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
func (p *Plan) cause(u unit, c *counts) string {
	h := &p.simulator.sm.memory
	perRequest := func(space ir.Space) (actual, ideal, total float64) {
		var requests float64
		for i, traffic := range c.traffic {
			if traffic != nil {
				n, cost := costIn(traffic, space)
				requests, total = requests+float64(n), total+float64(cost)
				ideal += float64(n) * p.idealCost(space, p.program.sites[i].value)
			}
		}
		return total / max(requests, 1), ideal / max(requests, 1), total
	}
	global, idealGlobal, globalSectors := perRequest(ir.Global)
	shared, idealShared, wavefronts := perRequest(ir.Shared)
	_, _, localSectors := perRequest(ir.Local)
	const wasteful = 1.5
	lanes := float64(c.total.ThreadInstructions) / float64(max(c.total.WarpInstructions, 1))
	switch offChip := u == portUnit || u == l2Unit || u == dramUnit; {
	case offChip && 2*h.localSectors > h.portSectors:
		return fmt.Sprintf(": %.0f%% of the traffic is local memory", percent(h.localSectors, h.portSectors))
	case u == l1Unit && localSectors > globalSectors+sectorsPerLine*wavefronts:
		return ": most of the accesses are to local memory"
	case u == l1Unit && sectorsPerLine*wavefronts > globalSectors:
		if shared > wasteful*idealShared {
			return fmt.Sprintf(": bank conflicts make a shared access take %.1f wavefronts", shared)
		}
	case (offChip || u == l1Unit) && global > wasteful*idealGlobal:
		return fmt.Sprintf(": a warp's global access takes %.1f sectors, where %.1f would do if it coalesced", global, idealGlobal)
	case u == constantUnit:
		if steps, _, _ := perRequest(ir.Constant); steps > wasteful {
			return fmt.Sprintf(": a warp reads %.1f different constants at once, and they take turns", steps)
		}
	case u == blockUnit:
		return ": blocks end faster than they can be started, so give each more to do"
	case u <= issueUnit && lanes*wasteful < devices.WarpSize:
		return fmt.Sprintf(": on average only %.0f of a warp's %d lanes are active", lanes, devices.WarpSize)
	}
	return ""
}

// idealCost returns the sectors or wavefronts of an access whose lanes lie side by side.
func (p *Plan) idealCost(space ir.Space, v *ir.Value) float64 {
	bytes := float64(devices.WarpSize * max(v.Bytes(), int64(v.Align)))
	if shared := &p.program.device.Shared; space == ir.Shared {
		return max(bytes/float64(shared.Banks*shared.BankBytes), float64(devices.WarpSize/shared.ConflictLanes))
	}
	return bytes / sectorBytes
}
