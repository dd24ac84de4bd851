package timing

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// An sm replays a workload. Each scheduler issues in order from the warp that it
// last chose, or else from the oldest that is ready; a warp is ready when its
// operands, its pipe and its next instruction are. Time jumps from issue to issue.
type sm struct {
	*program
	work   *workload
	memory hierarchy
	code   smallCache

	schedulers []scheduler
	slots      []slot
	warps      []warp
	scoreboard []tick
	barriers   queue
	// started counts the blocks that have a slot, the last of them at startedAt.
	started, blocks int
	startedAt       tick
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
}

// delays holds the costs of control.
type delays struct {
	predicate, branch, barrier, arrival, fence, fetch, coldJump tick
	blockGap, blockInterval                                     tick
}

const (
	// codeLine is how many ops are fetched together.
	codeLine = 8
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
	warps            []warp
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
	for i := range m.slots {
		m.start(&m.slots[i], 0)
	}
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
	slots := min(g.resident, blocks)
	schedulers := slices.Grow(m.schedulers[:0], p.device.SchedulersPerSM)[:p.device.SchedulersPerSM]
	*m = sm{
		program: p, work: work, memory: m.memory, code: m.code, blocks: blocks, finished: m.finished[:0], schedulers: schedulers,
		slots: zeroed(m.slots, slots), warps: zeroed(m.warps, slots*g.warpsPerBlock),
		scoreboard: zeroed(m.scoreboard, slots*g.warpsPerBlock*p.registers), waited: zeroed(m.waited, len(p.ops)),
	}
	m.delays = delays{
		predicate: ticks(t.Latency.Predicate - t.Latency.Arithmetic), branch: ticks(t.Latency.Branch),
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
	for i := range m.warps {
		s := &m.slots[i/g.warpsPerBlock]
		s.warps = m.warps[i-i%g.warpsPerBlock:][:g.warpsPerBlock]
		m.warps[i] = warp{
			slot: s, scheduler: &schedulers[i%len(schedulers)], registers: m.scoreboard[i*p.registers:][:p.registers],
			firstLocalLine: int32(len(work.lines) + i*work.localLines),
		}
	}
}

// start gives a slot the next block.
func (m *sm) start(s *slot, at tick) {
	at = max(at, m.startedAt+m.blockInterval)
	works := m.work.warps[m.started*len(s.warps):]
	s.start, s.end, s.running, s.waiting = at, at, len(s.warps), 0
	m.started, m.startedAt = m.started+1, at
	for i := range s.warps {
		w, work := &s.warps[i], works[i]
		w.spans, w.requests = m.work.spans[work.spans.from:work.spans.to], m.work.requests[work.requests.from:work.requests.to]
		w.pc, w.end, w.issuedAt, w.fetched = 0, 0, at, -1
		w.scheduler.warps = append(w.scheduler.warps, w)
		clear(w.registers)
	}
	for i := range s.warps {
		m.wake(&s.warps[i], at.because(noInstruction))
	}
}

func (m *sm) wake(w *warp, at tick) {
	m.advance(w, at)
	w.scheduler.next = min(w.scheduler.next, w.ready)
}

// advance readies a warp for its next op, which cannot issue before a moment.
func (m *sm) advance(w *warp, at tick) {
	if w.pc == w.end {
		if len(w.spans) == 0 {
			m.retire(w, at)
			return
		}
		if w.end != 0 {
			at = max(at, (w.issuedAt + m.branch).because(branchResolving))
		}
		w.pc, w.end, w.spans = w.spans[0].from, w.spans[0].to, w.spans[1:]
	}
	if line := w.pc / codeLine; line != w.fetched {
		w.fetched = line
		// Fetching runs ahead of a warp that goes straight on.
		var cold tick
		if line > 0 && m.code.lines[line-1].order == 0 {
			cold = m.coldJump
		}
		at = max(at, m.code.fetch(line, at-m.fetch, m.fetch, cold).because(noInstruction))
	}
	o := &m.ops[w.pc]
	operands := max(w.registers[o.uses[0]], w.registers[o.uses[1]], w.registers[o.uses[2]])
	if o.kind == branches {
		operands = (operands + m.predicate).because(operands.reason())
	}
	w.ready, w.pipe = max(at, operands), o.pipe
}

// run has a scheduler issue all that it can up to a moment.
func (m *sm) run(s *scheduler, until tick) {
	for {
		s.free[mir.Memory] = max(s.free[mir.Memory], m.memory.lsu.free-m.memory.backlog)
		s.free[mir.Constants] = max(s.free[mir.Constants], m.memory.constantQueue.free-m.memory.backlog)
		w, at := s.choose()
		if s.next = at; at > until {
			return
		}
		m.issue(s, w, at)
	}
}

// choose returns the warp to issue from, and when. Warps that wait for room in the
// load/store queue get it in the order in which they asked.
func (s *scheduler) choose() (chosen *warp, at tick) {
	now := s.now | reasonBits
	if w := s.last; w != nil && max(w.ready, s.free[w.pipe]) <= now {
		return w, s.now
	}
	at = never
	for _, w := range s.warps {
		t := max(w.ready, s.free[w.pipe], now)
		if t == now {
			return w, s.now
		}
		if t < at || t == at && chosen != nil && w.pipe == mir.Memory && w.ready < chosen.ready {
			chosen, at = w, t
		}
	}
	return chosen, at
}

func (m *sm) issue(s *scheduler, w *warp, at tick) {
	o := &m.ops[w.pc]
	m.account(s, w, at)
	interval := m.interval[o.pipe] * tick(o.slots)
	s.now, s.last, s.free[o.pipe], w.issuedAt = at+m.program.issue, w, at+interval, at
	m.busy[o.pipe] += interval
	m.issued += m.program.issue
	w.pc++

	next, done := s.now.because(selected), (at + m.latency[o.pipe]*tick(o.slots)).because(wait)
	switch o.kind {
	case computes:
		if o.pipe == mir.Special || o.pipe == mir.Constants {
			done = done.because(shortScoreboard)
		}
	case accesses:
		done, s.queuedAt = m.access(w, o, at), at
	case shuffles:
		done = m.memory.serve(&laneless, w, at)
	case skips:
		next = (at + m.predicate + m.branch).because(branchResolving)
	case fences:
		next = (max(at+m.fence, w.landed) + m.fence).because(atFence)
	case meets:
		w.ready = never
		w.slot.waiting++
		m.release(w.slot, m.barriers.take(at, m.arrival))
		return
	}
	for r := range register(o.defs) {
		w.registers[o.def+r] = done
	}
	m.advance(w, next)
}

// account charges the time since a warp's last issue to what it waited for.
func (m *sm) account(s *scheduler, w *warp, at tick) {
	m.waited[w.pc] += at - w.issuedAt
	m.stalls[w.ready.reason()] += w.ready - w.issuedAt
	reason := notSelected
	if s.free[w.pipe] > w.ready && s.free[w.pipe] >= s.now {
		reason = mathThrottle
		if w.pipe == mir.Memory || w.pipe == mir.Constants {
			reason = memoryThrottle
		}
	}
	m.stalls[reason] += at - w.ready
}

// laneless passes through the load/store unit without reaching memory, as a shuffle
// does, or an access whose predicate is off in every lane.
var laneless = request{kind: inShared, wavefronts: 1}

// access makes the requests of an op: one, or any number for a copy or a fill.
func (m *sm) access(w *warp, o *op, at tick) (done tick) {
	if len(w.requests) == 0 || w.requests[0].site != o.site {
		return m.memory.serve(&laneless, w, at)
	}
	for len(w.requests) > 0 && w.requests[0].site == o.site {
		r := &w.requests[0]
		w.requests, done = w.requests[1:], max(done, m.memory.serve(r, w, at))
		if r.kind >= store {
			w.landed = max(w.landed, done)
		}
		if m.sites[o.site].value.Op.Is(ir.Access) {
			break
		}
	}
	return done
}

// release lets a block's warps go on, if all that still run are at the barrier.
func (m *sm) release(s *slot, at tick) {
	if s.waiting == 0 || s.waiting < s.running {
		return
	}
	s.waiting = 0
	var waiting [maxWarps]*warp
	n := 0
	for i := range s.warps {
		if w := &s.warps[i]; w.ready == never {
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
	if s.running > 0 {
		m.release(s, at)
		return
	}
	m.finished, m.longest = append(m.finished, s.end), max(m.longest, s.end-s.start)
	if m.started < m.blocks {
		m.start(s, s.end+m.blockGap)
	}
}
