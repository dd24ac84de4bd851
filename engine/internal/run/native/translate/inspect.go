package translate

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/trace"
)

// Stop is code that has stopped at a site, whose values Go can read.
type Stop struct {
	*Site
	Context *Context
	Frame   unsafe.Pointer
}

func (s Stop) at(place lir.Place) unsafe.Pointer {
	switch place.Base {
	case lir.Frame:
		return unsafe.Add(s.Frame, place.Offset)
	case lir.Context:
		return unsafe.Add(unsafe.Pointer(s.Context), place.Offset)
	}
	return unsafe.Pointer(&s.Context.State[lir.StateRegister(place.Number)])
}

func (s Stop) bytes(r lir.Reg) []byte {
	at := s.at(s.layout.Find(r, s.held))
	if s.layout.Class(r) == lir.Scalar {
		return unsafe.Slice((*byte)(at), 8)
	}
	return unsafe.Slice((*byte)(at), s.frame.vectorBytes)
}

func (s Stop) number(n num) uint64 {
	if n.reg == 0 {
		return uint64(n.imm)
	}
	return binary.LittleEndian.Uint64(s.bytes(n.reg))
}

// Mask returns the running lanes.
func (s Stop) Mask() uint32 { return uint32(s.number(s.mask)) }

// read gives the first lanes of a value, as many as into has room for.
func (s Stop) read(f *form, into []uint64) {
	into = into[:min(len(into), s.frame.Lanes)]
	if f.Varies && f.parts != nil {
		per := s.frame.vectorBytes / f.size
		for p := 0; p*per < len(into); p++ {
			data, lanes := s.bytes(f.parts[p]), into[p*per:min((p+1)*per, len(into))]
			for i := range lanes {
				lanes[i] = memory.Get(data[i*f.size:], int64(f.size))
			}
		}
	}
	var scalars [warpSize / 8]uint64
	for i, n := range f.scalars {
		scalars[i] = s.number(n)
	}
	if f.parts != nil && !f.Varies {
		scalars[0] = memory.Get(s.bytes(f.parts[0]), int64(f.size))
	}
	var base uint64
	if f.Window != 0 {
		base = s.number(s.frame.windows[f.Window].base)
	}
	for lane, value := range into {
		switch {
		case !f.Varies:
			value = scalars[s.frame.Row(f.Shape, lane)] + uint64(f.Offsets.At(lane))
		case f.t == ir.I1 && f.parts == nil:
			value = scalars[0] >> lane
		case f.t == ir.I1:
			value >>= 8*f.size - 1
		case f.scale != 0 && f.unsigned:
			value = scalars[0] + value*uint64(f.scale)
		case f.scale != 0:
			value = scalars[0] + uint64(int32(value))*uint64(f.scale)
		}
		if into[lane] = (value + base) & f.t.Mask(); f.raw {
			into[lane] = arith.Bits32(arith.F32(value))
		}
	}
}

// Arg gives the first lanes of an argument of the site's operation.
func (s Stop) Arg(i int, into []uint64) { s.read(s.args[i], into) }

// Results returns how many the site's operation has that the code will use.
func (s Stop) Results() int { return len(s.results) }

// Deliver hands the code one result of a Step, which the lanes of mask have.
func (s Stop) Deliver(element int, mask uint32, lanes []uint64) {
	f, row := s.results[element], s.Context.Results[element][:]
	switch first := lanes[trace.First(mask)]; {
	case f.t == ir.I1 && f.Varies:
		var bits uint64
		for lane := range trace.Each(mask) {
			bits |= lanes[lane] << lane
		}
		memory.Put(row, 8, bits)
	case f.parts == nil:
		memory.Put(row, 8, first)
	case !f.Varies:
		for at := 0; at < s.frame.vectorBytes; at += f.size {
			memory.Put(row[at:], int64(f.size), first)
		}
	default:
		per := s.frame.vectorBytes / f.size
		for lane := range trace.Each(mask) {
			memory.Put(row[(slices.Index(f.parts, f.parts[lane/per])*per+lane%per)*f.size:], int64(f.size), lanes[lane])
		}
	}
}

// Step returns that of a path which ends at the site.
func (s Stop) Step() trace.Step {
	step := s.step
	step.Mask = s.Mask()
	return step
}

// Calls appends the routines below the kernel that are active, outermost first.
func (s Stop) Calls(k *emu.Kernel, calls []*emu.Routine) []*emu.Routine {
	start := len(calls)
	for a := s.frame; a != nil && a.caller != nil; a = a.caller {
		calls = append(calls, k.Routine(a.Func))
	}
	slices.Reverse(calls[start:])
	return calls
}

// FrameBytes returns the size of the frame of the function that holds the site.
func (s *Site) FrameBytes() int { return s.layout.FrameBytes }

// Frames describes a warp for emu to adopt. One that has passed is just after the
// barrier that it waits at.
func (s Stop) Frames(passed bool) (frames []emu.Frame) {
	v, mask := s.Value, s.Mask()
	entered := s.Reason != Refuel && s.Reason != Spin
	var through *dispatch
	var inner *activation
	for a := s.frame; a != nil; a = a.caller {
		callee, calling := inner, mask
		if through != nil {
			calling = uint32(s.number(through.all))
		}
		running := emu.Group{Mask: mask, Block: v.Block, Index: slices.Index(a.sequences[a.Forest.Index(v.Block)], v), Entered: entered}
		var barrier *ir.Value
		if passed {
			running.Index, barrier = running.Index+1, v
		}
		groups := s.groups(a, running, through)
		frames = append(frames, emu.Frame{Func: a.Func, Groups: groups, Read: func(v *ir.Value, element int, into *trace.Lanes) {
			var lanes trace.Lanes
			for _, g := range groups {
				f := a.seen(v, g.Block)
				if v.Op == ir.OpPhi && v.Block == g.Block && !g.Entered && g != groups[0] {
					f = a.entries[v.ID]
				}
				// Lanes that have returned already have left their result with the callee.
				if callee != nil && v == callee.call && g.Mask&calling != 0 {
					f = callee.result
				}
				if v == barrier {
					f = word(int64(s.Context.BarrierCount))
				}
				if f == nil {
					continue
				}
				if f.elements != nil {
					f = f.elements[element]
				}
				s.read(f, lanes[:])
				for lane := range trace.Each(g.Mask) {
					into[lane] = lanes[lane]
				}
			}
		}})
		v, mask, entered, passed, through, inner = a.call, uint32(s.number(a.entered)), true, false, a.dispatch, a
	}
	slices.Reverse(frames)
	return frames
}

// groups lists the running lanes of an activation, and then those that wait in it.
func (s Stop) groups(a *activation, running emu.Group, through *dispatch) []emu.Group {
	groups, rest := []emu.Group{running}, uint32(s.number(a.entered))&^running.Mask
	if through != nil {
		all, pending, returned := uint32(s.number(through.all)), running, running
		pending.Mask = uint32(s.number(through.pending))
		returned.Mask, returned.Index = all&^pending.Mask&^running.Mask, running.Index+1
		groups, rest = append(groups, pending, returned), rest&^all
	}
	for _, i := range a.Places[a.Forest.Index(running.Block)].Others {
		mask := rest
		if parked := a.places[i].parked; parked != nil {
			mask = *(*uint32)(unsafe.Add(s.Frame, parked.Disp))
		}
		if rest &^= mask; mask != 0 && a.blockAt(i) != nil {
			groups = append(groups, emu.Group{Mask: mask, Block: a.Order[i]})
		}
	}
	return groups
}

// A scalar is a value of host code: a constant, plus the words at some places.
type scalar struct {
	constant, mask uint64
	places         []lir.Place
}

func (s *Site) scalar(f *form) scalar {
	value := scalar{constant: uint64(f.Offsets.At(0)), mask: f.t.Mask()}
	terms := []num{f.scalars[0]}
	if f.Window != 0 {
		terms = append(terms, s.frame.windows[f.Window].base)
	}
	for _, n := range terms {
		if n.reg == 0 {
			value.constant += uint64(n.imm)
		} else {
			value.places = append(value.places, s.layout.Find(n.reg, s.held))
		}
	}
	return value
}

// HostArgs gives the arguments of a Step of host code. Such steps come by the million,
// so the places of those that are not in vectors are looked up only once.
func (s Stop) HostArgs(into []uint64) {
	if s.scalars == nil {
		s.scalars = make([]scalar, len(s.args))
		for i, f := range s.args {
			if f.parts == nil && !f.Varies && !f.raw {
				s.scalars[i] = s.scalar(f)
			}
		}
	}
	for i := range s.scalars {
		value := &s.scalars[i]
		if value.mask == 0 {
			s.Arg(i, into[i:i+1])
			continue
		}
		sum := value.constant
		for _, place := range value.places {
			sum += *(*uint64)(s.at(place))
		}
		into[i] = sum & value.mask
	}
}

// Routine returns the host function that holds the site.
func (s *Site) Routine() *emu.Routine { return s.frame.routine }
