package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/lower/asm"
	"warpbook/engine/internal/front/tree"
)

// exits are where break and continue lead. A switch has no next.
type exits struct {
	after, next *ir.Block
	cleanups    int
}

type label struct {
	block *ir.Block
	// cleanups is how many are pending at the label, or -1 until lowering gets there.
	cleanups int
}

func (f *function) label(l *tree.Label) *label {
	if f.labels[l] == nil {
		f.labels[l] = &label{f.NewBlock(), -1}
	}
	return f.labels[l]
}

func (f *function) block(b *tree.Block) { f.scope(b, func() {}) }

// scope lowers b's statements and then last, and ends their objects' lives.
func (f *function) scope(b *tree.Block, last func()) {
	f.scopes = append(f.scopes, scope{b, len(f.cleanups)})
	for _, s := range b.Stmts {
		f.statement(s)
	}
	last()
	if b.End.Valid() && len(f.cleanups) > f.scopes[len(f.scopes)-1].cleanups {
		f.Pos = b.End
	}
	f.popCleanups(f.scopes[len(f.scopes)-1].cleanups)
	f.dangle(b)
	f.scopes = f.scopes[:len(f.scopes)-1]
}

func isLabel(n tree.Node) bool {
	_, ok := n.(*tree.Label)
	return ok
}

func (f *function) statement(s tree.Stmt) {
	if f.Dead && !tree.Contains(s, isLabel) || f.m.ctx.Err() != nil {
		return
	}
	f.at(s)
	switch s := s.(type) {
	case *tree.Block:
		f.block(s)
	case *tree.ExprStmt:
		f.fullEffect(s.X)
	case *tree.Decl:
		f.declare(s)
	case *tree.Defer:
		f.cleanups = append(f.cleanups, cleanup{run: func() { f.fullEffect(s.X) }, onlyUnwinding: s.OnlyUnwinding})
	case *tree.If:
		f.ifStatement(s)
	case *tree.Loop:
		f.loop(s)
	case *tree.Switch:
		f.switchStatement(s)
	case *tree.Label:
		l := f.label(s)
		l.cleanups = len(f.cleanups)
		f.BeginLabel(l.block)
	case *tree.Goto:
		f.jumpOut(f.label(s.Label).block, f.cleanupsAt(s.Label))
	case *tree.Break:
		loop := f.loops[len(f.loops)-1]
		f.jumpOut(loop.after, loop.cleanups)
	case *tree.Continue:
		for _, loop := range slices.Backward(f.loops) {
			if loop.next != nil {
				f.jumpOut(loop.next, loop.cleanups)
				break
			}
		}
	case *tree.Return:
		f.returnStatement(s)
	case *tree.Try:
		f.try(s)
	case *tree.Asm:
		f.fullExpression(func() { f.asmStatement(s) })
	}
}

func (f *function) jumpOut(to *ir.Block, cleanups int) {
	f.runCleanups(cleanups)
	f.Jump(to)
}

func (f *function) declare(d *tree.Decl) {
	v := d.Var
	if hidden := v.Hides; hidden != nil && !f.m.hiddenBy[hidden].Valid() {
		f.m.hiddenBy[hidden] = v.Pos
	}
	if v.Storage != tree.Automatic {
		return
	}
	target := f.placeOf(v)
	if f.startUnset(target, d.Init); d.Init != nil {
		f.fullExpression(func() { f.initialise(target, d.Init) })
	}
}

// startUnset begins the life of a local object, so that reads of what its initialiser leaves out are found.
func (f *function) startUnset(object place, init tree.Expr) {
	if object.address.Op == ir.OpAddr && mayLeaveUnset(init) {
		f.Op(ir.OpDeclare, ir.Void).Var = object.address.Var
	}
}

// mayLeaveUnset reports whether an initialiser is absent, or is the user's own code, which may forget a member.
func mayLeaveUnset(init tree.Expr) bool {
	switch x := init.(type) {
	case nil:
		return true
	case *tree.Construct:
		return !x.ZeroFirst && !x.Ctor.Pos.InSystemHeader()
	case *tree.Call:
		return x.T.IsComposite() && x.Func != nil && !x.Func.Pos.InSystemHeader()
	case *tree.Aggregate:
		return !x.ZeroFirst && slices.ContainsFunc(x.Parts, func(p tree.Part) bool { return mayLeaveUnset(p.Value) })
	}
	return false
}

func (f *function) ifStatement(s *tree.If) {
	yes, after := f.NewBlock(), f.NewBlock()
	no := after
	if s.Else != nil {
		no = f.NewBlock()
	}
	f.fullTest(s.Cond, yes, no)
	if (len(yes.Preds) == 0) != (len(no.Preds) == 0) {
		f.Settled = append(f.Settled, s.Pos)
	}
	f.Begin(yes)
	f.block(s.Then)
	f.Jump(after)
	if s.Else != nil {
		f.Begin(no)
		f.block(s.Else)
		f.Jump(after)
	}
	f.Begin(after)
}

func (f *function) loop(s *tree.Loop) {
	header, next, after := f.NewBlock(), f.NewBlock(), f.NewBlock()
	header.Loop = &ir.Loop{Pos: s.Pos}
	if s.Unroll != nil {
		header.Loop.Unroll = cmp.Or(s.Unroll.Count, ir.UnrollFully)
	}
	f.BeginLabel(header)
	if s.Cond != nil && !s.TestLast {
		body := f.NewBlock()
		f.fullTest(s.Cond, body, after)
		f.Begin(body)
	}
	f.loops = append(f.loops, exits{after, next, len(f.cleanups)})
	f.block(s.Body)
	f.loops = f.loops[:len(f.loops)-1]
	f.at(s)
	f.Jump(next)
	f.Begin(next)
	if s.Post != nil {
		f.fullEffect(s.Post)
	}
	if s.Cond != nil && s.TestLast {
		f.fullTest(s.Cond, header, after)
	}
	f.Jump(header)
	if len(header.Preds) < 2 { // do { } while (0) is no loop
		header.Loop = nil
	}
	f.Begin(after)
}

func (f *function) switchStatement(s *tree.Switch) {
	var tag *ir.Value
	f.fullExpression(func() { tag = f.value(s.Tag) })
	after := f.NewBlock()
	otherwise := after
	if s.Default != nil {
		otherwise = f.label(s.Default).block
	}
	cases := slices.SortedFunc(slices.Values(s.Cases), func(a, b tree.Case) int {
		return cmp.Compare(a.Value&tag.Type.Mask(), b.Value&tag.Type.Mask())
	})
	f.dispatch(tag, cases, otherwise)
	f.loops = append(f.loops, exits{after, nil, len(f.cleanups)})
	f.block(s.Body)
	f.loops = f.loops[:len(f.loops)-1]
	f.Jump(after)
	f.Begin(after)
}

// dispatch searches cases, which are in unsigned order, for tag.
func (f *function) dispatch(tag *ir.Value, cases []tree.Case, otherwise *ir.Block) {
	const longestChain = 4
	if len(cases) > longestChain {
		middle, low, high := len(cases)/2, f.NewBlock(), f.NewBlock()
		f.Branch(f.Op(ir.OpLtU, ir.I1, tag, f.Const(tag.Type, cases[middle].Value)), low, high)
		f.Begin(low)
		f.dispatch(tag, cases[:middle], otherwise)
		f.Begin(high)
		f.dispatch(tag, cases[middle:], otherwise)
		return
	}
	for _, c := range cases {
		next := f.NewBlock()
		f.Branch(f.Op(ir.OpEq, ir.I1, tag, f.Const(tag.Type, c.Value)), f.label(c.Label).block, next)
		f.Begin(next)
	}
	f.Jump(otherwise)
}

func (f *function) returnStatement(s *tree.Return) {
	var result *ir.Value
	switch {
	case s.X == nil:
	case s.X.Type().IsComposite():
		t := s.X.Type()
		f.fullExpression(func() { f.initialise(place{address: f.Params[0].Value, t: t, align: t.Align()}, s.X) })
	default:
		if f.fullExpression(func() { result = f.value(s.X) }); tree.Escapes(s.X) != nil {
			result = f.Const(ir.Ptr, ir.Dangling)
		}
	}
	f.ReturnsInLoop = f.ReturnsInLoop || len(f.loops) > 0
	f.runCleanups(0)
	f.Leave(result)
}

func (f *function) asmStatement(s *tree.Asm) {
	if f.m.Host && strings.TrimSpace(s.Text) != "" {
		f.m.diags.Addf(diag.Error, diag.Unsupported, s.Pos, "assembly in host code is not supported")
		return
	}
	places, outputs := make([]place, len(s.Outputs)), make([]asm.Output, len(s.Outputs))
	for i, operand := range s.Outputs {
		if places[i], outputs[i].Type = f.place(operand.X), valueType(operand.X.Type()); strings.HasPrefix(operand.Constraint, "+") {
			outputs[i].Value = f.load(places[i])
		}
	}
	inputs := make([]*ir.Value, len(s.Inputs))
	for i, operand := range s.Inputs {
		inputs[i] = f.value(operand.X)
		if tied, err := strconv.ParseUint(operand.Constraint, 10, 8); err == nil && int(tied) < len(outputs) {
			outputs[tied].Value = inputs[i]
		}
	}
	if err := asm.Translate(f.Function, &f.ptx, s.Text, outputs, inputs); err != nil {
		f.m.diags.Addf(diag.Error, diag.Unsupported, s.Pos, "%v", err)
		return
	}
	for i, p := range places {
		f.store(p, outputs[i].Value)
	}
}
