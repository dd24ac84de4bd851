package trace

import (
	"math/bits"
	"slices"
	"sync"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
)

// Block is the path of one block.
type Block struct {
	Index int64
	Warps []Warp
}

var spareBlocks = sync.Pool{New: func() any { return new(Block) }}

// NewBlock returns an empty path.
func NewBlock(index int64, warps int) *Block {
	b := spareBlocks.Get().(*Block)
	b.Index, b.Warps = index, slices.Grow(b.Warps[:0], warps)[:warps]
	for i, w := range b.Warps {
		clear(w.lists)
		b.Warps[i] = Warp{Steps: w.Steps[:0], Accesses: w.Accesses[:0], offsets: w.offsets[:0], lists: w.lists}
	}
	return b
}

// Release lets later launches use the memory of a path, which must not be read again.
func (b *Block) Release() { spareBlocks.Put(b) }

// Warp is the path of one warp.
type Warp struct {
	Steps []Step
	// Accesses is in the order of execution. Each Load, Store and atomic of a step
	// has exactly one; a Copy or Fill has any number. Checks have none.
	Accesses []Access
	// Omitted counts the steps beyond Request.MaxSteps.
	Omitted int64

	offsets []int64
	// lists finds the offsets that an affine access has been given.
	lists map[steps]int64
}

// steps is how an affine access lies in the lanes of a mask.
type steps struct {
	x, y int32
	mask uint32
}

// Step says that the lanes of Mask ran Block.Values[From:To]. A step ends at a
// terminator, a call or a barrier, or where the lanes had to wait. Phis are
// in no step.
type Step struct {
	Block    *ir.Block
	From, To int32
	Mask     uint32
	_        uint32
}

// Access is one request. Warp.Addresses gives its addresses.
type Access struct {
	Value *ir.Value
	Mask  uint32
	// Space is that of the first lane's address.
	Space ir.Space
	Write bool
	// Bytes is for each lane.
	Bytes uint8
	// listed says that step indexes Warp.offsets, which are from base.
	listed bool
	base   uint64
	step   int64
}

// Step appends a step.
func (w *Warp) Step(s Step) { w.Steps = append(Roomy(w.Steps, 1), s) }

// Record appends an access, with the addresses of the lanes of its mask.
func (w *Warp) Record(a Access, addresses *Lanes) {
	var linear bool
	if a.base, a.step, linear = fitLine(addresses, a.Mask); !linear {
		a.listed, a.step, w.offsets = true, int64(len(w.offsets)), Roomy(w.offsets, devices.WarpSize)
		for lane := range Each(a.Mask) {
			w.offsets = append(w.offsets, int64(addresses[lane]))
		}
	}
	w.Accesses = append(Roomy(w.Accesses, 1), a)
}

// RecordAffine is Record for a lane's address of origin + stepX*threadIdx.x + stepY*threadIdx.y + stepLane*lane.
// The last is only for one whose other steps are zero.
func (w *Warp) RecordAffine(a Access, origin uint64, stepX, stepY, stepLane int32, threads *Threads) {
	xs, ys := &threads[0], &threads[1]
	first, last := First(a.Mask), (bits.Len32(a.Mask)-1)%devices.WarpSize
	if a.base = origin; stepX == 0 && stepY == 0 || int(xs[last]-xs[first]) == last-first {
		if first != last {
			a.step = int64(stepX) + int64(stepLane)
		}
		a.base += uint64(int64(stepX)*int64(xs[first]) + int64(stepY)*int64(ys[first]) + (int64(stepLane)-a.step)*int64(first))
		w.Accesses = append(Roomy(w.Accesses, 1), a)
		return
	}
	key := steps{stepX, stepY, a.Mask}
	if a.step, a.listed = w.lists[key]; !a.listed {
		if w.lists == nil {
			w.lists = map[steps]int64{}
		}
		a.step, a.listed, w.lists[key] = int64(len(w.offsets)), true, int64(len(w.offsets))
		for lane := range Each(a.Mask) {
			w.offsets = append(w.offsets, int64(stepX)*int64(xs[lane])+int64(stepY)*int64(ys[lane]))
		}
	}
	w.Accesses = append(Roomy(w.Accesses, 1), a)
}

// Addresses sets the address of each lane of a's mask, as hardware would see it.
// A global or constant one is physical, a shared one is an offset in the block's
// memory, and a local one is an offset in the warp's own, where the words of its
// lanes alternate: further words of a lane's access lie LocalStride bytes apart.
func (w *Warp) Addresses(a *Access, addresses *Lanes) {
	base, step := a.base, a.step
	if !a.listed {
		for lane := range addresses {
			addresses[lane], base = base, base+uint64(step)
		}
		return
	}
	offsets := w.offsets[step:]
	for i, mask := 0, a.Mask; mask != 0; i, mask = i+1, mask&(mask-1) {
		addresses[First(mask)] = base + uint64(offsets[i])
	}
}

// A Pattern is how the lanes of an access lie from its origin.
type Pattern struct {
	// list is the warp whose offsets step indexes, if it does.
	list         *Warp
	step, offset int64
}

// Pattern returns that of an access, and its origin, which is a multiple of a power of two.
func (w *Warp) Pattern(a *Access, multiple uint64) (p Pattern, origin uint64) {
	if p = (Pattern{step: a.step, offset: int64(a.base & (multiple - 1))}); a.listed {
		p.list = w
	}
	return p, a.base - uint64(p.offset)
}

// Hash returns one of the pattern.
func (p Pattern) Hash() uint64 { return Mix(uint64(p.step), uint64(p.offset)) }
