package opt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

func (u *unit) reports() map[*ir.Func]*Report {
	reports := map[*ir.Func]*Report{}
	for code, f := range u.functions {
		if f.kept && !u.module.Host {
			reports[code] = f.report()
		}
	}
	return reports
}

func (f *function) report() *Report {
	s := f.surveyLocals()
	r := &Report{Variables: f.homes(s)}
	for _, m := range f.remarks.items {
		r.Remarks = append(r.Remarks, diag.Remark{Topic: m.topic, Pos: m.pos, Subject: m.subject, Message: m.message, Help: m.help})
	}
	r.Remarks = append(r.Remarks, f.branchRemarks()...)
	for _, v := range r.Variables {
		if remark := f.placementRemark(v, s); remark.Message != "" {
			r.Remarks = append(r.Remarks, remark)
		}
	}
	return r
}

func (f *function) homes(s *survey) []Variable {
	inMemory := map[*ir.Var]Variable{}
	var temporaries []Variable
	for _, l := range s.locals {
		if l.Handover {
			continue
		}
		v := Variable{Var: l.Var, Home: Memory}
		if v.Cause, v.At = l.cause(); f.pipeline == debug && l.pinned == nil && l.indexed == nil {
			v.Cause = DebugBuild
		}
		v.Cause = cmp.Or(f.causes[f.originalOf(l.Var)], v.Cause)
		if inMemory[f.originalOf(l.Var)] = v; !f.variables.has[f.originalOf(l.Var)] {
			temporaries = append(temporaries, v)
		}
	}
	held, hosts := f.held()
	var homes []Variable
	for _, v := range f.variables.items {
		home, ok := inMemory[v]
		if !ok {
			home = Variable{Var: v, Home: either(held[v] || hosts[v] != nil, Registers, Gone), SharesWith: hosts[v]}
		}
		homes = append(homes, home)
	}
	return append(homes, temporaries...)
}

// held returns the variables that some value of the final code bears the name of,
// and for each variable the others of those that hold values of its own.
func (f *function) held() (held map[*ir.Var]bool, hosts map[*ir.Var][]*ir.Var) {
	held, hosts = map[*ir.Var]bool{}, map[*ir.Var][]*ir.Var{}
	for v := range f.Values {
		held[v.Holds] = true
	}
	for _, p := range f.Params {
		held[p.Value.Holds] = true
	}
	for _, pair := range slices.Backward(f.shares.items) {
		guest, host := pair[0], pair[1]
		for _, v := range either(held[host], []*ir.Var{host}, hosts[host]) {
			if v != guest && f.fates[guest] != neverRead && !slices.Contains(hosts[guest], v) {
				hosts[guest] = append(hosts[guest], v)
			}
		}
	}
	return held, hosts
}

// placementRemark explains an aggregate, and a scalar that is not simply in a register.
func (f *function) placementRemark(v Variable, s *survey) diag.Remark {
	r := diag.Remark{Topic: diag.Placement, Pos: cmp.Or(v.Var.Pos, v.At), Subject: v.Var.Name}
	name := nameOf(v.Var)
	switch fate := f.fates[v.Var]; {
	case v.Home == Memory:
		var reason string
		reason, r.Help, r.Notes = f.describe(v, s)
		r.Message = fmt.Sprintf("%s takes %d bytes of local memory, because %s.", name, v.Var.Size, reason)
	case fate == neverRead && v.Home == Gone:
		r.Message = name + " costs nothing, because it is never read."
	case fate == bySelects:
		r.Message = name + " stays in registers despite a run-time index: the PTX has it in local memory, but ptxas compares the index with every element's and selects."
		r.Help = "with more elements or more lookups it moves to local memory"
	case fate == despiteVolatile:
		r.Message = name + " stays in registers although it is volatile, because no other thread can see it. nvcc folds nothing through it, but ptxas does."
	case !isAggregate(v.Var):
	case v.Home == Registers:
		r.Message = name + " is in registers, because every access to it is at a constant offset."
	default:
		r.Message = name + " costs nothing, because its values are constants, are folded into other expressions, or are not needed."
	}
	return r
}

// nameOf quotes the user's names. Those that the compiler gives are in parentheses.
func nameOf(v *ir.Var) string {
	if own, ok := strings.CutPrefix(v.Name, "("); ok {
		return "The " + strings.TrimSuffix(own, ")")
	}
	return either(v.Name == "", "A temporary", "'"+v.Name+"'")
}

func (f *function) describe(v Variable, s *survey) (reason, help string, notes []diag.Note) {
	at := func(message string) []diag.Note {
		return either(v.At.Valid(), []diag.Note{{Pos: v.At, Message: message}}, nil)
	}
	switch v.Cause {
	case RunTimeIndex:
		l := s.byVar[v.Var]
		reason, help, notes = "it is indexed at run time, and "+f.whyNoSelects(l, s), "make every index a constant, or use shared memory", at("the index here is not a constant")
		if counted := f.loopBehind(l.indexed); counted != nil {
			help = "unroll that loop fully, with a constant count and #pragma unroll, or use shared memory"
			notes = append(notes, diag.Note{Pos: counted.Pos, Message: "it follows the counter of this loop, which is not fully unrolled"})
		}
		if f.Kernel && slices.ContainsFunc(f.Params, func(p ir.Param) bool { return p.Aggregate() && p.Name == v.Var.Name }) {
			reason, help = "nvcc works on a copy of the parameter, "+reason, "if the kernel only reads it, declare it const __grid_constant__"
		}
		return reason, help, notes
	case PassedToCall:
		return "its address goes to a function that is not inlined", "let the function be inlined, or pass by value", at("passed here")
	case PrintfArguments:
		return "printf takes its arguments from memory", "remove the printf before measuring", nil
	case AngleReduction:
		return "sinf, cosf and tanf need it to reduce an angle of 10^5 or more; other angles never touch it", "__sinf, __cosf and sinpif need no table", nil
	case DebugBuild:
		return "-G keeps every array, struct and volatile variable there, used or not", "build without -G", nil
	}
	return "its address is taken", "copy the value instead of keeping a pointer to it", at("the address is kept here")
}

// whyNoSelects says why ptxas does not keep an indexed variable in registers all the same.
func (f *function) whyNoSelects(l *local, s *survey) string {
	if f.pipeline != full || f.Capability < firstLookupCapability || !f.Kernel {
		return "registers have no addresses"
	}
	switch f.objections[f.originalOf(l.Var)] {
	case notWords:
		return "ptxas selects among registers only for 32-bit elements"
	case tooLarge:
		return "it is too large for ptxas to select among registers"
	case noObjection:
		for _, other := range s.locals {
			if f.objections[f.originalOf(other.Var)] != noObjection {
				return fmt.Sprintf("ptxas selects among registers only if that empties the frame, which also holds %s", strings.Replace(nameOf(other.Var), "The ", "the ", 1))
			}
		}
	}
	return "selecting among registers would take more instructions than ptxas allows"
}

// loopBehind returns the source's loop on whose counter alone an access's index depends, if there is one.
func (f *function) loopBehind(access *ir.Value) *ir.Loop {
	var found *ir.Loop
	var follows func(v *ir.Value, depth int) bool
	follows = func(v *ir.Value, depth int) bool {
		if v.Op == ir.OpPhi && f.isHeader(v.Block) && v.Block.Loop != nil {
			base, _ := splitConstant(incoming(v, f.loops.Of(v.Block).Latches[0]))
			found = cmp.Or(found, v.Block.Loop)
			return base == v
		}
		return v.IsConst() || v.Op == ir.OpAddr || v.Op.Is(ir.Arithmetic) && depth > 0 &&
			!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !follows(arg, depth-1) })
	}
	if access == nil || len(access.Args) == 0 || !follows(access.Args[0], 2*lookBack) {
		return nil
	}
	return found
}

var removals = [...]string{
	decided:    "The branch is removed, because its condition is known at compile time, in each unrolled or inlined copy.",
	selected:   "The branch is replaced by a select: both sides are cheap, so every thread computes both and none diverges.",
	joined:     "The branch is merged with the next condition, which is cheap enough to evaluate in any case.",
	pointless:  "The branch is removed, because neither side has any effect.",
	constant:   "The branch is removed, because its condition is a constant.",
	unswitched: "The branch is moved out of its loop, because its condition is the same in every thread and iteration. Each outcome has a copy of the loop.",
}

func (f *function) branchRemarks() []diag.Remark {
	remains := map[source.Pos]*ir.Value{}
	for _, b := range f.Blocks {
		if len(b.Succs) == 2 {
			remains[b.Terminator().Pos] = b.Terminator()
		}
	}
	var remarks []diag.Remark
	for _, pos := range f.branches.items {
		r := diag.Remark{Topic: diag.Branch, Pos: pos, Message: removals[f.removed[pos]]}
		if branch := remains[pos]; branch != nil && f.removed[pos] != unswitched {
			r.Message = either(f.removed[pos] == decided, "The branch is removed from the copies in which its condition is known, and stays in the others.", "")
			if counted := f.loopBehind(branch); counted != nil && counted.Pos.Line() != pos.Line() && f.pipeline != debug {
				r.Message = fmt.Sprintf("The branch stays, because its condition follows the counter of the loop at line %d, which is not fully unrolled.", counted.Pos.Line())
			}
		}
		if r.Message != "" {
			remarks = append(remarks, r)
		}
	}
	return remarks
}
