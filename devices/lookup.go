package devices

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed boards/*.toml
var boardFiles embed.FS

var boardNames = []string{
	"8800gtx", "gtx280", "gtx480", "gtx580", "gtx550ti", "k80", "gtx1080",
	"v100", "t4", "a100", "rtx3090", "rtx4090", "h100",
}

var parsedBoards sync.Map // name → *Device

// board parses a built-in file on first use, since most runs need only one.
func board(name string) *Device {
	d, ok := parsedBoards.Load(name)
	if !ok {
		parsed, err := parse(name, boardText(name), Documented)
		if err != nil {
			panic(fmt.Sprintf("built-in device %s: %v", name, err))
		}
		d, _ = parsedBoards.LoadOrStore(name, parsed)
	}
	return d.(*Device)
}

func boardText(name string) string {
	text, err := boardFiles.ReadFile("boards/" + name + ".toml")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Default returns the H100.
func Default() *Device { return board("h100") }

// Names lists the built-in devices, oldest first.
func Names() []string { return slices.Clone(boardNames) }

// All returns the built-in devices, oldest first.
func All() []*Device {
	all := make([]*Device, len(boardNames))
	for i, name := range boardNames {
		all[i] = board(name)
	}
	return all
}

// Lookup returns the device that a user names: a built-in one ("rtx3090" or
// "RTX 3090"), an architecture ("sm_86"), or the path of a .toml file.
func Lookup(name string) (*Device, error) {
	switch {
	case strings.EqualFold(filepath.Ext(name), ".toml"):
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("device file: %w", err)
		}
		return Parse(name, string(text))
	case archPattern.MatchString(name):
		return ForArch(name)
	}
	name, err := boardName(name)
	if err != nil {
		return nil, fmt.Errorf("%w, or the path of a .toml file", err)
	}
	return board(name), nil
}

func boardName(typed string) (string, error) {
	name := strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(typed))
	if !slices.Contains(boardNames, name) {
		return "", fmt.Errorf("unknown device %q: use one of %s", typed, strings.Join(boardNames, ", "))
	}
	return name, nil
}

var archPattern = regexp.MustCompile(`^(?:sm|compute)_(\d{2,3})[af]?$`)

// ForArch returns the device for a value of nvcc's -arch, such as "sm_80": the
// board of the lowest compute capability that can run such code.
func ForArch(arch string) (*Device, error) {
	match := archPattern.FindStringSubmatch(arch)
	if match == nil {
		return nil, fmt.Errorf("%q is not an architecture such as sm_80", arch)
	}
	number, _ := strconv.Atoi(match[1]) // the pattern admits only digits
	if number == 20 {
		return board("gtx580"), nil // the later of the two boards of this capability
	}
	for _, name := range boardNames {
		if d := board(name); int(d.Capability) >= number {
			return d, nil
		}
	}
	return nil, fmt.Errorf("no built-in device runs %s: the newest is %s (%s)", arch, Default().Name, Default().Capability.Arch())
}
