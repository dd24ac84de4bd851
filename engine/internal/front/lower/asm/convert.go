package asm

import (
	"math"
	"slices"
	"strings"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
)

// The instructions of inline PTX that compare or convert.

func (a *assembler) setPredicates(in *instruction) {
	if in.from.bits == 0 || in.from.isFloat() && in.from.bits < 32 {
		in.unsupported()
	}
	holds := a.comparison(in)
	results := []*ir.Value{a.combined(in, holds), a.combined(in, a.Not(holds))}
	for i, destination := range strings.SplitN(in.operand(0), "|", len(results)) {
		a.write(destination, results[i])
	}
}

// combined joins a comparison's result with the predicate that may follow its operands.
func (a *assembler) combined(in *instruction, holds *ir.Value) *ir.Value {
	if len(in.operands) <= 3 {
		return holds
	}
	return a.op(ir.OpAnd+ir.Op(in.choice("and", "or", "xor")), holds, a.read(in.operand(3), predicate))
}

func (a *assembler) comparison(in *instruction) *ir.Value {
	const eq, ne, lt, gt, le, ge = tree.Eq, tree.Ne, tree.Lt, tree.Gt, tree.Le, tree.Ge
	x, y := a.source(in, 1), a.source(in, 2)
	// An unordered comparison, which is true of a NaN, is the negation of an ordered one.
	if i := slices.IndexFunc([]string{"neu", "equ", "geu", "leu", "gtu", "ltu"}, in.has); i >= 0 {
		return a.Not(a.ordered(eq+tree.Op(i), in.from, x, y))
	}
	if in.has("num") || in.has("nan") {
		numbers := a.op(ir.OpAnd, a.ordered(eq, in.from, x, x), a.ordered(eq, in.from, y, y))
		return a.op(ir.OpXor, numbers, a.Bool(in.has("nan")))
	}
	i := in.choice("eq", "ne", "lt", "gt", "le", "ge", "lo", "hi", "ls", "hs")
	return a.ordered([]tree.Op{eq, ne, lt, gt, le, ge, lt, gt, le, ge}[i], in.from, x, y)
}

func (a *assembler) ordered(op tree.Op, t ptxType, x, y *ir.Value) *ir.Value {
	if op == tree.Ne && t.isFloat() {
		return a.op(ir.OpOr, a.Compare(tree.Lt, false, x, y), a.Compare(tree.Gt, false, x, y))
	}
	return a.Compare(op, t.signed(), x, y)
}

// classify computes testp.
func (a *assembler) classify(in *instruction) *ir.Value {
	if !in.from.isFloat() {
		in.unsupported()
	}
	size := a.op(ir.OpFAbs, a.source(in, 1))
	limit := []*ir.Value{a.Float(size.Type, math.Inf(1)), size}
	i := in.choice("finite", "infinite", "number", "notanumber")
	return a.Compare([]tree.Op{tree.Lt, tree.Eq, tree.Eq, tree.Ne}[i], false, size, limit[i/2])
}

// clamp gives the integer v, which is 64 bits wide, the nearest value of the type to.
func (a *assembler) clamp(v *ir.Value, signed bool, to ptxType) *ir.Value {
	highest, lowest := ^uint64(0)>>(64-to.bits), uint64(0)
	if to.signed() {
		highest >>= 1
		lowest = ^highest
	}
	if signed {
		v = a.op(ir.OpMinS, a.op(ir.OpMaxS, v, a.Const(ir.I64, lowest)), a.Const(ir.I64, min(highest, math.MaxInt64)))
	} else {
		v = a.op(ir.OpMinU, v, a.Const(ir.I64, highest))
	}
	return a.Resize(v, to.register(), to.signed())
}

func (a *assembler) conversion(in *instruction) *ir.Value {
	v, from, to := a.source(in, 1), in.from, in.to
	if in.has("bf16") || in.has("tf32") || in.has("f16x2") || in.has("bf16x2") || in.has("pack") || from.letter == 'p' || to.letter == 'p' {
		in.unsupported()
	}
	if from.isFloat() && from.bits < 32 {
		v = a.Op(ir.OpFromHalf, ir.F32, v)
	}
	rounding := slices.IndexFunc([]string{"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}, in.has)
	op := ir.Operation{Type: to.register(), Rounding: ir.Rounding(max(rounding, 0) % 4)}
	switch {
	case !from.isFloat() && !to.isFloat() && in.has("sat"):
		return a.clamp(a.Resize(v, ir.I64, from.signed()), from.signed(), to)
	case !from.isFloat() && !to.isFloat():
		return a.Extend(a.Resize(v, op.Type, from.signed()), to.bits/8, to.signed())
	case to.bits < 32 && !to.isFloat():
		op.Op, op.Type = ir.OpFloatToIntS, ir.I64
		return a.clamp(a.Emit(op, v), true, to)
	case to.bits < 32 && from.isFloat():
		op.Op = ir.OpToHalf
	case to.bits < 32:
		in.unsupported()
	case !from.isFloat():
		op.Op = pick(from, ir.OpIntToFloatU, ir.OpIntToFloatS, 0)
	case !to.isFloat():
		op.Op = pick(to, ir.OpFloatToIntU, ir.OpFloatToIntS, 0)
	case v.Type != op.Type:
		op.Op = ir.OpFloatToFloat
	case rounding >= 4:
		op.Op = ir.OpRound
	}
	if op.Op != ir.OpConst {
		v = a.Emit(op, v)
	}
	if in.has("sat") && v.Type == ir.F32 {
		v = a.op(ir.OpSaturate, v)
	}
	return v
}
