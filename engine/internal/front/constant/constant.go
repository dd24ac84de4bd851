// Package constant evaluates constant expressions by interpreting the checked tree.
//
// An object is its bytes, with a note of where it holds addresses. So aggregates, unions, bit-fields
// and bit casts need no rules of their own, and a result is already the content of a static variable.
package constant

import (
	"context"
	"fmt"

	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// The limits on one evaluation. Those on steps and depth are g++'s.
const (
	MaxSteps       = 1 << 25
	MaxDepth       = 512
	MaxObjectBytes = 1 << 26
)

// Evaluator evaluates the expressions of one program. Its functions may themselves use it.
type Evaluator struct {
	Context context.Context
	// Value returns the content of a variable that constant expressions may read, or else nil.
	Value func(*tree.Var) *tree.Data
	// Define reports whether a call at pos may be evaluated, and if so makes sure that the body is checked.
	Define func(fn *tree.Func, pos source.Pos) bool
}

// Failure says why an expression is not a constant.
type Failure struct {
	Pos source.Pos
	// Limit is set if the evaluation was cancelled or met a limit.
	Limit bool
	// Unknown is the variable whose value was needed, if that is the reason.
	Unknown *tree.Var
	// Calls are the calls that led to Pos, innermost first.
	Calls []source.Pos

	format string
	args   []any
}

// Reason returns a clause such as "it divides by zero".
func (f *Failure) Reason() string { return fmt.Sprintf(f.format, f.args...) }

// Object returns the content that init gives to v.
func (e *Evaluator) Object(v *tree.Var, init tree.Expr) (data *tree.Data, failure *Failure) {
	r := &run{Evaluator: e, pos: init.Position()}
	defer r.catch(&failure)
	self := &object{variable: v, size: max(v.Type.Size(), init.Type().Size()), state: writable}
	r.bind(v, value{base: self})
	r.initialise(place{value: value{base: self}, t: v.Type}, init)
	r.pos = init.Position()
	return r.export(self), nil
}

// Scalar returns the value of x, which is a number or an address.
func (e *Evaluator) Scalar(x tree.Expr) (result Value, failure *Failure) {
	if k, ok := x.(*tree.Const); ok {
		return Value{Bits: k.Bits}, nil
	}
	r := &run{Evaluator: e, pos: x.Position()}
	defer r.catch(&failure)
	v := r.value(x)
	r.pos = x.Position()
	return r.exportValue(v), nil
}

// Value is a number in the form of tree.Const.Bits, or the address Bits bytes past Var or Func.
type Value struct {
	Bits uint64
	Var  *tree.Var
	Func *tree.Func
}

// At returns the scalar of type t at an offset in data.
func At(data *tree.Data, offset int64, t *types.Type) Value {
	for _, reloc := range data.Relocs {
		if reloc.Offset == offset {
			return Value{uint64(reloc.Addend), reloc.Var, reloc.Func}
		}
	}
	return Value{Bits: Normalize(word(data.Bytes, offset, t.ValueSize()), t)}
}

// Expr returns an expression of the scalar type t that has the value v.
func (v Value) Expr(pos source.Pos, t *types.Type) tree.Expr {
	typed := tree.Typed{Pos: pos, T: t.Unqualified()}
	switch {
	case v.Func != nil:
		return &tree.FuncAddr{Typed: typed, Func: v.Func}
	case v.Var == nil:
		return &tree.Const{Typed: typed, Bits: v.Bits}
	}
	whole := tree.Typed{Pos: pos, T: v.Var.Type, Place: true}
	var x tree.Expr = &tree.VarRef{Typed: whole, Var: v.Var}
	if v.Bits != 0 {
		x = &tree.View{Typed: whole, X: x, Offset: int64(v.Bits)}
	}
	if t.IsAddress() {
		return &tree.Addr{Typed: typed, X: x}
	}
	return &tree.Convert{Typed: typed, X: &tree.Addr{Typed: tree.Typed{Pos: pos, T: types.PointerTo(whole.T)}, X: x}}
}

// run is one evaluation. It ends early by panicking, with failure set.
type run struct {
	*Evaluator
	pos     source.Pos
	steps   int
	failure *Failure

	// variables gives each variable's address in the innermost call that has it.
	// The bindings that calls have replaced wait in shadowed.
	variables map[*tree.Var]binding
	shadowed  []binding
	statics   map[*tree.Var]*object
	functions map[*tree.Func]*object

	calls []source.Pos
	// result is where the current function puts a composite, and returned is its scalar result.
	result   place
	returned value
	// target is the label that a jump is looking for.
	target *tree.Label
}

func (r *run) catch(failure **Failure) {
	if r.failure != nil {
		*failure, _ = recover().(*Failure)
	}
}

// fail returns the value to panic with.
func (r *run) fail(format string, args ...any) *Failure {
	r.failure = &Failure{Pos: r.pos, format: format, args: args}
	for i := len(r.calls) - 1; i >= 0; i-- {
		r.failure.Calls = append(r.failure.Calls, r.calls[i])
	}
	return r.failure
}

func (r *run) exceed(format string, args ...any) *Failure {
	r.fail(format, args...).Limit = true
	return r.failure
}

// step accounts for the evaluation of one node.
func (r *run) step(n tree.Node) {
	r.pos = n.Position()
	r.spend(1)
}

func (r *run) spend(steps int) {
	const checkEvery = 1 << 14
	before := r.steps
	if r.steps += steps; r.steps/checkEvery == before/checkEvery {
		return
	}
	if r.steps >= MaxSteps {
		panic(r.exceed("evaluating it takes more than %d steps", MaxSteps))
	}
	if err := r.Context.Err(); err != nil {
		panic(r.exceed("evaluation stopped: %v", err))
	}
}
