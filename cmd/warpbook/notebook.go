package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"warpbook/engine/profile"
	"warpbook/engine/source"
	"warpbook/jupyter"
	"warpbook/jupyter/nbformat"
	"warpbook/script"
)

type kernelCommand struct {
	Connection string `arg:"" name:"file" help:"The connection file that Jupyter wrote."`

	settingsFlags `embed:""`
}

// Run leaves signals to Serve, for which SIGINT interrupts only the cell.
func (c *kernelCommand) Run() error {
	c.capRuntime()
	cells := script.New(script.Options{Version: version, Executable: executable(), Settings: c.settings()})
	return errors.Join(jupyter.Serve(context.Background(), c.Connection, cells), cells.Close())
}

// newNotebook returns the state in which a notebook's cells or a script run.
func (c *runCommand) newNotebook(in *invocation) *script.Notebook {
	return script.New(script.Options{
		Version: version, Executable: executable(), Build: in.options, Settings: c.settings(),
		Launched: func(l *profile.Launch) {
			c.launched(in, l)
			in.record.found(l.Findings)
		},
		Built: in.record.built, Finished: in.record.finished,
	})
}

func (c *runCommand) runScript(ctx context.Context, in *invocation) error {
	code, err := source.ReadFile(c.Files[0])
	if err != nil {
		return err
	}
	out, cells := newConsole(ctx, os.Stdout), c.newNotebook(in)
	defer cells.Close() //nolint:errcheck // At worst, a temporary folder stays.
	err = cells.RunScript(ctx, c.Files[0], string(code), out)
	out.flush()
	if exit, ok := errors.AsType[script.Exit](err); ok {
		return in.record.statusAfter(exit.Status)
	} else if err != nil {
		return in.cellFailed(ctx, err)
	}
	return in.record.statusAfter(0)
}

func (c *runCommand) runNotebook(ctx context.Context, in *invocation) error {
	notebook, err := nbformat.ReadFile(c.Files[0])
	if err != nil {
		return err
	}
	for i, dir := range in.options.IncludeDirs {
		if in.options.IncludeDirs[i], err = filepath.Abs(dir); err != nil {
			return err
		}
	}
	out, cells := newConsole(ctx, os.Stdout), c.newNotebook(in)
	defer cells.Close() //nolint:errcheck // At worst, a temporary folder stays.
	err = inFolder(filepath.Dir(c.Files[0]), func() error {
		return notebook.Run(ctx, examiner{cells, notebook, out, in.record}, out)
	})
	if c.Output != "" {
		if err := notebook.WriteFile(c.Output); err != nil {
			return err
		}
	}
	if err != nil {
		return in.cellFailed(ctx, err)
	}
	return in.record.statusAfter(0)
}

// An examiner runs a notebook's cells for the command line.
type examiner struct {
	jupyter.Handler
	notebook *nbformat.Notebook
	console  *console
	record   *record
}

func (e examiner) Execute(ctx context.Context, cell jupyter.Cell, out jupyter.Output) error {
	defer e.console.flush()
	e.record.expectFaults(slices.ContainsFunc(e.notebook.Cells, func(c *nbformat.Cell) bool { return c.Count == cell.Count && c.MayFail() }))
	return e.Handler.Execute(ctx, cell, out)
}

// inFolder runs work in dir, as Jupyter runs a notebook in the notebook's own folder.
func inFolder(dir string, work func() error) error {
	start, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	return errors.Join(work(), os.Chdir(start))
}

// cellFailed shows and records the error that stopped a notebook or a script.
func (in *invocation) cellFailed(ctx context.Context, err error) error {
	text := strings.Join(jupyter.AsError(err).Traceback, "\n")
	fmt.Fprintln(os.Stderr, text)
	in.record.failed(text)
	if ctx.Err() != nil {
		return interrupted
	}
	return failed
}
