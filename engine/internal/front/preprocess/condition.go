package preprocess

import (
	"cmp"
	"strings"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// test evaluates the condition of #if, #elif, #ifdef or #ifndef.
func (p *Preprocessor) test(directive token.Token, line []token.Token) (result bool) {
	p.verbatim = true
	defer func() { p.verbatim = false }()
	if directive.Text == "ifdef" || directive.Text == "ifndef" {
		return p.startsWithName(directive, line) && p.isDefined(line[0].Text) == (directive.Text == "ifdef")
	}
	if len(line) == 0 {
		p.errorf(directive.Pos, "#%s needs a condition", directive.Text)
		return false
	}
	p.within(line, func() {
		c := condition{p: p, pos: directive.Pos}
		c.advance()
		result = c.ternary(true).bits != 0
		c.expect(token.EOF)
	})
	return result
}

// isDefined counts CUDA's own keywords, which are macros in nvcc. Portable headers define them away if they are not.
func (p *Preprocessor) isDefined(name string) bool {
	k := token.CUDA.Keywords()[name]
	return name == "__has_include" || p.language == token.CUDA && k >= token.Kernel || p.lookup(name) != nil
}

// number is an intmax_t or a uintmax_t.
type number struct {
	bits     uint64
	unsigned bool
}

func truth(b bool) number {
	if b {
		return number{bits: 1}
	}
	return number{}
}

// condition evaluates while it parses [cpp.cond]. Where live is false, an operand
// is not evaluated and so may divide by zero.
type condition struct {
	p     *Preprocessor
	pos   source.Pos
	tok   token.Token
	depth int
}

func (c *condition) advance() {
	c.tok = c.p.take()
	if k, ok := token.CUDA.Keywords()[c.tok.Text]; ok && !k.IsKeyword() {
		c.tok.Kind = k // "and", "or", "not"
	}
}

func (c *condition) fail(format string, args ...any) {
	c.p.errorf(c.pos, format, args...)
	panic(stop{})
}

func (c *condition) expect(k token.Kind) {
	if c.tok.Kind != k {
		c.unexpected()
	}
	c.advance()
}

func (c *condition) unexpected() {
	if c.tok.Kind == token.EOF {
		c.fail("the condition ends too early")
	}
	c.fail("'%s' is not allowed here in a preprocessor condition", c.tok.Text)
}

func (c *condition) ternary(live bool) number {
	x := c.binary(1, live)
	if c.tok.Kind != token.Question {
		return x
	}
	defer c.nest()()
	c.advance()
	yes := c.ternary(live && x.bits != 0)
	c.expect(token.Colon)
	no := c.ternary(live && x.bits == 0)
	if x.bits != 0 {
		no.bits = yes.bits
	}
	return number{no.bits, yes.unsigned || no.unsigned}
}

func (c *condition) nest() (leave func()) {
	if c.depth++; c.depth > maxMacroDepth {
		c.p.exceed(c.pos, "the condition is nested more than %d deep", maxMacroDepth)
	}
	return func() { c.depth-- }
}

func (c *condition) binary(precedence int, live bool) number {
	x := c.unary(live)
	for op := c.tok.Kind; op.Precedence() >= precedence && op != token.DotStar && op != token.ArrowStar; op = c.tok.Kind {
		c.advance()
		decided := op == token.AndAnd && x.bits == 0 || op == token.OrOr && x.bits != 0
		y := c.binary(op.Precedence()+1, live && !decided)
		if (op == token.Slash || op == token.Percent) && y.bits == 0 {
			if live {
				c.fail("the condition divides by zero")
			}
			y.bits = 1
		}
		switch {
		case op == token.Shl:
			x.bits <<= y.bits
		case op == token.Shr && x.unsigned:
			x.bits >>= y.bits
		case op == token.Shr:
			x.bits = uint64(int64(x.bits) >> y.bits)
		case x.unsigned || y.unsigned:
			x = apply(op, x.bits, y.bits, true)
		default:
			x = apply(op, int64(x.bits), int64(y.bits), false)
		}
	}
	return x
}

func apply[T int64 | uint64](op token.Kind, x, y T, unsigned bool) number {
	switch op {
	case token.Plus:
		x += y
	case token.Minus:
		x -= y
	case token.Star:
		x *= y
	case token.Slash:
		x /= y
	case token.Percent:
		x %= y
	case token.Amp:
		x &= y
	case token.Pipe:
		x |= y
	case token.Caret:
		x ^= y
	case token.AndAnd:
		return truth(x != 0 && y != 0)
	case token.OrOr:
		return truth(x != 0 || y != 0)
	case token.NotEq:
		return truth(x != y)
	default: // the spelling of a comparison lists the orders that satisfy it
		return truth(strings.IndexByte(op.String(), "<=>"[1+cmp.Compare(x, y)]) >= 0)
	}
	return number{uint64(x), unsigned}
}

func (c *condition) unary(live bool) (x number) {
	defer c.nest()()
	switch t := c.tok; t.Kind {
	case token.Plus, token.Minus, token.Tilde, token.Not:
		c.advance()
		x = c.unary(live)
		switch t.Kind {
		case token.Minus:
			x.bits = -x.bits
		case token.Tilde:
			x.bits = ^x.bits
		case token.Not:
			x = truth(x.bits == 0)
		}
		return x
	case token.LParen:
		c.advance()
		x = c.ternary(live)
		c.expect(token.RParen)
		return x
	case token.Number:
		n, err := token.ParseNumber(t.Text)
		if err != nil || n.IsFloat {
			c.fail("a preprocessor condition can only use integers, not '%s'", t.Text)
		}
		x = number{n.Int, strings.Contains(n.Suffix, "u") || int64(n.Int) < 0}
	case token.CharLit:
		value, _, err := token.ParseChar(t.Text)
		if err != nil {
			c.fail("%v", err)
		}
		x.bits = uint64(value)
	case token.Ident:
		x = truth(c.word(t.Text))
	default:
		c.unexpected()
	}
	c.advance()
	return x
}

// word evaluates a name that is no macro, with its operand if it takes one.
func (c *condition) word(name string) bool {
	switch {
	case name == "defined":
		operand := c.operand()
		if len(operand) != 1 || operand[0].Kind != token.Ident {
			c.fail("'defined' needs the name of a macro")
		}
		return c.p.isDefined(operand[0].Text)
	case name == "__has_include":
		header, quoted, ok := c.p.headerName(c.operand())
		_, err := c.p.find(header, quoted)
		return ok && err == nil
	case strings.HasPrefix(name, "__has_"):
		c.operand()
	}
	return name == "true"
}

// operand reads, without expanding, one token or several in parentheses.
func (c *condition) operand() []token.Token {
	t := c.p.read()
	if t.Kind != token.LParen {
		return []token.Token{*t}
	}
	var tokens []token.Token
	for c.tok = *c.p.read(); c.tok.Kind != token.RParen; c.tok = *c.p.read() {
		if c.tok.Kind == token.EOF {
			c.unexpected()
		}
		tokens = append(tokens, c.tok)
	}
	return tokens
}
