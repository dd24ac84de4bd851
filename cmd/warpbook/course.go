package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"warpbook/notebooks"
)

type courseCommand struct {
	Dir string `arg:"" type:"path" help:"The folder to copy to. Files that are already there are kept."`
}

func (c *courseCommand) Run() error {
	written, err := notebooks.Copy(c.Dir)
	if err == nil {
		fmt.Printf("The course is in %s (new files: %d)\n", c.Dir, len(written))
	}
	return err
}

type labCommand struct {
	Dir string `arg:"" type:"path" default:"~/warpbook-course" env:"WARPBOOK_COURSE" help:"Where your copy of the course is kept. JupyterLab's own options follow --."`
}

func (c *labCommand) Run(in *invocation) error {
	path, err := findLab()
	if err != nil {
		return err
	}
	if err := errors.Join(new(installCommand).Run(), (&courseCommand{c.Dir}).Run()); err != nil {
		return err
	}
	args := []string{"--LabApp.default_url=/lab/tree/" + notebooks.First}
	if os.Geteuid() == 0 { // Jupyter refuses root unless told, and containers often have no other user
		args = append(args, "--allow-root")
	}
	// JupyterLab gets the terminal's Ctrl-C too, and asks before it stops.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	lab := exec.CommandContext(ctx, path, append(args, in.programArgs...)...)
	lab.Cancel = func() error { return lab.Process.Signal(syscall.SIGTERM) }
	lab.Dir, lab.Stdin, lab.Stdout, lab.Stderr = c.Dir, os.Stdin, os.Stdout, os.Stderr
	if err := lab.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("jupyter-lab: %w", err)
	}
	return nil
}

// findLab returns the JupyterLab that install.sh had to provide, or else the user's own.
func findLab() (string, error) {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	for _, name := range []string{filepath.Join(data, "warpbook", "lab", "bin", "jupyter-lab"), "jupyter-lab"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("jupyter-lab is not on the PATH: install JupyterLab, or run ./install.sh --lab, which provides it")
}
