// Package lir is the low-level form between the IR and a processor's own code:
// a list of instructions on any number of scalar and vector registers.
//
// A register may be assigned more than once. Each has a home in memory, and the
// processor's registers act as a cache of those homes, which Allocate manages.
//
// lir.go and op.go define the form. Allocate sinks loads (sink.go), finds lives and homes
// (live.go), and then emits in one pass (allocate.go, edges.go). state.go lays out suspended code.
package lir

import (
	"slices"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
)

// Reg is a register. Zero stands for none.
type Reg int32

// Two registers are always at hand.
const (
	Frame   Reg = 1 // the address of the running function's frame
	Context Reg = 2 // the address of what all frames of one core share
)

// Every frame begins with these words.
const (
	ResumeOffset   = 0 // where a suspended frame goes on, or where a called one returns to
	CallSiteOffset = 8
	HeaderBytes    = 16
)

// Class tells the two kinds of register apart.
type Class uint8

// The classes.
const (
	Scalar Class = iota
	Vector
)

// Label names a place in the code of a Unit. Zero stands for none.
type Label int32

// Instr is an instruction.
type Instr struct {
	Op          Op
	Size, Scale uint8
	Cond        Cond
	cold        bool
	Dst         Reg
	Args        [3]Reg
	Disp        int32
	Label       Label
	Imm         int64
}

// Mem is the address Base + Index*Scale + Disp.
type Mem struct {
	Base, Index Reg
	Scale       uint8
	Disp        int32
}

// At returns the address base + disp.
func At(base Reg, disp int) Mem { return Mem{Base: base, Disp: int32(disp)} }

// Plus returns the address n bytes further on.
func (m Mem) Plus(n int) Mem {
	m.Disp += int32(n)
	return m
}

// Copy is one of the moves of a jump.
type Copy struct{ To, From Reg }

// Unit holds what functions that are assembled together share.
type Unit struct {
	// VectorBytes is the size of a vector register.
	VectorBytes int

	// constants gives the offset of each from the context. Together they take poolBytes below it.
	constants map[string]int
	poolBytes int
	labels    Label
}

// NewLabel returns a label that is not yet bound.
func (u *Unit) NewLabel() Label {
	u.labels++
	return u.labels
}

// Pool returns the constants, which must be put just below the context.
func (u *Unit) Pool() []byte {
	pool := make([]byte, u.poolBytes)
	for constant, offset := range u.constants {
		copy(pool[len(pool)+offset:], constant)
	}
	return pool
}

// Table returns the address of some constant data.
func (u *Unit) Table(data []byte) Mem {
	offset, ok := u.constants[string(data)]
	if !ok {
		if u.constants == nil {
			u.constants = map[string]int{}
		}
		u.poolBytes += int(ir.AlignUp(int64(len(data)), int64(u.VectorBytes)))
		offset = -u.poolBytes
		u.constants[string(data)] = offset
	}
	return At(Context, offset)
}

type register struct {
	class Class
	// fixed marks a register that is never assigned, and whose home is given.
	fixed bool
	// merged marks one that collects its lanes over the turns of a loop.
	merged bool
	home   Place
}

type loop struct {
	start, end int32
	tangled    bool
}

// Func is a function being built.
type Func struct {
	*Unit
	// Cold marks what is emitted as rarely run, which is then kept out of the way.
	// Control must not fall from hot code into cold, nor back.
	Cold bool

	code       []Instr
	regs       []register
	copies     [][]Copy
	loops      []loop
	open       []int
	fixedBytes int
}

// NewFunc returns an empty function whose frame starts with fixedBytes that are its maker's.
func (u *Unit) NewFunc(fixedBytes int) *Func {
	return &Func{Unit: u, regs: make([]register, Context+1), copies: [][]Copy{nil}, fixedBytes: fixedBytes}
}

// Expect makes room for about n more instructions.
func (f *Func) Expect(n int) { f.code, f.regs = slices.Grow(f.code, n), slices.Grow(f.regs, n) }

// Reserve sets aside more bytes of the frame, and returns their address.
func (f *Func) Reserve(bytes int) Mem {
	f.fixedBytes += bytes
	return At(Frame, f.fixedBytes-bytes)
}

func (f *Func) add(r register) Reg {
	f.regs = append(f.regs, r)
	return Reg(len(f.regs) - 1)
}

// NewReg returns a register that is yet to be assigned.
func (f *Func) NewReg(class Class) Reg { return f.add(register{class: class}) }

// NewMerged returns a register that is updated lane by lane, so that what one
// turn of a loop puts there must outlast the next.
func (f *Func) NewMerged(class Class) Reg { return f.add(register{class: class, merged: true}) }

// Class returns the class of r.
func (f *Func) Class(r Reg) Class { return f.regs[r].class }

// Cell returns a register that reads as the 8 bytes at m, which must lie in the
// frame or the context, and must not change while the register is in use.
func (f *Func) Cell(m Mem) Reg { return f.fixed(Scalar, m) }

// VectorCell is Cell for a vector.
func (f *Func) VectorCell(m Mem) Reg { return f.fixed(Vector, m) }

func (f *Func) fixed(class Class, m Mem) Reg {
	return f.add(register{class: class, fixed: true, home: Place{Base: m.Base, Offset: m.Disp}})
}

// Constant returns a register that reads as a vector of the given bytes.
func (f *Func) Constant(data []byte) Reg { return f.VectorCell(f.Table(data)) }

// Emit appends an instruction as it is.
func (f *Func) Emit(in Instr) {
	in.cold = f.Cold
	f.code = append(f.code, in)
}

// Value appends an instruction, and returns a new register for its result.
func (f *Func) Value(in Instr) Reg {
	class := Scalar
	if in.Op.givesVector() || in.Op == Move && f.Class(in.Args[0]) == Vector {
		class = Vector
	}
	in.Dst = f.NewReg(class)
	f.Emit(in)
	return in.Dst
}

// Op returns the result of an operation on registers.
func (f *Func) Op(op Op, size int, args ...Reg) Reg {
	in := Instr{Op: op, Size: uint8(size)}
	copy(in.Args[:], args)
	return f.Value(in)
}

// OpImm returns the result of an operation on a register and an immediate.
func (f *Func) OpImm(op Op, size int, a Reg, imm int64) Reg {
	return f.Value(Instr{Op: op, Size: uint8(size), Args: [3]Reg{a}, Imm: imm})
}

// Int returns a scalar constant.
func (f *Func) Int(n int64) Reg { return f.Value(Instr{Op: Const, Size: 8, Imm: n}) }

// Assign copies one register to another.
func (f *Func) Assign(to, from Reg) { f.Emit(Instr{Op: Move, Size: 8, Dst: to, Args: [3]Reg{from}}) }

func access(op Op, size int, m Mem, value Reg) Instr {
	return Instr{Op: op, Size: uint8(size), Scale: m.Scale, Disp: m.Disp, Args: [3]Reg{m.Base, m.Index, value}}
}

func (in Instr) with(imm int64) Instr {
	in.Imm = imm
	return in
}

// Read returns the result of an operation on an address.
func (f *Func) Read(op Op, size int, m Mem) Reg { return f.Value(access(op, size, m, 0)) }

// ReadQuad returns a vector with 16 bytes from an address at one of its places. The first needs no vector to go into.
func (f *Func) ReadQuad(into Reg, place int, m Mem) Reg {
	return f.Value(access(LoadQuad, 4, m, into).with(int64(place)))
}

// WriteQuad stores the 16 bytes at one of a vector's places.
func (f *Func) WriteQuad(from Reg, place int, m Mem) {
	f.Emit(access(StoreQuad, 4, m, from).with(int64(place)))
}

// Gather returns the words at an address whose Index is a vector.
func (f *Func) Gather(m Mem, short bool) Reg {
	return f.Value(access(Gather, 4, m, 0).with(int64(arith.Bit(short))))
}

// Write appends an operation that puts a value at an address.
func (f *Func) Write(op Op, size int, m Mem, value Reg) { f.Emit(access(op, size, m, value)) }

// WriteImm stores a constant.
func (f *Func) WriteImm(size int, m Mem, imm int64) { f.Emit(access(Store, size, m, 0).with(imm)) }

// Combine updates memory with a value, by Add, And, Or or Xor.
func (f *Func) Combine(op Op, size int, m Mem, value Reg) {
	f.Emit(access(Update, size, m, value).with(int64(op)))
}

// Increment adds a constant of 4 bytes to a counter.
func (f *Func) Increment(m Mem, n int64) { f.Emit(access(Increment, 8, m, 0).with(n)) }

// Bind puts a label here.
func (f *Func) Bind(l Label) { f.Emit(Instr{Op: Bind, Label: l}) }

// Jump goes to a label.
func (f *Func) Jump(l Label, copies ...Copy) {
	in := Instr{Op: Jump, Label: l}
	if len(copies) > 0 {
		in.Imm = int64(len(f.copies))
		f.copies = append(f.copies, copies)
	}
	f.Emit(in)
}

// Branch goes to a label if a cond b holds.
func (f *Func) Branch(cond Cond, size int, a, b Reg, l Label) {
	f.Emit(Instr{Op: Branch, Cond: cond, Size: uint8(size), Args: [3]Reg{a, b}, Label: l})
}

// BranchImm goes to a label if a cond imm holds.
func (f *Func) BranchImm(cond Cond, size int, a Reg, imm int64, l Label) {
	f.Emit(Instr{Op: Branch, Cond: cond, Size: uint8(size), Args: [3]Reg{a}, Imm: imm, Label: l})
}

// Countdown takes one from a counter, and goes to a label unless it is then negative.
func (f *Func) Countdown(m Mem, l Label) {
	in := access(Countdown, 8, m, 0)
	in.Label = l
	f.Emit(in)
}

// Keep makes r readable until here.
func (f *Func) Keep(r Reg) {
	if r > Context && !f.regs[r].fixed {
		f.Emit(Instr{Op: Keep, Args: [3]Reg{r}})
	}
}

// BeginLoop enters a loop with some moves, and binds its header. Every jump
// back there must assign the same registers. In a tangled loop, each merged
// register lasts throughout.
func (f *Func) BeginLoop(header Label, tangled bool, carried ...Copy) {
	f.Jump(header, carried...)
	f.open = append(f.open, len(f.loops))
	f.loops = append(f.loops, loop{start: int32(len(f.code)), tangled: tangled})
	f.Bind(header)
	for _, c := range carried {
		f.Emit(Instr{Op: Define, Dst: c.To})
	}
}

// EndLoop follows the last jump back to the innermost header.
func (f *Func) EndLoop() {
	f.loops[f.open[len(f.open)-1]].end = int32(len(f.code) - 1)
	f.open = f.open[:len(f.open)-1]
}
