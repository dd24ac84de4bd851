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

	"warpbook/engine"
	"warpbook/engine/source"
	"warpbook/report"
	"warpbook/script/gpu"
)

// chainLink matches one command of a chain, and the && or ; after it.
var chainLink = regexp.MustCompile(`((?:"[^"]*"|'[^']*'|[^"';])+?)(&&|;|$)`)

// shell runs !command. Where no CUDA toolkit is installed, it stands in for
// the toolkit's commands and for the programs that they build.
func (c *cell) shell(line string) error {
	links := chainLink.FindAllStringSubmatch(line, -1)
	if !slices.ContainsFunc(links, func(link []string) bool { return c.standIn(link[1]) != nil }) {
		_, err := c.system(line, nil)
		return err
	}
	for _, link := range links {
		run := c.standIn(link[1])
		if run == nil {
			run = func() (int, error) { return c.system(link[1], nil) }
		}
		if status, err := run(); err != nil || status != 0 && link[2] == "&&" {
			return err
		}
	}
	return nil
}

// system gives a command to the system's shell, and returns its exit status.
func (c *cell) system(line string, stdin io.Reader) (int, error) {
	command := shellCommand(c.ctx, line)
	command.Stdin, command.Stdout, command.Stderr = stdin, c.out.Stdout(), c.out.Stderr()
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
	command, pipeline, piped := strings.Cut(command, "|")
	args, err := words(command)
	if err != nil || len(args) == 0 {
		return nil
	}
	name := filepath.Base(args[0])
	if strings.HasPrefix(name, "pip") && strings.Contains(command, "nvcc4jupyter") {
		return c.answer("The magics of nvcc4jupyter are built in; nothing was installed.")
	}
	wraps := slices.Contains(profilers, name) || slices.Contains([]string{"time", "compute-sanitizer", "cuda-memcheck"}, name)
	if i := slices.IndexFunc(args, func(arg string) bool { return c.program(arg) != nil }); i == 0 || i > 0 && wraps {
		run := execution{args: args[i+1:], profile: slices.Contains(profilers, name), time: name == "time"}
		return func() (int, error) { return c.redirected(c.program(args[i]), run, pipeline, piped) }
	}
	if _, err := exec.LookPath(args[0]); err == nil {
		return nil
	}
	switch d := c.session.Device(); {
	case name == "nvcc" && (slices.Contains(args, "--version") || slices.Contains(args, "-V")):
		return c.answer(fmt.Sprintf("warpbook %s, standing in for nvcc", c.options.Version))
	case name == "nvcc":
		return func() (int, error) { return 0, c.nvcc(args[1:]) }
	case name == "nvidia-smi":
		return c.answer(fmt.Sprintf("GPU 0: %s (emulated), %d MiB, compute capability %s", d.Title, d.Memory.Bytes>>20, d.Capability))
	default:
		return nil
	}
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

// redirected runs a program with its "< file", "> file" and pipeline.
func (c *cell) redirected(m *gpu.Module, run execution, pipeline string, piped bool) (status int, err error) {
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
	if !piped {
		return c.exitStatus(m, run)
	}
	var output bytes.Buffer
	run.streams.Stdout = &output
	if err := c.execute(m, run); err != nil {
		return 0, err
	}
	return c.system(pipeline, &output)
}

// nvcc builds a program and remembers it under its output's name, or writes PTX.
func (c *cell) nvcc(args []string) error {
	src, output := gpu.Source{Scope: gpu.Program}, ""
	ptx, run := false, false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case (arg == "-o" || arg == "--output-file") && i+1 < len(args):
			i++
			output = args[i]
		case arg == "-ptx" || arg == "--ptx":
			ptx = true
		case arg == "-run" || arg == "--run":
			run = true
		case slices.Contains([]string{".cu", ".cpp", ".cc", ".c"}, filepath.Ext(arg)):
			text, err := os.ReadFile(arg)
			if err != nil {
				return err
			}
			src.Files = append(src.Files, source.NewFile(arg, string(text)))
		default:
			src.Flags = append(src.Flags, arg)
		}
	}
	if len(src.Files) == 0 {
		return errors.New("nvcc was given no source file")
	}
	if output == "" {
		if output = "a.out"; ptx {
			output = strings.TrimSuffix(filepath.Base(src.Files[0].Name), filepath.Ext(src.Files[0].Name)) + ".ptx"
		}
	}
	path, err := filepath.Abs(output)
	if err != nil {
		return err
	}
	m := c.session.Define(src)
	if m.Program.Options.Verbose {
		for _, k := range m.Kernels() {
			c.console.Show(report.Ptxas(k.Kernel))
		}
	}
	switch {
	case ptx:
		listing, err := m.Program.Listing(engine.PTX)
		if err != nil {
			return err
		}
		return os.WriteFile(path, []byte(listing.String()), 0o666)
	case !m.Program.HasMain():
		return errors.New("the program has no main")
	case run:
		return c.execute(m, execution{})
	default:
		c.programs[path] = m
		return nil
	}
}
