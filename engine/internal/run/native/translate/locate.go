package translate

import (
	"math"
	"math/bits"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/trace"
)

// Every real address that generated code uses for a program's access comes from
// this file, and has been checked, or proved, to lie within a region from window.go.

func spaceOf(p *form, v *ir.Value) ir.Space {
	if p.Space != ir.Generic {
		return p.Space
	}
	return v.Space
}

// interleaved reports whether the operation in hand reaches a thread's local memory through a pointer.
func (t *translator) interleaved(p *form) bool {
	return t.host == nil && spaceOf(p, t.value) == ir.Local
}

// proved reports whether every lane's access is known to lie within its window.
func (t *translator) proved(v *ir.Value, p *form) bool {
	if p.Window == 0 || t.windows[p.Window].view != nil {
		return false
	}
	return p.Within(-v.Imm, t.windowRegion(t.windows[p.Window], v.Bytes(), t.use(v)).count.imm-1-v.Imm)
}

// requireAligned goes to otherwise unless n is a multiple of align.
func (t *translator) requireAligned(n num, align int64, otherwise func() lir.Label) {
	if align > 1 && (n.reg != 0 || n.imm%align != 0) {
		t.branch(lir.Meets, wordBytes, n, fixed(align-1), otherwise())
	}
}

const (
	// widestSpan bounds the bytes between the lanes of a linear access.
	widestSpan = 1 << 28
	// largestDisplacement bounds the offset that is left for an instruction to add. Its 32 bits
	// must also hold the lanes' distances, and in local memory the offset counts 32 times.
	largestDisplacement = 1 << 24
)

// locateLinear checks an access for all lanes at once, running or not. It returns
// nil if the access is not of a kind that allows that.
func (t *translator) locateLinear(v *ir.Value, p *form) *stretch {
	if p.Window != 0 && t.windows[p.Window].guarded {
		p = t.absolute(p)
	}
	align := t.alignment(v)
	least, greatest := p.Offsets.Bounds()
	local, start := t.interleaved(p), v.Imm+least
	if p.Varies || least < -widestSpan || greatest > widestSpan || v.Imm != int64(int32(v.Imm)) || int64(1)<<min(p.Offsets.Zeros(), 8) < align ||
		local && (!p.Uniform() || v.Size < wordBytes || align < wordBytes) || p.Rows && p.Window == 0 && t.logged(v) {
		return nil
	}
	s := &stretch{translator: t, pointer: p, least: least, span: greatest - least + v.Bytes(), local: local}
	for _, n := range p.scalars {
		known := int64(1)<<min(p.Known, 8) >= align && (int64(p.Low)+start)%align == 0
		var r region
		offset, disp := n, start
		if !t.proved(v, p) || !known || max(start, -start) > largestDisplacement {
			offset, disp = t.add(n, start), 0
		}
		if !known {
			t.requireAligned(offset, align, t.miss)
		}
		if p.Window == 0 && t.worthLeasing(v) {
			r, offset = t.leased(v, offset)
		} else if p.Window == 0 {
			r = t.lookUp(offset, spaceOf(p, v), s.span, t.use(v), t.miss())
			offset = t.calc(lir.And, 8, offset, fixed(memory.OffsetMask))
			t.branch(lir.GeS, 8, offset, r.count, t.miss())
		} else if r = t.windowRegion(t.windows[p.Window], s.span, t.use(v)); !t.proved(v, p) {
			t.branch(lir.GeU, 8, offset, r.count, t.miss())
		}
		if local {
			offset, disp = t.calc(lir.Mul, 8, offset, fixed(warpSize)), disp*warpSize
		}
		if offset.reg == 0 && (offset.imm < -widestSpan || offset.imm > widestSpan) {
			offset = held(t.reg(offset))
		}
		s.rows = append(s.rows, indexed(r.data, offset, 1).Plus(int(disp)))
	}
	if local {
		s.span = v.Bytes() * warpSize
	}
	return s
}

// gatherable reports whether locateLanes can handle an access.
func (t *translator) gatherable(v *ir.Value) bool {
	need := min(int64(v.Size), wordBytes)
	if t.interleaved(t.arg(0)) {
		need = min(v.Bytes(), wordBytes)
	} else if v.Size >= wordBytes {
		need = 1
	}
	return t.host == nil && t.alignment(v) >= need
}

// farthest bounds the units by which a gather reaches into a region, so that no sum of 32 bits can wrap into range.
const farthest = 1<<30 - largestScale

// locateLanes checks an access lane by lane.
func (t *translator) locateLanes(v *ir.Value) *spots {
	p, align, proved := t.arg(0), t.alignment(v), t.proved(v, t.arg(0))
	scaled := t.asScaled(p, align)
	r, start := t.regionOfLanes(v, scaled)
	unit := int64(1)
	if scaled.scale%align == 0 {
		unit = min(align, wordBytes)
		t.requireAligned(start, align, t.slow)
	}
	shift := int64(bits.TrailingZeros64(uint64(unit)))
	index := t.indices(scaled, t.calc(lir.ShrS, 8, start, fixed(shift)), scaled.scale/unit, proved)
	if !proved {
		most := int64(farthest)
		if t.logged(v) {
			most = min(most, trace.WidestList/unit)
		}
		t.requireBelow(index, t.calc(lir.ShrS, 8, t.add(r.count, unit-1), fixed(shift)), most)
	}
	if scaled.scale%align != 0 {
		t.slowIfSigns(t.with(lir.VGt, wordBytes, t.with(lir.VAnd, wordBytes, t.fold(lir.VOr, wordBytes, index, same), align-1), 0))
	}
	s := &spots{translator: t, region: r, lister: listing{base: r.base, offsets: index, unit: unit}, index: index, unit: int(unit), local: t.interleaved(p)}
	if s.local {
		s.index, s.unit = t.interleave(index, shift, align), 1
	}
	return s
}

// regionOfLanes returns the region of the first running lane, and the offset there of a scaled pointer's scalar.
func (t *translator) regionOfLanes(v *ir.Value, scaled *form) (r region, start num) {
	p, start := t.arg(0), t.add(scaled.scalars[0], v.Imm)
	if p.Window != 0 {
		return t.windowRegion(t.windows[p.Window], v.Bytes(), t.use(v)), start
	}
	first := t.first(wordBytes, scaled.parts)
	if !scaled.unsigned {
		first = t.signExtend(8, first, wordBytes)
	}
	first = t.index(start, first, scaled.scale)
	r = t.lookUp(first, spaceOf(p, v), v.Bytes(), t.use(v), t.slow())
	t.branch(lir.LeS, 8, r.count, fixed(0), t.slow())
	r.base = t.calc(lir.And, 8, first, fixed(^memory.OffsetMask))
	return r, t.calc(lir.Sub, 8, start, r.base)
}

// indices returns start + step times a scaled pointer's lanes, and zero for idle ones. What is out of range stays so.
func (t *translator) indices(scaled *form, start num, step int64, proved bool) vec {
	index := scaled.parts
	if !proved && (start.reg != 0 || start.imm < -farthest || start.imm > farthest) {
		t.branch(lir.GtU, 8, t.add(start, farthest), fixed(2*farthest), t.slow())
	}
	if !proved && (scaled.unsigned || step != 1) {
		index = t.eachWith(lir.VMinU, wordBytes, index, (1<<31)/step)
	}
	if index = t.multiply(wordBytes, index, word(step)); !start.is(0) {
		index = t.each(lir.VAdd, wordBytes, index, t.spread(wordBytes, start))
	}
	if t.full() {
		return index
	}
	return t.each(lir.Blend, wordBytes, t.active(wordBytes), index, t.spread(wordBytes, fixed(0)))
}

// requireBelow leaves the access to Go unless every index is less than a count, which is not negative, and than most.
func (t *translator) requireBelow(index vec, count num, most int64) {
	if count.reg == 0 {
		count.imm = min(count.imm, most)
	} else {
		count = t.pick(lir.LtU, 8, count, fixed(most))
	}
	top := t.fold(lir.VMaxU, wordBytes, index, same)
	t.slowIfSigns(t.Op(lir.VEq, wordBytes, t.Op(lir.VMaxU, wordBytes, top, t.broadcast(wordBytes, count)), top))
}

// locateApart looks up and checks each lane by itself.
func (t *translator) locateApart(v *ir.Value) apart {
	p, s := t.arg(0), apart{t, inContext(&context.Results[0])}
	t.storeParts(s.places, t.vector(p))
	t.eachLane(func(lane num) {
		address := t.add(t.load(8, indexed(s.places, lane, 8)), v.Imm)
		t.requireAligned(address, t.alignment(v), t.slow)
		r, offset := t.lookUp(address, spaceOf(p, v), v.Bytes(), t.use(v), t.slow()), t.calc(lir.And, 8, address, fixed(memory.OffsetMask))
		t.branch(lir.GeS, 8, offset, r.count, t.slow())
		t.store(8, indexed(s.places, lane, 8), held(t.flat(indexed(r.data, offset, 1))))
	})
	return s
}

func (t *translator) slowIfSigns(mask lir.Reg) {
	t.BranchImm(lir.Ne, wordBytes, t.Op(lir.Signs, wordBytes, mask), 0, t.slow())
}

// interleave turns offsets in a local variable, in units of 1<<shift bytes, into those of trace.LocalAddress.
func (t *translator) interleave(offsets vec, shift, align int64) vec {
	const rowShift = 5
	return zip(func(a, lane, _ lir.Reg) lir.Reg {
		if align >= wordBytes {
			return t.Op(lir.VOr, wordBytes, t.OpImm(lir.VShl, wordBytes, a, shift+rowShift), lane)
		}
		a = t.OpImm(lir.VShl, wordBytes, a, shift)
		row := t.OpImm(lir.VShl, wordBytes, t.with(lir.VAnd, wordBytes, a, -wordBytes), rowShift)
		return t.Op(lir.VOr, wordBytes, t.Op(lir.VOr, wordBytes, row, lane), t.with(lir.VAnd, wordBytes, a, wordBytes-1))
	}, offsets, t.table(wordBytes, func(lane int) int64 { return trace.LocalAddress(0, lane) }))
}

// asScaled returns a pointer in the scaled form, and leaves the access to Go if it has none.
func (t *translator) asScaled(p *form, align int64) *form {
	least, greatest := p.Offsets.Bounds()
	switch {
	case p.scale != 0:
		return p
	case !p.Varies && !p.Rows && least >= -widestSpan && greatest <= widestSpan:
		scale := min(int64(1)<<min(p.Offsets.Zeros(), 8), align)
		index := varying(ir.I32, t.table(wordBytes, func(lane int) int64 { return (p.Offsets.At(lane) - least) / scale }))
		return t.rescaled(t.widened(index, false), scale, t.add(p.scalars[0], least))
	case p.Within(math.MinInt32, math.MaxInt32):
		return t.widened(varying(ir.I32, t.low(p)), false)
	}
	// The lanes must agree in their high words, once shifted so that they may lie a little below a boundary.
	const slack = 1 << 29
	words := t.words(8, t.eachWith(lir.VAdd, 8, t.vector(p), slack))
	high := t.first(wordBytes, words[1])
	otherwise := t.slow
	if t.mayLieApart(t.value) {
		otherwise = t.miss
	}
	t.leaveIfAny(t.compute(ir.OpNe, ir.I1, varying(ir.I32, words[1]), uniform(ir.I32, high)), otherwise)
	return t.rescaled(t.widened(varying(ir.I32, words[0]), true), 1, t.add(t.calc(lir.Shl, 8, high, fixed(32)), -slack))
}
