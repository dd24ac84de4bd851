package arith

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"warpbook/engine/internal/base/ir"
)

// roughInGo bounds, in units of the last place, the errors of those of Go's functions that lose more than one or two.
var roughInGo = map[string]int64{"pow": 32, "exp10": 8, "asin": 32, "acos": 4096, "tan": 64}

func TestFormulasAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []float64{0, math.Copysign(0, -1), 1, -1, 2, -3, 0.5, 10, 1000, 1e-42, 3e38, 88.8, -104, -745, -1100, math.Inf(1), math.Inf(-1), math.NaN()}
	for key := range formulas() {
		formula, plain := define(t, "math."+key.name, key.t, key.t), viaDouble(key.t, library[key.name])
		bitsOf, allowed, differing := Bits64, max(2, roughInGo[key.name]), 0
		if key.t == ir.F32 {
			bitsOf, allowed = func(x float64) uint64 { return Bits32(float32(x)) }, 1
		}
		const trials = 20000
		for i := range trials {
			x, y := math.Ldexp(random.NormFloat64(), random.IntN(16)-10), 4*random.NormFloat64()
			if i < len(edges)*len(edges) {
				x, y = edges[i%len(edges)], edges[i/len(edges)]
			}
			got, want := formula(bitsOf(x), bitsOf(y), 0), plain(bitsOf(x), bitsOf(y), 0)
			// Go reduces an angle with too few bits for a sine that is nearly zero.
			if key.t == ir.F64 && (key.name == "sin" || key.name == "cos") && math.Abs(F64(want)) < 1e-3 && math.Abs(F64(got)-F64(want)) < 1e-18 {
				continue
			}
			if distance := max(got, want) - min(got, want); distance > uint64(allowed) {
				t.Fatalf("%v %s(%g, %g) = %#x, want %#x", key.t, key.name, x, y, got, want)
			}
			differing += int(Bit(got != want))
		}
		if key.t == ir.F32 && differing > trials/1000 {
			t.Errorf("%s is not correctly rounded in %d of %d cases", key.name, differing, trials)
		}
	}
}

func TestFamiliarDoublesRoundCorrectly(t *testing.T) {
	for _, c := range []struct {
		name       string
		x, y, want float64
	}{
		{"log2", 1 << 29, 0, 29}, {"log10", 1e15, 0, 15}, {"log10", 1000, 0, 3}, {"exp2", 10, 0, 1024}, {"exp10", 3, 0, 1000},
		{"atan", 1, 0, math.Pi / 4}, {"atan2", 1, -1, 3 * math.Pi / 4}, {"asin", 1, 0, math.Pi / 2}, {"acos", -1, 0, math.Pi},
		{"acos", 1 - 0x1p-53, 0, 0x1p-26}, {"tan", math.Pi, 0, -piTail}, {"tanh", 1e-30, 0, 1e-30}, {"fmod", 1, 0.1, 0.09999999999999995},
	} {
		if got := F64(define(t, "math."+c.name, ir.F64, ir.F64)(Bits64(c.x), Bits64(c.y), 0)); got != c.want {
			t.Errorf("%s(%v, %v) = %v, want %v", c.name, c.x, c.y, got, c.want)
		}
	}
}

func TestDoublePowersAreWithinOneUnit(t *testing.T) {
	random, pow := rand.New(rand.NewPCG(1, 2)), define(t, "math.pow", ir.F64, ir.F64)
	for i := range 20000 {
		x, halves := math.Ldexp(random.Float64(), random.IntN(20)-8), 1+random.IntN(36)
		allowed := int64(1)
		if i%2 == 0 {
			x, halves, allowed = float64(random.IntN(60)), 2*random.IntN(9), 0
		}
		exact := big.NewFloat(1).SetPrec(300)
		for range halves {
			exact.Mul(exact, big.NewFloat(x))
		}
		want, _ := exact.Sqrt(exact).Float64()
		got := pow(Bits64(x), Bits64(float64(halves)/2), 0)
		if distance := int64(got - Bits64(want)); max(distance, -distance) > allowed {
			t.Fatalf("pow(%g, %g) = %v, want %v", x, float64(halves)/2, F64(got), want)
		}
	}
}
