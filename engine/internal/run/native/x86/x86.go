// Package x86 encodes lir for x86-64 processors that have AVX2, FMA, F16C and BMI2,
// and perhaps AVX-512 with its BW, DQ and VL parts.
//
// encode.go has the formats and the labels, scalar.go and vector.go the operations, and
// avx2.go and avx512.go those that the two sets do in different ways.
package x86

import "warpbook/engine/internal/run/native/lir"

// The general registers that have a role. The first two are scratch.
const (
	rax, rdx = 0, 2
	frame    = 5  // rbp
	context  = 14 // r14
	fuel     = 15 // r15
)

// The allocator numbers the vector registers from firstVector, and leaves one for scratch.
const firstVector, scratch = 16, 15

var scalars = []uint8{1, 3, 6, 7, 8, 9, 10, 11, 12, 13}

// Target assembles one lir.Unit.
type Target struct {
	assembler
	// Entry is the routine that takes the context in r14 and goes on from its State.
	Entry lir.Label
	exit  lir.Label
	unit  *lir.Unit

	length  length
	vectors []uint8
}

// New returns a target that already holds the ways in from Go and out again.
func New(unit *lir.Unit) *Target {
	t := &Target{Entry: unit.NewLabel(), exit: unit.NewLabel(), unit: unit, length: ymm}
	if unit.VectorBytes == wholeVector {
		t.length = zmm
	}
	for n := range uint8(16 * t.length) {
		if n != scratch {
			t.vectors = append(t.vectors, firstVector+n)
		}
	}
	t.bind(t.Entry)
	t.exchangeState(0x8b, loadVector)
	t.legacy(4, 0xff, 4, at(context, lir.StateResume)) // jmp

	t.bind(t.exit)
	t.legacy(4, 0x8f, 0, at(context, lir.StateResume)) // pop
	t.legacy(8, 0x89, rax, at(context, lir.StateSite))
	t.exchangeState(0x89, storeVector)
	t.bytes(0xc5, 0xf8, 0x77, 0xc3) // vzeroupper; ret
	return t
}

// exchangeState loads or stores every register that outlasts an instruction.
func (t *Target) exchangeState(scalarOpcode uint16, vectorForm form) {
	t.legacy(8, scalarOpcode, frame, at(context, lir.StateFrame))
	t.legacy(8, scalarOpcode, fuel, at(context, lir.StateFuel))
	for _, n := range scalars {
		t.legacy(8, scalarOpcode, n, at(context, lir.StateRegister(n)))
	}
	for _, n := range t.vectors {
		t.whole(vectorForm, 4, n-firstVector, 0, at(context, lir.StateRegister(n)))
	}
}

// Registers lists those of a class that the allocator may use.
func (t *Target) Registers(class lir.Class) []uint8 {
	if class == lir.Vector {
		return t.vectors
	}
	return scalars
}

// Pinned returns the register that holds lir.Frame or lir.Context.
func (t *Target) Pinned(r lir.Reg) uint8 {
	if r == lir.Frame {
		return frame
	}
	return context
}

// Spare returns a place for breaking a cycle of moves.
func (t *Target) Spare() lir.Place { return lir.Place{Base: lir.Context, Offset: lir.StateSpare} }

// Constraints tells which arguments may be in memory, and whether the result
// needs a register of its own.
func (t *Target) Constraints(in *lir.Instr) (memory uint8, apart bool) {
	const a, b, c = 1, 2, 4
	switch op := in.Op; {
	case op == lir.Gather:
		return 0, true
	case op == lir.Move, op == lir.PopCount, op == lir.LeadingZeros, op == lir.TrailingZeros, op == lir.ExtendS,
		op == lir.Broadcast, op == lir.Shl, op == lir.ShrU, op == lir.ShrS, op >= lir.WidenS && op <= lir.IntToDouble:
		return a, false
	case op <= lir.Set, op == lir.Branch:
		return a | b, false
	case op == lir.FMA:
		return a | b | c, false
	case op == lir.Blend, op == lir.Mix:
		return b, false
	}
	switch p := plain[in.Op]; {
	case p.commutes:
		return a | b, false
	case p.unary:
		return a, false
	case p.narrow.opcode != 0:
		return b, false
	}
	return 0, false
}

func (t *Target) operand(p lir.Place) operand {
	switch {
	case p.InMemory():
		return at(t.Pinned(p.Base), p.Offset)
	case p.Number >= firstVector:
		return direct(p.Number - firstVector)
	}
	return direct(p.Number)
}

// Copy moves a whole register's worth.
func (t *Target) Copy(class lir.Class, to, from lir.Place) {
	dst, src := t.operand(to), t.operand(from)
	switch {
	case class == lir.Vector && dst.memory:
		t.whole(storeVector, 4, t.vectorIn(src), 0, dst)
	case class == lir.Vector:
		t.moveVector(dst.base, src)
	case dst.memory:
		t.legacy(8, 0x89, t.scalarIn(src), dst)
	default:
		t.move(8, dst.base, src)
	}
}

// Emit encodes an instruction.
func (t *Target) Emit(in *lir.Instr, dst lir.Place, args *[3]lir.Place) {
	switch in.Op {
	case lir.Bind:
		t.bind(in.Label)
		return
	case lir.Jump:
		t.jump(in.Label)
		return
	case lir.Move:
		class := lir.Scalar
		if dst.Number >= firstVector {
			class = lir.Vector
		}
		t.Copy(class, dst, args[0])
		return
	}
	o := operands{in, t.operand(dst).base, t.operand(args[0]), t.operand(args[1]), t.operand(args[2])}
	switch {
	case in.Op < lir.VAdd:
		t.scalar(&o)
	case in.Op < lir.Bind:
		t.vector(&o)
	default:
		t.control(&o)
	}
}

// operands is an instruction with its places.
type operands struct {
	*lir.Instr
	dst     uint8
	a, b, c operand
}

func (o *operands) address() operand {
	m := at(o.a.base, o.Disp)
	if o.Scale != 0 {
		m.index, m.scale = o.b.base, o.Scale
	}
	return m
}

func (o *operands) immediate() bool { return o.Args[1] == 0 }

func (t *Target) control(o *operands) {
	resume := at(frame, lir.ResumeOffset)
	switch o.Op {
	case lir.Branch:
		t.branch(t.compare(o), o.Label)
	case lir.Burn:
		t.arithmeticImm(8, extSub, direct(fuel), o.Imm)
		t.branch(conditions[lir.LtS], o.Label)
	case lir.Countdown:
		t.arithmeticImm(8, extSub, o.address(), 1)
		t.branch(conditions[lir.GeS], o.Label)
	case lir.Exit:
		t.constant(rax, o.Imm)
		t.refer(t.exit, 0xe8) // call
	case lir.Switch:
		back := t.unit.NewLabel()
		t.refer(back, 0x48, 0x8d, 0x05) // lea rax, [rip+back]
		t.legacy(8, 0x89, rax, resume)
		t.move(8, frame, o.a)
		t.legacy(4, 0xff, 4, resume) // jmp
		t.bind(back)
	case lir.Call:
		t.arithmeticImm(8, extAdd, direct(frame), int64(o.Disp))
		t.storeImm(8, at(frame, lir.CallSiteOffset), o.Imm)
		if o.Label != 0 {
			t.refer(o.Label, 0xe8)
		} else {
			t.legacy(4, 0xff, 2, o.a)
		}
		t.arithmeticImm(8, extSub, direct(frame), int64(o.Disp))
	case lir.Enter:
		// The return address leaves the goroutine's stack, so that Go can run on it in between.
		t.legacy(4, 0x8f, 0, resume) // pop
	case lir.Return:
		t.legacy(4, 0xff, 6, resume) // push
		t.bytes(0xc3)
	}
}
