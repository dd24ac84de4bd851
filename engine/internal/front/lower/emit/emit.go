// Package emit appends IR to a function in the order of its source. It is what the lowering of C++ and that of inline PTX have in common.
package emit

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// WidestAccess is the most bytes that one instruction moves, and so the most alignment worth knowing.
const WidestAccess = 16

// Function is a function that is being written.
//
// There is always a current block. After a jump it is a dead one, which gets no
// edges and is dropped at the end, so no caller needs to ask whether it may emit.
type Function struct {
	ir.Builder
	Dead   bool
	Floats ir.FloatMode
	// order lists the live blocks as they were begun, which is the source's order.
	order []*ir.Block
}

// Start gives out its first block.
func Start(out *ir.Func, pos source.Pos) *Function {
	entry := out.NewBlock()
	return &Function{Builder: ir.Builder{Func: out, Block: entry, Pos: pos}, order: []*ir.Block{entry}}
}

// Leave returns a value. Without one, a function that owes a result gives an arbitrary one.
func (f *Function) Leave(result *ir.Value) {
	switch {
	case f.Result == ir.Void:
		f.Op(ir.OpReturn, ir.Void)
	case result == nil:
		f.Op(ir.OpReturn, ir.Void, f.Undef(f.Result))
	default:
		f.Op(ir.OpReturn, ir.Void, result)
	}
	f.Die()
}

// Finish drops the blocks that the entry does not reach.
func (f *Function) Finish() {
	reached := make([]bool, f.NumBlocks())
	reached[f.order[0].ID] = true
	for work := []*ir.Block{f.order[0]}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, next := range b.Succs {
			if !reached[next.ID] {
				reached[next.ID], work = true, append(work, next)
			}
		}
	}
	f.Blocks = slices.DeleteFunc(f.order, func(b *ir.Block) bool {
		for !reached[b.ID] && len(b.Succs) > 0 {
			b.RemoveEdge(b.Succs[0])
		}
		return !reached[b.ID]
	})
}

// Die follows an operation that ends its block.
func (f *Function) Die() { f.Block, f.Dead = f.NewBlock(), true }

// Begin makes b current. It is dead if nothing leads to it.
func (f *Function) Begin(b *ir.Block) {
	if f.Block, f.Dead = b, len(b.Preds) == 0; !f.Dead {
		f.order = append(f.order, b)
	}
}

// BeginLabel falls into b, which later jumps may reach even if nothing does yet.
func (f *Function) BeginLabel(b *ir.Block) {
	f.Jump(b)
	f.Block, f.Dead, f.order = b, false, append(f.order, b)
}

// Jump ends the current block, unless it is dead.
func (f *Function) Jump(to *ir.Block) {
	if !f.Dead {
		f.Builder.Jump(to)
		f.Die()
	}
}

// Branch is a Jump if the condition is a constant.
func (f *Function) Branch(condition *ir.Value, yes, no *ir.Block) {
	switch {
	case condition.IsConst() && condition.Bits() != 0:
		f.Jump(yes)
	case condition.IsConst():
		f.Jump(no)
	case !f.Dead:
		f.Builder.Branch(condition, yes, no)
		f.Die()
	}
}

// When runs then only if the condition holds.
func (f *Function) When(condition *ir.Value, then func()) {
	yes, after := f.NewBlock(), f.NewBlock()
	f.Branch(condition, yes, after)
	f.Begin(yes)
	then()
	f.Jump(after)
	f.Begin(after)
}

// Unreachable ends a block that control never leaves.
func (f *Function) Unreachable() {
	f.Op(ir.OpUnreachable, ir.Void)
	f.Die()
}

// Trap stops a program that reaches what belongs to the other side.
func (f *Function) Trap() {
	f.Op(ir.OpTrap, ir.Void)
	f.Unreachable()
}

// Local adds a slot to the frame and returns its address.
func (f *Function) Local(v *ir.Var) *ir.Value {
	v.Space = ir.Local
	f.Locals = append(f.Locals, v)
	return f.Addr(v)
}
