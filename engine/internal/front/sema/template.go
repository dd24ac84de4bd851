package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file declares templates of every kind.

type templateKind uint8

const (
	classTemplate templateKind = iota
	aliasTemplate
	variableTemplate
	functionTemplate
)

// template is a template, or a partial specialisation of one.
type template struct {
	templateHead
	kind  templateKind
	name  *types.Name
	pos   source.Pos
	marks marks
	// defaults holds, for each parameter that has a default argument, the head that gave it.
	defaults []templateHead
	// decl is the defining declaration if there is one, and definition is its head.
	decl       syntax.Decl
	definition templateHead
	context    declContext

	partials []*template
	// written is how a partial specialisation is named, and pattern its arguments, once they have been needed.
	written *syntax.Name
	pattern []types.Arg

	classes   instances[class]
	variables instances[variable]
	functions instances[function]
	verdicts  instances[verdict]
	// members are the definitions that stand outside a class template.
	members []*outOfLine
	guides  []func() *function

	// These describe a function template. valueTypes has the pattern of each non-type parameter's type.
	spec       *syntax.Specifiers
	declarator *syntax.Declarator
	sig        *types.Signature
	valueTypes []types.Arg
}

func (c *checker) newTemplate(kind templateKind, name *types.Name, pos source.Pos, head templateHead) *template {
	t := &template{templateHead: head, kind: kind, name: name, pos: pos, definition: head, defaults: make([]templateHead, len(head.params))}
	t.addDefaults(head)
	return t
}

func (t *template) addDefaults(head templateHead) {
	for i, p := range head.params {
		if p.Default != nil {
			t.defaults[i] = head
		}
	}
}

// classSpec returns the definition of a class template that has one.
func (t *template) classSpec() *syntax.ClassSpec {
	return t.decl.(*syntax.SimpleDecl).Type.(*syntax.ClassSpec)
}

func (c *checker) templateDecl(d *syntax.TemplateDecl, dc declContext) {
	head := templateHead{d.Params, c.scope}
	switch inner := d.Decl.(type) {
	case *syntax.Alias:
		t := c.declareTemplate(aliasTemplate, inner.Name, inner.Pos, head)
		t.decl, t.marks = inner, marksOf(inner.Type.Attrs)
		return
	case *syntax.Concept:
		c.declareTemplate(variableTemplate, inner.Name, inner.Pos, head).decl = inner
		return
	case *syntax.DeductionGuide:
		c.deductionGuide(inner, d.Params)
		return
	}
	name := syntax.MainName(d.Decl)
	simple, isSimple := d.Decl.(*syntax.SimpleDecl)
	switch {
	case name == nil || isSimple && len(simple.Declarators) > 1:
		panic(c.errorf(d.Pos, "a template must declare one class, function, variable or alias"))
	case len(d.Params) == 0:
		c.explicitSpecialization(d.Decl, name, dc)
	case isSimple && simple.Flags&syntax.Friend != 0 && len(simple.Declarators) == 0:
		c.befriendType(simple)
	case (!isSimple || simple.Flags&syntax.Friend == 0) && c.recordOutOfLine(head, d.Decl, name):
	case !isSimple:
		panic(c.errorf(d.Pos, "there are too many lists of template parameters here"))
	case len(simple.Declarators) > 0 && simple.Declarators[0].Function() != nil:
		c.functionTemplateDecl(head, simple, dc)
	default:
		c.classOrVariableTemplate(head, simple, name, dc)
	}
	if c.scope.kind == namespaceScope && !d.Pos.InSystemHeader() && !name.Qualified() {
		c.templates = append(c.templates, writtenTemplate{d, c.scope})
	}
}

func (c *checker) declareTemplate(kind templateKind, ident string, pos source.Pos, head templateHead) *template {
	home := c.scope.home()
	c.checkFresh(home, ident, pos)
	c.checkTemplateHead(head.params)
	t := c.newTemplate(kind, &types.Name{Parent: home.name, Ident: ident}, pos, head)
	c.named[t.name] = t
	home.bind(ident, t)
	return t
}

func (c *checker) classOrVariableTemplate(head templateHead, d *syntax.SimpleDecl, name *syntax.Name, dc declContext) {
	kind, defines, attrs := variableTemplate, d.Flags&syntax.Extern == 0, d.Attrs
	if spec, ok := d.Type.(*syntax.ClassSpec); ok && len(d.Declarators) == 0 {
		kind, defines, attrs = classTemplate, spec.Defined, spec.Attrs
	}
	home := c.scope.home()
	if name.Qualified() {
		home = c.qualifier(name)
		head.scope = c.scope.reenter(home)
	}
	t, _ := c.own(home, name.Ident, anyName).(*template)
	switch {
	case name.HasArgs:
		primary := c.primaryTemplate(name)
		if primary.kind != kind {
			panic(c.errorf(name.Pos, "a class and a variable cannot specialise one another"))
		}
		t = c.partialSpecialization(primary, name, head)
	case t == nil || t.kind != kind:
		t = c.declareTemplate(kind, name.Ident, name.Pos, head)
		t.marks = marksOf(attrs)
	case !t.sameKinds(head):
		panic(c.errorf(name.Pos, "'%s' was declared with other template parameters", name.Ident).Notef(t.pos, "the earlier declaration is here"))
	default:
		t.addDefaults(head)
	}
	if !defines {
		return
	}
	if t.decl != nil {
		panic(c.redefinition(name.Ident, name.Pos, t.decl.Position()))
	}
	t.decl, t.definition, t.context = d, head, dc
}

func (c *checker) primaryTemplate(name *syntax.Name) *template {
	t, ok := c.asTemplate(c.mustFind(name, anyName)).(*template)
	if !ok || t.kind == aliasTemplate || t.concept() != nil {
		panic(c.errorf(name.Pos, "'%s' is not a template of classes or variables", name.Ident))
	}
	return t
}

func (c *checker) functionTemplateDecl(head templateHead, decl *syntax.SimpleDecl, dc declContext) {
	defer c.restore(c.env)
	spec, d := &decl.Specifiers, decl.Declarators[0]
	home, ok := c.functionHome(spec, d)
	if !ok {
		return
	}
	if d.Name.HasArgs {
		panic(c.errorf(d.Pos, "a function template cannot be partly specialised").Helpf("overload it, or use 'if constexpr'"))
	}
	head.scope = c.scope
	fn := c.functionShell(home, spec, d, dc)
	c.makeTemplate(fn, head, spec, d)
	c.checkFunction(fn, spec, d)
	t := fn.template
	i := slices.IndexFunc(c.siblings(fn), func(old *function) bool {
		return old.home == home && old.template.sameAs(t) && sameConstraints(old.constraints(), fn.constraints())
	})
	if i < 0 && d.Name.Qualified() { // what cannot be deduced from may be spelled differently
		i = slices.IndexFunc(c.siblings(fn), func(old *function) bool {
			return old.template != nil && old.def == nil && old.template.sameKinds(head) &&
				c.newDeduction(head).unifySignature(t.sig, old.template.sig) && c.newDeduction(old.template.templateHead).unifySignature(old.template.sig, t.sig)
		})
	}
	if i < 0 {
		c.addFunction(fn, d)
		return
	}
	old := c.siblings(fn)[i]
	old.template.addDefaults(head)
	if old.absorb(fn); fn.def == nil {
		return
	}
	if old.def != nil && !dc.specialization {
		panic(c.redefinition(d.Name.Ident, d.Pos, old.Pos))
	}
	old.def, old.Pos, old.template.definition = fn.def, fn.Pos, head
}

// makeTemplate turns the shell of a function into a function template.
func (c *checker) makeTemplate(fn *function, head templateHead, spec *syntax.Specifiers, d *syntax.Declarator) {
	t := c.newTemplate(functionTemplate, fn.Name, d.Pos, head)
	t.spec, t.declarator, fn.template = spec, d, t
	c.withPatterns(head, func() {
		t.sig, fn.params = c.declaredSignature(fn.class, spec, d, nil)
		for _, p := range head.params {
			if p.Value != nil {
				t.valueTypes = append(t.valueTypes, typeArg(c.typePattern(p.Value)))
			}
		}
	})
	fn.addDefaults(fn.params, nil)
}

// sameAs reports whether two declarations declare one function template. t may be nil.
func (t *template) sameAs(other *template) bool {
	return t != nil && t.sig.SameParams(other.sig) && types.Identical(t.sig.Result, other.sig.Result) &&
		types.SameArgs(t.valueTypes, other.valueTypes) && t.sameKinds(other.templateHead)
}

// sameKinds reports whether two heads take the same kinds of argument.
func (head templateHead) sameKinds(other templateHead) bool {
	return slices.EqualFunc(head.params, other.params, func(a, b *syntax.TemplateParam) bool {
		return a.Pack == b.Pack && a.IsTemplate == b.IsTemplate && (a.Value == nil) == (b.Value == nil)
	})
}
