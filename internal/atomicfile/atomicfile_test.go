package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsLinksAndSurvivesFailure(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(file, nil, 0o600), os.Chmod(file, 0o666), os.Symlink(file, link)); err != nil {
		t.Skip("there are no links:", err)
	}
	write := func(text string, failure error) error {
		return Write(link, func(w io.Writer) error { io.WriteString(w, text); return failure })
	}
	if first, second := write("kept", nil), write("lost", io.ErrShortWrite); first != nil || !errors.Is(second, io.ErrShortWrite) {
		t.Fatal(first, second)
	}
	if info, err := os.Stat(file); err != nil || info.Mode() != 0o666 {
		t.Errorf("the file lost its permissions: %v, %v", info, err)
	}
	text, _ := os.ReadFile(file)
	if entries, _ := os.ReadDir(dir); string(text) != "kept" || len(entries) != 2 {
		t.Errorf("the file holds %q, among %v", text, entries)
	}
}
