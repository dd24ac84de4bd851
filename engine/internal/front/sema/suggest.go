package sema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/source"
	"warpbook/internal/spell"
)

// This file explains names that lookup did not find.

// undeclared makes the error for a name that lookup did not find, in a scope or (if that is nil) from here.
func (c *checker) undeclared(ident string, pos source.Pos, in *scope) *problem {
	var d *problem
	switch {
	case in == nil || in == c.global || in == c.system:
		d = c.errorf(pos, "'%s' is not declared", ident)
	case in.kind == namespaceScope:
		d = c.errorf(pos, "'%s' is not declared in namespace '%v'", ident, in.name)
	default:
		d = c.errorf(pos, "'%v' has no member named '%s'", in.name, ident)
	}
	if c.trial {
		return d
	}
	if d.about(fmt.Sprintf("undeclared %p", in), ident); c.reported[d.topic] != nil || in != nil && in.class != nil && in.class.broken {
		return errReported
	}
	if c.suggest(d, ident, in); in == nil {
		c.missing = append(c.missing, missing{ident, c.scope.namespace(), d})
	}
	return d
}

func (c *checker) suggest(d *problem, ident string, in *scope) {
	if in == nil && c.body != nil {
		if v := c.body.ended[ident]; v != nil {
			d.Notef(v.Pos, "this '%s' ended with the block that declares it", ident).
				Helpf("declare '%s' before that block", ident)
			return
		}
	}
	for s := c.scope; s != nil && in == nil; s = s.parent {
		if s.class != nil && c.lookupIn(s, ident, anyName) != nil {
			d.Helpf("a base that depends on a template parameter is searched only if you say so: write 'this->%s', or name the base", ident)
			return
		}
	}
	if slices.Contains([]string{"FIXME", "TODO", "FIX_ME", "XXX"}, ident) {
		d.Helpf("this looks like a gap for you to fill in")
		return
	}
	if ident == "cout" && c.space() == tree.Device {
		d.Helpf("device code prints with printf")
		return
	}
	std, _ := c.system.names["std"].(*scope)
	if in == nil && std != nil && c.lookupIn(std, ident, anyName) != nil {
		d.Helpf("did you mean 'std::%s'?", ident)
		return
	}
	if header := headerOf(ident); header != "" && (in == nil || in == std) {
		d.about("header", header).Helpf("add '#include <%s>'", header)
		return
	}
	names := c.visibleNames(in)
	if near := cmp.Or(completion(ident, names), nearest(ident, names)); near != "" {
		d.Helpf("did you mean '%s'?", near)
	}
}

// visibleNames lists the names in a scope or, if that is nil, those visible from here, nearest first.
func (c *checker) visibleNames(in *scope) []string {
	if in != nil {
		return in.allNames()
	}
	var names []string
	for s := c.scope; s != nil; s = s.parent {
		if s.parent == nil {
			names = append(names, "int", "float", "double", "char", "bool", "void", "long", "short", "unsigned", "true", "false", "nullptr", "NULL")
		}
		names = append(names, s.allNames()...)
	}
	return names
}

// completion returns the first of the names that ident is but for a last letter or, if ident is long, the only one that ends with it.
func completion(ident string, names []string) (found string) {
	const short, long = 4, 10
	for _, name := range names {
		switch {
		case len(ident) > short && len(name) == len(ident)+1 && strings.HasPrefix(name, ident):
			return name
		case len(ident) < long || !strings.HasSuffix(name, ident) || name == found:
		case found != "":
			return ""
		default:
			found = name
		}
	}
	return found
}

// nearest returns the name that ident is a slip for, or "". It is strict, since a scope has thousands.
func nearest(ident string, names []string) string {
	slips := max(1, (len(ident)+1)/4)
	if len(ident) < 3 {
		slips = 0
	}
	return spell.Within(slips, ident, names)
}

// noMember is undeclared for object.name. Its suggestion includes the object, if that is a plain name.
func (c *checker) noMember(e *syntax.Member, in *scope) *problem {
	d := c.undeclared(e.Name.Ident, e.Pos, in)
	object, named := e.X.(*syntax.Name)
	if near := nearest(e.Name.Ident, in.allNames()); named && !e.Arrow && near != "" && d != errReported {
		d.Helpf("did you mean '%v.%s'?", object, near)
	}
	return d
}

// missing is a name that was reported as not declared.
type missing struct {
	ident string
	in    *scope
	error *problem
}

// noteLateDeclarations corrects the advice for names that turned out to be declared further down.
func (c *checker) noteLateDeclarations() {
	for _, m := range c.missing {
		c.scope = m.in
		if pos := positionOf(c.visible(m.ident)); pos.Valid() && len(m.error.Notes) == 0 {
			m.error.Notef(pos, "it is declared here, which is too late").Helpf("move that declaration up, or declare it before its first use")
		}
	}
}
