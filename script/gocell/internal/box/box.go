// Package box lets an interface hold a value whose type a cell declared.
//
// Such a value is stored as its underlying type, which says neither what it is
// called nor what methods it has. A Box adds that, and has the methods that
// compiled code looks for: box.go for most, errors.go for the errors package
// and format.go for fmt. show.go prints the result of a cell.
package box

import (
	"encoding/json"
	"go/types"
	"image"
	"image/color"
	"reflect"
	"sync/atomic"

	"warpbook/script/gocell/internal/gotype"
)

// A Type describes a type that reflection cannot.
type Type struct {
	Declared types.Type
	// Methods holds functions that take the receiver first.
	Methods atomic.Pointer[map[string]reflect.Value]
	// Parts describes the parts of the underlying type, with nil for those that need no description.
	Parts []*Type
}

// A Box holds a value of a Type.
type Box struct {
	Type  *Type
	Value any
}

// New returns value, which is stored as t is, in a box.
func (t *Type) New(value any) any {
	b := Box{t, value}
	if b.has("Error", reflect.TypeFor[string]()) {
		return errorBox{b}
	}
	return b
}

// Of returns the box that an interface holds, if it does.
func Of(value any) (Box, bool) {
	if b, ok := value.(errorBox); ok {
		return b.Box, true
	}
	b, ok := value.(Box)
	return b, ok
}

// Open returns what is in a box, or any other value itself.
func Open(value any) any {
	if b, ok := Of(value); ok {
		return b.Value
	}
	return value
}

// Part returns an element or a field of whole, whose type is the i'th of gotype.Parts, in a box if it needs one.
func Part(whole any, i int, part any) any {
	if b, ok := Of(whole); ok && i < len(b.Type.Parts) && b.Type.Parts[i] != nil {
		return b.Type.Parts[i].New(part)
	}
	return part
}

// OpenAll is Open for each value of a list.
func OpenAll(values []any) []any {
	opened := make([]any, len(values))
	for i, v := range values {
		opened[i] = Open(v)
	}
	return opened
}

// CanImplement reports whether a box has the methods of a compiled interface.
func CanImplement(compiled reflect.Type) bool {
	return reflect.TypeFor[errorBox]().Implements(compiled)
}

// TypeName names the type of what an interface holds, as %T does.
func TypeName(value any) string {
	if b, ok := Of(value); ok {
		return gotype.Name(b.Type.Declared)
	}
	if value == nil {
		return "nil"
	}
	return reflect.TypeOf(value).String()
}

// Variable returns value as a variable of type T. Unlike reflect.ValueOf, it keeps an interface type, and nil.
func Variable[T any](value T) reflect.Value { return reflect.ValueOf(&value).Elem() }

// Values returns the reflect.Value of each, none of which may be nil.
func Values(values ...any) []reflect.Value {
	list := make([]reflect.Value, len(values))
	for i, v := range values {
		list[i] = reflect.ValueOf(v)
	}
	return list
}

// Invoke calls fn with its variadic arguments, if any, already in a slice.
func Invoke(fn reflect.Value, args []reflect.Value) []reflect.Value {
	if fn.Type().IsVariadic() {
		return fn.CallSlice(args)
	}
	return fn.Call(args)
}

// has reports whether there is a method of that name and only result.
func (b Box) has(name string, result reflect.Type) bool {
	method, ok := (*b.Type.Methods.Load())[name]
	return ok && method.Type().NumOut() == 1 && method.Type().Out(0) == result
}

// Call calls a method of the value.
func (b Box) Call(name string, args ...reflect.Value) []reflect.Value {
	return Invoke((*b.Type.Methods.Load())[name], append(Values(b.Value), args...))
}

// as returns a result, which may be a nil interface.
func as[T any](v reflect.Value) T {
	x, _ := v.Interface().(T)
	return x
}

func (b Box) transfer(name string, p []byte) (int, error) {
	out := b.Call(name, reflect.ValueOf(p))
	return as[int](out[0]), as[error](out[1])
}

func (b Box) String() string              { return b.Call("String")[0].String() }
func (b Box) Len() int                    { return as[int](b.Call("Len")[0]) }
func (b Box) Less(i, j int) bool          { return b.Call("Less", Values(i, j)...)[0].Bool() }
func (b Box) Swap(i, j int)               { b.Call("Swap", Values(i, j)...) }
func (b Box) Push(x any)                  { b.Call("Push", Variable(x)) }
func (b Box) Pop() any                    { return b.Call("Pop")[0].Interface() }
func (b Box) Read(p []byte) (int, error)  { return b.transfer("Read", p) }
func (b Box) Write(p []byte) (int, error) { return b.transfer("Write", p) }
func (b Box) Close() error                { return as[error](b.Call("Close")[0]) }
func (b Box) Lock()                       { b.Call("Lock") }
func (b Box) Unlock()                     { b.Call("Unlock") }
func (b Box) At(x, y int) color.Color     { return as[color.Color](b.Call("At", Values(x, y)...)[0]) }
func (b Box) Bounds() image.Rectangle     { return as[image.Rectangle](b.Call("Bounds")[0]) }
func (b Box) ColorModel() color.Model     { return as[color.Model](b.Call("ColorModel")[0]) }

func (b Box) RGBA() (red, green, blue, alpha uint32) {
	out := b.Call("RGBA")
	return as[uint32](out[0]), as[uint32](out[1]), as[uint32](out[2]), as[uint32](out[3])
}

func (b Box) MarshalJSON() ([]byte, error) { return json.Marshal(b.Value) }
