package types

import (
	"math"
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// Class describes a struct, class or union. Its Size is 0 until it has been laid out.
type Class struct {
	Name  *Name
	Union bool
	// Bases are the direct bases in order of declaration.
	Bases []*Base
	// Fields are in order of declaration, after the virtual table's pointer if the class adds one.
	Fields []*Field

	Size, Align int64
	// DataSize leaves out the tail padding that a derived class may reuse. It is 0 for an empty class.
	DataSize int64
	// Polymorphic says that an object starts with a pointer to a virtual table.
	Polymorphic bool
}

// Base is a direct base class.
type Base struct {
	Class  *Class
	Offset int64
}

// Field is a non-static data member.
type Field struct {
	// Name is empty for an anonymous union or struct, and for padding bits.
	Name string
	Pos  source.Pos
	Type *Type
	// Offset is in bytes. A bit-field has Bits > 0: it starts BitOffset bits above the
	// least significant bit of the unsigned integer of UnitSize bytes at Offset.
	Offset          int64
	Bits, BitOffset int
	UnitSize        int64

	// BitField, MinAlign and Packed say how the field was declared. BitField also covers a width of 0.
	BitField, Packed bool
	MinAlign         int64
}

// Type returns the unqualified type of the class.
func (c *Class) Type() *Type { return &Type{Kind: Record, Class: c} }

// LayoutRules are the properties of a class, other than its members, that decide its layout.
type LayoutRules struct {
	// MinAlign comes from alignas, and MaxAlign from #pragma pack. Either may be 0.
	MinAlign, MaxAlign int64
	// POD classes do not lend their tail padding to derived classes.
	POD bool
}

// LayOut places the bases and fields, following section 2.4 of the Itanium C++ ABI.
func (c *Class) LayOut(rules LayoutRules) {
	l := layout{class: c, maxAlign: rules.MaxAlign}
	c.Align = max(1, rules.MinAlign)
	fields := c.Fields
	primary := c.PrimaryBase()
	switch {
	case primary != nil:
		l.placeBase(primary)
	case c.Polymorphic:
		l.placeField(fields[0])
		fields = fields[1:]
	}
	for _, base := range c.Bases {
		if base != primary {
			l.placeBase(base)
		}
	}
	for _, field := range fields {
		l.placeField(field)
	}
	if !c.Union {
		narrowUnits(fields)
	}
	c.DataSize = ir.AlignUp(l.dataBits, 8) / 8
	c.Size = ir.AlignUp(max(c.DataSize, l.minSize, 1), c.Align)
	if rules.POD && c.DataSize > 0 {
		c.DataSize = c.Size
	}
}

// narrowUnits keeps a store to a bit-field off the ordinary fields around it where it can,
// since another thread may be using those [intro.memory].
func narrowUnits(fields []*Field) {
	var start int64
	for len(fields) > 0 {
		run, end := fields, int64(math.MaxInt64)
		next := slices.IndexFunc(fields, func(f *Field) bool { return !f.BitField })
		if next >= 0 {
			run, end = fields[:next], fields[next].Offset
		}
		for _, f := range run {
			for f.Offset < start || f.Offset+f.UnitSize > end {
				half := int(4 * f.UnitSize)
				if f.UnitSize == 1 || f.BitOffset < half && f.BitOffset+f.Bits > half {
					break
				}
				if f.UnitSize /= 2; f.BitOffset >= half {
					f.Offset, f.BitOffset = f.Offset+f.UnitSize, f.BitOffset-half
				}
			}
		}
		if next < 0 {
			return
		}
		start, fields = end+fields[next].Type.Size(), fields[next+1:]
	}
}

// PrimaryBase returns the base whose virtual table the class extends, or nil.
func (c *Class) PrimaryBase() *Base {
	for _, base := range c.Bases {
		if base.Class.Polymorphic {
			return base
		}
	}
	return nil
}

type layout struct {
	class             *Class
	maxAlign          int64
	dataBits, minSize int64
	// taken holds the subobjects placed so far, since two of one type must differ in address.
	taken map[subobject]bool
}

type subobject struct {
	class  *Class
	offset int64
}

func (l *layout) limit(align int64) int64 {
	if l.maxAlign > 0 {
		return min(align, l.maxAlign)
	}
	return align
}

func (l *layout) placeBase(base *Base) {
	align := l.limit(base.Class.Align)
	offset := ir.AlignUp(l.dataBits, 8*align) / 8
	if base.Class.DataSize == 0 && !l.collides(base.Class, 0) {
		offset = 0
	}
	for l.collides(base.Class, offset) {
		offset += align
	}
	l.take(base.Class, offset)
	base.Offset = offset
	l.class.Align = max(l.class.Align, align)
	if base.Class.DataSize == 0 {
		l.minSize = max(l.minSize, offset+base.Class.Size)
	} else {
		l.dataBits = 8 * (offset + base.Class.DataSize)
	}
}

func (l *layout) collides(c *Class, offset int64) bool {
	for _, base := range c.Bases {
		if l.collides(base.Class, offset+base.Offset) {
			return true
		}
	}
	return l.taken[subobject{c, offset}]
}

func (l *layout) take(c *Class, offset int64) {
	if l.taken == nil {
		l.taken = map[subobject]bool{}
	}
	l.taken[subobject{c, offset}] = true
	for _, base := range c.Bases {
		l.take(base.Class, offset+base.Offset)
	}
}

func (l *layout) placeField(f *Field) {
	align := f.Type.Align()
	if f.Packed {
		align = 1
	}
	align = l.limit(max(align, f.MinAlign))
	start := l.dataBits
	if l.class.Union {
		start = 0
	}
	if f.Name != "" || !f.BitField {
		l.class.Align = max(l.class.Align, align)
	}
	if f.BitField {
		l.placeBits(f, start)
		return
	}
	f.Offset = ir.AlignUp(start, 8*align) / 8
	elem, _ := f.Type.Innermost()
	for elem.Kind == Record && l.collides(elem.Class, f.Offset) {
		f.Offset += align
	}
	l.dataBits = max(l.dataBits, 8*(f.Offset+f.Type.Size()))
}

// placeBits keeps a bit-field inside one aligned unit of its type, unless the class is packed.
func (l *layout) placeBits(f *Field, start int64) {
	unitBits, bits := 8*f.Type.Size(), int64(f.Bits)
	packed := f.Packed || l.maxAlign > 0
	if bits == 0 || !packed && start%unitBits+bits > unitBits {
		start = ir.AlignUp(start, unitBits)
	}
	f.UnitSize = f.Type.Size()
	f.Offset = start / unitBits * f.UnitSize
	if packed {
		f.Offset, f.UnitSize = start/8, 1
		for 8*f.UnitSize < start%8+bits && f.UnitSize < 8 {
			f.UnitSize *= 2
		}
	}
	f.BitOffset = int(start - 8*f.Offset)
	l.dataBits = max(l.dataBits, start+bits)
}
