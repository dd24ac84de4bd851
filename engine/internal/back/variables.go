package back

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/back/isel"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/back/opt"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

// A tenancy is a variable's use of registers and spill slots.
type tenancy struct {
	numbers [mir.NumClasses]map[int]bool
	// change holds, by program point, how its count of general registers rises and falls.
	change     map[int]int
	spillBytes int
	spilledAt  source.Pos
	stores     int
	loads      int
}

// tenancies finds each variable's tenancy, by its declaration, since inlining
// and unrolling make several of one. Temporaries come under the unknown position.
func (f *function) tenancies() map[source.Pos]*tenancy {
	all := map[source.Pos]*tenancy{}
	of := func(v *ir.Value) *tenancy {
		var declared source.Pos
		if v != nil && v.Holds.IsUsers() {
			declared = v.Holds.Pos
		}
		if all[declared] == nil {
			all[declared] = &tenancy{change: map[int]int{}}
		}
		return all[declared]
	}
	// A register that several values share belongs to the first that has a name.
	owner := make([]*ir.Value, len(f.Regs))
	for in := range f.Instrs {
		for _, operand := range slices.Concat(in.Uses, in.Defs) {
			if r := operand.Reg; r != nil && owner[r.ID] == nil && operand.Value.Holds != nil {
				owner[r.ID] = operand.Value
			}
		}
	}
	ranges, _ := f.Ranges()
	slotTaken := map[int]bool{}
	for _, r := range f.Regs {
		for _, stretch := range ranges[r.ID] {
			t := of(owner[r.ID])
			if stretch.Def != nil && stretch.Def.Value.Holds != nil && r.Class != mir.Slot {
				t = of(stretch.Def.Value)
			}
			t.occupy(r, stretch, slotTaken)
		}
	}
	for in := range f.Instrs {
		switch in.Kind {
		case mir.Spill:
			t := of(owner[in.Defs[0].Reg.ID])
			t.stores, t.spilledAt = t.stores+1, cmp.Or(t.spilledAt, in.Pos)
		case mir.Reload:
			of(owner[in.Uses[0].Reg.ID]).loads++
		}
	}
	return all
}

// occupy records one range. A slot's bytes count for the first variable to use it.
func (t *tenancy) occupy(r *mir.Reg, stretch mir.Range, slotTaken map[int]bool) {
	t.change[stretch.Start] += r.Load()
	t.change[stretch.End] -= r.Load()
	if t.numbers[r.Class] == nil {
		t.numbers[r.Class] = map[int]bool{}
	}
	for number := r.Number; number < r.Number+r.Words; number++ {
		t.numbers[r.Class][number] = true
		if r.Class == mir.Slot && !slotTaken[number] {
			slotTaken[number] = true
			t.spillBytes += mir.WordBytes
		}
	}
}

func (t *tenancy) peak() (most int) {
	held := 0
	for _, point := range slices.Sorted(maps.Keys(t.change)) {
		held += t.change[point]
		most = max(most, held)
	}
	return most
}

// assigned names the registers in runs, such as "R4-R11, R14".
func (t *tenancy) assigned() string {
	var runs []string
	for _, class := range []mir.Class{mir.General, mir.Uniform, mir.Predicate} {
		name := func(number int) string { return (&mir.Reg{Class: class, Number: number}).String() }
		for _, number := range slices.Sorted(maps.Keys(t.numbers[class])) {
			switch {
			case !t.numbers[class][number-1]:
				runs = append(runs, name(number))
			case !t.numbers[class][number+1]:
				runs[len(runs)-1] += "-" + name(number)
			}
		}
	}
	return strings.Join(runs, ", ")
}

func describeVariable(v *ir.Var, home profile.Home) profile.Variable {
	described := profile.Variable{Name: v.Name, Pos: v.Pos, Home: home}
	if v.CType != nil {
		described.Type = v.CType.Name
	}
	return described
}

// account adds a function's variables to k, so that every byte of its frame has an owner.
func (f *function) account(k *profile.Kernel, report *opt.Report) {
	tenancies, rest := f.tenancies(), f.frame.StackFrameBytes
	var variables []profile.Variable
	listed := map[source.Pos]int{}
	for _, v := range cmp.Or(report, &opt.Report{}).Variables {
		if !v.Var.IsUsers() {
			continue
		}
		i, seen := listed[v.Var.Pos]
		if !seen {
			i, listed[v.Var.Pos] = len(variables), len(variables)
			variables = append(variables, f.settle(k, v, tenancies))
			rest -= variables[i].Bytes
		}
		if v.Home == opt.Memory {
			variables[i].Home, variables[i].Reason, variables[i].Cause = profile.InLocal, string(v.Cause), v.At
			variables[i].Bytes += int(v.Var.Size)
			rest -= int(v.Var.Size)
		}
	}
	if rest > 0 {
		temporaries := profile.Variable{Name: "(temporaries)", Pos: f.IR.Pos, Home: profile.InLocal, Bytes: rest, Reason: "arguments of calls, and padding"}
		if t := tenancies[source.Pos{}]; t != nil && t.stores > 0 {
			temporaries.Home, temporaries.Reason, temporaries.Cause = profile.Spilled, "spill", t.spilledAt
			if f.wanted > f.limit.registers || !f.recursive {
				f.explainSpill(k, "unnamed intermediate values", f.IR.Pos, t)
			} else {
				temporaries.Reason = "the caller's registers, which each level of recursion saves"
			}
		}
		variables = append(variables, temporaries)
	}
	for v := range f.IR.Values {
		if bytes := isel.FrameBytes(v); bytes > 0 {
			variables = append(variables, profile.Variable{
				Name: "(maths library)", Pos: v.Pos, Cause: v.Pos, Home: profile.InLocal, Bytes: bytes,
				Reason: "a table that " + ir.MathFuncs[v.Imm] + " fills only for huge arguments",
			})
			break
		}
	}
	k.Variables = append(k.Variables, variables...)
}

// settle finds the home of a variable that the optimiser took out of memory.
func (f *function) settle(k *profile.Kernel, v opt.Variable, tenancies map[source.Pos]*tenancy) profile.Variable {
	t := tenancies[v.Var.Pos]
	if t == nil {
		return f.lodge(v, tenancies)
	}
	described := describeVariable(v.Var, t.home())
	described.Registers, described.Assigned, described.Bytes = t.peak(), t.assigned(), t.spillBytes
	switch described.Home {
	case profile.Spilled:
		described.Reason, described.Cause = "spill", t.spilledAt
		f.explainSpill(k, v.Var.Name, v.Var.Pos, t)
	case profile.InUniform:
		described.Reason = "the same in every thread of a warp"
	}
	return described
}

func (t *tenancy) home() profile.Home {
	switch {
	case t.stores > 0:
		return profile.Spilled
	case t.numbers[mir.General] != nil:
		return profile.InRegisters
	case t.numbers[mir.Uniform] != nil:
		return profile.InUniform
	}
	return profile.InPredicate
}

// lodge describes a variable after which no register is named.
func (f *function) lodge(v opt.Variable, tenancies map[source.Pos]*tenancy) profile.Variable {
	described := describeVariable(v.Var, profile.Gone)
	if f.IR.Kernel && slices.ContainsFunc(f.IR.Params, func(p ir.Param) bool { return p.Name == v.Var.Name }) {
		described.Home, described.Reason = profile.InConstant, "a kernel's parameters are read from constant memory"
		return described
	}
	var hosts []string
	for _, host := range v.SharesWith {
		if t := tenancies[host.Pos]; t != nil && !slices.Contains(hosts, "'"+host.Name+"'") {
			hosts, described.Registers = append(hosts, "'"+host.Name+"'"), described.Registers+t.peak()
			if described.Home == profile.Gone || t.home() == profile.InRegisters {
				described.Home = t.home()
			}
		}
	}
	switch {
	case hosts != nil:
		described.Registers = min(described.Registers, int(ir.AlignUp(v.Var.Size, mir.WordBytes)/mir.WordBytes))
		described.Reason = "its values are also those of " + strings.Join(hosts, " and ") + ", and take no registers of their own"
	case v.Home == opt.Gone:
		described.Reason = "never needed, or replaced by its value"
	default:
		described.Reason = "a constant, or folded into the instructions that use it"
	}
	return described
}

func (f *function) explainSpill(k *profile.Kernel, subject string, pos source.Pos, t *tenancy) {
	remark := diag.Remark{
		Topic: diag.Spilling, Pos: pos, Subject: subject,
		Message: fmt.Sprintf("'%s' is spilled, because %d registers would hold everything and %s allows %d. Stores in the code: %d; loads: %d.",
			subject, f.wanted, f.limit.reason, f.limit.registers, t.stores, t.loads),
		Help:  "keep fewer values alive at once: work on smaller tiles, or unroll less",
		Notes: []diag.Note{{Pos: t.spilledAt, Message: "registers first run out here"}},
	}
	if f.limit.granted && f.limit.registers < k.Device.Registers.PerThread {
		remark.Help = "raise the limit, if the lower occupancy costs less than the spills; or " + remark.Help
	}
	k.Remarks = append(k.Remarks, remark)
}
