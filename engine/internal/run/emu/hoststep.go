package emu

import (
	"cmp"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// Step runs one operation of r for generated code: anything but a declare, a
// transfer of control, or a call of a function with a body. Of a vector load it
// gives one element.
func (h *Host) Step(r *Routine, v *ir.Value, element int, args []uint64) (uint64, error) {
	return h.step(r.find(v), element, args)
}

func (h *Host) step(in *instr, element int, args []uint64) (uint64, error) {
	var found *diag.Finding
	switch op := in.Op; {
	case op.Divides() && args[1] == 0:
		found = divisionByZero()
	case op.Is(ir.Arithmetic):
		var operands [3]uint64
		copy(operands[:], args)
		return in.compute(operands[0], operands[1], operands[2]), nil
	case in.kind == kindCall:
		return h.callOut(in, args)
	case op.Is(ir.Access) && op != ir.OpCheckBounds:
		return h.access(in, element, args)
	case op == ir.OpCopy:
		found = cmp.Or(h.Space.Copy(memory.HostSide, args[0], args[1], int64(args[2])), h.tooEarly(args[1], args[2], false), h.tooEarly(args[0], args[2], true))
	case op == ir.OpFill:
		found = cmp.Or(h.Space.Fill(memory.HostSide, args[0], byte(args[1]), int64(args[2])), h.tooEarly(args[0], args[2], true))
	case op == ir.OpCheckBounds:
		found = outOfBounds(in.Value, args[0], memory.HostSide)
	case op == ir.OpMaybeUnset:
		if args[1] != 0 && in.judged && !h.BoundsOnly {
			found = unsetVariable(in.Var)
		}
		return args[0], h.report(found, in.Pos)
	case op == ir.OpTrap || op == ir.OpUnreachable:
		found = trapped(op)
	case op != ir.OpFence:
		found = finding(diag.Assert, "call it from a kernel", "reaches the operation %v, which only a GPU has", op)
	}
	return 0, h.report(found, in.Pos)
}

// tooEarly returns the finding, if any, for touching n bytes that the device may still be using.
func (h *Host) tooEarly(address, n uint64, write bool) *diag.Finding {
	region := h.Space.Find(address)
	if region == nil {
		return nil
	}
	return region.TooEarly(memory.Access{Side: memory.HostSide, Address: address, Bytes: int64(n), Write: write}, int64(address-region.Base()))
}

func (h *Host) callOut(in *instr, args []uint64) (uint64, error) {
	callee := in.Func
	if in.Op == ir.OpCallIndirect {
		if callee = h.Func(args[0]); callee == nil || callee.Kernel || len(args) <= len(callee.Params) {
			return 0, h.report(badCall(in.Value, args[0]), in.Pos)
		}
		args = args[1:]
	}
	result, err := h.External(callee, args, h.pos(in.Pos))
	return result & in.Type.Mask(), err
}

func (h *Host) access(in *instr, element int, args []uint64) (uint64, error) {
	size, write := int64(in.Size), in.Op.Is(ir.Writes) || in.Op == ir.OpCheckWrite
	a := memory.Access{Side: memory.HostSide, Address: args[0] + uint64(in.Imm), Bytes: in.Bytes(), Write: write}
	region, offset, found := h.Space.Resolve(a)
	if found != nil || in.Op.Is(ir.Check) {
		return 0, h.report(found, in.Pos)
	}
	if in.Has(ir.Volatile) { // a flag that is polled stands for waiting
		region.Settle()
	} else if err := h.report(region.TooEarly(a, offset), in.Pos); err != nil {
		return 0, err
	}
	contents := region.Contents()
	put := func(offset int64, value uint64) {
		switch memory.Put(contents.Data[offset:], size, value); {
		case !memory.Suspect(value, size):
		case in.Has(ir.Piece):
			// What a copy moves may be unset, and no mark says so here.
			contents.Doubt(offset, size)
		default:
			contents.Vouch(offset, size)
		}
	}
	if in.Op == ir.OpStore {
		for i, value := range args[1:] {
			put(offset+int64(i)*size, value)
		}
		return 0, nil
	}
	offset += int64(element) * size
	value := memory.Get(contents.Data[offset:], size)
	if !h.BoundsOnly && contents.Unset(offset, size, memory.WordGrain) == sizeMask(size) {
		causes := region.Convict(in.judged)
		for _, cause := range causes {
			h.Report(cause)
		}
		if causes == nil && in.judged {
			found = region.Object().Unset(offset, size)
		}
	}
	if write {
		put(offset, in.compute(value, args[1], args[len(args)-1]))
	}
	return in.extend(value), h.report(found, in.Pos)
}
