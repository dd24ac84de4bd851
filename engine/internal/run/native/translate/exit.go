package translate

import "warpbook/engine/internal/run/native/lir"

func (t *translator) keepArgs() {
	for i := range t.value.Args {
		t.keep(t.arg(i))
	}
}

func (t *translator) newSite(reason Reason) *Site {
	site := &Site{Reason: reason, Value: t.value, number: int64(len(t.program.Sites)), frame: t.frame, mask: t.mask}
	if t.frame != nil {
		site.Func = t.frame.Func
	}
	t.program.Sites = append(t.program.Sites, site)
	return site
}

// exit returns to Go, just before the operation in hand.
func (t *translator) exit(reason Reason) *Site {
	site := t.newSite(reason)
	t.Emit(lir.Instr{Op: lir.Exit, Imm: site.number})
	if t.keepState(); reason == Step {
		site.args = t.args()
	}
	return site
}

// keepState makes readable what Go needs, and later code may not.
func (t *translator) keepState() {
	if t.mask.reg != 0 {
		t.Keep(t.mask.reg)
	}
	if t.value == nil {
		return
	}
	for i := range t.value.Args {
		// A comparison that its branch makes has no form.
		if f := t.arg(i); f != nil {
			t.keep(f)
		}
	}
}

// aside emits a test, and out of the way what is to be done if it branches.
func (t *translator) aside(test func(lir.Label), body func(back lir.Label)) {
	away, back, cold := t.NewLabel(), t.NewLabel(), t.Cold
	test(away)
	t.Jump(back)
	t.Cold = true
	t.Bind(away)
	body(back)
	t.Jump(back)
	t.Cold = cold
	t.Bind(back)
}

// exitIf returns to Go if a cond b holds.
func (t *translator) exitIf(cond lir.Cond, size int, a, b num, reason Reason) {
	t.aside(func(l lir.Label) { t.branch(cond, size, a, b, l) }, func(lir.Label) { t.exit(reason) })
}

// slow returns where to go, before anything has been changed, to have Go run the operation in hand.
func (t *translator) slow() lir.Label {
	if t.slowLabel == 0 {
		t.slowLabel = t.NewLabel()
	}
	return t.slowLabel
}

// miss returns where to go if a linear access is not right for all lanes, though it may be for those running.
func (t *translator) miss() lir.Label {
	if t.missLabel == 0 {
		t.missLabel = t.NewLabel()
	}
	return t.missLabel
}
