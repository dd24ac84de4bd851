package diag

import "warpbook/engine/source"

// Topic is the kind of decision that a Remark explains.
type Topic string

// The decisions that the compiler explains.
const (
	Inlining  Topic = "inlining"
	Unrolling Topic = "unrolling"
	Branch    Topic = "branch"
	Placement Topic = "placement" // a variable went to registers, to local memory, or away
	Spilling  Topic = "spilling"
)

// Remark records one decision of the optimiser or back end, with its reason.
type Remark struct {
	Topic Topic
	Pos   source.Pos
	// Subject is the variable or function concerned, if there is one.
	Subject string
	// Message gives the decision and its reason in one sentence.
	Message string
	// Help says what to try, when the decision costs something.
	Help string
	// Notes point at the cause, such as the line with a run-time index.
	Notes []Note
}
