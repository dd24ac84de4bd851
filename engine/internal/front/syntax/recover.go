package syntax

import (
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

func (f *failure) help(cure string) *failure {
	f.Help = cure
	return f
}

func describe(t *token.Token) string {
	const longest = 40
	switch {
	case t.Text == "":
		return t.Kind.String()
	case len(t.Text) > longest:
		return "this " + t.Kind.String()
	}
	return "'" + t.Text + "'"
}

// expected fails because the current token is not what the grammar needs.
func (p *parser) expected(what string) {
	f := p.errorf(p.tok.Pos, "expected %s, found %s", what, describe(p.tok))
	if p.at(token.EOF) {
		f.Pos = endOf(p.previous())
	}
	if p.tok.Kind.IsKeyword() && what == "a name" {
		f.Helpf("%s is a reserved word; choose another name", describe(p.tok))
	}
	if isType := p.tok.Kind.IsFundamental(); isType && what == "an expression" && p.peek(1) != token.RParen {
		f.Helpf("a call passes only values, without their types; a declaration is a statement of its own")
	}
	panic(p.blameMacro(f))
}

// blameCase looks on the line of a failure for a keyword that was written with a capital.
func (p *parser) blameCase(f *failure) *failure {
	for i := f.index - 1; i >= 0 && f.Help == ""; i-- {
		if t := &p.tokens[i]; t.Kind == token.Ident && p.language.Keywords()[strings.ToLower(t.Text)].IsKeyword() {
			f.Helpf("did you mean '%s'? Keywords are in lower case", strings.ToLower(t.Text))
		} else if t.Flags&token.StartsLine != 0 {
			break
		}
	}
	return f
}

// blameMacro adds the cure for the slips in a definition that show only where the macro is used.
func (p *parser) blameMacro(f *failure) *failure {
	file, before := p.tok.Pos.File, p.previous()
	switch {
	case file == nil || file.Macro == "":
	case p.at(token.Semicolon):
		f.Helpf("remove the ';' from the definition of macro '%s'", file.Macro)
	case before.Pos.File == file:
	case p.at(token.Assign):
		f.Helpf("remove the '=' from the definition of macro '%s'", file.Macro)
	case before.Kind.IsFundamental() || before.Kind == token.Ident || before.Kind == token.Star || before.Kind == token.Comma:
		f.Helpf("'%s' is a macro, so it cannot also be declared", file.Macro)
	}
	return f
}

// endOf returns where to point at something that should follow t.
func endOf(t *token.Token) source.Pos {
	if t.Pos.Use() != t.Pos {
		return t.Pos.Use()
	}
	return t.End()
}

// onNewLine reports whether the current token stands below the previous one.
func (p *parser) onNewLine() bool { return p.tok.Pos.Line() != p.previous().Pos.Line() }

// semicolon expects a ; and carries on if a line has only lost its last character.
func (p *parser) semicolon(after string) {
	if p.accept(token.Semicolon) {
		return
	}
	if !p.onNewLine() && !p.at(token.RBrace) && !p.at(token.EOF) {
		p.expected("';' after " + after)
	}
	f := p.errorf(endOf(p.previous()), "expected ';' after %s", after)
	if p.attempts > 0 {
		panic(f)
	}
	p.report(f)
	p.guessing = true
}

// unclosed fails because open's partner does not come.
func (p *parser) unclosed(open *token.Token, end token.Kind) {
	f := p.errorf(p.tok.Pos, "expected '%v', found %s", end, describe(p.tok))
	if p.at(token.EOF) || p.onNewLine() {
		f.Pos = endOf(p.previous())
	}
	if end == token.RBrace && p.at(token.EOF) {
		panic(p.missingBrace(f, open))
	}
	f.Notef(open.Pos, "to match this '%s'", open.Text)
	panic(p.blameMacro(f))
}

func indent(t *token.Token) int {
	line := t.Pos.LineText()
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// missingBrace points at the { that seems to have lost its }: the first whose
// partner is indented less than itself, or else the innermost open one.
func (p *parser) missingBrace(f *failure, suspect *token.Token) *failure {
	var open []*token.Token
	for i := range p.tokens[:p.index] {
		t := &p.tokens[i]
		if t.Kind == token.LBrace {
			open = append(open, t)
		} else if n := len(open) - 1; t.Kind == token.RBrace && n >= 0 {
			if t.Flags&token.StartsLine != 0 && !t.Pos.InSystemHeader() && indent(t) < indent(open[n]) {
				open = open[:n+1]
				break
			}
			open = open[:n]
		}
	}
	if len(open) > 0 {
		suspect = open[len(open)-1]
	}
	f.Notef(suspect.Pos, "this '{' seems to have no '}'")
	return f
}

func (p *parser) report(f *failure) {
	if p.furthest != nil && p.furthest.index > f.index {
		f = p.furthest
	}
	p.furthest = nil
	if p.skipping {
		return
	}
	*p.diags = append(*p.diags, f.Diagnostic)
	if p.errors++; p.errors == maxErrors {
		panic(stop{})
	}
}

// recoveringDeclaration parses a declaration at namespace scope, or reports why not and skips it.
func (p *parser) recoveringDeclaration() (d Decl) {
	if p.attempts > 0 {
		return p.declaration()
	}
	start, errors := p.state, p.errors
	p.furthest = nil
	f := p.catch(func() { d = p.declaration() })
	if f == nil {
		// Statements that a stray } has left outside their function may pass for declarations.
		if p.previous().Kind == token.RBrace && p.errors == errors {
			p.skipping, p.guessing = false, false
		}
		return d
	}
	p.refuseNewer(start.index, f.index)
	p.skipping = p.skipping || p.guessing
	p.report(p.blameCase(f))
	p.state, p.skipping = start, true
	for depth := 0; !p.at(token.EOF); {
		k := p.next().Kind
		switch k {
		case token.LBrace:
			depth++
		case token.RBrace:
			depth--
		}
		if depth <= 0 && p.index >= f.index && (k == token.Semicolon || k == token.RBrace) {
			break
		}
	}
	return nil
}

// refuseNewer ends the parse if the tokens up to a failure show a feature of C++20 that is off, or is not supported.
func (p *parser) refuseNewer(start, end int) {
	for i := start; i <= end && i+1 < len(p.tokens) && p.language == token.CUDA; i++ {
		t, next := &p.tokens[i], p.tokens[i+1].Kind
		var feature string
		switch {
		case t.Text == "co_await", t.Text == "co_yield", t.Text == "co_return":
			p.diags.Addf(diag.Error, diag.Unsupported, t.Pos, "warpbook does not support coroutines")
			panic(stop{})
		case p.cxx20:
			continue
		case t.Text == "concept" && next == token.Ident, t.Text == "requires" && !next.IsAssignment():
			feature = "a constraint"
		case t.Text == "consteval", t.Text == "constinit":
			feature = "'" + t.Text + "'"
		case t.Kind == token.Using && next == token.Enum:
			feature = "'using enum'"
		case t.Kind == token.RBracket && next == token.Less && i+1 == end:
			feature = "a lambda with template parameters"
		default:
			continue
		}
		p.diags.Errorf(t.Pos, "%s needs C++20", feature).Helpf("pass -std=c++20")
		panic(stop{})
	}
}
