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

type runCommand struct {
	Files   []string `arg:"" name:"file" help:"CUDA sources, one notebook (.ipynb) or one Go script (.go). A program's own arguments follow --."`
	Output  string   `placeholder:"FILE" help:"Save the notebook, with its new outputs, as FILE."`
	Profile bool     `help:"Show where the modelled time went, once for each kernel and configuration."`

	buildFlags `embed:""`

	profiler profiler
}

func (c *runCommand) Run(in *invocation) error {
	c.capRuntime()
	ctx, stop := interruptible()
	defer stop()
	if err := c.chooseDevice(in); err != nil {
		return err
	}
	kind := extension(c.Files[0])
	if len(in.programArgs) > 0 && runsAsCells(kind) {
		return errors.New("a notebook or a script takes no arguments")
	}
	defer c.profiler.finish()
	switch kind {
	case ".ipynb":
		return c.runNotebook(ctx, in)
	case ".go":
		return c.runScript(ctx, in)
	}
	return c.watched(ctx, func(ctx context.Context) error { return c.runProgram(ctx, in) })
}

func runsAsCells(extension string) bool { return extension == ".ipynb" || extension == ".go" }

// Validate is called by kong.
func (c *runCommand) Validate() error {
	for _, path := range c.Files {
		switch kind := extension(path); {
		case len(c.Files) > 1 && runsAsCells(kind):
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
		in.record.launched(l)
	}
	if c.Profile {
		c.profiler.launched(l)
	}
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
		Stdin: standardInput(ctx), Stdout: os.Stdout, Stderr: os.Stderr,
		Launched: func(l *profile.Launch) {
			bar.erase()
			c.launched(in, l)
		},
	})
	bar.erase()
	in.record.found(outcome.Findings)
	show(os.Stderr, report.Findings(outcome.Findings))
	if err != nil {
		return err
	}
	return in.record.statusAfter(outcome.ExitStatus)
}
