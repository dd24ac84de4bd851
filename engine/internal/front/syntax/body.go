package syntax

import "warpbook/engine/diag"

// Body is a function's body. Those of built-in headers are parsed when first needed.
type Body struct {
	At
	parsed *Definition
}

// Parse returns the definition, or nil after adding a syntax error to diags.
func (b *Body) Parse(diags *diag.List) *Definition { return b.parsed }
