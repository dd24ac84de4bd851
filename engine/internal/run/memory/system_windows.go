package memory

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

// mappedBytes is out of reach: every region is on Go's heap.
const mappedBytes = math.MaxInt64

// obtain returns n zeros.
func obtain(n int64) []byte { return make([]byte, n) }

func release([]byte) {}

// hostBytes returns the machine's memory.
func hostBytes() int64 {
	// The layout is that of MEMORYSTATUSEX.
	var status struct {
		length, _     uint32
		totalPhysical uint64
		_             [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status)))
	return int64(status.totalPhysical)
}
