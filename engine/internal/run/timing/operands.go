package timing

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// A lag is a reason for a result to reach an op later than its latency says.
type lag uint8

const (
	direct lag = iota
	// forwarded is for a result that passes from the ALU to the pipes of multiplication, or back, or to a slower unit.
	forwarded
	// tested is for a predicate that guards an op, or that a branch or a vote reads.
	tested
	numLags
)

// operands fills in the registers that an instruction reads and writes.
func (d *decoder) operands(o *op, in *mir.Instr) {
	uses := 0
	for _, use := range in.Uses {
		if r := d.register(use.Reg); r != noRegister {
			// Of a vector's elements, the last is the one to wait for.
			o.uses[min(uses, len(o.uses)-1)] = r
			uses++
		}
	}
	for _, def := range in.Defs {
		if r := d.register(def.Reg); r != noRegister {
			o.def = cmp.Or(o.def, r)
			o.defs += uint8(def.Reg.Words)
		}
	}
	d.registers = max(d.registers, int(o.def)+int(o.defs))
	if in.Kind == mir.Compute && (in.Guard.Condition != nil || in.Value.Op == ir.OpBranch || in.Value.Op == ir.OpBallot) {
		if i := slices.IndexFunc(o.uses[:], register.isPredicate); i >= 0 {
			o.lag, o.uses[0], o.uses[i] = tested, o.uses[i], o.uses[0]
		}
	}
	o.crowded = in.Len() == 1 && d.reads(in) == len(d.reusable) && in.Steps[0].Pipe <= mir.Multiply
}

func (r register) isPredicate() bool { return firstPredicate <= r && r < firstUniform }

func (d *decoder) register(r *mir.Reg) register {
	if r == nil || r.Class == mir.Slot {
		return noRegister
	}
	first := [...]register{mir.General: firstGeneral, mir.Predicate: firstPredicate, mir.Uniform: firstUniform}[r.Class]
	d.registers = max(d.registers, int(first)+r.Number+r.Words)
	return first + register(r.Number)
}

// reads counts the operands that must come from the register file. Its two banks give
// one each in a cycle, and those of the instruction before are still at hand.
func (d *decoder) reads(in *mir.Instr) (n int) {
	var read [len(d.reusable)]*mir.Reg
	for i, source := range in.Sources() {
		if r := source.Reg; r.Load() > 0 && i < len(read) {
			if !slices.Contains(read[:], r) && !slices.Contains(d.reusable[:], r) {
				n++
			}
			read[i] = r
		}
	}
	d.reusable = read
	return n
}

// forward marks the ops from start on whose newest operand comes from another pipe among them.
func (d *decoder) forward(start int) {
	d.writer = append(d.writer, make([]int, d.registers-len(d.writer))...)
	for i := start; i < len(d.ops); i++ {
		o := &d.ops[i]
		newest := slices.MaxFunc(o.uses[:], func(a, b register) int { return d.writer[a] - d.writer[b] })
		if at := d.writer[newest] - 1; o.lag == direct && at >= start && crosses(d.ops[at].pipe, o.pipe) {
			o.lag, o.uses[0], o.uses[slices.Index(o.uses[:], newest)] = forwarded, newest, o.uses[0]
		}
		for r := range register(o.defs) {
			d.writer[o.def+r] = i + 1
		}
	}
}

// crosses is false from a slow pipe, whose latency is measured with the way back.
func crosses(from, to mir.Pipe) bool {
	return from <= mir.Multiply && (to > mir.FP64 || (from == mir.ALU) != (to == mir.ALU))
}
