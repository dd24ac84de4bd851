package translate

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
)

// A form is how a value is held.
//
//   - One that does not vary has scalars, as its shape says. But a float that is no
//     constant has one part, with the value in every lane.
//   - A varying I1 has a scalar with a bit for each lane, or parts that are a mask.
//   - A varying value of 8 bytes may be scaled: scalars[0] + scale*parts, whose lanes are I32.
//   - Any other has parts.
type form struct {
	shape.Shape
	t       ir.Type
	scalars []num
	parts   vec
	// size is that of the lanes of parts.
	size int
	// scale is zero unless the form is scaled.
	scale    int64
	unsigned bool
	// raw marks an F32 whose NaNs are still the processor's, and not yet the GPU's.
	raw bool
	// flushed marks one that is known not to be subnormal.
	flushed bool
	// elements holds those of a vector load.
	elements []*form
}

func sizeOf(t ir.Type) int { return max(t.Bits()/8, wordBytes) }

func uniform(t ir.Type, n num) *form { return &form{Shape: shape.Any(t), t: t, scalars: []num{n}} }

func constant(t ir.Type, value uint64) *form {
	return &form{Shape: shape.Const(t, value), t: t, scalars: []num{fixed(int64(value & t.Mask()))}}
}

func varying(t ir.Type, parts vec) *form {
	return &form{Shape: shape.Any(t).Varying(), t: t, parts: parts, size: sizeOf(t)}
}

func laneBits(n num) *form {
	return &form{Shape: shape.Any(ir.I1).Varying(), t: ir.I1, scalars: []num{n}}
}

func laneMask(size int, parts vec) *form {
	f := varying(ir.I1, parts)
	f.size = size
	return f
}

func uniformFloat(t ir.Type, r lir.Reg) *form {
	return &form{Shape: shape.Any(t), t: t, parts: vec{r}, size: sizeOf(t)}
}

// keep makes f readable until here.
func (t *translator) keep(f *form) {
	for _, n := range f.scalars {
		if n.reg != 0 {
			t.Keep(n.reg)
		}
	}
	for _, r := range f.parts {
		t.Keep(r)
	}
	for _, element := range f.elements {
		t.keep(element)
	}
}

// vector returns the lanes of any form but an I1. A pointer that has a window gives its offsets.
func (t *translator) vector(f *form) vec {
	size := sizeOf(f.t)
	switch {
	case f.scale != 0:
		v := t.multiply(8, t.extend(f.parts, f.unsigned), constant(ir.I64, uint64(f.scale)))
		if f.scalars[0].is(0) {
			return v
		}
		return t.each(lir.VAdd, 8, v, t.spread(8, f.scalars[0]))
	case f.Varies:
		return f.parts
	case f.parts != nil:
		return t.repeat(size, f.parts[0])
	}
	return t.linear(size, f)
}

// linear returns the lanes of a form that has scalars, in lanes that may be narrower than it.
func (t *translator) linear(size int, f *form) vec {
	if n := f.scalars[0]; n.reg == 0 && !f.Rows && f.Offsets != nil {
		return t.table(size, func(lane int) int64 { return n.imm + f.Offsets.At(lane) })
	}
	rows := make(vec, len(f.scalars))
	for row, n := range f.scalars {
		rows[row] = t.broadcast(size, n)
	}
	v, per := make(vec, t.count(size)), t.perPart(size)
	for p := range v {
		first := t.block.Row(f.Shape, p*per)
		v[p] = rows[first]
		for row := first + 1; row <= t.block.Row(f.Shape, (p+1)*per-1); row++ {
			v[p] = t.mix(v[p], rows[row], -1<<((row*t.block.RowLanes-p*per)*size/wordBytes))
		}
	}
	if f.Offsets == nil {
		return v
	}
	return t.each(lir.VAdd, size, v, t.table(size, f.Offsets.At))
}

// mix takes the words of b that have a bit, and the others of a, which may be missing.
func (t *translator) mix(a, b lir.Reg, words int64) lir.Reg {
	if a == 0 {
		return b
	}
	return t.Value(lir.Instr{Op: lir.Mix, Size: wordBytes, Args: [3]lir.Reg{a, b}, Imm: words})
}

// low returns the low words of an integer's lanes.
func (t *translator) low(f *form) vec {
	switch {
	case f.scale != 0:
		return t.each(lir.VAdd, wordBytes, t.multiply(wordBytes, f.parts, constant(ir.I32, uint64(f.scale))), t.spread(wordBytes, f.scalars[0]))
	case !f.Varies:
		return t.linear(wordBytes, f)
	case f.size == 8:
		return t.narrow(lir.NarrowLow, f.parts)
	}
	return f.parts
}

// scalar returns the bits of a uniform value.
func (t *translator) scalar(f *form) num {
	if f.parts != nil {
		return held(t.Op(lir.First, f.size, f.parts[0]))
	}
	return f.scalars[0]
}

// bits returns a bit for each lane of an I1. Those of idle lanes mean nothing.
func (t *translator) bits(f *form) num {
	switch {
	case !f.Varies && f.scalars[0].reg == 0:
		return fixed(wrap(wordBytes, -f.scalars[0].imm))
	case !f.Varies:
		return t.calc(lir.Sub, wordBytes, fixed(0), f.scalars[0])
	case f.parts == nil:
		return f.scalars[0]
	}
	var all num
	for p, r := range f.parts {
		signs := held(t.Op(lir.Signs, f.size, r))
		all = t.calc(lir.Or, wordBytes, all, t.calc(lir.Shl, wordBytes, signs, fixed(int64(p*t.perPart(f.size)))))
	}
	return all
}

// signs returns an I1 as a mask with lanes of a size.
func (t *translator) signs(size int, f *form) vec {
	switch {
	case !f.Varies:
		return t.repeat(size, t.broadcast(wordBytes, t.bits(f)))
	case f.parts == nil:
		return t.each(lir.VShl, size, t.repeat(size, t.broadcast(wordBytes, f.scalars[0])),
			t.table(size, func(lane int) int64 { return int64(8*size - 1 - lane) }))
	case f.size < size:
		return t.extend(f.parts, false)
	case f.size > size:
		return t.narrow(lir.NarrowHigh, f.parts)
	}
	return f.parts
}

// absolute returns a pointer as a whole address.
func (t *translator) absolute(f *form) *form {
	if f.Window == 0 {
		return f
	}
	base, whole := t.windows[f.Window].base, *f
	whole.Shape = f.Absolute()
	if f.scalars == nil {
		whole.parts = t.each(lir.VAdd, 8, f.parts, t.spread(8, base))
		return &whole
	}
	whole.scalars = make([]num, len(f.scalars))
	for i, n := range f.scalars {
		whole.scalars[i] = t.calc(lir.Add, 8, n, base)
	}
	return &whole
}

// whole returns a value with the very bits that the program would see.
func (t *translator) whole(f *form) *form { return t.absolute(t.exact(f)) }

// newVariable returns a form of fresh registers, for values of a shape.
func (t *translator) newVariable(typ ir.Type, s shape.Shape, newReg func(lir.Class) lir.Reg) *form {
	f := &form{Shape: s, t: typ, size: sizeOf(typ)}
	switch {
	case typ == ir.I1 || !s.Varies && !typ.IsFloat():
		for range t.block.Scalars(s) {
			f.scalars = append(f.scalars, held(newReg(lir.Scalar)))
		}
	case s.Varies:
		for range t.count(f.size) {
			f.parts = append(f.parts, newReg(lir.Vector))
		}
	default:
		f.parts = vec{newReg(lir.Vector)}
	}
	return f
}

// copies returns the moves that put a value in a variable.
func (t *translator) copies(to, from *form) (copies []lir.Copy) {
	if to.Window != from.Window {
		from = t.absolute(from)
	}
	if !to.raw {
		from = t.exact(from)
	}
	switch {
	case to.t == ir.I1 && to.Varies:
		return []lir.Copy{{To: to.scalars[0].reg, From: t.reg(t.bits(from))}}
	case to.parts == nil:
		for i, n := range to.scalars {
			copies = append(copies, lir.Copy{To: n.reg, From: t.reg(from.scalars[i])})
		}
		return copies
	}
	parts := t.vector(from)
	for p, r := range to.parts {
		if slices.Index(to.parts, r) == p {
			copies = append(copies, lir.Copy{To: r, From: parts[p]})
		}
	}
	return copies
}

func (t *translator) assign(copies []lir.Copy) {
	for _, c := range copies {
		t.Assign(c.To, c.From)
	}
}

// merged returns moves that change only some lanes of their variables.
func (t *translator) merged(to, from *form, lanes *lanes) []lir.Copy {
	copies := t.copies(to, from)
	for p := range copies {
		switch c := &copies[p]; {
		case !to.Varies:
		case to.parts != nil:
			c.From = t.Op(lir.Blend, to.size, t.maskOf(lanes, to.size)[p], c.From, c.To)
		default:
			changed := t.calc(lir.And, wordBytes, held(t.Op(lir.Xor, wordBytes, c.To, c.From)), lanes.num)
			c.From = t.calc(lir.Xor, wordBytes, changed, held(c.To)).reg
		}
	}
	return copies
}
