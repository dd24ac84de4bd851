package engine

import "warpbook/engine/internal/front/outline"

// Builtins maps the names that need no #include to their declarations, one a
// line. The map must not be changed.
func Builtins(openCL bool) map[string]string {
	if openCL {
		return outline.OpenCL()
	}
	return outline.CUDA()
}
