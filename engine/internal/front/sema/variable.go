package sema

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file declares variables, and decides where they live.

type variable struct {
	*tree.Var
	membership
	// declared is the type that the program sees. Var.Type is instead a reference for a
	// parameter passed in memory, a structured binding or an array of variable length.
	declared *types.Type
	name     *types.Name
	marks    marks
	// owner is the function that an automatic variable belongs to.
	owner     *body
	constexpr bool
	// isAlias marks a name for part of another variable.
	isAlias bool
	// standsFor is the place that a name for a bit-field, or for part of a static variable, means.
	standsFor tree.Expr
	// unfinished stays set if the initialiser had an error.
	defined, unfinished bool
	// cleanup is the statement that destroys an automatic variable.
	cleanup *tree.Defer
	// extents hold the size in bytes of an array of variable length, of its rows, of theirs, and so on.
	extents []*variable
	// copy is a constant's value in static storage, which lambdas use in place of capturing it.
	copy *tree.Var
}

func maybeUnused(attrs syntax.Attributes) bool {
	return attrs.Find("maybe_unused") != nil || attrs.Find("unused") != nil
}

// variableDecl declares any variable that has a name. base is nil if a class template's arguments are to be deduced.
func (c *checker) variableDecl(spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type, dc declContext) {
	if d.Name == nil {
		panic(c.errorf(d.Pos, "the variable has no name"))
	}
	defer c.restore(c.env)
	if d.Name.Qualified() {
		c.scope = c.scope.reenter(c.qualifier(d.Name))
	}
	if c.variableLengthArray(spec, d, base) {
		return
	}
	t, init := c.variableType(spec, d, base)
	v := c.newVariable(spec, d, t, dc)
	onlyDeclares := v.Extern
	if v = c.bindVariable(v, d); onlyDeclares {
		if v.Storage == tree.Shared {
			c.emitStaticDecl(v)
		}
		return
	}
	c.defineVariable(v, d, init)
}

// variableType returns the type, and also the initialiser if that had to be checked to find it.
func (c *checker) variableType(spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type) (*types.Type, *initializer) {
	var t *types.Type
	if base != nil {
		if t = c.sharedAwareDerive(spec, base, d.Derived); !t.Dependent() {
			return t, nil
		}
	}
	init := c.initializerOf(d.Init, d.Pos)
	if base == nil {
		return c.deduceClass(spec.Type, init).Qualified(spec.Quals), &init
	}
	return c.deduceAuto(t, spec, init), &init
}

// sharedAwareDerive is derive with advice for an array whose size is not a constant.
func (c *checker) sharedAwareDerive(spec *syntax.Specifiers, base *types.Type, derived []syntax.Derivation) (t *types.Type) {
	if len(derived) == 0 {
		return base
	}
	failure := c.attempt(func() { t = c.derive(base, derived) })
	switch {
	case failure == nil:
		return t
	case !failure.notConstant:
	case spec.Flags&syntax.Shared != 0:
		failure.Helpf("use a constant, or declare 'extern __shared__ %v name[]' and give its size in bytes at the launch", base)
	default:
		failure.Helpf("use a constant or a template parameter that is large enough for every case")
	}
	panic(failure)
}

func (c *checker) newVariable(spec *syntax.Specifiers, d *syntax.Declarator, t *types.Type, dc declContext) *variable {
	home, flags := c.scope.home(), spec.Flags
	if flags&syntax.Constexpr != 0 {
		t = t.Qualified(types.Const)
	}
	attrs := slices.Concat(spec.Attrs, d.Attrs)
	v := &variable{
		Var: &tree.Var{
			Name: d.Name.Ident, Pos: d.Pos, Type: t, MinAlign: c.alignmentOf(attrs), MaybeUnused: maybeUnused(attrs),
			Builtin: attributeText(attrs, "warpbook::builtin"),
		},
		membership: membership{home.class, dc.access}, declared: t, marks: marksOf(attrs), constexpr: flags&syntax.Constexpr != 0,
	}
	v.Storage = c.storageOf(v, flags)
	if c.checkVariable(v, spec, d); v.Storage == tree.Automatic {
		v.owner = c.body
		return v
	}
	isExtern := flags&syntax.Extern != 0 || dc.extern
	inClass := home.class != nil && !d.Name.Qualified() && flags&(syntax.Inline|syntax.Constexpr) == 0
	v.Extern = (isExtern || inClass) && d.Init == nil
	v.Inline = flags&syntax.Inline != 0 || home.class != nil && d.Init != nil && !d.Name.Qualified() ||
		c.scope.inInstance() || d.Pos.InSystemHeader()
	if home.kind == blockScope && isExtern {
		home = home.namespace()
	}
	switch home.kind {
	case namespaceScope:
		v.Internal = flags&syntax.Static != 0 || t.Quals.Has(types.Const) && !isExtern && !v.Inline || isUnitLocal(home.name)
	case blockScope:
		v.Inline = c.body.fn.Inline
		v.Internal = !v.Inline
	}
	v.name = c.newName(home, v.Name)
	v.name.CLinkage = dc.cLinkage && home.kind == namespaceScope
	return v
}

func (c *checker) storageOf(v *variable, flags syntax.Flags) tree.Storage {
	local := c.scope.home().kind == blockScope
	static := flags&(syntax.Static|syntax.Extern|syntax.ThreadLocal) != 0
	switch {
	case flags&syntax.Kernel != 0:
		panic(c.errorf(v.Pos, "only a function can be __global__").Helpf("a variable in global memory is marked __device__"))
	case v.Builtin != "":
		return tree.Special
	case flags&syntax.Shared != 0 || v.Type.Quals.Has(types.LocalSpace):
		if local && c.space() == tree.Host {
			panic(c.onlyOnDevice(c.errorf(v.Pos, "a __shared__ variable belongs in device code")))
		}
		return tree.Shared
	case v.Type.Quals.Has(types.ConstantSpace):
		return tree.Constant
	case local && flags&(syntax.Constant|syntax.Managed|syntax.Device) != 0 && c.space() == tree.Host:
		panic(c.errorf(v.Pos, "a __device__, __constant__ or __managed__ variable cannot be local to a host function").
			Helpf("declare '%s' outside any function", v.Name))
	case local && !static && flags&(syntax.Constant|syntax.Managed|syntax.Device) != 0:
		panic(c.errorf(v.Pos, "a local variable cannot be __device__, __constant__ or __managed__").
			Helpf("declare '%s' outside any function, or drop the qualifier", v.Name))
	case flags&syntax.Constant != 0:
		return tree.Constant
	case flags&syntax.Managed != 0:
		return tree.Managed
	case local && !static:
		return tree.Automatic
	case flags&syntax.Device != 0 || c.openCL || local && c.space() == tree.Device:
		return tree.DeviceGlobal
	case local && c.space() == tree.HostDevice:
		return tree.EachSide
	}
	return tree.HostStatic
}

// bindVariable declares v, and returns the variable to define: an earlier declaration of it, if there is one.
func (c *checker) bindVariable(v *variable, d *syntax.Declarator) *variable {
	home := c.scope.home()
	target := home
	if v.Extern && v.Storage == tree.Shared {
		c.checkDynamicShared(v)
	}
	if home.kind == blockScope && v.Extern && v.Storage != tree.Shared {
		target = home.namespace()
	}
	old, _ := c.own(target, v.Name, anyName).(*variable)
	if old == nil && v.Extern && target == c.global { // it may declare the library's variable again
		if old, _ = c.own(c.system, v.Name, anyName).(*variable); old != nil && !old.Inline {
			old = nil
		}
	}
	switch {
	case old != nil && old.Storage != tree.Automatic && (old.Extern || v.Extern || d.Name.Qualified()):
		c.mergeVariable(old, v)
		v = old
	case d.Name.Qualified():
		panic(c.undeclared(v.Name, d.Pos, home))
	default:
		c.checkFreshValue(target, v.Name, v.Pos)
		target.bind(v.Name, v)
		c.noteNewVariable(v, home)
	}
	home.bind(v.Name, v)
	return v
}

func (c *checker) noteNewVariable(v *variable, home *scope) {
	if v.name != nil {
		c.named[v.name], c.statics[v.Var] = v, v
	}
	if v.Pos.InSystemHeader() {
		return
	}
	if home.kind != blockScope {
		c.unit.Globals = append(c.unit.Globals, v.Var)
		return
	}
	for s := home.parent; s != nil; s = s.parent {
		if e := s.names[v.Name]; e != nil {
			if hidden, ok := e.(*variable); ok {
				v.Hides = hidden.Var
			}
			return
		}
	}
}

func (c *checker) mergeVariable(old, v *variable) {
	a, b := old.Type, v.Type
	if a.Kind == types.Array && b.Kind == types.Array && (a.Len == types.Unbounded || b.Len == types.Unbounded) {
		if a.Len == types.Unbounded {
			old.Type, old.declared = b, b
		}
		a, b = a.Elem, b.Elem
	}
	if !types.Identical(a, b) {
		panic(c.errorf(v.Pos, "'%s' was declared with the type '%v'", v.Name, a).Notef(old.Pos, "the earlier declaration is here"))
	}
	if !v.Extern && old.Extern {
		old.Extern, old.Pos, old.constexpr, old.Inline = false, v.Pos, v.constexpr, v.Inline
		old.Storage = max(old.Storage, v.Storage)
	}
}

// defineVariable initialises v. init is nil if the declarator's initialiser has not been checked yet.
func (c *checker) defineVariable(v *variable, d *syntax.Declarator, init *initializer) {
	switch {
	case d.Init == nil && c.constants[v.Var] != nil:
		return // the definition of a member that its class has initialised
	case v.defined && !v.Inline:
		panic(c.redefinition(v.Name, d.Pos, v.Pos))
	}
	v.defined = true
	v.unfinished = true
	if init == nil {
		checked := c.initializerOf(d.Init, d.Pos)
		init = &checked
	}
	c.initVariable(v, *init)
	v.unfinished = false
}

func (c *checker) initVariable(v *variable, init initializer) {
	t := v.Type
	if v.Storage == tree.Shared && t.Kind == types.Array && t.Len == types.Unbounded {
		panic(c.errorf(v.Pos, "the __shared__ array '%s' has no size", v.Name).
			Helpf("give it one, or mark it 'extern' and give its size in bytes at the launch"))
	}
	if t.Kind != types.Array || t.Len != types.Unbounded || len(init.args) == 0 {
		c.checkObjectType(t, v.Pos)
	}
	if init.style == defaultInit && (t.IsReference() || !c.openCL && c.staysUnset(t)) {
		panic(c.errorf(v.Pos, "'%s' has the type '%v', so it needs an initialiser", v.Name, t))
	}
	if v.Storage == tree.Shared {
		if init.style != defaultInit {
			space, barrier := "__shared__", "__syncthreads()"
			if c.openCL {
				space, barrier = "__local", "barrier(CLK_LOCAL_MEM_FENCE)"
			}
			panic(c.errorf(v.Pos, "a %s variable cannot have an initialiser", space).Helpf("let one thread assign it, and then call %s", barrier))
		}
		c.emitStaticDecl(v)
		return
	}
	value := c.initialize(t, init)
	if t.Kind == types.Array && t.Len == types.Unbounded {
		v.Type = value.Type().Qualified(t.Quals)
		v.declared = v.Type
	}
	c.setValue(v, value)
}

// setValue gives a variable its first value, which is nil if it is left as it is.
func (c *checker) setValue(v *variable, value tree.Expr) {
	if v.Storage == tree.Automatic {
		c.initAutomatic(v, value)
	} else {
		c.initStatic(v, value)
	}
}

func (v *variable) isReadOnly() bool {
	return v.Type.Quals&types.CV == types.Const || v.Type.IsReference() && v.constexpr
}

func (c *checker) initAutomatic(v *variable, value tree.Expr) {
	if value != nil && (v.constexpr || v.isReadOnly() && v.Type.IsScalar()) {
		data, failure := c.evaluator.Object(v.Var, value)
		switch {
		case failure == nil:
			c.constants[v.Var], value = data, cmp.Or(c.valueOfData(data, v.Var), value)
		case v.constexpr:
			panic(c.notConstant(v.Pos, "the initialiser of a constexpr variable", failure))
		}
	}
	if value != nil {
		value = c.extendTemporaries(value, tree.Automatic)
	}
	c.emit(&tree.Decl{At: tree.At{Pos: v.Pos}, Var: v.Var, Init: value})
	if v.cleanup = c.emitCleanup(c.destroy(varRef(v.Pos, v.Var)), false); v.cleanup != nil {
		v.MaybeUnused = true
	} else if value != nil && !c.openCL {
		c.body.cleanups = &pendingCleanup{outer: c.body.cleanups, pos: v.Pos, harmless: true}
	}
}

func (c *checker) emitStaticDecl(v *variable) {
	if c.scope.home().kind == blockScope {
		c.emit(&tree.Decl{At: tree.At{Pos: v.Pos}, Var: v.Var})
	}
}

// hiddenVariable declares an automatic variable that the program cannot name.
func (c *checker) hiddenVariable(t *types.Type, init initializer) *variable {
	v := &variable{Var: &tree.Var{Pos: init.pos, Type: t}, declared: t, owner: c.body}
	c.initVariable(v, init)
	return v
}

// unnamedVariable makes one that lives where its specifiers say, and that is yet to be initialised.
func (c *checker) unnamedVariable(t *types.Type, flags syntax.Flags, pos source.Pos) *variable {
	v := &variable{Var: &tree.Var{Pos: pos, Type: t}, declared: t, owner: c.body}
	if storage := c.storageOf(v, flags); storage != tree.Automatic {
		v.Var, v.owner = c.unnamedObject(pos, t, storage), nil
		v.name = &types.Name{Ident: v.Symbol, CLinkage: true}
	}
	return v
}
