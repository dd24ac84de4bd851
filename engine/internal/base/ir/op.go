package ir

// Op is an opcode. The table below gives each one's text and signature.
type Op uint8

// Leaves, and the glue of SSA form.
const (
	OpConst    Op = iota // Imm holds the bits
	OpUndef              // any value; never itself a finding
	OpParam              // Imm is the index in Func.Params
	OpAddr               // of Var
	OpFuncAddr           // of Func
	OpPhi
	OpSelect
	OpExtract // element Imm of a vector load, which is the load's only kind of use

	// Integers wrap. Counts are unsigned, and a shift past the width loses every bit.
	OpAdd
	OpSub
	OpMul
	OpMulHiS
	OpMulHiU
	OpDivS // by zero, quotient and remainder are all ones
	OpDivU
	OpRemS
	OpRemU
	OpMinS
	OpMinU
	OpMaxS
	OpMaxU
	OpAbs
	OpAnd // and, or and xor also take I1
	OpOr
	OpXor
	OpShl
	OpShrS
	OpShrU
	OpFunnelL // the high word of (second:first) << (third & 31)
	OpFunnelR // the low word of (second:first) >> (third & 31)
	OpPermute // PTX's prmt
	OpPopCount
	OpLeadingZeros
	OpBitReverse
	OpSext8
	OpSext16
	// OpIndex is pointer + index*Imm. An I32 index is signed unless flagged Unsigned.
	OpIndex

	// Floats follow IEEE 754, under Rounding.
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFMA
	OpSqrt
	OpFNeg
	OpFAbs
	OpFMin // the other operand when one is NaN
	OpFMax
	OpRound // to an integer
	OpSaturate
	// The special function unit's approximations.
	OpRcp
	OpRsqrt
	OpExp2
	OpLog2
	OpSin
	OpCos
	OpTanh
	OpMath // MathFuncs[Imm], of one or two arguments

	OpEq
	OpNe
	OpLtS
	OpLeS
	OpLtU
	OpLeU
	OpFEq
	OpFNe // alone among comparisons, true of a NaN
	OpFLt
	OpFLe

	OpSext
	OpZext
	OpTrunc
	OpBitcast
	OpIntToFloatS
	OpIntToFloatU
	OpFloatToIntS // saturates; a C cast is RoundZero
	OpFloatToIntU
	OpFloatToFloat
	OpToHalf
	OpFromHalf
	OpToBFloat

	// An access touches Count elements of Size bytes at its first argument plus
	// Imm. That address must be a multiple of Align.
	OpLoad  // a narrow element is zero-extended unless flagged Signed
	OpStore // one argument for each element
	OpCopy  // destination, source, bytes; they may overlap, and unset bytes stay unset
	OpFill  // destination, byte, bytes
	// Atomics return the old value.
	OpAtomicAdd // of integers or floats
	OpAtomicMinS
	OpAtomicMinU
	OpAtomicMaxS
	OpAtomicMaxU
	OpAtomicAnd
	OpAtomicOr
	OpAtomicXor
	OpAtomicInc
	OpAtomicDec
	OpAtomicExch
	OpAtomicCAS // address, expected, new
	OpFence     // Imm is a scope
	OpInSpace   // whether a pointer lies in Space

	// Imm is the dimension.
	OpThreadIdx
	OpBlockDim
	OpBlockIdx
	OpGridDim
	OpLaneID
	OpSMID
	OpDynamicShared // the launch's bytes of dynamic shared memory
	OpClock

	OpBarrier
	OpBarrierCount // also counts the threads whose argument holds
	OpActiveMask
	// The first argument of these is the mask of lanes that must take part.
	OpSyncWarp
	OpShuffle // mask, value, lane or distance, width; Imm is a mode
	OpBallot
	OpMatch  // the lanes whose value equals this one's
	OpReduce // Imm is a reduction

	OpCall         // of Func
	OpCallIndirect // the first argument is the function's address
	OpPrintf       // format, and a pointer to the arguments, each at the next multiple of its size
	OpMalloc
	OpFree
	OpSleep
	OpAssertFail // text of the condition, name of the function
	OpTrap

	// OpDeclare unsets the bytes of the local Var: control has reached its
	// declaration, and it has no initialiser.
	OpDeclare
	// OpCheckRead and OpCheckWrite stand for a removed access: bounds,
	// alignment and races are checked, and no data moves.
	OpCheckRead
	OpCheckWrite
	// OpCheckBounds stands for an access of Size bytes, at its argument's offset,
	// to a Var that no longer lives in memory, or that describes an array within
	// another object. If Imm is set, the offset counts units of that many bytes.
	OpCheckBounds
	// OpMaybeUnset stands for a read of a Var that no longer lives in memory. It
	// gives its first argument, which counts as unset where its second holds.
	OpMaybeUnset

	OpJump
	OpBranch
	OpReturn
	OpUnreachable

	NumOps
)

// Trait is a property of an opcode.
type Trait uint16

// The traits.
const (
	Leaf        Trait = 1 << iota
	Arithmetic        // a function of its arguments alone, which package arith defines
	Commutative       // in its first two arguments
	Reads             // memory
	Writes            // memory
	Access            // uses Space, Size, Count, Align and Imm as a load does
	Atomic
	Effect     // must stay, and keep its order among other effects
	Convergent // depends on which lanes run it together, so must not change its conditions
	Check      // runs, but is no part of the machine's code
	Ends       // a block
)

// Is reports whether op has any of the traits.
func (op Op) Is(traits Trait) bool { return ops[op].traits&traits != 0 }

// Divides reports whether op is a quotient or a remainder of integers.
func (op Op) Divides() bool { return op >= OpDivS && op <= OpRemU }

func (op Op) String() string { return ops[op].name }

// The scopes of a fence.
const (
	ScopeBlock = iota
	ScopeDevice
	ScopeSystem
)

// The modes of a shuffle.
const (
	ShuffleIndex = iota
	ShuffleUp
	ShuffleDown
	ShuffleXor
)

// Reductions lists the operations of OpReduce, by Imm.
var Reductions = []Op{OpAdd, OpMinS, OpMinU, OpMaxS, OpMaxU, OpAnd, OpOr, OpXor}

// MathFuncs lists the functions of OpMath, by Imm, under their names in C.
var MathFuncs = []string{
	"exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p", "cbrt",
	"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
	"erf", "erfc", "erfinv", "erfcinv", "lgamma", "tgamma", "j0", "j1", "y0", "y1", "sinpi", "cospi",
	"pow", "atan2", "hypot", "fmod", "remainder", "jn", "yn",
}

type opInfo struct {
	name string
	// signature gives the result, a colon, then the arguments, a letter each:
	//
	//	v void  b I1  w I32  l I64  s F32  p Ptr  f any float  n any integer  x anything
	//
	// A capital I, F or X stands for one and the same integer, float or other
	// type throughout. A star repeats the last letter zero or more times.
	signature string
	traits    Trait
	// immediates names the values of Imm, where it is not a number.
	immediates []string
}

const (
	commutes = Arithmetic | Commutative
	atomic   = Access | Atomic | Reads | Writes
	sync     = Convergent | Effect | Reads | Writes
	opaque   = Effect | Reads | Writes
)

var dimensions = []string{"x", "y", "z"}

var ops = [NumOps]opInfo{
	OpConst:    {"const", "x:", Leaf, nil},
	OpUndef:    {"undef", "x:", Leaf, nil},
	OpParam:    {"param", "x:", Leaf, nil},
	OpAddr:     {"addr", "p:", Leaf, nil},
	OpFuncAddr: {"funcaddr", "p:", Leaf, nil},
	OpPhi:      {"phi", "X:X*", 0, nil},
	OpSelect:   {"select", "X:bXX", Arithmetic, nil},
	OpExtract:  {"extract", "X:X", 0, nil},

	OpAdd:          {"add", "I:II", commutes, nil},
	OpSub:          {"sub", "I:II", Arithmetic, nil},
	OpMul:          {"mul", "I:II", commutes, nil},
	OpMulHiS:       {"mulhi_s", "I:II", commutes, nil},
	OpMulHiU:       {"mulhi_u", "I:II", commutes, nil},
	OpDivS:         {"div_s", "I:II", Arithmetic, nil},
	OpDivU:         {"div_u", "I:II", Arithmetic, nil},
	OpRemS:         {"rem_s", "I:II", Arithmetic, nil},
	OpRemU:         {"rem_u", "I:II", Arithmetic, nil},
	OpMinS:         {"min_s", "I:II", commutes, nil},
	OpMinU:         {"min_u", "I:II", commutes, nil},
	OpMaxS:         {"max_s", "I:II", commutes, nil},
	OpMaxU:         {"max_u", "I:II", commutes, nil},
	OpAbs:          {"abs", "I:I", Arithmetic, nil},
	OpAnd:          {"and", "I:II", commutes, nil},
	OpOr:           {"or", "I:II", commutes, nil},
	OpXor:          {"xor", "I:II", commutes, nil},
	OpShl:          {"shl", "I:Iw", Arithmetic, nil},
	OpShrS:         {"shr_s", "I:Iw", Arithmetic, nil},
	OpShrU:         {"shr_u", "I:Iw", Arithmetic, nil},
	OpFunnelL:      {"funnel_l", "w:www", Arithmetic, nil},
	OpFunnelR:      {"funnel_r", "w:www", Arithmetic, nil},
	OpPermute:      {"permute", "w:www", Arithmetic, nil},
	OpPopCount:     {"popcount", "w:n", Arithmetic, nil},
	OpLeadingZeros: {"clz", "w:n", Arithmetic, nil},
	OpBitReverse:   {"bitreverse", "I:I", Arithmetic, nil},
	OpSext8:        {"sext8", "w:w", Arithmetic, nil},
	OpSext16:       {"sext16", "w:w", Arithmetic, nil},
	OpIndex:        {"index", "p:pn", Arithmetic, nil},

	OpFAdd:     {"fadd", "F:FF", commutes, nil},
	OpFSub:     {"fsub", "F:FF", Arithmetic, nil},
	OpFMul:     {"fmul", "F:FF", commutes, nil},
	OpFDiv:     {"fdiv", "F:FF", Arithmetic, nil},
	OpFMA:      {"fma", "F:FFF", commutes, nil},
	OpSqrt:     {"sqrt", "F:F", Arithmetic, nil},
	OpFNeg:     {"fneg", "F:F", Arithmetic, nil},
	OpFAbs:     {"fabs", "F:F", Arithmetic, nil},
	OpFMin:     {"fmin", "F:FF", commutes, nil},
	OpFMax:     {"fmax", "F:FF", commutes, nil},
	OpRound:    {"round", "F:F", Arithmetic, nil},
	OpSaturate: {"saturate", "s:s", Arithmetic, nil},
	OpRcp:      {"rcp", "s:s", Arithmetic, nil},
	OpRsqrt:    {"rsqrt", "F:F", Arithmetic, nil},
	OpExp2:     {"exp2", "s:s", Arithmetic, nil},
	OpLog2:     {"log2", "s:s", Arithmetic, nil},
	OpSin:      {"sin", "s:s", Arithmetic, nil},
	OpCos:      {"cos", "s:s", Arithmetic, nil},
	OpTanh:     {"tanh", "s:s", Arithmetic, nil},
	OpMath:     {"math", "F:FF*", Arithmetic, MathFuncs},

	OpEq:  {"eq", "b:XX", commutes, nil},
	OpNe:  {"ne", "b:XX", commutes, nil},
	OpLtS: {"lt_s", "b:II", Arithmetic, nil},
	OpLeS: {"le_s", "b:II", Arithmetic, nil},
	OpLtU: {"lt_u", "b:XX", Arithmetic, nil},
	OpLeU: {"le_u", "b:XX", Arithmetic, nil},
	OpFEq: {"feq", "b:FF", commutes, nil},
	OpFNe: {"fne", "b:FF", commutes, nil},
	OpFLt: {"flt", "b:FF", Arithmetic, nil},
	OpFLe: {"fle", "b:FF", Arithmetic, nil},

	OpSext:         {"sext", "l:w", Arithmetic, nil},
	OpZext:         {"zext", "n:n", Arithmetic, nil},
	OpTrunc:        {"trunc", "w:l", Arithmetic, nil},
	OpBitcast:      {"bitcast", "x:x", Arithmetic, nil},
	OpIntToFloatS:  {"itof_s", "f:n", Arithmetic, nil},
	OpIntToFloatU:  {"itof_u", "f:n", Arithmetic, nil},
	OpFloatToIntS:  {"ftoi_s", "n:f", Arithmetic, nil},
	OpFloatToIntU:  {"ftoi_u", "n:f", Arithmetic, nil},
	OpFloatToFloat: {"ftof", "f:f", Arithmetic, nil},
	OpToHalf:       {"tohalf", "w:f", Arithmetic, nil},
	OpFromHalf:     {"fromhalf", "s:w", Arithmetic, nil},
	OpToBFloat:     {"tobfloat", "w:f", Arithmetic, nil},

	OpLoad:       {"load", "x:p", Access | Reads, nil},
	OpStore:      {"store", "v:pXX*", Access | Writes, nil},
	OpCopy:       {"copy", "v:ppl", Reads | Writes, nil},
	OpFill:       {"fill", "v:pwl", Writes, nil},
	OpAtomicAdd:  {"atomic_add", "X:pX", atomic, nil},
	OpAtomicMinS: {"atomic_min_s", "I:pI", atomic, nil},
	OpAtomicMinU: {"atomic_min_u", "I:pI", atomic, nil},
	OpAtomicMaxS: {"atomic_max_s", "I:pI", atomic, nil},
	OpAtomicMaxU: {"atomic_max_u", "I:pI", atomic, nil},
	OpAtomicAnd:  {"atomic_and", "I:pI", atomic, nil},
	OpAtomicOr:   {"atomic_or", "I:pI", atomic, nil},
	OpAtomicXor:  {"atomic_xor", "I:pI", atomic, nil},
	OpAtomicInc:  {"atomic_inc", "w:pw", atomic, nil},
	OpAtomicDec:  {"atomic_dec", "w:pw", atomic, nil},
	OpAtomicExch: {"atomic_exch", "X:pX", atomic, nil},
	OpAtomicCAS:  {"atomic_cas", "I:pII", atomic, nil},
	OpFence:      {"fence", "v:", opaque, []string{"block", "device", "system"}},
	OpInSpace:    {"inspace", "b:p", 0, nil},

	OpThreadIdx:     {"threadIdx", "w:", 0, dimensions},
	OpBlockDim:      {"blockDim", "w:", 0, dimensions},
	OpBlockIdx:      {"blockIdx", "w:", 0, dimensions},
	OpGridDim:       {"gridDim", "w:", 0, dimensions},
	OpLaneID:        {"laneid", "w:", 0, nil},
	OpSMID:          {"smid", "w:", 0, nil},
	OpDynamicShared: {"dynamic_shared", "w:", 0, nil},
	OpClock:         {"clock", "l:", Effect, nil},

	OpBarrier:      {"barrier", "v:", sync, nil},
	OpBarrierCount: {"barrier_count", "w:b", sync, nil},
	OpActiveMask:   {"activemask", "w:", Convergent | Effect, nil},
	OpSyncWarp:     {"syncwarp", "v:w", sync, nil},
	OpShuffle:      {"shuffle", "X:wXww", Convergent | Effect, []string{"idx", "up", "down", "xor"}},
	OpBallot:       {"ballot", "w:wb", Convergent | Effect, nil},
	OpMatch:        {"match", "w:wn", Convergent | Effect, nil},
	OpReduce:       {"reduce", "w:ww", Convergent | Effect, []string{"add", "min_s", "min_u", "max_s", "max_u", "and", "or", "xor"}},

	OpCall:         {"call", "x:x*", sync, nil},
	OpCallIndirect: {"call_indirect", "x:px*", sync, nil},
	OpPrintf:       {"printf", "w:pp", Effect | Reads, nil},
	OpMalloc:       {"malloc", "p:l", Effect, nil},
	OpFree:         {"free", "v:p", opaque, nil},
	OpSleep:        {"sleep", "v:w", Effect, nil},
	OpAssertFail:   {"assert_fail", "v:pp", Effect | Reads, nil},
	OpTrap:         {"trap", "v:", Effect | Reads, nil},

	OpDeclare:     {"declare", "v:", Check | Writes, nil},
	OpCheckRead:   {"check_read", "v:p", Check | Access | Reads, nil},
	OpCheckWrite:  {"check_write", "v:p", Check | Access | Reads, nil},
	OpCheckBounds: {"check_bounds", "v:n", Check | Effect, nil},
	OpMaybeUnset:  {"maybe_unset", "X:Xb", Check, nil},

	OpJump:        {"jump", "v:", Ends, nil},
	OpBranch:      {"branch", "v:b", Ends, nil},
	OpReturn:      {"return", "v:x*", Ends, nil},
	OpUnreachable: {"unreachable", "v:", Ends, nil},
}

// MakesNaN reports whether an operation's NaN results are its own, not copies of an argument.
func (op Op) MakesNaN() bool {
	return op >= OpFAdd && op <= OpMath && op != OpFNeg && op != OpFAbs || op == OpFloatToFloat || op == OpFromHalf
}
