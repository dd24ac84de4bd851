package gocell

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

// This file keeps large arrays and structs from being copied, or allocated unasked.

const largeValueBytes = 4 << 10

// isLarge reports whether a value of t is worth asking for, and worth not copying.
func (f *function) isLarge(t types.Type) bool {
	return (gotype.Is[*types.Array](t) || gotype.Is[*types.Struct](t)) && f.unit.in.shapes.of(t).Size() >= largeValueBytes
}

// occupy notes an expression of type t. On every call, yaegi makes room for the value of each.
func (f *function) occupy(t types.Type) {
	if f.isLarge(t) {
		f.frameBytes += f.unit.in.shapes.of(t).Size()
	}
}

// reserve emits a request for memory.
func (f *function) reserve(bytes uintptr) {
	m := f.machine()
	f.do(fmt.Sprint("reserve ", bytes), machine.Effect(func([]reflect.Value) { m.Reserve(float64(bytes)) }), nil)
}

// selectable returns the code to index, slice or select from x: its pointer if
// it has one, since that occupies less.
func (f *function) selectable(x operand) string {
	if name := strings.TrimSuffix(strings.TrimPrefix(x.code, "(*"), ")"); token.IsIdentifier(name) && f.isLarge(x.typ) {
		return name
	}
	f.occupy(x.typ)
	return x.code
}

// reserve refuses the cell if what its translation allocates does not fit.
func (u *unit) reserve(bytes uintptr) {
	if bytes < largeValueBytes {
		return
	}
	u.reservedBytes += bytes
	if err := u.in.machine.Fit(float64(u.reservedBytes)); err != nil {
		refuse("%v; a slice takes less than an array, which is copied", err)
	}
}

// clear zeroes x in place.
func (f *function) clear(x operand) {
	f.do("zero", machine.Effect(func(args []reflect.Value) { args[0].Elem().SetZero() }), nil, f.address(x))
}
