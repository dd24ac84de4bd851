// Package compile times warpbook's compiler beside nvcc. Both commands are looked for on the PATH.
package compile

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"warpbook/engine"
	"warpbook/engine/source"
)

// BenchmarkCell compiles as a notebook does, in a process that has compiled before.
func BenchmarkCell(b *testing.B) {
	text, err := os.ReadFile("kernel.cu")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if p, diags := engine.Compile(b.Context(), []*source.File{source.NewFile("kernel.cu", string(text))}, engine.Options{}); p == nil {
			b.Fatal(diags)
		}
	}
}

func BenchmarkCommand(b *testing.B) {
	out := filepath.Join(b.TempDir(), "out")
	for _, c := range []struct {
		name  string
		words []string
	}{
		{"kernel/warpbook", []string{"warpbook", "compile", "kernel.cu"}},
		{"kernel/nvcc", []string{"nvcc", "-arch=sm_90", "-cubin", "-o", out, "kernel.cu"}},
		{"program/warpbook", []string{"warpbook", "run", "program.cu"}},
		{"program/nvcc", []string{"nvcc", "-arch=sm_90", "-o", out, "program.cu"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			if _, err := exec.LookPath(c.words[0]); err != nil {
				b.Skip(err)
			}
			var used time.Duration
			for b.Loop() {
				command := exec.CommandContext(b.Context(), c.words[0], c.words[1:]...)
				if said, err := command.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, said)
				}
				used += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
			}
			b.ReportMetric(used.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}
