package sema

import (
	"maps"
	"slices"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file defines scopes, and the entities that they hold.

// entity is what a name stands for.
type entity interface{ isEntity() }

// membership says which class declares something, if any, and with what access.
type membership struct {
	class  *class
	access token.Kind
}

// typeName is a class, an enumeration, an alias or a type parameter.
type typeName struct {
	t     *types.Type
	pos   source.Pos
	marks marks
	// injected marks a class's name inside the class, which may also name its template.
	injected bool
	// tag marks the name that a class or enumeration is declared with.
	tag bool
}

// enumerator is an enumerator or a non-type template parameter.
type enumerator struct {
	arg types.Arg
	pos source.Pos
}

// overloads are the functions and function templates that share a name.
type overloads struct{ list []*function }

// placeholder is a non-type or template template parameter while patterns are formed.
type placeholder struct{ t *types.Type }

// ambiguity is a name that two bases, or two namespaces in view, both declare.
type ambiguity struct{ first, second entity }

// poison is a name whose declaration had an error.
type poison struct{}

func (*typeName) isEntity()    {}
func (*enumerator) isEntity()  {}
func (*overloads) isEntity()   {}
func (*placeholder) isEntity() {}
func (*ambiguity) isEntity()   {}
func (poison) isEntity()       {}
func (*scope) isEntity()       {}
func (*variable) isEntity()    {}
func (*field) isEntity()       {}
func (*template) isEntity()    {}
func (*pack) isEntity()        {}
func (*packElement) isEntity() {}

type scopeKind uint8

const (
	namespaceScope scopeKind = iota
	classScope
	enumScope
	templateScope // binds template parameters, or the elements of packs
	blockScope
)

type scope struct {
	kind   scopeKind
	parent *scope
	// name is the name of the namespace, class, enumeration or function that the scope belongs to.
	name  *types.Name
	class *class
	names map[string]entity
	// tags holds the classes and enumerations, whose names other declarations may hide.
	tags map[string]*typeName
	// deferred holds declarations that wait until their name is looked up.
	deferred map[string][]*deferredDecl
	// parts are the namespaces whose members count as this one's, such as inline and anonymous ones.
	// usings are those that directives nominate.
	parts, usings []*scope
	// header marks the scope of what a statement declares in its parentheses, and body that of the block which follows them.
	header, body bool
	// inline marks an inline or anonymous namespace.
	inline bool
	// unnamedTypes counts those declared so far.
	unnamedTypes int
}

func (s *scope) nested(kind scopeKind) *scope { return &scope{kind: kind, parent: s, name: s.name} }

func (s *scope) bind(ident string, e entity) {
	if s.names == nil {
		s.names = map[string]entity{}
	}
	s.names[ident] = e
}

func (s *scope) bindTag(ident string, t *typeName) {
	if s.tags == nil {
		s.tags = map[string]*typeName{}
	}
	s.tags[ident] = t
	if s.names[ident] == nil {
		s.bind(ident, t)
	}
}

// home returns the scope that receives what is declared in s.
func (s *scope) home() *scope {
	for s.kind == templateScope {
		s = s.parent
	}
	return s
}

func (s *scope) namespace() *scope {
	for s.kind != namespaceScope {
		s = s.parent
	}
	return s
}

// inInstance reports whether s is inside an instantiation of a template.
func (s *scope) inInstance() bool {
	for ; s != nil; s = s.parent {
		if s.kind == templateScope {
			return true
		}
	}
	return false
}

// reenter returns the scope for the rest of a declaration in s that names a member of
// target: the member's own surroundings, under any template parameters that s binds.
func (s *scope) reenter(target *scope) *scope {
	if s.kind != templateScope {
		return target
	}
	inner := s.parent.reenter(target).nested(templateScope)
	inner.names = s.names
	return inner
}

func (s *scope) allNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.names)), maps.Keys(s.deferred))
	slices.Sort(names)
	own := len(names)
	for _, used := range s.addNominated(slices.Clone(s.parts), nil) {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(used.names)), maps.Keys(used.deferred))
	}
	slices.Sort(names[own:])
	if s.class != nil {
		for _, base := range s.class.bases {
			names = append(names, base.scope.allNames()...)
		}
	}
	return names
}

func (s *scope) within(outer *scope) bool {
	for ; s != nil; s = s.parent {
		if s == outer {
			return true
		}
	}
	return false
}

// addNominated adds the namespaces that the directives of s bring into view, and those that theirs do. from is as in namespaceMember.
func (s *scope) addNominated(list []*scope, from *scope) []*scope {
	for _, used := range s.usings {
		if !slices.Contains(list, used) {
			list = used.addNominated(append(list, used), nil)
		}
	}
	for _, part := range s.parts {
		if part != from {
			list = part.addNominated(list, s)
		}
	}
	return list
}
