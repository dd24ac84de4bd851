package library

import (
	_ "embed"
	"fmt"
	"go/token"
	"strconv"
	"strings"
	"sync"
)

// reviewText says what the verdicts mean.
//
//go:embed reviewed.txt
var reviewText string

// A treatment is how a function is called.
type treatment string

const (
	harmless treatment = "harmless"
	watched  treatment = "watched"
	uses     treatment = "uses"
	appends  treatment = "appends"
	prints   treatment = "prints"
	priced   treatment = "priced"
	replaced treatment = "replaced"
	refused  treatment = "refused"
)

// A verdict is the review of one name.
type verdict struct {
	treatment treatment
	factor    float64
	reason    string
}

// A Name is that of something in a compiled package. A method has a Type.
type Name struct{ Path, Type, Member string }

func (n Name) String() string {
	if n.Type == "" {
		return n.Path + "." + n.Member
	}
	return n.Path + "." + n.Type + "." + n.Member
}

// others is the member that stands for those of a package or a type that are not given.
const others = "*"

// A review is reviewed.txt. The methods of hidden types have no Path.
type review struct {
	packages map[string]bool
	verdicts map[Name]verdict
}

var reviewed = sync.OnceValue(func() review {
	r := review{map[string]bool{}, map[Name]verdict{}}
	var paths, types []string
	for line := range strings.Lines(reviewText) {
		keyword, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		v := verdict{treatment: treatment(keyword)}
		switch v.treatment {
		case "", "#":
			continue
		case "package":
			paths, types = strings.Fields(rest), []string{""}
			for _, path := range paths {
				r.packages[path] = true
			}
			continue
		case "hidden":
			paths, types = []string{""}, []string{""}
		case "type":
			types = strings.Fields(rest)
			continue
		case refused:
			v.reason, rest, _ = strings.Cut(rest[1:], `"`)
		case uses, appends, priced:
			var factor string
			factor, rest, _ = strings.Cut(rest, " ")
			v.factor, _ = strconv.ParseFloat(factor, 64)
		default:
		}
		for member := range strings.FieldsSeq(rest) {
			for _, path := range paths {
				for _, t := range types {
					r.verdicts[Name{path, t, member}] = v
				}
			}
		}
	}
	return r
})

// of returns the verdict on a function or a method, if it has one.
func (r review) of(name Name) (verdict, bool) {
	if name.Type != "" && (!token.IsExported(name.Type) || !r.packages[name.Path]) {
		name = Name{Member: name.Member}
	}
	for _, name := range []Name{name, {name.Path, name.Type, others}} {
		if v, ok := r.verdicts[name]; ok {
			return v, true
		}
	}
	v := r.verdicts[Name{Path: name.Path, Member: name.Type}] // A refused type has no methods.
	return v, v.treatment == refused
}

func (v verdict) refusal(name fmt.Stringer) error {
	return fmt.Errorf("%s is not available in a cell: %s", name, v.reason)
}

// advice says what to do without a package, by its path or the first part of that.
var advice = map[string]string{
	"archive":       "unpack files on a line that starts with !",
	"flag":          "a cell has no command line; set variables instead",
	"html/template": "a template's calls and recursion would have no guard; use fmt.Sprintf or strings.NewReplacer",
	"text/template": "a template's calls and recursion would have no guard; use fmt.Sprintf or strings.NewReplacer, or a macro and -D for a kernel",
	"log/slog":      "use log or fmt",
	"net":           "fetch files on a line that starts with !, as in !curl -O URL",
	"os/exec":       "run programs on a line that starts with !",
	"testing":       "it needs go test; time code with time.Since, and check buffers with Expect",
	"unsafe":        "a buffer's Bytes gives its size, and math.Float32bits the bits of a number",
}

func unavailable(path string) error {
	first, _, _ := strings.Cut(path, "/")
	if strings.Contains(first, ".") {
		return fmt.Errorf("cannot import %q: cells are interpreted, and have only the standard library and gpu; "+
			"for other modules, write a Go program that imports warpbook/script/gpu", path)
	}
	help := advice[path]
	if help == "" {
		help = advice[first]
	}
	if help == "" {
		help = "a cell has " + strings.Join(Paths(), ", ")
	}
	return fmt.Errorf("the package %q is not available in a cell: %s", path, help)
}
