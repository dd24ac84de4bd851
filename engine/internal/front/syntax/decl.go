package syntax

import "warpbook/engine/internal/front/token"

// Decl is a declaration in a namespace, a class or a block.
type Decl interface {
	Node
	decl()
}

// SimpleDecl declares variables, fields, typedefs and functions, or, with no
// declarators, only a class or enumeration. A function definition is a SimpleDecl
// with one declarator, which has a Body.
type SimpleDecl struct {
	Specifiers
	Declarators []*Declarator
}

// Declarator is one declared name, with the rest of its type and its initialiser or body.
type Declarator struct {
	At
	// Name is nil for an unnamed bit-field and for structured bindings.
	Name *Name
	// Bindings are the names of a structured binding.
	Bindings []*Name
	Derived  []Derivation
	Attrs    Attributes
	BitWidth Expr
	Init     *Init

	Body                     *Body
	Pure, Defaulted, Deleted bool
	Override, Final          bool
}

// Function returns the parameter list if the declarator is written as a function's, or else nil.
func (d *Declarator) Function() *Function {
	if len(d.Derived) == 0 {
		return nil
	}
	f, _ := d.Derived[len(d.Derived)-1].(*Function)
	return f
}

// Init is an initialiser. With Parens, Args are the arguments; otherwise there is
// exactly one, which for Braces is an *InitList.
type Init struct {
	At
	Style InitStyle
	Args  []Expr
}

// InitStyle is how an initialiser is written.
type InitStyle uint8

// The styles of initialiser.
const (
	Equals InitStyle = iota // = x, and = {x}
	Parens                  // (x, y)
	Braces                  // {x, y}
)

// Definition is a parsed function body.
type Definition struct {
	Inits []MemberInit
	Block *Block
	// Handlers are those of a function-try-block.
	Handlers []Handler
}

// MemberInit initialises a base or field in a constructor.
type MemberInit struct {
	Name *Name
	Init *Init
	Pack bool
}

// TemplateDecl is template<Params> Decl. No parameters mean an explicit
// specialisation. A member template defined outside its class template nests two.
type TemplateDecl struct {
	At
	Params []*TemplateParam
	Decl   Decl
}

// TemplateParam is a type parameter, unless Value or IsTemplate says otherwise.
type TemplateParam struct {
	At
	Name string // may be empty
	Pack bool
	// Value is the type of a non-type parameter.
	Value *TypeID
	// IsTemplate marks a template template parameter, whose own parameters are Params.
	IsTemplate bool
	Params     []*TemplateParam
	Default    *TemplateArg
	// Requires is the parameter's concept, applied to it. The last parameter also holds the clause that follows the list.
	Requires Expr
}

// Concept is "concept Name = X;", inside a TemplateDecl.
type Concept struct {
	At
	Name string
	X    Expr
}

// Instantiation is an explicit instantiation: "template void k<8>(int*);".
type Instantiation struct {
	At
	Extern bool
	Decl   *SimpleDecl
}

// DeductionGuide is "Name(params) -> Result;". The result is in Function.
type DeductionGuide struct {
	At
	Name     string
	Function *Function
}

// Namespace is a namespace definition. "namespace a::b" nests two.
type Namespace struct {
	At
	Name   string // empty if anonymous
	Inline bool
	Decls  []Decl
}

// NamespaceAlias is "namespace Name = Target;".
type NamespaceAlias struct {
	At
	Name   string
	Target *Name
}

// UsingDirective is "using namespace Namespace;".
type UsingDirective struct {
	At
	Namespace *Name
	// Enum marks "using enum", whose name is an enumeration's.
	Enum bool
}

// UsingDecl is "using a::b, c::d;". It also inherits constructors.
type UsingDecl struct {
	At
	Names []*Name
	Pack  bool // the last name is followed by ...
}

// Alias is "using Name = Type;".
type Alias struct {
	At
	Name string
	Type *TypeID
}

// Linkage is extern "C" or extern "C++". Without braces, its one declaration is also extern.
type Linkage struct {
	At
	C      bool
	Braced bool
	Decls  []Decl
}

// StaticAssert is static_assert(Cond, Message).
type StaticAssert struct {
	At
	Cond    Expr
	Message string
}

// Access is a label such as "public:".
type Access struct {
	At
	Kind token.Kind
}

func (*SimpleDecl) decl()     {}
func (*Concept) decl()        {}
func (*Lazy) decl()           {}
func (*TemplateDecl) decl()   {}
func (*Instantiation) decl()  {}
func (*DeductionGuide) decl() {}
func (*Namespace) decl()      {}
func (*NamespaceAlias) decl() {}
func (*UsingDirective) decl() {}
func (*UsingDecl) decl()      {}
func (*Alias) decl()          {}
func (*Linkage) decl()        {}
func (*StaticAssert) decl()   {}
func (*Access) decl()         {}

// File is a translation unit, with the built-in headers' declarations first.
type File struct {
	Language token.Language
	Decls    []Decl
}
