package sanitize

import (
	"math"
	"slices"

	"warpbook/engine/internal/base/ir"
)

// Sorting networks and transforms pair each element with the one whose index differs in some
// bits, and a comparison of the two indices leaves each pair to one of its threads. No other
// thread then has either: it would be the partner, for which that comparison fails.

// paired reports whether some accesses are all to the elements of such a pair.
func (s *solution) paired(accesses []*ir.Value) bool {
	return slices.ContainsFunc(s.guards[accesses[0].Block.ID].bounds, func(b bound) bool {
		return (s.flips(b.value, b.limit) || s.flips(b.limit, b.value)) &&
			!slices.ContainsFunc(accesses, func(v *ir.Value) bool { return !s.inPair(v, accesses[0], b) })
	})
}

// flips reports whether no two threads have the same index, and partner is that with the same bits flipped in each.
func (s *solution) flips(index, partner *ir.Value) bool {
	side := slices.Index(partner.Args, index)
	if partner.Op != ir.OpXor || side < 0 {
		return false
	}
	own, bits := s.widened(index), s.of(partner.Args[1-side])
	return own.state == known && own.period == 0 && spanOf(s.strides(own.steps, 0), 1) > 0 &&
		bits.isConstant() && bits.base >= 0 && bits.base <= math.MaxInt32
}

// inPair reports whether an access is under a guard, and within an element that either side of that indexes, as another does.
func (s *solution) inPair(v, other *ir.Value, guard bound) bool {
	p, like := v.Args[0], other.Args[0]
	return v.Op.Is(ir.Access) && p.Op == ir.OpIndex && p.Operation == like.Operation && v.Imm >= 0 && v.Imm+v.Bytes() <= p.Imm &&
		s.of(p.Args[0]).isConstant() && s.of(p.Args[0]) == s.of(like.Args[0]) &&
		(p.Args[1] == guard.value || p.Args[1] == guard.limit) && slices.Contains(s.guards[v.Block.ID].bounds, guard)
}
