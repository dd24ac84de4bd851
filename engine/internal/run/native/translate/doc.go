// Package translate turns kernels and host functions into lir.
//
// A warp's code works on all its lanes at once, under a mask, and mirrors package
// emu step for step. It holds only the common path of each operation. For anything
// else it exits to Go, which either runs that one operation and resumes it, or
// reads the warps' values and lets emu finish the block.
//
// One translator goes through the blocks in order, from the outside in:
//
//	kernel.go, host.go        a warp's coroutine; a host function
//	translate.go              the translator, and one inlined call
//	control.go, edge.go       blocks and loops; lanes and their values on the way between
//	indirect.go, spin.go      calls through pointers; loops that may wait for other threads
//	operation.go              one value: its common path, its second chance, and its exit
//
// The operations:
//
//	arithmetic.go             on scalars where the shape allows, and otherwise by these four:
//	integer.go, compare.go, float.go, nan.go
//	device.go, meet.go        what a thread asks of the machine; barriers, shuffles and votes
//	clock.go, fill.go         clock(); clearing local arrays
//	access.go, atomic.go      loads and stores; atomics
//
// An access is first located, which is the only way to a real address, and then made on a target:
//
//	window.go, locate.go      the region that it lies in; the check that it does
//	stretch.go, butterfly.go  lanes at known distances; the same, permuted
//	spots.go, apart.go        lanes anywhere in one region; in several
//	quad.go                   four words of each lane at once
//	tally.go, log.go          counting it in line; writing its event
//
// All of these emit through form.go (how a value is held), scalar.go, vector.go and lanes.go.
// What code and Go share is in layout.go: code stops by exit.go, and Go reads it by inspect.go.
package translate
