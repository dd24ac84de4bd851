package opt

import "warpbook/engine/internal/base/ir"

// intervals groups a function's code by the barriers around it. Two threads of
// a block can be at two operations at once only if those share an interval.
type intervals struct {
	of      map[*ir.Value]int // for the operations that touch memory
	merged  []int             // union-find
	written map[int]map[*ir.Var]bool
}

func (p *pointers) findIntervals() *intervals {
	t := &intervals{of: map[*ir.Value]int{}, merged: make([]int, p.NumBlocks()), written: map[int]map[*ir.Var]bool{}}
	for i := range t.merged {
		t.merged[i] = i
	}
	for _, b := range p.Blocks {
		at := int(b.ID)
		for _, v := range b.Values {
			if v.Op == ir.OpBarrier || v.Op == ir.OpBarrierCount {
				at, t.merged = len(t.merged), append(t.merged, len(t.merged))
			} else if v.Op.Is(ir.Reads | ir.Writes) {
				t.of[v] = at
			}
		}
		for _, to := range b.Succs {
			t.merged[t.find(at)] = t.find(int(to.ID))
		}
	}
	for v, at := range t.of {
		if at = t.find(at); t.written[at] == nil {
			t.written[at] = map[*ir.Var]bool{}
		}
		switch {
		case v.Op == ir.OpCall || v.Op == ir.OpCallIndirect:
			t.written[at][nil] = true
		case isWrite(v) && len(v.Args) > 0 && v.Args[0].Type == ir.Ptr && (p.space(v.Args[0]) == ir.Shared || p.space(v.Args[0]) == ir.Generic):
			variable := p.origin(v.Args[0]).Var
			t.written[at][either(variable != nil && variable.Dynamic, nil, variable)] = true
		}
	}
	return t
}

func (t *intervals) find(i int) int {
	for t.merged[i] != i {
		t.merged[i] = t.merged[t.merged[i]]
		i = t.merged[i]
	}
	return i
}

// raceFree reports whether no thread can be writing the shared variable that a kernel's load reads.
func (t *intervals) raceFree(load *ir.Value) bool {
	written := t.written[t.find(t.of[load])]
	return !written[nil] && !written[load.Args[0].Base().Var] && load.Args[0].Base().Var != nil
}
