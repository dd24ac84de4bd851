// Package front compiles CUDA C++ and OpenCL C to IR.
//
// Text goes through preprocess, syntax, cells, sema, lint and lower, in that order. A
// stage runs only if those before it found no error, so one mistake does not breed more.
package front

import (
	"context"
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/lint"
	"warpbook/engine/internal/front/lower"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/source"
)

// Options shape a compilation.
type Options struct {
	OpenCL, CXX20 bool
	// Arch is the value of __CUDA_ARCH__, such as 900.
	Arch int
	// FastMath puts intrinsics in the place of sinf and the like.
	FastMath bool
	Floats   ir.FloatMode
	// RelaxedConstexpr lets device code call any constexpr function.
	RelaxedConstexpr bool
	// Defines holds NAME or NAME=VALUE.
	Defines, Undefines, IncludeDirs []string
	// ReadFile reads a user's header. If it is nil, only built-in headers exist.
	ReadFile func(path string) ([]byte, error)

	// Cells makes the files one translation unit, in which the newest definition of a name wins.
	Cells bool
	// Instantiate names instances of kernel templates to build, such as "k<8>".
	Instantiate []string
	// Arguments holds the types of a launch's arguments, to deduce what Instantiate leaves out.
	Arguments []string
	// Overrides sets macros, over the source's own #define, and template
	// parameters of the kernels in Instantiate.
	Overrides map[string]string
	// Only, if set, chooses the kernels to build, by their names without template
	// arguments. The others are still checked.
	Only func(name string, pos source.Pos) bool
}

// Unit is a linked program.
type Unit struct {
	// Device lists the kernels first, in source order. Host is nil without a main,
	// and otherwise starts at lower.StartSymbol.
	Device, Host *ir.Module
	// Instances holds the symbol of the kernel for each of Options.Instantiate.
	Instances []string
	Templates []Template
	// Macros lists, in sorted order, the macros that the user's source defines or tests.
	Macros []string
}

// Template is a kernel template.
type Template struct {
	Name   string
	Params []string
	Pos    source.Pos
}

// Compile builds files, which are linked into one program. The Unit is nil if
// the diagnostics hold an error, or if ctx has ended.
func Compile(ctx context.Context, files []*source.File, options Options) (*Unit, diag.List) {
	c := &compilation{ctx: ctx, options: options}
	groups := slices.Collect(slices.Chunk(files, 1))
	if options.Cells && len(files) > 0 {
		groups = [][]*source.File{files}
	}
	var device, host []*tree.Unit
	for _, group := range groups {
		forDevice, forHost := c.checkBothSides(group)
		device, host = append(device, forDevice), append(host, forHost)
	}
	if !c.failed() {
		meaning := lower.Options{Floats: options.Floats, OpenCL: options.OpenCL, Only: options.Only}
		c.unit.Device, c.unit.Host = lower.Program(ctx, device, host, meaning, &c.diags)
	}
	if c.settleSkippedHeaders(); c.failed() {
		return nil, worthSaying(c.diags)
	}
	slices.Sort(c.unit.Macros)
	c.unit.Macros = slices.Compact(c.unit.Macros)
	return &c.unit, worthSaying(c.diags)
}

type compilation struct {
	ctx     context.Context
	options Options
	diags   diag.List
	unit    Unit
}

func (c *compilation) failed() bool { return c.diags.HasErrors() || c.ctx.Err() != nil }

// worthSaying drops what was said again for the other side or for another instance of a template, and any flood of warnings.
func worthSaying(diags diag.List) diag.List {
	seen, warnings := map[string]bool{}, 0
	return slices.DeleteFunc(diags, func(d *diag.Diagnostic) bool {
		isWarning := d.Severity == diag.Warning
		if isWarning && warnings == lint.MaxWarnings || seen[d.Error()] {
			return true
		}
		if seen[d.Error()] = true; isWarning {
			warnings++
		}
		return false
	})
}
