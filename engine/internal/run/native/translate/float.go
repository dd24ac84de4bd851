package translate

import (
	"math"
	"slices"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
)

// number returns a register with x in every lane.
func (t *translator) number(size int, x float64) lir.Reg {
	if size == wordBytes {
		return t.splat(size, int64(math.Float32bits(float32(x))))
	}
	return t.splat(size, int64(math.Float64bits(x)))
}

// floating does an operation that takes or gives floats, or returns nil.
func (t *translator) floating(op ir.Operation, args []*form) *form {
	if op.Op == ir.OpFloatToFloat && op.Type == ir.F64 {
		args = []*form{t.exact(args[0])}
	}
	if op.Has(ir.Flush) {
		args = slices.Clone(args)
		for i, arg := range args {
			args[i] = t.flushed(arg)
		}
	}
	var f *form
	size := sizeOf(args[0].t)
	if formula := arith.FormulaFor(op); formula != nil {
		f = t.formula(formula, args)
	} else if op.Type == ir.I1 {
		f = laneMask(size, t.each(vectorOps[op.Op], size, t.vector(args[0]), t.vector(args[1])))
	} else if v := t.floatOp(op, size, args); v != nil {
		f = varying(op.Type, v)
	}
	if f == nil {
		return nil
	}
	if f.raw = op.Type == ir.F32 && !op.Has(ir.X86) && (op.Op.MakesNaN() || args[0].raw); op.Has(ir.Flush) {
		return t.flushed(f)
	}
	return f
}

func (t *translator) flushed(f *form) *form {
	const exponent, magnitude = 0x7f800000, 0x7fffffff
	if f.t != ir.F32 || f.flushed || f.Constant() && (f.Low&exponent != 0 || f.Low&magnitude == 0) {
		return f
	}
	result := t.mapped(f, func(a lir.Reg) lir.Reg {
		tiny := t.with(lir.VEq, wordBytes, t.with(lir.VAnd, wordBytes, a, exponent), 0)
		return t.Op(lir.VAndNot, wordBytes, t.OpImm(lir.VShrU, wordBytes, tiny, 1), a)
	})
	result.flushed = true
	return result
}

// mapped applies f to the parts of a float.
func (t *translator) mapped(x *form, f func(lir.Reg) lir.Reg) *form {
	result := varying(x.t, apply(t.vector(x), f))
	if !x.Varies {
		result = uniformFloat(x.t, result.parts[0])
	}
	result.raw = x.raw
	return result
}

// exact returns f with the NaN that a GPU would have made.
func (t *translator) exact(f *form) *form {
	if !f.raw {
		return f
	}
	result := t.mapped(f, t.oneNaN)
	result.raw = false
	return result
}

func (t *translator) oneNaN(a lir.Reg) lir.Reg {
	return t.Op(lir.Blend, wordBytes, t.Op(lir.FUnordered, wordBytes, a, a), t.splat(wordBytes, arith.NaN32), a)
}

func (t *translator) floatOp(op ir.Operation, size int, args []*form) vec {
	x, nearest, sign := args[0], op.Rounding == ir.RoundNearest, int64(-1)<<(8*size-1)
	switch op.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFMA, ir.OpSqrt:
		if !nearest {
			return nil
		}
		in := make([]vec, len(args))
		for i, arg := range args {
			in[i] = t.vector(arg)
		}
		return t.each(vectorOps[op.Op], size, in...)
	case ir.OpFNeg:
		return t.eachWith(lir.VXor, size, t.vector(x), sign)
	case ir.OpFAbs:
		return t.eachWith(lir.VAnd, size, t.vector(x), ^sign)
	case ir.OpFMin, ir.OpFMax:
		return t.extreme(op.Op == ir.OpFMax, size, x, args[1])
	case ir.OpRound:
		return t.eachImm(lir.FRound, size, t.vector(x), int64(op.Rounding))
	case ir.OpSaturate:
		return apply(t.vector(x), func(a lir.Reg) lir.Reg {
			return t.Op(lir.FMin, size, t.Op(lir.FMax, size, a, t.number(size, 0)), t.number(size, 1))
		})
	case ir.OpRcp, ir.OpRsqrt:
		one := t.number(size, 1)
		return apply(t.vector(x), func(a lir.Reg) lir.Reg {
			if op.Op == ir.OpRsqrt {
				a = t.Op(lir.FSqrt, size, a)
			}
			return t.Op(lir.FDiv, size, one, a)
		})
	}
	return t.convert(op, x)
}

// extreme gives a minimum or maximum that skips a NaN, and puts -0 below +0.
func (t *translator) extreme(greatest bool, size int, x, y *form) vec {
	op := lir.FMin
	if greatest {
		op = lir.FMax
	}
	if x.Constant() {
		x, y = y, x
	}
	if bound := (&ir.Value{Operation: ir.Operation{Type: y.t, Imm: int64(y.Low)}}).Float(); y.Constant() && (bound < 0 || bound > 0 || greatest && y.Low == 0) {
		return t.each(op, size, t.vector(x), t.vector(y))
	}
	return zip(func(a, b, _ lir.Reg) lir.Reg {
		b = t.Op(lir.Blend, size, t.Op(lir.FUnordered, size, b, b), a, b)
		if greatest {
			return t.Op(lir.VAnd, size, t.Op(lir.VOr, size, a, t.Op(lir.FNe, size, a, b)), t.Op(op, size, a, b))
		}
		return t.Op(lir.VOr, size, t.Op(lir.VAnd, size, a, t.Op(lir.FEq, size, a, b)), t.Op(op, size, a, b))
	}, t.vector(x), t.vector(y))
}

func (t *translator) convert(op ir.Operation, x *form) vec {
	const size = wordBytes
	nearest := op.Rounding == ir.RoundNearest
	switch toInteger, fromInteger := op.Op == ir.OpFloatToIntS || op.Op == ir.OpFloatToIntU, op.Op == ir.OpIntToFloatS || op.Op == ir.OpIntToFloatU; {
	case toInteger && op.Type == ir.I32:
		return t.toWords(x, op.Rounding, op.Op == ir.OpFloatToIntU)
	case fromInteger && x.t == ir.I32 && (nearest || op.Type == ir.F64):
		return t.fromWords(op.Type, t.vector(x), op.Op == ir.OpIntToFloatU && x.Least < 0)
	case op.Op == ir.OpFloatToFloat && x.t == ir.F32 && op.Type == ir.F64:
		return t.widen(lir.WidenFloat, t.vector(x))
	case op.Op == ir.OpFloatToFloat && x.t == ir.F64 && op.Type == ir.F32 && nearest:
		return t.narrow(lir.NarrowFloat, t.vector(x))
	case op.Op == ir.OpFromHalf:
		return apply(t.vector(x), func(a lir.Reg) lir.Reg { return t.Op(lir.FromHalf, size, t.with(lir.VAnd, size, a, math.MaxUint16)) })
	case x.t == ir.F64 && (op.Op == ir.OpToHalf || op.Op == ir.OpToBFloat && nearest):
		return t.convert(op, varying(ir.F32, t.toOdd(t.vector(x))))
	case op.Op == ir.OpToHalf:
		return apply(t.vector(x), func(a lir.Reg) lir.Reg { return t.OpImm(lir.ToHalf, size, t.oneNaN(a), int64(op.Rounding)) })
	case op.Op == ir.OpToBFloat && nearest:
		return apply(t.vector(x), func(a lir.Reg) lir.Reg {
			odd := t.with(lir.VAnd, size, t.OpImm(lir.VShrU, size, a, 16), 1)
			rounded := t.Op(lir.VAdd, size, t.with(lir.VAdd, size, a, math.MaxInt16), odd)
			return t.OpImm(lir.VShrU, size, t.Op(lir.Blend, size, t.Op(lir.FUnordered, size, a, a), t.splat(size, arith.NaN32), rounded), 16)
		})
	}
	return nil
}

// toOdd narrows doubles towards zero, and sets the last bit of those that are then
// inexact. Rounding that to a still narrower format gives what rounding the double would.
func (t *translator) toOdd(v vec) vec {
	nearest := t.narrow(lir.NarrowFloat, v)
	back := t.widen(lir.WidenFloat, nearest)
	beyond := t.each(lir.FLt, 8, t.eachWith(lir.VAnd, 8, v, math.MaxInt64), t.eachWith(lir.VAnd, 8, back, math.MaxInt64))
	return zip(func(a, beyond, inexact lir.Reg) lir.Reg {
		return t.Op(lir.VOr, wordBytes, t.Op(lir.VAdd, wordBytes, a, beyond), t.OpImm(lir.VShrU, wordBytes, inexact, 31))
	}, nearest, t.narrow(lir.NarrowLow, beyond), t.narrow(lir.NarrowLow, t.each(lir.FNe, 8, v, back)))
}

// rounded readies a float for a conversion that truncates.
func (t *translator) rounded(size int, a lir.Reg, mode ir.Rounding) lir.Reg {
	if mode == ir.RoundZero {
		return a
	}
	return t.OpImm(lir.FRound, size, a, int64(mode))
}

// toWords converts floats, and saturates as PTX's cvt does.
func (t *translator) toWords(x *form, mode ir.Rounding, unsigned bool) vec {
	const size = wordBytes
	if x.t == ir.F64 {
		return t.doublesToWords(apply(t.vector(x), func(a lir.Reg) lir.Reg {
			if a = t.rounded(8, a, mode); !unsigned {
				return t.Op(lir.FMin, 8, t.number(8, math.MaxInt32), a)
			}
			a = t.Op(lir.Blend, 8, t.Op(lir.FUnordered, 8, a, a), t.number(8, 1<<31), a)
			return t.Op(lir.FMin, 8, t.Op(lir.FMax, 8, a, t.number(8, 0)), t.number(8, math.MaxUint32))
		}), unsigned)
	}
	return apply(t.vector(x), func(a lir.Reg) lir.Reg {
		a = t.rounded(size, a, mode)
		large := t.Op(lir.FLe, size, t.number(size, 1<<31), a)
		if !unsigned {
			return t.Op(lir.VAndNot, size, t.Op(lir.FUnordered, size, a, a), t.Op(lir.VXor, size, t.Op(lir.FloatToInt, size, a), large))
		}
		rest := t.Op(lir.FSub, size, t.Op(lir.FMax, size, a, t.number(size, 0)), t.Op(lir.VAnd, size, large, t.number(size, 1<<31)))
		n := t.Op(lir.VOr, size, t.Op(lir.FloatToInt, size, rest), t.OpImm(lir.VShl, size, large, 31))
		return t.Op(lir.VOr, size, n, t.Op(lir.FLe, size, t.number(size, 1<<32), a))
	})
}

func (t *translator) fromWords(to ir.Type, v vec, unsigned bool) vec {
	const size = wordBytes
	switch {
	case to == ir.F64:
		return t.wordsToDoubles(v, unsigned)
	case !unsigned:
		return t.each(lir.IntToFloat, size, v)
	}
	return apply(v, func(a lir.Reg) lir.Reg {
		high := t.Op(lir.IntToFloat, size, t.OpImm(lir.VShrU, size, a, 16))
		return t.Op(lir.FMA, size, high, t.number(size, 1<<16), t.Op(lir.IntToFloat, size, t.with(lir.VAnd, size, a, math.MaxUint16)))
	})
}

func (t *translator) wordsToDoubles(v vec, unsigned bool) vec {
	if !unsigned {
		return t.widen(lir.IntToDouble, v)
	}
	return t.each(lir.FAdd, 8, t.widen(lir.IntToDouble, t.eachWith(lir.VXor, wordBytes, v, math.MinInt32)), t.repeat(8, t.number(8, 1<<31)))
}

// doublesToWords truncates doubles that are in range.
func (t *translator) doublesToWords(v vec, unsigned bool) vec {
	if !unsigned {
		return t.narrow(lir.DoubleToInt, v)
	}
	shifted := apply(v, func(a lir.Reg) lir.Reg {
		return t.Op(lir.FSub, 8, t.OpImm(lir.FRound, 8, a, int64(ir.RoundZero)), t.number(8, 1<<31))
	})
	return t.eachWith(lir.VXor, wordBytes, t.narrow(lir.DoubleToInt, shifted), math.MinInt32)
}

// formula evaluates a special function as package arith defines it. It takes a
// part at a time, so that the terms stay in registers.
func (t *translator) formula(f *arith.Formula, args []*form) *form {
	typ, size, lanes := args[0].t, sizeOf(args[0].t), t.lanes
	in := make([]vec, len(args))
	for i, arg := range args {
		in[i] = t.vector(arg)
	}
	t.lanes = min(lanes, t.perPart(wordBytes))
	var result, unusual vec
	for p, n := 0, t.count(size); p < len(in[0]); p += n {
		terms := make([]*form, 0, len(args)+len(f.Steps))
		for _, v := range in {
			terms = append(terms, varying(typ, v[p:p+n]))
		}
		for _, step := range f.Steps {
			operands := make([]*form, len(step.Args))
			for i, arg := range step.Args {
				operands[i] = terms[arg]
			}
			if step.Op == ir.OpConst {
				terms = append(terms, constant(step.Type, uint64(step.Imm)))
			} else {
				terms = append(terms, t.vectorOp(step.Operation, operands))
			}
		}
		result, unusual = append(result, terms[len(terms)-1].parts...), append(unusual, terms[f.Unusual].parts...)
	}
	t.lanes = lanes
	t.slowIfAny(laneMask(8, unusual))
	return varying(typ, result)
}

// slowIfAny leaves the operation to Go if an I1 holds in any running lane.
func (t *translator) slowIfAny(f *form) { t.leaveIfAny(f, t.slow) }

func (t *translator) leaveIfAny(f *form, to func() lir.Label) {
	switch {
	case t.lanes == 1:
		t.branch(lir.Meets, wordBytes, t.bits(f), fixed(1), to())
	case f.parts != nil && t.full():
		t.BranchImm(lir.Ne, wordBytes, t.Op(lir.Signs, f.size, t.fold(lir.VOr, f.size, f.parts, same)), 0, to())
	case !f.Constant() || f.Low != 0:
		t.branch(lir.Meets, wordBytes, t.bits(f), t.mask, to())
	}
}
