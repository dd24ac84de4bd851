package timing

import (
	"warpbook/devices"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// A program is a kernel and its callees as the hardware's instructions, one op each.
type program struct {
	device *devices.Device
	pipes
	ops []op
	// origins holds the value that each op serves, or nil.
	origins []*ir.Value
	// blocks is in the order of ops.
	blocks  []*block
	blockOf map[*ir.Block]*block
	sites   []site
	siteOf  map[*ir.Value]int32
	// lines has a position on each source line that has code.
	lines     []source.Pos
	registers int
	loops     bool
	bypassL1  bool
	// stepEffort guesses the effort of replaying a block that runs.
	stepEffort float64
	// clock is the cost of each value to a lone warp, if the code reads the clock.
	clock map[*ir.Value]int64
	// replays holds some earlier ones by their digests.
	replays map[uint64]*replay
}

type op struct {
	uses [3]register
	// The op writes defs registers from def.
	def  register
	defs uint8
	pipe mir.Pipe
	kind opKind
	// slots is how many turns of its pipe the op takes.
	slots uint8
	// lag is how late uses[0] reaches the op, and crowded says that it reads three registers.
	lag        lag
	crowded    bool
	line, site int32
}

// register indexes a warp's scoreboard.
type register uint16

const (
	// noRegister is always ready.
	noRegister register = iota
	// chain links the ops of one operation.
	chain
	firstPredicate
	firstUniform = firstPredicate + 16
	firstGeneral = firstUniform + 64
)

type opKind uint8

const (
	computes opKind = iota
	// skips is a branch within an operation, past the code for its rare cases.
	skips
	accesses
	shuffles
	meets
	fences
	sleeps
)

// A block is the ops of a basic block.
type block struct {
	ir         *ir.Block
	start, end int32
	// after holds, for each value, the op that follows it.
	after []int32
	flops []flops
	// steps is how many a path records for one run of the block.
	steps int
	// arm is the block that runs under this one's predicate, in place of a
	// branch, and guard is the block that an arm belongs to.
	arm, guard *block
}

type flops struct {
	line           int32
	single, double int64
}

// A site is an operation that accesses memory.
type site struct {
	value *ir.Value
	line  int32
	// combined marks an atomic that one lane performs for its whole warp.
	combined bool
}

// span returns the ops of Values[from:to].
func (b *block) span(from, to int32) span {
	if from == 0 {
		return span{b.start, b.after[to-1]}
	}
	return span{b.after[from-1], b.after[to-1]}
}
