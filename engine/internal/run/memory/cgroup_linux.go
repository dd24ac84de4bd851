package memory

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A cgroupVersion names the files of one version of Linux's control groups.
type cgroupVersion struct{ mount, limitFile, usageFile, statPrefix string }

var cgroupVersions = []cgroupVersion{
	{"sys/fs/cgroup", "memory.max", "memory.current", ""},
	{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"},
}

// A controlGroup is a set of processes that share a limit on memory.
type controlGroup struct {
	cgroupVersion
	dir        string
	limitBytes int64
}

// findGroups returns those of this process's group, and the ones above it, that have a limit.
func findGroups(root fs.FS) (groups []controlGroup) {
	const unlimited = 1 << 60 // Version 1 writes none as nearly 2⁶³.
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		_, name, _ := strings.Cut(strings.TrimSpace(line), ":/")
		for name = path.Clean("/" + name); ; name = path.Dir(name) {
			for _, version := range cgroupVersions {
				dir := path.Join(version.mount, name)
				limit, ok := number(root, path.Join(dir, version.limitFile))
				if group := (controlGroup{version, dir, limit}); ok && limit < unlimited && !slices.Contains(groups, group) {
					groups = append(groups, group)
				}
			}
			if name == "/" {
				break
			}
		}
	}
	return groups
}

// number reads a file that holds one.
func number(root fs.FS, file string) (int64, bool) {
	text, _ := fs.ReadFile(root, file)
	n, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return n, err == nil
}

// sum adds up the named figures in a file whose lines each give a name and a figure.
func sum(root fs.FS, file string, names ...string) (total int64) {
	text, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 && slices.Contains(names, words[0]) {
			n, _ := strconv.ParseInt(words[1], 10, 64)
			total += n
		}
	}
	return total
}
