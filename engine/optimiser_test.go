package engine_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/internal/corpus"
	"warpbook/engine/source"
)

// TestRemarks looks for a remark that holds the text of each "// expect:" comment, on its line.
func TestRemarks(t *testing.T) {
	for _, c := range corpus.Load(t, "remarks") {
		var remarks []diag.Remark
		for _, k := range mustCompile(t, c.File, engine.Options{Verify: true}).Kernels {
			remarks = append(remarks, k.Remarks...)
		}
		for _, mark := range c.Marks {
			var said []string
			for _, r := range remarks {
				if r.Pos.Line() == mark.Line {
					said = append(said, r.Message)
				}
			}
			if !strings.Contains(strings.Join(said, "\n"), mark.Kind) {
				t.Errorf("%s:%d: said %q, want %q", c.Name, mark.Line, said, mark.Kind)
			}
		}
	}
}

// TestFrames holds the agreement with ptxas that docs/optimiser.md reports. With -v it lists the misses.
func TestFrames(t *testing.T) {
	const floorPercent = 85
	var frames rate
	for _, c := range corpus.Load(t, "frames") {
		const flags = "-arch=sm_90"
		p := mustCompile(t, c.File, parse(t, flags))
		for _, want := range c.Ptxas[flags] {
			got, err := p.Kernel(want.Symbol)
			if err != nil {
				t.Fatal(err)
			}
			if want.SpillStoreBytes > 0 || got.StackFrameBytes+want.StackFrameBytes == 0 {
				continue
			}
			near := max(got.StackFrameBytes-want.StackFrameBytes, want.StackFrameBytes-got.StackFrameBytes) <= 16
			if frames.add(near); !near {
				t.Logf("%s: %d bytes, and %d by ptxas", want.Name, got.StackFrameBytes, want.StackFrameBytes)
			}
		}
	}
	if t.Logf("%v within 16 bytes", frames); frames.below(floorPercent) {
		t.Error("the frames are too far from ptxas's")
	}
}

func TestPTXIsTiedToItsSource(t *testing.T) {
	file := source.NewFile("scale.cu", `__global__ void scale(const float* x, float* y, float a) {
    int i = threadIdx.x;
    y[i] = a * x[i] + 1;
}`)
	k := mustCompile(t, file, engine.Options{}).Kernels[0]
	listing, err := k.Listing(engine.PTX)
	if err != nil {
		t.Fatal(err)
	}
	for text, line := range map[string]int{".entry _Z5scalePKfPff(": 1, "%tid.x": 2, ".loc 1 3 ": 3, "fma.rn.f32": 3, "st.global.f32": 3} {
		if !slices.ContainsFunc(listing, func(l source.Line) bool { return strings.Contains(l.Text, text) && l.Pos.Line() == line }) {
			t.Errorf("no %q for line %d in\n%v", text, line, listing)
		}
	}
	if got := k.VirtualRegisters(); got.Predicates != 0 || got.Bits32 != 4 || got.Bits64 < 6 {
		t.Errorf("counted %+v in\n%v", got, listing)
	}
}

// TestPtxasAssemblesOurPTX needs NVIDIA's assembler on the PATH, but no GPU.
func TestPtxasAssemblesOurPTX(t *testing.T) {
	ptxas, err := exec.LookPath("ptxas")
	if err != nil || testing.Short() {
		t.Skip("ptxas is not on the PATH, or the run is short")
	}
	files := map[string]*source.File{"random": source.NewFile("random.cu", corpus.Random(1))}
	for _, folder := range []string{"programs", "perf", "faults", "frames", "extra", "execution"} {
		for _, c := range corpus.Load(t, folder) {
			files[c.Name] = c.File
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, flags := range []string{"-arch=sm_90", "-G"} {
			t.Run(name+"/"+flags, func(t *testing.T) {
				t.Parallel()
				listing, err := mustCompile(t, files[name], parse(t, flags)).Listing(engine.PTX)
				path := filepath.Join(t.TempDir(), "kernels.ptx")
				if err == nil {
					err = os.WriteFile(path, []byte(listing.String()), 0o600)
				}
				if err != nil {
					t.Fatal(err)
				}
				if said, err := exec.CommandContext(t.Context(), ptxas, "-arch=sm_90", "-O0", path, "-o", path+".cubin").CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, said)
				}
			})
		}
	}
}
