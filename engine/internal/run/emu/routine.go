package emu

import (
	"slices"
	"sync"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
)

// Routine is a function decoded for execution.
type Routine struct {
	Func *ir.Func
	// Order lists the blocks as they are run. The first has the number FirstBlock.
	Order      []*ir.Block
	FirstBlock int
	// Sequences holds the values of each, but for its phis, as they are run.
	Sequences [][]*ir.Value
	// Loops says that it has any.
	Loops bool
	// Locals follows Func.Locals. A frame takes FrameBytes of each thread's local
	// memory, right after its caller's, and its IDs follow its caller's too.
	Locals     []Window
	FrameBytes int64

	number int
	code   []instr
	starts []int32 // by block ID
	places []int32 // by value ID
	params []slot
	// localAddresses holds the slot for each local's address, or the spare one.
	localAddresses []slot
	lives          []life
	joins          func() *analysis.Tree
	// stakes holds, for host code, how far it depends on each parameter being set.
	stakes []stake
	// template is a fresh frame's registers.
	template []uint64
}

// kind selects an instruction's case in the executors' loops.
type kind uint8

const (
	kindOther  kind = iota
	kindEnter       // begins a block of device code
	kindScalar      // arithmetic, once for the warp
	kindVector      // arithmetic, for each lane
	kindCostly      // likewise, and it may take a hundred times as long
	kindMove        // an extract
	kindLoad
	kindStore
	kindJump
	kindBranch
	kindCall
	kindReturn
)

// instr is one value of the IR, with the places of its operands.
type instr struct {
	kind kind
	loop laneLoop
	// masked says that lanes which are not running may still need the result's slot.
	masked bool
	// judged marks a host read whose value is sure to matter.
	judged bool
	// polls marks an atomic whose result is used, as one that a loop waits on is.
	polls   bool
	result  slot
	a, b, c slot
	compute arith.Func
	// Operation is the value's, kept at hand.
	ir.Operation
	*ir.Value
	args   []slot
	edges  []edge
	callee *Routine
	site   uint32
	// block is the place of the value's block in Order, and index its own among the phis and then the sequence.
	block, index int32
}

// edge is a transfer of control, with the assignments of its target's phis.
type edge struct {
	to    int32
	moves []move
	// tangled says that a move reads what an earlier one writes.
	tangled bool
}

type move struct{ to, from slot }

func decode(f *ir.Func, host bool, leaf func(*ir.Value) uint64) *Routine {
	loops := analysis.Loops(f)
	r := &Routine{Func: f, Order: loops.Order, Loops: len(loops.Loops) > 0, starts: make([]int32, f.NumBlocks()), places: make([]int32, f.NumValues())}
	r.joins = sync.OnceValue(func() *analysis.Tree { return analysis.PostDominators(f) })
	for _, v := range f.Locals {
		offset := ir.AlignUp(r.FrameBytes, max(v.Align, wordBytes))
		r.Locals, r.FrameBytes = append(r.Locals, Window{v, offset, v.Size}), offset+v.Size
	}
	r.FrameBytes = ir.AlignUp(r.FrameBytes, 2*wordBytes)

	uniform, sequence := func(*ir.Value) bool { return true }, func(b *ir.Block) []*ir.Value { return b.Values[len(b.Phis()):] }
	if !host {
		uniform = analysis.Uniform(f, nil).Value
		sequence = newSequencer(f, uniform).sequence
	}
	r.code = make([]instr, 0, f.NumValues()/2)
	for place, b := range r.Order {
		r.starts[b.ID] = int32(len(r.code))
		phis, values := len(b.Phis()), sequence(b)
		if r.Sequences = append(r.Sequences, values); !host {
			r.code = append(r.code, instr{kind: kindEnter, Operation: values[0].Operation, Value: values[0], block: int32(place), index: int32(phis)})
		}
		for i, v := range values {
			r.places[v.ID] = int32(len(r.code))
			r.code = append(r.code, instr{Operation: v.Operation, Value: v, block: int32(place), index: int32(phis + i)})
		}
	}

	slots := assignSlots(r, loops, uniform, leaf)
	for pc := range r.code {
		if in := &r.code[pc]; in.kind != kindEnter {
			r.complete(in, slots, host)
		}
	}
	return r
}

func (r *Routine) complete(in *instr, slots *slotTable, host bool) {
	args := make([]slot, len(in.Args))
	for i, arg := range in.Args {
		args[i] = slots.of(arg)
	}
	in.masked = slots.masked[in.ID]
	in.bind(slots.of(in.Value), args)
	switch op := in.Op; {
	case op.Is(ir.Arithmetic):
		in.kind, in.compute, in.loop = kindVector, arith.Of(in.Value), loopFor(in.Value)
		switch {
		case host && op.Divides():
			in.kind = kindOther
		case in.result.uniform():
			in.kind = kindScalar
		case op == ir.OpMath, op >= ir.OpFAdd && op <= ir.OpSqrt && in.Rounding != ir.RoundNearest:
			in.kind = kindCostly
		}
	case op == ir.OpExtract:
		in.kind, in.a = kindMove, in.a.element(int(in.Imm))
	case op == ir.OpLoad:
		in.kind = kindLoad
	case op == ir.OpStore:
		in.kind = kindStore
	case op == ir.OpJump:
		in.kind = kindJump
	case op == ir.OpBranch:
		in.kind = kindBranch
	case op == ir.OpCall, op == ir.OpCallIndirect:
		in.kind = kindCall
	case op == ir.OpReturn:
		in.kind = kindReturn
	case op.Is(ir.Atomic):
		in.compute, in.polls = atomicUpdate(in.Value), slots.used[in.ID]
	}
	if in.Op.Is(ir.Ends) {
		for _, to := range in.Block.Succs {
			in.edges = append(in.edges, r.edge(in.Block, to, slots))
		}
	}
}

func (in *instr) bind(result slot, args []slot) {
	var first [3]slot
	copy(first[:], args)
	in.result, in.args, in.a, in.b, in.c = result, args, first[0], first[1], first[2]
}

func (r *Routine) edge(from, to *ir.Block, slots *slotTable) edge {
	e, phis := edge{to: r.starts[to.ID]}, to.Phis()
	if len(phis) == 0 {
		return e
	}
	position, written := slices.Index(to.Preds, from), map[slot]bool{}
	for _, phi := range phis {
		if m := (move{slots.of(phi), slots.of(phi.Args[position])}); m.to != m.from {
			e.moves, e.tangled = append(e.moves, m), e.tangled || written[m.from]
			written[m.to] = true
		}
	}
	return e
}

// find returns the instruction of a value that is not a phi.
func (r *Routine) find(v *ir.Value) *instr { return &r.code[r.places[v.ID]] }
