package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file deduces the arguments of a class template from an initialiser [over.match.class.deduct].
// A guide, written or made from a constructor, is a function template that returns the class.

// needsDeduction reports whether a type specifier names a class template without arguments.
func (c *checker) needsDeduction(spec syntax.TypeSpec) bool {
	name, ok := spec.(*syntax.Name)
	if !ok || name.HasArgs {
		return false
	}
	e, _ := c.find(name, anyName)
	t, ok := e.(*template)
	return ok && t.kind == classTemplate && t.marks == marks{}
}

func (c *checker) deductionGuide(d *syntax.DeductionGuide, params []*syntax.TemplateParam) {
	t := c.primaryTemplate(syntax.PlainName(d.Pos, d.Name))
	head := templateHead{params, c.scope}
	t.guides = append(t.guides, func() *function { return c.makeGuide(t, head, d.Function) })
}

func (c *checker) makeGuide(t *template, head templateHead, f *syntax.Function) *function {
	spec := &syntax.Specifiers{At: f.At, Type: &syntax.Auto{At: f.At}}
	d := &syntax.Declarator{At: f.At, Name: syntax.PlainName(f.Pos, t.name.Ident), Derived: []syntax.Derivation{f}}
	fn := c.functionShell(t.scope.namespace(), spec, d, declContext{})
	c.makeTemplate(fn, head, spec, d)
	return fn
}

// constructorGuides makes a guide of each constructor whose parameters mean something outside the class.
func (c *checker) constructorGuides(t *template, pos source.Pos) (guides []*function) {
	if t.decl == nil {
		return nil
	}
	at := syntax.At{Pos: pos}
	self := &syntax.Name{Segment: syntax.Segment{At: at, Ident: t.name.Ident, HasArgs: true}}
	for _, p := range t.definition.params {
		self.Args = append(self.Args, syntax.TemplateArg{Expr: syntax.PlainName(pos, p.Name), Pack: p.Pack})
	}
	members := t.classSpec().Members
	for _, member := range members {
		head := t.definition
		if generic, ok := member.(*syntax.TemplateDecl); ok {
			member, head.params = generic.Decl, slices.Concat(head.params, generic.Params)
		}
		d, ok := member.(*syntax.SimpleDecl)
		if !ok || d.Type != nil || len(d.Declarators) != 1 || d.Declarators[0].Function() == nil || d.Declarators[0].Name.Ident != t.name.Ident {
			continue
		}
		f := *d.Declarators[0].Function()
		f.Result, f.Params = syntax.TypeNamed(self), slices.Clone(f.Params)
		for i, p := range f.Params {
			f.Params[i] = seenFromOutside(*p, members, self.Segment)
		}
		var guide *function
		if c.try(func() { guide = c.makeGuide(t, head, &f) }) == nil {
			guides = append(guides, guide)
		}
	}
	return guides
}

// seenFromOutside spells out an alias of the class that a parameter's type names, and qualifies any other member.
func seenFromOutside(p syntax.Param, members []syntax.Decl, class syntax.Segment) *syntax.Param {
	for _, member := range slices.Backward(members) {
		name, ok := p.Type.Type.(*syntax.Name)
		if !ok || name.Qualified() || name.Ident == class.Ident || !slices.Contains(syntax.DeclaredNames(member), name.Ident) {
			continue
		}
		alias := &syntax.TypeID{Specifiers: syntax.Specifiers{Type: &syntax.Name{Qualifier: []syntax.Segment{class}, Segment: name.Segment}}}
		if d, ok := member.(*syntax.Alias); ok {
			alias = d.Type
		} else if d, ok := member.(*syntax.SimpleDecl); ok && len(d.Declarators) == 1 && !d.DefinesType() {
			alias = &syntax.TypeID{Specifiers: d.Specifiers, Derived: d.Declarators[0].Derived}
		}
		if len(alias.Derived) > 0 {
			p.Type.Quals = 0
		}
		p.Type.Type, p.Type.Quals, p.Type.Derived = alias.Type, p.Type.Quals|alias.Quals, slices.Concat(alias.Derived, p.Type.Derived)
	}
	return &p
}

func (c *checker) deduceClass(spec syntax.TypeSpec, init initializer) *types.Type {
	t := c.primaryTemplate(spec.(*syntax.Name))
	lists := [][]operand{init.args}
	if len(init.args) == 1 && init.args[0].list != nil {
		lists = append(lists, init.args[0].list.elems)
	}
	if args := lists[len(lists)-1]; len(args) == 1 && args[0].is(types.Record) && args[0].x.Type().Class.Name.Template == t.name {
		return args[0].x.Type().Unqualified()
	}
	var guides []*function // of equals the first wins, so the written ones lead
	for _, guide := range t.guides {
		guides = append(guides, guide())
	}
	guides = append(guides, c.constructorGuides(t, init.pos)...)
	for i, args := range lists {
		r := c.newResolution(init.pos)
		for _, fn := range guides {
			if i == len(lists)-1 || fn.takesList() {
				r.consider(fn, callSite{args: args})
			}
		}
		if len(r.candidates) > 0 {
			best, _ := r.best()
			return best.fn.Sig.Result
		}
	}
	return c.applyTemplate(t, nil, init.pos)
}
