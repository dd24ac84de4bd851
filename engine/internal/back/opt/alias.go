package opt

import "warpbook/engine/internal/base/ir"

// pointers says what each pointer of a function may point into.
type pointers struct {
	*function
	// origins holds, by ID, the variable, parameter or opaque value that a pointer derives from.
	origins []*ir.Value
	spaces  map[*ir.Value]ir.Space // of the phis and selects that join several origins
	// escaped holds the origins that other pointers may equal, and written those stored through.
	escaped, written map[*ir.Value]bool
}

func pointerSources(v *ir.Value) []*ir.Value {
	switch {
	case v.Type != ir.Ptr:
	case v.Op == ir.OpIndex || v.Op == ir.OpMaybeUnset:
		return v.Args[:1]
	case v.Op == ir.OpSelect:
		return v.Args[1:]
	case v.Op == ir.OpPhi:
		return v.Args
	}
	return nil
}

func (f *function) analysePointers() *pointers {
	p := &pointers{
		function: f, origins: f.propagate(pointerSources),
		spaces: map[*ir.Value]ir.Space{}, escaped: map[*ir.Value]bool{}, written: map[*ir.Value]bool{},
	}
	var joins []*ir.Value
	for v := range f.Values {
		for i, arg := range v.Args {
			if arg.Type == ir.Ptr {
				p.noteUse(v, i)
			}
		}
		if p.origins[v.ID] == v {
			joins = append(joins, v)
		}
	}
	p.joinSpaces(joins)
	return p
}

func (p *pointers) noteUse(user *ir.Value, i int) {
	switch origin := p.origin(user.Args[i]); {
	case i == 0 && user.Op.Is(ir.Access), user.Op == ir.OpCopy, user.Op == ir.OpFill:
		if i == 0 && user.Op.Is(ir.Writes) {
			p.written[origin] = true
		}
	case user.Op.Is(ir.Arithmetic) && user.Type == ir.I1:
	case p.origin(user) != origin:
		p.escaped[origin] = true
	}
}

// joinSpaces assumes that each join has one space, until two of its sources disagree.
func (p *pointers) joinSpaces(joins []*ir.Value) {
	for changed := true; changed; {
		changed = false
		for _, join := range joins {
			for _, source := range pointerSources(join) {
				origin := p.origin(source)
				if _, settled := p.spaces[origin]; origin.Op == ir.OpUndef || isInt(origin, 0) || !settled && pointerSources(origin) != nil {
					continue
				}
				space := p.space(origin)
				if old, known := p.spaces[join]; !known || old != space && old != ir.Generic {
					p.spaces[join], changed = either(known, ir.Generic, space), true
				}
			}
		}
	}
}

func (p *pointers) origin(v *ir.Value) *ir.Value {
	if int(v.ID) < len(p.origins) && p.origins[v.ID] != nil {
		return p.origins[v.ID]
	}
	return v
}

func (p *pointers) space(pointer *ir.Value) ir.Space {
	switch origin := p.origin(pointer); {
	case p.onHost():
		return ir.Generic
	case origin.Op == ir.OpAddr:
		return origin.Var.Space
	case origin.Op == ir.OpParam:
		switch param := p.Params[origin.Imm]; {
		case !p.Kernel || param.Space != ir.Generic:
			return param.Space
		case param.Aggregate():
			return ir.ParamSpace
		}
		return ir.Global
	case origin.Op == ir.OpLoad && p.Kernel:
		// The host can only have put global addresses in a parameter.
		if from := p.origin(origin.Args[0]); from.Op == ir.OpParam && p.Params[from.Imm].Aggregate() {
			return ir.Global
		}
		return ir.Generic
	default:
		return p.spaces[origin]
	}
}

func isLocal(origin *ir.Value) bool { return origin.Op == ir.OpAddr && origin.Var.Space == ir.Local }

// exclusive reports whether nothing but what derives from origin can reach its memory.
func (p *pointers) exclusive(origin *ir.Value) bool {
	return (isLocal(origin) || origin.Op == ir.OpParam && p.Params[origin.Imm].Restrict) && !p.escaped[origin]
}

// unchanging reports whether nothing writes what a pointer points at while the function runs.
func (p *pointers) unchanging(pointer *ir.Value) bool {
	origin, space := p.origin(pointer), p.space(pointer)
	return space == ir.Constant || space == ir.ParamSpace || origin.Op == ir.OpParam && p.exclusive(origin) && !p.written[origin]
}

// mayOverlap reports whether two pointers can point into one object.
func (p *pointers) mayOverlap(a, b *ir.Value) bool {
	a, b = p.origin(a), p.origin(b)
	switch {
	case a == b:
		return true
	case p.exclusive(a) || p.exclusive(b):
		return false
	case a.Op == ir.OpAddr && b.Op == ir.OpAddr:
		return a.Var.Dynamic && b.Var.Dynamic
	case isLocal(a) && b.Op == ir.OpParam || isLocal(b) && a.Op == ir.OpParam:
		return false
	}
	x, y := p.space(a), p.space(b)
	return x == y || x == ir.Generic || y == ir.Generic
}

// interferes reports whether v, which reads or writes memory or has an effect,
// may touch the bytes of an access, or order it against other threads.
func (p *pointers) interferes(v, access *ir.Value) bool {
	address := access.Args[0]
	switch {
	case v.Op == ir.OpDeclare:
		origin := p.origin(address)
		return origin.Var == v.Var || origin.Op != ir.OpAddr && p.escaped[p.Addr(v.Var)]
	case v.Op == ir.OpCopy:
		return p.mayOverlap(v.Args[0], address) || p.mayOverlap(v.Args[1], address)
	case v.Op == ir.OpFill:
		return p.mayOverlap(v.Args[0], address)
	case v.Op.Is(ir.Atomic) && p.mayOverlap(v.Args[0], address):
		return true
	case v.Op.Is(ir.Access) && !v.Op.Is(ir.Atomic):
		if v.Args[0] == address {
			return v.Imm < access.Imm+access.Bytes() && access.Imm < v.Imm+v.Bytes()
		}
		return p.mayOverlap(v.Args[0], address)
	case !v.Op.Is(ir.Reads | ir.Writes):
		return false
	}
	origin := p.origin(address)
	return !isLocal(origin) || p.escaped[origin]
}

// clobbers reports whether v may change what a load finds.
func (p *pointers) clobbers(v, load *ir.Value) bool {
	switch {
	case !v.Op.Is(ir.Writes) || load.Has(ir.ReadOnly) || p.unchanging(load.Args[0]):
		return false
	case v.Op == ir.OpCopy:
		return p.mayOverlap(v.Args[0], load.Args[0])
	case p.onHost() && v.Op == ir.OpStore && v.Args[1].Type.IsFloat() && !v.Has(ir.Piece) && !load.Has(ir.Piece) &&
		load.Size == 8 && !load.Type.IsFloat() && p.origin(v.Args[0]) != p.origin(load.Args[0]):
		// As g++ assumes, a float does not land on a pointer or a size, such as a vector's.
		return false
	}
	return p.interferes(v, load)
}

// inferSpaces records in each access what is known of its address.
func (f *function) inferSpaces() {
	p := f.analysePointers()
	for v := range f.Values {
		switch {
		case v.Op == ir.OpInSpace && p.space(v.Args[0]) != ir.Generic && p.origin(v.Args[0]).Op == ir.OpAddr:
			f.replace(v, f.Bool(p.space(v.Args[0]) == v.Space))
		case v.Op.Is(ir.Access) && v.Space == ir.Generic:
			v.Space = p.space(v.Args[0])
		}
		if v.Op == ir.OpLoad && v.Space == ir.Global && f.pipeline != debug && !v.Has(ir.Volatile|ir.Bypass) && p.unchanging(v.Args[0]) {
			v.Flags |= ir.ReadOnly
		}
	}
	f.sweep()
}
