package sema

import (
	"math"

	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
)

// This file declares enumerations [dcl.enum].

func (c *checker) enumSpecifier(spec *syntax.EnumSpec) *types.Type {
	home, ident := c.tagHome(spec.Pos), ""
	if spec.Name != nil {
		if !spec.Defined && !spec.Scoped && spec.Underlying == nil {
			return c.namedType(c.mustFind(spec.Name, scopeName), &spec.Name.Segment)
		}
		if ident = spec.Name.Ident; spec.Name.Qualified() {
			home = c.qualifier(spec.Name)
		}
	}
	t := c.declareEnum(home, ident, spec)
	if spec.Defined {
		c.defineEnum(t, spec, home)
	}
	return t
}

func (c *checker) declareEnum(home *scope, ident string, spec *syntax.EnumSpec) *types.Type {
	if old := home.tags[ident]; old != nil && old.t.Kind == types.Enumeration && len(c.enums[old.t.Enum].names) == 0 {
		return old.t
	}
	t := &types.Type{Kind: types.Enumeration, Elem: intType, Enum: &types.Enum{Name: c.newName(home, ident), Scoped: spec.Scoped, Fixed: spec.Underlying != nil}}
	if spec.Underlying != nil {
		if t.Elem = c.typeID(spec.Underlying).Unqualified(); !t.Elem.IsInteger() {
			panic(c.errorf(spec.Underlying.Pos, "an enumeration cannot be based on '%v'", t.Elem))
		}
	}
	t.Enum.Promoted = promoted(t.Elem)
	members := home.nested(enumScope)
	members.name, c.enums[t.Enum] = t.Enum.Name, members
	if ident != "" {
		c.declareTag(home, ident, &typeName{t: t, pos: spec.Pos})
	}
	return t
}

// defineEnum gives enumerators their own types inside the braces, and the enumeration's after them [dcl.enum].
func (c *checker) defineEnum(t *types.Type, spec *syntax.EnumSpec, home *scope) {
	defer c.restore(c.env)
	c.scope = c.enums[t.Enum]
	fixed := spec.Scoped || spec.Underlying != nil
	next := types.Arg{Kind: types.ValueArg, Type: t.Elem}
	var all []*enumerator
	var lowest, highest int64
	for _, e := range spec.Enumerators {
		if e.Value != nil {
			k := c.integerValue(e.Value, "the value of an enumerator")
			if next.Bits = k.Bits; !fixed {
				next.Type = promoted(k.Type.Underlying())
			}
		}
		if fixed && constant.Normalize(next.Bits, next.Type) != next.Bits {
			panic(c.errorf(e.Pos, "the value of '%s' does not fit in '%v'", e.Name, t.Elem))
		}
		next.Bits = constant.Normalize(next.Bits, next.Type)
		value := &enumerator{arg: next, pos: e.Pos}
		c.checkFresh(c.scope, e.Name, e.Pos)
		c.scope.bind(e.Name, value)
		if !spec.Scoped {
			c.checkFreshValue(home, e.Name, e.Pos)
			home.bind(e.Name, value)
		}
		all = append(all, value)
		if n := int64(next.Bits); n < 0 && !next.Type.IsSigned() {
			highest = math.MaxInt64 // it needs all the bits
		} else {
			lowest, highest = min(lowest, n), max(highest, n)
		}
		if next.Bits++; !fixed && constant.Normalize(next.Bits, next.Type) != next.Bits {
			next.Type = longType
		}
	}
	if !fixed {
		t.Elem, t.Enum.Promoted = enumTypes(lowest, highest)
		if spec.Attrs.Find("packed") != nil {
			t.Elem = narrowest(t.Elem, lowest, highest)
		}
	}
	for _, value := range all {
		value.arg.Type = t
	}
}

// enumTypes chooses as GCC does: unsigned unless a value is negative.
func enumTypes(lowest, highest int64) (underlying, promotion *types.Type) {
	unsigned := types.Basic(types.UInt)
	fitsInt := int64(int32(lowest)) == lowest && int64(int32(highest)) == highest
	switch {
	case fitsInt && lowest < 0:
		return intType, intType
	case fitsInt:
		return unsigned, intType
	case lowest < 0:
		return longType, longType
	case highest < 1<<32:
		return unsigned, unsigned
	case highest == math.MaxInt64:
		return sizeType, sizeType
	}
	return sizeType, longType
}

// narrowest returns the smallest integer type that has the sign of t and holds both values.
func narrowest(t *types.Type, lowest, highest int64) *types.Type {
	for _, kind := range []types.Kind{types.SChar, types.UChar, types.Short, types.UShort} {
		small := types.Basic(kind)
		fits := func(n int64) bool { return constant.Normalize(uint64(n), small) == uint64(n) }
		if small.IsSigned() == t.IsSigned() && fits(lowest) && fits(highest) {
			return small
		}
	}
	return t
}
