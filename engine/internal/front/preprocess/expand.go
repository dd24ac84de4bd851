package preprocess

import (
	"slices"
	"strings"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// Expansion keeps a stack of replacements that are being read again. A macro is
// disabled while its replacement is on the stack, and a name met in that state is
// marked so that it never expands later [cpp.rescan].

// replacement is a run of tokens that comes before the rest of the file.
type replacement struct {
	tokens []token.Token
	next   int
	// macro is what made the tokens, whose buffer is reused once they have been read.
	macro *macro
	// sealed marks an argument or a directive's line, which ends in EOF.
	sealed bool
}

// read returns the next token without expanding it. Like next, it only lends the token until the next
// call: copying each one through every layer would take a third of the time.
func (p *Preprocessor) read() *token.Token {
	for n := len(p.pending); n > 0; n-- {
		r := &p.pending[n-1]
		if r.next < len(r.tokens) {
			r.next++
			return &r.tokens[r.next-1]
		}
		if r.sealed {
			p.current = token.Token{}
			return &p.current
		}
		if r.macro != nil {
			p.release(r.tokens)
		}
		p.pending = p.pending[:n-1]
	}
	return p.readFile()
}

// buffer returns an empty slice. Reusing them halves the memory that the built-in headers take to read.
func (p *Preprocessor) buffer() (tokens []token.Token) {
	if last := len(p.spare) - 1; last >= 0 {
		tokens, p.spare = p.spare[last], p.spare[:last]
	}
	return tokens
}

func (p *Preprocessor) release(buffers ...[]token.Token) {
	for _, tokens := range buffers {
		if cap(tokens) > 0 {
			p.spare = append(p.spare, tokens[:0])
		}
	}
}

// next returns the next token that is not a macro's use.
func (p *Preprocessor) next() *token.Token {
	for {
		t := p.read()
		m := p.enabled(t)
		if m == nil {
			return t
		}
		if name := *t; !p.replace(m, name) {
			p.current = name
			return &p.current
		}
	}
}

// take is next for a token that is to be kept.
func (p *Preprocessor) take() token.Token { return *p.next() }

// enabled returns the macro that t may expand to, and marks t if that macro is disabled.
func (p *Preprocessor) enabled(t *token.Token) *macro {
	if t.Kind != token.Ident || t.Flags&token.NeverExpand != 0 {
		return nil
	}
	m := p.lookup(t.Text)
	if m != nil && slices.ContainsFunc(p.pending, func(r replacement) bool { return r.macro == m }) {
		t.Flags |= token.NeverExpand
		return nil
	}
	return m
}

func (p *Preprocessor) push(r replacement, pos source.Pos) {
	if len(p.pending) >= maxMacroDepth {
		p.exceed(pos, "macros are nested more than %d deep", maxMacroDepth)
	}
	p.spend(1+len(r.tokens), pos)
	p.pending = append(p.pending, r)
}

// expandAll expands tokens as if they were the whole file.
func (p *Preprocessor) expandAll(tokens []token.Token) []token.Token {
	if len(tokens) == 0 {
		return nil
	}
	out := p.buffer()
	p.within(tokens, func() {
		for t := p.next(); t.Kind != token.EOF; t = p.next() {
			out = append(out, *t)
		}
	})
	return out
}

// within calls f while tokens, which are not empty, are all that can be read.
func (p *Preprocessor) within(tokens []token.Token, f func()) {
	depth := len(p.pending)
	p.push(replacement{tokens: tokens, sealed: true}, tokens[0].Pos)
	f()
	p.pending = p.pending[:depth]
}

// replace pushes the replacement of the use of m that starts at name, if it is one.
func (p *Preprocessor) replace(m *macro, name token.Token) bool {
	c := call{p: p, macro: m}
	if m.functionLike {
		if t := p.read(); t.Kind != token.LParen {
			if t.Kind != token.EOF {
				p.push(replacement{tokens: []token.Token{*t}}, t.Pos)
			}
			return false
		}
		c.readArguments(name)
	}
	var tokens []token.Token
	if m.compute != nil {
		tokens = lex(m.compute(p, name.Pos), name.Pos)
	} else if len(m.body) > 0 {
		c.file = m.pos.File.Expansion(m.name, name.Pos)
		tokens = slices.DeleteFunc(c.substitute(m.body), func(t token.Token) bool { return t.Kind == placemarker })
	}
	if len(tokens) > 0 {
		tokens[0].Flags = tokens[0].Flags&^token.AfterSpace | name.Flags&token.AfterSpace
	}
	p.release(c.args...)
	p.release(c.expanded...)
	p.push(replacement{tokens: tokens, macro: m}, name.Pos)
	return true
}

// placemarker stands for an empty argument until ## has been applied.
const placemarker = token.EOF

// call is one use of a macro.
type call struct {
	p              *Preprocessor
	macro          *macro
	file           *source.File // of the tokens that come from the macro's body
	args, expanded [][]token.Token
	single         [1]token.Token // holds the latest operand of one token
}

func (c *call) readArguments(name token.Token) {
	m := c.macro
	arg := c.p.buffer()
	c.args = make([][]token.Token, 0, 2*len(m.params))
	for depth := 0; ; {
		t := c.p.read()
		c.p.enabled(t)
		switch t.Kind {
		case token.EOF:
			c.p.errorf(name.Pos, "the arguments of macro '%s' have no closing ')'", m.name)
			panic(stop{})
		case token.LParen:
			depth++
		case token.RParen:
			depth--
		}
		if depth < 0 {
			break
		}
		if t.Kind == token.Comma && depth == 0 && (!m.variadic || len(c.args) < len(m.params)-1) {
			c.args, arg = append(c.args, arg), c.p.buffer()
		} else {
			arg = append(arg, *t)
		}
	}
	if len(m.params)+len(c.args)+len(arg) > 0 {
		c.args = append(c.args, arg)
	}
	if m.variadic && len(c.args) == len(m.params)-1 {
		c.args = append(c.args, nil)
	}
	if len(c.args) != len(m.params) {
		d := c.p.errorf(name.Pos, "macro '%s' takes %d arguments, not %d", m.name, len(m.params), len(c.args))
		if !m.pos.InSystemHeader() {
			d.Notef(m.pos, "'%s' is defined here", m.name)
		}
		if len(c.args) > len(m.params) {
			d.Helpf("a comma inside <> or {} also separates arguments; put such an argument in parentheses")
		}
		c.args = make([][]token.Token, len(m.params))
	}
	c.expanded = slices.Grow(c.args[len(c.args):], len(c.args))[:len(c.args)]
}

// substitute replaces the parameters in body and applies # and ## [cpp.subst].
func (c *call) substitute(body []token.Token) []token.Token {
	out := slices.Grow(c.p.buffer(), len(body))
	for len(body) > 0 {
		if n := c.plainRun(body); n > 0 {
			out = append(out, body[:n]...)
			for i := len(out) - n; i < len(out); i++ {
				out[i].Pos.File = c.file
			}
			body = body[n:]
			continue
		}
		pasting := body[0].Kind == token.HashHash && len(out) > 0 && len(body) > 1
		if pasting {
			body = body[1:]
		}
		first := &body[0]
		var operand []token.Token
		operand, body = c.operand(body, pasting)
		c.p.spend(len(operand), c.file.Site)
		last := len(out) - 1
		switch {
		case pasting && out[last].Kind == token.Comma && c.macro.variadic && c.macro.param(first) == len(c.args)-1:
			if len(operand) == 0 { // GNU's ", ## __VA_ARGS__" drops the comma
				out = out[:last]
			}
			out = append(out, operand...)
		case pasting && len(operand) > 0:
			out[last] = c.paste(out[last], operand[0])
			out = append(out, operand[1:]...)
		case len(operand) > 0:
			out = append(out, operand...)
			out[last+1].Flags = out[last+1].Flags&^token.AfterSpace | first.Flags&token.AfterSpace
		case !pasting:
			out = append(out, token.Token{Kind: placemarker})
		}
	}
	return out
}

// plainRun counts the tokens at the start of body that stand for themselves.
func (c *call) plainRun(body []token.Token) int {
	for i := range body {
		if t := &body[i]; t.Kind == token.Hash || t.Kind == token.HashHash || c.macro.param(t) >= 0 || c.isOptional(body[i:]) {
			return i
		}
	}
	return len(body)
}

// operand returns what the start of body stands for, and the rest of body.
func (c *call) operand(body []token.Token, verbatim bool) (tokens, rest []token.Token) {
	t, rest := body[0], body[1:]
	t.Pos.File = c.file
	i := c.macro.param(&t)
	switch {
	case i >= 0 && (verbatim || len(rest) > 0 && rest[0].Kind == token.HashHash):
		return c.args[i], rest
	case i >= 0:
		return c.expand(i), rest
	case t.Kind == token.Hash && len(rest) > 0 && (c.macro.param(&rest[0]) >= 0 || c.isOptional(rest)):
		tokens, rest = c.operand(rest, true)
		t.Kind, t.Text = token.StringLit, stringize(tokens)
		c.p.spend(len(t.Text)/4, c.file.Site)
	case c.isOptional(body):
		end := closingParen(rest)
		if len(c.expand(len(c.args)-1)) > 0 {
			tokens = c.substitute(rest[1:end])
		}
		return tokens, rest[min(end+1, len(rest)):]
	}
	c.single[0] = t
	return c.single[:], rest
}

func (c *call) isOptional(body []token.Token) bool {
	return c.macro.variadic && body[0].Text == "__VA_OPT__" && len(body) > 1 && body[1].Kind == token.LParen
}

func (c *call) expand(i int) []token.Token {
	if c.expanded[i] == nil {
		c.expanded[i] = c.p.expandAll(c.args[i])
	}
	return c.expanded[i]
}

func (c *call) paste(left, right token.Token) token.Token {
	if left.Kind == placemarker {
		return right
	}
	c.p.spend(len(left.Text)/4, c.file.Site)
	tokens := lex(left.Text+right.Text, left.Pos)
	if len(tokens) != 1 || strings.HasPrefix(tokens[0].Text, "/*") {
		c.p.errorf(c.file.Site, "pasting '%s' and '%s' with ## does not give one token", left.Text, right.Text)
		return left
	}
	tokens[0].Flags = left.Flags &^ token.NeverExpand
	return tokens[0]
}

// closingParen returns the index of the ) that closes tokens[0], or len(tokens).
func closingParen(tokens []token.Token) int {
	depth := 0
	for i, t := range tokens {
		switch t.Kind {
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens)
}

// stringize is the operator #. A backslash before a word, as in S(a\n), stays an escape [cpp.stringize].
func stringize(tokens []token.Token) string {
	escaped := slices.Clone(tokens)
	for i, t := range tokens {
		if t.Text != `\` || i == len(tokens)-1 || tokens[i+1].Kind != token.Ident {
			escaped[i].Text = quoter.Replace(t.Text)
		}
	}
	return `"` + token.Spell(escaped) + `"`
}
