// Package engine compiles CUDA C++ and OpenCL C, and runs it on an emulated GPU.
//
// Compile turns source into a Program. A Machine holds emulated memory, and
// launches a Program's kernels or runs its main. Results are the plain data of
// packages diag and profile.
package engine

import (
	"context"
	"errors"

	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

var errPending = errors.New("the engine is not linked yet")

// Program is compiled code. It never changes, and may be used concurrently.
type Program struct {
	Options Options
	// Kernels is in source order.
	Kernels []*Kernel
	// Templates lists the kernel templates, which Options.Instantiate can name.
	Templates []Template
	// Macros lists the macros that the user's source defines or tests.
	Macros []string
}

// Template is a kernel template.
type Template struct {
	Name   string
	Params []string
	Pos    source.Pos
}

// Kernel is a compiled kernel.
type Kernel struct {
	*profile.Kernel
}

// Compile builds files. The Program is nil if the diagnostics hold an error.
// An interrupt, and a bug of the compiler's, are errors too.
func Compile(ctx context.Context, files []*source.File, options Options) (*Program, diag.List) {
	var diags diag.List
	diags.Errorf(source.Pos{}, "%v", errPending)
	return nil, diags
}

// HasMain reports whether the program can be run as a whole.
func (p *Program) HasMain() bool { return false }

// Kernel finds a kernel by its name, in which spaces do not matter, or by its symbol.
func (p *Program) Kernel(name string) (*Kernel, error) { return nil, errPending }

// Form is a stage of a kernel's code.
type Form string

// The forms that can be listed.
const (
	IR       Form = "ir"
	PTX      Form = "ptx"
	Assembly Form = "asm"
)

// Listing shows all the device code in one form.
func (p *Program) Listing(form Form) (source.Listing, error) { return nil, errPending }

// Listing shows the kernel and its callees in one form.
func (k *Kernel) Listing(form Form) (source.Listing, error) { return nil, errPending }

// Passes names the stages that IRAfter takes, in order.
func Passes() []string { return nil }

// IRAfter shows the kernel's IR as a pass left it.
func (k *Kernel) IRAfter(ctx context.Context, pass string) (source.Listing, error) {
	return nil, errPending
}

// VirtualRegisters counts the registers of the kernel's PTX.
func (k *Kernel) VirtualRegisters() profile.VirtualRegisters { return profile.VirtualRegisters{} }
