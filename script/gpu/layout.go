package gpu

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"warpbook/engine/ctype"
	"warpbook/script/gocell"
)

// layoutOf describes a Go type in the terms of C types, so that one set of
// rules serves both. It returns nil for a type that cannot live on a device.
func layoutOf(t reflect.Type) *ctype.Type {
	layout := &ctype.Type{Name: t.Name(), Size: int64(t.Size())}
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[Half]():
		layout.Kind, layout.Name = ctype.Half, t.String()
	case t == reflect.TypeFor[BFloat16]():
		layout.Kind, layout.Name = ctype.BFloat16, t.String()
	case t.Kind() == reflect.Bool:
		layout.Kind = ctype.Bool
	case zero.CanInt():
		layout.Kind = ctype.Int
	case zero.CanUint():
		layout.Kind = ctype.Uint
	case zero.CanFloat():
		layout.Kind = ctype.Float
	case t.Kind() == reflect.Array:
		if layout.Elem = layoutOf(t.Elem()); layout.Elem == nil {
			return nil
		}
		layout.Kind, layout.Len, layout.Name = ctype.Array, int64(t.Len()), fmt.Sprintf("[%d]%s", t.Len(), layout.Elem.Name)
	case t.Kind() == reflect.Struct:
		var names []string
		for f := range t.Fields() {
			field := ctype.Field{Name: gocell.FieldName(f), Offset: int64(f.Offset), Type: layoutOf(f.Type)}
			if field.Type == nil {
				return nil
			}
			layout.Fields, names = append(layout.Fields, field), append(names, field.Name+" "+field.Type.Name)
		}
		layout.Kind, layout.Name = ctype.Struct, "struct{"+strings.Join(names, "; ")+"}"
	default:
		return nil
	}
	return layout
}

// cudaTypes spells the types of a launch's arguments in C++, with void for one that has no name there.
func cudaTypes(args []any) []string {
	var names []string
	for _, arg := range args {
		t, pointer := reflect.TypeOf(arg), ""
		if m := AsMemory(arg); m != nil {
			t, pointer = m.goType, "*"
		} else if t != nil && (t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer) {
			t, pointer = t.Elem(), "*"
		}
		switch name, ok := cudaNames[fmt.Sprint(t)]; {
		case t == reflect.TypeFor[Shared]():
		case !ok:
			names = append(names, "void")
		case t.Kind() == reflect.Int && AsMemory(arg) == nil: // It is converted, and C++ would have used int.
			names = append(names, "int"+pointer)
		default:
			names = append(names, name+pointer)
		}
	}
	return names
}

var cudaNames = map[string]string{
	"bool": "bool", "float32": "float", "float64": "double", "gpu.Half": "__half", "gpu.BFloat16": "__nv_bfloat16",
	"int8": "signed char", "int16": "short", "int32": "int", "int64": "long long", "int": "long long",
	"uint8": "unsigned char", "uint16": "unsigned short", "uint32": "unsigned int", "uint64": "unsigned long long", "uint": "unsigned long long",
}

// A scalar is a number at some offset in a larger type.
type scalar struct {
	offset, size int64
	kind         ctype.Kind
}

// maxScalars bounds the numbers in one element, each of which is described separately.
const maxScalars = 1 << 20

// scalars lists the numbers in t, blank fields aside.
func scalars(t *ctype.Type) []scalar {
	var list []scalar
	add := func(part *ctype.Type, offset int64) {
		parts := scalars(part)
		if len(list)+len(parts) > maxScalars {
			fail("one element, a %s, holds more than %d numbers; use a buffer of the numbers themselves", t.Name, maxScalars)
		}
		for _, s := range parts {
			s.offset += offset
			list = append(list, s)
		}
	}
	switch t.Kind {
	case ctype.Array:
		for i := range t.Len {
			add(t.Elem, i*t.Elem.Size)
		}
	case ctype.Struct:
		for _, f := range t.Fields {
			if f.Name != "_" {
				add(f.Type, f.Offset)
			}
		}
	default:
		list = []scalar{{0, t.Size, t.Kind}}
	}
	return list
}

func (s scalar) isInteger() bool {
	return s.kind == ctype.Int || s.kind == ctype.Uint || s.kind == ctype.Bool || s.kind == ctype.Pointer
}

func (s scalar) storedLike(other scalar) bool {
	return s.size == other.size && (s.kind == other.kind || s.isInteger() && other.isInteger())
}

// sameStorage reports whether an array of a can be used as an array of b: as
// with float and float4, their elements need not be of one size.
func sameStorage(a, b *ctype.Type) bool {
	x, isRunA := repeated(a)
	y, isRunB := repeated(b)
	if isRunA && isRunB && x.storedLike(y) {
		return a.Size == b.Size || a.Size == x.size || b.Size == y.size
	}
	return a.Size == b.Size && slices.EqualFunc(scalars(a), scalars(b), func(p, q scalar) bool { return p.offset == q.offset && p.storedLike(q) })
}

// repeated returns the one kind of number that fills t without gaps, if there is one.
func repeated(t *ctype.Type) (scalar, bool) {
	for t.Kind == ctype.Array && t.Len > 0 {
		t = t.Elem
	}
	list := scalars(t)
	if len(list) == 0 || int64(len(list))*list[0].size != t.Size {
		return scalar{}, false
	}
	return list[0], !slices.ContainsFunc(list, func(s scalar) bool { return !s.storedLike(list[0]) })
}

func (s scalar) bits(element []byte) uint64 {
	switch data := element[s.offset:]; s.size {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	default:
		return binary.LittleEndian.Uint64(data)
	}
}

func (s scalar) setBits(element []byte, bits uint64) {
	switch data := element[s.offset:]; s.size {
	case 1:
		data[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(data, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(data, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(data, bits)
	}
}

// integer returns the value of an integer scalar, extended to 64 bits.
func (s scalar) integer(element []byte) int64 {
	if spare := 64 - 8*s.size; s.kind == ctype.Int {
		return int64(s.bits(element)) << spare >> spare
	}
	return int64(s.bits(element))
}

func (s scalar) get(element []byte) float64 {
	switch bits := s.bits(element); {
	case s.kind == ctype.Float && s.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	case s.kind == ctype.Float:
		return math.Float64frombits(bits)
	case s.kind == ctype.Half:
		return float64(Half(bits).Float32())
	case s.kind == ctype.BFloat16:
		return float64(BFloat16(bits).Float32())
	case s.kind == ctype.Int:
		return float64(s.integer(element))
	default:
		return float64(bits)
	}
}

func (s scalar) set(element []byte, x float64) {
	switch {
	case s.kind == ctype.Float && s.size == 4:
		s.setBits(element, uint64(math.Float32bits(float32(x))))
	case s.kind == ctype.Float:
		s.setBits(element, math.Float64bits(x))
	case s.kind == ctype.Half:
		s.setBits(element, uint64(ToHalf(float32(x))))
	case s.kind == ctype.BFloat16:
		s.setBits(element, uint64(ToBFloat16(float32(x))))
	case s.kind == ctype.Bool:
		s.setBits(element, uint64(int64(x)&1))
	default:
		s.setBits(element, uint64(int64(x)))
	}
}

// bytesOf returns the memory of a slice whose elements have a layout. Every
// supported host is little-endian, like a GPU.
func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// An array is a run of elements on the host.
type array struct {
	element *ctype.Type
	data    []byte
}

func (a array) len() int { return len(a.data) / int(max(a.element.Size, 1)) }

func (a array) overlaps(b array) bool {
	start := func(a array) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(a.data))) }
	return max(start(a), start(b)) < min(start(a)+uintptr(len(a.data)), start(b)+uintptr(len(b.data)))
}

// float32s returns the elements in place if they are float32, the usual case
// and worth a path of its own, or else nil.
func (a array) float32s() []float32 {
	if a.element.Kind != ctype.Float || a.element.Size != 4 {
		return nil
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(a.data))), a.len())
}

// numbers returns every scalar of every element.
func (a array) numbers() []float64 {
	parts := scalars(a.element)
	values := make([]float64, 0, a.len()*len(parts))
	if floats := a.float32s(); floats != nil {
		for _, x := range floats {
			values = append(values, float64(x))
		}
		return values
	}
	for element := range slices.Chunk(a.data, int(max(a.element.Size, 1))) {
		for _, s := range parts {
			values = append(values, s.get(element))
		}
	}
	return values
}

// arrayOf reads a Buffer, or a slice or array of what a Buffer could hold.
func arrayOf(value any) (array, bool) {
	if m := AsMemory(value); m != nil {
		m.warnIfUnset()
		return m.contents(), true
	}
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Array {
		slice := reflect.MakeSlice(reflect.SliceOf(v.Type().Elem()), v.Len(), v.Len())
		reflect.Copy(slice, v)
		v = slice
	}
	if v.Kind() != reflect.Slice {
		return array{}, false
	}
	element := layoutOf(v.Type().Elem())
	if element == nil {
		return array{}, false
	}
	return array{element, bytesOf(v)}, true
}
