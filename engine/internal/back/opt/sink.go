package opt

// Sinking. What only one side of a branch uses is computed on that side, and what
// only follows a loop is computed after it. A load leaves a check in its place,
// and a value that a check needs is copied, so that checks hold no registers.

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

type sinker struct {
	*function
	tree, postTree *analysis.Tree
	// uses holds, by ID, the uses that the machine's code makes, and checked marks the values with others.
	uses    [][]analysis.Use
	checked []bool
	// quietFrom holds, by block ID, the furthest dominator from whose end no write lies on the way.
	quietFrom []*ir.Block
	// arrivals holds, by block ID, the values that have sunk there, the last first.
	arrivals [][]*ir.Value
}

func (f *function) sink() {
	if len(f.Blocks) == 1 {
		return
	}
	s := &sinker{
		function: f, tree: analysis.Dominators(f.Func), postTree: analysis.PostDominators(f.Func),
		uses: make([][]analysis.Use, f.NumValues()), checked: make([]bool, f.NumValues()),
		quietFrom: make([]*ir.Block, f.NumBlocks()), arrivals: make([][]*ir.Value, f.NumBlocks()),
	}
	for _, b := range f.Blocks {
		s.quietFrom[b.ID] = b
		if len(b.Preds) == 1 {
			from := b.Preds[0]
			s.quietFrom[b.ID] = either(slices.ContainsFunc(from.Values, isWrite), from, s.quietFrom[from.ID])
		}
		for _, phi := range b.Phis() {
			s.noteUses(phi)
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		s.visit(b)
	}
	for _, b := range f.Blocks {
		slices.Reverse(s.arrivals[b.ID])
		b.Values = slices.Insert(b.Values, len(b.Phis()), s.arrivals[b.ID]...)
	}
}

func isWrite(v *ir.Value) bool { return v.Op.Is(ir.Writes) }

func (s *sinker) noteUses(user *ir.Value) {
	for i, arg := range user.Args {
		if !arg.IsLeaf() {
			s.uses[arg.ID] = append(s.uses[arg.ID], analysis.Use{User: user, Index: i})
		}
	}
}

func (s *sinker) noteCheck(user *ir.Value) {
	for _, arg := range user.Args {
		s.checked[arg.ID] = true
	}
}

// visit goes backwards, so that a value's users have already found their places.
func (s *sinker) visit(b *ir.Block) {
	written := false
	for _, v := range slices.Backward(b.Values[len(b.Phis()):]) {
		s.step()
		movable := v.Op.Is(ir.Arithmetic) || v.Op == ir.OpLoad && v.Count == 1 && !written && !s.checked[v.ID] && !v.Has(ir.Volatile|ir.Bypass|ir.Handover)
		written = written || isWrite(v)
		if len(s.uses[v.ID]) == 0 && (movable || v.Op.Is(ir.Check)) {
			s.noteCheck(v)
		} else if target := s.targetOf(v); movable && target != b {
			s.move(v, target)
		} else {
			s.noteUses(v)
		}
	}
	b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Block != b })
}

func (s *sinker) targetOf(v *ir.Value) *ir.Block {
	home, target := v.Block, (*ir.Block)(nil)
	for _, use := range s.uses[v.ID] {
		if use.Block() == home {
			return home
		}
		target = s.tree.Common(use.Block(), either(target == nil, use.Block(), target))
	}
	for l := s.loops.Of(target); l != nil && !l.Contains(home); l = s.loops.Of(target) {
		target = s.tree.Parent(l.Header)
	}
	switch leaves := s.loops.Of(target) != s.loops.Of(home); {
	case target == nil || !s.tree.Dominates(home, target):
	case v.Op == ir.OpLoad && (leaves || !s.tree.Dominates(s.quietFrom[target.ID], home)):
	case leaves || !s.postTree.Dominates(target, home):
		return target
	}
	return home
}

func (s *sinker) move(v *ir.Value, target *ir.Block) {
	moved := v
	if s.checked[v.ID] || v.Op == ir.OpLoad {
		// Where nothing else needs it, the load that stays becomes a check as dead code.
		moved = s.NewValue(v.Operation, v.Pos, slices.Clone(v.Args)...)
		moved.Holds = v.Holds
		for _, use := range s.uses[v.ID] {
			use.User.Args[use.Index] = moved
		}
		s.noteCheck(v)
	}
	moved.Block, s.arrivals[target.ID] = target, append(s.arrivals[target.ID], moved)
	s.noteUses(moved)
}
