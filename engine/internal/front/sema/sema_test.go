package sema_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front"
	"warpbook/engine/source"
)

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func errorsIn(t testing.TB, path, text string) diag.List {
	options := front.Options{Arch: 900, OpenCL: filepath.Ext(path) == ".cl", CXX20: strings.Contains(path, "cxx20")}
	_, diags := front.Compile(t.Context(), []*source.File{source.NewFile(path, text)}, options)
	return slices.DeleteFunc(diags, func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
}

func spell(d *diag.Diagnostic) string {
	parts := []string{d.Message, d.Help}
	for _, note := range d.Notes {
		parts = append(parts, note.Message)
	}
	return strings.Join(parts, "; ")
}

// TestAnnotated wants one error on each line that ends in "// error: TEXT", and none on any other.
// TEXT is a part of the message, of its help or of a note.
func TestAnnotated(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "*.c[ul]"))
	if err != nil || paths == nil {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text := read(t, path)
			wanted := map[int]string{}
			for i, line := range strings.Split(text, "\n") {
				if _, part, ok := strings.Cut(line, "// error: "); ok {
					wanted[i+1] = strings.TrimSpace(part)
				}
			}
			for _, d := range errorsIn(t, path, text) {
				if part, ok := wanted[d.Pos.Line()]; !ok || !strings.Contains(spell(d), part) {
					t.Errorf("%v: unwanted: %s", d.Pos, spell(d))
				}
				delete(wanted, d.Pos.Line())
			}
			for line, part := range wanted {
				t.Errorf("%s:%d: missing: %s", path, line, part)
			}
		})
	}
}

// TestRefused takes each line for a program of its own, which nvcc 13.0 refuses.
func TestRefused(t *testing.T) {
	for line := range strings.Lines(read(t, filepath.Join("testdata", "refused.txt"))) {
		text, want, _ := strings.Cut(strings.TrimSpace(line), " // error: ")
		if errors := errorsIn(t, "line.cu", text); len(errors) == 0 || !strings.Contains(errors[0].Message, want) {
			t.Errorf("%s: got %v, want %q", text, errors, want)
		}
	}
}

func BenchmarkTypicalProgram(b *testing.B) {
	text := read(b, filepath.Join("testdata", "typical.cu"))
	for b.Loop() {
		if errors := errorsIn(b, "typical.cu", text); len(errors) > 0 {
			b.Fatal(errors)
		}
	}
}

// BenchmarkGrowth shows whether time grows faster than a program does.
func BenchmarkGrowth(b *testing.B) {
	shapes := map[string]struct{ before, each, after string }{
		"functions":  {"", "__device__ int f%d(int x) { return x * 2 + 1; }\n", ""},
		"locals":     {"void f() {\n", "{ int v%d = 1; }\n", "}"},
		"members":    {"struct S {\n", "int f%[1]d; int get%[1]d() const { return f%[1]d; }\n", "}; S s{};"},
		"instances":  {"template <int N> struct A { static int f() { return N; } }; void g() {\n", "A<%d>::f();\n", "}"},
		"operands":   {"int f(int x) { return 0", " + x * %d", "; }"},
		"table":      {"__constant__ int table[] = {", "%d, ", "};"},
		"enumerated": {"enum E {", "e%d, ", "};"},
	}
	for name, shape := range shapes {
		for _, count := range []int{1000, 10000} {
			var text strings.Builder
			text.WriteString(shape.before)
			for i := range count {
				fmt.Fprintf(&text, shape.each, i)
			}
			files := []*source.File{source.NewFile(name, text.String()+shape.after)}
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					if unit, diags := front.Compile(b.Context(), files, front.Options{Arch: 900}); unit == nil {
						b.Fatal(diags)
					}
				}
			})
		}
	}
}
