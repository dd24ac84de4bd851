package script

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/jupyter"
	"warpbook/script/gocell"
	"warpbook/script/gpu"
)

func flagNames(*Notebook) []string     { return engine.FlagNames() }
func deviceNames(*Notebook) []string   { return devices.Names() }
func kernelNames(n *Notebook) []string { return n.session.KernelNames() }
func irWords(n *Notebook) []string {
	return slices.Concat(kernelNames(n), engine.Passes(), []string{"--after"})
}
func checkWords(*Notebook) []string { return strings.Fields("all bounds --timing --sample on off") }

func occupancyWords(n *Notebook) []string {
	return append(kernelNames(n), "--block", "--registers", "--shared")
}

func isArgumentRune(r rune) bool { return gocell.IsNameRune(r) || r == '%' || r == '-' }

// wordAt returns the bounds of the run of accepted characters around the cursor.
func wordAt(code string, cursor int, accept func(rune) bool) (start, end int) {
	return len(strings.TrimRightFunc(code[:cursor], accept)), len(code) - len(strings.TrimLeftFunc(code[cursor:], accept))
}

// A place says what kind of text the cursor is in.
type place struct {
	part
	lineSoFar string
	// goStart is the offset from which the text is Go, or -1.
	goStart int
}

func locate(code string, cursor int) place {
	at := place{lineSoFar: code[strings.LastIndexByte(code[:cursor], '\n')+1 : cursor], goStart: -1}
	// The letter makes a part of a line that is still empty, or only "%".
	parts := split(code[:cursor] + "x")
	at.part = parts[len(parts)-1]
	if at.magic == "" {
		at.goStart = cursor + 1 - len(at.body)
	} else if i := strings.LastIndex(code[:cursor], "<<<"); at.magic == "%launch" && strings.Contains(at.arguments, "<<<") {
		at.goStart = max(i+len("<<<"), strings.LastIndex(code[:cursor], ">>>(")+len(">>>("))
	}
	return at
}

// Complete lists what could be typed at the cursor.
func (n *Notebook) Complete(code string, cursor int) jupyter.Completion {
	at := locate(code, cursor)
	start, _ := wordAt(code, cursor, isArgumentRune)
	var choices []string
	switch m := findMagic(at.magic); {
	case strings.HasPrefix(code[start:], "%") && strings.TrimSpace(at.lineSoFar) == code[start:cursor]:
		choices = magicNames(n)
	case at.goStart >= 0 && strings.Count(at.lineSoFar, `"`)%2 == 1:
		choices = slices.Concat(kernelNames(n), deviceNames(n), []string{"device", "flags", "maxrregcount"})
	case at.goStart >= 0:
		names, offset := n.goCells.Complete(code[at.goStart:cursor], cursor-at.goStart)
		return jupyter.Completion{Matches: names, Start: at.goStart + offset, End: cursor}
	case at.body != "":
		start, _ = wordAt(code, cursor, gocell.IsNameRune)
		choices = strings.FieldsFunc(code[:start]+" "+code[cursor:], func(r rune) bool { return !gocell.IsNameRune(r) })
		if before := code[:start]; strings.HasSuffix(before, "Idx.") || strings.HasSuffix(before, "Dim.") {
			choices = []string{"x", "y", "z"}
		} else if !strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "->") {
			choices = slices.Concat(choices, slices.Collect(maps.Keys(engine.Builtins(at.magic == "%%opencl"))), kernelNames(n))
		}
	case slices.Contains([]string{"!", "%load", "%save", "%cd", "%%writefile"}, at.magic):
		start, _ = wordAt(code, cursor, func(r rune) bool { return !unicode.IsSpace(r) && r != '!' })
		choices = paths(code[start:cursor])
	case m != nil && m.completes != nil:
		choices = m.completes(n)
	}
	choices = slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, code[start:cursor]) })
	slices.Sort(choices)
	return jupyter.Completion{Matches: slices.Compact(choices), Start: start, End: cursor}
}

// paths lists the folder that a half-typed path is in.
func paths(typed string) (list []string) {
	dir, _ := filepath.Split(typed)
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // What cannot be listed offers nothing.
	for _, entry := range entries {
		list = append(list, dir+entry.Name())
	}
	return list
}

// Inspect documents the magic, kernel, built-in or Go name at the cursor.
func (n *Notebook) Inspect(code string, cursor int) jupyter.Data {
	at := locate(code, cursor)
	start, end := wordAt(code, cursor, gocell.IsNameRune)
	word := code[start:end]
	if slices.Contains(kernelNames(n), word) {
		return jupyter.Data{Text: n.session.Signature(word)}
	}
	if at.goStart >= 0 {
		symbol, _ := n.goCells.Describe(code[at.goStart:], cursor-at.goStart)
		if text := gpuHelp(symbol.Name); symbol.Package == gpu.Path && text != "" {
			return jupyter.Data{Text: text}
		}
		return jupyter.Data{Text: symbol.Declaration}
	}
	if at.body != "" {
		builtins := engine.Builtins(at.magic == "%%opencl")
		start, end = wordAt(code, gocell.OpenCall(code[:cursor]), gocell.IsNameRune)
		return jupyter.Data{Text: cmp.Or(builtins[word], builtins[code[start:end]])}
	}
	start, end = wordAt(code, cursor, isArgumentRune)
	if text := magicHelp(code[start:end]); text != "" {
		return jupyter.Data{Text: text}
	}
	return jupyter.Data{Text: magicHelp(strings.Fields(at.lineSoFar + " " + at.magic)[0])}
}

// IsComplete tells a console whether to run code, or to ask for another line.
// A cell magic ends with an empty line.
func (n *Notebook) IsComplete(code string) bool {
	parts := split(code)
	if len(parts) == 0 {
		return true
	}
	switch last := parts[len(parts)-1]; last.magic {
	case "":
		return !gocell.Unfinished(last.body)
	case "%launch":
		return !gocell.Unfinished(last.arguments)
	default:
		return !strings.HasPrefix(last.magic, "%%") || strings.HasSuffix(strings.TrimRight(code, " \t"), "\n\n")
	}
}
