package ir

import "slices"

// Clone returns a copy of m whose code can be changed freely. The two share
// their variables, which passes therefore replace and never change.
func (m *Module) Clone() *Module {
	clone := &Module{Host: m.Host, Vars: slices.Clone(m.Vars)}
	twins := make(map[*Func]*Func, len(m.Funcs))
	for _, f := range m.Funcs {
		twins[f] = &Func{}
		clone.Funcs = append(clone.Funcs, twins[f])
	}
	for _, f := range m.Funcs {
		f.cloneInto(twins[f], twins)
	}
	return clone
}

// Clone returns a copy of f that refers to the same variables and callees.
// Blocks and values keep their IDs.
func (f *Func) Clone() *Func {
	clone := &Func{}
	f.cloneInto(clone, nil)
	return clone
}

func (f *Func) cloneInto(clone *Func, twins map[*Func]*Func) {
	*clone = *f
	clone.Locals, clone.Params = slices.Clone(f.Locals), slices.Clone(f.Params)
	clone.leaves = map[leafKey]*Value{}
	values, blocks := make([]Value, f.values), make([]Block, f.blocks)
	copyValue := func(v *Value) *Value {
		twin := &values[v.ID]
		*twin = *v
		if callee := twins[v.Func]; callee != nil {
			twin.Func = callee
		}
		return twin
	}
	for _, leaf := range f.leaves {
		twin := copyValue(leaf)
		clone.leaves[leafKey{twin.Operation, twin.Var, twin.Func}] = twin
	}
	for i := range clone.Params {
		clone.Params[i].Value = copyValue(f.Params[i].Value)
	}
	twinBlock := func(b *Block) *Block { return &blocks[b.ID] }
	twinValue := func(v *Value) *Value { return &values[v.ID] }
	clone.Blocks = mapped(f.Blocks, twinBlock)
	for _, b := range f.Blocks {
		twin := twinBlock(b)
		*twin = Block{ID: b.ID, Values: mapped(b.Values, copyValue), Preds: mapped(b.Preds, twinBlock), Succs: mapped(b.Succs, twinBlock)}
		if b.Loop != nil {
			twin.Loop = new(*b.Loop)
		}
		for _, v := range twin.Values {
			v.Block, v.Args = twin, mapped(v.Args, twinValue)
		}
	}
}

func mapped[T any](items []T, change func(T) T) []T {
	out := make([]T, len(items))
	for i, item := range items {
		out[i] = change(item)
	}
	return out
}
