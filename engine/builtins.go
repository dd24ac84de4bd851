package engine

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

// Builtins maps the names that need no #include to their declarations, one a
// line. The map must not be changed.
func Builtins(openCL bool) map[string]string {
	if openCL {
		return openCLBuiltins()
	}
	return cudaBuiltins()
}

var (
	cudaBuiltins = sync.OnceValue(func() map[string]string {
		return outline(token.CUDA, headers.CUDAPrelude, "__global__ __device__ __host__ __shared__ __constant__ __managed__ "+
			"__restrict__ __launch_bounds__ __maxnreg__ __noinline__ __forceinline__")
	})
	openCLBuiltins = sync.OnceValue(func() map[string]string {
		return outline(token.OpenCL, headers.OpenCLPrelude, "__kernel __global __local __constant __private")
	})

	// These read an outline, in which every token is followed by a space.
	decoration   = regexp.MustCompile(`\[ \[ .*?\] \] |extern "C" (\{ )?|\b(inline|extern) `)
	declaredName = regexp.MustCompile(`^(?:template < .*? > )?(?:(?:struct|enum|class|using) (\w+) (?:[:=].*)?$|[^(=]*?(\w+) (?:[(=]|$))`)
	tidy         = strings.NewReplacer(" ( ", "(", " (", "(", " )", ")", " ,", ",", " *", "*", " &", "&", " < ", "<", " >", ">", " :: ", "::")
)

// outline lists what a header declares outside any braces, and enumerators.
func outline(language token.Language, header, keywords string) map[string]string {
	file, _ := headers.Open(header)
	declared := map[string]string{}
	for keyword := range strings.FieldsSeq(keywords) {
		declared[keyword] = keyword
	}
	text, depth, previous := "", 0, ""
	for _, t := range preprocess.New(language).Run(context.Background(), file, &diag.List{}) {
		opens := t.Text == "{" && previous != `"C"`
		switch {
		case depth == 1 && strings.HasPrefix(text, "enum ") && (previous == "{" || previous == ",") && t.Text != "}":
			declared[t.Text] = "a value of " + text
		case depth == 0 && (opens || t.Text == ";"):
			text = decoration.ReplaceAllString(text, "")
			if match := declaredName.FindStringSubmatch(text); match != nil {
				name, line := match[1]+match[2], strings.TrimSpace(tidy.Replace(text))
				if lines := strings.Split(declared[name], "\n"); name != "operator" && !slices.Contains(lines, line) {
					declared[name] = strings.TrimPrefix(declared[name]+"\n"+line, "\n")
				}
			}
		case depth == 0:
			text += t.Text + " "
		}
		if opens {
			depth++
		} else if t.Text == "}" {
			depth = max(depth-1, 0)
		}
		if previous = t.Text; depth == 0 && (t.Text == "}" || t.Text == ";") {
			text = ""
		}
	}
	return declared
}
