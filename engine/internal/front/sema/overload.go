package sema

import (
	"math"
	"slices"
	"strings"

	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file chooses among functions [over.match].

// callSite is a call that a function may fit.
type callSite struct {
	// object is set if a member function would be called on something.
	object *operand
	args   []operand
	// set supplies explicit template arguments. It may be nil.
	set *overloadSet
	// standardOnly forbids user-defined conversions of the arguments.
	standardOnly bool
}

type candidate struct {
	fn *function
	// conversions starts with the object's, if the callSite has one.
	conversions []conversion
	// after converts the result of a conversion function.
	after conversion
}

// resolution gathers the viable candidates for one call.
type resolution struct {
	checker    *checker
	pos        source.Pos
	candidates []candidate
}

func (c *checker) newResolution(pos source.Pos) *resolution { return &resolution{checker: c, pos: pos} }

// consider adds fn, or the specialisation that is deduced from it, if it is viable.
func (r *resolution) consider(fn *function, call callSite) bool {
	c := r.checker
	if fn.template != nil {
		if fn = c.deduceCall(fn, call, r.pos); fn == nil {
			return false
		}
	} else if call.set != nil && call.set.hasArgs {
		return false
	}
	params := fn.Sig.Params
	if len(call.args) < fn.requiredArgs() || len(call.args) > len(params) && !fn.Sig.Variadic || c.unmetByFunction(fn) != nil {
		return false
	}
	var buffer [6]conversion
	conversions := buffer[:0]
	if call.object != nil {
		if conversions = append(conversions, c.objectConversion(fn, *call.object)); !conversions[0].viable() {
			return false
		}
	}
	for i, arg := range call.args {
		conv := conversion{rank: ellipsis}
		if i < len(params) {
			if conv = c.sequenceTo(arg, params[i], !call.standardOnly); !conv.viable() || conv.changesSign && fn.Pos.InSystemHeader() {
				return false
			}
		}
		conversions = append(conversions, conv)
	}
	// A defaulted move that cannot be made leaves the work to the copy [class.copy.ctor].
	if fn.defaulted && fn.special&anyMove != 0 {
		if c.settle(fn); fn.deleted {
			return false
		}
	}
	r.candidates = append(r.candidates, candidate{fn: fn, conversions: slices.Clone(conversions)})
	return true
}

func (c *checker) objectConversion(fn *function, object operand) conversion {
	if !fn.hasThis() {
		return conversion{rank: exact}
	}
	t := object.x.Type()
	to := types.ReferenceTo(t.WithQuals(fn.Sig.Quals), max(fn.Sig.Ref, types.LValueRef))
	if fn.Sig.Ref != types.Void {
		return c.standard(object, to)
	}
	if !fn.Sig.Quals.Has(t.Quals&types.CV) && (!fn.Synthetic || t.Quals.Has(types.Const)) {
		return conversion{}
	}
	return conversion{rank: exact, to: to, plainObject: true}
}

// best returns the best of at least one candidate and, if that is ambiguous, a rival.
func (r *resolution) best() (best, rival *candidate) {
	best = &r.candidates[0]
	for i := 1; i < len(r.candidates); i++ {
		if r.better(&r.candidates[i], best) {
			best = &r.candidates[i]
		}
	}
	for i := range r.candidates {
		if other := &r.candidates[i]; other.fn != best.fn && !r.better(best, other) {
			return best, other
		}
	}
	return best, nil
}

// better follows [over.match.best], and then prefers what can run here, and the user's function to a built-in one.
func (r *resolution) better(a, b *candidate) bool {
	wins := false
	for i, conv := range a.conversions {
		order := compareConversions(conv, b.conversions[i])
		if order > 0 {
			return false
		}
		wins = wins || order < 0
	}
	if wins {
		return true
	}
	c, f, g := r.checker, a.fn, b.fn
	if a.after.viable() && b.after.viable() {
		if order := compareConversions(a.after, b.after); order != 0 {
			return order < 0
		}
	}
	builtIn := f.Pos.InSystemHeader() || g.Pos.InSystemHeader()
	switch {
	case builtIn && c.canCall(f) != c.canCall(g):
		return c.canCall(f)
	case (f.from == nil) != (g.from == nil):
		return f.from == nil
	case f.from != nil:
		if order := c.orderTemplates(f.from, g.from, len(a.conversions)); order != 0 {
			return order < 0
		}
		if order := c.orderConstraints(f.from.constraints(), g.from.constraints()); order != 0 {
			return order < 0
		}
		// One template may have been declared in one spelling and defined in another.
		if (f.from.def == nil) != (g.from.def == nil) && f.pattern().SameParams(g.pattern()) {
			return f.from.def != nil
		}
	case f.requires != nil || g.requires != nil:
		return c.orderConstraints(f.constraints(), g.constraints()) < 0
	}
	if f.class != nil && g.class != nil && f.class != g.class {
		return f.class.derivesFrom(g.class)
	}
	return !f.Pos.InSystemHeader() && g.Pos.InSystemHeader()
}

// choose returns the best candidate, or explains why none of all fits the call.
func (r *resolution) choose(ident string, all []*function, call callSite) *function {
	c := r.checker
	if len(r.candidates) == 0 {
		panic(c.noMatch(ident, all, call, r.pos))
	}
	best, rival := r.best()
	if rival != nil {
		d := c.errorf(r.pos, "the call of '%s' with (%s) is ambiguous", ident, describeAll(call.args))
		panic(noteFunction(noteFunction(d, best.fn, "it could be '%s'"), rival.fn, "or '%s'").
			Helpf("cast the arguments to the types of the one you mean"))
	}
	return best.fn
}

// overloadedOperator calls the function for an operator, if any is viable [over.match.oper].
func (c *checker) overloadedOperator(ident string, args []operand, pos source.Pos) (result operand, ok bool) {
	r := c.newResolution(pos)
	if cl := c.operandClass(args[0]); cl != nil {
		members := functionsOf(c.memberNamed(cl, ident))
		distance := math.MaxInt // to the class that has them, which counts against a rival that is no member
		for _, fn := range members {
			distance = min(distance, cl.pathTo(fn.class.Class).steps)
			r.consider(fn, callSite{object: &args[0], args: args[1:]})
		}
		for _, member := range r.candidates {
			if object := &member.conversions[0]; distance > 0 {
				object.rank, object.penalty = converting, distance
			}
		}
	}
	if ident != assignIdent && ident != "operator[]" {
		hasClass := slices.ContainsFunc(args, func(op operand) bool { return op.is(types.Record) })
		for _, fn := range c.withAssociated(c.freeOperators(ident), ident, args) {
			if r.consider(fn, callSite{args: args, standardOnly: !hasClass}) && !hasClass && !takesEnum(r.candidates[len(r.candidates)-1].fn) {
				r.candidates = r.candidates[:len(r.candidates)-1]
			}
		}
	}
	if len(r.candidates) == 0 {
		return result, false
	}
	fn := r.choose(ident, nil, callSite{args: args})
	if best, _ := r.best(); len(args) == 2 && !pos.InSystemHeader() {
		c.checkBuiltInRival(best, args, pos)
	}
	if fn.hasThis() {
		return c.invoke(fn, &args[0], args[1:], true, pos), true
	}
	return c.invoke(fn, nil, args, false, pos), true
}

// checkBuiltInRival refuses such as half * float, where each side could become the other's type.
func (c *checker) checkBuiltInRival(best *candidate, args []operand, pos source.Pos) {
	ident := best.fn.Name.Ident
	standsIn := best.fn.home.namespace().name.String() == runtimeNamespace // for the built-in operators of __int128
	if standsIn || !slices.Contains(strings.Fields("+ - * / < > <= >= == !="), strings.TrimPrefix(ident, "operator")) {
		return
	}
	for i, number := range args {
		object := args[1-i]
		if number.x != nil && isNumber(number.x.Type()) && best.conversions[i].rank == userDefined && object.is(types.Record) && c.implicit(object, doubleType).viable() {
			d := c.errorf(pos, "'%s' with (%s) is ambiguous: either could be converted to the other", ident, describeAll(args))
			panic(d.Helpf("cast one side, so that both are '%v' or both are '%v'", object.x.Type().Unqualified(), number.x.Type().Unqualified()))
		}
	}
}

func takesEnum(fn *function) bool {
	return slices.ContainsFunc(fn.Sig.Params, func(t *types.Type) bool { return t.NonReference().Kind == types.Enumeration })
}
