package regalloc

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// Under the ABI a return address lies in R20 and R21, and a callee must preserve them and those from R16 on.
const (
	firstPreserved = 16
	// ReturnAddressWords is the size of that address.
	ReturnAddressWords = 2
	// ABIRegisters is how many registers a call under the ABI touches.
	ABIRegisters = 22
)

// SaveOnStack gives a recursive function the stores and loads by which it keeps its
// caller's registers: the return address, the state of a divergent branch, and one
// for each word that lives across a call. ptxas counts them as spills.
//
// Executors give each call registers of its own, so the words that move are zeros.
func (a *Allocation) SaveOnStack(file File) {
	var saves, restores []*mir.Instr
	for i := range min(a.preservedWords(), file.Size) {
		r, slot := a.NewReg(mir.General, 1), a.NewReg(mir.Slot, 1)
		r.Number, slot.Number = (firstPreserved+i)%file.Size, a.SlotWords
		a.SlotWords++
		zero, unused := a.IR.Int(ir.I32, 0), a.IR.NewValue(ir.Operation{Op: ir.OpUndef, Type: ir.I32}, a.IR.Pos)
		saves = append(saves, transfer(mir.Spill, slot, r, zero, a.IR.Pos))
		restores = append(restores, transfer(mir.Reload, r, slot, unused, a.IR.Pos))
	}
	a.Blocks[0].Instrs = slices.Concat(saves, a.Blocks[0].Instrs)
	for _, b := range a.Blocks {
		if last := len(b.Instrs) - 1; b.Instrs[last].Value.Op == ir.OpReturn {
			for _, restore := range restores {
				b.Instrs = slices.Insert(b.Instrs, len(b.Instrs)-1, restore.Clone())
			}
		}
	}
}

func (a *Allocation) preservedWords() int {
	var calls []int
	words, diverges := ReturnAddressWords, 0
	for i, in := range slices.Collect(a.Instrs) {
		if in.Kind == mir.Compute && in.Value.Op == ir.OpCall {
			calls = append(calls, 2*i)
		} else if in.Is(ir.Ends) && in.Len() > 1 {
			diverges = 1
		}
	}
	for id, ranges := range a.packer.ranges {
		if slices.ContainsFunc(ranges, func(r mir.Range) bool {
			next, _ := slices.BinarySearch(calls, r.Start+1)
			return next < len(calls) && calls[next]+2 < r.End
		}) {
			words += a.Regs[id].Load()
		}
	}
	return words + diverges
}
