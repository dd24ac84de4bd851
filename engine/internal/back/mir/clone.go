package mir

import "slices"

// Clone returns a copy of f whose instructions can be changed freely. The two
// share the IR and their present registers.
func (f *Func) Clone() *Func {
	clone := &Func{IR: f.IR, Regs: slices.Clone(f.Regs)}
	for _, b := range f.Blocks {
		twin := &Block{IR: b.IR, Index: b.Index, Weight: b.Weight}
		for _, in := range b.Instrs {
			twin.Instrs = append(twin.Instrs, in.Clone())
		}
		clone.Blocks = append(clone.Blocks, twin)
	}
	for i, b := range f.Blocks {
		for _, pred := range b.Preds {
			clone.Blocks[i].Preds = append(clone.Blocks[i].Preds, clone.Blocks[pred.Index])
		}
		for _, succ := range b.Succs {
			clone.Blocks[i].Succs = append(clone.Blocks[i].Succs, clone.Blocks[succ.Index])
		}
	}
	return clone
}

// Clone returns a copy of the instruction whose operands can be changed freely.
func (in *Instr) Clone() *Instr {
	clone := *in
	clone.Defs, clone.Uses = slices.Clone(in.Defs), slices.Clone(in.Uses)
	return &clone
}
