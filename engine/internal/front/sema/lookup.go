package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file finds what a name stands for [basic.lookup].

// lookupMode says which declarations a lookup ignores.
type lookupMode uint8

const (
	anyName   lookupMode = iota
	scopeName            // only namespaces, types and their templates, as before ::
)

// own returns what s itself declares under a name.
func (c *checker) own(s *scope, ident string, mode lookupMode) entity {
	if waiting := s.deferred[ident]; waiting != nil {
		delete(s.deferred, ident)
		for _, d := range waiting {
			c.declareDeferred(s, d)
		}
	}
	e := s.names[ident]
	if mode == scopeName {
		switch e.(type) {
		case *variable, *field, *overloads, *enumerator:
			if tag := s.tags[ident]; tag != nil {
				return tag
			}
			return nil
		}
	}
	return e
}

// lookup finds an unqualified name [basic.lookup.unqual].
func (c *checker) lookup(ident string, mode lookupMode) entity {
	var nominated []*scope
	for s := c.scope; s != nil; s = s.parent {
		var found entity
		if s.class != nil {
			found, _ = c.classMember(s.class, ident, mode, s.class.knownBases)
		} else {
			found, nominated = c.namespaceMember(s, nil, ident, mode), s.addNominated(nominated, nil)
		}
		// What a directive brings counts as a member of the nearest namespace around both [namespace.udir].
		for _, namespace := range nominated {
			if s.kind == namespaceScope && (namespace.within(s) || s == c.global) {
				found = merge(found, c.namespaceMember(namespace, nil, ident, mode))
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// declaredBefore drops the functions that a template's body sees only because it is checked late.
func declaredBefore(list []*function, use source.Pos) []*function {
	use = use.Use()
	isLater := func(fn *function) bool {
		first := fn.firstPos.Use()
		return fn.class == nil && first.File == use.File && first.Offset > use.Offset
	}
	if use.InSystemHeader() || !slices.ContainsFunc(list, isLater) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), isLater)
}

// lookupIn finds a member of a namespace, class or enumeration [basic.lookup.qual].
func (c *checker) lookupIn(s *scope, ident string, mode lookupMode) entity {
	if s.class != nil {
		found, _ := c.classMember(s.class, ident, mode, s.class.bases)
		return found
	}
	found := c.namespaceMember(s, nil, ident, mode)
	// A built-in name may be one that the real headers would not have declared, so it hides nothing.
	if found == nil || positionOf(found).InSystemHeader() {
		for _, namespace := range s.addNominated(nil, nil) {
			found = merge(found, c.namespaceMember(namespace, nil, ident, mode))
		}
	}
	return found
}

// namespaceMember looks in s and the namespaces that count as part of it, other than the one that led here.
func (c *checker) namespaceMember(s, from *scope, ident string, mode lookupMode) entity {
	found := c.own(s, ident, mode)
	for _, part := range s.parts {
		if part != from {
			found = merge(found, c.namespaceMember(part, s, ident, mode))
		}
	}
	return found
}

// classMember looks in cl and then in the given bases, and also returns the class that declares the name [class.member.lookup].
func (c *checker) classMember(cl *class, ident string, mode lookupMode, bases []*class) (found entity, in *class) {
	if found = c.own(cl.scope, ident, mode); found != nil {
		return found, cl
	}
	for _, base := range bases {
		switch other, otherIn := c.classMember(base, ident, mode, base.bases); {
		case other == nil || in == otherIn:
		case found == nil || otherIn.VirtualBase(in.Class) != nil: // a shared base's name is hidden on every path
			found, in = other, otherIn
		case in.VirtualBase(otherIn.Class) == nil && !sameEntity(c.asTemplate(found), c.asTemplate(other)):
			found = &ambiguity{found, other}
		}
	}
	return found, in
}

// merge unites sets of functions. Two other entities are ambiguous, unless one is built in and yields.
func merge(a, b entity) entity {
	first, ok := a.(*overloads)
	second, alsoOK := b.(*overloads)
	switch p, q := positionOf(a), positionOf(b); {
	case a == nil:
		return b
	case ok && alsoOK:
		return &overloads{union(first.list, second.list)}
	case !p.Valid() || !q.Valid() || q.InSystemHeader() || sameEntity(a, b):
		return a
	case p.InSystemHeader():
		return b
	}
	return &ambiguity{a, b}
}

func sameEntity(a, b entity) bool {
	first, ok := a.(*typeName)
	second, alsoOK := b.(*typeName)
	return a == b || ok && alsoOK && types.Identical(first.t, second.t)
}

func (c *checker) ambiguous(ident string, e *ambiguity, pos source.Pos) *problem {
	return c.errorf(pos, "'%s' is ambiguous", ident).Notef(positionOf(e.first), "it could be this one").Notef(positionOf(e.second), "or this one").
		Helpf("say which, with its class or namespace and '::'")
}

func union(a, b []*function) []*function {
	all := slices.Clip(a)
	for _, fn := range b {
		if !slices.Contains(a, fn) {
			all = append(all, fn)
		}
	}
	return all
}

func functionsOf(e entity) []*function {
	if e == (poison{}) {
		panic(errReported)
	}
	switch e := e.(type) {
	case *overloads:
		return e.list
	case *ambiguity: // where no name was written, as for an operator, overloading may choose
		return union(functionsOf(e.first), functionsOf(e.second))
	}
	return nil
}

// find looks up a name's last segment, without its template arguments. It returns
// the scope that the qualifier names, if there is one, and nil for an unknown name.
func (c *checker) find(name *syntax.Name, mode lookupMode) (entity, *scope) {
	in := c.qualifier(name)
	return c.findSegment(&name.Segment, in, mode), in
}

func (c *checker) findSegment(seg *syntax.Segment, in *scope, mode lookupMode) entity {
	var e entity
	switch {
	case seg.Kind == syntax.DecltypeName:
		return &typeName{t: c.decltype(seg.Decltype)}
	case in != nil && in.class != nil:
		var declarer *class
		if e, declarer = c.classMember(in.class, seg.Ident, mode, in.class.bases); e != nil {
			c.checkNameAccess(declarer, seg)
		}
	case in != nil:
		e = c.lookupIn(in, seg.Ident, mode)
	default:
		e = c.lookup(seg.Ident, mode)
	}
	if set, ok := e.(*overloads); ok && (seg.Op == token.New || seg.Op == token.Delete) && set.list[0].home == c.system {
		e = c.lookupIn(c.global, seg.Ident, mode) // the user may replace these, for the library too
	}
	switch found := e.(type) {
	case poison:
		panic(errReported)
	case *ambiguity:
		panic(c.ambiguous(seg.Ident, found, seg.Pos))
	case *packElement:
		return found.pack.elements[found.index].entity
	case *pack:
		panic(c.errorf(seg.Pos, "the parameter pack '%s' must be expanded with '...'", seg.Ident))
	}
	return e
}

// mustFind is find for a name that has to exist.
func (c *checker) mustFind(name *syntax.Name, mode lookupMode) entity {
	e, in := c.find(name, mode)
	if e == nil {
		panic(c.undeclared(name.Ident, name.Pos, in))
	}
	return e
}

// qualifier returns the scope that stands before a name's last ::, or nil.
func (c *checker) qualifier(name *syntax.Name) *scope {
	var in *scope
	if name.Global {
		if in = c.global; name.Pos.InSystemHeader() {
			in = c.system
		}
	}
	for i := range name.Qualifier {
		seg := &name.Qualifier[i]
		e := c.findSegment(seg, in, scopeName)
		if e == nil {
			panic(c.undeclared(seg.Ident, seg.Pos, in))
		}
		if namespace, ok := e.(*scope); ok {
			in = namespace
			continue
		}
		in = c.scopeOf(c.namedType(e, seg), seg.Pos)
	}
	return in
}

func (c *checker) scopeOf(t *types.Type, pos source.Pos) *scope {
	switch {
	case t.Dependent():
		panic(errDependent)
	case t.Kind == types.Enumeration:
		return c.enums[t.Enum]
	case t.Kind != types.Record:
		panic(c.errorf(pos, "'%v' is not a class or a namespace", t))
	}
	cl := c.classes[t.Class]
	if c.tryComplete(cl, pos); cl.state == declared {
		panic(c.incomplete(t, pos))
	}
	return cl.scope
}

// freeOperators looks an operator up, ignoring members.
func (c *checker) freeOperators(ident string) []*function {
	defer c.restore(c.env)
	for s := c.scope; s != nil; s = s.parent {
		if s.class != nil {
			c.scope = s.parent
		}
	}
	return functionsOf(c.lookup(ident, anyName))
}

// withAssociated adds the functions from the namespaces of the arguments' types [basic.lookup.argdep].
func (c *checker) withAssociated(list []*function, ident string, args []operand) []*function {
	var spaces []*scope
	for _, arg := range args {
		if arg.x != nil {
			spaces = c.associate(spaces, arg.x.Type(), arg.pos)
		}
	}
	for _, s := range spaces {
		if s.class != nil {
			list = union(list, s.class.hiddenFriends[ident])
			continue
		}
		list = union(list, functionsOf(c.own(s, ident, anyName)))
		if s == c.global {
			list = union(list, functionsOf(c.own(c.system, ident, anyName)))
		}
	}
	return list
}

// associate adds the namespaces and the scopes of the classes that a type brings.
func (c *checker) associate(spaces []*scope, t *types.Type, pos source.Pos) []*scope {
	for t.Kind == types.Pointer || t.Kind == types.Array || t.IsReference() {
		t = t.Elem
	}
	var home *scope
	switch t.Kind {
	case types.Enumeration:
		home = c.enums[t.Enum]
	case types.Record:
		cl := c.classes[t.Class]
		if home = cl.scope; slices.Contains(spaces, home) {
			return spaces
		}
		spaces = append(spaces, home)
		if outer := home.parent.home(); outer.class != nil && !slices.Contains(spaces, outer) {
			spaces = append(spaces, outer)
		}
		c.tryComplete(cl, pos)
		for _, base := range cl.bases {
			spaces = c.associate(spaces, base.Type(), pos)
		}
		for _, arg := range flattened(cl.Name.Args) {
			if arg.Kind == types.TypeArg {
				spaces = c.associate(spaces, arg.Type, pos)
			}
		}
	default:
		return spaces
	}
	for s := home.namespace(); ; s = s.parent {
		if s == c.system {
			s = c.global
		}
		if !slices.Contains(spaces, s) {
			spaces = append(spaces, s)
		}
		if !s.inline {
			return spaces
		}
	}
}
