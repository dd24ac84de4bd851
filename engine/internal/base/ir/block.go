package ir

import (
	"slices"

	"warpbook/engine/source"
)

// Block is a basic block: phis, then other values, then one terminator.
//
// Lanes that part at a branch meet again because a warp always runs the
// earliest block of Func.Blocks at which lanes wait. Code to be run therefore
// lists its blocks in a reverse postorder that keeps each loop together.
type Block struct {
	ID     int32
	Values []*Value
	// Preds is in the order of every phi's arguments. A branch has two different
	// Succs, and takes the first when its condition holds.
	Preds, Succs []*Block
	// Loop is set on the header of a loop that the source wrote.
	Loop *Loop
}

// Loop is what the source says of a loop.
type Loop struct {
	Pos source.Pos
	// Unroll is 0 without a pragma, UnrollFully for a bare one, or else its count.
	Unroll int
}

// UnrollFully is the Loop.Unroll of `#pragma unroll` without a count.
const UnrollFully = -1

// NewBlock appends an empty block to f.
func (f *Func) NewBlock() *Block {
	b := &Block{ID: f.blocks}
	f.blocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// Terminator returns the value that ends b, or nil while b is unfinished.
func (b *Block) Terminator() *Value {
	if n := len(b.Values); n > 0 && b.Values[n-1].Op.Is(Ends) {
		return b.Values[n-1]
	}
	return nil
}

// OnlyLeaves reports whether b does nothing but leave the function.
func (b *Block) OnlyLeaves() bool { return len(b.Values) == 1 && len(b.Succs) == 0 }

// Phis returns the phis that begin b.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Values) && b.Values[n].Op == OpPhi {
		n++
	}
	return b.Values[:n:n]
}

// Append adds v at the end of b and returns it.
func (b *Block) Append(v *Value) *Value {
	v.Block, b.Values = b, append(b.Values, v)
	return v
}

// Insert adds v at index i of b and returns it.
func (b *Block) Insert(i int, v *Value) *Value {
	v.Block = b
	b.Values = slices.Insert(b.Values, i, v)
	return v
}

// AddEdge makes to a successor of b. The caller extends to's phis.
func (b *Block) AddEdge(to *Block) {
	b.Succs = append(b.Succs, to)
	to.Preds = append(to.Preds, b)
}

// RemoveEdge removes the edge from b to a successor, and its argument from each phi.
func (b *Block) RemoveEdge(to *Block) {
	i, j := slices.Index(b.Succs, to), slices.Index(to.Preds, b)
	b.Succs = slices.Delete(b.Succs, i, i+1)
	to.Preds = slices.Delete(to.Preds, j, j+1)
	for _, phi := range to.Phis() {
		phi.Args = slices.Delete(phi.Args, j, j+1)
	}
}

// Inherit takes over the edges that leave another block.
func (b *Block) Inherit(from *Block) {
	b.Succs, from.Succs = from.Succs, nil
	for _, to := range b.Succs {
		to.Preds[slices.Index(to.Preds, from)] = b
	}
}

// SplitEdge puts a new block, appended to f, on the edge between two blocks.
func (f *Func) SplitEdge(from, to *Block) *Block {
	middle := f.NewBlock()
	middle.Append(f.NewValue(Operation{Op: OpJump}, from.Terminator().Pos))
	middle.Preds, middle.Succs = []*Block{from}, []*Block{to}
	from.Succs[slices.Index(from.Succs, to)] = middle
	to.Preds[slices.Index(to.Preds, from)] = middle
	return middle
}
