package mir

// Trees groups blocks into extended basic blocks: a block with one predecessor
// hangs below it. What a register held above is then known below, unless a block
// on the way wrote it.
type Trees []struct{ enter, size int }

// Trees numbers each of f's trees in preorder.
func (f *Func) Trees() Trees {
	t, count := make(Trees, len(f.Blocks)), 0
	var visit func(b *Block)
	visit = func(b *Block) {
		t[b.Index].enter = count
		count++
		for _, succ := range b.Succs {
			if len(succ.Preds) == 1 {
				visit(succ)
			}
		}
		t[b.Index].size = count - t[b.Index].enter
	}
	for _, b := range f.Blocks {
		if len(b.Preds) != 1 {
			visit(b)
		}
	}
	return t
}

// Leads reports whether below is above, or is entered by one path alone, which starts there.
func (t Trees) Leads(above, below *Block) bool {
	a, b := t[above.Index], t[below.Index]
	return a.enter <= b.enter && b.enter < a.enter+a.size
}
