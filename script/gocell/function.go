package gocell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// An operand is a translated expression. Its code has no side effects, but may
// read variables, so it keeps its value only until the next assignment.
type operand struct {
	code string
	typ  types.Type
}

// A function is one function being translated.
type function struct {
	*declaration
	unit  *unit
	subst substitution

	// shared holds the variables that a closure or a pointer may refer to.
	// Each execution of their declaration allocates one, which is then reached
	// through a pointer; all others are plain variables of the translation.
	shared map[*types.Var]bool
	names  map[*types.Var]string

	isCell   bool
	params   []operand
	results  []operand
	defers   bool   // the body runs under machine.guard
	deferrer string // in a deferred literal, the frame that deferred it

	locals, prologue, code strings.Builder
	calls                  int // how many have been emitted
	targets                []target
	labels                 map[string]string
}

func (u *unit) newFunction(decl *declaration, subst substitution, root ast.Node) *function {
	f := &function{
		declaration: decl, unit: u, subst: subst,
		shared: map[*types.Var]bool{}, names: map[*types.Var]string{}, labels: map[string]string{},
	}
	if root != nil {
		f.findShared(root)
	}
	return f
}

func (f *function) findShared(root ast.Node) {
	for node := range ast.Preorder(root) {
		switch e := node.(type) {
		case *ast.FuncLit:
			for _, v := range f.freeVariables(e) {
				f.shared[v] = true
			}
		case *ast.UnaryExpr:
			if e.Op == token.AND {
				f.shareStorage(e.X)
			}
		case *ast.SliceExpr:
			if is[*types.Array](f.typeOf(e.X)) {
				f.shareStorage(e.X)
			}
		case *ast.SelectorExpr:
			if s := f.info.Selections[e]; s != nil && s.Kind() == types.MethodVal && !is[*types.Pointer](f.typeOf(e.X)) {
				if recv := s.Obj().(*types.Func).Signature().Recv(); recv != nil && is[*types.Pointer](recv.Type()) {
					f.shareStorage(e.X)
				}
			}
		}
	}
}

// shareStorage marks the variable that e is a part of.
func (f *function) shareStorage(e ast.Expr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := f.info.Uses[e].(*types.Var); ok {
			f.shared[v] = true
		}
	case *ast.SelectorExpr:
		if f.info.Selections[e] != nil && is[*types.Struct](f.typeOf(e.X)) {
			f.shareStorage(e.X)
		}
	case *ast.IndexExpr:
		if is[*types.Array](f.typeOf(e.X)) {
			f.shareStorage(e.X)
		}
	}
}

// freeVariables lists the variables of enclosing functions that lit uses.
func (f *function) freeVariables(lit *ast.FuncLit) []*types.Var {
	var free []*types.Var
	for node := range ast.Preorder(lit) {
		id, _ := node.(*ast.Ident)
		v, ok := f.info.Uses[id].(*types.Var)
		if !ok || v.IsField() || lit.Pos() <= v.Pos() && v.Pos() < lit.End() || slices.Contains(free, v) {
			continue
		}
		if _, isGlobal := f.unit.global(v); !isGlobal {
			free = append(free, v)
		}
	}
	return free
}

func (f *function) typeOf(e ast.Expr) types.Type {
	return f.subst.apply(types.Default(f.info.TypeOf(e)))
}

func (f *function) emit(format string, args ...any) { fmt.Fprintf(&f.code, format+"\n", args...) }

func (f *function) poll() { f.emit("epoch = h.Poll(epoch)") }

func (f *function) assign(to, from operand) { f.emit("%s = %s", to.code, from.code) }

// temp returns a new variable.
func (f *function) temp(t types.Type) operand {
	name := f.unit.fresh("t")
	fmt.Fprintf(&f.locals, "var %s %s\n", name, f.unit.spell(t))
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
	return f.pin(operand{"new(" + f.unit.spell(t) + ")", types.NewPointer(t)})
}

func dereference(pointer operand) operand {
	return operand{"(*" + pointer.code + ")", pointee(pointer.typ)}
}

func (f *function) address(x operand) operand {
	return f.pin(operand{"&" + x.code, types.NewPointer(x.typ)})
}

// declare brings v into being. A new local's value is unspecified.
func (f *function) declare(v *types.Var) {
	if _, isGlobal := f.unit.global(v); isGlobal {
		return
	}
	if t := f.subst.apply(v.Type()); f.shared[v] {
		f.names[v] = f.allocate(t).code
	} else {
		f.names[v] = f.temp(t).code
	}
}

func (f *function) variable(v *types.Var) operand {
	t := f.subst.apply(v.Type())
	if f.isCell && !v.Pos().IsValid() && v.Pkg() == f.unit.in.main && f.unit.twins[v.Name()] {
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
		f.unit.pos = pos
		f.emit("at = %d", pos)
	}
}

// literal returns a function literal of type sig, whose statements are emitted
// by body.
func (f *function) literal(sig *types.Signature, body func()) string {
	var params, results, returned []string
	for i, t := range flatten(sig.Params()) {
		p := operand{f.unit.fresh("p"), t}
		spelling := f.unit.spell(t)
		if sig.Variadic() && i == sig.Params().Len()-1 {
			spelling = "..." + f.unit.spell(element(t))
		}
		f.params, params = append(f.params, p), append(params, p.code+" "+spelling)
	}
	for _, t := range flatten(sig.Results()) {
		f.results, results = append(f.results, f.temp(t)), append(results, f.unit.spell(t))
	}
	body()
	for _, r := range f.results {
		returned = append(returned, r.code)
	}
	code := f.code.String() + "done:\ntick = epoch\n"
	if f.defers {
		code = fmt.Sprintf("h.Guard(func(frame %s) {\n%s})\n", f.unit.spell(f.frame().typ), code)
	}
	if f.traced {
		code = "var at int\ndefer h.Leave(&at)\n" + code + "at = 0\n"
	}
	return fmt.Sprintf("%s {\nvar tick, epoch int\n%s%s%sreturn %s\n}", signatureText(params, results), &f.locals, &f.prologue, code, strings.Join(returned, ", "))
}

// define adds a function to the unit and returns its name.
func (f *function) define(sig *types.Signature, body func()) string {
	name, text := f.unit.fresh("f"), f.literal(sig, body)
	fmt.Fprintf(&f.unit.text, "func %s%s\n", name, text)
	return name
}

// frame is the list of deferred calls in a function that has one.
func (f *function) frame() operand {
	return operand{"frame", f.unit.in.host.typeOf(reflect.TypeFor[*frame]())}
}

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
	if f.deferrer == "" { // deferred clean-up still runs after an interrupt
		f.poll()
	}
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
	f.jump("done")
}

// closure translates a function literal into a function that is given the
// pointers to its free variables and returns it.
func (f *function) closure(lit *ast.FuncLit, deferred bool) operand {
	u, sig := f.unit, f.typeOf(lit).(*types.Signature)
	inner := u.newFunction(f.declaration, f.subst, nil)
	inner.shared = f.shared
	var captured []operand
	for _, v := range f.freeVariables(lit) {
		t := f.variable(v).typ
		inner.names[v] = f.names[v]
		captured = append(captured, operand{f.names[v], types.NewPointer(t)})
	}
	var params, args []string
	for _, c := range captured {
		params, args = append(params, c.code+" "+u.spell(c.typ)), append(args, c.code)
	}
	if deferred {
		inner.deferrer = u.fresh("deferrer")
		params, args = append(params, inner.deferrer+" "+u.spell(f.frame().typ)), append(args, f.frame().code)
	}
	text := inner.literal(sig, func() { inner.body(f.info.TypeOf(lit).(*types.Signature), lit.Body) })
	maker := u.fresh("f")
	fmt.Fprintf(&u.text, "func %s%s {\nreturn func%s\n}\n", maker, signatureText(params, []string{u.spell(sig)}), text)
	return f.pin(operand{maker + "(" + strings.Join(args, ", ") + ")", sig})
}
