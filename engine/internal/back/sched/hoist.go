package sched

import (
	"math"
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// How far an instruction may jump the queue, in instructions.
const (
	farReach  = 192 // for a load from global memory
	nearReach = 32  // from shared, local or constant memory
	slowReach = 16  // for the special function unit
	// fillerReach is for work to put in a stall.
	fillerReach = 12
	// addressLead is how long before a load can start its address is worth making.
	addressLead = 8
)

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

func (g *graph) hoist(budget int) []*node {
	for _, n := range slices.Backward(g.nodes) {
		n.waiting, n.due = len(n.preds), math.MaxInt
		if reach := latencyOf(n).reach; reach > 0 {
			n.due = n.place - reach
			// There is no use in preparing a load long before a store that it cannot pass.
			for _, pred := range n.preds {
				if pred.Is(ir.Writes) || endsRegion(pred.Instr) {
					n.due = max(n.due, pred.place-addressLead)
				}
			}
		}
		// What a load's address is made from is due when the load is.
		for _, l := range n.writes {
			for _, reader := range l.readers {
				n.due = min(n.due, reader.due)
			}
		}
	}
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
	filler, taken, peak := 0, h.taken, h.taken
	for i, n := range h.queue[:min(len(h.queue), farReach)] {
		if n.waiting == 0 {
			if n.Kind == mir.Ghost {
				return i
			}
			growth := n.written() - n.freed(true)
			fits := i == 0 || growth <= 0 && n.Scratch == nil || peak+growth+len(n.Scratch) <= h.budget
			wait := n.readyAt() - h.now
			switch {
			case !fits || i > 0 && !n.mayLead():
			case n.due <= head.place && wait <= max(0, min(stall, shortStall)):
				return i
			case filler == 0 && stall > 0 && wait <= 0 && i <= fillerReach:
				filler = i
			}
		}
		before := taken
		taken += n.written() - n.freed(false)
		peak = max(peak, max(before, taken)+len(n.Scratch))
		taken -= n.unread()
	}
	return filler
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
