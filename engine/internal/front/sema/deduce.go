package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file deduces template arguments [temp.deduct], by unifying patterns with types.
// Unifying is forgiving: whatever it lets pass is checked again after substitution.

type deduction struct {
	checker *checker
	templateHead
	args []types.Arg
	// explicit holds the arguments that were written, which nothing is deduced for. It may be nil.
	explicit []types.Arg
	// position is the element of packs that is being deduced.
	position int
	// conflict records two deductions for one parameter, for a message.
	conflict [2]types.Arg
	culprit  int
}

func (c *checker) newDeduction(head templateHead) *deduction {
	return &deduction{checker: c, templateHead: head, args: make([]types.Arg, len(head.params))}
}

// isFixed reports whether a parameter, or its current element, was given explicitly.
func (d *deduction) isFixed(i int64) bool {
	if d.explicit == nil {
		return false
	}
	given := d.explicit[i]
	return given.Kind != types.NoArg && (given.Kind != types.PackArg || d.position < len(given.Pack))
}

// eachParam visits the parameters that can be deduced from a pattern.
func eachParam(t *types.Type, visit func(index int64)) {
	for ; t != nil; t = t.Elem {
		if t.Kind == types.Param || t.Kind == types.Applied && t.Pattern.Template == nil {
			visit(t.Len)
		}
		if t.Pattern != nil {
			for _, arg := range t.Pattern.Args {
				eachParam(arg.Type, visit)
			}
		}
		if t.Kind == types.Function {
			eachParam(t.Func.Result, visit)
			for _, p := range t.Func.Params {
				eachParam(p, visit)
			}
		}
	}
}

func (d *deduction) isOpen(pattern *types.Type) (open bool) {
	eachParam(pattern, func(i int64) { open = open || !d.isFixed(i) || d.params[i].Pack && pattern.Kind == types.Applied })
	return open
}

func (d *deduction) set(i int64, arg types.Arg) bool {
	old := d.args[i]
	switch {
	case d.isFixed(i):
	case old.Kind == types.NoArg:
		d.args[i] = arg
	case !sameValue(old, arg):
		d.conflict, d.culprit = [2]types.Arg{old, arg}, int(i)
		return false
	}
	return true
}

// sameValue is Arg.Same, except that values have not been converted to their parameter's type yet.
func sameValue(a, b types.Arg) bool {
	switch {
	case a.Kind == types.ValueArg && b.Kind == types.ValueArg:
		return a.Bits == b.Bits
	case a.Kind == types.PackArg && b.Kind == types.PackArg:
		return slices.EqualFunc(a.Pack, b.Pack, sameValue)
	}
	return a.Same(b)
}

// unify matches a pattern with a type. If loose, the pattern may have more qualifiers.
func (d *deduction) unify(p, t *types.Type, loose bool) bool {
	has, wants := t.Quals&types.CV, p.Quals&types.CV
	switch {
	case p.Kind == types.Opaque:
		return true
	case p.Kind == types.Param:
		return (loose || has.Has(wants) || d.isFixed(p.Len)) && d.set(p.Len, typeArg(t.WithQuals(has&^wants)))
	case p.Kind != types.Array && has != wants && (!loose || !wants.Has(has)):
		return false
	case p.Kind == types.Applied:
		return d.unifyApplied(p, t)
	case p.Kind != t.Kind:
		return false
	case p.Kind == types.Function:
		return d.unifySignature(p.Func, t.Func)
	case p.Elem == nil || p.Kind == types.Enumeration:
		return types.Similar(p, t)
	}
	return d.unifyExtent(p, t) && d.unify(p.Elem, t.Elem, loose)
}

// unifyExtent matches the length of an array or vector, or the class of a pointer to a member.
func (d *deduction) unifyExtent(p, t *types.Type) bool {
	switch {
	case p.Pattern == nil:
		return t.Pattern == nil && p.Len == t.Len && p.Class == t.Class
	case t.Pattern != nil:
		return d.unifyArgs(p.Pattern.Args, t.Pattern.Args)
	case t.Kind == types.MemberPointer:
		return d.unifyArg(p.Pattern.Args[0], typeArg(t.Class.Type()))
	}
	return t.Len != types.Unbounded && d.unifyArg(p.Pattern.Args[0], types.Arg{Kind: types.ValueArg, Type: sizeType, Bits: uint64(t.Len)})
}

func (d *deduction) unifySignature(p, s *types.Signature) bool {
	asArgs := func(list []*types.Type) (args []types.Arg) {
		for _, t := range list {
			args = append(args, typeArg(t))
		}
		return args
	}
	patterns := asArgs(p.Params)
	for i, t := range p.Params[:min(len(p.Params), len(s.Params))] {
		if isForwarding(t) && s.Params[i].Kind == types.LValueRef {
			patterns[i].Type = t.Elem
		}
	}
	return p.Variadic == s.Variadic && p.Quals == s.Quals && p.Ref == s.Ref && (s.Noexcept || !p.Noexcept) &&
		(s.Result == autoType || d.unify(p.Result, s.Result, false)) && d.unifyArgs(patterns, asArgs(s.Params))
}

func (d *deduction) unifyApplied(p, t *types.Type) bool {
	var name *types.Name
	var args []types.Arg
	switch {
	case t.Kind == types.Applied:
		name, args = t.Pattern.Template, t.Pattern.Args
	case t.Kind == types.Record && t.Class.Name.Template != nil:
		name, args = t.Class.Name.Template, flattened(t.Class.Name.Args)
	default:
		return false
	}
	if p.Pattern.Template == nil {
		return d.set(p.Len, types.Arg{Kind: types.TemplateArg, Name: name}) && d.unifyArgs(p.Pattern.Args, args)
	}
	return p.Pattern.Template == name && d.unifyArgs(p.Pattern.Args, args)
}

func (d *deduction) unifyArg(p, arg types.Arg) bool {
	switch {
	case !p.Dependent():
		return sameValue(p, arg)
	case p.Type.Kind == types.Param && p.Type.Quals == 0 && d.isFixed(p.Type.Len):
		return sameValue(d.args[p.Type.Len], arg) || arg.Kind == types.AddressArg
	case arg.Kind == types.TypeArg:
		return d.unify(p.Type, arg.Type, false)
	case p.Type.Kind == types.Param:
		return d.set(p.Type.Len, arg) && d.unifyValueType(p.Type.Len, arg)
	}
	return p.Type.Kind == types.Opaque
}

// unifyValueType deduces the T of "template <class T, T V>" from the argument for V.
func (d *deduction) unifyValueType(i int64, arg types.Arg) bool {
	id := d.params[i].Value
	if id == nil || d.scope == nil {
		return true
	}
	if _, builtIn := id.Type.(*syntax.Builtin); builtIn && len(id.Derived) == 0 {
		return true
	}
	var pattern *types.Type
	d.checker.withPatterns(d.templateHead, func() { pattern = d.checker.typePattern(id) })
	open := false
	eachParam(pattern, func(j int64) { open = open || d.args[j].Kind == types.NoArg })
	return !open || d.unify(pattern, arg.Type, true)
}

// unifyArgs matches two flat lists.
func (d *deduction) unifyArgs(patterns, args []types.Arg) bool {
	for i, p := range patterns {
		if isExpansion(p) {
			rest, elem := args[min(i, len(args)):], typeArg(p.Type.Elem)
			return i < len(patterns)-1 || d.expand(elem.Type, len(rest), func(j int) bool {
				if isExpansion(rest[j]) {
					return d.unifyArg(elem, typeArg(rest[j].Type.Elem))
				}
				return d.unifyArg(elem, rest[j])
			})
		}
		if i >= len(args) || isExpansion(args[i]) || !d.unifyArg(p, args[i]) {
			return false
		}
	}
	return len(patterns) == len(args)
}

// expand deduces the packs in a pattern from count elements, each of which match unifies with it.
func (d *deduction) expand(pattern *types.Type, count int, match func(i int) bool) bool {
	var packs []int64
	eachParam(pattern, func(i int64) {
		if d.params[i].Pack && !slices.Contains(packs, i) {
			packs = append(packs, i)
		}
	})
	earlier, gathered := slices.Clone(d.args), make([][]types.Arg, len(packs))
	defer func(outer int) { d.position = outer }(d.position)
	for d.position = 0; d.position < count; d.position++ {
		for _, i := range packs {
			if d.args[i] = (types.Arg{}); d.isFixed(i) {
				d.args[i] = d.explicit[i].Pack[d.position]
			}
		}
		if !match(d.position) {
			return false
		}
		for k, i := range packs {
			if d.args[i].Kind == types.NoArg {
				return false
			}
			gathered[k] = append(gathered[k], d.args[i])
		}
	}
	for k, i := range packs {
		d.args[i] = types.Arg{Kind: types.PackArg, Pack: gathered[k]}
		if given := d.explicit != nil && d.explicit[i].Kind != types.NoArg; given && len(d.explicit[i].Pack) > count ||
			!given && earlier[i].Kind != types.NoArg && !sameValue(earlier[i], d.args[i]) {
			return false
		}
	}
	return true
}

func isForwarding(p *types.Type) bool {
	return p.Kind == types.RValueRef && p.Elem.Kind == types.Param && p.Elem.Quals == 0
}

// argument deduces from one argument of a call [temp.deduct.call].
func (d *deduction) argument(p *types.Type, op operand) bool {
	switch {
	case !d.isOpen(p.NonReference()):
		return true
	case op.list != nil:
		return d.bracedArgument(p.NonReference(), op)
	case op.set != nil:
		return d.functionArgument(p, op)
	}
	t := op.x.Type()
	switch {
	case t.Kind == types.Void:
		return false
	case !p.IsReference():
		t = decay(t)
	case isForwarding(p) && op.isLValue():
		t = types.ReferenceTo(t, types.LValueRef)
	}
	return d.unifyOrBase(p.NonReference(), t, op.pos)
}

// unifyOrBase also lets Base<T> match a class that derives from it.
func (d *deduction) unifyOrBase(p, t *types.Type, pos source.Pos) bool {
	if p.Kind == types.Pointer && t.Kind == types.Pointer && p.Elem.Kind == types.Applied {
		p, t = p.Elem, t.Elem
	}
	if p.Kind != types.Applied || t.Kind != types.Record {
		return d.unify(p, t, true)
	}
	saved := slices.Clone(d.args)
	if d.unify(p, t, true) {
		return true
	}
	cl := d.checker.classOf(t, pos)
	return cl != nil && slices.ContainsFunc(cl.bases, func(base *class) bool {
		copy(d.args, saved)
		return d.unifyOrBase(p, base.Type().Qualified(t.Quals), pos)
	})
}

func (d *deduction) bracedArgument(p *types.Type, op operand) bool {
	elems, elem := op.list.elems, initializerListElem(p)
	if p.Kind == types.Array {
		if elem = p.Elem; p.Pattern != nil && !d.unifyExtent(p, types.ArrayOf(elem, int64(len(elems)))) {
			return false
		}
	}
	return elem == nil || !slices.ContainsFunc(elems, func(op operand) bool { return !d.argument(elem.Unqualified(), op) })
}

// functionArgument deduces from the name of some functions, if exactly one of them fits.
func (d *deduction) functionArgument(p *types.Type, op operand) bool {
	c, list := d.checker, op.set.list
	if only := c.onlyFunction(op.set, op.pos); only != nil {
		list = []*function{only}
	}
	before := slices.Clone(d.args)
	var fitting [][]types.Arg
	for _, fn := range list {
		if fn.template != nil {
			return true
		}
		x := constOf(op.pos, c.pointerTypeOf(fn, op.pos), 0)
		if !op.set.addressed && !fn.hasThis() {
			x = deref(op.pos, x)
		}
		if d.argument(p, operandOf(x)) {
			fitting = append(fitting, d.args)
		}
		d.args = slices.Clone(before)
	}
	if len(fitting) == 1 {
		d.args = fitting[0]
	}
	return len(fitting) > 0
}

// startDeduction returns nil if there are too many explicit arguments.
func (c *checker) startDeduction(t *template, set *overloadSet) *deduction {
	d := c.newDeduction(t.templateHead)
	if set != nil && len(set.args) > 0 {
		var ok bool
		if d.explicit, ok = t.spread(set.args); !ok {
			return nil
		}
		copy(d.args, d.explicit)
	}
	return d
}

// call returns the index of the argument that does not fit, or -1.
func (d *deduction) call(params []*types.Type, args []operand) int {
	next := 0
	for i, p := range params {
		if p.Kind != types.Expansion {
			if next < len(args) && !d.argument(p, args[next]) {
				return next
			}
			next++
			continue
		}
		rest := args[min(next, len(args)):]
		if i < len(params)-1 { // only what was given explicitly
			rest = rest[:min(len(rest), d.explicitLength(p))]
		}
		if !d.expand(p.Elem, len(rest), func(j int) bool { return d.argument(p.Elem, rest[j]) }) {
			return min(next, len(args)-1)
		}
		next += len(rest)
	}
	return -1
}

func (d *deduction) explicitLength(p *types.Type) (length int) {
	eachParam(p, func(i int64) {
		if d.explicit != nil {
			length = max(length, len(d.explicit[i].Pack))
		}
	})
	return length
}

// substitute returns the specialisation for what has been deduced, or nil if that is ill-formed.
func (c *checker) substitute(fn *function, d *deduction, pos source.Pos) (instance *function) {
	t := fn.template
	for i, p := range t.params {
		if d.args[i].Kind == types.NoArg && !p.Pack && t.defaults[i].params == nil {
			return nil
		}
	}
	// A constraint that asks for itself, as a converting constructor's may, does not hold.
	key := substitution{t, hashArgs(d.args)}
	if c.substituting[key] {
		return nil
	}
	c.substituting[key] = true
	defer delete(c.substituting, key)
	if failure := c.try(func() {
		c.pattern = false
		instance = c.functionInstance(fn, c.completeArgs(t, d.args, pos), pos)
	}); failure != nil {
		return nil
	}
	return instance
}

type substitution struct {
	template *template
	args     uint64
}

// deduceCall returns the specialisation of fn for a call, or nil.
func (c *checker) deduceCall(fn *function, call callSite, pos source.Pos) *function {
	if !fn.takesCount(len(call.args)) {
		return nil
	}
	d := c.startDeduction(fn.template, call.set)
	if d == nil || d.call(fn.template.sig.Params, call.args) >= 0 {
		return nil
	}
	instance := c.substitute(fn, d, pos)
	// No template makes a constructor that takes its own class by value [class.copy.ctor].
	if instance != nil && fn.kind == constructorFunc && len(call.args) == 1 && len(instance.Sig.Params) > 0 &&
		types.Similar(instance.Sig.Params[0], fn.class.Type()) {
		return nil
	}
	return instance
}

// deduceAddress returns the specialisation of fn that has the function type t, which may be nil, or returns nil.
func (c *checker) deduceAddress(fn *function, set *overloadSet, t *types.Type, pos source.Pos) *function {
	d := c.startDeduction(fn.template, set)
	if d == nil || t != nil && !d.unifySignature(fn.template.sig, t.Func) {
		return nil
	}
	return c.substitute(fn, d, pos)
}

// deduceConversion specialises a conversion function for a target type [temp.deduct.conv].
func (c *checker) deduceConversion(fn *function, to *types.Type, pos source.Pos) *function {
	d := c.newDeduction(fn.template.templateHead)
	if !d.unify(fn.template.sig.Result.NonReference(), to.NonReference().Unqualified(), true) {
		return nil
	}
	return c.substitute(fn, d, pos)
}
