package lint

import (
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/tree"
)

var hiddenKinds = map[tree.Storage]string{
	tree.Shared: "__shared__ variable", tree.DeviceGlobal: "__device__ variable",
	tree.Managed: "__managed__ variable", tree.Constant: "__constant__ variable",
}

// shadows warns of a declaration that hides a parameter, or in device code a variable that threads share.
func (c *checker) shadows() {
	each(c.fn.Body, func(d *tree.Decl) {
		v, hidden := d.Var, d.Var.Hides
		if hidden == nil || v.Extern || hidden.Pos.InSystemHeader() {
			return
		}
		what := hiddenKinds[hidden.Storage]
		if slices.Contains(c.fn.Params, hidden) {
			what = "parameter"
		} else if what == "" || c.fn.Space == tree.Host {
			return
		}
		c.warnings.Warnf(diag.Shadow, v.Pos, "this declares a new '%s', which hides the %s of the same name", v.Name, what).
			Notef(hidden.Pos, "the hidden '%s' is declared here", v.Name).
			Helpf("to use the %s, remove the type; otherwise choose another name", what)
	})
}
