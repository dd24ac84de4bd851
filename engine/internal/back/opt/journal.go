package opt

import (
	"fmt"
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// A journal records what the passes decide about a device function, and about
// those inlined into it. Host code keeps none.
type journal struct {
	remarks orderedSet[remark]
	// variables holds the user's locals, under their original Vars.
	variables orderedSet[*ir.Var]
	// shares holds pairs of variables of which the first was given the second's value.
	shares     orderedSet[[2]*ir.Var]
	objections map[*ir.Var]objection
	fates      map[*ir.Var]fate
	// branches holds the places at which the user wrote a condition.
	branches orderedSet[source.Pos]
	removed  map[source.Pos]removal
	// explained holds the loops that have a remark.
	explained map[source.Pos]bool
	// written holds the places of the user's loops.
	written orderedSet[source.Pos]
}

type remark struct {
	topic                  diag.Topic
	pos                    source.Pos
	subject, message, help string
}

// A fate is a notable way in which a variable left memory.
type fate uint8

const (
	neverRead fate = iota + 1
	bySelects
	despiteVolatile
)

// A removal is a way in which a branch went.
type removal uint8

const (
	decided removal = iota + 1
	selected
	joined
	pointless
	constant
	unswitched
)

func (f *function) startJournal() {
	if f.onHost() {
		return
	}
	f.fates, f.removed, f.explained = map[*ir.Var]fate{}, map[source.Pos]removal{}, map[source.Pos]bool{}
	if f.System {
		return
	}
	for _, v := range f.Locals {
		if v.IsUsers() {
			f.variables.add(v)
		}
	}
	for _, pos := range f.Settled {
		f.branches.add(pos)
		f.removed[pos] = constant
	}
	loops := analysis.Loops(f.Func)
	for _, l := range loops.Loops {
		if l.Header.Loop != nil {
			f.written.add(l.Header.Loop.Pos)
		}
	}
	for _, b := range loops.Order {
		l := loops.Of(b)
		if len(b.Succs) == 2 && (l == nil || !exitsFrom(l, b) || b != l.Header && !slices.Contains(l.Latches, b)) {
			f.branches.add(b.Terminator().Pos)
		}
	}
}

// adopt takes over the record of a callee that is being inlined.
func (j *journal) adopt(callee *journal) {
	for _, r := range callee.remarks.items {
		j.remarks.add(r)
	}
	for _, v := range callee.variables.items {
		if j.variables.add(v) {
			j.fates[v] = callee.fates[v]
		}
	}
	for _, pos := range callee.written.items {
		j.written.add(pos)
		j.explained[pos] = j.explained[pos] || callee.explained[pos]
	}
	for _, pair := range callee.shares.items {
		j.shares.add(pair)
	}
	for _, pos := range callee.branches.items {
		if j.branches.add(pos) {
			j.removed[pos] = callee.removed[pos]
		}
	}
}

// hold records that a variable was given a value. A value bears one name, by
// preference an array's, which keeps it longer than a scalar in passing.
func (f *function) hold(v *ir.Value, variable *ir.Var) {
	switch {
	case v.IsLeaf() && (v.Op != ir.OpParam || f.Kernel) || v.Holds == variable || f.onHost() || !variable.IsUsers():
	case !v.Holds.IsUsers():
		v.Holds = variable
	case isArray(variable) && !isArray(v.Holds):
		f.shares.add([2]*ir.Var{v.Holds, variable})
		v.Holds = variable
	default:
		f.shares.add([2]*ir.Var{variable, v.Holds})
	}
}

// dissolve records that an operation is folded into its users. If it made an element of
// an array, that is now kept as the operands which have no name, or failing those as all.
func (f *function) dissolve(v *ir.Value) {
	unnamed := func(arg *ir.Value) bool { return !arg.IsLeaf() && !arg.Holds.IsUsers() }
	onlyUnnamed := slices.ContainsFunc(v.Args, unnamed)
	for _, arg := range v.Args {
		if isArray(v.Holds) && (unnamed(arg) || !onlyUnnamed) {
			f.hold(arg, v.Holds)
		}
	}
}

func isArray(v *ir.Var) bool { return v != nil && v.CType != nil && v.CType.Kind == ctype.Array }

func (f *function) noteLeavingMemory(l *local) {
	switch v := f.originalOf(l.Var); {
	case f.onHost():
	case !l.read:
		f.fates[v] = neverRead
	case l.indexed != nil:
		f.fates[v] = bySelects
	case l.volatile:
		f.fates[v] = despiteVolatile
	}
}

func (f *function) noteBranch(branch *ir.Value, how removal) {
	if f.branches.has[branch.Pos] && f.removed[branch.Pos] != decided && f.removed[branch.Pos] != unswitched {
		f.removed[branch.Pos] = how
	}
}

func (f *function) remarkOnCall(call *ir.Value, help, decision string) {
	if name := call.Func.Name; !f.onHost() && !call.Func.System && !f.System {
		f.remarks.add(remark{diag.Inlining, call.Pos, name, fmt.Sprintf("'%s' %s.", name, decision), help})
	}
}

func (f *function) remarkOnLoop(header *ir.Block, help, message string) {
	if header.Loop != nil && !f.onHost() && !header.Loop.Pos.InSystemHeader() {
		f.remarks.add(remark{diag.Unrolling, header.Loop.Pos, "", message, help})
		f.explained[header.Loop.Pos] = true
	}
}

func (f *function) remarkOnFullUnrolling(l loop, count tripCount, reason string) {
	// The copies of an inner loop may have different counts: the first speaks for them.
	if l.Header.Loop != nil && !f.explained[l.Header.Loop.Pos] {
		times := either(count.trips == 1, "once", fmt.Sprint(count.trips, " times")) + either(count.atMost, " (the most that it can run)", "")
		f.remarkOnLoop(l.Header, "", fmt.Sprintf("The loop is fully unrolled, %s, because %s.", times, reason))
	}
}

func (f *function) remarkOnRolled(l loop, reason, help string) {
	f.remarkOnLoop(l.Header, help, "The loop is not unrolled, because "+reason+".")
}

func (f *function) remarkOnWidening(w widening) {
	reason, help := "its count is known only at run time", "a constant or template count lets it unroll fully"
	switch {
	case w.pragma() > 1:
		reason, help = "its pragma asks for that", ""
	case w.trips > 0:
		reason, help = f.tooLarge(w.loop, w.trips), either(w.pragma() == 0, "#pragma unroll unrolls it fully", "")
	}
	times := fmt.Sprint(w.factors[0], " times")
	if w.byNVCC > 0 && w.byNVCC < w.factors[0] {
		times += fmt.Sprintf(" (%d in the PTX; ptxas does the rest)", w.byNVCC)
	}
	var rest string
	switch {
	case w.exact || w.tested:
	case w.leavesOne() && len(w.factors) == 1:
		rest = ", with one more copy for an odd count"
	default:
		rest = ", with a second loop for what is left over"
	}
	f.remarkOnLoop(w.Header, help, fmt.Sprintf("The loop is unrolled %s%s, because %s.", times, rest, reason))
}

func (f *function) tooLarge(l loop, trips int) string {
	limit := l.arrayFactor() * either(l.pragma() == ir.UnrollFully, pragmaUnrollLimit, unrollLimit)
	if size := f.sizeAtUnrolling[l.Header]; size*trips > limit {
		return fmt.Sprintf("all %d iterations would be about %d operations, and nvcc allows it %d", trips, size*trips, limit)
	}
	return fmt.Sprintf("all %d iterations would be too much code", trips)
}

// warnOfPragma reports a bare #pragma unroll on a loop that is still there.
func (f *function) warnOfPragma(l loop, trips int) {
	pos := l.Header.Loop.Pos
	if pos.InSystemHeader() || slices.ContainsFunc(f.diagnostics, func(d *diag.Diagnostic) bool { return d.Pos == pos }) {
		return
	}
	if trips > 0 {
		f.diagnostics.Warnf(diag.Unroll, pos, "#pragma unroll cannot unroll this loop fully: %d iterations would be more code than nvcc allows",
			trips).Helpf("give the pragma a count, as in '#pragma unroll 8'")
		return
	}
	f.diagnostics.Warnf(diag.Unroll, pos, "#pragma unroll cannot unroll this loop fully: its count is not known at compile time").
		Helpf("make the bounds constants or template arguments, or give the pragma a count, as in '#pragma unroll 4'")
}

// explainLoops gives a remark to each loop that no pass has spoken of.
func (f *function) explainLoops() {
	for _, l := range f.loops.Loops {
		if l.Header.Loop != nil && !f.explained[l.Header.Loop.Pos] {
			f.remarkOnRolled(loop{Loop: l}, either(f.pipeline == debug, "-G keeps every loop",
				either(l.Irreducible, "a goto enters it in the middle", "the function is already very large")), "")
		}
	}
	for _, pos := range f.written.items {
		if !f.explained[pos] {
			f.remarks.add(remark{topic: diag.Unrolling, pos: pos, message: "The loop is removed, because it is known to run once at most."})
		}
	}
}

func internalError(running string, failure any) string {
	return fmt.Sprintf("warpbook has a bug: the optimiser's %s failed: %v", running, failure)
}
