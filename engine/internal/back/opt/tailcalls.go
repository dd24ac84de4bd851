package opt

// A function that calls itself only at its end is a loop. So is one that then adds or
// multiplies integers, as a factorial does: those operations may be regrouped, so each
// level's operand joins a running total instead, which is applied when the last returns.

import (
	"slices"

	"warpbook/engine/internal/base/ir"
)

// deepestTailRecursion is when such a loop is taken to have missed its base case. The
// hardware would run on, but a check that costs it nothing reports the mistake.
const deepestTailRecursion = 1 << 20

// A tailCall's result is returned, as it is or after one step.
type tailCall struct{ call, step *ir.Value }

// identities holds the operations that a step may be.
var identities = map[ir.Op]int64{ir.OpAdd: 0, ir.OpMul: 1, ir.OpAnd: -1, ir.OpOr: 0, ir.OpXor: 0}

func (f *function) loopTailCalls() {
	calls, total := f.tailCalls()
	if calls == nil {
		return
	}
	entry, header := f.Blocks[0], f.NewBlock()
	header.Inherit(entry)
	values := entry.Values
	entry.Values = nil
	f.Block, f.Pos = entry, f.Func.Pos
	f.Jump(header)

	carried := func(initial *ir.Value) *ir.Value {
		return header.Append(f.NewValue(ir.Operation{Op: ir.OpPhi, Type: initial.Type}, f.Func.Pos, initial))
	}
	params := make([]*ir.Value, len(f.Params))
	for i, p := range f.Params {
		params[i] = carried(p.Value)
		f.hold(params[i], p.Value.Holds)
	}
	depth := carried(f.Int(ir.I32, 0))
	var sum *ir.Value
	if total != nil {
		sum = carried(f.Int(total.Type, identities[total.Op]))
	}
	for _, v := range values {
		header.Append(v)
	}
	for v := range f.Values {
		for i, arg := range v.Args {
			if arg.Op == ir.OpParam && v != params[arg.Imm] {
				v.Args[i] = params[arg.Imm]
			}
		}
	}
	for _, c := range calls {
		f.jumpBack(c, header, depth, sum)
	}
	f.order()
	for _, b := range f.Blocks {
		if last := b.Terminator(); last.Op == ir.OpReturn && sum != nil {
			f.atEnd(b, func() { last.Args[0] = f.Op(total.Op, sum.Type, sum, last.Args[0]) })
		}
	}
	f.simplify()
}

// jumpBack replaces a call, and all that follows it, with the next turn of the loop.
func (f *function) jumpBack(c tailCall, header *ir.Block, depth, sum *ir.Value) {
	f.remarkOnCall(c.call, "", "calls itself only at its end, so the recursion becomes a loop, and needs no stack")
	b := c.call.Block
	if len(b.Succs) > 0 {
		b.RemoveEdge(b.Succs[0])
	}
	b.Values = slices.DeleteFunc(b.Values[:len(b.Values)-1], func(v *ir.Value) bool { return v == c.call || v == c.step })
	f.Block, f.Pos = b, c.call.Pos
	deeper := f.Op(ir.OpAdd, ir.I32, depth, f.Int(ir.I32, 1))
	f.Emit(ir.Operation{Op: ir.OpCheckBounds, Size: 1, Count: 1, Align: 1}, deeper).Var = &ir.Var{
		Name: f.Name, Space: ir.Local, Size: deepestTailRecursion, Align: 1, CountsCalls: true,
	}
	next := append(slices.Clone(c.call.Args), deeper, sum)
	if c.step != nil {
		next[len(next)-1] = f.Op(c.step.Op, sum.Type, sum, c.step.Args[1-slices.Index(c.step.Args, c.call)])
	}
	f.Jump(header)
	for i, phi := range header.Phis() {
		phi.Args = append(phi.Args, next[i])
	}
}

// tailCalls returns f's calls of itself if all can be jumps, and a step that any others are like.
func (f *function) tailCalls() (calls []tailCall, total *ir.Value) {
	for v := range f.Values {
		// Each level would need its own copy of a local in memory.
		if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.OpAddr && arg.Var.Space == ir.Local }) {
			return nil, nil
		}
		if v.Op != ir.OpCall || v.Func != f.Func {
			continue
		}
		step, returned := afterCall(v)
		if !returned || step != nil && total != nil && step.Op != total.Op {
			return nil, nil
		}
		if calls = append(calls, tailCall{v, step}); step != nil {
			total = step
		}
	}
	return calls, total
}

// afterCall reports whether nothing follows a call but the return of its result, and at most one step on that.
func afterCall(call *ir.Value) (step *ir.Value, returned bool) {
	b, result := call.Block, call
	for _, v := range b.Values[slices.Index(b.Values, call)+1 : len(b.Values)-1] {
		_, regroups := identities[v.Op]
		switch uses := slices.Contains(v.Args, call) || slices.Contains(v.Args, result); {
		case !uses && v.Removable():
		case uses && regroups && step == nil && v.Args[0] != v.Args[1]:
			step, result = v, v
		default:
			return nil, false
		}
	}
	var joins orderedSet[*ir.Block]
	for b.Terminator().Op == ir.OpJump && len(body(b.Succs[0])) == 0 && joins.add(b.Succs[0]) {
		phis := b.Succs[0].Phis()
		if i := slices.IndexFunc(phis, func(phi *ir.Value) bool { return incoming(phi, b) == result }); i >= 0 {
			result = phis[i]
		}
		b = b.Succs[0]
	}
	last := b.Terminator()
	return step, last.Op == ir.OpReturn && (len(last.Args) == 0 && step == nil || slices.Equal(last.Args, []*ir.Value{result}))
}
