package translate

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/shape"
)

// operation translates a value that is neither a phi nor a terminator.
func (t *translator) operation(v *ir.Value) {
	t.value, t.slowLabel, t.missLabel = v, 0, 0
	results, ok := t.lower(v)
	switch {
	case !ok:
		results = t.variables(v, nil)
		t.assign(t.step(results))
	case t.slowLabel != 0 || t.missLabel != 0:
		results = t.rejoin(v, results)
	}
	// Go would still read an argument that this code has had no need of.
	if v.Op == ir.OpStore {
		t.keep(t.arg(0))
	} else if !v.Op.Is(ir.Arithmetic) {
		t.keepArgs()
	}
	if v.Type == ir.Void || len(results) == 0 {
		return
	}
	// A site may hold the results, and needs them as they are.
	settled := make([]*form, len(results))
	for i, f := range results {
		settled[i] = t.settle(v, f)
	}
	if t.frame.forms[v.ID] = settled[0]; len(settled) > 1 {
		t.frame.forms[v.ID] = &form{Shape: settled[0].Shape, t: v.Type, elements: settled}
	}
}

// settle gives a result the form that its shape calls for.
func (t *translator) settle(v *ir.Value, f *form) *form {
	s := t.frame.Of(v)
	switch {
	case t.frame.Tangled(v.Block):
		variable := t.newVariable(v.Type, s, t.NewMerged)
		variable.raw = f.raw
		t.assign(t.merged(variable, f, &lanes{num: t.mask}))
		return variable
	case s.Varies && !f.Varies && f.t == ir.I1:
		f = laneBits(t.bits(f))
	case s.Varies && !f.Varies:
		f = &form{t: f.t, parts: t.vector(f), size: sizeOf(f.t), raw: f.raw}
	case !s.Varies && f.Varies && f.t == ir.I1:
		f = uniform(ir.I1, t.calc(lir.And, wordBytes, t.bits(f), fixed(1)))
	case !s.Varies && f.Varies:
		f = t.fromBits(f.t, t.first(f.size, t.vector(t.exact(f))))
	case f.Shape != s:
		f = new(*f)
	}
	f.Shape = s
	return f
}

// variables returns registers for an operation's results, laid out like those given, if any.
func (t *translator) variables(v *ir.Value, like []*form) (variables []*form) {
	for _, f := range like {
		variable := t.newVariable(f.t, f.Shape, t.NewReg)
		variable.raw = f.raw
		for p := range variable.parts {
			if len(f.parts) == len(variable.parts) && v.Op == ir.OpLoad && !t.private(v) {
				variable.parts[p] = variable.parts[slices.Index(f.parts, f.parts[p])]
			}
		}
		variables = append(variables, variable)
	}
	if like == nil && v.Type != ir.Void {
		for range emu.Elements(v) {
			variables = append(variables, t.newVariable(v.Type, t.frame.Of(v), t.NewReg))
		}
	}
	return variables
}

// step has Go run the operation in hand, and returns the moves that fetch its results.
func (t *translator) step(results []*form) (copies []lir.Copy) {
	t.exit(Step).results = results
	for e, f := range results {
		row := inContext(&context.Results[e])
		if f.parts == nil {
			copies = append(copies, lir.Copy{To: f.scalars[0].reg, From: t.Cell(row)})
		}
		for p, r := range f.parts {
			if slices.Index(f.parts, r) == p {
				copies = append(copies, lir.Copy{To: r, From: t.VectorCell(row.Plus(p * t.VectorBytes))})
			}
		}
	}
	return copies
}

// rejoin adds the other ways of doing an operation to the one just emitted.
func (t *translator) rejoin(v *ir.Value, results []*form) []*form {
	variables, done := t.variables(v, append([]*form{}, results...)), t.NewLabel()
	deliver := func(results []*form) {
		var copies []lir.Copy
		for i, f := range results {
			copies = append(copies, t.copies(variables[i], f)...)
		}
		t.Jump(done, copies...)
	}
	deliver(results)
	t.Cold = true
	if t.missLabel != 0 {
		t.Bind(t.missLabel)
		repeats := slices.ContainsFunc(variables, func(f *form) bool { return len(slices.Compact(slices.Sorted(slices.Values(f.parts)))) < len(f.parts) })
		switch {
		case t.terse || repeats || t.arg(0).Uniform() || t.missesAlike() || !t.gatherable(v):
			t.Jump(t.slow())
		case t.mayLieApart(v):
			results := t.move(v, t.locateApart(v))
			if t.logged(v) {
				t.logApart(v)
			}
			deliver(results)
		default:
			deliver(t.access(v, t.locateLanes(v), nil))
		}
	}
	if t.slowLabel != 0 {
		t.Bind(t.slowLabel)
		t.Jump(done, t.step(variables)...)
	}
	t.Cold = false
	t.Bind(done)
	return variables
}

// missesAlike reports whether the lanes of a linear access that has missed would miss one by one too: they all run, and lie in one window.
func (t *translator) missesAlike() bool { return t.full() && t.arg(0).Window != 0 && !t.arg(0).Varies }

func one(f *form) ([]*form, bool) { return []*form{f}, f != nil }

// lower emits the common path of an operation, or reports that it has none.
func (t *translator) lower(v *ir.Value) (results []*form, ok bool) {
	switch op := v.Op; {
	case op.Is(ir.Arithmetic):
		args := t.args()
		for i := range args {
			if t.frame.exacting[v.ID] {
				args[i] = t.exact(args[i])
			}
		}
		return one(t.arithmetic(v.Operation, t.frame.Of(v), args...))
	case op == ir.OpExtract:
		if f := t.arg(0); f.elements != nil {
			return one(f.elements[v.Imm])
		}
		return one(t.arg(0))
	case op.Is(ir.Access) && op != ir.OpCheckBounds:
		return t.memoryOp(v)
	case op == ir.OpCheckBounds:
		t.checkBounds(v)
		return nil, true
	case op == ir.OpMaybeUnset:
		if unset := t.arg(1); !t.lenient && (t.host == nil || t.host.Judged(t.frame.Func, v)) && (!unset.Constant() || unset.Low != 0) {
			t.exitIf(lir.Meets, wordBytes, t.bits(unset), t.mask, Step)
		}
		return one(t.arg(0))
	case t.host != nil:
		return t.hostOp(v)
	}
	return t.deviceOp(v)
}

func (t *translator) checkBounds(v *ir.Value) {
	offset, last := t.arg(0), v.LastOffset()
	switch {
	case offset.Within(0, last):
	case last < 0 || last > shape.Any(offset.t).Greatest:
		t.exit(Step)
	case offset.Uniform():
		t.branch(lir.GtU, sizeOf(offset.t), offset.scalars[0], fixed(last), t.slow())
	default:
		t.slowIfAny(t.compute(ir.OpLtU, ir.I1, constant(offset.t, uint64(last)), offset))
	}
}
