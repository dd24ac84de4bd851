package sema

import (
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file holds the rules that only refuse a declaration: nothing else depends on them.

// rule is broken if its condition holds.
type rule struct {
	broken  bool
	message string
}

func (c *checker) enforce(pos source.Pos, rules ...rule) {
	for _, r := range rules {
		if r.broken && !pos.InSystemHeader() {
			panic(c.errorf(pos, "%s", r.message))
		}
	}
}

// The specifiers that each kind of declaration cannot have.
const (
	onlyForFunctions = syntax.Virtual | syntax.Explicit | syntax.Friend
	notForVariables  = onlyForFunctions | syntax.Mutable
	notForFields     = onlyForFunctions | syntax.Extern | syntax.Constexpr | syntax.Inline | syntax.ThreadLocal
	notForParameters = notForFields | syntax.Static | syntax.Mutable | syntax.Typedef
)

func (c *checker) forbid(spec *syntax.Specifiers, flags syntax.Flags, what string) {
	if wrong := spec.Flags & flags; wrong != 0 {
		d := c.errorf(spec.Pos, "%s cannot be '%v'", what, wrong)
		if wrong == syntax.Constexpr && flags == notForFields {
			d.Helpf("write 'static constexpr'")
		}
		panic(d)
	}
}

// checkFunction looks at a function or template as one declaration gives it.
func (c *checker) checkFunction(fn *function, spec *syntax.Specifiers, d *syntax.Declarator) {
	c.checkMemberRules(fn, spec, d)
	c.enforce(fn.Pos, rule{fn.MaxThreads+fn.MaxRegisters > 0 && fn.Space != tree.Kernel, "only a kernel can have __launch_bounds__ or __maxnreg__"})
	for _, p := range fn.params {
		c.enforce(p.decl.Pos, rule{p.decl.Type.Flags&syntax.GridConstant != 0 && (fn.Space != tree.Kernel || !p.t.Quals.Has(types.Const) && !p.t.Dependent()),
			"only a const parameter of a kernel can be __grid_constant__"})
	}
	if c.openCL && !fn.Pos.InSystemHeader() {
		c.checkOpenCLFunction(fn, slices.Concat(spec.Attrs, d.Attrs))
	}
	if d.Name.Kind == syntax.OperatorName {
		c.checkOperator(fn, d.Name.Op)
	}
	if fn.Space == tree.Kernel {
		c.checkKernel(fn, spec)
	}
}

// checkMemberRules says what only members may be, and what each kind of them may not.
func (c *checker) checkMemberRules(fn *function, spec *syntax.Specifiers, d *syntax.Declarator) {
	sig, outside := fn.pattern(), c.scope.home().class == nil || fn.class == nil || fn.class.state != defining
	c.enforce(fn.Pos,
		rule{fn.virtual && outside, "'virtual' belongs only on a member's declaration inside its class"},
		rule{fn.virtual && (fn.static || fn.kind == constructorFunc || fn.template != nil), "a constructor, a template or a static function cannot be virtual"},
		rule{spec.Flags&syntax.Static != 0 && fn.class != nil && d.Name.Qualified(), "'static' belongs only on a member's declaration inside its class"},
		rule{sig.Quals != 0 && !fn.hasThis(), "only a member function that is not static can have 'const' after its parameters"},
		rule{(d.Pure || d.Override || d.Final) && outside, "'= 0', 'override' and 'final' belong only on a member's declaration inside its class"},
		rule{fn.virtual && !outside && fn.class.Union, "a union cannot have virtual functions"},
		rule{fn.explicit && (outside || fn.kind != constructorFunc && fn.kind != conversionFunc),
			"'explicit' belongs only on a constructor or a conversion function, inside its class"},
		rule{fn.kind != ordinaryFunc && (spec.Type != nil || fn.static), "a constructor, a destructor or a conversion function has no return type, and is not static"},
		rule{(fn.kind == constructorFunc || fn.kind == destructorFunc) && sig.Quals != 0, "a constructor or a destructor cannot be const"},
		rule{(fn.kind == destructorFunc || fn.kind == conversionFunc) && len(sig.Params) > 0, "a destructor or a conversion function takes no parameters"},
		rule{fn.kind == constructorFunc && fn.requiredArgs() == 1 && types.Similar(sig.Params[0], fn.class.Type()),
			"a copy constructor must take a reference, or passing its argument would need it again"},
		rule{fn.class != nil && outside && d.Body == nil && !d.Defaulted && !d.Deleted && !c.scope.inInstance() && !fn.class.instance,
			"outside its class, a member function needs a body"},
		rule{fn.template != nil && fn.class != nil && fn.class.localSpace != 0, "a class inside a function cannot have member templates"},
		rule{fn.kind == destructorFunc && d.Name.Ident[1:] != fn.class.Name.Ident && !d.Name.Qualified(), "a destructor must have the name of its class"},
	)
}

// operandCounts returns the least and the most operands of an overloaded operator.
func operandCounts(op token.Kind) (least, most int) {
	switch op {
	case token.Not, token.Tilde, token.Arrow:
		return 1, 1
	case token.Plus, token.Minus, token.Star, token.Amp, token.Inc, token.Dec:
		return 1, 2
	}
	return 2, 2
}

// checkOperator follows [over.oper].
func (c *checker) checkOperator(fn *function, op token.Kind) {
	if op == token.New || op == token.Delete || op == token.LParen && fn.hasThis() || fn.hasPack() {
		return
	}
	params := fn.pattern().Params
	operands := len(params)
	if fn.hasThis() {
		operands++
	}
	least, most := operandCounts(op)
	mustBeMember := op == token.Assign || op == token.LParen || op == token.LBracket || op == token.Arrow
	c.enforce(fn.Pos,
		rule{mustBeMember && !fn.hasThis(), "this operator must be a member of its class"},
		rule{fn.Space == tree.Kernel, "an operator cannot be a kernel"},
		rule{fn.static, "an operator cannot be static: make it a friend"},
		rule{fn.hasThis() && operands > 2,
			"a member operator's left operand is the object itself, so it takes at most one parameter: drop the first, or make it a friend"},
		rule{operands > most, "this operator takes at most " + diag.Count(most, "operand")},
		rule{operands < least, "this operator takes " + diag.Count(least, "operand")},
		rule{(op == token.Inc || op == token.Dec) && operands == 2 && !params[len(params)-1].Dependent() && params[len(params)-1].Kind != types.Int,
			"the parameter that marks a postfix operator must be an int"},
		rule{fn.defaults != nil, "an operator cannot have default arguments"},
		rule{fn.class == nil && !slices.ContainsFunc(params, func(t *types.Type) bool {
			return t.Dependent() || nameOf(t.NonReference()) != nil || t.NonReference().Kind == types.Vector
		}), "an operator must take at least one class or enumeration"},
	)
}

func (c *checker) checkKernel(fn *function, spec *syntax.Specifiers) {
	sig := fn.pattern()
	if sig.Result.Kind != types.Void && (fn.template == nil || !sig.Result.Dependent()) {
		panic(c.errorf(fn.Pos, "the kernel '%s' must return void, not '%v'", fn.Name.Ident, sig.Result).
			Helpf("pass a pointer to device memory, and store the result there"))
	}
	takes := func(test func(*types.Type) bool) bool { return slices.ContainsFunc(sig.Params, test) }
	c.enforce(fn.Pos,
		rule{sig.Variadic, "a kernel cannot take a variable number of arguments"},
		rule{c.openCL && takes(func(t *types.Type) bool { return t.Kind == types.Pointer && t.Elem.Quals&types.Spaces == 0 }),
			"a kernel's pointers must say where they point: write '__global', '__constant' or '__local' before the type"},
		rule{fn.MaxThreads > 0 && fn.MaxRegisters > 0, "a kernel can have __launch_bounds__ or __maxnreg__, but not both"},
		rule{spec.Flags&syntax.Constexpr != 0, "a kernel cannot be constexpr"},
		rule{takes(func(t *types.Type) bool { return t.Kind == types.RValueRef }), "a kernel cannot take an rvalue reference: pass the value"},
		rule{takes(func(t *types.Type) bool { return initializerListElem(t) != nil }), "a kernel cannot take a std::initializer_list, whose elements stay on the host"},
	)
}

// checkDefaults looks at the default arguments that a declaration adds to those of an earlier one, which may be nil.
func (c *checker) checkDefaults(fn, earlier *function) {
	given := func(fn *function, i int) bool { return fn != nil && i < len(fn.defaults) && fn.defaults[i].x != nil }
	for i, p := range fn.params {
		c.enforce(p.decl.Pos,
			rule{given(fn, i) && given(earlier, i) && c.scope.kind != blockScope && !c.opts.Cells && !earlier.Pos.InSystemHeader(),
				"an earlier declaration gives this default argument already: leave it out here"},
			rule{i > 0 && given(fn, i-1) && !given(fn, i) && !given(earlier, i) && !p.decl.Pack, "a parameter after one with a default argument needs one too"},
		)
	}
}

// checkOverrider compares a function with the one that it overrides [class.virtual].
func (c *checker) checkOverrider(fn, base *function) {
	var d *problem
	switch a, b := fn.Sig.Result, base.Sig.Result; {
	case !types.Similar(a, b) && (!a.IsAddress() || a.Kind != b.Kind || !c.isRelated(a.Elem, b.Elem, fn.Pos)):
		d = c.errorf(fn.Pos, "'%s' returns '%v', but the function that it overrides returns '%v'", fn.Name.Ident, a, b)
	case base.Sig.Noexcept && fn.kind != destructorFunc && fn.noexceptIf == nil && !fn.Sig.Noexcept && !fn.deleted:
		d = c.errorf(fn.Pos, "'%s' must be noexcept, as the function that it overrides is", fn.Name.Ident)
	case base.final:
		d = c.errorf(fn.Pos, "'%s' overrides a function that is final", fn.Name.Ident)
	case fn.Space&base.Space == 0:
		d = c.errorf(fn.Pos, "of '%s' and the function that it overrides, only one is __device__", fn.Name.Ident).Helpf("give both the same execution space")
	default:
		return
	}
	panic(d.Notef(base.Pos, "that is here"))
}

// checkVariable looks at the specifiers of a variable.
func (c *checker) checkVariable(v *variable, spec *syntax.Specifiers, d *syntax.Declarator) {
	flags := spec.Flags
	c.forbid(spec, notForVariables, "a variable")
	if c.openCL {
		c.checkOpenCLVariable(v, flags, d)
	}
	spaces, inClass := flags&(syntax.Shared|syntax.Constant|syntax.Managed), v.class != nil && v.class.state == defining
	c.enforce(v.Pos,
		rule{spaces&(spaces-1) != 0, "a variable can be only one of __shared__, __constant__ and __managed__"},
		rule{flags&syntax.Managed != 0 && v.isReadOnly(), "a __managed__ variable cannot be const"},
		rule{flags&syntax.ThreadLocal != 0 && v.Storage > tree.EachSide, "device code cannot use thread_local: a plain local variable is the thread's own"},
		rule{inClass && v.Storage > tree.EachSide && !v.isReadOnly(), "a static member cannot be in device memory: declare the variable outside the class"},
		rule{inClass && d.Init != nil && !v.Type.Quals.Has(types.Const) && flags&(syntax.Inline|syntax.Constexpr) == 0,
			"a static member that is initialised in its class must be const or inline"},
		rule{inClass && d.Init != nil && !v.Type.Underlying().IsInteger() && flags&(syntax.Inline|syntax.Constexpr) == 0,
			"a static member that is initialised in its class, and is no integer, must be constexpr or inline"},
		rule{inClass && (d.BitWidth != nil || v.class.localSpace != 0), "neither a bit-field nor a member of a class inside a function can be static"},
		rule{v.class != nil && d.Name.Qualified() && flags&syntax.Static != 0, "'static' belongs only on a member's declaration inside its class"},
		rule{c.scope.kind == blockScope && flags&syntax.Extern != 0 && d.Init != nil, "an extern variable cannot be initialised inside a function"},
	)
}

// checkField looks at a field that is about to join its class.
func (c *checker) checkField(f *field, spec *syntax.Specifiers) {
	c.forbid(spec, notForFields, "a field")
	cl := f.class
	c.enforce(f.Pos,
		rule{f.mutable && f.Type.Quals.Has(types.Const), "a field cannot be both const and mutable"},
		rule{cl.Union && f.Type.IsReference(), "a union cannot hold a reference"},
		rule{cl.Union && f.init != nil && slices.ContainsFunc(cl.fields, func(other *field) bool { return other.init != nil }),
			"only one field of a union can have an initialiser"},
	)
	if n := len(cl.fields); n > 0 && !cl.Union {
		last := cl.fields[n-1]
		c.enforce(last.Pos, rule{last.Type.Len == types.Unbounded, "an array in a class needs a size, unless it is the last field: give one, or use a pointer"})
	}
}

// checkRedeclaration compares a function with its earlier declaration.
func (c *checker) checkRedeclaration(old, fn *function, dc declContext) {
	var d *problem
	switch {
	case !old.deducesResult && !fn.deducesResult && !types.Similar(old.Sig.Result, fn.Sig.Result):
		d = c.errorf(fn.Pos, "'%s' was declared with the return type '%v'", old.describe(), old.Sig.Result)
	case dc.specialization || old.Pos.InSystemHeader():
		return
	case (old.Space == tree.Kernel) != (fn.Space == tree.Kernel):
		d = c.errorf(fn.Pos, "'%s' is declared both with and without __global__", old.Name)
	case old.constexpr != fn.constexpr && !fn.defaulted:
		d = c.errorf(fn.Pos, "'%s' is declared both with and without constexpr", old.Name)
	case old.Sig.Noexcept != fn.Sig.Noexcept && old.kind != destructorFunc && !old.Name.CLinkage && !fn.defaulted && c.mayThrow(old) != c.mayThrow(fn):
		d = c.errorf(fn.Pos, "'%s' is declared both with and without noexcept", old.Name)
	default:
		return
	}
	panic(d.Notef(old.Pos, "the earlier declaration is here"))
}

// checkTemplateHead looks at the parameters of a class, alias or variable template that is declared for the first time [temp.param].
func (c *checker) checkTemplateHead(params []*syntax.TemplateParam) {
	for i := 1; i < len(params); i++ {
		before, p := params[i-1], params[i]
		c.enforce(p.Pos,
			rule{before.Pack, "no parameter of this template can follow its pack"},
			rule{before.Default != nil && p.Default == nil && !p.Pack, "a parameter after one with a default argument needs one too"},
		)
	}
}
