package translate

import (
	"encoding/binary"
	"slices"

	"warpbook/engine/internal/run/native/lir"
)

// vec is the registers that hold a value for each lane. The same may come more than once.
type vec []lir.Reg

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
