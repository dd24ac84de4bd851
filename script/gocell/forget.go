package gocell

import (
	"go/types"
	"maps"
	"reflect"
)

// forget drops what no later translation can ask for: the variables, functions
// and types that neither a name nor the source of a kept function leads to.
// Code that already uses one holds its own pointer.
func (in *Interpreter) forget() {
	reached, read := map[types.Object]bool{}, map[*types.Info]bool{}
	var reach func(obj types.Object)
	reach = func(obj types.Object) {
		if obj.Pkg() != in.scope.Main || reached[obj] {
			return
		}
		reached[obj] = true
		fn, _ := obj.(*types.Func)
		if r := in.routines[fn]; r != nil && !read[r.decl.info] {
			read[r.decl.info] = true
			for _, used := range r.decl.info.Uses {
				reach(used)
			}
		}
	}
	for _, obj := range in.scope.Names {
		reach(obj)
	}
	for fn, r := range in.routines {
		if r != nil && fn.Signature().Recv() != nil { // a value in an interface may still need it
			reach(fn)
		}
	}
	maps.DeleteFunc(in.globals, func(v *types.Var, _ reflect.Value) bool { return !reached[v] })
	maps.DeleteFunc(in.routines, func(fn *types.Func, _ *routine) bool { return fn.Pkg() == in.scope.Main && !reached[fn] })
	in.scope.Forget()
}
