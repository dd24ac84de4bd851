// Package atomicfile writes files so that a failure leaves the older one whole.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"
)

// Write replaces the file at path, or the one that it links to, with what fill
// writes. The file keeps its permissions.
func Write(path string, fill func(io.Writer) error) error {
	err := replace(path, fill)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // which does not name the draft
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return nil
}

func replace(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() { // such as /dev/stdout, which must not be replaced
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(fill(file), file.Close())
	}
	mode := fs.FileMode(0o666)
	if exists {
		mode = old.Mode()
	}
	draft, err := os.OpenFile(path+"."+uuid.NewString()[:8], os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if exists {
		_ = draft.Chmod(mode) // It restores what the umask took, where there are permissions.
	}
	if err = cmp.Or(fill(draft), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // The first error says more.
	}
	return err
}
