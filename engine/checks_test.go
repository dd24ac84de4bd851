package engine_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

// checkCases returns the short programs of testdata/corpus/checks.
func checkCases(t *testing.T) (cases []*corpus.Case) {
	const folder = "../testdata/corpus/checks/"
	header, err := os.ReadFile(folder + "cases.h")
	bundles, _ := filepath.Glob(folder + "*.txtar")
	if err != nil || bundles == nil {
		t.Fatal("no cases: ", err)
	}
	for _, path := range bundles {
		bundle, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range bundle.Files {
			cases = append(cases, corpus.NewCase(f.Name, source.NewFile("case.cu", string(header)+string(f.Data))))
		}
	}
	return cases
}

func runToEnd(t *testing.T, p *engine.Program, tier string) ending {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var stdout strings.Builder
	outcome, err := engine.Run(ctx, p, engine.Settings{Tier: tier}, engine.Process{Args: []string{"case"}, Stdout: &stdout})
	if err != nil {
		t.Fatal(err)
	}
	return ending{outcome, stdout.String()}
}

func describe(findings []*diag.Finding) string {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "\n%v (x%d)\n  | %s", f, f.Count, f.Pos.LineText())
		for _, note := range f.Notes {
			fmt.Fprintf(&text, "\n  %v: %s", note.Pos, note.Message)
		}
		fmt.Fprintf(&text, "\n  help: %s", f.Help)
	}
	return text.String()
}

func kindsAndLines(findings []*diag.Finding) (list []string) {
	for _, f := range findings {
		list = append(list, fmt.Sprint(f.Kind, min(f.Pos.Line(), f.Other.Line()), max(f.Pos.Line(), f.Other.Line())))
	}
	return list
}

func anyMarked(findings []*diag.Finding, marks []corpus.Mark) bool {
	return slices.ContainsFunc(findings, func(f *diag.Finding) bool {
		return slices.ContainsFunc(marks, func(m corpus.Mark) bool {
			return m.Kind == string(f.Kind) && (m.Line == f.Pos.Line() || m.Line == f.Other.Line())
		})
	})
}

// Each bug must be found where it is marked, and a correct program must be silent.
func TestBugsAndLookAlikes(t *testing.T) {
	for _, c := range checkCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			for _, flags := range []string{"-arch=sm_90", "-G"} {
				p := mustCompile(t, c.File, parse(t, flags))
				var first []string
				for i, tier := range tiers {
					got := runToEnd(t, p, tier)
					if i == 0 {
						first = kindsAndLines(got.Findings)
					}
					switch {
					case !slices.Equal(first, kindsAndLines(got.Findings)):
						t.Fatalf("%s: tier %s found %v, but tier %s:%s", flags, tiers[0], first, tier, describe(got.Findings))
					case c.Marks == nil && (got.Findings != nil || got.ExitStatus != 0):
						t.Fatalf("%s, tier %s: exit status %d after a false alarm:%s", flags, tier, got.ExitStatus, describe(got.Findings))
					case c.Marks != nil && !anyMarked(got.Findings, c.Marks):
						t.Fatalf("%s, tier %s: want one of %v, found:%s", flags, tier, c.Marks, describe(got.Findings))
					case flags == "-arch=sm_90" && tier == "go" && c.Marks != nil:
						t.Log(describe(got.Findings))
					}
				}
			}
		})
	}
}

func TestAdviceFitsTheMistake(t *testing.T) {
	for want, text := range map[string]string{
		"__threadfence()": `__device__ int done, part[4], total;
			__global__ void k() { part[blockIdx.x] = 1; if (atomicAdd(&done, 1) == 3) total = part[0] + part[1]; }
			int main() { k<<<4, 1>>>(); }`,
		"without the '&'": `int main() { int h[4] = {}, *d; cudaMalloc(&d, 16); cudaMemcpy(&d, h, 16, cudaMemcpyDefault); }`,
		"along x or y":    `__global__ void k() {} int main() { k<<<1, dim3(1, 1, 128)>>>(); }`,
		"reads 16 bytes": `__global__ void k(float* v) { *v = ((float4*)(v + 2))->x; }
			int main() { float* v; cudaMalloc(&v, 64); k<<<1, 1>>>(v); }`,
	} {
		if got := describe(runToEnd(t, compileText(t, text), "go").Findings); !strings.Contains(got, want) {
			t.Errorf("want %q in:%s", want, got)
		}
	}
}

func launchOnBuffers(t *testing.T, k *engine.Kernel, settings engine.Settings, blocks int, fill bool) *profile.Launch {
	t.Helper()
	const threads = 64
	machine, counting := engine.NewMachine(settings), []byte(nil)
	for i := range uint32(blocks * threads) {
		counting = binary.LittleEndian.AppendUint32(counting, i)
	}
	var args [][]byte
	for range 2 {
		buffer, err := machine.Alloc(int64(len(counting)))
		if err == nil && fill {
			err = buffer.Write(0, counting)
		}
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, binary.LittleEndian.AppendUint64(nil, buffer.Address()))
	}
	launched, err := machine.Launch(t.Context(), k, engine.Launch{Grid: [3]int{blocks, 1, 1}, Block: [3]int{threads, 1, 1}, Args: args})
	if launched == nil {
		t.Fatal(err)
	}
	return launched
}

func TestBugsInOpenCL(t *testing.T) {
	text, err := os.ReadFile("../testdata/corpus/checks/kernels.cl")
	if err != nil {
		t.Fatal(err)
	}
	c := corpus.NewCase("kernels", source.NewFile("kernels.cl", string(text)))
	for _, flags := range []string{"-arch=sm_90", "-G"} {
		for _, k := range mustCompile(t, c.File, parse(t, flags)).Kernels {
			findings := launchOnBuffers(t, k, engine.Settings{}, 2, true).Findings
			if correct := strings.HasPrefix(k.Name, "ok_"); correct && findings != nil || !correct && !anyMarked(findings, c.Marks) {
				t.Errorf("%s %s found:%s", flags, k.Name, describe(findings))
			}
			if text := describe(findings); strings.Contains(text, "__sync") || strings.Contains(text, "__shared__") {
				t.Errorf("%s %s is told of CUDA:%s", flags, k.Name, text)
			}
		}
	}
}

// One mistake gives one finding, however far its garbage goes.
func TestConsequencesAreNotReported(t *testing.T) {
	for name, kernel := range map[string]string{
		"race":          "a[GID] = 1; b[GID] = 2 * a[127 - GID];",
		"uninitialized": "b[GID] = 2 * a[GID];",
	} {
		header, _ := os.ReadFile("../testdata/corpus/checks/cases.h")
		file := source.NewFile("case.cu", string(header)+"__global__ void k(int* a, int* b) { "+kernel+` }
			__global__ void more(int* b) { b[GID] += 1; }
			int main() { int* b = fresh<int>(128); k<<<2, 64>>>(fresh<int>(128), b); more<<<2, 64>>>(b); show(b, 128); }`)
		if found := runToEnd(t, mustCompile(t, file, parse(t, "")), "").Findings; len(found) != 1 || string(found[0].Kind) != name {
			t.Errorf("want one %s, found:%s", name, describe(found))
		}
	}
}

// A launch that has no host code to ask for its results is reported at once, from its first blocks alone.
func TestBlankBuffersAreFollowedOnlyAtFirst(t *testing.T) {
	file := source.NewFile("blank.cu", "__global__ void k(const float* in, float* out) { int i = blockIdx.x * 64 + threadIdx.x; out[i] = 2 * in[i]; }")
	k := mustCompile(t, file, parse(t, "")).Kernels[0]
	for _, tier := range tiers {
		findings := launchOnBuffers(t, k, engine.Settings{Tier: tier, MaxThreads: 1}, 1000, false).Findings
		if len(findings) != 1 || !findings[0].Uncounted || findings[0].Count != 1024 {
			t.Errorf("tier %s found:%s", tier, describe(findings))
		}
	}
}
