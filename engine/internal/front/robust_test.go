package front

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"warpbook/engine/diag"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/internal/front/lint"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
	"warpbook/internal/testtext"
)

// wantMessageOrCode relies on compile to verify the code.
func wantMessageOrCode(t *testing.T, options Options, text string) {
	if unit, diags := compile(t, options, text); (unit == nil) != diags.HasErrors() {
		t.Errorf("the unit is %v, with %v", unit, diags)
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(sampleKernel)
	f.Add("struct A { int n : 3; virtual ~A() {} }; int main() { try { A a{}, *p = new A[2]; auto l = [&](auto x) { throw x; }; l(a.n++); } catch (int) {} }")
	f.Add("struct A { A(); A(A); }; A a, b(a);")
	f.Add("struct A { template <int> ~A() {} } a;")
	f.Add("template <class T> struct A { template <class U> U f(); }; template <class T> template <T U> U A<T>::f() { return U(1); } int x = A<int>().f<int>();")
	f.Fuzz(func(t *testing.T, text string) { wantMessageOrCode(t, Options{}, text) })
}

// mutant makes a few slips in a program, of the kinds that still parse often enough to reach the checker.
func mutant(text string, random *rand.Rand) string {
	var tokens []token.Token
	lexer := token.NewLexer(source.NewFile("", text))
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		tokens = append(tokens, t)
	}
	words := strings.Fields("auto void const static extern constexpr virtual typedef __shared__ __device__ __global__ this nullptr {} 0 -1 * & [] () ...")
	for range 1 + random.IntN(3) {
		t, other := &tokens[random.IntN(len(tokens))], tokens[random.IntN(len(tokens))]
		switch word := words[random.IntN(len(words))]; random.IntN(8) {
		case 0:
			t.Text = ""
		case 1:
			t.Text = word
		case 2, 3, 4:
			t.Text += " " + word
		default:
			for t.Kind != token.Ident && t.Kind != token.Number || other.Kind != token.Ident {
				t, other = &tokens[random.IntN(len(tokens))], tokens[random.IntN(len(tokens))]
			}
			t.Text = other.Text
		}
	}
	var b strings.Builder
	for _, t := range tokens {
		if t.Flags&token.StartsLine != 0 {
			b.WriteByte('\n')
		} else if t.Flags&token.AfterSpace != 0 {
			b.WriteByte(' ')
		}
		b.WriteString(t.Text)
	}
	return b.String()
}

func FuzzMutants(f *testing.F) {
	var files []*source.File
	for _, c := range slices.Concat(corpus.Load(f, "programs"), corpus.Load(f, "diagnostics")) {
		files = append(files, c.File)
	}
	for _, pattern := range []string{"*.cu", "opencl/*.cl"} {
		paths, _ := filepath.Glob(filepath.Join("../../../testdata/language", pattern))
		for _, path := range paths {
			files = append(files, source.NewFile(path, read(f, path)))
		}
	}
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		file := files[seed%uint64(len(files))]
		text := mutant(file.Text, rand.New(rand.NewPCG(seed, 0)))
		t.Log(text)
		wantMessageOrCode(t, Options{CXX20: strings.Contains(file.Name, "cxx20"), OpenCL: filepath.Ext(file.Name) == ".cl"}, text)
	})
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"nests templates":     "template <int N> int f() { return f<N + 1>(); } int x = f<0>();",
		"calls nest":          "constexpr int f(int n) { return f(n + 1); } constexpr int x = f(0);",
		"steps":               "constexpr int f() { for (;;) {} } constexpr int x = f();",
		"larger than 256 TiB": "struct S0 { char c; };" + testtext.Chain(70, "struct S%[1]d { S%[2]d a, b; };"),
		"10000 parts":         "using T0 = int;" + testtext.Chain(60, "using T%[1]d = void (*)(T%[2]d, T%[2]d);"),
		"ways from":           "struct D0 {};" + testtext.Chain(30, "struct L%[1]d : D%[2]d {}; struct R%[1]d : D%[2]d {}; struct D%[1]d : L%[1]d, R%[1]d {};"),
		"these constraints": "template <class T> concept C0 = true;" + testtext.Chain(40, "template <class T> concept C%[1]d = C%[2]d<T> && C%[2]d<T>;") +
			"int f(C40 auto); int f(C39 auto); int x = f(1);",
		"MiB of constants": "struct A { char big[1L << 40], last; }; constexpr A a{{}, 1};",
	} {
		if _, diags := compile(t, Options{CXX20: strings.Contains(text, "concept")}, text); len(diags) != 1 || diags[0].Kind != diag.Limit || !strings.Contains(diags[0].Message, want) {
			t.Errorf("got %v, want only %q", diags, want)
		}
	}
}

func TestFloodOfWarningsIsCut(t *testing.T) {
	if _, diags := compile(t, Options{}, strings.Repeat("#warning again\n", 1000)); len(diags) != lint.MaxWarnings {
		t.Errorf("got %d warnings", len(diags))
	}
}

func TestNamesThatDoubleStayShort(t *testing.T) {
	text := "template <class, class> struct P {}; using T0 = int;" + testtext.Chain(60, "using T%[1]d = P<T%[2]d, T%[2]d>;")
	if f := mustCompile(t, Options{}, text+"template <class T> __global__ void k(T) {} template __global__ void k(T60);").Device.Funcs[0]; len(f.Name) > 5000 {
		t.Errorf("the kernel's name has %d bytes", len(f.Name))
	}
	if _, diags := compile(t, Options{}, text+"T60 x = 1;"); len(diags) != 1 || len(diags[0].Message) > 5000 {
		t.Errorf("got %.200v", diags)
	}
}

func TestCancelledCompileGivesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if unit, _ := Compile(ctx, []*source.File{source.NewFile("k.cu", sampleKernel)}, Options{}); unit != nil {
		t.Error("it compiled")
	}
}

func TestSourceAsPeopleSaveIt(t *testing.T) {
	clean := "#define TWICE(x) \\\n\t(2 * (x))\n" + sampleKernel + "\n__global__ void k(int* p) { *p = TWICE(__LINE__); } // the end"
	want := mustCompile(t, Options{}, clean+"\n").Device.String()
	for name, text := range map[string]string{
		"no last newline":       clean,
		"CRLF":                  strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":       "\uFEFF" + clean,
		"Latin-1 in a comment":  clean + " caf\xe9",
		"a million characters":  clean + strings.Repeat("x", 1e6),
		"space after backslash": strings.Replace(clean, "\\\n", "\\ \n", 1),
	} {
		if got := mustCompile(t, Options{}, text).Device.String(); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestConstantsSayWhyTheyAreNot(t *testing.T) {
	for want, text := range map[string]string{
		"divides by zero":           "constexpr int f(int n) { return 1 / n; } constexpr int x = f(0);",
		"does not fit in 'long'":    "constexpr long f(long n) { return n * n; } constexpr long x = f(1L << 32);",
		"outside the bounds of 'a'": "constexpr int a[2] = {1, 2}; constexpr int x = *(a + 2);",
		"after the end of its life": "constexpr const int* f(int n) { return &n; } constexpr int x = *f(1);",
		"changes 'g'":               "int g; constexpr int f() { return g = 1; } constexpr int x = f();",
		"'n' is not known":          "__global__ void k(int n) { constexpr int x = n; }",
		"'f', which is not const":   "int f() { return 1; } constexpr int x = f();",
	} {
		if _, diags := compile(t, Options{}, text); len(diags) != 1 || !strings.Contains(diags[0].Message, want) {
			t.Errorf("got %v, want only %q", diags, want)
		}
	}
}
