package memory

import "golang.org/x/sys/unix"

func preferHugePages([]byte) {}

// unclaimedBytes leaves other processes out of account, since the system pages them out.
func unclaimedBytes() int64 { return hostBytes() }

// hostBytes returns the machine's memory.
func hostBytes() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return int64(bytes)
}
