package trace

import (
	"hash/maphash"
	"math/bits"
	"unsafe"
)

// Mix hashes two words.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}

// Digest adds the path to a hash. It tells paths apart only while the code that they run through is kept.
func (b *Block) Digest(h *maphash.Hash) {
	for i := range b.Warps {
		w := &b.Warps[i]
		maphash.WriteComparable(h, [...]int64{b.Index, w.Omitted, int64(len(w.Steps)), int64(len(w.Accesses))})
		_, _ = h.Write(bytesOf(w.Steps)) // A hash takes anything.
		_, _ = h.Write(bytesOf(w.Accesses))
		_, _ = h.Write(bytesOf(w.offsets))
	}
}

// bytesOf returns the memory of some values, which must have no padding.
func bytesOf[T Event | Step | Access | int64](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}
