package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/profile"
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
	return jupyter.Serve(context.Background(), c.Connection, script.New(script.Options{Version: version, Settings: c.settings()}))
}

// newNotebook returns the state in which a notebook's cells or a script run.
func (c *runCommand) newNotebook(in *invocation) *script.Notebook {
	return script.New(script.Options{
		Version: version, Build: in.options, Settings: c.settings(),
		Launched: func(l *profile.Launch) {
			c.launched(in, l)
			in.json.AddFindings(l.Findings...)
		},
	})
}

func (c *runCommand) runScript(ctx context.Context, in *invocation) error {
	code, err := os.ReadFile(c.Files[0])
	if err != nil {
		return err
	}
	out := newConsole()
	err = c.newNotebook(in).RunScript(ctx, c.Files[0], string(code), out)
	out.flush()
	if exit, ok := errors.AsType[script.Exit](err); ok {
		return in.statusAfter(exit.Status)
	} else if err != nil {
		return in.cellFailed(ctx, err)
	}
	return in.statusAfter(0)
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
	out := newConsole()
	err = inFolder(filepath.Dir(c.Files[0]), func() error {
		return notebook.Run(ctx, flushing{c.newNotebook(in), out}, out)
	})
	if c.Output != "" {
		if err := notebook.WriteFile(c.Output); err != nil {
			return err
		}
	}
	if err != nil {
		return in.cellFailed(ctx, err)
	}
	return nil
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
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure := jupyter.AsError(err)
	fmt.Fprintln(os.Stderr, strings.Join(failure.Traceback, "\n"))
	in.json.AddDiagnostics(&diag.Diagnostic{Severity: diag.Error, Kind: diag.Invalid, Message: failure.Error()})
	return failed
}
