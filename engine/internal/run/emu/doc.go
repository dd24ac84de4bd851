// Package emu executes the IR in plain Go. It runs everywhere, and defines what
// generated code must do. docs/execution.md tells the whole story.
//
// Code is decoded once:
//
//	image.go, kernel.go      addresses for a module; a kernel with all that it calls
//	routine.go               one function as instructions
//	sequence.go, slots.go    their order, and their registers
//
// A launch is run at five levels, each of which gives turns to the next:
//
//	launch.go, arguments.go  what its workers share
//	queue.go, outcome.go     how they take blocks, and what they hand back
//	worker.go, park.go       one core's blocks, of which some may wait for others
//	block.go                 warps, and their barriers
//	strand.go, call.go       lanes under a mask, which part and meet again
//	meet.go                  lanes of one warp that wait for each other
//
// Each operation is defined in one place:
//
//	execute.go, lanes.go     the dispatch; loops over lanes for common arithmetic
//	access.go, target.go     loads, stores and copies; what an address lies in
//	atomic.go, print.go      atomics; printf
//	explain.go               the words of findings
//
// Others watch as it runs:
//
//	record.go                events for the counters and the search for races, and paths
//	audition.go, survey.go   the blocks that are spared that search; those that are compared with other streams
//	unset.go, ledger.go      marks on unset values, in registers and in memory
//	detour.go, guard.go      branches on them that are no mistake yet
//	garbage.go, grain.go     results of blank buffers; how finely bytes are told apart
//
// Host code has a loop of its own over the same instructions (host.go, hoststep.go,
// hostreads.go). Generated code leans on this package through seam.go and retrace.go.
package emu
