// Package ctype describes the shape of C++ data, as far as is needed to pass
// Go values to kernels and to name the element that an address falls in.
package ctype

// Kind is the family of a Type.
type Kind uint8

// The kinds. An enum has the kind of its underlying type, and a vector such as
// float4 is a Struct. Opaque covers unions, bit-fields, functions and void.
const (
	Opaque Kind = iota
	Bool
	Int
	Uint
	Float
	Half
	BFloat16
	Pointer
	Array
	Struct
)

// Type is a C++ type with nvcc's layout. Pointers may make it cyclic.
type Type struct {
	Kind Kind
	// Name is the type as C++ spells it, such as "const float*".
	Name        string
	Size, Align int64
	Const       bool
	// Elem is what a Pointer points to, or what an Array holds Len of.
	Elem *Type
	Len  int64
	// Fields lists a Struct's members in order, those of its bases first.
	Fields []Field
}

// Field is a member of a struct.
type Field struct {
	Name   string
	Offset int64
	Type   *Type
}
