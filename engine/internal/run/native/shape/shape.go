// Package shape finds, for one shape of thread block, how each value differs from
// lane to lane and where lanes part and meet.
//
// Most integers and pointers of a kernel are linear: a lane's value is that of
// lane 0 plus a constant of its own. Such a value needs one scalar, and an access
// through it needs one bounds check and no gather.
//
// frame.go follows a function and its inlined calls to a fixed point, with the rules for
// arithmetic in linear.go and bounds.go, and those for control in flow.go.
package shape

import (
	"math"
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// Pattern holds a constant for each lane. Equal patterns are identical, and nil
// stands for all zeros.
type Pattern [devices.WarpSize]int64

// At returns a lane's constant.
func (p *Pattern) At(lane int) int64 {
	if p == nil {
		return 0
	}
	return p[lane]
}

// Bounds returns the least and the greatest constant.
func (p *Pattern) Bounds() (least, greatest int64) {
	if p == nil {
		return 0, 0
	}
	return slices.Min(p[:]), slices.Max(p[:])
}

// Zeros returns how many low bits are clear in every constant.
func (p *Pattern) Zeros() int {
	var all int64
	for lane := range devices.WarpSize {
		all |= p.At(lane)
	}
	return bits.TrailingZeros64(uint64(all))
}

// Window numbers an allocation or variable that a pointer is known to be derived
// from. Zero stands for none.
type Window int

// Shape is what is known of a value, in the lanes that computed it.
type Shape struct {
	// Varies says that the value needs a vector. Otherwise a lane's value is a
	// scalar plus its constant in Offsets. There is one scalar, which is the value
	// in lane 0, or with Rows one for each row of threads, whose first lane it is.
	Varies, Rows bool
	Offsets      *Pattern
	// The low Known bits of each scalar are those of Low.
	Known int
	Low   uint64
	// Least and Greatest bound the value, taken as signed.
	Least, Greatest int64
	// Space is where a pointer is known to lead. If it has a Window, the rest of the
	// shape describes its offset in that.
	Space  ir.Space
	Window Window
}

// Uniform reports whether all lanes hold the same.
func (s Shape) Uniform() bool { return !s.Varies && !s.Rows && s.Offsets == nil }

// Fixed reports whether the scalar is the constant Low.
func (s Shape) Fixed() bool { return s.Known == 64 && !s.Varies }

// Constant reports whether the value is the constant Low.
func (s Shape) Constant() bool { return s.Fixed() && s.Offsets == nil && s.Window == 0 }

// Zeros returns how many low bits are known to be clear in each scalar.
func (s Shape) Zeros() int { return min(s.Known, bits.TrailingZeros64(s.Low)) }

// Within reports whether the value lies between two bounds.
func (s Shape) Within(least, greatest int64) bool {
	return least <= s.Least && s.Greatest <= greatest
}

// Any returns the shape of a uniform value of which nothing else is known.
func Any(t ir.Type) Shape {
	switch t {
	case ir.I1:
		return Shape{Greatest: 1}
	case ir.I32:
		return Shape{Least: math.MinInt32, Greatest: math.MaxInt32}
	}
	return Shape{Least: math.MinInt64, Greatest: math.MaxInt64}
}

// Const returns the shape of a constant.
func Const(t ir.Type, value uint64) Shape {
	n := signed(t, value)
	return Shape{Known: 64, Low: value & t.Mask(), Least: n, Greatest: n}
}

func signed(t ir.Type, value uint64) int64 {
	if t == ir.I32 {
		return int64(int32(value))
	}
	return int64(value)
}

func (s Shape) between(least, greatest int64) Shape {
	s.Least, s.Greatest = least, greatest
	return s
}

func (s Shape) knowing(t ir.Type, known int, low uint64) Shape {
	if known >= t.Bits() {
		s.Known, s.Low = 64, low&t.Mask()
	} else {
		s.Known, s.Low = known, low&(1<<known-1)
	}
	return s
}

// Varying returns what remains known of s in a vector.
func (s Shape) Varying() Shape {
	return Shape{Varies: true, Least: s.Least, Greatest: s.Greatest, Space: s.Space, Window: s.Window}
}

// meet returns a shape that both of two have. It keeps no bounds, so that loops settle quickly.
func meet(t ir.Type, a, b Shape) Shape {
	s := Any(t)
	if a.Space == b.Space {
		s.Space = a.Space
	}
	if a.Window == b.Window {
		s.Window = a.Window
	}
	if a.Varies || b.Varies || a.Rows != b.Rows || a.Offsets != b.Offsets {
		return s.Varying()
	}
	s.Rows, s.Offsets = a.Rows, a.Offsets
	if a.Window != b.Window {
		return s
	}
	return s.knowing(t, min(a.Known, b.Known, bits.TrailingZeros64(a.Low^b.Low), t.Bits()-1), a.Low)
}

// Block is the shape of a thread block.
type Block struct {
	Dim   [3]int
	Warps []trace.Threads
	// Threads is their number, and Lanes how many of them the first warp has.
	Threads, Lanes int
	// RowLanes is the length of a row where each warp has several whole ones, and
	// otherwise that of a warp.
	RowLanes int
	// Index holds the shapes of threadIdx.
	Index    [3]Shape
	patterns map[Pattern]*Pattern
}

// shortestRow bounds how many scalars a value may have.
const shortestRow = 8

// NewBlock describes a block of the given size.
func NewBlock(dim [3]int) *Block {
	b := &Block{Dim: dim, Warps: trace.Layout(dim), Threads: dim[0] * dim[1] * dim[2], RowLanes: devices.WarpSize, patterns: map[Pattern]*Pattern{}}
	b.Lanes = min(b.Threads, devices.WarpSize)
	for d := range dim {
		b.Index[d] = b.index(d)
	}
	if x := dim[0]; x >= shortestRow && devices.WarpSize%x == 0 && b.Lanes == devices.WarpSize && !b.Index[1].Varies {
		b.RowLanes = x
	}
	return b
}

func (b *Block) index(d int) Shape {
	s := Shape{Offsets: b.Pattern(ir.I32, func(lane int) int64 { return int64(b.Warps[0][d][lane]) })}
	var starts int32
	for t := range b.Threads {
		warp, lane := &b.Warps[t/devices.WarpSize][d], t%devices.WarpSize
		if int64(warp[lane]-warp[0]) != s.Offsets.At(lane) {
			return Shape{Varies: true, Greatest: int64(b.Dim[d] - 1)}
		}
		starts |= warp[0]
		s.Greatest = max(s.Greatest, int64(warp[0]))
	}
	_, greatest := s.Offsets.Bounds()
	s.Greatest += greatest
	return s.knowing(ir.I32, bits.TrailingZeros32(uint32(starts)), 0)
}

// Pattern returns the pattern with the given constants, wrapped to a type. Lanes
// that no warp has repeat the last.
func (b *Block) Pattern(t ir.Type, at func(lane int) int64) *Pattern {
	var p Pattern
	for lane := range p {
		p[lane] = signed(t, uint64(at(min(lane, b.Lanes-1))))
	}
	if p == (Pattern{}) {
		return nil
	}
	if b.patterns[p] == nil {
		b.patterns[p] = new(p)
	}
	return b.patterns[p]
}

// Scalars returns how many scalars hold a value that does not vary.
func (b *Block) Scalars(s Shape) int {
	if s.Rows {
		return devices.WarpSize / b.RowLanes
	}
	return 1
}

// Row returns which of a value's scalars serves a lane.
func (b *Block) Row(s Shape, lane int) int {
	if s.Rows {
		return lane / b.RowLanes
	}
	return 0
}

// varying returns the shape of a value that each lane has its own of.
func (b *Block) varying(s Shape) Shape {
	if b.Lanes == 1 {
		return s
	}
	return s.Varying()
}
