package translate

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
)

// bare reports whether an edge that all lanes take needs no code of its own.
func (t *translator) bare(from, to int) bool {
	a := t.frame
	return to > from && a.Places[from].Direct(to) && a.places[to].parked == nil && !t.carries(from, to) &&
		(a.Places[to].Converged() || a.Places[to].Entries == 1)
}

// carries reports whether lanes take any values along an edge.
func (t *translator) carries(from, to int) bool {
	a := t.frame
	target := a.blockAt(to)
	for l := a.Forest.Of(a.Order[from]); l != nil && !l.Contains(target); l = l.Parent {
		if len(a.escaping[l]) > 0 {
			return true
		}
	}
	return target == nil && a.result != nil || target != nil && len(target.Phis()) > 0
}

// follow takes all the running lanes along an edge.
func (t *translator) follow(from, to int) {
	a := t.frame
	if to <= from {
		t.loopBack(from, to, t.mask)
		return
	}
	t.carry(from, to, t.mask)
	t.arrive(to, t.mask)
	if !a.Places[from].Direct(to) {
		to = a.Places[from].Others[0]
	}
	t.Jump(a.places[to].label)
}

// arrive records that some lanes are to run a place.
func (t *translator) arrive(to int, mask num) {
	p, known := &t.frame.places[to], &t.frame.Places[to]
	switch {
	case p.parked != nil:
		t.Combine(lir.Or, wordBytes, *p.parked, t.reg(mask))
	case known.Converged():
	case known.Entries == 1:
		p.mask = mask
	default:
		if !p.arrived {
			p.mask = held(t.NewReg(lir.Scalar))
		}
		t.Assign(p.mask.reg, t.reg(mask))
	}
	p.arrived = true
}

// diverge ends a block at which lanes may go both ways.
func (t *translator) diverge(i int, targets []int) {
	a := t.frame
	taken := t.among(t.arg(0))
	masks := []num{taken, t.calc(lir.Xor, wordBytes, taken, t.mask)}
	if targets[1] < targets[0] {
		slices.Reverse(targets)
		slices.Reverse(masks)
	}
	unless := func(mask num, body func()) {
		skip := t.NewLabel()
		t.branch(lir.Eq, wordBytes, mask, fixed(0), skip)
		body()
		t.Bind(skip)
	}
	park := func(edge int) {
		if t.carries(i, targets[edge]) {
			unless(masks[edge], func() { t.carry(i, targets[edge], masks[edge]) })
		}
		t.arrive(targets[edge], masks[edge])
	}
	switch {
	case targets[1] <= i:
		unless(masks[0], func() {
			park(1)
			t.loopBack(i, targets[0], masks[0])
		})
		t.loopBack(i, targets[1], masks[1])
		return
	case targets[0] <= i:
		park(1)
		unless(masks[0], func() { t.loopBack(i, targets[0], masks[0]) })
		targets = targets[1:]
	default:
		park(1)
		park(0)
	}
	next := targets[0]
	if !a.Places[i].Direct(next) {
		next = a.Places[i].Others[0]
	}
	t.Jump(a.places[next].label)
}

// carry takes the values of some lanes along an edge: out of the loops that it
// leaves, and into the phis or the result at its end.
func (t *translator) carry(from, to int, mask num) {
	a, moving := t.frame, &lanes{num: mask}
	source, target := a.Order[from], a.blockAt(to)
	// Lanes may already be waiting with values of their own, unless these are the first that can.
	shared := a.Places[to].Waits && a.places[to].arrived || a.Tangled(source) || target != nil && a.Tangled(target) ||
		target == nil && a.dispatch != nil
	for l := a.Forest.Of(source); l != nil && !l.Contains(target); l = l.Parent {
		shared = shared || a.Keeper(l.Header) == l
		for _, v := range a.escaping[l] {
			if a.Forest.Index(v.Block) <= from {
				t.keepLanes(v, moving)
			}
		}
	}
	var together []lir.Copy
	pass := func(variable *form, v *ir.Value) {
		switch value := a.seen(v, source); {
		case to <= from:
			together = append(together, t.merged(variable, value, moving)...)
		case shared:
			t.assign(t.merged(variable, value, moving))
		default:
			t.assign(t.copies(variable, value))
		}
	}
	if target == nil && a.result != nil {
		pass(a.result, source.Terminator().Args[0])
	} else if target != nil {
		edge := slices.Index(target.Preds, source)
		for _, phi := range target.Phis() {
			pass(a.entries[phi.ID], phi.Args[edge])
		}
	}
	t.assign(together)
}

func (t *translator) keepLanes(v *ir.Value, leaving *lanes) {
	a := t.frame
	value := a.forms[v.ID]
	twin := func(f *form) *form {
		variable := t.newVariable(f.t, f.Varying(), t.NewMerged)
		variable.raw = f.raw
		return variable
	}
	if a.kept[v.ID] == nil && value.elements == nil {
		a.kept[v.ID] = twin(value)
	} else if a.kept[v.ID] == nil {
		a.kept[v.ID] = &form{Shape: shape.Shape{Varies: true}, t: v.Type}
		for _, element := range value.elements {
			a.kept[v.ID].elements = append(a.kept[v.ID].elements, twin(element))
		}
	}
	if value.elements == nil {
		t.assign(t.merged(a.kept[v.ID], value, leaving))
	}
	for e, element := range value.elements {
		t.assign(t.merged(a.kept[v.ID].elements[e], element, leaving))
	}
}

// loopBack takes some lanes round a loop again.
func (t *translator) loopBack(from, to int, mask num) {
	a := t.frame
	p, source, header := &a.places[to], a.Order[from], a.Order[to]
	var copies []lir.Copy
	if a.Tangled(header) {
		t.carry(from, to, mask)
	} else {
		edge := slices.Index(header.Preds, source)
		for _, phi := range header.Phis() {
			copies = append(copies, t.copies(a.forms[phi.ID], a.seen(phi.Args[edge], source))...)
		}
	}
	if a.carriesMask(a.Headed(header)) {
		copies = append(copies, lir.Copy{To: p.mask.reg, From: t.reg(mask)})
	}
	if p.turns != 0 {
		copies = append(copies, lir.Copy{To: p.turns, From: t.OpImm(lir.Add, wordBytes, p.turns, 1)})
	}
	t.Jump(p.top, copies...)
}
