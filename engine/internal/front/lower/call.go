package lower

import (
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/lower/emit"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// call makes a call. A composite result goes to the address in result.
func (f *function) call(x *tree.Call, result ...*ir.Value) *ir.Value {
	if x.Func != nil {
		args := x.Args
		if last := len(args) - 1; x.Func.Op == "printf" && !f.m.Host && tree.Slots(args[last]) != nil {
			args = append(args[:last:last], packed(tree.Slots(args[last])))
		}
		return f.invoke(in(f.unit, x.Func), f.arguments(result, atomicAsReference(x.Func, args), x.Func.Sig, leading(x.Func))...)
	}
	t := valueType(x.T)
	if len(result) > 0 {
		t = ir.Void
	}
	first := append([]*ir.Value{f.value(x.Pointer)}, result...)
	v := f.Op(ir.OpCallIndirect, t, f.arguments(first, x.Args, x.Pointer.Type().Elem.Func, 0)...)
	f.afterUnwindingCall()
	return unlessVoid(v)
}

func unlessVoid(v *ir.Value) *ir.Value {
	if v.Type == ir.Void {
		return nil
	}
	return v
}

// Where C++ leaves the order of arguments open, device code goes from left to right, and
// host code, as g++ does on x86-64, from right to left. What f(rand(), rand()) gets depends on it.

// argumentOrder returns the indices of n arguments as they are evaluated. The first few, up to fixed, always lead.
func (f *function) argumentOrder(n, fixed int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	if f.m.Host && !f.System {
		slices.Reverse(indices[min(fixed, n):])
	}
	return indices
}

// leading returns how many of a call's arguments C++17 has evaluated first [expr.call, over.match.oper].
func leading(fn *tree.Func) int {
	symbol, named := strings.CutPrefix(fn.Name.Ident, "operator")
	switch {
	case named && slices.Contains([]string{"<<", ">>", "[]", "()", "&&", "||", ",", "->*"}, symbol):
		return 1
	case named && strings.ContainsAny(symbol, "+-*/%^&|<>="):
		return 0
	case len(fn.Params) > 0 && fn.Params[0].Name == "this":
		return 1
	}
	return 0
}

// arguments appends the values of args.
func (f *function) arguments(first []*ir.Value, args []tree.Expr, sig *types.Signature, fixed int) []*ir.Value {
	values := slices.Concat(first, make([]*ir.Value, len(args)))
	for _, i := range f.argumentOrder(len(args), fixed) {
		switch arg := args[i]; {
		case arg.Type().IsComposite():
			values[len(first)+i] = f.materialise(arg)
		case sig.Variadic && i == len(args)-1:
			values[len(first)+i] = f.slots(arg)
		default:
			values[len(first)+i] = f.value(arg)
		}
	}
	return values
}

// slots evaluates the last argument of a variadic call, which holds all those that match "...".
func (f *function) slots(x tree.Expr) *ir.Value {
	list := tree.Slots(x)
	if list == nil {
		return f.value(x)
	}
	ordered := tree.Aggregate{Typed: list.Typed, ZeroFirst: list.ZeroFirst}
	for _, i := range f.argumentOrder(len(list.Parts), 0) {
		ordered.Parts = append(ordered.Parts, list.Parts[i])
	}
	return f.materialise(&ordered)
}

// packed lays slots out as a kernel's printf wants them: each at the next multiple of its size.
func packed(list *tree.Aggregate) *tree.Aggregate {
	tight := &tree.Aggregate{Typed: list.Typed}
	var end, filled int64
	for _, part := range list.Parts {
		size := part.Value.Type().Size()
		part.Offset = ir.AlignUp(end, ir.AlignUp(size, 4))
		tight.Parts, end, filled = append(tight.Parts, part), part.Offset+size, filled+size
	}
	tight.T = types.ArrayOf(list.T.Elem, ir.AlignUp(end, 8)/8)
	tight.ZeroFirst = filled < tight.T.Size()
	return tight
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
	case f.Dead:
	case !f.m.runs(decl):
		f.crossesSides(decl)
		f.Trap()
	case f.m.isOperation(decl):
		v = f.operation(decl, args)
	default:
		callee := f.m.function(fn, f.Pos)
		if !takes(callee, args, fn.entity.Sig.Result) {
			f.m.diags.Errorf(f.Pos, "the declarations of '%s' disagree about its types", decl.Display).
				Notef(fn.entity.Pos, "this call uses this one").Notef(callee.Pos, "the other is here")
			break
		}
		v = unlessVoid(f.Call(callee, args...))
		if f.m.mayUnwind(fn) {
			f.afterUnwindingCall()
		}
	}
	if decl.NoReturn {
		f.Unreachable()
	}
	if t := fn.entity.Sig.Result; v == nil && t.IsScalar() {
		v = f.Undef(valueType(t))
	}
	return v
}

// crossesSides speaks of a call that a __host__ __device__ function can make on one side only, now that the other reaches it.
// nvcc also lets that pass with a warning, except in a member that the compiler has written.
func (f *function) crossesSides(callee *tree.Func) {
	const cure = "mark it __host__ __device__, or choose between the sides with '#ifdef __CUDA_ARCH__'"
	switch {
	case f.System:
	case f.m.Host:
		f.m.diags.Warnf(diag.Space, f.Pos, "host code reaches this call of the __device__ function '%v'", callee.Name).Helpf(cure)
	case callee.Name.Parent.String() == "__warpbook":
		f.m.diags.Errorf(f.Pos, "a kernel reaches this, but device code cannot use exceptions or dynamic_cast")
	case f.decl.Synthetic:
		f.m.diags.Errorf(f.Pos, "in device code, '%v' needs the host function '%v'", f.decl.Name, callee.Name).Helpf("mark that __host__ __device__")
	default:
		f.m.diags.Warnf(diag.Space, f.Pos, "a kernel reaches this call of the host function '%v'", callee.Name).Helpf(cure)
	}
}

// takes reports whether a call fits fn. It may not, since a symbol tells nothing of the result, and under C linkage nothing at all.
func takes(fn *ir.Func, args []*ir.Value, result *types.Type) bool {
	want := valueType(result)
	if result.IsComposite() {
		want = ir.Void
	}
	return fn.Result == want && slices.EqualFunc(fn.Params, args, func(p ir.Param, arg *ir.Value) bool { return p.Value.Type == arg.Type })
}

// isOperation reports whether a call of fn is one instruction. On the host, the
// C library's functions are always calls.
func (m *module) isOperation(fn *tree.Func) bool {
	return fn.Op != "" && fn.Body == nil && (!m.Host || strings.HasPrefix(fn.Symbol, "_Z") || fn.Op == "ondevice")
}

// operation emits what a built-in function without a body stands for.
func (f *function) operation(decl *tree.Func, args []*ir.Value) *ir.Value {
	if decl.Op == "ondevice" {
		return f.FromPredicate(f.Bool(!f.m.Host))
	}
	op, result := emit.MustParse(decl.Op), decl.Sig.Result
	if op.Type = valueType(result); result.Kind == types.Bool && op.Op != ir.OpLoad {
		op.Type = ir.I1
	}
	for i, param := range decl.Params {
		if param.Type.Kind == types.Bool && op.Op != ir.OpStore {
			args[i] = f.NonZero(args[i])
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
	switch v := f.Compute(op, args...); {
	case op.Op.Is(ir.Ends):
		f.Die()
		return nil
	case v.Type == ir.I1:
		return f.FromPredicate(v)
	case op.Op == ir.OpLoad:
		return v
	default:
		return unlessVoid(f.narrow(v, result))
	}
}

// launch passes the kernel and the addresses of its arguments, as cudaLaunchKernel takes them.
func (f *function) launch(x *tree.Launch) {
	if !f.m.Host {
		f.Trap()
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
	for _, i := range f.argumentOrder(len(x.Args), 0) {
		f.Store(8, f.Offset(list, 8*int64(i)), f.materialise(x.Args[i]))
	}
	launch := f.m.funcs[LaunchSymbol]
	if launch == nil {
		launch = f.m.addFunc(&ir.Func{Name: LaunchSymbol, Symbol: LaunchSymbol, System: true, Result: ir.I32})
		launch.AddParam(ir.Ptr, ir.Param{Name: "kernel"})
		launch.AddParam(ir.Ptr, ir.Param{Name: "args"})
	}
	f.Call(launch, kernel, list)
}
