package sema

import (
	"slices"

	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file finds and ranks implicit conversions [over.best.ics]. init.go carries them out.

type rank uint8

const (
	impossible rank = iota
	exact
	promotion
	converting
	userDefined
	ellipsis
)

// conversion says how well an argument fits a parameter.
type conversion struct {
	rank rank
	// to is the parameter's type. It is nil for an object that any function fits equally.
	to *types.Type
	// fn is the constructor or conversion function of a user-defined conversion, unless that is ambiguous.
	fn *function
	// after ranks the standard conversion that follows fn.
	after rank
	// penalty orders conversions of one rank: the distance to a base class, then void*, then bool.
	penalty int
	// requalifies says that a pointer gains qualifiers.
	requalifies bool
	// changesSign marks C's conversion between int* and unsigned*, which chooses no built-in function.
	changesSign bool
	// toList says that braces become a std::initializer_list.
	toList bool
	// plainObject marks the object of a function without & or &&, which binds either way.
	plainObject bool
}

const (
	toVoidPenalty = 1 << 20
	toBoolPenalty = 1 << 21
)

func (conv conversion) viable() bool { return conv.rank != impossible }

// compareConversions is negative if a is the better conversion, and positive if b is [over.ics.rank].
func compareConversions(a, b conversion) int {
	switch {
	case a.to == nil || b.to == nil:
		return int(a.rank/ellipsis) - int(b.rank/ellipsis)
	case a.toList != b.toList:
		return preferring(a.toList)
	case a.rank != b.rank:
		return int(a.rank) - int(b.rank)
	case a.rank == userDefined && (a.fn != b.fn || a.fn == nil && !types.Similar(a.to.NonReference(), b.to.NonReference())):
		return 0
	case a.after != b.after:
		return int(a.after) - int(b.after)
	case a.penalty != b.penalty:
		return a.penalty - b.penalty
	case a.requalifies != b.requalifies:
		return preferring(b.requalifies)
	}
	x, y := a.to.NonReference(), b.to.NonReference()
	references := a.to.IsReference() && b.to.IsReference()
	switch {
	case references && a.to.Kind != b.to.Kind && !a.plainObject && !b.plainObject:
		return preferring((a.to.Kind == types.RValueRef) == (x.Kind != types.Function))
	case x.Kind == types.Pointer && y.Kind == types.Pointer && !types.Similar(x, y) && types.Similar(x.Elem, y.Elem):
		return fewerQuals(x.Elem, y.Elem)
	case references && types.Similar(x, y):
		return fewerQuals(x, y)
	}
	return 0
}

func preferring(first bool) int {
	if first {
		return -1
	}
	return 1
}

func fewerQuals(a, b *types.Type) int {
	p, q := a.Quals&types.CV, b.Quals&types.CV
	if p == q || !p.Has(q) && !q.Has(p) {
		return 0
	}
	return preferring(q.Has(p))
}

// implicit finds the conversion that initialising a parameter of type to would make.
func (c *checker) implicit(op operand, to *types.Type) conversion { return c.sequenceTo(op, to, true) }

// standard is implicit without user-defined conversions.
func (c *checker) standard(op operand, to *types.Type) conversion { return c.sequenceTo(op, to, false) }

func (c *checker) sequenceTo(op operand, to *types.Type, user bool) (conv conversion) {
	switch {
	case op.list != nil:
		conv = c.listConversion(op, to, user)
	case op.set != nil:
		conv = c.setConversion(op, to, user)
	case to.IsReference():
		conv = c.binding(op, to, user)
	case to.Kind == types.Record || op.is(types.Record):
		if path := c.basePath(op.x.Type(), to, op.pos); path.count > 0 {
			conv = baseConversion(path)
		} else if user {
			conv = c.userConversion(op, to)
		}
	default:
		conv = c.scalarConversion(op, decay(op.x.Type()), to)
	}
	conv.to = to
	return conv
}

func baseConversion(path basePath) conversion {
	if path.steps == 0 {
		return conversion{rank: exact}
	}
	return conversion{rank: converting, penalty: path.steps}
}

func (c *checker) scalarConversion(op operand, from, to *types.Type) conversion {
	switch {
	case from.Kind == types.Void || to.Kind == types.Array:
	case types.Similar(from, to):
		return conversion{rank: exact}
	case isNumber(from) && to.IsArithmetic():
		if from.Kind == types.Enumeration && from.Enum.Fixed && types.Similar(from.Elem, to) {
			return conversion{rank: promotion, penalty: -1}
		}
		if types.Similar(promoted(from), to) || from.Kind == types.Float && to.Kind == types.Double {
			return conversion{rank: promotion}
		}
		return conversion{rank: converting}
	case to.Kind == types.Bool && (from.Kind == types.Pointer || from.Kind == types.MemberPointer):
		return conversion{rank: converting, penalty: toBoolPenalty}
	case op.isNull() && (to.Kind == types.Pointer || to.Kind == types.MemberPointer || to.Kind == types.Nullptr):
		return conversion{rank: converting}
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		return c.pointerConversion(op, from.Elem, to.Elem)
	case from.Kind == types.MemberPointer && to.Kind == types.MemberPointer:
		if path := c.basePath(to.Class.Type(), from.Class.Type(), op.pos); path.count > 0 && gainsQuals(from.Elem, to.Elem, true) {
			return baseConversion(path)
		}
	case c.openCL && isNumber(from) && (to.Kind == types.Enumeration || to.Kind == types.Vector):
		return conversion{rank: converting, penalty: toBoolPenalty}
	}
	return conversion{}
}

// pointerConversion takes the types that the two pointers point at.
func (c *checker) pointerConversion(op operand, from, to *types.Type) conversion {
	keepsQuals := to.Quals.Has(from.Quals & types.CV)
	switch {
	case gainsQuals(from, to, true):
		return conversion{rank: exact, requalifies: !gainsQuals(to, from, true)}
	case op.isString() && types.Similar(from, to): // as C and old C++ allow
		return conversion{rank: converting, penalty: toVoidPenalty - 1}
	case to.Kind == types.Void && keepsQuals && from.Kind != types.Function:
		return conversion{rank: converting, penalty: toVoidPenalty}
	case c.openCL && (from.Kind == types.Void || types.Similar(from, to)):
		return conversion{rank: converting, penalty: toVoidPenalty}
	case c.openCL && differOnlyInSign(from, to):
		return conversion{rank: converting, changesSign: true}
	}
	if path := c.basePath(from, to, op.pos); path.count > 0 && keepsQuals {
		return baseConversion(path)
	}
	return conversion{}
}

// gainsQuals reports whether a pointer to from converts to a pointer to to by adding qualifiers [conv.qual].
// OpenCL's address spaces make no difference, as they cannot be overloaded on.
func gainsQuals(from, to *types.Type, constAbove bool) bool {
	had, has := from.Quals&types.CV, to.Quals&types.CV
	switch {
	case !has.Has(had) || has != had && !constAbove:
		return false
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		return gainsQuals(from.Elem, to.Elem, constAbove && has.Has(types.Const))
	}
	return types.Similar(from, to)
}

// sameButForQuals reports whether two types differ only in qualifiers, at any depth.
func sameButForQuals(a, b *types.Type) bool {
	if a.Kind == types.Pointer && b.Kind == types.Pointer {
		return sameButForQuals(a.Elem, b.Elem)
	}
	return types.Similar(a, b)
}

// isRelated reports whether a reference to to may name an object of type from, qualifiers apart.
func (c *checker) isRelated(from, to *types.Type, pos source.Pos) bool {
	return types.Similar(from, to) || c.basePath(from, to, pos).count > 0
}

func takesTemporaries(reference *types.Type) bool {
	return reference.Kind == types.RValueRef || reference.Elem.Quals&types.CV == types.Const
}

// binding follows [dcl.init.ref].
func (c *checker) binding(op operand, to *types.Type, user bool) conversion {
	from := op.x.Type()
	if c.isRelated(from, to.Elem, op.pos) {
		fits := takesTemporaries(to)
		if op.isLValue() {
			fits = to.Kind == types.LValueRef || from.Kind == types.Function
		}
		if !fits || !to.Elem.Quals.Has(from.Quals&types.CV) {
			return conversion{}
		}
		return baseConversion(c.basePath(from, to.Elem, op.pos))
	}
	if user && from.Kind == types.Record {
		if conv := c.viaConversionFunction(op, to, false); conv.viable() {
			return conv
		}
	}
	if !takesTemporaries(to) {
		return conversion{}
	}
	return c.sequenceTo(op, to.Elem, user)
}

// setConversion converts the name of some functions.
func (c *checker) setConversion(op operand, to *types.Type, user bool) conversion {
	if t := to.NonReference(); c.functionOfType(op.set, t, op.pos) != nil {
		if t.Kind == types.Function || !to.IsReference() || takesTemporaries(to) {
			return conversion{rank: exact}
		}
		return conversion{}
	}
	if fn := c.onlyFunction(op.set, op.pos); fn != nil && (!fn.hasThis() || op.set.addressed) {
		return c.sequenceTo(operandOf(constOf(op.pos, c.pointerTypeOf(fn, op.pos), 0)), to, user)
	}
	return conversion{}
}

// userConversion chooses among the target's constructors and the source's conversion functions [over.match.copy].
func (c *checker) userConversion(op operand, to *types.Type) conversion {
	r := c.newResolution(op.pos)
	if cl := c.classOf(to, op.pos); cl != nil && !cl.plain {
		for _, fn := range c.constructorsOf(cl) {
			if !fn.explicit && fn.special&(copyConstructor|moveConstructor) == 0 {
				r.consider(fn, callSite{args: []operand{op}, standardOnly: true})
			}
		}
	}
	r.considerConversions(op, to, false)
	return r.conversion()
}

// viaConversionFunction converts a class by its own conversion functions. To a reference, they must bind directly.
func (c *checker) viaConversionFunction(op operand, to *types.Type, explicit bool) conversion {
	r := c.newResolution(op.pos)
	r.considerConversions(op, to, explicit)
	return r.conversion()
}

func (r *resolution) considerConversions(op operand, to *types.Type, explicit bool) {
	c := r.checker
	cl := c.classOf(op.x.Type(), op.pos)
	if cl == nil {
		return
	}
	for _, fn := range c.conversionsTo(cl, to, op.pos) {
		result := fn.Sig.Result
		if fn.explicit && (!explicit || !c.isRelated(result.NonReference(), to.NonReference(), op.pos)) {
			continue
		}
		if to.IsReference() && !c.isRelated(result.NonReference(), to.Elem, op.pos) {
			continue
		}
		if after := c.standard(fake(result, op.pos), to); after.viable() && r.consider(fn, callSite{object: &op}) {
			r.candidates[len(r.candidates)-1].after = after
		}
	}
}

func (r *resolution) conversion() conversion {
	if len(r.candidates) == 0 {
		return conversion{}
	}
	conv := conversion{rank: userDefined}
	if best, rival := r.best(); rival == nil {
		conv.fn, conv.after = best.fn, max(best.after.rank, exact)
	}
	return conv
}

// conversionsTo lists the conversion functions of a class and its bases, with templates specialised for to.
func (c *checker) conversionsTo(cl *class, to *types.Type, pos source.Pos) []*function {
	var list []*function
	for _, fn := range cl.conversions {
		if fn.template != nil && to != nil {
			fn = c.deduceConversion(fn, to, pos)
		}
		if fn != nil && fn.template == nil {
			if fn.deducesResult {
				c.deduceResult(fn, pos)
			}
			list = append(list, fn)
		}
	}
	if fn := c.genericLambdaConversion(cl.closure, to, pos); fn != nil {
		list = append(list, fn)
	}
	own := len(list)
	for _, base := range cl.bases {
		for _, fn := range c.conversionsTo(base, to, pos) {
			if !slices.ContainsFunc(list[:own], func(other *function) bool { return types.Identical(other.Sig.Result, fn.Sig.Result) }) {
				list = append(list, fn)
			}
		}
	}
	return list
}

// unwrapped converts a class to the scalar that a built-in operator can use, if there is
// one. Among several it prefers the type of the operator's other operand, which may be nil, or voidPtr for any pointer.
func (c *checker) unwrapped(op operand, other *types.Type) operand {
	cl := c.classOf(op.x.Type(), op.pos)
	if cl == nil || cl.plain && len(cl.conversions) == 0 && len(cl.bases) == 0 {
		return op
	}
	r, preferred := c.newResolution(op.pos), c.newResolution(op.pos)
	for _, fn := range c.conversionsTo(cl, other, op.pos) {
		if result := fn.Sig.Result.NonReference(); !fn.explicit && result.Kind != types.Record {
			if r.consider(fn, callSite{object: &op}); other != nil && (types.Similar(result, other) || other == voidPtr && result.Kind == types.Pointer) {
				preferred.consider(fn, callSite{object: &op})
			}
		}
	}
	for _, choice := range []*resolution{preferred, r} {
		if conv := choice.conversion(); conv.fn != nil {
			return c.invoke(conv.fn, &op, nil, true, op.pos)
		}
	}
	return op
}

// applyUser carries out a user-defined conversion.
func (c *checker) applyUser(conv conversion, op operand, to *types.Type) tree.Expr {
	switch {
	case conv.fn == nil:
		panic(c.errorf(op.pos, "there is more than one way to convert '%s' to '%v'", op.describe(), to))
	case conv.fn.kind == constructorFunc:
		return c.construct(conv.fn, to, []operand{op}, op.pos)
	}
	return c.copyInit(c.invoke(conv.fn, &op, nil, true, op.pos), to)
}
