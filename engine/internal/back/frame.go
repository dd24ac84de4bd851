package back

import (
	"slices"

	"warpbook/engine/internal/back/isel"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
)

func frameOf(f *mir.Func) (frame profile.Frame) {
	locals := layOut(f.IR.Locals, func(v *ir.Var) bool { return !v.Handover })
	frame.StackFrameBytes = int(ir.AlignUp(locals.bytes, frameAlign))
	for in := range f.Instrs {
		switch in.Kind {
		case mir.Spill:
			frame.SpillStoreBytes += in.Defs[0].Reg.Words * mir.WordBytes
		case mir.Reload:
			frame.SpillLoadBytes += in.Defs[0].Reg.Words * mir.WordBytes
		}
	}
	return frame
}

const frameAlign = 8

// merged reports whether ptxas counts f's frame in its callers'. It does unless
// it must follow the ABI, as for recursion and under -G.
func (b *builder) merged(f *function) bool { return !b.Plain && !f.recursive }

// stack finds what f's callees add to its frame. One that is not finished is calling f.
func (b *builder) stack(f *function) {
	for v := range f.IR.Values {
		f.calleeBytes = max(f.calleeBytes, isel.FrameBytes(v))
		if v.Op != ir.OpCall {
			continue
		}
		if callee, started := b.done[v.Func]; callee == nil {
			f.recursive = f.recursive || started
		} else if b.merged(callee) {
			f.calleeBytes = max(f.calleeBytes, callee.frame.StackFrameBytes+callee.calleeBytes)
		}
	}
}

// recursesOnlyAtEnd reports whether f's one call is of itself, and is followed by no
// more than a sum or a product. nvcc makes that a loop, which needs no stack. We keep
// the calls, so that endless recursion is reported as such.
func recursesOnlyAtEnd(f *ir.Func) bool {
	calls := slices.DeleteFunc(slices.Collect(f.Values), func(v *ir.Value) bool { return v.Op != ir.OpCall })
	if len(calls) != 1 || calls[0].Func != f {
		return false
	}
	b := calls[0].Block
	rest := b.Values[slices.Index(b.Values, calls[0])+1:]
	if len(b.Succs) == 1 {
		rest = slices.Concat(rest[:len(rest)-1], b.Succs[0].Values)
	}
	return !slices.ContainsFunc(rest, func(v *ir.Value) bool {
		return v.Op != ir.OpPhi && v.Op != ir.OpAdd && v.Op != ir.OpMul && v.Op != ir.OpReturn
	})
}

// reportedFrame returns f's line of `ptxas -v`.
func (b *builder) reportedFrame(f *function) profile.Frame {
	frame := f.frame
	if frame.StackFrameBytes += f.calleeBytes; !f.IR.Kernel && b.merged(f) {
		frame.StackFrameBytes = 0
	}
	return frame
}
