package opt

import (
	"context"
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// A pass leaves its function in execution order, with every replacement applied.
type pass struct {
	name string
	run  func(*function)
	in   pipeline
}

// A pipeline is a set of ways through the passes.
type pipeline uint8

const (
	full      pipeline = 1 << Full
	ptxOnly   pipeline = 1 << PTXOnly
	debug     pipeline = 1 << Debug
	reference pipeline = 1 << Reference
	host               = reference << 1

	device     = full | ptxOnly
	optimising = device | host
)

// earlyPasses run on each function before it is inlined anywhere. They are a
// function because the inliner runs them on callees.
func earlyPasses() []pass {
	return []pass{
		{"lower", (*function).order, optimising | debug | reference},
		{"ssa", (*function).promoteLocals, optimising | debug},
		{"tailcalls", (*function).loopTailCalls, device},
		{"inline", (*function).inlineCalls, optimising | debug},
	}
}

// latePasses run on the functions that are left.
var latePasses = []pass{
	{"loads", (*function).reuseLoads, optimising},
	{"rotate", (*function).rotateLoops, optimising},
	{"unroll", (*function).unrollAsNVCC, device},
	{"reunroll", (*function).unrollAsPtxas, full},
	{"hoist", (*function).hoistInvariants, optimising},
	{"carry", (*function).carryLoads, device},
	{"unswitch", (*function).unswitchLoops, device},
	{"strides", (*function).reduceStrides, device},
	{"widen", (*function).unrollPartly, device},
	{"frame", (*function).completeFrame, device | debug},
	{"lookups", (*function).promoteLookups, full},
	{"copies", (*function).expandCopies, optimising},
	{"divisions", (*function).expandDivisions, optimising},
	{"memory", (*function).tidyMemory, optimising},
	{"spaces", (*function).inferSpaces, device | debug},
	{"vectors", (*function).vectorise, device},
	{"chains", (*function).chainAddresses, device},
	{"fma", (*function).contract, device},
	{"sink", (*function).sink, device},
	{"finish", (*function).finish, optimising | debug},
}

// Passes names the passes of a device build, in order. The first is "lower",
// which shows the code as it arrives.
func Passes() []string {
	var names []string
	for _, p := range slices.Concat(earlyPasses(), latePasses) {
		names = append(names, p.name)
	}
	return names
}

// A unit is one run over a module.
type unit struct {
	Options
	ctx         context.Context
	module      *ir.Module
	pipeline    pipeline
	functions   map[*ir.Func]*function
	diagnostics diag.List
	// original maps the copy of a local that inlining made to the user's variable.
	original map[*ir.Var]*ir.Var
	// nested marks the copies made for a call that was once indirect. Only such a
	// call can put an inlined body inside another copy of itself.
	nested map[*ir.Var]bool
	// causes holds the reason for each variable that a pass adds to a frame.
	causes map[*ir.Var]Cause
	// wide holds the variables that vector accesses need aligned.
	wide map[*ir.Var]bool

	running      string // the pass and the function, for a report of our own bug
	steps        int
	instructions int
}

// stop is the panic that abandons a run. Without an error, a diagnostic says why.
type stop struct{ err error }

func newUnit(ctx context.Context, m *ir.Module, options Options) *unit {
	u := &unit{
		Options: options, ctx: ctx, module: m, pipeline: 1 << options.Level,
		functions: map[*ir.Func]*function{}, original: map[*ir.Var]*ir.Var{}, nested: map[*ir.Var]bool{},
		causes: map[*ir.Var]Cause{}, wide: map[*ir.Var]bool{},
	}
	if m.Host && options.Level != Reference {
		u.pipeline = host
	}
	return u
}

func (u *unit) optimise() (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case stop:
			err = failure.err
		default:
			u.diagnostics = append(u.diagnostics, &diag.Diagnostic{
				Severity: diag.Error, Kind: diag.Internal, Message: internalError(u.running, failure),
			})
		}
	}()
	if u.pipeline&(device|debug) != 0 {
		u.passInRegisters(u.reachable())
	}
	for _, f := range u.reachable() {
		f.runPasses(latePasses)
	}
	used := u.reachable()
	for _, f := range used {
		f.kept = true
	}
	// The runtime may look up any host function by name.
	u.module.Funcs = slices.DeleteFunc(u.module.Funcs, func(f *ir.Func) bool {
		return !u.module.Host && len(f.Blocks) > 0 && (u.functions[f] == nil || !u.functions[f].kept)
	})
	for _, f := range u.module.Funcs {
		if len(f.Blocks) > 0 && u.functions[f] == nil {
			analysis.Order(f)
		}
	}
	u.alignWideVariables(used)
	return nil
}

// reachable returns the functions that can still run, each past its early passes.
func (u *unit) reachable() []*function {
	var found []*function
	seen := map[*ir.Func]bool{}
	reach := func(f *ir.Func) {
		if f != nil && len(f.Blocks) > 0 && !seen[f] {
			seen[f] = true
			found = append(found, u.prepare(f))
		}
	}
	for _, f := range u.module.Funcs {
		if f.Kernel || u.module.Host && !f.System {
			reach(f)
		}
	}
	for _, v := range u.module.Vars {
		for _, r := range v.Relocs {
			reach(u.target(r))
		}
	}
	for i := 0; i < len(found); i++ { //nolint:intrange // The list grows on the way.
		for v := range found[i].Values {
			reach(v.Func)
			for _, arg := range v.Args {
				reach(arg.Func)
			}
		}
	}
	return found
}

// target returns this module's function for a relocation, which clones of it share.
func (u *unit) target(r ir.Reloc) *ir.Func {
	if r.Func == nil {
		return nil
	}
	return u.module.Func(r.Func.Symbol)
}

// prepare runs the early passes on code, once. Meeting it again on the way shows recursion.
func (u *unit) prepare(code *ir.Func) *function {
	f := u.functions[code]
	switch {
	case f == nil:
		f = newFunction(u, code)
		u.functions[code] = f
		outer := u.running
		f.runPasses(earlyPasses())
		f.prepared, u.running = true, outer
	case !f.prepared:
		f.recursive = true
	}
	return f
}

func (f *function) runPasses(passes []pass) {
	for _, p := range passes {
		if p.in&f.pipeline == 0 {
			continue
		}
		f.running = "pass " + p.name + " on " + f.Name
		f.checkContext()
		p.run(f)
		f.countInstructions()
		if f.unit.Verify {
			f.verify()
		}
		if f.After != nil {
			f.After(p.name, f.Func)
		}
	}
}

func (f *function) countInstructions() {
	now := size(f.Blocks)
	if f.unit.instructions, f.instructions = f.unit.instructions+now-f.instructions, now; f.unit.instructions > MaxModuleInstructions {
		f.diagnostics.Addf(diag.Error, diag.Limit, f.Func.Pos, "with '%s' inlined and unrolled, the program passes the limit of %d instructions",
			f.Name, MaxModuleInstructions).Helpf("unroll less, or build fewer kernels at once")
		panic(stop{})
	}
}

func (f *function) verify() {
	err := f.Func.Verify()
	if err == nil {
		err = analysis.CheckDominance(f.Func)
	}
	if err != nil {
		panic(err)
	}
}

func (u *unit) checkContext() {
	if err := u.ctx.Err(); err != nil {
		panic(stop{err})
	}
}

// step counts a small piece of work, and now and then looks at the context.
func (u *unit) step() {
	if u.steps++; u.steps%4096 == 0 {
		u.checkContext()
	}
}

func (f *function) tidyMemory() {
	f.mergeInlinedLocals()
	f.reuseLoads()
	f.dropOverwrittenStores()
}

func (f *function) finish() {
	f.mergeInlinedLocals()
	if f.pipeline == ptxOnly {
		// nvcc moves a volatile local to registers too late to fold anything through it.
		f.volatileInRegisters = true
		f.promoteOnce()
	}
	if f.shapeLoops(); f.pipeline != debug {
		f.dropDeadCode()
	}
	f.explainLoops()
}
