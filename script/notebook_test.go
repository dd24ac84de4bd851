package script

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"warpbook/engine"
	"warpbook/jupyter"
)

// A user runs cells, and is the jupyter.Output that records their plain text.
type user struct {
	*Notebook
	t     testing.TB
	count int
	typed []string // answers to requests for input

	mu      sync.Mutex
	seen    strings.Builder
	updates []string
	updated func() // if set, is called after each update
}

func newUser(t testing.TB) *user {
	u := &user{Notebook: New(Options{Version: "test", Build: engine.Options{Verify: true}}), t: t}
	t.Cleanup(func() {
		if err := u.Close(); err != nil {
			t.Error(err)
		}
	})
	return u
}

func (u *user) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.seen.Write(p)
}

func (u *user) Stdout() io.Writer         { return u }
func (u *user) Stderr() io.Writer         { return u }
func (u *user) Display(data jupyter.Data) { fmt.Fprintln(u, data.Text) }
func (u *user) Result(data jupyter.Data)  { u.Display(data) }

func (u *user) UpdateDisplay(_ string, data jupyter.Data) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.updates = append(u.updates, data.Text); u.updated != nil {
		u.updated()
	}
}

func (u *user) Input(context.Context) (line string, err error) {
	if len(u.typed) == 0 {
		return "", jupyter.ErrNoInput
	}
	line, u.typed = u.typed[0], u.typed[1:]
	return line, nil
}

// try runs a cell, and returns all that it left on the screen.
func (u *user) try(ctx context.Context, id, code string) (shown string, failed bool) {
	u.count++
	u.seen.Reset()
	u.updates = nil
	err := u.Execute(ctx, jupyter.Cell{Code: code, Count: u.count, ID: id}, u)
	if len(u.updates) > 0 {
		fmt.Fprintln(u, u.updates[len(u.updates)-1])
	}
	if err != nil {
		fmt.Fprintln(u, strings.Join(jupyter.AsError(err).Traceback, "\n"))
	}
	return u.seen.String(), err != nil
}

func (u *user) run(code string) string {
	u.t.Helper()
	shown, failed := u.try(u.t.Context(), "", code)
	if failed {
		u.t.Fatalf("%s\nfailed with:\n%s", code, shown)
	}
	return shown
}

// says reports whether shown holds text, in which … stands for any part of a
// line, and a space for any run of white space.
func says(shown, text string) bool {
	return regexp.MustCompile(strings.NewReplacer("…", ".*", " ", `\s+`).Replace(regexp.QuoteMeta(text))).MatchString(shown)
}

// TestSessions plays each archive in testdata. Its files are cells, named by
// their IDs. A line that starts with one of these is not part of the cell:
//
//	=> TEXT   the cell shows the text
//	!> TEXT   the cell fails, and shows the text
//	/> TEXT   the cell does not show the text
//	<= TEXT   the user types the text, when asked for input
func TestSessions(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no sessions:", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			hideToolkit(t)
			u := newUser(t)
			for _, cell := range archive.Files {
				u.play(cell)
			}
		})
	}
}

// hideToolkit leaves on the PATH only what the sessions use, so that no real nvcc is found.
func hideToolkit(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"sh", "grep", "head", "tr"} {
		path, err := exec.LookPath(name)
		if err == nil {
			err = os.Symlink(path, filepath.Join(dir, name))
		}
		if err != nil {
			t.Skip("the sessions need a Unix shell:", err)
		}
	}
	t.Setenv("PATH", dir)
}

var mark = regexp.MustCompile(`(?m)^(=>|!>|/>|<=) (.*)\n`)

func (u *user) play(cell txtar.File) {
	marks, shouldFail := mark.FindAllStringSubmatch(string(cell.Data), -1), false
	for _, m := range marks {
		if shouldFail = shouldFail || m[1] == "!>"; m[1] == "<=" {
			u.typed = append(u.typed, m[2])
		}
	}
	shown, failed := u.try(u.t.Context(), cell.Name, mark.ReplaceAllString(string(cell.Data), ""))
	u.t.Logf("-- %s --\n%s", cell.Name, shown)
	if failed != shouldFail {
		u.t.Errorf("%s: failed is %t", cell.Name, failed)
	}
	for _, m := range marks {
		if m[1] != "<=" && says(shown, m[2]) == (m[1] == "/>") {
			u.t.Errorf("%s: it is not so that %s %s", cell.Name, m[1], m[2])
		}
	}
}

func TestPastedTextIsAsGoodAsClean(t *testing.T) {
	cells := []string{kernelExample + "\n%why scale\n", goExample, "%device t4\n%launch scale<<<1, 32>>>(2,\n\tx, 32)\nx.At(1)\n"}
	clean, pasted := newUser(t), newUser(t)
	for _, cell := range cells {
		want := clean.run(cell)
		if got := pasted.run("\ufeff" + strings.ReplaceAll(cell, "\n", " \r\n")); got != want {
			t.Errorf("with a byte-order mark, trailing spaces and CRLF, a cell shows\n%s\nand not\n%s", got, want)
		}
	}
}
