package script

import (
	"slices"
	"strings"
	"testing"
)

// atCursor removes the ‸ that marks the cursor, and returns its place.
func atCursor(marked string) (code string, cursor int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

func TestHelpExamplesRun(t *testing.T) {
	u := newUser(t)
	u.run(kernelExample)
	if shown := u.run(goExample); !says(shown, "[0 2 4 6]") || !says(shown, "Fastest:") {
		t.Errorf("the example shows:\n%s", shown)
	}
}

func TestComplete(t *testing.T) {
	u := newUser(t)
	u.run(kernelExample)
	u.run(`größe := gpu.Range[float32](32); run := gpu.Launch("scale", 1, 32, 2, größe, 32)`)
	for marked, want := range map[string]string{
		"%occ‸":                              "%occupancy",
		"%%ke‸":                              "%%kernel",
		"%%kernel -maxr‸":                    "%%kernel -maxrregcount",
		"%device rtx4‸":                      "%device rtx4090",
		"%regs sc‸":                          "%regs scale",
		"%ir scale --after unr‸":             "%ir scale --after unroll",
		"%occupancy --reg‸":                  "%occupancy --registers",
		"%launch sc‸":                        "%launch scale",
		"%launch scale<<<1, 32>>>(2, grö‸":   "%launch scale<<<1, 32>>>(2, größe",
		"%%kernel\nint i = threadI‸.x;":      "%%kernel\nint i = threadIdx.x;",
		"%%kernel\n__syncw‸":                 "%%kernel\n__syncwarp",
		"%%kernel\nint stride; str‸":         "%%kernel\nint stride; stride",
		"%%opencl\nget_global_i‸":            "%%opencl\nget_global_id",
		"%%kernel\nthreadIdx.‸":              "%%kernel\nthreadIdx.y",
		"%load testdata/ver‸":                "%load testdata/version1.wb",
		"gpu.Upl‸":                           "gpu.Upload",
		"größe.Fi‸":                          "größe.Fill",
		"run.Micro‸":                         "run.Microseconds",
		`gpu.Launch("sc‸`:                    `gpu.Launch("scale`,
		"%device t4\nn := 1\nfmt.Printl‸(n)": "%device t4\nn := 1\nfmt.Println(n)",
	} {
		code, cursor := atCursor(marked)
		c := u.Complete(code, cursor)
		if !slices.ContainsFunc(c.Matches, func(match string) bool { return code[:c.Start]+match+code[c.End:] == want }) {
			t.Errorf("%q completes with %+v, want %q", marked, c, want)
		}
	}
}

func TestInspect(t *testing.T) {
	u := newUser(t)
	u.run(kernelExample)
	u.run("x := gpu.Range[float32](32)")
	for marked, want := range map[string]string{
		"%comp‸are":                    "%compare A B",
		"%regs sca‸le":                 "scale(float a, float* x, int n)",
		"%%kernel\n__shfl_sy‸nc(":      "__shfl_sync(",
		"%%kernel\natomicAdd(&f(1), ‸": "atomicAdd(",
		"gpu.Launch(‸":                 "Grid and block are each",
		"x.Expe‸ct":                    "fails if any element differs",
		"x.Re‸ad()":                    "a copy of the elements",
		"var p gpu.Point\np.In‸t":      "an axis that holds integers",
		`strings.Repe‸at("a", 2)`:      "func strings.Repeat(",
		"%occupancy --block 32 ‸":      "How many blocks fit",
		"%%kernel -maxrregcount=32‸":   "Compile the cell as CUDA C++",
	} {
		if got := u.Inspect(atCursor(marked)).Text; !strings.Contains(got, want) {
			t.Errorf("%q is explained as %q, want %q", marked, got, want)
		}
	}
}

func TestIsComplete(t *testing.T) {
	u := newUser(t)
	for code, want := range map[string]bool{
		"x := 1":                           true,
		"for {":                            false,
		"%launch k<<<1, 1>>>(1,":           false,
		"%%kernel\n__global__ void k() {}": false,
		"%%kernel\nint n;\n\n":             true,
	} {
		if got := u.IsComplete(code); got != want {
			t.Errorf("IsComplete(%q) = %t", code, got)
		}
	}
}
