package shape

import (
	"math"
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// A result that does not vary is computed by applying its operation to scalars.
// So all that is needed here is to tell when the lanes keep their distances.

// Arithmetic returns the shape of an arithmetic operation's result. It may count
// on no lane wrapping round when it widens an integer, if it is told to trust.
func (b *Block) Arithmetic(op ir.Operation, operand ir.Type, args []Shape, trust bool) Shape {
	args = slices.Clone(args)
	var pointer Shape
	switch op.Op {
	case ir.OpIndex:
		pointer = args[0]
	case ir.OpSelect:
		return selected(op.Type, args)
	}
	for i, arg := range args {
		if arg.Window != 0 && op.Op != ir.OpIndex {
			args[i] = arg.Absolute()
		}
	}
	s := b.linear(op, operand, args, trust)
	if s.Constant() {
		s = Const(op.Type, s.Low)
	} else {
		s.Least, s.Greatest = bounds(op, operand, args)
	}
	s.Space, s.Window = pointer.Space, pointer.Window
	return s
}

// Absolute returns the shape of a pointer's whole address.
func (s Shape) Absolute() Shape {
	if s.Window != 0 {
		s = s.knowing(ir.Ptr, min(s.Known, memory.OffsetBits), s.Low).between(math.MinInt64, math.MaxInt64)
		s.Window = 0
	}
	return s
}

func selected(t ir.Type, args []Shape) Shape {
	s := meet(t, args[1], args[2])
	if args[1].Window == args[2].Window {
		s = s.between(min(args[1].Least, args[2].Least), max(args[1].Greatest, args[2].Greatest))
	}
	if !args[0].Uniform() {
		return s.Varying()
	}
	return s
}

var varies = Shape{Varies: true}

func (b *Block) linear(op ir.Operation, operand ir.Type, args []Shape, trust bool) Shape {
	t, uniform, fixed := op.Type, true, true
	for _, arg := range args {
		if arg.Varies {
			return varies
		}
		uniform, fixed = uniform && arg.Uniform(), fixed && arg.Fixed()
	}
	integers := !t.IsFloat() && t != ir.I1 && !operand.IsFloat()
	// A division must run even on constants, since host code stops at one by zero.
	if fixed && integers && !op.Op.Divides() {
		return b.evaluated(op, operand, args, 64)
	}
	x, y := args[0], args[len(args)-1]
	switch {
	case !integers:
	case op.Op == ir.OpAdd:
		return b.sum(t, x, y, 1)
	case op.Op == ir.OpSub:
		return b.sum(t, x, y, -1)
	case op.Op == ir.OpMul:
		return b.product(t, x, y)
	case op.Op == ir.OpShl && y.Constant() && y.Low < uint64(t.Bits()):
		return b.product(t, x, Const(t, 1<<y.Low))
	case op.Op == ir.OpIndex:
		if operand == ir.I32 {
			y = widened(y, op.Has(ir.Unsigned), trust)
		}
		return b.sum(t, x, b.product(t, y, Const(t, uint64(op.Imm))), 1)
	case operand == ir.I32 && (op.Op == ir.OpSext || op.Op == ir.OpZext):
		return widened(x, op.Op == ir.OpZext, trust)
	case op.Op == ir.OpTrunc, op.Op == ir.OpBitcast:
		return b.sum(t, x, Const(t, 0), 1)
	case op.Op >= ir.OpAnd && op.Op <= ir.OpShrU && op.Op != ir.OpShl && !x.Rows && !y.Rows:
		if s := b.bitwise(op, operand, x, y); !s.Varies {
			return s
		}
	}
	return Shape{Varies: !uniform}
}

// evaluated applies op to the low bits of each lane, of which some must be known.
func (b *Block) evaluated(op ir.Operation, operand ir.Type, args []Shape, known int) Shape {
	f := arith.For(op, operand)
	at := func(lane int) uint64 {
		var in [3]uint64
		for i, arg := range args {
			in[i] = (arg.Low + uint64(arg.Offsets.At(lane))) & (1<<known - 1)
			if i == len(args)-1 {
				in[i] &= operand.Mask()
			} else {
				in[i] &= firstOperand(op, operand).Mask()
			}
		}
		return f(in[0], in[1], in[2])
	}
	first := at(0)
	s := Const(op.Type, first).knowing(op.Type, known, first)
	if slices.ContainsFunc(args, func(arg Shape) bool { return arg.Offsets != nil }) {
		s.Offsets = b.Pattern(op.Type, func(lane int) int64 { return int64(at(lane) - first) })
	}
	return s
}

// firstOperand returns the type of an integer operation's arguments other than its last.
func firstOperand(op ir.Operation, last ir.Type) ir.Type {
	if op.Op == ir.OpIndex || op.Op >= ir.OpShl && op.Op <= ir.OpShrU {
		return op.Type
	}
	return last
}

// confined reports whether lanes differ from the scalar in its low bits alone.
func (s Shape) confined(low int) bool {
	least, greatest := s.Offsets.Bounds()
	start := int64(s.Low & (1<<low - 1))
	return s.Offsets == nil || low <= s.Known && low < 63 && start+least >= 0 && start+greatest < 1<<low && greatest < 1<<low
}

// bitwise handles and, or, xor and right shifts, where lanes differ only in known bits.
func (b *Block) bitwise(op ir.Operation, operand ir.Type, x, y Shape) Shape {
	args, known := []Shape{x, y}, min(x.Known, y.Known, op.Type.Bits()-1, 62)
	if op.Op == ir.OpShrS || op.Op == ir.OpShrU {
		if !y.Constant() || !x.confined(known) {
			return varies
		}
		if y.Low >= uint64(known) {
			return Shape{}
		}
		s := b.evaluated(op, operand, args, known)
		return s.knowing(op.Type, known-int(y.Low), s.Low)
	}
	switch {
	case op.Op == ir.OpAnd && (x.Within(0, 1<<known-1) || y.Within(0, 1<<known-1)):
		s := b.evaluated(op, operand, args, known)
		return s.knowing(op.Type, 64, s.Low)
	case x.confined(known) && y.confined(known):
		return b.evaluated(op, operand, args, known)
	case op.Op != ir.OpAnd && (disjoint(x, y) || disjoint(y, x)):
		return b.sum(op.Type, x, y, 1)
	}
	return varies
}

func disjoint(high, low Shape) bool {
	return low.Within(0, 1<<min(high.Zeros(), high.Offsets.Zeros(), 62)-1)
}

// InRows returns s with a scalar for each row. Those must be evenly spaced.
func (b *Block) InRows(t ir.Type, s Shape) Shape {
	if s.Rows || s.Varies {
		return s
	}
	offsets, step := s.Offsets, s.Offsets.At(b.RowLanes%devices.WarpSize)
	for row := range devices.WarpSize / b.RowLanes {
		if offsets.At(row*b.RowLanes) != signed(t, uint64(int64(row)*step)) {
			return varies
		}
	}
	s.Rows = true
	s.Offsets = b.Pattern(t, func(lane int) int64 { return offsets.At(lane) - offsets.At(lane-lane%b.RowLanes) })
	return s.knowing(t, min(s.Known, bits.TrailingZeros64(uint64(step)), t.Bits()-1), s.Low)
}

func (b *Block) sum(t ir.Type, x, y Shape, sign int64) Shape {
	if x.Rows || y.Rows {
		x, y = b.InRows(t, x), b.InRows(t, y)
	}
	if x.Varies || y.Varies {
		return varies
	}
	s := Shape{Rows: x.Rows}
	if x.Offsets != nil || y.Offsets != nil {
		s.Offsets = b.Pattern(t, func(lane int) int64 { return x.Offsets.At(lane) + sign*y.Offsets.At(lane) })
	}
	return s.knowing(t, min(x.Known, y.Known), x.Low+uint64(sign)*y.Low)
}

func (b *Block) product(t ir.Type, x, y Shape) Shape {
	if !y.Uniform() || x.Constant() {
		x, y = y, x
	}
	switch {
	case x.Varies || !y.Uniform():
		return varies
	case y.Constant():
		s := Shape{Rows: x.Rows}
		if x.Offsets != nil {
			s.Offsets = b.Pattern(t, func(lane int) int64 { return x.Offsets.At(lane) * int64(y.Low) })
		}
		if x.Rows {
			return s.knowing(t, min(x.Zeros()+y.Zeros(), t.Bits()-1), 0)
		}
		return s.knowing(t, x.Known+y.Zeros(), x.Low*y.Low)
	case x.Offsets != nil:
		if x = b.InRows(t, x); x.Varies || x.Offsets != nil {
			return varies
		}
	}
	return Shape{Rows: x.Rows}.knowing(t, min(x.Zeros()+y.Zeros(), t.Bits()-1), 0)
}

// trustedSpan is the farthest apart that lanes may be, for it to be rare that some wrap round.
const trustedSpan = 1 << 20

// MayWrap reports whether the lanes of an I32 could lie on both sides of the
// point at which its signed or unsigned value wraps round.
func (s Shape) MayWrap(unsigned bool) bool {
	least, greatest := s.Offsets.Bounds()
	safe := s.Least >= 0 || !unsigned
	return !s.confined(min(s.Known, 31)) &&
		(!safe || s.Least-(greatest-least) < math.MinInt32 || s.Greatest+(greatest-least) > math.MaxInt32 || greatest-least > trustedSpan)
}

func widened(s Shape, unsigned, trust bool) Shape {
	if least, greatest := s.Offsets.Bounds(); s.MayWrap(unsigned) && (!trust || greatest-least > trustedSpan) {
		return varies
	}
	if s.Fixed() && !s.MayWrap(unsigned) {
		if !unsigned {
			s.Low = uint64(int32(s.Low))
		}
		return s
	}
	return s.knowing(ir.I64, min(s.Known, 32), s.Low)
}
