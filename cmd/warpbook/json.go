package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// jsonPath finds the value of --json without kong, because the report is
// written even when the rest of the command line is wrong.
func jsonPath(words []string) string {
	for i, word := range words {
		if path, ok := strings.CutPrefix(word, "--json="); ok {
			return path
		}
		if word == "--json" && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
			return words[i+1]
		}
	}
	return ""
}

var sourceExtensions = []string{".cu", ".cuh", ".cl", ".c", ".cc", ".cpp", ".h", ".hpp", ".go", ".ipynb", ".toml"}

// checkJSONPath catches `--json a.cu`, where the report's name was forgotten
// and the program would be overwritten.
func checkJSONPath(path string) error {
	if slices.Contains(sourceExtensions, extension(path)) {
		return fmt.Errorf("--json names the report to write, and would overwrite %s", path)
	}
	return nil
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }
