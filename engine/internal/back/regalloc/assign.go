package regalloc

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/back/mir"
)

// A unit is what is placed in one piece: a register, or a vector of them.
type unit struct {
	regs          []*mir.Reg
	words         int
	start, length int
}

// formVectors finds the registers that must be consecutive. Where one would
// belong to two different vectors, the later gets copies.
func formVectors(f *mir.Func) map[*mir.Reg]*unit {
	vectors := map[*mir.Reg]*unit{}
	for _, b := range f.Blocks {
		var code []*mir.Instr
		for _, in := range b.Instrs {
			operands := in.Vector()
			if operands == nil {
				code = append(code, in)
				continue
			}
			u, moves := &unit{}, []*mir.Instr(nil)
			if known := vectors[operands[0].Reg]; known != nil &&
				slices.EqualFunc(known.regs, operands, func(r *mir.Reg, o mir.Operand) bool { return r == o.Reg }) {
				operands = nil
			}
			for i, operand := range operands {
				if vectors[operand.Reg] != nil {
					operands[i].Reg = f.Like(operand.Reg, mir.General)
					if len(in.Defs) > 0 {
						moves = append(moves, mir.NewMove(operand.Reg, operands[i], in.Pos))
					} else {
						code = append(code, mir.NewMove(operands[i].Reg, operand, in.Pos))
					}
				}
				vectors[operands[i].Reg] = u
				u.regs = append(u.regs, operands[i].Reg)
			}
			code = append(append(code, in), moves...)
		}
		b.Instrs = code
	}
	return vectors
}

// A packer fits live ranges into a register file.
type packer struct {
	ranges [][]mir.Range
	points int
	units  [mir.NumClasses][]*unit
}

func newPacker(f *mir.Func, vectors map[*mir.Reg]*unit) *packer {
	p := &packer{}
	p.ranges, p.points = f.Ranges()
	for _, r := range f.Regs {
		if len(p.ranges[r.ID]) == 0 {
			continue
		}
		u := vectors[r]
		if u == nil {
			u = &unit{regs: []*mir.Reg{r}}
		}
		if u.words == 0 {
			u.words, u.start = len(u.regs)*u.regs[0].Words, p.points
			p.units[r.Class] = append(p.units[r.Class], u)
		}
		for _, stretch := range p.ranges[r.ID] {
			u.start, u.length = min(u.start, stretch.Start), u.length+stretch.End-stretch.Start
		}
	}
	return p
}

// orders lists ways to take the units. Packing aligned pairs and quads is hard
// in general, and no one order does best on all code.
var orders = []func(a, b *unit) int{
	func(a, b *unit) int { return cmp.Or(b.words-a.words, a.start-b.start) },
	func(a, b *unit) int { return b.length - a.length },
	func(a, b *unit) int { return a.start - b.start },
	func(a, b *unit) int { return cmp.Or(b.words-a.words, b.length-a.length) },
}

// packBest numbers a class's registers in the order that needs fewest, stopping
// at one that needs no more than enough. It returns how many that is.
func (p *packer) packBest(class mir.Class, reserved, enough int) int {
	best, fewest := 0, 0
	for i, order := range orders {
		used := p.pack(class, reserved, order)
		if used <= enough {
			return used
		}
		if i == 0 || used < fewest {
			best, fewest = i, used
		}
	}
	return p.pack(class, reserved, orders[best])
}

// pack gives each unit, in order, the lowest aligned place that is free for its
// whole life, never the reserved one. It returns how many registers that takes.
func (p *packer) pack(class mir.Class, reserved int, order func(a, b *unit) int) (used int) {
	var file []timeline
	units := slices.Clone(p.units[class])
	slices.SortStableFunc(units, order)
	for _, u := range units {
		first := 0
		for first <= reserved && reserved < first+u.words || !p.fits(file, u, first) {
			first += u.words
		}
		used = max(used, first+u.words)
		file = append(file, p.timelines(used-len(file))...)
		u.moveTo(first)
		p.toggle(file, u)
	}
	return used
}

func (u *unit) moveTo(first int) {
	for i, r := range u.regs {
		r.Number = first + i*r.Words
	}
}

func (p *packer) timelines(n int) []timeline {
	file := make([]timeline, n)
	for i := range file {
		file[i] = make(timeline, p.points/64+1)
	}
	return file
}

// toggle takes u's place in a file, or gives it up.
func (p *packer) toggle(file []timeline, u *unit) {
	for _, r := range u.regs {
		for _, line := range file[r.Number : r.Number+r.Words] {
			for _, stretch := range p.ranges[r.ID] {
				line.visit(stretch, func(word *uint64, mask uint64) bool { *word ^= mask; return true })
			}
		}
	}
}

func (p *packer) fits(file []timeline, u *unit, first int) bool {
	free := func(word *uint64, mask uint64) bool { return *word&mask == 0 }
	for number := first; number < min(first+u.words, len(file)); number++ {
		for _, stretch := range p.ranges[u.regs[(number-first)/u.regs[0].Words].ID] {
			if !file[number].visit(stretch, free) {
				return false
			}
		}
	}
	return true
}

// A timeline has a bit for each point at which a physical register is taken.
type timeline []uint64

// visit offers the words that a range covers, with its bits in each, until one is refused.
func (t timeline) visit(r mir.Range, accept func(word *uint64, mask uint64) bool) bool {
	for point := r.Start; point < r.End; point = point&^63 + 64 {
		mask := ^uint64(0) << (point & 63)
		if left := r.End - point&^63; left < 64 {
			mask &= 1<<left - 1
		}
		if !accept(&t[point/64], mask) {
			return false
		}
	}
	return true
}
