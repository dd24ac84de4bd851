package preprocess

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

var files = fstest.MapFS{
	"once.h":    {Data: []byte("#pragma once\nonce")},
	"dir/a.h":   {Data: []byte(`#include "b.h"`)},
	"dir/b.h":   {Data: []byte("__FILE__")},
	"lib/far.h": {Data: []byte("far")},
	"self.h":    {Data: []byte(`#include "self.h"`)},
}

func run(t *testing.T, text string) (tokens []token.Token, diags diag.List) {
	p := New(token.CUDA).Fork(Options{
		IncludeDirs: []string{"lib"},
		ReadFile:    func(path string) ([]byte, error) { return fs.ReadFile(files, filepath.ToSlash(path)) },
		Overrides:   map[string]string{"SWEPT": "64"},
	})
	tokens = p.Run(t.Context(), source.NewFile("a.cu", text), &diags)
	return tokens[:len(tokens)-1], diags
}

func TestExpansion(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"self reference", "#define a a b\n#define b a\na", "a a"},
		{"rescan takes later tokens", "#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"},
		{"no parenthesis", "#define f(x) x\nf + f\n(1)", "f + 1"},
		{"arguments expand first", "#define N 4\n#define S(x) #x\n#define X(x) S(x)\nS(N) X(N)", `"N" "4"`},
		{"stringify", "#define S(x) #x\nS( a  +\"\\n\" )", `"a +\"\\n\""`},
		{"paste", "#define C(a,b,c) a##b##c\nC(1,,3) C(,,) C(x,y,) C(+,=,)", "13 xy +="},
		{"variadic", "#define P(f,...) p(f,##__VA_ARGS__)\nP(1) P(1,2,3)", "p ( 1 ) p ( 1 , 2 , 3 )"},
		{"named variadic", "#define P(args...) args\nP(1,2)", "1 , 2"},
		{"optional", "#define E\n#define F(...) 0 __VA_OPT__(+ (__VA_ARGS__))\nF() F(E) F(1)", "0 0 0 + ( 1 )"},
		{"conditions", "#if -1 < 0u || 1 ? 0 : 1/0\na\n#elif defined X or !(2>=2) \nb\n#elif true && 'a' == 97\nc\n#else\nd\n#endif", "c"},
		{"skipped text", "#if 0\ndon't \xff\n#if 1\n#else\n#error\n#endif\n#else\nx\n#endif", "x"},
		{"directive among arguments", "#define F(x) x\nF(\n#ifdef F\n1\n#endif\n)", "1"},
		{"line and counter", "#define L __LINE__\n\nL __COUNTER__ __COUNTER__", "3 0 1"},
		{"includes", "#include \"once.h\"\n#define H <far.h>\n#include \"./once.h\"\n#include H", "once far"},
		{"beside the includer", `#include "dir/a.h"`, quote(filepath.Join("dir", "b.h"))},
		{"has include", "#if __has_include(<far.h>) && !__has_include(\"no.h\")\nyes\n#endif", "yes"},
		{"unroll", "#define N 4\n#pragma unroll N\n_Pragma(\"unroll\") for\n#pragma other", "#pragma unroll 4 end of #pragma #pragma unroll end of #pragma for"},
		{"override", "#define SWEPT 16\nSWEPT", "64"},
	} {
		tokens, diags := run(t, c.text)
		var words []string
		for _, tok := range tokens {
			if tok.Text == "" {
				tok.Text = tok.Kind.String()
			}
			words = append(words, tok.Text)
		}
		if got := strings.Join(words, " "); got != c.want || len(diags) > 0 {
			t.Errorf("%s: got %s %v, want %s", c.name, got, diags, c.want)
		}
	}
}

func TestTokensRememberTheirMacro(t *testing.T) {
	tokens, _ := run(t, "#define TWICE(x) 2*x\n\nTWICE(\ny)")
	two, y := tokens[0].Pos, tokens[2].Pos
	if two.Line() != 3 || two.Spelling().Line() != 1 || two.File.Macro != "TWICE" || y.Line() != 4 {
		t.Errorf("2 is at %v, spelled at %v; y is at %v", two, two.Spelling(), y)
	}
}

func TestErrors(t *testing.T) {
	bomb := "#define A0 x x\n"
	for i := range 40 {
		bomb += fmt.Sprintf("#define A%d A%d A%[2]d\n", i+1, i)
	}
	for text, want := range map[string]string{
		"f(“hi”);":                              "1:3: error: the character U+201C '“' (left double quotation mark)",
		"int\u00a0x;":                           "no-break space",
		"\n\"open":                              "2:1: error: this string has no closing quote",
		"/* open":                               "never ends",
		"#include \"no.h\"\n@":                  "cannot find the header 'no.h'",
		"#include <thrust/sort.h>":              "does not support Thrust",
		"#include \"self.h\"":                   "include itself",
		"#if 1":                                 "no #endif",
		"#if 1/0\n#endif":                       "divides by zero",
		"#define F(a,b) a\nF(1)":                "takes 2 arguments, not 1",
		"#define F(a) a\nF(1":                   "no closing ')'",
		"#define F(a, a) a":                     "two parameters named 'a'",
		"#define F(a) #pragma unroll":           "'#' must stand before a parameter",
		"#define N 1\n#define N 1\n#define N 2": "3:9: warning: this replaces the value",
		"#error stop here":                      "#error stop here",
		bomb + "A40":                            "42:1: error: the program expands to more than",
		"#define F(a) a\n" + strings.Repeat("F(", 2000) + strings.Repeat(")", 2000): "more than",
	} {
		if _, diags := run(t, text); len(diags) != 1 || !strings.Contains(diags[0].Error(), want) {
			t.Errorf("%.40q: got %v, want only %q", text, diags, want)
		}
	}
}

func FuzzRun(f *testing.F) {
	f.Add("#define F(a,...) #a a##b __VA_OPT__(,) __VA_ARGS__\nF(F(1),2)")
	f.Add("#if defined(X) || 1 << 2 ? 'a' : 0\n#include <far.h>\n#elif 1\n#endif\n_Pragma(\"pack(1)\") R\"(x)\"")
	f.Fuzz(func(t *testing.T, text string) {
		tokens, diags := run(t, text)
		for _, tok := range tokens {
			if tok.Kind == token.Stray || tok.Kind == token.EOF || tok.Pos.Column() == 0 {
				t.Errorf("%+v came through with %v", tok, diags)
			}
		}
	})
}
