// Package mir is machine code: what the hardware would run for a function of
// the IR, in registers that are first virtual and then physical.
//
// An instruction keeps the IR value that it computes, so an operation has one
// meaning throughout. Executable turns the finished code, in its scheduled order
// and with its spills, back into IR for the executors.
package mir

import (
	"slices"

	"warpbook/engine/internal/back/predicate"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// Func is the machine code of a function.
type Func struct {
	IR *ir.Func
	// Blocks is in the order of IR.Blocks, until Executable divides those.
	Blocks []*Block
	// Regs is indexed by ID.
	Regs []*Reg
}

// Block is the code of one block of the IR. It has no phis: their arguments
// share a register, or are moved to one.
type Block struct {
	IR           *ir.Block
	Index        int
	Instrs       []*Instr
	Preds, Succs []*Block
	// Weight guesses how often the block runs for each run of the function.
	Weight float64
	// Pieces is set by Executable.
	Pieces []Piece
}

// Class is a register file.
type Class uint8

// The classes. Spill slots are allocated as one more file.
const (
	General Class = iota
	Predicate
	Uniform
	Slot
	NumClasses
)

// Reg is one register, or an aligned pair.
type Reg struct {
	ID    int
	Class Class
	Words int
	// Number is the first physical register, once assigned.
	Number int
	// Base is the variable into which a one-word pointer is an offset.
	Base *ir.Var
	// Alike says that the whole warp writes it, with one value.
	Alike bool
}

// NewReg returns a fresh virtual register.
func (f *Func) NewReg(class Class, words int) *Reg {
	r := &Reg{ID: len(f.Regs), Class: class, Words: words}
	f.Regs = append(f.Regs, r)
	return r
}

// Like returns a fresh register of a class that can hold what r does.
func (f *Func) Like(r *Reg, class Class) *Reg {
	like := f.NewReg(class, r.Words)
	like.Base = r.Base
	return like
}

// Load returns how many general registers r takes.
func (r *Reg) Load() int {
	if r == nil || r.Class != General {
		return 0
	}
	return r.Words
}

// Operand is a value and the register that holds it. Reg is nil for an
// immediate or a word of a constant bank.
type Operand struct {
	Value *ir.Value
	Reg   *Reg
}

// Kind says why an instruction exists.
type Kind uint8

// The kinds.
const (
	// Compute performs Value, along with any arguments folded into it.
	Compute Kind = iota
	// Ghost has no operands and no cost: Value is folded into its users, or serves a check.
	Ghost
	// Move, Spill and Reload copy Uses[0] to Defs[0].
	Move
	Spill
	Reload
)

// Instr is one operation, which the hardware may need several instructions for.
type Instr struct {
	Kind Kind
	// Value is nil for a Move, and until Executable for a Spill or Reload.
	Value      *ir.Value
	Pos        source.Pos
	Defs, Uses []Operand
	// Scratch holds the registers that the operation needs only while it runs.
	Scratch []*Reg
	// Guard has no Condition unless the instruction is predicated. The last of
	// a Compute's Uses is then the predicate, which holds that or its inverse.
	Guard predicate.Guard
	Form
}

// Form is the hardware's instructions for an operation.
type Form struct {
	// Steps is empty for what costs nothing. The first names the operation.
	Steps []Step
	// Depth is how many of its instructions lie on the longest dependent chain.
	Depth int
}

// Step is Count instructions on one pipe.
type Step struct {
	Mnemonic string
	Pipe     Pipe
	Count    int
}

// Single returns the form of count independent instructions.
func Single(mnemonic string, pipe Pipe, count int) Form {
	return Form{[]Step{{mnemonic, pipe, count}}, 1}
}

// Len returns how many instructions the hardware issues.
func (f Form) Len() int {
	n := 0
	for _, step := range f.Steps {
		n += step.Count
	}
	return n
}

// Runs reports whether any of its instructions runs on a pipe.
func (f Form) Runs(pipe Pipe) bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Pipe == pipe })
}

// Pipe is the unit that runs an instruction.
type Pipe uint8

// The pipes.
const (
	ALU      Pipe = iota // integer addition, logic, shifts, comparisons, selects
	FP32                 // also moves, which the compiler spreads over idle pipes
	Multiply             // integer multiplication
	FP64
	Special   // transcendentals, conversions and bit counts
	Memory    // loads, stores, atomics and shuffles
	Constants // indexed constant loads and special registers
	Scalar    // the uniform datapath
	Control   // branches and barriers
	NumPipes
)

var pipeNames = [NumPipes]string{"ALU", "FP32", "multiply", "FP64", "special function", "load/store", "constant", "uniform", "control"}

func (p Pipe) String() string { return pipeNames[p] }

// NewMove returns an instruction that copies a value into a register.
func NewMove(to *Reg, from Operand, pos source.Pos) *Instr {
	form := Single("MOV", FP32, to.Words)
	switch {
	case from.Value.Op == ir.OpUndef:
		form = Form{}
	case to.Class == Predicate:
		form = Single("PLOP3", ALU, 1)
	case to.Class != General:
		form = Single("UMOV", Scalar, 1)
	}
	return &Instr{Kind: Move, Pos: pos, Defs: []Operand{{from.Value, to}}, Uses: []Operand{from}, Form: form}
}

// Is reports whether the instruction performs an operation with any of the traits.
func (in *Instr) Is(traits ir.Trait) bool { return in.Value != nil && in.Value.Op.Is(traits) }

// Sources returns the instruction's Uses, without the predicate of its guard.
func (in *Instr) Sources() []Operand {
	if in.Kind == Compute && in.Guard.Condition != nil {
		return in.Uses[:len(in.Uses)-1]
	}
	return in.Uses
}

// Vector returns the operands that must sit in consecutive registers, if any.
func (in *Instr) Vector() []Operand {
	switch {
	case in.Kind != Compute || in.Value.Count < 2:
		return nil
	case in.Value.Op == ir.OpLoad:
		return in.Defs
	default:
		return in.Sources()[1:]
	}
}

// Instrs yields every instruction, in order.
func (f *Func) Instrs(yield func(*Instr) bool) {
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			if !yield(in) {
				return
			}
		}
	}
}
