package gocell

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"

	"warpbook/script/gocell/internal/gotype"
)

func (f *function) builtinName(e *ast.CallExpr) (string, bool) {
	id, _ := ast.Unparen(e.Fun).(*ast.Ident)
	builtin, ok := f.info.Uses[id].(*types.Builtin)
	if !ok {
		return "", false
	}
	return builtin.Name(), true
}

// inlineBuiltin translates the built-in functions that need no helper.
func (f *function) inlineBuiltin(e *ast.CallExpr) (operand, bool) {
	switch name, _ := f.builtinName(e); name {
	case "len", "cap":
		x := f.indexable(e.Args[0])
		if gotype.Is[*types.Array](x.typ) {
			f.evaluateArray(e.Args[0], x)
			return f.length(x), true
		}
		return f.pin(operand{name + "(" + x.code + ")", gotype.Int}), true
	case "new":
		pointer := f.allocate(gotype.Pointee(f.typeOf(e)))
		if !f.info.Types[e.Args[0]].IsType() {
			f.store(place{operand: dereference(pointer)}, f.expr(e.Args[0]))
		}
		return pointer, true
	default:
		return operand{}, false
	}
}

// extrema holds min and max for the usual types, which are much quicker than a helper.
var extrema = map[string]map[types.Type]any{
	"min": {gotype.Int: lesser[int], types.Typ[types.Float32]: lesser[float32], types.Typ[types.Float64]: lesser[float64]},
	"max": {gotype.Int: greater[int], types.Typ[types.Float32]: greater[float32], types.Typ[types.Float64]: greater[float64]},
}

func lesser[T cmp.Ordered](x, y T) T  { return min(x, y) }
func greater[T cmp.Ordered](x, y T) T { return max(x, y) }

// builtin prepares a call of any other built-in function.
func (f *function) builtin(name string, e *ast.CallExpr) (callee, []operand) {
	m, resultTypes := f.machine(), gotype.Flatten(f.typeOf(e))
	if name == "make" {
		var sizes []operand
		for _, size := range f.values(e.Args[1:]) {
			sizes = append(sizes, f.cast(size, gotype.Int))
		}
		return f.helperFor(name, m.Make, resultTypes, sizes), sizes
	}
	args := f.values(e.Args)
	convertFrom := func(first int, t types.Type) {
		for i := first; i < len(args); i++ {
			args[i] = f.convert(args[i], t)
		}
	}
	switch name {
	case "append":
		if e.Ellipsis.IsValid() {
			name = "append..."
			convertFrom(1, resultTypes[0])
		} else {
			convertFrom(1, gotype.Element(resultTypes[0]))
		}
	case "delete":
		convertFrom(1, args[0].typ.Underlying().(*types.Map).Key())
	case "panic":
		convertFrom(0, gotype.Any)
	case "print", "println":
		for i, arg := range args {
			if !gotype.Is[*types.Basic](arg.typ) || arg.code == untypedNil {
				refuse("%s takes only numbers, strings and bools, and compiled Go would show an address; use fmt.Println", name)
			}
			args[i] = f.convert(f.reshape(arg, arg.typ.Underlying()), gotype.Any)
		}
	case "min", "max":
		if fn, ok := extrema[name][resultTypes[0]]; ok && len(args) == 2 {
			sig := gotype.Func([]types.Type{resultTypes[0], resultTypes[0]}, resultTypes[0])
			return callee{code: f.unit.bind([2]any{name, resultTypes[0]}, sig, func(reflect.Type) reflect.Value { return reflect.ValueOf(fn) }), sig: sig}, args
		}
	case "recover":
		args = []operand{{"call.Offer", f.frame().typ}}
	}
	return f.helperFor(name, m.Builtin(name), resultTypes, args), args
}
