package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"warpbook/engine"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/source"
)

func TestProgramsInOtherStyles(t *testing.T) {
	runEveryWay(t, "extra", func(t *testing.T, c *corpus.Case, got ending) {
		if c.Marks != nil {
			findsWhatIsMarked(t, c, got)
			got.Findings = nil
		}
		actsAsOnHardware(t, c, got)
	})
}

func compileText(t *testing.T, text string) *engine.Program {
	t.Helper()
	return mustCompile(t, source.NewFile("case.cu", text), engine.Options{})
}

// Each public header must stand alone, and each function that it leaves to Go must be there.
func TestHeaders(t *testing.T) {
	include := os.DirFS("internal/front/headers/include")
	external := regexp.MustCompile(`(?s)extern "C" \{(.*?)\n\}|extern "C" ([^\n]*)`)
	declared := regexp.MustCompile(`(?m)^[^/\n]*?(\w+)\((?:[^"]|$)`)
	bound := boundNames(t)
	err := fs.WalkDir(include, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(path, "opencl") {
			return err
		}
		if !strings.HasPrefix(path, "bits/") {
			compileText(t, fmt.Sprintf("#include <%s>\nint main() {}", path))
		}
		text, err := fs.ReadFile(include, path)
		for _, block := range external.FindAllStringSubmatch(string(text), -1) {
			for _, function := range declared.FindAllStringSubmatch(block[1]+block[2], -1) {
				if !strings.Contains(bound, `"`+function[1]+`":`) {
					t.Errorf("%s declares %s, which package host lacks", path, function[1])
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func boundNames(t *testing.T) string {
	host := os.DirFS("internal/run/host")
	paths, _ := fs.Glob(host, "*.go")
	var all strings.Builder
	for _, path := range paths {
		text, err := fs.ReadFile(host, path)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(text)
	}
	return all.String()
}

func TestProcess(t *testing.T) {
	for _, c := range []struct {
		name, text, stdin, stdout, stderr string
		status, findings                  int
	}{
		{
			name:  "arguments and input",
			text:  `int main(int argc, char** argv) { int a, b; scanf("%d,%d", &a, &b); printf("%s %d %c", argv[argc - 1], a + b, getchar()); return 257; }`,
			stdin: "3,4!", stdout: "last 7 !", status: 1,
		},
		{
			name:   "abort skips exit handlers",
			text:   `int main() { atexit([] { puts("handler"); }); printf("before"); abort(); }`,
			stdout: "before", stderr: "aborted", status: 134,
		},
		{name: "a division by zero", text: `int main(int argc, char**) { return 1 / (argc - 2); }`, status: 136, findings: 1},
		{name: "a failed assertion", text: `int main(int argc, char**) { assert(argc == 1); }`, status: 134, findings: 1},
		{
			name:   "the environment is the program's own",
			text:   `int main() { setenv("TILE", "8", 1); setenv("TILE", "9", 0); printf("%s %d", getenv("TILE"), !getenv("NO SUCH NAME")); }`,
			stdout: "8 1",
		},
		{
			name:   "a date is normalised",
			text:   `int main() { tm t = {0, 0, 12, 30, 1, 124}; time_t noon = mktime(&t); printf("%s", ctime(&noon)); }`,
			stdout: "Fri Mar  1 12:00:00 2024\n",
		},
		{
			name: "a symbol is passed on as a pointer",
			text: `__device__ int x = 7;
				int read(const void* symbol) { int h = 0; cudaMemcpyFromSymbol(&h, symbol, 4); return h; }
				int main() { return read(&x); }`,
			status: 7,
		},
		{name: "too few arguments", text: `int main() { printf("100% done"); }`, status: 139, findings: 1},
		{
			name: "an exception is traced to its throw", text: "void f() { throw 1; }\nint main() { f(); }",
			stderr: "case.cu:1:12: the program aborted", status: 134,
		},
		{name: "a wild pointer", text: `int main() { return puts((char*)64); }`, status: 139, findings: 1},
		{
			name: "cuRAND checks its buffer",
			text: `#include <curand.h>
				int main() {
					float* d; curandGenerator_t g;
					cudaMalloc(&d, 16); curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT);
					for (int n : {4, 5}) printf("%d ", curandGenerateUniform(g, d, n));
				}`,
			stdout: "0 201 ",
		},
		{
			name: "the default pool takes hints",
			text: `int main() {
					cudaMemPool_t pool; size_t keep = ~0UL;
					cudaDeviceGetDefaultMemPool(&pool, 0);
					printf("%d", cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
				}`,
			stdout: "0",
		},
		{
			name:  "getline ignores a pointer that has no room",
			text:  `int main() { char* text; size_t room = 0; while (getline(&text, &room, stdin) > 0) printf("<%s>", text); }`,
			stdin: "a\nlonger", stdout: "<a\n><longer>",
		},
		{
			name: "counted elements are made, not copied",
			text: `#include <deque>
				#include <list>
				int made;
				struct Ticket { int n = ++made; };
				int main() { std::list<Ticket> a(2); std::deque<Ticket> b(3); printf("%d %d", a.back().n, b.back().n); }`,
			stdout: "2 5",
		},
		{
			name: "a kernel's heap is closed to copies",
			text: `__managed__ void* block;
				__global__ void k() { block = malloc(4); }
				int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); int h; printf("%d", cudaMemcpy(&h, block, 4, cudaMemcpyDefault)); }`,
			stdout: "1",
		},
		{
			name:     "a failure inside a wrapper is still unnoticed",
			text:     `int main() { int h[4]; cudaMemcpyPeer(h, 3, h, 0, 4); cudaDeviceProp p; cudaGetDeviceProperties(&p, 3); }`,
			findings: 2,
		},
		{
			name: "a grid meets only in a cooperative launch",
			text: `#include <cooperative_groups.h>
				__global__ void k() { cooperative_groups::this_grid().sync(); }
				int main() { k<<<2, 1>>>(); printf("%d", cudaDeviceSynchronize() != cudaSuccess); }`,
			stdout: "1", findings: 1,
		},
		{
			name: "a handler runs when its signal is raised",
			text: `#include <csignal>
				int main() { std::signal(SIGINT, [](int n) { printf("%d", n); }); raise(SIGINT); raise(SIGTERM); }`,
			stdout: "2", status: 143,
		},
		{
			name: "stepping on from an erased element",
			text: `#include <set>
				int main() { std::set<int> s{1, 2}; for (auto i = s.begin(); i != s.end(); ++i) s.erase(i); }`,
			status: 139, findings: 1,
		},
		{
			name: "streams use what they print",
			text: `#include <iostream>
				int main() { std::ostream nowhere(nullptr); nowhere << *new int;
					nowhere << *new float; }`,
			findings: 2,
		},
		{
			name: "scans that transform",
			text: `#include <numeric>
				int main() {
					int v[] = {1, 2, 3}, a[3], b[3];
					auto square = [](int x) { return x * x; };
					std::transform_inclusive_scan(v, v + 3, a, std::plus<>(), square);
					std::transform_exclusive_scan(v, v + 3, b, 100, std::plus<>(), square);
					printf("%d %d", a[2], b[2]);
				}`,
			stdout: "14 105",
		},
		{
			name: "small members give what GCC's do",
			text: `#include <bits/stdc++.h>
				using namespace std;
				int main() {
					bitset<3> b;
					cin >> b;
					cout << b << cin.peek() << pow(complex<double>(1, 1), 2) << pow(complex<float>(0, 2), -2).real();
					cout << (optional<int>(3) > 2) << (optional<int>() >= 0) << is_invocable_r_v<char*, int(*)()> << strcasestr("aBc", "b");
					cout << hash<bitset<3>>()(b) % 1000;
				}`,
			stdin: " 1101", stdout: "11049(0,2)-0.25100Bc576",
		},
		{name: "headers that are out, and unused", text: "#include <shared_mutex>\n#include <endian.h>\n#include <strstream>\n#include <experimental/filesystem>\n#include <cuda_fp4.h>\nint main() {}"},
		{
			name:   "a trap fails the launch",
			text:   `__global__ void k() { __trap(); } int main() { k<<<2, 64>>>(); printf("%d", cudaDeviceSynchronize()); }`,
			stdout: "719", findings: 1,
		},
		{
			name: "a kernel's assertion has a code of its own",
			text: `#include <assert.h>
				__global__ void k() { assert(threadIdx.x); } int main() { k<<<1, 1>>>(); printf("%d", cudaDeviceSynchronize()); }`,
			stdout: "710", findings: 1,
		},
		{name: "putc uses its argument", text: `int main() { putchar('a'); FILE* f = tmpfile(); putc('b', f); putc(*new int, f); }`, stdout: "a", findings: 1},
		{name: "characters outlast a fault", text: `int main() { putchar('a'); putchar('b'); return puts((char*)64); }`, stdout: "ab", status: 139, findings: 1},
		{name: "writing to a closed file", text: `int main() { FILE* f = tmpfile(); putc('a', f); fclose(f); putc('b', f); }`, status: 139, findings: 1},
		{
			name: "cout uses the text that it prints",
			text: `#include <iostream>
				int main() { std::cout << "a"; std::cout.write(new char[4], 4); }`,
			stdout: "a\xcb\xcb\xcb\xcb", findings: 1,
		},
		{name: "a terabyte", text: `int main() { printf("%d", malloc(1UL << 40) == nullptr); }`, stdout: "1"},
		{
			name:   "output that nobody waits for",
			text:   `__global__ void k() { printf("hello"); for (int i = 0; i < 99; i++) __nanosleep(1000000); } int main() { k<<<1, 1>>>(); }`,
			stderr: "without cudaDeviceSynchronize",
		},
		{
			// The codes are those that an H100 gave.
			name: "a reset does not cure a fault",
			text: `__global__ void k(int* p) { *p = 1; }
				void show(int code) { printf("%d ", code); }
				int main() {
					int* d;
					k<<<1, 1>>>(nullptr);
					show(cudaGetLastError()); show(cudaDeviceSynchronize()); show(cudaGetLastError()); show(cudaGetLastError());
					show(cudaSetDevice(0)); show(cudaMalloc(&d, 4)); show(cudaDeviceReset()); show(cudaMalloc(&d, 4));
				}`,
			stdout: "0 700 700 0 0 700 0 46 ", findings: 1,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			got, err := engine.Run(t.Context(), compileText(t, c.text), engine.Settings{},
				engine.Process{Args: []string{"case", "last"}, Stdin: strings.NewReader(c.stdin), Stdout: &stdout, Stderr: &stderr})
			if err != nil || got.ExitStatus != c.status || len(got.Findings) != c.findings ||
				stdout.String() != c.stdout || !strings.Contains(stderr.String(), c.stderr) {
				t.Errorf("got %+v, %v, output %q and %q; want %+v", got, err, &stdout, &stderr, c)
			}
		})
	}
}

// The reference says which calls need what of a device.
func TestOldDevicesLackFeatures(t *testing.T) {
	file := source.NewFile("case.cu", `__global__ void k() {}
		int main() {
			int *p = nullptr, h = 0, least, greatest;
			printf("%d ", cudaMallocAsync(&p, 4, 0));
			printf("%d ", cudaMallocManaged(&p, 4));
			printf("%d ", cudaMemPrefetchAsync(p, 4, 0));
			printf("%d ", cudaLaunchCooperativeKernel(k, 1, 1, nullptr));
			printf("%d ", cudaMemcpy(&least, &h, 4, cudaMemcpyDefault));
			cudaDeviceGetStreamPriorityRange(&least, &greatest);
			printf("%d", greatest < least);
		}`)
	for arch, want := range map[string]string{"sm_13": "801 801 1 801 21 0", "sm_37": "801 0 101 801 0 1", "sm_61": "0 0 0 0 0 1"} {
		if got := runToEnd(t, mustCompile(t, file, parse(t, "-arch="+arch)), ""); got.stdout != want {
			t.Errorf("%s gives %q, want %q", arch, got.stdout, want)
		}
	}
}

func TestOutputIsSentToAFile(t *testing.T) {
	p := compileText(t, `__global__ void k() { printf("kernel"); }
		int main() { freopen("draft", "w", stdout); printf("host "); k<<<1, 1>>>(); cudaDeviceSynchronize(); fclose(stdout); rename("draft", "log"); }`)
	t.Chdir(t.TempDir())
	got := runToEnd(t, p, "")
	if log, err := os.ReadFile("log"); err != nil || string(log) != "host kernel" || got.stdout != "" {
		t.Errorf("printed %q, and saved %q, %v", got.stdout, log, err)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestOutputShowsWhileHostCodeRuns(t *testing.T) {
	for _, work := range []string{
		`printf("working"); for (volatile int i = 0;; i++) {}`,
		`std::cout << "a" << "b\n"; for (volatile int i = 0;; i++) {}`,
		`std::cout << "a" << "b"; sleep(1000);`,
	} {
		p := compileText(t, "#include <iostream>\n#include <unistd.h>\nint main() { "+work+" }")
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		shown := writerFunc(func(data []byte) (int, error) {
			if len(data) > 0 && data[len(data)-1] != 'a' {
				cancel()
			}
			return len(data), nil
		})
		if _, err := engine.Run(ctx, p, engine.Settings{}, engine.Process{Stdout: shown}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", work, err)
		}
		cancel()
	}
}

func TestInterruptedWait(t *testing.T) {
	silent, keyboard := io.Pipe()
	defer keyboard.Close() //nolint:errcheck // Closing a pipe cannot fail.
	for _, wait := range []string{"sleep(1000)", "getchar()"} {
		p := compileText(t, "#include <unistd.h>\nint main() { "+wait+"; }")
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := engine.Run(ctx, p, engine.Settings{}, engine.Process{Stdin: silent}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", wait, err)
		}
		cancel()
	}
}

func TestMemoryThatIsReportedFreeCanBeAllocated(t *testing.T) {
	p := mustCompile(t, source.NewFile("free.cu", `int main() {
		size_t free, total;
		void *p;
		cudaMemGetInfo(&free, &total);
		return free < 32 << 20 || total < 1ull << 36 || cudaMalloc(&p, free / 10 * 9) != cudaSuccess;
	}`), engine.Options{})
	if outcome, err := engine.Run(t.Context(), p, engine.Settings{MaxMemoryBytes: 1 << 30}, engine.Process{Args: []string{"free"}}); err != nil || outcome.ExitStatus != 0 {
		t.Error(outcome, err)
	}
}
