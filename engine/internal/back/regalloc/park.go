package regalloc

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// shortestParking is the fewest points that a value must live for to be worth its move.
const shortestParking = 32

// Park moves up to some words of values that are alike in every lane, such as a filter's taps, to the
// uniform registers that are free, as ptxas does before it spills. It takes the
// longest-lived first, of those that are made outside any loop and that every
// reader can take in place.
func Park(f *mir.Func, words int) {
	p, origins, readers := newPacker(f, nil), findOrigins(f), make([][]*mir.Instr, len(f.Regs))
	for in := range f.Instrs {
		for _, use := range in.Uses {
			if use.Reg != nil {
				readers[use.Reg.ID] = append(readers[use.Reg.ID], in)
			}
		}
	}
	free, homes := min(words, fileSizes[mir.Uniform]-p.pack(mir.Uniform, -1, widestThenLongest)), map[*mir.Reg]*mir.Reg{}
	for _, u := range slices.SortedStableFunc(slices.Values(p.units[mir.General]), func(a, b *unit) int { return cmp.Compare(b.length, a.length) }) {
		r := u.regs[0]
		if o := origins[r.ID]; !r.Alike || o.Instr == nil || o.block.Weight > 1 || u.length < shortestParking || r.Words > free ||
			slices.ContainsFunc(readers[r.ID], refusesUniform) {
			continue
		}
		homes[r], free = f.Like(r, mir.Uniform), free-r.Words
		for _, in := range readers[r.ID] {
			for i, use := range in.Uses {
				if use.Reg == r {
					in.Uses[i].Reg = homes[r]
				}
			}
		}
	}
	for _, b := range f.Blocks {
		var code []*mir.Instr
		for _, in := range b.Instrs {
			code = append(code, in)
			for _, def := range in.Defs {
				if home := homes[def.Reg]; home != nil {
					move := mir.NewMove(home, def, in.Pos)
					move.Form, code = mir.Single("R2UR", mir.ALU, home.Words), append(code, move)
				}
			}
		}
		b.Instrs = code
	}
}

// refusesUniform reports whether an instruction has no room for a uniform register among its sources.
func refusesUniform(in *mir.Instr) bool {
	takesRoom := func(use mir.Operand) bool {
		if use.Reg != nil {
			return use.Reg.Class == mir.Uniform
		}
		return !use.Value.IsConst() || use.Value.Bits() != 0
	}
	return in.Kind != mir.Move && (!in.Is(ir.Arithmetic) || slices.ContainsFunc(in.Sources(), takesRoom))
}
