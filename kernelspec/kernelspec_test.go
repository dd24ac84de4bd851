package kernelspec

import (
	"bytes"
	"encoding/json"
	"errors"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestDataDir(t *testing.T) {
	for _, test := range []struct {
		where            Location
		system, variable string
		want             string
	}{
		{Location{}, "linux", "", "home/.local/share/jupyter"},
		{Location{}, "linux", "XDG_DATA_HOME", "set/jupyter"},
		{Location{}, "darwin", "XDG_DATA_HOME", "home/Library/Jupyter"},
		{Location{}, "darwin", "JUPYTER_DATA_DIR", "set"},
		{Location{}, "windows", "APPDATA", "set/jupyter"},
		{Location{}, "windows", "", "home/.jupyter/data"},
		{Location{Prefix: "opt"}, "linux", "JUPYTER_DATA_DIR", "opt/share/jupyter"},
		{Location{SysPrefix: true}, "windows", "CONDA_PREFIX", "set/share/jupyter"},
	} {
		t.Setenv("HOME", "home")
		t.Setenv("USERPROFILE", "home")
		for _, name := range []string{"XDG_DATA_HOME", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "APPDATA", "VIRTUAL_ENV", "CONDA_PREFIX"} {
			t.Setenv(name, "")
		}
		if test.variable != "" {
			t.Setenv(test.variable, "set")
		}
		if got := filepath.ToSlash(must(test.where.dataDir(test.system))); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestInstallTwiceAndUninstall(t *testing.T) {
	where := Location{Prefix: filepath.Join(t.TempDir(), "a prefix")}
	dir := must(Install(where, "/old"))
	path := filepath.Join(dir, specFile)
	if err := os.WriteFile(path, []byte(`{"argv": ["/old", "kernel", "--threads=1", "{connection_file}"], "env": {"GOMAXPROCS": "2"}}`), 0o644); err != nil {
		t.Fatal(err)
	}
	must(Install(where, `/new "place"`))

	var spec struct {
		Argv []string
		Env  map[string]string
	}
	err := json.Unmarshal(must(os.ReadFile(path)), &spec)
	if err != nil || !slices.Equal(spec.Argv, []string{`/new "place"`, "kernel", "--threads=1", "{connection_file}"}) || spec.Env["GOMAXPROCS"] != "2" {
		t.Errorf("kernel.json holds %+v, %v", spec, err)
	}
	if logo := must(png.Decode(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "logo-64x64.png")))))); logo.Bounds().Dx() != 64 {
		t.Errorf("the logo covers %v", logo.Bounds())
	}
	must(Uninstall(where))
	if _, err := Uninstall(where); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("uninstalling again: %v", err)
	}
}
