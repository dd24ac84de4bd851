package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks launches, and finds the kernels that a caller asks for by name.

func (c *checker) launch(e *syntax.Launch) operand {
	if c.space() == tree.Device {
		panic(c.unsupported(e.Pos, "launching kernels from device code"))
	}
	callee := c.expr(e.Kernel)
	launch := &tree.Launch{Typed: valueAt(e.Pos, voidType), Configure: c.launchConfiguration(e)}
	args := c.exprs(e.Args)
	var fn *function
	var sig *types.Signature
	if callee.set != nil {
		if fn = c.resolve(callee.set, args, e.Pos); fn.Space != tree.Kernel {
			d := lacksSpace(c.errorf(e.Pos, "'%v' is not a kernel, so it cannot be launched", fn.Name), fn)
			panic(noteFunction(d, fn, "the declaration is '%s'").Helpf("mark it __global__"))
		}
		c.checkUsable(fn, e.Pos)
		c.checkKernelArgs(fn.Name.Args, e.Pos)
		c.use(fn, e.Pos)
		launch.Kernel, sig = fn.Func, fn.Sig
	} else {
		launch.Pointer = c.value(callee)
		t := launch.Pointer.Type()
		if t.Kind != types.Pointer || t.Elem.Kind != types.Function {
			panic(c.errorf(e.Pos, "'%v' is not a kernel, so it cannot be launched", t))
		}
		sig = t.Elem.Func
		c.checkCount(sig, args, e.Pos)
	}
	for i, t := range sig.Params {
		// The kernel gets the bytes of a copy, which the host then destroys.
		value := c.argument(fn, args, i, t, e.Pos)
		if c.passedInMemory(t, e.Pos) {
			value = rawLoad(c.materialize(value))
		}
		launch.Args = append(launch.Args, value)
	}
	return operandOf(launch)
}

// checkKernelArgs refuses the template arguments that nvcc could not name outside the host function that launches the kernel.
func (c *checker) checkKernelArgs(args []types.Arg, pos source.Pos) {
	for _, arg := range flattened(args) {
		t := arg.Type
		for t != nil && (t.IsAddress() || t.Kind == types.Array) {
			t = t.Elem
		}
		if t == nil || nameOf(t) == nil || pos.InSystemHeader() {
			continue
		}
		switch name := nameOf(t); {
		case name.Lambda != nil && c.classes[t.Class].closure.call.Space == tree.Host:
			panic(c.errorf(pos, "a kernel cannot take a lambda of the host's").Notef(c.classes[t.Class].pos, "it starts here").
				Helpf("write __device__ after its brackets"))
		case name.Lambda == nil && name.Parent != nil && name.Parent.Func != nil:
			panic(c.errorf(pos, "a kernel's template cannot take '%v', which is defined inside a function", name).Helpf("define it outside any function"))
		}
	}
}

func (c *checker) launchConfiguration(e *syntax.Launch) tree.Expr {
	roles := [...]string{"grid", "block", "size of shared memory", "stream"}
	fn := functionsOf(c.library(e.Pos, "__warpbook_configure"))[0]
	args := c.exprs(e.Config)
	for i, arg := range args[:min(len(args), len(roles))] {
		if t := fn.Sig.Params[i]; !c.implicit(arg, t).viable() {
			panic(c.errorf(arg.pos, "the %s of a launch cannot be '%s'", roles[i], arg.describe()).
				Helpf("a launch reads <<<grid, block, shared bytes, stream>>>"))
		}
	}
	return c.callSet(&overloadSet{ident: "<<<>>>", list: []*function{fn}}, args, e.Pos).x
}

// requestKernel resolves one of Options.Kernels, or returns nil after an error.
func (c *checker) requestKernel(name *syntax.Name) (kernel *tree.Func) {
	c.recovering(func() {
		set := c.expr(name).set
		var kernels []*function
		if set != nil {
			kernels = slices.DeleteFunc(slices.Clone(set.list), func(fn *function) bool { return fn.Space != tree.Kernel })
		}
		switch len(kernels) {
		case 0:
			panic(c.errorf(name.Pos, "'%v' is not a kernel", name))
		case 1:
		default:
			panic(c.errorf(name.Pos, "more than one kernel is named '%v'", name))
		}
		fn := kernels[0]
		if fn.template != nil {
			fn = c.requestInstance(fn, set.args, name.Pos)
		}
		c.use(fn, name.Pos)
		kernel = fn.Func
	})
	return kernel
}

func (c *checker) requestInstance(fn *function, explicit []types.Arg, pos source.Pos) *function {
	t := fn.template
	args := c.spread(t, explicit, pos)
	for i, p := range t.params {
		if override, ok := c.opts.Overrides[p.Name]; ok && !p.Pack {
			args[i] = c.templateArg(override)
		}
	}
	// Pointers go first, and the first to speak wins: the caller converts the numbers.
	for _, pointers := range []bool{true, false} {
		for i, p := range t.sig.Params[:min(len(t.sig.Params), len(c.opts.Arguments))] {
			d, given := c.newDeduction(t.templateHead), c.templateArg(c.opts.Arguments[i]).Type
			if copy(d.args, args); (given.Kind == types.Pointer) == pointers && p.Kind != types.Expansion && d.argument(p, fake(given, pos)) {
				args = d.args
			}
		}
	}
	return c.functionInstance(fn, c.completeArgs(t, args, pos), pos)
}
