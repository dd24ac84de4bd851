package translate

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
	"warpbook/engine/internal/run/trace"
)

// call translates a device function in line.
func (t *translator) call(frame *shape.Frame, args []*form, through *dispatch) *form {
	a := t.activate(frame, args)
	a.dispatch = through
	// The call's own arguments are no values of the callee's, so an exit here must not look for them.
	t.frame, t.value = a, nil
	for i, local := range frame.Func.Locals {
		if !local.Spill && a.early[local] == nil {
			t.unsetLocal(i)
		}
	}
	return t.function(a)
}

// declaredEarly returns the declarations, in the first block, of variables that nothing has used before.
func (a *activation) declaredEarly() map[*ir.Var]*ir.Value {
	early, used := map[*ir.Var]*ir.Value{}, map[*ir.Var]bool{}
	for _, v := range a.Order[0].Values {
		if v.Op == ir.OpDeclare && !used[v.Var] {
			early[v.Var], used[v.Var] = v, true
		}
		for _, arg := range v.Args {
			if arg.Op == ir.OpAddr {
				used[arg.Var] = true
			}
		}
	}
	return early
}

func (t *translator) deviceOp(v *ir.Value) (results []*form, ok bool) {
	from := func(m lir.Mem) ([]*form, bool) { return one(uniform(v.Type, t.cell(m))) }
	switch v.Op {
	case ir.OpThreadIdx:
		return one(t.threadIndex(int(v.Imm)))
	case ir.OpLaneID:
		return one(t.laneID())
	case ir.OpBlockDim:
		return one(word(int64(t.block.Dim[v.Imm])))
	case ir.OpBlockIdx:
		return from(inContext(&context.BlockIdx[v.Imm]))
	case ir.OpGridDim:
		return from(inContext(&context.GridDim[v.Imm]))
	case ir.OpSMID:
		return from(inContext(&context.SMID))
	case ir.OpDynamicShared:
		return from(inContext(&context.DynamicShared))
	case ir.OpActiveMask:
		return one(uniform(ir.I32, t.mask))
	case ir.OpDeclare:
		if i := slices.Index(t.frame.Func.Locals, v.Var); i >= 0 {
			t.unsetLocal(i)
		}
		return nil, true
	case ir.OpFill:
		return nil, t.fillLocal(v)
	case ir.OpFence:
		t.Emit(lir.Instr{Op: lir.Fence})
		return nil, !t.watching
	case ir.OpClock:
		return one(t.clock())
	case ir.OpSleep:
		t.sleep(t.arg(0))
		return nil, true
	case ir.OpBarrier, ir.OpBarrierCount:
		return t.barrier(v), true
	case ir.OpSyncWarp, ir.OpShuffle, ir.OpBallot, ir.OpMatch, ir.OpReduce:
		return t.meeting(v)
	case ir.OpCall, ir.OpCallIndirect:
		result := t.deviceCall(v)
		t.slowLabel, t.missLabel = 0, 0
		return []*form{result}, true
	}
	return nil, false
}

func (t *translator) deviceCall(v *ir.Value) *form {
	switch callees := t.frame.Callees[v]; {
	case callees == nil:
		t.exit(Adopt)
		return t.newVariable(v.Type, t.frame.Of(v), t.NewReg)
	case v.Op == ir.OpCallIndirect:
		return t.callIndirect(v, callees)
	default:
		t.endStep()
		return t.call(callees[0], t.args(), nil)
	}
}

func (t *translator) threadIndex(d int) *form {
	f := &form{Shape: t.block.Index[d], t: ir.I32, size: wordBytes}
	switch {
	case f.Varies:
		f.parts = t.loadParts(wordBytes, inWarp(&warp.Threads[d]))
	case f.Fixed():
		f.scalars = []num{fixed(0)}
	default:
		f.scalars = []num{t.cell(inWarp(&warp.First[d]))}
	}
	return f
}

func (t *translator) laneID() *form {
	f := word(0)
	f.Offsets, f.Greatest = t.rising, warpSize-1
	return f
}

// endStep ends a step of the warp's path with the operation in hand.
func (t *translator) endStep() {
	a := t.frame
	if t.timed() {
		t.spend(fixed(t.stepCycles()))
	}
	step := trace.Step{Block: t.value.Block, From: a.stepStart, To: a.position + 1}
	if a.stepStart = step.To; t.options.Paths {
		t.aside(func(l lir.Label) { t.Countdown(inWarp(&warp.Steps), l) }, func(lir.Label) { t.exit(Path).step = step })
	}
}
