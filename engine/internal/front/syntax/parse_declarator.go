package syntax

import (
	"slices"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
)

// naming says whether a declarator has a name.
type naming uint8

const (
	named naming = iota
	abstract
	either
)

// declarator is a Declarator that is being parsed.
type declarator struct {
	Declarator
	specs  *Specifiers
	naming naming
	pack   bool
	// inner is the scope of the function's parameters, where its body belongs.
	inner *scope
}

// type-id: specifiers abstract-declarator
func (p *parser) typeID() *TypeID {
	t := &TypeID{Specifiers: p.typeSpecifiers()}
	t.Derived = p.declarator(&t.Specifiers, abstract).Derived
	return t
}

func (p *parser) declarator(specs *Specifiers, naming naming) *declarator {
	d := &declarator{specs: specs, naming: naming}
	outer := p.scope
	d.At = p.here()
	d.Derived = p.derivations(d, true)
	if d.inner == nil {
		d.inner = p.scope
	}
	p.scope = outer
	return d
}

// declarator: pointer* (...? name | ( declarator ))? (( parameters ) | [ length ])*
func (p *parser) derivations(d *declarator, outermost bool) []Derivation {
	derived := p.pointers(d.specs)
	var nested []Derivation
	switch {
	case p.atNestedDeclarator(d.naming):
		p.enclosed(token.LParen, token.RParen, func() { nested = p.derivations(d, false) })
	case d.naming != abstract:
		p.declaratorName(d)
	}
	first := len(derived)
	for {
		if len(derived) > maxDepth {
			p.exceed("a type has more than %d levels", maxDepth)
		}
		p.attributes(&d.Attrs, &d.specs.Flags)
		var suffix Derivation
		if p.at(token.LBracket) {
			suffix = p.arrayBound()
		} else if f := p.maybeFunction(d, outermost && nested == nil && len(derived) == first); f != nil {
			suffix = f
		} else {
			slices.Reverse(derived[first:])
			return append(derived, nested...)
		}
		derived = append(derived, suffix)
	}
}

func (p *parser) declaratorName(d *declarator) {
	d.pack = d.naming == either && p.accept(token.Ellipsis)
	switch {
	case d.naming == either && !p.at(token.Ident):
		return
	case d.naming == either:
		d.Name = &Name{Segment: p.segment()}
	case p.at(token.Ident) && p.peek(1) == token.Less && p.inBlock:
		if p.previous().Kind == token.Comma {
			panic(p.errorf(p.previous().Pos, "expected ';', found ','").help("semicolons separate the three parts of a for loop"))
		}
		p.next()
		p.expected("'=' or ';'")
	default:
		d.Name = p.name(declaredName)
	}
	d.At = d.Name.At
	// What follows a qualified name sees the members of its qualifiers [basic.lookup.unqual].
	for i := range d.Name.Qualifier {
		members := p.qualifier(&Name{Global: d.Name.Global, Qualifier: d.Name.Qualifier[:i+1]}).members
		p.enter().use(members)
	}
}

// pointer: (* | & | && | name :: *) qualifier*
func (p *parser) pointers(specs *Specifiers) (derived []Derivation) {
	for {
		var quals *types.Quals
		switch at := p.here(); {
		case p.at(token.Amp), p.at(token.AndAnd):
			if len(derived) > 0 && p.previous().Kind == token.Amp {
				panic(p.errorf(at.Pos, "there is no reference to a reference"))
			}
			r := &Reference{At: at, RValue: p.next().Kind == token.AndAnd}
			derived, quals = append(derived, r), &r.Quals
		case p.at(token.Star), p.atMemberPointer():
			ptr := &Pointer{At: at}
			if !p.at(token.Star) {
				ptr.Class = p.name(declaredName)
				p.next()
			}
			p.next()
			derived, quals = append(derived, ptr), &ptr.Quals
		default:
			return derived
		}
		for p.modifier(specs, quals) {
			continue
		}
	}
}

func (p *parser) atMemberPointer() bool {
	if !p.at(token.Ident) || p.peek(1) != token.ColonColon && p.peek(1) != token.Less {
		return false
	}
	defer p.seek(p.index)
	p.name(ordinaryName)
	return p.at(token.ColonColon)
}

// atNestedDeclarator tells the parenthesis of "int (*p)[3]" from that of "int (int)".
func (p *parser) atNestedDeclarator(naming naming) bool {
	if !p.at(token.LParen) {
		return false
	}
	defer p.seek(p.index)
	p.next()
	return naming == named || p.at(token.Star) || p.at(token.Amp) || p.at(token.AndAnd) || p.atMemberPointer() ||
		naming == either && p.at(token.Ident) && p.peek(1) == token.RParen && !p.scope.lookup(p.tok.Text).isType()
}

func (p *parser) arrayBound() *Array {
	a := &Array{At: p.here()}
	p.enclosed(token.LBracket, token.RBracket, func() {
		for qualifiers[p.tok.Kind] != 0 || p.at(token.Static) { // C's "float a[restrict]"
			p.next()
		}
		if !p.at(token.RBracket) {
			a.Len = p.assignment()
		}
	})
	return a
}

// maybeFunction parses a parameter list, unless the parenthesis holds an initialiser [dcl.ambig.res].
func (p *parser) maybeFunction(d *declarator, afterName bool) (f *Function) {
	if !p.at(token.LParen) {
		return nil
	}
	parse := func() bool {
		params := p.enter()
		f = p.function(d.specs, &d.Attrs)
		p.leave()
		if d.inner == nil {
			d.inner = params
		}
		return true
	}
	if d.naming != named || p.scope.home().isClass || p.peek(1) == token.RParen || p.peek(1) == token.Ellipsis ||
		!p.inBlock && afterName && p.beforeBody() {
		parse()
		return f
	}
	p.next()
	isType, _ := p.atType()
	p.seek(p.index - 1)
	if isType && p.attempt(parse) {
		return f
	}
	return nil
}

// beforeBody reports whether { follows the parentheses that start here.
func (p *parser) beforeBody() bool {
	for n, depth := 0, 0; ; n++ {
		switch p.peek(n) {
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth == 0 {
				return p.peek(n+1) == token.LBrace
			}
		case token.Semicolon, token.EOF:
			return false
		}
	}
}

// function parses a parameter list and what follows it, declaring the parameters in the current scope.
func (p *parser) function(specs *Specifiers, attrs *Attributes) *Function {
	f := &Function{At: p.here()}
	if p.peek(1) == token.Void && p.peek(2) == token.RParen {
		p.skipBrackets()
	} else {
		p.list(token.LParen, token.RParen, func() {
			if !p.at(token.Ellipsis) {
				f.Params = append(f.Params, p.parameter())
			}
			f.Variadic = p.accept(token.Ellipsis)
		})
	}
	p.functionSuffix(f, specs, attrs)
	return f
}

// function-suffix: qualifier* (& | &&)? exception-specification? (-> type-id)?
func (p *parser) functionSuffix(f *Function, specs *Specifiers, attrs *Attributes) {
	for {
		switch at := p.here(); {
		case qualifiers[p.tok.Kind] != 0:
			f.Quals |= qualifiers[p.next().Kind]
		case p.atAttribute():
			p.attributes(attrs, &specs.Flags)
		case p.at(token.Amp), p.at(token.AndAnd):
			f.RefQual = p.next().Kind
		case p.accept(token.Noexcept):
			if f.Noexcept = (&BoolLit{at, true}); p.at(token.LParen) {
				f.Noexcept = p.parenthesized()
			}
		case p.at(token.Throw) && p.peek(1) == token.LParen:
			p.next()
			f.Noexcept = &BoolLit{at, p.peek(1) == token.RParen}
			p.skipBrackets()
		case p.accept(token.Arrow):
			p.descend()
			f.Result = p.typeID()
			p.depth--
			return
		default:
			return
		}
	}
}

// parameter: specifiers declarator (= initializer)?
func (p *parser) parameter() *Param {
	param := &Param{At: p.here()}
	if p.attempts > 0 { // the parentheses may hold values instead, as in dim3 grid(int(x), y)
		if isType, _ := p.atType(); !isType {
			p.expected("a type")
		}
	}
	param.Type.Specifiers = p.typeSpecifiers()
	d := p.declarator(&param.Type.Specifiers, either)
	param.Type.Derived, param.Pack = d.Derived, d.pack
	param.Type.Attrs = append(param.Type.Attrs, d.Attrs...)
	if d.Name != nil {
		param.At, param.Name = d.At, d.Name.Ident
		p.declareIn(p.scope, param.Name, symbol{kind: variable})
	} else if _, builtin := param.Type.Type.(*Builtin); builtin && d.pack {
		param.Pack = p.scope.isTemplate
		if !param.Pack {
			p.seek(p.index - 1) // C's ellipsis, as in f(int...)
		}
	}
	if p.accept(token.Assign) {
		param.Default = p.initializerClause()
	}
	return param
}

// initializer: = clause | ( clause, ... ) | { clause, ... }
func (p *parser) initializer() *Init {
	switch at := p.here(); {
	case p.accept(token.Assign):
		return &Init{at, Equals, []Expr{p.initializerClause()}}
	case p.at(token.LParen):
		return &Init{at, Parens, p.callArguments()}
	case p.at(token.LBrace):
		return &Init{at, Braces, []Expr{p.initList()}}
	}
	return nil
}
