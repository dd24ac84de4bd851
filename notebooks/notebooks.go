// Package notebooks holds the course: short notebooks, shipped with their outputs.
//
// After a change to the compiler or the timing model, refresh the outputs with
//
//	go test ./notebooks -update
package notebooks

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// First names the notebook that a reader starts with.
const First = "01-first-kernel.ipynb"

//go:embed *.ipynb
var course embed.FS

// Copy writes the course into dir, and returns the paths that it wrote. It
// leaves alone any file that is there already, which may hold a reader's work.
func Copy(dir string) (written []string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := course.ReadDir(".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if err := create(path); err == nil {
			written = append(written, path)
		} else if !errors.Is(err, fs.ErrExist) {
			return written, err
		}
	}
	return written, nil
}

func create(path string) error {
	text, err := course.ReadFile(filepath.Base(path))
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
