package translate

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
)

// num is a scalar: a register, or without one a constant.
type num struct {
	reg lir.Reg
	imm int64
}

func held(r lir.Reg) num { return num{reg: r} }

func fixed(n int64) num { return num{imm: n} }

func (n num) is(imm int64) bool { return n.reg == 0 && n.imm == imm }

// vec is the registers that hold a value for each lane. The same may come more than once.
type vec []lir.Reg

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

// reg returns a register that holds n.
func (t *translator) reg(n num) lir.Reg {
	if n.reg == 0 {
		return t.Int(n.imm)
	}
	return n.reg
}

func wrap(size int, n int64) int64 {
	if size == wordBytes {
		return int64(uint32(n))
	}
	return n
}

// calc applies a scalar operation, with the short cuts that constants allow.
func (t *translator) calc(op lir.Op, size int, a, b num) num {
	commutes := op == lir.Add || op == lir.Mul || op == lir.And || op == lir.Or || op == lir.Xor
	if a.reg == 0 && commutes {
		a, b = b, a
	}
	switch {
	case b.reg != 0:
		return held(t.Op(op, size, t.reg(a), b.reg))
	case op == lir.Sub:
		return t.calc(lir.Add, size, a, fixed(-b.imm))
	case op == lir.Mul && bits.OnesCount64(uint64(b.imm)) == 1:
		return t.calc(lir.Shl, size, a, fixed(int64(bits.TrailingZeros64(uint64(b.imm)))))
	case b.imm == 0 && op != lir.Mul && op != lir.And:
		return a
	case a.reg == 0 && op == lir.Mul:
		return fixed(wrap(size, a.imm*b.imm))
	case a.reg == 0 && op == lir.And:
		return fixed(wrap(size, a.imm&b.imm))
	case a.reg == 0 && op == lir.Add:
		return fixed(wrap(size, a.imm+b.imm))
	case a.reg == 0 && op == lir.Shl:
		return fixed(wrap(size, a.imm<<b.imm))
	}
	return held(t.OpImm(op, size, t.reg(a), b.imm))
}

func (t *translator) add(a num, n int64) num { return t.calc(lir.Add, 8, a, fixed(n)) }

// branch goes to a label if a cond b holds.
func (t *translator) branch(cond lir.Cond, size int, a, b num, l lir.Label) {
	t.Emit(t.comparing(lir.Branch, cond, size, a, b, l))
}

func (t *translator) comparing(op lir.Op, cond lir.Cond, size int, a, b num, l lir.Label) lir.Instr {
	return lir.Instr{Op: op, Cond: cond, Size: uint8(size), Args: [3]lir.Reg{t.reg(a), b.reg}, Imm: b.imm, Label: l}
}

func (t *translator) load(size int, m lir.Mem) num { return held(t.Read(lir.Load, size, m)) }

func (t *translator) cell(m lir.Mem) num { return held(t.Cell(m)) }

func (t *translator) store(size int, m lir.Mem, n num) {
	if n.reg == 0 {
		t.WriteImm(size, m, n.imm)
	} else {
		t.Write(lir.Store, size, m, n.reg)
	}
}

// count returns how many parts hold lanes of a size.
func (t *translator) count(size int) int { return (t.lanes*size + t.VectorBytes - 1) / t.VectorBytes }

// perPart returns how many lanes of a size a part holds.
func (t *translator) perPart(size int) int { return t.VectorBytes / size }

// part returns a constant register, given each of its lanes.
func (t *translator) part(size int, at func(lane int) int64) lir.Reg {
	data := make([]byte, t.VectorBytes+8)
	for lane := range t.perPart(size) {
		binary.LittleEndian.PutUint64(data[lane*size:], uint64(at(lane)))
	}
	return t.Constant(data[:t.VectorBytes])
}

func (t *translator) splat(size int, n int64) lir.Reg {
	return t.part(size, func(int) int64 { return n })
}

// table returns a constant vector, given each lane of the warp.
func (t *translator) table(size int, at func(lane int) int64) vec {
	v := make(vec, t.count(size))
	for p := range v {
		v[p] = t.part(size, func(lane int) int64 { return at(p*t.perPart(size) + lane) })
	}
	return v
}

func (t *translator) repeat(size int, r lir.Reg) vec { return slices.Repeat(vec{r}, t.count(size)) }

func (t *translator) broadcast(size int, n num) lir.Reg {
	if n.reg == 0 {
		return t.splat(size, n.imm)
	}
	return t.Op(lir.Broadcast, size, n.reg)
}

func (t *translator) spread(size int, n num) vec { return t.repeat(size, t.broadcast(size, n)) }

// zip applies f to each part of up to three vectors, but once only to parts that repeat.
func zip(f func(a, b, c lir.Reg) lir.Reg, in ...vec) vec {
	out := make(vec, len(in[0]))
	var seen [8][3]lir.Reg
	for p := range out {
		for i, v := range in {
			seen[p][i] = v[p]
		}
		if first := slices.Index(seen[:p], seen[p]); first >= 0 {
			out[p] = out[first]
		} else {
			out[p] = f(seen[p][0], seen[p][1], seen[p][2])
		}
	}
	return out
}

func apply(v vec, f func(lir.Reg) lir.Reg) vec {
	return zip(func(a, _, _ lir.Reg) lir.Reg { return f(a) }, v)
}

func (t *translator) each(op lir.Op, size int, in ...vec) vec {
	return zip(func(a, b, c lir.Reg) lir.Reg { return t.Op(op, size, a, b, c) }, in...)
}

func (t *translator) eachImm(op lir.Op, size int, v vec, imm int64) vec {
	return apply(v, func(a lir.Reg) lir.Reg { return t.OpImm(op, size, a, imm) })
}

// with applies an operation to a register and a constant in every lane.
func (t *translator) with(op lir.Op, size int, a lir.Reg, n int64) lir.Reg {
	return t.Op(op, size, a, t.splat(size, n))
}

func (t *translator) eachWith(op lir.Op, size int, v vec, n int64) vec {
	return t.each(op, size, v, t.spread(size, fixed(n)))
}

// fold combines the distinct parts of a vector into one.
func (t *translator) fold(op lir.Op, size int, v vec, f func(lir.Reg) lir.Reg) (all lir.Reg) {
	for p, r := range v {
		if slices.Index(v, r) < p {
			continue
		}
		if r = f(r); all != 0 {
			r = t.Op(op, size, all, r)
		}
		all = r
	}
	return all
}

func same(r lir.Reg) lir.Reg { return r }

func (t *translator) widen(op lir.Op, v vec) vec {
	out := make(vec, t.count(8))
	for p := range out {
		if first := slices.Index(v, v[p/2]); first < p/2 {
			out[p] = out[2*first+p%2]
		} else {
			out[p] = t.OpImm(op, 8, v[p/2], int64(p%2))
		}
	}
	return out
}

func (t *translator) narrow(op lir.Op, v vec) vec {
	low, high := make(vec, t.count(wordBytes)), make(vec, t.count(wordBytes))
	for p := range low {
		low[p], high[p] = v[2*p], v[min(2*p+1, len(v)-1)]
	}
	return t.each(op, wordBytes, low, high)
}

func (t *translator) extend(v vec, unsigned bool) vec {
	if unsigned {
		return t.widen(lir.WidenU, v)
	}
	return t.widen(lir.WidenS, v)
}

// join makes lanes of 8 bytes from their low and high words.
func (t *translator) join(low, high vec) vec {
	return zip(func(a, b, _ lir.Reg) lir.Reg { return t.Op(lir.VOr, 8, a, t.OpImm(lir.VShl, 8, b, 32)) },
		t.extend(low, true), t.extend(high, true))
}

// words splits lanes into vectors of words.
func (t *translator) words(size int, v vec) []vec {
	if size < 8 {
		return []vec{v}
	}
	return []vec{t.narrow(lir.NarrowLow, v), t.narrow(lir.NarrowHigh, v)}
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

// lanes is a set of lanes, with the masks that have been made of it.
type lanes struct {
	num
	masks [2]vec
}

func (t *translator) maskOf(l *lanes, size int) vec {
	if l.masks[size/8] == nil {
		l.masks[size/8] = t.signs(size, laneBits(l.num))
	}
	return l.masks[size/8]
}

// active returns a mask of the running lanes.
func (t *translator) active(size int) vec { return t.signs(size, laneBits(t.mask)) }

// among returns those of the running lanes for which an I1 holds.
func (t *translator) among(f *form) num {
	if t.mask.is(1<<warpSize - 1) {
		return t.bits(f)
	}
	return t.calc(lir.And, wordBytes, t.bits(f), t.mask)
}

// full reports whether every lane of every part is known to be running.
func (t *translator) full() bool { return t.mask.is(t.allLanes()) }

func (t *translator) allLanes() int64 { return 1<<t.lanes - 1 }

// stash puts a vector in a row of scratch memory, and returns its address.
func (t *translator) stash(row int, v vec) lir.Mem {
	m := inContext(&context.scratch[row])
	t.storeParts(m, v)
	return m
}

func (t *translator) storeParts(m lir.Mem, v vec) {
	for p, r := range v {
		t.Write(lir.VStore, wordBytes, m.Plus(p*t.VectorBytes), r)
	}
}

func (t *translator) loadParts(size int, m lir.Mem) vec {
	v := make(vec, t.count(size))
	for p := range v {
		v[p] = t.Read(lir.VLoad, size, m.Plus(p*t.VectorBytes))
	}
	return v
}

func indexed(m lir.Mem, index num, scale int) lir.Mem {
	if index.reg == 0 {
		return m.Plus(int(index.imm) * scale)
	}
	m.Index, m.Scale = index.reg, uint8(scale)
	return m
}

func (t *translator) firstLane() num {
	if t.mask.reg == 0 {
		return fixed(0)
	}
	return held(t.Op(lir.TrailingZeros, wordBytes, t.mask.reg))
}

// first returns the first running lane of a vector.
func (t *translator) first(size int, v vec) num {
	if t.mask.reg == 0 {
		return held(t.Op(lir.First, size, v[0]))
	}
	return t.load(size, indexed(t.stash(maxElements, v), t.firstLane(), size))
}

// eachLane runs body for each running lane, in rising order.
func (t *translator) eachLane(body func(lane num)) {
	if t.mask.is(1) {
		body(fixed(0))
		return
	}
	rest, top, done := t.NewReg(lir.Scalar), t.NewLabel(), t.NewLabel()
	t.BeginLoop(top, false, lir.Copy{To: rest, From: t.reg(t.mask)})
	body(held(t.Op(lir.TrailingZeros, wordBytes, rest)))
	left := t.Op(lir.And, wordBytes, rest, t.OpImm(lir.Add, wordBytes, rest, -1))
	t.BranchImm(lir.Eq, wordBytes, left, 0, done)
	t.Jump(top, lir.Copy{To: rest, From: left})
	t.EndLoop()
	t.Bind(done)
}

// element reads a uniform value from memory.
func (t *translator) element(typ ir.Type, size int, m lir.Mem) *form {
	if typ.IsFloat() {
		return uniformFloat(typ, t.Read(lir.LoadBroadcast, size, m))
	}
	return uniform(typ, t.load(size, m))
}

// putElement writes a uniform value to memory.
func (t *translator) putElement(size int, m lir.Mem, f *form) {
	if f.parts != nil {
		t.Write(lir.StoreFirst, size, m, f.parts[0])
	} else {
		t.store(size, m, f.scalars[0])
	}
}

// fromBits returns the uniform value that has the given bits.
func (t *translator) fromBits(typ ir.Type, n num) *form {
	if typ.IsFloat() {
		return uniformFloat(typ, t.broadcast(sizeOf(typ), n))
	}
	return uniform(typ, n)
}

// laneOf readies a value to be read lane by lane, by way of a row of scratch memory.
func (t *translator) laneOf(row int, f *form) func(lane num) *form {
	if f.Uniform() {
		return func(num) *form { return f }
	}
	m, size := t.stash(row, t.vector(f)), sizeOf(f.t)
	return func(lane num) *form { return t.element(f.t, size, indexed(m, lane, size)) }
}
