// Package asm translates inline PTX into ordinary IR, so that it is optimised, checked and timed like any other code.
//
// syntax.go cuts the text into instructions, and this file keeps the registers and labels. instruction.go
// gives each instruction its meaning, with convert.go for comparisons and conversions and effect.go for memory and threads.
package asm

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/lower/emit"
)

// assembler translates one asm statement. Whatever it may write is kept in the frame, so branches need no phis.
type assembler struct {
	*emit.Function
	*State
	// inputs are the operands that are only read, and outputs the others.
	inputs  map[string]*ir.Value
	outputs registers
	// targets holds the labels of each scope that is open, from the statement's own on.
	targets []map[string]*ir.Block
}

type registers map[string]register

type register struct {
	address *ir.Value
	t       ir.Type
}

// State is what one statement of a function leaves for the next.
type State struct {
	// declared has the .reg declarations of each pair of braces that is open.
	declared []registers
	// carry is the flag that add.cc sets.
	carry register
}

// refusal is the panic for PTX that is wrong or outside the subset.
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

// Output is an operand that a statement writes. Value is what it holds at first, if anything, and afterwards.
type Output struct {
	Type  ir.Type
	Value *ir.Value
}

// Translate emits a statement, whose operands are numbered from the outputs on, or says why it is refused.
func Translate(f *emit.Function, state *State, text string, outputs []Output, inputs []*ir.Value) (err error) {
	defer func(floats ir.FloatMode) {
		f.Floats = floats
		r := recover()
		if message, ok := r.(refusal); ok {
			err = errors.New(string(message))
		} else if r != nil {
			panic(r)
		}
	}(f.Floats)
	f.Floats = ir.FloatMode{} // PTX says for itself what it flushes
	a := assembler{Function: f, State: state, inputs: map[string]*ir.Value{}, outputs: registers{}}
	for i, out := range outputs {
		if a.outputs[operandName(i)] = a.newRegister(out.Type); out.Value != nil {
			a.write(operandName(i), out.Value)
		}
	}
	for i, v := range inputs {
		a.inputs[operandName(len(outputs)+i)] = v
	}
	a.assemble(statements(text))
	for i := range outputs {
		outputs[i].Value = a.content(operandName(i))
	}
	return nil
}

func operandName(i int) string { return "%" + strconv.Itoa(i) }

func (a *assembler) assemble(list []string) {
	if a.declared == nil {
		a.declared = []registers{{}}
	}
	a.findLabels(list)
	for i, text := range list {
		switch guard, guarded := strings.CutPrefix(text, "@"); {
		case text == "{":
			a.declared = append(a.declared, registers{})
			a.findLabels(list[i+1:])
		case text == "}":
			a.declared, a.targets = a.declared[:max(len(a.declared)-1, 1)], a.targets[:len(a.targets)-1]
			if len(a.targets) == 0 { // an earlier statement opened it
				a.findLabels(list[i+1:])
			}
		case strings.HasSuffix(text, ":"):
			a.BeginLabel(a.target(strings.TrimRight(text, ": \t")))
		case guarded:
			guard, text = cutWord(guard)
			a.When(a.read(guard, predicate), func() { a.execute(parseInstruction(text)) })
		default:
			a.execute(parseInstruction(text))
		}
	}
}

// findLabels opens the scope that list starts in.
func (a *assembler) findLabels(list []string) {
	targets, depth := map[string]*ir.Block{}, 0
	for i := 0; i < len(list) && depth >= 0; i++ {
		switch name, isLabel := strings.CutSuffix(list[i], ":"); {
		case list[i] == "{":
			depth++
		case list[i] == "}":
			depth--
		case isLabel && depth == 0:
			if name = strings.TrimSpace(name); targets[name] != nil {
				refuse("inline PTX has the label '%s' twice", name)
			}
			targets[name] = a.NewBlock()
		}
	}
	a.targets = append(a.targets, targets)
}

func (a *assembler) target(label string) *ir.Block {
	for _, targets := range slices.Backward(a.targets) {
		if targets[label] != nil {
			return targets[label]
		}
	}
	refuse("inline PTX can branch only within one asm statement, and this one has no label '%s'", label)
	return nil
}

// declare handles ".reg .b32 t, u<4>".
func (a *assembler) declare(in *instruction) {
	const maxRegisters = 1024
	if in.to.bits == 0 || in.has("v2") || in.has("v4") {
		in.unsupported()
	}
	scope := a.declared[len(a.declared)-1]
	for _, name := range in.operands {
		prefix, count, numbered := strings.Cut(strings.TrimSuffix(name, ">"), "<")
		if !numbered {
			scope[name] = a.newRegister(in.to.register())
		}
		n, _ := strconv.Atoi(count)
		for i := range min(n, maxRegisters) {
			scope[prefix+strconv.Itoa(i)] = a.newRegister(in.to.register())
		}
	}
}

// newRegister holds an arbitrary value, which it is no fault to read. A predicate takes a word.
func (a *assembler) newRegister(t ir.Type) register {
	if t == ir.I1 {
		t = ir.I32
	}
	size := int64(t.Bits() / 8)
	r := register{a.Local(&ir.Var{Size: size, Align: size, Pos: a.Pos}), t}
	a.set(r, a.Undef(t))
	return r
}

func (a *assembler) get(r register) *ir.Value { return a.Load(r.t, int64(r.t.Bits()/8), r.address) }

func (a *assembler) set(r register, v *ir.Value) {
	a.Store(int64(r.t.Bits()/8), r.address, a.as(v, r.t))
}

func (a *assembler) register(name string) (r register, ok bool) {
	for _, scope := range slices.Backward(a.declared) {
		if r, ok = scope[name]; ok {
			return r, true
		}
	}
	r, ok = a.outputs[name]
	return r, ok
}

// content returns the value of an operand or a register, or nil if there is none of that name.
func (a *assembler) content(name string) *ir.Value {
	if r, ok := a.register(name); ok {
		return a.get(r)
	}
	return a.inputs[name]
}

// as reinterprets a register's bits.
func (a *assembler) as(v *ir.Value, t ir.Type) *ir.Value {
	integer := func(t ir.Type) ir.Type { return ptxType{'b', int64(t.Bits())}.register() }
	switch {
	case v.Type == t:
		return v
	case t == ir.I1:
		return a.NonZero(v)
	case v.Type == ir.I1:
		return a.as(a.FromPredicate(v), t)
	}
	return a.Bitcast(a.Resize(a.Bitcast(v, integer(v.Type)), integer(t), false), t)
}

func (a *assembler) read(operand string, t ptxType) *ir.Value {
	if negated, ok := strings.CutPrefix(operand, "!"); ok {
		return a.Not(a.read(negated, predicate))
	}
	v := a.content(operand)
	if v == nil {
		v = a.constant(operand, t)
	}
	if v = a.as(v, t.register()); t.letter != 'p' {
		v = a.Extend(v, t.bits/8, t.signed())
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
		return a.Not(from(-1))
	case "%lanemask_le":
		return a.Not(from(-2))
	}
	refuse("the operand '%s' of inline PTX is unknown or not supported", operand)
	return nil
}

func (a *assembler) write(operand string, v *ir.Value) {
	if operand == "_" {
		return
	}
	r, ok := a.register(operand)
	if !ok {
		refuse("inline PTX cannot write to '%s', which is neither an output nor declared with .reg", operand)
	}
	a.set(r, v)
}

// elements returns the members of a vector operand such as {a,b}, or else the operand itself.
func elements(operand string) []string { return strings.Split(strings.Trim(operand, "{}"), ",") }

// address evaluates [register+offset].
func (a *assembler) address(in *instruction, operand string) *ir.Value {
	base, offset, moved := strings.Cut(strings.Trim(operand, "[]"), "+")
	v := a.content(base)
	if v == nil || v.Type.Bits() != 64 {
		refuse("inline PTX '%s' needs a 64-bit address in a register, not '%s'", in.name, operand)
	}
	if v = a.as(v, ir.Ptr); moved {
		v = a.Index(v, a.read(offset, ptxType{'s', 64}), 1)
	}
	return v
}

func (a *assembler) carryFlag() register {
	if a.carry.address == nil {
		a.carry = a.newRegister(ir.I32)
	}
	return a.carry
}
