package gocell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"warpbook/script/gocell/internal/gotype"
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

// closure translates a function literal into a function that is given the
// pointers to its free variables and returns it.
func (f *function) closure(lit *ast.FuncLit, deferred bool) operand {
	u, sig := f.unit, f.typeOf(lit).(*types.Signature)
	inner := u.newFunction(f.declaration, f.subst, nil)
	inner.shared, inner.deferred = f.shared, deferred
	var captured []operand
	for _, v := range f.freeVariables(lit) {
		t := f.variable(v).typ
		inner.names[v], inner.types[f.names[v]] = f.names[v], types.NewPointer(t)
		captured = append(captured, operand{f.names[v], types.NewPointer(t)})
	}
	inner.begin(sig)
	inner.body(f.info.TypeOf(lit).(*types.Signature), lit.Body)
	if run := inner.hotBody(captured); run != nil {
		return f.do("", func(self reflect.Type, pointers []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.MakeFunc(self.Out(0), func(args []reflect.Value) []reflect.Value { return run(slices.Concat(pointers, args)) })}
		}, []types.Type{sig}, captured...)[0]
	}
	var params []string
	for _, c := range captured {
		params = append(params, c.code+" "+u.spell(c.typ))
	}
	maker, text := u.fresh("f"), inner.literal(sig)
	fmt.Fprintf(&u.text, "func %s%s {\nreturn func%s\n}\n", maker, gotype.SignatureText(params, []string{u.spell(sig)}), text)
	return f.pin(operand{maker + "(" + strings.Join(codes(captured), ", ") + ")", sig})
}
