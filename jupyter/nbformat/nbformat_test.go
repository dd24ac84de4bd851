package nbformat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"warpbook/jupyter"
)

func read(t *testing.T, path string) (*Notebook, string) {
	t.Helper()
	notebook, err := ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return notebook, string(text)
}

// The files in testdata were written, and validated, by Python's nbformat.
func TestFilesAreWrittenAsTheyWereRead(t *testing.T) {
	for _, name := range []string{"before.ipynb", "after.ipynb"} {
		notebook, want := read(t, filepath.Join("testdata", name))
		path := filepath.Join(t.TempDir(), name)
		if err := notebook.WriteFile(path); err != nil {
			t.Fatal(err)
		}
		if _, got := read(t, path); got != want {
			t.Error(cmp.Diff(want, got))
		}
	}
}

// lineHandler obeys one command a line.
type lineHandler struct{ jupyter.Handler }

func (lineHandler) Execute(ctx context.Context, cell jupyter.Cell, out jupyter.Output) error {
	for line := range strings.SplitSeq(cell.Code, "\n") {
		switch command, text, _ := strings.Cut(line, " "); command {
		case "print":
			fmt.Fprintln(out.Stdout(), text)
		case "update":
			out.UpdateDisplay("id", jupyter.Data{Text: text})
		case "result":
			out.Result(jupyter.Data{Text: text, HTML: "<b>" + text + "</b>"})
		case "input":
			_, err := out.Input(ctx)
			return err
		default:
			return errors.New(line)
		}
	}
	return nil
}

func TestRunRecordsOutputs(t *testing.T) {
	_, want := read(t, "testdata/after.ipynb")
	for _, echo := range []*recorder{nil, (&recording{displays: map[string]*jupyter.Data{}}).start(&Cell{})} {
		notebook, _ := read(t, "testdata/before.ipynb")
		var out jupyter.Output
		if echo != nil {
			out = echo
		}
		if err := notebook.Run(t.Context(), lineHandler{}, out); err == nil || err.Error() != "In[4]: Error: boom" {
			t.Errorf("error = %v", err)
		}
		if diff := cmp.Diff(want, string(notebook.Marshal())); diff != "" {
			t.Error(diff)
		}
		if echo != nil && len(echo.items) != 3 {
			t.Errorf("the echo has %d items, want the text, display and result", len(echo.items))
		}
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\n,":                           "line 3",
		`{}`:                               "no nbformat",
		`{"nbformat": 3}`:                  "format 3",
		`{"nbformat": 4, "cells": [null]}`: "list of cells",
		"\uFEFF" + `{"nbformat": 4, "cells": [{}]}`: "cell_type",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"nbformat": 4, "cells": [{"cell_type": "code", "source": "a\nb", "outputs": [{"text": ["x"]}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if notebook, err := Parse(text); err == nil {
			if again, err := Parse(notebook.Marshal()); err != nil || len(again.Cells) != len(notebook.Cells) {
				t.Errorf("what was written does not read back: %v", err)
			}
		}
	})
}
