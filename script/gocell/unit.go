package gocell

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"sync"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/check"
	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/hot"
	"warpbook/script/gocell/internal/machine"
)

// A unit is the translation of one cell, and of whatever functions it needs
// that have not been translated yet.
type unit struct {
	ctx  context.Context
	in   *Interpreter
	cell *check.Cell
	pos  token.Pos // of the user's statement that is being translated

	undo []func()

	text          strings.Builder // declarations
	setup         strings.Builder // statements that run before the cell
	hostTypes     map[reflect.Type]string
	imports       []reflect.Value // what the bound variables start as
	bound         map[any]string
	symbols       map[string]hot.Symbol // what the bound names and the spellings of types stand for
	queue         []func()              // functions still to translate
	serial        int
	reservedBytes uintptr // see reserve

	outcome *outcome
}

// An outcome collects what a running cell has achieved. A blocked cell may
// still add to it after Run has returned.
type outcome struct {
	mu      sync.Mutex
	values  []Value
	defined []*types.Var
}

func (o *outcome) add(values []Value, defined []*types.Var) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.values, o.defined = append(o.values, values...), append(o.defined, defined...)
}

func (o *outcome) take() ([]Value, []*types.Var) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.values, o.defined
}

func newUnit(ctx context.Context, in *Interpreter) *unit {
	return &unit{
		ctx: ctx, in: in, outcome: &outcome{},
		hostTypes: map[reflect.Type]string{}, bound: map[any]string{},
		symbols: map[string]hot.Symbol{"h.Poll": {Value: reflect.ValueOf(in.machine.Poll)}},
	}
}

// A refusal abandons the translation of valid Go that would not run correctly.
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func (u *unit) onFailure(undo func()) { u.undo = append(u.undo, undo) }

func (u *unit) rollBack() {
	for _, undo := range slices.Backward(u.undo) {
		undo()
	}
}

// adapt returns a function as a t. They differ if it has an instance of a generic type: see Importer.TypeOf.
func adapt(value reflect.Value, t reflect.Type) reflect.Value {
	if value.Type().AssignableTo(t) {
		return value.Convert(t)
	}
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value { return box.Invoke(value, args) })
}

// fresh returns a new identifier.
func (u *unit) fresh(prefix string) string {
	u.serial++
	return fmt.Sprint(prefix, u.serial)
}

// spell returns the name of t in the translation.
func (u *unit) spell(t types.Type) string {
	shape := u.in.shapes.of(t)
	name := u.spellShape(shape)
	u.symbols[name] = hot.Symbol{Type: shape, IsType: true}
	return name
}

func (u *unit) spellShape(t reflect.Type) string {
	if t.PkgPath() == "" {
		switch t.Kind() {
		case reflect.Pointer:
			return "*" + u.spellShape(t.Elem())
		case reflect.Slice:
			return "[]" + u.spellShape(t.Elem())
		case reflect.Array:
			return fmt.Sprintf("[%d]%s", t.Len(), u.spellShape(t.Elem()))
		case reflect.Func:
			return u.spellFunc(t)
		case reflect.Struct, reflect.Map, reflect.Chan, reflect.Interface, reflect.UnsafePointer:
		default:
			return t.Name()
		}
	}
	if u.hostTypes[t] == "" {
		u.hostTypes[t] = u.fresh("T")
	}
	return "h." + u.hostTypes[t]
}

func (u *unit) spellFunc(t reflect.Type) string {
	var params, results []string
	for in := range t.Ins() {
		params = append(params, u.spellShape(in))
	}
	if last := len(params) - 1; t.IsVariadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	for out := range t.Outs() {
		results = append(results, u.spellShape(out))
	}
	return "func" + gotype.SignatureText(params, results)
}

// bind returns a variable of type t that holds the value which create returns.
// Uses with the same key share the variable.
func (u *unit) bind(key any, t types.Type, create func(shape reflect.Type) reflect.Value) string {
	if name, ok := u.bound[key]; ok {
		return name
	}
	name, shape := u.fresh("b"), u.in.shapes.of(t)
	u.bound[key] = name
	u.reserve(3 * shape.Size()) // the value, the variable and its address
	value := adapt(create(shape), shape)
	u.symbols[name] = hot.Symbol{Value: value}
	fmt.Fprintf(&u.text, "var %s %s\n", name, u.spellShape(shape))
	fmt.Fprintf(&u.setup, "h.Bind(%d, &%s)\n", len(u.imports), name)
	u.imports = append(u.imports, value)
	return name
}

// slot returns the variable of type t that pointer points to.
func (u *unit) slot(pointer reflect.Value, t types.Type) string {
	return "(*" + u.bind(pointer.Interface(), types.NewPointer(t), func(reflect.Type) reflect.Value { return pointer }) + ")"
}

// assignSlot has the function that name stands for put in a slot, when the cell is installed.
func (u *unit) assignSlot(pointer reflect.Value, sig *types.Signature, name string) {
	slot := u.slot(pointer, sig)
	fmt.Fprintf(&u.setup, "%s = %s\n", slot, name)
}

// zero returns an expression for the zero value of t.
func (u *unit) zero(t types.Type) string { return u.bind(u.in.shapes.of(t), t, reflect.Zero) }

// keepsNoArguments names the common helpers that may be given variables in place of copies.
var keepsNoArguments = map[string]bool{"append": true, "load": true, "store": true, "equal": true, "min": true, "max": true, "copy": true, "next": true}

// helper returns a function of type sig. Helpers with one name and shape must
// be interchangeable; an empty name makes a new one.
func (u *unit) helper(name string, sig *types.Signature, body machine.Helper) callee {
	if name == "" {
		name = u.fresh("helper")
	}
	key := [2]any{name, u.in.shapes.of(sig)}
	code := u.bind(key, sig, func(shape reflect.Type) reflect.Value {
		return reflect.MakeFunc(shape, func(args []reflect.Value) []reflect.Value { return body(shape, args) })
	})
	if keepsNoArguments[name] {
		u.symbols[code] = hot.Symbol{Value: u.symbols[code].Value, Helper: body}
	}
	return callee{sig: sig, code: code}
}

// declareVariables finds a slot for each variable of the cell. One that an
// earlier cell declared with the same type keeps its slot.
func (u *unit) declareVariables() {
	variables := u.cell.Variables()
	for _, obj := range u.cell.Declared {
		if v, ok := obj.(*types.Var); ok && !u.cell.Twins[v.Name()] {
			variables = append(variables, v)
		}
	}
	for _, v := range variables {
		u.pos = v.Pos()
		old, _ := u.in.scope.Names[v.Name()].(*types.Var)
		pointer := u.in.globals[old]
		if old == nil || !types.Identical(old.Type(), v.Type()) {
			u.reserve(u.in.shapes.of(v.Type()).Size())
			pointer = reflect.New(u.in.shapes.of(v.Type()))
		}
		u.in.globals[v] = pointer
		if twin, ok := u.cell.Declared[v.Name()].(*types.Var); ok && u.cell.Twins[v.Name()] {
			delete(u.cell.Declared, v.Name())
			if types.Identical(twin.Type(), v.Type()) {
				u.in.globals[twin] = pointer
			}
		}
	}
}

// global returns the pointer to v, if it is not a function's own variable.
func (u *unit) global(v *types.Var) (reflect.Value, bool) {
	if old, ok := u.cell.Aliases[v.Name()]; ok {
		v = old
	}
	if pointer, ok := u.in.library.Values[v]; ok {
		return pointer, true
	}
	pointer, ok := u.in.globals[v]
	return pointer, ok
}
