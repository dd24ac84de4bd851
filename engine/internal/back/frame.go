package back

import (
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

// reportedFrame returns f's line of `ptxas -v`.
func (b *builder) reportedFrame(f *function) profile.Frame {
	frame := f.frame
	if frame.StackFrameBytes += f.calleeBytes; !f.IR.Kernel && b.merged(f) {
		frame.StackFrameBytes = 0
	}
	return frame
}
