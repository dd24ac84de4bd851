package opt

// Addresses that differ by multiples of one run-time stride, such as the copies
// of a[i*n + t] in an unrolled loop, are each reached from the one before. No
// index is then computed, nor kept alive for a later array with the same layout.

import (
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// A row is the addresses pointer + (start + k*stride)*scale, for constants k.
// Without a stride it is the one address at start.
type row struct {
	pointer, start, stride *ir.Value
	scale                  int64
}

// A link is the latest address of a row.
type link struct {
	address *ir.Value
	k       int64
	length  int
}

// longestChain keeps short the walk from an address back to its base.
const longestChain = 128

func (f *function) chainAddresses() {
	tree, latest := analysis.Dominators(f.Func), map[row]link{}
	usable := func(l link, v *ir.Value) bool {
		return l.address != nil && l.length < longestChain && tree.Dominates(l.address.Block, v.Block) && f.loops.Of(l.address.Block) == f.loops.Of(v.Block)
	}
	for v := range f.Values {
		if v.Op != ir.OpIndex || v.Has(ir.Unsigned) || v.Base().Op == ir.OpAddr {
			continue
		}
		pointer, index, scale, length := v.Args[0], v.Args[1], v.Imm, 0
		latest[row{pointer, index, nil, scale}] = link{address: v}
		if index.Op != ir.OpAdd || !isExact(index) {
			continue
		}
		for i, start := range index.Args {
			stride, k := index.Args[1-i], int64(1)
			if x, factor, ok := scaled(stride); ok && isExact(stride) {
				stride, k = x, factor
			}
			own := row{pointer, start, stride, scale}
			before, begun := latest[own]
			if !begun {
				before = latest[row{pointer, start, nil, scale}]
			}
			if length == 0 && usable(before, v) && !stride.IsConst() && k != before.k && max(k, -k) < 1<<20 {
				v.Args[0], v.Args[1], v.Imm, length = before.address, stride, scale*(k-before.k), before.length+1
			}
			latest[own] = link{v, k, length}
		}
	}
	f.dropDeadCode()
}

// isExact reports whether an integer operation gives the same when done in 64 bits.
func isExact(v *ir.Value) bool { return v.Has(ir.NoWrap) || v.Type == ir.I64 }
