// Package opt turns lowered code into the optimised SSA form that the back end
// starts from, and records the reason for each decision that a user can see.
//
// On device code it aims to decide as nvcc and ptxas do, not merely well: what
// is inlined and unrolled, which arrays leave memory and which products are
// fused decide registers, frames, times and even results. Host code takes a
// shorter way through the same passes.
//
// passes.go lists the passes, and function.go has the tools that they edit by.
//
//	SSA form    locals, promote, unpin, copies, lookups; cells builds the phis
//	values      simplify drives algebra, compare, address and flow, which ask bounds
//	calls       tailcalls, inline, convention, frame
//	memory      alias; loads, carry, dead; vectors, which asks intervals
//	loops       loops shapes them; induction, ranges and size measure them;
//	            unroll, hoist, closed, unswitch, strides and widen change them, with clone
//	last steps  divide, chains, contract, sink
//	reasons     journal records them, and report words them
package opt

import (
	"context"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// Level says how much of the optimiser runs.
type Level uint8

// The levels.
const (
	// Full is nvcc's default.
	Full Level = iota
	// PTXOnly leaves out what ptxas does and nvcc does not, as -Xptxas -O0 does.
	PTXOnly
	// Debug is -G: scalars go to registers, and only what must be is inlined.
	Debug
	// Reference changes nothing but the order of blocks. Tests compare the others with it.
	Reference
)

// Options control one run. The zero value optimises fully for the oldest boards.
type Options struct {
	Level Level
	// Capability is the compute capability, such as 86.
	Capability int
	// NoFMA is -fmad=false.
	NoFMA bool
	// After, if set, sees each function after each pass that Passes names.
	After func(pass string, f *ir.Func)
	// Verify checks the IR after every pass.
	Verify bool
}

// Result explains a run.
type Result struct {
	// Reports has an entry for each device function that is left. It covers the
	// code inlined into the function, but not the functions that it still calls.
	Reports map[*ir.Func]*Report
	// Diagnostics holds an error if the module cannot be used.
	Diagnostics diag.List
}

// Report explains one function.
type Report struct {
	Remarks []diag.Remark
	// Variables lists the user's locals, and any temporary that stays in memory.
	Variables []Variable
}

// Variable says what became of a local.
type Variable struct {
	// Var is what Value.Holds or Func.Locals names.
	Var  *ir.Var
	Home Home
	// SharesWith lists the variables whose names the values of this one bear.
	SharesWith []*ir.Var
	// Cause and At say what keeps a variable in memory, and where.
	Cause Cause
	At    source.Pos
}

// Home is where a variable lives.
type Home uint8

// The homes.
const (
	Gone Home = iota // never needed, or folded into other values
	Registers
	Memory
)

// Cause is a reason for staying in local memory.
type Cause string

// The causes.
const (
	RunTimeIndex Cause = "run-time index"
	AddressTaken Cause = "address taken"
	PassedToCall Cause = "call"
	DebugBuild   Cause = "debug build"
	// The compiler makes variables of its own for these.
	PrintfArguments Cause = "printf"
	AngleReduction  Cause = "maths library"
)

// The limits on the size of one function, and of a module, after inlining and unrolling.
const (
	MaxInstructions       = 400_000
	MaxModuleInstructions = 2_000_000
)

// Run optimises m in place, and leaves each function's blocks in execution
// order. A device module loses the functions that no kernel can reach. The
// error is the context's.
func Run(ctx context.Context, m *ir.Module, options Options) (*Result, error) {
	u := newUnit(ctx, m, options)
	if err := u.optimise(); err != nil {
		return nil, err
	}
	return &Result{Reports: u.reports(), Diagnostics: u.diagnostics}, nil
}
