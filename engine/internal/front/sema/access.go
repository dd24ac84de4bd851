package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file enforces private and protected [class.access]. Friends are known by name alone.

func (c *checker) checkAccess(m membership, ident string, pos source.Pos) {
	if c.mayAccess(m, pos) {
		return
	}
	d := c.errorf(pos, "'%s' is a %v member of '%v'", ident, m.access, m.class.Name)
	if ident == m.class.Name.Ident {
		d = c.errorf(pos, "this constructor of '%v' is %v", m.class.Name, m.access)
	}
	if m.access == token.Private && !m.class.pos.InSystemHeader() {
		d.Helpf("to open it to all, declare it after 'public:'")
	}
	panic(d)
}

func (c *checker) mayAccess(m membership, pos source.Pos) bool {
	if m.class == nil || m.access == token.Public || pos.InSystemHeader() && !c.trial {
		return true
	}
	for s := c.scope; s != nil; s = s.parent {
		if s.class == m.class || s.name != nil && slices.Contains(m.class.friends, s.name.Ident) {
			return true
		}
		if s.class != nil && m.access == token.Protected && s.class.derivesFrom(m.class) {
			return true
		}
	}
	return m.access == token.Protected && c.befriendsDerived(m.class)
}

// befriendsDerived reports whether the code being checked is a friend of some class derived from base.
func (c *checker) befriendsDerived(base *class) bool {
	for _, cl := range c.classes {
		for name := c.scope.name; name != nil && len(cl.friends) > 0; name = name.Parent {
			if slices.Contains(cl.friends, name.Ident) && cl.derivesFrom(base) {
				return true
			}
		}
	}
	return false
}

// checkBaseAccess refuses to see an object as a base that is not public from here [class.access.base].
// A class that opens some of a base's members with "using" is trusted with all of them.
func (c *checker) checkBaseAccess(derived, base *types.Type, pos source.Pos) {
	if derived.Kind != types.Record || base.Kind != types.Record || derived.Class == base.Class {
		return
	}
	cl := c.classes[derived.Class]
	i := -1
	for j, direct := range cl.bases {
		if direct.pathTo(base.Class).count > 0 && (i < 0 || cl.baseAccess[j] == token.Public) {
			i = j
		}
	}
	if i < 0 || cl.reexports {
		return
	}
	if access := cl.baseAccess[i]; !c.mayAccess(membership{cl, access}, pos) {
		panic(c.errorf(pos, "'%v' is a %v base of '%v'", cl.bases[i].Name, access, cl.Name).Helpf("derive with 'public %v'", cl.bases[i].Name))
	}
	c.checkBaseAccess(cl.bases[i].Type(), base, pos)
}

func (c *checker) befriendType(d *syntax.SimpleDecl) {
	cl := c.scope.home().class
	if cl == nil {
		panic(c.errorf(d.Pos, "'friend' belongs inside a class"))
	}
	if spec, ok := d.Type.(*syntax.ClassSpec); ok && spec.Name != nil {
		cl.friends = append(cl.friends, spec.Name.Ident)
	} else if name := nameOf(c.specifierType(&d.Specifiers, nil)); name != nil {
		cl.friends = append(cl.friends, name.Ident)
	}
}

// reexport gives a base's field, named in a using-declaration, free access.
func (cl *class) reexport(e entity) entity {
	cl.reexports = true
	switch e := e.(type) {
	case *field:
		open := *e
		open.access = token.Public
		return &open
	case *overloads:
		for _, fn := range e.list {
			fn.access = token.Public
		}
	}
	return e
}
