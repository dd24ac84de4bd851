package analysis

import "warpbook/engine/internal/base/ir"

// Uniformity says which values a warp need hold only once.
//
// It assumes that the warp runs the earliest block, in the order of Loops, at
// which lanes wait. Lanes come to differ in three ways: an operation gives each
// its own result; they reach a phi by different edges; or they leave a loop in
// different iterations, and then use what it computed.
type Uniformity struct {
	loops     *Forest
	uses      *UseLists
	assume    func(*ir.Value) bool
	divergent []bool
	partial   []bool // by block ID
	uneven    map[*Loop]bool
	scattered map[*Loop]bool
	work      []*ir.Value

	label  []int32 // by place in the order: the path by which lanes get there, or 0
	labels int32
}

// Uniform analyses f. If assume is not nil, the values that it accepts are
// taken to be uniform: threadIdx.y, say, when blockDim.x is a multiple of 32.
func Uniform(f *ir.Func, assume func(*ir.Value) bool) *Uniformity {
	u := &Uniformity{
		loops: Loops(f), uses: Uses(f), assume: assume,
		divergent: make([]bool, f.NumValues()), partial: make([]bool, f.NumBlocks()),
		uneven: map[*Loop]bool{}, scattered: map[*Loop]bool{},
		label: make([]int32, len(f.Blocks)),
	}
	if !f.Kernel {
		for _, p := range f.Params {
			u.mark(p.Value)
		}
	}
	for v := range f.Values {
		if differsByLane(f, v) {
			u.mark(v)
		}
	}
	for len(u.work) > 0 {
		v := u.work[len(u.work)-1]
		u.work = u.work[:len(u.work)-1]
		if v.Op == ir.OpBranch && u.loops.Index(v.Block) >= 0 {
			u.part(v.Block)
		}
		for _, use := range u.uses.Of(v) {
			if inherits(use) {
				u.mark(use.User)
			}
		}
	}
	return u
}

// Value reports whether all lanes that hold v hold the same. Of a branch, it
// reports whether all lanes go the same way. It is false of a value made since.
func (u *Uniformity) Value(v *ir.Value) bool {
	if int(v.ID) >= len(u.divergent) {
		return v.IsLeaf()
	}
	return !u.divergent[v.ID]
}

// Converged reports whether no lane waits elsewhere in the function while b runs.
func (u *Uniformity) Converged(b *ir.Block) bool {
	return int(b.ID) < len(u.partial) && !u.partial[b.ID]
}

func differsByLane(f *ir.Func, v *ir.Value) bool {
	switch v.Op {
	case ir.OpThreadIdx, ir.OpLaneID, ir.OpCall, ir.OpCallIndirect, ir.OpMalloc, ir.OpPrintf:
		return true
	case ir.OpLoad:
		return v.Has(ir.Volatile) || mayBeLocal(f, v)
	case ir.OpShuffle:
		width := v.Args[3]
		return v.Imm != ir.ShuffleIndex || !width.IsConst() || width.Int() != 32
	}
	return v.Op.Is(ir.Atomic)
}

// mayBeLocal reports whether one address could name other bytes in each lane.
func mayBeLocal(f *ir.Func, load *ir.Value) bool {
	switch base := load.Args[0].Base(); {
	case load.Space != ir.Generic:
		return load.Space == ir.Local
	case base.Op == ir.OpAddr:
		return base.Var.Space == ir.Local
	default:
		return base.Op != ir.OpParam || !f.Kernel
	}
}

// inherits reports whether a divergent argument makes its user divergent.
func inherits(use Use) bool {
	switch use.User.Op {
	case ir.OpBarrierCount:
		return false
	case ir.OpBallot, ir.OpReduce, ir.OpShuffle:
		return use.Index != 1
	}
	return true
}

func (u *Uniformity) mark(v *ir.Value) {
	if !u.divergent[v.ID] && (u.assume == nil || !u.assume(v)) {
		u.divergent[v.ID] = true
		u.work = append(u.work, v)
	}
}

// part follows the lanes that part at the end of b until they have all met.
// Each path carries a label, and a block that two labels reach is a join.
func (u *Uniformity) part(b *ir.Block) {
	for l := u.loops.Of(b); l != nil; l = l.Parent {
		if l.Irreducible || len(l.Latches) > 1 || u.loops.Of(l.Latches[0]) != l {
			u.scatter(l)
		}
	}
	waiting := 0
	var follow func(e Edge, label int32)
	follow = func(e Edge, label int32) {
		at := u.loops.Index(e.To)
		switch {
		case at <= u.loops.Index(e.From):
			if l := u.loops.Of(e.To); l.Irreducible && !l.Contains(b) {
				u.scatter(l)
			} else if l.Contains(b) {
				for _, exit := range u.leaveUnevenly(l) {
					if u.loops.Index(exit.To) > at {
						follow(exit, u.newLabel())
					}
				}
			}
		case u.label[at] == 0:
			u.label[at] = label
			waiting++
		case u.label[at] != label:
			u.label[at] = u.newLabel()
			for _, phi := range e.To.Phis() {
				u.mark(phi)
			}
		}
	}
	for _, to := range b.Succs {
		follow(Edge{b, to}, u.newLabel())
	}
	for at := u.loops.Index(b) + 1; waiting > 0; at++ {
		next, label := u.loops.Order[at], u.label[at]
		if label == 0 {
			continue
		}
		u.label[at] = 0
		if waiting--; waiting == 0 {
			return
		}
		u.partial[next.ID] = true
		for _, to := range next.Succs {
			follow(Edge{next, to}, label)
		}
	}
}

func (u *Uniformity) newLabel() int32 {
	u.labels++
	return u.labels
}

// leaveUnevenly records that some lanes go round l again while others have left
// it. It returns l's exits.
func (u *Uniformity) leaveUnevenly(l *Loop) []Edge {
	if !u.uneven[l] {
		u.uneven[l] = true
		for _, b := range l.Blocks {
			u.partial[b.ID] = true
			for _, v := range b.Values {
				for _, use := range u.uses.Of(v) {
					if !l.Contains(use.User.Block) {
						u.mark(v)
					}
				}
			}
		}
	}
	return l.Exits()
}

// scatter gives up on a loop whose lanes may be in different iterations at once.
func (u *Uniformity) scatter(l *Loop) {
	if u.scattered[l] {
		return
	}
	u.scattered[l] = true
	for _, b := range l.Blocks {
		u.partial[b.ID] = true
		for _, v := range b.Values {
			u.mark(v)
		}
	}
}
