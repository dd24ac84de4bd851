// Package syntax parses C++17 and C++20, with CUDA's and OpenCL's additions, into an untyped tree.
//
// The tree is never changed after parsing, so a template's tree can be checked
// once for each instantiation.
//
// The parser tells types from values with a light table of names. It cannot see
// through template instantiation, so where the grammar allows both and the table
// does not know, a name is parsed as a *Name expression. The checker must
// therefore accept a *Name that turns out to be a type in three places: as a
// template argument, as the callee of a Call, and inside sizeof( ).
package syntax

import (
	"strings"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// Node is any part of the tree.
type Node interface {
	// Position is where a message about the node should point.
	Position() source.Pos
}

// At is embedded in every node. For an operator's node it is the operator's
// position, for a declarator its name's, and otherwise the first token's.
type At struct{ Pos source.Pos }

// Position implements Node.
func (a At) Position() source.Pos { return a.Pos }

// Name is a possibly qualified name, such as ::std::vector<int>::size. It serves
// as an expression and as a type specifier. Its position is its last segment's.
type Name struct {
	Global    bool // starts with ::
	Qualifier []Segment
	Segment
}

// Qualified reports whether the name contains ::.
func (n *Name) Qualified() bool { return n.Global || len(n.Qualifier) > 0 }

// String spells the name without template arguments.
func (n *Name) String() string {
	var b strings.Builder
	if n.Global {
		b.WriteString("::")
	}
	for _, s := range n.Qualifier {
		b.WriteString(s.Ident + "::")
	}
	return b.String() + n.Ident
}

// Segment is the part of a name between two ::.
type Segment struct {
	At
	Kind SegmentKind
	// Ident is a key for lookup: "x", "~T", "operator+", "operator()", "operator[]",
	// "operator new[]", `operator""_km`, and plain "operator" for a conversion.
	Ident string
	// Op is an OperatorName's token: LParen for (), LBracket for [], New also for new[].
	Op token.Kind
	// Type is the target of a ConversionName.
	Type *TypeID
	// Decltype is set for a DecltypeName.
	Decltype *Decltype
	// HasArgs tells f<> from f.
	HasArgs bool
	Args    []TemplateArg
}

// SegmentKind tells the forms of unqualified-id apart.
type SegmentKind uint8

// The forms of a segment. A constructor's name is a plain Identifier whose
// declaration has no type specifier.
const (
	Identifier SegmentKind = iota
	DestructorName
	OperatorName
	ConversionName
	LiteralOperatorName
	DecltypeName
)

// TemplateArg holds either a Type or an Expr. A template's own name, passed to a
// template template parameter, is a Type.
type TemplateArg struct {
	Type *TypeID
	Expr Expr
	Pack bool // followed by ...
}

// Node returns the type or the expression.
func (a TemplateArg) Node() Node {
	if a.Type != nil {
		return a.Type
	}
	return a.Expr
}

// Position implements Node.
func (a TemplateArg) Position() source.Pos { return a.Node().Position() }

// Attribute is an attribute in any spelling. Names lose their surrounding
// underscores and any gnu::, so __attribute__((__aligned__(8))), alignas(8) and
// __align__(8) are all "aligned". Others are "launch_bounds", "maxnreg", "packed",
// "deprecated", "noreturn", "warpbook::op" and "warpbook::builtin". alignas(T) has
// alignof(T) as its argument. Only attributes that we know keep their arguments.
type Attribute struct {
	At
	Name string
	Args []Expr
}

// Attributes is the list that belongs to one declaration.
type Attributes []*Attribute

// Find returns the first attribute with the name, or nil.
func (list Attributes) Find(name string) *Attribute {
	for _, a := range list {
		if a.Name == name {
			return a
		}
	}
	return nil
}
