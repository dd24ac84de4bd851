package lir

import (
	"cmp"
	"slices"
)

// arrive returns the state at a label, and decides it if this is the first edge there.
func (a *allocator) arrive(l Label, copies []Copy) *state {
	s := a.states[l]
	if s == nil {
		if around, ok := a.headers[l]; ok {
			s = a.planLoop(around, copies)
		} else {
			s = a.planJoin(a.bound[l], copies)
		}
		a.states[l] = s
	}
	return s
}

func (a *allocator) liveAt(r Reg, at int32) bool {
	return r != 0 && a.lives[r].start < at && at <= a.lives[r].end
}

// planJoin keeps what is live where it is, and finds registers for what the moves assign.
func (a *allocator) planJoin(at int32, copies []Copy) *state {
	s := new(a.state)
	for n, r := range s.held {
		if !a.liveAt(r, at) || assigns(copies, r) {
			s.held[n] = 0
			s.dirty &^= 1 << n
		}
	}
	for _, c := range copies {
		if a.liveAt(c.To, at) {
			a.seat(s, c.To, c.From, true)
		}
	}
	return s
}

func assigns(copies []Copy, r Reg) bool {
	return slices.ContainsFunc(copies, func(c Copy) bool { return c.To == r })
}

// seat gives r a register in s if one is free, by preference that which holds like now.
func (a *allocator) seat(s *state, r, like Reg, dirty bool) {
	n := a.number[like] - 1
	if a.number[like] == 0 || s.held[n] != 0 {
		registers := a.registers[a.regs[r].class]
		i := slices.IndexFunc(registers, func(n uint8) bool { return s.held[n] == 0 })
		if i < 0 {
			return
		}
		n = registers[i]
	}
	s.held[n] = r
	if dirty {
		s.dirty |= 1 << n
	}
}

// spareInLoops is how many registers a loop's carried values leave for its others.
const spareInLoops = 3

// planLoop gives registers to what a loop carries, and then to the values from
// outside that it uses most, as far as its own temporaries leave room.
func (a *allocator) planLoop(l loop, carried []Copy) *state {
	s := &state{}
	use, ok := a.survey(l)
	if !ok {
		return s
	}
	var seated [2]int
	for _, c := range carried {
		if class := a.regs[c.To].class; seated[class] < len(a.registers[class])-spareInLoops {
			a.seat(s, c.To, c.From, true)
			seated[class]++
		}
	}
	slices.SortStableFunc(use.outer, func(x, y Reg) int { return cmp.Compare(use.count[y], use.count[x]) })
	for _, r := range use.outer {
		if class := a.regs[r].class; use.pressure[class] < len(a.registers[class]) {
			a.seat(s, r, r, use.assigned[r])
			use.pressure[class]++
		}
	}
	return s
}

// usage is what the hot code of a loop does with registers.
type usage struct {
	// outer lists the values from outside that it reads, and count how often.
	outer    []Reg
	count    map[Reg]int
	assigned map[Reg]bool
	// pressure is the most values of its own that it needs at once.
	pressure [2]int
}

// longLoop is the length beyond which registers at the header make no difference.
const longLoop = 2000

// survey reports false of a loop that gains nothing from registers at its header.
func (a *allocator) survey(l loop) (usage, bool) {
	u := usage{count: map[Reg]int{}, assigned: map[Reg]bool{}}
	if l.end-l.start > longLoop {
		return u, false
	}
	var live [2]int
	own := map[Reg]bool{}
	for at := l.start; at <= l.end; at++ {
		in := &a.code[at]
		if in.Op.clobbers() {
			return u, false
		}
		if in.cold || in.Op == Keep {
			continue
		}
		for i, r := range in.Args {
			switch {
			case own[r] && a.next[at][i] > l.end:
				delete(own, r)
				live[a.regs[r].class]--
			case r > Context && a.lives[r].anew < l.start:
				if u.count[r]++; u.count[r] == 1 {
					u.outer = append(u.outer, r)
				}
			}
		}
		if r := in.Dst; r != 0 && a.lives[r].anew < l.start {
			u.assigned[r] = true
		} else if class := a.regs[r].class; r != 0 && !own[r] && a.next[at][3] <= l.end {
			own[r] = true
			live[class]++
			u.pressure[class] = max(u.pressure[class], live[class])
		}
	}
	return u, true
}

type move struct {
	class    Class
	to, from Place
}

// movesTo lists what turns the current state into s, which is that of a label.
func (a *allocator) movesTo(s *state, l Label, copies []Copy) (moves []move) {
	at := a.bound[l]
	add := func(to Place, from Reg) {
		place := a.regs[from].home
		if n := a.number[from]; n != 0 {
			place = Place{Number: n - 1}
		}
		if to != place {
			moves = append(moves, move{a.regs[from].class, to, place})
		}
	}
	for _, c := range copies {
		if n := slices.Index(s.held[:], c.To); n >= 0 {
			add(Place{Number: uint8(n)}, c.From)
			if s.dirty>>n&1 != 0 {
				continue
			}
		}
		if a.liveAt(c.To, at) {
			add(a.regs[c.To].home, c.From)
		}
	}
	for n, r := range s.held {
		if r != 0 && !assigns(copies, r) {
			add(Place{Number: uint8(n)}, r)
		}
	}
	for n, r := range a.held {
		if a.dirty>>n&1 != 0 && a.liveAt(r, at) && !assigns(copies, r) {
			if there := slices.Index(s.held[:], r); there < 0 || s.dirty>>there&1 == 0 {
				add(a.regs[r].home, r)
			}
		}
	}
	return moves
}

func (a *allocator) conform(s *state, l Label, copies []Copy) { a.shuffle(a.movesTo(s, l, copies)) }

// shuffle makes moves as if all at once.
func (a *allocator) shuffle(moves []move) {
	if len(moves) == 0 {
		return
	}
	// Most edges only store, or only load, and then no move waits for another.
	if memory := moves[0].to.InMemory(); !slices.ContainsFunc(moves, func(m move) bool { return m.to.InMemory() != memory || m.from.InMemory() == memory }) {
		for _, m := range moves {
			a.target.Copy(m.class, m.to, m.from)
		}
		return
	}
	readers := make(map[Place]int, len(moves))
	for _, m := range moves {
		readers[m.from]++
	}
	for len(moves) > 0 {
		blocked := moves[:0]
		for _, m := range moves {
			if readers[m.to] > 0 {
				blocked = append(blocked, m)
				continue
			}
			a.target.Copy(m.class, m.to, m.from)
			readers[m.from]--
		}
		if len(blocked) == len(moves) {
			m, spare := &blocked[0], a.target.Spare()
			a.target.Copy(m.class, spare, m.from)
			readers[m.from]--
			m.from = spare
		}
		moves = blocked
	}
}

// branch encodes a conditional edge, by way of a detour if it needs moves.
func (a *allocator) branch(in *Instr, args *[3]Place) {
	moves := a.movesTo(a.arrive(in.Label, nil), in.Label, nil)
	if len(moves) == 0 {
		a.target.Emit(in, Place{}, args)
		return
	}
	aside := *in
	aside.Label = a.NewLabel()
	a.target.Emit(&aside, Place{}, args)
	a.target.Use(Detours)
	a.target.Emit(&Instr{Op: Bind, Label: aside.Label}, Place{}, nil)
	a.shuffle(moves)
	a.target.Emit(&Instr{Op: Jump, Label: in.Label}, Place{}, nil)
	a.target.Use(a.section)
}
