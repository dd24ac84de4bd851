package opt

import (
	"cmp"
	"fmt"
	"slices"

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
	r := &Report{Variables: f.homes()}
	for _, m := range f.remarks.items {
		r.Remarks = append(r.Remarks, diag.Remark{Topic: m.topic, Pos: m.pos, Subject: m.subject, Message: m.message, Help: m.help})
	}
	r.Remarks = append(r.Remarks, f.branchRemarks()...)
	for _, v := range r.Variables {
		if remark := f.placementRemark(v); remark.Message != "" {
			r.Remarks = append(r.Remarks, remark)
		}
	}
	slices.SortStableFunc(r.Remarks, func(a, b diag.Remark) int {
		return cmp.Or(cmp.Compare(a.Pos.FileName(), b.Pos.FileName()), cmp.Compare(a.Pos.Line(), b.Pos.Line()))
	})
	return r
}

func (f *function) homes() []Variable {
	inMemory := map[*ir.Var]Variable{}
	var temporaries []Variable
	for _, l := range f.surveyLocals().locals {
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
	held := f.held()
	var homes []Variable
	for _, v := range f.variables.items {
		home, ok := inMemory[v]
		if !ok {
			home = Variable{Var: v, Home: either(held[v], Registers, Gone)}
		}
		homes = append(homes, home)
	}
	return append(homes, temporaries...)
}

// held returns the variables that some value of the final code stands for.
func (f *function) held() map[*ir.Var]bool {
	held := map[*ir.Var]bool{}
	for v := range f.Values {
		held[v.Holds] = true
	}
	for _, pair := range slices.Backward(f.shares.items) {
		held[pair[0]] = held[pair[0]] || held[pair[1]] && f.fates[pair[0]] != neverRead
	}
	return held
}

// placementRemark explains an aggregate, and a scalar that is not simply in a register.
func (f *function) placementRemark(v Variable) diag.Remark {
	r := diag.Remark{Topic: diag.Placement, Pos: cmp.Or(v.Var.Pos, v.At), Subject: v.Var.Name}
	name := either(v.Var.Name == "", "A temporary", "'"+v.Var.Name+"'")
	switch fate := f.fates[v.Var]; {
	case v.Home == Memory:
		reason, note, help := f.describe(v.Cause)
		r.Message, r.Help = fmt.Sprintf("%s takes %d bytes of local memory, because %s.", name, v.Var.Size, reason), help
		if note != "" && v.At.Valid() {
			r.Notes = []diag.Note{{Pos: v.At, Message: note}}
		}
	case fate == neverRead && v.Home == Gone:
		r.Message = name + " costs nothing, because it is never read."
	case fate == bySelects:
		r.Message = name + " stays in registers despite a run-time index: each lookup compares the index with every element's and selects."
		r.Help = "with more elements or more lookups it moves to local memory"
	case fate == despiteVolatile:
		r.Message = name + " stays in registers although it is volatile, because no other thread can see it."
	case !isAggregate(v.Var):
	case v.Home == Registers:
		r.Message = name + " is in registers, because every access to it is at a constant offset."
	default:
		r.Message = name + " costs nothing, because its values are constants, are folded into other expressions, or are not needed."
	}
	return r
}

func (f *function) describe(cause Cause) (reason, note, help string) {
	switch cause {
	case RunTimeIndex:
		reason = "it is indexed at run time and registers have no addresses"
		if f.pipeline == full && f.Capability >= firstLookupCapability {
			reason = "it is indexed at run time, and selecting among its elements would cost more than memory"
		}
		return reason, "the index here is not a constant", "make every index a constant, as by unrolling its loop fully, or use shared memory"
	case PassedToCall:
		return "its address goes to a function that is not inlined", "passed here", "let the function be inlined, or pass scalars"
	case PrintfArguments:
		return "printf takes its arguments from memory", "", "remove the printf before measuring"
	case AngleReduction:
		return "sin, cos and tan reduce a very large angle in a table; other angles never touch it", "", "__sinf, __cosf and sinpif need no table"
	case DebugBuild:
		return "-G keeps every array and struct there, used or not", "", "build without -G"
	}
	return "its address is taken", "the address is kept here", "copy the value instead of keeping a pointer to it"
}

func (f *function) branchRemarks() []diag.Remark {
	remains := map[source.Pos]bool{}
	for _, b := range f.Blocks {
		remains[b.Terminator().Pos] = remains[b.Terminator().Pos] || len(b.Succs) == 2
	}
	var remarks []diag.Remark
	for _, pos := range f.branches.items {
		message := [...]string{
			decided:   "The branch is removed, because its condition is known at compile time, in each unrolled or inlined copy.",
			selected:  "The branch is replaced by a select: both sides are cheap, so every thread computes both and none diverges.",
			joined:    "The branch is merged with the next condition, which is cheap enough to evaluate in any case.",
			pointless: "The branch is removed, because neither side has any effect.",
		}[f.removed[pos]]
		if remains[pos] {
			message = either(f.removed[pos] == decided, "The branch is removed from the copies in which its condition is known, and stays in the others.", "")
		}
		if message != "" {
			remarks = append(remarks, diag.Remark{Topic: diag.Branch, Pos: pos, Message: message})
		}
	}
	return remarks
}
