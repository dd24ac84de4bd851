package preprocess

import (
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// macro is one definition. It is never changed, so forks share it.
type macro struct {
	name         string
	pos          source.Pos
	functionLike bool
	variadic     bool // the last parameter takes the remaining arguments
	params       []string
	body         []token.Token
	// compute spells the value of a macro such as __LINE__.
	compute func(p *Preprocessor, use source.Pos) string
}

// param returns which parameter t names, or -1.
func (m *macro) param(t *token.Token) int {
	if t.Kind != token.Ident {
		return -1
	}
	return slices.Index(m.params, t.Text)
}

func (p *Preprocessor) inSystemHeader() bool { return p.files[len(p.files)-1].System }

func (p *Preprocessor) lookup(name string) *macro {
	if !p.verbatim && p.inSystemHeader() {
		return p.systemMacros[name]
	}
	if p.verbatim && !p.inSystemHeader() && name != "defined" {
		p.mentioned = append(p.mentioned, name)
	}
	if name == "__CUDA_ARCH__" {
		p.testedArch = true
	}
	return p.macros[name]
}

// define handles what follows #define.
func (p *Preprocessor) define(directive token.Token, line []token.Token) {
	if !p.startsWithName(directive, line) {
		return
	}
	m := &macro{name: line[0].Text, pos: line[0].Pos, body: line[1:]}
	if len(m.body) > 0 && m.body[0].Kind == token.LParen && m.body[0].Flags&token.AfterSpace == 0 && !p.parameters(m) {
		return
	}
	if n := len(m.body); n > 0 && (m.body[0].Kind == token.HashHash || m.body[n-1].Kind == token.HashHash) {
		p.errorf(m.pos, "'##' cannot start or end a macro")
		return
	}
	for i, t := range m.body {
		if rest := m.body[i+1:]; m.functionLike && t.Kind == token.Hash && (len(rest) == 0 || m.param(&rest[0]) < 0 && rest[0].Text != "__VA_OPT__") {
			p.errorf(t.Pos, "in a macro, '#' must stand before a parameter").Helpf(`for a #pragma, write _Pragma("...")`)
			return
		}
	}
	if p.inSystemHeader() {
		p.setSystemMacro(m.name, m)
		return
	}
	if !m.functionLike {
		p.mentioned = append(p.mentioned, m.name)
		if value, ok := p.options.Overrides[m.name]; ok {
			m.body = lex(value, m.pos)
		}
	}
	if old := p.macros[m.name]; p.DefinedByUser(m.name) && !p.options.Cells && !m.sameAs(old) {
		p.diags.Warnf(diag.Directive, m.pos, "this replaces the value that macro '%s' already has", m.name).Notef(old.pos, "that is defined here").
			Helpf("to let the earlier one stand, as from -D, put this between '#ifndef %s' and '#endif'", m.name)
	}
	p.macros[m.name] = m
}

func (m *macro) sameAs(other *macro) bool {
	return m.functionLike == other.functionLike && slices.Equal(m.params, other.params) && token.Spell(m.body) == token.Spell(other.body)
}

// parameters moves the parenthesised list from the front of m.body to m.params.
func (p *Preprocessor) parameters(m *macro) bool {
	m.functionLike = true
	rest := m.body[1:]
	accept := func(k token.Kind) bool {
		found := len(rest) > 0 && rest[0].Kind == k
		if found {
			rest = rest[1:]
		}
		return found
	}
	for more := len(rest) > 0 && rest[0].Kind != token.RParen; more; more = !m.variadic && accept(token.Comma) {
		name, first := "__VA_ARGS__", rest
		named := accept(token.Ident)
		if named {
			name = first[0].Text
		}
		if m.variadic = accept(token.Ellipsis); !named && !m.variadic {
			rest = nil
			break
		}
		if slices.Contains(m.params, name) {
			p.errorf(m.pos, "macro '%s' has two parameters named '%s'", m.name, name)
		}
		m.params = append(m.params, name)
	}
	if !accept(token.RParen) {
		p.errorf(m.pos, "the parameters of macro '%s' must be names between commas", m.name).
			Helpf("if the parenthesis starts the macro's value, put a space before it")
		return false
	}
	m.body = rest
	return true
}

func (p *Preprocessor) undef(directive token.Token, line []token.Token) {
	switch {
	case !p.startsWithName(directive, line):
	case p.inSystemHeader():
		p.setSystemMacro(line[0].Text, nil)
	default:
		p.Undefine(line[0].Text)
	}
}

// stackMacro saves a macro's definition, or brings back the one saved last.
func (p *Preprocessor) stackMacro(name string, save bool) {
	if stack := p.saved[name]; save {
		p.saved[name] = append(stack, p.macros[name])
	} else if last := len(stack) - 1; last >= 0 {
		p.macros[name], p.saved[name] = stack[last], stack[:last]
	}
}

// setSystemMacro defines or removes a built-in header's macro, leaving alone a user's of the same name.
func (p *Preprocessor) setSystemMacro(name string, m *macro) {
	if !p.DefinedByUser(name) {
		p.macros[name] = m
	}
	p.systemMacros[name] = m
}

func (p *Preprocessor) startsWithName(directive token.Token, line []token.Token) bool {
	switch {
	case len(line) > 0 && line[0].Kind == token.Ident:
		return true
	case len(line) > 0 && line[0].Kind == token.Stray:
		p.reportStray(line[0])
	default:
		p.errorf(directive.Pos, "#%s needs the name of a macro", directive.Text)
	}
	return false
}
