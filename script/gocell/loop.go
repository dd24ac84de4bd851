package gocell

import (
	"go/ast"
	"go/token"
	"go/types"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

// loop emits a loop. head jumps to its argument to end the loop, and step
// prepares the next turn.
func (f *function) loop(t target, body *ast.BlockStmt, head func(done string), step func()) {
	top, calls, frameBytes := f.newLabel(), f.calls, f.frameBytes
	t.done, t.next = f.newLabel(), f.newLabel()
	start, firstTemp := f.code.Len(), len(f.temps)
	f.place(top)
	head(t.done)
	f.targets = append(f.targets, t)
	f.statements(body.List)
	f.targets = f.targets[:len(f.targets)-1]
	f.place(t.next)
	f.mark(t.loop.Pos())
	step()
	if f.calls == calls && f.frameBytes == frameBytes { // With no call and no large copy, a poll would be most of a turn.
		f.emit("tick = tick + 1\nif tick < 256 { goto %s }\ntick = 0", top)
	}
	f.poll()
	f.jump(top)
	f.loops = append(f.loops, span{start, f.code.Len(), firstTemp, len(f.temps)})
	f.place(t.done)
	f.leave([]target{t})
}

func (f *function) forStatement(name string, s *ast.ForStmt) {
	f.statement(s.Init)
	head := func(done string) {
		if s.Cond != nil {
			f.jumpIf(s.Cond, false, done)
		}
	}
	f.loop(target{name: name, loop: s}, s.Body, head, func() {
		// Each turn has its own copy of the loop's variables.
		scope := f.info.Scopes[s]
		for _, name := range scope.Names() {
			if v := scope.Lookup(name).(*types.Var); f.shared[v] {
				old := f.variable(v)
				next := f.allocate(old.typ)
				f.assign(dereference(next), old)
				f.emit("%s = %s", f.names[v], next.code)
			}
		}
		f.statement(s.Post)
	})
}

func (f *function) rangeStatement(name string, s *ast.RangeStmt) {
	var lhs []ast.Expr
	for _, e := range []ast.Expr{s.Key, s.Value} {
		if e != nil {
			lhs = append(lhs, e)
		}
	}
	x := f.expr(s.X)
	if len(lhs) == 2 || !gotype.Is[*types.Array](x.typ) { // of an array, an index needs only the length
		x = f.pin(x)
	} else {
		f.evaluateArray(s.X, x)
	}
	if gotype.Is[*types.Pointer](x.typ) {
		x = dereference(x)
	}
	var yields []types.Type
	switch t := x.typ.Underlying().(type) {
	case *types.Map:
		yields = []types.Type{t.Key(), t.Elem()}
	case *types.Chan:
		yields = []types.Type{t.Elem()}
	case *types.Signature:
		yields = gotype.Flatten(t.Params().At(0).Type().Underlying().(*types.Signature).Params())
	default:
		if !gotype.IsBasic(t, types.IsString) {
			f.countedRange(name, s, lhs, x)
			return
		}
		yields = []types.Type{gotype.Int, gotype.Rune}
	}

	cursor := f.do("range", f.machine().Iterate, []types.Type{gotype.Any, gotype.Thunk}, x)
	t := target{name: name, loop: s}
	if gotype.Is[*types.Signature](x.typ) {
		t.stop = cursor[1].code
		f.deferCall(cursor[1]) // in case the body panics
	}
	f.loop(t, s.Body, func(done string) {
		next := f.do("next", machine.Advance, append([]types.Type{gotype.Bool}, yields...), cursor[0])
		f.jumpOn(next[0], false, done)
		f.assignAll(lhs, next[1:])
	}, func() {})
}

// countedRange ranges over an integer, an array or a slice.
func (f *function) countedRange(name string, s *ast.RangeStmt, lhs []ast.Expr, x operand) {
	count := x
	if !gotype.IsBasic(x.typ, types.IsInteger) {
		count = f.pin(f.length(x))
	}
	i := f.pin(f.integer(0, count.typ))
	item := func() operand { return operand{f.selectable(x) + "[" + i.code + "]", gotype.Element(x.typ)} }
	f.loop(target{name: name, loop: s}, s.Body, func(done string) {
		f.jumpOn(f.compare(i, token.LSS, count), false, done)
		if s.Tok == token.ASSIGN && len(lhs) == 2 { // The second place may depend on the first.
			f.assignAll(lhs, []operand{i, item()})
			return
		}
		for n, e := range lhs {
			if id, ok := e.(*ast.Ident); ok && id.Name == "_" {
				continue
			}
			value := i
			if n == 1 {
				value = item()
			}
			f.store(f.placeOf(e, false), value)
		}
	}, func() { f.assign(i, f.arithmetic(i, token.ADD, f.integer(1, i.typ))) })
}
