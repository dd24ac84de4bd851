package opt

// Addresses that differ by multiples of one run-time stride, such as the copies
// of a[i*n + t] in an unrolled loop, are each reached from the one before. No
// index is then computed, nor kept alive for a later array with the same layout.
//
// Within a loop, an index is multiplied out to see this. The copies of
// a[(row + i)*n + k] would otherwise each keep an invariant in a register.

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// A monomial is factor * x * y, in which y, or both, may be nil for one.
type monomial struct {
	x, y   *ir.Value
	factor int64
}

// A polynomial is a sum of monomials in a fixed order, followed by zeros.
type polynomial [6]monomial

// A row is the addresses pointer + (start + k*stride)*scale, for constants k.
// Without a stride it is the one address at start.
type row struct {
	pointer, stride *ir.Value
	start           polynomial
	scale           int64
}

// A link is the latest address of a row.
type link struct {
	address *ir.Value
	k       int64
	length  int
}

const (
	// longestChain keeps short the walk from an address back to its base.
	longestChain = 128
	// largestFactor keeps the arithmetic on factors from wrapping.
	largestFactor = 1 << 20
)

func (f *function) chainAddresses() {
	tree, latest := analysis.Dominators(f.Func), map[row]link{}
	usable := func(l link, v *ir.Value) bool {
		return l.address != nil && l.length < longestChain && tree.Dominates(l.address.Block, v.Block) && f.loops.Of(l.address.Block) == f.loops.Of(v.Block)
	}
	for v := range f.Values {
		if v.Op != ir.OpIndex || v.Has(ir.Unsigned) || v.Base().Op == ir.OpAddr {
			continue
		}
		terms := expand(nil, v.Args[1], 1, either(f.loops.Of(v.Block) != nil, lookBack, 1))
		if len(terms) > len(polynomial{}) {
			continue
		}
		whole, length := row{pointer: v.Args[0], start: polynomialOf(terms), scale: v.Imm}, 0
		latest[whole] = link{address: v}
		for i, t := range terms {
			if t.x == nil || t.y != nil || len(terms) == 1 {
				continue
			}
			base := whole
			base.start = polynomialOf(slices.Concat(terms[:i], terms[i+1:]))
			own := base
			own.stride = t.x
			before, begun := latest[own]
			if !begun {
				before = latest[base]
			}
			if length == 0 && usable(before, v) && t.factor != before.k {
				v.Args[0], v.Args[1], v.Imm, length = before.address, t.x, whole.scale*(t.factor-before.k), before.length+1
			}
			latest[own] = link{v, t.factor, length}
		}
	}
	f.dropDeadCode()
}

// expand appends the monomials of factor*v, through depth sums that cannot wrap.
func expand(terms []monomial, v *ir.Value, factor int64, depth int) []monomial {
	small := func(n int64) bool { return max(n, -n) < largestFactor && max(n*factor, -n*factor) < largestFactor }
	switch x, by, isScaled := scaled(v); {
	case v.IsConst():
		return append(terms, monomial{factor: factor * v.Int()})
	case v.Op == ir.OpSext && depth > 1:
		return expand(terms, v.Args[0], factor, depth-1)
	case !isExact(v) || depth < 0:
	case isScaled && small(by):
		return expand(terms, x, factor*by, depth-1)
	case depth == 0:
	case v.Op == ir.OpAdd, v.Op == ir.OpSub && depth > 1:
		return expand(expand(terms, v.Args[0], factor, depth-1), v.Args[1], either(v.Op == ir.OpAdd, factor, -factor), depth-1)
	case v.Op == ir.OpMul && !isScaled && depth > 1:
		x, y := v.Args[0], v.Args[1]
		for range 2 {
			if base, c, ok := withConstant(x, ir.OpAdd); ok && isExact(x) && small(c) {
				return append(terms, productOf(base, y, factor), monomial{x: y, factor: factor * c})
			}
			x, y = y, x
		}
		return append(terms, productOf(x, y, factor))
	}
	return append(terms, monomial{x: v, factor: factor})
}

func productOf(x, y *ir.Value, factor int64) monomial {
	return either(x.ID < y.ID, monomial{x, y, factor}, monomial{y, x, factor})
}

func polynomialOf(terms []monomial) (p polynomial) {
	id := func(v *ir.Value) int32 {
		if v == nil {
			return -1
		}
		return v.ID
	}
	slices.SortFunc(p[:copy(p[:], terms)], func(a, b monomial) int {
		return cmp.Or(cmp.Compare(id(a.x), id(b.x)), cmp.Compare(id(a.y), id(b.y)), cmp.Compare(a.factor, b.factor))
	})
	return p
}

// isExact reports whether an integer operation gives the same when done in 64 bits.
func isExact(v *ir.Value) bool { return v.Has(ir.NoWrap) || v.Type == ir.I64 }
