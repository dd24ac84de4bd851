package syntax

import (
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
)

// Specifiers is a decl-specifier-seq: everything before the first declarator.
type Specifiers struct {
	At
	Flags Flags
	Quals types.Quals
	// Type is nil for constructors, destructors and conversion functions.
	Type  TypeSpec
	Attrs Attributes
}

// Flags are the specifiers that describe a declaration and not its type.
type Flags uint32

// The declaration specifiers.
const (
	Typedef Flags = 1 << iota
	Static
	Extern
	Inline
	Constexpr
	Virtual
	Explicit
	Friend
	Mutable
	ThreadLocal
	Kernel // __global__ or __kernel
	Device
	Host
	Shared
	Constant
	Managed
	ForceInline // also __attribute__((always_inline))
	NoInline    // also __attribute__((noinline))
	GridConstant
)

// TypeSpec is a type specifier: *Builtin, *Name, *Auto, *Decltype, *ClassSpec or *EnumSpec.
// A *Name may be a class template without arguments, to be deduced.
type TypeSpec interface {
	Node
	typeSpec()
}

// Builtin is a fundamental type, with its words put in order.
type Builtin struct {
	At
	// Kind is Void, Bool, Char, WChar, Char16, Char32, Short, Int, Long, Int128, Float or Double.
	Kind token.Kind
	// Longs is 1 for long and long double, and 2 for long long.
	Longs            int
	Signed, Unsigned bool
}

// Auto is auto or decltype(auto).
type Auto struct {
	At
	Decltype bool
	// Concept is the C of "C auto", or nil.
	Concept *Name
}

// Decltype is decltype(X), or GNU's typeof(X), which drops references.
type Decltype struct {
	At
	X      Expr
	Typeof bool
}

// ClassSpec defines a class, or only mentions one, as in "struct Node* next".
type ClassSpec struct {
	At
	Key     token.Kind // Struct, Class or Union
	Name    *Name      // nil if anonymous; has arguments in a specialisation
	Attrs   Attributes // from before the name and after the closing brace
	Defined bool
	Final   bool
	// Pack is the alignment limit that #pragma pack has set, or 0.
	Pack    int
	Bases   []Base
	Members []Decl
}

// Base is one base-specifier.
type Base struct {
	Name    *Name
	Access  token.Kind // Public, Protected, Private, or 0 if left out
	Virtual bool
	Pack    bool
}

// EnumSpec defines, declares or mentions an enumeration.
type EnumSpec struct {
	At
	Name        *Name // nil if anonymous
	Scoped      bool
	Underlying  *TypeID
	Defined     bool
	Attrs       Attributes // from before the name and after the closing brace
	Enumerators []Enumerator
}

// Enumerator is one constant of an enumeration. Value may be nil.
type Enumerator struct {
	At
	Name  string
	Value Expr
}

func (*Builtin) typeSpec()   {}
func (*Name) typeSpec()      {}
func (*Auto) typeSpec()      {}
func (*Decltype) typeSpec()  {}
func (*ClassSpec) typeSpec() {}
func (*EnumSpec) typeSpec()  {}

// TypeID is a type written on its own, as in a cast.
type TypeID struct {
	Specifiers
	Derived []Derivation
}

// Derivation makes a type from another: *Pointer, *Reference, *Array or *Function.
// A list of them is applied to the specifiers' type first to last, so
// "int *a[3]" has Pointer, Array, and a function's declarator ends with Function.
type Derivation interface {
	Node
	derivation()
}

// Pointer is * or, with a Class, Class::*.
type Pointer struct {
	At
	Quals types.Quals
	Class *Name
}

// Reference is & or &&.
type Reference struct {
	At
	RValue bool
	Quals  types.Quals
}

// Array is [Len]. Len may be nil.
type Array struct {
	At
	Len Expr
}

// Function is a parameter list and what follows it. (void) gives no parameters.
type Function struct {
	At
	Params   []*Param
	Variadic bool // ends with C's ...
	Quals    types.Quals
	RefQual  token.Kind // Amp, AndAnd or 0
	// Noexcept is the condition; plain noexcept and throw() give a true BoolLit.
	Noexcept Expr
	Result   *TypeID // after ->
	Requires Expr
}

// Param is a function parameter, a non-type template parameter or what a handler catches.
// Pos is the name's position if there is a name.
type Param struct {
	At
	Type    TypeID
	Name    string
	Pack    bool
	Default Expr
}

func (*Pointer) derivation()   {}
func (*Reference) derivation() {}
func (*Array) derivation()     {}
func (*Function) derivation()  {}
