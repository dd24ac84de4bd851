package timing

import "warpbook/engine/internal/base/ir"

// timeAlone finds what clock() must add for each value: the time that a lone warp
// takes over its block, with global loads served by L2. The executors need it while
// they run, so it cannot come from the replay, but it follows the same rules.
func (p *program) timeAlone() {
	p.clock = map[*ir.Value]int64{}
	latency := &p.device.Timing.Latency
	ready, free := make([]tick, p.registers), make([]tick, len(p.interval))
	var now, loaded tick
	for _, b := range p.blocks {
		for i, v := range b.ir.Values {
			before, s := now, b.span(int32(i), int32(i+1))
			for _, o := range p.ops[s.from:s.to] {
				now = max(now+p.issueOf(&o), free[o.pipe], p.operandsOf(&o, ready))
				free[o.pipe] = now + p.interval[o.pipe]*tick(o.slots)
				done := now + p.latency[o.pipe]*tick(o.slots)
				switch {
				case o.kind == skips:
					now += ticks(latency.Predicate + latency.Branch)
				case o.kind == accesses && o.defs > 0:
					if v.Space == ir.Global || v.Space == ir.Generic {
						done = now + ticks(latency.L2)
					}
					loaded = max(loaded, done)
				}
				for r := range register(o.defs) {
					ready[o.def+r] = done
				}
			}
			// What a block leaves loading is needed, as a rule, by the next.
			if v.Op.Is(ir.Ends) && s.to > s.from {
				now = max(now+ticks(latency.Branch)-p.issue, loaded)
			}
			p.clock[v] = int64(now/cycle - before/cycle)
		}
	}
}
