package trace

import "warpbook/engine/internal/base/ir"

// Site is a place in a kernel that makes events.
type Site struct {
	Value *ir.Value
	Func  *ir.Func
	Write bool
}

// Address returns the pointer that an access goes through.
func (s Site) Address() *ir.Value {
	if s.Value.Op == ir.OpCopy && !s.Write {
		return s.Value.Args[1]
	}
	return s.Value.Args[0]
}

// Sites numbers the accesses and fences of a kernel and its callees.
type Sites struct {
	// Funcs starts with the kernel.
	Funcs []*ir.Func
	// All is indexed by Event.Site.
	All     []Site
	numbers map[*ir.Value]uint32
	// atomic is 1 for each site of an atomic.
	atomic []uint8
}

// NewSites numbers the sites of funcs, which start with the kernel.
func NewSites(funcs []*ir.Func) *Sites {
	s := &Sites{Funcs: funcs, numbers: map[*ir.Value]uint32{}}
	for _, f := range funcs {
		for v := range f.Values {
			if !v.Op.Is(ir.Access) && v.Op != ir.OpCopy && v.Op != ir.OpFill && v.Op != ir.OpFence {
				continue
			}
			s.numbers[v] = uint32(len(s.All))
			if v.Op == ir.OpCopy {
				s.All = append(s.All, Site{v, f, false})
			}
			s.All = append(s.All, Site{v, f, v.Op.Is(ir.Writes) || v.Op == ir.OpCheckWrite})
		}
	}
	s.atomic = make([]uint8, len(s.All))
	for i, site := range s.All {
		if site.Value.Op.Is(ir.Atomic) {
			s.atomic[i] = 1
		}
	}
	return s
}

// Of returns the site of an access, fill or fence. A copy reads at that site,
// and writes at the next.
func (s *Sites) Of(v *ir.Value) uint32 { return s.numbers[v] }
