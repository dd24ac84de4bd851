package sched

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// A node is an instruction with what it must follow.
type node struct {
	*mir.Instr
	preds, succs []*node
	reads        []*life // without repeats
	writes       []*life
	// place is its index in the order being improved.
	place int
	// waiting counts the neighbours that must be scheduled first.
	waiting int
	// latency is the cycles until its result can be used, and earliest how many
	// before the end of the block it must therefore issue.
	latency, earliest int
	// depth is the cycles of the longest chain that leads to it.
	depth int
}

// A life is one value's stay in a register.
type life struct {
	reg     *mir.Reg
	writer  *node // nil for a live-in
	readers []*node
	liveOut bool
	// live holds above what has been placed, and forecast is the last that made it so.
	live     bool
	forecast int
}

// A graph is a block's dependences.
type graph struct {
	nodes []*node
	lives []*life
	// atExit counts the registers live there.
	atExit demand
}

func (n *node) follow(pred *node) {
	if pred != nil && pred != n && (len(pred.succs) == 0 || pred.succs[len(pred.succs)-1] != n) {
		n.preds, pred.succs = append(n.preds, pred), append(pred.succs, n)
	}
}

// newGraph lets nothing cross an instruction that is a wall.
func newGraph(b *mir.Block, liveOut []*mir.Reg, isWall func(*mir.Instr) bool) *graph {
	g := &graph{}
	current, makers := map[*mir.Reg]*life{}, map[*ir.Value]*node{}
	var memory memoryOrder
	wall := -1
	for place, in := range b.Instrs {
		n := &node{Instr: in, place: place}
		g.nodes = append(g.nodes, n)
		g.linkRegisters(n, current)
		linkValues(n, makers)
		memory.link(n)
		if wall >= 0 {
			n.follow(g.nodes[wall])
		}
		if isWall(in) {
			for _, earlier := range g.nodes[wall+1:] {
				n.follow(earlier)
			}
			wall = place
		}
	}
	last := g.nodes[len(g.nodes)-1]
	for _, n := range g.nodes {
		if len(n.succs) == 0 {
			last.follow(n)
		}
	}
	for _, r := range liveOut {
		g.atExit.add(r, 1)
		if l := current[r]; l != nil {
			l.liveOut = true
		}
	}
	return g
}

func (g *graph) linkRegisters(n *node, current map[*mir.Reg]*life) {
	for _, use := range n.Uses {
		if use.Reg == nil {
			continue
		}
		l := current[use.Reg]
		if l == nil {
			l = &life{reg: use.Reg}
			current[use.Reg], g.lives = l, append(g.lives, l)
		}
		if !slices.Contains(n.reads, l) {
			n.reads, l.readers = append(n.reads, l), append(l.readers, n)
			n.follow(l.writer)
		}
	}
	for _, def := range n.Defs {
		if old := current[def.Reg]; old != nil {
			n.follow(old.writer)
			for _, reader := range old.readers {
				n.follow(reader)
			}
		}
		l := &life{reg: def.Reg, writer: n}
		current[def.Reg], n.writes, g.lives = l, append(n.writes, l), append(g.lives, l)
	}
}

// linkValues keeps the IR's own order of definitions, which ghosts also need.
func linkValues(n *node, makers map[*ir.Value]*node) {
	for _, use := range n.Uses {
		n.follow(makers[use.Value])
	}
	if n.Value == nil {
		return
	}
	n.follow(makers[n.Guard.Condition])
	for _, arg := range n.Value.Args {
		n.follow(makers[arg])
	}
	makers[n.Value] = n
	for _, def := range n.Defs {
		makers[def.Value] = n
	}
}

// memoryOrder keeps writes and effects in their order, and each read between
// the writes that it may overlap. Local memory is ordered apart from the rest,
// since no other thread sees it.
type memoryOrder struct{ shared, local sequence }

// lookBack is how many writes a read is compared with before it gives up passing them.
const lookBack = 48

func (m *memoryOrder) link(n *node) {
	v := n.Value
	if v == nil || !isOrdered(v) {
		return
	}
	local := v.Space == ir.Local || v.Op == ir.OpDeclare
	if !local {
		m.shared.add(n)
	}
	if local || v.Space == ir.Generic {
		m.local.add(n)
	}
}

// isOrdered reports whether v's place among memory operations matters. Nothing
// writes the constant banks, and the check of a subscript comes with an access that
// keeps the place for both.
func isOrdered(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoad:
		return v.Space != ir.Constant && v.Space != ir.ParamSpace
	case ir.OpCheckBounds:
		return !v.ChecksSubscript()
	}
	return v.Op.Is(ir.Reads | ir.Writes | ir.Effect)
}

// A sequence is the writes and effects so far, and the reads since the last of them.
type sequence struct{ writes, reads []*node }

func (s *sequence) add(n *node) {
	if onlyObserves(n.Value) {
		for back, write := range slices.Backward(s.writes) {
			if len(s.writes)-back > lookBack || conflict(n.Value, write.Value) {
				n.follow(write)
				break
			}
		}
		s.reads = append(s.reads, n)
		return
	}
	for _, earlier := range append(s.reads, s.writes[max(len(s.writes)-1, 0):]...) {
		n.follow(earlier)
	}
	s.writes, s.reads = append(s.writes, n), nil
}

// onlyObserves reports whether v may change places with others of its kind.
func onlyObserves(v *ir.Value) bool {
	return !v.Has(ir.Volatile) && (!v.Op.Is(ir.Writes|ir.Effect) || v.Op == ir.OpShuffle || v.Op == ir.OpCheckBounds)
}

// conflict reports whether a read must stay after an earlier write or effect.
func conflict(read, write *ir.Value) bool {
	switch {
	case !write.Op.Is(ir.Access) || write.Has(ir.Volatile) || write.Op.Is(ir.Atomic):
		return true
	case !read.Op.Is(ir.Access) || read.Has(ir.ReadOnly):
		return false
	case read.Space != write.Space:
		return read.Space == ir.Generic || write.Space == ir.Generic
	case read.Args[0] == write.Args[0]:
		return read.Imm < write.Imm+write.Bytes() && write.Imm < read.Imm+read.Bytes()
	default:
		a, b := read.Args[0].Base(), write.Args[0].Base()
		return a == b || a.Op != ir.OpAddr || b.Op != ir.OpAddr || a.Var.Dynamic
	}
}
