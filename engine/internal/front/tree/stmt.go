package tree

import "warpbook/engine/source"

// Stmt is a statement. Each expression that a statement holds is a full
// expression: its temporaries end with it.
type Stmt interface {
	Node
	stmt()
}

// At is embedded in every statement.
type At struct{ Pos source.Pos }

// Position implements Node.
func (a At) Position() source.Pos { return a.Pos }

func (At) stmt() {}

// Block is a scope.
type Block struct {
	At
	Stmts []Stmt
	End   source.Pos
}

// ExprStmt evaluates X, which is not a composite value, and ignores it.
type ExprStmt struct {
	At
	X Expr
}

// Decl brings a variable into scope. Only an Automatic one may have an Init.
type Decl struct {
	At
	Var  *Var
	Init Expr
}

// Defer evaluates X whenever control later leaves the enclosing Block, newest first.
// With OnlyUnwinding it does so only when an exception leaves it.
type Defer struct {
	At
	X             Expr
	OnlyUnwinding bool
}

// If tests a bool. Else may be nil.
type If struct {
	At
	Cond       Expr
	Then, Else *Block
}

// Loop repeats Body and then Post while the bool Cond holds. Either may be nil. With
// TestLast it is a do-while. A for loop's first statement is in an enclosing Block.
type Loop struct {
	At
	Cond, Post Expr
	Body       *Block
	TestLast   bool
	Unroll     *Unroll
}

// Unroll is a #pragma unroll. Count is 0 if it asks for full unrolling.
type Unroll struct {
	Pos   source.Pos
	Count int
}

// Switch jumps to the label in Body that matches the promoted integer Tag. Default may be nil.
type Switch struct {
	At
	Tag     Expr
	Cases   []Case
	Default *Label
	Body    *Block
}

// Case is one value of a Switch, in the form of Const.Bits.
type Case struct {
	Value uint64
	Label *Label
}

// Label marks a point to jump to, among the statements of the block In.
type Label struct {
	At
	Name string
	In   *Block
}

// Goto jumps to a label. It never jumps past a Defer into that Defer's scope.
type Goto struct {
	At
	Label *Label
}

// Break leaves the innermost Loop or Switch.
type Break struct{ At }

// Continue goes on with the innermost Loop's Post, or its Cond.
type Continue struct{ At }

// Return initialises the result with X, which is nil or void if there is none, and leaves.
type Return struct {
	At
	X Expr
}

// Try runs Body, and runs Handler only if Body unwinds, which ends the unwinding.
type Try struct {
	At
	Body, Handler *Block
}

// Asm is inline PTX. Outputs are places and Inputs are scalar values.
type Asm struct {
	At
	Text            string
	Outputs, Inputs []AsmOperand
}

// AsmOperand is an operand with its constraint, such as "=r".
type AsmOperand struct {
	Constraint string
	X          Expr
}
