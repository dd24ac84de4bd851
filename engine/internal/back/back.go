// Package back takes optimised device code to machine code, and describes the
// result: registers, frames, spills, and what became of each variable.
//
// For each function, callees first, budget.go finds the limit on its registers,
// fit.go takes it through isel, sched and regalloc until it keeps to that, and
// frame.go adds up its stack. Then describe.go and variables.go explain each kernel,
// and limits.go refuses what the device cannot hold.
package back

import (
	"context"
	"fmt"
	"slices"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/back/opt"
	"warpbook/engine/internal/back/regalloc"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
)

// Options shape the machine code.
type Options struct {
	Device *devices.Device
	// MaxRegisters is -maxrregcount, or zero.
	MaxRegisters int
	// Plain keeps the source's order and combines nothing, as -G and -Xptxas -O0 do.
	Plain bool
	// Unscheduled selects instructions fully but hides no latency, as -Xptxas -O1 does.
	Unscheduled bool
	// Verify proves each allocation right, and checks the IR that results.
	Verify bool
}

// Code is the machine code of a module.
type Code struct {
	// Funcs has an entry for each function of the module that has a body.
	Funcs map[*ir.Func]*mir.Func
	// Kernels has one for each kernel.
	Kernels     map[*ir.Func]*profile.Kernel
	Diagnostics diag.List
}

// A function is one finished function.
type function struct {
	regalloc.Allocation
	limit limit
	// wanted is how many registers it would take to spill nothing.
	wanted int
	frame  profile.Frame
	// calleeBytes is the deepest chain of the callees' frames that are merged into its own.
	calleeBytes int
	recursive   bool
	// pressure is the general registers taken at each instruction.
	pressure []int
}

type builder struct {
	Options
	module  *ir.Module
	reports map[*ir.Func]*opt.Report
	limits  map[*ir.Func]limit
	// done holds nil for a function whose callees are still being built.
	done  map[*ir.Func]*function
	diags diag.List
}

// Build makes machine code for m, and rewrites m to be that code in the form
// that the executors run.
func Build(ctx context.Context, m *ir.Module, reports map[*ir.Func]*opt.Report, options Options) (*Code, error) {
	b := &builder{Options: options, module: m, reports: reports, limits: map[*ir.Func]limit{}, done: map[*ir.Func]*function{}}
	b.findLimits()
	b.checkConstants()
	code := &Code{Funcs: map[*ir.Func]*mir.Func{}, Kernels: map[*ir.Func]*profile.Kernel{}}
	for _, f := range m.Funcs {
		if len(f.Blocks) == 0 {
			continue
		}
		if err := b.build(ctx, f); err != nil {
			return nil, err
		}
		code.Funcs[f] = b.done[f].Func
	}
	for _, f := range m.Funcs {
		if f.Kernel && len(f.Blocks) > 0 {
			code.Kernels[f] = b.describe(f)
		}
	}
	code.Diagnostics = b.diags
	return code, nil
}

// build compiles f after its callees, whose registers lie above those that f keeps across a call.
func (b *builder) build(ctx context.Context, f *ir.Func) error {
	if _, started := b.done[f]; started {
		return nil
	}
	b.done[f] = nil
	for _, callee := range b.module.Reach(f).Funcs[1:] {
		if err := b.build(ctx, callee); err != nil {
			return err
		}
	}
	lim, ok := b.limits[f]
	if !ok {
		lim = b.deviceLimit()
	}
	code, wanted := b.compact(f, lim)
	file := b.file(lim.registers)
	allocation, err := b.fit(ctx, code, wanted, lim)
	if err == nil && b.Verify {
		err = regalloc.Check(allocation, file)
	}
	if err != nil {
		return err
	}
	built := &function{Allocation: allocation, limit: lim, wanted: wanted}
	if b.stack(built); built.recursive {
		built.SaveOnStack(file)
	}
	built.Executable(built.SlotWords)
	built.frame, built.pressure = frameOf(built.Func), built.Pressure()
	b.done[f] = built
	if b.Verify {
		if err := f.Verify(); err != nil {
			return fmt.Errorf("after allocation: %w", err)
		}
	}
	return nil
}

// recursiveCallRegisters is what a call may overwrite when its callee is not
// known, or not yet built: the part of the file that the ABI leaves unsaved.
const recursiveCallRegisters = 16

func (b *builder) callRegisters(call *ir.Value) int {
	if callee := b.done[call.Func]; callee != nil {
		// The arguments are already counted, in the caller.
		return max(slices.Max(callee.pressure)-len(call.Args), 0) + regalloc.ReturnAddressWords
	}
	return recursiveCallRegisters
}
