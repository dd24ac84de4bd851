package opt

// Scalar replacement. A local whose every access is known is cut wherever an
// access begins or ends, and each slot between two cuts becomes a cell. An
// access that spans several slots shifts them together, so unions and casts
// keep their meaning byte for byte.
//
// Beside each slot of a variable that may start unset runs a second
// cell, which says whether the slot is unset. Where that folds to false, as it
// mostly does, no trace of it is left.

import (
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/internal/base/ir"
)

// The largest copy or fill that is split so that a variable can leave memory.
const (
	deviceSplitBytes = 16 << 10
	hostSplitBytes   = 128
)

// promoteLocals moves what it can out of memory. Each round can free more: a
// pointer that leaves memory no longer pins its target, and indices become constant.
func (f *function) promoteLocals() {
	const rounds = 12
	f.promoteOnce()
	f.simplify()
	for round := 0; round < rounds && f.promoteOnce(); round++ {
		f.simplify()
	}
}

func (f *function) promoteOnce() bool {
	if len(f.Locals) == 0 {
		return false
	}
	s := f.surveyLocals()
	changed := f.pipeline != debug && (f.readParametersInPlace(s) || f.loadBeforeJoins(s))
	if changed {
		s = f.surveyLocals()
	}
	chosen := slices.DeleteFunc(slices.Clone(s.locals), func(l *local) bool { return !f.promotable(l) })
	if len(chosen) == 0 {
		return changed
	}
	if f.splitCopiesOf(chosen, s) {
		s = f.surveyLocals()
	}
	frames := make(map[*local]*frame, len(chosen))
	for _, l := range chosen {
		frames[s.byVar[l.Var]] = f.newFrame(s.byVar[l.Var])
	}
	f.rewriteAll(func(v *ir.Value) bool { return !f.promoteAccess(v, s, frames) })
	f.Locals = slices.DeleteFunc(f.Locals, func(v *ir.Var) bool { return frames[s.byVar[v]] != nil })
	f.promoteCells()
	return true
}

func (f *function) promotable(l *local) bool {
	limit := either[int64](f.onHost(), hostSplitBytes, deviceSplitBytes)
	switch {
	case f.causes[l.Var] == AngleReduction:
		return f.lookupsInRegisters
	case l.pinned != nil || l.vectors || l.has(func(a access) bool { return a.length() > limit }):
		return false
	case f.onHost():
		return l.indexed == nil && !l.volatile && !l.has(func(a access) bool { return !a.inside() })
	case f.pipeline == debug:
		return l.indexed == nil && !l.volatile && (!l.IsUsers() || !isAggregate(l.Var))
	case l.volatile && !f.volatileInRegisters:
		return false
	}
	return l.indexed == nil || !l.read || f.lookupsInRegisters
}

func isAggregate(v *ir.Var) bool {
	return v.CType != nil && (v.CType.Kind == ctype.Array || v.CType.Kind == ctype.Struct)
}

// A frame holds the slots of one local, in order. One that is never read has none.
type frame struct {
	*local
	slots []slot
}

// A slot narrower than its type holds its bytes zero-extended.
type slot struct {
	offset, size int64
	value, unset int64 // cells
}

func (f *function) newFrame(l *local) *frame {
	fr := &frame{local: l}
	l.declared = l.declared && (!f.onHost() || l.IsUsers())
	f.noteLeavingMemory(l)
	if !l.read {
		return fr
	}
	spans := map[int64]shape{} // the widest access that starts at each offset
	var cuts []int64
	for _, a := range l.accesses {
		for _, offset := range a.targets() {
			if a.Bytes() > spans[offset].size && !a.Op.Is(ir.Check) {
				spans[offset] = shape{a.Bytes(), accessType(a.Value)}
			}
			cuts = append(cuts, offset, offset+a.Bytes())
		}
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var covered int64
	for i, offset := range cuts {
		span := spans[offset]
		if covered = max(covered, offset+span.size); covered <= offset {
			continue
		}
		s := slot{offset: offset, size: cuts[i+1] - offset}
		s.value = f.newCell(f.Undef(either(s.size == span.size && s.size >= 4, span.typ, integerOf(s.size))), f.originalOf(l.Var))
		if l.declared {
			s.unset = f.newCell(f.Bool(true), nil)
		}
		fr.slots = append(fr.slots, s)
	}
	return fr
}

func accessType(v *ir.Value) ir.Type {
	if v.Op == ir.OpStore {
		return v.Args[1].Type
	}
	return v.Type
}

func integerOf(size int64) ir.Type { return either(size > 4, ir.I64, ir.I32) }

// within returns the slots that hold size bytes at offset.
func (fr *frame) within(offset, size int64) []slot {
	at := func(offset int64) int {
		i, _ := slices.BinarySearchFunc(fr.slots, offset, func(s slot, offset int64) int { return int(s.offset - offset) })
		return i
	}
	return fr.slots[at(offset):at(offset+size)]
}

// promoteAccess reports whether v concerned a chosen local, and has been replaced.
func (f *function) promoteAccess(v *ir.Value, s *survey, frames map[*local]*frame) bool {
	if v.Op == ir.OpDeclare {
		fr := frames[s.byVar[v.Var]]
		if fr != nil {
			f.unsetFrame(fr)
		}
		return fr != nil
	}
	if len(v.Args) == 0 {
		return false
	}
	a := access{Value: v, place: s.placeOf(v.Args[0])}
	fr := frames[a.local]
	if fr == nil || v.Op == ir.OpIndex {
		return fr != nil
	}
	a.offset += v.Imm
	if a.varies || !a.inside() {
		f.checkBounds(a)
	}
	switch {
	case v.Op == ir.OpLoad:
		f.replace(v, f.loadFrame(fr, a))
	case v.Op == ir.OpStore && fr.read:
		f.storeFrame(fr, a)
	}
	return true
}

func (f *function) unsetFrame(fr *frame) {
	for _, s := range fr.slots {
		f.writeCell(s.value, f.cells[s.value].initial)
		if fr.declared {
			f.writeCell(s.unset, f.Bool(true))
		}
	}
}

func (f *function) checkBounds(a access) {
	offset := f.Int(ir.I64, a.offset)
	for _, index := range runTimeIndices(a.Args[0]) {
		i := index.Args[1]
		if i.Type != ir.I64 {
			i = f.Op(either(index.Has(ir.Unsigned), ir.OpZext, ir.OpSext), ir.I64, i)
		}
		offset = f.Op(ir.OpAdd, ir.I64, f.Op(ir.OpMul, ir.I64, i, f.Int(ir.I64, index.Imm)), offset)
	}
	f.Emit(ir.Operation{Op: ir.OpCheckBounds, Size: a.Size, Count: 1, Align: a.Size}, offset).Var = f.originalOf(a.local.Var)
}

func (f *function) loadFrame(fr *frame, a access) *ir.Value {
	value, unset := f.Undef(a.Type), f.Bool(false)
	first := true
	for offset, hit := range f.alternatives(a) {
		slots := fr.within(offset, a.Bytes())
		here, unsetHere := f.gather(slots, a.Value), f.Bool(false)
		for i := 0; fr.declared && i < len(slots); i++ {
			unsetHere = f.Op(ir.OpOr, ir.I1, f.readCell(slots[i].unset), unsetHere)
		}
		if !first {
			here, unsetHere = f.Op(ir.OpSelect, a.Type, hit, here, value), f.Op(ir.OpSelect, ir.I1, hit, unsetHere, unset)
		}
		value, unset, first = here, unsetHere, false
	}
	if a.Size < 4 {
		f.hold(value, f.originalOf(fr.Var)) // The extension may be all that is left of a narrow variable.
	}
	if fr.declared {
		value = f.Emit(ir.Operation{Op: ir.OpMaybeUnset, Type: a.Type, Flags: a.Flags & ir.Piece}, value, unset)
		value.Var = f.originalOf(fr.Var)
	}
	return value
}

// gather puts the slots together into what a load of them gives.
func (f *function) gather(slots []slot, load *ir.Value) *ir.Value {
	whole := integerOf(load.Bytes())
	bits := f.readCell(slots[0].value)
	for _, s := range slots[1:] {
		part := f.Op(ir.OpShl, whole, f.reinterpret(f.readCell(s.value), whole), f.Int(ir.I32, 8*(s.offset-slots[0].offset)))
		bits = f.Op(ir.OpOr, whole, f.reinterpret(bits, whole), part)
	}
	return f.asLoaded(bits, load)
}

// asLoaded extends the bytes of a load, which are zero-extended in bits, to its type.
func (f *function) asLoaded(bits, load *ir.Value) *ir.Value {
	if load.Has(ir.Signed) && load.Size < 4 {
		bits = f.Op(either(load.Size == 1, ir.OpSext8, ir.OpSext16), ir.I32, bits)
	}
	if load.Has(ir.Signed) && load.Size < 8 && load.Type == ir.I64 {
		return f.Op(ir.OpSext, ir.I64, f.reinterpret(bits, ir.I32))
	}
	return f.reinterpret(bits, load.Type)
}

func (f *function) storeFrame(fr *frame, a access) {
	for offset, hit := range f.alternatives(a) {
		write := func(c int64, v *ir.Value) {
			if hit != nil {
				v = f.Op(ir.OpSelect, v.Type, hit, v, f.readCell(c))
			}
			f.writeCell(c, v)
		}
		for _, s := range fr.within(offset, a.Bytes()) {
			write(s.value, f.reinterpret(f.bytesOf(a.Args[1], s.offset-offset, s.size), f.cells[s.value].initial.Type))
			if fr.declared {
				write(s.unset, f.Bool(false))
			}
		}
	}
}

// bytesOf returns size bytes of v from offset on, zero-extended.
func (f *function) bytesOf(v *ir.Value, offset, size int64) *ir.Value {
	width := int64(v.Type.Bits() / 8)
	if size == width {
		return v
	}
	whole, part := integerOf(width), integerOf(size)
	v = f.reinterpret(f.Op(ir.OpShrU, whole, f.reinterpret(v, whole), f.Int(ir.I32, 8*offset)), part)
	return f.Op(ir.OpAnd, part, v, f.Const(part, 1<<(8*size)-1))
}

// reinterpret gives v's bits another type, cutting them or extending them with zeros.
func (f *function) reinterpret(v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.Type.Bits() == t.Bits():
		return f.Op(ir.OpBitcast, t, v)
	case t.Bits() == 64:
		return f.reinterpret(f.Op(ir.OpZext, ir.I64, f.reinterpret(v, ir.I32)), t)
	}
	return f.reinterpret(f.Op(ir.OpTrunc, ir.I32, f.reinterpret(v, ir.I64)), t)
}
