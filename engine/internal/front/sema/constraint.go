package sema

import (
	"cmp"
	"fmt"
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file decides whether C++20's constraints hold [temp.constr].

// constraints is a condition on the parameters of a head. x is nil if there is none.
type constraints struct {
	x    syntax.Expr
	head templateHead
}

func (head templateHead) constraints() constraints {
	all := constraints{head: head}
	for _, p := range head.params {
		all.x = syntax.Both(all.x, p.Requires)
	}
	return all
}

func (fn *function) constraints() (all constraints) {
	if fn.template != nil {
		all = fn.template.constraints()
	}
	if r := fn.requires; r != nil {
		all.x, all.head.scope = syntax.Both(all.x, r.declarator.Function().Requires), r.scope
	}
	return all
}

// concept returns the constraint that t names, or nil if it is no concept.
func (t *template) concept() syntax.Expr {
	if d, ok := t.decl.(*syntax.Concept); ok {
		return d.X
	}
	return nil
}

// unmet returns why a constraint does not hold here, or nil if it does. A part that is ill-formed only fails to hold.
func (c *checker) unmet(x syntax.Expr) (why *problem) {
	x = syntax.Unparen(x)
	if logical, ok := x.(*syntax.Binary); ok && (logical.Op == token.AndAnd || logical.Op == token.OrOr) {
		if why = c.unmet(logical.X); (why == nil) == (logical.Op == token.AndAnd) {
			return c.unmet(logical.Y)
		}
		return why
	}
	failure := c.try(func() {
		if r, ok := x.(*syntax.Requires); ok {
			why = c.unmetRequirement(r)
		} else if t, name := c.conceptNamed(x); t != nil {
			why = c.unmetByArgs(t, name)
		} else if !c.boolConstant(x, "a constraint") {
			why = c.errorf(x.Position(), "this condition is false")
		}
	})
	if failure == errDependent {
		panic(failure)
	}
	return cmp.Or(failure, why)
}

func (c *checker) conceptNamed(x syntax.Expr) (*template, *syntax.Name) {
	if name, ok := x.(*syntax.Name); ok && name.HasArgs {
		var found entity
		if c.try(func() { found, _ = c.find(name, anyName) }) == nil {
			if t, ok := found.(*template); ok && t.concept() != nil {
				return t, name
			}
		}
	}
	return nil, nil
}

func (c *checker) unmetRequirement(r *syntax.Requires) *problem {
	if c.scope = c.scope.nested(blockScope); r.Function != nil {
		c.parameters(r.Function, func(p parameter) *variable {
			c.concrete(p.t, r.Pos)
			return p.variable()
		})
	}
	for _, each := range r.WellFormed {
		if each.Type != nil {
			c.typeID(each.Type)
		} else {
			c.typed(c.expr(each.Expr))
		}
	}
	for _, x := range r.Hold {
		if why := c.unmet(x); why != nil {
			return why
		}
	}
	return nil
}

// verdict is what a concept says of some arguments.
type verdict struct{ why *problem }

func (c *checker) unmetByArgs(t *template, name *syntax.Name) *problem {
	args := c.completeArgs(t, c.spread(t, c.concreteArgs(name.Args), name.Pos), name.Pos)
	why := t.verdicts.get(args, func() *verdict {
		defer c.restore(c.env)
		c.env = env{scope: c.bindParams(t.templateHead, args), origin: c.because(name.Pos, t.instanceName(args))}
		return &verdict{c.unmet(t.concept())}
	}).why
	if why != nil && why.Pos.InSystemHeader() {
		return &problem{Diagnostic: diag.Diagnostic{Pos: name.Pos, Message: fmt.Sprintf("'%v' is false", t.instanceName(args))}}
	}
	return why
}

func (c *checker) unmetByFunction(fn *function) *problem {
	if fn.requires == nil {
		return nil
	}
	defer c.restore(c.env)
	c.env = env{scope: fn.requires.scope.nested(blockScope), origin: c.because(fn.Pos, fn.Name)}
	f := fn.requires.declarator.Function()
	c.parameters(f, parameter.variable)
	return c.unmet(f.Requires)
}

// checkConstraints holds the complete arguments of a template to what its head requires.
func (c *checker) checkConstraints(t *template, args []types.Arg, pos source.Pos) {
	x := t.constraints().x
	if x == nil || slices.ContainsFunc(args, types.Arg.Dependent) {
		return
	}
	outer := c.env
	c.env = env{scope: c.bindParams(t.templateHead, args), origin: c.because(pos, t.instanceName(args))}
	why := c.unmet(x)
	if c.restore(outer); why != nil {
		panic(c.unsatisfied(t.instanceName(args), why, pos))
	}
}

func (c *checker) checkAutoConcept(concept *syntax.Name, t *types.Type) {
	const standIn = "auto:"
	defer c.restore(c.env)
	c.scope = c.scope.nested(templateScope)
	c.scope.bind(standIn, &typeName{t: t})
	if why := c.unmet(syntax.AppliedTo(concept, syntax.TypeNamed(syntax.PlainName(concept.Pos, standIn)))); why != nil {
		panic(c.errorf(concept.Pos, "'%v' does not satisfy '%v'", t, concept).Notef(why.Pos, "%s", why.Message))
	}
}

func (c *checker) unsatisfied(name *types.Name, why *problem, pos source.Pos) *problem {
	return c.errorf(pos, "the constraints of '%v' do not hold", name).Notef(why.Pos, "%s", why.Message)
}
