package x86

import (
	"encoding/binary"
	"math"

	"warpbook/engine/internal/run/native/lir"
)

// The opcode extensions of the arithmetic group. Eight times one, plus 1 or 3, is
// the opcode with memory as its destination or its source.
const (
	extAdd, extOr, extAnd, extSub, extXor, extCmp = 0, 1, 4, 5, 6, 7
)

var extensions = [...]uint8{lir.Add: extAdd, lir.Or: extOr, lir.And: extAnd, lir.Sub: extSub, lir.Xor: extXor}

var conditions = [...]byte{
	lir.Eq: 4, lir.Ne: 5, lir.LtS: 12, lir.GeS: 13, lir.LeS: 14, lir.GtS: 15,
	lir.LtU: 2, lir.GeU: 3, lir.LeU: 6, lir.GtU: 7, lir.Meets: 5, lir.Misses: 4,
}

const (
	lock          = 0xf0
	conditionMove = 0x0f40
)

func (t *Target) move(size, dst uint8, from operand) {
	if !from.is(dst) {
		t.legacy(size, 0x8b, dst, from)
	}
}

// scalarIn returns a register that holds o.
func (t *Target) scalarIn(o operand) uint8 {
	if !o.memory {
		return o.base
	}
	t.move(8, rax, o)
	return rax
}

// constant leaves the flags alone.
func (t *Target) constant(dst uint8, n int64) {
	switch {
	case uint64(n) <= math.MaxUint32:
		if dst >= 8 {
			t.bytes(0x41)
		}
		t.bytes(0xb8 | dst&7)
		t.int32(n)
	case fits32(n):
		t.legacy(8, 0xc7, 0, direct(dst))
		t.int32(n)
	default:
		t.bytes(0x48|dst>>3, 0xb8|dst&7)
		t.code = binary.LittleEndian.AppendUint64(t.code, uint64(n))
	}
}

// second returns an instruction's second argument, with any immediate put in rdx.
func (t *Target) second(o *operands) operand {
	if !o.immediate() {
		return o.b
	}
	t.constant(rdx, o.Imm)
	return direct(rdx)
}

// encodable reports whether an immediate fits an instruction of a size.
func encodable(size uint8, n int64) bool { return size < 8 || fits32(n) }

func (t *Target) arithmeticImm(size, ext uint8, o operand, n int64) {
	if n = int64(int32(n)); fits8(n) {
		t.legacy(size, 0x83, ext, o)
		t.bytes(byte(n))
		return
	}
	t.legacy(size, 0x81, ext, o)
	t.int32(n)
}

func (t *Target) storeImm(size uint8, m operand, n int64) {
	if size < 4 || !encodable(size, n) {
		t.constant(rax, n)
		t.store(size, m, rax)
		return
	}
	t.legacy(size, 0xc7, 0, m)
	t.int32(n)
}

func (t *Target) store(size uint8, m operand, r uint8) {
	t.legacy(size, 0x89-uint16(bit(size == 1)), r, m)
}

// compare sets the flags, and returns the condition to test.
func (t *Target) compare(o *operands) byte {
	test, short := o.Cond >= lir.Meets, o.immediate() && encodable(o.Size, o.Imm)
	switch {
	case short && test:
		t.legacy(o.Size, 0xf7, 0, o.a)
		t.int32(o.Imm)
	case short:
		t.arithmeticImm(o.Size, extCmp, o.a, o.Imm)
	case test:
		t.legacy(o.Size, 0x85, t.scalarIn(o.a), t.second(o))
	case o.a.memory:
		t.legacy(o.Size, extCmp<<3|1, t.second(o).base, o.a)
	default:
		t.legacy(o.Size, extCmp<<3|3, o.a.base, t.second(o))
	}
	return conditions[o.Cond]
}

func (t *Target) scalar(o *operands) {
	switch o.Op {
	case lir.Const:
		t.constant(o.dst, o.Imm)
	case lir.Add, lir.Sub, lir.Mul, lir.And, lir.Or, lir.Xor:
		t.arithmetic(o)
	case lir.Shl, lir.ShrU, lir.ShrS:
		t.shift(o)
	case lir.MulHiS, lir.MulHiU, lir.DivS, lir.RemS, lir.DivU, lir.RemU:
		t.doubleWidth(o)
	case lir.Pick:
		b, picked := t.second(o), o.dst
		if b.is(picked) {
			picked = rax
		}
		t.move(o.Size, picked, o.a)
		t.legacy(o.Size, extCmp<<3|3, picked, b)
		t.legacy(o.Size, conditionMove|uint16(conditions[o.Cond.Not()]), picked, b)
		t.move(o.Size, o.dst, direct(picked))
	case lir.Set:
		t.legacy(4, 0x0f90|uint16(t.compare(o)), 0, direct(rax))
		t.legacy(4, 0x0fb6, o.dst, direct(rax)) // movzx
	case lir.Select:
		t.legacy(4, 0x85, o.a.base, o.a) // test
		if o.b.is(o.dst) {
			t.legacy(8, conditionMove|uint16(conditions[lir.Eq]), o.dst, o.c)
		} else {
			t.move(8, o.dst, o.c)
			t.legacy(8, conditionMove|uint16(conditions[lir.Ne]), o.dst, o.b)
		}
	case lir.PopCount, lir.LeadingZeros, lir.TrailingZeros:
		t.bytes(0xf3)
		t.legacy(o.Size, [...]uint16{0x0fb8, 0x0fbd, 0x0fbc}[o.Op-lir.PopCount], o.dst, o.a)
	case lir.ExtendS:
		if o.Imm == 1 {
			t.move(4, rax, o.a) // Not every register's low byte can be named without a prefix.
			o.a = direct(rax)
		}
		t.legacy(o.Size, [...]uint16{1: 0x0fbe, 2: 0x0fbf, 4: 0x63}[o.Imm], o.dst, o.a)
	default:
		t.access(o)
	}
}

func (t *Target) arithmetic(o *operands) {
	if o.immediate() && encodable(o.Size, o.Imm) {
		switch {
		case o.Op == lir.Mul:
			t.legacy(o.Size, 0x69, o.dst, o.a)
			t.int32(o.Imm)
		case o.Op == lir.Add && !o.a.memory:
			t.legacy(o.Size, 0x8d, o.dst, at(o.a.base, int32(o.Imm)))
		default:
			t.move(o.Size, o.dst, o.a)
			t.arithmeticImm(o.Size, extensions[o.Op], direct(o.dst), o.Imm)
		}
		return
	}
	a, b, sum := o.a, t.second(o), o.dst
	if o.Op == lir.Add && !a.memory && !b.memory && !a.is(sum) && !b.is(sum) {
		t.legacy(o.Size, 0x8d, sum, operand{memory: true, base: a.base, index: b.base, scale: 1})
		return
	}
	if b.is(sum) && o.Op == lir.Sub {
		sum = rax
	} else if b.is(sum) {
		a, b = b, a
	}
	opcode := uint16(extensions[o.Op])<<3 | 3
	if o.Op == lir.Mul {
		opcode = 0x0faf
	}
	t.move(o.Size, sum, a)
	t.legacy(o.Size, opcode, sum, b)
	t.move(o.Size, o.dst, direct(sum))
}

func (t *Target) shift(o *operands) {
	kind := o.Op - lir.Shl
	if o.immediate() {
		t.move(o.Size, o.dst, o.a)
		t.legacy(o.Size, 0xc1, [...]uint8{4, 5, 7}[kind], direct(o.dst))
		t.bytes(byte(o.Imm))
		return
	}
	t.vex(form{[...]byte{p66, pF2, pF3}[kind], t0F38, 0xf7, o.Size == 8}, xmm, o.dst, o.b.base, o.a) // shlx, shrx, sarx
}

// doubleWidth encodes what works in rdx:rax. Its second argument is no immediate.
func (t *Target) doubleWidth(o *operands) {
	const mul, imul, div, idiv = 4, 5, 6, 7
	t.move(o.Size, rax, o.a)
	ext, result := uint8(mul), uint8(rdx)
	switch o.Op {
	case lir.MulHiS:
		ext = imul
	case lir.DivS, lir.RemS:
		ext = idiv
		t.bytes(0x40|o.Size&8, 0x99) // cdq or cqo
	case lir.DivU, lir.RemU:
		ext = div
		t.constant(rdx, 0)
	}
	if o.Op == lir.DivS || o.Op == lir.DivU {
		result = rax
	}
	t.legacy(o.Size, 0xf7, ext, o.b)
	t.move(o.Size, o.dst, direct(result))
}

func (t *Target) access(o *operands) {
	m := o.address()
	switch o.Op {
	case lir.Address:
		t.legacy(o.Size, 0x8d, o.dst, m)
	case lir.Load:
		t.legacy(max(o.Size, 4), [...]uint16{1: 0x0fb6, 2: 0x0fb7, 4: 0x8b, 8: 0x8b}[o.Size], o.dst, m)
	case lir.Store:
		if o.Args[2] == 0 {
			t.storeImm(o.Size, m, o.Imm)
		} else {
			t.store(o.Size, m, o.c.base)
		}
	case lir.Update:
		t.legacy(o.Size, uint16(extensions[o.Imm])<<3|1, o.c.base, m)
	case lir.Increment:
		t.arithmeticImm(8, extAdd, m, o.Imm)
	case lir.FetchAdd:
		t.move(8, rax, o.c)
		t.bytes(lock)
		t.legacy(o.Size, 0x0fc1, rax, m)
		t.move(o.Size, o.dst, direct(rax))
	case lir.CompareExchange:
		t.move(8, rax, o.b)
		t.bytes(lock)
		t.legacy(o.Size, 0x0fb1, o.c.base, m)
		t.move(o.Size, o.dst, direct(rax))
	case lir.Prefetch:
		t.legacy(4, 0x0f18, 1, m)
	case lir.Fence:
		t.bytes(lock)
		t.arithmeticImm(4, extOr, at(context, lir.StateSpare), 0)
	}
}
