package opt

// Loads whose value is at hand on every path, though no one access precedes them
// all. Such a load becomes a phi, as in nvcc. So `c[i] += a[k] * b[k]` stores on
// each turn of its loop but does not load c[i], even if c may overlap a; and a[k-1]
// is the a[k] of the turn before. A load that begins a loop is still made once, before it.

import (
	"slices"

	"warpbook/engine/internal/base/ir"
)

// carryReach bounds how many values the search for one load passes.
const carryReach = 256

func (f *function) carryLoads() {
	if len(f.Blocks) == 1 {
		return
	}
	f.shapeLoops()
	p, accesses := f.analysePointers(), map[*ir.Value]int{}
	for v := range f.Values {
		if isPlainAccess(v) {
			accesses[v.Args[0]]++
		}
	}
	carried := false
	for _, b := range f.Blocks[1:] {
		// What comes first in the block may be inserted there, so this goes through a copy.
		values := slices.Clone(b.Values[:min(len(b.Values), carryReach)])
		for i, v := range values {
			if v.Op == ir.OpLoad && isPlainAccess(v) && accesses[v.Args[0]] > 1 {
				c := &carrier{pointers: p, load: v, phis: map[blockOffset]*ir.Value{}}
				carried = c.carry(values[:i]) || carried
			}
		}
	}
	if carried {
		f.sweep()
		f.reuseLoads()
		f.simplify()
	}
}

func isPlainAccess(v *ir.Value) bool {
	return (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.Count == 1 && !v.Has(ir.Volatile|ir.Bypass|ir.Piece|ir.Handover)
}

// A carrier searches backwards from one load. What it makes joins the function only if every path has the value.
type carrier struct {
	*pointers
	load   *ir.Value
	passed int
	phis   map[blockOffset]*ir.Value
	// made lists the phis, and first what must go before the load's loop.
	made, first []*ir.Value
}

type blockOffset struct {
	block  *ir.Block
	offset int64
}

func (c *carrier) carry(before []*ir.Value) bool {
	value := c.find(c.load.Block, before, c.load)
	if value == nil {
		return false
	}
	for _, phi := range c.made {
		phi.Block.Insert(0, phi)
	}
	for _, v := range c.first {
		v.Block.Insert(len(v.Block.Values)-1, v)
	}
	c.replace(c.load, value)
	return true
}

// find returns what a wanted load would give after some of b's first values, or nil.
func (c *carrier) find(b *ir.Block, values []*ir.Value, wanted *ir.Value) *ir.Value {
	for _, v := range slices.Backward(values) {
		c.step()
		if isPlainAccess(v) && sameBytes(v, wanted) {
			return valueOfAccess(v, wanted)
		}
		if c.passed++; c.passed > carryReach || c.clobbers(v, wanted) {
			return nil
		}
	}
	if phi := c.phis[blockOffset{b, wanted.Imm}]; phi != nil {
		return phi
	}
	l := either(c.isHeader(b), c.loops.Of(b), nil)
	switch {
	case l != nil && (l.Irreducible || c.mayWait(l)):
		return nil
	case l != nil && b == c.load.Block && wanted == c.load:
		return c.fromLastTurn(shaped(l))
	case len(b.Preds) == 0 || wanted.Args[0].Block == b:
		return nil
	}
	phi := c.startPhi(b, wanted)
	for i, from := range b.Preds {
		if phi.Args[i] = c.find(from, from.Values, wanted); phi.Args[i] == nil {
			return nil
		}
	}
	return phi
}

// valueOfAccess returns what an access leaves for a load of the same bytes, if that needs no conversion.
func valueOfAccess(v, load *ir.Value) *ir.Value {
	switch {
	case accessType(v) != load.Type || v.Align < min(load.Align, load.Size):
	case v.Op == ir.OpLoad && v.Has(ir.Signed) == load.Has(ir.Signed):
		return v
	case v.Op == ir.OpStore && int(v.Size)*8 == load.Type.Bits():
		return v.Args[1]
	}
	return nil
}

func (c *carrier) startPhi(b *ir.Block, wanted *ir.Value) *ir.Value {
	phi := c.newPhi(b, wanted.Type)
	c.phis[blockOffset{b, wanted.Imm}], c.made = phi, append(c.made, phi)
	return phi
}

// fromLastTurn serves a load in l's header from the turn before, and on the first turn from before l.
func (c *carrier) fromLastTurn(l loop) *ir.Value {
	address, stride := c.firstAddress(l)
	if address == nil {
		return nil
	}
	phi, next := c.startPhi(l.Header, c.load), new(*c.load)
	next.Imm += stride
	again := c.find(l.latch, l.latch.Values, next)
	if again == nil {
		return nil
	}
	first := c.addFirst(l, c.load.Operation, address)
	for i, from := range l.Header.Preds {
		phi.Args[i] = either(from == l.entry, first, again)
	}
	return phi
}

// firstAddress returns the load's pointer on l's first turn, and the bytes that each
// turn adds. Like nvcc, it follows only a pointer or an index that is itself a counter.
func (c *carrier) firstAddress(l loop) (address *ir.Value, stride int64) {
	pointer := c.load.Args[0]
	if l.invariant(pointer) {
		return pointer, 0
	}
	counter := pointer
	if pointer.Op == ir.OpIndex && l.invariant(pointer.Args[0]) && !pointer.Has(ir.Unsigned) {
		counter = pointer.Args[1]
	}
	if !l.carries(counter) {
		return nil, 0
	}
	next := incoming(counter, l.latch)
	switch base, step := splitConstant(next); {
	case base != counter:
	case counter == pointer:
		return incoming(counter, l.entry), step
	case isExact(next):
		return c.addFirst(l, pointer.Operation, pointer.Args[0], incoming(counter, l.entry)), step * pointer.Imm
	}
	return nil, 0
}

func (c *carrier) addFirst(l loop, op ir.Operation, args ...*ir.Value) *ir.Value {
	v := c.NewValue(op, c.load.Pos, args...)
	v.Block, c.first = l.entry, append(c.first, v)
	return v
}
