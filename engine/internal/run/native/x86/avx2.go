package x86

import "warpbook/engine/internal/run/native/lir"

// vexImm encodes an instruction that ends in an immediate.
func (t *Target) vexImm(f form, l length, reg, second uint8, o operand, imm byte) {
	t.vex(f, l, reg, second, o)
	t.bytes(imm)
}

// avx2 encodes a vector operation in the way of that set.
func (t *Target) avx2(o *operands) {
	switch {
	case o.Op == lir.Blend:
		t.vexImm(integer(t0F3A, 0x4a+bit(o.Size == 8)), ymm, o.dst, o.c.base, o.b, o.a.base<<4)
	case o.Op == lir.Mix:
		t.vexImm(integer(t0F3A, 0x02), ymm, o.dst, o.a.base, o.b, byte(o.Imm))
	case o.Op < lir.Broadcast:
		t.convert(o)
	case o.Op < lir.VLoad:
		t.cross(o)
	default:
		t.vectorAccess(o)
	}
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
			half.disp += int32(o.Imm) * 16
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
		t.vex(fromLong(wide), xmm, o.dst, o.dst, o.a)
		t.vex(broadcast[o.Size], ymm, o.dst, 0, direct(o.dst))
	case lir.FloatToLong:
		t.vex(toLong(wide), xmm, o.dst, 0, o.a)
	}
}

func (t *Target) vectorAccess(o *operands) {
	m, wide := o.address(), o.Size == 8
	switch {
	case o.Op == lir.VStore && o.Size == 1:
		t.packToWords(o.c)
		t.vex(packBytes, xmm, scratch, scratch, direct(scratch))
		t.vex(toScalar.widened(true), xmm, scratch, 0, m)
	case o.Op == lir.VStore && o.Size == 2:
		t.packToWords(o.c)
		t.vex(storeVector, xmm, scratch, 0, m)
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
