// Package sema checks a parsed program and turns it into a typed tree.
package sema

import (
	"context"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
)

// Options adjust one check.
type Options struct {
	// Redefine lets a definition replace one from an earlier file, as notebook cells do.
	Redefine bool
	// Kernels names kernels, such as k<8>, to resolve into Unit.Requested.
	Kernels []*syntax.Name
	// Overrides sets template parameters of the requested kernels by name.
	Overrides map[string]syntax.TemplateArg
}

// Check checks a translation unit. The result is fit for lowering only if no error was added to diags.
func Check(ctx context.Context, file *syntax.File, opts Options, diags *diag.List) *tree.Unit {
	diags.Addf(diag.Error, diag.Unsupported, file.End, "type checking is not supported yet")
	return &tree.Unit{}
}
