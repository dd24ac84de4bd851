package gocell

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"

	"warpbook/script/gocell/internal/gotype"
)

// clauses emits a switch or select. test jumps to its label if clause i is
// chosen, and returns false for the default clause; enter starts that clause
// and returns its statements.
func (f *function) clauses(name string, n int, test func(i int, label string) bool, enter func(i int) []ast.Stmt) {
	done := f.newLabel()
	labels, fallback := make([]string, n), done
	for i := range labels {
		if labels[i] = f.newLabel(); !test(i, labels[i]) {
			fallback = labels[i]
		}
	}
	f.jump(fallback)
	f.targets = append(f.targets, target{name: name, done: done})
	for i, label := range labels {
		f.place(label)
		body := enter(i)
		f.statements(body)
		if !fallsThrough(body) {
			f.jump(done)
		}
	}
	f.targets = f.targets[:len(f.targets)-1]
	f.place(done)
}

func fallsThrough(body []ast.Stmt) bool {
	if len(body) == 0 {
		return false
	}
	last, ok := body[len(body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

func (f *function) switchStatement(name string, s *ast.SwitchStmt) {
	f.statement(s.Init)
	var tag operand
	if s.Tag != nil {
		tag = f.pin(f.expr(s.Tag))
	}
	clause := func(i int) *ast.CaseClause { return s.Body.List[i].(*ast.CaseClause) }
	f.clauses(name, len(s.Body.List), func(i int, label string) bool {
		for _, e := range clause(i).List {
			if f.mark(e.Pos()); s.Tag == nil {
				f.jumpIf(e, true, label)
			} else {
				f.jumpOn(f.compare(tag, token.EQL, f.expr(e)), true, label)
			}
		}
		return clause(i).List != nil
	}, func(i int) []ast.Stmt { return clause(i).Body })
}

func (f *function) typeSwitch(name string, s *ast.TypeSwitchStmt) {
	f.statement(s.Init)
	var guard ast.Expr
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		guard = assign.Rhs[0]
	} else {
		guard = s.Assign.(*ast.ExprStmt).X
	}
	x := f.pin(f.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X))
	clause := func(i int) *ast.CaseClause { return s.Body.List[i].(*ast.CaseClause) }
	values := make([]operand, len(s.Body.List))
	f.clauses(name, len(values), func(i int, label string) bool {
		values[i] = x
		for _, e := range clause(i).List {
			if f.info.Types[e].IsNil() {
				f.jumpOn(f.compare(x, token.EQL, f.expr(e)), true, label)
				continue
			}
			asserted := f.assert(x, f.typeOf(e), true)
			f.jumpOn(asserted[1], true, label)
			if len(clause(i).List) == 1 {
				values[i] = asserted[0]
			}
		}
		return clause(i).List != nil
	}, func(i int) []ast.Stmt {
		if v, ok := f.info.Implicits[clause(i)].(*types.Var); ok {
			f.declare(v)
			f.store(f.variablePlace(v), values[i])
		}
		return clause(i).Body
	})
}

func (f *function) selectStatement(name string, s *ast.SelectStmt) {
	clause := func(i int) *ast.CommClause { return s.Body.List[i].(*ast.CommClause) }
	var dirs []reflect.SelectDir
	var args []operand
	results := []types.Type{gotype.Int, gotype.Bool} // the clause; whether it received; then each clause's value
	for i := range s.Body.List {
		dir, received := reflect.SelectDefault, types.Type(gotype.Bool)
		var receive ast.Expr
		switch comm := clause(i).Comm.(type) {
		case *ast.SendStmt:
			channel := f.pin(f.expr(comm.Chan))
			dir, args = reflect.SelectSend, append(args, channel, f.pin(f.exprAs(comm.Value, gotype.Element(channel.typ))))
		case *ast.ExprStmt:
			receive = comm.X
		case *ast.AssignStmt:
			receive = comm.Rhs[0]
		}
		if receive != nil {
			channel := f.pin(f.expr(ast.Unparen(receive).(*ast.UnaryExpr).X))
			dir, args, received = reflect.SelectRecv, append(args, channel), gotype.Element(channel.typ)
		}
		dirs, results = append(dirs, dir), append(results, received)
	}
	chosen := f.do("", f.machine().Select(dirs), results, args...)
	f.clauses(name, len(dirs), func(i int, label string) bool {
		f.jumpOn(f.compare(chosen[0], token.EQL, f.integer(int64(i), gotype.Int)), true, label)
		return true
	}, func(i int) []ast.Stmt {
		if comm, ok := clause(i).Comm.(*ast.AssignStmt); ok {
			f.assignAll(comm.Lhs, []operand{chosen[2+i], chosen[1]})
		}
		return clause(i).Body
	})
}
