package translate

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
)

// Local is the part of a host frame for one local variable. Those of a function
// follow the frame's header, and Go fills them.
type Local struct {
	Address uint64
	Data    uintptr
}

const localBytes = 16

// Host translates every function of host code. It is the case of one lane, in
// which all values are uniform. It returns nil if any function is beyond it.
func Host(h *emu.Host, unit *lir.Unit, target lir.Target) *Program {
	p, block := newProgram(unit), shape.NewBlock([3]int{1, 1, 1})
	p.Start, p.Entries, p.Code = unit.NewLabel(), map[*ir.Func]lir.Label{}, p.newCells(len(h.Module.Funcs))
	for _, f := range h.Module.Funcs {
		if len(f.Params) >= MaxArguments {
			return nil
		}
		if len(f.Blocks) > 0 {
			p.Entries[f] = unit.NewLabel()
		}
	}

	t := p.newTranslator(block, lir.HeaderBytes)
	t.Bind(p.Start)
	t.Emit(lir.Instr{Op: lir.Call, Args: [3]lir.Reg{t.Read(lir.Load, 8, inContext(&context.Arguments[MaxArguments-1]))}})
	t.Emit(lir.Instr{Op: lir.Exit})
	p.FrameBytes = t.assemble(target, 0)
	for _, f := range h.Module.Funcs {
		if len(f.Blocks) > 0 {
			first := len(p.Sites)
			t = p.newTranslator(block, lir.HeaderBytes+len(f.Locals)*localBytes)
			t.host, t.lenient, t.mask = h, h.BoundsOnly, fixed(1)
			t.hostFunction(f)
			p.FrameBytes = max(p.FrameBytes, t.assemble(target, first))
		}
	}
	return p
}

func (t *translator) hostFunction(f *ir.Func) {
	t.Bind(t.program.Entries[f])
	t.Emit(lir.Instr{Op: lir.Enter})
	var args []*form
	var shapes []shape.Shape
	for i, param := range f.Params {
		args, shapes = append(args, t.received(param.Value.Type, i)), append(shapes, shape.Any(param.Value.Type))
	}
	analysis := &shape.Program{Block: t.block, Leaf: t.hostLeaf, Distrusts: func(*ir.Value) bool { return false }}
	a := t.activate(analysis.Analyse(f, shapes), args)
	t.frame = a
	t.exitIf(lir.GtU, 8, held(lir.Frame), t.cell(inContext(&context.StackLimit)), Overflow)
	t.burn(len(f.Blocks[0].Values))
	if len(f.Locals) > 0 {
		t.exit(Push)
	}
	result := t.function(a)
	if t.frame = a; len(f.Locals) > 0 {
		t.exit(Pop)
	}
	if result != nil {
		t.pass(0, result)
	}
	t.Emit(lir.Instr{Op: lir.Return})
}

// received returns an argument or a result. It trusts nothing, since a call through a pointer may have the wrong type.
func (t *translator) received(typ ir.Type, i int) *form {
	f := t.element(typ, sizeOf(typ), inContext(&context.Arguments[i]))
	if typ == ir.I1 {
		f.scalars[0] = t.calc(lir.And, wordBytes, f.scalars[0], fixed(1))
	}
	return f
}

func (t *translator) pass(i int, f *form) {
	t.store(8, inContext(&context.Arguments[i]), t.scalar(t.whole(f)))
}

func (t *translator) hostLeaf(f *shape.Frame, v *ir.Value) shape.Shape {
	s := shape.Const(ir.Ptr, 0)
	if v.Op == ir.OpAddr && v.Var.Space == ir.Local {
		at := lir.At(lir.Frame, lir.HeaderBytes+slices.Index(f.Func.Locals, v.Var)*localBytes)
		var local Local
		data := t.Cell(at.Plus(offsetIn(&local, &local.Data)))
		s.Window = t.newWindow(&window{base: t.cell(at), data: lir.At(data, 0), readable: v.Var.Size, writable: v.Var.Size, guarded: t.host.Lends(v.Var)})
		return s
	}
	address := t.host.Leaf(v)
	if v.Op != ir.OpAddr || v.Var.Device || address == 0 {
		return shape.Const(v.Type, address)
	}
	// A static variable stays where it is for as long as the program runs.
	id, _ := memory.Split(address)
	e, cell := t.host.Space.Table(memory.HostSide)[id], t.program.newCells(1)
	t.program.Views = append(t.program.Views, &View{Address: address, Data: cell})
	s.Window = t.newWindow(&window{base: fixed(int64(address)), data: lir.At(t.Cell(cell.mem()), 0), readable: int64(e.Readable), writable: int64(e.Writable), guarded: t.host.Lends(v.Var)})
	return s
}

func (t *translator) hostOp(v *ir.Value) (results []*form, ok bool) {
	args, call := t.args(), lir.Instr{Op: lir.Call}
	switch {
	case v.Op == ir.OpDeclare:
		// Push has just unset what is declared early.
		if i := slices.Index(t.frame.Func.Locals, v.Var); i >= 0 && v != t.frame.early[v.Var] {
			t.declare(i)
		}
		return nil, true
	case v.Op == ir.OpCall && len(v.Func.Blocks) > 0:
		call.Label = t.program.Entries[v.Func]
	case v.Op == ir.OpCallIndirect && len(args) < MaxArguments:
		call.Args[0], args = t.codeAt(t.absolute(args[0]).scalars[0]), args[1:]
	default:
		return nil, false
	}
	for i, f := range args[:min(len(args), MaxArguments)] {
		t.pass(i, f)
	}
	call.Imm = t.newSite(Call).number
	if t.Emit(call); v.Type == ir.Void {
		return nil, true
	}
	return one(t.received(v.Type, 0))
}

// declare unsets a local variable. A small one, such as a string in a loop, is not worth an exit.
func (t *translator) declare(i int) {
	const smallBytes = 128
	size := int(t.frame.Func.Locals[i].Size)
	if size > smallBytes {
		t.exit(Declare)
		return
	}
	var local Local
	data := t.load(8, lir.At(lir.Frame, lir.HeaderBytes+i*localBytes+offsetIn(&local, &local.Data)))
	pattern := held(t.reg(fixed(memory.PatternWord<<32 | memory.PatternWord - 1<<64)))
	for at := 0; at < size; at += 8 { // memory pads a variable to whole words
		t.store(8, lir.At(data.reg, at), pattern)
	}
}

// codeAt returns the code of the function at an address, and leaves the call to Go if there is none.
func (t *translator) codeAt(address num) lir.Reg {
	offset := t.add(address, -int64(memory.HostCode.Base()))
	t.branch(lir.GeU, 8, offset, fixed(int64(len(t.host.Module.Funcs)*emu.FuncSpacing)), t.slow())
	t.requireAligned(offset, emu.FuncSpacing, t.slow)
	code := t.load(8, indexed(t.program.Code.mem(), t.calc(lir.ShrU, 8, held(t.reg(offset)), fixed(4)), 8))
	t.branch(lir.Eq, 8, code, fixed(0), t.slow())
	return code.reg
}
