package gocell

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

// A target is a statement that break, and perhaps continue, can leave.
type target struct {
	name       string // the user's label, if any
	done, next string
	// In a range over a function, stop makes that function return.
	stop string
	loop ast.Node
}

// leave ends the ranges over functions that a jump is about to leave, innermost first.
func (f *function) leave(targets []target) {
	for _, t := range slices.Backward(targets) {
		if t.stop != "" {
			f.invoke(callee{code: t.stop, sig: gotype.Thunk})
		}
	}
}

func (f *function) newLabel() string   { return f.unit.fresh("L") }
func (f *function) jump(label string)  { f.emit("goto %s", label) }
func (f *function) place(label string) { f.emit("%s:\n{}", label) }

func (f *function) userLabel(name string) string {
	if f.labels[name] == "" {
		f.labels[name] = f.newLabel()
	}
	return f.labels[name]
}

func (f *function) statements(list []ast.Stmt) {
	for _, s := range list {
		f.statement(s)
	}
}

func (f *function) statement(s ast.Stmt) { f.labelled("", s) }

func (f *function) labelled(name string, s ast.Stmt) {
	if s == nil {
		return
	}
	f.mark(s.Pos())
	switch s := s.(type) {
	case *ast.BlockStmt:
		f.statements(s.List)
	case *ast.LabeledStmt:
		f.place(f.userLabel(s.Label.Name))
		f.labelled(s.Label.Name, s.Stmt)
	case *ast.ExprStmt:
		f.discard(f.values([]ast.Expr{s.X}))
	case *ast.DeclStmt:
		f.varDeclaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.IncDecStmt:
		p := f.placeOf(s.X, false)
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		f.store(p, f.arithmetic(f.load(p), op, f.integer(1, p.typ)))
	case *ast.SendStmt:
		channel := f.expr(s.Chan)
		f.do("send", f.machine().Send, nil, channel, f.exprAs(s.Value, gotype.Element(channel.typ)))
	case *ast.GoStmt:
		m := f.machine()
		f.do("go", machine.Effect(func(args []reflect.Value) { m.Go(args[0].Interface().(func())) }), nil, f.postpone(s.Call, false))
	case *ast.DeferStmt:
		if name, _ := f.builtinName(s.Call); name == "recover" {
			refuse("defer recover() does not stop a panic; write defer func() { recover() }()")
		}
		f.deferCall(f.postpone(s.Call, true))
	case *ast.ReturnStmt:
		f.finish(f.values(s.Results))
	case *ast.BranchStmt:
		f.branch(s)
	case *ast.IfStmt:
		f.ifStatement(s)
	case *ast.ForStmt:
		f.forStatement(name, s)
	case *ast.RangeStmt:
		f.rangeStatement(name, s)
	case *ast.SwitchStmt:
		f.switchStatement(name, s)
	case *ast.TypeSwitchStmt:
		f.typeSwitch(name, s)
	case *ast.SelectStmt:
		f.selectStatement(name, s)
	}
}

func (f *function) discard(values []operand) {
	options := f.unit.in.options
	for _, v := range values {
		if f.unit.in.shapes.of(v.typ) == options.ShowType {
			f.do("show", machine.Effect(func(args []reflect.Value) { options.Show(args[0].Interface()) }), nil, v)
		}
	}
}

func (f *function) machine() *machine.Machine { return f.unit.in.machine }

func (f *function) deferCall(thunk operand) {
	f.defers = true
	f.do("defer", machine.Defer, nil, f.frame(), thunk)
}

func (f *function) varDeclaration(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		values := f.values(spec.Values)
		var names []ast.Expr
		for _, id := range spec.Names {
			names = append(names, id)
		}
		if len(values) > 0 {
			f.assignAll(names, values)
			continue
		}
		for _, p := range f.places(names) {
			switch {
			case p.typ == nil:
			case f.isLarge(p.typ):
				f.clear(p.operand)
			default:
				f.assign(p.operand, f.zero(p.typ))
			}
		}
	}
}

func (f *function) assignment(s *ast.AssignStmt) {
	switch {
	case s.Tok != token.ASSIGN && s.Tok != token.DEFINE:
		evaluate := f.expr
		if s.Tok == token.SHL_ASSIGN || s.Tok == token.SHR_ASSIGN {
			evaluate = f.shiftCount
		}
		p, y := f.placeOf(s.Lhs[0], false), evaluate(s.Rhs[0])
		f.store(p, f.arithmetic(f.load(p), s.Tok-token.ADD_ASSIGN+token.ADD, y))
	default:
		places := f.places(s.Lhs)
		f.storeAll(places, f.values(s.Rhs))
	}
}

func (f *function) assignAll(lhs []ast.Expr, values []operand) { f.storeAll(f.places(lhs), values) }

func (f *function) places(lhs []ast.Expr) []place {
	places := make([]place, len(lhs))
	for i, e := range lhs {
		places[i] = f.placeOf(e, len(lhs) > 1)
	}
	return places
}

func (f *function) storeAll(places []place, values []operand) {
	if len(places) > 1 {
		for i := range places {
			values[i] = f.pin(values[i])
		}
	}
	for i, p := range places {
		f.store(p, values[i])
	}
}

// A place can be assigned to: a variable, an element of a map or, with no
// type, the blank identifier.
type place struct {
	operand
	table, key operand
}

func (f *function) variablePlace(v *types.Var) place {
	if v.Name() == "_" {
		return place{}
	}
	return place{operand: f.variable(v)}
}

// placeOf evaluates the operands of e, and declares e if it is a new variable.
// A pinned place is not moved by other assignments.
func (f *function) placeOf(e ast.Expr, pinned bool) place {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if e.Name == "_" {
			return place{}
		}
		if v, ok := f.info.Defs[e].(*types.Var); ok {
			f.declare(v)
		}
		return f.variablePlace(f.info.ObjectOf(e).(*types.Var))
	case *ast.SelectorExpr:
		if f.unit.in.library.Values[f.info.Uses[e.Sel]].IsValid() {
			refuse("a cell cannot assign to %s, which the whole process shares", types.ExprString(e))
		}
	case *ast.IndexExpr:
		if m, ok := f.typeOf(e.X).Underlying().(*types.Map); ok {
			return place{operand{typ: m.Elem()}, f.pin(f.expr(e.X)), f.pin(f.exprAs(e.Index, m.Key()))}
		}
	}
	if pinned {
		return place{operand: f.pinOperands(e)}
	}
	return place{operand: f.expr(e)}
}

// pinOperands evaluates the pointers, slices and indices that lead to the variable e.
// Whether they are nil or out of range is found only when it is assigned to.
func (f *function) pinOperands(e ast.Expr) operand {
	container := func(e ast.Expr) operand {
		switch t := f.typeOf(e); {
		case gotype.Is[*types.Pointer](t):
			return dereference(f.pin(f.expr(e)))
		case gotype.Is[*types.Slice](t):
			return f.pin(f.expr(e))
		default:
			return f.pinOperands(e)
		}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return container(e.X)
	case *ast.IndexExpr:
		x := container(e.X)
		return operand{f.elementAt(x, f.pin(operand{f.index(e.Index), gotype.Int}).code), f.typeOf(e)}
	case *ast.SelectorExpr:
		if s := f.info.Selections[e]; s != nil {
			x := container(e.X)
			for _, i := range s.Index() {
				if gotype.Is[*types.Pointer](x.typ) { // an embedded one
					x = f.pin(x)
				}
				x = f.fields(x, []int{i})
			}
			return x
		}
	}
	return f.expr(e)
}

func (f *function) load(p place) operand {
	if p.table.typ != nil {
		return f.lookUp(p.table, p.key)[0]
	}
	return p.operand
}

func (f *function) store(p place, x operand) {
	switch {
	case p.typ == nil:
		f.pin(x) // which may panic
	case p.table.typ != nil:
		f.do("store", machine.MapStore, nil, p.table, p.key, f.convert(x, p.typ))
	default:
		f.assign(p.operand, f.convert(x, p.typ))
	}
}

func (f *function) branch(s *ast.BranchStmt) {
	switch s.Tok {
	case token.FALLTHROUGH: // see clauses
	case token.GOTO:
		f.poll()
		label := f.info.Uses[s.Label].Pos()
		f.leave(slices.DeleteFunc(slices.Clone(f.targets), func(t target) bool { return t.stop == "" || t.loop.Pos() < label && label < t.loop.End() }))
		f.jump(f.userLabel(s.Label.Name))
	default:
		for i, t := range slices.Backward(f.targets) {
			label := t.done
			if s.Tok == token.CONTINUE {
				label = t.next
			}
			if label != "" && (s.Label == nil || s.Label.Name == t.name) {
				f.leave(f.targets[i+1:])
				f.jump(label)
				return
			}
		}
	}
}

func (f *function) ifStatement(s *ast.IfStmt) {
	otherwise, done := f.newLabel(), f.newLabel()
	f.statement(s.Init)
	f.jumpIf(s.Cond, false, otherwise)
	f.statements(s.Body.List)
	if s.Else == nil {
		f.place(otherwise)
		return
	}
	f.jump(done)
	f.place(otherwise)
	f.statement(s.Else)
	f.place(done)
}

// jumpIf jumps when cond has the value want.
func (f *function) jumpIf(cond ast.Expr, want bool, label string) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			f.jumpIf(e.X, !want, label)
			return
		}
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			break
		}
		decisive, skip := e.Op == token.LOR, f.newLabel()
		if decisive == want {
			f.jumpIf(e.X, decisive, label)
		} else {
			f.jumpIf(e.X, decisive, skip)
		}
		f.jumpIf(e.Y, want, label)
		f.place(skip)
		return
	}
	x := f.expr(cond)
	if f.info.Types[cond].Value != nil {
		x = f.pin(x)
	}
	f.jumpOn(x, want, label)
}

func (f *function) jumpOn(x operand, want bool, label string) {
	if types.IsInterface(x.typ) { // a case of a switch without a tag
		x = f.compare(x, token.EQL, f.constant(constant.MakeBool(true), gotype.Bool))
	}
	if want {
		f.emit("if %s { goto %s }", x.code, label)
	} else {
		f.emit("if %s {} else { goto %s }", x.code, label)
	}
}
