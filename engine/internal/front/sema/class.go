package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file declares and defines classes.

// progress says how far the definition of a class or function has come.
type progress uint8

const (
	declared progress = iota
	defining
	defined
)

type class struct {
	*types.Class
	pos   source.Pos
	scope *scope
	state progress
	// spec is the definition, which may be waiting until the class must be complete.
	spec *syntax.ClassSpec
	// template is the primary template of a specialisation, and partial what was chosen to instantiate it.
	template, partial *template
	// instance marks a class that is, or is inside, an instantiation.
	instance bool
	// broken marks a class with an error, about which nothing more is said.
	broken bool

	// bases matches Class.Bases. fields leaves out padding and the virtual table's pointer.
	bases  []*class
	fields []*field
	// knownBases are those that an unqualified name searches: not the ones that a template's parameters choose [temp.dep].
	knownBases []*class
	basePaths  int
	// baseAccess also matches Class.Bases.
	baseAccess []token.Kind
	// hiddenNames gives the access of the types, templates and enumerators that are not public,
	// and usedNames that of the members which using-declarations take from bases.
	hiddenNames, usedNames map[string]token.Kind
	// hidesData says that a base or field is not public.
	hidesData bool
	friends   []string
	// hiddenFriends are the friends that only an argument of this class brings into view.
	hiddenFriends map[string][]*function

	constructors, conversions []*function
	destructor                *function
	// inheritsFrom are the bases whose constructors the class takes over, and inherited the ones in use.
	inheritsFrom []*class
	inherited    map[*function]*function
	// userDeclared and userProvided are the special members that the class declares, and with a body.
	userDeclared, userProvided specialSet
	hasSpecialMembers          bool
	// defaultsOrder says that its <=> is defaulted.
	defaultsOrder bool
	// plain classes are C's structs: all their special members are trivial and usable.
	plain bool
	// hasMutable says that some part at any depth is mutable, and leavesUnset that default-initialising gives one no value.
	hasMutable, leavesUnset bool

	// virtuals are the slots of the class's own virtual table, each with its latest overrider.
	virtuals []*function
	methods  []*function
	tables   []virtualTable

	// bodies are checked once the outermost class is complete.
	bodies []*function
	// applied holds the definitions outside the class template that this class has received.
	applied map[*outOfLine]bool
	closure *closure
	// localSpace is where the members of a local class run unless they say otherwise.
	localSpace tree.Space
}

func (c *checker) newClass(home *scope, name *types.Name, pos source.Pos) *class {
	cl := &class{Class: &types.Class{Name: name, Align: 1}, pos: pos, scope: home.nested(classScope), instance: home.inInstance()}
	cl.scope.name, cl.scope.class = name, cl
	if c.body != nil && home.kind == blockScope {
		cl.localSpace = c.space()
	}
	c.classes[cl.Class] = cl
	return cl
}

// classSpecifier declares, defines or finds a class. One that stands alone has no declarators after it.
func (c *checker) classSpecifier(spec *syntax.ClassSpec, alone bool) *types.Type {
	if spec.Name != nil && !spec.Defined && (!alone || spec.Name.Qualified()) {
		return c.elaboratedType(spec)
	}
	cl := c.classToDefine(spec)
	if !spec.Defined {
		return cl.Type()
	}
	if cl.spec != nil && (!cl.instance || cl.state != declared || !spec.Name.Qualified()) {
		panic(c.redefinition(spec.Name.Ident, spec.Name.Pos, cl.spec.Pos))
	}
	cl.spec = spec
	canWait := spec.Pos.InSystemHeader() || cl.instance && cl.scope.parent.class != nil
	if !alone || !canWait || c.scope.kind == blockScope {
		c.defineClass(cl, c.origin)
	}
	return cl.Type()
}

func (c *checker) elaboratedType(spec *syntax.ClassSpec) *types.Type {
	e, in := c.find(spec.Name, scopeName)
	if e != nil {
		t := c.namedType(e, &spec.Name.Segment)
		c.enforce(spec.Name.Pos, rule{t.Kind != types.Record && !t.Dependent(), "this names no struct, class or union"})
		return t
	}
	if in != nil {
		panic(c.undeclared(spec.Name.Ident, spec.Name.Pos, in))
	}
	home := c.scope.namespace()
	if c.body != nil {
		home = c.scope.home()
	}
	return c.declareClass(home, spec).Type()
}

func (c *checker) classToDefine(spec *syntax.ClassSpec) *class {
	home := c.tagHome(spec.Pos)
	if spec.Name == nil {
		return c.newClass(home, c.newName(home, ""), spec.Pos)
	}
	if spec.Name.Qualified() {
		t := c.namedType(c.mustFind(spec.Name, scopeName), &spec.Name.Segment)
		if t.Kind != types.Record {
			panic(c.errorf(spec.Name.Pos, "'%v' is not a class", t))
		}
		cl := c.classes[t.Class]
		cl.scope.parent = c.scope.reenter(cl.scope.parent)
		return cl
	}
	if old := home.tags[spec.Name.Ident]; old != nil && old.t.Kind == types.Record {
		if !spec.Defined || !old.pos.InSystemHeader() || spec.Pos.InSystemHeader() {
			return c.classes[old.t.Class]
		}
	}
	return c.declareClass(home, spec)
}

func (c *checker) declareClass(home *scope, spec *syntax.ClassSpec) *class {
	cl := c.newClass(home, c.newName(home, spec.Name.Ident), spec.Name.Pos)
	c.declareTag(home, spec.Name.Ident, &typeName{t: cl.Type(), pos: cl.pos, marks: marksOf(spec.Attrs)})
	return cl
}

func (c *checker) defineClass(cl *class, origin *origin) {
	defer c.restore(c.env)
	c.env = env{scope: cl.scope, origin: origin}
	spec := cl.spec
	cl.state, cl.Union = defining, spec.Key == token.Union
	access := token.Public
	if spec.Key == token.Class {
		access = token.Private
	}
	for _, base := range spec.Bases {
		if !c.recovering(func() { c.expandIf(base.Pack, base.Name, func(bool) { c.addBase(cl, base, access) }) }) {
			cl.broken = true
		}
	}
	if cl.Name.Ident != "" {
		cl.scope.bind(cl.Name.Ident, &typeName{t: cl.Type(), pos: cl.pos, injected: true})
	}
	if primary := cl.PrimaryBase(); primary != nil {
		cl.virtuals = slices.Clone(c.classes[primary.Class].virtuals)
	}
	c.declareAll(spec.Members, declContext{access: access})

	rules := types.LayoutRules{MaxAlign: int64(spec.Pack)}
	c.recovering(func() { rules.MinAlign = c.alignmentOf(spec.Attrs) })
	if spec.Attrs.Find("packed") != nil {
		for _, f := range cl.Fields {
			f.Packed = true
		}
	}
	c.finishClass(cl, rules)
	if outer := cl.scope.parent.class; outer != nil && outer.state == defining {
		outer.bodies = append(outer.bodies, cl.bodies...)
		return
	}
	for _, fn := range cl.bodies {
		c.defineSoon(fn)
	}
}

func (c *checker) addBase(cl *class, spec syntax.Base, access token.Kind) {
	pos := spec.Name.Pos
	t := c.complete(c.namedType(c.mustFind(spec.Name, scopeName), &spec.Name.Segment), pos)
	if t.Kind != types.Record || t.Class.Union {
		panic(c.errorf(pos, "'%v' cannot be a base class", t))
	}
	c.enforce(pos, rule{cl.Union, "a union cannot have a base class"})
	base := c.classes[t.Class]
	if base.spec != nil && base.spec.Final {
		panic(c.errorf(pos, "'%v' is final, so it cannot be a base class", t))
	}
	if spec.Access != 0 {
		access = spec.Access
	}
	if slices.Contains(cl.bases, base) {
		panic(c.errorf(pos, "'%v' is already a direct base of '%v'", t, cl.Name))
	}
	if cl.basePaths += 1 + base.basePaths; cl.basePaths > maxBasePaths {
		panic(stop{limitf(pos, "there are more than %d ways from '%v' to its bases", maxBasePaths, cl.Name)})
	}
	cl.AddBase(t.Class, spec.Virtual)
	cl.bases = append(cl.bases, base)
	if !cl.instance || pos.InSystemHeader() || !c.mentionsParameter(spec.Name) {
		cl.knownBases = append(cl.knownBases, base)
	}
	cl.baseAccess, cl.hidesData = append(cl.baseAccess, access), cl.hidesData || access != token.Public
	cl.broken = cl.broken || base.broken
}

// summarise works out what follows from the parts of a class, and whether it is laid out as a POD.
func (c *checker) summarise(cl *class) (pod bool) {
	cl.plain = !cl.Dynamic() && cl.userDeclared == 0 && len(cl.inheritsFrom) == 0 && cl.closure == nil
	pod = !cl.Dynamic() && !cl.hidesData && len(cl.bases) == 0 && cl.userProvided == 0
	for _, sub := range cl.subobjects() {
		elem, _ := sub.t.Innermost()
		part := c.classOrScalar(elem)
		initialised, mutable := sub.field != nil && sub.field.init != nil, sub.field != nil && sub.field.mutable
		cl.plain = cl.plain && part.plain && !initialised && !elem.IsReference() && !elem.Quals.Has(types.Const)
		pod = pod && !initialised && part.userProvided == 0 && !part.Dynamic()
		cl.hasMutable = cl.hasMutable || mutable || part.hasMutable
		cl.leavesUnset = cl.leavesUnset || !initialised && !mutable && part.leavesUnset
	}
	cl.leavesUnset = cl.leavesUnset && cl.userProvided&anyConstructor == 0 && len(cl.inheritsFrom) == 0 && !cl.Union
	return pod
}

// scalarPart stands for a part that is no class.
var scalarPart = &class{Class: &types.Class{}, plain: true, leavesUnset: true}

// classOrScalar returns the class of t or of its elements, or else scalarPart.
func (c *checker) classOrScalar(t *types.Type) *class {
	if elem, _ := t.Innermost(); elem.Kind == types.Record {
		return c.classes[elem.Class]
	}
	return scalarPart
}

func (c *checker) finishClass(cl *class, rules types.LayoutRules) {
	cl.Polymorphic = cl.Polymorphic || len(cl.virtuals) > 0
	if cl.Dynamic() && cl.PrimaryBase() == nil {
		cl.Fields = slices.Insert(cl.Fields, 0, &types.Field{Pos: cl.pos, Type: voidPtr})
	}
	rules.POD = c.summarise(cl)
	if cl.LayOut(rules); cl.Size > maxObjectBytes || cl.Size < 0 {
		panic(stop{limitf(cl.pos, "'%v' is larger than 256 TiB", cl.Name)})
	}
	for _, f := range cl.Fields {
		if f.UnitSize > 8 {
			c.report(c.unsupported(f.Pos, "packed bit-fields that touch nine bytes"))
		}
	}
	cl.state = defined
	if cl.Polymorphic {
		c.declareSpecialMembers(cl) // an implicit destructor may override
	}
}

// isAggregate follows [dcl.init.aggr].
func (cl *class) isAggregate() bool {
	if cl.Dynamic() || cl.hidesData || len(cl.inheritsFrom) > 0 || cl.closure != nil {
		return false
	}
	return !slices.ContainsFunc(cl.constructors, func(fn *function) bool { return fn.explicit || !fn.defaulted && !fn.deleted })
}
