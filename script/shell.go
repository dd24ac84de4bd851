package script

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"warpbook/script/gpu"
)

// chainLink matches one command of a chain, and the && or ; after it.
var chainLink = regexp.MustCompile(`((?:"[^"]*"|'[^']*'|[^"';])+?)(&&|;|$)`)

// shellScript gives a cell to the shell whole, unless a line needs a stand-in.
func (c *cell) shellScript(p part) error {
	lines := strings.Split(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r\n", "\n").Replace(p.body), "\n")
	if !slices.ContainsFunc(lines, c.needsStandIn) {
		lines = []string{p.body}
	}
	for _, line := range lines {
		if err := c.shell(line); err != nil {
			return err
		}
	}
	return nil
}

func (c *cell) needsStandIn(line string) bool {
	return slices.ContainsFunc(chainLink.FindAllStringSubmatch(line, -1), func(link []string) bool { return c.standIn(link[1]) != nil })
}

// shell runs !command. Where no CUDA toolkit is installed, it stands in for
// the toolkit's commands and for the programs that they build.
func (c *cell) shell(line string) error {
	if !c.needsStandIn(line) {
		_, err := c.system(line, nil, c.out.Stdout())
		return err
	}
	for _, link := range chainLink.FindAllStringSubmatch(line, -1) {
		run := c.standIn(link[1])
		if run == nil {
			run = func() (int, error) { return c.system(link[1], nil, c.out.Stdout()) }
		}
		if status, err := run(); err != nil || status != 0 && link[2] == "&&" {
			return err
		}
	}
	return nil
}

// system gives a command to the system's shell, and returns its exit status.
func (c *cell) system(line string, stdin io.Reader, stdout io.Writer) (int, error) {
	command := shellCommand(c.ctx, line)
	command.Stdin, command.Stdout, command.Stderr = stdin, stdout, c.out.Stderr()
	command.WaitDelay = 100 * time.Millisecond // for a background job that keeps the pipes
	err := command.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); failed || errors.Is(err, exec.ErrWaitDelay) {
		return command.ProcessState.ExitCode(), c.ctx.Err()
	}
	return 0, err
}

var profilers = []string{"nvprof", "ncu", "nsys"}

// standIn returns what to do in place of a command, or nil.
func (c *cell) standIn(command string) func() (int, error) {
	stages := strings.Split(command, "|")
	for i, stage := range stages {
		if m, run := c.invocation(stage); m != nil {
			return func() (int, error) { return c.piped(stages[:i], m, run, stages[i+1:]) }
		}
	}
	args, err := words(stages[0])
	if err != nil || len(args) == 0 {
		return nil
	}
	name := filepath.Base(args[0])
	if strings.HasPrefix(name, "pip") && strings.Contains(command, "nvcc4jupyter") {
		return c.answer("The magics of nvcc4jupyter are built in; nothing was installed.")
	}
	if _, err := exec.LookPath(args[0]); err == nil {
		return nil
	}
	switch d := c.session.Device(); {
	case name == "nvcc" && (slices.Contains(args, "--version") || slices.Contains(args, "-V")):
		return c.answer(fmt.Sprintf("warpbook %s, standing in for nvcc", c.options.Version))
	case name == "nvcc":
		return func() (int, error) { return 0, c.nvcc(slices.DeleteFunc(args[1:], mergesStreams)) }
	case name == "nvidia-smi":
		return c.answer(fmt.Sprintf("GPU 0: %s (emulated), %d MiB, compute capability %s", d.Title, d.Memory.Bytes>>20, d.Capability))
	default:
		return nil
	}
}

// A cell shows both streams anyway.
func mergesStreams(word string) bool { return word == "2>&1" }

// invocation recognises a command that runs a program of !nvcc's, perhaps under a tool.
func (c *cell) invocation(command string) (*gpu.Module, execution) {
	args, _ := words(command) // what cannot be split runs no program of ours
	i := slices.IndexFunc(args, func(arg string) bool { return c.program(arg) != nil })
	if i < 0 {
		return nil, execution{}
	}
	tool := filepath.Base(args[0])
	run := execution{args: slices.DeleteFunc(args[i+1:], mergesStreams), profile: slices.Contains(profilers, tool), time: tool == "time"}
	if i > 0 && !run.profile && !run.time && tool != "compute-sanitizer" && tool != "cuda-memcheck" {
		return nil, execution{}
	}
	return c.program(args[i]), run
}

func (c *cell) answer(text string) func() (int, error) {
	return func() (int, error) {
		_, err := fmt.Fprintln(c.out.Stdout(), text)
		return 0, err
	}
}

func (c *cell) program(path string) *gpu.Module {
	absolute, _ := filepath.Abs(path) // no program has the empty path
	return c.programs[absolute]
}

// piped runs a program between the other stages of its pipeline.
func (c *cell) piped(before []string, m *gpu.Module, run execution, after []string) (int, error) {
	var input, output bytes.Buffer
	if len(before) > 0 {
		if _, err := c.system(strings.Join(before, "|"), nil, &input); err != nil {
			return 0, err
		}
		run.streams.Stdin = &input
	}
	if len(after) == 0 {
		return c.redirected(m, run)
	}
	run.streams.Stdout = &output
	if _, err := c.redirected(m, run); err != nil {
		return 0, err
	}
	return c.system(strings.Join(after, "|"), &output, c.out.Stdout())
}

// redirected runs a program with its "< file" and "> file".
func (c *cell) redirected(m *gpu.Module, run execution) (status int, err error) {
	modes := map[string]int{"<": os.O_RDONLY, ">": os.O_WRONLY | os.O_CREATE | os.O_TRUNC, ">>": os.O_WRONLY | os.O_CREATE | os.O_APPEND}
	for i := len(run.args) - 2; i >= 0; i-- {
		mode, ok := modes[run.args[i]]
		if !ok {
			continue
		}
		file, openErr := os.OpenFile(run.args[i+1], mode, 0o666)
		if openErr != nil {
			return 0, openErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		if run.args = slices.Delete(run.args, i, i+2); mode == os.O_RDONLY {
			run.streams.Stdin = file
		} else {
			run.streams.Stdout = file
		}
		i = min(i, len(run.args)-1)
	}
	return c.exitStatus(m, run)
}
