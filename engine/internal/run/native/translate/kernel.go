package translate

import (
	"math/bits"
	"slices"
	"unsafe"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
	"warpbook/engine/internal/run/trace"
)

// ParamAlign is the alignment that Options.Aligned promises.
const ParamAlign = 32

// Duties is a set of things to be done about an access, beside making it.
type Duties uint8

// The duties.
const (
	Counted   Duties = 1 << iota // its cost is wanted
	Watched                      // races are sought among its events
	Suspected                    // what it loads may be unset
)

// Options say what a kernel's code must do, and what it may assume.
type Options struct {
	// Sites holds the duties of each.
	Sites []Duties
	// Paths says that the steps of warps may be wanted. Tallies says that the events of counted
	// accesses are not, that the device has tariffs, and that every parameter points into its SpaceOf.
	Paths, Tallies bool
	// Aligned says that every pointer parameter is, and Whole that each points at the start of its allocation.
	Aligned, Whole bool
	// Lenient leaves out the check for unset values.
	Lenient bool
	// Distrusts tells of a widening at which lanes have been seen to wrap round.
	Distrusts func(*ir.Value) bool
}

const (
	// inlineBudget bounds the values that calls may add to a kernel.
	inlineBudget = 200_000
	// terseSites is the number of accesses from which a kernel counts as huge.
	terseSites     = 1000
	cacheLineBytes = 64
)

// Kernel translates a kernel for launches like the one given: with the same device,
// shape of block and checks, and counted if that is.
func Kernel(l *emu.Launch, options Options, unit *lir.Unit, target lir.Target) *Program {
	p, block := newProgram(unit), shape.NewBlock(l.Block)
	p.Start, p.Release, p.Runs = unit.NewLabel(), unit.NewLabel(), map[int]Cell{}
	begin := func() *translator {
		t := p.newTranslator(block, int(unsafe.Sizeof(warp)))
		t.launch, t.options, t.lenient, t.terse = l, options, options.Lenient, len(l.Sites.All) > terseSites
		t.watching, t.rates = slices.ContainsFunc(options.Sites, func(d Duties) bool { return d&Watched != 0 }), map[rateKey]*rate{}
		return t
	}
	t := begin()
	t.Expect(8*l.Operations() + 32*len(l.Sites.All))
	t.shared, t.local = t.Cell(inContext(&context.Shared)), t.Cell(inWarp(&warp.Local))
	args, shapes := t.parameters()
	analysis := &shape.Program{
		Block: block, Leaf: t.deviceLeaves(), Distrusts: options.Distrusts, Reaches: t.targets, Fits: t.fits, Budget: inlineBudget,
		HasLocals: slices.ContainsFunc(l.Routines, func(r *emu.Routine) bool {
			return slices.ContainsFunc(r.Locals, func(w emu.Window) bool { return !w.Var.Spill })
		}),
	}
	t.warp(analysis.Analyse(l.Func, shapes), args)
	p.FrameBytes = t.assemble(target, 1)

	first := len(p.Sites)
	t = begin()
	t.release()
	p.FrameBytes = max(p.FrameBytes, t.assemble(target, first))
	// With an odd number of cache lines in each, frames do not compete for the same sets.
	p.FrameBytes = int(ir.AlignUp(int64(p.FrameBytes), cacheLineBytes)) | cacheLineBytes
	return p
}

// SpaceOf returns the space that a kernel's pointer parameter is taken to point into.
func SpaceOf(param ir.Param) ir.Space {
	switch {
	case param.Aggregate():
		return ir.ParamSpace
	case param.Space == ir.Shared:
		return ir.Shared
	}
	return ir.Global
}

func (t *translator) parameters() (args []*form, shapes []shape.Shape) {
	for _, param := range t.launch.Func.Params {
		cell, typ := t.program.newCells(1), param.Value.Type
		f := uniform(typ, t.cell(cell.mem()))
		switch {
		case typ.IsFloat():
			cell = t.program.newVectorCell()
			f = uniformFloat(typ, t.VectorCell(cell.mem()))
		case typ == ir.Ptr:
			if t.options.Whole {
				f = constant(typ, 0)
			} else if t.options.Aligned {
				f.Known = bits.TrailingZeros(ParamAlign)
			}
			f.Space, f.Window = SpaceOf(param), t.newView(&View{Param: param.Value}, SpaceOf(param))
		}
		t.program.Params = append(t.program.Params, cell)
		args, shapes = append(args, f), append(shapes, f.Shape)
	}
	return args, shapes
}

func (p *Program) newVectorCell() Cell {
	p.ContextBytes = int(ir.AlignUp(int64(p.ContextBytes), lir.MaxVectorBytes))
	return p.newCells(lir.MaxVectorBytes / 8)
}

// deviceLeaves returns the function that gives a leaf its shape, and a variable its window.
func (t *translator) deviceLeaves() func(*shape.Frame, *ir.Value) shape.Shape {
	type key struct {
		address uint64
		local   *shape.Frame
	}
	known := map[key]shape.Window{}
	return func(f *shape.Frame, v *ir.Value) shape.Shape {
		if v.Op != ir.OpAddr {
			return shape.Const(v.Type, t.launch.Leaf(v))
		}
		k, place := key{address: t.launch.Leaf(v)}, emu.Window{Var: v.Var}
		id, _ := memory.Split(k.address)
		switch v.Var.Space {
		case ir.Local:
			id, place = t.localWindow(f, slices.Index(f.Func.Locals, v.Var))
			k = key{id.Base(), f}
		case ir.Shared:
			place = t.launch.SharedWindows[id-memory.FirstShared]
		}
		if known[k] == 0 && (v.Var.Dynamic || v.Var.Space != ir.Local && v.Var.Space != ir.Shared) {
			known[k] = t.newView(&View{Address: k.address}, v.Var.Space)
		} else if known[k] == 0 {
			w := &window{space: v.Var.Space, base: fixed(int64(k.address)), data: lir.At(t.shared, int(place.Offset)), readable: place.Size, writable: place.Size}
			if w.space == ir.Local {
				w.data = lir.At(t.local, int(trace.LocalAddress(place.Offset, 0)))
			}
			known[k] = t.newWindow(w)
		}
		s := shape.Const(ir.Ptr, 0)
		s.Space, s.Window = v.Var.Space, known[k]
		return s
	}
}

// localWindow returns the ID of a frame's local, and its place in a thread's local memory.
func (t *translator) localWindow(f *shape.Frame, i int) (memory.ID, emu.Window) {
	id, place := memory.FirstLocal+memory.ID(i), t.launch.Routine(f.Func).Locals[i]
	for f = f.Caller; f != nil; f = f.Caller {
		r := t.launch.Routine(f.Func)
		id, place.Offset = id+memory.ID(len(r.Locals)), place.Offset+r.FrameBytes
	}
	return id, place
}

// fits reports whether the stack has room for a call from a frame.
func (t *translator) fits(caller *shape.Frame, callee *ir.Func) bool {
	r := t.launch.Routine(callee)
	frames, bytes, locals := 1, r.FrameBytes, len(r.Locals)
	for f := caller; f != nil; f = f.Caller {
		r = t.launch.Routine(f.Func)
		frames, bytes, locals = frames+1, bytes+r.FrameBytes, locals+len(r.Locals)
	}
	return t.launch.StackHolds(frames, bytes, locals)
}

// warp emits the code of a warp, which runs one block after another as a coroutine.
func (t *translator) warp(frame *shape.Frame, args []*form) {
	t.Bind(t.program.Start)
	if t.mask = fixed(1<<t.block.Lanes - 1); t.block.Threads%t.block.Lanes != 0 {
		t.mask = t.cell(inWarp(&warp.Lanes))
	}
	if t.meets() {
		t.store(8, inWarp(&warp.Alive), t.mask)
	}
	t.setTime(inWarp(&warp.Cycles), inContext(&context.Released))
	t.call(frame, args, nil)
	t.WriteImm(8, inWarp(&warp.Site), 0)
	idle := t.NewLabel()
	t.Jump(idle)
	t.Bind(idle)
	t.noteArrival()
	if t.launch.AllMustMeet {
		t.WriteImm(8, inContext(&context.allBarriers), 0)
	}
	t.switchTo(inWarp(&warp.Next))
	t.BranchImm(lir.Eq, 8, t.Cell(inContext(&context.Fresh)), 0, idle)
	t.Jump(t.program.Start)
}

func (t *translator) switchTo(frame lir.Mem) {
	t.Emit(lir.Instr{Op: lir.Switch, Args: [3]lir.Reg{t.Read(lir.Load, 8, frame)}})
}

// release emits the coroutine that runs after the last warp, and starts the first.
func (t *translator) release() {
	round, ended := t.NewLabel(), t.NewLabel()
	t.Bind(t.program.Release)
	t.WriteImm(8, inContext(&context.Fresh), 1)
	t.WriteImm(8, inContext(&context.latestArrival), 0)
	t.Bind(round)
	t.setTime(inContext(&context.Released), inContext(&context.latestArrival))
	t.WriteImm(8, inContext(&context.anyBarrier), 0)
	t.WriteImm(8, inContext(&context.allBarriers), -1)
	t.WriteImm(8, inContext(&context.counted), 0)
	t.switchTo(inContext(&context.FirstWarp))
	t.WriteImm(8, inContext(&context.Fresh), 0)
	arrived := t.load(8, inContext(&context.anyBarrier))
	t.branch(lir.Eq, 8, arrived, fixed(0), ended)
	t.exitIf(lir.Ne, 8, arrived, t.load(8, inContext(&context.allBarriers)), Disagree)
	t.store(8, inContext(&context.BarrierCount), t.load(8, inContext(&context.counted)))
	t.logMeeting(trace.Barrier)
	t.Jump(round)
	t.Bind(ended)
	t.nextBlock()
}

// nextBlock goes on to one that follows, while there is fuel, and otherwise returns to Go.
func (t *translator) nextBlock() {
	follows, finish := t.NewLabel(), t.NewLabel()
	t.Emit(lir.Instr{Op: lir.Burn, Imm: int64(t.launch.Operations() * len(t.block.Warps)), Label: finish})
	t.Countdown(inContext(&context.Following), follows)
	t.Bind(finish)
	t.Emit(lir.Instr{Op: lir.Exit})
	t.Jump(t.program.Release)
	t.Bind(follows)
	t.Increment(inContext(&context.BlockIdx[0]), 1)
	if len(t.launch.SharedWindows) > 0 {
		shared, pattern := lir.At(t.Cell(inContext(&context.Shared)), 0), t.spread(wordBytes, fixed(memory.PatternWord))[0]
		t.stride(emu.SharedGrain, t.cell(inContext(&context.SharedBytes)), func(at num) {
			t.storeParts(indexed(shared, at, 1), slices.Repeat(vec{pattern}, emu.SharedGrain/t.VectorBytes))
		})
	}
	t.Jump(t.program.Release)
}
