package memory

import (
	"testing"
	"testing/fstest"
)

func TestContainerLimits(t *testing.T) {
	for name, files := range map[string][]string{
		"version 2, limited above":            {"0::/hub/user\n", "hub/user/memory.max", "max\n", "hub/memory.max", "4096\n"},
		"version 2, in its own namespace":     {"0::/\n", "memory.max", "4096\n"},
		"version 1":                           {"5:cpu:/\n4:memory:/a\n", "memory/a/memory.limit_in_bytes", "4096\n", "memory/memory.limit_in_bytes", "9223372036854771712\n"},
		"version 1, mounted at its own group": {"4:memory:/docker/1f\n", "memory/memory.limit_in_bytes", "4096\n"},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(files[0])}}
		for i := 1; i < len(files); i += 2 {
			root["sys/fs/cgroup/"+files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
		}
		if got := findGroups(root); len(got) != 1 || got[0].limitBytes != 4096 {
			t.Errorf("%s: the limited groups are %v", name, got)
		}
	}
}

func TestNeighboursCountAndCachesDoNot(t *testing.T) {
	const ownBytes = 2 << 10
	for want, files := range map[int64]map[string]string{
		1100 << 10:        {},
		9000 - 7000 + 500: {"memory.max": "9000", "memory.current": "7000", "memory.stat": "anon 6000\nactive_file 200\ninactive_file 300\n"},
		9000 - 7000 + 40: {
			"memory/memory.limit_in_bytes": "9000", "memory/memory.usage_in_bytes": "7000", "memory/memory.stat": "active_file 1\ntotal_active_file 40\n",
		},
	} {
		root := fstest.MapFS{
			"proc/self/cgroup": {Data: []byte("0::/user\n")},
			"proc/self/status": {Data: []byte("RssAnon:\t 2 kB\nRssFile:\t 9 kB\n")},
			"proc/meminfo":     {Data: []byte("MemTotal: 8000 kB\nMemAvailable: 1000 kB\nSwapFree: 100 kB\n")},
		}
		for name, text := range files {
			root["sys/fs/cgroup/"+name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := measureUnclaimed(root, findGroups(root)); got != want+ownBytes {
			t.Errorf("%v: %d bytes are unclaimed, want %d", files, got, want+ownBytes)
		}
	}
}
