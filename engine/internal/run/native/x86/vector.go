package x86

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
)

func integer(table, opcode byte) form { return form{prefix: p66, table: table, opcode: opcode} }

var (
	loadVector, storeVector = form{bare, t0F, 0x10, false}, form{bare, t0F, 0x11, false}

	fromScalar, toScalar    = integer(t0F, 0x6e), integer(t0F, 0x7e)
	insertHalf, extractHalf = integer(t0F3A, 0x38), integer(t0F3A, 0x39)
	packWords, packBytes    = integer(t0F38, 0x2b), integer(t0F, 0x67)
	permuteLongs            = form{p66, t0F3A, 0x00, true}
	// These two are by the size of an element.
	broadcast  = [...]form{4: integer(t0F38, 0x58), 8: integer(t0F38, 0x59)}
	zeroExtend = [...]form{1: integer(t0F38, 0x31), 2: integer(t0F38, 0x33)}
)

// An encoding is one instruction that does the whole of an operation.
type encoding struct {
	// narrow is for lanes of 4 bytes, and wide for those of 8.
	narrow, wide    form
	commutes, unary bool
	// suffix is one more than an immediate that ends the instruction, or zero.
	suffix byte
}

func floating(opcode byte) encoding {
	return encoding{narrow: form{bare, t0F, opcode, false}, wide: form{p66, t0F, opcode, false}}
}

func comparison(predicate byte) encoding {
	e := floating(0xc2)
	e.suffix = predicate + 1
	return e
}

func anyWidth(table, opcode byte) encoding {
	return encoding{narrow: integer(table, opcode), wide: integer(table, opcode)}
}

func byWideBit(table, opcode byte) encoding {
	return encoding{narrow: integer(table, opcode), wide: integer(table, opcode).widened(true)}
}

func commuting(e encoding) encoding {
	e.commutes = true
	return e
}

func unary(e encoding) encoding {
	e.unary = true
	return e
}

func (e *encoding) of(size uint8) form {
	if size == 8 {
		return e.wide
	}
	return e.narrow
}

var plain = [lir.NumOps]encoding{
	lir.VAdd:      commuting(encoding{narrow: integer(t0F, 0xfe), wide: integer(t0F, 0xd4)}),
	lir.VSub:      {narrow: integer(t0F, 0xfa), wide: integer(t0F, 0xfb)},
	lir.VMul:      commuting(anyWidth(t0F38, 0x40)),
	lir.VMulEvenS: commuting(anyWidth(t0F38, 0x28)),
	lir.VMulEvenU: commuting(anyWidth(t0F, 0xf4)),
	lir.VAnd:      commuting(anyWidth(t0F, 0xdb)),
	lir.VAndNot:   anyWidth(t0F, 0xdf),
	lir.VOr:       commuting(anyWidth(t0F, 0xeb)),
	lir.VXor:      commuting(anyWidth(t0F, 0xef)),
	lir.VShl:      byWideBit(t0F38, 0x47),
	lir.VShrU:     byWideBit(t0F38, 0x45),
	lir.VShrS:     byWideBit(t0F38, 0x46),
	lir.VMinS:     commuting(anyWidth(t0F38, 0x39)),
	lir.VMinU:     commuting(anyWidth(t0F38, 0x3b)),
	lir.VMaxS:     commuting(anyWidth(t0F38, 0x3d)),
	lir.VMaxU:     commuting(anyWidth(t0F38, 0x3f)),
	lir.VAbs:      unary(anyWidth(t0F38, 0x1e)),
	lir.VEq:       commuting(encoding{narrow: integer(t0F, 0x76), wide: integer(t0F38, 0x29)}),
	lir.VGt:       {narrow: integer(t0F, 0x66), wide: integer(t0F38, 0x37)},
	lir.Mix:       anyWidth(t0F3A, 0x02),
	lir.Permute:   anyWidth(t0F38, 0x36),
	lir.Lookup:    anyWidth(t0F38, 0x00),

	lir.FAdd:       commuting(floating(0x58)),
	lir.FSub:       floating(0x5c),
	lir.FMul:       commuting(floating(0x59)),
	lir.FDiv:       floating(0x5e),
	lir.FSqrt:      unary(floating(0x51)),
	lir.FMin:       floating(0x5d),
	lir.FMax:       floating(0x5f),
	lir.FRound:     unary(encoding{narrow: integer(t0F3A, 0x08), wide: integer(t0F3A, 0x09)}),
	lir.FEq:        commuting(comparison(0x00)),
	lir.FNe:        commuting(comparison(0x04)),
	lir.FLt:        comparison(0x11),
	lir.FLe:        comparison(0x12),
	lir.FUnordered: commuting(comparison(0x03)),
	lir.IntToFloat: unary(encoding{narrow: form{bare, t0F, 0x5b, false}}),
	lir.FloatToInt: unary(encoding{narrow: form{pF3, t0F, 0x5b, false}}),
}

var roundings = [...]byte{ir.RoundNearest: 0, ir.RoundDown: 1, ir.RoundUp: 2, ir.RoundZero: 3}

func (t *Target) moveVector(dst uint8, from operand) {
	if !from.is(dst) {
		t.vex(loadVector, ymm, dst, 0, from)
	}
}

// vectorIn returns a register that holds o.
func (t *Target) vectorIn(o operand) uint8 {
	if !o.memory {
		return o.base
	}
	t.moveVector(scratch, o)
	return scratch
}

// vexImm encodes an instruction that ends in an immediate.
func (t *Target) vexImm(f form, l length, reg, second uint8, o operand, imm byte) {
	t.vex(f, l, reg, second, o)
	t.bytes(imm)
}

func (t *Target) vector(o *operands) {
	wide := o.Size == 8
	switch e := &plain[o.Op]; {
	case o.Op >= lir.VShl && o.Op <= lir.VShrS && o.immediate():
		t.vexImm(integer(t0F, 0x72+bit(wide)), ymm, [...]uint8{6, 2, 4}[o.Op-lir.VShl], o.dst, o.a, byte(o.Imm))
	case e.narrow.table != 0:
		t.plain(o, e)
	case o.Op == lir.Blend:
		t.vexImm(integer(t0F3A, 0x4a+bit(wide)), ymm, o.dst, o.c.base, o.b, o.a.base<<4)
	case o.Op == lir.FMA:
		t.multiplyAdd(o)
	case o.Op < lir.Broadcast:
		t.convert(o)
	case o.Op < lir.VLoad:
		t.cross(o)
	default:
		t.vectorAccess(o)
	}
}

func (t *Target) plain(o *operands, e *encoding) {
	switch f := e.of(o.Size); {
	case e.unary:
		t.vex(f, ymm, o.dst, 0, o.a)
	case o.a.memory:
		t.vex(f, ymm, o.dst, o.b.base, o.a)
	default:
		t.vex(f, ymm, o.dst, o.a.base, o.b)
	}
	switch {
	case e.suffix != 0:
		t.bytes(e.suffix - 1)
	case o.Op == lir.FRound:
		t.bytes(roundings[o.Imm])
	case o.Op == lir.Mix:
		t.bytes(byte(o.Imm))
	}
}

// multiplyAdd chooses among three forms, by which argument the result replaces.
func (t *Target) multiplyAdd(o *operands) {
	const order132, order213, order231 = 0x98, 0xa8, 0xb8
	fma := func(opcode byte) form { return integer(t0F38, opcode).widened(o.Size == 8) }
	a, b := o.a, o.b
	if a.memory || b.is(o.dst) {
		a, b = b, a
	}
	switch {
	case o.c.is(o.dst) || !a.is(o.dst):
		t.moveVector(o.dst, o.c)
		t.vex(fma(order231), ymm, o.dst, a.base, b)
	case b.memory:
		t.vex(fma(order132), ymm, o.dst, o.c.base, b)
	default:
		t.vex(fma(order213), ymm, o.dst, b.base, o.c)
	}
}

var conversions = map[lir.Op]form{
	lir.WidenS: integer(t0F38, 0x25), lir.WidenU: integer(t0F38, 0x35),
	lir.WidenFloat: {bare, t0F, 0x5a, false}, lir.IntToDouble: {pF3, t0F, 0xe6, false},
	lir.NarrowFloat: integer(t0F, 0x5a), lir.DoubleToInt: integer(t0F, 0xe6),
}

// inOrder is the permutation of 8-byte lanes that undoes the interleaving of halves.
const inOrder = 0b11_01_10_00

func (t *Target) convert(o *operands) {
	switch o.Op {
	case lir.ToHalf:
		t.vexImm(integer(t0F3A, 0x1d), ymm, o.a.base, 0, direct(o.dst), roundings[o.Imm])
		t.vex(zeroExtend[2], ymm, o.dst, 0, direct(o.dst))
	case lir.FromHalf:
		t.packToWords(o.a)
		t.vex(integer(t0F38, 0x13), ymm, o.dst, 0, direct(scratch))
	case lir.NarrowLow, lir.NarrowHigh:
		picks := [...]byte{0b10_00_10_00, 0b11_01_11_01}[o.Op-lir.NarrowLow]
		t.vexImm(form{bare, t0F, 0xc6, false}, ymm, o.dst, o.a.base, o.b, picks) // vshufps
		t.vexImm(permuteLongs, ymm, o.dst, 0, direct(o.dst), inOrder)
	case lir.NarrowFloat, lir.DoubleToInt:
		t.vex(conversions[o.Op], ymm, scratch, 0, o.b)
		t.vex(conversions[o.Op], ymm, o.dst, 0, o.a)
		t.vexImm(insertHalf, ymm, o.dst, o.dst, direct(scratch), 1)
	default:
		half := o.a
		if half.memory {
			half.disp += int32(o.Imm) * VectorBytes / 2
		} else if o.Imm == 1 {
			half = direct(scratch)
			t.vexImm(extractHalf, ymm, o.a.base, 0, half, 1)
		}
		t.vex(conversions[o.Op], ymm, o.dst, 0, half)
	}
}

// packToWords puts lanes that fit in 2 bytes side by side in the scratch register.
func (t *Target) packToWords(o operand) {
	t.vex(packWords, ymm, scratch, o.base, o)
	t.vexImm(permuteLongs, ymm, scratch, 0, direct(scratch), inOrder)
}

// cross encodes what passes between scalars and vectors.
func (t *Target) cross(o *operands) {
	wide := o.Size == 8
	scalarFloat := func(opcode byte) form { return form{pF3 + bit(wide), t0F, opcode, true} }
	switch o.Op {
	case lir.Broadcast:
		if !o.a.memory {
			t.vex(fromScalar.widened(wide), xmm, o.dst, 0, o.a)
			o.a = direct(o.dst)
		}
		t.vex(broadcast[o.Size], ymm, o.dst, 0, o.a)
	case lir.First:
		t.vex(toScalar.widened(wide), xmm, o.a.base, 0, direct(o.dst))
	case lir.Signs:
		t.vex(form{bit(wide), t0F, 0x50, false}, ymm, o.dst, 0, o.a)
	case lir.LongToFloat:
		t.vex(plain[lir.VXor].narrow, xmm, o.dst, o.dst, direct(o.dst))
		t.vex(scalarFloat(0x2a), xmm, o.dst, o.dst, o.a)
		t.vex(broadcast[o.Size], ymm, o.dst, 0, direct(o.dst))
	case lir.FloatToLong:
		t.vex(scalarFloat(0x2c), xmm, o.dst, 0, o.a)
	}
}

func (t *Target) vectorAccess(o *operands) {
	m, wide := o.address(), o.Size == 8
	switch {
	case o.Op == lir.VLoad && o.Size < 4:
		t.vex(zeroExtend[o.Size], ymm, o.dst, 0, m)
	case o.Op == lir.VLoad:
		t.moveVector(o.dst, m)
	case o.Op == lir.VStore && o.Size == 1:
		t.packToWords(o.c)
		t.vex(packBytes, xmm, scratch, scratch, direct(scratch))
		t.vex(toScalar.widened(true), xmm, scratch, 0, m)
	case o.Op == lir.VStore && o.Size == 2:
		t.packToWords(o.c)
		t.vex(storeVector, xmm, scratch, 0, m)
	case o.Op == lir.VStore:
		t.vex(storeVector, ymm, o.c.base, 0, m)
	case o.Op == lir.LoadBroadcast:
		t.vex(broadcast[o.Size], ymm, o.dst, 0, m)
	case o.Op == lir.StoreFirst:
		t.vex(toScalar.widened(wide), xmm, o.c.base, 0, m)
	case o.Op == lir.StoreMasked:
		t.vex(integer(t0F38, 0x8e).widened(wide), ymm, o.c.base, o.b.base, m)
	case o.Op == lir.Gather:
		t.vex(plain[lir.VEq].narrow, ymm, scratch, scratch, direct(scratch))
		t.vex(plain[lir.VXor].narrow, xmm, o.dst, o.dst, direct(o.dst))
		t.vex(integer(t0F38, 0x90), ymm, o.dst, scratch, m)
	}
}
