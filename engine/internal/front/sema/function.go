package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file makes a function from its declaration.

type functionKind uint8

const (
	ordinaryFunc functionKind = iota
	constructorFunc
	destructorFunc
	conversionFunc
)

// function is a function or, if template is set, a function template, which has no signature.
type function struct {
	*tree.Func
	membership
	kind    functionKind
	special specialSet
	marks   marks
	// home is the scope that the function is a member of.
	home *scope
	// firstPos is where it was first declared. Pos moves on to the definition.
	firstPos source.Pos

	static, explicit, constexpr, virtual, pure, deleted, defaulted bool
	// trivial, and deleted for a defaulted function, are known once it is settled.
	trivial, settled bool
	// spaceWritten says that __host__ or __device__ was written.
	spaceWritten, markedOverride, final bool
	slot                                int

	// params gives the parameters' names for messages, and defaults their default arguments.
	params   []parameter
	defaults []defaultArg
	// deducesResult holds until a return statement has replaced the pattern in Sig.Result.
	deducesResult, decltypeAuto bool
	// noexceptIf, until it has been asked, decides Sig.Noexcept.
	noexceptIf func() bool
	// requires is set if a clause follows the parameters.
	requires *definition
	// resultPattern is what deduction has replaced.
	resultPattern *types.Type

	template *template
	// from is the template that the function is a specialisation of.
	from *function
	// specialized marks an explicit specialisation, whose body no template may replace.
	specialized bool

	// The body comes from def, or is written by synthesize.
	def        *definition
	synthesize func()
	state      progress
	failed     bool
	isUsed     bool
	origin     *origin
	// dispatcher is what a pointer to this member function points at, if it is virtual.
	dispatcher *function
	// asPointer converts a lambda to a pointer to a function like this one.
	asPointer *function
}

type defaultArg struct {
	x     syntax.Expr
	scope *scope
}

// definition is the syntax of a function, with the scope in which to read it.
type definition struct {
	spec       *syntax.Specifiers
	declarator *syntax.Declarator
	scope      *scope
	// lambda replaces the declarator's body.
	lambda *syntax.Block
}

func (c *checker) newFunction(parent *types.Name, ident string, pos source.Pos) *function {
	fn := &function{Func: &tree.Func{Name: &types.Name{Parent: parent, Ident: ident}, Pos: pos}, firstPos: pos}
	c.functions[fn.Func] = fn
	return fn
}

func (fn *function) setSignature(sig *types.Signature) { fn.Sig, fn.Name.Func = sig, sig }

func (fn *function) hasThis() bool { return fn.class != nil && !fn.static }

func (fn *function) thisType() *types.Type {
	return types.PointerTo(fn.class.Type().Qualified(fn.Sig.Quals))
}

func (fn *function) requiredArgs() int {
	params := fn.pattern().Params
	n := 0
	for i, t := range params {
		if t.Kind != types.Expansion && (i >= len(fn.defaults) || fn.defaults[i].x == nil) {
			n++
		}
	}
	return n
}

// pattern returns the signature of a function or of a function template.
func (fn *function) pattern() *types.Signature {
	if fn.template != nil {
		return fn.template.sig
	}
	return fn.Sig
}

func (fn *function) hasPack() bool {
	return slices.ContainsFunc(fn.pattern().Params, func(t *types.Type) bool { return t.Kind == types.Expansion })
}

func (fn *function) takesCount(args int) bool {
	sig := fn.pattern()
	return args >= fn.requiredArgs() && (args <= len(sig.Params) || sig.Variadic || fn.hasPack())
}

// describe spells the function for a message.
func (fn *function) describe() string {
	if fn.template != nil {
		return fn.Name.String() + "<...>"
	}
	return fn.Name.String() + fn.Sig.String()
}

// functionShell makes a function from all of its declaration but the types.
func (c *checker) functionShell(home *scope, spec *syntax.Specifiers, d *syntax.Declarator, dc declContext) *function {
	fn := c.newFunction(home.name, d.Name.Ident, d.Pos)
	flags := spec.Flags
	fn.home, fn.membership = home, membership{home.class, dc.access}
	switch {
	case d.Name.Kind == syntax.DestructorName:
		fn.kind = destructorFunc
	case d.Name.Kind == syntax.ConversionName:
		fn.kind = conversionFunc
	case spec.Type == nil && home.class != nil && d.Name.Ident == home.name.Ident:
		fn.kind = constructorFunc
	case spec.Type == nil:
		panic(c.errorf(d.Pos, "the function '%s' has no return type", d.Name.Ident))
	}
	if fn.kind != ordinaryFunc && home.class == nil {
		panic(c.errorf(d.Pos, "'%s' must be a member of a class", d.Name.Ident))
	}
	allocates := d.Name.Op == token.New || d.Name.Op == token.Delete
	fn.static = home.class != nil && (flags&syntax.Static != 0 || allocates)
	fn.explicit, fn.virtual, fn.constexpr = flags&syntax.Explicit != 0, flags&syntax.Virtual != 0, flags&syntax.Constexpr != 0 || d.Defaulted
	fn.pure, fn.deleted, fn.defaulted = d.Pure, d.Deleted, d.Defaulted
	fn.Instance = c.scope.inInstance()
	fn.Inline = flags&(syntax.Inline|syntax.Constexpr|syntax.ForceInline) != 0 || c.scope.home().class != nil && d.Body != nil ||
		fn.Instance || d.Pos.InSystemHeader()
	fn.Internal = home.class == nil && flags&syntax.Static != 0 || isUnitLocal(home.name)
	fn.ForceInline, fn.NoInline = flags&syntax.ForceInline != 0, flags&syntax.NoInline != 0
	attrs := slices.Concat(spec.Attrs, d.Attrs)
	fn.marks, fn.Op, fn.NoReturn = marksOf(attrs), attributeText(attrs, "warpbook::op"), attrs.Find("noreturn") != nil
	fn.Name.CLinkage = home.class == nil && dc.cLinkage || c.openCL && flags&syntax.Kernel != 0
	if f := d.Function(); f != nil && f.Requires != nil {
		fn.requires = &definition{spec: spec, declarator: d, scope: c.scope}
	}
	c.setSpace(fn, flags)
	if d.Body != nil {
		fn.def = &definition{spec: spec, declarator: d, scope: c.scope}
	}
	return fn
}

func isUnitLocal(name *types.Name) bool {
	for ; name != nil; name = name.Parent {
		if name.Namespace && name.Ident == "" {
			return true
		}
	}
	return false
}

func (c *checker) setSpace(fn *function, flags syntax.Flags) {
	if flags&syntax.Host != 0 {
		fn.Space |= tree.Host
	}
	if flags&syntax.Device != 0 {
		fn.Space |= tree.Device
	}
	fn.spaceWritten = fn.Space != 0
	switch {
	case flags&syntax.Kernel != 0:
		if fn.spaceWritten {
			panic(c.errorf(fn.Pos, "a __global__ function cannot also be __host__ or __device__"))
		}
		if fn.class != nil {
			panic(c.errorf(fn.Pos, "a kernel cannot be a member function"))
		}
		fn.Space = tree.Kernel
	case c.openCL:
		fn.Space = tree.Device
	case fn.defaulted, !fn.spaceWritten && (fn.constexpr || fn.Op != ""):
		fn.Space = tree.HostDevice
	case fn.spaceWritten:
	case fn.class != nil && fn.class.localSpace != 0:
		fn.Space = fn.class.localSpace
	default:
		fn.Space = tree.Host
	}
}

// declaredSignature returns the type of a declared function. base is its specifiers' type, if already known.
func (c *checker) declaredSignature(cl *class, spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type) (*types.Signature, []parameter) {
	switch {
	case base != nil:
	case d.Name.Kind == syntax.ConversionName:
		base = c.typePattern(d.Name.Type)
	case spec.Type == nil:
		base = voidType
	default:
		base = c.specifierType(spec, nil)
	}
	if d.Function() == nil {
		return base.Func, nil
	}
	return c.signature(c.derive(base, d.Derived[:len(d.Derived)-1]), d.Function(), cl)
}

// completeFunction gives a shell its types, and all that may depend on template arguments.
func (c *checker) completeFunction(fn *function, spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type) {
	sig, params := c.declaredSignature(fn.class, spec, d, base)
	fn.setSignature(sig)
	fn.params, fn.deducesResult = params, sig.Result.Dependent()
	result := spec.Type
	if f := d.Function(); f != nil && f.Result != nil {
		result = f.Result.Type
	}
	if auto, ok := result.(*syntax.Auto); ok {
		fn.decltypeAuto = auto.Decltype
	}
	fn.addDefaults(params, c.scope)
	c.specifyExceptions(fn, d.Function())
	c.launchAttributes(fn, slices.Concat(spec.Attrs, d.Attrs))
}

func (fn *function) addDefaults(params []parameter, in *scope) {
	for i, p := range params {
		if p.decl.Default != nil {
			if fn.defaults == nil {
				fn.defaults = make([]defaultArg, len(params))
			}
			fn.defaults[i] = defaultArg{p.decl.Default, in}
		}
	}
}

func (c *checker) launchAttributes(fn *function, attrs syntax.Attributes) {
	for _, a := range attrs {
		var targets []*int
		switch a.Name {
		case "launch_bounds":
			targets = []*int{&fn.MaxThreads, &fn.MinBlocks}
		case "maxnreg":
			targets = []*int{&fn.MaxRegisters}
		case "reqd_work_group_size":
			targets = []*int{&fn.GroupSize[0], &fn.GroupSize[1], &fn.GroupSize[2]}
		case "cluster_dims":
			panic(c.unsupported(a.Pos, "thread block clusters"))
		}
		for i, arg := range a.Args[:min(len(a.Args), len(targets))] {
			n := c.integerConstant(arg, "the argument of __"+a.Name+"__")
			if n < 0 || n > 1<<31 {
				panic(c.errorf(arg.Position(), "__%s__ cannot be %d", a.Name, n))
			}
			*targets[i] = int(n)
		}
	}
}
