//go:build !amd64

package native

import "unsafe"

// Tiers lists those that this processor can run, of which there are none.
func Tiers() []Tier { return nil }

func enter(uintptr, unsafe.Pointer) { panic("native: no tier runs on this processor") }
