package timing

import (
	"fmt"
	"slices"
	"strings"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
)

// cause returns a clause on what keeps a unit so busy, if something stands out.
func (p *Plan) cause(u unit, c *counts, model *profile.Model) string {
	const wasteful = 1.5
	h := &p.simulator.sm.memory
	// blame names the costliest access to a space, if it costs much more than it need.
	blame := func(space ir.Space, format string) string {
		i := slices.IndexFunc(model.Accesses, func(a profile.WarpAccess) bool { return a.Space == space.String() })
		if i < 0 || float64(model.Accesses[i].Cost) < wasteful*float64(model.Accesses[i].Ideal) {
			return ""
		}
		a := &model.Accesses[i]
		return fmt.Sprintf(format, a.Pos.Line(), a.Cost, a.Ideal)
	}
	global, local := model.GlobalLoadSectors+model.GlobalStoreSectors, model.LocalLoadSectors+model.LocalStoreSectors
	shared := sectorsPerLine * (model.SharedLoadWavefronts + model.SharedStoreWavefronts)
	lanes := float64(model.ThreadInstructions) / float64(max(model.WarpInstructions, 1))
	switch offChip := u == portUnit || u == l2Unit || u == dramUnit; {
	case offChip && 2*h.localSectors > h.portSectors:
		return fmt.Sprintf(": %.0f%% of what leaves or enters an SM is local memory", percent(h.localSectors, h.portSectors))
	case u == l1Unit && local > global+shared:
		return ": most of the accesses are to local memory"
	case u == l1Unit && shared > global:
		return blame(ir.Shared, ": bank conflicts make an access at line %d take %d wavefronts where %d would do")
	case offChip || u == l1Unit:
		return blame(ir.Global, ": an access at line %d does not coalesce, and takes %d sectors where %d would do")
	case u == constantUnit:
		return blame(ir.Constant, ": at line %d a warp reads %d different constants in turn, where the cache serves %d at once")
	case u == atomicUnit:
		return p.program.busiestAtomic(c)
	case u == blockUnit:
		return ": blocks end faster than they can be started, so give each more to do"
	case u <= issueUnit && lanes*wasteful < devices.WarpSize:
		return fmt.Sprintf(": on average only %.0f of a warp's %d lanes are active", lanes, devices.WarpSize)
	case u <= issueUnit:
		return p.program.costlyOperations(u, c)
	}
	return ""
}

// repeatedStores returns a clause on results that are stored again and again, as a sum kept in global memory is.
func (p *Plan) repeatedStores() string {
	const often = 4
	work := &p.simulator.builder.workload
	var worst int
	for i, r := range work.reaches {
		if r.stored > work.reaches[worst].stored {
			worst = i
		}
	}
	if len(work.arrays) == 0 || work.reaches[worst].stored == 0 {
		return ""
	}
	if a := &work.arrays[work.reaches[worst].array]; a.stored < often*a.written {
		return ""
	}
	return fmt.Sprintf(" Line %d stores to the same places again and again, and every store goes to L2: keep the value in a variable, and store it once.",
		p.program.lines[p.program.sites[worst].line].Line())
}

// costlyOperations returns a clause on the line that gives a pipe or the schedulers
// much of their work through operations that look cheaper than they are.
func (p *program) costlyOperations(u unit, c *counts) string {
	var total int64
	work, names := make([]int64, len(p.lines)), make([][]string, len(p.lines))
	for i, b := range p.blocks {
		for j := b.start; j < b.end; j++ {
			o := &p.ops[j]
			if c.warps[i] == 0 || u != issueUnit && u != unit(o.pipe) {
				continue
			}
			total += c.warps[i]
			if name := costlyName(p.origins[j]); name != "" {
				if work[o.line] += c.warps[i]; !slices.Contains(names[o.line], name) {
					names[o.line] = append(names[o.line], name)
				}
			}
		}
	}
	const prominentPercent = 35
	line := slices.Index(work, slices.Max(work))
	share := percent(float64(work[line]), float64(total))
	if share < prominentPercent {
		return ""
	}
	return fmt.Sprintf(": line %d spends %.0f%% of it on %s", p.lines[line].Line(), share, strings.Join(names[line], " and "))
}

// costlyName names an operation if it is slow, or takes many instructions.
func costlyName(v *ir.Value) string {
	if v == nil {
		return ""
	}
	precision, suffix := "", "f"
	if v.Type == ir.F64 {
		precision, suffix = "double-precision ", ""
	}
	switch v.Op {
	case ir.OpDivS, ir.OpDivU, ir.OpRemS, ir.OpRemU:
		return "integer division (the hardware has no instruction for it)"
	case ir.OpFDiv:
		return precision + "division"
	case ir.OpSqrt:
		return precision + "sqrt" + suffix
	case ir.OpMath:
		return precision + ir.MathFuncs[v.Imm] + suffix
	case ir.OpFloatToFloat:
		return "converting between float and double (0.5 is a double, and 0.5f a float)"
	case ir.OpFloatToIntS, ir.OpFloatToIntU, ir.OpIntToFloatS, ir.OpIntToFloatU:
		return "converting between integers and floating point"
	}
	return ""
}

// busiestAtomic returns a clause on where most atomics in global memory are.
func (p *program) busiestAtomic(c *counts) string {
	var line int32
	var most int64
	for i, s := range p.sites {
		if t := c.traffic[i]; t != nil && s.value.Op.Is(ir.Atomic) && t.Writes[ir.Global].Requests > most {
			line, most = s.line, t.Writes[ir.Global].Requests
		}
	}
	return fmt.Sprintf(": those at line %d wait for each other, so combine each warp's or block's values first", p.lines[line].Line())
}
