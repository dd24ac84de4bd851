package regalloc

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// ptxas does not pack registers tightly when more would cost no occupancy.
// A memory instruction reads its operands some time after it issues, so to
// overwrite one at once would stall. And the file has an even and an odd bank,
// from which two operands are best read one each. Both leave gaps, which count
// in what a kernel reports.

// For how many instructions after it issues an operation may read its operands.
const (
	loadLateness  = 24
	storeLateness = 12
	slowLateness  = 2
)

// interleavedScratch is how many of a sequence's registers overlap those of the next.
const interleavedScratch = 3

// A spreader moves packed registers to where they cause fewer stalls.
type spreader struct {
	*packer
	file []timeline
	// lingering marks the points at which a dead register may still be read.
	lingering []timeline
	tails     map[*mir.Reg][]mir.Range
	// banks holds the parity that a register had best have.
	banks map[*mir.Reg]int
	// fixed holds the scratch registers of calls and slow paths, which stay packed.
	fixed map[*mir.Reg]bool
}

// spread revisits, in order of birth, the general registers that stay within a block,
// and moves each to the lowest of the calmest places below ceiling.
// It returns how many are then used.
func (p *packer) spread(f *mir.Func, reserved, ceiling int) (used int) {
	s := &spreader{
		packer: p, file: p.timelines(ceiling), lingering: p.timelines(ceiling),
		tails: map[*mir.Reg][]mir.Range{}, banks: map[*mir.Reg]int{}, fixed: map[*mir.Reg]bool{},
	}
	s.survey(f)
	units := slices.Clone(p.units[mir.General])
	slices.SortStableFunc(units, func(a, b *unit) int { return a.start - b.start })
	for _, u := range units {
		p.toggle(s.file, u)
	}
	for _, u := range units {
		if s.fixed[u.regs[0]] || len(p.ranges[u.regs[0].ID]) > 1 {
			s.settle(u)
			used = max(used, u.regs[0].Number+u.words)
			continue
		}
		p.toggle(s.file, u)
		best, least := u.regs[0].Number, -1
		for first := 0; first+u.words <= ceiling && least != 0; first += u.words {
			if (reserved < first || first+u.words <= reserved) && p.fits(s.file, u, first) {
				if stalls := s.stalls(u, first); least < 0 || stalls < least {
					best, least = first, stalls
				}
			}
		}
		u.moveTo(best)
		p.toggle(s.file, u)
		s.settle(u)
		used = max(used, best+u.words)
	}
	return used
}

// survey finds the registers that are read late, and those that are read together.
func (s *spreader) survey(f *mir.Func) {
	point, born := 0, map[*mir.Reg]int{}
	for _, b := range f.Blocks {
		end := point + 2*len(b.Instrs)
		for _, in := range b.Instrs {
			point += 2
			var sources []*mir.Reg
			for _, use := range in.Uses {
				if use.Reg.Load() > 0 && !slices.Contains(sources, use.Reg) {
					sources = append(sources, use.Reg)
				}
			}
			if len(sources) == 2 {
				s.part(sources[0], sources[1])
			}
			// A chain of results stays in one bank.
			if len(sources) > 0 && len(sources) < 3 && len(in.Defs) == 1 && lateness(in) == 0 {
				newest := slices.MaxFunc(sources, func(a, b *mir.Reg) int { return born[a] - born[b] })
				if bank, chosen := s.banks[newest]; chosen {
					s.prefer(in.Defs[0].Reg, bank)
				}
				born[in.Defs[0].Reg] = point
			}
			for _, r := range sources {
				if n := lateness(in); n > 0 {
					s.tails[r] = append(s.tails[r], mir.Range{Start: point, End: min(end, point+2*n)})
				}
			}
			// The instructions of neighbouring sequences are interleaved.
			for i, r := range in.Scratch {
				if s.fixed[r] = i >= interleavedScratch; !s.fixed[r] {
					s.tails[r] = append(s.tails[r], mir.Range{Start: point, End: min(end, point+2*slowLateness)})
				}
			}
		}
	}
}

// part asks for two registers to be in different banks, unless that is already decided.
func (s *spreader) part(a, b *mir.Reg) {
	if _, chosen := s.banks[b]; chosen {
		a, b = b, a
	}
	s.prefer(a, 0)
	s.prefer(b, 1-s.banks[a])
}

func (s *spreader) prefer(r *mir.Reg, bank int) {
	if _, chosen := s.banks[r]; !chosen && r.Words == 1 {
		s.banks[r] = bank
	}
}

func lateness(in *mir.Instr) int {
	switch {
	case in.Len() == 0:
		return 0
	case in.Is(ir.Writes) || in.Kind == mir.Spill:
		return storeLateness
	case in.Steps[0].Pipe == mir.Memory:
		return loadLateness
	case in.Steps[0].Pipe == mir.Special || in.Steps[0].Pipe == mir.FP64:
		return slowLateness
	default:
		return 0
	}
}

// stalls weighs a place for u: a wait for a late read costs more than a clash of banks.
func (s *spreader) stalls(u *unit, first int) (weight int) {
	if !s.fits(s.lingering, u, first) {
		weight += 2
	}
	if bank, chosen := s.banks[u.regs[0]]; chosen && u.words == 1 && first%2 != bank {
		weight++
	}
	return weight
}

func (s *spreader) settle(u *unit) {
	for _, r := range u.regs {
		for _, line := range s.lingering[r.Number : r.Number+r.Words] {
			for _, tail := range s.tails[r] {
				line.visit(tail, func(word *uint64, mask uint64) bool { *word |= mask; return true })
			}
		}
	}
}
