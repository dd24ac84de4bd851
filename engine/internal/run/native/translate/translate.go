// Package translate turns kernels and host functions into lir.
//
// A warp's code works on all its lanes at once, under a mask, and mirrors package
// emu step for step. It holds only the common path of each operation. For anything
// else it exits to Go, which either runs that one operation and resumes it, or
// reads the warps' values and lets emu finish the block.
package translate

import (
	"cmp"
	"slices"
	"unsafe"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
)

type translator struct {
	*lir.Func
	program *Program
	block   *shape.Block
	// launch is nil for host code, and host for a kernel.
	launch  *emu.Launch
	host    *emu.Host
	options Options
	// lenient says that unset values are not sought.
	lenient bool
	// watching says that races are sought.
	watching bool
	windows  []*window
	// rising is the pattern 0, 1, 2 and so on.
	rising *shape.Pattern
	// lanes is how many a vector has.
	lanes int
	// terse leaves out second chances, to keep a huge kernel quick to translate.
	terse bool
	rates map[rateKey]*rate
	// shared and local hold the addresses of those memories.
	shared, local lir.Reg

	frame *activation
	// mask holds the running lanes, of which there is at least one.
	mask num
	// value is the operation in hand. Its labels are made when first asked for.
	value                *ir.Value
	slowLabel, missLabel lir.Label
}

func newProgram(unit *lir.Unit) *Program {
	return &Program{Unit: unit, ContextBytes: int(unsafe.Sizeof(context)), Sites: []*Site{{Reason: Finished}}}
}

func (p *Program) newTranslator(block *shape.Block, fixedBytes int) *translator {
	perPart := p.Unit.VectorBytes / wordBytes
	return &translator{
		Func: p.Unit.NewFunc(fixedBytes), program: p, block: block, lanes: (block.Lanes + perPart - 1) / perPart * perPart, windows: []*window{nil},
		rising: block.Pattern(ir.I32, func(lane int) int64 { return int64(lane) }),
	}
}

// assemble has the target encode the function, and tells the sites from first on where its values are.
func (t *translator) assemble(target lir.Target, first int) (frameBytes int) {
	layout := t.Allocate(target)
	for _, site := range t.program.Sites[first:] {
		site.layout, site.held = layout, cmp.Or(layout.Exits[site.number], &lir.Holdings{})
	}
	return layout.FrameBytes
}

// An activation is the translation of one shape.Frame.
type activation struct {
	*shape.Frame
	vectorBytes int
	windows     []*window
	caller      *activation
	// call is the caller's operation, and entered the lanes that make it.
	call *ir.Value
	// dispatch is nil unless that is through a pointer.
	dispatch *dispatch
	entered  num
	args     []*form
	uses     *analysis.UseLists
	// sequences holds the values of each place in the order in which emu runs them.
	sequences [][]*ir.Value
	// These four are by value ID. A phi is assigned in its entry, which a loop's header
	// copies. Lanes that leave an uneven loop put what they still need in kept.
	forms, entries, kept []*form
	exacting             []bool
	result               *form
	places               []place
	// fetched holds the lanes of loads that an earlier one has read.
	fetched map[*ir.Value]vec
	// irregular counts the accesses with varying addresses in each loop, and under nil outside all.
	irregular map[*analysis.Loop]int
	// escaping lists the values that each loop must keep.
	escaping map[*analysis.Loop][]*ir.Value
	// position is that of the value in hand in its block, and stepStart where the step of the path began.
	position, stepStart int32
	routine             *emu.Routine
	early               map[*ir.Var]*ir.Value
}

func (t *translator) activate(frame *shape.Frame, args []*form) *activation {
	n, uses := frame.Func.NumValues(), analysis.Uses(frame.Func)
	a := &activation{
		Frame: frame, vectorBytes: t.VectorBytes, windows: t.windows, caller: t.frame, call: t.value, entered: t.mask, args: args, uses: uses,
		forms: make([]*form, n), entries: make([]*form, n), kept: make([]*form, n), exacting: exacting(frame.Func, uses),
		escaping: map[*analysis.Loop][]*ir.Value{}, fetched: map[*ir.Value]vec{}, irregular: map[*analysis.Loop]int{},
	}
	if a.early = a.declaredEarly(); t.host != nil {
		a.routine = t.host.Routine(frame.Func)
	} else {
		a.routine = t.launch.Routine(frame.Func)
	}
	a.sequences = a.routine.Sequences
	return a
}

// seen returns the form of a value in a block that uses it, or nil if it has none yet.
func (a *activation) seen(v *ir.Value, in *ir.Block) *form {
	switch {
	case v.Op == ir.OpParam:
		return a.args[v.Imm]
	case v.IsLeaf():
		s := a.Of(v)
		return &form{Shape: s, t: v.Type, scalars: []num{fixed(int64(s.Low))}}
	case a.Escapes(v, in):
		return a.kept[v.ID]
	}
	return a.forms[v.ID]
}

func (t *translator) arg(i int) *form { return t.frame.seen(t.value.Args[i], t.value.Block) }

func (t *translator) args() []*form {
	args := make([]*form, len(t.value.Args))
	for i := range args {
		args[i] = t.arg(i)
	}
	return args
}

func (t *translator) keepArgs() {
	for i := range t.value.Args {
		t.keep(t.arg(i))
	}
}

func (t *translator) newSite(reason Reason) *Site {
	site := &Site{Reason: reason, Value: t.value, number: int64(len(t.program.Sites)), frame: t.frame, mask: t.mask}
	if t.frame != nil {
		site.Func = t.frame.Func
	}
	t.program.Sites = append(t.program.Sites, site)
	return site
}

// exit returns to Go, just before the operation in hand.
func (t *translator) exit(reason Reason) *Site {
	site := t.newSite(reason)
	t.Emit(lir.Instr{Op: lir.Exit, Imm: site.number})
	if t.keepState(); reason == Step {
		site.args = t.args()
	}
	return site
}

// keepState makes readable what Go needs, and later code may not.
func (t *translator) keepState() {
	if t.mask.reg != 0 {
		t.Keep(t.mask.reg)
	}
	if t.value == nil {
		return
	}
	for i := range t.value.Args {
		// A comparison that its branch makes has no form.
		if f := t.arg(i); f != nil {
			t.keep(f)
		}
	}
}

// aside emits a test, and out of the way what is to be done if it branches.
func (t *translator) aside(test func(lir.Label), body func(back lir.Label)) {
	away, back, cold := t.NewLabel(), t.NewLabel(), t.Cold
	test(away)
	t.Jump(back)
	t.Cold = true
	t.Bind(away)
	body(back)
	t.Jump(back)
	t.Cold = cold
	t.Bind(back)
}

// exitIf returns to Go if a cond b holds.
func (t *translator) exitIf(cond lir.Cond, size int, a, b num, reason Reason) {
	t.aside(func(l lir.Label) { t.branch(cond, size, a, b, l) }, func(lir.Label) { t.exit(reason) })
}

// slow returns where to go, before anything has been changed, to have Go run the operation in hand.
func (t *translator) slow() lir.Label {
	if t.slowLabel == 0 {
		t.slowLabel = t.NewLabel()
	}
	return t.slowLabel
}

// miss returns where to go if a linear access is not right for all lanes, though it may be for those running.
func (t *translator) miss() lir.Label {
	if t.missLabel == 0 {
		t.missLabel = t.NewLabel()
	}
	return t.missLabel
}

// operation translates a value that is neither a phi nor a terminator.
func (t *translator) operation(v *ir.Value) {
	t.value, t.slowLabel, t.missLabel = v, 0, 0
	results, ok := t.lower(v)
	switch {
	case !ok:
		results = t.variables(v, nil)
		t.assign(t.step(results))
	case t.slowLabel != 0 || t.missLabel != 0:
		results = t.rejoin(v, results)
	}
	// Go would still read an argument that this code has had no need of.
	if v.Op == ir.OpStore {
		t.keep(t.arg(0))
	} else if !v.Op.Is(ir.Arithmetic) {
		t.keepArgs()
	}
	if v.Type == ir.Void || len(results) == 0 {
		return
	}
	// A site may hold the results, and needs them as they are.
	settled := make([]*form, len(results))
	for i, f := range results {
		settled[i] = t.settle(v, f)
	}
	if t.frame.forms[v.ID] = settled[0]; len(settled) > 1 {
		t.frame.forms[v.ID] = &form{Shape: settled[0].Shape, t: v.Type, elements: settled}
	}
}

// settle gives a result the form that its shape calls for.
func (t *translator) settle(v *ir.Value, f *form) *form {
	s := t.frame.Of(v)
	switch {
	case t.frame.Tangled(v.Block):
		variable := t.newVariable(v.Type, s, t.NewMerged)
		variable.raw = f.raw
		t.assign(t.merged(variable, f, &lanes{num: t.mask}))
		return variable
	case s.Varies && !f.Varies && f.t == ir.I1:
		f = laneBits(t.bits(f))
	case s.Varies && !f.Varies:
		f = &form{t: f.t, parts: t.vector(f), size: sizeOf(f.t), raw: f.raw}
	case !s.Varies && f.Varies && f.t == ir.I1:
		f = uniform(ir.I1, t.calc(lir.And, wordBytes, t.bits(f), fixed(1)))
	case !s.Varies && f.Varies:
		f = t.fromBits(f.t, t.first(f.size, t.vector(t.exact(f))))
	case f.Shape != s:
		f = new(*f)
	}
	f.Shape = s
	return f
}

// variables returns registers for an operation's results, laid out like those given, if any.
func (t *translator) variables(v *ir.Value, like []*form) (variables []*form) {
	for _, f := range like {
		variable := t.newVariable(f.t, f.Shape, t.NewReg)
		variable.raw = f.raw
		for p := range variable.parts {
			if len(f.parts) == len(variable.parts) && v.Op == ir.OpLoad && !t.private(v) {
				variable.parts[p] = variable.parts[slices.Index(f.parts, f.parts[p])]
			}
		}
		variables = append(variables, variable)
	}
	if like == nil && v.Type != ir.Void {
		for range elements(v) {
			variables = append(variables, t.newVariable(v.Type, t.frame.Of(v), t.NewReg))
		}
	}
	return variables
}

func elements(v *ir.Value) int {
	if v.Op == ir.OpLoad {
		return int(v.Count)
	}
	return 1
}

// step has Go run the operation in hand, and returns the moves that fetch its results.
func (t *translator) step(results []*form) (copies []lir.Copy) {
	t.exit(Step).results = results
	for e, f := range results {
		row := inContext(&context.Results[e])
		if f.parts == nil {
			copies = append(copies, lir.Copy{To: f.scalars[0].reg, From: t.Cell(row)})
		}
		for p, r := range f.parts {
			if slices.Index(f.parts, r) == p {
				copies = append(copies, lir.Copy{To: r, From: t.VectorCell(row.Plus(p * t.VectorBytes))})
			}
		}
	}
	return copies
}

// rejoin adds the other ways of doing an operation to the one just emitted.
func (t *translator) rejoin(v *ir.Value, results []*form) []*form {
	variables, done := t.variables(v, append([]*form{}, results...)), t.NewLabel()
	deliver := func(results []*form) {
		var copies []lir.Copy
		for i, f := range results {
			copies = append(copies, t.copies(variables[i], f)...)
		}
		t.Jump(done, copies...)
	}
	deliver(results)
	t.Cold = true
	if t.missLabel != 0 {
		t.Bind(t.missLabel)
		repeats := slices.ContainsFunc(variables, func(f *form) bool { return len(slices.Compact(slices.Sorted(slices.Values(f.parts)))) < len(f.parts) })
		switch {
		case t.terse || repeats || t.arg(0).Uniform() || t.missesAlike() || !t.gatherable(v):
			t.Jump(t.slow())
		case t.mayLieApart(v):
			results := t.move(v, t.locateApart(v))
			if t.logged(v) {
				t.logApart(v)
			}
			deliver(results)
		default:
			deliver(t.access(v, t.locateLanes(v), nil))
		}
	}
	if t.slowLabel != 0 {
		t.Bind(t.slowLabel)
		t.Jump(done, t.step(variables)...)
	}
	t.Cold = false
	t.Bind(done)
	return variables
}

// missesAlike reports whether the lanes of a linear access that has missed would miss one by one too: they all run, and lie in one window.
func (t *translator) missesAlike() bool { return t.full() && t.arg(0).Window != 0 && !t.arg(0).Varies }

func one(f *form) ([]*form, bool) { return []*form{f}, f != nil }

// lower emits the common path of an operation, or reports that it has none.
func (t *translator) lower(v *ir.Value) (results []*form, ok bool) {
	switch op := v.Op; {
	case op.Is(ir.Arithmetic):
		args := t.args()
		for i := range args {
			if t.frame.exacting[v.ID] {
				args[i] = t.exact(args[i])
			}
		}
		return one(t.arithmetic(v.Operation, t.frame.Of(v), args...))
	case op == ir.OpExtract:
		if f := t.arg(0); f.elements != nil {
			return one(f.elements[v.Imm])
		}
		return one(t.arg(0))
	case op.Is(ir.Access) && op != ir.OpCheckBounds:
		return t.memoryOp(v)
	case op == ir.OpCheckBounds:
		t.checkBounds(v)
		return nil, true
	case op == ir.OpMaybeUnset:
		if unset := t.arg(1); !t.lenient && (t.host == nil || t.host.Judged(t.frame.Func, v)) && (!unset.Constant() || unset.Low != 0) {
			t.exitIf(lir.Meets, wordBytes, t.bits(unset), t.mask, Step)
		}
		return one(t.arg(0))
	case t.host != nil:
		return t.hostOp(v)
	}
	return t.deviceOp(v)
}

func (t *translator) checkBounds(v *ir.Value) {
	offset, last := t.arg(0), v.LastOffset()
	switch {
	case offset.Within(0, last):
	case last < 0 || last > shape.Any(offset.t).Greatest:
		t.exit(Step)
	case offset.Uniform():
		t.branch(lir.GtU, sizeOf(offset.t), offset.scalars[0], fixed(last), t.slow())
	default:
		t.slowIfAny(t.compute(ir.OpLtU, ir.I1, constant(offset.t, uint64(last)), offset))
	}
}
