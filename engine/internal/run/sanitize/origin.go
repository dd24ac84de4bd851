package sanitize

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// origin is where a pointer comes from: a variable, or else eight bytes of an argument.
type origin struct {
	variable *ir.Var
	param    int
	offset   int64
}

// origins is a set of indices into Kernel.origins, and of the members below.
type origins uint64

const (
	anyGlobal origins = 1 << (63 - iota)
	anyShared
	// inFrame is memory that only one thread can reach.
	inFrame
	maxOrigins = 64 - iota

	anywhere = anyGlobal | anyShared
)

// tracer follows pointers from their origins to the accesses through them, so
// that memory which a launch only reads needs no watching.
type tracer struct {
	kernel  *ir.Func
	list    []origin
	flows   map[*ir.Func]*flow
	spilled map[*ir.Var]origins
	// indirect says that functions may be called with arguments that are not seen.
	indirect, changed bool
}

type flow struct {
	values []origins
	result origins
}

func traceOrigins(funcs []*ir.Func) *tracer {
	t := &tracer{kernel: funcs[0], flows: map[*ir.Func]*flow{}, spilled: map[*ir.Var]origins{}, changed: true}
	for _, f := range funcs {
		t.flows[f] = &flow{values: make([]origins, f.NumValues())}
	}
	for t.changed {
		t.changed = false
		for _, f := range funcs {
			fl := t.flows[f]
			for v := range f.Values {
				t.visit(f, fl, v)
			}
		}
	}
	return t
}

func (t *tracer) grow(set *origins, more origins) {
	if more&^*set != 0 {
		*set, t.changed = *set|more, true
	}
}

func holdsPointer(v *ir.Value) bool { return v.Type == ir.Ptr || v.Type == ir.I64 }

func (t *tracer) visit(f *ir.Func, fl *flow, v *ir.Value) {
	own := &fl.values[v.ID]
	switch {
	case v.Op == ir.OpCall && t.flows[v.Func] != nil:
		callee := t.flows[v.Func]
		for i, param := range v.Func.Params {
			t.grow(&callee.values[param.Value.ID], t.of(f, v.Args[i]))
		}
		t.grow(own, callee.result)
	case v.Op == ir.OpCallIndirect:
		t.changed, t.indirect = t.changed || !t.indirect, true
		t.grow(own, anywhere)
	case v.Op == ir.OpReturn && len(v.Args) > 0:
		t.grow(&fl.result, t.of(f, v.Args[0]))
	case v.Op == ir.OpStore && v.Has(ir.Spill):
		slot := v.Args[0].Base().Var
		set := t.spilled[slot]
		t.grow(&set, t.of(f, v.Args[1]))
		t.spilled[slot] = set
	case !holdsPointer(v):
	case v.Op == ir.OpLoad:
		t.grow(own, t.loaded(f, v))
	case v.Op == ir.OpIndex:
		t.grow(own, t.of(f, v.Args[0]))
	case v.Op.Is(ir.Arithmetic) || v.Op == ir.OpPhi || v.Op == ir.OpMaybeUnset || v.Op == ir.OpExtract:
		for _, arg := range v.Args {
			t.grow(own, t.of(f, arg))
		}
	default:
		t.grow(own, anywhere)
	}
}

// loaded returns the origins of a pointer that is read from memory.
func (t *tracer) loaded(f *ir.Func, load *ir.Value) origins {
	pointer, offset := load.Args[0], load.Imm
	for pointer.Op == ir.OpIndex && pointer.Args[1].IsConst() {
		offset += pointer.Args[1].Int() * pointer.Imm
		pointer = pointer.Args[0]
	}
	switch {
	case load.Has(ir.Spill):
		return t.spilled[pointer.Var]
	case f == t.kernel && pointer.Op == ir.OpParam && f.Params[pointer.Imm].Aggregate() && load.Count == 1:
		return t.member(origin{param: int(pointer.Imm), offset: offset})
	}
	return anywhere
}

// of returns the origins found so far for a value of f.
func (t *tracer) of(f *ir.Func, v *ir.Value) origins {
	switch {
	case !holdsPointer(v):
		return 0
	case v.Op == ir.OpAddr && v.Var.Space == ir.Local:
		return inFrame
	case v.Op == ir.OpAddr && v.Var.Dynamic:
		return anyShared
	case v.Op == ir.OpAddr:
		return t.member(origin{variable: v.Var})
	case v.Op == ir.OpParam && f != t.kernel && t.indirect:
		return anywhere
	case v.Op != ir.OpParam || f != t.kernel:
		return t.flows[f].values[v.ID]
	case f.Params[v.Imm].Aggregate():
		return inFrame
	case f.Params[v.Imm].Space == ir.Shared:
		return anyShared
	}
	return t.member(origin{param: int(v.Imm)})
}

func (t *tracer) member(o origin) origins {
	for i, known := range t.list {
		if known == o {
			return 1 << i
		}
	}
	if len(t.list) == maxOrigins {
		return anywhere
	}
	t.list = append(t.list, o)
	return 1 << (len(t.list) - 1)
}

// target returns where an access of f through a pointer may fall.
func (t *tracer) target(f *ir.Func, access, pointer *ir.Value) origins {
	set := t.of(f, pointer)
	if set == 0 {
		set = anywhere
	}
	if access.Op.Is(ir.Access) {
		switch access.Space {
		case ir.Global:
			set &^= anyShared
		case ir.Shared:
			set &^= anyGlobal
		case ir.Local, ir.Constant, ir.ParamSpace:
			return 0
		}
	}
	return set &^ inFrame
}

func (o origin) shared() bool { return o.variable != nil && o.variable.Space == ir.Shared }

// region returns the ID of the global memory that o points into in a launch, or zero.
func (o origin) region(c *Config) memory.ID {
	if o.variable != nil {
		if r := c.Variable(o.variable); r != nil {
			return r.ID
		}
	} else if arg := c.Args[o.param]; o.offset >= 0 && o.offset+8 <= int64(len(arg)) {
		id, _ := memory.Split(memory.Get(arg[o.offset:], 8))
		return id
	}
	return 0
}
