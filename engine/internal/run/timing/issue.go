package timing

import (
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// Each scheduler issues in order from the warp that it last chose, or else from the
// oldest that is ready. A warp is ready when its operands, its pipe and its next
// instruction are. Time jumps from issue to issue.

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
	w.ready, w.pipe = max(at, m.operandsOf(o, w.registers)), o.pipe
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
	issue, interval := m.issueOf(o), m.interval[o.pipe]*tick(o.slots)
	s.now, s.last, s.free[o.pipe], w.issuedAt = at+issue, w, at+interval, at
	m.busy[o.pipe] += interval
	m.issued += issue
	w.pc++
	if m.warming--; m.warming == 0 {
		m.warmedAt = at
	}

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
		next = (at + m.lags[tested] + m.branch).because(branchResolving)
	case fences:
		next = (max(at+m.fence, w.landed) + m.fence).because(atFence)
	case sleeps:
		const longestNanoseconds = 1_000_000
		nanoseconds := min(uint32(m.origins[w.pc-1].Args[0].Int()), longestNanoseconds)
		next = (s.now + ticks(float64(nanoseconds)*float64(m.device.ClockMHz)/1000)).because(sleeping)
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
