package sema

import (
	"fmt"

	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file builds trees whose operands are already right, and folds constants on the way.

var (
	voidType   = types.Basic(types.Void)
	boolType   = types.Basic(types.Bool)
	charType   = types.Basic(types.Char)
	intType    = types.Basic(types.Int)
	longType   = types.Basic(types.Long)
	sizeType   = types.Basic(types.ULong)
	doubleType = types.Basic(types.Double)
	voidPtr    = types.PointerTo(voidType)
	charPtr    = types.PointerTo(charType)
)

func valueAt(pos source.Pos, t *types.Type) tree.Typed {
	return tree.Typed{Pos: pos, T: t.Unqualified()}
}

func placeAt(pos source.Pos, t *types.Type) tree.Typed {
	return tree.Typed{Pos: pos, T: t, Place: true}
}

func sameSort(pos source.Pos, x tree.Expr) tree.Typed {
	return tree.Typed{Pos: pos, T: x.Type(), Place: x.IsPlace()}
}

func constOf(pos source.Pos, t *types.Type, bits uint64) tree.Expr {
	return &tree.Const{Typed: valueAt(pos, t), Bits: bits}
}

func longConst(pos source.Pos, n int64) tree.Expr { return constOf(pos, longType, uint64(n)) }

func sizeConst(pos source.Pos, n int64) tree.Expr { return constOf(pos, sizeType, uint64(n)) }

func boolConst(pos source.Pos, b bool) tree.Expr { return constOf(pos, boolType, constant.Bool(b)) }

func nothing(pos source.Pos) tree.Expr { return constOf(pos, voidType, 0) }

func zeroOf(pos source.Pos, t *types.Type) tree.Expr {
	if t.IsComposite() {
		return &tree.Zero{Typed: valueAt(pos, t)}
	}
	return constOf(pos, t, 0)
}

func varRef(pos source.Pos, v *tree.Var) tree.Expr {
	return &tree.VarRef{Typed: placeAt(pos, v.Type), Var: v}
}

// read is the value of a variable that the checker made for itself.
func read(pos source.Pos, v *tree.Var) tree.Expr { return rawLoad(varRef(pos, v)) }

func rawLoad(x tree.Expr) tree.Expr { return &tree.Load{Typed: valueAt(x.Position(), x.Type()), X: x} }

// load reads a place, or gives the value of a constant.
func (c *checker) load(x tree.Expr) tree.Expr {
	switch x := x.(type) {
	case *tree.VarRef:
		if data := c.constants[x.Var]; data != nil && len(data.Relocs) == 0 && x.T.IsScalar() {
			return constOf(x.Pos, x.T, constant.At(data, 0, x.T).Bits)
		}
	case *tree.Conditional:
		if x.T.IsScalar() {
			return conditional(x.Pos, x.Cond, c.loadUnlessVoid(x.Then), c.loadUnlessVoid(x.Else))
		}
	}
	return rawLoad(x)
}

func (c *checker) loadUnlessVoid(x tree.Expr) tree.Expr {
	if x.IsPlace() {
		return c.load(x)
	}
	return x
}

func deref(pos source.Pos, pointer tree.Expr) tree.Expr {
	return &tree.Deref{Typed: placeAt(pos, pointer.Type().Elem), X: pointer}
}

// addressAs takes the address of a place, as the pointer or reference type t.
func addressAs(x tree.Expr, t *types.Type) tree.Expr {
	if d, ok := x.(*tree.Deref); ok {
		return convertScalar(d.X, t)
	}
	return &tree.Addr{Typed: valueAt(x.Position(), t), X: x}
}

func addressOf(x tree.Expr) tree.Expr { return addressAs(x, types.PointerTo(x.Type())) }

func funcAddr(pos source.Pos, fn *function) tree.Expr {
	return &tree.FuncAddr{Typed: valueAt(pos, types.PointerTo(types.FunctionOf(fn.Sig))), Func: fn.Func}
}

func view(x tree.Expr, t *types.Type, offset int64) tree.Expr {
	if offset == 0 && types.Identical(x.Type(), t) {
		return x
	}
	return &tree.View{Typed: placeAt(x.Position(), t), X: x, Offset: offset}
}

func index(pos source.Pos, x, i tree.Expr) tree.Expr {
	elem := x.Type().Elem
	if x.Type().Kind == types.Vector {
		elem = elem.Qualified(x.Type().Quals)
	}
	return &tree.Index{Typed: placeAt(pos, elem), X: x, Index: convertScalar(i, longType)}
}

func pointerAdd(pos source.Pos, p, count tree.Expr) tree.Expr {
	return &tree.PointerAdd{Typed: valueAt(pos, p.Type()), X: p, Count: convertScalar(count, longType)}
}

// byteOffset moves a pointer by a number of bytes, and gives it the type t.
func byteOffset(p, bytes tree.Expr, t *types.Type) tree.Expr {
	return convertScalar(pointerAdd(p.Position(), convertScalar(p, charPtr), bytes), t)
}

func convertScalar(x tree.Expr, t *types.Type) tree.Expr {
	if types.Similar(x.Type(), t) && !x.IsPlace() {
		return x
	}
	if k, ok := x.(*tree.Const); ok && t.Kind != types.Half {
		return constOf(k.Pos, t, constant.Convert(k.Bits, k.T, t))
	}
	return &tree.Convert{Typed: valueAt(x.Position(), t), X: x}
}

func unary(pos source.Pos, op tree.Op, x tree.Expr) tree.Expr {
	if k, ok := x.(*tree.Const); ok {
		return constOf(pos, k.T, constant.Unary(op, k.Bits, k.T))
	}
	return &tree.Unary{Typed: valueAt(pos, x.Type()), Op: op, X: x}
}

func binaryOp(pos source.Pos, op tree.Op, x, y tree.Expr) tree.Expr {
	t := x.Type()
	if op.IsComparison() {
		t = boolType
	}
	if a, ok := x.(*tree.Const); ok {
		if op == tree.LogicalAnd || op == tree.LogicalOr {
			if (a.Bits != 0) == (op == tree.LogicalOr) {
				return a
			}
			return y
		}
		if b, ok := y.(*tree.Const); ok {
			if bits, defined := constant.Binary(op, a.Bits, b.Bits, a.T); defined {
				return constOf(pos, t, bits)
			}
		}
	}
	return &tree.Binary{Typed: valueAt(pos, t), Op: op, X: x, Y: y}
}

// conditional takes its sort from the branch that is not void, since the other may be a throw.
func conditional(pos source.Pos, cond, then, otherwise tree.Expr) tree.Expr {
	typed := sameSort(pos, then)
	if typed.T.Kind == types.Void {
		typed = sameSort(pos, otherwise)
	}
	if k, ok := cond.(*tree.Const); ok && then.Type().Kind == otherwise.Type().Kind {
		if k.Bits != 0 {
			return then
		}
		return otherwise
	}
	return &tree.Conditional{Typed: typed, Cond: cond, Then: then, Else: otherwise}
}

// sequence evaluates its operands in order, skipping nil ones, and is the last.
func sequence(list ...tree.Expr) tree.Expr {
	last := list[len(list)-1]
	for i := len(list) - 2; i >= 0; i-- {
		if _, isConst := list[i].(*tree.Const); list[i] != nil && !isConst {
			last = &tree.Comma{Typed: sameSort(last.Position(), last), X: list[i], Y: last}
		}
	}
	return last
}

func assign(pos source.Pos, target, value tree.Expr) tree.Expr {
	return &tree.Assign{Typed: placeAt(pos, target.Type()), Target: target, Value: value, Size: target.Type().Size()}
}

// initAt initialises a place. A nil value leaves it as it is.
func initAt(target, value tree.Expr) tree.Expr {
	if value == nil {
		return nothing(target.Position())
	}
	return &tree.Init{Typed: valueAt(value.Position(), voidType), Target: target, Value: value}
}

func exprStmt(x tree.Expr) tree.Stmt { return &tree.ExprStmt{At: tree.At{Pos: x.Position()}, X: x} }

func blockOf(pos source.Pos, stmts ...tree.Stmt) *tree.Block {
	return &tree.Block{At: tree.At{Pos: pos}, Stmts: stmts, End: pos}
}

// when evaluates x only if cond holds, and is void.
func when(cond, x tree.Expr) tree.Expr {
	return conditional(cond.Position(), cond, convertScalar(x, voidType), nothing(cond.Position()))
}

func isNonNull(p tree.Expr) tree.Expr { return convertScalar(p, boolType) }

// hold evaluates x once, in setup, and returns an expression of the same sort that may be used many times.
func (c *checker) hold(x tree.Expr) (setup, held tree.Expr) {
	switch x.(type) {
	case *tree.Const, *tree.VarRef:
		return nil, x
	}
	pos := x.Position()
	if x.IsPlace() {
		setup, pointer := c.hold(addressOf(x))
		return setup, deref(pos, pointer)
	}
	temp := c.materialize(x)
	return temp, read(pos, temp.Var)
}

// materialize puts a value into a temporary [conv.rval].
func (c *checker) materialize(x tree.Expr) *tree.Temp {
	pos := x.Position()
	v := &tree.Var{Pos: pos, Type: x.Type()}
	return &tree.Temp{Typed: placeAt(pos, v.Type), Var: v, Init: x, Cleanup: c.destroy(varRef(pos, v))}
}

// discard makes x fit to be evaluated and ignored.
func (c *checker) discard(x tree.Expr) tree.Expr {
	if !x.IsPlace() && x.Type().IsComposite() {
		return c.materialize(x)
	}
	return x
}

// repeat evaluates each(i) for i from 0 to count-1, or the other way round.
func repeat(pos source.Pos, count tree.Expr, backwards bool, each func(i tree.Expr) tree.Expr) tree.Expr {
	at := tree.At{Pos: pos}
	counter := &tree.Var{Pos: pos, Type: longType}
	i := read(pos, counter)
	if backwards {
		i = binaryOp(pos, tree.Sub, binaryOp(pos, tree.Sub, count, longConst(pos, 1)), i)
	}
	return &tree.StmtExpr{Typed: valueAt(pos, voidType), Block: blockOf(pos,
		&tree.Decl{At: at, Var: counter, Init: longConst(pos, 0)},
		&tree.Loop{
			At: at, Cond: binaryOp(pos, tree.Lt, read(pos, counter), count), Post: increment(pos, counter),
			Body: blockOf(pos, exprStmt(each(i))),
		},
	)}
}

func increment(pos source.Pos, v *tree.Var) tree.Expr {
	return &tree.Update{Typed: placeAt(pos, v.Type), Op: tree.Add, Target: varRef(pos, v), Value: constOf(pos, v.Type, 1), Via: v.Type}
}

// unnamedObject makes a variable with static storage that belongs to this unit alone.
func (c *checker) unnamedObject(pos source.Pos, t *types.Type, storage tree.Storage) *tree.Var {
	c.unnamedObjects++
	return &tree.Var{Pos: pos, Type: t, Storage: storage, Internal: true, Symbol: fmt.Sprint("__unnamed_", c.unnamedObjects)}
}

// constantObject makes read-only data that both sides can use.
func (c *checker) constantObject(pos source.Pos, t *types.Type, data *tree.Data) *tree.Var {
	v := c.unnamedObject(pos, t.Qualified(types.Const), tree.EachSide)
	v.Data, c.constants[v] = data, data
	return v
}

type literal struct {
	bytes string
	elem  types.Kind
}

// stringObject returns the array that holds a string literal.
func (c *checker) stringObject(pos source.Pos, bytes string, elem *types.Type) *tree.Var {
	key := literal{bytes, elem.Kind}
	if c.literals[key] == nil {
		t := types.ArrayOf(elem, int64(len(bytes))/elem.Size()+1)
		c.literals[key] = c.constantObject(pos, t, &tree.Data{Bytes: []byte(bytes)})
	}
	return c.literals[key]
}

// hasEffects reports whether evaluating x may do more than give a value.
func hasEffects(x tree.Expr) bool {
	return tree.Contains(x, func(n tree.Node) bool {
		switch n.(type) {
		case *tree.Call, *tree.Construct, *tree.Assign, *tree.Update, *tree.StmtExpr:
			return true
		}
		return false
	})
}
