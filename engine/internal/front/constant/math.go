package constant

import (
	"math"
	"strings"

	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// mathRule computes a function of <math.h>. Those are not constexpr, but programs written for g++ rely on its folding them.
type mathRule struct {
	one func(x float64) float64
	two func(x, y float64) float64
	// exact functions give one answer on every machine. The others are folded only in double
	// precision, since a GPU's single-precision versions round in their own way.
	exact bool
}

var mathRules = map[string]mathRule{
	"sqrt": {one: math.Sqrt, exact: true}, "fabs": {one: math.Abs, exact: true}, "abs": {one: math.Abs, exact: true},
	"floor": {one: math.Floor, exact: true}, "ceil": {one: math.Ceil, exact: true},
	"trunc": {one: math.Trunc, exact: true}, "round": {one: math.Round, exact: true}, "fmod": {two: math.Mod, exact: true},
	"exp": {one: math.Exp}, "exp2": {one: math.Exp2}, "log": {one: math.Log}, "log2": {one: math.Log2}, "pow": {two: math.Pow},
	"sin": {one: math.Sin}, "cos": {one: math.Cos}, "tan": {one: math.Tan},
	"asin": {one: math.Asin}, "acos": {one: math.Acos}, "atan": {one: math.Atan}, "atan2": {two: math.Atan2},
}

func (r *run) mathFunction(fn *tree.Func, args []tree.Expr) (result value, ok bool) {
	t := fn.Sig.Result
	if !t.IsFloat() || !fn.Pos.InSystemHeader() {
		return value{}, false
	}
	rule, ok := mathRules[strings.TrimSuffix(fn.Name.Ident, "f")]
	if !ok || !rule.exact && t.Kind == types.Float {
		return value{}, false
	}
	for _, arg := range args {
		if !arg.Type().IsArithmetic() {
			return value{}, false
		}
	}
	operand := func(i int) float64 {
		return math.Float64frombits(Convert(r.number(r.value(args[i])), args[i].Type(), types.Basic(types.Double)))
	}
	switch {
	case len(args) == 1 && rule.one != nil:
		return value{bits: FromFloat(rule.one(operand(0)), t)}, true
	case len(args) == 2 && rule.two != nil:
		return value{bits: FromFloat(rule.two(operand(0), operand(1)), t)}, true
	}
	return value{}, false
}
