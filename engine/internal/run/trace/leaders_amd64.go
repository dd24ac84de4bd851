package trace

import "golang.org/x/sys/cpu"

func leaders(offsets, tags *Offsets, base, shift, mask uint32) uint32 {
	if cpu.X86.HasAVX2 {
		return vectorLeaders(offsets, tags, base, shift, mask)
	}
	return plainLeaders(offsets, tags, base, shift, mask)
}

func busiest(offsets *Offsets, base, shift, last, mask uint32) uint32 {
	if cpu.X86.HasAVX2 {
		return vectorBusiest(offsets, base, shift, last, mask)
	}
	return plainBusiest(offsets, base, shift, last, mask)
}

//go:noescape
func vectorLeaders(offsets, tags *Offsets, base, shift, mask uint32) uint32

//go:noescape
func vectorBusiest(offsets *Offsets, base, shift, last, mask uint32) uint32
