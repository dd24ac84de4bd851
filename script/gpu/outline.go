package gpu

import (
	"regexp"
	"strings"

	"warpbook/engine/source"
)

// This file has what must be known of C++ before it is compiled.

var (
	commentOrString = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"`)
	mainFunction    = regexp.MustCompile(`\bmain\s*\(`)
	// macroNumber matches a macro that is a number, and bodyStart a function's opening brace.
	macroNumber = regexp.MustCompile(`(?m)^(\s*#\s*define\s+\w+)\s+[-\d.][\w.]*\s*$`)
	bodyStart   = regexp.MustCompile(`\)\s*\{`)
	// lastingDirective matches one whose effect can outlast the function that it is in.
	lastingDirective = regexp.MustCompile(`#\s*(define|undef|include|if|el)`)
)

// HasMain reports whether text is a whole program.
func HasMain(text string) bool {
	return strings.Contains(text, "main") && mainFunction.MatchString(commentOrString.ReplaceAllString(text, " "))
}

// outline returns files without the bodies of their functions and the values of
// their numeric macros. Cells with one outline nearly always declare the same things,
// so the later is taken for an edit of the earlier if the client sends no IDs.
func outline(files []*source.File) string {
	var text strings.Builder
	for _, file := range files {
		rest := commentOrString.ReplaceAllStringFunc(file.Text, func(match string) string {
			if match[0] == '"' {
				return strings.NewReplacer("{", `\173`, "}", `\175`).Replace(match)
			}
			return " "
		})
		rest = macroNumber.ReplaceAllString(rest, "$1 0")
		for at := bodyStart.FindStringIndex(rest); at != nil; at = bodyStart.FindStringIndex(rest) {
			end := at[1] + bodyLength(rest[at[1]:])
			if body := rest[at[1]:end]; lastingDirective.MatchString(body) || strings.Contains(body, "'{'") || end == len(rest) {
				at[1] = end // It is kept.
			}
			text.WriteString(rest[:at[1]])
			rest = rest[end:]
		}
		text.WriteString(rest)
	}
	return text.String()
}

// bodyLength returns the offset of the first closing brace that has no opening one.
func bodyLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(text)
}
