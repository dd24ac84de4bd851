package translate

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
)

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
