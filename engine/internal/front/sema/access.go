package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file enforces private and protected [class.access]. Friends are known by name alone.

func setAccess(table *map[string]token.Kind, ident string, access token.Kind) {
	if *table == nil {
		*table = map[string]token.Kind{}
	}
	(*table)[ident] = access
}

// noteAccess remembers which of the names that d has declared in cl are not public. Functions and variables know that themselves.
func (cl *class) noteAccess(d syntax.Decl, access token.Kind) {
	if access == token.Public || access == 0 || d.Position().InSystemHeader() {
		return
	}
	for _, ident := range syntax.DeclaredNames(d) {
		switch cl.scope.names[ident].(type) {
		case *typeName, *template, *enumerator:
			if ident != cl.Name.Ident {
				setAccess(&cl.hiddenNames, ident, access)
			}
		}
	}
}

// checkNameAccess judges such a name inside functions. Outside them, it may begin the definition of a member or a friend.
func (c *checker) checkNameAccess(declarer *class, seg *syntax.Segment) {
	if access := declarer.hiddenNames[seg.Ident]; access != 0 && (c.body != nil || c.trial) {
		c.checkAccess(membership{declarer, access}, seg.Ident, seg.Pos)
	}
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

// isInside reports whether the code being checked belongs to cl or to a friend of it.
func (c *checker) isInside(cl *class) bool {
	for s := c.scope; s != nil; s = s.parent {
		if s.class == cl || s.name != nil && slices.Contains(cl.friends, s.name.Ident) {
			return true
		}
	}
	return false
}

// isInsideDerived is isInside for any class that derives from base and passes a test.
func (c *checker) isInsideDerived(base *class, test func(*class) bool) bool {
	for s := c.scope; s != nil; s = s.parent {
		if s.class != nil && s.class.derivesFrom(base) && test(s.class) {
			return true
		}
	}
	for _, cl := range c.classes {
		if len(cl.friends) > 0 && c.isInside(cl) && cl.derivesFrom(base) && test(cl) {
			return true
		}
	}
	return false
}

func (c *checker) trusts(pos source.Pos) bool { return pos.InSystemHeader() && !c.trial }

func (c *checker) mayAccess(m membership, pos source.Pos) bool {
	return m.class == nil || m.access == token.Public || c.trusts(pos) || c.isInside(m.class) ||
		m.access == token.Protected && c.isInsideDerived(m.class, func(*class) bool { return true })
}

// checkAccess judges a member by itself. One that any derived class opens with "using" is left to checkAccessThrough.
func (c *checker) checkAccess(m membership, ident string, pos source.Pos) {
	if c.mayAccess(m, pos) {
		return
	}
	for _, cl := range c.classes {
		if access, ok := cl.usedNames[ident]; ok && cl.derivesFrom(m.class) && c.mayAccess(membership{cl, access}, pos) {
			return
		}
	}
	panic(c.inaccessible(m, ident, pos))
}

func (c *checker) inaccessible(m membership, ident string, pos source.Pos) *problem {
	d := c.errorf(pos, "'%s' is a %v member of '%v'", ident, m.access, m.class.Name)
	if ident == m.class.Name.Ident {
		d = c.errorf(pos, "this constructor of '%v' is %v", m.class.Name, m.access)
	}
	if m.access == token.Private && !m.class.pos.InSystemHeader() {
		d.Helpf("to open it to all, declare it after 'public:'")
	}
	return d
}

// checkAccessThrough judges the use of a member of an object [class.access.base, class.protected].
func (c *checker) checkAccessThrough(object *class, m membership, ident string, pos source.Pos) {
	for cl := object; cl != m.class && cl != nil; cl = c.stepToBase(cl, m.class, pos) {
		if access, ok := cl.usedNames[ident]; ok {
			m = membership{cl, access}
			break
		}
	}
	switch {
	case !c.mayAccess(m, pos):
		panic(c.inaccessible(m, ident, pos))
	case ident == assignIdent: // a defaulted one assigns each base as an object of its own
	case m.access == token.Protected && !c.trusts(pos) && !c.isInside(m.class) && !c.isInsideDerived(m.class, object.derivesFrom):
		panic(c.inaccessible(m, ident, pos).Helpf("a derived class may use it only in objects of its own kind"))
	}
}

// stepToBase returns the direct base of cl that leads to base, if any does, and refuses one that is not public from here.
func (c *checker) stepToBase(cl, base *class, pos source.Pos) *class {
	i := -1
	for j, direct := range cl.bases {
		if direct.derivesFrom(base) && (i < 0 || cl.baseAccess[j] == token.Public) {
			i = j
		}
	}
	if i < 0 {
		return nil
	}
	if access := cl.baseAccess[i]; !c.mayAccess(membership{cl, access}, pos) {
		panic(c.errorf(pos, "'%v' is a %v base of '%v'", cl.bases[i].Name, access, cl.Name).Helpf("derive with 'public %v'", cl.bases[i].Name))
	}
	return cl.bases[i]
}

// checkBaseAccess judges seeing an object as one of its bases.
func (c *checker) checkBaseAccess(derived, base *types.Type, pos source.Pos) {
	if derived.Kind == types.Record && base.Kind == types.Record {
		for cl := c.classes[derived.Class]; cl != nil && cl.Class != base.Class; {
			cl = c.stepToBase(cl, c.classes[base.Class], pos)
		}
	}
}
