package arith

import (
	"math"

	"warpbook/engine/internal/base/ir"
)

var (
	ln2       = constant{math.Ln2, 2.3190468138462996e-17}
	ln10      = constant{math.Ln10, -2.1707562233822494e-16}
	log2E     = constant{math.Log2E, 2.0355273740931033e-17}
	log10E    = constant{math.Log10E, 1.098319650216765e-17}
	quarterPi = constant{math.Pi / 4, piTail / 4}
)

// doubles are within about one unit in the last place.
var doubles = map[string]func(w *writer, x, y int) int{
	"exp":   func(w *writer, x, _ int) int { return w.exp(w.exactly(x)) },
	"exp2":  func(w *writer, x, _ int) int { return w.exp(w.scaled(w.exactly(x), ln2)) },
	"exp10": func(w *writer, x, _ int) int { return w.exp(w.scaled(w.exactly(x), ln10)) },
	"log": func(w *writer, x, _ int) int {
		w.unusualIf(w.outside(x, 0x1p-1022, math.Inf(1)))
		exponent, f := w.split(x)
		s := w.op(ir.OpFDiv, f, w.op(ir.OpFAdd, f, w.number(2)))
		square := w.op(ir.OpFMul, s, s)
		series := w.polynomial(square, 10, func(n int) float64 { return 2 / float64(2*n+3) })
		// Since 2s = f - s*f, the leading term is exact.
		tail := w.plus(w.op(ir.OpFMul, s, w.op(ir.OpFMA, square, series, w.op(ir.OpFNeg, f))), exponent, ln2.tail)
		head := w.plus(f, exponent, ln2.head)
		lost := w.op(ir.OpFAdd, w.plus(w.op(ir.OpFNeg, head), exponent, ln2.head), f)
		return w.op(ir.OpFAdd, head, w.op(ir.OpFAdd, lost, tail))
	},
	"log2":  func(w *writer, x, _ int) int { return w.rounded(w.scaled(w.longLog(x, w.number(1)), log2E)) },
	"log10": func(w *writer, x, _ int) int { return w.rounded(w.scaled(w.longLog(x, w.number(1)), log10E)) },
	"sin":   odd(func(w *writer, x int) int { return w.quadrants(x, 0) }),
	"cos":   func(w *writer, x, _ int) int { return w.quadrants(x, 1) },
	"tan": odd(func(w *writer, x int) int {
		sine, cosine, quadrant := w.reduced(x)
		odd := w.isOdd(quadrant)
		ratio := w.quotient(w.tidied(w.choice(odd, cosine, sine)), w.tidied(w.choice(odd, sine, cosine)))
		return w.flipped(w.rounded(ratio), w.shifted(ir.OpShl, quadrant, 63))
	}),
	"asin":  func(w *writer, x, _ int) int { return w.longAngle(x, w.otherSide(x)) },
	"acos":  func(w *writer, x, _ int) int { return w.longAngle(w.otherSide(x), x) },
	"atan":  func(w *writer, x, _ int) int { return w.longAngle(x, w.number(1)) },
	"atan2": (*writer).longAngle,
	"tanh": odd(func(w *writer, x int) int {
		const saturated = 20
		w.unusualIf(w.as(ir.I1, ir.OpFNe, x, x))
		grown, scale := w.longExp(w.exactly(w.times(w.op(ir.OpFMin, x, w.number(saturated)), 2)))
		less := w.tidied(w.increased(w.product(grown, scale), w.number(-1)))
		return w.rounded(w.quotient(less, w.increased(less, w.number(2))))
	}),
	"pow": func(w *writer, x, y int) int {
		size := w.op(ir.OpFAbs, x)
		vanishes := w.as(ir.I1, ir.OpAnd, w.as(ir.I1, ir.OpFEq, x, w.number(0)), w.less(w.number(0), y))
		power := w.exp(w.product(w.longLog(w.op(ir.OpSelect, vanishes, w.number(1), size), y), y))
		return w.flipped(w.op(ir.OpSelect, vanishes, size, power), w.powerSign(x, y))
	},
	"fmod": (*writer).remainder,
}

func (w *writer) exp(x pair) int {
	const normal, vanishing = 700, -746
	vanishes := w.less(x.head, w.number(vanishing))
	w.unusualIf(w.outside(w.op(ir.OpSelect, vanishes, w.number(0), x.head), -normal, normal))
	grown, scale := w.longExp(x)
	return w.op(ir.OpSelect, vanishes, w.number(0), w.op(ir.OpFMul, w.rounded(grown), scale))
}

// longExp returns the exponential as a number near one, and a power of two, which must be normal.
func (w *writer) longExp(x pair) (grown pair, scale int) {
	rounded := w.plus(w.number(rounder), x.head, log2E.head)
	k := w.add(rounded, -rounder)
	r, low := w.plus(x.head, k, -ln2.head), w.plus(x.tail, k, -ln2.tail)
	curve := w.op(ir.OpFMul, w.op(ir.OpFMul, r, r), w.polynomial(r, 12, func(n int) float64 { return 1 / factorial(n+2) }))
	line := w.twoSum(w.number(1), r)
	return pair{line.head, w.op(ir.OpFAdd, curve, w.op(ir.OpFMA, low, w.op(ir.OpFAdd, line.head, curve), line.tail))}, w.twoTo(rounded)
}

// longLog returns the logarithm of x. It is unusual unless that is exact enough to be multiplied by y.
func (w *writer) longLog(x, y int) pair {
	w.unusualIf(w.outside(x, 0x1p-1022, math.Inf(1)))
	exponent, f := w.split(x)
	s := w.quotient(w.exactly(f), w.twoSum(w.number(2), f))
	square := w.op(ir.OpFMul, s.head, s.head)
	series := w.op(ir.OpFMul, w.op(ir.OpFMul, s.head, square), w.polynomial(square, 11, func(n int) float64 { return 2 / float64(2*n+3) }))
	// Only the series has a rounding error that counts.
	const exactEnough = 1.0 / 16
	w.unusualIf(w.outside(w.op(ir.OpFMul, series, y), -exactEnough, exactEnough))
	whole := w.scaled(w.exactly(exponent), ln2)
	sum := w.twoSum(whole.head, w.times(s.head, 2))
	lost := w.plus(w.op(ir.OpFAdd, sum.tail, whole.tail), w.op(ir.OpFMA, s.tail, square, s.tail), 2)
	return w.twoSum(sum.head, w.op(ir.OpFAdd, series, lost))
}

// reduced returns the number of quarter turns nearest to x, in the low bits of an I64, and the sine and cosine of the rest.
func (w *writer) reduced(x int) (sine, cosine pair, quadrant int) {
	w.unusualIf(w.outside(x, -largestAngle, largestAngle))
	rounded := w.plus(w.number(rounder), x, 2/math.Pi)
	k := w.op(ir.OpFSub, rounded, w.number(rounder))
	head := w.plus(x, k, -math.Pi/2)
	r := w.plus(head, k, -piTail/2)
	low := w.plus(w.plus(w.op(ir.OpFSub, head, r), k, -piTail/2), k, -piRest/2)
	square := w.op(ir.OpFMul, r, r)
	sine = pair{r, w.op(ir.OpFMA, w.op(ir.OpFMul, r, square), w.polynomial(square, 8, alternating(3)), low)}
	cosine = pair{w.number(1), w.op(ir.OpFMA, square, w.polynomial(square, 8, alternating(2)), w.op(ir.OpFNeg, w.op(ir.OpFMul, r, low)))}
	return sine, cosine, w.long(rounded)
}

func (w *writer) isOdd(n int) int {
	return w.as(ir.I1, ir.OpLtS, w.shifted(ir.OpShl, n, 63), w.bits(ir.I64, 0))
}

// quadrants returns sin(x + ahead*pi/2).
func (w *writer) quadrants(x int, ahead uint64) int {
	sine, cosine, quadrant := w.reduced(x)
	quadrant = w.as(ir.I64, ir.OpAdd, quadrant, w.bits(ir.I64, ahead))
	size := w.op(ir.OpSelect, w.isOdd(quadrant), w.rounded(cosine), w.rounded(sine))
	return w.flipped(size, w.shifted(ir.OpShl, w.shifted(ir.OpShrU, quadrant, 1), 63))
}

// longAngle is atan2: the nearest number of eighths of a turn, and a series for the rest.
func (w *writer) longAngle(y, x int) int {
	across, up := w.legs(x, y)
	w.unusualIf(w.outside(w.op(ir.OpFAdd, across, up), 0x1p-500, 0x1p500))
	short, long := w.op(ir.OpFMin, across, up), w.op(ir.OpFMax, across, up)
	eighths := w.op(ir.OpSelect, w.less(w.times(long, math.Sqrt2-1), short), w.number(1), w.number(0))
	slope := w.quotient(w.twoSum(w.op(ir.OpFMul, eighths, w.op(ir.OpFNeg, long)), short), w.twoSum(long, w.op(ir.OpFMul, eighths, short)))
	square := w.op(ir.OpFMul, slope.head, slope.head)
	series := w.polynomial(square, 21, func(n int) float64 { return float64(n%2*2-1) / float64(2*n+3) })
	rest := pair{slope.head, w.op(ir.OpFMA, square, w.op(ir.OpFMA, slope.head, series, w.op(ir.OpFNeg, slope.tail)), slope.tail)}
	// A mirror image takes the angle from a quarter or a half turn. Here that is added to its negative.
	steep, behind := w.less(across, up), w.hasSign(x)
	eighths = w.op(ir.OpSelect, steep, w.add(eighths, -2), eighths)
	eighths = w.op(ir.OpSelect, behind, w.op(ir.OpFAdd, eighths, w.op(ir.OpSelect, steep, w.number(4), w.number(-4))), eighths)
	angle := w.increased(w.scaled(w.exactly(eighths), quarterPi), rest.head)
	return w.flipped(w.op(ir.OpFAbs, w.op(ir.OpFAdd, angle.head, w.op(ir.OpFAdd, angle.tail, rest.tail))), w.signOf(y))
}
