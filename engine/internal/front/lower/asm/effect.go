package asm

import (
	"strings"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/lower/emit"
)

// The instructions of inline PTX that touch memory or other threads.

func (a *assembler) memory(in *instruction) {
	op, data, address := ir.Scalar(ir.OpLoad, in.from.register(), in.from.bits/8), in.operand(0), in.operand(1)
	if in.name == "st" {
		op.Op, op.Type, data, address = ir.OpStore, ir.Void, address, data
	}
	registers, args := elements(data), []*ir.Value{a.address(in, address)}
	op.Count = uint8(len(registers))
	if op.Align = uint8(op.Bytes()); op.Size == 0 || len(registers) == 3 || len(registers) > 4 || op.Bytes() > emit.WidestAccess {
		in.unsupported()
	}
	if in.has("volatile") || in.has("relaxed") || in.has("acquire") || in.has("release") || in.has("cv") {
		op.Flags |= ir.Volatile
	}
	if in.has("cg") {
		op.Flags |= ir.Bypass
	}
	if in.has("nc") {
		op.Flags |= ir.ReadOnly
	}
	a.fenceFor(in, "release")
	if op.Op == ir.OpStore {
		for _, r := range registers {
			args = append(args, a.read(r, in.from))
		}
		a.Emit(op, args...)
		return
	}
	if in.from.signed() && op.Size < 4 {
		op.Flags |= ir.Signed
	}
	loaded := a.Emit(op, args...)
	for i, r := range registers {
		if len(registers) == 1 {
			a.write(r, loaded)
		} else {
			a.write(r, a.Emit(ir.Operation{Op: ir.OpExtract, Type: op.Type, Imm: int64(i)}, loaded))
		}
	}
	a.fenceFor(in, "acquire")
}

func (a *assembler) fenceFor(in *instruction, ordering string) {
	if in.has(ordering) || in.has("acq_rel") {
		a.Emit(ir.Operation{Op: ir.OpFence, Imm: ir.ScopeDevice})
	}
}

// combiner returns the IR's name for the operation of an atomic or a reduction.
func (in *instruction) combiner() string {
	names := []string{"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}
	name := names[in.choice(names...)]
	if name == "min" || name == "max" {
		name += pick(in.from, "_u", "_s", "")
	}
	return name
}

// atomic emits atom or red, whose address is the operand at first.
func (a *assembler) atomic(in *instruction, first int) *ir.Value {
	op, err := ir.ParseOperation("atomic_" + in.combiner())
	if err != nil || in.from.bits < 32 {
		in.unsupported()
	}
	args := []*ir.Value{a.address(in, in.operand(first)), a.source(in, first+1)}
	if op.Op == ir.OpAtomicCAS {
		args = append(args, a.source(in, first+2))
	}
	a.fenceFor(in, "release")
	old := a.Emit(ir.Scalar(op.Op, in.from.register(), in.from.bits/8), args...)
	a.fenceFor(in, "acquire")
	return old
}

func (a *assembler) barrier(in *instruction) {
	switch {
	case in.has("warp"):
		a.Op(ir.OpSyncWarp, ir.Void, a.wordSource(in, 0))
	case in.has("cluster"):
		in.unsupported()
	case in.has("sync") && len(in.operands) == 1:
		a.Op(ir.OpBarrier, ir.Void)
	case in.has("red") && len(in.operands) == 3:
		// All agree if none is counted for the opposite.
		holds, all := a.read(in.operand(2), predicate), in.has("and")
		if all {
			holds = a.Not(holds)
		}
		count := a.Op(ir.OpBarrierCount, ir.I32, holds)
		if all {
			count = a.Not(a.NonZero(count))
		}
		a.write(in.operand(0), count)
	default:
		refuse("warpbook does not support barriers for a part of a block, which '%s' with a count of threads asks for", in.name)
	}
}

// members returns the mask of a warp-wide instruction, which the retired forms leave out.
func (a *assembler) members(in *instruction, operand int) *ir.Value {
	if in.has("sync") {
		return a.wordSource(in, operand)
	}
	return a.Op(ir.OpActiveMask, ir.I32)
}

func (a *assembler) vote(in *instruction) *ir.Value {
	mask := a.members(in, 2)
	ballot := a.Op(ir.OpBallot, ir.I32, mask, a.read(in.operand(1), predicate))
	switch in.choice("ballot", "any", "all") {
	case 1:
		return a.NonZero(ballot)
	case 2:
		return a.Op(ir.OpEq, ir.I1, ballot, a.op(ir.OpAnd, mask, a.Op(ir.OpActiveMask, ir.I32)))
	}
	return ballot
}

func (a *assembler) reduction(in *instruction) *ir.Value {
	op, err := ir.ParseOperation("reduce." + in.combiner())
	if op.Type = ir.I32; err != nil {
		in.unsupported()
	}
	return a.Emit(op, a.wordSource(in, 2), a.wordSource(in, 1))
}

// shuffle emits "shfl d|p, value, lane, control, mask". Bits 8 to 12 of control hold 32 less the width.
func (a *assembler) shuffle(in *instruction) {
	mode := in.choice("idx", "up", "down", "bfly")
	distance, mask := a.wordSource(in, 2), a.members(in, 4)
	width := a.op(ir.OpSub, a.small(32), a.op(ir.OpAnd, a.op(ir.OpShrU, a.wordSource(in, 3), a.small(8)), a.small(31)))
	destination, inRange, tested := strings.Cut(in.operand(0), "|")
	a.write(destination, a.Emit(ir.Operation{Op: ir.OpShuffle, Type: ir.I32, Imm: int64(mode)}, mask, a.wordSource(in, 1), distance, width))
	if !tested {
		return
	}
	lane := a.op(ir.OpAnd, a.Op(ir.OpLaneID, ir.I32), a.op(ir.OpSub, width, a.small(1)))
	source := a.op([]ir.Op{ir.OpAnd, ir.OpSub, ir.OpAdd, ir.OpXor}[mode], lane, distance)
	a.write(inRange, a.Op(ir.OpLtU, ir.I1, source, width))
}
