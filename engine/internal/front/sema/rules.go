package sema

import (
	"slices"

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

// checkFunction looks at a function or template as one declaration gives it.
func (c *checker) checkFunction(fn *function, spec *syntax.Specifiers, d *syntax.Declarator) {
	sig, outside := fn.pattern(), c.scope.home().class == nil || fn.class == nil || fn.class.state != defining
	c.enforce(fn.Pos,
		rule{fn.virtual && outside, "'virtual' belongs only on a member's declaration inside its class"},
		rule{fn.virtual && (fn.static || fn.kind == constructorFunc || fn.template != nil), "a constructor, a template or a static function cannot be virtual"},
		rule{spec.Flags&syntax.Static != 0 && fn.class != nil && d.Name.Qualified(), "'static' belongs only on a member's declaration inside its class"},
		rule{sig.Quals != 0 && !fn.hasThis(), "only a member function that is not static can have 'const' after its parameters"},
		rule{fn.kind == destructorFunc && len(sig.Params) > 0, "a destructor takes no parameters"},
		rule{fn.kind == destructorFunc && d.Name.Ident[1:] != fn.class.Name.Ident && !d.Name.Qualified(), "a destructor must have the name of its class"},
	)
	if d.Name.Kind == syntax.OperatorName {
		c.checkOperator(fn, d.Name.Op)
	}
	if fn.Space == tree.Kernel {
		c.checkKernel(fn, spec)
	}
}

func (c *checker) checkOperator(fn *function, op token.Kind) {
	if op == token.New || op == token.Delete || fn.hasPack() {
		return
	}
	params := fn.pattern().Params
	mustBeMember := op == token.Assign || op == token.LParen || op == token.LBracket || op == token.Arrow
	c.enforce(fn.Pos,
		rule{mustBeMember && !fn.hasThis(), "this operator must be a member of its class"},
		rule{op != token.LParen && fn.hasThis() && len(params) > 1,
			"a member operator's left operand is the object itself, so it takes at most one parameter: drop the first, or make it a friend"},
		rule{op != token.LParen && len(params) > 2, "an operator takes at most two operands"},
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
func (c *checker) checkVariable(v *variable, flags syntax.Flags, d *syntax.Declarator) {
	if c.openCL {
		c.checkOpenCLVariable(v)
	}
	spaces, inClass := flags&(syntax.Shared|syntax.Constant|syntax.Managed), v.class != nil && v.class.state == defining
	c.enforce(v.Pos,
		rule{spaces&(spaces-1) != 0, "a variable can be only one of __shared__, __constant__ and __managed__"},
		rule{flags&syntax.Managed != 0 && v.isReadOnly(), "a __managed__ variable cannot be const"},
		rule{flags&syntax.ThreadLocal != 0 && v.Storage > tree.EachSide, "device code cannot use thread_local: a plain local variable is the thread's own"},
		rule{inClass && v.Storage > tree.EachSide && !v.isReadOnly(), "a static member cannot be in device memory: declare the variable outside the class"},
		rule{inClass && d.Init != nil && !v.Type.Quals.Has(types.Const) && flags&(syntax.Inline|syntax.Constexpr) == 0,
			"a static member that is initialised in its class must be const or inline"},
	)
}
