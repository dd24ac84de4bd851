package sema

import (
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// This file enters a function in its scope: as a new overload, or as more about one that is known.

func (c *checker) functionDecl(spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type, dc declContext) {
	defer c.restore(c.env)
	home, ok := c.functionHome(spec, d)
	if !ok {
		return
	}
	c.enforce(d.Pos, rule{d.Name.HasArgs && spec.Type != nil && !dc.specialization, "a specialisation starts with 'template <>', and a template's own name takes no arguments"})
	if dc.specialization && c.specializeFunction(home, spec, d, base, dc) {
		return
	}
	fn := c.functionShell(home, spec, d, dc)
	c.completeFunction(fn, spec, d, base)
	if c.repeatsBuiltIn(fn) {
		return
	}
	old := c.earlierDeclaration(fn)
	c.checkFunction(fn, spec, d)
	if fn.defaulted && old == nil && d.Name.Kind == syntax.OperatorName && d.Name.Op != token.Assign {
		c.defaultComparison(fn, c.scope.home().class, d.Name.Op)
	}
	if c.checkDefaults(fn, old); old != nil {
		c.redeclare(old, fn, dc)
		fn = old
	} else {
		c.addFunction(fn, d)
	}
	if c.scope.kind == blockScope {
		c.scope.bind(fn.Name.Ident, merge(&overloads{[]*function{fn}}, c.scope.names[fn.Name.Ident]))
	}
	if home == c.global && fn.Name.Ident == "main" && d.Body != nil {
		c.declareMain(fn)
	}
	c.runAroundMain(fn, slices.Concat(spec.Attrs, d.Attrs))
	if d.Body == nil || d.Pos.InSystemHeader() || c.scope.inInstance() {
		return
	}
	if cl := c.scope.class; cl != nil && cl.state == defining {
		cl.bodies = append(cl.bodies, fn)
	} else {
		c.defineSoon(fn)
	}
}

// functionHome returns the scope that a declared function belongs to, and enters it if the name is
// qualified. It is not ok if the declaration only befriends a function declared elsewhere.
func (c *checker) functionHome(spec *syntax.Specifiers, d *syntax.Declarator) (home *scope, ok bool) {
	if d.Name == nil {
		panic(c.errorf(d.Pos, "the function has no name"))
	}
	home = c.scope.home()
	if spec.Flags&syntax.Friend != 0 && home.class != nil {
		home.class.friends = append(home.class.friends, d.Name.Ident)
		return home.namespace(), !d.Name.Qualified() && !d.Name.HasArgs && (d.Body != nil || d.Defaulted || !home.class.instance)
	}
	if d.Name.Qualified() {
		home = c.qualifier(d.Name)
		c.scope = c.scope.reenter(home)
	} else if home.kind == blockScope {
		home = home.namespace()
	}
	return home, true
}

// siblings returns the functions that fn overloads or redeclares.
func (c *checker) siblings(fn *function) []*function {
	switch fn.kind {
	case constructorFunc:
		return fn.class.constructors
	case conversionFunc:
		return fn.class.conversions
	case destructorFunc:
		if fn.class.destructor != nil {
			return []*function{fn.class.destructor}
		}
		return nil
	}
	if set, ok := c.own(fn.home, fn.Name.Ident, anyName).(*overloads); ok {
		return set.list
	}
	return nil
}

// repeatsBuiltIn reports whether fn is only a prototype of a built-in function, as old C programs
// write. The user's own definition instead stands beside the built-in one, and is preferred.
func (c *checker) repeatsBuiltIn(fn *function) bool {
	return fn.home == c.global && fn.def == nil &&
		slices.ContainsFunc(functionsOf(c.own(c.system, fn.Name.Ident, anyName)), func(old *function) bool {
			return old.template == nil && old.Sig.SameParams(fn.Sig) && types.Similar(old.Sig.Result, fn.Sig.Result) && old.Space&fn.Space == fn.Space
		})
}

func (c *checker) earlierDeclaration(fn *function) *function {
	for _, old := range c.siblings(fn) {
		if old.template != nil || old.home != fn.home || !old.Sig.SameParams(fn.Sig) || !sameConstraints(old.constraints(), fn.constraints()) {
			continue
		}
		if fn.kind == conversionFunc && !types.Identical(old.Sig.Result, fn.Sig.Result) {
			continue
		}
		if old.Pos.InSystemHeader() && old.Space&fn.Space == 0 {
			continue
		}
		return old
	}
	return nil
}

func (c *checker) redeclare(old, fn *function, dc declContext) {
	c.checkRedeclaration(old, fn, dc)
	if fn.class != nil && fn.class.state == defining && !fn.class.instance {
		panic(c.redefinition(old.describe(), fn.Pos, old.Pos))
	}
	old.absorb(fn)
	old.addDefaults(fn.params, c.scope)
	switch {
	case fn.def == nil && !fn.defaulted, old.specialized && !dc.specialization:
	case old.def != nil && (!dc.specialization || old.specialized):
		panic(c.redefinition(old.describe(), fn.Pos, old.def.declarator.Pos))
	case fn.defaulted:
		old.synthesize = func() { c.defineDefaulted(old) }
	default:
		old.def, old.Pos, old.params, old.specialized = fn.def, fn.Pos, fn.params, dc.specialization
	}
}

// absorb adds what a later declaration says.
func (fn *function) absorb(later *function) {
	if later.spaceWritten && fn.Space != tree.Kernel {
		if !fn.spaceWritten && fn.class != nil {
			fn.Space = 0
		}
		fn.Space |= later.Space
	}
	fn.Inline, fn.NoReturn = fn.Inline || later.Inline, fn.NoReturn || later.NoReturn
	fn.ForceInline, fn.NoInline = fn.ForceInline || later.ForceInline, fn.NoInline || later.NoInline
	fn.MaxThreads, fn.MinBlocks = max(fn.MaxThreads, later.MaxThreads), max(fn.MinBlocks, later.MinBlocks)
	fn.MaxRegisters = max(fn.MaxRegisters, later.MaxRegisters)
}

// addFunction declares a function, or a function template, for the first time.
func (c *checker) addFunction(fn *function, d *syntax.Declarator) {
	if d.Name.Qualified() && (fn.class == nil || fn.class.state != defining) {
		if fn.class != nil && fn.class.broken {
			panic(errReported)
		}
		failure := c.errorf(d.Pos, "'%v' declares no '%s' like this one", fn.home.name, d.Name.Ident)
		for _, other := range c.siblings(fn) {
			failure.Notef(other.Pos, "it declares '%s'", other.describe())
		}
		panic(failure)
	}
	if cl := c.scope.home().class; fn.class == nil && cl != nil && (fn.def != nil || d.Defaulted) && (cl.instance || fn.Pos.InSystemHeader()) {
		if cl.hiddenFriends == nil {
			cl.hiddenFriends = map[string][]*function{}
		}
		cl.hiddenFriends[fn.Name.Ident] = append(cl.hiddenFriends[fn.Name.Ident], fn)
		return
	}
	if fn.class == nil {
		c.enforce(fn.Pos, rule{fn.Name.CLinkage && fn.template == nil && slices.ContainsFunc(c.siblings(fn), func(old *function) bool {
			return old.Name.CLinkage && old.template == nil && old.home == fn.home && !old.Pos.InSystemHeader()
		}), "a function with C linkage cannot be overloaded: make its declarations agree, or rename one"})
		c.addOverload(fn)
		return
	}
	fn.markedOverride, fn.final = d.Override, d.Final
	c.addMember(fn)
}

func (c *checker) addOverload(fn *function) {
	ident := fn.Name.Ident
	switch old := c.own(fn.home, ident, anyName).(type) {
	case poison:
	case *overloads:
		// A member hides the like one that a using-declaration brought from a base.
		kept := slices.DeleteFunc(slices.Clone(old.list), func(other *function) bool {
			return other.class != fn.class && other.template == nil && fn.template == nil && other.Sig.SameParams(fn.Sig)
		})
		fn.home.bind(ident, &overloads{append(kept, fn)})
	default:
		c.checkFreshValue(fn.home, ident, fn.Pos)
		fn.home.bind(ident, &overloads{[]*function{fn}})
	}
}

func (c *checker) addMember(fn *function) {
	cl := fn.class
	fn.special = fn.classifySpecial()
	cl.userDeclared |= fn.special
	if !fn.defaulted && !fn.deleted {
		cl.userProvided |= fn.special
	}
	c.enforce(fn.Pos, rule{fn.defaulted && fn.special&^otherConstructor == 0, "only special member functions can be defaulted"})
	switch fn.kind {
	case constructorFunc:
		cl.constructors = append(cl.constructors, fn)
		return
	case destructorFunc:
		cl.destructor = fn
	case conversionFunc:
		cl.conversions = append(cl.conversions, fn)
	default:
		c.addOverload(fn)
	}
	if fn.template == nil && !fn.static {
		c.assignSlot(fn)
	}
}

func (c *checker) declareMain(fn *function) {
	if fn.Sig.Result.Kind != types.Int {
		panic(c.errorf(fn.Pos, "'main' must return int"))
	}
	c.enforce(fn.Pos, rule{fn.Internal || fn.Inline, "'main' cannot be static or inline"})
	if fn.spaceWritten {
		c.diags.Addf(diag.Comment, diag.Retired, fn.Pos, "current versions of nvcc want no execution space on 'main'").
			Helpf("write plain 'int main'")
	}
	fn.Space, fn.Name.CLinkage, c.main = tree.Host, true, fn
}
