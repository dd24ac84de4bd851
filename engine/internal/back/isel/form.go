package isel

import (
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// A price is an operation's instructions, and the registers that they need
// beyond its operands and result. The figures were read from ptxas's output.
type price struct {
	mir.Form
	scratch int
}

func single(mnemonic string, pipe mir.Pipe, count int) price {
	return price{Form: mir.Single(mnemonic, pipe, count)}
}

// A mix counts a sequence's instructions by pipe.
type mix [mir.NumPipes]int

// sequence prices an operation that the hardware has no one instruction for.
func sequence(name string, counts mix, depth, scratch int) price {
	p := price{mir.Form{Depth: depth}, scratch}
	for pipe, count := range counts {
		if count > 0 {
			p.Steps = append(p.Steps, mir.Step{Mnemonic: name, Pipe: mir.Pipe(pipe), Count: count})
		}
	}
	return p
}

// simple holds the operations that take one instruction for each word.
var simple = map[ir.Op]mir.Step{
	ir.OpAdd: {Mnemonic: "IADD3"}, ir.OpSub: {Mnemonic: "IADD3.NEG"}, ir.OpAbs: {Mnemonic: "IABS"},
	ir.OpMinS: {Mnemonic: "IMNMX.MIN"}, ir.OpMinU: {Mnemonic: "IMNMX.MIN.U32"},
	ir.OpMaxS: {Mnemonic: "IMNMX.MAX"}, ir.OpMaxU: {Mnemonic: "IMNMX.MAX.U32"},
	ir.OpAnd: {Mnemonic: "LOP3.AND"}, ir.OpOr: {Mnemonic: "LOP3.OR"}, ir.OpXor: {Mnemonic: "LOP3.XOR"},
	ir.OpShl: {Mnemonic: "SHF.L"}, ir.OpShrS: {Mnemonic: "SHF.R.S"}, ir.OpShrU: {Mnemonic: "SHF.R.U"},
	ir.OpFunnelL: {Mnemonic: "SHF.L.W"}, ir.OpFunnelR: {Mnemonic: "SHF.R.W"},
	ir.OpPermute: {Mnemonic: "PRMT"}, ir.OpSext8: {Mnemonic: "PRMT.S8"}, ir.OpSext16: {Mnemonic: "PRMT.S16"},
	ir.OpSelect: {Mnemonic: "SEL"}, ir.OpBitcast: {Mnemonic: "CVTA"}, ir.OpInSpace: {Mnemonic: "QSPC"},
	ir.OpEq: {Mnemonic: "ISETP.EQ"}, ir.OpNe: {Mnemonic: "ISETP.NE"},
	ir.OpLtS: {Mnemonic: "ISETP.LT"}, ir.OpLeS: {Mnemonic: "ISETP.LE"},
	ir.OpLtU: {Mnemonic: "ISETP.LT.U32"}, ir.OpLeU: {Mnemonic: "ISETP.LE.U32"},
	ir.OpPopCount: {Mnemonic: "POPC", Pipe: mir.Special}, ir.OpLeadingZeros: {Mnemonic: "FLO", Pipe: mir.Special},
	ir.OpBitReverse: {Mnemonic: "BREV", Pipe: mir.Special},
}

// floating holds the operations of the floating-point pipes, without their F or D.
var floating = map[ir.Op]mir.Step{
	ir.OpFAdd: {Mnemonic: "ADD", Pipe: mir.FP32}, ir.OpFSub: {Mnemonic: "ADD.NEG", Pipe: mir.FP32},
	ir.OpFMul: {Mnemonic: "MUL", Pipe: mir.FP32}, ir.OpFMA: {Mnemonic: "FMA", Pipe: mir.FP32},
	ir.OpFNeg: {Mnemonic: "NEG", Pipe: mir.FP32}, ir.OpFAbs: {Mnemonic: "ABS", Pipe: mir.FP32},
	ir.OpSaturate: {Mnemonic: "ADD.SAT", Pipe: mir.FP32},
	ir.OpFMin:     {Mnemonic: "MNMX.MIN"}, ir.OpFMax: {Mnemonic: "MNMX.MAX"},
	ir.OpFEq: {Mnemonic: "SETP.EQ"}, ir.OpFNe: {Mnemonic: "SETP.NEU"},
	ir.OpFLt: {Mnemonic: "SETP.LT"}, ir.OpFLe: {Mnemonic: "SETP.LE"},
}

// fixed holds the operations whose price depends on nothing.
var fixed = map[ir.Op]price{
	ir.OpTrunc:  {},
	ir.OpSext:   single("SHF.R.S.HI", mir.ALU, 1),
	ir.OpZext:   single("MOV.U32", mir.FP32, 1),
	ir.OpRound:  single("FRND", mir.Special, 1),
	ir.OpToHalf: single("F2FP.F16", mir.ALU, 1), ir.OpToBFloat: single("F2FP.BF16", mir.ALU, 1),
	ir.OpFromHalf:     single("HADD2.F32", mir.FP32, 1),
	ir.OpFloatToFloat: single("F2F", mir.Special, 1),
	ir.OpFloatToIntS:  single("F2I", mir.Special, 1), ir.OpFloatToIntU: single("F2I.U", mir.Special, 1),
	ir.OpSin:  sequence("MUFU.SIN", mix{mir.FP32: 1, mir.Special: 1}, 2, 0),
	ir.OpCos:  sequence("MUFU.COS", mix{mir.FP32: 1, mir.Special: 1}, 2, 0),
	ir.OpTanh: single("MUFU.TANH", mir.Special, 1),

	ir.OpLaneID: single("S2R.LANEID", mir.Constants, 1), ir.OpSMID: single("S2R.SMID", mir.Constants, 1),
	ir.OpClock:   single("CS2R.CLOCK", mir.ALU, 1),
	ir.OpBarrier: single("BAR.SYNC", mir.Control, 1), ir.OpBarrierCount: single("BAR.RED", mir.Control, 2),
	ir.OpSyncWarp: single("WARPSYNC", mir.Control, 1), ir.OpFence: single("MEMBAR", mir.Memory, 1),
	ir.OpActiveMask: single("VOTE.ANY", mir.ALU, 1), ir.OpBallot: single("VOTE.BALLOT", mir.ALU, 1),
	ir.OpMatch: single("MATCH", mir.Memory, 1), ir.OpReduce: single("REDUX", mir.Memory, 1),
	ir.OpSleep: single("NANOSLEEP", mir.Control, 1), ir.OpTrap: single("BPT.TRAP", mir.Control, 1),
	ir.OpUnreachable: {},

	// These are loops or calls in the hardware's code.
	ir.OpCopy:       sequence("COPY", mix{mir.ALU: 5, mir.Memory: 2, mir.Control: 1}, 5, 5),
	ir.OpFill:       sequence("FILL", mix{mir.ALU: 4, mir.Memory: 1, mir.Control: 1}, 4, 3),
	ir.OpPrintf:     systemCall("vprintf"),
	ir.OpMalloc:     systemCall("malloc"),
	ir.OpFree:       systemCall("free"),
	ir.OpAssertFail: systemCall("assert"),
}

// systemScratch is the low registers that a callee may overwrite, its arguments aside.
const systemScratch = 11

// CallsSystem reports whether v calls the driver's own code, under the ABI.
func CallsSystem(v *ir.Value) bool {
	return v.Op == ir.OpPrintf || v.Op == ir.OpMalloc || v.Op == ir.OpFree || v.Op == ir.OpAssertFail
}

// systemCall prices such a call.
func systemCall(name string) price {
	return sequence("CALL."+name, mix{mir.FP32: 6, mir.Control: 2}, 3, systemScratch)
}

func (s *selector) price(b *mir.Block, v *ir.Value) price {
	p := s.priceOnAnyPath(b, v)
	if r := s.regs[v.ID]; r != nil && r.Class == mir.Uniform && p.Len() > 0 {
		return single(strings.Replace("U"+p.Steps[0].Mnemonic, "US2R", "S2UR", 1), mir.Scalar, p.Len())
	}
	return p
}

func (s *selector) priceOnAnyPath(b *mir.Block, v *ir.Value) price {
	t, words := s.tiles[v.ID], s.words(v)
	if v.Type == ir.I1 && len(t.inputs) > 0 {
		words = s.words(t.inputs[0])
	}
	switch {
	case t.pattern == multiplyWide:
		return s.multiply("IMAD.WIDE", 1)
	case t.pattern == multiplyAdd || v.Op == ir.OpMul:
		return s.multiply("IMAD", words*words)
	case t.pattern == logic && v.Type == ir.I1:
		return single("SETP.LOGIC", mir.ALU, words)
	case t.pattern == bitTest:
		return single("LOP3.TEST", mir.ALU, words)
	case t.pattern == narrowFloat && s.carried[v] != nil:
		return single("H"+floating[v.Args[0].Op].Mnemonic+"2", mir.FP32, 1)
	case t.pattern == narrowFloat:
		return single("H"+floating[v.Args[0].Op].Mnemonic, mir.FP32, 1)
	case t.pattern == shiftAdd:
		return single("LEA", mir.ALU, words)
	case t.pattern == highShiftAdd:
		return single("LEA.HI", mir.ALU, 1)
	case t.pattern == extremum && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.OpAdd && s.tiles[arg.ID] == nil }):
		return single("VIADD"+simple[v.Op].Mnemonic[1:], mir.ALU, 1)
	case t.pattern == extremum:
		return single("V"+simple[v.Op].Mnemonic, mir.ALU, 1)
	case isHighWord(v):
		return single("MOV.HI", mir.FP32, 1)
	case s.aggregates(v):
		return s.aggregated(v)
	case v.Op.Is(ir.Access):
		return access(v)
	case v.Op.Is(ir.Ends) && v.Op != ir.OpUnreachable:
		return s.transfer(b, v)
	}
	if p, ok := fixed[v.Op]; ok {
		return p
	}
	if step, ok := simple[v.Op]; ok {
		return price{Form: mir.Form{Steps: []mir.Step{{Mnemonic: step.Mnemonic, Pipe: step.Pipe, Count: words}}, Depth: words}}
	}
	if step, ok := floating[v.Op]; ok {
		if v.Args[0].Type == ir.F64 {
			return single("D"+step.Mnemonic, mir.FP64, 1)
		}
		return single("F"+step.Mnemonic, step.Pipe, 1)
	}
	return s.priceOthers(b, v)
}

func (s *selector) priceOthers(b *mir.Block, v *ir.Value) price {
	name := strings.ToUpper(v.String())
	switch v.Op {
	case ir.OpIndex:
		return s.index(v)
	case ir.OpMulHiS, ir.OpMulHiU:
		if v.Type == ir.I64 {
			return sequence("IMAD.HI.64", mix{mir.Multiply: 4, mir.ALU: 3}, 5, 4)
		}
		return s.multiply("IMAD.HI", 1)
	case ir.OpDivS, ir.OpDivU, ir.OpRemS, ir.OpRemU:
		return s.division(b, v, name)
	case ir.OpIntToFloatS, ir.OpIntToFloatU:
		if s.Capability >= ga10x && v.Type == ir.F32 && v.Args[0].Type == ir.I32 {
			return single("I2FP", mir.ALU, 1)
		}
		return single("I2F", mir.Special, 1)
	case ir.OpThreadIdx, ir.OpBlockIdx:
		return single("S2R."+name, mir.Constants, 1)
	case ir.OpShuffle:
		return single("SHFL"+name[len("SHUFFLE"):], mir.Memory, s.words(v))
	case ir.OpCall, ir.OpCallIndirect:
		// Caller and callee are allocated together, so most arguments are already in place.
		return sequence("CALL", mix{mir.FP32: len(v.Args)/3 + 1, mir.Control: 1}, 2, s.CallRegisters(v))
	case ir.OpMath:
		return library(v, name)
	default:
		return special(v, name)
	}
}

// multiply prices 32-bit multiplications, which Maxwell and Pascal make of three 16-bit ones.
func (s *selector) multiply(mnemonic string, count int) price {
	if s.Capability >= maxwell && s.Capability < volta {
		return sequence("XMAD", mix{mir.Multiply: 3 * count}, 2, 1)
	}
	return price{Form: mir.Form{Steps: []mir.Step{{Mnemonic: mnemonic, Pipe: mir.Multiply, Count: count}}, Depth: (count + 1) / 2}}
}

func (s *selector) index(v *ir.Value) price {
	index := s.tiles[v.ID].inputs[1]
	switch {
	case s.bases[v.ID] != nil:
		return single("LEA", mir.ALU, 1)
	case index.Type == ir.I32 && !index.IsConst() && v.Imm != 1 && s.Capability >= volta:
		return single("IMAD.WIDE", mir.Multiply, 1)
	default:
		return sequence("LEA.64", mix{mir.ALU: 2}, 2, 0)
	}
}

// division prices integer division. In 32 bits it multiplies by a reciprocal,
// which is found once for all the divisions by one value in a block or loop.
func (s *selector) division(b *mir.Block, v *ir.Value, name string) price {
	if v.Type == ir.I64 {
		return sequence(name+".64", mix{mir.ALU: 34, mir.Multiply: 26, mir.Special: 3, mir.Control: 4}, 48, 14)
	}
	counts, depth := mix{mir.ALU: 5, mir.Multiply: 3}, 7
	if v.Op == ir.OpDivS || v.Op == ir.OpRemS {
		counts[mir.ALU] += 4
		depth += 2
	}
	key, loop := copyKey{value: v.Args[1], block: b}, s.loops.Of(b.IR)
	if !s.divisors[key] && (loop == nil || loop.Contains(v.Args[1].Block)) || s.Plain {
		counts[mir.ALU] += 3
		counts[mir.Multiply] += 3
		counts[mir.Special] += 3
		depth += 7
	}
	s.divisors[key] = true
	return sequence(name, counts, depth, 4)
}

// special prices what starts from the special function unit. Exact division and
// square root refine its answer, and call a routine for the rare hard cases.
func special(v *ir.Value, name string) price {
	exact := (v.Op == ir.OpFDiv || v.Op == ir.OpSqrt) && !v.Has(ir.Approx)
	switch {
	case v.Type == ir.F64 && v.Op == ir.OpFDiv:
		return sequence("DDIV", mix{mir.Special: 1, mir.FP64: 8, mir.ALU: 4, mir.Control: 3}, 10, 14)
	case v.Type == ir.F64:
		return sequence("D"+name, mix{mir.Special: 1, mir.FP64: 8, mir.ALU: 4, mir.Control: 3}, 9, 11)
	case exact && v.Op == ir.OpFDiv:
		return sequence(name, mix{mir.Special: 2, mir.FP32: 5, mir.Control: 3}, 6, 7)
	case exact:
		return sequence(name, mix{mir.Special: 1, mir.FP32: 4, mir.ALU: 2, mir.Control: 3}, 4, 4)
	case v.Op == ir.OpFDiv:
		return sequence(name, mix{mir.Special: 1, mir.FP32: 1}, 2, 0)
	case v.Has(ir.Flush):
		return single("MUFU."+name, mir.Special, 1)
	default:
		// Subnormal numbers are scaled into range and back.
		return sequence("MUFU."+name, mix{mir.Special: 1, mir.FP32: 2, mir.ALU: 1}, 4, 0)
	}
}

func access(v *ir.Value) price {
	if v.Has(ir.Handover) {
		return price{} // The callee leaves its result where the caller wants it.
	}
	name := map[ir.Op]string{ir.OpLoad: "LD", ir.OpStore: "ST"}[v.Op]
	suffix := [...]string{ir.Global: "G", ir.Shared: "S", ir.Local: "L", ir.Constant: "C", ir.ParamSpace: "C"}[v.Space]
	if v.Op.Is(ir.Atomic) {
		return single("ATOM"+suffix+"."+strings.ToUpper(strings.TrimPrefix(v.Op.String(), "atomic_")), mir.Memory, 1)
	}
	if name += suffix; v.Bytes() != mir.WordBytes {
		name += fmt.Sprint(".", 8*v.Bytes())
	}
	if suffix == "C" {
		return single(name, mir.Constants, 1)
	}
	return single(name, mir.Memory, 1)
}

// aggregates reports whether v is an integer atomic whose lanes all name one address.
func (s *selector) aggregates(v *ir.Value) bool {
	return ir.OpAtomicAdd <= v.Op && v.Op <= ir.OpAtomicXor && !v.Type.IsFloat() && s.Capability >= kepler && !s.Plain && s.uniformity.Value(v.Args[0])
}

// aggregated prices such an atomic. The warp combines its operands and elects a lane
// to make the access. If the result is used, each lane then works out its own.
func (s *selector) aggregated(v *ir.Value) price {
	p := access(v)
	rest := sequence("AGGREGATE", mix{mir.ALU: 2, mir.Special: 2, mir.Constants: 1}, 4, 1)
	if len(s.uses.Of(v)) > 0 {
		rest = sequence("AGGREGATE", mix{mir.ALU: 5, mir.Special: 3, mir.Constants: 2}, 6, 2)
	}
	rest.Steps = append(p.Steps, rest.Steps...)
	return rest
}

func (s *selector) transfer(b *mir.Block, v *ir.Value) price {
	switch {
	case v.Op == ir.OpReturn && s.f.IR.Kernel:
		return single("EXIT", mir.Control, 1)
	case v.Op == ir.OpReturn:
		return single("RET", mir.Control, 1)
	case v.Op == ir.OpJump && b.Succs[0].Index == b.Index+1:
		return price{}
	case v.Op == ir.OpJump, s.uniformity.Value(v), slices.ContainsFunc(b.Succs, func(to *mir.Block) bool { return to.Index <= b.Index || to.IR.OnlyLeaves() }):
		return single("BRA", mir.Control, 1)
	default:
		// Lanes that part here set up a barrier at which to meet again.
		return single("BRA.DIVERGENT", mir.Control, 3)
	}
}
