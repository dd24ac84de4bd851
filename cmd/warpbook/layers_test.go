package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers gives what each part of the project may import besides itself. A
// package belongs to the first part that is a prefix of its path.
var layers = []struct{ part, imports string }{
	{"internal", ""},
	{"jupyter", "internal"},
	{"kernelspec", ""},
	{"devices", ""},
	{"notebooks", ""},
	{"engine/source", ""},
	{"engine/ctype", ""},
	{"engine/diag", "engine/source"},
	{"engine/profile", plainData},
	{"engine/internal/base", plainData},
	{"engine/internal/front", plainData + " engine/internal/base internal"},
	{"engine/internal/back", plainData + " engine/internal/base"},
	{"engine/internal/run", plainData + " engine/internal/base engine/internal/back/mir"},
	{"engine", "devices internal/spell"},
	{"report", plainData},
	{"script", "devices engine internal jupyter report"},
	{"cmd", "devices engine jupyter kernelspec notebooks report script"},
	{"bench", "devices engine report script"},
}

const plainData = "devices engine/source engine/ctype engine/diag engine/profile"

func TestImportsPointOneWay(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "warpbook/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		within := func(path, part string) bool { return strings.HasPrefix(path+"/", "warpbook/"+part+"/") }
		i := slices.IndexFunc(layers, func(l struct{ part, imports string }) bool { return within(paths[0], l.part) })
		if i < 0 {
			t.Errorf("%s is in no layer", paths[0])
			continue
		}
		allowed := append(strings.Fields(layers[i].imports), layers[i].part)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, "warpbook/") && !slices.ContainsFunc(allowed, func(part string) bool { return within(imported, part) }) {
				t.Errorf("%s must not import %s", paths[0], imported)
			}
		}
	}
}
