// Package kernelspec registers the warpbook kernel where Jupyter looks for it.
package kernelspec

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Name is the kernel's name in notebooks and on Jupyter's command lines.
const Name = "warpbook"

const specFile = "kernel.json"

// labExtension highlights CUDA cells in JupyterLab.
//
//go:embed labextension
var labExtension embed.FS

// extensionDir returns where JupyterLab looks for the extension, given the kernel's folder.
func extensionDir(kernelDir string) string {
	return filepath.Join(kernelDir, "..", "..", "labextensions", Name)
}

func installExtension(dir string) error {
	files, err := fs.Sub(labExtension, "labextension")
	if err = cmp.Or(err, os.RemoveAll(dir)); err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

// A Location says who gets the kernel. The zero value is the current user.
type Location struct {
	// Prefix is the root of an installation, such as /usr/local.
	Prefix string
	// SysPrefix chooses the active Python or conda environment.
	SysPrefix bool
}

// Dir returns the folder that holds the kernel's description.
func (l Location) Dir() (string, error) {
	data, err := l.dataDir(runtime.GOOS)
	if err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(data, "kernels", Name))
}

func (l Location) dataDir(system string) (string, error) {
	prefix := l.Prefix
	if l.SysPrefix {
		if prefix != "" {
			return "", errors.New("choose either --prefix or --sys-prefix")
		}
		var err error
		if prefix, err = activePrefix(); err != nil {
			return "", err
		}
	}
	if prefix != "" {
		return filepath.Join(prefix, "share", "jupyter"), nil
	}
	return userDataDir(system)
}

// userDataDir follows jupyter_core.paths.jupyter_data_dir.
func userDataDir(system string) (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	switch system {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), nil
	case "windows":
		if appData := os.Getenv("APPDATA"); appData != "" {
			return filepath.Join(appData, "jupyter"), nil
		}
		return filepath.Join(cmp.Or(os.Getenv("JUPYTER_CONFIG_DIR"), filepath.Join(home, ".jupyter")), "data"), nil
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), nil
}

// Install registers executable, an absolute path, as the kernel, and returns
// the folder that it wrote. Jupyter will run `executable kernel CONNECTION_FILE`.
// Settings that were added to an earlier kernel.json, such as env and options, are kept.
func Install(where Location, executable string) (string, error) {
	dir, err := where.Dir()
	if err != nil {
		return "", err
	}
	spec, err := describe(dir, executable)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	files := logos()
	files[specFile] = spec
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return "", err
		}
	}
	return dir, installExtension(extensionDir(dir))
}

func describe(dir, executable string) ([]byte, error) {
	// A message interrupts on every system; a signal does not on Windows.
	spec := map[string]any{"display_name": "warpbook (CUDA, Go)", "language": "go", "interrupt_mode": "message"}
	argv := []string{executable, "kernel", "{connection_file}"}
	if text, err := os.ReadFile(filepath.Join(dir, specFile)); err == nil {
		var settings map[string]json.RawMessage
		_ = json.Unmarshal(text, &settings) // installing repairs a damaged file
		for name, value := range settings {
			spec[name] = value
		}
		var earlier []string
		if json.Unmarshal(settings["argv"], &earlier) == nil && len(earlier) > len(argv) && earlier[1] == argv[1] {
			argv = append(argv[:1], earlier[1:]...)
		}
	}
	spec["argv"] = argv
	text, err := json.MarshalIndent(spec, "", "  ")
	return append(text, '\n'), err
}

// Uninstall removes what Install wrote, and returns the folder that held it.
// The error is fs.ErrNotExist if the kernel is not registered there.
func Uninstall(where Location) (string, error) {
	dir, err := where.Dir()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return dir, fmt.Errorf("no kernel is registered in %s: %w", dir, fs.ErrNotExist)
	}
	return dir, errors.Join(os.RemoveAll(dir), os.RemoveAll(extensionDir(dir)))
}
