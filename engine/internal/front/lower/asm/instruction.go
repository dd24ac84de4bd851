package asm

import (
	"slices"
	"strings"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/lower/emit"
	"warpbook/engine/internal/front/tree"
)

// The meanings here are those of NVIDIA's "Parallel Thread Execution ISA", chapter "Instruction Set".

// simple describes an instruction that is one IR operation, named for each class of type.
// All its sources have the instruction's type.
type simple struct {
	sources                 int
	unsigned, signed, float string
}

var simpleInstructions = map[string]simple{
	"add": {2, "add", "add", "fadd"}, "sub": {2, "sub", "sub", "fsub"}, "mul": {2, "", "", "fmul"},
	"div": {2, "div_u", "div_s", "fdiv"}, "rem": {2, "rem_u", "rem_s", ""},
	"min": {2, "min_u", "min_s", "fmin"}, "max": {2, "max_u", "max_s", "fmax"},
	"abs": {1, "", "abs", "fabs"}, "neg": {1, "", "", "fneg"},
	"and": {2, "and", "", ""}, "or": {2, "or", "", ""}, "xor": {2, "xor", "", ""},
	"brev": {1, "bitreverse", "", ""}, "prmt": {3, "permute", "", ""},
	"fma": {3, "", "", "fma"}, "mad": {3, "", "", "fma"}, "sqrt": {1, "", "", "sqrt"}, "rsqrt": {1, "", "", "rsqrt"},
	"ex2": {1, "", "", "exp2"}, "lg2": {1, "", "", "log2"}, "sin": {1, "", "", "sin"}, "cos": {1, "", "", "cos"},
	"tanh": {1, "", "", "tanh"},
}

// pick returns the alternative for the class of t.
func pick[T any](t ptxType, unsigned, signed, float T) T {
	switch {
	case t.isFloat():
		return float
	case t.signed():
		return signed
	}
	return unsigned
}

func (in *instruction) unsupported() {
	refuse("the PTX instruction '%s' is not supported", strings.Join(append([]string{in.name}, in.modifiers...), "."))
}

func (in *instruction) operand(i int) string {
	if i >= len(in.operands) {
		refuse("the PTX instruction '%s' needs more operands", in.name)
	}
	return in.operands[i]
}

// choice returns the index of the first of the names that is among the modifiers.
func (in *instruction) choice(names ...string) int {
	i := slices.IndexFunc(names, in.has)
	if i < 0 {
		in.unsupported()
	}
	return i
}

func (a *assembler) source(in *instruction, i int) *ir.Value     { return a.read(in.operand(i), in.from) }
func (a *assembler) wordSource(in *instruction, i int) *ir.Value { return a.read(in.operand(i), word) }

// op emits an operation whose result has the type of its first argument.
func (a *assembler) op(op ir.Op, args ...*ir.Value) *ir.Value { return a.Op(op, args[0].Type, args...) }

func (a *assembler) small(n int64) *ir.Value { return a.Int(ir.I32, n) }

// execute emits one instruction.
func (a *assembler) execute(in *instruction) {
	switch in.name {
	case "reg":
		a.declare(in)
	case "mov":
		a.move(in)
	case "ld", "ldu", "st":
		a.memory(in)
	case "setp":
		a.setPredicates(in)
	case "red":
		a.atomic(in, 0)
	case "shfl":
		a.shuffle(in)
	case "bar", "barrier":
		a.barrier(in)
	case "membar", "fence":
		scopes := []int64{ir.ScopeBlock, ir.ScopeDevice, ir.ScopeDevice, ir.ScopeSystem}
		a.Emit(ir.Operation{Op: ir.OpFence, Imm: scopes[in.choice("cta", "gl", "gpu", "sys")]})
	case "nanosleep":
		a.Op(ir.OpSleep, ir.Void, a.wordSource(in, 0))
	case "bra":
		a.Jump(a.target(in.operand(0)))
	case "exit":
		if !a.Kernel {
			refuse("the PTX instruction 'exit' is supported only in the body of a kernel")
		}
		a.Leave(nil)
	case "trap":
		a.Trap()
	case "prefetch", "prefetchu", "pragma": // hints
	default:
		if in.from.bits == 0 || in.from.isFloat() && in.from.bits < 32 && in.name != "cvt" {
			in.unsupported()
		}
		a.write(in.operand(0), a.result(in))
	}
}

// result computes an instruction that has one destination.
func (a *assembler) result(in *instruction) *ir.Value {
	if in.has("cc") || in.name == "addc" || in.name == "subc" || in.name == "madc" {
		return a.withCarry(in)
	}
	if in.has("sat") && !in.from.isFloat() && (in.name == "add" || in.name == "sub") {
		wide := func(i int) *ir.Value { return a.Resize(a.source(in, i), ir.I64, true) }
		return a.clamp(a.op(emit.MustParse(in.name).Op, wide(1), wide(2)), true, in.from)
	}
	s := simpleInstructions[in.name]
	if name := pick(in.from, s.unsigned, s.signed, s.float); name != "" {
		return a.simple(in, emit.MustParse(name), s.sources)
	}
	switch in.name {
	case "mul", "mul24":
		return a.product(in)
	case "mad", "mad24":
		product := a.product(in)
		return a.op(ir.OpAdd, product, a.read(in.operand(3), ptxType{'b', int64(product.Type.Bits())}))
	case "rcp":
		if in.has("approx") && in.from.bits == 32 {
			return a.simple(in, ir.Operation{Op: ir.OpRcp}, 1)
		}
		in.operands = slices.Insert(in.operands, min(1, len(in.operands)), "1.0")
		return a.simple(in, ir.Operation{Op: ir.OpFDiv}, 2)
	case "neg":
		return a.op(ir.OpSub, a.Int(in.from.register(), 0), a.source(in, 1))
	case "set":
		truth := pick(in.to, a.small(-1), a.small(-1), a.Float(ir.F32, 1))
		return a.Op(ir.OpSelect, truth.Type, a.combined(in, a.comparison(in)), truth, a.Const(truth.Type, 0))
	case "testp":
		return a.classify(in)
	case "slct":
		holds := a.Compare(tree.Ge, true, a.source(in, 3), a.Const(in.from.register(), 0))
		return a.Op(ir.OpSelect, in.to.register(), holds, a.read(in.operand(1), in.to), a.read(in.operand(2), in.to))
	case "copysign":
		t := ptxType{'b', in.from.bits}.register()
		sign := a.Const(t, 1<<(in.from.bits-1))
		return a.op(ir.OpOr, a.op(ir.OpAnd, a.as(a.source(in, 1), t), sign), a.op(ir.OpAnd, a.as(a.source(in, 2), t), a.Not(sign)))
	case "dp4a":
		return a.dotProduct(in)
	case "redux":
		return a.reduction(in)
	case "selp":
		return a.Op(ir.OpSelect, in.from.register(), a.read(in.operand(3), predicate), a.source(in, 1), a.source(in, 2))
	case "cvt":
		return a.conversion(in)
	case "cvta": // every address is generic
		return a.source(in, 1)
	case "atom":
		return a.atomic(in, 1)
	case "activemask":
		return a.Op(ir.OpActiveMask, ir.I32)
	case "vote":
		return a.vote(in)
	}
	return a.bitwise(in)
}

func (a *assembler) simple(in *instruction, op ir.Operation, sources int) *ir.Value {
	if in.name == "prmt" && len(in.modifiers) > 1 || in.has("sat") && in.from.register() != ir.F32 || in.has("relu") || in.has("NaN") {
		in.unsupported()
	}
	op.Type = in.from.register()
	if rounding := slices.IndexFunc([]string{"rn", "rz", "rm", "rp"}, in.has); rounding >= 0 {
		op.Rounding, op.Flags = ir.Rounding(rounding), ir.Exact
	}
	if (in.has("approx") || in.has("full")) && (op.Op == ir.OpFDiv || op.Op == ir.OpSqrt) {
		op.Flags |= ir.Approx
	}
	if in.has("ftz") {
		op.Flags |= ir.Flush
	}
	var args []*ir.Value
	for i := range sources {
		args = append(args, a.source(in, 1+i))
	}
	v := a.Emit(op, args...)
	if in.has("sat") {
		v = a.op(ir.OpSaturate, v)
	}
	return v
}

func (a *assembler) product(in *instruction) *ir.Value {
	x, y, t := a.source(in, 1), a.source(in, 2), in.from
	half := in.choice("lo", "hi", "wide")
	if strings.HasSuffix(in.name, "24") {
		if half != 0 {
			in.unsupported()
		}
		right := pick(t, ir.OpShrU, ir.OpShrS, 0)
		x, y = a.op(right, a.op(ir.OpShl, x, a.small(8)), a.small(8)), a.op(right, a.op(ir.OpShl, y, a.small(8)), a.small(8))
	}
	switch {
	case half == 1 && t.bits >= 32:
		return a.op(pick(t, ir.OpMulHiU, ir.OpMulHiS, 0), x, y)
	case half == 1:
		return a.op(ir.OpShrU, a.op(ir.OpMul, x, y), a.small(t.bits))
	case half == 2 && t.bits == 32:
		x, y = a.Resize(x, ir.I64, t.signed()), a.Resize(y, ir.I64, t.signed())
	}
	return a.op(ir.OpMul, x, y)
}

// withCarry computes add, sub and mad in their forms for extended precision.
func (a *assembler) withCarry(in *instruction) *ir.Value {
	var x, y *ir.Value
	op, t := ir.OpAdd, in.from.register()
	if strings.HasPrefix(in.name, "mad") {
		x, y = a.product(in), a.source(in, 3)
	} else if x, y = a.source(in, 1), a.source(in, 2); strings.HasPrefix(in.name, "sub") {
		op = ir.OpSub
	}
	step := func(x, y *ir.Value) (sum, carried *ir.Value) {
		if sum = a.op(op, x, y); op == ir.OpSub {
			return sum, a.Op(ir.OpLtU, ir.I1, x, y)
		}
		return sum, a.Op(ir.OpLtU, ir.I1, sum, x)
	}
	sum, carried := step(x, y)
	if strings.HasSuffix(in.name, "c") {
		var again *ir.Value
		sum, again = step(sum, a.Resize(a.get(a.carryFlag()), t, false))
		carried = a.op(ir.OpOr, carried, again)
	}
	if in.has("cc") {
		a.set(a.carryFlag(), carried)
	}
	return sum
}

func (a *assembler) bitwise(in *instruction) *ir.Value {
	t := in.from
	right := pick(t, ir.OpShrU, ir.OpShrS, 0)
	if t.isFloat() {
		in.unsupported()
	}
	switch in.name {
	case "not":
		return a.Not(a.source(in, 1))
	case "cnot":
		return a.Not(a.NonZero(a.source(in, 1)))
	case "shl":
		return a.op(ir.OpShl, a.source(in, 1), a.wordSource(in, 2))
	case "shr":
		return a.op(right, a.source(in, 1), a.wordSource(in, 2))
	case "shf":
		return a.funnelShift(in)
	case "popc":
		return a.Op(ir.OpPopCount, ir.I32, a.source(in, 1))
	case "clz":
		return a.Op(ir.OpLeadingZeros, ir.I32, a.source(in, 1))
	case "bfind":
		x := a.source(in, 1)
		if t.signed() {
			x = a.op(ir.OpXor, x, a.op(right, x, a.small(t.bits-1)))
		}
		zeros := a.Op(ir.OpLeadingZeros, ir.I32, x)
		if in.has("shiftamt") {
			return a.Op(ir.OpSelect, ir.I32, a.NonZero(x), zeros, a.small(-1))
		}
		return a.op(ir.OpSub, a.small(t.bits-1), zeros)
	case "bfe":
		x, start, length := a.source(in, 1), a.Extend(a.wordSource(in, 2), 1, false), a.Extend(a.wordSource(in, 3), 1, false)
		spare := a.op(ir.OpMaxS, a.op(ir.OpSub, a.small(t.bits), length), a.small(0))
		return a.op(right, a.op(ir.OpShl, a.op(right, x, start), spare), spare)
	case "bfi":
		start, length := a.Extend(a.wordSource(in, 3), 1, false), a.Extend(a.wordSource(in, 4), 1, false)
		mask := a.op(ir.OpShl, a.Not(a.op(ir.OpShl, a.Int(t.register(), -1), length)), start)
		return a.op(ir.OpOr, a.op(ir.OpAnd, a.op(ir.OpShl, a.source(in, 1), start), mask), a.op(ir.OpAnd, a.source(in, 2), a.Not(mask)))
	case "lop3":
		return a.lookUpTable(in)
	case "sad":
		x, y := a.source(in, 1), a.source(in, 2)
		distance := a.op(ir.OpSub, a.op(pick(t, ir.OpMaxU, ir.OpMaxS, 0), x, y), a.op(pick(t, ir.OpMinU, ir.OpMinS, 0), x, y))
		return a.op(ir.OpAdd, distance, a.source(in, 3))
	}
	in.unsupported()
	return nil
}

// dotProduct computes dp4a, whose two types are those of its two vectors of bytes.
func (a *assembler) dotProduct(in *instruction) *ir.Value {
	sum := a.wordSource(in, 3)
	for i := range int64(4) {
		element := func(operand int, t ptxType) *ir.Value {
			return a.Extend(a.op(ir.OpShrU, a.wordSource(in, operand), a.small(8*i)), 1, t.signed())
		}
		sum = a.op(ir.OpAdd, sum, a.op(ir.OpMul, element(1, in.to), element(2, in.from)))
	}
	return sum
}

func (a *assembler) funnelShift(in *instruction) *ir.Value {
	words, count := []*ir.Value{a.wordSource(in, 1), a.wordSource(in, 2)}, a.wordSource(in, 3)
	direction := in.choice("l", "r")
	v := a.op(ir.OpFunnelL+ir.Op(direction), words[0], words[1], count)
	if in.has("clamp") {
		v = a.Op(ir.OpSelect, ir.I32, a.Op(ir.OpLtU, ir.I1, count, a.small(32)), v, words[direction])
	}
	return v
}

// lookUpTable computes lop3 as the sum of its table's minterms.
func (a *assembler) lookUpTable(in *instruction) *ir.Value {
	table, sum := a.wordSource(in, 4), a.small(0)
	if !table.IsConst() {
		refuse("the last operand of lop3 must be a constant")
	}
	for row := range 8 {
		if table.Bits()>>row&1 == 0 {
			continue
		}
		term := a.small(-1)
		for i := range 3 {
			x := a.wordSource(in, 1+i)
			if row>>(2-i)&1 == 0 {
				x = a.Not(x)
			}
			term = a.op(ir.OpAnd, term, x)
		}
		sum = a.op(ir.OpOr, sum, term)
	}
	return sum
}

// move copies a register, or packs or unpacks a vector.
func (a *assembler) move(in *instruction) {
	to, from := elements(in.operand(0)), elements(in.operand(1))
	if in.from.bits == 0 || len(to)*len(from) > 4 {
		in.unsupported()
	}
	part := ptxType{in.from.letter, in.from.bits / int64(len(from))}
	v := a.read(from[0], part)
	for i, operand := range from[1:] {
		whole := in.from.register()
		v = a.op(ir.OpOr, a.as(v, whole), a.op(ir.OpShl, a.as(a.read(operand, part), whole), a.small(int64(i+1)*part.bits)))
	}
	a.write(to[0], v)
	for i, operand := range to[1:] {
		a.write(operand, a.op(ir.OpShrU, v, a.small(int64(i+1)*in.from.bits/int64(len(to)))))
	}
}
