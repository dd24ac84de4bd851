package sema

import (
	"reflect"
	"strings"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
)

// A template's body is checked when it is instantiated. So that a slip in one that nothing uses
// yet shows at once, as in a notebook cell, this file looks for names that no argument could explain.

type draft struct {
	declared map[string]bool
	names    []*syntax.Name
	members  []*syntax.Member
	// opens says that a using-directive or a local class may bring in any name.
	opens bool
}

func (c *checker) checkUnusedTemplates() {
	defer c.restore(c.env)
	for _, fn := range c.templates {
		if len(fn.template.functions) > 0 {
			continue
		}
		d := draft{declared: map[string]bool{}}
		d.gather(reflect.ValueOf(fn.def.declarator.Function()))
		d.gather(reflect.ValueOf(fn.def.declarator.Body.Parse(c.diags)))
		for _, p := range fn.template.params {
			d.declared[p.Name] = true
		}
		if c.scope = fn.def.scope; !d.opens {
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

func (d *draft) gather(v reflect.Value) {
	if v.Kind() == reflect.Pointer && !v.IsNil() || v.Kind() == reflect.Struct {
		switch node := v.Interface().(type) {
		case *syntax.Name:
			d.names = append(d.names, node)
		case *syntax.Member:
			d.members = append(d.members, node)
			d.gather(reflect.ValueOf(node.X))
			return
		case *syntax.Call:
			// The arguments may bring the function with them.
			if name, named := node.Fun.(*syntax.Name); named && (len(node.Args) > 0 || strings.HasPrefix(name.Ident, "__builtin_")) {
				d.gather(reflect.ValueOf(node.Args))
				return
			}
		case *syntax.Offsetof, *syntax.Attribute:
			return
		case *syntax.UsingDirective, *syntax.ClassSpec:
			d.opens = true
		case *syntax.Param:
			d.declared[node.Name] = true
		case syntax.Capture:
			d.declared[node.Name] = true
		case syntax.Decl:
			for _, ident := range declaredNames(node) {
				d.declared[ident] = true
			}
		}
	}
	eachChild(v, d.gather)
}
