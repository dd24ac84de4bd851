package gocell

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/library"
	"warpbook/script/gocell/internal/machine"
)

// A callee is a function that is ready to call.
type callee struct {
	code    string
	sig     *types.Signature
	unboxes bool // see Library.Unboxes
}

// invoke calls fn. Variadic arguments are already in a slice.
func (f *function) invoke(fn callee, args ...operand) []operand {
	call := fn.code + "(" + strings.Join(codes(args), ", ")
	if fn.sig.Variadic() {
		call += "..."
	}
	var values []operand
	for _, t := range gotype.Flatten(fn.sig.Results()) {
		values = append(values, f.temp(t))
	}
	if len(values) > 0 {
		call = strings.Join(codes(values), ", ") + " = " + call
	}
	f.emit("%s)", call)
	f.calls++
	return values
}

// do calls a helper. See unit.helper for the name.
func (f *function) do(name string, body machine.Helper, results []types.Type, args ...operand) []operand {
	return f.invoke(f.helperFor(name, body, results, args), args...)
}

func (f *function) helperFor(name string, body machine.Helper, results []types.Type, args []operand) callee {
	return f.unit.helper(name, gotype.Func(typesOf(args), results...), body)
}

func (f *function) call(e *ast.CallExpr) []operand {
	if f.info.Types[e.Fun].IsType() {
		if value := f.info.Types[e.Args[0]].Value; value != nil && gotype.IsBasic(f.typeOf(e), types.IsComplex) { // to a type parameter
			return []operand{f.constant(value, f.typeOf(e))}
		}
		return []operand{f.cast(f.expr(e.Args[0]), f.typeOf(e))}
	}
	if value, ok := f.inlineBuiltin(e); ok {
		return []operand{value}
	}
	fn, args := f.prepare(e, false)
	return f.invoke(fn, args...)
}

// postpone evaluates the operands of a go or defer statement, and returns a
// func() that makes the call.
func (f *function) postpone(e *ast.CallExpr, deferred bool) operand {
	fn, args := f.prepare(e, deferred)
	return f.do("bind", bindArguments, []types.Type{gotype.Thunk}, slices.Insert(args, 0, operand{fn.code, fn.sig})...)[0]
}

// bindArguments returns its first argument, a function, with leading
// parameters fixed to the others.
func bindArguments(self reflect.Type, bound []reflect.Value) []reflect.Value {
	result := self.Out(0)
	return []reflect.Value{reflect.MakeFunc(result, func(rest []reflect.Value) []reflect.Value {
		return box.Invoke(bound[0], slices.Concat(bound[1:], rest))[:result.NumOut()]
	})}
}

// prepare evaluates the function and the arguments of a call.
func (f *function) prepare(e *ast.CallExpr, deferred bool) (callee, []operand) {
	if name, ok := f.builtinName(e); ok {
		return f.builtin(name, e)
	}
	fun := ast.Unparen(e.Fun)
	var args []operand
	fn, ok := f.namedFunction(fun)
	if sel, _ := fun.(*ast.SelectorExpr); f.info.Selections[sel] != nil && f.info.Selections[sel].Kind() == types.MethodVal {
		var recv operand
		fn, recv = f.method(f.expr(sel.X), f.info.Selections[sel].Obj().(*types.Func))
		if args = append(args, recv); deferred {
			f.requireMethods(recv)
		}
	} else if lit, isLiteral := fun.(*ast.FuncLit); isLiteral {
		fn = f.functionValue(f.closure(lit, deferred))
	} else if !ok {
		fn = f.functionValue(f.expr(fun))
	}
	return fn, f.arguments(fn, args, f.values(e.Args), e.Ellipsis.IsValid())
}

func (f *function) functionValue(x operand) callee {
	sig := x.typ.Underlying().(*types.Signature)
	return callee{code: f.pin(f.reshape(x, sig)).code, sig: sig}
}

// arguments appends values to args, converted to fn's parameters.
func (f *function) arguments(fn callee, args, values []operand, spread bool) []operand {
	convert := f.convert
	if fn.unboxes {
		convert = f.forHost
	}
	params := gotype.Flatten(fn.sig.Params())[len(args):]
	for i, t := range params {
		if i < len(params)-1 || !fn.sig.Variadic() || spread {
			args = append(args, convert(values[i], t))
		} else {
			args = append(args, f.pack(t, values[i:], convert))
		}
	}
	return args
}

// pack makes the slice of a variadic call.
func (f *function) pack(t types.Type, values []operand, convert func(operand, types.Type) operand) operand {
	if len(values) == 0 {
		return f.zero(t)
	}
	indices := make([]int64, len(values))
	for i := range indices {
		indices[i] = int64(i)
	}
	return f.sequence(t, indices, func(i int64) operand { return convert(values[i], gotype.Element(t)) })
}

// namedFunction resolves e if it names a function, generic or not.
func (f *function) namedFunction(e ast.Expr) (callee, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return f.namedFunction(e.X)
	case *ast.IndexListExpr:
		return f.namedFunction(e.X)
	case *ast.SelectorExpr:
		if f.info.Selections[e] == nil {
			return f.namedFunction(e.Sel)
		}
	case *ast.Ident:
		fn, ok := f.info.Uses[e].(*types.Func)
		if !ok {
			break
		}
		instance, ok := f.info.Instances[e]
		if !ok {
			return f.unit.routineCallee(fn, nil, fn.Signature()), true
		}
		typeArgs := f.subst.ApplyAll(slices.Collect(instance.TypeArgs.Types()))
		return f.unit.routineCallee(fn, typeArgs, f.subst.Apply(instance.Type).(*types.Signature)), true
	}
	return callee{}, false
}

// method finds x's method of the same name as like, which may be that of a
// constraint. It returns it as a function, and the receiver to pass.
func (f *function) method(x operand, like *types.Func) (callee, operand) {
	obj, path, _ := types.LookupFieldOrMethod(x.typ, true, like.Pkg(), like.Name())
	method := obj.(*types.Func)
	x = f.fields(x, path[:len(path)-1])
	if types.IsInterface(x.typ) {
		return f.unit.helper("method "+method.Name(), gotype.WithReceiver(x.typ, method.Signature()), dispatch(f.unit.in.library, method.Name())), x
	}
	switch wantsPointer := gotype.Is[*types.Pointer](method.Signature().Recv().Type()); {
	case wantsPointer && !gotype.Is[*types.Pointer](x.typ):
		x = f.address(x)
	case !wantsPointer && gotype.Is[*types.Pointer](x.typ):
		x = dereference(x)
	}
	typeArgs := gotype.Parts(gotype.Pointee(x.typ))
	return f.unit.routineCallee(method, typeArgs, gotype.WithReceiver(x.typ, method.Signature())), x
}

// requireMethods panics now if recv, whose method is called later, is a nil interface.
func (f *function) requireMethods(recv operand) {
	if types.IsInterface(recv.typ) {
		f.do("not nil", machine.Effect(func(args []reflect.Value) {
			if args[0].IsNil() {
				panic(machine.ErrNilPointer)
			}
		}), nil, recv)
	}
}

// dispatch returns a helper that calls a method of an interface.
func dispatch(lib *library.Library, name string) machine.Helper {
	return func(_ reflect.Type, args []reflect.Value) []reflect.Value {
		recv := args[0].Interface()
		if recv == nil {
			panic(machine.ErrNilPointer)
		}
		if b, ok := box.Of(recv); ok {
			return b.Call(name, args[1:]...)
		}
		method, err := lib.Method(reflect.TypeOf(recv), name)
		if err != nil {
			panic(err)
		}
		return box.Invoke(method, append(box.Values(recv), args[1:]...))
	}
}
