// Package outline lists the names that need no #include, for completion and help.
// It reads the tokens of the implicit header, since checking would skip most of them.
package outline

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/headers"
	"warpbook/engine/internal/front/preprocess"
	"warpbook/engine/internal/front/token"
)

// An Outline maps names to their declarations, one a line. It must not be changed.
type Outline map[string]string

// CUDA and OpenCL return the outlines of the two languages.
var (
	CUDA = sync.OnceValue(func() Outline {
		return read(token.CUDA, headers.CUDAPrelude, "__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__",
			"__restrict__", "__launch_bounds__", "__maxnreg__", "__noinline__", "__forceinline__")
	})
	OpenCL = sync.OnceValue(func() Outline {
		return read(token.OpenCL, headers.OpenCLPrelude, "__kernel", "__global", "__local", "__constant", "__private")
	})
)

// read takes what a header declares outside any braces, and enumerators.
func read(language token.Language, header string, keywords ...string) Outline {
	file, _ := headers.Open(header)
	o := Outline{}
	head, depth, previous := "", 0, ""
	for _, t := range preprocess.New(language).Run(context.Background(), file, &diag.List{}) {
		opens := t.Text == "{" && previous != `"C"`
		switch {
		case depth == 1 && strings.HasPrefix(head, "enum ") && (previous == "{" || previous == ",") && t.Text != "}":
			o[t.Text] = "a value of " + strings.TrimSpace(head)
		case depth == 0 && (opens || t.Text == ";"):
			o.declare(head, language)
		case depth == 0:
			head += t.Text + " "
		}
		if opens {
			depth++
		} else if t.Text == "}" {
			depth = max(depth-1, 0)
		}
		if previous = t.Text; depth == 0 && (t.Text == "}" || t.Text == ";") {
			head = ""
		}
	}
	for _, keyword := range keywords {
		o[keyword] = keyword
	}
	return o
}

// These read the head of a declaration, in which every token is followed by a space.
var (
	decoration   = regexp.MustCompile(`\[ \[ .*?\] \] |extern "C" (\{ )?|\b(inline|extern) |\balignas \( (?:[^()]|\([^()]*\))*\) `)
	declaredName = regexp.MustCompile(`^(?:template < .*? > )?(?:(?:struct|enum|class|using) (\w+) (?:[:=].*)?$|[^(=]*?(\w+) (?:[(=]|$))`)
	tidy         = strings.NewReplacer(" ( ", "(", " (", "(", " )", ")", " ,", ",", " *", "*", " &", "&", " < ", "<", " >", ">", " :: ", "::")
)

func (o Outline) declare(head string, language token.Language) {
	head = decoration.ReplaceAllString(head, "")
	match := declaredName.FindStringSubmatch(head)
	if match == nil {
		return
	}
	name, line := match[1]+match[2], strings.TrimSpace(tidy.Replace(head))
	if language == token.OpenCL {
		// There, two underscores mark the header's own helpers.
		if line = strings.Replace(line, "__device__ ", "", 1); strings.HasPrefix(name, "__") {
			return
		}
	}
	if name != "operator" && !slices.Contains(strings.Split(o[name], "\n"), line) {
		o[name] = strings.TrimPrefix(o[name]+"\n"+line, "\n")
	}
}
