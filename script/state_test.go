package script

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// The session "data" saved this file. Every later warpbook must read it.
const firstVersion = "testdata/version1.wb"

func TestLoadsTheFirstVersion(t *testing.T) {
	u := newUser(t)
	u.run("%load " + firstVersion)
	got := u.run(`gpu.Launch("add", 1, 256, x, 256); fmt.Println(gpu.Device().Name, tail.At(0), ps.At(0).id, s.Rows()[1].Int("block"))`)
	if got != "t4 253 7 256\n" {
		t.Errorf("the file gives %s", got)
	}
}

func TestRefusedFileChangesNothing(t *testing.T) {
	saved, err := os.ReadFile(firstVersion)
	if err != nil {
		t.Fatal(err)
	}
	changed := func(at int, to byte) []byte { return slices.Replace(slices.Clone(saved), at, at+1, to) }
	u := newUser(t)
	u.run("x := 5")
	for want, data := range map[string][]byte{
		"has version 2 of the format": changed(1+len("warpbook session"), 2),
		"the file is damaged":         changed(len(saved)/2, saved[len(saved)/2]+1),
		"not a file that %save wrote": []byte("{}"),
	} {
		path := filepath.Join(t.TempDir(), "a file.wb")
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		if shown, failed := u.try(t.Context(), "", "%load "+path); !failed || !says(shown, want) {
			t.Errorf("loading shows %q, want %q", shown, want)
		}
		if got := u.run("fmt.Println(x, gpu.Device().Name)"); got != "5 h100\n" {
			t.Errorf("after %q, the notebook has %s", want, got)
		}
	}
}
