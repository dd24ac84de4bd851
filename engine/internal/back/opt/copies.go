package opt

import (
	"maps"

	"warpbook/engine/ctype"
	"warpbook/engine/internal/base/ir"
)

// The longest copy or fill that becomes loads and stores wherever it points.
const (
	deviceExpandBytes = 256
	hostExpandBytes   = 64
)

// A shape is the size and type of a scalar in memory.
type shape struct {
	size int64
	typ  ir.Type
}

// A layout records the scalars of a variable, so that a copy is cut between them.
type layout struct {
	shapes map[int64]shape
	cuts   map[int64]bool
}

// layoutOf keeps each declared scalar whole, and takes the rest from the accesses,
// which are all that a union has.
func layoutOf(l *local) *layout {
	t := &layout{map[int64]shape{}, map[int64]bool{}}
	if l.Size <= deviceSplitBytes {
		t.addType(0, l.CType)
	}
	declared := maps.Clone(t.shapes)
	for _, a := range l.accesses {
		partial := a.Bytes() < 4 && declared[a.offset&^3].size >= 4
		if !a.bulk() && !a.Op.Is(ir.Check) && !a.varies && !partial {
			t.add(a.offset, shape{a.Bytes(), accessType(a.Value)})
		}
	}
	return t
}

func (t *layout) add(offset int64, s shape) {
	if _, known := t.shapes[offset]; !known {
		t.shapes[offset] = s
	}
	t.cuts[offset], t.cuts[offset+s.size] = true, true
}

func (t *layout) addType(offset int64, c *ctype.Type) {
	switch {
	case c == nil || c.Kind == ctype.Opaque:
	case c.Kind == ctype.Array:
		for i := int64(0); i < c.Len && c.Elem.Size > 0; i++ {
			t.addType(offset+i*c.Elem.Size, c.Elem)
		}
	case c.Kind == ctype.Struct:
		for _, field := range c.Fields {
			t.addType(offset+field.Offset, field.Type)
		}
	case c.Kind == ctype.Pointer:
		t.add(offset, shape{8, ir.Ptr})
	case c.Kind == ctype.Float && c.Size <= 8:
		t.add(offset, shape{c.Size, either(c.Size == 4, ir.F32, ir.F64)})
	case c.Size <= 8:
		t.add(offset, shape{c.Size, integerOf(c.Size)})
	}
}

// An end is the destination or the source of a copy.
type end struct {
	pointer *ir.Value
	// layout, if known, is that of the variable in which pointer is at offset.
	layout *layout
	offset int64
	// leaving marks a variable that is about to leave memory, and so has no alignment.
	leaving bool
}

// splitCopiesOf turns each copy or fill of the chosen locals into loads and stores.
func (f *function) splitCopiesOf(chosen []*local, s *survey) bool {
	layouts := map[*local]*layout{}
	for _, l := range chosen {
		if l.has(access.bulk) {
			layouts[l] = layoutOf(l)
		}
	}
	if len(layouts) == 0 {
		return false
	}
	f.rewriteAll(func(v *ir.Value) bool {
		if v.Op != ir.OpCopy && v.Op != ir.OpFill {
			return true
		}
		var ends [2]end
		for i := range ends {
			p := s.placeOf(v.Args[i])
			ends[i] = end{v.Args[i], layouts[p.local], p.offset, layouts[p.local] != nil}
		}
		if !ends[0].leaving && !ends[1].leaving {
			return true
		}
		f.split(v, ends)
		return false
	})
	return true
}

// expandCopies turns short copies and fills into loads and stores.
func (f *function) expandCopies() {
	limit := either[uint64](f.onHost(), hostExpandBytes, deviceExpandBytes)
	short := func(v *ir.Value) bool {
		return (v.Op == ir.OpCopy || v.Op == ir.OpFill) && v.Args[2].IsConst() && v.Args[2].Bits() <= min(limit, 64*uint64(max(v.Align, 1)))
	}
	if !anyValue(f.Blocks, short) {
		return
	}
	f.rewriteAll(func(v *ir.Value) bool {
		if short(v) {
			f.split(v, [2]end{{pointer: v.Args[0]}, {pointer: v.Args[1]}})
		}
		return !short(v)
	})
	f.simplify()
}

// split emits the pieces of a copy or a fill. All loads come first, since the ends may overlap.
func (f *function) split(v *ir.Value, ends [2]end) {
	inMemory := !ends[0].leaving && !ends[1].leaving
	type piece struct {
		ir.Operation
		value *ir.Value
	}
	var pieces []piece
	for at, length := int64(0), v.Args[2].Int(); at < length; {
		align := int64(min(max(v.Align, 1), 16))
		for at%align != 0 {
			align /= 2
		}
		s := pieceAt(ends, at, min(length-at, either(inMemory && !f.onHost(), align, 8)), align)
		p := piece{Operation: ir.Operation{
			Op: ir.OpLoad, Type: s.typ, Flags: ir.Piece | v.Flags&ir.Volatile,
			Size: uint8(s.size), Count: 1, Align: uint8(align), Imm: at,
		}}
		if v.Op == ir.OpCopy {
			p.value = f.loadPiece(ends[1], p.Operation)
		} else {
			whole := integerOf(s.size)
			repeated := f.Op(ir.OpMul, whole, f.reinterpret(f.bytesOf(v.Args[1], 0, 1), whole), f.Const(whole, 0x0101010101010101))
			p.value, p.Flags = f.reinterpret(repeated, s.typ), p.Flags&^ir.Piece
		}
		pieces, at = append(pieces, p), at+s.size
	}
	for _, p := range pieces {
		for _, part := range f.partsOf(ends[0], p.Operation) {
			f.storePiece(part, ends[0].pointer, f.bytesOf(p.value, part.Imm-p.Imm, part.Bytes()))
		}
	}
}

// partsOf returns the accesses that move a piece at one end. The device cannot
// make one that is wider than its alignment.
func (f *function) partsOf(e end, piece ir.Operation) []ir.Operation {
	if e.leaving {
		piece.Align = 1
	}
	if e.leaving || f.onHost() || piece.Align >= piece.Size {
		return []ir.Operation{piece}
	}
	var parts []ir.Operation
	for at := uint8(0); at < piece.Size; at += piece.Align {
		part := piece
		part.Type, part.Size, part.Imm = ir.I32, piece.Align, piece.Imm+int64(at)
		parts = append(parts, part)
	}
	return parts
}

func (f *function) loadPiece(from end, piece ir.Operation) *ir.Value {
	parts, whole := f.partsOf(from, piece), integerOf(piece.Bytes())
	value := f.Emit(parts[0], from.pointer)
	for _, part := range parts[1:] {
		shifted := f.shifted(ir.OpShl, f.reinterpret(f.Emit(part, from.pointer), whole), int(8*(part.Imm-piece.Imm)))
		value = f.Op(ir.OpOr, whole, f.reinterpret(value, whole), shifted)
	}
	return f.reinterpret(value, piece.Type)
}

// pieceAt chooses the next piece of a copy: a scalar of either end, or else the
// widest integer that crosses no boundary between scalars.
func pieceAt(ends [2]end, at, most, align int64) shape {
	want := shape{size: either[int64](align >= 8, 8, 4)}
	for _, e := range ends {
		if e.layout != nil && want.typ == ir.Void {
			if s, known := e.layout.shapes[e.offset+at]; known {
				want = s
			}
		}
	}
	size := want.size
	for _, e := range ends {
		for i := int64(1); e.layout != nil && i < size; i++ {
			size = either(e.layout.cuts[e.offset+at+i], i, size)
		}
	}
	for size > most || size&(size-1) != 0 {
		size--
	}
	if size == want.size && size >= 4 && want.typ.Bits() == int(8*size) {
		return want
	}
	return shape{size, integerOf(size)}
}
