package native

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// processorTiers lists those that this processor can run, the fastest first.
func processorTiers() (tiers []Tier) {
	// Every processor with these also has F16C and LZCNT.
	x := &cpu.X86
	if !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT {
		return nil
	}
	if x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL {
		tiers = append(tiers, Tier{"avx512", 64})
	}
	return append(tiers, Tier{"avx2", 32})
}

// enter calls generated code with a context.
//
//go:noescape
func enter(code uintptr, context unsafe.Pointer)
