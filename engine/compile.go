// Package engine compiles CUDA C++ and OpenCL C, and runs it on an emulated GPU.
//
// Compile turns source into a Program. A Machine holds emulated memory and
// launches a Program's kernels, and Run runs a Program's main. Results are the
// plain data of packages diag and profile.
package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"warpbook/engine/diag"
	"warpbook/engine/internal/back"
	"warpbook/engine/internal/back/opt"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front"
	"warpbook/engine/source"
)

// Compile builds files. The Program is nil if the diagnostics hold an error.
// An interrupt, and a bug of the compiler's, are errors too.
func Compile(ctx context.Context, files []*source.File, options Options) (*Program, diag.List) {
	options.Device = options.device()
	options.OpenCL = options.OpenCL || len(files) > 0 && strings.EqualFold(filepath.Ext(files[0].Name), ".cl")
	p := &Program{Options: options}
	diags, err := p.buildUntilInterrupted(ctx, files)
	if err != nil {
		diags.Addf(diag.Error, diag.Internal, source.Pos{}, "%v", err)
	}
	if options.NoWarnings {
		diags = slices.DeleteFunc(diags, func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
	}
	if diags.HasErrors() {
		return nil, diags
	}
	return p, diags
}

// buildUntilInterrupted does not wait for a long pass to notice an interrupt.
func (p *Program) buildUntilInterrupted(ctx context.Context, files []*source.File) (diag.List, error) {
	var diags diag.List
	done := make(chan error, 1)
	go func() {
		done <- stage(ctx, "the compiler", func() (err error) {
			diags, err = p.build(ctx, files)
			return err
		})
	}()
	select {
	case err := <-done:
		return diags, err
	case <-ctx.Done():
		return nil, fmt.Errorf("interrupted in the compiler: %w", ctx.Err())
	}
}

func (p *Program) build(ctx context.Context, files []*source.File) (diags diag.List, err error) {
	var unit *front.Unit
	err = stage(ctx, "the front end", func() error {
		unit, diags = front.Compile(ctx, files, p.Options.front())
		return nil
	})
	if unit == nil || err != nil {
		return diags, err
	}
	p.adopt(unit)

	var sides errgroup.Group
	var deviceDiags, hostDiags diag.List
	sides.Go(func() (err error) {
		deviceDiags, err = p.buildDevice(ctx)
		return err
	})
	if p.host != nil {
		sides.Go(func() error {
			result, err := optimise(ctx, p.host, opt.Options{Verify: p.Options.Verify})
			if err == nil {
				hostDiags = result.Diagnostics
			}
			return err
		})
	}
	err = sides.Wait()
	return slices.Concat(diags, deviceDiags, hostDiags), err
}

func (p *Program) buildDevice(ctx context.Context) (diag.List, error) {
	o := p.Options
	result, err := optimise(ctx, p.device, o.optimiser())
	if err != nil {
		return nil, err
	}
	if result.Diagnostics.HasErrors() {
		return result.Diagnostics, nil
	}
	err = stage(ctx, "the back end", func() (err error) {
		p.code, err = back.Build(ctx, p.device, result.Reports, back.Options{
			Device: o.Device, MaxRegisters: o.MaxRegisters, Verify: o.Verify,
			Plain: o.optimiser().Level != opt.Full, Unscheduled: o.Restraint > 1,
		})
		return err
	})
	if err != nil {
		return result.Diagnostics, err
	}
	for _, f := range p.device.Funcs {
		if described := p.code.Kernels[f]; described != nil {
			described.Flags = o.String()
			p.Kernels = append(p.Kernels, &Kernel{described, p, f})
		}
	}
	return append(result.Diagnostics, p.code.Diagnostics...), nil
}

func optimise(ctx context.Context, m *ir.Module, options opt.Options) (result *opt.Result, err error) {
	err = stage(ctx, "the optimiser", func() (err error) {
		result, err = opt.Run(ctx, m, options)
		return err
	})
	return result, err
}

// stage runs one part of the engine's work, so that a bug in it ends only that work.
func stage(ctx context.Context, name string, work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("warpbook has a bug in %s, which is no fault of this program: %v", name, r)
			if os.Getenv("WARPBOOK_TRACEBACK") != "" {
				err = fmt.Errorf("%w\n%s", err, debug.Stack())
			}
		}
	}()
	if err = work(); err == nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil && err == ctx.Err() { //nolint:errorlint // A wrapped error already says where it was.
		return fmt.Errorf("interrupted in %s: %w", name, err)
	}
	return err
}
