//go:build linux || darwin

package memory

import "golang.org/x/sys/unix"

// mappedBytes is the size from which a region is mapped rather than left to
// Go's collector, which would let as much garbage again build up beside it.
const mappedBytes = 1 << 20

// obtain returns n zeros.
func obtain(n int64) []byte {
	if n >= mappedBytes {
		if data, err := unix.Mmap(-1, 0, int(n), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON); err == nil {
			preferHugePages(data)
			return data
		}
	}
	return make([]byte, n)
}

func release(data []byte) {
	if len(data) >= mappedBytes {
		_ = unix.Munmap(data) // It declines what it did not map, which the collector frees.
	}
}
