// Package predicate replaces short branches by guarded instructions, as ptxas
// does. The blocks around such a branch become one, so that the loads of
// `if (i < n) sum += a[i]` in an unrolled loop can all be on their way at once.
package predicate

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// The longest arms that ptxas predicates, in instructions.
const (
	longestUniform = 6
	longestArm     = 8
	longestLoading = 18
)

// A Guard says when a value is computed: where Condition is When.
type Guard struct {
	Condition *ir.Value
	When      bool
	// Pos is that of the branch.
	Pos source.Pos
}

// A Choice is a branch whose arms can run under its condition.
type Choice struct {
	// Arms holds the last block on each side, which is the branch's own if that side is empty.
	Arms [2]*ir.Block
	Join *ir.Block
}

// Find returns the choice that ends b, if its arms are short enough.
func Find(b *ir.Block, loops *analysis.Forest, uniform bool) (c Choice, ok bool) {
	if len(b.Succs) != 2 || b.Terminator().Args[0].IsLeaf() {
		return c, false
	}
	c.Arms = [2]*ir.Block{b, b}
	joins := [2]*ir.Block(b.Succs)
	for i, arm := range b.Succs {
		if len(arm.Preds) == 1 && len(arm.Succs) == 1 && len(arm.Phis()) == 0 && isShort(arm, uniform) {
			c.Arms[i], joins[i] = arm, arm.Succs[0]
		}
	}
	c.Join = joins[0]
	l := loops.Of(c.Join)
	// Lanes that have nothing left to do leave instead.
	return c, c.Join == joins[1] && !c.Join.OnlyLeaves() && (l == nil || l.Header != c.Join)
}

func isShort(arm *ir.Block, uniform bool) bool {
	length, longest := 0, longestArm
	if uniform {
		longest = longestUniform
	}
	for _, v := range arm.Values[:len(arm.Values)-1] {
		switch {
		case v.Op.Is(ir.Check), v.Op == ir.OpExtract, v.Op == ir.OpSext, v.Op == ir.OpTrunc, v.Op == ir.OpBitcast:
			continue
		case v.Op.Is(ir.Convergent) || !v.Removable() && !v.Op.Is(ir.Access) || isSequence(v):
			return false
		case v.Op == ir.OpLoad && isGlobal(v):
			longest = longestLoading
		}
		length++
	}
	return length <= longest
}

// isSequence reports whether the hardware takes many instructions for v.
func isSequence(v *ir.Value) bool {
	switch v.Op {
	case ir.OpDivS, ir.OpDivU, ir.OpRemS, ir.OpRemU, ir.OpMath:
		return true
	case ir.OpFDiv, ir.OpSqrt:
		return !v.Has(ir.Approx)
	}
	return false
}

func isGlobal(load *ir.Value) bool {
	base := load.Args[0].Base()
	return (load.Space == ir.Global || load.Space == ir.Generic) && (base.Op != ir.OpAddr || base.Var.Space == ir.Global)
}

// Flatten moves the arms of each choice into the block before them, and turns
// phis into selects. It needs f in execution order. It returns the guard of each
// value that it moved, or nil if it changed nothing.
func Flatten(f *ir.Func, loops *analysis.Forest) map[*ir.Value]Guard {
	if !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { _, ok := Find(b, loops, false); return ok }) {
		return nil
	}
	uniformity := analysis.Uniform(f, nil)
	fl := flattener{ir.Builder{Func: f}, map[*ir.Value]Guard{}, map[*ir.Value]*ir.Value{}}
	for _, b := range f.Blocks {
		for len(b.Succs) == 2 {
			c, ok := Find(b, loops, uniformity.Value(b.Terminator()))
			if !ok {
				break
			}
			fl.flatten(b, c)
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool { return b.Values == nil })
	for v := range f.Values {
		for i, arg := range v.Args {
			v.Args[i] = fl.resolve(arg)
		}
	}
	for v, guard := range fl.guards {
		guard.Condition = fl.resolve(guard.Condition)
		fl.guards[v] = guard
	}
	return fl.guards
}

type flattener struct {
	ir.Builder
	guards map[*ir.Value]Guard
	// replaced maps each phi that is gone to what it took.
	replaced map[*ir.Value]*ir.Value
}

func (f *flattener) resolve(v *ir.Value) *ir.Value {
	for f.replaced[v] != nil {
		v = f.replaced[v]
	}
	return v
}

func (f *flattener) flatten(b *ir.Block, c Choice) {
	branch := b.Terminator()
	f.Block, f.Pos, b.Values = b, branch.Pos, b.Values[:len(b.Values)-1]
	for i, arm := range c.Arms {
		if arm != b {
			for _, v := range arm.Values[:len(arm.Values)-1] {
				f.guards[b.Append(v)] = Guard{branch.Args[0], i == 0, branch.Pos}
			}
		}
	}
	yes, no := slices.Index(c.Join.Preds, c.Arms[0]), slices.Index(c.Join.Preds, c.Arms[1])
	for _, phi := range c.Join.Phis() {
		if phi.Args[yes] != phi.Args[no] {
			phi.Args[yes] = f.Op(ir.OpSelect, phi.Type, branch.Args[0], phi.Args[yes], phi.Args[no])
			phi.Args[yes].Holds = phi.Holds
		}
	}
	c.Arms[1].RemoveEdge(c.Join)
	c.Join.Preds[slices.Index(c.Join.Preds, c.Arms[0])] = b
	for _, arm := range c.Arms {
		if arm != b {
			arm.Values, arm.Succs = nil, nil
		}
	}
	if b.Succs = []*ir.Block{c.Join}; len(c.Join.Preds) > 1 {
		f.Op(ir.OpJump, ir.Void)
		return
	}
	for _, v := range c.Join.Values {
		if v.Op == ir.OpPhi {
			f.replaced[v] = v.Args[0]
		} else {
			b.Append(v)
		}
	}
	c.Join.Values = nil
	b.Inherit(c.Join)
}
