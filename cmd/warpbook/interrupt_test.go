//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A grader's timeout(1) sends its signal twice, perhaps to a program that waits for input.
func TestTimeoutLeavesAReport(t *testing.T) {
	t.Chdir(t.TempDir())
	for file, text := range map[string]string{
		"reads.cu": `int main() { puts("ready"); fflush(stdout); return getchar(); }`,
		"reads.go": `fmt.Println("ready"); fmt.Scan(new(int))`,
	} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			path := file + signal.String()
			command := exec.CommandContext(ctx, "warpbook", "run", "--json", path, file)
			_, inErr := command.StdinPipe()
			stdout, outErr := command.StdoutPipe()
			if err := errors.Join(inErr, outErr, os.WriteFile(file, []byte(text), 0o600), command.Start()); err != nil {
				t.Fatal(err)
			}
			_, err := bufio.NewReader(stdout).ReadString('\n')
			err = errors.Join(err, command.Process.Signal(signal), command.Process.Signal(signal), command.Wait())
			report, _ := os.ReadFile(path)
			if command.ProcessState.ExitCode() != int(interrupted) || !strings.Contains(string(report), `"interrupted`) || strings.Contains(string(report), "context canceled") {
				t.Errorf("%s, %v: %v, with the report %q", file, signal, err, report)
			}
		}
	}
}
