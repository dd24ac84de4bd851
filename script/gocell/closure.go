package gocell

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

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
			if gotype.Is[*types.Array](f.typeOf(e.X)) {
				f.shareStorage(e.X)
			}
		case *ast.SelectorExpr:
			if s := f.info.Selections[e]; s != nil && s.Kind() == types.MethodVal && !gotype.Is[*types.Pointer](f.typeOf(e.X)) {
				if recv := s.Obj().(*types.Func).Signature().Recv(); recv != nil && gotype.Is[*types.Pointer](recv.Type()) {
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
		if f.info.Selections[e] != nil && gotype.Is[*types.Struct](f.typeOf(e.X)) {
			f.shareStorage(e.X)
		}
	case *ast.IndexExpr:
		if gotype.Is[*types.Array](f.typeOf(e.X)) {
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

// closure translates a function literal, which is given the pointers to its free variables.
func (f *function) closure(lit *ast.FuncLit, deferred bool) operand {
	sig, inner := f.typeOf(lit).(*types.Signature), f.unit.newFunction(f.declaration, f.subst, nil)
	if inner.shared = f.shared; deferred {
		inner.role = machine.Deferred
	}
	var captured []operand
	for _, v := range f.freeVariables(lit) {
		t := f.variable(v).typ
		inner.names[v] = f.names[v]
		captured = append(captured, operand{f.names[v], types.NewPointer(t)})
	}
	create := inner.define(sig, captured, func() { inner.body(f.info.TypeOf(lit).(*types.Signature), lit.Body) })
	return f.do("", func(_ reflect.Type, pointers []reflect.Value) []reflect.Value {
		return []reflect.Value{create(pointers)}
	}, []types.Type{sig}, captured...)[0]
}
