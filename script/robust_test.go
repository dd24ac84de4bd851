package script

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"warpbook/internal/testtext"
	"warpbook/jupyter"
)

const (
	incrementCell = "%%kernel\n__global__ void inc(volatile int* p) { p[threadIdx.x] = p[threadIdx.x] + 1; }"
	keepCell      = "kept := gpu.Upload([]int32{41})"
)

func (u *user) wantStateIntact(after string) {
	u.t.Helper()
	if got := u.run(`copied := kept.Read(); gpu.Launch("inc", 1, 1, copied); copied`); got != "[42]\n" {
		u.t.Errorf("after %s\nthe kernel and the buffer give %s", after, got)
	}
}

// An interrupter is standard output that interrupts soon after it is first written to.
type interrupter struct {
	*user
	interrupt func()
}

func (i interrupter) Stdout() io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		time.AfterFunc(50*time.Millisecond, i.interrupt)
		return len(p), nil
	})
}

func TestInterruptSaysWhere(t *testing.T) {
	u := newUser(t)
	u.run(incrementCell)
	u.run(keepCell)
	u.run("%%kernel\n__global__ void endless(volatile int* p) {\nfor (;;) p[1] = p[1] + 1;\n}")
	// Each cell prints when it is about to start its endless work.
	const program = "%%kernel\n#include <unistd.h>\nint main() { puts(\"\"); fflush(stdout);\n"
	for cell, want := range map[string]string{
		"fmt.Println(); gpu.Launch(`endless`, 1, 1, []int32{0, 0})":                                                    "at In[…]:1",
		"fmt.Println(); gpu.Sweep(`endless`, gpu.Axes{`n`: {1}}, func(p gpu.Point) { p.Launch(1, 1, []int32{0, 0}) })": "at In[…]:1",
		"fmt.Println()\nfor {}":                                                             "at In[…]:2",
		program + "for (volatile int i = 0;; i = 1) {} }":                                   "in host code",
		program + "sleep(1000); }":                                                          "in host code",
		program + "for (void* p = malloc(1 << 26);;) memset(p, 1, 1 << 26); }":              "in host code at In[…]:4",
		"fmt.Println()\n%%kernel\nconstexpr int f() { for (;;) {} } constexpr int x = f();": "while compiling In[",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		u.count++
		err := u.Execute(ctx, jupyter.Cell{Code: cell, Count: u.count}, interrupter{u, cancel})
		cancel()
		if err == nil || jupyter.AsError(err).Name != "Interrupted" || !says(strings.Join(jupyter.AsError(err).Traceback, "\n"), want) {
			t.Errorf("%s\ngives %#v, want %q", cell, err, want)
		}
		u.wantStateIntact(cell)
	}
}

func TestDisastersAreExplainedAndContained(t *testing.T) {
	t.Chdir(t.TempDir())
	u := newUser(t)
	u.run(incrementCell)
	u.run(keepCell)
	u.run("%%writefile self.h\n#include \"self.h\"")
	const recursion = "int r(int n) { return r(n + 1) * n + r(n + 2); }\n"
	for cell, want := range map[string]string{
		"__device__ " + recursion + "__global__ void k(int* p) { *p = r(*p); }\n%launch k<<<1, 1>>>([]int32{1})": "overflows its stack",
		recursion + "int main() { return r(1); }":                                     "overflows the stack",
		"template <int N> struct A { enum { v = A<N + 1>::v }; }; int x = A<0>::v;":   "nests templates",
		"#define M0 x\n" + testtext.Chain(40, "#define M%[1]d M%[2]d M%[2]d") + "M40": "expands to more than",
		`#include "self.h"`:                                                  "include itself",
		"int main() { exit(3); }":                                            "status 3",
		"int main() { *(int*)0x7fff12345678 = 1; }":                          "in no allocation",
		"int main() { ((void (*)())0x1234)(); }":                             "to no function",
		"int main() { char* p; cudaMalloc(&p, 1ull << 40); }":                "out of memory",
		"int main() { return *new char[1ull << 40]; }":                       "bad_alloc",
		"char a[1ull << 40] = {1}; int main(int n, char**) { return a[n]; }": "out of memory",
		"__device__ char a[1ull << 40];":                                     "out of memory",
	} {
		if shown, _ := u.try(t.Context(), "", "%%kernel\n"+cell); !says(shown, want) {
			t.Errorf("%s\nshows %s\nwant %q", cell, shown, want)
		}
		u.wantStateIntact(cell)
	}
}

type footprint struct{ heapBytes, goroutines, codeBytes int }

func measure() footprint {
	// Cleanups unmap code after one collection, and are themselves collected by the next.
	for range 3 {
		runtime.GC()
		time.Sleep(20 * time.Millisecond)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	f := footprint{heapBytes: int(stats.HeapAlloc), goroutines: runtime.NumGoroutine()}
	mappings, _ := os.ReadFile("/proc/self/maps") // Only Linux has it.
	for line := range strings.Lines(string(mappings)) {
		var start, end int
		var access string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &access); err == nil && strings.Contains(access, "x") {
			f.codeBytes += end - start
		}
	}
	return f
}

func TestTenThousandCellsLeaveNothingBehind(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long")
	}
	u := newUser(t)
	round := []string{
		"%%kernel\n__global__ void add(int* p) { p[threadIdx.x] += NUMBER; }",
		"x := gpu.Upload(make([]int32, 32)); n := NUMBER",
		"%launch add<<<1, 32>>>(x)",
		"type P struct{ a int }; func twice(p P) int { return 2*p.a + NUMBER }",
		"twice(P{n})",
		"done := make(chan int); go func() { done <- NUMBER }(); <-done",
		"fmt.Println(x.Read()[0], NUMBER)",
		"x.Read()[NUMBER+32]",
		"nope + NUMBER",
		"%regs add",
	}
	play := func(cells int) footprint {
		for i := range cells {
			code := round[i%len(round)]
			if i%100 == 99 {
				code = "%%kernel\nint main() { printf(\"NUMBER\"); }"
			}
			shown, failed := u.try(t.Context(), "", strings.ReplaceAll(code, "NUMBER", fmt.Sprint(u.count)))
			if failed != (strings.Contains(code, "nope") || strings.Contains(code, "+32")) {
				t.Fatalf("%s\nshows %s", code, shown)
			}
		}
		return measure()
	}
	before, after := play(1000), play(9000)
	t.Logf("from %+v to %+v", before, after)
	// The margins are for caches that are still filling.
	if after.heapBytes > before.heapBytes+4<<20 || after.goroutines > before.goroutines || after.codeBytes > before.codeBytes+256<<10 {
		t.Error("the notebook grew")
	}
}

// FuzzMagics leaves out the magics that touch files or run commands.
func FuzzMagics(f *testing.F) {
	for _, line := range []string{
		"%launch inc<<<dim3(1, 1), (1), 0>>>(kept)", "%launch inc<<<1,\n1>>>(kept) // done", "%ir inc --after ssa", `%compare inc "-G" '-DN=1'`,
		"%occupancy --block 64 --registers 300", "%check bounds --timing off", "%device gtx280", "%help gpu.Launch", "%regs inc<1, 2>",
		"%%kernel -Xptxas -O1 -arch=sm_80\n__global__ void k() {}\n%ptx k", "%%opencl -D\n", "%profile inc\r\n%who", `%%cuda -c "-O2" -t`,
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, code string) {
		u := newUser(t)
		u.IsComplete(code)
		u.Complete(code, len(code))
		u.Inspect(code, len(code))
		for _, p := range split(code) {
			for _, word := range []string{"!", "sh", "cd", "save", "load", "write", "group"} {
				if p.magic == "" || strings.Contains(p.magic, word) || strings.Contains(code, "os.") || strings.Contains(code, "open(") {
					return
				}
			}
		}
		u.run(incrementCell)
		u.run(keepCell)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if shown, _ := u.try(ctx, "", code); strings.Contains(shown, "internal error") || strings.Contains(shown, "has a bug") {
			t.Error(shown)
		}
	})
}

// FuzzLoad signs each input afresh, or the checksum would hide everything behind it.
func FuzzLoad(f *testing.F) {
	const trailerBytes = 2 + sha256.Size
	path := filepath.Join(f.TempDir(), "saved")
	u := newUser(f)
	u.run(incrementCell)
	u.run(keepCell + "; pairs := gpu.Alloc[struct{ a [2]float32; b int8 }](3)")
	u.run(`swept := gpu.Sweep("inc", gpu.Axes{"n": {1, 2}}, func(p gpu.Point) { p.Launch(1, 1, kept) })`)
	u.run("%save " + path)
	saved, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(saved[:len(saved)-trailerBytes])
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		damaged := slices.Clone(saved[:len(saved)-trailerBytes])
		damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		sum, path := sha256.Sum256(body), filepath.Join(t.TempDir(), "saved")
		if err := os.WriteFile(path, slices.Concat(body, saved[len(saved)-trailerBytes:][:2], sum[:]), 0o600); err != nil {
			t.Fatal(err)
		}
		u := newUser(t)
		u.options.Settings.MaxMemoryBytes = 512 << 20 // A few bytes can describe a buffer that takes seconds to fill.
		u.start()
		if _, failed := u.try(t.Context(), "", "%load "+path); failed {
			if shown := u.run("%who"); !says(shown, "Nothing is defined") {
				t.Errorf("a refused file left %s", shown)
			}
			return
		}
		for _, code := range []string{"%who", "kept", "pairs", "swept"} {
			u.try(t.Context(), "", code) // It may fail, but not panic.
		}
	})
}
