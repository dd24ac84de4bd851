// Package passtest runs the tests of passes that are files of input and expected
// output. Only tests import it.
//
// A file's comment says what it shows, and its last line holds settings, such as the
// name of a pass. Its first section is IR. The others are expected, and -update rewrites them.
package passtest

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"warpbook/engine/internal/base/ir"
)

var update = flag.Bool("update", false, "rewrite the expected output of the files in testdata")

// Settings are the words of a comment's last line.
type Settings []string

// Number returns what follows a prefix, such as "sm_", in some word, or else a fallback.
func (s Settings) Number(prefix string, fallback int) int {
	for _, word := range s {
		if n, err := strconv.Atoi(strings.TrimPrefix(word, prefix)); err == nil && strings.HasPrefix(word, prefix) {
			return n
		}
	}
	return fallback
}

// Has reports whether a word is among the settings.
func (s Settings) Has(word string) bool { return slices.Contains(s, word) }

// Run compares what transform makes of each file of testdata with that file's later sections.
func Run(t *testing.T, transform func(*testing.T, *ir.Module, Settings) []txtar.File) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if paths == nil {
		t.Fatal("testdata has no cases:", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			m, err := ir.Parse(string(archive.Files[0].Data))
			if err != nil {
				t.Fatal(err)
			}
			want, comment := string(txtar.Format(archive)), strings.TrimSpace(string(archive.Comment))
			archive.Files = append(archive.Files[:1], transform(t, m, strings.Fields(comment[strings.LastIndex(comment, "\n")+1:]))...)
			if got := txtar.Format(archive); *update {
				if err := os.WriteFile(path, got, 0o600); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(want, string(got)); diff != "" {
				t.Errorf("(-want +got; -update accepts it)\n%s", diff)
			}
		})
	}
}
