package timing

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/profile"
)

// explain describes a launch from the replay that e was just made from.
func (p *Plan) explain(e *estimate, c *counts, s *sample) *profile.Model {
	m, d := &p.simulator.sm, p.program.device
	h := &m.memory
	model := &profile.Model{
		Counters: c.total, Microseconds: e.microseconds, Cycles: int64(e.microseconds * float64(d.ClockMHz)),
		Waves:        float64(p.blocks) / float64(p.resident*d.SMs),
		L1HitPercent: percent(h.l1Asked-h.l1Missed, h.l1Asked), L2HitPercent: percent(h.l2Asked-h.l2Missed, h.l2Asked),
		DRAMReadBytes: int64(h.dramRead * e.scale), DRAMWriteBytes: int64(h.dramWritten * e.scale),
		Accuracy: accuracy(d), Lines: m.hotLines(c), Accesses: p.costliest(c, s),
	}
	warpCycles := m.lived.cycles() * float64(p.share) / float64(len(s.blocks)) * s.weight
	model.AchievedOccupancyPercent = percent(min(warpCycles, e.cycles*float64(len(m.warps))), e.cycles*float64(d.WarpsPerSM()))
	for reason, t := range m.stalls {
		model.Stalls = share(model.Stalls, stallNames[reason], float64(t), float64(m.lived))
	}
	for u, busy := range e.busy {
		// The queues behind these two pipes say more.
		if pipe := mir.Pipe(u); pipe != mir.Memory && pipe != mir.Constants {
			model.Units = share(model.Units, unitNames[u], busy, float64(model.Cycles))
		}
	}
	model.Bottleneck = p.bottleneck(e, c, model)
	return model
}

func percent(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return min(100, 100*part/whole)
}

// share inserts a part into a list that comes largest first, unless it is too small to show.
func share(shares []profile.Share, name string, part, whole float64) []profile.Share {
	s := profile.Share{Name: name, Percent: percent(part, whole)}
	if s.Percent < 0.05 {
		return shares
	}
	i, _ := slices.BinarySearchFunc(shares, s, func(a, b profile.Share) int { return cmp.Compare(b.Percent, a.Percent) })
	return slices.Insert(shares, i, s)
}

var unitNames = [numUnits]string{
	mir.ALU: "integer and logic pipe", mir.FP32: "FP32 pipe", mir.Multiply: "integer multiply pipe", mir.FP64: "FP64 pipe",
	mir.Special: "special function unit", mir.Memory: "load/store pipe", mir.Constants: "constant pipe",
	mir.Scalar: "uniform pipe", mir.Control: "branch unit",
	issueUnit: "instruction issue", l1Unit: "L1 and shared memory", portUnit: "link from L1 to L2", l2Unit: "L2 bandwidth",
	dramUnit: "DRAM bandwidth", atomicUnit: "atomics on the same few addresses", constantUnit: "constant cache", barrierUnit: "barrier unit",
	codeUnit: "instruction fetch", blockUnit: "block scheduler",
}

func accuracy(d *devices.Device) string {
	if d.Timing.ErrorPercent <= 0 {
		return "Times are modelled, and uncalibrated for " + d.Name + ": they were never compared with a real board. Trust the order of variants more than the figures."
	}
	return fmt.Sprintf("Times are modelled. Against a real %s they err by %g%% on average, on kernels that the model was not fitted to.", d.Name, d.Timing.ErrorPercent)
}

// hotLines gives each line the time that warps waited to issue its instructions.
func (m *sm) hotLines(c *counts) []profile.Line {
	lines := make([]profile.Line, len(c.lines))
	for i, t := range m.waited {
		lines[m.ops[i].line].TimePercent += percent(float64(t), float64(m.lived))
	}
	for i := range lines {
		lines[i].Pos, lines[i].Counters = m.lines[i], c.lines[i]
	}
	lines = slices.DeleteFunc(lines, func(l profile.Line) bool { return l.WarpInstructions == 0 })
	slices.SortStableFunc(lines, func(a, b profile.Line) int {
		return cmp.Or(cmp.Compare(a.Pos.FileName(), b.Pos.FileName()), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
	return lines
}

// steps returns how many times a site keeps a memory pipeline busy.
func steps(t *trace.Traffic) (n int64) {
	for _, space := range []ir.Space{ir.Global, ir.Shared, ir.Local, ir.Constant} {
		sum := t.Reads[space]
		sum.Add(t.Writes[space], 1)
		n += max(sum.Requests, cmp.Or(sum.Sectors/sectorsPerLine, sum.Transactions))
	}
	return n
}

// costliest draws one warp at each of the accesses that cost the most, one for each line and direction.
func (p *Plan) costliest(c *counts, s *sample) []profile.WarpAccess {
	const mostShown = 6
	type ranked struct {
		*site
		cost int64
	}
	var ranking []ranked
	for i, traffic := range c.traffic {
		if traffic == nil {
			continue
		}
		r := ranked{&p.program.sites[i], steps(traffic)}
		same := slices.IndexFunc(ranking, func(o ranked) bool {
			return o.line == r.line && o.value.Op == r.value.Op && o.value.Space == r.value.Space
		})
		if same < 0 {
			ranking = append(ranking, r)
		} else if r.cost > ranking[same].cost {
			ranking[same] = r
		}
		slices.SortStableFunc(ranking, func(a, b ranked) int { return cmp.Compare(b.cost, a.cost) })
		ranking = ranking[:min(len(ranking), mostShown)]
	}
	var shown []profile.WarpAccess
	for _, r := range ranking {
		if w, a := example(s, r.value); a != nil && r.cost > 0 {
			shown = append(shown, p.program.draw(w, a))
		}
	}
	return shown
}

// example finds an execution of an access, midway through the first warp that made one.
func example(s *sample, v *ir.Value) (*trace.Warp, *trace.Access) {
	for _, block := range s.blocks {
		for i := range block.Warps {
			w := &block.Warps[i]
			for j := range w.Accesses {
				if a := &w.Accesses[(j+len(w.Accesses)/2)%len(w.Accesses)]; a.Value == v && a.Mask != 0 && a.Space != ir.ParamSpace {
					return w, a
				}
			}
		}
	}
	return nil, nil
}

func (p *program) draw(w *trace.Warp, a *trace.Access) profile.WarpAccess {
	drawn := profile.WarpAccess{Pos: a.Value.Pos.Use(), Space: a.Space.String(), Store: a.Write, Bytes: int(a.Bytes), Mask: a.Mask}
	w.Addresses(a, &drawn.Addresses)
	price := func(addresses *trace.Lanes, mask uint32) int {
		cost := trace.CostOf(p.device, a.Space, mask, drawn.Bytes, a.Value.Op.Is(ir.Atomic), addresses)
		return int(cmp.Or(cost.Sectors, cost.Transactions))
	}
	// At best, as many lanes lie side by side, or name one constant.
	var packed trace.Lanes
	step := uint64(drawn.Bytes)
	switch a.Space {
	case ir.Constant:
		step = 0
	case ir.Local:
		step = min(step, wordBytes)
	}
	for lane := range packed {
		packed[lane] = uint64(lane) * step
	}
	drawn.Cost = price(&drawn.Addresses, a.Mask)
	drawn.Ideal = min(drawn.Cost, price(&packed, uint32(uint64(1)<<bits.OnesCount32(a.Mask)-1)))
	return drawn
}
