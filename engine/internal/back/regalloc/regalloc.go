// Package regalloc gives machine code its physical registers, spilling to local
// memory what does not fit.
//
// The steps, in order, each of which leaves code that computes the same:
//
//	Coalesce     joins the registers of phis, before any scheduling
//	Demote       fits the predicates and uniform registers
//	Remake, Park save general registers without touching memory
//	Spill        brings the rest within a limit
//	Assign       numbers them, as tightly as it can
//	Spread       numbers them again, with the gaps that ptxas leaves
//	SaveOnStack  adds what recursion costs
//
// Check shares nothing with them, and proves a numbering right.
package regalloc

import (
	"slices"

	"warpbook/engine/internal/back/mir"
)

// File describes the general registers on offer.
type File struct {
	// Size counts them, the stack pointer included.
	Size int
	// StackPointer is the number of that register, or -1.
	StackPointer int
}

// Usable returns how many registers can hold values.
func (f File) Usable() int { return f.Size - min(f.StackPointer+1, 1) }

// The sizes of the other files.
var fileSizes = [mir.NumClasses]int{mir.Predicate: 7, mir.Uniform: 63}

// Allocation is code in physical registers.
type Allocation struct {
	*mir.Func
	// Registers is one more than the highest general register used.
	Registers int
	SlotWords int

	packer *packer
}

// Assign numbers f's registers. Alignment can make the code need more of them
// than it has live values, so the caller must see whether the result fits.
func Assign(f *mir.Func, file File) Allocation {
	p := newPacker(f, formVectors(f))
	p.demote()
	enough := slices.Max(f.PressureOf(p.ranges, p.points)) + file.Size - file.Usable()
	return Allocation{f, p.packBest(mir.General, file.StackPointer, enough), p.pack(mir.Slot, -1, orders[0]), p}
}

// Demote numbers the predicates and uniform registers, and moves the
// longest-lived of those that do not fit to general registers.
func Demote(f *mir.Func) { newPacker(f, nil).demote() }

func (p *packer) demote() {
	for _, class := range []mir.Class{mir.Predicate, mir.Uniform} {
		p.pack(class, -1, func(a, b *unit) int { return a.length - b.length })
		for _, u := range p.units[class] {
			if r := u.regs[0]; r.Number+r.Words > fileSizes[class] {
				r.Class, p.units[mir.General] = mir.General, append(p.units[mir.General], u)
			}
		}
	}
}
