package native

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Tiers lists those that this processor can run, the fastest first.
func Tiers() (tiers []Tier) {
	// Every processor with these also has F16C and LZCNT.
	if x := &cpu.X86; x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT {
		tiers = append(tiers, Tier{"avx2", 32})
	}
	return tiers
}

// enter calls generated code with a context.
//
//go:noescape
func enter(code uintptr, context unsafe.Pointer)
