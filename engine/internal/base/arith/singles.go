package arith

import (
	"math"

	"warpbook/engine/internal/base/ir"
)

// singles are evaluated in double precision, with enough terms that they nearly always round correctly.
var singles = map[string]func(w *writer, x, y int) int{
	"exp":   exponential(math.Log2E),
	"exp2":  exponential(1),
	"exp10": exponential(math.Ln10 / math.Ln2),
	"expm1": func(w *writer, x, _ int) int { return w.flipped(w.op(ir.OpFAbs, w.expm1(x)), w.signOf(x)) },
	"log":   logarithm(math.Ln2),
	"log2":  logarithm(1),
	"log10": logarithm(math.Ln2 / math.Ln10),
	"log1p": func(w *writer, x, _ int) int { return w.flipped(w.op(ir.OpFAbs, w.log1p(x)), w.signOf(x)) },
	"sin":   func(w *writer, x, _ int) int { return w.sine(x, 0) },
	"cos":   func(w *writer, x, _ int) int { return w.sine(x, 0.5) },
	"tan":   func(w *writer, x, _ int) int { return w.op(ir.OpFDiv, w.sine(x, 0), w.sine(x, 0.5)) },
	"asin":  func(w *writer, x, _ int) int { return w.angle(x, w.otherSide(x)) },
	"acos":  func(w *writer, x, _ int) int { return w.angle(w.otherSide(x), x) },
	"atan":  func(w *writer, x, _ int) int { return w.angle(x, w.number(1)) },
	"atan2": (*writer).angle,
	"sinh": odd(func(w *writer, x int) int {
		less := w.expm1(x)
		return w.times(w.op(ir.OpFAdd, less, w.op(ir.OpFDiv, less, w.add(less, 1))), 0.5)
	}),
	"cosh": func(w *writer, x, _ int) int {
		grown := w.add(w.expm1(w.op(ir.OpFAbs, x)), 1)
		return w.times(w.op(ir.OpFAdd, grown, w.op(ir.OpFDiv, w.number(1), grown)), 0.5)
	},
	"tanh": odd(func(w *writer, x int) int {
		less := w.expm1(w.times(x, 2))
		return w.op(ir.OpFDiv, less, w.add(less, 2))
	}),
	"asinh": odd(func(w *writer, x int) int {
		square := w.op(ir.OpFMul, x, x)
		return w.log1p(w.op(ir.OpFAdd, x, w.op(ir.OpFDiv, square, w.add(w.op(ir.OpSqrt, w.add(square, 1)), 1))))
	}),
	"atanh": odd(func(w *writer, x int) int {
		return w.times(w.log1p(w.op(ir.OpFDiv, w.times(x, 2), w.op(ir.OpFSub, w.number(1), x))), 0.5)
	}),
	"cbrt": odd(func(w *writer, x int) int {
		w.unusualIf(w.outside(x, -1, math.Inf(1)))
		return w.exp2(w.times(w.log2(x), 1.0/3))
	}),
	"erf": odd(func(w *writer, x int) int {
		const saturated = 4
		w.unusualIf(w.as(ir.I1, ir.OpFNe, x, x))
		return w.oddFit(w.op(ir.OpFMin, x, w.number(saturated)), saturated, 22, math.Erf)
	}),
	"erfc": func(w *writer, x, _ int) int {
		// Without its factor exp(-x^2), it is nearly a polynomial in 1/(x+middle).
		const vanished, middle = 11, 3
		w.unusualIf(w.as(ir.I1, ir.OpFNe, x, x))
		size := w.op(ir.OpFMin, w.op(ir.OpFAbs, x), w.number(vanished))
		scaled := w.fit(w.op(ir.OpFDiv, w.number(1), w.add(size, middle)), 1.0/(vanished+middle), 1.0/middle, 15, func(u float64) float64 {
			return math.Erfc(1/u-middle) * math.Exp((1/u-middle)*(1/u-middle))
		})
		tail := w.op(ir.OpFMul, scaled, w.exp2(w.times(w.op(ir.OpFMul, size, size), -math.Log2E)))
		return w.op(ir.OpSelect, w.less(x, w.number(0)), w.op(ir.OpFSub, w.number(2), tail), tail)
	},
	"pow": func(w *writer, x, y int) int {
		return w.flipped(w.exp2(w.op(ir.OpFMul, w.log2(w.op(ir.OpFAbs, x)), y)), w.powerSign(x, y))
	},
	"hypot": func(w *writer, x, y int) int {
		square := w.op(ir.OpFMA, x, x, w.op(ir.OpFMul, y, y))
		w.unusualIf(w.outside(square, -1, math.Inf(1)))
		return w.op(ir.OpSqrt, square)
	},
	"fmod": (*writer).remainder,
}

func exponential(log2Base float64) func(w *writer, x, _ int) int {
	return func(w *writer, x, _ int) int {
		w.unusualIf(w.as(ir.I1, ir.OpFNe, x, x))
		return w.exp2(w.times(x, log2Base))
	}
}

func logarithm(ofTwo float64) func(w *writer, x, _ int) int {
	return func(w *writer, x, _ int) int {
		w.unusualIf(w.outside(x, 0, math.Inf(1)))
		return w.times(w.log2(x), ofTwo)
	}
}

// power returns 2^x as scale*(1 + fraction), within a range that is wider than any single's.
func (w *writer) power(x int) (scale, fraction int) {
	const beyondSingles = 200
	x = w.op(ir.OpFMin, w.op(ir.OpFMax, x, w.number(-beyondSingles)), w.number(beyondSingles))
	rounded := w.add(x, rounder)
	rest := w.times(w.op(ir.OpFSub, x, w.add(rounded, -rounder)), math.Ln2)
	return w.twoTo(rounded), w.op(ir.OpFMul, rest, w.polynomial(rest, 9, func(n int) float64 { return 1 / factorial(n+1) }))
}

func (w *writer) exp2(x int) int {
	scale, fraction := w.power(x)
	return w.op(ir.OpFMA, scale, fraction, scale)
}

func (w *writer) expm1(x int) int {
	w.unusualIf(w.as(ir.I1, ir.OpFNe, x, x))
	scale, fraction := w.power(w.times(x, math.Log2E))
	return w.op(ir.OpFMA, scale, fraction, w.add(scale, -1))
}

// log2 uses log(1+f) = 2 atanh(f / (2+f)).
func (w *writer) log2(x int) int {
	exponent, f := w.split(x)
	s := w.op(ir.OpFDiv, f, w.op(ir.OpFAdd, f, w.number(2)))
	return w.op(ir.OpFMA, s, w.polynomial(w.op(ir.OpFMul, s, s), 7, func(n int) float64 { return 2 * math.Log2E / float64(2*n+1) }), exponent)
}

// log1p adds what the sum 1 + x has lost, which is something only if x is tiny.
func (w *writer) log1p(x int) int {
	const small = 0x1p-20
	sum := w.add(x, 1)
	w.unusualIf(w.outside(sum, 0, math.Inf(1)))
	lost := w.op(ir.OpSelect, w.less(w.op(ir.OpFAbs, x), w.number(small)), w.op(ir.OpFSub, x, w.add(sum, -1)), w.number(0))
	return w.plus(lost, w.log2(sum), math.Ln2)
}

// sine returns sin(x + turns*pi).
func (w *writer) sine(x int, turns float64) int {
	w.unusualIf(w.outside(x, -largestAngle, largestAngle))
	rounded := w.op(ir.OpFAdd, w.plus(w.number(turns), x, 1/math.Pi), w.number(rounder))
	k := w.op(ir.OpFSub, w.op(ir.OpFSub, rounded, w.number(rounder)), w.number(turns))
	r := w.plus(w.plus(x, k, -math.Pi), k, -piTail)
	return w.flipped(w.op(ir.OpFMul, r, w.polynomial(w.op(ir.OpFMul, r, r), 8, alternating(1))), w.shifted(ir.OpShl, w.long(rounded), 63))
}

// angle is atan2.
func (w *writer) angle(y, x int) int {
	across, up := w.legs(x, y)
	w.unusualIf(w.outside(w.op(ir.OpFAdd, across, up), 0, math.Inf(1)))
	steep := w.less(across, up)
	angle := w.oddFit(w.op(ir.OpFDiv, w.op(ir.OpSelect, steep, across, up), w.op(ir.OpSelect, steep, up, across)), 1, 14, math.Atan)
	angle = w.op(ir.OpSelect, steep, w.op(ir.OpFSub, w.number(math.Pi/2), angle), angle)
	return w.flipped(w.op(ir.OpSelect, w.hasSign(x), w.op(ir.OpFSub, w.number(math.Pi), angle), angle), w.signOf(y))
}

// oddFit is fit for an odd function, from zero up.
func (w *writer) oddFit(x int, high float64, n int, f func(float64) float64) int {
	ratio := func(square float64) float64 { return f(math.Sqrt(square)) / math.Sqrt(square) }
	return w.op(ir.OpFMul, x, w.fit(w.op(ir.OpFMul, x, x), 0, high*high, n, ratio))
}

// fit evaluates the polynomial that agrees with f at n Chebyshev points of a range.
func (w *writer) fit(x int, low, high float64, n int, f func(float64) float64) int {
	middle, radius := (low+high)/2, (high-low)/2
	// Each Chebyshev polynomial follows from the two before it.
	sum, previous, current := make([]float64, n), make([]float64, n+1), make([]float64, n+1)
	previous[1], current[0] = 1, 1
	for k := range n {
		var weight float64
		for i := range n {
			angle := math.Pi * (float64(i) + 0.5) / float64(n)
			weight += f(middle+radius*math.Cos(angle)) * math.Cos(float64(k)*angle) * float64(min(k+1, 2)) / float64(n)
		}
		previous[0] = -previous[0]
		for power := range sum {
			sum[power] += weight * current[power]
			previous[power+1] = 2*current[power] - previous[power+1]
		}
		previous, current = current, previous
	}
	return w.polynomial(w.plus(w.number(-middle/radius), x, 1/radius), n, func(power int) float64 { return sum[power] })
}
