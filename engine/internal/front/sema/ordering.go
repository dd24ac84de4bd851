package sema

import (
	"slices"

	"warpbook/engine/internal/front/types"
)

// This file says which of two function templates is more specialised.

// orderTemplates is negative if f is more specialised for a call with count arguments, and positive if g is [temp.func.order].
func (c *checker) orderTemplates(f, g *function, count int) int {
	a, b := f.orderingParams(g, count), g.orderingParams(f, count)
	covers := func(general *function, patterns, others []*types.Type) bool {
		bare := func(list []*types.Type) (args []types.Arg) {
			for _, t := range list {
				if t.Kind == types.Expansion {
					t = expansionOf(t.Elem.NonReference().Unqualified())
				}
				args = append(args, typeArg(t.NonReference().Unqualified()))
			}
			return args
		}
		return c.newDeduction(general.template.templateHead).unifyArgs(bare(patterns), bare(others))
	}
	fCovers, gCovers := covers(f, a, b), covers(g, b, a)
	switch {
	case fCovers != gCovers:
		return preferring(gCovers)
	case !fCovers:
		return 0
	}
	for i := range min(len(a), len(b)) {
		switch x, y := unexpanded(a[i]), unexpanded(b[i]); {
		case takesAnything(x, y) != takesAnything(y, x):
			return preferring(takesAnything(y, x))
		case !x.IsReference() || !y.IsReference():
		case x.Kind != y.Kind:
			return preferring(x.Kind == types.LValueRef)
		case fewerQuals(x.Elem, y.Elem) != 0:
			return fewerQuals(y.Elem, x.Elem)
		}
	}
	if f.hasPack() != g.hasPack() {
		return preferring(g.hasPack())
	}
	return 0
}

// takesAnything reports whether p is a bare parameter where its rival names some type, which deduction cannot look into.
func takesAnything(p, rival *types.Type) bool {
	return p.NonReference().Kind == types.Param && rival.NonReference().Kind == types.Opaque
}

func unexpanded(t *types.Type) *types.Type {
	if t.Kind == types.Expansion {
		return t.Elem
	}
	return t
}

// orderingParams returns the parameters that a call gives arguments for, with the object if only fn has one.
func (fn *function) orderingParams(rival *function, count int) []*types.Type {
	params := fn.template.sig.Params
	if fn.hasThis() && fn.kind != constructorFunc && rival.class == nil {
		params = slices.Insert(slices.Clone(params), 0, fn.class.Type())
	}
	return params[:min(len(params), count)]
}
