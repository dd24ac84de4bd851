package front

import (
	"slices"
	"strings"

	"warpbook/engine/diag"
)

// settleSkippedHeaders decides about the headers outside the subset, which the preprocessor
// skips with a remark. A program that compiles without them did not need them. In one that
// does not, the errors are mostly their missing names, and one refusal stands for all.
// Cells are always refused, or the header would be blamed for the slips of every later cell.
func (c *compilation) settleSkippedHeaders() {
	isSkip := func(d *diag.Diagnostic) bool { return d.Kind == diag.Unsupported && d.Severity == diag.Comment }
	skips := slices.DeleteFunc(slices.Clone(c.diags), func(d *diag.Diagnostic) bool { return !isSkip(d) })
	first := slices.IndexFunc(c.diags, func(d *diag.Diagnostic) bool { return d.Severity == diag.Error })
	switch {
	case len(skips) == 0:
	case first >= 0 && c.diags[first].Kind == diag.Unsupported:
		c.diags = c.diags[first : first+1]
	case first >= 0:
		cause := c.diags[first]
		refusal := skips[max(0, slices.IndexFunc(skips, func(skip *diag.Diagnostic) bool { return namesLibrary(cause, skip) }))]
		refusal.Severity = diag.Error
		c.diags = diag.List{refusal.Notef(cause.Pos, "without that header: %s", cause.Message)}
	case c.options.Cells:
		skips[0].Severity = diag.Error
		c.diags = skips[:1]
	default:
		for _, skip := range skips {
			skip.Message += ", but the program uses nothing from it"
		}
	}
}

// namesLibrary reports whether an error quotes a name that begins as a skipped header's
// does, as 'cublasHandle_t' and cublas_v2.h do.
func namesLibrary(cause, skip *diag.Diagnostic) bool {
	const prefixLength = 4
	header := skip.Message[strings.LastIndex(skip.Message, "(")+1:]
	return strings.Contains(strings.ToLower(cause.Message), "'"+strings.ToLower(header[:min(prefixLength, len(header))]))
}
