package main

import (
	"cmp"
	"errors"
	"os"

	"warpbook/devices"
	"warpbook/script"
)

type toolCommand struct {
	settingsFlags `embed:""`
}

// executable returns how a shell can start this program again.
func executable() string {
	path, _ := os.Executable() // The PATH is the next best thing.
	return cmp.Or(path, "warpbook")
}

// Run keeps standard output for the program, which may be redirected.
func (c *toolCommand) Run(in *invocation) (err error) {
	if len(in.programArgs) == 0 {
		return errors.New("name a tool, such as nvcc")
	}
	c.capRuntime()
	ctx, stop := interruptible()
	defer stop()
	if name := os.Getenv(script.DeviceVariable); name != "" {
		if in.options.Device, err = devices.Lookup(name); err != nil {
			return err
		}
	}
	out := newConsole(ctx, os.Stderr)
	defer out.flush()
	tools := script.New(script.Options{Version: version, Executable: executable(), Build: in.options, Settings: c.settings()})
	status, err := tools.RunTool(ctx, in.programArgs, standardInput(ctx), out)
	if err != nil {
		return in.cellFailed(ctx, err)
	}
	return exitStatus(status)
}
