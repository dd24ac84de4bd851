package kernelspec

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"
)

const pythonTimeout = 10 * time.Second

// activePrefix returns Python's sys.prefix: the activated environment or, as in
// a container that only sets PATH, the one that the first Python belongs to.
func activePrefix() (string, error) {
	if prefix := cmp.Or(os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")); prefix != "" {
		return prefix, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), pythonTimeout)
	defer cancel()
	for _, python := range []string{"python3", "python"} {
		if prefix, err := exec.CommandContext(ctx, python, "-X", "utf8", "-c", "import sys; print(sys.prefix)").Output(); err == nil {
			return strings.TrimRight(string(prefix), "\r\n"), nil
		}
	}
	return "", errors.New("--sys-prefix found no Python environment; activate one, or use --prefix")
}
