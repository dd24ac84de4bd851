package gocell

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

// A declaration is the checked source of a function or method.
type declaration struct {
	syntax *ast.FuncDecl
	info   *types.Info
	traced bool // it is the user's, so its lines appear in a Panic
}

// A routine is a function or method through all the redefinitions that keep
// its signature. It is translated once for each list of type arguments.
type routine struct {
	decl      *declaration
	instances []*instance
}

type instance struct {
	typeArgs []types.Type
	sig      *types.Signature
	slot     reflect.Value // points to the function
}

// declareFunctions records the cell's functions, and brings up to date the
// callers and method tables of earlier cells.
func (u *unit) declareFunctions() {
	hasMethods := false
	for _, d := range u.cell.Decls.Decls {
		syntax, ok := d.(*ast.FuncDecl)
		if !ok {
			continue
		}
		u.pos = syntax.Pos()
		fn := u.cell.Info.Defs[syntax.Name].(*types.Func)
		if syntax.Recv != nil && uncalledMethods[fn.Name()] {
			refuse("the standard library would not call a cell's %s method; give it another name", fn.Name())
		}
		hasMethods = hasMethods || syntax.Recv != nil
		r, replaced := u.predecessor(fn), u.in.routines[fn]
		previous := r.decl
		u.onFailure(func() { r.decl, u.in.routines[fn] = previous, replaced })
		r.decl, u.in.routines[fn] = &declaration{syntax: syntax, info: u.cell.Info, traced: true}, r
		for _, inst := range r.instances {
			u.translateLater(r, inst)
		}
		if sig := fn.Signature(); sig.TypeParams() == nil && sig.Recv() == nil {
			u.routineCallee(fn, nil, sig)
		}
	}
	if hasMethods {
		for _, t := range u.in.shapes.dynamic.Keys() {
			u.queue = append(u.queue, func() { u.fillMethods(u.in.shapes.dynamic.At(t).(*box.Type)) })
		}
	}
}

// predecessor returns the routine that fn redefines, or a new one.
func (u *unit) predecessor(fn *types.Func) *routine {
	sig := fn.Signature()
	if sig.Recv() == nil {
		if old, ok := u.in.scope.Names[fn.Name()].(*types.Func); ok && types.Identical(old.Type(), sig) {
			return u.in.routines[old]
		}
	} else if old, r := u.cell.Replaced[fn], u.in.routines[fn]; r != nil && types.Identical(old, sig) && types.Identical(old.Recv().Type(), sig.Recv().Type()) {
		return r
	}
	return &routine{}
}

// routineCallee returns an instance of fn, whose type is sig. A method takes
// its receiver first.
func (u *unit) routineCallee(fn *types.Func, typeArgs []types.Type, sig *types.Signature) callee {
	if lib := u.in.library; lib.Values[fn].IsValid() {
		code := u.bind(fn, sig, func(reflect.Type) reflect.Value {
			guarded, err := lib.Function(fn)
			if err != nil {
				refuse("%v", err)
			}
			return guarded
		})
		return callee{code: code, sig: sig, unboxes: lib.Unboxes(fn)}
	}
	r := u.in.routines[fn.Origin()]
	i := slices.IndexFunc(r.instances, func(inst *instance) bool { return slices.EqualFunc(inst.typeArgs, typeArgs, types.Identical) })
	if i < 0 {
		i = len(r.instances)
		r.instances = append(r.instances, &instance{typeArgs, sig, reflect.New(u.in.shapes.of(sig))})
		u.onFailure(func() { r.instances = r.instances[:i] })
		u.translateLater(r, r.instances[i])
	}
	return callee{code: u.slot(r.instances[i].slot, sig), sig: sig}
}

func (u *unit) translateLater(r *routine, inst *instance) {
	u.queue = append(u.queue, func() {
		syntax := r.decl.syntax
		if syntax.Body == nil {
			refuse("the function %s has no body", syntax.Name.Name)
		}
		declared := r.decl.info.Defs[syntax.Name].(*types.Func).Signature()
		params := slices.Concat(slices.Collect(declared.RecvTypeParams().TypeParams()), slices.Collect(declared.TypeParams().TypeParams()))
		subst := gotype.Substitution{}
		for i, param := range params {
			subst[param] = inst.typeArgs[i]
		}
		subst.AddLocalTypes(r.decl.info, syntax)
		f := u.newFunction(r.decl, subst, syntax)
		u.assignSlot(inst.slot, inst.sig, f.defineValue(inst.sig, func() { f.body(declared, syntax.Body) }))
	})
}

// methodFunction returns the name of a function that calls a method of t, its
// own or a promoted one, on its first argument.
func (u *unit) methodFunction(t types.Type, method *types.Func) (string, *types.Signature) {
	obj, _, _ := types.LookupFieldOrMethod(t, false, method.Pkg(), method.Name())
	sig := gotype.WithReceiver(t, obj.(*types.Func).Signature())
	f := u.newFunction(&declaration{}, nil, nil)
	f.role = machine.Forwarding
	return f.defineValue(sig, func() {
		target, recv := f.method(f.params[0], method)
		f.finish(f.invoke(target, append([]operand{recv}, f.params[1:]...)...))
	}), sig
}

// dynamicType returns the description that boxes of t carry.
func (u *unit) dynamicType(t types.Type) *box.Type {
	table := &u.in.shapes.dynamic
	if d, ok := table.At(t).(*box.Type); ok {
		return d
	}
	d := &box.Type{Declared: t}
	table.Set(t, d)
	u.onFailure(func() { table.Delete(t) })
	u.fillMethods(d)
	if u.in.library.Compiled(t) == nil && !types.IsInterface(t) && !gotype.Is[*types.Signature](t) {
		for _, part := range gotype.Parts(t.Underlying()) {
			var described *box.Type
			if u.in.shapes.losesIdentity(part) && !types.IsInterface(part) {
				described = u.dynamicType(part)
			}
			d.Parts = append(d.Parts, described)
		}
	}
	return d
}

func (u *unit) fillMethods(d *box.Type) {
	methods := map[string]reflect.Value{}
	for selection := range types.NewMethodSet(d.Declared).Methods() {
		method := selection.Obj().(*types.Func)
		if method.Name() == "_" {
			continue
		}
		name, sig := u.methodFunction(d.Declared, method)
		slot := reflect.New(u.in.shapes.of(sig))
		methods[method.Name()] = slot.Elem()
		u.assignSlot(slot, sig, name)
	}
	previous := d.Methods.Swap(&methods)
	u.onFailure(func() { d.Methods.Store(previous) })
}

// uncalledMethods are those that compiled code looks for, and that a box lacks.
var uncalledMethods = map[string]bool{
	"MarshalJSON": true, "UnmarshalJSON": true,
	"MarshalText": true, "UnmarshalText": true, "WriteTo": true, "ReadFrom": true,
}
