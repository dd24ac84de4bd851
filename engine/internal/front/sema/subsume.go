package sema

import (
	"cmp"
	"strconv"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// This file says whether two constraints are the same, and which asks for more [temp.constr.order].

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

// subsumption is one comparison of two constraints.
type subsumption struct {
	*checker
	pos   source.Pos
	steps int
}

func (s *subsumption) step() {
	if s.steps++; s.steps > maxSubsumptionSteps {
		panic(stop{limitf(s.pos, "comparing these constraints with others takes more than %d steps", maxSubsumptionSteps)})
	}
}

func (s *subsumption) normalize(x syntax.Expr, in *scope, r respelling) *normalForm {
	x = syntax.Unparen(x)
	s.step()
	if logical, ok := x.(*syntax.Binary); ok && (logical.Op == token.AndAnd || logical.Op == token.OrOr) {
		return &normalForm{op: logical.Op, x: s.normalize(logical.X, in, r), y: s.normalize(logical.Y, in, r)}
	}
	defer s.restore(s.env)
	s.scope = in
	t, name := s.conceptNamed(x)
	if t == nil {
		return &normalForm{atom: x, spelling: syntax.Fingerprint(x, r.word)}
	}
	inner := respelling{}
	for i, arg := range name.Args {
		inner[t.params[min(i, len(t.params)-1)].Name] += r.spell(arg)
	}
	s.origin = s.because(name.Pos, t.name)
	return s.normalize(t.concept(), t.scope, inner)
}

func (s *subsumption) implies(p, q *normalForm) bool {
	s.step()
	switch {
	case q.op == token.AndAnd:
		return s.implies(p, q.x) && s.implies(p, q.y)
	case p.op == token.OrOr:
		return s.implies(p.x, q) && s.implies(p.y, q)
	case p.op == token.AndAnd && (s.implies(p.x, q) || s.implies(p.y, q)):
		return true
	case q.op == token.OrOr:
		return s.implies(p, q.x) || s.implies(p, q.y)
	}
	return *p == *q
}

// orderConstraints is negative if a asks for more than b, and positive if b asks for more than a.
func (c *checker) orderConstraints(a, b constraints) int {
	stricter, laxer := a.x != nil, b.x != nil
	if stricter && laxer {
		s := &subsumption{checker: c, pos: a.x.Position()}
		p, q := s.normalize(a.x, a.head.scope, a.respelling()), s.normalize(b.x, b.head.scope, b.respelling())
		stricter, laxer = s.implies(p, q), s.implies(q, p)
	}
	if stricter == laxer {
		return 0
	}
	return preferring(stricter)
}
