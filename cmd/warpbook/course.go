package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"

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
	path, err := exec.LookPath("jupyter-lab")
	if err != nil {
		return errors.New("jupyter-lab is not on the PATH: install JupyterLab, or run ./install.sh --lab, which provides it")
	}
	if err := errors.Join(new(installCommand).Run(), (&courseCommand{c.Dir}).Run()); err != nil {
		return err
	}
	// JupyterLab gets the terminal's Ctrl-C too, and asks before it stops.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	lab := exec.Command(path, in.programArgs...)
	lab.Dir, lab.Stdin, lab.Stdout, lab.Stderr = c.Dir, os.Stdin, os.Stdout, os.Stderr
	if err := lab.Run(); err != nil {
		return fmt.Errorf("jupyter-lab: %w", err)
	}
	return nil
}
