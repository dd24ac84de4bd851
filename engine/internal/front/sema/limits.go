package sema

import (
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file bounds the work that a program can ask for. Most of these count what can double with each line.

const (
	maxInstantiationDepth = 900
	maxConstructing       = 500 // constructors that are needed for one another's arguments
	maxEntities           = 100_000
	maxTypeParts          = 10_000
	maxBasePaths          = 10_000
	maxSubsumptionSteps   = 100_000
	maxObjectBytes        = 1 << 48 // far above any memory, and keeps sizes from overflowing
)

// origin is a link in the chain of reasons why something is being checked.
type origin struct {
	parent *origin
	pos    source.Pos
	name   *types.Name
	depth  int
}

// because returns the origin of work on name that the code at pos has caused.
func (c *checker) because(pos source.Pos, name *types.Name) *origin {
	o := &origin{parent: c.origin, pos: pos, name: name}
	if o.parent != nil {
		o.depth = o.parent.depth + 1
	}
	if o.depth > maxInstantiationDepth {
		c.origin = nil
		first := o
		for first.parent != nil {
			first = first.parent
		}
		panic(stop{limitf(first.pos, "instantiating '%v' nests templates more than %d deep", first.name, maxInstantiationDepth).
			Notef(pos, "the recursion goes through here").
			Helpf("end the recursion with a specialisation or with 'if constexpr'")})
	}
	if len(c.classes)+len(c.functions) > maxEntities {
		panic(stop{limitf(pos, "the program, with all that its templates make, has more than %d classes and functions", maxEntities)})
	}
	c.checkCancelled(pos)
	return o
}

func (c *checker) checkCancelled(pos source.Pos) {
	if err := c.ctx.Err(); err != nil {
		panic(stop{limitf(pos, "compilation stopped: %v", err)})
	}
}

// countParts returns how many types it takes to spell t, where a class is one.
func countParts(t *types.Type) (n int) {
	for ; t != nil; t = t.Elem {
		if n++; t.Kind == types.Function {
			n += countParts(t.Func.Result)
			for _, p := range t.Func.Params {
				n += countParts(p)
			}
		}
	}
	return n
}
