package opt

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// rotationLimit is the size of the largest loop test that is duplicated.
const rotationLimit = 24

// shapeLoops gives each loop one preheader, and one latch that lies in no inner
// loop. The latch is where lanes that took a continue wait for the others.
func (f *function) shapeLoops() {
	f.order()
	changed := false
	for _, l := range f.loops.Loops {
		if l.Irreducible {
			continue
		}
		if l.Preheader() == nil {
			f.funnel(l.Header, slices.DeleteFunc(slices.Clone(l.Header.Preds), func(b *ir.Block) bool { return slices.Contains(l.Latches, b) }))
			changed = true
		}
		if len(l.Latches) > 1 || f.loops.Of(l.Latches[0]) != l {
			f.funnel(l.Header, l.Latches)
			changed = true
		}
	}
	if changed {
		f.order()
	}
}

// funnel leads some of b's predecessors through one new block.
func (f *function) funnel(b *ir.Block, preds []*ir.Block) {
	middle := f.startBlock(preds[0].Terminator().Pos)
	var merged []*ir.Value
	for _, phi := range b.Phis() {
		args := make([]*ir.Value, len(preds))
		for i, from := range preds {
			args[i] = incoming(phi, from)
		}
		value := args[0]
		if slices.ContainsFunc(args, func(arg *ir.Value) bool { return arg != value }) {
			value = f.Op(ir.OpPhi, phi.Type, args...)
			value.Holds = phi.Holds
		}
		merged = append(merged, value)
	}
	for _, from := range preds {
		redirect(from, b, middle)
	}
	f.Jump(b)
	for i, phi := range b.Phis() {
		phi.Args = append(phi.Args, merged[i])
	}
}

func exitsFrom(l *analysis.Loop, b *ir.Block) bool {
	return slices.ContainsFunc(b.Succs, func(to *ir.Block) bool { return !l.Contains(to) })
}

// rotateLoops moves each loop's test from its top to its bottom, and puts a
// copy before the loop. The body then runs whenever the loop is entered, which
// is what lets loads be hoisted and iterations be counted.
func (f *function) rotateLoops() {
	if len(f.loops.Loops) == 0 {
		return
	}
	f.shapeLoops()
	var headers [][]*ir.Block
	var entries []*ir.Block
	for _, l := range f.loops.Loops {
		h := l.Header
		if l.Irreducible || !exitsFrom(l, h) || exitsFrom(l, l.Latches[0]) || len(body(h)) > rotationLimit ||
			slices.ContainsFunc(h.Values, func(v *ir.Value) bool { return !f.onHost() && v.Op.Is(ir.Convergent|ir.Atomic) }) {
			continue
		}
		first := either(l.Contains(h.Succs[0]), h.Succs[0], h.Succs[1])
		if len(l.Blocks) == 2 && len(first.Values) == 1 {
			continue // the test is already the last thing in the loop
		}
		first.Loop, h.Loop = h.Loop, nil
		headers, entries = append(headers, []*ir.Block{h}), append(entries, l.Preheader())
	}
	f.isolate(headers)
	c := newCloner(f, f.Func)
	for i, header := range headers {
		redirect(entries[i], header[0], c.clone(header, nil))
	}
	f.promoteCells()
	f.simplify()
	f.foldEmptyLatches()
}

// foldEmptyLatches lets a loop's final test lead straight back to its header.
func (f *function) foldEmptyLatches() {
	f.shapeLoops()
	for _, l := range f.loops.Loops {
		latch := l.Latches[0]
		if test := latch.Preds[0]; !l.Irreducible && len(latch.Values) == 1 && len(latch.Succs) == 1 && len(latch.Preds) == 1 &&
			latch != l.Header && f.loops.Of(test) == l && exitsFrom(l, test) {
			test.Succs[slices.Index(test.Succs, latch)] = l.Header
			l.Header.Preds[slices.Index(l.Header.Preds, latch)] = test
			latch.Preds, latch.Succs = nil, nil
		}
	}
	f.order()
}
