package ptx

import (
	"fmt"
	"strconv"
	"strings"

	"warpbook/engine/internal/base/ir"
)

// verbatim spells the operations that are one instruction, with their arguments in the IR's order.
var verbatim = map[ir.Op]string{
	ir.OpActiveMask: "activemask.b32", ir.OpSyncWarp: "bar.warp.sync", ir.OpSleep: "nanosleep.u32",
	ir.OpBarrier: "bar.sync 0", ir.OpTrap: "trap", ir.OpUnreachable: "trap",
}

var specialRegisters = map[ir.Op]string{
	ir.OpThreadIdx: "%tid.", ir.OpBlockDim: "%ntid.", ir.OpBlockIdx: "%ctaid.", ir.OpGridDim: "%nctaid.",
	ir.OpLaneID: "%laneid", ir.OpSMID: "%smid", ir.OpDynamicShared: "%dynamic_smem_size", ir.OpClock: "%clock64",
}

// combiners spells atomic operations and reductions, with the kind of their operands.
var combiners = map[ir.Op]string{
	ir.OpAtomicAdd: "add.u", ir.OpAtomicMinS: "min.s", ir.OpAtomicMinU: "min.u", ir.OpAtomicMaxS: "max.s", ir.OpAtomicMaxU: "max.u",
	ir.OpAtomicAnd: "and.b", ir.OpAtomicOr: "or.b", ir.OpAtomicXor: "xor.b", ir.OpAtomicInc: "inc.u", ir.OpAtomicDec: "dec.u",
	ir.OpAtomicExch: "exch.b", ir.OpAtomicCAS: "cas.b",
	ir.OpAdd: "add.s", ir.OpMinS: "min.s", ir.OpMinU: "min.u", ir.OpMaxS: "max.s", ir.OpMaxU: "max.u",
	ir.OpAnd: "and.b", ir.OpOr: "or.b", ir.OpXor: "xor.b",
}

func (f *function) instruction(v *ir.Value) {
	switch register := specialRegisters[v.Op]; {
	case v.Op.Is(ir.Arithmetic):
		f.arithmetic(v)
	case v.Has(ir.Handover):
		if v.Op == ir.OpStore {
			f.emit("st.param."+element(v.Args[1].Type, v.Size, false), fmt.Sprintf("[func_retval0+%d]", v.Imm), f.inRegister(v.Args[1]))
		}
	case v.Op.Is(ir.Access):
		f.access(v)
	case strings.HasSuffix(register, "."):
		f.define(v, "mov.u32", register+"xyz"[v.Imm:v.Imm+1])
	case register != "":
		f.define(v, fmt.Sprint("mov.u", v.Type.Bits()), register)
	case verbatim[v.Op] != "" && v.Type != ir.Void:
		f.define(v, verbatim[v.Op])
	case verbatim[v.Op] != "":
		f.emit(verbatim[v.Op], f.operands(v.Args)...)
	default:
		f.other(v)
	}
}

func (f *function) other(v *ir.Value) {
	switch v.Op {
	case ir.OpExtract: // named by its load
	case ir.OpJump:
		f.jump(v.Block, v.Block.Succs[0])
	case ir.OpBranch:
		f.branch(v.Block)
	case ir.OpReturn:
		for _, result := range v.Args {
			f.send(result, "[func_retval0]")
		}
		f.emit("ret")
	case ir.OpFence:
		f.emit("membar." + [...]string{ir.ScopeBlock: "cta", ir.ScopeDevice: "gl", ir.ScopeSystem: "sys"}[v.Imm])
	case ir.OpInSpace:
		f.define(v, "isspacep."+spaceName(v.Space), f.operand(v.Args[0]))
	case ir.OpBarrierCount:
		f.define(v, "bar.red.popc.u32", "0", f.operand(v.Args[0]))
	case ir.OpShuffle:
		f.shuffle(v)
	case ir.OpBallot:
		f.acrossLanes(v, "vote.sync.ballot.b32")
	case ir.OpMatch:
		f.acrossLanes(v, fmt.Sprint("match.any.sync.b", v.Args[1].Type.Bits()))
	case ir.OpReduce:
		f.acrossLanes(v, "redux.sync."+combiners[ir.Reductions[v.Imm]]+"32")
	default:
		f.callFor(v)
	}
}

func (f *function) acrossLanes(v *ir.Value, mnemonic string) {
	f.define(v, mnemonic, f.inRegister(v.Args[1]), f.operand(v.Args[0]))
}

func (f *function) shuffle(v *ir.Value) {
	// The control word holds the lanes outside a segment, and above that the lane to clamp to.
	clamp, width := int64(31), v.Args[3]
	if v.Imm == ir.ShuffleUp {
		clamp = 0
	}
	control := strconv.FormatInt((32-width.Int())<<8|clamp, 10)
	if !width.IsConst() {
		control = f.compute(word, "mad.lo.s32", f.operand(width), "-256", strconv.FormatInt(32<<8|clamp, 10))
	}
	mnemonic := "shfl.sync." + [...]string{"idx", "up", "down", "bfly"}[v.Imm] + ".b32"
	mask, value, lane := f.operand(v.Args[0]), f.inRegister(v.Args[1]), f.operand(v.Args[2])
	if v.Type.Bits() == 32 {
		f.define(v, mnemonic, value, lane, control, mask)
		return
	}
	halves := []string{f.fresh(word), f.fresh(word)}
	f.emit("mov.b64", vector(halves), value)
	for i, half := range halves {
		halves[i] = f.compute(word, mnemonic, half, lane, control, mask)
	}
	f.define(v, "mov.b64", vector(halves))
}

func vector(parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// spaceOf returns the space in which to make an access. What the hardware would
// refuse there, such as an atomic on local memory, goes by a generic address.
func spaceOf(access *ir.Value) ir.Space {
	readOnly := access.Space == ir.Constant || access.Space == ir.ParamSpace
	if readOnly && access.Op != ir.OpLoad || access.Space == ir.Local && access.Op.Is(ir.Atomic) {
		return ir.Generic
	}
	return access.Space
}

func qualifiers(access *ir.Value, space ir.Space) string {
	text := ""
	if space != ir.Generic {
		text = "." + spaceName(space)
	}
	switch cached := space == ir.Generic || space == ir.Global; {
	case access.Op.Is(ir.Atomic):
	case access.Has(ir.Volatile) && (cached || space == ir.Shared):
		text = ".volatile" + text
	case access.Has(ir.Bypass) && cached:
		text += ".cg"
	case access.Has(ir.ReadOnly) && space == ir.Global && access.Op == ir.OpLoad:
		text += ".nc"
	}
	if access.Count > 1 {
		text += fmt.Sprint(".v", access.Count)
	}
	return text + "."
}

func (f *function) access(v *ir.Value) {
	space := spaceOf(v)
	how, address := qualifiers(v, space), f.address(v, space)
	switch {
	case v.Op == ir.OpLoad:
		f.emit("ld"+how+element(v.Type, v.Size, v.Has(ir.Signed)), vector(f.results(v)), address)
	case v.Op == ir.OpStore:
		parts := make([]string, v.Count)
		for i := range parts {
			parts[i] = f.inRegister(v.Args[1+i])
		}
		f.emit("st"+how+element(v.Args[1].Type, v.Size, false), address, vector(parts))
	case v.Size == 2:
		narrow := func(arg *ir.Value) string { return f.compute(short, "cvt.u16.u32", f.operand(arg)) }
		f.define(v, "cvt.u32.u16", f.compute(short, "atom"+how+"cas.b16", address, narrow(v.Args[1]), narrow(v.Args[2])))
	default:
		combiner := combiners[v.Op]
		if v.Op == ir.OpAtomicAdd && v.Type.IsFloat() {
			combiner = "add.f"
		}
		f.define(v, fmt.Sprint("atom", how, combiner, v.Type.Bits()), append([]string{address}, f.operands(v.Args[1:])...)...)
	}
}

// results names the registers that a load fills.
func (f *function) results(load *ir.Value) []string {
	if load.Count == 1 {
		return []string{f.name(load)}
	}
	parts := make([]string, load.Count)
	for i := range parts {
		parts[i] = f.fresh(classFor(load.Type))
	}
	for _, use := range f.uses.Of(load) {
		f.names[use.User.ID] = parts[use.User.Imm]
	}
	return parts
}
