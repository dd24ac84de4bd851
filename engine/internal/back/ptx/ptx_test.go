package ptx

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"warpbook/engine/internal/back/passtest"
	"warpbook/engine/internal/base/ir"
)

// TestPrint also has ptxas assemble each output, if that is on the PATH.
func TestPrint(t *testing.T) {
	passtest.Run(t, func(t *testing.T, m *ir.Module, settings passtest.Settings) []txtar.File {
		var text strings.Builder
		for _, line := range Print(m, settings.Number("sm_", 90)).Listing {
			text.WriteString(line.Text + "\n")
		}
		if ptxas, err := exec.LookPath("ptxas"); err == nil {
			command := exec.CommandContext(t.Context(), ptxas, "-arch=sm_90", "-o", filepath.Join(t.TempDir(), "out.cubin"), "--input-as-string", text.String())
			if said, err := command.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, said)
			}
		}
		return []txtar.File{{Name: "output", Data: []byte(text.String())}}
	})
}
