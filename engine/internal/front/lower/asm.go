package lower

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// Inline PTX is translated into ordinary IR, so it is optimised, checked and timed like any other code.

// assembler holds the registers of one asm statement: its operands and what it declares.
type assembler struct {
	*function
	registers map[string]*ir.Value
}

// refusal is the panic for PTX that is wrong or outside the subset.
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func (f *function) asm(s *tree.Asm) {
	defer func() {
		r := recover()
		if message, ok := r.(refusal); ok {
			f.m.diags.Addf(diag.Error, diag.Unsupported, s.Pos, "%s", message)
		} else if r != nil {
			panic(r)
		}
	}()
	if f.m.Host && strings.TrimSpace(s.Text) != "" {
		refuse("assembly in host code is not supported")
	}
	a := assembler{f, map[string]*ir.Value{}}
	var outputs []place
	for i, operand := range s.Outputs {
		outputs = append(outputs, f.place(operand.X))
		v := f.Undef(valueType(operand.X.Type()))
		if strings.HasPrefix(operand.Constraint, "+") {
			v = f.load(outputs[i])
		}
		a.registers[operandName(i)] = v
	}
	for i, operand := range s.Inputs {
		name, v := operandName(len(outputs)+i), f.value(operand.X)
		if tied, err := strconv.Atoi(operand.Constraint); err == nil {
			name = operandName(tied)
		}
		a.registers[name] = v
	}
	for _, statement := range statements(s.Text) {
		a.statement(statement)
	}
	for i, p := range outputs {
		if !p.t.IsScalar() {
			refuse("an operand of inline PTX must be a number or a pointer, not %v", p.t)
		}
		f.store(p, a.as(a.registers[operandName(i)], valueType(p.t)))
	}
}

func operandName(i int) string { return "%" + strconv.Itoa(i) }

var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`) })

// statements splits PTX at semicolons, and drops comments and the braces of scopes.
func statements(text string) (list []string) {
	code := comment().ReplaceAllString(strings.ReplaceAll(text, "%%", "%"), " ")
	for statement := range strings.SplitSeq(code, ";") {
		if statement = strings.TrimSpace(strings.TrimLeft(statement, "{} \t\r\n")); statement != "" {
			list = append(list, statement)
		}
	}
	return list
}

// instruction is one PTX instruction, such as "mad.lo.s32 %0, %1, 4, %2".
type instruction struct {
	name      string
	modifiers []string
	// to and from are the first and last types named; only a conversion has two.
	to, from ptxType
	operands []string
}

func (in *instruction) has(modifier string) bool { return slices.Contains(in.modifiers, modifier) }

// ptxType is a type such as .s32: its letter and its bits. A predicate is p1.
type ptxType struct {
	letter byte
	bits   int64
}

func parseType(modifier string) (ptxType, bool) {
	if modifier == "pred" {
		return ptxType{'p', 1}, true
	}
	for _, bits := range []int64{8, 16, 32, 64} {
		if letter, ok := strings.CutSuffix(modifier, strconv.FormatInt(bits, 10)); ok && len(letter) == 1 && strings.ContainsAny(letter, "busf") {
			return ptxType{letter[0], bits}, true
		}
	}
	return ptxType{}, false
}

func (t ptxType) signed() bool  { return t.letter == 's' }
func (t ptxType) isFloat() bool { return t.letter == 'f' }

func (t ptxType) register() ir.Type {
	switch t {
	case ptxType{'p', 1}:
		return ir.I1
	case ptxType{'f', 32}:
		return ir.F32
	case ptxType{'f', 64}:
		return ir.F64
	}
	if t.bits == 64 {
		return ir.I64
	}
	return ir.I32
}

var (
	predicate = ptxType{'p', 1}
	word      = ptxType{'u', 32}
)

func cutWord(s string) (first, rest string) {
	if i := strings.IndexAny(s, " \t\r\n["); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

func parseInstruction(text string) *instruction {
	opcode, rest := cutWord(text)
	for strings.HasPrefix(rest, ".") {
		var more string
		more, rest = cutWord(rest)
		opcode += more
	}
	parts := strings.Split(strings.TrimPrefix(opcode, "."), ".")
	in := &instruction{name: parts[0], modifiers: parts[1:]}
	for _, modifier := range in.modifiers {
		if t, ok := parseType(modifier); ok {
			if in.from = t; in.to.bits == 0 {
				in.to = t
			}
		}
	}
	rest = strings.Join(strings.Fields(rest), "")
	for rest != "" {
		closed := 0
		if rest[0] == '{' {
			closed = max(strings.IndexByte(rest, '}'), 0)
		}
		operand, after, _ := strings.Cut(rest[closed:], ",")
		in.operands, rest = append(in.operands, rest[:closed]+operand), after
	}
	return in
}

func (a *assembler) statement(text string) {
	guard, guarded := strings.CutPrefix(text, "@")
	if !guarded {
		a.execute(parseInstruction(text))
		return
	}
	guard, text = cutWord(guard)
	condition, before := a.read(guard, predicate), maps.Clone(a.registers)
	a.when(condition, func() { a.execute(parseInstruction(text)) })
	if len(a.Block.Preds) < 2 {
		if condition.IsConst() && condition.Bits() == 0 {
			a.registers = before
		}
		return
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if old, changed := before[name], a.registers[name]; old != changed {
			a.registers[name] = a.Op(ir.OpPhi, old.Type, old, changed)
		}
	}
}

// declare handles ".reg .b32 t, u<4>".
func (a *assembler) declare(in *instruction) {
	const maxRegisters = 1024
	for _, name := range in.operands {
		prefix, count, numbered := strings.Cut(strings.TrimSuffix(name, ">"), "<")
		if !numbered {
			a.registers[name] = a.Undef(in.to.register())
		}
		n, _ := strconv.Atoi(count)
		for i := range min(n, maxRegisters) {
			a.registers[prefix+strconv.Itoa(i)] = a.Undef(in.to.register())
		}
	}
}

// as reinterprets a register's bits.
func (a *assembler) as(v *ir.Value, t ir.Type) *ir.Value {
	integer := func(t ir.Type) ir.Type { return ptxType{'b', int64(t.Bits())}.register() }
	switch {
	case v.Type == t:
		return v
	case t == ir.I1:
		return a.nonZero(v)
	case v.Type == ir.I1:
		return a.as(a.fromPredicate(v), t)
	}
	return a.bitcast(a.resize(a.bitcast(v, integer(v.Type)), integer(t), false), t)
}

func (a *assembler) read(operand string, t ptxType) *ir.Value {
	if negated, ok := strings.CutPrefix(operand, "!"); ok {
		return a.not(a.read(negated, predicate))
	}
	v := a.registers[operand]
	if v == nil {
		v = a.constant(operand, t)
	}
	if v = a.as(v, t.register()); t.letter != 'p' {
		v = a.extend(v, t.bits/8, t.signed())
	}
	return v
}

func (a *assembler) constant(operand string, t ptxType) *ir.Value {
	text := strings.ToLower(operand)
	if strings.HasPrefix(text, "0f") || strings.HasPrefix(text, "0d") {
		if bits, err := strconv.ParseUint(text[2:], 16, 64); err == nil {
			return a.Const(t.register(), bits)
		}
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && t.register().IsFloat() {
		return a.Float(t.register(), x)
	}
	digits, negative := strings.CutPrefix(strings.TrimSuffix(text, "u"), "-")
	n, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		return a.specialRegister(operand)
	}
	if negative {
		n = -n
	}
	return a.Const(t.register(), n)
}

var specialRegisters = map[string]string{
	"%tid": "threadIdx", "%ntid": "blockDim", "%ctaid": "blockIdx", "%nctaid": "gridDim",
	"%laneid": "laneid", "%smid": "smid", "%dynamic_smem_size": "dynamic_shared",
}

func (a *assembler) specialRegister(operand string) *ir.Value {
	name, dimension, _ := strings.Cut(operand, ".")
	if op, err := ir.ParseOperation(strings.TrimSuffix(specialRegisters[name]+"."+dimension, ".")); err == nil {
		op.Type = ir.I32
		return a.Emit(op)
	}
	w := func(op ir.Op, x, y *ir.Value) *ir.Value { return a.Op(op, ir.I32, x, y) }
	from := func(mask int64) *ir.Value { return w(ir.OpShl, a.Int(ir.I32, mask), a.Op(ir.OpLaneID, ir.I32)) }
	switch name {
	case "WARP_SZ":
		return a.Int(ir.I32, 32)
	case "%clock", "%clock64":
		return a.Op(ir.OpClock, ir.I64)
	case "%warpid":
		get := a.specialRegister
		row := w(ir.OpAdd, w(ir.OpMul, get("%tid.z"), get("%ntid.y")), get("%tid.y"))
		return w(ir.OpShrU, w(ir.OpAdd, w(ir.OpMul, row, get("%ntid.x")), get("%tid.x")), a.Int(ir.I32, 5))
	case "%lanemask_eq":
		return from(1)
	case "%lanemask_ge":
		return from(-1)
	case "%lanemask_gt":
		return from(-2)
	case "%lanemask_lt":
		return a.not(from(-1))
	case "%lanemask_le":
		return a.not(from(-2))
	}
	refuse("the operand '%s' of inline PTX is unknown or not supported", operand)
	return nil
}

func (a *assembler) write(operand string, v *ir.Value) {
	if operand == "_" {
		return
	}
	old := a.registers[operand]
	if old == nil {
		refuse("inline PTX cannot write to '%s'", operand)
	}
	a.registers[operand] = a.as(v, old.Type)
}

// elements returns the members of a vector operand such as {a,b}, or else the operand itself.
func elements(operand string) []string { return strings.Split(strings.Trim(operand, "{}"), ",") }

// address evaluates [register+offset].
func (a *assembler) address(in *instruction, operand string) *ir.Value {
	base, offset, moved := strings.Cut(strings.Trim(operand, "[]"), "+")
	v := a.registers[base]
	if v == nil || v.Type.Bits() != 64 {
		refuse("inline PTX '%s' needs a 64-bit address in a register, not '%s'", in.name, operand)
	}
	if v = a.as(v, ir.Ptr); moved {
		v = a.Index(v, a.read(offset, ptxType{'s', 64}), 1)
	}
	return v
}

// carryFlag returns the place of the flag that add.cc sets, which outlives one asm statement.
func (a *assembler) carryFlag() place {
	t := types.Basic(types.Int)
	if a.carry == nil {
		a.carry = a.temporary(t).address
	}
	return pointee(a.carry, t)
}
