// Package types describes the types of C++ and OpenCL C, laid out as nvcc lays
// them out for 64-bit Linux.
//
// Types are immutable once complete and are not interned: compare them with Identical.
package types

// Kind is the form of a type.
type Kind uint8

// The kinds of type. Plain char is signed. A long double takes 16 bytes, of
// which the first 8 hold a double. Half is OpenCL's storage format.
const (
	Void Kind = iota
	Bool
	Char
	SChar
	UChar
	Short
	UShort
	Char16
	WChar
	Char32
	Int
	UInt
	Long
	ULong
	LongLong
	ULongLong
	Half
	Float
	Double
	LongDouble
	Nullptr

	Pointer
	LValueRef
	RValueRef
	// MemberPointer is a 64-bit value, zero when null. One to a function takes 16 bytes in memory.
	MemberPointer
	Enumeration
	Array
	Vector // OpenCL's float4 and the like; CUDA's are plain structs
	Record
	Function

	// The remaining kinds occur only in the patterns from which template arguments are deduced.

	Param     // the template parameter numbered Len
	Applied   // Template<Args...>, with parameters among the arguments
	Expansion // Elem...
	Opaque    // depends on parameters, but nothing can be deduced from it
)

// Quals is a set of qualifiers.
type Quals uint8

// The qualifiers. The address spaces are OpenCL's; __private is the absence of all three.
const (
	Const Quals = 1 << iota
	Volatile
	Restrict
	GlobalSpace
	LocalSpace
	ConstantSpace

	CV     = Const | Volatile
	Spaces = GlobalSpace | LocalSpace | ConstantSpace
)

// Has reports whether q includes all of other.
func (q Quals) Has(other Quals) bool { return q&other == other }

// Unbounded is the Len of an array such as int[].
const Unbounded = -1

// Type is a qualified type. An array has the qualifiers of its elements.
type Type struct {
	Kind  Kind
	Quals Quals
	// Elem is what a pointer, reference, array or vector is made of. For an
	// enumeration it is the underlying type.
	Elem *Type
	Len  int64
	// Class describes a Record, or the class of a MemberPointer.
	Class *Class
	Enum  *Enum
	Func  *Signature
	// Pattern is set on an Applied type, and on an array or member pointer whose
	// length or class is a parameter.
	Pattern *Pattern
	// AliasAlign is the alignment that an attribute on a typedef asks for, which may be less than the natural one.
	AliasAlign int64
}

// Signature describes a function type. Params leaves out the object of a member function.
type Signature struct {
	Result   *Type
	Params   []*Type
	Variadic bool
	// Quals and Ref (LValueRef, RValueRef or Void) qualify a member function's object.
	Quals    Quals
	Ref      Kind
	Noexcept bool
}

// Enum describes an enumeration.
type Enum struct {
	Name   *Name
	Scoped bool
	// Fixed says that the underlying type was stated.
	Fixed bool
	// Promoted is the type that the integral promotions give.
	Promoted *Type
}

var basics = func() (table [Nullptr + 1]Type) {
	for k := range table {
		table[k].Kind = Kind(k)
	}
	return table
}()

// Basic returns the unqualified fundamental type of a kind up to Nullptr.
func Basic(k Kind) *Type { return &basics[k] }

// PointerTo returns elem*.
func PointerTo(elem *Type) *Type { return &Type{Kind: Pointer, Elem: elem} }

// ReferenceTo returns elem& or elem&&, collapsing a reference to a reference.
func ReferenceTo(elem *Type, kind Kind) *Type {
	if elem.IsReference() {
		kind, elem = min(kind, elem.Kind), elem.Elem
	}
	return &Type{Kind: kind, Elem: elem}
}

// ArrayOf returns elem[n].
func ArrayOf(elem *Type, n int64) *Type {
	return &Type{Kind: Array, Quals: elem.Quals, Elem: elem, Len: n}
}

// VectorOf returns the OpenCL vector of n elements.
func VectorOf(elem *Type, n int64) *Type { return &Type{Kind: Vector, Elem: elem, Len: n} }

// FunctionOf returns the function type with a signature.
func FunctionOf(sig *Signature) *Type { return &Type{Kind: Function, Func: sig} }

// WithQuals returns t with exactly the qualifiers q. References and functions take none but Restrict.
func (t *Type) WithQuals(q Quals) *Type {
	if t.IsReference() || t.Kind == Function {
		q &= Restrict
	}
	switch {
	case t.Quals == q:
		return t
	case q == 0 && t.Kind <= Nullptr && t.AliasAlign == 0:
		return Basic(t.Kind)
	}
	qualified := *t
	qualified.Quals = q
	if t.Kind == Array {
		qualified.Elem = t.Elem.WithQuals(q)
	}
	return &qualified
}

// Qualified returns t with q added.
func (t *Type) Qualified(q Quals) *Type { return t.WithQuals(t.Quals | q) }

// Unqualified returns t without qualifiers.
func (t *Type) Unqualified() *Type { return t.WithQuals(0) }

// NonReference returns what t refers to, or t itself.
func (t *Type) NonReference() *Type {
	if t.IsReference() {
		return t.Elem
	}
	return t
}

// Innermost returns the element type under all dimensions of an array, and how many there are.
func (t *Type) Innermost() (elem *Type, count int64) {
	for count = 1; t.Kind == Array; t = t.Elem {
		count *= max(t.Len, 0)
	}
	return t, count
}

// Underlying returns an enumeration's integer type, or else t.
func (t *Type) Underlying() *Type {
	if t.Kind == Enumeration {
		return t.Elem
	}
	return t
}

// IsInteger reports whether t is bool, a character type or an integer type.
func (t *Type) IsInteger() bool { return Bool <= t.Kind && t.Kind <= ULongLong }

// IsFloat reports whether t is a floating-point type.
func (t *Type) IsFloat() bool { return Half <= t.Kind && t.Kind <= LongDouble }

// IsArithmetic reports whether t is an integer or floating-point type.
func (t *Type) IsArithmetic() bool { return Bool <= t.Kind && t.Kind <= LongDouble }

// IsReference reports whether t is a reference of either kind.
func (t *Type) IsReference() bool { return t.Kind == LValueRef || t.Kind == RValueRef }

// IsAddress reports whether t is a pointer or a reference, which is stored as one.
func (t *Type) IsAddress() bool { return t.Kind == Pointer || t.IsReference() }

// IsScalar reports whether a value of t is one number or address. That includes references.
func (t *Type) IsScalar() bool { return Bool <= t.Kind && t.Kind <= Enumeration }

// IsComposite reports whether t is an array, a vector or a class, whose values live in memory.
func (t *Type) IsComposite() bool { return Array <= t.Kind && t.Kind <= Record }

// IsEmpty reports whether t has no bytes of its own, and so may share its address with other data.
func (t *Type) IsEmpty() bool { return t.Size() == 0 || t.Kind == Record && t.Class.DataSize == 0 }

// IsSigned reports whether t is a signed integer type, or an enumeration based on one.
func (t *Type) IsSigned() bool {
	switch t.Underlying().Kind {
	case Char, SChar, Short, WChar, Int, Long, LongLong:
		return true
	}
	return false
}

var scalarSizes = [Enumeration]int64{
	Void: 1, Bool: 1, Char: 1, SChar: 1, UChar: 1, Short: 2, UShort: 2, Char16: 2, WChar: 4, Char32: 4,
	Int: 4, UInt: 4, Long: 8, ULong: 8, LongLong: 8, ULongLong: 8, Half: 2, Float: 4, Double: 8, LongDouble: 16,
	Nullptr: 8, Pointer: 8, LValueRef: 8, RValueRef: 8, MemberPointer: 8,
}

// Size returns the bytes that an object of type t takes. As in GNU C, void and functions take one.
func (t *Type) Size() int64 {
	switch t.Kind {
	case Enumeration:
		return t.Elem.Size()
	case Array:
		return max(t.Len, 0) * t.Elem.Size()
	case Vector:
		return (t.Len + t.Len%2) * t.Elem.Size() // three elements take the room of four
	case Record:
		return t.Class.Size
	case Function:
		return 1
	case MemberPointer:
		if t.Elem.Kind == Function {
			return 16
		}
	}
	return scalarSizes[t.Kind]
}

// ValueSize returns how many bytes hold a scalar's value: its Size, but at most 8.
func (t *Type) ValueSize() int64 { return min(t.Size(), 8) }

// Align returns the alignment of t in bytes.
func (t *Type) Align() int64 {
	switch {
	case t.AliasAlign > 0:
		return t.AliasAlign
	case t.Kind == Array:
		return t.Elem.Align()
	case t.Kind == Record:
		return t.Class.Align
	case t.Kind == MemberPointer:
		return scalarSizes[t.Kind]
	}
	return t.Size()
}
