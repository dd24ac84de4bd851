package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"warpbook/internal/testtext"
)

// TestLimits passes the limits of docs/limits.md, each in a process whose memory
// is capped: the limit itself must refuse the input, before the cap does.
func TestLimits(t *testing.T) {
	const (
		deep    = 100_000
		program = "\nint main() {}"
	)
	for _, test := range []struct{ file, text, want string }{
		{"size.cu", strings.Repeat(" ", 16<<20+1), "larger than 16 MiB"},
		{"tokens.cu", "#define M0 x\n" + testtext.Chain(40, "#define M%[1]d M%[2]d M%[2]d") + "M40", "more than 4194304 tokens"},
		{"includes.cu", `#include "includes.cu"`, "more than 200 deep"},
		{"macros.cu", "#define M0(x) x\n" + strings.Repeat("M0(", 2000) + "1" + strings.Repeat(")", 2000), "[limit]"},
		{"brackets.cu", "int x = " + strings.Repeat("(", deep) + "1" + strings.Repeat(")", deep) + ";", "[limit]"},
		{"blocks.cu", "void f() " + strings.Repeat("{", deep) + strings.Repeat("}", deep), "[limit]"},
		{"condition.cu", "#if " + strings.Repeat("(", deep) + "1" + strings.Repeat(")", deep) + "\n#endif", "[limit]"},
		{"operators.cu", "int f(int x) { return x" + strings.Repeat("+x", deep) + "; }", "[limit]"},
		{"templates.cu", "template <int N> int f() { return f<N + 1>(); } int x = f<0>();", "more than 900 deep"},
		{"instances.cu", "template <int N, long K> struct A { A<N - 1, 2 * K> a; A<N - 1, 2 * K + 1> b; };\n" +
			"template <long K> struct A<0, K> {}; A<30, 1> x;", "more than 100000 classes"},
		{"steps.cu", "constexpr int f() { for (;;) {} } constexpr int x = f();", "steps"},
		{"inlining.cu", "__device__ __forceinline__ float f0(float x) { return x * x + 1; }\n" +
			testtext.Chain(30, "__device__ __forceinline__ float f%[1]d(float x) { return f%[2]d(f%[2]d(x)); }") +
			"__global__ void k(float* p) { *p = f30(*p); }" + program, "400000"},
		{"stack.cu", "int main(int n, char**) { volatile char a[1 << 30]; a[n] = 1; return a[1]; }", "stack-overflow"},
		{"variable.cu", "char a[1ull << 40] = {1}; int main(int n, char**) { return a[n]; }", "can spare only"},
		{"tokens.go", "[]int{" + strings.Repeat("1,", deep) + "}", "more than 200000 tokens"},
		{"nesting.go", strings.Repeat("(", 3000) + "1" + strings.Repeat(")", 3000), "nests more than 2000"},
		{"recursion.go", "func f(n int) int { return f(n+1) + 1 }; f(0)", "stack overflow"},
		{"sweep.go", "gpu.Compile(`__global__ void k() {}`); v := make([]any, 101)\n" +
			"for i := range v { v[i] = i }; gpu.Sweep(`k`, gpu.Axes{`a`: v, `b`: v}, func(gpu.Point) {})", "at most 10000 points"},
	} {
		t.Run(test.file, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), test.file)
			if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			command := exec.CommandContext(ctx, "warpbook", "run", "--memory-mib=512", path)
			said, err := command.CombinedOutput()
			if err == nil || !strings.Contains(string(said), test.want) || len(said) > 10_000 {
				t.Fatalf("%v, and %d bytes: %.600s\nwant %q", err, len(said), said, test.want)
			}
			t.Logf("refused in %v of CPU", command.ProcessState.UserTime()+command.ProcessState.SystemTime())
		})
	}
}

// TestTheSystemsLimits fills memory under limits that the system enforces by ending the process.
func TestTheSystemsLimits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux's limits are read")
	}
	path := filepath.Join(t.TempDir(), "greedy.go")
	if err := os.WriteFile(path, []byte(`var all [][]byte; for { all = append(all, make([]byte, 1<<20)) }`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, limit := range []string{"-v 2600000", "-d 700000"} {
		said, _ := exec.CommandContext(t.Context(), "sh", "-c", `ulimit `+limit+` && exec warpbook run "$0"`, path).CombinedOutput()
		if !strings.HasPrefix(string(said), "error: out of memory") {
			t.Errorf("under ulimit %s: %.300s", limit, said)
		}
	}
}
