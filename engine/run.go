package engine

import (
	"cmp"
	"context"
	"io"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/host"
	"warpbook/engine/profile"
)

// Process is what a whole program runs with.
type Process struct {
	// Args starts with the program's name.
	Args []string
	// Each of these may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Launched, if set, is called after each launch.
	Launched func(*profile.Launch)
}

// Outcome is how a whole program ended.
type Outcome struct {
	// ExitStatus is the program's own, or that of the signal it would have died of.
	ExitStatus int
	// Findings holds those of the host code and of every launch.
	Findings []*diag.Finding
}

// Run runs a program's main, in memory of its own. The error wraps ctx's if it
// was interrupted; the Outcome then still holds the findings so far.
func Run(ctx context.Context, p *Program, settings Settings, process Process) (Outcome, error) {
	space := settings.newSpace(p.Options.Device)
	defer space.Close()
	module, err := driver.Load(space, p.device, nil)
	if err != nil {
		return Outcome{}, err
	}
	var launcher launcher
	gpu := host.GPU{
		Device: p.Options.Device, Module: module, Kernels: p.code.Kernels, Simulator: &launcher.simulator,
		Launch: func(l *driver.Launch) (driver.Result, *profile.Launch, error) {
			result, launched, err := launcher.launch(ctx, settings, p, module, l)
			if launched != nil && process.Launched != nil {
				process.Launched(launched)
			}
			return result, launched, err
		},
	}
	var outcome Outcome
	err = stage(ctx, "host code", func() (err error) {
		outcome.ExitStatus, outcome.Findings, err = host.Run(ctx, host.Program{
			Code: p.host, Options: settings.driver(), GPU: gpu, Args: process.Args,
			Stdin:  cmp.Or[io.Reader](process.Stdin, strings.NewReader("")),
			Stdout: cmp.Or(process.Stdout, io.Discard), Stderr: cmp.Or(process.Stderr, io.Discard),
		})
		return err
	})
	return outcome, err
}
