package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"warpbook/engine"
	"warpbook/engine/profile"
	"warpbook/report"
)

// settingsFlags say how kernels are run.
type settingsFlags struct {
	Check     string `enum:"all,bounds" default:"all" help:"Look for every kind of bug (all), or only for bad addresses (bounds)."`
	Timing    string `enum:"on,off" default:"on" help:"Count events and model time (on), or not (off)."`
	Sample    bool   `help:"Run only enough blocks to give time and counters."`
	Tier      string `enum:"auto,go,avx2,avx512" default:"auto" help:"What executes kernels: ${enum}."`
	Threads   uint16 `env:"WARPBOOK_THREADS" placeholder:"N" help:"Use at most N of this computer's cores."`
	MemoryMiB uint32 `env:"WARPBOOK_MEMORY_MIB" name:"memory-mib" placeholder:"N" help:"Allow at most N MiB of emulated memory."`
}

func (f *settingsFlags) settings() engine.Settings {
	return engine.Settings{
		BoundsOnly: f.Check == "bounds", NoTiming: f.Timing == "off", Sample: f.Sample, Tier: f.Tier,
		MaxThreads: int(f.Threads), MaxMemoryBytes: int64(f.MemoryMiB) << 20,
	}
}

type runCommand struct {
	Files   []string `arg:"" name:"file" help:"CUDA sources, one notebook (.ipynb) or one Go script (.go). A program's own arguments follow --."`
	Output  string   `placeholder:"FILE" help:"Save the notebook, with its new outputs, as FILE."`
	Profile bool     `help:"Show where each launch's modelled time went."`

	buildFlags `embed:""`
}

func (c *runCommand) Run(in *invocation) error {
	ctx, stop := interruptible()
	defer stop()
	if err := c.chooseDevice(in); err != nil {
		return err
	}
	switch extension(c.Files[0]) {
	case ".ipynb":
		return c.runNotebook(ctx, in)
	case ".go":
		return c.runScript(ctx, in)
	}
	return c.runProgram(ctx, in)
}

// Validate is called by kong.
func (c *runCommand) Validate() error {
	for _, path := range c.Files {
		switch kind := extension(path); {
		case len(c.Files) > 1 && (kind == ".ipynb" || kind == ".go"):
			return errors.New("a notebook or a script runs alone")
		case c.Output != "" && kind != ".ipynb":
			return errors.New("--output is for notebooks")
		}
	}
	return nil
}

// launched records a launch, and shows it if asked to.
func (c *runCommand) launched(in *invocation, l *profile.Launch) {
	if c.JSON != "" {
		in.json.AddLaunch(l)
	}
	if c.Profile {
		show(os.Stderr, report.Profile(l))
	}
}

// statusAfter keeps a program's own status, except that a finding spoils success.
func (in *invocation) statusAfter(own int) exitStatus {
	if own == 0 && len(in.json.Findings) > 0 {
		return failed
	}
	return exitStatus(own)
}

func (c *runCommand) runProgram(ctx context.Context, in *invocation) error {
	program, err := in.compile(ctx, c.Files)
	if err != nil {
		return err
	}
	if !program.HasMain() {
		return errors.New("there is no main function to run; `warpbook compile` takes kernels alone")
	}
	var bar progressBar
	settings := c.settings()
	if isTerminal(os.Stderr) {
		settings.Progress = bar.update
	}
	name := strings.TrimSuffix(c.Files[0], filepath.Ext(c.Files[0]))
	outcome, err := engine.Run(ctx, program, settings, engine.Process{
		Args:  append([]string{name}, in.programArgs...),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Launched: func(l *profile.Launch) {
			bar.erase()
			c.launched(in, l)
		},
	})
	bar.erase()
	in.json.AddFindings(outcome.Findings...)
	show(os.Stderr, report.Findings(outcome.Findings))
	if err != nil {
		return err
	}
	return in.statusAfter(outcome.ExitStatus)
}
