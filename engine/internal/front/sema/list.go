package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file initialises objects from lists in braces [dcl.init.list]. Like nvcc, it lets them narrow.

// initializerListElem returns the E of std::initializer_list<E>, which may be a pattern, or nil.
func initializerListElem(t *types.Type) *types.Type {
	var name *types.Name
	var args []types.Arg
	switch t.Kind {
	case types.Record:
		name, args = t.Class.Name.Template, t.Class.Name.Args
	case types.Applied:
		name, args = t.Pattern.Template, t.Pattern.Args
	}
	if name == nil || name.Ident != "initializer_list" || name.Parent == nil || name.Parent.Ident != "std" || len(args) != 1 {
		return nil
	}
	return args[0].Type
}

// takesList reports whether fn's first parameter is a std::initializer_list.
func (fn *function) takesList() bool {
	params := fn.pattern().Params
	return len(params) > 0 && initializerListElem(params[0].NonReference()) != nil
}

// soleElement returns the one element of a list, if it initialises t by itself, as if there were no braces.
func (c *checker) soleElement(list *braced, t *types.Type) (op operand, ok bool) {
	if len(list.elems) != 1 || list.designators != nil {
		return op, false
	}
	op = list.elems[0]
	switch target := t.NonReference(); {
	case op.x != nil && t.Kind != types.Array && c.isRelated(op.x.Type(), target, op.pos):
		return op, t.Kind != types.Record || c.classes[t.Class].isAggregate()
	case op.isString() && isCharacterArray(t):
		return op, true
	}
	return op, t.IsScalar() && !t.IsReference()
}

func (c *checker) listInit(op operand, t *types.Type, explicit bool) tree.Expr {
	list := op.list
	if sole, ok := c.soleElement(list, t); ok {
		switch {
		case explicit && t.Kind == types.Enumeration && sole.x != nil && sole.x.Type().IsInteger():
			return convertScalar(c.value(sole), t)
		case explicit:
			return c.directInit(list.elems, t, op.pos)
		}
		return c.copyInit(sole, t)
	}
	switch {
	case t.IsReference() && takesTemporaries(t):
		return c.bindTemporary(c.listInit(op, t.Elem, false), t)
	case t.Kind == types.Array || t.Kind == types.Vector:
		return c.aggregateInit(op, t)
	case t.Kind != types.Record && len(list.elems) == 0:
		return c.valueInit(t, op.pos)
	case t.Kind != types.Record:
		panic(c.errorf(op.pos, "'%v' cannot be initialised with this list", t))
	}
	cl := c.classes[c.complete(t, op.pos).Class]
	switch {
	case initializerListElem(t) != nil:
		return c.initializerList(op, t)
	case cl.isAggregate():
		return c.aggregateInit(op, t)
	}
	r, args := c.listConstructors(cl, op)
	if len(args) == 0 && (explicit || len(r.candidates) != 1 || !r.candidates[0].fn.explicit) {
		return c.valueInit(t, op.pos)
	}
	if len(r.candidates) == 0 && cl.broken {
		panic(errReported)
	}
	fn := r.choose(cl.Name.Ident, cl.constructors, callSite{args: args})
	switch {
	case fn.explicit && !explicit:
		panic(c.errorf(op.pos, "the constructor '%s' is explicit, so its class must be named here", fn.describe()))
	case fn.special&(copyConstructor|moveConstructor) != 0 && args[0].is(types.Record):
		return c.directInit(args, t, op.pos)
	}
	value := c.construct(fn, t, args, op.pos)
	if construct, ok := value.(*tree.Construct); ok {
		construct.Listed = true
	}
	return value
}

// listConstructors finds the viable constructors for a list, and their arguments [over.match.list].
func (c *checker) listConstructors(cl *class, op operand) (*resolution, []operand) {
	r := c.newResolution(op.pos)
	elems, whole := op.list.elems, []operand{op}
	for _, fn := range c.constructorsOf(cl) {
		if len(elems) > 0 && fn.takesList() {
			r.consider(fn, callSite{args: whole})
		}
	}
	if len(r.candidates) > 0 {
		return r, whole
	}
	for _, fn := range cl.constructors {
		copies := fn.special&(copyConstructor|moveConstructor) != 0
		if !copies || len(elems) != 1 || elems[0].list == nil {
			r.consider(fn, callSite{args: elems})
		}
	}
	return r, elems
}

// listConversion follows [over.ics.list].
func (c *checker) listConversion(op operand, to *types.Type, user bool) conversion {
	list := op.list
	if sole, ok := c.soleElement(list, to); ok && to.Kind != types.Array {
		if sole.list != nil {
			return conversion{}
		}
		return c.sequenceTo(sole, to, user)
	}
	switch elem := initializerListElem(to); {
	case to.IsReference() && takesTemporaries(to):
		return c.listConversion(op, to.Elem, user)
	case elem != nil:
		conv := c.worstConversion(list.elems, elem)
		conv.toList = true
		return conv
	case to.Kind == types.Array && (to.Len == types.Unbounded || to.Len >= int64(len(list.elems))):
		return c.worstConversion(list.elems, to.Elem)
	case len(list.elems) == 0 && to.IsScalar() && !to.IsReference():
		return conversion{rank: exact}
	}
	cl := c.classOf(to, op.pos)
	switch {
	case cl == nil || !user:
	case cl.isAggregate():
		if c.try(func() { c.aggregateInit(op, to) }) == nil {
			return conversion{rank: userDefined}
		}
	default:
		r, _ := c.listConstructors(cl, op)
		conv := r.conversion()
		if conv.fn != nil && conv.fn.special&(copyConstructor|moveConstructor) != 0 {
			return c.implicit(list.elems[0], to)
		}
		return conv
	}
	return conversion{}
}

func (c *checker) worstConversion(elems []operand, to *types.Type) conversion {
	worst := conversion{rank: exact}
	for _, elem := range elems {
		conv := c.implicit(elem, to)
		if !conv.viable() {
			return conv
		}
		worst.rank = max(worst.rank, conv.rank)
	}
	return worst
}

func (c *checker) initializerList(op operand, t *types.Type) tree.Expr {
	elem, count := initializerListElem(t).Qualified(types.Const), int64(len(op.list.elems))
	if count == 0 {
		return zeroOf(op.pos, t)
	}
	array := &tree.Aggregate{Typed: valueAt(op.pos, types.ArrayOf(c.complete(elem, op.pos), count))}
	for i, x := range op.list.elems {
		array.Parts = append(array.Parts, tree.Part{Offset: int64(i) * elem.Size(), Value: c.copyInit(x, elem)})
	}
	subs := c.classes[t.Class].subobjects()
	if len(subs) != 2 {
		panic(c.errorf(op.pos, "'%v' is not the one that <initializer_list> defines", t))
	}
	return &tree.Aggregate{Typed: valueAt(op.pos, t), Parts: []tree.Part{
		subs[0].part(addressAs(c.materialize(c.guardParts(array)), types.PointerTo(elem))), subs[1].part(sizeConst(op.pos, count)),
	}}
}

func (c *checker) initializerListOf(elem *types.Type, pos source.Pos) *types.Type {
	return c.namedTemplateType(c.library(pos, "std", "initializer_list"), typeArg(elem), pos)
}

// cursor walks through a list. Where braces are left out, an inner aggregate shares it with the outer one.
type cursor struct {
	*braced
	next int
	pos  source.Pos
}

func (at *cursor) done() bool { return at.next == len(at.elems) }

func (at *cursor) designator() designator {
	if at.next < len(at.designators) {
		return at.designators[at.next]
	}
	return designator{}
}

// continues reports whether the next element is for an aggregate, which may be one without braces of its own.
func (at *cursor) continues(braces, first bool) bool {
	return !at.done() && (braces || first || at.designator() == designator{})
}

func (c *checker) aggregateInit(op operand, t *types.Type) tree.Expr {
	at := &cursor{braced: op.list, pos: op.pos}
	value := c.fill(at, t, true)
	if elem, _ := t.Innermost(); !at.done() {
		if elem.Kind == types.Record && c.classes[elem.Class].broken {
			panic(errReported)
		}
		panic(c.errorf(at.elems[at.next].pos, "too many initialisers for '%v'", t))
	}
	return value
}

func (c *checker) fill(at *cursor, t *types.Type, braces bool) tree.Expr {
	var whole *tree.Aggregate
	if t.Kind == types.Record {
		whole = c.fillClass(at, c.classes[t.Class], braces)
	} else {
		whole = c.fillArray(at, t, braces)
	}
	if whole.ZeroFirst {
		whole.Parts = slices.DeleteFunc(whole.Parts, func(p tree.Part) bool { return tree.IsZero(p.Value) })
		if len(whole.Parts) == 0 {
			return zeroOf(at.pos, whole.T)
		}
	}
	return c.guardParts(whole)
}

// nextValue initialises one subobject from the next element or, if braces are left out, from several.
func (c *checker) nextValue(at *cursor, t *types.Type) tree.Expr {
	op := at.elems[at.next]
	if op.list == nil && c.takesSeveral(op, t) {
		return c.fill(at, t, false)
	}
	at.next++
	return c.copyInit(op, t)
}

func (c *checker) takesSeveral(op operand, t *types.Type) bool {
	switch t.Kind {
	case types.Array:
		return t.Len > 0 && (!op.isString() || !isCharacterArray(t))
	case types.Record:
		cl := c.classes[t.Class]
		return cl.isAggregate() && len(cl.fields)+len(cl.bases) > 0 && !c.implicit(op, t).viable()
	}
	return false
}

func (c *checker) fillArray(at *cursor, t *types.Type, braces bool) *tree.Aggregate {
	elem := c.complete(t.Elem, at.pos)
	whole := &tree.Aggregate{}
	var i, end int64
	for ; at.continues(braces, i == 0); i++ {
		if d := at.designator(); braces && d.hasIndex {
			if i, whole.ZeroFirst = d.index, true; i < 0 {
				panic(c.errorf(at.elems[at.next].pos, "a designator cannot be negative"))
			}
		}
		if t.Len != types.Unbounded && i >= t.Len {
			break
		}
		whole.Parts, end = append(whole.Parts, tree.Part{Offset: i * elem.Size(), Value: c.nextValue(at, elem)}), max(end, i+1)
	}
	if t.Len == types.Unbounded {
		t = types.ArrayOf(elem, end)
	}
	whole.Typed = valueAt(at.pos, t)
	if end < t.Len {
		if rest := c.emptyInit(elem, at.pos); tree.IsZero(rest) {
			whole.ZeroFirst = true
		} else {
			whole.Parts = append(whole.Parts, tree.Part{Offset: end * elem.Size(), Count: t.Len - end, Value: rest})
		}
	}
	return whole
}

// emptyInit is the value of a subobject that the list does not reach.
func (c *checker) emptyInit(t *types.Type, pos source.Pos) tree.Expr {
	if cl := c.classOf(t, pos); cl != nil && cl.plain {
		return zeroOf(pos, t)
	}
	return c.listInit(operand{list: &braced{}, pos: pos}, t, false)
}

func (c *checker) fillClass(at *cursor, cl *class, braces bool) *tree.Aggregate {
	subs := cl.subobjects()
	values := make([]tree.Expr, len(subs))
	given := false
	for i := 0; at.continues(braces, i == 0); i++ {
		if d := at.designator(); braces && d.field != "" {
			next := i
			i = c.designatedField(cl, subs, at)
			c.enforce(at.elems[at.next].pos, rule{i < next && subs[i].field.Name != "" && !c.openCL, "in C++, designators must follow the order of the fields"})
		}
		if i >= len(subs) || cl.Union && given {
			break
		}
		values[i], given = c.nextValue(at, subs[i].t), true
	}
	whole := &tree.Aggregate{Typed: valueAt(at.pos, cl.Type()), ZeroFirst: cl.Union}
	for i, sub := range subs {
		value := values[i]
		switch {
		case value != nil:
		case cl.Union && (given || sub.field.init == nil), sub.t.Kind == types.Array && sub.t.Len == types.Unbounded:
			continue
		case sub.field != nil && sub.field.init != nil:
			if whole.Self == nil {
				whole.Self = &tree.Var{Pos: at.pos, Type: types.PointerTo(cl.Type())}
			}
			value = c.defaultMemberInit(sub.field, whole.Self)
		default:
			value = c.emptyInit(sub.t, at.pos)
		}
		whole.ZeroFirst = whole.ZeroFirst || sub.field != nil && sub.field.BitField
		if value != nil {
			whole.Parts = append(whole.Parts, sub.part(value))
		}
	}
	whole.ZeroFirst = whole.ZeroFirst || !slices.ContainsFunc(whole.Parts, func(p tree.Part) bool { return !tree.IsZero(p.Value) })
	return whole
}

// designatedField returns the index of the field that the next element names.
func (c *checker) designatedField(cl *class, subs []subobject, at *cursor) int {
	ident, op := at.designator().field, &at.elems[at.next]
	f, ok := c.findSegment(&syntax.Segment{Ident: ident}, cl.scope, anyName).(*field)
	if !ok || f.class != cl {
		panic(c.undeclared(ident, op.pos, cl.scope))
	}
	if f.anonymous != nil && op.list == nil {
		*op = operand{list: &braced{[]operand{*op}, []designator{{field: ident}}}, pos: op.pos}
	}
	for f.anonymous != nil {
		f = f.anonymous
	}
	return slices.IndexFunc(subs, func(sub subobject) bool { return sub.field != nil && sub.field.Field == f.Field })
}
