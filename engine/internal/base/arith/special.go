package arith

import (
	"math"
	"slices"
	"sync"

	"warpbook/engine/internal/base/ir"
)

// The common special functions are polynomials after the usual reductions. This
// file has what those of single precision (singles.go) and of double (doubles.go) share.

// FormulaFor returns the formula of an operation, or nil if it has none.
func FormulaFor(op ir.Operation) *Formula {
	if op.Op < ir.OpExp2 || op.Op > ir.OpMath {
		return nil
	}
	return formulas()[formulaKey{specialName(op), op.Type}]
}

func specialName(op ir.Operation) string {
	if op.Op == ir.OpMath {
		return ir.MathFuncs[op.Imm]
	}
	return op.Op.String()
}

type formulaKey struct {
	name string
	t    ir.Type
}

var formulas = sync.OnceValue(func() map[formulaKey]*Formula {
	all := map[formulaKey]*Formula{}
	for name, write := range singles {
		w := &writer{arguments: argumentsOf(name)}
		args := [2]int{}
		for i := range w.arguments {
			args[i] = w.op(ir.OpFloatToFloat, i)
		}
		w.as(ir.F32, ir.OpFloatToFloat, write(w, args[0], args[1]))
		all[formulaKey{name, ir.F32}] = &w.Formula
	}
	for name, write := range doubles {
		w := &writer{arguments: argumentsOf(name)}
		write(w, 0, 1)
		all[formulaKey{name, ir.F64}] = &w.Formula
	}
	return all
})

func argumentsOf(name string) int {
	return 1 + int(Bit(slices.Index(ir.MathFuncs, name) >= slices.Index(ir.MathFuncs, "pow")))
}

// rounder is a number that leaves, in the low bits of its sum with a small one, the nearest integer.
const rounder = 0x1.8p52

const fractionBits, exponentBias = 52, 1023

func factorial(n int) float64 { return math.Gamma(float64(n + 1)) }

// twoTo returns the power of two whose exponent has been added to rounder.
func (w *writer) twoTo(rounded int) int {
	return w.op(ir.OpBitcast, w.as(ir.I64, ir.OpAdd, w.shifted(ir.OpShl, w.long(rounded), fractionBits), w.bits(ir.I64, exponentBias<<fractionBits)))
}

// split returns a positive normal x as (1 + fraction) * 2^exponent, with the first factor near one.
func (w *writer) split(x int) (exponent, fraction int) {
	const one = exponentBias << fractionBits
	biased := w.shifted(ir.OpShrU, w.as(ir.I64, ir.OpAdd, w.long(x), w.bits(ir.I64, one-math.Float64bits(math.Sqrt2/2))), fractionBits)
	scaled := w.as(ir.I64, ir.OpSub, w.as(ir.I64, ir.OpAdd, w.long(x), w.bits(ir.I64, one)), w.shifted(ir.OpShl, biased, fractionBits))
	exponent = w.op(ir.OpBitcast, w.as(ir.I64, ir.OpOr, biased, w.bits(ir.I64, math.Float64bits(rounder))))
	return w.op(ir.OpFSub, exponent, w.number(rounder+exponentBias)), w.op(ir.OpFSub, w.op(ir.OpBitcast, scaled), w.number(1))
}

func (w *writer) flipped(x, sign int) int {
	return w.op(ir.OpBitcast, w.as(ir.I64, ir.OpXor, w.long(x), sign))
}

// piTail is what a double lacks of pi, and piRest what those two lack.
const (
	piTail = 1.2246467991473532e-16
	piRest = -2.9947698097183397e-33
)

// largestAngle bounds those that are reduced here.
const largestAngle = 1 << 30

func alternating(first int) func(int) float64 {
	return func(n int) float64 { return float64(1-(first/2+n)%2*2) / factorial(first+2*n) }
}

// signOf returns the sign bit of x.
func (w *writer) signOf(x int) int { return w.as(ir.I64, ir.OpAnd, w.long(x), w.bits(ir.I64, 1<<63)) }

// hasSign returns the I1 that holds if x is negative, or a negative zero.
func (w *writer) hasSign(x int) int { return w.as(ir.I1, ir.OpLtS, w.long(x), w.bits(ir.I64, 0)) }

// legs returns the sizes of a point's coordinates. The origin has the angle of a point on the x axis.
func (w *writer) legs(x, y int) (across, up int) {
	across, up = w.op(ir.OpFAbs, x), w.op(ir.OpFAbs, y)
	atOrigin := w.as(ir.I1, ir.OpFEq, w.op(ir.OpFAdd, across, up), w.number(0))
	return w.op(ir.OpSelect, atOrigin, w.number(1), across), up
}

// powerSign returns the sign bit of x to the y. It makes unusual the arguments that are not finite, and
// a base that is not positive unless the exponent is whole, when its low bit says whether the sign stays.
func (w *writer) powerSign(x, y int) int {
	const largest = 1 << 40
	rounded := w.op(ir.OpFAdd, y, w.number(rounder))
	w.unusualIf(w.as(ir.I1, ir.OpAnd, w.less(x, w.number(math.SmallestNonzeroFloat64)), w.as(ir.I1, ir.OpFNe, w.op(ir.OpFSub, rounded, w.number(rounder)), y)))
	w.unusualIf(w.outside(x, math.Inf(-1), math.Inf(1)))
	w.unusualIf(w.outside(y, -largest, largest))
	return w.as(ir.I64, ir.OpAnd, w.long(x), w.shifted(ir.OpShl, w.long(rounded), 63))
}

// odd extends a function of numbers that are not negative.
func odd(f func(w *writer, x int) int) func(w *writer, x, _ int) int {
	return func(w *writer, x, _ int) int { return w.flipped(f(w, w.op(ir.OpFAbs, x)), w.signOf(x)) }
}

// otherSide returns that of a right triangle whose longest is one.
func (w *writer) otherSide(x int) int {
	return w.op(ir.OpSqrt, w.op(ir.OpFMA, w.op(ir.OpFNeg, x), x, w.number(1)))
}

// remainder is fmod. A quotient that has rounded up to a whole number takes one period too many.
func (w *writer) remainder(x, y int) int {
	size, period := w.op(ir.OpFAbs, x), w.op(ir.OpFAbs, y)
	quotient := w.op(ir.OpFDiv, size, period)
	w.unusualIf(w.outside(quotient, -1, 1<<fractionBits))
	w.unusualIf(w.outside(period, 0, math.Inf(1)))
	whole := w.op(ir.OpRound, quotient)
	w.Steps[len(w.Steps)-1].Rounding = ir.RoundZero
	rest := w.op(ir.OpFMA, w.op(ir.OpFNeg, whole), period, size)
	return w.flipped(w.op(ir.OpSelect, w.less(rest, w.number(0)), w.op(ir.OpFAdd, rest, period), rest), w.signOf(x))
}
