package arith

import (
	"math"
	"sync"

	"warpbook/engine/internal/base/ir"
)

// The common special functions are Taylor series after the usual reductions. A
// single-precision one is evaluated in double precision, with enough terms that it
// nearly always rounds correctly. A double-precision one is within one unit.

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
		w := &writer{arguments: 1}
		write(w, 0)
		all[formulaKey{name, ir.F64}] = &w.Formula
	}
	return all
})

func argumentsOf(name string) int { return 1 + int(Bit(name == "pow")) }

var singles = map[string]func(w *writer, x, y int) int{
	"exp":   exponential(math.Log2E),
	"exp2":  exponential(1),
	"exp10": exponential(math.Ln10 / math.Ln2),
	"log":   logarithm(math.Ln2),
	"log2":  logarithm(1),
	"log10": logarithm(math.Ln2 / math.Ln10),
	"sin":   func(w *writer, x, _ int) int { return w.sine(x, 0) },
	"cos":   func(w *writer, x, _ int) int { return w.sine(x, 0.5) },
	"tanh": func(w *writer, x, _ int) int {
		const saturated = 20
		w.Unusual = w.as(ir.I1, ir.OpFNe, x, x)
		scale, fraction := w.power(w.times(w.op(ir.OpFMin, w.op(ir.OpFAbs, x), w.number(saturated)), 2*math.Log2E))
		less := w.op(ir.OpFMA, scale, fraction, w.op(ir.OpFSub, scale, w.number(1)))
		sign := w.as(ir.I64, ir.OpAnd, w.long(x), w.bits(ir.I64, 1<<63))
		return w.flipped(w.op(ir.OpFDiv, less, w.op(ir.OpFAdd, less, w.number(2))), sign)
	},
	"pow": func(w *writer, x, y int) int {
		// A base that is not positive is usual with a whole exponent, whose low bit says whether the sign stays.
		const largest = 1 << 40
		size, rounded := w.op(ir.OpFAbs, x), w.op(ir.OpFAdd, y, w.number(rounder))
		broken := w.as(ir.I1, ir.OpAnd, w.as(ir.I1, ir.OpFLe, x, w.number(0)), w.as(ir.I1, ir.OpFNe, w.op(ir.OpFSub, rounded, w.number(rounder)), y))
		w.Unusual = w.as(ir.I1, ir.OpOr, broken, w.as(ir.I1, ir.OpOr, w.outside(size, -1, math.Inf(1)), w.outside(y, -largest, largest)))
		sign := w.as(ir.I64, ir.OpAnd, w.long(x), w.shifted(ir.OpShl, w.long(rounded), 63))
		return w.flipped(w.exp2(w.op(ir.OpFMul, w.log2(size), y)), sign)
	},
}

func exponential(log2Base float64) func(w *writer, x, _ int) int {
	return func(w *writer, x, _ int) int {
		w.Unusual = w.as(ir.I1, ir.OpFNe, x, x)
		return w.exp2(w.times(x, log2Base))
	}
}

func logarithm(ofTwo float64) func(w *writer, x, _ int) int {
	return func(w *writer, x, _ int) int {
		w.Unusual = w.outside(x, 0, math.Inf(1))
		return w.times(w.log2(x), ofTwo)
	}
}

// rounder is a number that leaves, in the low bits of its sum with a small one, the nearest integer.
const rounder = 0x1.8p52

const fractionBits, exponentBias = 52, 1023

func factorial(n int) float64 { return math.Gamma(float64(n + 1)) }

// twoTo returns the power of two whose exponent has been added to rounder.
func (w *writer) twoTo(rounded int) int {
	return w.op(ir.OpBitcast, w.as(ir.I64, ir.OpAdd, w.shifted(ir.OpShl, w.long(rounded), fractionBits), w.bits(ir.I64, exponentBias<<fractionBits)))
}

// power returns 2^x as scale*(1 + fraction).
func (w *writer) power(x int) (scale, fraction int) {
	rounded := w.op(ir.OpFAdd, x, w.number(rounder))
	rest := w.times(w.op(ir.OpFSub, x, w.op(ir.OpFSub, rounded, w.number(rounder))), math.Ln2)
	return w.twoTo(rounded), w.op(ir.OpFMul, rest, w.polynomial(rest, 9, func(n int) float64 { return 1 / factorial(n+1) }))
}

func (w *writer) exp2(x int) int {
	const beyondSingles = 200
	scale, fraction := w.power(w.op(ir.OpFMin, w.op(ir.OpFMax, x, w.number(-beyondSingles)), w.number(beyondSingles)))
	return w.op(ir.OpFMA, scale, fraction, scale)
}

// split returns a positive normal x as (1 + fraction) * 2^exponent, with the first factor near one.
func (w *writer) split(x int) (exponent, fraction int) {
	const one = exponentBias << fractionBits
	biased := w.shifted(ir.OpShrU, w.as(ir.I64, ir.OpAdd, w.long(x), w.bits(ir.I64, one-math.Float64bits(math.Sqrt2/2))), fractionBits)
	scaled := w.as(ir.I64, ir.OpSub, w.as(ir.I64, ir.OpAdd, w.long(x), w.bits(ir.I64, one)), w.shifted(ir.OpShl, biased, fractionBits))
	exponent = w.op(ir.OpBitcast, w.as(ir.I64, ir.OpOr, biased, w.bits(ir.I64, math.Float64bits(rounder))))
	return w.op(ir.OpFSub, exponent, w.number(rounder+exponentBias)), w.op(ir.OpFSub, w.op(ir.OpBitcast, scaled), w.number(1))
}

// log2 uses log(1+f) = 2 atanh(f / (2+f)).
func (w *writer) log2(x int) int {
	exponent, f := w.split(x)
	s := w.op(ir.OpFDiv, f, w.op(ir.OpFAdd, f, w.number(2)))
	return w.op(ir.OpFMA, s, w.polynomial(w.op(ir.OpFMul, s, s), 7, func(n int) float64 { return 2 * math.Log2E / float64(2*n+1) }), exponent)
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

// sine returns sin(x + turns*pi).
func (w *writer) sine(x int, turns float64) int {
	w.Unusual = w.outside(x, -largestAngle, largestAngle)
	rounded := w.op(ir.OpFAdd, w.plus(w.number(turns), x, 1/math.Pi), w.number(rounder))
	k := w.op(ir.OpFSub, w.op(ir.OpFSub, rounded, w.number(rounder)), w.number(turns))
	r := w.plus(w.plus(x, k, -math.Pi), k, -piTail)
	return w.flipped(w.op(ir.OpFMul, r, w.polynomial(w.op(ir.OpFMul, r, r), 8, alternating(1))), w.shifted(ir.OpShl, w.long(rounded), 63))
}

// ln2Tail is what a double lacks of log(2).
const ln2Tail = 2.3190468138462996e-17

var doubles = map[string]func(w *writer, x int) int{
	"exp": func(w *writer, x int) int {
		const normal = 700
		w.Unusual = w.outside(x, -normal, normal)
		rounded := w.plus(w.number(rounder), x, math.Log2E)
		k := w.op(ir.OpFSub, rounded, w.number(rounder))
		r, low := w.plus(x, k, -math.Ln2), w.times(k, -ln2Tail)
		tail := w.op(ir.OpFMA, w.op(ir.OpFMul, r, r), w.polynomial(r, 12, func(n int) float64 { return 1 / factorial(n+2) }), w.op(ir.OpFMA, low, r, low))
		// The sum 1 + r is kept in two parts, so that only the last addition rounds by much.
		head := w.op(ir.OpFAdd, r, w.number(1))
		lost := w.op(ir.OpFSub, r, w.op(ir.OpFSub, head, w.number(1)))
		return w.op(ir.OpFMul, w.op(ir.OpFAdd, head, w.op(ir.OpFAdd, lost, tail)), w.twoTo(rounded))
	},
	"log": func(w *writer, x int) int {
		w.Unusual = w.outside(x, 0x1p-1022, math.Inf(1))
		exponent, f := w.split(x)
		s := w.op(ir.OpFDiv, f, w.op(ir.OpFAdd, f, w.number(2)))
		square := w.op(ir.OpFMul, s, s)
		series := w.polynomial(square, 10, func(n int) float64 { return 2 / float64(2*n+3) })
		// Since 2s = f - s*f, the leading term is exact.
		tail := w.plus(w.op(ir.OpFMul, s, w.op(ir.OpFMA, square, series, w.op(ir.OpFNeg, f))), exponent, ln2Tail)
		head := w.plus(f, exponent, math.Ln2)
		lost := w.op(ir.OpFAdd, w.plus(w.op(ir.OpFNeg, head), exponent, math.Ln2), f)
		return w.op(ir.OpFAdd, head, w.op(ir.OpFAdd, lost, tail))
	},
	"sin": func(w *writer, x int) int { return w.quadrants(x, 0) },
	"cos": func(w *writer, x int) int { return w.quadrants(x, 1) },
}

// quadrants returns sin(x + ahead*pi/2).
func (w *writer) quadrants(x int, ahead uint64) int {
	w.Unusual = w.outside(w.op(ir.OpFAbs, x), 0, largestAngle)
	rounded := w.plus(w.number(rounder), x, 2/math.Pi)
	k := w.op(ir.OpFSub, rounded, w.number(rounder))
	head := w.plus(x, k, -math.Pi/2)
	r := w.plus(head, k, -piTail/2)
	low := w.plus(w.plus(w.op(ir.OpFSub, head, r), k, -piTail/2), k, -piRest/2)
	square := w.op(ir.OpFMul, r, r)
	sine := w.op(ir.OpFAdd, r, w.op(ir.OpFMA, w.op(ir.OpFMul, r, square), w.polynomial(square, 8, alternating(3)), low))
	cosine := w.op(ir.OpFAdd, w.number(1), w.op(ir.OpFMA, square, w.polynomial(square, 8, alternating(2)), w.op(ir.OpFNeg, w.op(ir.OpFMul, r, low))))
	quadrant := w.as(ir.I64, ir.OpAdd, w.long(rounded), w.bits(ir.I64, ahead))
	odd := w.as(ir.I1, ir.OpLtS, w.shifted(ir.OpShl, quadrant, 63), w.bits(ir.I64, 0))
	return w.flipped(w.op(ir.OpSelect, odd, cosine, sine), w.shifted(ir.OpShl, w.shifted(ir.OpShrU, quadrant, 1), 63))
}
