package gocell

import (
	"encoding/json"
	"go/types"
	"reflect"
	"strings"
	"sync/atomic"
)

// A dynamicType describes a type that reflection cannot: see losesIdentity.
type dynamicType struct {
	typ types.Type
	// methods holds functions that take the receiver first.
	methods atomic.Pointer[map[string]reflect.Value]
	// parts describes the parts of the underlying type, with nil for those
	// that need no description.
	parts []*dynamicType
}

// A box is how an interface holds a value of a dynamicType. It has the methods
// of the compiled interfaces that a cell's type may implement.
type box struct {
	typ   *dynamicType
	value any
}

// An errorBox is the box of an error. Compiled code tells errors by their type.
type errorBox struct{ box }

type boxed interface{ contents() box }

// keepsBoxes lists the packages that are given boxes for an any, because they
// format it or only store it. All others get the value, to reflect on.
var keepsBoxes = map[string]bool{
	"fmt": true, "log": true, "errors": true, "context": true, "sync": true, "sync/atomic": true,
	"container/heap": true, "container/list": true, "container/ring": true,
}

func (d *dynamicType) box(value any) any {
	b := box{d, value}
	if b.has("Error", reflect.TypeFor[string]()) {
		return errorBox{b}
	}
	return b
}

func unbox(value any) any {
	if b, ok := value.(boxed); ok {
		return b.contents().value
	}
	return value
}

func (b box) contents() box { return b }

// has reports whether there is a method of that name and only result.
func (b box) has(name string, result reflect.Type) bool {
	method, ok := (*b.typ.methods.Load())[name]
	return ok && method.Type().NumOut() == 1 && method.Type().Out(0) == result
}

func (b box) call(name string, args ...reflect.Value) []reflect.Value {
	return invoke((*b.typ.methods.Load())[name], append(results(b.value), args...))
}

func asError(v reflect.Value) error {
	err, _ := v.Interface().(error)
	return err
}

func (b box) transfer(name string, p []byte) (int, error) {
	out := b.call(name, reflect.ValueOf(p))
	return int(out[0].Int()), asError(out[1])
}

func (b box) String() string               { return b.call("String")[0].String() }
func (b box) Len() int                     { return int(b.call("Len")[0].Int()) }
func (b box) Less(i, j int) bool           { return b.call("Less", results(i, j)...)[0].Bool() }
func (b box) Swap(i, j int)                { b.call("Swap", results(i, j)...) }
func (b box) Push(x any)                   { b.call("Push", reflect.ValueOf(&x).Elem()) }
func (b box) Pop() any                     { return b.call("Pop")[0].Interface() }
func (b box) Read(p []byte) (int, error)   { return b.transfer("Read", p) }
func (b box) Write(p []byte) (int, error)  { return b.transfer("Write", p) }
func (b box) Close() error                 { return asError(b.call("Close")[0]) }
func (b box) MarshalJSON() ([]byte, error) { return json.Marshal(b.value) }

func (b errorBox) Error() string { return b.call("Error")[0].String() }

func (b errorBox) Unwrap() error {
	if !b.has("Unwrap", reflect.TypeFor[error]()) {
		return nil
	}
	return asError(b.call("Unwrap")[0])
}

func (b errorBox) Is(target error) bool {
	return b.has("Is", reflect.TypeFor[bool]()) && b.call("Is", reflect.ValueOf(&target).Elem())[0].Bool()
}

// typeName names t as %T does.
func typeName(t types.Type) string {
	if types.Identical(t, anyType) {
		return "interface {}"
	}
	return strings.ReplaceAll(types.TypeString(t, (*types.Package).Name), ", ", ",")
}

func dynamicName(value any) string {
	switch value := value.(type) {
	case nil:
		return "nil"
	case boxed:
		return typeName(value.contents().typ.typ)
	default:
		return reflect.TypeOf(value).String()
	}
}
