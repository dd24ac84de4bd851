package sema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/source"
)

const (
	maxErrors = 25
	maxNotes  = 6
)

var (
	// errReported abandons a construct that depends on one already reported.
	errReported = &diag.Diagnostic{}
	// errDependent abandons what cannot be worked out until template arguments are known.
	errDependent = &diag.Diagnostic{}
)

// stop is the panic that ends the whole check.
type stop struct{}

func (c *checker) finishEarly() {
	if r := recover(); r != nil && r != (stop{}) {
		panic(r)
	}
}

// abandon reports an error that no substitution failure may swallow.
func (c *checker) abandon(kind diag.Kind, pos source.Pos, format string, args ...any) *diag.Diagnostic {
	return c.diags.Addf(diag.Error, kind, pos, format, args...)
}

// errorf makes an error, to panic with.
func (c *checker) errorf(pos source.Pos, format string, args ...any) *diag.Diagnostic {
	d := &diag.Diagnostic{Severity: diag.Error, Kind: diag.Invalid, Pos: pos, Message: fmt.Sprintf(format, args...)}
	if !c.trial {
		c.explainOrigin(d)
	}
	return d
}

// explainOrigin adds the chain of instantiations, and moves an error in a built-in header to the user's line.
func (c *checker) explainOrigin(d *diag.Diagnostic) {
	for o := c.origin; o != nil && len(d.Notes) < maxNotes; o = o.parent {
		switch {
		case !o.pos.Valid() || o.pos.InSystemHeader():
		case d.Pos.InSystemHeader():
			d.Notef(d.Pos, "inside the built-in header")
			d.Pos, d.Message = o.pos, fmt.Sprintf("in '%v': %s", o.name, d.Message)
		case strings.Contains(o.name.String(), "<"):
			d.Notef(o.pos, "while instantiating '%v', needed here", o.name)
		}
	}
}

// unsupported makes the one error that refuses a feature.
func (c *checker) unsupported(pos source.Pos, feature string) *diag.Diagnostic {
	d := c.errorf(pos, "warpbook does not support %s", feature)
	d.Kind, c.topics[d] = diag.Unsupported, feature
	return d
}

// attempt runs work and returns the error that ended it, or nil.
func (c *checker) attempt(work func()) (failure *diag.Diagnostic) {
	saved := c.env
	defer func() {
		c.env = saved
		if r := recover(); r != nil {
			d, ok := r.(*diag.Diagnostic)
			if !ok {
				panic(r)
			}
			failure = d
		}
	}()
	work()
	return nil
}

// try runs work without lasting effect, and returns why it is ill-formed, or nil.
func (c *checker) try(work func()) *diag.Diagnostic {
	failure := c.attempt(func() {
		c.trial, c.unevaluated = true, true
		work()
	})
	if failure == errReported {
		panic(failure)
	}
	return failure
}

// recovering runs work, reports the error that ends it, and says whether there was none.
func (c *checker) recovering(work func()) bool {
	failure := c.attempt(work)
	if failure != nil {
		c.report(failure)
	}
	return failure == nil
}

func (c *checker) report(d *diag.Diagnostic) {
	if d == errReported || d == errDependent {
		if !c.diags.HasErrors() {
			panic("a construct was abandoned without an error")
		}
		return
	}
	// One place gives one error, however often it is instantiated, and so does one topic.
	key := cmp.Or(c.topics[d], d.Pos.String())
	if c.reported[key] {
		return
	}
	c.reported[key] = true
	*c.diags = append(*c.diags, d)
	if c.errors++; c.errors == maxErrors {
		c.abandon(diag.Limit, d.Pos, "stopping after %d errors", maxErrors)
		panic(stop{})
	}
}

// marks are what a built-in header says about the use of a declaration.
type marks struct{ unsupported, retired string }

func marksOf(attrs syntax.Attributes) marks {
	return marks{attributeText(attrs, "warpbook::unsupported"), attributeText(attrs, "warpbook::retired")}
}

func attributeText(attrs syntax.Attributes, name string) string {
	if a := attrs.Find(name); a != nil && len(a.Args) > 0 {
		if text, ok := a.Args[0].(*syntax.StringLit); ok {
			return text.Value
		}
	}
	return ""
}

// heed acts on the marks of something that the user's code names.
func (c *checker) heed(m marks, ident string, pos source.Pos) {
	if m == (marks{}) || pos.InSystemHeader() && c.body == nil {
		return
	}
	if m.unsupported != "" {
		panic(c.unsupported(pos, m.unsupported))
	}
	if key := "retired " + ident; !c.reported[key] && !pos.InSystemHeader() {
		c.reported[key] = true
		c.diags.Addf(diag.Comment, diag.Retired, pos, "'%s' is retired from CUDA", ident).Helpf("%s", m.retired)
	}
}

// undeclared makes the error for a name that lookup did not find, in a scope or (if that is nil) from here.
func (c *checker) undeclared(ident string, pos source.Pos, in *scope) *diag.Diagnostic {
	var d *diag.Diagnostic
	switch {
	case in == nil || in == c.global || in == c.system:
		d = c.errorf(pos, "'%s' is not declared", ident)
	case in.kind == namespaceScope:
		d = c.errorf(pos, "'%s' is not declared in namespace '%v'", ident, in.name)
	default:
		d = c.errorf(pos, "'%v' has no member named '%s'", in.name, ident)
	}
	if c.trial {
		return d
	}
	c.topics[d] = fmt.Sprintf("undeclared %p %s", in, ident)
	if c.reported[c.topics[d]] || in != nil && in.class != nil && in.class.broken {
		return errReported
	}
	c.suggest(d, ident, in)
	return d
}

func (c *checker) suggest(d *diag.Diagnostic, ident string, in *scope) {
	if in == nil && c.body != nil {
		if v := c.body.ended[ident]; v != nil {
			d.Notef(v.Pos, "this '%s' ended with the block that declares it", ident).
				Helpf("declare '%s' before that block", ident)
			return
		}
	}
	std, _ := c.system.names["std"].(*scope)
	if in == nil && std != nil && c.lookupIn(std, ident, anyName) != nil {
		d.Helpf("did you mean 'std::%s'?", ident)
		return
	}
	if header := headerOf(ident); header != "" && (in == nil || in == std) {
		d.Helpf("add '#include <%s>'", header)
		return
	}
	if near := nearest(ident, c.visibleNames(in)); near != "" {
		d.Helpf("did you mean '%s'?", near)
	}
}

// headerOf names the header for the names that are most often used without it.
func headerOf(ident string) string {
	for _, entry := range [...]struct{ header, names string }{
		{"iostream", "cout cerr cin endl"}, {"vector", "vector"}, {"string", "string to_string"},
		{"iomanip", "setw setprecision setfill"}, {"algorithm", "sort fill generate max_element min_element"},
		{"numeric", "accumulate iota"}, {"chrono", "chrono"}, {"random", "mt19937 random_device"},
		{"assert.h", "assert"}, {"float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX"}, {"limits", "numeric_limits"},
		{"cuda_fp16.h", "half __half half2 __half2"}, {"curand_kernel.h", "curandState curand_init"},
		{"cooperative_groups.h", "cooperative_groups"},
	} {
		if slices.Contains(strings.Fields(entry.names), ident) {
			return entry.header
		}
	}
	return ""
}

// visibleNames lists the names in a scope or, if that is nil, those visible from here, nearest first.
func (c *checker) visibleNames(in *scope) []string {
	if in != nil {
		return in.allNames()
	}
	var names []string
	for s := c.scope; s != nil; s = s.parent {
		names = append(names, s.allNames()...)
	}
	return names
}

// nearest returns the first of the names that are fewest slips of the hand away from ident, or "".
func nearest(ident string, names []string) string {
	best, limit := "", (len(ident)+2)/3
	if len(ident) < 3 {
		limit = 0
	}
	for _, name := range names {
		if name == ident || len(name) > len(ident)+limit || len(ident) > len(name)+limit {
			continue
		}
		if distance := editDistance(strings.ToLower(ident), strings.ToLower(name)); distance <= limit {
			best, limit = name, distance-1
		}
	}
	return best
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(row[j], old[j+1], old[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// noMember is undeclared for object.name. Its suggestion includes the object, if that is a plain name.
func (c *checker) noMember(e *syntax.Member, in *scope) *diag.Diagnostic {
	d := c.undeclared(e.Name.Ident, e.Pos, in)
	object, named := e.X.(*syntax.Name)
	if near := nearest(e.Name.Ident, in.allNames()); named && !e.Arrow && near != "" && d != errReported {
		d.Helpf("did you mean '%v.%s'?", object, near)
	}
	return d
}
