package preprocess

import (
	"slices"
	"strconv"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// conditional is an #if whose #endif is still to come.
type conditional struct {
	pos            source.Pos
	taken, sawElse bool
}

// readFile returns the current file's next token, obeying the directives on the way.
func (p *Preprocessor) readFile() *token.Token {
	for t := &p.current; len(p.pending) == 0; {
		p.file().lexer.Scan(t)
		p.spend(1, t.Pos)
		if t.Kind != token.Hash || t.Flags&token.StartsLine == 0 {
			return t
		}
		if !p.file().lexer.AtLineEnd() {
			p.directive(p.file().lexer.Next())
		}
	}
	return p.read()
}

// line reads the rest of the current line.
func (p *Preprocessor) line() []token.Token {
	tokens := p.buffer()
	for lexer := &p.file().lexer; !lexer.AtLineEnd(); {
		tokens = append(tokens, lexer.Next())
		p.spend(1, tokens[0].Pos)
	}
	p.release(tokens)
	return slices.Clone(tokens)
}

func (p *Preprocessor) directive(name token.Token) {
	line := p.line()
	switch name.Text {
	case "define":
		p.define(name, line)
	case "undef":
		p.undef(name, line)
	case "include":
		p.include(name, line)
	case "if", "ifdef", "ifndef":
		f, taken := p.file(), p.test(name, line)
		f.conditionals = append(f.conditionals, conditional{pos: name.Pos, taken: taken})
		if !taken {
			p.skipGroups()
		}
	case "elif", "else", "endif":
		if !p.nextGroup(name, line) {
			p.skipGroups()
		}
	case "pragma":
		p.pragma(name.Pos, line)
	case "error":
		p.errorf(name.Pos, "#error %s", token.Spell(line))
	case "warning":
		p.diags.Warnf(diag.Directive, name.Pos, "#warning %s", token.Spell(line))
	case "line":
		p.renumber(name, p.expandAll(line))
	case "ident":
	default:
		if name.Kind == token.Stray {
			p.reportStray(name)
		} else if name.Kind != token.Number {
			p.errorf(name.Pos, "there is no directive #%s", name.Text).Helpf("check its spelling; a comment starts with //")
			panic(stop{}) // what it was meant to do is missing from here on
		}
	}
}

func (p *Preprocessor) renumber(name token.Token, line []token.Token) {
	if len(line) == 0 || line[0].Kind != token.Number {
		p.errorf(name.Pos, "#line needs a number")
		return
	}
	n, _ := strconv.Atoi(line[0].Text)
	if p.file().lineShift = n - name.Pos.Line() - 1; len(line) > 1 && line[1].Kind == token.StringLit {
		p.file().presumedName = line[1].Text
	}
}

// nextGroup handles #elif, #else or #endif, and reports whether the text after it counts.
func (p *Preprocessor) nextGroup(name token.Token, line []token.Token) bool {
	f := p.file()
	if len(f.conditionals) == 0 {
		p.errorf(name.Pos, "#%s has no #if before it", name.Text)
		return true
	}
	c := &f.conditionals[len(f.conditionals)-1]
	if name.Text == "endif" {
		f.conditionals = f.conditionals[:len(f.conditionals)-1]
		return true
	}
	if c.sawElse {
		p.errorf(name.Pos, "#%s comes after #else", name.Text).Notef(c.pos, "the #if is here")
	}
	c.sawElse = name.Text == "else"
	if c.taken {
		return false
	}
	c.taken = c.sawElse || p.test(name, line)
	return c.taken
}

// skipGroups passes over text until a group is taken or the conditional ends.
func (p *Preprocessor) skipGroups() {
	lexer := &p.file().lexer
	for depth := 0; ; {
		t := lexer.Next()
		p.spend(1, t.Pos)
		if t.Kind == token.EOF {
			return
		}
		if t.Kind != token.Hash || t.Flags&token.StartsLine == 0 || lexer.AtLineEnd() {
			continue
		}
		switch name := lexer.Next(); name.Text {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "else", "endif":
			if depth == 0 && p.nextGroup(name, p.line()) {
				return
			}
			if depth > 0 && name.Text == "endif" {
				depth--
			}
		}
	}
}

// pragma passes the pragmas that the parser needs on to it, and ignores unknown ones.
func (p *Preprocessor) pragma(pos source.Pos, line []token.Token) {
	if len(line) == 0 {
		return
	}
	var kind token.Kind
	switch line[0].Text {
	case "once":
		p.once[fileKey(p.file().File)] = true
		return
	case "push_macro", "pop_macro":
		if len(line) > 2 {
			p.stackMacro(strings.Trim(line[2].Text, `"`), line[0].Text == "push_macro")
		}
		return
	case "unroll":
		kind = token.PragmaUnroll
	case "nounroll":
		kind, line = token.PragmaUnroll, lex("unroll 1", pos)
	case "pack":
		kind = token.PragmaPack
	default:
		return
	}
	tokens := append([]token.Token{{Kind: kind, Pos: pos}}, line[1:]...)
	p.push(replacement{tokens: append(tokens, token.Token{Kind: token.PragmaEnd, Pos: pos})}, pos)
}

// pragmaOperator handles _Pragma("...") [cpp.pragma.op].
func (p *Preprocessor) pragmaOperator(name token.Token) {
	open, text, end := p.take(), p.take(), p.take()
	if open.Kind != token.LParen || text.Kind != token.StringLit || end.Kind != token.RParen {
		p.errorf(name.Pos, "_Pragma takes one string in parentheses")
		return
	}
	p.pragma(name.Pos, lex(strings.Trim(text.Text, `"`), name.Pos))
}
