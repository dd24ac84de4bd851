package translate

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
)

// updated returns what an atomic makes of the bits that it finds.
func (t *translator) updated(v *ir.Value, found num, b, c *form) num {
	old := t.fromBits(v.Type, found)
	step := func(by int64) *form { return t.compute(ir.OpAdd, ir.I32, old, word(by)) }
	var next *form
	switch {
	case v.Op == ir.OpAtomicExch:
		next = b
	case v.Op == ir.OpAtomicCAS:
		next = t.compute(ir.OpSelect, v.Type, t.compute(ir.OpEq, ir.I1, old, b), c, old)
	case v.Op == ir.OpAtomicInc:
		next = t.compute(ir.OpSelect, ir.I32, t.compute(ir.OpLtU, ir.I1, old, b), step(1), word(0))
	case v.Op == ir.OpAtomicDec:
		next = t.compute(ir.OpMinU, ir.I32, step(-1), b)
	case v.Type.IsFloat():
		next = t.compute(ir.OpFAdd, v.Type, old, b)
	default:
		next = t.compute(emu.AtomicArithmetic[v.Op], v.Type, old, b)
	}
	return t.scalar(t.exact(next))
}

// atomic updates memory for each lane in turn.
func (t *translator) atomic(v *ir.Value, s *spots) []*form {
	size, p, used := int(v.Size), t.arg(0), len(t.frame.uses.Of(v)) > 0
	if !t.lenient && v.Op != ir.OpAtomicExch {
		t.slowIfPattern(v, s.read(v))
	}
	b, c := t.laneOf(0, t.whole(t.arg(1))), func(num) *form { return nil }
	if v.Op == ir.OpAtomicCAS {
		c = t.laneOf(1, t.whole(t.arg(2)))
	}
	olds, places := inContext(&context.scratch[2]), t.stash(3, s.index)
	turn := func(lane, old num) num {
		if used {
			t.store(size, indexed(olds, lane, size), old)
		}
		return t.updated(v, old, b(lane), c(lane))
	}
	update := func(lane num, change func(old num) num) {
		place := t.load(wordBytes, indexed(places, lane, wordBytes))
		m := indexed(s.data, place, s.unit)
		var next num
		switch {
		case p.Space == ir.Shared && p.Window != 0:
			next = change(t.load(size, m))
			t.store(size, m, next)
		case v.Op == ir.OpAtomicAdd && !v.Type.IsFloat() && !p.Uniform():
			next = change(held(t.Value(lir.Instr{Op: lir.FetchAdd, Size: v.Size, Args: [3]lir.Reg{t.flat(m), 0, t.reg(b(lane).scalars[0])}})))
		default:
			next = t.replace(size, t.flat(m), change)
		}
		if t.suspects(v) {
			t.vouch(size, next, func() num { return t.index(s.base, place, int64(s.unit)) })
		}
	}
	if p.Uniform() && !t.mask.is(1) {
		// All lanes take their turns on a copy, which then goes to memory at once.
		update(t.firstLane(), func(old num) num {
			running := inContext(&context.scratch[maxElements])
			t.store(8, running, old)
			t.eachLane(func(lane num) { t.store(8, running, turn(lane, t.load(8, running))) })
			return t.load(8, running)
		})
	} else {
		t.eachLane(func(lane num) { update(lane, func(old num) num { return turn(lane, old) }) })
	}
	if !used {
		return nil
	}
	return []*form{varying(v.Type, t.loadParts(size, olds))}
}

// replace changes a value in memory in one step as other cores see it, and returns the new one.
func (t *translator) replace(size int, address lir.Reg, change func(old num) num) num {
	old, top, done := t.NewReg(lir.Scalar), t.NewLabel(), t.NewLabel()
	t.BeginLoop(top, false, lir.Copy{To: old, From: t.Read(lir.Load, size, lir.At(address, 0))})
	next := held(t.reg(change(held(old))))
	t.branch(lir.Eq, size, next, held(old), done)
	found := t.Op(lir.CompareExchange, size, address, old, next.reg)
	t.Branch(lir.Eq, size, found, old, done)
	t.Jump(top, lir.Copy{To: old, From: found})
	t.EndLoop()
	t.Bind(done)
	return next
}

// vouch tells Go if what an atomic has written looks unset.
func (t *translator) vouch(size int, value num, address func() num) {
	t.aside(func(l lir.Label) {
		if t.branch(lir.Eq, wordBytes, value, fixed(memory.PatternWord), l); size == 8 {
			t.branch(lir.Eq, wordBytes, t.calc(lir.ShrU, 8, value, fixed(32)), fixed(memory.PatternWord), l)
		}
	}, func(lir.Label) {
		t.store(8, inContext(&context.Results[0]), address())
		t.exit(Vouch)
	})
}
