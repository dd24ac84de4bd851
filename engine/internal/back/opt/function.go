package opt

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// A function is code being optimised, with the tools that every pass edits it by.
//
// Values do not know their uses. A pass records replacements as it goes, and
// applies them all in one sweep.
type function struct {
	*unit
	ir.Builder
	journal

	// loops is as of the last call of order.
	loops *analysis.Forest
	// forward holds the replacement of each value, by ID.
	forward []*ir.Value
	cells   []cell
	// sizeAtUnrolling holds the size of each loop, by its header, before
	// its invariants left it. That is when nvcc decides how far to widen it.
	sizeAtUnrolling map[*ir.Block]int

	instructions              int
	prepared, recursive, kept bool
	// volatileInRegisters and lookupsInRegisters are set once the passes of ptxas begin.
	volatileInRegisters, lookupsInRegisters bool
	// loneAngle says that the code takes the sine, cosine or tangent of one float only.
	loneAngle bool
}

func newFunction(u *unit, code *ir.Func) *function {
	f := &function{unit: u, Builder: ir.Builder{Func: code}}
	f.startJournal()
	return f
}

func (f *function) onHost() bool { return f.module.Host }

func (f *function) order() {
	f.checkContext()
	f.loops = analysis.Order(f.Func)
}

// size returns the number of values in blocks.
func size(blocks []*ir.Block) int {
	n := 0
	for _, b := range blocks {
		n += len(b.Values)
	}
	return n
}

// replace makes every use of old a use of with, from the next sweep on.
func (f *function) replace(old, with *ir.Value) {
	if with = f.resolve(with); with == old {
		return
	}
	if missing := f.NumValues() - len(f.forward); missing > 0 {
		f.forward = append(f.forward, make([]*ir.Value, missing)...)
	}
	f.forward[old.ID] = with
	f.hold(with, old.Holds)
}

func (f *function) replaced(v *ir.Value) bool {
	return int(v.ID) < len(f.forward) && f.forward[v.ID] != nil
}

func (f *function) resolve(v *ir.Value) *ir.Value {
	if !f.replaced(v) {
		return v
	}
	f.forward[v.ID] = f.resolve(f.forward[v.ID])
	return f.forward[v.ID]
}

func (f *function) resolveArgs(v *ir.Value) {
	for i, arg := range v.Args {
		v.Args[i] = f.resolve(arg)
	}
}

// sweep drops the values that were replaced, and updates their uses.
func (f *function) sweep() {
	f.checkContext()
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, f.replaced)
		for _, v := range b.Values {
			f.resolveArgs(v)
		}
	}
}

// rewrite offers each value of b to keep, which may emit others before it, and
// drops those that it refuses.
func (f *function) rewrite(b *ir.Block, keep func(*ir.Value) bool) {
	old := b.Values
	b.Values = make([]*ir.Value, 0, len(old))
	for _, v := range old {
		f.step()
		f.Block, f.Pos = b, v.Pos
		if keep(v) {
			b.Values = append(b.Values, v)
		}
	}
}

func (f *function) rewriteAll(keep func(*ir.Value) bool) {
	for _, b := range f.Blocks {
		f.rewrite(b, keep)
	}
}

// atEnd lets emit add values to b, before its terminator.
func (f *function) atEnd(b *ir.Block, emit func()) {
	last := b.Terminator()
	b.Values = b.Values[:len(b.Values)-1]
	f.Block, f.Pos = b, last.Pos
	emit()
	b.Values = append(b.Values, last)
}

// startBlock makes a new block the one that values are emitted to.
func (f *function) startBlock(pos source.Pos) *ir.Block {
	f.Block, f.Pos = f.NewBlock(), pos
	return f.Block
}

// decide turns b's branch into a jump to one of its successors.
func decide(b, to *ir.Block) {
	b.RemoveEdge(otherSuccessor(b, to))
	last := b.Terminator()
	last.Op, last.Args = ir.OpJump, nil
}

func otherSuccessor(b, one *ir.Block) *ir.Block {
	if b.Succs[0] == one {
		return b.Succs[1]
	}
	return b.Succs[0]
}

// redirect moves the edge from b to old so that it leads to another block,
// whose phis the caller extends.
func redirect(b, old, to *ir.Block) {
	i := slices.Index(b.Succs, old)
	b.RemoveEdge(old)
	b.Succs = slices.Insert(b.Succs, i, to)
	to.Preds = append(to.Preds, b)
}

// incoming returns what a phi takes from a predecessor.
func incoming(phi *ir.Value, from *ir.Block) *ir.Value {
	return phi.Args[slices.Index(phi.Block.Preds, from)]
}

// body returns b's values between its phis and its terminator.
func body(b *ir.Block) []*ir.Value { return b.Values[len(b.Phis()) : len(b.Values)-1] }

// anyValue reports whether test accepts a value of the blocks.
func anyValue(blocks []*ir.Block, test func(*ir.Value) bool) bool {
	return slices.ContainsFunc(blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, test) })
}

func isConvergent(v *ir.Value) bool { return v.Op.Is(ir.Convergent) }

func isInt(v *ir.Value, n int64) bool { return v.IsConst() && v.Int() == n }

// speculable reports whether v may run where the program would not have run it.
func (f *function) speculable(v *ir.Value) bool {
	if v.Op.Divides() {
		divisor := v.Args[1]
		return !f.onHost() || divisor.IsConst() && divisor.Int() > 0
	}
	return v.Removable() && v.Op != ir.OpPhi && v.Op != ir.OpExtract
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// An orderedSet keeps its items in the order of their first addition.
type orderedSet[T comparable] struct {
	items []T
	has   map[T]bool
}

// add reports whether the item is new.
func (s *orderedSet[T]) add(item T) bool {
	if s.has[item] {
		return false
	}
	if s.has == nil {
		s.has = map[T]bool{}
	}
	s.has[item], s.items = true, append(s.items, item)
	return true
}
