package lower

import (
	"strings"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// call makes a call. A composite result goes to the address in result.
func (f *function) call(x *tree.Call, result ...*ir.Value) *ir.Value {
	if x.Func != nil {
		return f.invoke(in(f.unit, x.Func), f.arguments(result, x.Args)...)
	}
	t := valueType(x.T)
	if len(result) > 0 {
		t = ir.Void
	}
	v := f.Op(ir.OpCallIndirect, t, f.arguments(append([]*ir.Value{f.value(x.Pointer)}, result...), x.Args)...)
	f.afterUnwindingCall()
	return unlessVoid(v)
}

func unlessVoid(v *ir.Value) *ir.Value {
	if v.Type == ir.Void {
		return nil
	}
	return v
}

// arguments appends the values of args.
func (f *function) arguments(first []*ir.Value, args []tree.Expr) []*ir.Value {
	values := append(first, make([]*ir.Value, len(args))...)
	for i, arg := range args {
		if arg.Type().IsComposite() {
			values[len(first)+i] = f.materialise(arg)
		} else {
			values[len(first)+i] = f.value(arg)
		}
	}
	return values
}

// materialise returns the address of a new object with the value x.
func (f *function) materialise(x tree.Expr) *ir.Value {
	object := f.temporary(x.Type())
	f.initialise(object, x)
	return object.address
}

// invoke calls a named function with arguments that are ready.
func (f *function) invoke(fn placed[tree.Func], args ...*ir.Value) (v *ir.Value) {
	decl := f.m.definition(fn).entity
	switch {
	case f.dead:
	case !f.m.runs(decl):
		f.trap()
	case f.m.isOperation(decl):
		v = f.operation(decl, args)
	default:
		v = unlessVoid(f.Call(f.m.function(fn, f.Pos), args...))
		if f.m.mayUnwind(fn) {
			f.afterUnwindingCall()
		}
	}
	if decl.NoReturn {
		f.unreachable()
	}
	if t := decl.Sig.Result; v == nil && t.IsScalar() {
		v = f.Undef(valueType(t))
	}
	return v
}

// isOperation reports whether a call of fn is one instruction. On the host, the
// C library's functions are always calls.
func (m *module) isOperation(fn *tree.Func) bool {
	return fn.Op != "" && fn.Body == nil && (!m.Host || strings.HasPrefix(fn.Symbol, "_Z") || fn.Op == "ondevice")
}

// operation emits what a built-in function without a body stands for.
func (f *function) operation(decl *tree.Func, args []*ir.Value) *ir.Value {
	if decl.Op == "ondevice" {
		return f.fromPredicate(f.Bool(!f.m.Host))
	}
	op, result := mustParse(decl.Op), decl.Sig.Result
	if op.Type = valueType(result); result.Kind == types.Bool && op.Op != ir.OpLoad {
		op.Type = ir.I1
	}
	for i, param := range decl.Params {
		if param.Type.Kind == types.Bool && op.Op != ir.OpStore {
			args[i] = f.nonZero(args[i])
		}
	}
	if op.Op.Is(ir.Access) && op.Size == 0 {
		size := uint8(decl.Params[0].Type.Elem.ValueSize())
		op.Size, op.Count, op.Align = size, 1, size
	}
	if op.Op == ir.OpLoad && op.Size < 4 && result.IsSigned() {
		op.Flags |= ir.Signed
	}
	if op.Op == ir.OpCopy || op.Op == ir.OpFill {
		op.Align = max(op.Align, 1)
	}
	switch v := f.compute(op, args...); {
	case op.Op.Is(ir.Ends):
		f.die()
		return nil
	case v.Type == ir.I1:
		return f.fromPredicate(v)
	case op.Op == ir.OpLoad:
		return v
	default:
		return unlessVoid(f.narrow(v, result))
	}
}

// mustParse reads an operation that the compiler or a built-in header spells.
func mustParse(text string) ir.Operation {
	op, err := ir.ParseOperation(text)
	if err != nil {
		panic(err)
	}
	return op
}

// launch passes the kernel and the addresses of its arguments, as cudaLaunchKernel takes them.
func (f *function) launch(x *tree.Launch) {
	if !f.m.Host {
		f.trap()
		return
	}
	f.effect(x.Configure)
	var kernel *ir.Value
	if x.Kernel != nil {
		kernel = f.FuncAddr(f.m.function(in(f.unit, x.Kernel), f.Pos))
	} else {
		kernel = f.value(x.Pointer)
	}
	list := f.temporary(types.ArrayOf(types.Basic(types.Nullptr), int64(max(len(x.Args), 1)))).address
	for i, arg := range x.Args {
		f.Store(8, f.Offset(list, 8*int64(i)), f.materialise(arg))
	}
	launch := f.m.funcs[LaunchSymbol]
	if launch == nil {
		launch = f.m.addFunc(&ir.Func{Name: LaunchSymbol, Symbol: LaunchSymbol, System: true, Result: ir.I32})
		launch.AddParam(ir.Ptr, ir.Param{Name: "kernel"})
		launch.AddParam(ir.Ptr, ir.Param{Name: "args"})
	}
	f.Call(launch, kernel, list)
}
