package translate

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/trace"
)

// stride runs body for each multiple of step below end, which is one of them.
func (t *translator) stride(step int64, end num, body func(at num)) {
	at, top, done := t.NewReg(lir.Scalar), t.NewLabel(), t.NewLabel()
	t.branch(lir.Eq, 8, end, fixed(0), done)
	t.BeginLoop(top, false, lir.Copy{To: at, From: t.Int(0)})
	body(held(at))
	next := t.add(held(at), step)
	t.branch(lir.Eq, 8, next, end, done)
	t.Jump(top, lir.Copy{To: at, From: next.reg})
	t.EndLoop()
	t.Bind(done)
}

// quickRows is the most that a fill may have without burning fuel.
const quickRows = 64

// fillRows sets the running lanes' words in some rows of local memory.
func (t *translator) fillRows(start lir.Mem, rows, word int64) {
	var mask vec
	if !t.full() {
		mask = t.active(wordBytes)
	}
	if rows > quickRows {
		// The next loop or block stops if this has emptied the tank.
		next := t.NewLabel()
		t.Emit(lir.Instr{Op: lir.Burn, Imm: rows, Label: next})
		t.Bind(next)
	}
	words := t.spread(wordBytes, fixed(word))
	t.stride(trace.LocalStride, fixed(rows*trace.LocalStride), func(row num) {
		for p, r := range words {
			m := indexed(start.Plus(p*t.VectorBytes), row, 1)
			if mask != nil {
				r = t.Op(lir.Blend, wordBytes, mask[p], r, t.Read(lir.VLoad, wordBytes, m))
			}
			t.Write(lir.VStore, wordBytes, m, r)
		}
	})
}

// unsetLocal fills the running lanes' bytes of a variable with the pattern.
func (t *translator) unsetLocal(i int) {
	_, place := t.localWindow(t.frame.Frame, i)
	t.aside(func(l lir.Label) { t.BranchImm(lir.Ne, 8, t.Cell(inWarp(&warp.Vouched)), 0, l) }, func(lir.Label) {
		t.exit(Doubt).Local = place
	})
	t.fillRows(lir.At(t.local, int(trace.LocalAddress(place.Offset, 0))), (place.Size+wordBytes-1)/wordBytes, memory.PatternWord)
}

// widestPiece is the most that a fill counts as storing at once.
const widestPiece = 16

// fillLocal translates a fill such as clears a local array, or reports that this is another.
func (t *translator) fillLocal(v *ir.Value) bool {
	p, value, length := t.arg(0), t.arg(1), t.arg(2)
	if !t.interleaved(p) || p.Window == 0 || !p.Fixed() || !p.Uniform() || !value.Constant() || !length.Constant() || byte(value.Low) == memory.Pattern {
		return false
	}
	w, start, n := t.windows[p.Window], int64(p.Low), int64(length.Low)
	if start < 0 || n < 0 || n > w.writable-start || (start|n)%wordBytes != 0 || start%max(int64(v.Align), 1) != 0 {
		return false
	}
	t.fillRows(w.data.Plus(int(trace.LocalAddress(start, 0))), n/wordBytes, int64(byte(value.Low))*0x01010101)
	if t.logged(v) {
		pieces := min(max(int64(v.Align), 1), widestPiece) | n
		piece := pieces & -pieces
		t.stride(piece, fixed(n), func(at num) {
			t.makeRoom()
			t.logEvent(draft{address: t.add(at, w.base.imm+start), mask: t.mask, warp: t.cell(inWarp(&warp.Number)), site: t.launch.Sites.Of(v), bytes: piece})
		})
	}
	return true
}
