package lower

import (
	"fmt"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
)

// initialise makes the value x in target.
func (f *function) initialise(target place, x tree.Expr) {
	if !x.Type().IsComposite() {
		if v := f.value(x); v != nil {
			f.store(target, v)
		}
		return
	}
	defer f.back(f.at(x))
	size := x.Type().Size()
	switch x := x.(type) {
	case *tree.Load:
		f.read(x.X, ir.Void, func(from place) *ir.Value {
			f.copy(target, from, size)
			return nil
		})
	case *tree.Zero:
		f.clear(target, size)
	case *tree.Aggregate:
		f.aggregate(target, x)
	case *tree.Construct:
		if x.ZeroFirst {
			f.clear(target, size)
		}
		fixed := 0
		if x.Listed {
			fixed = len(x.Args)
		}
		f.invoke(in(f.unit, x.Ctor), f.arguments([]*ir.Value{target.address}, x.Args, x.Ctor.Sig, fixed)...)
	case *tree.Call:
		f.call(x, target.address)
	case *tree.Conditional:
		f.choose(x, ir.Void, func(arm tree.Expr) *ir.Value {
			f.initialise(target, arm)
			return nil
		})
	case *tree.Comma:
		f.effect(x.X)
		f.initialise(target, x.Y)
	case *tree.StmtExpr:
		f.statementExpression(x, func() { f.initialise(target, x.Result) })
	default:
		panic(fmt.Sprintf("%v: %T is not a composite value", f.Pos, x))
	}
}

func (f *function) aggregate(target place, x *tree.Aggregate) {
	if x.ZeroFirst {
		f.clear(target, x.T.Size())
	}
	if x.Self != nil {
		f.store(f.placeOf(x.Self), target.address)
	}
	for _, part := range x.Parts {
		first := f.part(target, part.Offset, part.Value.Type(), part.Field)
		if _, zero := part.Value.(*tree.Zero); part.Count <= 1 {
			f.initialise(first, part.Value)
		} else if zero {
			f.clear(first, part.Count*first.t.Size())
		} else {
			f.initialiseEach(first, part)
		}
	}
}

// initialiseEach runs a loop over the elements of a part.
func (f *function) initialiseEach(first place, part tree.Part) {
	body, after, stride := f.NewBlock(), f.NewBlock(), first.t.Size()
	f.jump(body)
	f.begin(body)
	i := f.Op(ir.OpPhi, ir.I64, f.Int(ir.I64, 0))
	element := place{address: f.Index(first.address, i, stride), t: first.t, align: alignedAt(first.align, stride)}
	f.fullExpression(func() { f.initialise(element, part.Value) })
	next := f.Op(ir.OpAdd, ir.I64, i, f.Int(ir.I64, 1))
	if !f.dead {
		i.Args = append(i.Args, next)
	}
	f.branch(f.Op(ir.OpLtS, ir.I1, next, f.Int(ir.I64, part.Count)), body, after)
	f.begin(after)
}

func (f *function) statementExpression(x *tree.StmtExpr, result func()) {
	f.scope(x.Block, func() { f.fullExpression(result) })
}
