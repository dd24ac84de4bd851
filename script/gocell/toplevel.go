package gocell

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"strings"

	"warpbook/script/gocell/internal/gotype"
)

// cellBody translates what the cell runs, and returns the function's name.
func (u *unit) cellBody() string {
	c := u.cell
	f := u.newFunction(&declaration{info: c.Info, traced: true}, nil, c.Body)
	f.isCell = true
	return f.defineValue(gotype.Thunk, func() {
		for _, init := range c.Info.InitOrder {
			f.mark(init.Rhs.Pos())
			f.findShared(init.Rhs)
			values := f.values([]ast.Expr{init.Rhs})
			for i, v := range init.Lhs {
				f.store(f.variablePlace(v), values[i])
			}
		}
		for _, s := range c.Body.Body.List {
			f.topLevel(s)
		}
		for _, name := range []string{"init", "main"} {
			for _, decl := range c.Decls.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name == name {
					f.emit("at = 0")
					f.invoke(u.routineCallee(c.Info.Defs[fn.Name].(*types.Func), nil, gotype.Thunk))
				}
			}
		}
	})
}

// topLevel translates a statement outside any block. Its variables become
// visible to later cells only once it has run.
func (f *function) topLevel(s ast.Stmt) {
	u, outcome := f.unit, f.unit.outcome
	f.emit("h.Reach(%d)", s.Pos())
	if final := u.cell.FinalExpression(); s == final {
		f.mark(s.Pos())
		f.show(final.X)
		return
	}
	f.statement(s)
	var defined []*types.Var
	for node := range ast.Preorder(s) {
		if id, ok := node.(*ast.Ident); ok {
			if v, ok := f.info.Defs[id].(*types.Var); ok && v.Parent() == f.info.Scopes[u.cell.Body.Type] {
				defined = append(defined, v)
			}
		}
	}
	if len(defined) > 0 {
		f.do("", func(reflect.Type, []reflect.Value) []reflect.Value {
			outcome.add(nil, defined)
			return nil
		}, nil)
	}
}

// show evaluates a cell's final expression and records its values, except for
// a nil error and the byte count of a call that prints.
func (f *function) show(e ast.Expr) {
	if value := f.info.Types[e].Value; value != nil && value.Kind() == constant.Int && f.typeOf(e) == gotype.Int {
		if _, fits := constant.Int64Val(value); !fits {
			refuse("the constant %s overflows int", value.ExactString())
		}
	}
	values := f.values([]ast.Expr{e})
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(values) > 0 && values[0].typ == gotype.Int {
		name := types.ExprString(call.Fun)
		name = name[strings.LastIndex(name, ".")+1:]
		if strings.HasPrefix(name, "Print") || strings.HasPrefix(name, "Fprint") || strings.HasPrefix(name, "Write") || name == "copy" {
			values = values[1:]
		}
	}
	outcome, lib := f.unit.outcome, f.unit.in.library
	for _, v := range values {
		isError := types.Identical(v.typ, types.Universe.Lookup("error").Type())
		f.do("", func(_ reflect.Type, args []reflect.Value) []reflect.Value {
			if x := args[0].Interface(); x != nil || !isError {
				outcome.add([]Value{lib.ValueOf(x)}, nil)
			}
			return nil
		}, nil, f.convert(v, gotype.Any))
	}
}
