package isel

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// Edges are not split, so the moves to a phi's register are made before the
// branch, whichever way it goes. A value that is wanted afterwards would then be
// alive in two registers, which could not be coalesced. So a later move takes
// its value from the phi's register, for as long as that is sure to hold it.

// A feeding is the move of a value to a phi's register, at the end of a block.
type feeding struct {
	value *ir.Value
	join  *mir.Reg
	block *mir.Block
}

// A feeder remembers the latest feeding of each register, and of each value to a loop's next turn.
type feeder struct {
	byJoin  map[*mir.Reg]feeding
	carried map[*ir.Value]feeding
	trees   mir.Trees
}

func newFeeder(f *mir.Func) *feeder {
	return &feeder{map[*mir.Reg]feeding{}, map[*ir.Value]feeding{}, f.Trees()}
}

// holder returns the phi's register from which b had best take a value for join, or nil.
func (f *feeder) holder(v *ir.Value, join *mir.Reg, b *mir.Block) *mir.Reg {
	for _, fed := range []feeding{f.byJoin[join], f.carried[v]} {
		if fed.value == v && f.byJoin[fed.join] == fed && f.trees.Leads(fed.block, b) {
			return fed.join
		}
	}
	return nil
}

// feedPhis ends b with the moves to its successors' phis, those of a loop's header first.
func (s *selector) feedPhis(b *mir.Block) {
	for _, succ := range slices.SortedFunc(slices.Values(b.Succs), func(a, b *mir.Block) int { return a.Index - b.Index }) {
		edge, loops := slices.Index(succ.IR.Preds, b.IR), succ.Index <= b.Index
		for _, phi := range s.readersFirst(succ.IR, edge) {
			join, from := s.joins[phi.ID], s.operand(s.tiles[phi.ID].inputs[edge])
			fed := feeding{from.Value, join, b}
			if from.Reg != nil && !loops {
				from.Reg = cmp.Or(s.feeder.holder(from.Value, join, b), from.Reg)
			} else if from.Reg != nil && join.Class == from.Reg.Class && join.Base == from.Reg.Base {
				s.feeder.carried[from.Value] = fed
			}
			s.feeder.byJoin[join] = fed
			b.Instrs = append(b.Instrs, mir.NewMove(join, from, b.IR.Terminator().Pos))
		}
	}
}

// readersFirst orders a block's phis so that each is fed after those that it
// feeds. A row of values that shifts along can then stay in one row of registers.
func (s *selector) readersFirst(b *ir.Block, edge int) []*ir.Value {
	var order []*ir.Value
	seen := map[*ir.Value]bool{}
	var visit func(*ir.Value)
	visit = func(v *ir.Value) {
		if v.Op == ir.OpPhi && v.Block == b && s.joins[v.ID] != nil && !seen[v] {
			seen[v] = true
			visit(s.tiles[v.ID].inputs[edge])
			order = append(order, v)
		}
	}
	for _, phi := range slices.Backward(b.Phis()) {
		visit(phi)
	}
	slices.Reverse(order)
	return order
}
