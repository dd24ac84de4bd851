package syntax

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/preprocess"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

func parse(t *testing.T, language token.Language, text string) (decls []Decl, diags diag.List) {
	tokens := preprocess.New(language).Run(t.Context(), source.NewFile("a.cu", text), &diags)
	return Parser{Language: language, Names: NewNames(), Diags: &diags}.File(t.Context(), tokens), diags
}

// outline spells a tree as its kinds of node, with names and operators in place.
func outline(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			return ""
		}
		return outline(v.Elem())
	case reflect.Slice, reflect.Struct:
	default:
		return ""
	}
	var parts []string
	add := func(part string) {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			add(outline(v.Index(i)))
		}
		return strings.Join(parts, " ")
	}
	switch n := v.Interface().(type) {
	case At, Body, source.Pos:
		return ""
	case Name:
		if n.HasArgs {
			return n.String() + "<" + outline(reflect.ValueOf(n.Args)) + ">"
		}
		return n.String()
	case Builtin:
		return n.Kind.String()
	case IntLit:
		return fmt.Sprint(n.Value)
	case Binary:
		return "(" + outline(v.FieldByName("X")) + n.Op.String() + outline(v.FieldByName("Y")) + ")"
	}
	for i := range v.NumField() {
		add(outline(v.Field(i)))
	}
	switch name := v.Type().Name(); name {
	case "Specifiers", "TypeID", "TemplateArg", "ExprStmt", "DeclStmt", "Declarator", "Condition", "Param":
		return strings.Join(parts, " ")
	default:
		return name + "[" + strings.Join(parts, " ") + "]"
	}
}

const declared = `
typedef int T; int a, b, c;
template <class U> struct S { typedef U type; static int value; template <int N> int get(); };
template <int N> void f(int);
namespace ns { template <class U> struct V {}; }
typedef float F4 __attribute__((ext_vector_type(4)));
`

func TestAmbiguities(t *testing.T) {
	for statement, want := range map[string]string{
		"T * x;":                      "SimpleDecl[T x Pointer[]]",
		"a * b;":                      "(a*b)",
		"a < b > c;":                  "((a<b)>c)",
		"f<1>(c);":                    "Call[f<1> c]",
		"f<(a >> 1)>(a >> 1);":        "Call[f<Paren[(a>>1)]> (a>>1)]",
		"S<S<T>> x;":                  "SimpleDecl[S<S<T>> x]",
		"(T)-a;":                      "Cast[T Unary[a]]",
		"(a)-b;":                      "(Paren[a]-b)",
		"(T());":                      "Paren[Construct[T Init[]]]",
		"T(x);":                       "SimpleDecl[T x]",
		"T(a) + 1;":                   "(Construct[T Init[a]]+1)",
		"T x(a);":                     "SimpleDecl[T x Init[a]]",
		"T x(T);":                     "SimpleDecl[T x Function[T]]",
		"T x(T(a) + 1);":              "SimpleDecl[T x Init[(Construct[T Init[a]]+1)]]",
		"int *(*x[2])(int);":          "SimpleDecl[int x Pointer[] Function[int] Pointer[] Array[2]]",
		"int S<T>::*x;":               "SimpleDecl[int x Pointer[S<T>]]",
		"S<T>::type * x;":             "SimpleDecl[S::type x Pointer[]]",
		"S<T>::value * a;":            "(S::value*a)",
		"a.get<1>();":                 "Call[Member[a get<1>]]",
		"a.size < b > (c);":           "((Member[a size]<b)>Paren[c])",
		"f<1><<<a, b >> 1>>>(c);":     "Launch[f<1> a (b>>1) c]",
		"f << <a, b >> > (c);":        "Launch[f a b c]",
		"{ int T; T * a; }":           "Block[SimpleDecl[int T] (T*a)]",
		"new T*[a][2];":               "New[T Pointer[] Array[2] a]",
		"(a + ... + 1);":              "Fold[a 1]",
		"for (T y; T x : a);":         "Block[SimpleDecl[T y] RangeFor[SimpleDecl[T x] a Block[]]]",
		"for (T x : a);":              "RangeFor[SimpleDecl[T x] a Block[]]",
		"if (T x = 1; T(x) > 2);":     "If[SimpleDecl[T x Init[1]] (Construct[T Init[x]]>2) Block[]]",
		"missing<T> x;":               "SimpleDecl[missing<T> x]",
		"missing *x = 0;":             "SimpleDecl[missing x Pointer[] Init[0]]",
		"using namespace ns; V<T> x;": "UsingDirective[ns] SimpleDecl[V<T> x]",
	} {
		decls, diags := parse(t, token.CUDA, declared+"void test() {"+statement+"}")
		if len(diags) > 0 {
			t.Errorf("%s: %v", statement, diags[0])
			continue
		}
		body := decls[len(decls)-1].(*SimpleDecl).Declarators[0].Body.Parse(&diags)
		if got := outline(reflect.ValueOf(body.Block.Stmts)); got != want {
			t.Errorf("%s: got %s, want %s", statement, got, want)
		}
	}
}

func TestVectorLiterals(t *testing.T) {
	decls, diags := parse(t, token.OpenCL, "typedef float F4 __attribute__((ext_vector_type(4))); typedef int T; T class = (F4)(1, 2).x + (T)(v).x;")
	got := outline(reflect.ValueOf(decls[len(decls)-1]))
	if want := "SimpleDecl[T class Init[(Member[VectorLit[F4 1 2] x]+Cast[T Member[Paren[v] x]])]]"; got != want || len(diags) > 0 {
		t.Errorf("got %s %v, want %s", got, diags, want)
	}
}

func TestOneMistakeGivesOneMessage(t *testing.T) {
	for text, want := range map[string]string{
		"void f() {\n int a = 1\n a++;\n}":                  "2:11: error: expected ';' after the declaration",
		"struct S {\n int a;\n}\n\nint main() {}":           "3:2: error: expected ';' after the struct",
		"void f() {\n g(1, (2);\n g();\n}\nvoid h() {}":     "2:10: error: expected ')', found ';'",
		"template <class T> concept C = true; int x y;":     "a constraint needs C++20",
		"auto f = []<class T>(T x) {};":                     "a lambda with template parameters needs C++20",
		"void f(int a)\n  a++;\n  return;\n}":               "1:14: error: expected '{'",
		"void f() {\n  int a[2] = 0};\n  for (;;) {}\n}":    "expected ';'",
		"Struct S { int a; };\nvoid f() { S s; }":           "'Struct' is neither",
		"void f(int a int b) {}":                            "expected ')', found 'int'",
		"void f() {\n  if (1) {\n}\nvoid g() {\n}":          "4:6: error: function 'g' cannot be defined inside",
		"void f() {\n }\n return;\n x = 1;\n}\nvoid g() {}": "3:2: error: expected a declaration",
		"_global_ void k() {}":                              "'_global_' is neither a type nor a keyword",
		"__global void k() {}":                              "'__global' is neither a type nor a keyword",
		"void f() { shared float s[2]; }":                   "'shared' is neither a type nor a keyword",
		"__global__ void k(); void f() { k<<1, 1>>(); }":    "three angle brackets",
		"void f() { for (int i = 0, i < 3, i++) {} }":       "expected ';', found ','",
		"__global__ k(int* p) {}":                           "needs a return type",
		"void f() { k<<<1, 2>>(3); }":                       "no closing '>>>'",
		"void f() { k<<<1>>>(); }":                          "two to four values",
		"void f() { if (1); {} else {} }":                   "'else' has no 'if'",
		"#define N 4;\nint a[N];":                           "2:7: error: expected ']', found ';'",
		"void f() { int new = 1; }":                         "expected a name, found 'new'",
		"int x = " + strings.Repeat("(", 5000):              "nested more than",
		"int x = 1" + strings.Repeat("+1", 50000) + ";":     "operators in a row",
	} {
		_, diags := parse(t, token.CUDA, text)
		if len(diags) != 1 || !strings.Contains(diags[0].Error(), want) {
			t.Errorf("%.60q: got %v, want only %q", text, diags, want)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(declared + "void g() { for (auto& [x, y] : a) f<1><<<a, b>>>([=](T t) mutable { return t ? (T)b : new T[2]{1}; }); }")
	f.Add("template <class... A> struct B : S<A>... { B(A... a) : S<A>(a)... {} operator int() const; enum E : int { e } x : 2; };")
	f.Add("void g() { try { asm(\"x\" : \"=r\"(a) :: \"memory\"); } catch (...) { switch (a) { case 1: goto l; } } l: do ; while (0); }")
	f.Fuzz(func(t *testing.T, text string) {
		_, diags := parse(t, token.CUDA, text)
		for _, d := range diags {
			if d.Pos.Column() == 0 {
				t.Errorf("%v has no position", d)
			}
		}
	})
}
