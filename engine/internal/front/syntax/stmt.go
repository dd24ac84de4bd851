package syntax

import "warpbook/engine/source"

// Stmt is a statement. An empty statement is an empty *Block.
type Stmt interface {
	Node
	stmt()
}

// Block is { Stmts }.
type Block struct {
	At
	Stmts []Stmt
	End   source.Pos
}

// ExprStmt is "X;".
type ExprStmt struct {
	At
	X Expr
}

// DeclStmt is a declaration in a block.
type DeclStmt struct {
	At
	Decl Decl
}

// Condition is an expression or the declaration of one variable.
type Condition struct {
	X    Expr
	Decl *SimpleDecl
}

// If is an if statement. Init and Else may be nil.
type If struct {
	At
	Constexpr  bool
	Init       Stmt
	Cond       Condition
	Then, Else Stmt
}

// Switch is a switch statement. Init may be nil.
type Switch struct {
	At
	Init Stmt
	Cond Condition
	Body Stmt
}

// Case is "case Value:", or "default:" if Value is nil. Last ends GNU's range "case a ... b:".
type Case struct {
	At
	Value, Last Expr
	Body        Stmt
}

// Unroll is the #pragma unroll before a loop. Count is nil if it asks for full unrolling.
type Unroll struct {
	At
	Count Expr
}

// For is a for loop or, with only Cond, a while loop. Any part but Body may be nil.
type For struct {
	At
	Unroll *Unroll
	Init   Stmt
	Cond   Condition
	Post   Expr
	Body   Stmt
}

// RangeFor is "for (Decl : Range) Body".
type RangeFor struct {
	At
	Unroll *Unroll
	Decl   *SimpleDecl
	Range  Expr
	Body   Stmt
}

// DoWhile is "do Body while (Cond);".
type DoWhile struct {
	At
	Unroll *Unroll
	Body   Stmt
	Cond   Expr
}

// Break is "break;".
type Break struct{ At }

// Continue is "continue;".
type Continue struct{ At }

// Return is "return X;". X may be nil or an *InitList.
type Return struct {
	At
	X Expr
}

// Goto is "goto Label;".
type Goto struct {
	At
	Label string
}

// Labeled is "Label: Body".
type Labeled struct {
	At
	Label string
	Body  Stmt
}

// Try is a try block with its handlers.
type Try struct {
	At
	Body     *Block
	Handlers []Handler
}

// Handler is "catch (Param) Body". Param is nil in catch (...).
type Handler struct {
	At
	Param *Param
	Body  *Block
}

// Asm is a statement of inline PTX.
type Asm struct {
	At
	Text            string
	Outputs, Inputs []AsmOperand
}

// AsmOperand is "Constraint"(X).
type AsmOperand struct {
	Constraint string
	X          Expr
}

func (*Block) stmt()    {}
func (*ExprStmt) stmt() {}
func (*DeclStmt) stmt() {}
func (*If) stmt()       {}
func (*Switch) stmt()   {}
func (*Case) stmt()     {}
func (*For) stmt()      {}
func (*RangeFor) stmt() {}
func (*DoWhile) stmt()  {}
func (*Break) stmt()    {}
func (*Continue) stmt() {}
func (*Return) stmt()   {}
func (*Goto) stmt()     {}
func (*Labeled) stmt()  {}
func (*Try) stmt()      {}
func (*Asm) stmt()      {}
