package translate

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
	"warpbook/engine/internal/run/trace"
)

// Every real address that generated code uses for a program's access comes from
// this file, and has been checked, or proved, to lie within its allocation.

// window is a shape.Window.
type window struct {
	space ir.Space
	// base is the address of the first byte as programs see it, and data the real one.
	base num
	data lir.Mem
	// Without a view, the sizes are known.
	view               *View
	readable, writable int64
	// guarded says that accesses must look it up all the same, as memory may want to see them.
	guarded bool
}

func (t *translator) newWindow(w *window) shape.Window {
	t.windows = append(t.windows, w)
	return shape.Window(len(t.windows) - 1)
}

func (t *translator) newView(v *View, space ir.Space) shape.Window {
	v.Base, v.Data = t.program.newCells(1), t.program.newCells(1)
	t.program.Views = append(t.program.Views, v)
	return t.newWindow(&window{space: space, base: t.cell(v.Base.mem()), data: lir.At(t.Cell(v.Data.mem()), 0), view: v})
}

func (t *translator) use(v *ir.Value) Use {
	switch {
	case t.host == nil && (v.Op == ir.OpStore && v.Size >= wordBytes || v.Op.Is(ir.Atomic)):
		return WritingWide
	case v.Op.Is(ir.Writes) || v.Op == ir.OpCheckWrite:
		return Writing
	}
	return Reading
}

// alignment returns that which an access must have.
func (t *translator) alignment(v *ir.Value) int64 {
	switch {
	case t.host != nil:
		return 1
	case v.Op.Is(ir.Atomic):
		return int64(v.Size)
	}
	return max(int64(v.Align), 1)
}

// region is an allocation that an access has been traced to.
type region struct {
	base num
	data lir.Mem
	// count is the number of offsets at which the access may start. That of lookUp may be negative.
	count num
}

// windowRegion returns the region for an access of span bytes in a window.
func (t *translator) windowRegion(w *window, span int64, use Use) region {
	r := region{base: w.base, data: w.data, count: fixed(max(w.writable-span+1, 0))}
	if use == Reading {
		r.count = fixed(max(w.readable-span+1, 0))
	}
	if w.view != nil {
		i := slices.IndexFunc(w.view.Limits, func(l Limit) bool { return l.Span == span && l.Use == use })
		if i < 0 {
			i, w.view.Limits = len(w.view.Limits), append(w.view.Limits, Limit{t.program.newCells(1), span, use})
		}
		// Go changes these while code is stopped, so they are read afresh each time.
		r.count, r.data = t.cell(w.view.Limits[i].mem()), lir.At(t.Cell(w.view.Data.mem()), 0)
	}
	return r
}

// lookUp returns the region that an address lies in, whose base it leaves out.
func (t *translator) lookUp(address num, space ir.Space, span int64, use Use, otherwise lir.Label) region {
	id, e := t.calc(lir.ShrU, 8, held(t.reg(address)), fixed(memory.OffsetBits)), t.NewReg(lir.Scalar)
	if t.host == nil && space == ir.Local {
		return t.lookUpLocal(t.add(id, -int64(memory.FirstLocal)), span, otherwise)
	}
	find := func(table *Table, index num, otherwise lir.Label) {
		t.branch(lir.GeU, 8, index, t.cell(inContext(&table.Len)), otherwise)
		t.Assign(e, t.calc(lir.Add, 8, t.calc(lir.Mul, 8, index, fixed(int64(unsafe.Sizeof(entry)))), t.cell(inContext(&table.Address))).reg)
	}
	shared := func(lir.Label) { find(&context.SharedWindows, t.add(id, -int64(memory.FirstShared)), otherwise) }
	switch {
	case t.host != nil || space == ir.Global:
		find(&context.Regions, id, otherwise)
	case space == ir.Shared:
		shared(0)
	default:
		t.aside(func(l lir.Label) { find(&context.Regions, id, l) }, shared)
	}
	count := t.add(t.load(8, lir.At(e, offsetIn(&entry, use.Of(&entry)))), 1-span)
	return region{data: lir.At(t.load(8, lir.At(e, offsetIn(&entry, &entry.Data))).reg, 0), count: count}
}

// lookUpLocal returns the region of one of the variables of the active functions, which are numbered from the kernel's on.
func (t *translator) lookUpLocal(number num, span int64, otherwise lir.Label) region {
	var starts, sizes []byte
	for f := t.frame.Frame; f != nil; f = f.Caller {
		for i := range slices.Backward(f.Func.Locals) {
			_, place := t.localWindow(f, i)
			starts = append(binary.LittleEndian.AppendUint64(nil, uint64(trace.LocalAddress(place.Offset, 0))), starts...)
			sizes = append(binary.LittleEndian.AppendUint64(nil, uint64(place.Size)), sizes...)
		}
	}
	t.branch(lir.GeU, 8, number, fixed(int64(len(sizes)/8)), otherwise)
	start, size := t.load(8, indexed(t.Table(starts), number, 8)), t.load(8, indexed(t.Table(sizes), number, 8))
	return region{data: lir.At(t.calc(lir.Add, 8, start, held(t.local)).reg, 0), count: t.add(size, 1-span)}
}

// worthLeasing reports whether an access is likely to use one region many times
// over: it is in a loop of host code, and follows no chain of pointers.
func (t *translator) worthLeasing(v *ir.Value) bool {
	p := v.Args[0]
	follows := func(v *ir.Value) bool { return v.Op == ir.OpLoad || v.Op == ir.OpSelect }
	return t.host != nil && t.frame.Forest.Of(v.Block) != nil && !follows(p) && (p.Op != ir.OpPhi || !slices.ContainsFunc(p.Args, follows))
}

// leased checks an access against the region that it last used, or else looks that up anew.
func (t *translator) leased(v *ir.Value, address num) (r region, offset num) {
	var lease Lease
	cell := t.program.newCells(int(unsafe.Sizeof(lease)) / 8)
	base, count, data := cell.mem(), cell.mem().Plus(offsetIn(&lease, &lease.Count)), cell.mem().Plus(offsetIn(&lease, &lease.Data))
	offset = t.calc(lir.Sub, 8, address, t.cell(base))
	t.aside(func(l lir.Label) { t.branch(lir.GeU, 8, offset, t.cell(count), l) }, func(lir.Label) {
		found, listed := t.lookUp(address, ir.Global, v.Bytes(), t.use(v), t.miss()), t.NewLabel()
		t.Assign(offset.reg, t.reg(t.calc(lir.And, 8, address, fixed(memory.OffsetMask))))
		t.branch(lir.GeS, 8, offset, found.count, t.miss())
		t.branch(lir.Ne, 8, t.cell(count), fixed(0), listed)
		t.store(8, cell.mem().Plus(offsetIn(&lease, &lease.Previous)), t.cell(inContext(&context.Leased)))
		t.store(8, inContext(&context.Leased), fixed(int64(cell)))
		t.Bind(listed)
		t.store(8, base, t.calc(lir.Sub, 8, address, offset))
		t.store(8, count, found.count)
		t.store(8, data, held(found.data.Base))
	})
	return region{data: lir.At(t.Read(lir.Load, 8, data), 0)}, offset
}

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
