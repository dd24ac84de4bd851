package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/internal/spell"
	"warpbook/script/gocell"
)

// This file has the cures for the mistakes that newcomers make in a notebook.

const (
	launchHelp = "start the line with %launch"
	pythonHelp = "this kernel has no Python; %help shows what it has"
)

var bareLaunch = regexp.MustCompile(`^\s*[\w:]+(<.*>)?\s*<<<`)

// foreign lists what people paste into a Go cell, and the cure for each.
var foreign = []struct{ pattern, help string }{
	{`(?m)^\s*((__)?kernel\s+void\b)`, "add %%opencl as the first line of the cell"},
	{`(?m)^\s*(#\s*(include|define|pragma)\b|template\s*<|int\s+main\s*\(|(extern "C"\s+|static\s+)?__(global|device|constant)__\b)`,
		"add %%kernel as the first line of the cell"},
	{`(?m)^(import [\w.]+( as \w+)?\s*$|from [\w.]+ import |def \w+\(|for .* in .*:\s*$)`, pythonHelp},
}

// goCures holds a pattern for a Go error followed by its line, and help in which $1 is the pattern's.
var goCures = []struct{ pattern, help string }{
	{`\n\s*[\w:]+(<.*>)?\s*<<<`, launchHelp},
	{`^undefined: (exit|quit)\b`, "Ctrl-D leaves a console, and a notebook has Shut Down in its Kernel menu"},
	{`^undefined: (cuda[A-Z]\w+)`, "$1 belongs in a %%kernel cell with a main; Go has gpu.Alloc, gpu.Upload and a buffer's Read"},
	{`^undefined: float\n`, "C's float is float32"},
	{`^undefined: double\n`, "C's double is float64"},
	{`^expected 1 expression`, "to see several values, use fmt.Println or gpu.Show"},
	{`^expected .*\n\s*(const |unsigned )?(int|float|double|auto|size_t|dim3)[ *]+(\w+)`, "this is Go, in which a variable is declared as in $3 := 5, or var $3 float32"},
	{`^expected .*\n\s*for \(`, "Go's loops have no parentheses: for i := 0; i < n; i++ {"},
	{`^illegal character U\+0023`, "a comment starts with //"},
	{`^illegal rune literal`, `a string takes "double quotes"`},
	{`^in call to (gpu\.\w+), cannot infer T`, "give the type of the elements, as in $1[float32](n)"},
	{`^cannot index (\w+) .*gpu\.Buffer`, "a buffer is on the device: use $1.At(i) and $1.Set(i, value), or $1.Read() for a slice"},
	{`^cannot slice (\w+) .*gpu\.Buffer`, "use $1.Slice(start, end), or $1.Read() for a slice on the host"},
	{`^cannot range over (\w+) .*gpu\.Buffer`, "a buffer is on the device: range over $1.Read()"},
	{`^invalid argument: (\w+) .*gpu\.Buffer.* len\n`, "use $1.Len()"},
	{`^(cannot convert|invalid operation).*gpu\.Buffer.*\n.*\b(\w+) *\+`, "for a pointer into a buffer, use $2.Slice(start, end)"},
	{`^cannot use .* as \[\]any value in map literal`, `an axis is a list in braces, as in {"block": {64, 256}}, or {"block": {sizes}} for a slice`},
}

var (
	undefinedName = regexp.MustCompile(`^undefined: ([\w.]+)$`)
	hiddenPackage = regexp.MustCompile(`^(\w+)\.\w+ (undefined \(type|is not a type)`)
	mismatch      = regexp.MustCompile(`type (\S+)\) as (\S+) value`)
	misusedGPU    = regexp.MustCompile(`(?:argument|call) to gpu\.(\w+)`)
)

func (c *cell) goDiagnostics(list gocell.Errors) diag.List {
	var diagnostics diag.List
	text := c.file.Text
	for _, language := range foreign {
		if at := regexp.MustCompile(language.pattern).FindStringSubmatchIndex(text); at != nil && !strings.Contains(text, "%%") && !strings.Contains(text, "`") {
			diagnostics.Errorf(c.file.At(at[2]), "this is not Go, which a cell is unless it says otherwise").Help = language.help
			return diagnostics
		}
	}
	for _, e := range list {
		message, _, _ := strings.Cut(e.Message, " (declared at warpbook/")
		d := diagnostics.Errorf(c.position(e.Pos), "%s", message)
		d.Help = c.goCure(message, d.Pos.LineText())
	}
	return diagnostics
}

func (c *cell) goCure(message, line string) string {
	subject := message + "\n" + line
	for _, cure := range goCures {
		pattern := regexp.MustCompile(cure.pattern)
		if at := pattern.FindStringSubmatchIndex(subject); at != nil {
			return string(pattern.ExpandString(nil, cure.help, subject, at))
		}
	}
	if match := hiddenPackage.FindStringSubmatch(message); match != nil && c.goCells.ImplicitImport(match[1]) != "" {
		return fmt.Sprintf("your %s hides the package; import %q brings that back", match[1], c.goCells.ImplicitImport(match[1]))
	}
	if match := mismatch.FindStringSubmatch(message); match != nil && match[1] == match[2] {
		return match[1] + " has been declared twice; run again the cells that use the earlier one"
	}
	if match := misusedGPU.FindStringSubmatch(message); match != nil {
		declaration, _, _ := strings.Cut(gpuHelp(match[1]), "\n")
		return "see %help " + match[1] + ": " + declaration
	}
	match := undefinedName.FindStringSubmatch(message)
	if match == nil {
		return ""
	}
	if assigned, _, ok := strings.Cut(line, " = "); ok && slices.Contains(strings.Fields(strings.ReplaceAll(assigned, ",", " ")), match[1]) {
		return "declare a new variable with :="
	}
	if slices.Contains(c.session.KernelNames(), match[1]) {
		return `Go names a kernel by a string: "` + match[1] + `"`
	}
	qualifier := match[1][:strings.LastIndex(match[1], ".")+1]
	names, _ := c.goCells.Complete(qualifier, len(qualifier))
	if name := spell.Nearest(match[1][len(qualifier):], names); name != "" {
		return "did you mean " + qualifier + name + "?"
	}
	return ""
}

var goDeclaration = regexp.MustCompile(`^\s*\w+(, *\w+)* *:=`)

// buildDiagnostics adds the notebook's cures for a launch outside any function, and for Go.
func buildDiagnostics(list diag.List) diag.List {
	for _, d := range list {
		if strings.HasPrefix(d.Message, "expected a declaration") && bareLaunch.MatchString(d.Pos.LineText()) {
			d.Help = launchHelp
		} else if goDeclaration.MatchString(d.Pos.LineText()) {
			d.Help = "this looks like Go, which belongs in a cell of its own"
		}
	}
	return list
}

// magicCure says what to use in place of a magic that does not exist, such as one of IPython's.
func magicCure(magic string) string {
	switch name := strings.TrimLeft(magic, "%"); name {
	case "time", "timeit":
		return "a launch shows its modelled time, %%cuda -t gives a program's, and time.Since measures Go"
	case "ls", "pwd", "cat", "rm", "mv", "cp", "mkdir", "env":
		return "use !" + name
	case "pip", "conda", "python", "python3", "matplotlib":
		return pythonHelp
	}
	if near := spell.Nearest(magic, magicNames(nil)); near != "" {
		return "did you mean " + near + "?"
	}
	return "%help lists them"
}
