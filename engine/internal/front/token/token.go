// Package token defines the tokens of C++, CUDA and OpenCL C, and cuts text into them.
package token

import "warpbook/engine/source"

// Token is a preprocessing token. Every word is an Ident until the
// preprocessor has finished with it and looks it up in Keywords.
type Token struct {
	// Text is the spelling, without line splices.
	Text  string
	Pos   source.Pos
	Kind  Kind
	Flags Flags
}

// Flags record the white space before a token, which the preprocessor needs.
type Flags uint8

// The flags of a token.
const (
	StartsLine  Flags = 1 << iota
	AfterSpace        // white space or a comment comes first
	NeverExpand       // names a macro, but was met inside that macro's own expansion
	Glued             // the first half of a >>, which the parser sees as two > tokens
)

// End returns the position just after the token.
func (t *Token) End() source.Pos {
	if t.Pos.File == nil {
		return t.Pos
	}
	return t.Pos.File.At(min(int(t.Pos.Offset)+len(t.Text), len(t.Pos.File.Text)))
}

// Kind is the class of a token.
type Kind uint8

// The kinds of token.
const (
	EOF   Kind = iota
	Stray      // a character or an unfinished literal that starts no token
	Ident
	Number
	CharLit
	StringLit
	PragmaUnroll // followed by the count's tokens, if any, and PragmaEnd
	PragmaPack   // followed by the parenthesised argument and PragmaEnd
	PragmaEnd

	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Semicolon
	Comma
	Colon
	ColonColon
	Question
	Ellipsis
	Dot
	DotStar
	Arrow
	ArrowStar
	Hash
	HashHash
	Tilde
	Not
	Inc
	Dec
	Plus
	Minus
	Star
	Slash
	Percent
	Amp
	Pipe
	Caret
	Shl
	Shr
	AndAnd
	OrOr
	Eq
	NotEq
	Less
	Greater
	LessEq
	GreaterEq
	Spaceship
	Assign
	PlusAssign // the compound assignments follow the order of Plus to Shr
	MinusAssign
	StarAssign
	SlashAssign
	PercentAssign
	AmpAssign
	PipeAssign
	CaretAssign
	ShlAssign
	ShrAssign

	Alignas
	Alignof
	Asm
	Auto
	Bool
	Break
	Case
	Catch
	Char
	Char16
	Char32
	Class
	Const
	ConstCast
	Constexpr
	Continue
	Decltype
	Default
	Delete
	Do
	Double
	DynamicCast
	Else
	Enum
	Explicit
	Extern
	False
	Float
	For
	Friend
	Goto
	If
	Inline
	Int
	Int128
	Long
	Mutable
	Namespace
	New
	Noexcept
	Nullptr
	Operator
	Private
	Protected
	Public
	Register
	ReinterpretCast
	Return
	Short
	Signed
	Sizeof
	Static
	StaticAssert
	StaticCast
	Struct
	Switch
	Template
	This
	ThreadLocal
	Throw
	True
	Try
	Typedef
	Typeid
	Typename
	Union
	Unsigned
	Using
	Virtual
	Void
	Volatile
	WChar
	While

	Attribute
	Declspec
	Extension
	Restrict
	Typeof

	Kernel // __global__, and OpenCL's __kernel
	Device
	Host
	Shared
	Constant
	Managed
	ForceInline
	NoInline
	GridConstant
	Align
	LaunchBounds
	MaxNReg
	ClusterDims

	GlobalSpace // OpenCL's address spaces
	LocalSpace
	ConstantSpace
	PrivateSpace

	kindCount
)

// IsKeyword reports whether k is a reserved word.
func (k Kind) IsKeyword() bool { return k >= Alignas }

// IsFundamental reports whether k is one of the words that fundamental types are made of.
func (k Kind) IsFundamental() bool {
	switch k {
	case Void, Bool, Char, WChar, Char16, Char32, Short,
		Int, Long, Int128, Float, Double, Signed, Unsigned:
		return true
	}
	return false
}

// IsAssignment reports whether k is = or a compound assignment.
func (k Kind) IsAssignment() bool { return Assign <= k && k <= ShrAssign }

// WithoutAssign returns the binary operator of a compound assignment: Plus for PlusAssign.
func (k Kind) WithoutAssign() Kind { return k - PlusAssign + Plus }

// Precedence returns how tightly k binds as a binary operator, from 1 for || upwards, or 0.
func (k Kind) Precedence() int { return int(precedences[k]) }

// String returns the spelling of a punctuator or keyword, or else a description.
func (k Kind) String() string { return spellings[k] }

var precedences = [kindCount]uint8{
	OrOr: 1, AndAnd: 2, Pipe: 3, Caret: 4, Amp: 5, Eq: 6, NotEq: 6,
	Less: 7, Greater: 7, LessEq: 7, GreaterEq: 7, Spaceship: 8, Shl: 9, Shr: 9,
	Plus: 10, Minus: 10, Star: 11, Slash: 11, Percent: 11, DotStar: 12, ArrowStar: 12,
}

var spellings = [kindCount]string{
	EOF: "end of input", Stray: "stray character", Ident: "name", Number: "number",
	CharLit: "character", StringLit: "string",
	PragmaUnroll: "#pragma unroll", PragmaPack: "#pragma pack", PragmaEnd: "end of #pragma",

	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}",
	Semicolon: ";", Comma: ",", Colon: ":", ColonColon: "::", Question: "?", Ellipsis: "...",
	Dot: ".", DotStar: ".*", Arrow: "->", ArrowStar: "->*", Hash: "#", HashHash: "##",
	Tilde: "~", Not: "!", Inc: "++", Dec: "--",
	Plus: "+", Minus: "-", Star: "*", Slash: "/", Percent: "%", Amp: "&", Pipe: "|", Caret: "^",
	Shl: "<<", Shr: ">>", AndAnd: "&&", OrOr: "||",
	Eq: "==", NotEq: "!=", Less: "<", Greater: ">", LessEq: "<=", GreaterEq: ">=", Spaceship: "<=>",
	Assign: "=", PlusAssign: "+=", MinusAssign: "-=", StarAssign: "*=", SlashAssign: "/=",
	PercentAssign: "%=", AmpAssign: "&=", PipeAssign: "|=", CaretAssign: "^=", ShlAssign: "<<=", ShrAssign: ">>=",

	Alignas: "alignas", Alignof: "alignof", Asm: "asm", Auto: "auto", Bool: "bool", Break: "break",
	Case: "case", Catch: "catch", Char: "char", Char16: "char16_t", Char32: "char32_t", Class: "class",
	Const: "const", ConstCast: "const_cast", Constexpr: "constexpr", Continue: "continue",
	Decltype: "decltype", Default: "default", Delete: "delete", Do: "do", Double: "double",
	DynamicCast: "dynamic_cast", Else: "else", Enum: "enum", Explicit: "explicit", Extern: "extern",
	False: "false", Float: "float", For: "for", Friend: "friend", Goto: "goto", If: "if",
	Inline: "inline", Int: "int", Int128: "__int128", Long: "long", Mutable: "mutable",
	Namespace: "namespace", New: "new", Noexcept: "noexcept", Nullptr: "nullptr", Operator: "operator",
	Private: "private", Protected: "protected", Public: "public", Register: "register",
	ReinterpretCast: "reinterpret_cast", Return: "return", Short: "short", Signed: "signed",
	Sizeof: "sizeof", Static: "static", StaticAssert: "static_assert", StaticCast: "static_cast",
	Struct: "struct", Switch: "switch", Template: "template", This: "this", ThreadLocal: "thread_local",
	Throw: "throw", True: "true", Try: "try", Typedef: "typedef", Typeid: "typeid", Typename: "typename",
	Union: "union", Unsigned: "unsigned", Using: "using", Virtual: "virtual", Void: "void",
	Volatile: "volatile", WChar: "wchar_t", While: "while",

	Attribute: "__attribute__", Declspec: "__declspec", Extension: "__extension__",
	Restrict: "__restrict__", Typeof: "__typeof__",

	Kernel: "__global__", Device: "__device__", Host: "__host__", Shared: "__shared__",
	Constant: "__constant__", Managed: "__managed__", ForceInline: "__forceinline__",
	NoInline: "__noinline__", GridConstant: "__grid_constant__", Align: "__align__",
	LaunchBounds: "__launch_bounds__", MaxNReg: "__maxnreg__", ClusterDims: "__cluster_dims__",

	GlobalSpace: "__global", LocalSpace: "__local", ConstantSpace: "__constant", PrivateSpace: "__private",
}
