package translate

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
	"warpbook/engine/internal/run/trace"
)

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
