package isel

import (
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// A routine is what one function of NVIDIA's maths library takes, as read from
// ptxas's code for a kernel that only calls it. Where the function branches on
// its argument, instructions is a guess at the usual path.
type routine struct{ instructions, scratch, frameBytes int }

// routines holds the float and the double form of each of ir.MathFuncs.
var routines = map[string][2]routine{
	"exp": {{10, 2, 0}, {32, 6, 0}}, "exp2": {{4, 0, 0}, {32, 6, 0}}, "exp10": {{10, 2, 0}, {50, 6, 0}}, "expm1": {{29, 3, 0}, {58, 8, 0}},
	"log": {{26, 2, 0}, {80, 13, 0}}, "log2": {{28, 2, 0}, {74, 13, 0}}, "log10": {{27, 2, 0}, {74, 13, 0}}, "log1p": {{31, 4, 0}, {76, 16, 0}},
	"sin": {{26, 13, 0}, {44, 19, 40}}, "cos": {{27, 13, 0}, {44, 19, 40}}, "tan": {{26, 13, 0}, {80, 19, 40}},
	"sinpi": {{23, 9, 0}, {37, 20, 0}}, "cospi": {{23, 9, 0}, {37, 20, 0}},
	"asin": {{25, 2, 0}, {62, 11, 0}}, "acos": {{26, 2, 0}, {68, 13, 0}}, "atan": {{19, 2, 0}, {78, 6, 0}},
	"sinh": {{25, 4, 0}, {70, 20, 0}}, "cosh": {{16, 2, 0}, {56, 6, 0}}, "tanh": {{17, 4, 0}, {58, 9, 0}},
	"asinh": {{43, 4, 0}, {104, 18, 0}}, "acosh": {{44, 4, 0}, {102, 17, 0}}, "atanh": {{40, 4, 0}, {100, 20, 0}},
	"erf": {{28, 4, 0}, {122, 8, 0}}, "erfc": {{48, 6, 0}, {160, 19, 0}},
	"erfinv": {{29, 2, 0}, {150, 11, 0}}, "erfcinv": {{32, 2, 0}, {180, 15, 0}},
	"lgamma": {{70, 7, 0}, {200, 23, 0}}, "tgamma": {{90, 12, 0}, {260, 23, 0}},
	"j0": {{50, 12, 32}, {110, 19, 40}}, "j1": {{50, 12, 32}, {110, 21, 40}}, "jn": {{150, 16, 32}, {330, 23, 40}},
	"y0": {{80, 14, 32}, {200, 23, 40}}, "y1": {{80, 14, 32}, {200, 21, 40}}, "yn": {{200, 16, 32}, {450, 23, 40}},
	"cbrt": {{16, 4, 0}, {40, 13, 0}}, "pow": {{58, 9, 0}, {190, 18, 0}}, "atan2": {{44, 11, 0}, {110, 16, 0}},
	"hypot": {{29, 6, 0}, {43, 9, 0}}, "fmod": {{34, 5, 0}, {70, 11, 0}}, "remainder": {{48, 9, 0}, {80, 11, 0}},
}

func routineOf(v *ir.Value) routine {
	forms := routines[ir.MathFuncs[v.Imm]]
	if v.Type == ir.F64 {
		return forms[1]
	}
	return forms[0]
}

// FrameBytes returns the local memory that the hardware's code for v needs: the
// table with which a huge angle is reduced.
func FrameBytes(v *ir.Value) int {
	if v.Op != ir.OpMath {
		return 0
	}
	return routineOf(v).frameBytes
}

// library prices a function of the maths library. A double's coefficients take two moves each.
func library(v *ir.Value, name string) price {
	r := routineOf(v)
	n := r.instructions
	if v.Type == ir.F64 {
		return sequence(name, mix{mir.FP64: 2 * n / 5, mir.Scalar: 2 * n / 5, mir.ALU: n / 6, mir.Special: 1, mir.Control: 2}, 2*n/5, r.scratch)
	}
	return sequence(name, mix{mir.FP32: 2 * n / 3, mir.ALU: n - 2*n/3 - 1, mir.Special: 1}, 2*n/3, r.scratch)
}
