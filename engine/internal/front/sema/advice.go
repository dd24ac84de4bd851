package sema

import (
	"cmp"
	"strings"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file knows the usual cures for the mistakes that people make most.

// overloadHelp returns the cure for the usual misuses of CUDA's own functions, or "".
func overloadHelp(ident string, args []operand) string {
	if strings.HasPrefix(ident, "__shfl") && strings.HasSuffix(ident, "_sync") && len(args) == 2 {
		return "its first argument is the mask of the lanes that take part, such as 0xFFFFFFFF"
	}
	if len(args) == 0 || args[0].x == nil || !strings.HasPrefix(ident, "atomic") {
		return ""
	}
	switch t := decay(args[0].x.Type()); {
	case t.Kind != types.Pointer:
		return "its first argument is an address: did you mean to write '&' before it?"
	case t.Elem.Quals&types.CV != 0:
		return "cast the 'const' or 'volatile' away from the address"
	case t.Elem.IsFloat():
		return "of the atomics only atomicAdd and atomicExch take floating-point numbers: build others from atomicCAS on their bits"
	case t.Elem.IsInteger() && t.Elem.Size() == 8:
		return "the 64-bit atomics take 'unsigned long long*': cast the address to that"
	case t.Elem.IsInteger() && t.Elem.Size() < 4:
		return "atomics work on words of 32 or 64 bits: use 'int' or 'unsigned'"
	}
	return ""
}

// adviseConversion adds the usual cure for a conversion that does not exist.
func (c *checker) adviseConversion(d *problem, op operand, to *types.Type) {
	if op.x == nil {
		return
	}
	from := decay(op.x.Type())
	pointers := from.Kind == types.Pointer && to.Kind == types.Pointer
	d.Help = op.coordinateHelp()
	switch {
	case op.isString() && to.Kind == types.Char:
		d.Helpf("a single character goes in single quotes")
	case pointers && from.Elem.Kind == types.Void:
		d.Helpf("unlike C, C++ needs a cast here: write '(%v)' before it", to.Unqualified())
	case pointers && sameButForQuals(from, to), to.IsReference() && types.Similar(from, to.Elem) && op.isLValue() && to.Kind == types.LValueRef:
		d.Helpf("that would drop a 'const' or 'volatile'")
	case to.Kind == types.LValueRef && !op.isLValue():
		d.Helpf("a reference that is not const needs a variable, not a value")
	case op.is(types.Function) && to.Kind != types.Pointer:
		d.Helpf("did you mean to call it?")
	case to.Kind == types.Pointer && from.Kind == types.Record && c.memberNamed(c.classes[from.Class], "data") != nil:
		d.Helpf("its elements start at '.data()'; a kernel needs a copy of them in device memory")
	case op.isLValue() && to.Kind == types.Pointer && couldPointAt(to.Elem, from):
		d.Helpf("did you mean to take its address with '&'?")
	case from.Kind == types.Pointer && types.Similar(from.Elem, to.NonReference()):
		d.Helpf("did you mean to index it, or to dereference it with '*'?")
	case pointers && from.Elem.Kind == types.Array:
		d.Helpf("an array of arrays is one block of memory: pass '&name[0][0]' and index it as [row * columns + column]")
	}
}

// couldPointAt reports whether a pointer to elem is likely to be meant for a t, as cudaMalloc's void** is for any pointer.
func couldPointAt(elem, t *types.Type) bool {
	if t.Kind == types.Pointer {
		return types.Similar(elem, t) || types.Similar(elem, voidPtr)
	}
	return types.Similar(elem, t) || elem.Kind == types.Void
}

func (c *checker) noOperator(op token.Kind, x, y operand, pos source.Pos) *problem {
	if c.isBroken(x) || c.isBroken(y) {
		return errReported
	}
	d := c.errorf(pos, "'%v' cannot be applied to '%s' and '%s'", op, x.describe(), y.describe())
	floating := x.x.Type().IsFloat() || y.x != nil && y.x.Type().IsFloat()
	d.Help = cmp.Or(x.coordinateHelp(), y.coordinateHelp())
	switch {
	case d.Help != "":
	case x.is(types.Record) && x.x.Type().Class.Name.Ident == "ostream" && op == token.Shr:
		d.Helpf("output uses '<<'")
	case x.is(types.Record) && x.x.Type().Class.Name.Ident == "ostream" && op == token.Shl:
		d.Helpf("print its parts, or write an operator<< for it")
	case (op == token.Percent || op == token.PercentAssign) && floating:
		d.Helpf("use fmod or fmodf for the remainder of floating-point numbers")
	case op == token.Caret && floating:
		d.Helpf("'^' is exclusive or: for a power, multiply or call powf")
	case x.is(types.Record) && x.x.Type().Quals.Has(types.Const) && op.IsAssignment():
		d.Helpf("the left side is const")
	case isCUDAVector(x) || isCUDAVector(y):
		d.Helpf("CUDA's vector types have no operators: work on .x, .y and so on, or include <helper_math.h>")
	}
	return d
}

func isCUDAVector(op operand) bool { return op.is(types.Record) && hasCoordinates(op.x.Type().Class) }

func hasCoordinates(cl *types.Class) bool {
	fields := cl.Fields
	return len(fields) > 0 && fields[0].Name == "x" && fields[0].Pos.InSystemHeader()
}

// coordinateHelp returns the cure for leaving the .x off threadIdx or one of its like, or else "".
func (op operand) coordinateHelp() string {
	if ref, ok := op.x.(*tree.VarRef); ok && ref.Var.Storage == tree.Special && op.is(types.Record) {
		return "did you mean '" + ref.Var.Name + ".x'?"
	}
	return ""
}

// notPointer is the error for using x as a pointer. Of a variable, whose declaration may lack a star, it is said once.
func (c *checker) notPointer(x operand, pos source.Pos, consequence string) *problem {
	d := c.errorf(pos, "'%v' is not %s", x.x.Type(), consequence)
	switch place := x.x.(type) {
	case *tree.VarRef:
		d.about("type of", place.Var.Pos.String()).Notef(place.Var.Pos, "'%s' is declared here", place.Var.Name)
	case *tree.Index:
		d.Helpf("there is one index too many: a flat array is indexed as [row * columns + column]")
	case *tree.Const:
		d.Helpf("there is no operator '**': for a power, multiply or call powf")
	}
	if isCUDAVector(x) {
		d.Helpf("its elements are .x, .y and so on")
	}
	return d
}

func deviceAlternative(hostFunction string) string {
	switch {
	case strings.HasPrefix(hostFunction, "std::swap<"):
		return "exchange them through a third variable"
	case hostFunction == "rand" || hostFunction == "srand":
		return "use a generator from <curand_kernel.h>, or make the numbers on the host"
	case hostFunction == "exit" || hostFunction == "abort":
		return "end the thread with 'return', or the launch with assert(false)"
	case hostFunction == "fprintf" || hostFunction == "puts" || hostFunction == "putchar":
		return "print with printf"
	case hostFunction == "cudaDeviceSynchronize":
		return "__syncthreads() waits for the threads of a block; only the end of a kernel waits for all"
	case strings.HasPrefix(hostFunction, "std::") && strings.Contains(hostFunction, ">::"):
		return "containers live on the host: copy the data to device memory and pass a pointer"
	}
	return ""
}
