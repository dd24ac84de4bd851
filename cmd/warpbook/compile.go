package main

import (
	"context"
	"fmt"
	"os"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/engine/profile"
	"warpbook/engine/source"
	"warpbook/report"
	"warpbook/report/doc"
)

const nvccHelp = `nvcc's own options work as they do there: -arch=sm_XX (which picks the device), -maxrregcount=N, -G,
-Xptxas -O0 to -O3, -Xptxas -v, -D, -U, -I, -std=, --use_fast_math and -lineinfo.`

// buildFlags are common to run and compile.
type buildFlags struct {
	Device string `placeholder:"NAME" help:"The GPU: a name from 'warpbook devices', or a .toml file. It overrides -arch."`
	JSON   string `placeholder:"FILE" name:"json" help:"Write diagnostics, resources, launches and findings to FILE."`

	// compile takes these too, so that one set of options serves both commands.
	settingsFlags `embed:"" group:"Running kernels"`
}

func (f *buildFlags) Help() string { return nvccHelp }

// chooseDevice lets --device override -arch.
func (f *buildFlags) chooseDevice(in *invocation) (err error) {
	if f.Device != "" {
		in.options.Device, err = devices.Lookup(f.Device)
	}
	return err
}

// compile builds the files at paths, and shows and records what the compiler said.
func (in *invocation) compile(ctx context.Context, paths []string) (*engine.Program, error) {
	files := make([]*source.File, len(paths))
	for i, path := range paths {
		text, err := source.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[i] = source.NewFile(path, string(text))
	}
	program, diagnostics := engine.Compile(ctx, files, in.options)
	if ctx.Err() != nil {
		return nil, fmt.Errorf("interrupted while compiling: %w", ctx.Err())
	}
	in.record.built(program, diagnostics)
	show(os.Stderr, report.Diagnostics(diagnostics))
	if program == nil {
		return nil, failed
	}
	if in.options.Verbose {
		show(os.Stderr, report.Ptxas(profiles(program)...))
	}
	return program, nil
}

func profiles(program *engine.Program) []*profile.Kernel {
	kernels := make([]*profile.Kernel, len(program.Kernels))
	for i, k := range program.Kernels {
		kernels[i] = k.Kernel
	}
	return kernels
}

type compileCommand struct {
	Files   []string     `arg:"" name:"file" help:"CUDA (.cu) or OpenCL (.cl) source."`
	Emit    *engine.Form `xor:"view" enum:"ir,ptx,asm" placeholder:"ir|ptx|asm" help:"Print the device code in this form."`
	Explain bool         `xor:"view" help:"Say where each variable lives, and why."`

	buildFlags `embed:""`
}

func (c *compileCommand) Run(in *invocation) error {
	c.capRuntime()
	ctx, stop := interruptible()
	defer stop()
	if err := c.chooseDevice(in); err != nil {
		return err
	}
	return c.watched(ctx, func(ctx context.Context) error { return c.build(ctx, in) })
}

func (c *compileCommand) build(ctx context.Context, in *invocation) error {
	program, err := in.compile(ctx, append(c.Files, in.programArgs...))
	if err != nil {
		return err
	}
	switch {
	case c.Emit != nil:
		listing, err := program.Listing(*c.Emit)
		if err == nil {
			_, err = fmt.Print(listing)
		}
		return err
	case c.Explain:
		var views doc.Doc
		for _, k := range program.Kernels {
			views = append(views, report.Regs(k.Kernel, k.VirtualRegisters()), report.Why(k.Kernel))
		}
		show(os.Stdout, views)
	case !in.options.Verbose:
		show(os.Stdout, report.Kernels(profiles(program)...))
	}
	return nil
}
