//go:build !amd64

package trace

func leaders(offsets, tags *Offsets, base, shift, mask uint32) uint32 {
	return plainLeaders(offsets, tags, base, shift, mask)
}

func busiest(offsets *Offsets, base, shift, last, mask uint32) uint32 {
	return plainBusiest(offsets, base, shift, last, mask)
}
