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
		f.construct(target, x)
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

func (f *function) construct(target place, x *tree.Construct) {
	if x.ZeroFirst {
		f.clear(target, x.T.Size())
	}
	fixed := 0
	if x.Listed {
		fixed = len(x.Args)
	}
	args := f.arguments([]*ir.Value{target.address}, x.Args, x.Ctor.Sig, fixed)
	if x.Table != nil {
		f.store(f.part(target, 0, x.Table.Type(), nil), f.value(x.Table))
	}
	f.invoke(in(f.unit, x.Ctor), args...)
}

func (f *function) aggregate(target place, x *tree.Aggregate) {
	if x.ZeroFirst {
		f.clear(target, x.T.Size())
	}
	if x.Self != nil {
		f.store(f.placeOf(x.Self), target.address)
	}
	f.guarded(func(undo func(func())) {
		for _, part := range x.Parts {
			first := f.part(target, part.Offset, part.Value.Type(), part.Field)
			if part.Count <= 1 {
				f.initialise(first, part.Value)
			} else {
				f.initialiseEach(first, part)
			}
			if part.Destructor != nil {
				undo(func() { f.destroyEach(first, f.Int(ir.I64, max(part.Count, 1)), part.Destructor) })
			}
		}
	})
}

// initialiseEach runs a loop over the elements of a part.
func (f *function) initialiseEach(first place, part tree.Part) {
	stride := first.t.Size()
	f.countTo(f.Int(ir.I64, part.Count), func(i *ir.Value) {
		f.guarded(func(undo func(func())) {
			if part.Destructor != nil {
				undo(func() { f.When(f.NonZero(i), func() { f.destroyEach(first, i, part.Destructor) }) })
			}
			element := place{address: f.Index(first.address, i, stride), t: first.t, align: alignedAt(first.align, stride)}
			f.fullExpression(func() { f.initialise(element, part.Value) })
		})
	})
}

// destroyEach destroys n objects like first, which may be arrays, from the last to the first.
func (f *function) destroyEach(first place, n *ir.Value, destructor *tree.Func) {
	elem, each := first.t.Innermost()
	n = f.Op(ir.OpMul, ir.I64, n, f.Int(ir.I64, each))
	end := f.Index(first.address, n, elem.Size())
	f.countTo(n, func(i *ir.Value) { f.invoke(in(f.unit, destructor), f.Index(end, f.Not(i), elem.Size())) })
}

// countTo runs each for the numbers from 0 to below n, which is positive.
func (f *function) countTo(n *ir.Value, each func(i *ir.Value)) {
	body, after := f.NewBlock(), f.NewBlock()
	f.Jump(body)
	f.Begin(body)
	i := f.Op(ir.OpPhi, ir.I64, f.Int(ir.I64, 0))
	each(i)
	next := f.Op(ir.OpAdd, ir.I64, i, f.Int(ir.I64, 1))
	if !f.Dead {
		i.Args = append(i.Args, next)
	}
	f.Branch(f.Op(ir.OpLtS, ir.I1, next, n), body, after)
	f.Begin(after)
}

func (f *function) statementExpression(x *tree.StmtExpr, result func()) {
	f.scope(x.Block, func() { f.fullExpression(result) })
}
