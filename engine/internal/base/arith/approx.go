package arith

import (
	"math"

	"warpbook/engine/internal/base/ir"
)

// approximation defines the operations whose last bits CUDA leaves open. Each
// stays within the error that the CUDA Programming Guide states for it.
func approximation(op ir.Operation, _ ir.Type) Func {
	switch op.Op {
	case ir.OpRcp:
		return func(a, _, _ uint64) uint64 { return Bits32(1 / F32(a)) }
	case ir.OpRsqrt:
		if op.Type == ir.F32 {
			return func(a, _, _ uint64) uint64 { return Bits32(1 / float32(math.Sqrt(widen32(a)))) }
		}
		return func(a, _, _ uint64) uint64 { return Bits64(1 / math.Sqrt(F64(a))) }
	case ir.OpExp2, ir.OpLog2, ir.OpSin, ir.OpCos, ir.OpTanh, ir.OpMath:
		name := specialName(op)
		plain := viaDouble(op.Type, library[name])
		if formula := FormulaFor(op); formula != nil {
			return formula.function(op.Type, argumentsOf(name), plain)
		}
		return plain
	}
	return nil
}

// library defines ir.MathFuncs.
var library = map[string]func(x, y float64) float64{
	"exp": unary(math.Exp), "exp2": unary(math.Exp2), "expm1": unary(math.Expm1),
	"log": unary(math.Log), "log2": unary(log2), "log10": unary(log10), "log1p": unary(math.Log1p),
	"sin": unary(math.Sin), "cos": unary(math.Cos), "tan": unary(math.Tan),
	"asin": unary(math.Asin), "acos": unary(math.Acos), "atan": unary(math.Atan),
	"sinh": unary(math.Sinh), "cosh": unary(math.Cosh), "tanh": unary(math.Tanh),
	"asinh": unary(math.Asinh), "acosh": unary(math.Acosh), "atanh": unary(math.Atanh),
	"erf": unary(math.Erf), "erfc": unary(math.Erfc), "erfinv": unary(math.Erfinv), "erfcinv": unary(math.Erfcinv),
	"j0": unary(math.J0), "j1": unary(math.J1), "y0": unary(math.Y0), "y1": unary(math.Y1),
	"cbrt": unary(math.Cbrt), "tgamma": unary(math.Gamma), "sinpi": unary(sinPi), "cospi": unary(cosPi),
	"pow": math.Pow, "atan2": math.Atan2, "hypot": math.Hypot, "fmod": math.Mod, "remainder": math.Remainder,
	"exp10": func(x, _ float64) float64 { return math.Pow(10, x) },
	"jn":    jn,
	"yn":    func(n, x float64) float64 { return math.Yn(int(n), x) },
	"lgamma": func(x, _ float64) float64 {
		y, _ := math.Lgamma(x)
		return y
	},
}

// sinPi and cosPi reduce their argument exactly, before it is multiplied by pi.
func sinPi(x float64) float64 {
	r := math.Remainder(x, 2)
	if r == math.Trunc(r) {
		return math.Copysign(0, x)
	}
	if math.Abs(r) > 0.5 {
		r = math.Copysign(1, r) - r
	}
	return math.Sin(math.Pi * r)
}

func cosPi(x float64) float64 {
	r := math.Abs(math.Remainder(x, 2))
	if r < 0.25 {
		return math.Cos(math.Pi * r)
	}
	return math.Sin(math.Pi * (0.5 - r))
}

// jn spares math.Jn the orders that underflow, for each of which it would take a step.
func jn(n, x float64) float64 {
	const vanishing = 2000 // (e/4)^n bounds the result, and is then below the least double.
	if math.Abs(n) > vanishing && math.Abs(x) < math.Abs(n)/2 {
		return 0
	}
	return math.Jn(int(n), x)
}

// log2 avoids the cancellation that math.Log2 suffers just above 1.
func log2(x float64) float64 {
	if x > 1 && x < 2 {
		return math.Log(x) * math.Log2E
	}
	return math.Log2(x)
}

// log10 is exact at powers of ten, where math.Log10 may fall short.
func log10(x float64) float64 {
	y := math.Log(x) * math.Log10E
	if n := math.Round(y); math.Abs(y-n) < 1e-9 && math.Pow10(int(n)) == x {
		return n
	}
	return y
}
