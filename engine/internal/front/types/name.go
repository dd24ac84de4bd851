package types

import "slices"

// Name is the qualified name of a namespace, class, enumeration, template,
// function or variable. The global namespace is the nil Name.
type Name struct {
	Parent *Name
	// Ident is empty for an anonymous namespace or an unnamed type.
	Ident string
	// Template is set if the name is a specialisation of it, with the arguments Args.
	Template *Name
	Args     []Arg
	// Func is set on a function's name. For a specialisation it is the template's pattern.
	Func *Signature
	// Lambda is set on a closure type's name, and holds the parameters.
	Lambda *Signature
	// Ordinal counts, from 0, the local entities of one function, or the unnamed
	// types of one scope, that would otherwise share this name.
	Ordinal int
	// Namespace marks a namespace, and CLinkage a name that is not mangled.
	Namespace, CLinkage bool

	spelledArgs string
}

// ArgKind is the form of a template argument.
type ArgKind uint8

// The forms of template argument. In a pattern, an argument of any form that
// depends on parameters is a TypeArg holding a Param, Expansion or Opaque.
const (
	NoArg       ArgKind = iota // not yet deduced
	TypeArg                    // Type
	ValueArg                   // the constant Bits, of type Type
	AddressArg                 // the address of Name, of type Type
	TemplateArg                // the template Name
	PackArg                    // Pack
)

// Arg is a template argument.
type Arg struct {
	Kind ArgKind
	Type *Type
	Bits uint64
	Name *Name
	Pack []Arg
}

// Pattern holds the parts of a type that depend on template parameters.
type Pattern struct {
	// Template is what an Applied type applies. It is nil if that is the parameter numbered Type.Len.
	Template *Name
	// Args are an Applied type's arguments, an array's length, or a member pointer's class.
	Args []Arg
}

// Identical reports whether a and b are the same type, qualifiers included.
func Identical(a, b *Type) bool { return a.Quals == b.Quals && Similar(a, b) }

// Similar reports whether a and b are the same type but for their outermost qualifiers.
func Similar(a, b *Type) bool {
	switch {
	case a == b:
		return true
	case a.Kind != b.Kind || a.Len != b.Len || a.Class != b.Class || a.Enum != b.Enum:
		return false
	case (a.Pattern == nil) != (b.Pattern == nil):
		return false
	case a.Pattern != nil && (a.Pattern.Template != b.Pattern.Template || !SameArgs(a.Pattern.Args, b.Pattern.Args)):
		return false
	case a.Kind == Function:
		return Identical(a.Func.Result, b.Func.Result) && a.Func.SameParams(b.Func)
	case a.Kind == Array:
		return Similar(a.Elem, b.Elem)
	}
	return a.Elem == nil || Identical(a.Elem, b.Elem)
}

// SameParams reports whether two signatures could not overload one another.
func (s *Signature) SameParams(other *Signature) bool {
	return s.Variadic == other.Variadic && s.Quals == other.Quals && s.Ref == other.Ref &&
		slices.EqualFunc(s.Params, other.Params, Identical)
}

// SameArgs reports whether two lists of template arguments are equivalent.
func SameArgs(a, b []Arg) bool { return slices.EqualFunc(a, b, Arg.Same) }

// Same reports whether two template arguments are equivalent.
func (a Arg) Same(b Arg) bool {
	if a.Kind != b.Kind || a.Bits != b.Bits || a.Name != b.Name {
		return false
	}
	if a.Kind == PackArg {
		return SameArgs(a.Pack, b.Pack)
	}
	return a.Type == nil || Identical(a.Type, b.Type)
}

// Dependent reports whether t is a pattern.
func (t *Type) Dependent() bool {
	for ; t != nil; t = t.Elem {
		if t.Kind >= Param || t.Pattern != nil {
			return true
		}
		if t.Kind == Function {
			return t.Func.Result.Dependent() || slices.ContainsFunc(t.Func.Params, (*Type).Dependent)
		}
	}
	return false
}

// Dependent reports whether a is a pattern.
func (a Arg) Dependent() bool {
	return a.Type.Dependent() || slices.ContainsFunc(a.Pack, Arg.Dependent)
}
