// Package corpus reads the test cases in testdata/corpus, with the answers that
// nvcc and a real GPU gave for them. Only tests import it.
package corpus

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"warpbook/engine/profile"
	"warpbook/engine/source"
)

// Case is a source file and what is known of it.
type Case struct {
	Name   string       `json:"-"`
	File   *source.File `json:"-"`
	Stdout string       `json:"stdout"`
	Status int          `json:"exit_code"`
	// Ptxas holds the figures of `ptxas -v`, by the flags of the build.
	Ptxas    map[string][]Resources `json:"ptxas"`
	Launches []Launch               `json:"launches"`
	// Marks holds the "// expect:" comments, of which any one must be met.
	Marks []Mark `json:"-"`
}

// Resources is what ptxas reported for a kernel.
type Resources struct {
	Name            string `json:"name"`
	Symbol          string `json:"symbol"`
	Registers       int    `json:"registers"`
	StackFrameBytes int    `json:"stack_frame_bytes"`
	SpillStoreBytes int    `json:"spill_store_bytes"`
	SharedBytes     int    `json:"shared_bytes"`
}

// Launch is what Nsight Compute measured of a launch.
type Launch struct {
	Name         string  `json:"name"`
	Microseconds float64 `json:"microseconds"`
	profile.Counters
}

// Mark is an expected finding or diagnostic, such as "race" or "warning shadow".
type Mark struct {
	Line int
	Kind string
}

// Scored reports whether a kernel is one that its case is about.
func Scored(kernel string) bool {
	return !strings.HasPrefix(kernel, "setup_") && !strings.HasPrefix(kernel, "check_")
}

// Load returns the cases of one folder of the corpus, such as "programs".
func Load(tb testing.TB, folder string) []*Case {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(moduleRoot(tb), "testdata", "corpus", folder, "*.cu"))
	if err != nil || paths == nil {
		tb.Fatalf("the corpus has no cases in %s: %v", folder, err)
	}
	var cases []*Case
	for _, path := range paths {
		c, err := read(path)
		if err != nil {
			tb.Fatalf("%s: %v", path, err)
		}
		cases = append(cases, c)
	}
	return cases
}

func moduleRoot(tb testing.TB) string {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatalf("no go.mod lies above the test: %v", err)
	return ""
}

// NewCase returns a case with the marks of its file, and no answers.
func NewCase(name string, file *source.File) *Case {
	c := &Case{Name: name, File: file}
	for i, line := range strings.Split(file.Text, "\n") {
		if _, kind, marked := strings.Cut(line, "// expect:"); marked {
			c.Marks = append(c.Marks, Mark{i + 1, strings.TrimSpace(kind)})
		}
	}
	return c
}

func read(path string) (*Case, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(path, ".cu")
	c := NewCase(filepath.Base(stem), source.NewFile(path, string(text)))
	answers, err := os.ReadFile(stem + ".json")
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	return c, json.Unmarshal(answers, c)
}

var fraction = regexp.MustCompile(`[-+]?(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?`)

// SameOutput compares what two runs printed. Numbers with a decimal point match
// to 0.1% or one unit in the last printed place, and the words between exactly.
func SameOutput(got, want string) bool {
	sameWords := func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
	return slices.EqualFunc(fraction.Split(got, -1), fraction.Split(want, -1), sameWords) &&
		slices.EqualFunc(fraction.FindAllString(got, -1), fraction.FindAllString(want, -1), sameNumber)
}

func sameNumber(got, want string) bool {
	// The pattern admits only numbers, and those out of range become infinities.
	a, _ := strconv.ParseFloat(got, 64)
	b, _ := strconv.ParseFloat(want, 64)
	tolerance := 1e-3 * max(math.Abs(a), math.Abs(b))
	if _, digits, _ := strings.Cut(want, "."); !strings.ContainsAny(digits, "eE") {
		tolerance = max(tolerance, 1.01*math.Pow10(-len(digits)))
	}
	return a == b || math.Abs(a-b) <= tolerance
}
