package translate

import (
	"cmp"
	"unsafe"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
)

type translator struct {
	*lir.Func
	program *Program
	block   *shape.Block
	// launch is nil for host code, and host for a kernel.
	launch  *emu.Launch
	host    *emu.Host
	options Options
	// lenient says that unset values are not sought.
	lenient bool
	// watching says that races are sought.
	watching bool
	windows  []*window
	// rising is the pattern 0, 1, 2 and so on.
	rising *shape.Pattern
	// lanes is how many a vector has.
	lanes int
	// terse leaves out second chances, to keep a huge kernel quick to translate.
	terse bool
	rates map[rateKey]*rate
	// shared and local hold the addresses of those memories.
	shared, local lir.Reg

	frame *activation
	// mask holds the running lanes, of which there is at least one.
	mask num
	// value is the operation in hand. Its labels are made when first asked for.
	value                *ir.Value
	slowLabel, missLabel lir.Label
}

func newProgram(unit *lir.Unit) *Program {
	return &Program{Unit: unit, ContextBytes: int(unsafe.Sizeof(context)), Sites: []*Site{{Reason: Finished}}}
}

func (p *Program) newTranslator(block *shape.Block, fixedBytes int) *translator {
	perPart := p.Unit.VectorBytes / wordBytes
	return &translator{
		Func: p.Unit.NewFunc(fixedBytes), program: p, block: block, lanes: (block.Lanes + perPart - 1) / perPart * perPart, windows: []*window{nil},
		rising: block.Pattern(ir.I32, func(lane int) int64 { return int64(lane) }),
	}
}

// assemble has the target encode the function, and tells the sites from first on where its values are.
func (t *translator) assemble(target lir.Target, first int) (frameBytes int) {
	layout := t.Allocate(target)
	for _, site := range t.program.Sites[first:] {
		site.layout, site.held = layout, cmp.Or(layout.Exits[site.number], &lir.Holdings{})
	}
	return layout.FrameBytes
}

// An activation is the translation of one shape.Frame.
type activation struct {
	*shape.Frame
	vectorBytes int
	windows     []*window
	caller      *activation
	// call is the caller's operation, and entered the lanes that make it.
	call *ir.Value
	// dispatch is nil unless that is through a pointer.
	dispatch *dispatch
	entered  num
	args     []*form
	uses     *analysis.UseLists
	// sequences holds the values of each place in the order in which emu runs them.
	sequences [][]*ir.Value
	// These four are by value ID. A phi is assigned in its entry, which a loop's header
	// copies. Lanes that leave an uneven loop put what they still need in kept.
	forms, entries, kept []*form
	exacting             []bool
	result               *form
	places               []place
	// fetched holds the lanes of loads that an earlier one has read.
	fetched map[*ir.Value]vec
	// irregular counts the accesses with varying addresses in each loop, and under nil outside all.
	irregular map[*analysis.Loop]int
	// escaping lists the values that each loop must keep.
	escaping map[*analysis.Loop][]*ir.Value
	// position is that of the value in hand in its block, and stepStart where the step of the path began.
	position, stepStart int32
	routine             *emu.Routine
	early               map[*ir.Var]*ir.Value
}

func (t *translator) activate(frame *shape.Frame, args []*form) *activation {
	n, uses := frame.Func.NumValues(), analysis.Uses(frame.Func)
	a := &activation{
		Frame: frame, vectorBytes: t.VectorBytes, windows: t.windows, caller: t.frame, call: t.value, entered: t.mask, args: args, uses: uses,
		forms: make([]*form, n), entries: make([]*form, n), kept: make([]*form, n), exacting: exacting(frame.Func, uses),
		escaping: map[*analysis.Loop][]*ir.Value{}, fetched: map[*ir.Value]vec{}, irregular: map[*analysis.Loop]int{},
	}
	if a.early = a.declaredEarly(); t.host != nil {
		a.routine = t.host.Routine(frame.Func)
	} else {
		a.routine = t.launch.Routine(frame.Func)
	}
	a.sequences = a.routine.Sequences
	return a
}

// seen returns the form of a value in a block that uses it, or nil if it has none yet.
func (a *activation) seen(v *ir.Value, in *ir.Block) *form {
	switch {
	case v.Op == ir.OpParam:
		return a.args[v.Imm]
	case v.IsLeaf():
		s := a.Of(v)
		return &form{Shape: s, t: v.Type, scalars: []num{fixed(int64(s.Low))}}
	case a.Escapes(v, in):
		return a.kept[v.ID]
	}
	return a.forms[v.ID]
}

func (t *translator) arg(i int) *form { return t.frame.seen(t.value.Args[i], t.value.Block) }

func (t *translator) args() []*form {
	args := make([]*form, len(t.value.Args))
	for i := range args {
		args[i] = t.arg(i)
	}
	return args
}
