package translate

import (
	"math"
	"math/bits"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/trace"
)

// apart is a target whose lanes lie in several allocations, as the nodes of a list
// or the rows of a ragged array do. Each lane's real address is in a row of memory.
type apart struct {
	*translator
	places lir.Mem
}

// mayLieApart reports whether an access is of a kind that locateApart can take.
func (t *translator) mayLieApart(v *ir.Value) bool {
	p := t.arg(0)
	// A path has one access where the log has an event for each allocation.
	return p.Varies && p.scale == 0 && p.Window == 0 && !t.interleaved(p) && !t.terse && !t.options.Paths && (v.Op == ir.OpLoad || v.Op == ir.OpStore && !t.watchedStore(v))
}

func (s apart) eachElement(v *ir.Value, move func(there, here lir.Mem)) {
	s.eachLane(func(lane num) {
		there := lir.At(s.load(8, indexed(s.places, lane, 8)).reg, 0)
		for e := range int(v.Count) {
			move(there.Plus(e*int(v.Size)), indexed(inContext(&context.scratch[e]), lane, laneSize(v)))
		}
	})
}

func (s apart) read(v *ir.Value) (elements []vec) {
	s.eachElement(v, func(there, here lir.Mem) { s.store(laneSize(v), here, s.load(int(v.Size), there)) })
	for e := range int(v.Count) {
		elements = append(elements, s.loadParts(laneSize(v), inContext(&context.scratch[e])))
	}
	return elements
}

func (s apart) write(v *ir.Value, elements []vec) {
	for e, lanes := range elements {
		s.stash(e, lanes)
	}
	s.eachElement(v, func(there, here lir.Mem) { s.store(int(v.Size), there, s.load(int(v.Size), here)) })
}

// logApart writes an event for the lanes in each allocation, or in each part of a huge one.
func (t *translator) logApart(v *ir.Value) {
	shift := int64(bits.TrailingZeros64(trace.WidestList))
	all, addresses := t.mask, t.eachWith(lir.VAdd, 8, t.vector(t.arg(0)), v.Imm)
	ids, offsets := t.narrow(lir.NarrowLow, t.eachImm(lir.VShrU, 8, addresses, shift)), t.narrow(lir.NarrowLow, addresses)
	row, rest, top, done := t.stash(0, addresses), t.NewReg(lir.Scalar), t.NewLabel(), t.NewLabel()
	t.BeginLoop(top, false, lir.Copy{To: rest, From: t.reg(all)})
	t.mask = held(rest)
	first := t.load(8, indexed(row, t.firstLane(), 8))
	t.mask = t.among(laneMask(wordBytes, t.each(lir.VEq, wordBytes, ids, t.spread(wordBytes, t.calc(lir.ShrU, 8, first, fixed(shift))))))
	t.makeRoom()
	t.exitIf(lir.GeU, 8, t.cell(inContext(&context.Offsets.Next)), t.cell(inContext(&context.Offsets.End)), Drain)
	t.logAccess(v, listing{base: t.calc(lir.And, 8, first, fixed(^math.MaxUint32)), offsets: offsets, unit: 1})
	left := t.calc(lir.Xor, wordBytes, held(rest), t.mask)
	t.branch(lir.Eq, wordBytes, left, fixed(0), done)
	t.Jump(top, lir.Copy{To: rest, From: left.reg})
	t.EndLoop()
	t.Bind(done)
	t.mask = all
}
