package sema

import (
	"hash/maphash"
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file makes classes, variables and functions from templates.

// applyTemplate returns the type that a class or alias template gives for a flat list of arguments.
func (c *checker) applyTemplate(t *template, flat []types.Arg, pos source.Pos) *types.Type {
	if t.kind == classTemplate && slices.ContainsFunc(flat, types.Arg.Dependent) && c.pattern {
		return &types.Type{Kind: types.Applied, Pattern: &types.Pattern{Template: t.name, Args: c.patternArgs(t, flat, pos)}}
	}
	if t.expandsIntoFixed(flat) {
		panic(errDependent)
	}
	args := c.completeArgs(t, c.spread(t, flat, pos), pos)
	if t.kind == classTemplate {
		return c.classInstance(t, args).Type()
	}
	defer c.restore(c.env)
	c.scope, c.body, c.self, c.origin = c.bindParams(t.templateHead, args), nil, nil, c.because(pos, t.instanceName(args))
	return c.typePattern(t.decl.(*syntax.Alias).Type)
}

func (c *checker) namedTemplateType(e entity, arg types.Arg, pos source.Pos) *types.Type {
	return c.applyTemplate(e.(*template), []types.Arg{arg}, pos)
}

func (t *template) instanceName(args []types.Arg) *types.Name {
	return &types.Name{Parent: t.name.Parent, Ident: t.name.Ident, Template: t.name, Args: args}
}

func (c *checker) classInstance(t *template, args []types.Arg) *class {
	return t.classes.get(args, func() *class {
		cl := c.newClass(t.scope, t.instanceName(args), t.pos)
		cl.template, cl.instance = t, true
		return cl
	})
}

// chooseDefinition gives a specialisation the syntax to be defined from, if there is any yet.
func (c *checker) chooseDefinition(cl *class, origin *origin) {
	defer c.restore(c.env)
	c.env = env{scope: c.scope, origin: origin}
	c.applyOutOfLine(cl.template.scope.home().class, cl.Name.Ident)
	chosen, args := c.choosePartial(cl.template, cl.Name.Args, origin.pos)
	if chosen.decl != nil {
		cl.partial, cl.scope.parent = chosen, c.bindParams(chosen.definition, args)
		cl.spec = chosen.classSpec()
	}
}

// choosePartial returns the most specialised match for args, or else the primary template, with its own arguments [temp.class.spec.match].
func (c *checker) choosePartial(primary *template, args []types.Arg, pos source.Pos) (*template, []types.Arg) {
	var matches []*template
	var deduced [][]types.Arg
	for _, partial := range primary.partials {
		if own, ok := c.matchPartial(primary, partial, args, pos); ok {
			matches, deduced = append(matches, partial), append(deduced, own)
		}
	}
	if matches == nil {
		return primary, args
	}
	covers := func(general, special *template) bool {
		return c.newDeduction(general.templateHead).unifyArgs(general.pattern, special.pattern)
	}
	for i, m := range matches {
		if !slices.ContainsFunc(matches, func(other *template) bool {
			return other != m && (!covers(other, m) || covers(m, other) && c.orderConstraints(m.constraints(), other.constraints()) >= 0)
		}) {
			return m, deduced[i]
		}
	}
	panic(c.errorf(pos, "more than one partial specialisation matches '%v'", primary.instanceName(args)).
		Notef(matches[0].pos, "this one does").Notef(matches[1].pos, "and so does this one"))
}

func (c *checker) matchPartial(primary, partial *template, args []types.Arg, pos source.Pos) (own []types.Arg, ok bool) {
	d := c.newDeduction(partial.templateHead)
	if !d.unifyArgs(c.patternOf(primary, partial), flattened(args)) {
		return nil, false
	}
	// What cannot be deduced from is checked by substituting.
	failure := c.try(func() {
		own = c.completeArgs(partial, d.args, pos)
		c.scope, c.body = c.bindParams(partial.templateHead, own), nil
		again := c.spread(primary, c.templateArgs(partial.written.Args), pos)
		ok = types.SameArgs(c.completeArgs(primary, again, pos), args)
	})
	return own, ok && failure == nil
}

func (c *checker) variableInstance(t *template, flat []types.Arg, pos source.Pos) *variable {
	args := c.completeArgs(t, c.spread(t, flat, pos), pos)
	if v := t.variables.find(args); v != nil {
		return v
	}
	defer c.restore(c.env)
	c.env = env{scope: t.scope, origin: c.because(pos, t.instanceName(args))}
	chosen, own := c.choosePartial(t, args, pos)
	if chosen.decl == nil {
		panic(c.errorf(pos, "'%v' has no definition", t.instanceName(args)))
	}
	var v *variable
	if !c.recovering(func() {
		v = c.makeVariableInstance(t, args, chosen.decl.(*syntax.SimpleDecl), c.bindParams(chosen.definition, own), chosen.context)
	}) {
		panic(errReported)
	}
	return v
}

func (c *checker) makeVariableInstance(t *template, args []types.Arg, decl *syntax.SimpleDecl, in *scope, dc declContext) *variable {
	defer c.restore(c.env)
	c.scope = in
	spec, d := &decl.Specifiers, decl.Declarators[0]
	declared, init := c.variableType(spec, d, c.specifierType(spec, d.Attrs))
	v := c.newVariable(spec, d, declared, dc)
	v.name = t.instanceName(args)
	c.noteNewVariable(v, in.home())
	c.defineVariable(v, d, init)
	return t.variables.get(args, func() *variable { return v })
}

// functionInstance declares the specialisation of a function template for complete arguments.
func (c *checker) functionInstance(from *function, args []types.Arg, pos source.Pos) *function {
	t := from.template
	return t.functions.get(args, func() *function {
		defer c.restore(c.env)
		name := t.instanceName(args)
		c.env = env{scope: c.bindParams(t.templateHead, args), origin: c.because(pos, name), trial: c.trial, unevaluated: true}
		fn := c.functionShell(from.home, t.spec, t.declarator, declContext{access: from.access})
		c.completeFunction(fn, t.spec, t.declarator, nil)
		if fn.Space == tree.Kernel {
			c.checkKernel(fn, t.spec)
		}
		name.Func, fn.spaceWritten = t.sig, from.spaceWritten
		fn.Name, fn.from, fn.def, fn.constexpr, fn.Space = name, from, nil, from.constexpr, from.Space
		return fn
	})
}

// outOfLine is the definition of a member of a class template, outside the class.
type outOfLine struct {
	templateHead
	decl  syntax.Decl
	ident string
	// pattern holds the flat arguments of the class that it names.
	pattern []types.Arg
}

// recordOutOfLine keeps d for later if it defines a member of a class template, and reports whether it does.
func (c *checker) recordOutOfLine(head templateHead, d syntax.Decl, name *syntax.Name) (recorded bool) {
	for i := range name.Qualifier {
		if !name.Qualifier[i].HasArgs || recorded {
			continue
		}
		c.withPatterns(head, func() {
			owner := c.typePattern(syntax.TypeNamed(&syntax.Name{Global: name.Global, Qualifier: name.Qualifier[:i], Segment: name.Qualifier[i]}))
			if recorded = owner.Kind == types.Applied && owner.Pattern.Template != nil; recorded {
				t := c.named[owner.Pattern.Template].(*template)
				if i == len(name.Qualifier)-1 && !name.Pos.InSystemHeader() && !t.mayDeclare(name.Ident) {
					panic(c.errorf(name.Pos, "the template '%s' has no member named '%s'", t.name.Ident, name.Ident))
				}
				t.members = append(t.members, &outOfLine{head, d, name.Ident, owner.Pattern.Args})
			}
		})
	}
	return recorded
}

// mayDeclare reports whether some specialisation of a class template could have a member named ident.
func (t *template) mayDeclare(ident string) bool {
	return t.decl == nil || len(t.partials) > 0 || slices.ContainsFunc(t.classSpec().Members, func(d syntax.Decl) bool {
		return slices.Contains(syntax.DeclaredNames(d), ident) || syntax.MainName(d) != nil && syntax.MainName(d).Ident == ident
	})
}

// applyOutOfLine declares, for a class that is or is inside a specialisation, the outside definitions of its members named ident.
func (c *checker) applyOutOfLine(cl *class, ident string) {
	if cl == nil {
		return
	}
	// The outer class comes first, as its definitions may be those of this class's template.
	if c.applyOutOfLine(cl.scope.parent.home().class, ident); cl.partial == nil {
		return
	}
	own := cl.partial.pattern
	if cl.partial == cl.template {
		own = flattened(cl.template.placeholders())
	}
	for _, member := range cl.template.members {
		if member.ident != ident || cl.applied[member] || !types.SameArgs(member.pattern, own) {
			continue
		}
		if cl.applied == nil {
			cl.applied = map[*outOfLine]bool{}
		}
		cl.applied[member] = true
		c.declareOutOfLine(member, cl)
	}
}

func (c *checker) declareOutOfLine(member *outOfLine, cl *class) {
	defer c.restore(c.env)
	d := c.newDeduction(member.templateHead)
	if !d.unifyArgs(member.pattern, flattened(cl.Name.Args)) {
		return
	}
	c.env = env{origin: c.origin}
	c.recovering(func() {
		t := c.newTemplate(classTemplate, cl.template.name, cl.pos, member.templateHead)
		c.scope = c.bindParams(member.templateHead, c.completeArgs(t, d.args, cl.pos))
		c.declare(member.decl, declContext{})
	})
}

// defineStaticMember looks for the definition of a static member of a specialisation, now and again at the end of the unit.
func (c *checker) defineStaticMember(v *variable) {
	if c.applyOutOfLine(v.class, v.Name); v.Extern && !slices.Contains(c.undefinedMembers, v) {
		c.undefinedMembers = append(c.undefinedMembers, v)
	}
}

// instances remembers what has been made from one template.
type instances[T any] map[uint64][]instance[T]

type instance[T any] struct {
	args []types.Arg
	made *T
}

func (table *instances[T]) find(args []types.Arg) *T {
	for _, known := range (*table)[hashArgs(args)] {
		if types.SameArgs(known.args, args) {
			return known.made
		}
	}
	return nil
}

// get returns what was made for args, calling create if nothing has been.
func (table *instances[T]) get(args []types.Arg, create func() *T) *T {
	if known := table.find(args); known != nil {
		return known
	}
	key, made := hashArgs(args), create()
	if *table == nil {
		*table = instances[T]{}
	}
	(*table)[key] = append((*table)[key], instance[T]{args, made})
	return made
}

var hashSeed = maphash.MakeSeed()

func hashArgs(args []types.Arg) (hash uint64) {
	const prime = 1099511628211
	for _, arg := range args {
		hash = (hash^arg.Bits)*prime + hashArgs(arg.Pack)
		for t := arg.Type; t != nil; t = t.Elem {
			if hash = (hash ^ uint64(t.Kind) ^ uint64(t.Quals)<<8 ^ uint64(t.Len)<<16) * prime; t.Class != nil {
				hash ^= maphash.Comparable(hashSeed, t.Class)
			}
		}
	}
	return hash
}
