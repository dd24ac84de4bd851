package emu

import (
	"encoding/binary"
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// target is the allocation or variable that an address lies in.
type target struct {
	*memory.Contents
	// base is the address of its first byte, and start that byte's offset in its memory.
	base        uint64
	start, size int64
	space       ir.Space
	// One of these describes it.
	region *memory.Region
	window *Window
}

func (t *target) object() memory.Object {
	if t.region != nil {
		return t.region.Object()
	}
	return t.window.object()
}

// place returns where in Data a lane's byte lies.
func (t *target) place(lane int, offset int64) int64 {
	if t.space == ir.Local {
		return trace.LocalAddress(t.start+offset, lane)
	}
	return t.start + offset
}

// piece returns how many of size bytes at an offset are sure to be together in Data.
func (t *target) piece(offset, size int64) int64 {
	switch {
	case t.space != ir.Local || offset%wordBytes+size <= wordBytes:
		return size
	case offset%wordBytes == 0:
		return wordBytes
	}
	return 1
}

//go:norace
func (t *target) get(lane int, offset, size int64) (value uint64) {
	for i, n := int64(0), t.piece(offset, size); i < size; i += n {
		value |= memory.Get(t.Data[t.place(lane, offset+i):], n) << (8 * i)
	}
	return value
}

//go:norace
func (t *target) put(lane int, offset, size int64, value uint64) {
	for i, n := int64(0), t.piece(offset, size); i < size; i += n {
		memory.Put(t.Data[t.place(lane, offset+i):], n, value>>(8*i))
	}
}

// noteStore keeps track of whether only narrow stores have written a region.
func (t *target) noteStore(size int64) {
	if size >= wordBytes && t.region != nil {
		t.region.Widen()
	}
}

// resolve sets t to the target of one lane's access, or fails the launch.
func (w *Worker) resolve(t *target, a memory.Access, lane int) bool {
	id, offset := memory.Split(a.Address)
	if !w.findWindow(t, id) {
		region, _, finding := w.Space.Resolve(a)
		if finding != nil {
			w.fail(finding, 1<<lane)
			return false
		}
		t.Contents, t.region, t.window = region.Contents(), region, nil
		if t.base, t.start, t.size, t.space = region.Base(), 0, region.Size, ir.Global; region.Kind == memory.Constant {
			t.space = ir.Constant
		}
		return true
	}
	t.region, t.base, t.start, t.size = nil, id.Base(), t.start+t.window.Offset, t.window.Size
	switch {
	case offset < 0 || a.Bytes > t.size-offset:
		w.fail(t.object().Overrun(a, offset), 1<<lane)
	case a.Write && t.space == ir.ParamSpace:
		w.fail(t.object().Forbidden(offset, a.Bytes), 1<<lane)
	default:
		return true
	}
	return false
}

// findWindow begins the target for an ID, if it is one of shared, local or parameter memory.
func (w *Worker) findWindow(t *target, id memory.ID) bool {
	switch shared, param := uint(id-memory.FirstShared), uint(id-memory.FirstParam); {
	case shared < uint(len(w.SharedWindows)):
		t.Contents, t.space, t.start, t.window = &w.Shared, ir.Shared, 0, &w.SharedWindows[shared]
		return true
	case param < uint(len(w.ParamWindows)):
		t.Contents, t.space, t.start, t.window = &w.ParamBytes, ir.ParamSpace, 0, &w.ParamWindows[param]
		return true
	case id >= memory.FirstLocal:
		for _, f := range slices.Backward(w.strand.frames) {
			if local := uint(id - f.firstID); local < uint(len(f.Locals)) {
				t.Contents, t.space, t.start, t.window = w.Local(w.strand.number), ir.Local, f.base, &f.Locals[local]
				return true
			}
		}
	}
	return false
}

// Local returns the local memory of a warp of the current block, laid out as
// trace.LocalAddress says.
func (w *Worker) Local(warp int) *memory.Contents {
	local := &w.warps[warp].local
	if size := w.LocalBytes * warpSize; int64(len(local.Data)) < size {
		*local = memory.Contents{Data: make([]byte, size)}
	}
	return local
}

// clearLocals unsets the variables of a new frame, so that nothing of an earlier one shows.
func (w *Worker) clearLocals(f *frame) {
	for i := range f.Locals {
		if !f.Locals[i].Var.Spill {
			w.clearLocal(f, &f.Locals[i])
		}
	}
}

func (w *Worker) declare(v *ir.Var) {
	f := w.strand.top
	if i := slices.Index(f.Func.Locals, v); i >= 0 {
		w.clearLocal(f, &f.Locals[i])
	}
}

func (w *Worker) clearLocal(f *frame, v *Window) {
	s, local := w.strand, w.Local(w.strand.number)
	start, end := (f.base+v.Offset)*warpSize, (f.base+ir.AlignUp(v.Offset+v.Size, wordBytes))*warpSize
	w.fuel -= int(v.Size / widestAccess)
	for place := range s.unsetLocals {
		if start <= place && place < end && f.mask>>(place/wordBytes%warpSize)&1 != 0 {
			delete(s.unsetLocals, place)
		}
	}
	if f.mask == s.live {
		local.ClearRange(start, end-start)
		return
	}
	for row := start; row < end; row += trace.LocalStride {
		for lane := range trace.Each(f.mask) {
			place := row + int64(lane)*wordBytes
			binary.LittleEndian.PutUint32(local.Data[place:], memory.PatternWord)
			local.Doubt(place, wordBytes)
		}
	}
}

// sharedObject describes the shared variable with an ID.
func (l *Launch) sharedObject(id memory.ID) memory.Object {
	return l.SharedWindows[id-memory.FirstShared].object()
}

func (win *Window) object() memory.Object {
	o := memory.Variable(win.Var)
	if o.Size = win.Size; win.Var.Dynamic && win.Var.Space == ir.Shared && o.Type != nil {
		o.Holds(o.Type.Elem)
	}
	return o
}
