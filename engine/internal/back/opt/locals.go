package opt

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// A local is a variable of the frame, with all that the code does to it.
type local struct {
	*ir.Var
	accesses []access
	// declared marks a variable that can be read while unset.
	declared, read, volatile, vectors bool
	// indexed is the first access at a run-time offset.
	indexed *ir.Value
	// pinned is the first use that only memory can serve.
	pinned *ir.Value
}

// An access is a load, store, check, copy or fill, at a known place in a local.
type access struct {
	*ir.Value
	place
	// operand is the argument that holds the address.
	operand int
}

// A place is an offset in a local. If it varies, run-time indices add to it.
type place struct {
	local  *local
	offset int64
	varies bool
}

// A survey describes the locals of a function.
type survey struct {
	locals []*local
	byVar  map[*ir.Var]*local
	places []place // by value ID
}

func (f *function) surveyLocals() *survey {
	s := &survey{byVar: make(map[*ir.Var]*local, len(f.Locals)), places: make([]place, f.NumValues())}
	for _, v := range f.Locals {
		s.byVar[v] = &local{Var: v}
		s.locals = append(s.locals, s.byVar[v])
	}
	var phis []*ir.Value
	for v := range f.Values {
		switch v.Op {
		case ir.OpPhi:
			phis = append(phis, v)
		case ir.OpDeclare:
			s.byVar[v.Var].declared = true
		default:
			s.visit(v)
		}
	}
	for _, phi := range phis {
		s.visit(phi)
	}
	return s
}

func (s *survey) placeOf(pointer *ir.Value) place {
	switch {
	case pointer.Op == ir.OpAddr:
		return place{local: s.byVar[pointer.Var]}
	case pointer.Op == ir.OpIndex && int(pointer.ID) < len(s.places):
		return s.places[pointer.ID]
	}
	return place{}
}

func (s *survey) visit(v *ir.Value) {
	for i, arg := range v.Args {
		p := s.placeOf(arg)
		l := p.local
		switch {
		case l == nil:
		case v.Op == ir.OpIndex:
			if v.Args[1].IsConst() {
				p.offset += v.ConstantOffset()
			} else {
				p.varies = true
			}
			s.places[v.ID] = p
		case i == 0 && v.Op.Is(ir.Access) && !v.Op.Is(ir.Atomic):
			p.offset += v.Imm
			l.add(access{v, p, i}, v.Op == ir.OpLoad)
		case v.Op == ir.OpCopy || v.Op == ir.OpFill:
			l.add(access{v, p, i}, i == 1)
		case l.pinned == nil:
			l.pinned = v
		}
	}
}

func (l *local) add(a access, reads bool) {
	l.accesses = append(l.accesses, a)
	l.read = l.read || reads
	l.vectors = l.vectors || a.Count > 1
	l.volatile = l.volatile || a.Has(ir.Volatile)
	if a.varies && l.indexed == nil {
		l.indexed = a.Value
	}
	// What is wrong in ways that a bounds check cannot tell is left for memory to find.
	if a.bulk() && (a.varies || !a.Args[2].IsConst() || !a.inside()) || !a.bulk() && a.offset%int64(min(a.Align, a.Size)) != 0 {
		if l.pinned == nil {
			l.pinned = a.Value
		}
	}
}

// bulk reports whether a is a copy or a fill.
func (a access) bulk() bool { return !a.Op.Is(ir.Access) }

func (a access) length() int64 {
	if a.bulk() {
		return a.Args[2].Int()
	}
	return a.Bytes()
}

func (a access) inside() bool {
	return a.offset >= 0 && a.length() >= 0 && a.length() <= a.local.Size-a.offset
}

func (l *local) has(test func(access) bool) bool { return slices.ContainsFunc(l.accesses, test) }

// cause says what keeps l in memory, and where.
func (l *local) cause() (Cause, source.Pos) {
	switch {
	case l.pinned != nil && (l.pinned.Op == ir.OpCall || l.pinned.Op == ir.OpCallIndirect || l.pinned.Op == ir.OpPrintf):
		return PassedToCall, l.pinned.Pos
	case l.indexed != nil:
		return RunTimeIndex, l.indexed.Pos
	case l.pinned == nil:
		return AddressTaken, l.Pos
	case l.pinned.Op == ir.OpPhi || l.pinned.Op == ir.OpSelect || l.pinned.Op == ir.OpCopy || l.pinned.Op == ir.OpFill:
		return RunTimeIndex, l.pinned.Pos
	}
	return AddressTaken, l.pinned.Pos
}
