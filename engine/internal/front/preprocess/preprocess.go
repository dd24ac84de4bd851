// Package preprocess runs the C++ preprocessor and hands the parser its tokens.
//
// A token that a macro makes keeps both the macro's definition and its use in
// its position. Users' macros do not expand inside built-in headers, so the
// headers need no reserved names and mean the same in every program.
package preprocess

import (
	"context"
	"maps"
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// The limits. Each is far above real use.
const (
	maxTokens       = 1 << 22 // read from files or made by macros
	maxIncludeDepth = 200
	maxMacroDepth   = 1024
	maxErrors       = 20
)

// Options says where users' headers are and which macros a sweep sets.
type Options struct {
	IncludeDirs []string
	// ReadFile reads a user's header. If it is nil, only built-in headers exist.
	ReadFile func(path string) ([]byte, error)
	// Overrides gives macros their values, whatever a user's #define says.
	Overrides map[string]string
	// Cells lets a macro be defined again without a warning, as running a cell again does.
	Cells bool
}

// Preprocessor holds the macros of one translation unit.
type Preprocessor struct {
	language token.Language
	options  Options
	// macros is what users' text sees, and systemMacros what built-in headers see.
	macros, systemMacros map[string]*macro
	once                 map[string]bool     // keyed by fileKey
	saved                map[string][]*macro // by #pragma push_macro
	mentioned            []string            // the macros that users' files define or test
	testedArch           bool
	counter              int
	spent                int // of maxTokens

	// The state of one Run.
	ctx      context.Context
	diags    *diag.List
	errors   int
	files    []*openFile
	pending  []replacement
	current  token.Token // the latest that read has lent, unless that stands in pending
	spare    [][]token.Token
	out      []token.Token
	verbatim bool // inside #if, where built-in headers see users' macros too
}

// stop is the panic that ends a Run early.
type stop struct{}

// New returns a preprocessor that knows the language's predefined macros and
// the extra ones, given as to -D, which built-in headers see too.
func New(language token.Language, extra ...string) *Preprocessor {
	p := &Preprocessor{
		language: language, macros: map[string]*macro{}, systemMacros: map[string]*macro{}, once: map[string]bool{},
		saved: map[string][]*macro{},
	}
	p.predefine(extra)
	return p
}

// Fork returns an independent preprocessor that continues where p stands.
// Many goroutines may fork one p.
func (p *Preprocessor) Fork(options Options) *Preprocessor {
	return &Preprocessor{
		language: p.language, options: options, saved: map[string][]*macro{},
		macros: maps.Clone(p.macros), systemMacros: maps.Clone(p.systemMacros), once: maps.Clone(p.once),
	}
}

// TestedArch reports whether the text so far depends on __CUDA_ARCH__.
func (p *Preprocessor) TestedArch() bool { return p.testedArch }

// Mentioned lists the macros that users' files have defined or tested, perhaps more than once.
func (p *Preprocessor) Mentioned() []string { return p.mentioned }

// DefinedByUser reports whether name is a macro from outside the built-in headers.
func (p *Preprocessor) DefinedByUser(name string) bool {
	m := p.macros[name]
	return m != nil && m != p.systemMacros[name]
}

// Undefine removes a user's macro.
func (p *Preprocessor) Undefine(name string) { delete(p.macros, name) }

// Hide removes a macro until reveal is called.
func (p *Preprocessor) Hide(name string) (reveal func()) {
	m := p.macros[name]
	p.Undefine(name)
	return func() { p.macros[name] = m }
}

// Expect makes room for the next Run to give so many tokens.
func (p *Preprocessor) Expect(tokens int) { p.out = make([]token.Token, 0, tokens) }

// Run preprocesses file and returns its tokens, which end with EOF. Words have become
// keywords, and each >> two Greater tokens. Macros stay defined for the next Run.
// If ctx ends, the tokens are incomplete.
func (p *Preprocessor) Run(ctx context.Context, file *source.File, diags *diag.List) (tokens []token.Token) {
	p.ctx, p.diags, p.files, p.pending = ctx, diags, nil, nil
	defer func() {
		if r := recover(); r != nil && r != (stop{}) {
			panic(r)
		}
		p.out = append(p.out, token.Token{Pos: file.At(len(file.Text))})
		tokens, p.out, p.spare = p.out, nil, nil
	}()
	p.open(file, file.At(0))
	for len(p.files) > 0 {
		switch t := p.next(); {
		case t.Kind == token.EOF:
			p.closeFile()
		case t.Kind == token.Ident && t.Text == "_Pragma":
			p.pragmaOperator(*t)
		default:
			p.emit(t)
		}
	}
	return nil
}

// emit turns a preprocessing token into the parser's.
func (p *Preprocessor) emit(from *token.Token) {
	if from.Kind == token.Stray {
		p.reportStray(*from)
		return
	}
	if len(p.out) == cap(p.out) {
		p.out = slices.Grow(p.out, len(p.out)) // append would grow a large slice in many small steps
	}
	p.out = append(p.out, *from)
	switch t := &p.out[len(p.out)-1]; t.Kind {
	case token.Ident:
		language := p.language
		if t.Pos.File.System {
			language = token.CUDA
		}
		if k, ok := language.Keywords()[t.Text]; ok {
			t.Kind = k
		}
	case token.Shr:
		t.Kind, t.Text, t.Flags = token.Greater, ">", t.Flags|token.Glued
		p.out = append(p.out, token.Token{Kind: t.Kind, Text: t.Text, Pos: t.End()})
	}
}

// spend counts work against the limit, and is where a cancelled run stops.
func (p *Preprocessor) spend(tokens int, pos source.Pos) {
	const checkEvery = 1 << 14
	before := p.spent
	p.spent += tokens
	if p.spent/checkEvery == before/checkEvery {
		return
	}
	if p.spent > maxTokens {
		p.exceed(pos, "the program expands to more than %d tokens", maxTokens)
	}
	if p.ctx.Err() != nil {
		panic(stop{})
	}
}

func (p *Preprocessor) errorf(pos source.Pos, format string, args ...any) *diag.Diagnostic {
	if p.errors++; p.errors > maxErrors {
		panic(stop{})
	}
	return p.diags.Errorf(pos, format, args...)
}

func (p *Preprocessor) exceed(pos source.Pos, format string, args ...any) {
	p.diags.Addf(diag.Error, diag.Limit, pos.Use(), format, args...)
	panic(stop{})
}

// lex returns the tokens of a text that stands in no file, placed at pos.
func lex(text string, pos source.Pos) []token.Token {
	var tokens []token.Token
	lexer := token.NewLexer(&source.File{Text: text})
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		t.Pos, t.Flags = pos, t.Flags&^token.StartsLine
		tokens = append(tokens, t)
	}
	return tokens
}

var quoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func quote(text string) string { return `"` + quoter.Replace(text) + `"` }
