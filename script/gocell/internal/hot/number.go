package hot

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strconv"
	"unsafe"
)

// A value is a place, or else has only a type and get: a func(frame) T, for the T of its kind.
type value struct {
	place
	get any
}

func computed(t reflect.Type, get any) value { return value{place{typ: t}, get} }

// A source gives a value as a T. Most operands are in the frame, and cost no call.
type source[T any] struct {
	get  func(frame) T
	slot int
}

func (s source[T]) in(f frame) T {
	if s.get == nil {
		return *(*T)(f[s.slot])
	}
	return s.get(f)
}

func as[T any](v value) source[T] {
	switch address := v.address; {
	case v.slot > 0:
		return source[T]{slot: v.slot - 1}
	case address != nil:
		return source[T]{get: func(f frame) T { return *(*T)(address(f)) }}
	default:
		return source[T]{get: v.get.(func(frame) T)}
	}
}

var intType, boolType = reflect.TypeFor[int](), reflect.TypeFor[bool]()

func (c *compiler) value(e ast.Expr) value {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		n, _ := strconv.Atoi(e.Value)
		return value{place: c.constant(reflect.ValueOf(n))}
	case *ast.UnaryExpr:
		return c.unary(e)
	case *ast.BinaryExpr:
		return c.binary(e)
	case *ast.CallExpr:
		return c.operator(types.ExprString(e.Fun), e.Args)
	default:
		return value{place: c.place(e)}
	}
}

func (c *compiler) unary(e *ast.UnaryExpr) value {
	switch x := c.value(e.X); e.Op {
	case token.AND:
		return computed(reflect.PointerTo(x.typ), x.address)
	case token.NOT:
		get := as[bool](x)
		return computed(x.typ, func(f frame) bool { return !get.in(f) })
	default:
		return computed(x.typ, kindOf(x.typ).unary(e.Op, x))
	}
}

func (c *compiler) binary(e *ast.BinaryExpr) value {
	x, equal := c.value(e.X), e.Op == token.EQL
	if id, ok := e.Y.(*ast.Ident); ok && id.Name == "nil" { // Whatever can be nil starts with a pointer.
		get := as[unsafe.Pointer](x)
		return computed(boolType, func(f frame) bool { return (get.in(f) == nil) == equal })
	}
	y := c.value(e.Y)
	switch e.Op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return computed(boolType, kindOf(x.typ).compare(e.Op, x, y))
	default:
		return computed(x.typ, kindOf(x.typ).binary(e.Op, x, y))
	}
}

// operator compiles a conversion, len or cap.
func (c *compiler) operator(name string, args []ast.Expr) value {
	if symbol, _ := c.lookUp(name); symbol.IsType {
		x := c.value(args[0])
		return computed(symbol.Type, kindOf(x.typ).convert(x, symbol.Type.Kind()))
	}
	require(name == "len" || name == "cap")
	x := c.place(args[0])
	require(x.typ.Kind() == reflect.Slice || x.typ.Kind() == reflect.String)
	address := x.address
	if name == "cap" {
		return computed(intType, func(f frame) int { return cap(*(*[]byte)(address(f))) })
	}
	return computed(intType, func(f frame) int { return (*header)(address(f)).length })
}

// A kind has the operations of one kind of number. What it returns as an any is a func(frame) T.
type kind interface {
	unary(op token.Token, x value) any
	binary(op token.Token, x, y value) any
	compare(op token.Token, x, y value) func(frame) bool
	convert(x value, to reflect.Kind) any
	// call calls a compiled function whose parameters and result are all T, or returns nil.
	call(fn any, args []value) any
	store(to place, x value) func(frame)
}

var numbers = map[reflect.Kind]kind{
	reflect.Int: integers[int]{}, reflect.Int8: integers[int8]{}, reflect.Int16: integers[int16]{},
	reflect.Int32: integers[int32]{}, reflect.Int64: integers[int64]{},
	reflect.Uint: integers[uint]{}, reflect.Uint8: integers[uint8]{}, reflect.Uint16: integers[uint16]{},
	reflect.Uint32: integers[uint32]{}, reflect.Uint64: integers[uint64]{}, reflect.Uintptr: integers[uintptr]{},
	reflect.Float32: reals[float32]{}, reflect.Float64: reals[float64]{},
}

func kindOf(t reflect.Type) kind {
	require(numbers[t.Kind()] != nil)
	return numbers[t.Kind()]
}

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr
}

type number interface{ integer | float32 | float64 }

// reals has what all numbers can do.
type reals[T number] struct{}

func (reals[T]) store(to place, x value) func(frame) { return store(to, as[T](x)) }

func (reals[T]) unary(_ token.Token, operand value) any {
	x := as[T](operand)
	return func(f frame) T { return -x.in(f) }
}

func (reals[T]) binary(op token.Token, left, right value) any {
	switch x, y := as[T](left), as[T](right); op {
	case token.ADD:
		return func(f frame) T { return x.in(f) + y.in(f) }
	case token.SUB:
		return func(f frame) T { return x.in(f) - y.in(f) }
	case token.MUL:
		return func(f frame) T { return x.in(f) * y.in(f) }
	default:
		return func(f frame) T { return x.in(f) / y.in(f) }
	}
}

func (reals[T]) compare(op token.Token, left, right value) func(frame) bool {
	switch x, y := as[T](left), as[T](right); op {
	case token.EQL:
		return func(f frame) bool { return x.in(f) == y.in(f) }
	case token.NEQ:
		return func(f frame) bool { return x.in(f) != y.in(f) }
	case token.LSS:
		return func(f frame) bool { return x.in(f) < y.in(f) }
	case token.LEQ:
		return func(f frame) bool { return x.in(f) <= y.in(f) }
	case token.GTR:
		return func(f frame) bool { return x.in(f) > y.in(f) }
	default:
		return func(f frame) bool { return x.in(f) >= y.in(f) }
	}
}

func conversion[To, From number](x source[From]) any { return func(f frame) To { return To(x.in(f)) } }

func (reals[T]) convert(x value, to reflect.Kind) any {
	conversions := map[reflect.Kind]func(source[T]) any{
		reflect.Int: conversion[int, T], reflect.Int8: conversion[int8, T], reflect.Int16: conversion[int16, T],
		reflect.Int32: conversion[int32, T], reflect.Int64: conversion[int64, T],
		reflect.Uint: conversion[uint, T], reflect.Uint8: conversion[uint8, T], reflect.Uint16: conversion[uint16, T],
		reflect.Uint32: conversion[uint32, T], reflect.Uint64: conversion[uint64, T], reflect.Uintptr: conversion[uintptr, T],
		reflect.Float32: conversion[float32, T], reflect.Float64: conversion[float64, T],
	}
	require(conversions[to] != nil)
	return conversions[to](as[T](x))
}

func (reals[T]) call(fn any, args []value) any {
	switch fn := fn.(type) {
	case func() T:
		return func(frame) T { return fn() }
	case func(T) T:
		x := as[T](args[0])
		return func(f frame) T { return fn(x.in(f)) }
	case func(T, T) T:
		x, y := as[T](args[0]), as[T](args[1])
		return func(f frame) T { return fn(x.in(f), y.in(f)) }
	default:
		return nil
	}
}

type integers[T integer] struct{ reals[T] }

func (k integers[T]) unary(op token.Token, operand value) any {
	if x := as[T](operand); op == token.XOR {
		return func(f frame) T { return ^x.in(f) }
	}
	return k.reals.unary(op, operand)
}

func (k integers[T]) binary(op token.Token, left, right value) any {
	x := as[T](left)
	if op == token.SHL || op == token.SHR { // The translation has refused a negative count.
		count := kindOf(right.typ).convert(right, reflect.Uint64).(func(frame) uint64)
		if op == token.SHL {
			return func(f frame) T { return x.in(f) << count(f) }
		}
		return func(f frame) T { return x.in(f) >> count(f) }
	}
	switch y := as[T](right); op {
	case token.REM:
		return func(f frame) T { return x.in(f) % y.in(f) }
	case token.AND:
		return func(f frame) T { return x.in(f) & y.in(f) }
	case token.OR:
		return func(f frame) T { return x.in(f) | y.in(f) }
	case token.XOR:
		return func(f frame) T { return x.in(f) ^ y.in(f) }
	case token.AND_NOT:
		return func(f frame) T { return x.in(f) &^ y.in(f) }
	default:
		return k.reals.binary(op, left, right)
	}
}
