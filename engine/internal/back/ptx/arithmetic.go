package ptx

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"warpbook/engine/internal/base/ir"
)

// direct spells the operations that are one instruction on their own arguments.
// N stands for the width of the first argument and W for that of the result, R
// for the rounding, I for rounding to an integer, and Z for .ftz where it is asked for.
var direct = map[ir.Op]string{
	ir.OpAdd: "add.sN", ir.OpSub: "sub.sN", ir.OpMul: "mul.lo.sN", ir.OpMulHiS: "mul.hi.sN", ir.OpMulHiU: "mul.hi.uN",
	ir.OpDivS: "div.sN", ir.OpDivU: "div.uN", ir.OpRemS: "rem.sN", ir.OpRemU: "rem.uN",
	ir.OpMinS: "min.sN", ir.OpMinU: "min.uN", ir.OpMaxS: "max.sN", ir.OpMaxU: "max.uN", ir.OpAbs: "abs.sN",
	ir.OpAnd: "and.bN", ir.OpOr: "or.bN", ir.OpXor: "xor.bN", ir.OpShl: "shl.bN", ir.OpShrS: "shr.sN", ir.OpShrU: "shr.uN",
	ir.OpFunnelL: "shf.l.wrap.b32", ir.OpFunnelR: "shf.r.wrap.b32", ir.OpPermute: "prmt.b32",
	ir.OpPopCount: "popc.bN", ir.OpLeadingZeros: "clz.bN", ir.OpBitReverse: "brev.bN",
	ir.OpSext8: "cvt.s32.s8", ir.OpSext16: "cvt.s32.s16",

	ir.OpFAdd: "addRZ.fN", ir.OpFSub: "subRZ.fN", ir.OpFMul: "mulRZ.fN", ir.OpFDiv: "divRZ.fN", ir.OpFMA: "fmaRZ.fN",
	ir.OpSqrt: "sqrtRZ.fN", ir.OpFNeg: "negZ.fN", ir.OpFAbs: "absZ.fN", ir.OpFMin: "minZ.fN", ir.OpFMax: "maxZ.fN",
	ir.OpRound: "cvtIZ.fN.fN", ir.OpSaturate: "cvtZ.sat.f32.f32",
	ir.OpRcp: "rcp.approxZ.f32", ir.OpRsqrt: "rsqrt.approxZ.fN", ir.OpExp2: "ex2.approxZ.f32", ir.OpLog2: "lg2.approxZ.f32",
	ir.OpSin: "sin.approxZ.f32", ir.OpCos: "cos.approxZ.f32", ir.OpTanh: "tanh.approx.f32",

	ir.OpEq: "setp.eq.sN", ir.OpNe: "setp.ne.sN", ir.OpLtS: "setp.lt.sN", ir.OpLeS: "setp.le.sN",
	ir.OpLtU: "setp.lt.uN", ir.OpLeU: "setp.le.uN",
	ir.OpFEq: "setp.eqZ.fN", ir.OpFNe: "setp.neuZ.fN", ir.OpFLt: "setp.ltZ.fN", ir.OpFLe: "setp.leZ.fN",

	ir.OpSext: "cvt.s64.s32", ir.OpZext: "cvt.u64.u32", ir.OpTrunc: "cvt.u32.u64", ir.OpBitcast: "mov.bN",
	ir.OpIntToFloatS: "cvtR.fW.sN", ir.OpIntToFloatU: "cvtR.fW.uN", ir.OpFloatToIntS: "cvtIZ.sW.fN", ir.OpFloatToIntU: "cvtIZ.uW.fN",
	ir.OpFloatToFloat: "cvtRZ.fW.fN", ir.OpToHalf: "cvtR.f16.fN", ir.OpToBFloat: "cvtR.bf16.fN",
}

func mnemonic(v *ir.Value) string {
	operand := v.Args[0].Type
	var text strings.Builder
	for _, c := range direct[v.Op] {
		switch c {
		case 'N':
			text.WriteString(strconv.Itoa(max(operand.Bits(), 32)))
		case 'W':
			text.WriteString(strconv.Itoa(v.Type.Bits()))
		case 'R':
			text.WriteString(rounding(v))
		case 'I':
			text.WriteString("." + v.Rounding.String() + "i")
		case 'Z':
			if v.Has(ir.Flush) && (operand == ir.F32 || v.Type == ir.F32) {
				text.WriteString(".ftz")
			}
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}

// rounding is left out where that allows ptxas to contract, and where nothing is rounded.
func rounding(v *ir.Value) string {
	contractible := v.Op == ir.OpFAdd || v.Op == ir.OpFSub || v.Op == ir.OpFMul
	switch {
	case contractible && v.Rounding == ir.RoundNearest && !v.Has(ir.Exact), v.Op == ir.OpFloatToFloat && v.Type.Bits() >= v.Args[0].Type.Bits():
		return ""
	case v.Has(ir.Approx) && v.Type == ir.F32 && (v.Op == ir.OpFDiv || v.Op == ir.OpSqrt):
		return ".approx"
	}
	return "." + v.Rounding.String()
}

func (f *function) arithmetic(v *ir.Value) {
	switch {
	case v.Op == ir.OpSelect:
		f.choice(v)
	case v.Op == ir.OpIndex:
		f.index(v)
	case v.Op == ir.OpMath:
		f.callLibdevice(v)
	case v.Args[0].Type == ir.I1:
		f.logic(v)
	case v.Op == ir.OpFromHalf:
		f.emit("cvt.f32.f16", f.name(v), f.compute(short, "cvt.u16.u32", f.operand(v.Args[0])))
	case v.Op == ir.OpToHalf || v.Op == ir.OpToBFloat:
		f.emit("cvt.u32.u16", f.name(v), f.compute(short, mnemonic(v), f.operand(v.Args[0])))
	case v.Op == ir.OpSub && v.Args[0].IsConst() && v.Args[0].Imm == 0:
		f.emit(fmt.Sprint("neg.s", v.Type.Bits()), f.name(v), f.operand(v.Args[1]))
	default:
		f.define(v, mnemonic(v), f.operands(v.Args)...)
	}
}

// define writes the instruction that gives v.
func (f *function) define(v *ir.Value, mnemonic string, operands ...string) {
	f.emit(mnemonic, append([]string{f.name(v)}, operands...)...)
}

// logic writes an operation on predicates.
func (f *function) logic(v *ir.Value) {
	last := v.Args[len(v.Args)-1]
	if v.Op == ir.OpXor && last.IsConst() && last.Imm != 0 {
		f.define(v, "not.pred", f.operand(v.Args[0]))
		return
	}
	operands := f.operands(v.Args)
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		f.define(v, v.Op.String()+".pred", operands...)
	case ir.OpBitcast:
		f.define(v, "mov.pred", operands...)
	case ir.OpZext:
		f.define(v, fmt.Sprint("selp.u", v.Type.Bits()), "1", "0", operands[0])
	default:
		for i, p := range operands {
			operands[i] = f.compute(word, "selp.u32", "1", "0", p)
		}
		f.define(v, mnemonic(v), operands...)
	}
}

func (f *function) choice(v *ir.Value) {
	condition, yes, no := f.operand(v.Args[0]), v.Args[1], v.Args[2]
	not := func() string { return f.compute(predicate, "not.pred", condition) }
	switch {
	case v.Type != ir.I1:
		f.define(v, "selp."+classes[f.classOf(v)].declared, f.operandLike(yes, v), f.operandLike(no, v), condition)
	case no.IsConst() && no.Imm == 0:
		f.define(v, "and.pred", condition, f.operand(yes))
	case no.IsConst():
		f.define(v, "or.pred", not(), f.operand(yes))
	case yes.IsConst() && yes.Imm != 0:
		f.define(v, "or.pred", condition, f.operand(no))
	case yes.IsConst():
		f.define(v, "and.pred", not(), f.operand(no))
	default:
		f.define(v, "or.pred", f.compute(predicate, "and.pred", condition, f.operand(yes)), f.compute(predicate, "and.pred", not(), f.operand(no)))
	}
}

func (f *function) index(v *ir.Value) {
	c, index, scale := f.classOf(v), plain(v.Args[1]), strconv.FormatInt(v.Imm, 10)
	width, sign := strings.TrimPrefix(classes[c].declared, "b"), signLetter(!v.Has(ir.Unsigned))
	bytes := f.operand(index)
	if c == word && index.Type == ir.I64 && !index.IsConst() {
		bytes = f.compute(word, "cvt.u32.u64", bytes)
	}
	switch widens := c == long && index.Type == ir.I32; {
	case index.IsConst():
		unchecked := ir.Value{Operation: v.Operation, Args: []*ir.Value{v.Args[0], index}}
		bytes = strconv.FormatInt(unchecked.ConstantOffset(), 10)
	case widens && v.Imm == 1:
		bytes = f.compute(long, "cvt."+sign+"64."+sign+"32", bytes)
	case widens && v.Imm == int64(int32(v.Imm)) && (v.Imm > 0 || sign == "s"):
		bytes = f.compute(long, "mul.wide."+sign+"32", bytes, scale)
	case widens:
		bytes = f.compute(long, "mul.lo.s64", f.compute(long, "cvt."+sign+"64."+sign+"32", bytes), scale)
	case v.Imm == 1:
	case bits.OnesCount64(uint64(v.Imm)) == 1:
		bytes = f.compute(c, "shl.b"+width, bytes, strconv.Itoa(bits.TrailingZeros64(uint64(v.Imm))))
	default:
		bytes = f.compute(c, "mul.lo.s"+width, bytes, scale)
	}
	f.define(v, "add.s"+width, f.operandLike(v.Args[0], v), bytes)
}
