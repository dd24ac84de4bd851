package timing

import (
	"slices"

	"warpbook/engine/internal/back/mir"
)

// An sm replays a workload: it admits blocks as there is room, and its schedulers
// issue their warps' ops (issue.go).
type sm struct {
	*program
	*geometry
	work   *workload
	memory hierarchy
	code   smallCache

	schedulers []scheduler
	slots      []slot
	warps      []warp
	// A block starts once there is a slot for it, and room for all its warps. A
	// warp gives up its room as it ends, though the rest of its block may go on.
	freeSlots  []*slot
	freeWarps  []*warp
	scoreboard []tick
	barriers   queue
	// Of the workload's total blocks, started have been given a slot, the last of them at startedAt.
	started, total int
	startedAt      tick
	delays

	// finished holds the moment at which each block ended, in that order.
	finished []tick
	// longest is the longest life of a block, and lived the sum of all warps' lives.
	longest, lived, end tick
	stalls              [numStalls]tick
	// waited is the time that warps spent reaching each op.
	waited []tick
	busy   [mir.NumPipes]tick
	issued tick
	// warming counts down the ops of the first part of the replay, which ends at warmedAt.
	warming  int
	warmedAt tick
}

// delays holds the costs of control.
type delays struct {
	branch, barrier, arrival, fence, fetch, coldJump tick
	blockGap, blockInterval                          tick
}

const (
	// codeLine is how many ops are fetched together.
	codeLine = 8
	// warmingPart is how much of a replay may be slowed by empty caches.
	warmingPart = 0.4
	// lead is how far a scheduler may run ahead of the others.
	lead = 8 * cycle
)

type scheduler struct {
	// now is when it can next issue, and next no later than when it will.
	now, next tick
	free      [mir.NumPipes]tick
	// queuedAt is when it last issued an access.
	queuedAt tick
	// warps comes oldest first.
	warps []*warp
	last  *warp
}

// A slot holds one resident block.
type slot struct {
	warps            []*warp
	running, waiting int
	start, end       tick
}

type warp struct {
	// ready is when the op at pc may issue, if its pipe is free.
	ready   tick
	pipe    mir.Pipe
	pc, end int32
	// issuedAt is when the last op issued, and landed when all its stores will have.
	issuedAt, landed tick
	registers        []tick
	spans            []span
	requests         []request
	fetched          int32
	firstLocalLine   int32
	slot             *slot
	scheduler        *scheduler
}

// replay runs the workload, where L2 lacks the given share of each array.
func (m *sm) replay(p *program, g *geometry, work *workload, missing []float64) {
	m.reset(p, g, work)
	m.memory.reset(p.device, g, work, missing)
	m.warming = int(warmingPart * work.ops)
	m.admit(0)
	for {
		s := &m.schedulers[0]
		for i := range m.schedulers {
			// Of those that wait for one unit, the one that used it last goes last.
			if other := &m.schedulers[i]; other.next < s.next || other.next == s.next && other.queuedAt < s.queuedAt {
				s = other
			}
		}
		if s.next >= never {
			return
		}
		m.run(s, s.next+lead)
	}
}

func (m *sm) reset(p *program, g *geometry, work *workload) {
	t, blocks := &p.device.Timing, len(work.warps)/g.warpsPerBlock
	warps := min(g.resident, blocks) * g.warpsPerBlock
	schedulers := slices.Grow(m.schedulers[:0], p.device.SchedulersPerSM)[:p.device.SchedulersPerSM]
	*m = sm{
		program: p, work: work, memory: m.memory, code: m.code, total: blocks, finished: m.finished[:0], schedulers: schedulers,
		geometry: g, slots: zeroed(m.slots, min(g.mostBlocks, blocks)), warps: zeroed(m.warps, warps),
		scoreboard: zeroed(m.scoreboard, warps*p.registers), waited: zeroed(m.waited, len(p.ops)),
	}
	m.delays = delays{
		branch:  ticks(t.Latency.Branch),
		barrier: ticks(t.Latency.Barrier), arrival: ticks(t.SM.BarrierCost), fence: ticks(t.Latency.L2),
		fetch: ticks(codeLine * t.SM.FetchCost), coldJump: ticks(t.Latency.Code),
		blockGap: ticks(t.Latency.Block), blockInterval: ticks(float64(g.activeSMs) / t.SM.BlockRate),
	}
	const secondLevel = 4
	if float64(len(p.ops)) > secondLevel*t.SM.CodeCache {
		m.fetch *= 2
	}
	m.startedAt = -m.blockInterval
	m.code.reset(len(p.ops)/codeLine+1, int(t.SM.CodeCache/codeLine))
	for i, s := range schedulers {
		schedulers[i] = scheduler{next: never, warps: s.warps[:0]}
	}
	for i := range m.slots {
		m.freeSlots = append(m.freeSlots, &m.slots[i])
	}
	for i := range m.warps {
		m.freeWarps = append(m.freeWarps, &m.warps[i])
		m.warps[i] = warp{
			scheduler: &schedulers[i%len(schedulers)], registers: m.scoreboard[i*p.registers:][:p.registers],
			firstLocalLine: int32(len(work.lines) + i*work.localLines),
		}
	}
}

// admit starts as many blocks as there is room for.
func (m *sm) admit(at tick) {
	for m.started < m.total && len(m.freeSlots) > 0 && len(m.freeWarps) >= m.warpsPerBlock {
		s := m.freeSlots[0]
		s.warps = append(s.warps[:0], m.freeWarps[:m.warpsPerBlock]...)
		m.freeSlots, m.freeWarps = m.freeSlots[1:], m.freeWarps[m.warpsPerBlock:]
		m.start(s, at)
	}
}

// start gives a slot the next block.
func (m *sm) start(s *slot, at tick) {
	at = max(at, m.startedAt+m.blockInterval)
	works := m.work.warps[m.started*len(s.warps):]
	s.start, s.end, s.running, s.waiting = at, at, len(s.warps), 0
	m.started, m.startedAt = m.started+1, at
	for i, w := range s.warps {
		work := works[i]
		w.slot = s
		w.spans, w.requests = m.work.spans[work.spans.from:work.spans.to], m.work.requests[work.requests.from:work.requests.to]
		w.pc, w.end, w.issuedAt, w.fetched = 0, 0, at, -1
		w.scheduler.warps = append(w.scheduler.warps, w)
		clear(w.registers)
	}
	for _, w := range s.warps {
		m.wake(w, at.because(noInstruction))
	}
}

func (m *sm) wake(w *warp, at tick) {
	m.advance(w, at)
	w.scheduler.next = min(w.scheduler.next, w.ready)
}

// release lets a block's warps go on, if all that still run are at the barrier.
func (m *sm) release(s *slot, at tick) {
	if s.waiting == 0 || s.waiting < s.running {
		return
	}
	s.waiting = 0
	var waiting [maxWarps]*warp
	n := 0
	for _, w := range s.warps {
		if w.slot == s && w.ready == never {
			waiting[n], at = w, max(at, w.issuedAt)
			n++
		}
	}
	for _, w := range waiting[:n] {
		m.wake(w, (at + m.barrier).because(atBarrier))
	}
}

const (
	maxWarps = 32
	// A warp's ready is never at a barrier, and retired once it has ended.
	retired = never + 1
)

func (m *sm) retire(w *warp, at tick) {
	s, scheduler := w.slot, w.scheduler
	i := slices.Index(scheduler.warps, w)
	scheduler.warps, w.ready = slices.Delete(scheduler.warps, i, i+1), retired
	s.running, s.end = s.running-1, max(s.end, at)
	m.lived, m.end = m.lived+at-s.start, max(m.end, at, w.landed-m.memory.l2Latency)
	w.slot, m.freeWarps = nil, append(m.freeWarps, w)
	if s.running > 0 {
		m.release(s, at)
	} else {
		m.finished, m.longest = append(m.finished, s.end), max(m.longest, s.end-s.start)
		m.freeSlots = append(m.freeSlots, s)
	}
	m.admit(at + m.blockGap)
}
