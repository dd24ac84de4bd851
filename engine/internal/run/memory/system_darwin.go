package memory

import "golang.org/x/sys/unix"

func preferHugePages([]byte) {}

// hostBytes returns the machine's memory.
func hostBytes() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return int64(bytes)
}
