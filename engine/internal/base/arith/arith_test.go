package arith

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"warpbook/engine/internal/base/ir"
)

func define(t *testing.T, text string, result, operand ir.Type) Func {
	t.Helper()
	op, err := ir.ParseOperation(text)
	if err != nil {
		t.Fatal(err)
	}
	op.Type = result
	return For(op, operand)
}

func TestEdges(t *testing.T) {
	const i32, i64, f32, f64 = ir.I32, ir.I64, ir.F32, ir.F64
	s, d := Bits32, Bits64
	for _, c := range []struct {
		op              string
		result, operand ir.Type
		a, b, c, want   uint64
	}{
		{"div_s", i32, i32, 7, 0, 0, 0xffffffff},
		{"div_s", i32, i32, 0x80000000, 0xffffffff, 0, 0x80000000},
		{"rem_s", i32, i32, 0xfffffff9, 2, 0, 0xffffffff},
		{"mulhi_s", i64, i64, 1 << 63, 2, 0, math.MaxUint64},
		{"shl", i32, i32, 1, 32, 0, 0},
		{"shr_s", i32, i32, 0x80000000, 99, 0, 0xffffffff},
		{"permute", i32, i32, 0x33221180, 0x77665544, 0x8740, 0xff774480},
		{"funnel_l", i32, i32, 0x80000000, 1, 1, 3},
		{"clz", i32, i32, 0, 0, 0, 32},
		{"fdiv", f32, f32, 0, 0, 0, NaN32},
		{"fmin", f32, f32, NaN32, s(2), 0, s(2)},
		{"fmax", f32, f32, 0x80000000, 0, 0, 0},
		{"saturate", f32, f32, NaN32, 0, 0, 0},
		{"fma", f32, f32, s(1 + 0x1p-12), s(1 + 0x1p-12), s(0x1p-80), s(1 + 0x1p-11 + 0x1p-23)},
		{"fadd.rm", f32, f32, s(1), s(-1), 0, 0x80000000},
		{"fmul.rz", f32, f32, s(1e30), s(1e30), 0, s(math.MaxFloat32)},
		{"fmul.rp", f64, f64, d(1e-300), d(1e-300), 0, 1},
		{"fmul.ftz", f32, f32, s(1e-30), s(-1e-10), 0, 0x80000000},
		{"ftoi_s.rz", i32, f32, s(3e9), 0, 0, math.MaxInt32},
		{"ftoi_s.rz", i32, f32, NaN32, 0, 0, 0},
		{"ftoi_s.rz", i32, f64, d(math.NaN()), 0, 0, 0x80000000},
		{"ftoi_u.rz", i64, f64, d(-5), 0, 0, 0},
		{"ftoi_s", i32, f32, s(-2.5), 0, 0, 0xfffffffe},
		{"itof_s.rm", f32, i32, 0xfeffffff, 0, 0, s(-16777218)},
		{"itof_u", f32, i64, math.MaxUint64, 0, 0, s(0x1p64)},
		{"ftof.rz", f32, f64, d(0.1), 0, 0, s(0.1) - 1},
		{"tohalf.rz", i32, f32, s(1e6), 0, 0, 0x7bff},
		{"tobfloat", i32, f32, s(1 + 0x1p-8), 0, 0, 0x3f80},
		{"math.log10", f64, f64, d(1000), 0, 0, d(3)},
	} {
		if got := define(t, c.op, c.result, c.operand)(c.a, c.b, c.c); got != c.want {
			t.Errorf("%s(%#x, %#x, %#x) = %#x, want %#x", c.op, c.a, c.b, c.c, got, c.want)
		}
	}
}

func TestRoundingAgreesWithBigFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	modes := map[string]big.RoundingMode{"rn": big.ToNearestEven, "rz": big.ToZero, "rm": big.ToNegativeInf, "rp": big.ToPositiveInf}
	for name, mode := range modes {
		fma, div := define(t, "fma."+name, ir.F32, ir.F32), define(t, "fdiv."+name, ir.F64, ir.F64)
		convert := define(t, "itof_s."+name, ir.F32, ir.I64)
		rounded := func(precision uint) *big.Float { return new(big.Float).SetPrec(precision).SetMode(mode) }
		for range 2000 {
			x, y, z := float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())
			want, _ := rounded(24).Add(exactProduct(float64(x), float64(y)), exact(float64(z))).Float32()
			if got := F32(fma(Bits32(x), Bits32(y), Bits32(z))); got != want {
				t.Fatalf("fma.%s(%v, %v, %v) = %v, want %v", name, x, y, z, got, want)
			}
			quotient, _ := rounded(53).Quo(exact(float64(x)), exact(float64(y))).Float64()
			if got := F64(div(Bits64(float64(x)), Bits64(float64(y)), 0)); got != quotient {
				t.Fatalf("fdiv.%s(%v, %v) = %v, want %v", name, x, y, got, quotient)
			}
			n := int64(random.Uint64()) >> random.IntN(64)
			want, _ = rounded(24).SetInt64(n).Float32()
			if got := F32(convert(uint64(n), 0, 0)); got != want {
				t.Fatalf("itof_s.%s(%d) = %v, want %v", name, n, got, want)
			}
		}
	}
}

func TestHalfAgreesWithLibrary(t *testing.T) {
	to, from := define(t, "tohalf", ir.I32, ir.F32), define(t, "fromhalf", ir.F32, ir.I32)
	for h := range uint64(1 << 16) {
		single := Bits32(float16.Frombits(uint16(h)).Float32())
		if got := from(h, 0, 0); got != single {
			t.Fatalf("fromhalf(%#x) = %#x, want %#x", h, got, single)
		}
		for _, near := range []uint64{single, single + 0x1000, single + 0x1001} {
			if want := float16.Fromfloat32(F32(near)); single != NaN32 && !want.IsNaN() && to(near, 0, 0) != uint64(want) {
				t.Fatalf("tohalf(%#x) = %#x, want %#x", near, to(near, 0, 0), want.Bits())
			}
		}
	}
}

func TestEveryOperationIsDefined(t *testing.T) {
	for op := range ir.NumOps {
		if op.Is(ir.Arithmetic) {
			For(ir.Operation{Op: op, Type: ir.F32}, ir.F32)(1, 1, 1)
		}
	}
	for _, name := range ir.MathFuncs {
		if library[name] == nil {
			t.Errorf("%s has no definition", name)
		}
	}
}
