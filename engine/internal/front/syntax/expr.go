package syntax

import "warpbook/engine/internal/front/token"

// Expr is an expression. *Name is one too.
type Expr interface {
	Node
	expr()
}

// IntLit is an integer literal. Its type follows from the value, the suffix and the base.
type IntLit struct {
	At
	Value    uint64
	Unsigned bool
	Longs    int
	Decimal  bool
}

// FloatLit is a floating literal. Value is already rounded to the literal's type.
type FloatLit struct {
	At
	Value  float64
	Suffix byte // 'f', 'l', 'h' or 0
}

// CharLit is a character literal. A plain '\xff' has the value -1.
type CharLit struct {
	At
	Value int64
	// Kind is Char, WChar, Char16, Char32, or Int for several characters.
	Kind token.Kind
}

// StringLit is one or more adjacent string literals.
type StringLit struct {
	At
	// Value holds the code units in little-endian order, without the final zero.
	Value string
	// Kind is Char, WChar, Char16 or Char32.
	Kind token.Kind
}

// UserLit is a literal with a user-defined suffix, such as 10ms.
type UserLit struct {
	At
	Value  Expr
	Suffix string
	// Digits is how a number was spelled, without its suffix.
	Digits string
}

// BoolLit is true or false.
type BoolLit struct {
	At
	Value bool
}

// Nullptr is nullptr.
type Nullptr struct{ At }

// This is this.
type This struct{ At }

// Paren is (X).
type Paren struct {
	At
	X Expr
}

// Unary applies Plus, Minus, Not, Tilde, Star, Amp, Inc or Dec.
type Unary struct {
	At
	Op      token.Kind
	X       Expr
	Postfix bool
}

// Binary applies any infix operator, including assignments, Comma, DotStar and ArrowStar.
type Binary struct {
	At
	Op   token.Kind
	X, Y Expr
}

// Conditional is Cond ? Then : Else. Then is nil in GNU's Cond ?: Else.
type Conditional struct {
	At
	Cond, Then, Else Expr
}

// Call is Fun(Args), at the position of Fun. Built-ins that take types, such as
// __is_class(T), are Traits instead.
type Call struct {
	At
	Fun  Expr
	Args []Expr
}

// Launch is Kernel<<<Config>>>(Args), at the position of Kernel.
type Launch struct {
	At
	Kernel Expr
	Config []Expr // two to four
	Args   []Expr
}

// Index is X[Index].
type Index struct {
	At
	X, Index Expr
}

// Member is X.Name or X->Name, at the position of the name.
type Member struct {
	At
	X     Expr
	Arrow bool
	Name  *Name
}

// Cast is (Type)X or a named cast. X is an *InitList in a compound literal.
type Cast struct {
	At
	// Kind is StaticCast, DynamicCast, ConstCast, ReinterpretCast, or LParen for C's cast.
	Kind token.Kind
	Type *TypeID
	X    Expr
}

// VectorLit is OpenCL's (float4)(a, b, c, d). With one element it is also a conversion.
type VectorLit struct {
	At
	Type  *TypeID
	Elems []Expr
}

// Construct is Type(x, y) or Type{x, y}.
type Construct struct {
	At
	Type *TypeID
	Init *Init
}

// InitList is {Elems}. An element may be Designated.
type InitList struct {
	At
	Elems []Expr
}

// Designated is .Field = Value or [Index] = Value in an InitList.
type Designated struct {
	At
	Field string
	Index Expr
	Value Expr
	// chained says that Value is a list made from further designators.
	chained bool
}

// Sizeof is sizeof or alignof of X or of Type.
type Sizeof struct {
	At
	Op   token.Kind // Sizeof or Alignof
	X    Expr
	Type *TypeID
}

// SizeofPack is sizeof...(Name).
type SizeofPack struct {
	At
	Name string
}

// Typeid is typeid of X or of Type.
type Typeid struct {
	At
	X    Expr
	Type *TypeID
}

// Noexcept is noexcept(X).
type Noexcept struct {
	At
	X Expr
}

// Trait is a built-in whose operands may be types: any call of a name that starts with
// __is_ or __has_, and __underlying_type, __builtin_va_arg and __builtin_bit_cast.
type Trait struct {
	At
	Name string
	Args []TemplateArg
}

// Offsetof is __builtin_offsetof(Type, Path). Path is a *Name under any Members and Indexes.
type Offsetof struct {
	At
	Type *TypeID
	Path Expr
}

// New is a new-expression. In new T[n], Type is T and Count is n. Init may be nil.
type New struct {
	At
	Global    bool
	Placement []Expr
	Type      *TypeID
	Array     bool
	Count     Expr
	Init      *Init
}

// Delete is delete X or delete[] X.
type Delete struct {
	At
	Global, Array bool
	X             Expr
}

// Throw is throw X. X is nil in a rethrow.
type Throw struct {
	At
	X Expr
}

// Lambda is a lambda expression.
type Lambda struct {
	At
	Default  token.Kind // Assign for [=], Amp for [&], or 0
	Captures []Capture
	Flags    Flags     // Mutable, Constexpr, Device and Host
	Function *Function // never nil
	// Params are those of a generic lambda, written or made from "auto".
	Params []*TemplateParam
	Body   *Block
}

// Capture is one capture. Name is "this" for this (ByRef) and *this (not ByRef).
type Capture struct {
	At
	Name  string
	ByRef bool
	Pack  bool
	Init  *Init
}

// Expansion is X... in a list of arguments or initialisers.
type Expansion struct {
	At
	X Expr
}

// Fold is (Left op ... op Right). One side is nil in a unary fold.
type Fold struct {
	At
	Op          token.Kind
	Left, Right Expr
}

// Requires is "requires (parameters) { requirements }". Function may be nil.
type Requires struct {
	At
	Function *Function
	// WellFormed holds the types and expressions that must be so, and Hold the constraints that must hold after that.
	WellFormed []TemplateArg
	Hold       []Expr
}

// StmtExpr is GNU's ({ ... }), whose value is its last statement's.
type StmtExpr struct {
	At
	Block *Block
}

func (*Name) expr()        {}
func (*IntLit) expr()      {}
func (*FloatLit) expr()    {}
func (*CharLit) expr()     {}
func (*StringLit) expr()   {}
func (*UserLit) expr()     {}
func (*BoolLit) expr()     {}
func (*Nullptr) expr()     {}
func (*This) expr()        {}
func (*Paren) expr()       {}
func (*Unary) expr()       {}
func (*Binary) expr()      {}
func (*Conditional) expr() {}
func (*Call) expr()        {}
func (*Launch) expr()      {}
func (*Index) expr()       {}
func (*Member) expr()      {}
func (*Cast) expr()        {}
func (*VectorLit) expr()   {}
func (*Construct) expr()   {}
func (*InitList) expr()    {}
func (*Designated) expr()  {}
func (*Sizeof) expr()      {}
func (*SizeofPack) expr()  {}
func (*Typeid) expr()      {}
func (*Noexcept) expr()    {}
func (*Trait) expr()       {}
func (*Offsetof) expr()    {}
func (*New) expr()         {}
func (*Delete) expr()      {}
func (*Throw) expr()       {}
func (*Lambda) expr()      {}
func (*Expansion) expr()   {}
func (*Requires) expr()    {}
func (*Fold) expr()        {}
func (*StmtExpr) expr()    {}
