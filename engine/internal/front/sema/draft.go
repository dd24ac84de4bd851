package sema

import (
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
)

// A template's body is checked when it is instantiated. So that a slip in a part that nothing uses
// yet shows at once, as in a notebook cell, this file looks for names that no argument could explain.

type draft struct {
	declared map[string]bool
	names    []*syntax.Name
	members  []*syntax.Member
	// opens says that a using-directive or a base class may bring in any name.
	opens bool
}

// writtenTemplate is one of the user's templates outside classes.
type writtenTemplate struct {
	decl  *syntax.TemplateDecl
	scope *scope
}

func (c *checker) checkDrafts() {
	defer c.restore(c.env)
	for _, t := range c.templates {
		d := draft{declared: map[string]bool{}}
		if syntax.Inspect(t.decl, d.visit); !d.opens {
			c.scope = t.scope
			c.checkDraft(d)
		}
	}
}

func (c *checker) checkDraft(d draft) {
	isFree := func(name *syntax.Name) bool {
		return !name.Qualified() && name.Kind == syntax.Identifier && !d.declared[name.Ident]
	}
	for _, name := range d.names {
		if _, special := c.functionName(name.Ident); isFree(name) && !special && c.lookup(name.Ident, anyName) == nil {
			c.report(c.undeclared(name.Ident, name.Pos, nil))
		}
	}
	for _, e := range d.members {
		if object, ok := e.X.(*syntax.Name); ok && isFree(object) && !e.Arrow {
			if v, ok := c.lookup(object.Ident, anyName).(*variable); ok && v.Builtin != "" && v.Type.Kind == types.Record {
				c.recovering(func() {
					c.unevaluated = true
					c.memberExpr(e)
				})
			}
		}
	}
}

func (d *draft) visit(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Name:
		d.names = append(d.names, n)
	case *syntax.Member:
		d.members = append(d.members, n)
		syntax.Inspect(n.X, d.visit)
		return false
	case *syntax.Call:
		if name, named := n.Fun.(*syntax.Name); named && (len(n.Args) > 0 || strings.HasPrefix(name.Ident, "__builtin_")) {
			d.declared[name.Ident] = true // the arguments may bring the function with them
		}
	case *syntax.Offsetof, *syntax.Attribute, *syntax.Requires:
		return false
	case *syntax.Body:
		if parsed := n.Parse(new(diag.List)); parsed != nil {
			syntax.Inspect(parsed.Block, d.visit)
		}
	case *syntax.UsingDirective:
		d.opens = true
	case *syntax.ClassSpec:
		if d.opens = d.opens || len(n.Bases) > 0; n.Name != nil {
			d.declared[n.Name.Ident] = true
		}
	case *syntax.Param:
		d.declared[n.Name] = true
	case *syntax.TemplateParam:
		d.declared[n.Name] = true
	case *syntax.Capture:
		d.declared[n.Name] = true
	case syntax.Decl:
		for _, ident := range syntax.DeclaredNames(n) {
			d.declared[ident] = true
		}
	}
	return true
}
