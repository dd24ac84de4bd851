package opt

// SSA construction, after Cytron and others: phis go at the iterated dominance
// frontier of a variable's writes, and one walk of the dominator tree renames.
//
// It works on cells, which exist only inside a pass. Scalar replacement turns
// variables into cells. Passes that duplicate blocks first turn the values that
// cross the blocks' border into cells, and so need not repair SSA form by hand.

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// A cell is a variable without an address. A load or store of no Size reads or
// writes the cell whose index is its Imm.
type cell struct {
	initial *ir.Value
	holds   *ir.Var
}

func (f *function) newCell(initial *ir.Value, holds *ir.Var) int64 {
	f.cells = append(f.cells, cell{initial, holds})
	return int64(len(f.cells) - 1)
}

func (f *function) cellFor(v *ir.Value) int64 { return f.newCell(f.Undef(v.Type), v.Holds) }

func (f *function) readCell(c int64) *ir.Value {
	return f.Emit(ir.Operation{Op: ir.OpLoad, Type: f.cells[c].initial.Type, Imm: c})
}

func (f *function) writeCell(c int64, v *ir.Value) { f.Emit(ir.Operation{Op: ir.OpStore, Imm: c}, v) }

func readsCell(v *ir.Value) bool  { return v.Op == ir.OpLoad && v.Size == 0 }
func writesCell(v *ir.Value) bool { return v.Op == ir.OpStore && v.Size == 0 }

// isolate prepares regions for copying. Each is a set of blocks entered only at
// its first. Afterwards no value crosses a region's border except in a cell,
// and neither its first block nor any that it exits to has a phi.
func (f *function) isolate(regions [][]*ir.Block) {
	region := make([]int, f.NumBlocks()) // from 1
	for i, blocks := range regions {
		for _, b := range blocks {
			region[b.ID] = i + 1
		}
	}
	regionOf := func(b *ir.Block) int {
		if b == nil || int(b.ID) >= len(region) {
			return 0
		}
		return region[b.ID]
	}
	for _, blocks := range regions {
		f.demotePhis(blocks[0])
	}
	for _, b := range slices.Concat(regions...) {
		for _, to := range b.Succs {
			if regionOf(to) != regionOf(b) && len(to.Phis()) > 0 {
				f.SplitEdge(b, to)
			}
		}
	}
	f.demoteCrossing(func(v *ir.Value, at *ir.Block) bool {
		return regionOf(v.Block) != 0 && regionOf(v.Block) != regionOf(at)
	})
}

// demotePhis turns each phi of b into the read of a cell that the predecessors write.
func (f *function) demotePhis(b *ir.Block) {
	for _, phi := range b.Phis() {
		c := f.cellFor(phi)
		for i, from := range b.Preds {
			f.atEnd(from, func() { f.writeCell(c, phi.Args[i]) })
		}
		phi.Operation, phi.Args = ir.Operation{Op: ir.OpLoad, Type: phi.Type, Imm: c}, nil
	}
}

// demoteCrossing passes a value through a cell to each use that crosses accepts.
func (f *function) demoteCrossing(crosses func(v *ir.Value, at *ir.Block) bool) {
	cellOf := map[*ir.Value]int64{}
	var writers []*ir.Block
	read := func(v *ir.Value) *ir.Value {
		c, ok := cellOf[v]
		if !ok {
			c = f.cellFor(v)
			cellOf[v], writers = c, append(writers, v.Block)
		}
		return f.readCell(c)
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			for i, from := range b.Preds {
				if crosses(phi.Args[i], from) {
					f.atEnd(from, func() { phi.Args[i] = read(phi.Args[i]) })
				}
			}
		}
	}
	f.rewriteAll(func(v *ir.Value) bool {
		for i, arg := range v.Args {
			if v.Op != ir.OpPhi && crosses(arg, v.Block) {
				v.Args[i] = read(arg)
			}
		}
		return true
	})
	slices.SortFunc(writers, func(a, b *ir.Block) int { return int(a.ID - b.ID) })
	for _, b := range slices.Compact(writers) {
		f.atEnd(b, func() {
			for _, v := range b.Values {
				if c, ok := cellOf[v]; ok {
					f.writeCell(c, v)
				}
			}
		})
	}
}

// promoteCells replaces every cell by SSA values. It may leave phis that are dead.
func (f *function) promoteCells() {
	f.order()
	r := renamer{function: f, tree: analysis.Dominators(f.Func), current: make([]*ir.Value, len(f.cells))}
	for c := range f.cells {
		r.current[c] = f.cells[c].initial
	}
	r.placePhis()
	r.rename(f.Blocks[0])
	f.cells = nil
	f.sweep()
}

type renamer struct {
	*function
	tree    *analysis.Tree
	phis    [][]assignment // by block ID
	current []*ir.Value
	undo    []assignment
}

type assignment struct {
	cell  int
	value *ir.Value
}

func (r *renamer) placePhis() {
	writers := make([][]*ir.Block, len(r.cells))
	readers := make([][]*ir.Block, len(r.cells)) // the blocks that read a cell before they write it
	for v := range r.Values {
		if readsCell(v) || writesCell(v) {
			blocks := writers[v.Imm]
			switch written := len(blocks) > 0 && blocks[len(blocks)-1] == v.Block; {
			case written:
			case readsCell(v):
				readers[v.Imm] = append(readers[v.Imm], v.Block)
			default:
				writers[v.Imm] = append(blocks, v.Block)
			}
		}
	}
	frontiers := r.frontiers()
	r.phis = make([][]assignment, r.NumBlocks())
	for c, work := range writers {
		if readers[c] == nil || work == nil {
			continue
		}
		// Where the first write precedes every read, as in a scope, the cell is dead outside what that dominates.
		top := work[0]
		below := func(b *ir.Block) bool { return b != top && r.tree.Dominates(top, b) }
		scoped := !slices.ContainsFunc(readers[c], func(b *ir.Block) bool { return !below(b) })
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			for _, join := range frontiers[b.ID] {
				r.step()
				if placed := r.phis[join.ID]; (!scoped || below(join)) && (len(placed) == 0 || placed[len(placed)-1].cell != c) {
					phi := r.newPhi(join, r.cells[c].initial.Type)
					phi.Holds = r.cells[c].holds
					r.phis[join.ID], work = append(placed, assignment{c, phi}), append(work, join)
				}
			}
		}
	}
}

// newPhi returns a phi for b, without arguments and not yet among b's values.
func (f *function) newPhi(b *ir.Block, t ir.Type) *ir.Value {
	phi := f.NewValue(ir.Operation{Op: ir.OpPhi, Type: t}, b.Values[0].Pos, make([]*ir.Value, len(b.Preds))...)
	phi.Block = b
	return phi
}

func (r *renamer) frontiers() [][]*ir.Block {
	frontiers := make([][]*ir.Block, r.NumBlocks())
	for _, join := range r.Blocks {
		for _, b := range join.Preds {
			for ; b != r.tree.Parent(join); b = r.tree.Parent(b) {
				known := frontiers[b.ID]
				if len(known) > 0 && known[len(known)-1] == join {
					break
				}
				frontiers[b.ID] = append(known, join)
			}
		}
	}
	return frontiers
}

func (r *renamer) assign(c int, v *ir.Value) {
	r.undo = append(r.undo, assignment{c, r.current[c]})
	r.current[c] = v
}

func (r *renamer) rename(b *ir.Block) {
	mark := len(r.undo)
	kept := make([]*ir.Value, 0, len(r.phis[b.ID])+len(b.Values))
	for _, placed := range r.phis[b.ID] {
		r.assign(placed.cell, placed.value)
		kept = append(kept, placed.value)
	}
	for _, v := range b.Values {
		switch {
		case readsCell(v):
			r.replace(v, r.current[v.Imm])
		case writesCell(v):
			r.assign(int(v.Imm), r.resolve(v.Args[0]))
			r.hold(r.current[v.Imm], r.cells[v.Imm].holds)
		default:
			kept = append(kept, v)
		}
	}
	b.Values = kept
	for _, to := range b.Succs {
		if phis := r.phis[to.ID]; len(phis) > 0 {
			i := slices.Index(to.Preds, b)
			for _, placed := range phis {
				placed.value.Args[i] = r.current[placed.cell]
			}
		}
	}
	for _, child := range r.tree.Children(b) {
		r.rename(child)
	}
	for _, old := range slices.Backward(r.undo[mark:]) {
		r.current[old.cell] = old.value
	}
	r.undo = r.undo[:mark]
}
