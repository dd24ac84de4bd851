package script

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	launchSyntax = regexp.MustCompile(`(?s)^(.+?)\s*<<<(.*)>>>\s*\((.*)\)\s*;?\s*(//[^\n]*)?$`)
	cudaSpelling = regexp.MustCompile(`\bdim3\(|\b\d+\.\d*(e[-+]?\d+)?f\b|\b(nullptr|NULL)\b|\bsizeof\(\s*([a-z0-9_ ]+?)\s*\)`)
	floatLiteral = regexp.MustCompile(`^\s*-?\d+\.\d*(e[-+]?\d+)?f\s*$`)
	sizes        = map[string]string{
		"char": "1", "bool": "1", "short": "2", "half": "2", "int": "4", "unsigned": "4", "unsigned int": "4", "float": "4",
		"long": "8", "long long": "8", "size_t": "8", "double": "8", "float2": "8", "float4": "16", "float32": "4", "float64": "8", "int32": "4",
	}
)

// inGo respells the parts of an operand that are written as in CUDA.
func inGo(operand string) string {
	respelt := cudaSpelling.ReplaceAllStringFunc(operand, func(text string) string {
		switch match := cudaSpelling.FindStringSubmatch(text); {
		case text == "dim3(":
			return "gpu.Dim("
		case match[2] != "":
			return "nil"
		case sizes[match[3]] != "":
			return fmt.Sprintf("%-*s", len(text), sizes[match[3]])
		case match[3] != "":
			return text
		default:
			return strings.TrimSuffix(text, "f") + " "
		}
	})
	if floatLiteral.MatchString(operand) { // A template can tell.
		return "float32(" + strings.TrimSpace(respelt) + ")"
	}
	return respelt
}

// operands splits the part's arguments from start to end at their outermost
// commas, as Go whose errors keep their places in the cell.
func (p part) operands(start, end int) []string {
	var list []string
	first, depth, quoted := start, 0, false
	line, column := advance(p.line, p.column, p.arguments[:start])
	for i, r := range p.arguments[start:end] + "," {
		switch {
		case r == '"' || r == '`':
			quoted = !quoted
		case quoted && start+i < end:
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == ',' && depth == 0 || start+i == end:
			list = append(list, fmt.Sprintf("/*line :%d:%d*/", line, column)+inGo(p.arguments[first:start+i]))
			line, column = advance(line, column, p.arguments[first:start+i]+",")
			first = start + i + 1
		}
	}
	return list
}

// advance returns the place after text, which starts at line and column.
func advance(line, column int, text string) (int, int) {
	if newline := strings.LastIndexByte(text, '\n'); newline >= 0 {
		return line + strings.Count(text, "\n"), len(text) - newline
	}
	return line, column + len(text)
}

// launch runs %launch as a call of gpu.Launch.
func (c *cell) launch(p part) error {
	at := launchSyntax.FindStringSubmatchIndex(p.arguments)
	if at == nil {
		return p.misuse("this is not a launch: its grid and block go between <<< and >>>")
	}
	config := p.operands(at[4], at[5])
	if len(config) == 4 && strings.HasSuffix(strings.Join(strings.Fields(config[3]), ""), "*/0") { // the default stream
		config = config[:3]
	}
	if len(config) == 3 {
		config[2] = "gpu.Shared(" + config[2] + ")"
	} else if len(config) != 2 {
		return p.misuse("a launch takes a grid, a block and perhaps bytes of shared memory")
	}
	code := fmt.Sprintf("gpu.Launch(%q, %s)", p.arguments[at[2]:at[3]], strings.Join(append(config, p.operands(at[6], at[7])...), ","))
	return c.runGo(strings.Repeat("\n", p.line-1)+code, false)
}
