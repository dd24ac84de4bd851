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
		if got := groupBytes(root); got != 4096 {
			t.Errorf("%s: the limit is %d", name, got)
		}
	}
}
