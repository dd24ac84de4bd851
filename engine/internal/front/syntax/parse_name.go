package syntax

import (
	"slices"

	"warpbook/engine/internal/front/token"
)

// nameUse is where a name stands, which decides what a < after it means.
type nameUse uint8

const (
	ordinaryName nameUse = iota
	memberName           // after . or ->
	declaredName         // where < can only open arguments
)

func (p *parser) atName() bool {
	return p.at(token.Ident) || p.at(token.Decltype) || p.at(token.ColonColon) && p.peek(1) != token.New && p.peek(1) != token.Delete
}

// name: ::? (template? segment ::)* template? segment
func (p *parser) name(use nameUse) *Name {
	n := &Name{Global: p.accept(token.ColonColon)}
	for {
		isTemplate := p.accept(token.Template) || use == declaredName
		n.Segment = p.segment()
		if p.at(token.Less) && n.Kind != ConversionName {
			p.maybeArguments(n, use, isTemplate)
		}
		if !p.at(token.ColonColon) || p.peek(1) == token.Star || n.Kind != Identifier && n.Kind != DecltypeName {
			return n
		}
		p.next()
		if n.Qualifier = append(n.Qualifier, n.Segment); len(n.Qualifier) > maxDepth {
			p.exceed("a name has more than %d parts", maxDepth)
		}
	}
}

// segment: identifier | ~ identifier | operator-name | decltype ( expression )
func (p *parser) segment() Segment {
	s := Segment{At: p.here()}
	switch {
	case p.accept(token.Tilde):
		s.Kind, s.Ident = DestructorName, "~"+p.expect(token.Ident).Text
	case p.accept(token.Operator):
		p.operatorName(&s)
	case p.at(token.Decltype):
		s.Kind, s.Decltype = DecltypeName, p.decltype()
	default:
		s.Ident = p.expect(token.Ident).Text
	}
	return s
}

func (p *parser) operatorName(s *Segment) {
	s.Kind, s.Op = OperatorName, p.tok.Kind
	switch op, length := p.operator(); {
	case op == token.New, op == token.Delete:
		s.Ident = "operator " + p.next().Text
		if p.at(token.LBracket) && p.peek(1) == token.RBracket {
			s.Ident += p.next().Text + p.next().Text
		}
	case op == token.LParen, op == token.LBracket:
		s.Ident = "operator" + p.next().Text + p.expect(op+1).Text
	case op == token.StringLit:
		s.Kind, s.Ident = LiteralOperatorName, "operator"+p.next().Text
		if p.at(token.Ident) || p.at(token.If) {
			s.Ident += p.next().Text
		}
	case op == token.Comma, op == token.Arrow, op == token.ArrowStar, token.Tilde <= op && op <= token.ShrAssign:
		s.Op, s.Ident = op, "operator"+op.String()
		p.seek(p.index + length)
	default:
		t := &TypeID{Specifiers: p.typeSpecifiers()}
		t.Derived = p.pointers(&t.Specifiers)
		s.Kind, s.Op, s.Ident, s.Type = ConversionName, 0, "operator", t
	}
}

// operator returns the current token's kind and length, with the halves of >> rejoined.
func (p *parser) operator() (token.Kind, int) {
	if p.tok.Flags&token.Glued != 0 {
		return token.Shr, 2
	}
	return p.tok.Kind, 1
}

func (p *parser) decltype() *Decltype {
	d := &Decltype{At: p.here(), Typeof: p.next().Kind == token.Typeof}
	d.X = p.parenthesized()
	return d
}

// argumentList remembers how the tokens after a < parsed, so that nested lists are parsed once.
type argumentList struct {
	args []TemplateArg
	end  int // 0 if they are not arguments
}

// maybeArguments gives n the template arguments at the current <, if that is what they are.
func (p *parser) maybeArguments(n *Name, use nameUse, isTemplate bool) {
	if !isTemplate && !p.mayBeTemplate(n, use) {
		return
	}
	start := p.index
	list, seen := p.arguments[start]
	if !seen {
		p.attempt(func() bool {
			list.args = p.templateArguments(token.Less, token.Greater)
			list.end = p.index
			return false
		})
		if p.arguments == nil {
			p.arguments = map[int]argumentList{}
		}
		p.arguments[start] = list
	}
	if list.end == 0 {
		return
	}
	if follower := p.tokens[list.end].Kind; use != memberName || isTemplate || follower == token.LParen || follower == token.ColonColon {
		n.HasArgs, n.Args = true, list.args
		p.seek(list.end)
	}
}

func (p *parser) mayBeTemplate(n *Name, use nameUse) bool {
	if n.Kind != Identifier {
		return true
	}
	kind := p.resolve(n).kind
	switch {
	case use == memberName && !n.Qualified():
		return p.names.memberTemplates[n.Ident] || kind == typeTemplate
	case kind == unknown && n.Qualified() && p.qualifier(n).kind != namespace && p.qualifier(n).kind != unknown:
		return p.names.memberTemplates[n.Ident]
	}
	// An undeclared name may be a template whose header is missing, which the checker can say.
	return kind == unknown || kind == function || kind == typeTemplate
}

func (p *parser) templateArguments(open, end token.Kind) (args []TemplateArg) {
	p.list(open, end, func() {
		arg := p.typeOrExpr()
		arg.Pack = p.accept(token.Ellipsis)
		args = append(args, arg)
	})
	return args
}

// typeOrExpr prefers a type where both readings fit [temp.arg].
func (p *parser) typeOrExpr() (arg TemplateArg) {
	if arg.Type = p.maybeTypeID(token.Comma, token.Greater, token.RParen, token.Ellipsis, token.EOF); arg.Type == nil {
		arg.Expr = p.conditional()
	}
	return arg
}

// maybeTypeID parses a type if there is one here and one of the followers comes after it.
func (p *parser) maybeTypeID(followers ...token.Kind) (t *TypeID) {
	if isType, _ := p.atType(); !isType {
		return nil
	}
	if p.attempt(func() bool { t = p.typeID(); return slices.Contains(followers, p.tok.Kind) }) {
		return t
	}
	return nil
}

// atType reports whether a type or a declaration starts here. If it may also be an
// expression such as T(x), ambiguous is true.
func (p *parser) atType() (isType, ambiguous bool) {
	saved := p.state
	defer func() { p.state = saved }()
	switch k := p.tok.Kind; {
	case k.IsFundamental():
		p.next()
		isType = true
	case p.accept(token.Typename):
		p.name(declaredName)
		isType = true
	case k == token.Decltype && p.peek(2) == token.Auto:
		return true, false
	case k == token.Ident && p.peek(1) != token.ColonColon && p.peek(1) != token.Less:
		p.next()
		isType = p.namesType(p.scope.lookup(saved.tok.Text), false)
	case p.atName():
		n := p.name(ordinaryName)
		isType = n.Kind == DecltypeName || n.Kind == Identifier && p.namesType(p.resolve(n), p.mayBeDependent(n))
	default:
		return isSpecifier(k) || p.atAttribute(), false
	}
	return isType, isType && (p.at(token.LParen) || p.at(token.LBrace))
}

func (p *parser) mayBeDependent(n *Name) bool {
	return n.Qualified() && p.qualifier(n).isType()
}

// namesType decides whether the name just passed is a type. For one that the table
// lacks it goes by what follows, so that the checker can report an unknown type.
func (p *parser) namesType(sym symbol, dependent bool) bool {
	if sym.kind != unknown {
		return sym.isType() || sym.concept && p.at(token.Auto)
	}
	if p.at(token.Ident) || p.at(token.Const) || p.tok.Kind.IsFundamental() {
		return !p.onNewLine() || p.peek(1) == token.LParen
	}
	n := 0
	for k := p.peek(n); k == token.Star || k == token.Amp || qualifiers[k] != 0; k = p.peek(n) {
		n++
	}
	switch p.peek(n) {
	case token.RParen, token.Comma, token.Greater:
		return n > 0
	case token.Ident:
		follower := p.peek(n + 1)
		fresh := p.scope.lookup(p.tokens[p.index+n].Text).kind == unknown
		return n > 0 && (follower == token.Assign || !dependent && fresh && follower != token.ColonColon)
	}
	return false
}
