package sched

import (
	"cmp"
	"math"
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// How many cycles ahead of its turn an instruction may run.
const (
	farReach   = 250 // a load from global memory
	localReach = 400
	nearReach  = 56 // from shared or constant memory
	slowReach  = 24 // the special function unit
	// addressLead is how long before a load can start its address is worth making.
	addressLead = 4
)

// Work to put in a stall comes from the next fillerWindow instructions, and
// starts a chain no more than fillerSlack cycles shorter than the stalled one's.
const (
	fillerWindow = 8
	fillerSlack  = 4
)

// The longest chain runs ahead of work that is criticalLead cycles less urgent.
const (
	criticalWindow = 24
	criticalLead   = 8
	// These are how long a stall it is worth, for integers and for floats.
	criticalWait = 2
	floatWait    = 8
	// longestLink caps what one load adds to a chain.
	longestLink = 28
)

// window bounds how many instructions each step weighs.
const window = 192

// shortStall is the cycles that arithmetic takes.
const shortStall = 4

// A latency is a reach, and the cycles that the scheduler assumes before a result can be used.
type latency struct{ reach, cycles int }

func latencyOf(n *node) latency {
	switch {
	case n.Len() == 0 || len(n.Defs) == 0 || n.Kind == mir.Spill:
		return latency{}
	case n.Is(ir.Access) && (n.Value.Space == ir.Global || n.Value.Space == ir.Generic):
		return latency{farReach, 300}
	case n.Kind == mir.Reload || n.Is(ir.Access) && n.Value.Space == ir.Local:
		return latency{localReach, 100}
	case n.Steps[0].Pipe == mir.Memory || n.Steps[0].Pipe == mir.Constants:
		return latency{nearReach, 28}
	case n.Steps[0].Pipe == mir.Special:
		return latency{slowReach, 18}
	case n.Steps[0].Pipe == mir.FP64:
		return latency{0, 2 * shortStall}
	default:
		return latency{0, shortStall}
	}
}

// A hoister issues a block's instructions from the top, on a simple clock.
type hoister struct {
	budget int
	// queue holds what is not yet issued, in the order that the block had.
	queue []*node
	taken int
	now   int
}

// plan finds each node's turn, when it is due, and its height.
func (g *graph) plan() {
	now := 0
	for _, n := range g.nodes {
		for _, l := range n.reads {
			if l.writer != nil && latencyOf(l.writer).reach == 0 {
				now = max(now, l.writer.turn+latencyOf(l.writer).cycles)
			}
		}
		n.turn, now = now, now+n.Len()
	}
	for _, n := range slices.Backward(g.nodes) {
		n.waiting, n.due = len(n.preds), math.MaxInt
		latency := latencyOf(n)
		if latency.reach > 0 {
			n.due = n.turn - latency.reach
			for _, pred := range n.preds {
				if pred.Is(ir.Writes) || endsRegion(pred.Instr) {
					n.due = max(n.due, pred.turn-addressLead)
				}
			}
		}
		// What a load's address is made from is due when the load is.
		for _, l := range n.writes {
			for _, reader := range l.readers {
				n.due = min(n.due, reader.due)
			}
		}
		for _, succ := range n.succs {
			n.height = max(n.height, succ.height)
		}
		n.height += min(latency.cycles, longestLink) * max(n.Depth, 1)
	}
}

func (g *graph) hoist(budget int) []*node {
	g.plan()
	h := &hoister{budget: budget, queue: slices.Clone(g.nodes), taken: g.atEntry}
	order := make([]*node, 0, len(g.nodes))
	for len(h.queue) > 0 {
		i := h.choose()
		order = append(order, h.queue[i])
		h.issue(i)
	}
	return order
}

// choose returns the index in the queue of what to issue next. An instruction
// may jump the queue only if all that it passes still keep to the budget.
func (h *hoister) choose() int {
	head := h.queue[0]
	stall := head.readyAt() - h.now
	critical, filler, taken, peak := 0, 0, h.taken, h.taken
	for i, n := range h.queue[:min(len(h.queue), window)] {
		if n.waiting == 0 {
			if n.Kind == mir.Ghost {
				return i
			}
			growth := n.written() - n.freed(true)
			fits := i == 0 || growth <= 0 && n.Scratch == nil || peak+growth+len(n.Scratch) <= h.budget
			wait := n.readyAt() - h.now
			switch {
			case !fits || i > 0 && !n.mayLead():
			case n.due <= head.turn && wait <= max(0, min(stall, shortStall)):
				return i
			case critical == 0 && i <= criticalWindow && wait <= n.patience() && n.height > head.height+criticalLead:
				critical = i
			case filler == 0 && stall > 0 && wait <= 0 && i <= fillerWindow && n.height >= head.height-fillerSlack:
				filler = i
			}
		}
		before := taken
		taken += n.written() - n.freed(false)
		peak = max(peak, max(before, taken)+len(n.Scratch))
		taken -= n.unread()
	}
	return cmp.Or(critical, filler)
}

// patience is how many cycles the scheduler will wait for n, if it is on the longest chain.
func (n *node) patience() int {
	if n.Len() > 0 && (n.Steps[0].Pipe == mir.FP32 || n.Steps[0].Pipe == mir.FP64) && n.Kind == mir.Compute {
		return floatWait
	}
	return criticalWait
}

// mayLead reports whether n may run early. Predicates are too few to be made ahead.
func (n *node) mayLead() bool {
	return !slices.ContainsFunc(n.writes, func(l *life) bool { return l.reg.Class == mir.Predicate })
}

func (h *hoister) issue(i int) {
	n := h.queue[i]
	copy(h.queue[1:], h.queue[:i])
	h.queue = h.queue[1:]
	h.taken += n.written() - n.freed(true) - n.unread()
	if n.Len() > 0 {
		h.now = max(h.now, n.readyAt()) + n.Len()
	}
	n.done = true
	for _, l := range n.reads {
		for len(l.readers) > 0 && l.readers[len(l.readers)-1].done {
			l.readers = l.readers[:len(l.readers)-1]
		}
		for len(l.readers) > 0 && l.readers[0].done {
			l.readers = l.readers[1:]
		}
	}
	for _, l := range n.writes {
		l.ready = h.now + latencyOf(n).cycles - 1
	}
	for _, succ := range n.succs {
		succ.waiting--
	}
}

func (n *node) readyAt() (cycle int) {
	for _, l := range n.reads {
		cycle = max(cycle, l.ready)
	}
	return cycle
}

func (n *node) written() (words int) {
	for _, l := range n.writes {
		words += l.reg.Load()
	}
	return words
}

// unread counts the registers that n writes and nothing reads.
func (n *node) unread() (words int) {
	for _, l := range n.writes {
		if len(l.readers) == 0 && !l.liveOut {
			words += l.reg.Load()
		}
	}
	return words
}

// freed counts the registers that n is the last to read: if issued at once, or else in its turn.
func (n *node) freed(atOnce bool) (words int) {
	for _, l := range n.reads {
		if !l.liveOut && l.readers[len(l.readers)-1] == n && (!atOnce || len(l.readers) == 1) {
			words += l.reg.Load()
		}
	}
	return words
}
