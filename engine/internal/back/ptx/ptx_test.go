package ptx

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"warpbook/engine/internal/base/ir"
)

var update = flag.Bool("update", false, "rewrite testdata/sample.ptx")

const expected = "testdata/sample.ptx"

func TestSample(t *testing.T) {
	text, err := os.ReadFile("testdata/sample.ir")
	if err != nil {
		t.Fatal(err)
	}
	m, err := ir.Parse(string(text))
	if err != nil {
		t.Fatal(err)
	}
	var got []byte
	for _, line := range Print(m, 90).Listing {
		got = append(got, line.Text+"\n"...)
	}
	if *update {
		err = os.WriteFile(expected, got, 0o644)
	}
	want, readErr := os.ReadFile(expected)
	if diff := cmp.Diff(string(want), string(got)); diff != "" || err != nil || readErr != nil {
		t.Errorf("%v %v (-want +got; -update accepts it)\n%s", err, readErr, diff)
	}
}

func TestPtxasAssemblesTheSample(t *testing.T) {
	ptxas, err := exec.LookPath("ptxas")
	if err != nil {
		t.Skip("ptxas is not on the PATH")
	}
	command := exec.CommandContext(t.Context(), ptxas, "-arch=sm_90", expected, "-o", filepath.Join(t.TempDir(), "sample.cubin"))
	if said, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}
