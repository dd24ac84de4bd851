package syntax

import (
	"maps"
	"slices"
)

// Names is the parser's table of declared names. It knows just enough about each
// to choose between the readings of "a * b", "a < b" and "(a)(b)".
type Names struct {
	global *scope
	// memberTemplates tells x.get<0>() from x.size < 0 without knowing the type of x.
	memberTemplates map[string]bool
}

// NewNames returns an empty table.
func NewNames() *Names {
	n := &Names{memberTemplates: map[string]bool{}}
	n.global = &scope{owner: n}
	return n
}

// Fork returns a table that starts with n's names and never changes n.
func (n *Names) Fork() *Names {
	fork := &Names{memberTemplates: maps.Clone(n.memberTemplates)}
	fork.global = &scope{owner: fork, base: n.global}
	return fork
}

// Declares reports whether a name is declared at global scope.
func (n *Names) Declares(name string) bool { return n.global.member(name).kind != unknown }

type symbolKind uint8

const (
	unknown symbolKind = iota
	variable
	function // or a variable template: anything but a type that < may follow
	plainType
	typeTemplate
	namespace
)

type symbol struct {
	kind            symbolKind
	vector          bool // one of OpenCL's vector types
	kernel, concept bool
	members         *scope // if they are known
}

func (s symbol) isType() bool { return s.kind == plainType || s.kind == typeTemplate }

type scope struct {
	owner  *Names // only its owner's parser may change a scope
	parent *scope
	base   *scope // the same namespace in the table that this one was forked from
	names  map[string]symbol
	uses   []*scope // base classes, and namespaces whose names are visible here

	className  string
	isClass    bool
	isTemplate bool // holds template parameters
}

func (s *scope) set(name string, sym symbol) {
	if s.names == nil {
		s.names = map[string]symbol{}
	}
	s.names[name] = sym
}

// member finds a name in s, as s::name would.
func (s *scope) member(name string) symbol {
	budget := 256 // using-directives can form cycles
	return s.search(name, &budget)
}

func (s *scope) search(name string, budget *int) symbol {
	for layer := s; layer != nil; layer = layer.base {
		if sym, ok := layer.names[name]; ok {
			return sym
		}
	}
	for layer := s; layer != nil; layer = layer.base {
		for _, used := range layer.uses {
			if *budget--; *budget < 0 {
				break
			}
			if sym := used.search(name, budget); sym.kind != unknown {
				return sym
			}
		}
	}
	return symbol{}
}

func (s *scope) lookup(name string) symbol {
	for ; s != nil; s = s.parent {
		if sym := s.member(name); sym.kind != unknown {
			return sym
		}
	}
	return symbol{}
}

func (s *scope) use(other *scope) {
	if other != nil && other != s && !slices.Contains(s.uses, other) {
		s.uses = append(s.uses, other)
	}
}

// home returns the scope that a declaration made in s belongs to.
func (s *scope) home() *scope {
	for s.isTemplate {
		s = s.parent
	}
	return s
}

func (p *parser) enter() *scope {
	p.scope = &scope{owner: p.names, parent: p.scope}
	return p.scope
}

func (p *parser) leave() { p.scope = p.scope.parent }

// declare enters a name, as a template if a template header is in force.
func (p *parser) declare(name string, sym symbol) {
	home := p.scope.home()
	if p.scope.isTemplate {
		if sym.isType() {
			sym.kind = typeTemplate
		} else {
			sym.kind = function
		}
		if home.isClass {
			p.names.memberTemplates[name] = true
		}
	}
	p.declareIn(home, name, sym)
}

// declareIn enters a name, if there is one. No name may hide a template's parameter [temp.local].
func (p *parser) declareIn(home *scope, name string, sym symbol) {
	if name == "" {
		return
	}
	for s := p.scope; s != nil && !p.tok.Pos.InSystemHeader(); s = s.parent {
		if s.isTemplate && s.names[name].kind != unknown {
			panic(p.errorf(p.previous().Pos, "'%s' is a parameter of the template, so it cannot be declared again", name))
		}
	}
	home.set(name, sym)
}

// resolve looks a name up as far as the table can follow it.
func (p *parser) resolve(n *Name) symbol {
	if !n.Qualified() {
		return p.scope.lookup(n.Ident)
	}
	return p.qualifier(n).members.member(n.Ident)
}

// qualifier returns what the part of a qualified name before its last :: stands for.
func (p *parser) qualifier(n *Name) symbol {
	sym := symbol{kind: namespace, members: p.names.global}
	for i, s := range n.Qualifier {
		if i == 0 && !n.Global {
			sym = p.scope.lookup(s.Ident)
		} else {
			sym = sym.members.member(s.Ident)
		}
	}
	return sym
}

// aliasOf returns the symbol for a typedef of the specifiers' type.
func (p *parser) aliasOf(specs *Specifiers, derived []Derivation) symbol {
	var sym symbol
	if len(derived) == 0 {
		switch t := specs.Type.(type) {
		case *Name:
			sym = p.resolve(t)
		case *ClassSpec:
			if sym.members = p.lastClass; !t.Defined && t.Name != nil {
				sym = p.resolve(t.Name)
			}
		}
	}
	sym.kind = plainType
	return sym
}
