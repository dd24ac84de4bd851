package sema

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file keeps host code and device code apart.

// space returns where the code being checked runs. Outside functions that is not known.
func (c *checker) space() tree.Space {
	switch {
	case c.body == nil || c.body.fn == nil:
		return tree.HostDevice
	case c.body.fn.Space == tree.Kernel:
		return tree.Device
	}
	return c.body.fn.Space
}

func (c *checker) requireHost(pos source.Pos, what string) {
	if c.space() == tree.Device && !c.unevaluated {
		panic(c.errorf(pos, "device code cannot use %s", what))
	}
}

// refuseIfReached raises the error for using something of the other side's. As in nvcc, one in an
// inline function counts only if the program reaches that, and so is left for lowering to report.
func (c *checker) refuseIfReached(d *problem) {
	fn := c.body.fn
	if fn.Space == tree.Kernel || fn.Pos.InSystemHeader() || !fn.Inline && !fn.Internal {
		panic(d)
	}
	fn.Fault = cmp.Or(fn.Fault, &d.Diagnostic)
}

func (c *checker) canCall(fn *function) bool {
	return fn.Space == tree.Kernel || fn.Space&c.space() != 0
}

func (c *checker) checkSpace(fn *function, pos source.Pos) {
	if fn.Space == tree.Kernel && !c.openCL {
		panic(c.errorf(pos, "the kernel '%v' must be launched, not called", fn.Name).
			Helpf("write '%s<<<blocks, threads>>>(...)'", fn.Name.Ident))
	}
	if c.canCall(fn) && (c.space() != tree.Device || pos.InSystemHeader() || !fn.isHostAlgorithm()) {
		return
	}
	name := fn.Name.String()
	if fn.class != nil && fn.class.closure != nil {
		name = fn.class.Name.String()
	}
	if fn.Space == tree.Device {
		d := c.onlyOnDevice(c.errorf(pos, "host code cannot call the __device__ function '%s'", name))
		if !fn.Pos.InSystemHeader() {
			d.Helpf("call it from a kernel, or mark it __host__ __device__")
		}
		c.refuseIfReached(d)
		return
	}
	d := c.errorf(pos, "device code cannot call the host function '%s'", name)
	if !fn.Pos.InSystemHeader() {
		lacksSpace(d, fn).Notef(fn.Pos, "it is declared here").Helpf("mark it __device__, or __host__ __device__")
	} else {
		d.Help = deviceAlternative(name)
	}
	c.refuseIfReached(d)
}

func deviceCodeIn(fn *function) string { return "device code in " + fn.firstPos.String() }

// lacksSpace completes the error for the use of a host function as device code. It stands
// for all such uses, and for any error about device code in the function's body.
func lacksSpace(d *problem, fn *function) *problem {
	d.supersedes = deviceCodeIn(fn)
	return d.once()
}

// onlyOnDevice completes the error for device code in a host function. If that may only lack its __global__, one error is enough.
func (c *checker) onlyOnDevice(d *problem) *problem {
	if fn := c.body.fn; fn != c.main && !fn.spaceWritten {
		d.about(deviceCodeIn(fn)).Helpf("mark '%s' __global__ or __device__", fn.Name.Ident)
	}
	return d
}

func (c *checker) checkVariableSpace(v *variable, pos source.Pos) {
	switch space := c.space(); {
	case v.Storage == tree.HostStatic && space == tree.Device && !v.unfinished:
		d := c.errorf(pos, "device code cannot use the host variable '%s'", v.Name)
		if !v.Pos.InSystemHeader() {
			d.once().Notef(v.Pos, "it is declared here").Helpf("pass it as an argument, or mark it __constant__, __device__ or __managed__")
		} else if v.Name == "cout" || v.Name == "cerr" {
			d.Helpf("print with printf")
		}
		c.refuseIfReached(d)
	case (v.Storage == tree.Special || v.Storage == tree.Shared) && space == tree.Host:
		panic(c.onlyOnDevice(c.errorf(pos, "'%s' exists only in device code", v.Name)))
	}
}

// checkHostConstants goes through a finished body of device code. The host's constants have no copy on the device, so only a
// value that the compiler can put in their place may be read. What a constexpr or built-in function refers to may become such a value.
func (c *checker) checkHostConstants(body *tree.Block) {
	folded := map[tree.Expr]bool{}
	tree.Inspect(body, func(n tree.Node) bool {
		var place tree.Expr
		switch n := n.(type) {
		case *tree.Call:
			for _, arg := range n.Args {
				folded[arg] = n.Func != nil && (c.functions[n.Func].constexpr || n.Func.Pos.InSystemHeader() && arg.Type().IsReference())
			}
		case *tree.Addr:
			if !folded[n] {
				place = n.X
			}
		case *tree.Index:
			if c.readsVariables(n.Index) {
				place = n.X
			}
		}
		if v := c.statics[tree.Root(place)]; v != nil && v.isHostConstant() {
			c.inBody(func() { c.refuseIfReached(c.unreachableConstant(v, place.Position())) })
		}
		return true
	})
}

func (v *variable) isHostConstant() bool {
	local := v.name.Parent != nil && v.name.Parent.Func != nil
	return v.Storage == tree.EachSide && !local && !v.Pos.InSystemHeader() && !v.Type.IsEmpty()
}

func (c *checker) unreachableConstant(v *variable, pos source.Pos) *problem {
	d := c.errorf(pos, "device code can read the host constant '%s', but cannot point or refer to it", v.Name).
		Helpf("copy it to a local variable first, or mark it __constant__")
	if v.Type.Kind == types.Array {
		d = c.errorf(pos, "device code cannot use the host array '%s', although it is constant", v.Name).Helpf("mark it __constant__ or __device__")
	}
	return d.Notef(v.Pos, "it is declared here").once()
}

// checkConstexprCall refuses, as nvcc does, a call from device code of a host function that is merely
// constexpr. It lets a call of constants pass, since that may stand where a constant is needed.
func (c *checker) checkConstexprCall(fn *function, args []tree.Expr, pos source.Pos) {
	if c.opts.RelaxedConstexpr || c.openCL || c.unevaluated || c.space() != tree.Device || pos.InSystemHeader() || !fn.isMerelyConstexpr() && !fn.promotesToDouble() {
		return
	}
	if !slices.ContainsFunc(args, c.readsVariables) {
		return
	}
	d := c.errorf(pos, "device code cannot call the constexpr host function '%v'", fn.Name)
	switch ident := fn.Name.Ident; {
	case !fn.Pos.InSystemHeader():
		d.Notef(fn.Pos, "it is declared here").Helpf("mark it __host__ __device__, or pass --expt-relaxed-constexpr")
	case fn.promotesToDouble():
		d.Helpf("that is the version for integers and mixed types: call '%sf', or cast the arguments to float or to double", ident)
	case ident == "min" || ident == "max":
		d.Helpf("use CUDA's own '::%s', or pass --expt-relaxed-constexpr", ident)
	default:
		d.Helpf("pass --expt-relaxed-constexpr")
	}
	panic(d)
}

// readsVariables reports whether x names anything but constants and its own temporaries.
func (c *checker) readsVariables(x tree.Expr) bool {
	temporaries := map[*tree.Var]bool{}
	return tree.Contains(x, func(n tree.Node) bool {
		if temp, ok := n.(*tree.Temp); ok {
			temporaries[temp.Var] = true
		}
		ref, ok := n.(*tree.VarRef)
		return ok && !temporaries[ref.Var] && c.constants[ref.Var] == nil
	})
}

// dynamicShared identifies an extern __shared__ array. Notebook cells do not constrain one another.
type dynamicShared struct {
	namespace   *scope
	file, ident string
}

// checkDynamicShared holds the declarations of one such array to one type, wherever they stand.
func (c *checker) checkDynamicShared(v *variable) {
	key := dynamicShared{c.scope.namespace(), v.Pos.FileName(), v.Name}
	if first := c.dynamicShared[key]; first == nil {
		c.dynamicShared[key] = v
	} else if !types.Identical(first.Type, v.Type) {
		panic(c.errorf(v.Pos, "the extern __shared__ array '%s' has both the type '%v' and '%v'", v.Name, first.Type, v.Type).
			Notef(first.Pos, "it is first declared here").Helpf("declare it as an array of bytes, and cast that to the pointer you need"))
	}
}

// isHostCode reports whether nvcc would also hand this code to g++, which refuses more than nvcc's own front end.
func (c *checker) isHostCode() bool { return c.space() == tree.Host }
