package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"warpbook/kernelspec"
)

// locationFlags say who gets the kernel; by default, the current user.
type locationFlags struct {
	Prefix    string `xor:"location" type:"path" placeholder:"DIR" help:"Use the installation rooted at DIR, such as /usr/local."`
	SysPrefix bool   `xor:"location" help:"Use the active Python or conda environment."`
}

type installCommand locationFlags

func (c *installCommand) Run() error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := kernelspec.Install(kernelspec.Location(*c), executable)
	if err == nil {
		fmt.Println("Registered the Jupyter kernel warpbook in", dir)
	}
	return err
}

type uninstallCommand locationFlags

func (c *uninstallCommand) Run() error {
	dir, err := kernelspec.Uninstall(kernelspec.Location(*c))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		fmt.Println("The Jupyter kernel warpbook is not registered there.")
	case err != nil:
		return err
	default:
		fmt.Println("Removed", dir)
	}
	return nil
}
