package ptx

import (
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// A function is one body being written.
type function struct {
	*module
	*ir.Func
	registers
	number int // in the module, which makes labels unique
	loops  *analysis.Forest
	uses   *analysis.UseLists
	// needed holds, by ID, the values that the program has a use for besides its checks.
	needed []bool
	// spaces holds, by ID, the state space that a pointer's register is relative to.
	spaces []ir.Space
	// frame holds each local's offset, and frameBytes their end.
	frame                  map[*ir.Var]int64
	frameBytes, frameAlign int64
	// converted holds the addresses that the current block has already worked out.
	converted map[view]string

	body    source.Listing
	pos     source.Pos
	located source.Pos
}

func newFunction(m *module, code *ir.Func, number int) *function {
	f := &function{
		module: m, Func: code, number: number, loops: analysis.Loops(code), uses: analysis.Uses(code),
		frame: map[*ir.Var]int64{}, converted: map[view]string{},
	}
	f.names = make([]string, code.NumValues())
	for _, v := range code.Locals {
		if v.Handover {
			continue
		}
		f.frame[v] = ir.AlignUp(f.frameBytes, v.Align)
		f.frameBytes, f.frameAlign = f.frame[v]+v.Size, max(f.frameAlign, v.Align, 1)
	}
	f.findNeeded()
	f.findSpaces()
	f.loadParameters()
	f.shareLoopRegisters()
	for i, b := range f.Blocks {
		f.block(i, b)
	}
	return f
}

// plain sees through the check on a value.
func plain(v *ir.Value) *ir.Value {
	for v.Op == ir.OpMaybeUnset {
		v = v.Args[0]
	}
	return v
}

func (f *function) findNeeded() {
	f.needed = make([]bool, f.NumValues())
	var work []*ir.Value
	need := func(v *ir.Value) {
		if !f.needed[v.ID] {
			f.needed[v.ID], work = true, append(work, v)
		}
	}
	for v := range f.Values {
		if !v.Op.Is(ir.Check) && !v.Removable() && (v.Op != ir.OpLoad || v.Has(ir.Volatile)) {
			need(v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for i, arg := range v.Args {
			if i > 0 || !v.Has(ir.Handover) {
				need(plain(arg))
			}
		}
	}
}

func (f *function) listing() source.Listing {
	var out source.Listing
	out.Addf(source.Pos{}, "")
	if f.Kernel {
		out.Addf(f.Pos, ".visible .entry %s(", identifier(f.Symbol))
	} else {
		out.Addf(f.Pos, ".func %s%s(", resultOf(f.Func), identifier(f.Symbol))
	}
	params := passed(f.Func, f.Params)
	for i, p := range params {
		if out.Addf(f.Pos, "    .param %s", f.parameterDeclaration(p)); i+1 < len(params) {
			out[len(out)-1].Text += ","
		}
	}
	out.Addf(f.Pos, ")")
	if bounds := f.Bounds; f.Kernel {
		for i, n := range []int{bounds.MaxThreads, bounds.MinBlocks, bounds.MaxRegisters} {
			if n > 0 {
				out.Addf(f.Pos, []string{".maxntid %d, 1, 1", ".minnctapersm %d", ".maxnreg %d"}[i], n)
			}
		}
	}
	out.Addf(source.Pos{}, "{")
	if len(f.frame) > 0 {
		out.Addf(f.Locals[0].Pos, "    .local .align %d .b8 %s[%d];", f.frameAlign, f.depot(), max(f.frameBytes, 1))
	}
	for c, n := range f.counts {
		if n > 0 {
			out.Addf(source.Pos{}, "    .reg .%s %s<%d>;", classes[c].declared, classes[c].prefix, n+1)
		}
	}
	out = append(out, f.body...)
	out.Addf(source.Pos{}, "}")
	return out
}

func (f *function) depot() string { return fmt.Sprint("__local_depot", f.number) }

func (f *function) parameterName(p *ir.Value) string {
	return fmt.Sprintf("%s_param_%d", identifier(f.Symbol), p.Imm)
}

func (f *function) parameterDeclaration(p ir.Param) string {
	name := f.parameterName(p.Value)
	switch {
	case !f.Kernel:
		return fmt.Sprintf(".%s %s", passedAs(p.Value.Type), name)
	case p.Aggregate():
		return fmt.Sprintf(".align %d .b8 %s[%d]", p.CType.Align, name, max(p.CType.Size, 1))
	case p.Space == ir.Shared:
		return ".u64 .ptr .shared " + name
	}
	return fmt.Sprintf(".%s %s", element(p.Value.Type, parameterBytes(p), false), name)
}

func parameterBytes(p ir.Param) uint8 {
	if p.CType != nil {
		return uint8(p.CType.Size)
	}
	return uint8(max(p.Value.Type.Bits(), 32) / 8)
}

func (f *function) loadParameters() {
	f.pos = f.Pos
	for _, p := range f.Params {
		v := p.Value
		if !f.needed[v.ID] || p.Aggregate() {
			continue
		}
		from := "[" + f.parameterName(v) + "]"
		switch f.spaces[v.ID] {
		case ir.Global:
			f.emit("cvta.to.global.u64", f.name(v), f.compute(long, "ld.param.u64", from))
		case ir.Shared:
			f.emit("ld.param.u32", f.name(v), from)
		default:
			f.receive(v, element(v.Type, parameterBytes(p), isSigned(p)), from)
		}
	}
}

// emit writes an instruction, after a .loc if it belongs to another line than the last.
func (f *function) emit(mnemonic string, operands ...string) {
	if at := f.pos.Use(); at.Valid() && !at.InSystemHeader() && (at.File != f.located.File || at.Line() != f.located.Line()) {
		f.body.Addf(f.pos, "    .loc %d %d %d", f.fileNumber(at.FileName()), at.Line(), at.Column())
		f.located = at
	}
	f.line(strings.TrimSpace(mnemonic+" "+strings.Join(operands, ", ")) + ";")
}

func (f *function) line(text string) {
	f.body = append(f.body, source.Line{Text: "    " + text, Pos: f.pos})
}

// compute writes an instruction whose result goes to a new register.
func (f *function) compute(c class, mnemonic string, operands ...string) string {
	result := f.fresh(c)
	f.emit(mnemonic, append([]string{result}, operands...)...)
	return result
}

func (f *function) label(b *ir.Block) string {
	return fmt.Sprintf("$L__BB%d_%d", f.number, f.loops.Index(b))
}

func (f *function) block(i int, b *ir.Block) {
	if i > 0 {
		f.body.Addf(source.Pos{}, "%s:", f.label(b))
	}
	if b.Loop != nil && b.Loop.Unroll == 1 {
		f.body.Addf(b.Loop.Pos, `    .pragma "nounroll";`)
	}
	clear(f.converted)
	for _, v := range b.Values[len(b.Phis()):] {
		if f.pos = v.Pos; f.needed[v.ID] {
			f.instruction(v)
		}
	}
}

func (f *function) follows(b, from *ir.Block) bool { return f.loops.Index(b) == f.loops.Index(from)+1 }

func (f *function) jump(from, to *ir.Block) {
	f.copyToPhis(from, to)
	if !f.follows(to, from) {
		f.emit("bra.uni", f.label(to))
	}
}

// branch leaves b. The phis of a later block are not yet live, so their copies
// can precede the branch; those of a loop's header must wait for its outcome.
func (f *function) branch(b *ir.Block) {
	condition := f.operand(b.Terminator().Args[0])
	waits := func(to *ir.Block) bool { return f.loops.Index(to) <= f.loops.Index(b) && len(f.copies(b, to)) > 0 }
	taken, other, guard := b.Succs[0], b.Succs[1], "@"
	if waits(taken) || f.follows(taken, b) && !waits(other) {
		taken, other, guard = other, taken, "@!"
	}
	if !waits(taken) {
		f.copyToPhis(b, taken)
		f.emit(guard+condition+" bra", f.label(taken))
		f.jump(b, other)
		return
	}
	detour := f.label(b) + "_back"
	f.emit(guard+condition+" bra", detour)
	f.jump(b, other)
	clear(f.converted)
	f.body.Addf(source.Pos{}, "%s:", detour)
	f.jump(b, taken)
}

// A transfer gives a phi its value on one edge.
type transfer struct{ phi, value *ir.Value }

func (f *function) copies(from, to *ir.Block) []transfer {
	var copies []transfer
	edge := slices.Index(to.Preds, from)
	for _, phi := range to.Phis() {
		value := plain(phi.Args[edge])
		if f.needed[phi.ID] && value.Op != ir.OpUndef && f.name(phi) != f.names[value.ID] {
			copies = append(copies, transfer{phi, value})
		}
	}
	return copies
}

// copyToPhis sets all of to's phis at once: what one copy overwrites and another reads is saved first.
func (f *function) copyToPhis(from, to *ir.Block) {
	copies := f.copies(from, to)
	overwritten := map[string]bool{}
	sources := make([]string, len(copies))
	for i, c := range copies {
		if sources[i] = f.operandLike(c.value, c.phi); overwritten[sources[i]] {
			sources[i] = f.compute(f.classOf(c.phi), f.classOf(c.phi).move(), sources[i])
		}
		overwritten[f.name(c.phi)] = true
	}
	for i, c := range copies {
		f.emit(f.classOf(c.phi).move(), f.name(c.phi), sources[i])
	}
}

// shareLoopRegisters computes a loop variable's next value in the variable's own
// register, where nothing reads the old value afterwards.
func (f *function) shareLoopRegisters() {
	place := make([]int, f.NumValues())
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			place[v.ID] = i
		}
	}
	for _, l := range f.loops.Loops {
		latch := l.Latches[0]
		if l.Irreducible || len(l.Latches) > 1 || f.loops.Of(latch) != l {
			continue
		}
		edge := slices.Index(l.Header.Preds, latch)
		for _, phi := range l.Header.Phis() {
			next := phi.Args[edge]
			outlives := func(use analysis.Use) bool {
				user := use.User
				return !l.Contains(user.Block) || user.Op == ir.OpMaybeUnset ||
					use.Block() == latch && (user.Op == ir.OpPhi || place[user.ID] > place[next.ID])
			}
			if f.needed[phi.ID] && next.Block == latch && next.Op.Is(ir.Arithmetic) && f.names[next.ID] == "" &&
				f.spaces[next.ID] == f.spaces[phi.ID] && !slices.ContainsFunc(f.uses.Of(phi), outlives) {
				f.names[next.ID] = f.name(phi)
			}
		}
	}
}
