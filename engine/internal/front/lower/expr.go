package lower

import (
	"fmt"
	"math/bits"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// effect evaluates x and ignores it.
func (f *function) effect(x tree.Expr) {
	if x.IsPlace() {
		f.place(x)
	} else {
		f.value(x)
	}
}

// value evaluates a scalar, or returns nil after evaluating a void expression.
func (f *function) value(x tree.Expr) *ir.Value {
	defer f.back(f.at(x))
	t := valueType(x.Type())
	switch x := x.(type) {
	case *tree.Const:
		if t == ir.Void {
			return nil
		}
		return f.Const(t, x.Bits)
	case *tree.FuncAddr:
		if f.Dead || !f.m.runs(x.Func) && x.Func.Space != tree.Kernel {
			return f.Int(ir.Ptr, 0)
		}
		return f.FuncAddr(f.m.function(in(f.unit, x.Func), f.Pos))
	case *tree.Load:
		return f.read(x.X, t, f.load)
	case *tree.Addr:
		if x.T.IsReference() {
			return f.accessed(x.X).address
		}
		return f.place(x.X).address
	case *tree.Convert:
		if t == ir.Void {
			f.effect(x.X)
			return nil
		}
		return f.convert(f.value(x.X), x.X.Type(), x.T)
	case *tree.Unary:
		return f.unary(x)
	case *tree.Binary:
		if x.Op >= tree.Eq {
			return f.FromPredicate(f.predicate(x))
		}
		return f.arithmetic(x.Op, x.T, f.value(x.X), f.value(x.Y))
	case *tree.PointerAdd:
		return f.advance(f.value(x.X), f.count(x.Count), x.T.Elem.Size())
	case *tree.PointerDiff:
		return f.pointerDifference(x)
	case *tree.Update:
		_, old := f.update(x)
		return old
	}
	return f.control(x, t)
}

// control evaluates the expressions that are not operators on values.
func (f *function) control(x tree.Expr, t ir.Type) (v *ir.Value) {
	switch x := x.(type) {
	case *tree.Init:
		f.initialise(f.place(x.Target), x.Value)
	case *tree.Conditional:
		return f.choose(x, t, f.value)
	case *tree.Comma:
		f.effect(x.X)
		return f.value(x.Y)
	case *tree.Call:
		return f.call(x)
	case *tree.Launch:
		f.launch(x)
	case *tree.StmtExpr:
		f.statementExpression(x, func() {
			if x.Result != nil {
				v = f.value(x.Result)
			}
		})
	case *tree.Guard:
		f.guarded(func(undo func(func())) {
			undo(func() { f.fullEffect(x.Undo) })
			f.effect(x.X)
		})
	case *tree.Unwind:
		f.unwind()
	default:
		panic(fmt.Sprintf("%v: %T is not a scalar value", f.Pos, x))
	}
	return v
}

// read gets the content of the place x through get, which gives a t. Where it can,
// it avoids memory: "c ? a : b" does not make a and b need addresses, and "a = b = c" does not read b.
func (f *function) read(x tree.Expr, t ir.Type, get func(place) *ir.Value) (v *ir.Value) {
	defer f.back(f.at(x))
	var p place
	switch x := x.(type) {
	case *tree.Conditional:
		return f.choose(x, t, func(arm tree.Expr) *ir.Value { return f.read(arm, t, get) })
	case *tree.Comma:
		f.effect(x.X)
		return f.read(x.Y, t, get)
	case *tree.Assign:
		p, v = f.assign(x)
	case *tree.Update:
		p, v = f.update(x)
	default:
		if v = f.readSpecial(x); v == nil {
			p = f.accessed(x)
		}
	}
	if v == nil {
		v = get(p)
	}
	return v
}

// readSpecial reads a scalar such as threadIdx.x, or returns nil if x is not one.
func (f *function) readSpecial(x tree.Expr) *ir.Value {
	var offset int64
	scalar := x.Type().IsScalar()
	if member, ok := x.(*tree.Member); ok {
		x, offset = member.X, member.Field.Offset
	}
	if ref, ok := x.(*tree.VarRef); ok && scalar && ref.Var.Storage == tree.Special && !f.m.Host {
		return f.special(ref.Var, offset)
	}
	return nil
}

// choose lowers the chosen arm of x with lower, which gives a t.
func (f *function) choose(x *tree.Conditional, t ir.Type, lower func(tree.Expr) *ir.Value) *ir.Value {
	arm := func(e tree.Expr) func() *ir.Value {
		return func() *ir.Value {
			if e.Type().Kind == types.Void && x.T.Kind != types.Void { // a throw
				f.effect(e)
				f.Unreachable()
				return nil
			}
			return lower(e)
		}
	}
	return f.merge(x.Cond, t, arm(x.Then), arm(x.Else))
}

// merge branches on condition to one of two arms, and joins the values that they give.
func (f *function) merge(condition tree.Expr, t ir.Type, arms ...func() *ir.Value) *ir.Value {
	from, after := f.Block, f.NewBlock()
	starts := []*ir.Block{f.NewBlock(), f.NewBlock()}
	f.test(condition, starts[0], starts[1])
	var values []*ir.Value
	f.conditionally(from, func() {
		for i, arm := range arms {
			if f.Begin(starts[i]); f.Dead {
				continue
			}
			if v := arm(); !f.Dead {
				values = append(values, v)
			}
			f.Jump(after)
		}
	})
	f.Begin(after)
	switch {
	case t == ir.Void:
		return nil
	case len(values) == 0:
		return f.Undef(t)
	case len(values) == 1:
		return values[0]
	}
	return f.Op(ir.OpPhi, t, values...)
}

// test branches on the bool x.
func (f *function) test(x tree.Expr, yes, no *ir.Block) {
	defer f.back(f.at(x))
	if not, ok := x.(*tree.Unary); ok && not.Op == tree.Not {
		f.test(not.X, no, yes)
		return
	}
	logical, ok := x.(*tree.Binary)
	if !ok || logical.Op != tree.LogicalAnd && logical.Op != tree.LogicalOr {
		f.Branch(f.predicate(x), yes, no)
		return
	}
	from, second := f.Block, f.NewBlock()
	if logical.Op == tree.LogicalAnd {
		f.test(logical.X, second, no)
	} else {
		f.test(logical.X, yes, second)
	}
	if f.Begin(second); !f.Dead {
		f.conditionally(from, func() { f.test(logical.Y, yes, no) })
	}
}

// predicate evaluates the bool x as an I1.
func (f *function) predicate(x tree.Expr) *ir.Value {
	defer f.back(f.at(x))
	b, ok := x.(*tree.Binary)
	if ok && b.Op.IsComparison() {
		return f.Compare(b.Op, b.X.Type().IsSigned(), f.value(b.X), f.value(b.Y))
	}
	if !ok || b.Op < tree.LogicalAnd {
		return f.NonZero(f.value(x))
	}
	second, decided := func() *ir.Value { return f.predicate(b.Y) }, func() *ir.Value { return f.Bool(b.Op == tree.LogicalOr) }
	if b.Op == tree.LogicalAnd {
		return f.merge(b.X, ir.I1, second, decided)
	}
	return f.merge(b.X, ir.I1, decided, second)
}

func (f *function) unary(x *tree.Unary) *ir.Value {
	if x.Op == tree.Not {
		return f.FromPredicate(f.Not(f.predicate(x.X)))
	}
	switch v := f.value(x.X); {
	case x.Op == tree.Complement:
		return f.narrow(f.Not(v), x.T)
	case v.Type.IsFloat():
		return f.Op(ir.OpFNeg, v.Type, v)
	default:
		return f.arithmetic(tree.Sub, x.T, f.Int(v.Type, 0), v)
	}
}

var (
	floatOps    = [...]ir.Op{ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv}
	signedOps   = [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDivS, ir.OpRemS, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpShrS}
	unsignedOps = [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDivU, ir.OpRemU, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpShrU}
)

// arithmetic applies one of Add to Shr in type t.
func (f *function) arithmetic(op tree.Op, t *types.Type, x, y *ir.Value) *ir.Value {
	o := ir.Operation{Op: unsignedOps[op], Type: x.Type}
	switch {
	case x.Type.IsFloat():
		o.Op = floatOps[op]
	case t.IsSigned():
		if o.Op = signedOps[op]; op <= tree.Mul && t.Size() >= 4 {
			o.Flags = ir.NoWrap
		}
	}
	if op == tree.Shl || op == tree.Shr {
		// x86 and OpenCL take the count modulo the width; a GPU's shift loses every bit.
		if y = f.Resize(y, ir.I32, false); f.m.Host || f.m.options.OpenCL {
			y = f.Op(ir.OpAnd, ir.I32, y, f.Int(ir.I32, 8*t.Size()-1))
		}
	}
	return f.narrow(f.Compute(o, x, y), t)
}

func (f *function) pointerDifference(x *tree.PointerDiff) *ir.Value {
	bytes := f.Op(ir.OpSub, ir.I64, f.Bitcast(f.value(x.X), ir.I64), f.Bitcast(f.value(x.Y), ir.I64))
	stride := max(x.X.Type().Elem.Size(), 1)
	if stride&(stride-1) == 0 {
		return f.Op(ir.OpShrS, ir.I64, bytes, f.Int(ir.I32, int64(bits.TrailingZeros64(uint64(stride)))))
	}
	return f.Op(ir.OpDivS, ir.I64, bytes, f.Int(ir.I64, stride))
}
