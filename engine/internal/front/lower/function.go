package lower

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/lower/asm"
	"warpbook/engine/internal/front/lower/emit"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// function is a function that is being lowered.
type function struct {
	*emit.Function
	m    *module
	decl *tree.Func
	unit int

	addresses map[*tree.Var]*ir.Value
	labels    map[*tree.Label]*label
	loops     []exits
	// numbered is the result of numberedRows, once that has been needed.
	numbered map[*tree.Var]bool
	cleanupState
	ptx asm.State
}

func newFunction(m *module, out *ir.Func, fn placed[tree.Func]) *function {
	f := &function{
		Function: emit.Start(out, fn.entity.Pos), m: m, decl: fn.entity, unit: fn.unit,
		addresses: map[*tree.Var]*ir.Value{}, labels: map[*tree.Label]*label{},
	}
	if f.Floats = m.options.Floats; m.Host {
		f.Floats = ir.FloatMode{X86: true}
	}
	return f
}

func (f *function) lowerBody() {
	var params []*ir.Value
	for _, p := range f.Params {
		params = append(params, p.Value)
	}
	if f.decl.Body == nil { // an operation whose address is taken
		f.Leave(f.operation(f.decl, params))
		f.Finish()
		return
	}
	if f.decl.NamedResult != nil {
		f.addresses[f.decl.NamedResult] = params[0]
	}
	params = params[len(params)-len(f.decl.Params):]
	for i, v := range f.decl.Params {
		f.Pos = v.Pos
		switch {
		case !v.Type.IsComposite():
			f.store(f.placeOf(v), params[i])
		case f.Kernel && !v.GridConstant:
			f.copy(f.placeOf(v), place{address: params[i], t: v.Type, align: v.Type.Align()}, v.Type.Size())
		default:
			f.addresses[v] = params[i]
		}
	}
	f.block(f.decl.Body)
	f.Pos = f.decl.Body.End
	f.Leave(nil)
	f.Finish()
	// Inlined, a wrapper such as cudaMalloc(T**) reports its faults at the user's line.
	const wrapperValues = 40
	if f.System && f.Inline == ir.InlineAuto && f.NumValues() <= wrapperValues {
		f.Inline = ir.InlineAlways
	}
}

// at moves to a node's position, and returns the position to move back to.
func (f *function) at(n tree.Node) (outer source.Pos) {
	// What a built-in header adds to a user's function, such as a default argument, belongs to the user's line.
	if outer = f.Pos; n.Position().Valid() && (f.System || !n.Position().InSystemHeader()) {
		f.Pos = n.Position()
	}
	return outer
}

func (f *function) back(pos source.Pos) { f.Pos = pos }

// temporary returns a fresh unnamed object.
func (f *function) temporary(t *types.Type) place {
	return place{address: f.Local(f.m.describe(&tree.Var{Type: t, Pos: f.Pos})), t: t, align: t.Align()}
}
