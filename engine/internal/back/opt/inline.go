package opt

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
)

const (
	// inlineRounds bounds how often inlining may reveal the target of an indirect call.
	inlineRounds = 4
	// Host functions are inlined up to these sizes, which keeps builds quick.
	hostInlineSize       = 24
	hostInlineSizeInLoop = 120
	hostCallerSize       = 20_000
)

// inlineCalls inlines bottom-up: a callee has had its own calls inlined first.
func (f *function) inlineCalls() {
	for round := range inlineRounds {
		chosen := f.chooseCalls()
		if len(chosen) == 0 {
			break
		}
		before := len(f.Locals)
		for _, b := range f.Blocks {
			f.inlineInto(b, chosen)
		}
		for _, v := range f.Locals[before:] {
			f.nested[v] = f.nested[v] || round > 0
		}
		f.sweep()
		f.order()
		f.promoteLocals()
	}
}

func (f *function) chooseCalls() map[*ir.Value]bool {
	chosen := map[*ir.Value]bool{}
	total := size(f.Blocks)
	for v := range f.Values {
		if v.Op != ir.OpCall || len(v.Func.Blocks) == 0 {
			continue
		}
		callee := f.prepare(v.Func)
		grown := total + size(callee.Blocks)
		if f.onHost() && !f.worthInliningOnHost(v, callee, grown) {
			continue
		}
		if reason, help := f.obstacleToInlining(callee, grown); reason != "" {
			f.remarkOnCall(v, help, "is called, not inlined, because "+reason)
			continue
		}
		if grown > MaxInstructions {
			f.diagnostics.Addf(diag.Error, diag.Limit, v.Pos, "inlining '%s' would take '%s' past the limit of %d instructions",
				callee.Name, f.Name, MaxInstructions).Helpf("remove __forceinline__ from the largest functions")
			panic(stop{})
		}
		f.remarkOnCall(v, "", "is inlined, so its variables join the caller's registers")
		chosen[v], total = true, grown
	}
	return chosen
}

func (f *function) worthInliningOnHost(call *ir.Value, callee *function, grown int) bool {
	limit := hostInlineSize
	if f.loops.Depth(call.Block) > 0 {
		limit = hostInlineSizeInLoop
	}
	return size(callee.Blocks) <= limit && grown <= hostCallerSize
}

func (f *function) obstacleToInlining(callee *function, grown int) (reason, help string) {
	switch {
	case callee.recursive || !callee.prepared:
		return "it is recursive", "a loop needs no stack frame for each level"
	case callee.Inline == ir.InlineNever:
		return "it is declared __noinline__", "without __noinline__, what is passed by pointer can stay in registers"
	case callee.Inline == ir.InlineAlways:
		return "", ""
	case f.pipeline == debug && !callee.System:
		return "-G keeps calls", "build without -G, or declare it __forceinline__"
	case grown > MaxInstructions/4:
		return "the caller is already very large", ""
	}
	return "", ""
}

// inlineInto cuts b at each chosen call, and puts the callee's blocks between.
func (f *function) inlineInto(b *ir.Block, chosen map[*ir.Value]bool) {
	values, last := b.Values, b
	b.Values = nil
	for _, v := range values {
		if v.Op != ir.OpCall || !chosen[v] {
			last.Append(v)
			continue
		}
		rest := f.NewBlock()
		rest.Inherit(last)
		entry := f.cloneCallee(v, rest)
		f.Block, f.Pos = last, v.Pos
		f.Jump(entry)
		last = rest
	}
}

// cloneCallee copies the body of a call so that it returns to rest, and gives its entry.
func (f *function) cloneCallee(call *ir.Value, rest *ir.Block) *ir.Block {
	callee := f.functions[call.Func]
	f.adopt(&callee.journal)
	f.ReturnsInLoop = f.ReturnsInLoop || callee.ReturnsInLoop
	for i, p := range callee.Params {
		f.hold(f.resolve(call.Args[i]), p.Value.Holds)
	}
	locals := f.cloneLocals(callee)
	c := newCloner(f, callee.Func)
	c.outside = func(leaf *ir.Value) *ir.Value {
		switch leaf.Op {
		case ir.OpParam:
			return call.Args[leaf.Imm]
		case ir.OpAddr:
			return f.Addr(locals(leaf.Var))
		case ir.OpFuncAddr:
			return f.FuncAddr(leaf.Func)
		case ir.OpUndef:
			return f.Undef(leaf.Type)
		}
		return f.Const(leaf.Type, leaf.Bits())
	}
	entry := c.clone(callee.Blocks, nil)
	var results []*ir.Value
	for _, original := range callee.Blocks {
		b := c.block(original)
		for _, v := range b.Values {
			if v.Op == ir.OpDeclare {
				v.Var = locals(v.Var)
			}
			if callee.System && (!v.Pos.Valid() || v.Pos.InSystemHeader()) {
				v.Pos = call.Pos
			}
		}
		if last := b.Terminator(); last.Op == ir.OpReturn {
			results = append(results, last.Args...)
			last.Op, last.Args = ir.OpJump, nil
			b.AddEdge(rest)
		}
	}
	if call.Type != ir.Void {
		f.replace(call, rest.Append(f.NewValue(ir.Operation{Op: ir.OpPhi, Type: call.Type}, call.Pos, results...)))
	}
	return entry
}

// cloneLocals gives one inlined body locals of its own, so that what keeps them
// in memory at one call does not affect another. It returns the mapping.
func (f *function) cloneLocals(callee *function) func(*ir.Var) *ir.Var {
	twins := make(map[*ir.Var]*ir.Var, len(callee.Locals))
	for _, v := range callee.Locals {
		twin := new(*v)
		twins[v], f.original[twin], f.nested[twin] = twin, f.originalOf(v), f.nested[v]
		f.Locals = append(f.Locals, twin)
	}
	return func(v *ir.Var) *ir.Var {
		if twin := twins[v]; twin != nil {
			return twin
		}
		return v
	}
}

func (u *unit) originalOf(v *ir.Var) *ir.Var {
	if original := u.original[v]; original != nil {
		return original
	}
	return v
}

// mergeInlinedLocals lets the copies of a local that stayed in memory share
// their bytes, unless two of them could be live at once.
func (f *function) mergeInlinedLocals() {
	if len(f.Locals) > 0 && len(f.original) > 0 {
		f.substituteVariables(func(v *ir.Var) *ir.Var { return either(f.nested[v], v, f.originalOf(v)) })
	}
}

func (f *function) substituteVariables(substitute func(*ir.Var) *ir.Var) {
	for v := range f.Values {
		if v.Op == ir.OpDeclare {
			v.Var = substitute(v.Var)
		}
		for i, arg := range v.Args {
			if arg.Op == ir.OpAddr && substitute(arg.Var) != arg.Var {
				v.Args[i] = f.Addr(substitute(arg.Var))
			}
		}
	}
	var locals orderedSet[*ir.Var]
	for _, v := range f.Locals {
		locals.add(substitute(v))
	}
	f.Locals = locals.items
}
