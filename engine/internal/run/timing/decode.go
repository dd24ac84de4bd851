package timing

import (
	"cmp"
	"slices"
	"strings"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

type lineKey struct {
	file   *source.File
	number int
}

// A decoder makes a program from machine code.
type decoder struct {
	*program
	lineOf map[lineKey]int32
	f      *ir.Func
	uses   *analysis.UseLists
	// uniformity is that of f, once needed.
	uniformity *analysis.Uniformity
	// reusable holds the registers that the last instruction read, and writer the op that last wrote each.
	reusable [3]*mir.Reg
	writer   []int
}

func decode(l *Launch) *program {
	p := &program{
		device: l.Kernel.Device, pipes: pipesOf(l.Kernel.Device), registers: int(firstGeneral), bypassL1: l.BypassL1,
		blockOf: map[*ir.Block]*block{}, siteOf: map[*ir.Value]int32{},
	}
	d := decoder{program: p, lineOf: map[lineKey]int32{}}
	var readsClock bool
	var runs float64
	for _, f := range reachable(l.Func, l.Code) {
		d.f, d.uses, d.uniformity = f, analysis.Uses(f), nil
		for _, b := range l.Code[f].Blocks {
			ops, sites := len(p.ops), len(p.sites)
			d.block(b)
			p.stepEffort += b.Weight * float64(1+len(p.ops)-ops+accessEffort*(len(p.sites)-sites))
			runs += b.Weight
			p.loops = p.loops || slices.ContainsFunc(b.Succs, func(to *mir.Block) bool { return to.Index <= b.Index })
			readsClock = readsClock || slices.ContainsFunc(b.IR.Values, func(v *ir.Value) bool { return v.Op == ir.OpClock })
		}
	}
	p.stepEffort /= runs
	if readsClock {
		p.timeAlone()
	}
	return p
}

// reachable lists the functions that a kernel may run, in an order that never varies.
func reachable(kernel *ir.Func, code map[*ir.Func]*mir.Func) []*ir.Func {
	funcs, seen := []*ir.Func{kernel}, map[*ir.Func]bool{kernel: true}
	add := func(f *ir.Func) {
		if !seen[f] && !f.Kernel && code[f] != nil {
			funcs, seen[f] = append(funcs, f), true
		}
	}
	for visited := 0; visited != len(funcs); visited++ {
		known := len(funcs)
		for v := range funcs[visited].Values {
			switch v.Op {
			case ir.OpCall:
				add(v.Func)
			case ir.OpCallIndirect:
				for f := range code {
					add(f)
				}
			}
		}
		slices.SortFunc(funcs[known:], func(a, b *ir.Func) int { return cmp.Compare(a.Symbol, b.Symbol) })
	}
	return funcs
}

func (d *decoder) block(code *mir.Block) {
	start, after := len(d.ops), make(map[*ir.Value]int32, len(code.Instrs))
	var flexible []int
	for _, piece := range code.Pieces {
		b := &block{ir: piece.IR, start: int32(len(d.ops))}
		if piece.Guarded {
			b.guard = d.blocks[len(d.blocks)-1]
			b.guard.arm = b
		}
		for _, in := range piece.Instrs {
			if producer, ok := after[d.predicatedOperand(in)]; ok {
				d.ops[producer-1].def = d.register(in.Defs[0].Reg)
			} else if in.Len() > 0 {
				d.instruction(b, in)
				if in.Value != nil {
					after[in.Value] = int32(len(d.ops))
				}
				if d.ops[len(d.ops)-1].pipe == mir.ALU && multiplierCanDo(in) {
					flexible = append(flexible, len(d.ops)-1)
				}
			}
		}
		b.end = int32(len(d.ops))
		b.alignValues(after)
		d.blocks, d.blockOf[piece.IR] = append(d.blocks, b), b
	}
	d.polish(d.ops[start:], flexible)
	d.forward(start)
}

// alignValues finds the op that follows each of b's values, including those without ops of their own.
func (b *block) alignValues(after map[*ir.Value]int32) {
	b.after = make([]int32, len(b.ir.Values))
	next := b.start
	for i, v := range b.ir.Values {
		if v.Op.Is(ir.Ends) || v.Op == ir.OpCall || v.Op == ir.OpCallIndirect || v.Op == ir.OpBarrier || v.Op == ir.OpBarrierCount {
			b.steps++
		}
		next = min(max(next, after[v]), b.end)
		b.after[i] = next
	}
	b.after[len(b.after)-1] = b.end
}

// instruction spells out an operation's form. Depth of its ops make a chain from
// the operands to the result, and the pipes take turns as evenly as they can.
func (d *decoder) instruction(b *block, in *mir.Instr) {
	whole := op{line: d.line(in.Pos), slots: 1}
	d.operands(&whole, in)
	n, depth := in.Len(), min(max(in.Depth, 1), in.Len())
	var done [mir.NumPipes]int
	linked, kind := false, kindOf(in)
	for i := range n {
		step := slices.MaxFunc(in.Steps, func(a, b mir.Step) int {
			return cmp.Compare(a.Count*(i+1)-done[a.Pipe]*n, b.Count*(i+1)-done[b.Pipe]*n)
		})
		done[step.Pipe]++
		o := whole
		o.pipe = step.Pipe
		if step.Pipe == mir.Multiply && wide(in) {
			o.slots = 2
		}
		onChain := (i+1)*depth/n > i*depth/n
		if onChain && linked {
			o.uses, o.lag = [3]register{chain}, direct
		}
		if i < n-1 {
			o.def, o.defs = chain, 0
			if onChain {
				o.defs, linked = 1, true
			}
		}
		switch {
		case step.Pipe == mir.Memory && kind != fences && (kind != accesses || done[mir.Memory] > 1):
			o.kind = shuffles
		case kind == accesses && (step.Pipe == mir.Memory || step.Pipe == mir.Constants):
			o.kind, o.site = accesses, d.site(in.Value, o.line)
		case kind == computes && step.Pipe == mir.Control && done[mir.Control] == 2 && i < n-1:
			o.kind = skips
		case kind != accesses && i == n-1:
			o.kind = kind
		}
		d.ops, d.origins = append(d.ops, o), append(d.origins, in.Value)
	}
	b.countFlops(in, whole.line)
}

// wide reports whether a multiplication gives the high word, which takes two turns.
func wide(in *mir.Instr) bool {
	name := in.Steps[0].Mnemonic
	return strings.HasPrefix(name, "IMAD.WIDE") || strings.HasPrefix(name, "IMAD.HI") || strings.HasSuffix(name, ".64")
}

func kindOf(in *mir.Instr) opKind {
	if in.Value == nil {
		return computes
	}
	switch op := in.Value.Op; {
	case op.Is(ir.Access) || op == ir.OpCopy || op == ir.OpFill:
		return accesses
	case op == ir.OpBarrier || op == ir.OpBarrierCount:
		return meets
	case op == ir.OpFence && in.Value.Imm != ir.ScopeBlock:
		return fences
	case op == ir.OpSleep && in.Value.Args[0].IsConst():
		return sleeps
	}
	return computes
}

func (d *decoder) line(pos source.Pos) int32 {
	if !pos.Valid() {
		pos = d.f.Pos
	}
	pos = pos.Use()
	key := lineKey{pos.File, pos.Line()}
	index, known := d.lineOf[key]
	if !known {
		index = int32(len(d.lines))
		d.lines, d.lineOf[key] = append(d.lines, pos), index
	}
	return index
}

func (d *decoder) site(v *ir.Value, line int32) int32 {
	s := site{value: v, line: line}
	// Where all lanes name one integer, the compiler has the warp combine its operands first.
	const firstCombining = 30
	if v.Op >= ir.OpAtomicAdd && v.Op <= ir.OpAtomicXor && !v.Type.IsFloat() && d.device.Capability >= firstCombining {
		if d.uniformity == nil {
			d.uniformity = analysis.Uniform(d.f, nil)
		}
		s.combined = d.uniformity.Value(v.Args[0])
	}
	d.sites, d.siteOf[v] = append(d.sites, s), int32(len(d.sites))
	return d.siteOf[v]
}
