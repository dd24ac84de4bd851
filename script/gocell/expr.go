package gocell

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strconv"
	"time"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

// untypedNil is the code of a nil that convert has not given a type yet.
const untypedNil = "nil"

// values evaluates a list of expressions, or one with several results.
func (f *function) values(list []ast.Expr) []operand {
	var values []operand
	for _, e := range list {
		values = append(values, f.evaluate(e)...)
	}
	return values
}

func (f *function) expr(e ast.Expr) operand { return f.evaluate(e)[0] }

func (f *function) exprAs(e ast.Expr, t types.Type) operand { return f.convert(f.expr(e), t) }

// evaluate emits the side effects of e, in order, and returns its results.
func (f *function) evaluate(e ast.Expr) []operand {
	tv := f.info.Types[e]
	if tv.IsNil() {
		return []operand{{untypedNil, types.Typ[types.UntypedNil]}}
	}
	if tv.Value != nil {
		return []operand{f.constant(tv.Value, f.typeOf(e))}
	}
	results := gotype.Flatten(f.typeOf(e)) // two in a comma-ok form
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		return f.call(e)
	case *ast.TypeAssertExpr:
		return f.assert(f.expr(e.X), results[0], len(results) == 2)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return f.do("receive", f.machine().Receive, []types.Type{results[0], gotype.Bool}, f.expr(e.X))[:len(results)]
		}
	case *ast.IndexExpr:
		if _, isGeneric := f.info.TypeOf(e.X).(*types.Signature); isGeneric {
			break
		}
		if m, ok := f.typeOf(e.X).Underlying().(*types.Map); ok {
			return f.lookUp(f.expr(e.X), f.exprAs(e.Index, m.Key()))[:len(results)]
		}
	}
	return []operand{f.single(ast.Unparen(e), results[0])}
}

func (f *function) lookUp(table, key operand) []operand {
	return f.do("load", machine.MapLoad, []types.Type{gotype.Element(table.typ), gotype.Bool}, table, key)
}

func (f *function) single(e ast.Expr, t types.Type) operand {
	if fn, ok := f.namedFunction(e); ok {
		return operand{fn.code, fn.sig}
	}
	switch e := e.(type) {
	case *ast.Ident:
		return f.variable(f.info.Uses[e].(*types.Var))
	case *ast.SelectorExpr:
		return f.selector(e, t)
	case *ast.FuncLit:
		return f.closure(e, false)
	case *ast.CompositeLit:
		return f.composite(e, t)
	case *ast.StarExpr:
		if shape := f.unit.in.shapes.of(t); shape == reflect.TypeFor[time.Timer]() || shape == reflect.TypeFor[time.Ticker]() {
			refuse("a %s is part of a larger thing, and a copy of it would not work; keep the pointer", shape)
		}
		return dereference(f.expr(e.X))
	case *ast.IndexExpr:
		return operand{f.elementAt(f.indexable(e.X), f.index(e.Index)), t}
	case *ast.SliceExpr:
		return operand{f.sliceOf(f.indexable(e.X), f.index(e.Low), f.index(e.High), f.index(e.Max)), t}
	case *ast.UnaryExpr:
		return f.unary(e, t)
	default:
		return f.binary(e.(*ast.BinaryExpr), t)
	}
}

func (f *function) indexable(e ast.Expr) operand {
	x := f.expr(e)
	if gotype.Is[*types.Pointer](x.typ) {
		return dereference(x)
	}
	if f.info.Types[e].Value != nil {
		return f.pin(x)
	}
	return x
}

func (f *function) index(e ast.Expr) string {
	if e == nil {
		return ""
	}
	return f.cast(f.expr(e), gotype.Int).code
}

func (f *function) integer(n int64, t types.Type) operand {
	return f.constant(constant.MakeInt64(n), t)
}

// constant returns value as a t. It is kept in a variable, where yaegi will
// neither parse nor fold it.
func (f *function) constant(value constant.Value, t types.Type) operand {
	shape := f.unit.in.shapes.of(t)
	var v any
	switch {
	case gotype.IsBasic(t, types.IsBoolean):
		v = constant.BoolVal(value)
	case gotype.IsBasic(t, types.IsString):
		v = constant.StringVal(value)
	case gotype.IsBasic(t, types.IsUnsigned):
		v, _ = constant.Uint64Val(constant.ToInt(value))
	case gotype.IsBasic(t, types.IsInteger):
		v, _ = constant.Int64Val(constant.ToInt(value))
	case shape.Kind() == reflect.Float32:
		v, _ = constant.Float32Val(value)
	case gotype.IsBasic(t, types.IsFloat):
		v, _ = constant.Float64Val(value)
	default:
		re, _ := constant.Float64Val(constant.Real(value))
		im, _ := constant.Float64Val(constant.Imag(value))
		v = complex(re, im)
	}
	typed := reflect.ValueOf(v).Convert(shape)
	return operand{f.unit.bind(typed.Interface(), t, func(reflect.Type) reflect.Value { return typed }), t}
}

func (f *function) unary(e *ast.UnaryExpr, t types.Type) operand {
	if lit, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok && e.Op == token.AND {
		return f.composite(lit, t)
	}
	x := f.expr(e.X)
	switch e.Op {
	case token.AND:
		return f.address(x)
	case token.ADD:
		return x
	default:
		return f.pin(operand{e.Op.String() + x.code, t})
	}
}

func (f *function) binary(e *ast.BinaryExpr, t types.Type) operand {
	switch e.Op {
	case token.LAND, token.LOR:
		result, done := f.pin(f.zero(t)), f.newLabel()
		f.jumpIf(e, false, done)
		f.assign(result, f.constant(constant.MakeBool(true), t))
		f.place(done)
		return result
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return f.compare(f.expr(e.X), e.Op, f.expr(e.Y))
	case token.SHL, token.SHR:
		return f.arithmetic(f.expr(e.X), e.Op, f.shiftCount(e.Y))
	default:
		return f.arithmetic(f.expr(e.X), e.Op, f.expr(e.Y))
	}
}

// shiftCount evaluates e, which may be an untyped constant of any numeric kind.
func (f *function) shiftCount(e ast.Expr) operand {
	if value := f.info.Types[e].Value; value != nil {
		return f.constant(value, types.Typ[types.Uint64])
	}
	if !gotype.IsBasic(f.typeOf(e), types.IsInteger) {
		refuse("in a cell, the count of a shift must have an integer type")
	}
	return f.expr(e)
}

func (f *function) arithmetic(x operand, op token.Token, y operand) operand {
	if basic, ok := x.typ.Underlying().(*types.Basic); ok && basic.Info()&types.IsString != 0 && op == token.ADD {
		return f.do("concatenate", f.machine().Concatenate, []types.Type{x.typ}, x, y)[0]
	}
	if (op == token.SHL || op == token.SHR) && !gotype.IsBasic(y.typ, types.IsUnsigned) {
		y = f.pin(y)
		allowed := f.newLabel()
		f.emit("if %s >= %s { goto %s }", y.code, f.zero(y.typ).code, allowed)
		f.do("negative shift", machine.Effect(func([]reflect.Value) { panic(machine.ErrNegativeShift) }), nil)
		f.place(allowed)
	}
	return operand{fmt.Sprintf("(%s %s %s)", x.code, op, y.code), x.typ}
}

func (f *function) compare(x operand, op token.Token, y operand) operand {
	if x.code == untypedNil {
		x, y = y, x
	}
	var equal operand
	switch {
	case y.code == untypedNil && !types.IsInterface(x.typ):
		return operand{fmt.Sprintf("(%s %s nil)", x.code, op), gotype.Bool}
	case gotype.Is[*types.Basic](x.typ) && gotype.Is[*types.Basic](y.typ):
		return operand{f.arithmetic(x, op, y).code, gotype.Bool}
	case types.IsInterface(x.typ) || types.IsInterface(y.typ):
		equal = f.do("equal", areEqual, []types.Type{gotype.Bool}, f.convert(x, gotype.Any), f.convert(y, gotype.Any))[0]
	default:
		if !types.AssignableTo(y.typ, x.typ) {
			x, y = y, x
		}
		equal = f.do("equal", areEqual, []types.Type{gotype.Bool}, x, f.convert(y, x.typ))[0]
	}
	if op == token.NEQ {
		return f.pin(operand{"!" + equal.code, gotype.Bool})
	}
	return equal
}

func areEqual(_ reflect.Type, args []reflect.Value) []reflect.Value {
	return box.Values(args[0].Interface() == args[1].Interface())
}

func (f *function) selector(e *ast.SelectorExpr, t types.Type) operand {
	s := f.info.Selections[e]
	switch {
	case s == nil:
		return f.variable(f.info.Uses[e.Sel].(*types.Var))
	case s.Kind() == types.FieldVal:
		return f.fields(f.expr(e.X), s.Index())
	case s.Kind() == types.MethodExpr:
		name, sig := f.unit.methodFunction(f.typeOf(e.X), s.Obj().(*types.Func))
		return f.pin(operand{name, sig})
	default:
		method, recv := f.method(f.expr(e.X), s.Obj().(*types.Func))
		f.requireMethods(recv)
		return f.do("bind", bindArguments, []types.Type{t}, operand{method.code, method.sig}, recv)[0]
	}
}

// fields selects a field of x, then a field of that, and so on.
func (f *function) fields(x operand, path []int) operand {
	for _, i := range path {
		if gotype.Is[*types.Pointer](x.typ) {
			x = dereference(x)
		}
		field := x.typ.Underlying().(*types.Struct).Field(i)
		x = operand{f.selectable(x) + "." + storedName(field.Name(), i), field.Type()}
	}
	return x
}

// composite builds a literal of type t, or with a pointer type its address.
func (f *function) composite(lit *ast.CompositeLit, t types.Type) operand {
	if gotype.Is[*types.Pointer](t) {
		pointer := f.allocate(gotype.Pointee(t))
		f.assign(dereference(pointer), f.composite(lit, gotype.Pointee(t)))
		return pointer
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return f.structLiteral(lit, t, u)
	case *types.Map:
		table := f.do("make", f.machine().Make, []types.Type{t})[0]
		for _, e := range lit.Elts {
			pair := e.(*ast.KeyValueExpr)
			f.store(place{operand{typ: u.Elem()}, table, f.exprAs(pair.Key, u.Key())}, f.expr(pair.Value))
		}
		return table
	default:
		elements, next := map[int64]operand{}, int64(0)
		var order []int64
		for _, e := range lit.Elts {
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				next, _ = constant.Int64Val(constant.ToInt(f.info.Types[pair.Key].Value))
				e = pair.Value
			}
			elements[next], order = f.exprAs(e, gotype.Element(t)), append(order, next)
			next++
		}
		return f.sequence(t, order, func(i int64) operand { return elements[i] })
	}
}

// sequence builds an array or slice that has elements at the given indices.
func (f *function) sequence(t types.Type, indices []int64, at func(int64) operand) operand {
	var x operand
	if gotype.Is[*types.Array](t) {
		x = f.pin(f.zero(t))
	} else {
		length := int64(0)
		for _, i := range indices {
			length = max(length, i+1)
		}
		x = f.do("make", f.machine().Make, []types.Type{t}, f.integer(length, gotype.Int))[0]
	}
	for _, i := range indices {
		f.emit("%s[%s] = %s", x.code, strconv.FormatInt(i, 10), at(i).code)
	}
	return x
}

func (f *function) structLiteral(lit *ast.CompositeLit, t types.Type, fields *types.Struct) operand {
	x := f.pin(f.zero(t))
	var places []place
	var values []operand
	for i, e := range lit.Elts {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			for i = 0; fields.Field(i).Name() != pair.Key.(*ast.Ident).Name; {
				i++
			}
			e = pair.Value
		}
		places, values = append(places, place{operand: f.fields(x, []int{i})}), append(values, f.expr(e))
	}
	for i, p := range places { // As in compiled Go, variables are read after the calls.
		f.store(p, values[i])
	}
	return x
}
