package memory

import (
	"os"
	"path"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

func preferHugePages(data []byte) { _ = unix.Madvise(data, unix.MADV_HUGEPAGE) }

// hostBytes returns the least of the machine's memory and the limits on this process.
var hostBytes = sync.OnceValue(func() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // It fails only on a bad pointer.
	least := info.Totalram * uint64(info.Unit)
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil {
		least = min(least, limit.Cur/2)
	}
	for _, file := range limitFiles() {
		text, _ := os.ReadFile(file)
		if n, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 63); err == nil {
			least = min(least, n)
		}
	}
	return int64(least)
})

// limitFiles lists where either version of control groups may limit this process.
func limitFiles() (files []string) {
	groups, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, group, _ := strings.Cut(strings.TrimSpace(line), ":/")
		for group = path.Clean("/" + group); ; group = path.Dir(group) {
			files = append(files, path.Join("/sys/fs/cgroup", group, "memory.max"),
				path.Join("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"))
			if group == "/" {
				break
			}
		}
	}
	return files
}
