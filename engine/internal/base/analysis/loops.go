package analysis

import (
	"slices"

	"warpbook/engine/internal/base/ir"
)

// Loop is a cycle of blocks.
type Loop struct {
	Header   *ir.Block
	Parent   *Loop
	Children []*Loop
	// Depth is 1 for an outermost loop.
	Depth int
	// Blocks starts with Header and includes inner loops, in execution order.
	Blocks []*ir.Block
	// Latches are the blocks that go back to Header.
	Latches []*ir.Block
	// Irreducible marks a loop that a goto also enters elsewhere than at Header.
	Irreducible bool

	forest *Forest
	start  int
}

// Edge is a transfer of control.
type Edge struct{ From, To *ir.Block }

// Contains reports whether b lies in l or in one of its inner loops. It is false
// of nil, which is the block of a leaf, and of blocks made since l was found.
func (l *Loop) Contains(b *ir.Block) bool {
	i := l.forest.Index(b)
	return l.start <= i && i < l.start+len(l.Blocks)
}

// Exits returns the edges that leave l.
func (l *Loop) Exits() []Edge {
	var exits []Edge
	for _, b := range l.Blocks {
		for _, to := range b.Succs {
			if !l.Contains(to) {
				exits = append(exits, Edge{b, to})
			}
		}
	}
	return exits
}

// Preheader returns the one block that enters l, if it leads nowhere else, or nil.
func (l *Loop) Preheader() *ir.Block {
	if l.Irreducible || len(l.Header.Preds) != len(l.Latches)+1 {
		return nil
	}
	entry := l.Header.Preds[slices.IndexFunc(l.Header.Preds, func(b *ir.Block) bool { return !l.Contains(b) })]
	if len(entry.Succs) != 1 {
		return nil
	}
	return entry
}

// Forest is the nesting of a function's loops.
type Forest struct {
	// Loops lists every loop in execution order, so each comes before those inside it.
	Loops []*Loop
	// Order lists the reachable blocks in execution order.
	Order []*ir.Block

	innermost []*Loop
	place     []int32 // from 1, in Order
}

// Of returns the innermost loop that holds b, or nil.
func (t *Forest) Of(b *ir.Block) *Loop {
	if t.Index(b) < 0 {
		return nil
	}
	return t.innermost[b.ID]
}

// Depth returns how many loops hold b.
func (t *Forest) Depth(b *ir.Block) int {
	if l := t.Of(b); l != nil {
		return l.Depth
	}
	return 0
}

// Index returns b's place in Order, or -1.
func (t *Forest) Index(b *ir.Block) int {
	if b == nil || int(b.ID) >= len(t.place) {
		return -1
	}
	return int(t.place[b.ID]) - 1
}

// Loops finds f's loops, and leaves f as it is.
func Loops(f *ir.Func) *Forest {
	s := searchForward(f)
	t := &Forest{innermost: make([]*Loop, f.NumBlocks()), place: make([]int32, f.NumBlocks())}
	t.nest(s)
	t.arrange(s)
	return t
}

// Order drops f's unreachable blocks and sorts the rest for execution, as
// ir.Block describes. It returns the loops, which it finds on the way.
func Order(f *ir.Func) *Forest {
	t := Loops(f)
	for _, b := range f.Blocks {
		for t.Index(b) < 0 && len(b.Succs) > 0 {
			b.RemoveEdge(b.Succs[0])
		}
	}
	f.Blocks = slices.Clone(t.Order)
	return t
}

// nest is Havlak's algorithm: from the innermost header outwards, it walks back
// from the latches, and collapses what it meets into the header.
func (t *Forest) nest(s *search) {
	merged := make([]int32, len(s.blocks)) // union-find; 0 for a representative
	var find func(n int32) int32
	find = func(n int32) int32 {
		if merged[n] == 0 {
			return n
		}
		merged[n] = find(merged[n])
		return merged[n]
	}
	sideEntries := map[int32][]*ir.Block{}
	for h := int32(len(s.blocks) - 1); h > 0; h-- {
		var latches []*ir.Block
		for _, from := range s.blocks[h].Preds {
			if s.descends(s.number[from.ID], h) {
				latches = append(latches, from)
			}
		}
		if latches == nil {
			continue
		}
		l := &Loop{Header: s.blocks[h], Latches: latches, forest: t}
		t.innermost[l.Header.ID] = l
		for work := slices.Clone(latches); len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			switch n := find(s.number[b.ID]); {
			case n == 0 || n == h:
			case !s.descends(n, h):
				l.Irreducible = true
				sideEntries[h] = append(sideEntries[h], b)
			default:
				merged[n] = h
				member := s.blocks[n]
				if inner := t.innermost[member.ID]; inner != nil {
					inner.Parent = l
				} else {
					t.innermost[member.ID] = l
				}
				work = append(append(work, member.Preds...), sideEntries[n]...)
			}
		}
	}
}

// arrange lays blocks out in reverse postorder, except that a header reserves
// the room for its whole loop.
func (t *Forest) arrange(s *search) {
	size := map[*Loop]int{}
	for _, b := range s.post {
		if l := t.innermost[b.ID]; l != nil {
			size[l]++
			if l.Header == b {
				size[l.Parent] += size[l]
			}
		}
	}
	t.Order = make([]*ir.Block, len(s.post))
	free := map[*Loop]int{}
	for _, b := range slices.Backward(s.post) {
		l := t.innermost[b.ID]
		if l != nil && l.Header == b {
			l.start, l.Depth = free[l.Parent], 1
			free[l] = l.start
			free[l.Parent] += size[l]
			l.Blocks = t.Order[l.start:free[l.Parent]:free[l.Parent]]
			if l.Parent != nil {
				l.Depth += l.Parent.Depth
				l.Parent.Children = append(l.Parent.Children, l)
			}
			t.Loops = append(t.Loops, l)
		}
		t.Order[free[l]] = b
		free[l]++
		t.place[b.ID] = int32(free[l])
	}
	slices.SortFunc(t.Loops, func(a, b *Loop) int { return a.start - b.start })
}
