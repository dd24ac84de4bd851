package back

import (
	"context"
	"fmt"
	"slices"

	"warpbook/engine/internal/back/isel"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/back/regalloc"
	"warpbook/engine/internal/back/sched"
	"warpbook/engine/internal/base/ir"
)

// compact returns f's machine code in the form that needs fewest registers, and how many those are.
func (b *builder) compact(f *ir.Func, lim limit) (code *mir.Func, wanted int) {
	code = isel.Select(f, isel.Options{Capability: b.Device.Capability, Plain: b.Plain, CallRegisters: b.callRegisters})
	regalloc.Coalesce(code)
	if wanted = b.tighten(code); b.Plain {
		return code, wanted
	}
	goal := lim.registers
	if !lim.granted {
		goal = min(goal, b.occupancyStep(max(wanted-stepReach, 1)))
	}
	if wanted <= goal {
		return code, wanted
	}
	// These are the steps by which ptxas saves registers short of spilling.
	regalloc.Remake(code, b.file(goal).Usable())
	if excess := b.wanted(code) - goal; excess > 0 && b.Device.Capability >= ampere {
		regalloc.Park(code, excess+1) // The last may be a pair.
	}
	return code, b.tighten(code)
}

// stepReach is how many registers ptxas will try to save to reach a step of occupancy.
const stepReach = 3

// tighten puts code in its most compact order, and returns the registers that it then wants.
func (b *builder) tighten(code *mir.Func) int {
	if !b.Plain {
		sched.Compact(code)
	}
	regalloc.Demote(code)
	return b.wanted(code)
}

// wanted returns the registers that code would report if it spilled nothing and left no gaps.
func (b *builder) wanted(code *mir.Func) int {
	return slices.Max(code.Pressure()) + b.overhead()
}

// fit schedules and allocates compact code. When alignment makes an attempt come
// out above its target, the next hoists less. When there is no hoisting left to give
// up, it aims at the next step of occupancy; and only past the limit does it spill more.
func (b *builder) fit(ctx context.Context, compact *mir.Func, wanted int, lim limit) (regalloc.Allocation, error) {
	file, target := b.file(lim.registers), b.file(b.target(lim, wanted))
	needed := wanted - b.overhead()
	for room := min(max(needed, 1), file.Usable()); room > 0; {
		spilled := compact
		if room < needed {
			spilled = compact.Clone()
			regalloc.Spill(spilled, room)
		}
		for budget := max(room, target.Usable()); budget > 0; {
			if err := ctx.Err(); err != nil {
				return regalloc.Allocation{}, err
			}
			attempt := spilled.Clone()
			if !b.Plain && !b.Unscheduled {
				sched.Hoist(attempt, budget)
			}
			a := regalloc.Assign(attempt, file)
			switch {
			case a.Registers <= target.Size:
				b.finish(&a, target)
				return a, nil
			case budget > room:
				budget = max(room, budget-(a.Registers-target.Size+1)/2)
			case a.Registers <= file.Size:
				target = b.file(b.target(lim, a.Registers+b.reserved()))
				budget = target.Usable()
			default:
				room, budget = room-(a.Registers-file.Size+1)/2, 0
			}
		}
	}
	return regalloc.Allocation{}, fmt.Errorf("%s cannot be made to fit in %d registers", compact.IR.Name, file.Size)
}

// finish gives a the registers that it takes beyond its values. Code with calls
// has its places set by their convention, and is not spread.
func (b *builder) finish(a *regalloc.Allocation, target regalloc.File) {
	calls := !a.IR.Kernel
	for v := range a.IR.Values {
		switch {
		case isel.CallsSystem(v):
			calls, a.Registers = true, max(a.Registers, min(regalloc.ABIRegisters, target.Size))
		case v.Op == ir.OpCall, v.Op == ir.OpCallIndirect:
			calls = true
		}
	}
	if !calls && !b.Plain {
		a.Spread(target)
	}
}
