package timing

import (
	"cmp"
	"slices"
	"strings"

	"warpbook/devices"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// A program is a kernel and its callees as the hardware's instructions, one op each.
type program struct {
	device *devices.Device
	pipes
	ops []op
	// blocks is in the order of ops.
	blocks  []*block
	blockOf map[*ir.Block]*block
	sites   []site
	siteOf  map[*ir.Value]int32
	// lines has a position on each source line that has code.
	lines     []source.Pos
	registers int
	loops     bool
	bypassL1  bool
	// stepEffort guesses the effort of replaying a block that runs.
	stepEffort float64
	// clock is the cost of each value to a lone warp, if the code reads the clock.
	clock map[*ir.Value]int64
	// replays holds some earlier ones by their digests.
	replays map[uint64]*replay
}

type op struct {
	uses [3]register
	// The op writes defs registers from def.
	def  register
	defs uint8
	pipe mir.Pipe
	kind opKind
	// slots is how many turns of its pipe the op takes.
	slots      uint8
	line, site int32
}

// register indexes a warp's scoreboard.
type register uint16

const (
	// noRegister is always ready.
	noRegister register = iota
	// chain links the ops of one operation.
	chain
	firstPredicate
	firstUniform = firstPredicate + 16
	firstGeneral = firstUniform + 64
)

type opKind uint8

const (
	computes opKind = iota
	branches
	// skips is a branch within an operation, past the code for its rare cases.
	skips
	accesses
	shuffles
	meets
	fences
)

// A block is the ops of a basic block.
type block struct {
	ir         *ir.Block
	start, end int32
	// after holds, for each value, the op that follows it.
	after []int32
	flops []flops
	// arm is the block that runs under this one's predicate, in place of a
	// branch, and guard is the block that an arm belongs to.
	arm, guard *block
}

type flops struct {
	line           int32
	single, double int64
}

// A site is an operation that accesses memory.
type site struct {
	value *ir.Value
	line  int32
	// combined marks an atomic that one lane performs for its whole warp.
	combined bool
}

type lineKey struct {
	file   *source.File
	number int
}

type decoder struct {
	*program
	lineOf map[lineKey]int32
	f      *ir.Func
	uses   *analysis.UseLists
	// uniformity is that of f, once needed.
	uniformity *analysis.Uniformity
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
}

// alignValues finds the op that follows each of b's values, including those without ops of their own.
func (b *block) alignValues(after map[*ir.Value]int32) {
	b.after = make([]int32, len(b.ir.Values))
	next := b.start
	for i, v := range b.ir.Values {
		next = min(max(next, after[v]), b.end)
		b.after[i] = next
	}
	b.after[len(b.after)-1] = b.end
}

// span returns the ops of Values[from:to].
func (b *block) span(from, to int32) span {
	if from == 0 {
		return span{b.start, b.after[to-1]}
	}
	return span{b.after[from-1], b.after[to-1]}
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
			o.uses = [3]register{chain}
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
		d.ops = append(d.ops, o)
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
	case op == ir.OpBranch:
		return branches
	}
	return computes
}

func (d *decoder) operands(o *op, in *mir.Instr) {
	uses := 0
	for _, use := range in.Uses {
		if r := d.register(use.Reg); r != noRegister {
			// Of a vector's elements, the last is the one to wait for.
			o.uses[min(uses, len(o.uses)-1)] = r
			uses++
		}
	}
	for _, def := range in.Defs {
		if r := d.register(def.Reg); r != noRegister {
			o.def = cmp.Or(o.def, r)
			o.defs += uint8(def.Reg.Words)
		}
	}
	d.registers = max(d.registers, int(o.def)+int(o.defs))
}

func (d *decoder) register(r *mir.Reg) register {
	if r == nil || r.Class == mir.Slot {
		return noRegister
	}
	first := [...]register{mir.General: firstGeneral, mir.Predicate: firstPredicate, mir.Uniform: firstUniform}[r.Class]
	d.registers = max(d.registers, int(first)+r.Number+r.Words)
	return first + register(r.Number)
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

func (b *block) countFlops(in *mir.Instr, line int32) {
	if in.Kind != mir.Compute || !in.Value.Type.IsFloat() || !in.Is(ir.Arithmetic) {
		return
	}
	// The longer sequences are nearly all fused multiply-adds.
	each := int64(2)
	switch in.Value.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		each = 1
	case ir.OpFNeg, ir.OpFAbs, ir.OpFMin, ir.OpFMax, ir.OpSelect, ir.OpBitcast:
		return
	}
	if len(b.flops) == 0 || b.flops[len(b.flops)-1].line != line {
		b.flops = append(b.flops, flops{line: line})
	}
	sum := &b.flops[len(b.flops)-1]
	for _, step := range in.Steps {
		switch step.Pipe {
		case mir.FP32:
			sum.single += each * int64(step.Count)
		case mir.FP64:
			sum.double += each * int64(step.Count)
		}
	}
}
