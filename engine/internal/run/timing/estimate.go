package timing

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/run/trace"
)

// A sample is the blocks that are replayed, and how they relate to the launch.
type sample struct {
	blocks []path
	// ops is what is replayed of them, and stretch their whole length over that.
	ops, stretch float64
	// Of their steps, the omitted were not recorded.
	steps, omitted float64
	// weight is the work of a real block over that of a replayed one.
	weight float64
}

// prepare builds the workload of a launch. It needs only the paths and the footprint.
func (p *Plan) prepare(t *trace.Launch) *sample {
	replayed, rest, part := p.pick(t.Blocks)
	b, recorded := &p.simulator.builder, len(replayed)
	if recorded == p.resident {
		// One short wave says little of a steady rate, so it is repeated, on other lines.
		waves := min(shortWaves, p.share/int64(recorded), int64(opBudget/effortOf(replayed)))
		replayed = slices.Repeat(replayed, int(max(waves, 1)))
	}
	b.reset(p.program)
	s, whole := &sample{blocks: replayed}, 0.0
	for i, block := range replayed {
		b.repetition = uint64(i / recorded)
		b.add(block, part)
		whole, s.steps, s.omitted = whole+block.whole, s.steps+block.steps, s.omitted+block.omitted
	}
	for _, block := range rest {
		b.survey(block, part)
	}
	s.ops = max(b.workload.ops, 1)
	s.stretch = max(1, whole/s.ops)
	b.findArrays(&p.geometry, float64(p.blocks)/float64(len(replayed)), 1/s.stretch, t.Footprint)
	return s
}

// weigh completes the sample of a launch that ran the given warp instructions.
func (p *Plan) weigh(s *sample, c *counts) *sample {
	instructions := float64(c.total.WarpInstructions)
	// The first steps may be longer or shorter than the rest. If the blocks are
	// typical of the launch, its average step is the better guide.
	if s.omitted > 0 && s.steps/float64(len(s.blocks)) < outlier*c.steps/float64(p.blocks) {
		s.stretch = max(1, s.steps*instructions/c.steps/s.ops)
	}
	s.weight = instructions / float64(p.blocks) * float64(len(s.blocks)) / s.ops
	// With one wave, no SM takes over work from a slower one.
	if p.share <= int64(p.resident) {
		s.weight = max(s.weight, s.stretch)
	}
	return s
}

// unit is something that can bound a launch's time. The first are the pipes.
type unit int

const (
	issueUnit unit = iota + unit(mir.NumPipes)
	l1Unit
	portUnit
	l2Unit
	dramUnit
	atomicUnit
	constantUnit
	barrierUnit
	codeUnit
	blockUnit
	numUnits
)

// An estimate is the time of a whole launch.
type estimate struct {
	// cycles leaves out the fixed cost of a launch.
	cycles, microseconds float64
	// busy is the cycles that each unit of the busiest SM works for.
	busy [numUnits]float64
	// scale is the device's work over the replayed SM's.
	scale float64
	// memoryWait is the share of warps' time that goes on waiting for loads.
	memoryWait float64
}

// estimate extends the latest replay over the launch.
func (p *Plan) estimate(s *sample) (e estimate) {
	m, d := &p.simulator.sm, p.program.device
	n, share := float64(len(s.blocks)), float64(p.share)
	e.cycles = max((m.end.cycles()+(share-n)*m.steadyCycles())*s.weight, m.longest.cycles()*s.stretch)
	// A cold start happens once, so the rest of a block goes at the later rate.
	later := min(1, (1-m.warmedAt.cycles()/max(m.end.cycles(), 1))/(1-warmingPart))
	e.cycles *= (1 + (s.stretch-1)*later) / s.stretch
	e.scale = float64(p.blocks) / n * s.weight
	for u, busy := range m.units() {
		e.busy[u] = busy.cycles() * share / n * s.weight
	}
	e.busy[blockUnit] = m.blockInterval.cycles() * (share - 1)
	// Queues hide a backlog from a short replay, but no unit can be more than fully busy.
	e.cycles = max(e.cycles, slices.Max(e.busy[:]))
	e.microseconds = d.Timing.Host.Launch + e.cycles/float64(d.ClockMHz)
	e.memoryWait = float64(m.stalls[longScoreboard]) / float64(max(m.lived, 1))
	return e
}

// dependsOnDRAM reports whether finding its data in L2 could speed the launch up.
func (e *estimate) dependsOnDRAM() bool { return e.memoryWait > 0.1 || e.busy[dramUnit] > e.cycles/2 }

// steadyCycles returns the time between blocks' ends while the SM stays full.
func (m *sm) steadyCycles() float64 {
	resident, n := min(m.resident, m.total), len(m.finished)
	if n <= 2*resident {
		return (m.end + m.blockGap).cycles() / float64(n)
	}
	slices.Sort(m.finished)
	// The first waves start together, and so are unlike the rest.
	first, end := max(0, n/2-2*resident), n-2*resident
	var sum tick
	for i := first; i < end; i++ {
		sum += m.finished[i+resident] - m.finished[i]
	}
	return sum.cycles() / float64(resident*(end-first))
}

// units returns how long each unit was busy.
func (m *sm) units() (busy [numUnits]tick) {
	schedulers, h := tick(len(m.schedulers)), &m.memory
	for pipe, t := range m.busy {
		busy[pipe] = t / schedulers
	}
	busy[issueUnit], busy[barrierUnit], busy[codeUnit] = m.issued/schedulers, m.barriers.busy, m.code.port.busy
	busy[l1Unit], busy[portUnit], busy[l2Unit], busy[dramUnit] = h.lsu.busy, h.port.busy, h.l2Queue.busy, h.dram.busy
	busy[constantUnit], busy[atomicUnit] = h.constantQueue.busy, h.atomics.busy
	return busy
}
