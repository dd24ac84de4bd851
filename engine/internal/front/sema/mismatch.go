package sema

import (
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file says why a call or a conversion does not fit.

// noMatch explains a call that fits no function: exactly if only one comes near, and otherwise by listing some.
func (c *checker) noMatch(ident string, all []*function, call callSite, pos source.Pos) *problem {
	if slices.ContainsFunc(call.args, c.isBroken) {
		return errReported
	}
	what := "version"
	if len(all) > 0 && all[0].kind == constructorFunc {
		what = "constructor"
	}
	d := c.errorf(pos, "no %s of '%s' takes (%s)", what, ident, describeAll(call.args))
	if c.trial {
		return d
	}
	all = slices.DeleteFunc(slices.Clone(all), func(fn *function) bool { return fn.Synthetic })
	near := slices.DeleteFunc(slices.Clone(all), func(fn *function) bool { return !fn.takesCount(len(call.args)) })
	if len(near) == 0 {
		near = all
	}
	if plain := slices.DeleteFunc(slices.Clone(near), func(fn *function) bool { return fn.template != nil }); len(plain) == 1 &&
		plain[0].Pos.InSystemHeader() {
		near = plain // the rest are the library's conveniences
	}
	if len(near) == 1 {
		if exact := c.mismatch(near[0], call, pos); exact != nil {
			return exact
		}
	}
	if d.Help = overloadHelp(ident, call.args); d.Help != "" {
		return d
	}
	const longestList = 6
	for _, fn := range near[:min(len(near), longestList)] {
		d = noteFunction(d, fn, "there is '%s'")
	}
	return d
}

// mismatch says why one function does not fit a call, or returns nil if it cannot tell.
func (c *checker) mismatch(fn *function, call callSite, pos source.Pos) (d *problem) {
	declared := fn
	switch {
	case !fn.takesCount(len(call.args)):
		d = c.wrongCount(fn.Name.String(), fn.requiredArgs(), len(fn.pattern().Params), len(call.args), pos)
		if fn.kind == constructorFunc && len(call.args) == 0 {
			d.Helpf("an array, a member or a base that is given no arguments needs a constructor that takes none")
		}
	case fn.template != nil:
		fn, d = c.explainDeduction(fn, call, pos)
	case call.set != nil && call.set.hasArgs:
		d = c.errorf(pos, "'%v' is not a template", fn.Name).once()
	}
	if d == nil {
		if why := c.unmetByFunction(fn); why != nil {
			d = c.unsatisfied(fn.Name, why, pos)
		}
	}
	if d == nil && call.object != nil && !c.objectConversion(fn, *call.object).viable() {
		d = c.errorf(pos, "'%v' cannot be called on an object of type '%v'", fn.Name, call.object.x.Type()).
			Helpf("if it changes nothing, declare it 'const'")
	}
	for i := 0; d == nil && i < min(len(call.args), len(fn.Sig.Params)); i++ {
		if arg, t := call.args[i], fn.Sig.Params[i]; !c.implicit(arg, t).viable() {
			name := ""
			if i < len(fn.params) {
				name = fn.params[i].decl.Name
			}
			d = c.errorf(arg.pos, "argument %d of '%v' has the type '%s', but the parameter is '%s'", i+1, fn.Name, arg.describe(), t.Declare(name))
			if c.adviseConversion(d, arg, t); !fn.Pos.InSystemHeader() {
				d.once()
			}
		}
	}
	if d != nil && d != errReported {
		d = noteFunction(d, declared, "the declaration is '%s'")
	}
	return d
}

func (c *checker) wrongCount(name string, least, most, given int, pos source.Pos) *problem {
	wanted := diag.Count(most, "argument")
	switch {
	case least != most && given < least:
		wanted = "at least " + diag.Count(least, "argument")
	case least != most:
		wanted = "at most " + wanted
	}
	return c.errorf(pos, "'%s' takes %s, but is given %d", name, wanted, given)
}

// noteFunction points at a function, or for a built-in one only spells it.
func noteFunction(d *problem, fn *function, format string) *problem {
	switch {
	case !fn.Pos.InSystemHeader():
		d.Notef(fn.Pos, format, fn.describe())
	case fn.template == nil:
		d.Notef(source.Pos{}, format, fn.describe())
	}
	return d
}

func describeAll(args []operand) string {
	parts := make([]string, len(args))
	for i, arg := range args {
		parts[i] = arg.describe()
	}
	return strings.Join(parts, ", ")
}

// explainDeduction is deduceCall with the reason for a failure.
func (c *checker) explainDeduction(fn *function, call callSite, pos source.Pos) (instance *function, failure *problem) {
	t := fn.template
	failure = c.attempt(func() {
		if call.set != nil {
			c.spread(t, call.set.args, pos)
		}
		d := c.startDeduction(t, call.set)
		switch i := d.call(t.sig.Params, call.args); {
		case i >= 0 && d.conflict[0].Kind != types.NoArg:
			panic(c.errorf(call.args[i].pos, "the arguments of '%s' make '%s' both '%v' and '%v'",
				t.name.Ident, describeParam(t.params[d.culprit]), d.conflict[0], d.conflict[1]).
				Helpf("cast one of them, or state it: %s<%v>(...)", t.name.Ident, d.conflict[0]))
		case i >= 0:
			panic(c.errorf(call.args[i].pos, "argument %d has the type '%s', which does not fit the template '%s'", i+1, call.args[i].describe(), t.name.Ident))
		}
		instance = c.functionInstance(fn, c.completeArgs(t, d.args, pos), pos)
	})
	if failure != nil && failure != errReported && failure.Pos.FileName() != "" && !c.isAtCall(failure, call, pos) {
		failure = c.errorf(pos, "the template '%s' rules out (%s)", t.name.Ident, describeAll(call.args)).Notef(failure.Pos, "%s", failure.Message)
	}
	return instance, failure
}

func (c *checker) isAtCall(d *problem, call callSite, pos source.Pos) bool {
	return d.Pos == pos || slices.ContainsFunc(call.args, func(op operand) bool { return op.pos == d.Pos })
}

func (c *checker) cannotConvert(op operand, to *types.Type) *problem {
	if c.isBroken(op) || to.Kind == types.Record && c.classes[to.Class].broken {
		return errReported
	}
	if op.is(types.Void) {
		return c.errorf(op.pos, "this gives no value, but '%v' is needed", to)
	}
	d := c.errorf(op.pos, "cannot convert '%s' to '%v'", op.describe(), to)
	if !c.trial {
		c.adviseConversion(d, op, to)
	}
	return d
}

func (c *checker) isBroken(op operand) bool {
	return op.is(types.Record) && c.classes[op.x.Type().Class].broken
}
