//go:build !linux

package memory

// unclaimedBytes leaves other processes out of account, since the system pages them out.
func unclaimedBytes() int64 { return hostBytes() }
