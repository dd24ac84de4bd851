package gocell

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/types/typeutil"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/library"
)

// shapes decides how values are stored. A compiled type is stored as itself, a
// cell's type as its underlying type, and a cell's interface as an any.
type shapes struct {
	library   *library.Library
	structs   typeutil.Map // *types.Struct to reflect.Type
	dynamic   typeutil.Map // types.Type to *box.Type
	unclosed  []recursiveField
	recursive int // how many recursive structs there are
}

// A recursiveField waits for its real type, which contains its own struct.
type recursiveField struct {
	owner reflect.Type
	index int
	typ   types.Type
}

func (s *shapes) of(t types.Type) reflect.Type {
	shape := s.build(t)
	for len(s.unclosed) > 0 {
		f := s.unclosed[0]
		s.unclosed = s.unclosed[1:]
		setFieldType(f.owner, f.index, s.build(f.typ))
	}
	return shape
}

var basicShapes = map[types.BasicKind]reflect.Type{
	types.Bool: reflect.TypeFor[bool](), types.String: reflect.TypeFor[string](),
	types.Int: reflect.TypeFor[int](), types.Uint: reflect.TypeFor[uint](),
	types.Int8: reflect.TypeFor[int8](), types.Uint8: reflect.TypeFor[uint8](),
	types.Int16: reflect.TypeFor[int16](), types.Uint16: reflect.TypeFor[uint16](),
	types.Int32: reflect.TypeFor[int32](), types.Uint32: reflect.TypeFor[uint32](),
	types.Int64: reflect.TypeFor[int64](), types.Uint64: reflect.TypeFor[uint64](),
	types.Float32: reflect.TypeFor[float32](), types.Float64: reflect.TypeFor[float64](),
	types.Complex64: reflect.TypeFor[complex64](), types.Complex128: reflect.TypeFor[complex128](),
	types.Uintptr: reflect.TypeFor[uintptr](), types.UnsafePointer: reflect.TypeFor[unsafe.Pointer](),
}

// maxArrayBytes bounds an array type, for which reflect itself allocates.
const maxArrayBytes = 1 << 30

func (s *shapes) build(t types.Type) reflect.Type {
	if shape := s.library.Compiled(t); shape != nil {
		return shape
	}
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		refuse("a generic type declared inside a generic function cannot use its type parameter %s", t)
	}
	if _, ok := types.Unalias(t).(*types.Named); ok && !gotype.Is[*types.Struct](t) && s.reaches(t, t, false) {
		refuse("the type %s refers to itself, which in a cell only a struct may do", t)
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return basicShapes[types.Default(t).(*types.Basic).Kind()]
	case *types.Pointer:
		return reflect.PointerTo(s.build(t.Elem()))
	case *types.Slice:
		return reflect.SliceOf(s.build(t.Elem()))
	case *types.Array:
		elem := s.build(t.Elem())
		if float64(t.Len())*float64(elem.Size()) > maxArrayBytes {
			refuse("the array type %s is larger than 1 GiB; make a slice instead", t)
		}
		return reflect.ArrayOf(int(t.Len()), elem)
	case *types.Map:
		return reflect.MapOf(s.build(t.Key()), s.build(t.Elem()))
	case *types.Chan:
		dirs := [...]reflect.ChanDir{types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir}
		elem := s.build(t.Elem())
		if elem.Size() >= 64<<10 {
			refuse("the elements of a channel must be smaller than 64 KiB")
		}
		return reflect.ChanOf(dirs[t.Dir()], elem)
	case *types.Signature:
		var list []reflect.Type
		for _, part := range gotype.Parts(t) {
			list = append(list, s.build(part))
		}
		return reflect.FuncOf(list[:t.Params().Len()], list[t.Params().Len():], t.Variadic())
	case *types.Struct:
		return s.structure(t)
	default:
		return reflect.TypeFor[any]()
	}
}

// reaches reports whether storing from involves the underlying type of target.
func (s *shapes) reaches(from, target types.Type, throughStructs bool) bool {
	var seen typeutil.Map
	var visit func(t types.Type) bool
	visit = func(t types.Type) bool {
		if s.library.Compiled(t) != nil || types.IsInterface(t) || !throughStructs && gotype.Is[*types.Struct](t) || seen.Set(t, true) != nil {
			return false
		}
		return slices.ContainsFunc(gotype.Parts(t.Underlying()), func(part types.Type) bool {
			return types.Identical(part.Underlying(), target.Underlying()) || visit(part)
		})
	}
	return visit(from)
}

// hiddenPrefix makes an unexported field accessible to reflection.
const hiddenPrefix = "X_"

func storedName(name string, index int) string {
	switch {
	case token.IsExported(name):
		return name
	case name == "_":
		return fmt.Sprint(hiddenPrefix, index)
	default:
		return hiddenPrefix + name
	}
}

// StoredField returns how the field that a cell declares at index is stored.
func StoredField(name string, index int, t reflect.Type) reflect.StructField {
	field := reflect.StructField{Name: storedName(name, index), Type: t}
	if !token.IsExported(name) {
		field.Tag = `json:"-"`
	}
	return field
}

// FieldName returns the name that a cell gave to a field of a struct.
func FieldName(field reflect.StructField) string {
	name := strings.TrimPrefix(field.Name, hiddenPrefix)
	if !token.IsIdentifier(name) {
		return "_"
	}
	return name
}

func (s *shapes) structure(t *types.Struct) reflect.Type {
	if shape, ok := s.structs.At(t).(reflect.Type); ok {
		return shape
	}
	fields := make([]reflect.StructField, t.NumFields())
	var recursive []int
	for i := range fields {
		f := t.Field(i)
		fields[i] = StoredField(f.Name(), i, nil)
		// Encoders flatten an embedded struct, even an unexported one.
		fields[i].Anonymous = f.Embedded() && gotype.Is[*types.Struct](gotype.Pointee(f.Type())) && s.library.Compiled(gotype.Pointee(f.Type())) == nil
		if f.Exported() || fields[i].Anonymous {
			fields[i].Tag = reflect.StructTag(t.Tag(i))
		}
		if s.reaches(f.Type(), t, true) {
			// The tag keeps reflect from sharing a type that is about to change.
			s.recursive++
			fields[i].Tag += reflect.StructTag(fmt.Sprintf(` recursive:"%p/%d"`, s, s.recursive))
			fields[i].Type = s.standIn(f.Type())
			recursive = append(recursive, i)
		} else {
			fields[i].Type = s.build(f.Type())
		}
	}
	shape := reflect.StructOf(fields)
	s.structs.Set(t, shape)
	for _, i := range recursive {
		s.unclosed = append(s.unclosed, recursiveField{shape, i, t.Field(i).Type()})
	}
	return shape
}

// standIn returns a type with the size, pointers and comparability of t.
func (s *shapes) standIn(t types.Type) reflect.Type {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return s.structure(t)
	case *types.Array:
		return reflect.ArrayOf(int(t.Len()), s.standIn(t.Elem()))
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Map, *types.Signature:
		return reflect.TypeFor[func()]()
	default:
		return reflect.TypeFor[*byte]()
	}
}

// setFieldType closes a recursive type, which reflect cannot make, by changing
// a field to another type of the same layout. It mirrors abi.StructType.
func setFieldType(owner reflect.Type, index int, field reflect.Type) {
	type structField struct {
		_   *byte // name
		typ unsafe.Pointer
		_   uintptr // offset
	}
	type structType struct {
		_      [2]uintptr // size, bytes with pointers
		_      [4]uint32  // hash, flags and kind; offsets of the name and the pointer type
		_      [3]*byte   // equality, GC data, package path
		fields []structField
	}
	(*structType)(reflect.ValueOf(owner).UnsafePointer()).fields[index].typ = reflect.ValueOf(field).UnsafePointer()
}

// losesIdentity reports whether the shape of t fails to say which type it is,
// so that a value of t must be boxed to enter an interface.
func (s *shapes) losesIdentity(t types.Type) bool {
	return gotype.Mentions(t, func(t types.Type) bool {
		switch t := t.(type) {
		case *types.Named:
			return s.library.Compiled(t) == nil
		case *types.Struct:
			return t.NumFields() > 0
		case *types.Interface:
			return !t.Empty()
		default:
			return false
		}
	})
}
