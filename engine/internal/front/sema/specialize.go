package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file declares partial and explicit specialisations, and explicit instantiations.

func (c *checker) partialSpecialization(primary *template, name *syntax.Name, head templateHead) *template {
	t := c.newTemplate(primary.kind, primary.name, name.Pos, head)
	t.written = name
	for _, old := range primary.partials {
		if repeats := !name.Pos.InSystemHeader() && c.fingerprint(old.written) == c.fingerprint(name); (old.decl == nil || repeats) &&
			types.SameArgs(c.patternOf(primary, old), c.patternOf(primary, t)) && sameConstraints(old.constraints(), t.constraints()) {
			return old
		}
	}
	primary.partials = append(primary.partials, t)
	return t
}

// patternOf returns the flat arguments of a partial specialisation.
func (c *checker) patternOf(primary, partial *template) []types.Arg {
	if partial.pattern == nil {
		c.withPatterns(partial.templateHead, func() { partial.pattern = c.patternArgs(primary, c.templateArgs(partial.written.Args), partial.pos) })
	}
	return partial.pattern
}

// patternArgs completes a flat list as far as it can be before its packs are known, and keeps it flat.
func (c *checker) patternArgs(t *template, flat []types.Arg, pos source.Pos) []types.Arg {
	if t.expandsIntoFixed(flat) {
		return flat
	}
	return flattened(c.completeArgs(t, c.spread(t, flat, pos), pos))
}

func (t *template) expandsIntoFixed(flat []types.Arg) bool {
	i := slices.IndexFunc(flat, isExpansion)
	return i >= 0 && i < len(t.params) && !t.params[i].Pack
}

func (c *checker) explicitSpecialization(d syntax.Decl, name *syntax.Name, dc declContext) {
	dc.specialization = true
	simple, ok := d.(*syntax.SimpleDecl)
	if !ok || !name.HasArgs || len(simple.Declarators) > 0 && simple.Declarators[0].Function() != nil {
		c.declare(d, dc)
		return
	}
	t := c.primaryTemplate(name)
	args := c.completeArgs(t, c.spread(t, c.templateArgs(name.Args), name.Pos), name.Pos)
	if t.kind == variableTemplate {
		c.makeVariableInstance(t, args, simple, c.scope, dc)
		return
	}
	cl := c.classInstance(t, args)
	spec, isClass := simple.Type.(*syntax.ClassSpec)
	switch {
	case !isClass:
		panic(c.errorf(name.Pos, "'%s' is a class template", name.Ident))
	case cl.spec != nil:
		panic(c.errorf(name.Pos, "'%v' is specialised after it has been used or defined", cl.Name))
	}
	cl.template, cl.instance, cl.pos = nil, c.scope.inInstance(), name.Pos
	if cl.scope.parent = c.scope; spec.Defined {
		if cl.spec = spec; !spec.Pos.InSystemHeader() {
			c.defineClass(cl, c.origin)
		}
	}
}

// findSpecialization returns the specialisation that a declaration names, or nil [temp.deduct.decl].
func (c *checker) findSpecialization(home *scope, spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type) *function {
	sig, _ := c.declaredSignature(home.class, spec, d, base)
	set := &overloadSet{hasArgs: true, args: c.templateArgs(d.Name.Args), list: functionsOf(c.lookupIn(home, d.Name.Ident, anyName))}
	if home.class != nil && spec.Type == nil {
		set.list = slices.Concat(home.class.constructors, home.class.conversions)
	}
	r := c.newResolution(d.Pos)
	for _, fn := range set.list {
		if fn.template == nil {
			continue
		}
		if fn = c.deduceAddress(fn, set, types.FunctionOf(sig), d.Pos); fn != nil && fn.Sig.SameParams(sig) {
			r.candidates = append(r.candidates, candidate{fn: fn, conversions: make([]conversion, len(sig.Params))})
		}
	}
	return r.conversion().fn
}

// specializeFunction declares an explicit specialisation of a function template.
// It returns false for that of an ordinary member of a class template.
func (c *checker) specializeFunction(home *scope, spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type, dc declContext) bool {
	old := c.findSpecialization(home, spec, d, base)
	if old == nil {
		if home.class != nil && !d.Name.HasArgs {
			return false
		}
		panic(c.errorf(d.Pos, "no template named '%s' matches this specialisation", d.Name.Ident))
	}
	fn := c.functionShell(home, spec, d, dc)
	c.completeFunction(fn, spec, d, base)
	if !old.specialized {
		c.enforce(d.Pos, rule{old.isUsed && !c.opts.Cells, "this specialisation comes after its first use: move it up, or declare it there"})
		old.def, old.deleted = nil, fn.deleted
	}
	c.redeclare(old, fn, dc)
	if old.specialized = true; fn.def != nil && !d.Pos.InSystemHeader() {
		old.Instance = c.scope.inInstance()
		c.defineSoon(old)
	}
	return true
}

func (c *checker) explicitInstantiation(d *syntax.Instantiation) {
	name := syntax.MainName(d.Decl)
	if name == nil {
		panic(c.errorf(d.Pos, "this names no template to instantiate"))
	}
	if d.Extern {
		return
	}
	if len(d.Decl.Declarators) == 0 {
		t := c.complete(c.namedType(c.mustFind(name, scopeName), &name.Segment), name.Pos)
		c.instantiateMembers(c.scopeOf(t, name.Pos), name.Pos)
		return
	}
	declarator := d.Decl.Declarators[0]
	if declarator.Function() == nil {
		c.expr(name)
		return
	}
	defer c.restore(c.env)
	home, _ := c.functionHome(&d.Decl.Specifiers, declarator)
	fn := c.findSpecialization(home, &d.Decl.Specifiers, declarator, nil)
	if fn == nil && home.class != nil {
		fn = c.functionShell(home, &d.Decl.Specifiers, declarator, declContext{})
		c.completeFunction(fn, &d.Decl.Specifiers, declarator, nil)
		fn = c.earlierDeclaration(fn)
	}
	if fn == nil {
		panic(c.errorf(name.Pos, "no template named '%s' matches this declaration", name.Ident))
	}
	c.use(fn, name.Pos)
}

// instantiateMembers makes a class's functions exist, for other units to call.
func (c *checker) instantiateMembers(s *scope, pos source.Pos) {
	if s.class == nil || s.class.pos.InSystemHeader() {
		return
	}
	members := slices.Concat(s.class.constructors, s.class.conversions)
	if s.class.destructor != nil {
		members = append(members, s.class.destructor)
	}
	for _, ident := range s.allNames() {
		members = union(members, functionsOf(c.own(s, ident, anyName)))
	}
	for _, fn := range members {
		if fn.template == nil && !fn.defaulted && !fn.deleted && c.unmetByFunction(fn) == nil {
			c.use(fn, pos)
		}
	}
}
