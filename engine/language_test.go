package engine_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"warpbook/engine"
	"warpbook/engine/source"
)

// eachRecorded runs each file of testdata/language that matches pattern, optimised and
// not, and compares what run returns with the .out file beside it.
func eachRecorded(t *testing.T, pattern string, run func(*testing.T, *engine.Program) string) {
	paths, err := filepath.Glob(filepath.Join("..", "testdata", "language", pattern))
	if err != nil || paths == nil {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for _, path := range paths {
		file, want := source.NewFile(path, read(path)), read(strings.TrimSuffix(path, filepath.Ext(path))+".out")
		for _, flags := range []string{"-arch=sm_90", "-G"} {
			t.Run(filepath.Base(path)+"/"+flags, func(t *testing.T) {
				t.Parallel()
				options := parse(t, flags)
				options.Verify, options.CXX20 = true, strings.HasPrefix(filepath.Base(path), "cxx20_")
				if got := run(t, mustCompile(t, file, options)); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
	}
}

func TestLanguage(t *testing.T) {
	eachRecorded(t, "*.cu", func(t *testing.T, p *engine.Program) string {
		var stdout strings.Builder
		outcome, err := engine.Run(t.Context(), p, engine.Settings{}, engine.Process{Stdout: &stdout, Stderr: t.Output()})
		if err != nil || outcome.ExitStatus != 0 || outcome.Findings != nil {
			t.Errorf("exit status %d, findings %v, error %v", outcome.ExitStatus, outcome.Findings, err)
		}
		return stdout.String()
	})
}

// TestOpenCL launches two groups of eight work-items, each with a row of zeroed words to fill.
func TestOpenCL(t *testing.T) {
	const rows, rowBytes = 16, 64
	eachRecorded(t, "opencl/*.cl", func(t *testing.T, p *engine.Program) string {
		must := func(err error) {
			if t.Helper(); err != nil {
				t.Fatal(err)
			}
		}
		machine, content := engine.NewMachine(engine.Settings{}), make([]byte, rows*rowBytes)
		out, err := machine.Alloc(rows * rowBytes)
		must(err)
		must(out.Write(0, content))
		launched, err := machine.Launch(t.Context(), p.Kernels[0], engine.Launch{
			Grid: [3]int{2, 1, 1}, Block: [3]int{rows / 2, 1, 1}, Args: [][]byte{binary.LittleEndian.AppendUint64(nil, out.Address())},
		})
		must(err)
		if launched.Findings != nil {
			t.Errorf("false alarm: %v", launched.Findings)
		}
		must(out.Read(0, content))
		var text strings.Builder
		for end := 4; end <= len(content); end += 4 {
			separator := " "
			if end%rowBytes == 0 {
				separator = "\n"
			}
			fmt.Fprintf(&text, "%x%s", binary.LittleEndian.Uint32(content[end-4:]), separator)
		}
		return text.String()
	})
}

func TestExceptionCannotLeaveNoexcept(t *testing.T) {
	const text = `template <class T> void fail(T t) noexcept(sizeof(T) > 1) { throw t; }
		int main() { try { fail('a'); } catch (char) {} try { fail(1); } catch (int) {} }`
	var stderr strings.Builder
	p := mustCompile(t, source.NewFile("noexcept.cu", text), engine.Options{})
	outcome, err := engine.Run(t.Context(), p, engine.Settings{}, engine.Process{Stdout: t.Output(), Stderr: &stderr})
	if err != nil || outcome.ExitStatus == 0 || !strings.Contains(stderr.String(), "terminate called after throwing an instance of 'int'") {
		t.Errorf("exit status %d, error %v, after %q", outcome.ExitStatus, err, &stderr)
	}
}
