// Package analysis answers questions about a function's shape: the order in
// which its blocks run, dominance, loops, uses, and which values are the same
// in every lane of a warp.
//
// Each result describes the function as it was when asked. None is kept up to
// date, and all take time close to linear, so a pass simply asks again.
package analysis

import "warpbook/engine/internal/base/ir"

// search is a depth-first search. Nodes are numbered in preorder, from 1; number
// 0 is a virtual root above the blocks that the search starts from.
type search struct {
	blocks []*ir.Block // by number
	number []int32     // by block ID; 0 if not reached
	parent []int32     // by number
	last   []int32     // by number: the greatest number among the descendants
	post   []*ir.Block // in postorder
}

func successors(b *ir.Block) []*ir.Block   { return b.Succs }
func predecessors(b *ir.Block) []*ir.Block { return b.Preds }

func newSearch(f *ir.Func) *search {
	n := len(f.Blocks) + 1
	return &search{
		blocks: make([]*ir.Block, 1, n),
		number: make([]int32, f.NumBlocks()),
		parent: make([]int32, 1, n),
		last:   make([]int32, 1, n),
		post:   make([]*ir.Block, 0, n),
	}
}

// visit takes the last edge first, so that in reverse postorder the first comes first.
func (s *search) visit(b *ir.Block, parent int32, edges func(*ir.Block) []*ir.Block) {
	if s.number[b.ID] != 0 {
		return
	}
	n := int32(len(s.blocks))
	s.number[b.ID] = n
	s.blocks, s.parent, s.last = append(s.blocks, b), append(s.parent, parent), append(s.last, n)
	next := edges(b)
	for i := len(next) - 1; i >= 0; i-- {
		s.visit(next[i], n, edges)
	}
	s.last[n] = int32(len(s.blocks) - 1)
	s.post = append(s.post, b)
}

func searchForward(f *ir.Func) *search {
	s := newSearch(f)
	s.visit(f.Blocks[0], 0, successors)
	return s
}

// descends reports whether node n is ancestor itself, or lies below it.
func (s *search) descends(n, ancestor int32) bool { return ancestor <= n && n <= s.last[ancestor] }
