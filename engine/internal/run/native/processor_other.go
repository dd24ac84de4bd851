//go:build !amd64

package native

import "unsafe"

// processorTiers lists those that this processor can run, of which there are none.
func processorTiers() []Tier { return nil }

func enter(uintptr, unsafe.Pointer) { panic("native: no tier runs on this processor") }
