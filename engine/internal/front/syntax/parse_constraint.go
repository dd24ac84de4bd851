package syntax

import (
	"cmp"
	"fmt"
	"slices"

	"warpbook/engine/internal/front/token"
)

// This file parses C++20's constraints. Each shorthand becomes the plain expression or parameter that it stands for.

// newer reports whether the current token may be C++20, as a built-in header's always may.
func (p *parser) newer() bool { return p.cxx20 || p.tok.Pos.InSystemHeader() }

func (p *parser) acceptNewer(word string) bool {
	return p.atWord(word) && p.newer() && p.accept(token.Ident)
}

// concept-definition: concept name = constraint ;
func (p *parser) concept() *Concept {
	c := &Concept{At: p.here(), Name: p.expect(token.Ident).Text}
	p.expect(token.Assign)
	c.X = p.binary(1)
	p.declare(c.Name, symbol{kind: function, concept: true})
	p.semicolon("the concept")
	return c
}

// requires-clause: requires primary ((&& | ||) primary)*
func (p *parser) maybeRequiresClause() Expr {
	if !p.acceptNewer("requires") {
		return nil
	}
	joined := func(op token.Kind, operand func() Expr) Expr {
		x := operand()
		for n := 0; p.at(op); n++ {
			p.checkChain(n)
			x = &Binary{At{p.next().Pos}, op, x, operand()}
		}
		return x
	}
	primary := func() Expr {
		if p.atName() && !p.atWord("requires") { // a parenthesis or brace after it belongs to the function
			return p.name(ordinaryName)
		}
		return p.primary()
	}
	return joined(token.OrOr, func() Expr { return joined(token.AndAnd, primary) })
}

// requires-expression: requires (( parameters ))? { (requirement ;)* }
// requirement: typename name | requires constraint | { expression } noexcept? (-> concept)? | expression
func (p *parser) requiresExpr(at At) *Requires {
	r := &Requires{At: at}
	p.enter()
	defer p.leave()
	if p.at(token.LParen) {
		r.Function = p.function(new(Specifiers), new(Attributes))
	}
	p.enclosed(token.LBrace, token.RBrace, func() {
		for ; !p.at(token.RBrace); p.expect(token.Semicolon) {
			switch {
			case p.accept(token.Typename):
				r.WellFormed = append(r.WellFormed, TemplateArg{Type: TypeNamed(p.name(declaredName))})
			case p.acceptNewer("requires"):
				r.Hold = append(r.Hold, p.binary(1))
			case p.at(token.LBrace):
				p.compoundRequirement(r)
			default:
				r.WellFormed = append(r.WellFormed, TemplateArg{Expr: p.expression()})
			}
		}
	})
	return r
}

func (p *parser) compoundRequirement(r *Requires) {
	at := p.here()
	var x Expr
	p.enclosed(token.LBrace, token.RBrace, func() { x = p.expression() })
	if r.WellFormed = append(r.WellFormed, TemplateArg{Expr: x}); p.accept(token.Noexcept) {
		r.Hold = append(r.Hold, &Noexcept{at, x})
	}
	if p.accept(token.Arrow) {
		result := &TypeID{Specifiers: Specifiers{At: at, Type: &Decltype{At: at, X: &Paren{at, x}}}}
		r.Hold = append(r.Hold, AppliedTo(p.name(declaredName), result))
	}
}

// AppliedTo returns a concept with t before its other arguments.
func AppliedTo(concept *Name, t *TypeID) *Name {
	applied := *concept
	applied.HasArgs, applied.Args = true, slices.Concat([]TemplateArg{{Type: t}}, concept.Args)
	return &applied
}

// maybeConcept parses the concept that stands for "typename" before a template's parameter.
func (p *parser) maybeConcept() *Name {
	if start := p.index; p.atName() {
		if name := p.name(ordinaryName); p.resolve(name).concept && !p.at(token.Auto) {
			return name
		}
		p.seek(start)
	}
	return nil
}

// constrain holds a parameter to a concept, which may be nil. One without a name gets a name that no program can write.
func (param *TemplateParam) constrain(concept *Name, position int) {
	if param.Name == "" {
		param.Name = fmt.Sprint("auto:", position+1)
	}
	if concept == nil {
		return
	}
	if param.Requires = AppliedTo(concept, TypeNamed(PlainName(param.Pos, param.Name))); param.Pack {
		param.Requires = &Fold{At: param.At, Op: token.AndAnd, Left: param.Requires}
	}
}

// Both returns the conjunction of two constraints, either of which may be nil.
func Both(x, y Expr) Expr {
	if x == nil || y == nil {
		return cmp.Or(x, y)
	}
	return &Binary{At{y.Position()}, token.AndAnd, x, y}
}

// inventParameters makes each "auto" among the parameters of f the name of a template parameter, which it appends [dcl.fct].
func inventParameters(params []*TemplateParam, f *Function) []*TemplateParam {
	for _, p := range f.Params {
		if auto, ok := p.Type.Type.(*Auto); ok {
			param := &TemplateParam{At: p.At, Pack: p.Pack}
			param.constrain(auto.Concept, len(params))
			p.Type.Type, params = PlainName(p.Pos, param.Name), append(params, param)
		}
	}
	return params
}

// abbreviated returns the template that a function with "auto" parameters is, or else d. written is its header, or nil.
func (p *parser) abbreviated(written *TemplateDecl, d Decl) Decl {
	simple, ok := d.(*SimpleDecl)
	if !ok || !p.cxx20 || len(simple.Declarators) != 1 || simple.Declarators[0].Function() == nil {
		return d
	}
	first := simple.Declarators[0]
	if written != nil && !slices.ContainsFunc(first.Name.Qualifier, func(s Segment) bool { return s.HasArgs }) {
		written.Params = inventParameters(written.Params, first.Function())
	} else if params := inventParameters(nil, first.Function()); params != nil {
		return &TemplateDecl{simple.At, params, d}
	}
	return d
}
