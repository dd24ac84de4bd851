package gocell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

// An operand is a translated expression. Its code has no side effects, but may
// read variables, so it keeps its value only until the next assignment.
type operand struct {
	code string
	typ  types.Type
}

func codes(operands []operand) []string {
	list := make([]string, len(operands))
	for i, x := range operands {
		list[i] = x.code
	}
	return list
}

func typesOf(operands []operand) []types.Type {
	list := make([]types.Type, len(operands))
	for i, x := range operands {
		list[i] = x.typ
	}
	return list
}

// A function is one function being translated.
type function struct {
	*declaration
	unit  *unit
	subst gotype.Substitution

	// shared holds the variables that a closure or a pointer may refer to.
	// Each execution of their declaration allocates one, which is then reached
	// through a pointer; all others are plain variables of the translation.
	shared map[*types.Var]bool
	names  map[*types.Var]string

	isCell  bool
	params  []operand
	results []operand
	defers  bool // the body runs under Machine.Guard
	role    machine.Role

	temps []string              // the variables that it declares
	types map[string]types.Type // of those, and of all others that it can see
	loops []span

	prologue, code strings.Builder
	calls          int      // how many have been emitted
	checks         []string // see checked
	frameBytes     uintptr  // see occupy
	targets        []target
	labels         map[string]string
}

func (u *unit) newFunction(decl *declaration, subst gotype.Substitution, root ast.Node) *function {
	f := &function{
		declaration: decl, unit: u, subst: subst,
		shared: map[*types.Var]bool{}, names: map[*types.Var]string{}, labels: map[string]string{},
		types: map[string]types.Type{"at": gotype.Int, "tick": gotype.Int},
	}
	if root != nil {
		f.findShared(root)
	}
	return f
}

func (f *function) typeOf(e ast.Expr) types.Type {
	return f.subst.Apply(types.Default(f.info.TypeOf(e)))
}

func (f *function) emit(format string, args ...any) {
	statement := fmt.Sprintf(format, args...)
	f.emitChecks(statement, map[int]bool{})
	fmt.Fprintln(&f.code, statement)
}

func (f *function) poll() { f.emit("h.Poll(call.Epoch)") }

func (f *function) assign(to, from operand) {
	f.occupy(to.typ)
	f.occupy(from.typ)
	f.emit("%s = %s", to.code, from.code)
}

// temp returns a new variable.
func (f *function) temp(t types.Type) operand {
	f.occupy(t)
	name := f.unit.fresh("t")
	f.temps, f.types[name] = append(f.temps, name), t
	return operand{name, t}
}

// pin returns the value that x has now.
func (f *function) pin(x operand) operand {
	if x.code == untypedNil {
		return x
	}
	t := f.temp(x.typ)
	f.assign(t, x)
	return t
}

func (f *function) zero(t types.Type) operand { return operand{f.unit.zero(t), t} }

// allocate returns a pointer to a new variable.
func (f *function) allocate(t types.Type) operand {
	if f.isLarge(t) {
		f.reserve(f.unit.in.shapes.of(t).Size())
	}
	return f.pin(operand{"new(" + f.unit.spell(t) + ")", types.NewPointer(t)})
}

func dereference(pointer operand) operand {
	return operand{"(*" + pointer.code + ")", gotype.Pointee(pointer.typ)}
}

func (f *function) address(x operand) operand {
	if pointer := f.selectable(x); pointer != x.code {
		return f.pin(operand{pointer, types.NewPointer(x.typ)})
	}
	return f.pin(operand{"&" + x.code, types.NewPointer(x.typ)})
}

// declare brings v into being. A new local's value is unspecified.
func (f *function) declare(v *types.Var) {
	if _, isGlobal := f.unit.global(v); isGlobal {
		return
	}
	if t := f.subst.Apply(v.Type()); f.shared[v] || f.isLarge(t) {
		f.shared[v] = true
		f.names[v] = f.allocate(t).code
	} else {
		f.names[v] = f.temp(t).code
	}
}

func (f *function) variable(v *types.Var) operand {
	t := f.subst.Apply(v.Type())
	if f.isCell && !v.Pos().IsValid() && v.Pkg() == f.unit.in.scope.Main && f.unit.cell.Twins[v.Name()] {
		refuse("%s is used before its declaration", v.Name())
	}
	if pointer, ok := f.unit.global(v); ok {
		return operand{f.unit.slot(pointer, t), t}
	}
	name, ok := f.names[v]
	if !ok {
		refuse("this function cannot see the variable %s; declare the variable in an earlier cell", v.Name())
	}
	if f.shared[v] {
		name = "(*" + name + ")"
	}
	return operand{name, t}
}

// mark notes where the code that follows comes from.
func (f *function) mark(pos token.Pos) {
	if f.traced {
		f.unit.stopIfInterrupted()
		f.unit.pos = pos
		f.emit("at = %d", pos)
	}
}

// define translates a function of type sig, whose statements are emitted by body. It
// returns what makes that function, from the pointers to the variables that it captured.
func (f *function) define(sig *types.Signature, captured []operand, body func()) func(pointers []reflect.Value) reflect.Value {
	for _, t := range gotype.Flatten(sig.Params()) {
		f.params = append(f.params, operand{f.unit.fresh("p"), t})
	}
	for _, t := range gotype.Flatten(sig.Results()) {
		f.results = append(f.results, f.temp(t))
	}
	params := slices.Concat([]operand{{"call", compiledType[*machine.Call](f)}}, captured, f.params)
	for _, p := range append(params, f.frame()) {
		f.types[p.code] = p.typ
	}
	if f.traced {
		f.prologue.WriteString("call.At = &at\n")
	}
	body()
	run := f.hotBody(params)
	if run == nil {
		run = f.interpretedBody(params)
	}
	m, shape, role, info := f.machine(), f.unit.in.shapes.of(sig), f.role, f.unit.cell.Info
	return func(pointers []reflect.Value) reflect.Value {
		return m.Function(shape, role, func(args []reflect.Value) []reflect.Value {
			runtime.KeepAlive(info) // The lines of a cell are kept as long as this is.
			return run(args)
		}, pointers)
	}
}

// defineValue is define for a function that captures nothing, and returns a name for it.
func (f *function) defineValue(sig *types.Signature, body func()) string {
	create := f.define(sig, nil, body)
	return f.unit.bind(f, sig, func(reflect.Type) reflect.Value { return create(nil) })
}

// interpretedBody adds all that has been emitted to the text for yaegi.
func (f *function) interpretedBody(params []operand) machine.Body {
	u := f.unit
	f.extractLoops()
	if f.frameBytes > 0 {
		// A call has its room before it can ask, so each asks on behalf of the next.
		u.reserve(f.frameBytes)
		statements := f.code.String()
		f.code.Reset()
		f.reserve(f.frameBytes)
		f.code.WriteString(statements)
	}
	code := f.code.String() + "done:\ntick = 0\n"
	if f.defers {
		code = fmt.Sprintf("h.Guard(func(frame %s) {\n%s})\n", u.spell(f.frame().typ), code)
	}
	var declared, returned []string
	for _, p := range params {
		declared = append(declared, p.code+" "+u.spell(p.typ))
	}
	for _, r := range f.results {
		returned = append(returned, u.spell(r.typ))
	}
	name, sig := u.fresh("f"), gotype.Func(typesOf(params), typesOf(f.results)...)
	fmt.Fprintf(&u.text, "func %s%s {\nvar at, tick int\n%s%s%sreturn %s\n}\n",
		name, gotype.SignatureText(declared, returned), f.locals(), &f.prologue, code, strings.Join(codes(f.results), ", "))
	slot := reflect.New(u.in.shapes.of(sig))
	u.assignSlot(slot, sig, name)
	return slot.Elem().Call
}

func compiledType[T any](f *function) types.Type {
	return f.unit.in.library.TypeOf(reflect.TypeFor[T]())
}

// frame is the list of deferred calls in a function that has one.
func (f *function) frame() operand { return operand{"frame", compiledType[*machine.Frame](f)} }

// body translates a function that was declared with the type declared.
func (f *function) body(declared *types.Signature, block *ast.BlockStmt) {
	params := slices.Collect(declared.Params().Variables())
	if declared.Recv() != nil {
		params = slices.Insert(params, 0, declared.Recv())
	}
	for i, v := range params {
		if f.names[v] = f.params[i].code; f.shared[v] {
			f.declare(v)
			f.assign(f.variable(v), f.params[i])
		}
	}
	for i := range f.results {
		v := declared.Results().At(i)
		if f.names[v] = f.results[i].code; f.shared[v] {
			f.declare(v)
			f.results[i] = f.variable(v)
		}
	}
	f.prologue.WriteString(f.code.String())
	f.code.Reset()
	f.statements(block.List)
}

// finish returns values from the function.
func (f *function) finish(values []operand) {
	for i, v := range values {
		if values[i] = f.convert(v, f.results[i].typ); len(values) > 1 {
			values[i] = f.pin(values[i])
		}
	}
	for i, v := range values {
		f.assign(f.results[i], v)
	}
	f.leave(f.targets)
	f.jump("done")
}
