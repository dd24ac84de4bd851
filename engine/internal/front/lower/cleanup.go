package lower

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// Pending cleanups form one stack. A jump runs copies of those that it leaves behind.
//
// An exception leaves a function as an ordinary return with a flag set, which the
// caller tests after each call that might unwind. Inside a function the flag is
// clear, and unwinding follows a chain of pads: one for each cleanup, ending at a
// handler or at the function's exit.

type cleanupState struct {
	cleanups []cleanup
	scopes   []scope
	// fork is the block in which the outermost conditional of the current full expression began.
	fork *ir.Block
	// unwinding is set inside a pad, which no second exception may leave.
	unwinding bool
	exitPad   *ir.Block
	// parents is made when a goto first needs it.
	parents map[*tree.Block]*tree.Block
}

type scope struct {
	block    *tree.Block
	cleanups int // pending at its start
}

// cleanup is code to run on the way out or, if run is nil, a try block.
type cleanup struct {
	run                     func()
	onlyUnwinding, extended bool
	// guard marks those that end with a call of guarded.
	guard bool
	pad   *ir.Block
}

// guarded calls lower, which may hand undo the code that reverses its work so far, should the rest unwind.
func (f *function) guarded(lower func(undo func(func()))) {
	start := len(f.cleanups)
	lower(func(run func()) { f.cleanups = append(f.cleanups, cleanup{run: run, onlyUnwinding: true, guard: true}) })
	f.takeCleanups(start, func(c cleanup) bool { return c.guard })
}

// takeCleanups removes and returns some of the cleanups from start on. The pads of the others, which led through them, are forgotten.
func (f *function) takeCleanups(start int, wanted func(cleanup) bool) (taken []cleanup) {
	rest := f.cleanups[start:]
	f.cleanups = f.cleanups[:start]
	for _, c := range rest {
		if c.pad = nil; wanted(c) {
			taken = append(taken, c)
		} else {
			f.cleanups = append(f.cleanups, c)
		}
	}
	return taken
}

func (f *function) isSet(flag *ir.Value) *ir.Value { return f.NonZero(f.Load(ir.I32, 4, flag)) }

// runCleanups runs all but the first keep cleanups, for a jump that leaves them.
func (f *function) runCleanups(keep int) {
	all := f.cleanups
	for i := len(all) - 1; i >= keep && !f.Dead; i-- {
		if f.cleanups = all[:i:i]; all[i].run != nil && !all[i].onlyUnwinding {
			all[i].run()
		}
	}
	f.cleanups = all
}

func (f *function) popCleanups(keep int) {
	f.runCleanups(keep)
	f.cleanups = f.cleanups[:keep]
}

// fullExpression calls lower and then ends the lives of the temporaries that it made.
func (f *function) fullExpression(lower func()) {
	start, fork := len(f.cleanups), f.fork
	f.fork = nil
	lower()
	f.fork = fork
	extended := f.takeCleanups(start, func(c cleanup) bool { return c.extended })
	f.popCleanups(start)
	f.cleanups = append(f.cleanups, extended...)
}

func (f *function) fullEffect(x tree.Expr) { f.fullExpression(func() { f.effect(x) }) }

// fullTest branches on a full expression.
func (f *function) fullTest(x tree.Expr, yes, no *ir.Block) {
	if !tree.Contains(x, needsCleanup) {
		f.test(x, yes, no)
		return
	}
	var condition *ir.Value
	f.fullExpression(func() { condition = f.predicate(x) })
	f.Branch(condition, yes, no)
}

func needsCleanup(n tree.Node) bool {
	t, ok := n.(*tree.Temp)
	return ok && t.Cleanup != nil
}

// conditionally calls lower, whose code only some paths through the full expression run.
// from is a finished block that all of them pass.
func (f *function) conditionally(from *ir.Block, lower func()) {
	if f.fork == nil {
		f.fork = from
		defer func() { f.fork = nil }()
	}
	lower()
}

// destroyLater schedules the cleanup of a temporary that has just been made.
func (f *function) destroyLater(t *tree.Temp) {
	if f.Dead {
		return
	}
	destroy := func() { f.fullEffect(t.Cleanup) }
	c := cleanup{run: destroy, extended: t.Extended}
	if f.fork != nil { // a flag says whether this path made it
		made := f.temporary(types.Basic(types.Int)).address
		f.fork.Insert(len(f.fork.Values)-1, f.NewValue(ir.Scalar(ir.OpStore, ir.Void, 4), f.Pos, made, f.Int(ir.I32, 0)))
		f.Store(4, made, f.Int(ir.I32, 1))
		c.run = func() { f.When(f.isSet(made), destroy) }
	}
	f.cleanups = append(f.cleanups, c)
}

// cleanupsAt returns how many of the pending cleanups are still pending at a label.
func (f *function) cleanupsAt(target *tree.Label) int {
	if passed := f.label(target).cleanups; passed >= 0 || len(f.cleanups) == 0 {
		return min(max(passed, 0), len(f.cleanups))
	}
	if f.parents == nil {
		f.parents = map[*tree.Block]*tree.Block{}
		f.findParents(f.decl.Body)
	}
	for b := target.In; b != nil; b = f.parents[b] {
		i := slices.IndexFunc(f.scopes, func(s scope) bool { return s.block == b })
		switch {
		case i < 0:
		case i+1 < len(f.scopes):
			return f.scopes[i+1].cleanups
		default:
			return len(f.cleanups)
		}
	}
	return 0
}

func (f *function) findParents(outer *tree.Block) {
	tree.Inspect(outer, func(n tree.Node) bool {
		inner, ok := n.(*tree.Block)
		if ok && inner != outer {
			f.parents[inner] = outer
			f.findParents(inner)
		}
		return !ok || inner == outer
	})
}

func (f *function) try(s *tree.Try) {
	handler, after := f.NewBlock(), f.NewBlock()
	f.cleanups = append(f.cleanups, cleanup{pad: handler})
	f.block(s.Body)
	f.cleanups = f.cleanups[:len(f.cleanups)-1]
	f.Jump(after)
	f.Begin(handler)
	f.block(s.Handler)
	f.Jump(after)
	f.Begin(after)
}

// unwind ends the current block by joining the chain of pads, and adds those that are missing.
func (f *function) unwind() {
	if !f.m.Host || f.unwinding {
		f.terminate()
		return
	}
	f.unwinding = true
	defer func() { f.unwinding = false }()
	for i := len(f.cleanups) - 1; i >= 0; i-- {
		if f.joinPad(&f.cleanups[i].pad) {
			return
		}
		f.cleanups[i].run()
	}
	switch {
	case f.joinPad(&f.exitPad):
	case f.decl.Sig.Noexcept:
		f.terminate()
	default:
		f.Store(4, f.exceptionFlag(), f.Int(ir.I32, 1))
		f.Leave(nil)
	}
}

// terminate ends the program with the message of std::terminate, if some unit can throw.
func (f *function) terminate() {
	if i := slices.IndexFunc(f.m.units, func(u *tree.Unit) bool { return u.Terminate != nil }); i >= 0 && f.m.Host {
		f.Call(f.m.function(in(i, f.m.units[i].Terminate), f.Pos))
	}
	f.Trap()
}

// joinPad jumps to a pad and reports whether its code exists. If not, the pad is current.
func (f *function) joinPad(pad **ir.Block) (exists bool) {
	if f.Dead {
		return true
	}
	if exists = *pad != nil; exists {
		f.Jump(*pad)
	} else {
		*pad = f.NewBlock()
		f.BeginLabel(*pad)
	}
	return exists
}

// afterUnwindingCall follows an exception that a callee may have left with.
func (f *function) afterUnwindingCall() {
	if f.m.Host {
		f.When(f.isSet(f.exceptionFlag()), func() {
			f.Store(4, f.exceptionFlag(), f.Int(ir.I32, 0))
			f.unwind()
		})
	}
}

func (f *function) exceptionFlag() *ir.Value {
	if f.m.exception == nil {
		f.m.exception = &ir.Var{Size: 4, Align: 4}
		f.m.addVar(f.m.exception, "__warpbook_unwinding")
	}
	return f.Addr(f.m.exception)
}

// mayUnwind reports whether an exception might leave fn. Of mutual recursion it assumes so.
func (m *module) mayUnwind(fn placed[tree.Func]) bool {
	fn = m.definition(fn)
	decl := fn.entity
	if known, ok := m.unwinds[decl]; ok || !m.Host || decl.Body == nil || decl.Sig.Noexcept {
		return known
	}
	m.unwinds[decl] = true
	m.unwinds[decl] = tree.Contains(decl.Body, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.Call:
			return n.Func == nil || n.Func != decl && m.mayUnwind(in(fn.unit, n.Func))
		case *tree.Construct:
			return m.mayUnwind(in(fn.unit, n.Ctor))
		case *tree.Unwind:
			return true
		}
		return false
	})
	return m.unwinds[decl]
}
