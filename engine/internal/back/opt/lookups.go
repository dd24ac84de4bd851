package opt

// From sm_50 on, ptxas keeps a small array in registers even when it is indexed
// at run time: it compares the index with each element's, and selects. The
// weights below reproduce the sizes at which ptxas 13 was seen to stop doing so.

import (
	"iter"
	"math"
	"slices"

	"warpbook/engine/internal/base/ir"
)

const (
	firstLookupCapability = 50
	maxLookupElements     = 80
	// In units of one compare and select: what a run-time access to memory costs,
	// what any other does, and how much more often a loop's body runs.
	indexedAccessCost = 5.2
	fixedAccessCost   = 2.5
	loopWeight        = 4
)

func (f *function) promoteLookups() {
	if f.Capability >= firstLookupCapability && f.Kernel && len(f.Locals) > 0 &&
		!slices.ContainsFunc(f.surveyLocals().locals, func(l *local) bool { return !l.Handover && !f.lookupsPay(l) }) {
		f.lookupsInRegisters = true
		f.promoteLocals()
	}
}

// lookupsPay reports whether selects would be cheaper than local memory for l.
func (f *function) lookupsPay(l *local) bool {
	if f.causes[l.Var] == AngleReduction || l.pinned != nil {
		return f.loneAngle && l.Size == singleReductionBytes
	}
	gain := 0.0
	for _, a := range l.accesses {
		depth := f.loops.Depth(a.Block)
		weight := math.Pow(loopWeight, float64(depth))
		switch {
		case a.bulk():
			gain += fixedAccessCost * weight * float64(a.length()/4)
		case !a.varies:
			gain += fixedAccessCost * weight
		case l.Size/a.stride() > maxLookupElements || a.stride()%a.Bytes() != 0:
			return false
		default:
			// What a loop stores must also be carried round it.
			selects := len(a.targets()) * either(a.Op == ir.OpStore && depth > 0, 2, 1) * either(a.Size == 8, 2, 1)
			gain += weight * (indexedAccessCost - float64(selects))
		}
	}
	return gain >= 0
}

// runTimeIndices returns the index operations by which a pointer varies.
func runTimeIndices(pointer *ir.Value) []*ir.Value {
	var indices []*ir.Value
	for ; pointer.Op == ir.OpIndex; pointer = pointer.Args[0] {
		if !pointer.Args[1].IsConst() {
			indices = append(indices, pointer)
		}
	}
	return indices
}

// unit returns the bytes by which a step in any of a's indices moves it, at least.
func (a access) unit() int64 {
	var unit int64
	for _, index := range runTimeIndices(a.Args[0]) {
		unit = gcd(unit, index.Imm)
	}
	return max(unit, 1)
}

// stride is a multiple of unit, where the indices are known to be multiples of something.
func (a access) stride() int64 {
	var stride int64
	for _, index := range runTimeIndices(a.Args[0]) {
		factor := int64(1) << min(trailingZeros(index.Args[1]), 16)
		if _, exact, ok := scaled(index.Args[1]); ok && index.Args[1].Has(ir.NoWrap) {
			factor = exact
		}
		stride = gcd(stride, index.Imm*factor)
	}
	return max(stride, 1)
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// targets returns the offsets within its local that a can touch.
func (a access) targets() []int64 {
	if !a.varies {
		return either(a.inside(), []int64{a.offset}, nil)
	}
	var offsets []int64
	stride := a.stride()
	for offset := (a.offset%stride + stride) % stride; offset+a.Bytes() <= a.local.Size; offset += stride {
		offsets = append(offsets, offset)
	}
	return offsets
}

// alternatives yields each target of a, and emits the test of whether it is the
// one. An access with only a fixed target has a nil test.
func (f *function) alternatives(a access) iter.Seq2[int64, *ir.Value] {
	return func(yield func(int64, *ir.Value) bool) {
		unit, key := a.unit(), f.Int(ir.I32, 0)
		for _, index := range runTimeIndices(a.Args[0]) {
			key = f.Op(ir.OpAdd, ir.I32, f.Op(ir.OpMul, ir.I32, f.reinterpret(index.Args[1], ir.I32), f.Int(ir.I32, index.Imm/unit)), key)
		}
		for _, offset := range a.targets() {
			var hit *ir.Value
			if a.varies {
				hit = f.Op(ir.OpEq, ir.I1, key, f.Int(ir.I32, (offset-a.offset)/unit))
			}
			if !yield(offset, hit) {
				return
			}
		}
	}
}
