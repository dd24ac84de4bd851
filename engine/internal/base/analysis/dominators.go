package analysis

import (
	"fmt"
	"slices"

	"warpbook/engine/internal/base/ir"
)

// Tree is a tree of dominators or of post-dominators.
type Tree struct{ nodes []treeNode }

type treeNode struct {
	parent      *ir.Block
	children    []*ir.Block
	enter, size int32 // the subtree's place in a preorder; empty if unreachable
	depth       int32
}

// Dominators returns the dominator tree of the blocks that the entry reaches.
func Dominators(f *ir.Func) *Tree { return newTree(f, searchForward(f), predecessors) }

// PostDominators returns the post-dominator tree. Its roots are the blocks that
// leave the function, and the last block of each loop that nothing leaves.
func PostDominators(f *ir.Func) *Tree {
	s := newSearch(f)
	for _, b := range f.Blocks {
		if len(b.Succs) == 0 {
			s.visit(b, 0, predecessors)
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		s.visit(b, 0, predecessors)
	}
	return newTree(f, s, successors)
}

func newTree(f *ir.Func, s *search, incoming func(*ir.Block) []*ir.Block) *Tree {
	idom := immediateDominators(s, incoming)
	size := make([]int32, len(idom))
	for n := len(idom) - 1; n > 0; n-- {
		size[n]++
		size[idom[n]] += size[n]
	}
	t := &Tree{nodes: make([]treeNode, f.NumBlocks())}
	free := make([]int32, len(idom)) // the next place in each subtree
	for _, b := range slices.Backward(s.post) {
		n := s.number[b.ID]
		node := &t.nodes[b.ID]
		node.parent, node.enter, node.size = s.blocks[idom[n]], free[idom[n]], size[n]
		free[idom[n]] += size[n]
		free[n] = node.enter + 1
		if node.parent != nil {
			parent := &t.nodes[node.parent.ID]
			parent.children = append(parent.children, b)
			node.depth = parent.depth + 1
		}
	}
	return t
}

// immediateDominators is the semi-NCA algorithm of Georgiadis and Tarjan.
func immediateDominators(s *search, incoming func(*ir.Block) []*ir.Block) []int32 {
	semi := make([]int32, len(s.blocks)) // the least semidominator on the compressed path
	own := make([]int32, len(s.blocks))
	ancestor := slices.Clone(s.parent)
	var least func(v, linked int32) int32
	least = func(v, linked int32) int32 {
		if v <= linked {
			return v
		}
		if a := ancestor[v]; a > linked {
			semi[v] = min(semi[v], least(a, linked))
			ancestor[v] = ancestor[a]
		}
		return semi[v]
	}
	for n := int32(len(s.blocks) - 1); n > 0; n-- {
		best := s.parent[n]
		for _, from := range incoming(s.blocks[n]) {
			if v := s.number[from.ID]; v != 0 {
				best = min(best, least(v, n))
			}
		}
		semi[n], own[n] = best, best
	}
	idom := slices.Clone(s.parent)
	for n := 1; n < len(idom); n++ {
		for idom[n] > own[n] {
			idom[n] = idom[idom[n]]
		}
	}
	return idom
}

// Parent returns b's immediate dominator or post-dominator, or nil for a root.
func (t *Tree) Parent(b *ir.Block) *ir.Block { return t.nodes[b.ID].parent }

// Children returns the blocks whose Parent is b, in reverse postorder.
func (t *Tree) Children(b *ir.Block) []*ir.Block { return t.nodes[b.ID].children }

// Depth returns how many ancestors b has.
func (t *Tree) Depth(b *ir.Block) int { return int(t.nodes[b.ID].depth) }

// Dominates reports whether a is b or one of its ancestors.
func (t *Tree) Dominates(a, b *ir.Block) bool {
	above, below := &t.nodes[a.ID], &t.nodes[b.ID]
	return below.size > 0 && above.enter <= below.enter && below.enter < above.enter+above.size
}

// Common returns the nearest block that dominates both a and b, or nil.
func (t *Tree) Common(a, b *ir.Block) *ir.Block {
	for a != nil && !t.Dominates(a, b) {
		a = t.Parent(a)
	}
	return a
}

// CheckDominance reports the first reachable use that its definition does not dominate.
func CheckDominance(f *ir.Func) error {
	tree := Dominators(f)
	place := make([]int, f.NumValues()) // from 1, within the block
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			place[v.ID] = i + 1
		}
	}
	for v := range f.Values {
		for i, arg := range v.Args {
			at := Use{v, i}.Block()
			if arg.IsLeaf() || !tree.Dominates(f.Blocks[0], at) {
				continue
			}
			late := v.Op != ir.OpPhi && arg.Block == at && place[arg.ID] >= place[v.ID]
			if place[arg.ID] == 0 || late || !tree.Dominates(arg.Block, at) {
				return fmt.Errorf("%s: v%d (%v) does not dominate its use by v%d (%v) in b%d",
					f.Name, arg.ID, arg.Op, v.ID, v.Op, v.Block.ID)
			}
		}
	}
	return nil
}
