package syntax

import (
	"strings"

	"warpbook/engine/internal/front/token"
)

func (p *parser) primary() Expr {
	at := p.here()
	switch k := p.tok.Kind; k {
	case token.Number:
		return p.number()
	case token.CharLit:
		value, kind, err := token.ParseChar(p.tok.Text)
		p.consumeLiteral(err)
		if p.at(token.Ident) && p.tok.Flags&token.AfterSpace == 0 && p.tok.Text[0] == '_' {
			return &UserLit{At: at, Value: &CharLit{at, value, kind}, Suffix: p.next().Text}
		}
		return &CharLit{at, value, kind}
	case token.StringLit:
		return p.strings()
	case token.True, token.False:
		p.next()
		return &BoolLit{at, k == token.True}
	case token.Nullptr:
		p.next()
		return &Nullptr{at}
	case token.This:
		p.next()
		return &This{at}
	case token.LParen:
		return p.group()
	case token.LBracket:
		return p.lambda()
	case token.StaticCast, token.DynamicCast, token.ConstCast, token.ReinterpretCast:
		c := &Cast{At: at, Kind: p.next().Kind}
		p.enclosed(token.Less, token.Greater, func() { c.Type = p.typeID() })
		c.X = p.parenthesized()
		return c
	case token.Typeid:
		p.next()
		if t := p.maybeParenthesizedType(); t != nil {
			return &Typeid{At: at, Type: t}
		}
		return &Typeid{At: at, X: p.parenthesized()}
	case token.Typename:
		return p.construct(at, p.typeSpecifier(false))
	}
	if p.tok.Kind.IsFundamental() && (p.peek(1) == token.LParen || p.peek(1) == token.LBrace || p.peek(1).IsFundamental()) {
		return p.construct(at, p.specifiers(false).Type)
	}
	if !p.atName() && !p.at(token.Operator) {
		p.expected("an expression")
	}
	return p.namedPrimary()
}

func (p *parser) namedPrimary() Expr {
	at := p.here()
	if p.acceptNewer("requires") {
		return p.requiresExpr(at)
	}
	if x := p.maybeIntrinsic(); x != nil {
		return x
	}
	name := p.name(ordinaryName)
	if name.Kind == DecltypeName {
		return p.construct(at, name.Decltype)
	}
	if p.at(token.Shl) && p.peek(1) != token.Less && p.resolve(name).kernel {
		panic(p.errorf(p.tok.Pos, "a launch needs three angle brackets on each side").help(launchForm))
	}
	if !p.at(token.LParen) && !p.at(token.LBrace) {
		return name
	}
	if sym := p.resolve(name); sym.isType() || sym.kind == unknown && p.at(token.LBrace) {
		return p.construct(at, name)
	}
	return name
}

func (p *parser) construct(at At, t TypeSpec) *Construct {
	if !p.at(token.LParen) && !p.at(token.LBrace) {
		panic(p.errorf(at.Pos, "expected an expression, found a type"))
	}
	return &Construct{at, &TypeID{Specifiers: Specifiers{At: at, Type: t}}, p.initializer()}
}

// maybeIntrinsic parses a built-in whose operands may be types.
func (p *parser) maybeIntrinsic() Expr {
	at, name := p.here(), p.tok.Text
	if p.peek(1) != token.LParen || !strings.HasPrefix(name, "__") {
		return nil
	}
	switch {
	case name == "__builtin_offsetof":
		p.next()
		o := &Offsetof{At: at}
		p.enclosed(token.LParen, token.RParen, func() {
			o.Type = p.typeID()
			p.expect(token.Comma)
			o.Path = p.postfix(p.name(memberName))
		})
		return o
	case name == "__underlying_type", name == "__builtin_va_arg", name == "__builtin_bit_cast",
		(strings.HasPrefix(name, "__is_") || strings.HasPrefix(name, "__has_")) && p.scope.lookup(name).kind == unknown:
		p.next()
		return &Trait{at, name, p.templateArguments(token.LParen, token.RParen)}
	}
	return nil
}

// group: ( expression ) | ( block ) | ( (unary op)? ... (op unary)? )
func (p *parser) group() (x Expr) {
	at := p.here()
	p.enclosed(token.LParen, token.RParen, func() {
		if p.at(token.LBrace) {
			x = &StmtExpr{at, p.block()}
			return
		}
		fold := &Fold{At: at}
		if !p.at(token.Ellipsis) {
			fold.Left = p.expression()
			if _, length := p.operator(); p.at(token.RParen) || p.peek(length) != token.Ellipsis {
				x = &Paren{at, fold.Left}
				return
			}
			fold.Op = p.foldOperator()
		}
		if p.next(); fold.Left == nil || !p.at(token.RParen) {
			fold.Op, fold.Right = p.foldOperator(), p.unary()
		}
		x = fold
	})
	return x
}

func (p *parser) foldOperator() token.Kind {
	op, length := p.operator()
	if op.Precedence() == 0 && op != token.Comma && !op.IsAssignment() {
		p.expected("an operator")
	}
	p.seek(p.index + length)
	return op
}

// lambda: [ capture, ... ] (< template-parameter, ... >)? space* (( parameters ) specifier* suffix requires-clause?)? block
func (p *parser) lambda() *Lambda {
	l := &Lambda{At: p.here()}
	p.enter()
	defer p.leave()
	p.list(token.LBracket, token.RBracket, func() {
		if (p.at(token.Assign) || p.at(token.Amp)) && (p.peek(1) == token.Comma || p.peek(1) == token.RBracket) {
			l.Default = p.next().Kind
		} else {
			l.Captures = append(l.Captures, p.capture())
		}
	})
	if p.at(token.Less) && p.newer() {
		l.Params = p.templateParameters()
		defer p.leave()
		p.enter()
		defer p.leave()
	}
	var specs Specifiers
	modifiers := func() {
		for p.modifier(&specs, &specs.Quals) {
			continue
		}
	}
	modifiers()
	if l.Function = (&Function{At: l.At}); p.at(token.LParen) {
		l.Function = p.function(&specs, &specs.Attrs)
	}
	modifiers()
	p.functionSuffix(l.Function, &specs, &specs.Attrs)
	l.Function.Requires, l.Params = p.maybeRequiresClause(), inventParameters(l.Params, l.Function)
	l.Flags, l.Body = specs.Flags, p.block()
	return l
}

// capture: *? this | &? name (... | initializer)?
func (p *parser) capture() Capture {
	if copied := p.accept(token.Star); copied || p.at(token.This) {
		return Capture{At: p.here(), Name: p.expect(token.This).Text, ByRef: !copied}
	}
	c := Capture{ByRef: p.accept(token.Amp)}
	c.At = p.here()
	c.Name = p.expect(token.Ident).Text
	c.Pack, c.Init = p.accept(token.Ellipsis), p.initializer()
	p.scope.set(c.Name, symbol{kind: variable})
	return c
}

// consumeLiteral passes the current token, unless reading it gave an error.
func (p *parser) consumeLiteral(err error) {
	if err != nil {
		panic(p.errorf(p.tok.Pos, "%v", err))
	}
	p.next()
}

func (p *parser) number() (x Expr) {
	at, text := p.here(), p.tok.Text
	n, err := token.ParseNumber(text)
	p.consumeLiteral(err)
	if p.language == token.OpenCL && n.IsFloat && n.Suffix == "h" {
		n.UserDefined = false
	}
	switch {
	case n.UserDefined && n.IsFloat:
		return &UserLit{at, &FloatLit{at, n.Float, 'l'}, n.Suffix, strings.TrimSuffix(text, n.Suffix)}
	case n.UserDefined:
		return &UserLit{at, &IntLit{At: at, Value: n.Int, Unsigned: true, Longs: 2}, n.Suffix, strings.TrimSuffix(text, n.Suffix)}
	case n.IsFloat && n.Suffix != "":
		return &FloatLit{at, n.Float, n.Suffix[0]}
	case n.IsFloat:
		return &FloatLit{At: at, Value: n.Float}
	}
	return &IntLit{at, n.Int, strings.Contains(n.Suffix, "u"), strings.Count(n.Suffix, "l"), n.Decimal}
}

// strings joins adjacent string literals.
func (p *parser) strings() Expr {
	lit := &StringLit{At: p.here(), Kind: token.Char}
	for n := 0; p.peek(n) == token.StringLit && lit.Kind == token.Char; n++ {
		lit.Kind = token.Encoding(p.tokens[p.index+n].Text)
	}
	var value strings.Builder
	var userSuffix string
	for p.at(token.StringLit) {
		units, suffix, err := token.Unquote(p.tok.Text, lit.Kind)
		p.consumeLiteral(err)
		if value.WriteString(units); suffix != "" {
			userSuffix = suffix
		}
	}
	if lit.Value = value.String(); userSuffix != "" {
		return &UserLit{At: lit.At, Value: lit, Suffix: userSuffix}
	}
	return lit
}

// text parses a plain string.
func (p *parser) text() string {
	if p.at(token.StringLit) {
		if lit, ok := p.strings().(*StringLit); ok {
			return lit.Value
		}
	}
	p.expected("a string")
	return ""
}
