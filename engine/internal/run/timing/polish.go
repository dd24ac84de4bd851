package timing

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// These are ptxas's last steps. They change no result and no register, only what
// issues and where, so the executors have no use for them.

// predicatedOperand returns f(x) if an instruction selects between that and x, and
// nothing else needs it. Then f runs under a predicate, and the selection is free.
func (d *decoder) predicatedOperand(in *mir.Instr) *ir.Value {
	if in.Kind != mir.Compute || in.Value.Op != ir.OpSelect || in.Value.Type == ir.I1 {
		return nil
	}
	arms := in.Value.Args[1:]
	for i, arm := range arms {
		// An operand may have been folded into the instruction, as a product is into a sum.
		reads := func(arg *ir.Value) bool { return arg == arms[1-i] || slices.Contains(arg.Args, arms[1-i]) }
		if arm.Op.Is(ir.Arithmetic) && !arms[1-i].IsLeaf() && len(d.uses.Of(arm)) == 1 && slices.ContainsFunc(arm.Args, reads) {
			return arm
		}
	}
	return nil
}

// multiplierCanDo reports whether an instruction is also a multiply-add by a constant.
// So is a move under a predicate, and thus a selection that overwrites one of its arms.
func multiplierCanDo(in *mir.Instr) bool {
	if in.Kind != mir.Compute {
		return false
	}
	switch v := in.Value; v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpIndex:
		return len(in.Sources()) <= 2
	case ir.OpShl:
		return v.Args[1].IsConst()
	case ir.OpSelect:
		return in.Len() == 1 && slices.ContainsFunc(in.Uses, func(arm mir.Operand) bool {
			return arm.Reg.Load() > 0 && in.Defs[0].Reg.Load() > 0 && arm.Reg.Number == in.Defs[0].Reg.Number
		})
	}
	return false
}

// polish adjusts the ops of one block. Flexible indexes those of the program that
// either the ALU or the multiplier can run.
func (d *decoder) polish(ops []op, flexible []int) {
	// A long block has room to compare early, and so not to wait for its predicate.
	const roomy = 16
	if last := len(ops) - 1; last >= roomy && ops[last].lag == tested {
		ops[last].lag = direct
	}

	const firstBalanced = 70
	if d.device.Capability < firstBalanced {
		return
	}
	var load [mir.NumPipes]tick
	for _, o := range ops {
		load[o.pipe] += d.interval[o.pipe]
	}
	// Integer multiplications run on the pipes of single precision.
	excess := load[mir.ALU] - load[mir.Multiply] - load[mir.FP32]
	moved := min(len(flexible), int(excess/(d.interval[mir.ALU]+d.interval[mir.Multiply])))
	for i := range moved {
		d.ops[flexible[i*len(flexible)/moved]].pipe = mir.Multiply
	}
}
