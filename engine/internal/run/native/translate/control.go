package translate

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
)

// Blocks are laid out in the order in which a warp prefers them. Lanes that cannot
// run their next block at once are parked: their bits are put in a word of the
// frame, and their values merged into its phis. Control then goes to the first
// place where lanes may be parked, which picks them up, or passes on if there are none.

// place is the code of one shape.Place.
type place struct {
	label lir.Label
	// parked is the word for the lanes that wait here. There is none where all lanes
	// meet, since they are then known.
	parked *lir.Mem
	// mask holds the lanes that come straight here.
	mask    num
	arrived bool
	// brief marks a place whose lanes, if it has any, run it as soon as they are known.
	brief bool
	// leaves marks a kernel's block that does nothing but return.
	leaves bool

	// These are for a loop's header. turns counts those of a loop that may be a spin.
	top   lir.Label
	turns lir.Reg
}

// function translates the body of an activation, and returns its result.
func (t *translator) function(a *activation) *form {
	t.frame = a
	t.prepare(a)
	a.places[0].mask = t.mask
	var open []*analysis.Loop
	for i, b := range a.Order {
		t.enter(i)
		if l := a.Headed(b); l != nil {
			t.beginLoop(i, l)
			open = append(open, l)
		}
		t.countRun(i)
		t.body(i, b)
		for len(open) > 0 && !open[len(open)-1].Contains(a.blockAt(i+1)) {
			t.EndLoop()
			open = open[:len(open)-1]
		}
	}
	t.Bind(a.places[len(a.Order)].label)
	if a.entered.reg != 0 {
		t.Keep(a.entered.reg)
	}
	t.frame, t.value, t.mask = a.caller, a.call, a.entered
	return a.result
}

// blockAt returns the block at a place, or nil for the return.
func (a *activation) blockAt(i int) *ir.Block {
	if i == len(a.Order) {
		return nil
	}
	return a.Order[i]
}

func (t *translator) prepare(a *activation) {
	a.places = make([]place, len(a.Places))
	for i := range a.places {
		p, b := &a.places[i], a.blockAt(i)
		p.label = t.NewLabel()
		if b == nil {
			break
		}
		p.leaves = t.mayLeave() && b.Values[0].Op == ir.OpReturn
		if a.Places[i].Waits && (p.leaves || !a.Places[i].Converged()) {
			if p.brief = !p.leaves && a.followsOn(b); !p.brief {
				p.parked = new(t.Reserve(wordBytes))
			}
		}
		for _, phi := range b.Phis() {
			a.entries[phi.ID] = t.newVariable(phi.Type, a.Of(phi), t.registersFor(i))
			a.entries[phi.ID].raw = phi.Type == ir.F32 && !a.exacting[phi.ID]
			a.forms[phi.ID] = a.entries[phi.ID]
		}
		if l := a.Keeper(b); l != nil {
			for _, v := range b.Values {
				if slices.ContainsFunc(a.uses.Of(v), func(use analysis.Use) bool { return !l.Contains(use.Block()) }) {
					a.escaping[l] = append(a.escaping[l], v)
				}
			}
		}
	}
	if a.dispatch != nil {
		a.result = a.dispatch.result
	} else if a.Func.Result != ir.Void {
		a.result = t.newVariable(a.Func.Result, a.Result, t.registersFor(len(a.Order)))
	}
	if a.caller != nil {
		a.caller.forms[a.call.ID] = a.result
	}
}

// followsOn reports whether a block is entered only from the one before it, in the same turn of any loop.
func (a *activation) followsOn(b *ir.Block) bool {
	return len(b.Preds) == 1 && a.Forest.Index(b.Preds[0])+1 == a.Forest.Index(b) && a.Forest.Of(b.Preds[0]) == a.Forest.Of(b) && !a.Tangled(b)
}

func (t *translator) registersFor(i int) func(lir.Class) lir.Reg {
	if b := t.frame.blockAt(i); t.frame.Places[i].Waits || b != nil && t.frame.Tangled(b) {
		return t.NewMerged
	}
	return t.NewReg
}

// enter binds a place, and finds the lanes that are to run it.
func (t *translator) enter(i int) {
	a := t.frame
	p, others := &a.places[i], a.Places[i].Others
	t.Bind(p.label)
	switch {
	case p.parked != nil:
		t.mask = t.load(wordBytes, *p.parked)
		next := len(a.Order)
		if len(others) > 0 {
			next = others[0]
		}
		t.branch(lir.Eq, wordBytes, t.mask, fixed(0), a.places[next].label)
		t.WriteImm(wordBytes, *p.parked, 0)
	case p.brief:
		t.mask = p.mask
		t.branch(lir.Eq, wordBytes, t.mask, fixed(0), a.places[others[0]].label)
	case len(others) == 0:
		t.mask = a.entered
	default:
		t.mask = p.mask
	}
}

// patience is how many turns a loop that polls memory may take before Go looks for a spin.
const patience = 64

func (t *translator) beginLoop(i int, l *analysis.Loop) {
	a := t.frame
	p, tangled := &a.places[i], a.Tangled(l.Header)
	var carried []lir.Copy
	for _, phi := range l.Header.Phis() {
		if entry := a.entries[phi.ID]; !tangled {
			a.forms[phi.ID] = t.newVariable(phi.Type, entry.Shape, t.NewReg)
			a.forms[phi.ID].raw = entry.raw
			carried = append(carried, t.copies(a.forms[phi.ID], entry)...)
		}
	}
	if a.carriesMask(l) {
		p.mask = held(t.NewReg(lir.Scalar))
		carried = append(carried, lir.Copy{To: p.mask.reg, From: t.reg(t.mask)})
		t.mask = p.mask
	}
	if t.launch != nil && polls(a.Forest, l) {
		p.turns = t.NewReg(lir.Scalar)
		carried = append(carried, lir.Copy{To: p.turns, From: t.Int(0)})
	}
	p.top, t.value = t.NewLabel(), a.sequences[i][0]
	t.BeginLoop(p.top, tangled, carried...)
	length := 0
	for _, b := range l.Blocks {
		length += len(b.Values)
	}
	t.burn(length)
	if p.turns != 0 {
		t.exitIf(lir.GeU, wordBytes, held(p.turns), fixed(patience), Spin)
	}
}

// carriesMask reports whether the lanes at a loop's header may be others than those that entered by it.
func (a *activation) carriesMask(l *analysis.Loop) bool {
	return a.Keeper(l.Header) == l || l.Irreducible && !a.Places[a.Forest.Index(l.Header)].Converged()
}

func (t *translator) burn(fuel int) {
	t.aside(func(l lir.Label) { t.Emit(lir.Instr{Op: lir.Burn, Imm: int64(fuel), Label: l}) }, func(lir.Label) { t.exit(Refuel) })
}

func (t *translator) body(i int, b *ir.Block) {
	a, end := t.frame, b.Terminator()
	values := a.sequences[i][:len(a.sequences[i])-1]
	var test *ir.Value
	var exits [2]bool
	if t.launch != nil {
		exits = t.launch.Exits[end]
	}
	if n := len(values) - 1; n >= 0 && exits == [2]bool{} && end.Op == ir.OpBranch && end.Args[0] == values[n] && t.fuses(values[n]) && !a.Places[i].Diverges {
		test, values = values[n], values[:n]
	}
	a.stepStart = int32(len(b.Phis()))
	a.position = a.stepStart
	for _, v := range values {
		t.operation(v)
		a.position++
	}
	if t.value, a.position = end, int32(len(b.Values)-1); end.Op != ir.OpUnreachable {
		t.leaveExits(exits)
		t.endStep()
	}
	if end.Op == ir.OpReturn && t.mayLeave() {
		t.leave()
	}
	switch targets := a.Targets(i); {
	case end.Op == ir.OpUnreachable:
		t.exit(Step)
		t.Jump(a.places[len(a.Order)].label)
	case a.Places[i].Diverges:
		t.diverge(i, targets)
	case end.Op == ir.OpBranch:
		t.choose(i, targets, test)
	default:
		t.follow(i, targets[0])
	}
}

// leaveExits hands the block to Go if lanes are about to take an exit, since barriers must not then wait for them.
func (t *translator) leaveExits(exits [2]bool) {
	if exits[0] {
		t.exitIf(lir.Ne, wordBytes, t.among(t.arg(0)), fixed(0), Adopt)
	}
	if exits[1] {
		t.exitIf(lir.Ne, wordBytes, t.among(t.arg(0)), t.mask, Adopt)
	}
}

// fuses reports whether a comparison can be made by the branch that uses it.
func (t *translator) fuses(v *ir.Value) bool {
	return v.Op >= ir.OpEq && v.Op <= ir.OpLeU && len(t.frame.uses.Of(v)) == 1 && t.frame.Of(v).Uniform()
}

// choose ends a block at which all lanes go the same way.
func (t *translator) choose(i int, targets []int, test *ir.Value) {
	var x, y num
	cond, size := lir.Ne, wordBytes
	if test == nil {
		x = t.arg(0).scalars[0]
	} else {
		operand := func(i int) num { return t.absolute(t.frame.seen(test.Args[i], test.Block)).scalars[0] }
		cond, size, x, y = conditions[test.Op], sizeOf(test.Args[0].Type), operand(0), operand(1)
	}
	away, on := targets[0], targets[1]
	if away <= i || away == i+1 && on > i {
		away, on, cond = on, away, cond.Not()
	}
	if t.bare(i, away) {
		t.arrive(away, t.mask)
		t.branch(cond, size, x, y, t.frame.places[away].label)
		t.follow(i, on)
		return
	}
	edge := t.NewLabel()
	t.branch(cond, size, x, y, edge)
	t.follow(i, on)
	t.Bind(edge)
	t.follow(i, away)
}
