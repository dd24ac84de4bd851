package opt

import "warpbook/engine/internal/base/ir"

// maxWalkers bounds the pointers that one loop carries, at two registers each.
const maxWalkers = 4

// reduceStrides gives an address that moves by a run-time stride, such as
// b[k*n + col], a pointer of its own that each iteration advances. A constant
// stride needs none, since unrolling turns it into offsets.
func (f *function) reduceStrides() {
	changed := false
	for _, l := range f.shapedLoops() {
		if c, counted := l.counter(); !counted || c.stride != nil || len(l.Children) > 0 {
			continue
		}
		var walked []*ir.Value
		for _, v := range l.latch.Values {
			if v.Op == ir.OpIndex && !v.Has(ir.Unsigned) && l.invariant(v.Args[0]) && v.Base().Op != ir.OpAddr {
				if affine, varying := l.classify(v.Args[1], lookBack); affine && varying {
					walked = append(walked, v)
				}
			}
		}
		for i := 0; i < len(walked) && len(walked) <= maxWalkers; i++ {
			f.walk(l, walked[i])
			changed = true
		}
	}
	if changed {
		f.sweep()
		f.simplify()
	}
}

// classify reports whether v is an affine function of l's counters that cannot
// wrap, and whether its stride is known only at run time.
func (l loop) classify(v *ir.Value, depth int) (affine, varying bool) {
	switch {
	case l.invariant(v):
		return true, false
	case l.carries(v):
		step := l.increment(v)
		return step != nil && isExact(incoming(v, l.latch)), step != nil && !step.IsConst()
	case depth == 0 || !isExact(v) || v.Op != ir.OpAdd && v.Op != ir.OpSub && v.Op != ir.OpMul && v.Op != ir.OpShl:
		return false, false
	}
	x, y := v.Args[0], v.Args[1]
	if v.Op == ir.OpMul && l.invariant(x) {
		x, y = y, x
	}
	affine, varying = l.classify(x, depth-1)
	if v.Op == ir.OpMul || v.Op == ir.OpShl {
		return affine && l.invariant(y), varying || !y.IsConst()
	}
	other, otherVarying := l.classify(y, depth-1)
	return affine && other, varying || otherVarying
}

// walk replaces an address by a phi.
func (f *function) walk(l loop, address *ir.Value) {
	var first, stride *ir.Value
	f.atEnd(l.entry, func() {
		f.Pos = address.Pos
		first, stride = f.progression(l, address.Args[1])
		first = f.Emit(address.Operation, address.Args[0], first)
	})
	pointer := l.Header.Insert(0, f.newPhi(l.Header, ir.Ptr))
	f.atEnd(l.latch, func() {
		f.Pos = address.Pos
		next := f.Emit(address.Operation, pointer, stride)
		for i, from := range l.Header.Preds {
			pointer.Args[i] = either(from == l.entry, first, next)
		}
	})
	f.replace(address, pointer)
}

// progression emits the first value of an affine v, and what each iteration adds.
func (f *function) progression(l loop, v *ir.Value) (first, stride *ir.Value) {
	switch {
	case l.invariant(v):
		return v, f.Int(v.Type, 0)
	case l.carries(v):
		return incoming(v, l.entry), l.increment(v)
	}
	x, dx := f.progression(l, v.Args[0])
	y, dy := f.progression(l, v.Args[1])
	switch {
	case v.Op == ir.OpAdd || v.Op == ir.OpSub:
	case l.invariant(v.Args[1]):
		dy = y
	default:
		dx = x
	}
	return f.Emit(v.Operation, x, y), f.Op(v.Op, v.Type, dx, dy)
}
