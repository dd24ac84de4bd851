package syntax

import (
	"context"
	"fmt"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// The parser descends recursively and backtracks where the grammar is ambiguous.
// A syntax error unwinds, as a panic, to the nearest attempt or else to the
// enclosing declaration at namespace scope, which is skipped. So one mistake gives
// one message. When every reading fails, the message comes from the one that got furthest.

// The limits keep every later stage's recursion bounded too.
const (
	maxDepth     = 2048
	maxOperators = 1 << 15 // in a row, as in a + b + c
	maxErrors    = 20
	// stepsPerToken bounds backtracking.
	stepsPerToken = 64
)

type parser struct {
	ctx      context.Context
	language token.Language
	cxx20    bool
	names    *Names
	diags    *diag.List
	tokens   []token.Token
	state

	attempts  int // in progress
	furthest  *failure
	arguments map[int]argumentList // by the index of <
	steps     int
	errors    int
	skipping  bool // a declaration was abandoned, and nothing has parsed cleanly since
	guessing  bool // the same, for a ';' that was assumed

	lastClass *scope // the members of the class that was defined last
	packs     []int  // #pragma pack's stack; the last is in force
}

// state is what backtracking restores.
type state struct {
	index int
	tok   *token.Token
	scope *scope
	depth int
	// inAngles makes > end an expression.
	inAngles bool
	inBlock  bool
	// deferred collects the bodies inside a class, which can see all its members.
	deferred *[]*Body
}

// failure is the panic for a syntax error.
type failure struct {
	index int
	*diag.Diagnostic
}

// stop is the panic that abandons the whole text.
type stop struct{}

// Parser parses preprocessed tokens, which end with EOF, and enters what they declare in Names.
type Parser struct {
	Language token.Language
	Names    *Names
	Diags    *diag.List
	CXX20    bool
}

// File parses the declarations of a file. If ctx ends, they are incomplete.
func (c Parser) File(ctx context.Context, tokens []token.Token) (decls []Decl) {
	c.run(ctx, tokens, func(p *parser) {
		for !p.at(token.EOF) {
			if d := p.recoveringDeclaration(); d != nil {
				decls = append(decls, d)
			}
		}
	})
	return decls
}

// Name parses a name such as ns::k<float, 8>, or returns nil.
func (c Parser) Name(ctx context.Context, tokens []token.Token) (name *Name) {
	c.run(ctx, tokens, func(p *parser) {
		n := p.name(ordinaryName)
		p.expect(token.EOF)
		name = n
	})
	return name
}

// TemplateArg parses a type or a constant expression.
func (c Parser) TemplateArg(ctx context.Context, tokens []token.Token) (arg TemplateArg) {
	c.run(ctx, tokens, func(p *parser) {
		arg = p.typeOrExpr()
		p.expect(token.EOF)
	})
	return arg
}

func (c Parser) run(ctx context.Context, tokens []token.Token, parse func(*parser)) {
	p := &parser{ctx: ctx, language: c.Language, cxx20: c.CXX20, names: c.Names, diags: c.Diags, tokens: tokens, packs: []int{0}}
	p.scope = c.Names.global
	p.seek(0)
	defer func() {
		if r := recover(); r != nil && r != (stop{}) {
			panic(r)
		}
	}()
	if f := p.catch(func() { parse(p) }); f != nil {
		p.report(f)
	}
}

func (p *parser) seek(index int) {
	p.index = min(index, len(p.tokens)-1)
	p.tok = &p.tokens[p.index]
}

// next consumes the current token and returns it.
func (p *parser) next() *token.Token {
	t := p.tok
	p.seek(p.index + 1)
	return t
}

// peek returns the kind of the token n places ahead.
func (p *parser) peek(n int) token.Kind { return p.tokens[min(p.index+n, len(p.tokens)-1)].Kind }

func (p *parser) previous() *token.Token { return &p.tokens[max(p.index-1, 0)] }
func (p *parser) at(k token.Kind) bool   { return p.tok.Kind == k }
func (p *parser) here() At               { return At{p.tok.Pos} }

// atWord reports whether the current token is a word that is special only in its place.
func (p *parser) atWord(word string) bool { return p.at(token.Ident) && p.tok.Text == word }

func (p *parser) accept(k token.Kind) bool {
	found := p.at(k)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(k token.Kind) *token.Token {
	if !p.at(k) {
		if k < token.LParen {
			p.expected("a " + k.String())
		}
		p.expected("'" + k.String() + "'")
	}
	return p.next()
}

// list parses items between commas up to and including end. A comma may trail before }.
func (p *parser) list(open, end token.Kind, item func()) {
	p.enclosed(open, end, func() {
		for more := !p.at(end); more; {
			item()
			more = p.accept(token.Comma) && (end != token.RBrace || !p.at(end))
		}
	})
}

// enclosed parses a pair of brackets around inside.
func (p *parser) enclosed(open, end token.Kind, inside func()) {
	opening, inAngles := p.expect(open), p.inAngles
	p.inAngles = open == token.Less
	p.descend()
	inside()
	p.depth--
	p.inAngles = inAngles
	if !p.accept(end) {
		p.unclosed(opening, end)
	}
}

// skipBrackets passes over the bracket at the current token and all up to its partner.
func (p *parser) skipBrackets() {
	open := p.tok
	end := open.Kind + 1
	depth := 0
	for i := p.index; i < len(p.tokens); i++ {
		switch p.tokens[i].Kind {
		case open.Kind:
			depth++
		case end:
			if depth--; depth == 0 {
				p.seek(i + 1)
				return
			}
		}
	}
	p.seek(len(p.tokens))
	p.unclosed(open, end)
}

// descend counts one more level of nesting; the caller counts it back.
func (p *parser) descend() {
	p.depth++
	p.steps++
	switch {
	case p.depth > maxDepth:
		p.exceed("the code is nested more than %d deep", maxDepth)
	case p.steps > stepsPerToken*len(p.tokens):
		p.exceed("this code has too many possible readings; name some of its parts")
	case p.steps%4096 == 0 && p.ctx.Err() != nil:
		panic(stop{})
	}
}

func (p *parser) exceed(format string, args ...any) {
	p.diags.Addf(diag.Error, diag.Limit, p.tok.Pos, format, args...)
	panic(stop{})
}

// attempt keeps what parse consumes if it meets no error and returns true.
func (p *parser) attempt(parse func() bool) (ok bool) {
	saved := p.state
	p.attempts++
	f := p.catch(func() { ok = parse() })
	p.attempts--
	if f != nil && (p.furthest == nil || f.index > p.furthest.index) {
		p.furthest = f
	}
	if !ok {
		p.state = saved
	}
	return ok
}

func (p *parser) catch(parse func()) (f *failure) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if f, ok = r.(*failure); !ok {
				panic(r)
			}
		}
	}()
	parse()
	return nil
}

// errorf makes a syntax error for the caller to complete and panic with.
func (p *parser) errorf(pos source.Pos, format string, args ...any) *failure {
	return &failure{p.index, &diag.Diagnostic{
		Severity: diag.Error, Kind: diag.Invalid, Pos: pos, Message: fmt.Sprintf(format, args...),
	}}
}
