package opt

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
)

// simplifyRounds bounds the alternation between values and control flow. Most
// functions settle in two rounds.
const simplifyRounds = 8

// simplify folds constants, applies algebra, merges equal values, and then
// tidies the control flow and drops dead code, until little changes.
func (f *function) simplify() {
	for round := 1; ; round++ {
		f.order()
		f.prunePhis()
		if f.simplifyValues() {
			f.order()
		}
		f.sweep()
		f.dropDeadCode()
		if round == simplifyRounds || !f.simplifyFlow() {
			return
		}
	}
}

// A simplifier walks the dominator tree once. Whatever a rule builds goes
// through the rules in turn, so the arguments that a rule sees are already simple.
type simplifier struct {
	*function
	tree *analysis.Tree
	// numbered holds the latest value of each expression. In this order of walk,
	// one that does not dominate the current block will dominate no later one.
	numbered map[expression]*ir.Value
	// outcomes holds the conditions that the branches above this block have settled.
	outcomes    map[*ir.Value]bool
	flowChanged bool
	// useCounts is as of the start of the walk, by ID. What is made since is taken to have one use.
	useCounts []int32
}

func (s *simplifier) usedOnce(v *ir.Value) bool {
	return int(v.ID) >= len(s.useCounts) || s.useCounts[v.ID] <= 1
}

// An expression is an operation and its arguments, packed to hash as plain memory.
type expression struct {
	operation, imm uint64
	args           [4]int32
}

// simplifyValues reports whether it removed an edge.
func (f *function) simplifyValues() bool {
	s := &simplifier{
		function: f, tree: analysis.Dominators(f.Func),
		numbered: make(map[expression]*ir.Value, size(f.Blocks)/2), outcomes: map[*ir.Value]bool{},
	}
	s.useCounts = make([]int32, f.NumValues())
	for v := range f.Values {
		for _, arg := range v.Args {
			s.useCounts[f.resolve(arg).ID]++
		}
	}
	s.visit(f.Blocks[0])
	return s.flowChanged
}

func (s *simplifier) visit(b *ir.Block) {
	entered := slices.ContainsFunc(b.Preds, func(from *ir.Block) bool { return !s.tree.Dominates(b, from) })
	if !entered && b != s.Blocks[0] {
		s.cutOff(b)
		return
	}
	if len(b.Preds) == 1 && len(b.Preds[0].Succs) == 2 {
		condition := s.resolve(b.Preds[0].Terminator().Args[0])
		if _, known := s.outcomes[condition]; !known {
			s.outcomes[condition] = b.Preds[0].Succs[0] == b
			defer delete(s.outcomes, condition)
		}
	}
	s.rewrite(b, func(v *ir.Value) bool {
		s.resolveArgs(v)
		if s.needless(v) {
			return false
		}
		simpler := s.reduce(v)
		if simpler != nil {
			s.replace(v, simpler)
			s.useCounts = append(s.useCounts, make([]int32, s.NumValues()-len(s.useCounts))...)
			s.useCounts[simpler.ID] += s.useCounts[v.ID]
		}
		return simpler == nil
	})
	s.simplifyBranch(b)
	for _, child := range s.tree.Children(b) {
		s.visit(child)
	}
}

// cutOff removes the edges out of what an unreachable block dominates, so that
// later phis see only the paths that are left.
func (s *simplifier) cutOff(b *ir.Block) {
	for len(b.Succs) > 0 {
		b.RemoveEdge(b.Succs[0])
	}
	for _, child := range s.tree.Children(b) {
		s.cutOff(child)
	}
}

func (s *simplifier) simplifyBranch(b *ir.Block) {
	branch := b.Terminator()
	if branch.Op != ir.OpBranch {
		return
	}
	if inverse := negated(branch.Args[0]); inverse != nil {
		branch.Args[0] = inverse
		b.Succs[0], b.Succs[1] = b.Succs[1], b.Succs[0]
	}
	if holds, known := s.outcome(branch.Args[0]); known {
		s.noteBranch(branch, decided)
		decide(b, b.Succs[1-arith.Bit(holds)])
		s.flowChanged = true
	}
}

func (s *simplifier) outcome(condition *ir.Value) (holds, known bool) {
	if condition.IsConst() {
		return condition.Imm != 0, true
	}
	holds, known = s.outcomes[condition]
	return holds, known
}

// needless reports whether v is a check that must pass, or an effect on nothing.
func (s *simplifier) needless(v *ir.Value) bool {
	switch v.Op {
	case ir.OpCheckBounds:
		return v.LastOffset() >= 0 && upperBound(v.Args[0]) <= uint64(v.LastOffset())
	case ir.OpCopy, ir.OpFill:
		return isInt(v.Args[2], 0)
	}
	return false
}

// reduce returns a simpler value to use for v, or nil. It may also change v.
func (s *simplifier) reduce(v *ir.Value) *ir.Value {
	switch {
	case v.Op.Is(ir.Arithmetic):
		if simpler := s.reduceArithmetic(v); simpler != nil {
			return simpler
		}
	case v.Op.Is(ir.Access):
		return s.reduceAccess(v)
	case v.Op == ir.OpPhi:
		if simpler := s.reducePhi(v); simpler != nil || len(v.Args) > len(expression{}.args) {
			return simpler
		}
		// Two phis are equal only within one block.
		return s.number(expressionOf(ir.Operation{Op: ir.OpPhi, Type: v.Type, Imm: int64(v.Block.ID)}, v.Args...), v)
	case v.Op == ir.OpMaybeUnset && isInt(v.Args[1], 0):
		return v.Args[0]
	case v.Op == ir.OpCallIndirect:
		resolveCallee(v)
	case v.Op == ir.OpReturn && len(v.Args) == 1 && isLocal(v.Args[0].Base()):
		v.Args[0] = s.Const(ir.Ptr, ir.Dangling)
	}
	if !v.Removable() || v.Op.Is(ir.Check) {
		return nil
	}
	return s.number(expressionOf(v.Operation, v.Args...), v)
}

func (s *simplifier) reduceArithmetic(v *ir.Value) *ir.Value {
	if constant := s.fold(v); constant != nil {
		return constant
	}
	if v.Op.Is(ir.Commutative) && v.Args[0].IsConst() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	if rule := ruleFor(v.Op); rule != nil {
		return rule(s, v)
	}
	return nil
}

func (s *simplifier) fold(v *ir.Value) *ir.Value {
	var bits [3]uint64
	for i, arg := range v.Args {
		if !arg.IsConst() {
			return nil
		}
		bits[i] = arg.Bits()
	}
	if !s.speculable(v) {
		return nil
	}
	result := s.Const(v.Type, arith.Of(v)(bits[0], bits[1], bits[2]))
	// The host's NaNs differ from the GPU's.
	if s.onHost() && v.Type.IsFloat() && isNaN(result) {
		return nil
	}
	return result
}

func expressionOf(op ir.Operation, args ...*ir.Value) expression {
	e := expression{imm: uint64(op.Imm), operation: uint64(op.Op) | uint64(op.Type)<<8 | uint64(op.Rounding)<<16 |
		uint64(op.Space)<<24 | uint64(op.Flags&^ir.NoWrap)<<32}
	for i, arg := range args {
		e.args[i] = arg.ID + 1
	}
	if op.Op.Is(ir.Commutative) && e.args[0] > e.args[1] {
		e.args[0], e.args[1] = e.args[1], e.args[0]
	}
	return e
}

// available returns the value of an expression here, if it has been computed.
func (s *simplifier) available(e expression) *ir.Value {
	if v := s.numbered[e]; v != nil && s.tree.Dominates(v.Block, s.Block) {
		return v
	}
	return nil
}

// number returns an earlier value of v's expression, or else records v as that.
func (s *simplifier) number(e expression, v *ir.Value) *ir.Value {
	earlier := s.available(e)
	if earlier == nil {
		s.numbered[e] = v
	} else {
		earlier.Flags &= v.Flags
	}
	return earlier
}

// build returns the simplest value for an operation, and emits it if it is new.
func (s *simplifier) build(op ir.Operation, args ...*ir.Value) *ir.Value {
	v := s.NewValue(op, s.Pos, args...)
	v.Block = s.Block
	if simpler := s.reduce(v); simpler != nil {
		return simpler
	}
	return s.Block.Append(v)
}

// op builds an operation whose type is that of its last argument.
func (s *simplifier) op(op ir.Op, args ...*ir.Value) *ir.Value {
	return s.convert(op, args[len(args)-1].Type, args...)
}

func (s *simplifier) convert(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return s.build(ir.Operation{Op: op, Type: t}, args...)
}

func (s *simplifier) reducePhi(phi *ir.Value) *ir.Value {
	var only *ir.Value
	partly := false
	for _, arg := range phi.Args {
		switch {
		case arg == phi || arg == only:
		case arg.Op == ir.OpUndef:
			partly = true
		case only != nil:
			return nil
		default:
			only = arg
		}
	}
	switch {
	case only == nil:
		return s.Undef(phi.Type)
	case partly && !only.IsLeaf() && (only.Block == phi.Block || !s.tree.Dominates(only.Block, phi.Block)):
		return nil
	}
	return only
}

// prunePhis removes cycles of phis that all pass one value around. It assumes
// the best of each phi until an argument shows otherwise.
func (f *function) prunePhis() {
	if len(f.loops.Loops) == 0 {
		return
	}
	same := f.propagate(func(v *ir.Value) []*ir.Value {
		if v.Op == ir.OpPhi {
			return v.Args
		}
		return nil
	})
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			if source := same[phi.ID]; source != nil {
				f.replace(phi, source)
			}
		}
	}
}

// propagate finds, for each value that has sources, the one value without any
// that all of them lead back to. Where they disagree, it gives the value itself.
func (f *function) propagate(sources func(*ir.Value) []*ir.Value) []*ir.Value {
	found := make([]*ir.Value, f.NumValues())
	var derived []*ir.Value
	for v := range f.Values {
		if sources(v) != nil {
			derived = append(derived, v)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, v := range derived {
			f.step()
			agreed := agree(v, found, sources)
			changed = changed || agreed != found[v.ID]
			found[v.ID] = agreed
		}
	}
	return found
}

func agree(v *ir.Value, found []*ir.Value, sources func(*ir.Value) []*ir.Value) *ir.Value {
	if found[v.ID] == v {
		return v
	}
	var agreed *ir.Value
	for _, source := range sources(v) {
		if sources(source) != nil {
			source = found[source.ID]
		}
		if source != nil && agreed != nil && source != agreed {
			return v
		} else if source != nil {
			agreed = source
		}
	}
	return agreed
}

// resolveCallee makes an indirect call of a known function direct.
func resolveCallee(call *ir.Value) {
	target := call.Args[0].Func
	if call.Args[0].Op == ir.OpFuncAddr && target.Result == call.Type &&
		slices.EqualFunc(call.Args[1:], target.Params, func(arg *ir.Value, p ir.Param) bool { return arg.Type == p.Value.Type }) {
		call.Op, call.Func, call.Args = ir.OpCall, target, call.Args[1:]
	}
}
