package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"sync"
	"time"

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
		const reservedBytes, fewestBytes = 2 << 30, 128 << 20 // Go reserves addresses that it never uses
		least = min(least, limit.Cur/2, max(limit.Cur, reservedBytes+fewestBytes)-reservedBytes)
	}
	if unix.Getrlimit(unix.RLIMIT_DATA, &limit) == nil {
		least = min(least, limit.Cur/5*2) // Go's heap stays charged at its peak, beside emulated memory.
	}
	for _, group := range limitedGroups() {
		least = min(least, uint64(group.limitBytes))
	}
	return int64(least)
})

var limitedGroups = sync.OnceValue(func() []controlGroup { return findGroups(os.DirFS("/")) })

var unclaimed struct {
	sync.Mutex
	bytes    int64
	measured time.Time
}

// unclaimedBytes returns what this process could come to hold before Linux kills one.
func unclaimedBytes() int64 {
	const freshFor = 50 * time.Millisecond
	unclaimed.Lock()
	defer unclaimed.Unlock()
	if time.Since(unclaimed.measured) > freshFor {
		unclaimed.bytes, unclaimed.measured = measureUnclaimed(os.DirFS("/"), limitedGroups()), time.Now()
	}
	return unclaimed.bytes
}

// measureUnclaimed counts cached files as free, since they give way.
func measureUnclaimed(root fs.FS, groups []controlGroup) int64 {
	free := int64(math.MaxInt64 / 2)
	if machine := sum(root, "proc/meminfo", "MemAvailable:", "SwapFree:"); machine > 0 {
		free = machine << 10
	}
	for _, g := range groups {
		used, _ := number(root, path.Join(g.dir, g.usageFile))
		cached := sum(root, path.Join(g.dir, "memory.stat"), g.statPrefix+"active_file", g.statPrefix+"inactive_file")
		free = min(free, g.limitBytes-used+cached)
	}
	return free + sum(root, "proc/self/status", "RssAnon:", "VmSwap:")<<10
}
