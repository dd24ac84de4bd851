package sema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file decides whether C++20's constraints hold, and which of two asks for more [temp.constr].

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

// respelling gives the parameters of a head other words, so that constraints can be compared whatever those are called.
type respelling map[string]string

func (r respelling) word(written string) string { return cmp.Or(r[written], written) }

// spell returns a word for a template argument.
func (r respelling) spell(arg syntax.TemplateArg) string {
	name, _ := arg.Expr.(*syntax.Name)
	if id := arg.Type; id != nil && id.Quals == 0 && id.Derived == nil {
		name, _ = id.Type.(*syntax.Name)
	}
	if name != nil && !name.Qualified() && !name.HasArgs {
		return r.word(name.Ident)
	}
	return strconv.FormatUint(syntax.Fingerprint(arg.Node(), r.word), 16)
}

func (all constraints) respelling() respelling {
	r := respelling{}
	for i, p := range all.head.params {
		r[p.Name] = strconv.Itoa(i)
	}
	return r
}

func sameConstraints(a, b constraints) bool {
	if a.x == nil || b.x == nil {
		return a.x == b.x
	}
	return syntax.Fingerprint(a.x, a.respelling().word) == syntax.Fingerprint(b.x, b.respelling().word)
}

// normalForm is a constraint with its concepts spelled out: two parts joined by op, or else an atom [temp.constr.normal].
type normalForm struct {
	op   token.Kind
	x, y *normalForm
	// An atom is the same as another only if it stands in the same place, with the same arguments.
	atom     syntax.Expr
	spelling uint64
}

func (c *checker) normalize(x syntax.Expr, in *scope, r respelling) *normalForm {
	x = syntax.Unparen(x)
	c.checkCancelled(x.Position())
	if logical, ok := x.(*syntax.Binary); ok && (logical.Op == token.AndAnd || logical.Op == token.OrOr) {
		return &normalForm{op: logical.Op, x: c.normalize(logical.X, in, r), y: c.normalize(logical.Y, in, r)}
	}
	defer c.restore(c.env)
	c.scope = in
	t, name := c.conceptNamed(x)
	if t == nil {
		return &normalForm{atom: x, spelling: syntax.Fingerprint(x, r.word)}
	}
	inner := respelling{}
	for i, arg := range name.Args {
		inner[t.params[min(i, len(t.params)-1)].Name] += r.spell(arg)
	}
	c.origin = c.because(name.Pos, t.name)
	return c.normalize(t.concept(), t.scope, inner)
}

// implies is subsumption [temp.constr.order].
func (p *normalForm) implies(q *normalForm) bool {
	switch {
	case q.op == token.AndAnd:
		return p.implies(q.x) && p.implies(q.y)
	case p.op == token.OrOr:
		return p.x.implies(q) && p.y.implies(q)
	case p.op == token.AndAnd && (p.x.implies(q) || p.y.implies(q)):
		return true
	case q.op == token.OrOr:
		return p.implies(q.x) || p.implies(q.y)
	}
	return *p == *q
}

// orderConstraints is negative if a asks for more than b, and positive if b asks for more than a.
func (c *checker) orderConstraints(a, b constraints) int {
	stricter, laxer := a.x != nil, b.x != nil
	if stricter && laxer {
		p, q := c.normalize(a.x, a.head.scope, a.respelling()), c.normalize(b.x, b.head.scope, b.respelling())
		stricter, laxer = p.implies(q), q.implies(p)
	}
	if stricter == laxer {
		return 0
	}
	return preferring(stricter)
}
