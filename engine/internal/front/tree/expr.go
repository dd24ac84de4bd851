package tree

import (
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// Expr is an expression, of one of three sorts.
//
//   - A place (a glvalue) has an address. Only Load, Assign and Update touch its content.
//   - A scalar value is a number or an address.
//   - A composite value (class, array or vector) is a recipe for initialising an
//     object, which its consumer supplies. Only Load, Zero, Aggregate, Construct, Call,
//     Conditional, Comma and StmtExpr can be one, and it is never discarded.
//
// Operands are evaluated in the order of their fields, except where noted.
type Expr interface {
	Node
	// Type is a place's type with its qualifiers, or a value's without.
	Type() *types.Type
	IsPlace() bool
}

// Node is an expression or a statement.
type Node interface{ Position() source.Pos }

// Typed is embedded in every expression.
type Typed struct {
	Pos   source.Pos
	T     *types.Type
	Place bool
}

// Position implements Node.
func (t *Typed) Position() source.Pos { return t.Pos }

// Type implements Expr.
func (t *Typed) Type() *types.Type { return t.T }

// IsPlace implements Expr.
func (t *Typed) IsPlace() bool { return t.Place }

// Const is a scalar constant. An integer is extended to 64 bits as its type's
// sign requires; a float is its IEEE bits (32 for float, 64 for double and long
// double). With the type void it does nothing.
type Const struct {
	Typed
	Bits uint64
}

// VarRef is the place of a variable. A string literal is an unnamed EachSide variable.
type VarRef struct {
	Typed
	Var *Var
}

// FuncAddr is a pointer to a function.
type FuncAddr struct {
	Typed
	Func *Func
}

// Temp is the place of an Automatic temporary, which Init (if any) initialises.
// Later expressions may name Var. If the Temp was evaluated, Cleanup (if any) runs at the
// end of the full expression, or, if Extended, of the enclosing Block: newest first.
type Temp struct {
	Typed
	Var           *Var
	Init, Cleanup Expr
	Extended      bool
}

// Deref is the place that the pointer or reference X points at.
type Deref struct {
	Typed
	X Expr
}

// Member is a field of the place X. If it is a bit-field, it is used only by Load,
// Assign, Update and Init; or is the result of one, or of a Comma, that is.
type Member struct {
	Typed
	X     Expr
	Field *types.Field
}

// View is the place Offset bytes after the place X, seen as another type: a base
// or derived class, other qualifiers, or a reinterpretation.
type View struct {
	Typed
	X      Expr
	Offset int64
}

// Index is an element's place. X is the place of an array or vector, or a pointer
// value. Index is a long.
type Index struct {
	Typed
	X, Index Expr
}

// Load reads the place X. For a composite it copies the bytes.
type Load struct {
	Typed
	X Expr
}

// Addr is the address of the place X. It also binds references and decays arrays.
type Addr struct {
	Typed
	X Expr
}

// Convert converts the scalar X as C does, between any two of integer, enumeration,
// floating and address types. To bool it compares with zero. To void it evaluates X,
// which may then be a place, and ignores it.
type Convert struct {
	Typed
	X Expr
}

// Op is an operator on scalars.
type Op uint8

// The operators.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Eq
	Ne
	Lt
	Gt
	Le
	Ge
	LogicalAnd // of bools; evaluates Y only if need be
	LogicalOr
	Neg
	Complement
	Not // of a bool
)

// IsComparison reports whether op is one of Eq to Ge.
func (op Op) IsComparison() bool { return Eq <= op && op <= Ge }

// Unary applies Neg, Complement or Not to a value of the result's type.
type Unary struct {
	Typed
	Op Op
	X  Expr
}

// Binary applies an operator to two values of one promoted type; only a shift's count
// may have another. Comparisons also take addresses and small types, and give a bool.
type Binary struct {
	Typed
	Op   Op
	X, Y Expr
}

// PointerAdd is the pointer X moved by Count elements. Count is a long.
type PointerAdd struct {
	Typed
	X, Count Expr
}

// PointerDiff is the number of elements from pointer Y to pointer X, as a long.
type PointerDiff struct {
	Typed
	X, Y Expr
}

// Assign evaluates Value and then Target, stores, and is the place Target. A composite
// Value is always a Load, of which only the first Size bytes are copied.
type Assign struct {
	Typed
	Value, Target Expr
	Size          int64
}

// Update is a compound assignment, ++ or --. It evaluates Value and Target, converts
// Target's content to Via, applies Op, converts back and stores. If Via is a pointer,
// Op is Add and Value counts elements, as in PointerAdd. The result is the place
// Target or, if Postfix, the old value.
type Update struct {
	Typed
	Op            Op
	Value, Target Expr
	Via           *types.Type
	Postfix       bool
}

// Init evaluates the place Target and initialises it with Value. It is void.
type Init struct {
	Typed
	Target, Value Expr
}

// Conditional evaluates Then or Else, which have its own sort and type, or else never return.
type Conditional struct {
	Typed
	Cond, Then, Else Expr
}

// Comma evaluates and ignores X, which is not a composite value, and then is Y.
type Comma struct {
	Typed
	X, Y Expr
}

// Call calls Func or, if that is nil, the function that Pointer points at. Args match
// Func.Params; a composite one initialises the callee's own copy. The arguments
// of a variadic call are already in slots, whose address comes last. A call is never a place.
// The order of the arguments is open where C++ leaves it so.
type Call struct {
	Typed
	Func    *Func
	Pointer Expr
	Args    []Expr
}

// Launch starts Kernel or, if that is nil, the kernel that Pointer points at. It first
// evaluates Configure, the call that takes what stands in <<< >>>, and then Args.
type Launch struct {
	Typed
	Configure Expr
	Kernel    *Func
	Pointer   Expr
	Args      []Expr
}

// Zero is a composite value whose bytes are all zero.
type Zero struct{ Typed }

// Construct is a class value: it clears the object if ZeroFirst, and calls Ctor with the
// object's address followed by Args. If Listed, they stood in braces, which fixes their order.
type Construct struct {
	Typed
	ZeroFirst, Listed bool
	Ctor              *Func
	Args              []Expr
	// Table, if set, is stored in the object's first word just before the call.
	Table Expr
}

// Aggregate is a composite value given part by part. It clears the object if
// ZeroFirst, stores the object's address in Self (an Automatic pointer, if there is
// one), and initialises Parts in order. What is not mentioned stays as it is.
type Aggregate struct {
	Typed
	ZeroFirst bool
	Self      *Var
	Parts     []Part
}

// Part initialises the subobject at Offset, which has Value's type. Field is set if it
// is a field, perhaps a bit-field. With Count > 1, Value is evaluated for each of that
// many consecutive elements.
type Part struct {
	Offset int64
	Field  *types.Field
	Count  int64
	Value  Expr
	// Destructor, if set, destroys what has been made of the part when a later value unwinds.
	Destructor *Func
}

// Guard evaluates and ignores X. Only if that unwinds does it evaluate Undo. It is void.
type Guard struct {
	Typed
	X, Undo Expr
}

// StmtExpr runs Block and then, still inside its scope, evaluates Result, which may be nil.
type StmtExpr struct {
	Typed
	Block  *Block
	Result Expr
}

// Unwind leaves through all enclosing cleanups, and callers, to the nearest Try. The
// exception itself is kept by library code. Unwind is void and never returns.
type Unwind struct{ Typed }
