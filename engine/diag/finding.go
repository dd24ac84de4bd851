package diag

import (
	"fmt"

	"warpbook/engine/source"
)

// Kinds of finding, with Uninitialized.
const (
	OutOfBounds    Kind = "out-of-bounds"
	Misaligned     Kind = "misaligned"
	InvalidPointer Kind = "invalid-pointer"
	Race           Kind = "race"
	Barrier        Kind = "barrier"
	Assert         Kind = "assert"
	Launch         Kind = "launch"
	Memcpy         Kind = "memcpy"
	StackOverflow  Kind = "stack-overflow"
)

// Finding is a bug seen while a program ran. All threads that make one mistake
// share one finding.
type Finding struct {
	Kind Kind
	Pos  source.Pos
	// Other is the second side of a race, or where an unset value came from.
	Other source.Pos
	// Kernel is empty for a finding in host code.
	Kernel string
	// Message names the variable or buffer, the thread and the block.
	Message string
	Notes   []Note
	// Help is the usual cure.
	Help string
	// Count is how many times the mistake was seen.
	Count int64
	// Uncounted says that it was not looked for to the end, so that Count is too low.
	Uncounted bool
	// Trap and Division tell a trap instruction and a division by zero from a failed assertion, which is of the same Kind.
	Trap, Division bool
}

// Fatal reports whether a finding of this kind aborts its launch.
func (f *Finding) Fatal() bool { return f.Kind != Race && f.Kind != Uninitialized }

func (f *Finding) Error() string { return fmt.Sprintf("%v: %s: %s", f.Pos, f.Kind, f.Message) }
