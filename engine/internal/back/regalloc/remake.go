package regalloc

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// longestRecipe is the most instructions that a value is made again by.
const longestRecipe = 8

// An origin is the one instruction that writes a register. It is zero if there are several.
type origin struct {
	*mir.Instr
	block *mir.Block
}

func findOrigins(f *mir.Func) []origin {
	origins, writes := make([]origin, len(f.Regs)), make([]int, len(f.Regs))
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			for _, def := range in.Defs {
				id := def.Reg.ID
				if writes[id]++; writes[id] == 1 {
					origins[id] = origin{in, b}
				} else {
					origins[id] = origin{}
				}
			}
		}
	}
	return origins
}

// Remake frees the registers that carry a thread's index, or an address made from
// it, through a block that takes more than limit. As in ptxas's code, each later
// block reads the special registers again, unless it lies in a deeper loop.
//
// A copy computes a twin of the IR's value, which nothing in the IR uses: the
// executors go on using the original.
func Remake(f *mir.Func, limit int) {
	m := remaker{f: f, origins: findOrigins(f)}
	chosen := m.choose(limit)
	for _, b := range f.Blocks {
		m.code, m.copies = nil, map[*mir.Reg]*mir.Reg{}
		for _, in := range b.Instrs {
			for i, use := range in.Uses {
				if chosen[use.Reg] && m.origins[use.Reg.ID].block != b {
					in.Uses[i].Reg = m.copyOf(use.Reg)
				}
			}
			m.code = append(m.code, in)
		}
		b.Instrs = m.code
	}
	m.retireUnread()
}

type remaker struct {
	f       *mir.Func
	origins []origin
	// code and copies are those of the block being rewritten.
	code   []*mir.Instr
	copies map[*mir.Reg]*mir.Reg
}

func (m *remaker) choose(limit int) map[*mir.Reg]bool {
	chosen, live, pressure := map[*mir.Reg]bool{}, m.f.Live(), m.f.Pressure()
	for _, b := range m.f.Blocks {
		if slices.Max(pressure[:len(b.Instrs)]) > limit {
			for _, r := range live.In[b.Index] {
				if _, met := chosen[r]; !met {
					chosen[r] = r.Class == mir.General && m.recipe(r, longestRecipe) >= 0
				}
			}
		}
		pressure = pressure[len(b.Instrs):]
	}
	for _, b := range m.f.Blocks {
		for _, in := range b.Instrs {
			for _, use := range in.Uses {
				if chosen[use.Reg] {
					chosen[use.Reg] = b.Weight <= m.origins[use.Reg.ID].block.Weight && m.readsOrigin(use)
				}
			}
		}
	}
	return chosen
}

// readsOrigin is false where coalescing has given a register's one value the name of a phi.
func (m *remaker) readsOrigin(use mir.Operand) bool {
	o := m.origins[use.Reg.ID]
	return o.Instr != nil && o.Defs[0].Value == use.Value
}

var remakable = []ir.Op{
	ir.OpThreadIdx, ir.OpBlockIdx, ir.OpLaneID, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpShl, ir.OpShrS, ir.OpShrU,
	ir.OpIndex, ir.OpSext, ir.OpZext,
}

// recipe returns what is left of an allowance of instructions once r is made from
// nothing but constants and special registers. It is negative if that cannot be done.
func (m *remaker) recipe(r *mir.Reg, allowance int) int {
	o := m.origins[r.ID]
	if o.Instr == nil || o.Guard.Condition != nil || o.Scratch != nil || o.Kind == mir.Compute && !slices.Contains(remakable, o.Value.Op) {
		return -1
	}
	allowance--
	for _, use := range o.Uses {
		if use.Reg != nil && allowance >= 0 {
			if !m.readsOrigin(use) {
				return -1
			}
			allowance = m.recipe(use.Reg, allowance)
		}
	}
	return allowance
}

func (m *remaker) copyOf(r *mir.Reg) *mir.Reg {
	if m.copies[r] == nil {
		in := m.origins[r.ID].Clone()
		for i, use := range in.Uses {
			if use.Reg != nil {
				in.Uses[i].Reg = m.copyOf(use.Reg)
			}
		}
		if v := in.Value; v != nil {
			in.Value = m.f.IR.NewValue(v.Operation, v.Pos, slices.Clone(v.Args)...)
		}
		in.Defs[0].Reg = m.f.Like(r, r.Class)
		m.origins = append(m.origins, origin{Instr: in})
		m.code, m.copies[r] = append(m.code, in), in.Defs[0].Reg
	}
	return m.copies[r]
}

// retireUnread makes ghosts of the originals that nothing reads any more.
func (m *remaker) retireUnread() {
	reads := make([]int, len(m.f.Regs))
	count := func(in *mir.Instr, change int) {
		for _, use := range in.Uses {
			if use.Reg != nil {
				reads[use.Reg.ID] += change
			}
		}
	}
	for in := range m.f.Instrs {
		count(in, 1)
	}
	for _, b := range slices.Backward(m.f.Blocks) {
		for i, in := range slices.Backward(b.Instrs) {
			if len(in.Defs) == 1 && reads[in.Defs[0].Reg.ID] == 0 && m.recipe(in.Defs[0].Reg, longestRecipe) >= 0 {
				count(in, -1)
				if b.Instrs[i] = nil; in.Kind == mir.Compute {
					b.Instrs[i] = &mir.Instr{Kind: mir.Ghost, Value: in.Value, Pos: in.Pos}
				}
			}
		}
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in *mir.Instr) bool { return in == nil })
	}
}
