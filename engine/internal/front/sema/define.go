package sema

import (
	"fmt"
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks the bodies of functions, each when it is first needed.

// body is the state of the function being defined.
type body struct {
	fn *function
	// this is the object pointer: in a lambda, the closure's.
	this *tree.Var
	// closure is set in a lambda's body.
	closure *closure
	// block receives statements.
	block *tree.Block
	flow
	labels  map[string]*label
	gotos   []jump
	returns []returned
	// ordinals counts the local entities of each name, and ended holds variables whose scope is over.
	ordinals map[string]int
	ended    map[string]*variable
}

// detachedBody lets an initialiser run on behalf of the current function, for another object.
func (c *checker) detachedBody(this *tree.Var) *body {
	b := &body{this: this}
	if c.body != nil {
		b.fn = c.body.fn
	}
	return b
}

func (b *body) nextOrdinal(ident string) int {
	if b.ordinals == nil {
		b.ordinals = map[string]int{}
	}
	b.ordinals[ident]++
	return b.ordinals[ident] - 1
}

// use notes that a function must exist when the program runs.
func (c *checker) use(fn *function, pos source.Pos) {
	if fn.deducesResult {
		c.deduceResult(fn, pos)
	}
	if c.unevaluated || fn.isUsed {
		return
	}
	fn.isUsed = true
	if fn.origin == nil {
		fn.origin = c.because(pos, fn.Name)
	}
	c.used, c.pending = append(c.used, fn), append(c.pending, fn)
}

// useCalled is use for a call, which must also be allowed from here.
func (c *checker) useCalled(fn *function, pos source.Pos) {
	c.checkUsable(fn, pos)
	if !c.unevaluated {
		c.checkSpace(fn, pos)
	}
	c.use(fn, pos)
}

func (c *checker) checkUsable(fn *function, pos source.Pos) {
	c.heed(fn.marks, fn.Name.Ident, pos)
	if c.settle(fn); fn.deleted {
		if fn.class != nil && fn.class.broken {
			panic(errReported)
		}
		d := c.errorf(pos, "'%s' is deleted", fn.describe())
		if fn.Synthetic {
			d.Helpf("a member or base of '%v' does not allow this, or the class declares a move operation", fn.class.Name)
		}
		panic(d)
	}
	c.checkAccess(fn.membership, fn.Name.Ident, pos)
}

// defineSoon checks a function of the user's that is not a template. In a notebook that
// waits for the end, since a later cell may replace what the body uses.
func (c *checker) defineSoon(fn *function) {
	if fn.Instance || fn.Pos.InSystemHeader() {
		return
	}
	if !fn.isUsed {
		fn.isUsed = true
		c.used = append(c.used, fn)
	}
	if c.opts.Cells {
		c.pending = append([]*function{fn}, c.pending...)
		return
	}
	c.define(fn)
}

// defineNow checks a body that the code at pos cannot do without.
func (c *checker) defineNow(fn *function, pos source.Pos) {
	if fn.state == declared {
		fn.origin = c.because(pos, fn.Name)
		c.define(fn)
	}
}

// define checks a function's body, if it has one and that has not been done.
func (c *checker) define(fn *function) {
	if fn.state != declared {
		return
	}
	defer c.restore(c.env)
	c.env = env{scope: fn.home, origin: fn.origin}
	c.findDefinition(fn)
	if fn.def == nil && fn.synthesize == nil && !fn.defaulted {
		c.createParams(fn)
		return
	}
	fn.state = defining
	c.recovering(func() { c.mayThrow(fn) })
	errors := c.errors
	ok := c.recovering(func() { c.defineBody(fn) })
	fn.state, fn.failed = defined, fn.failed || !ok || c.errors > errors
}

func (c *checker) findDefinition(fn *function) {
	if fn.def == nil && fn.class != nil && fn.class.instance {
		c.applyOutOfLine(fn.class, fn.Name.Ident)
	}
	if fn.def == nil && fn.from != nil && fn.from.def != nil && !fn.specialized {
		def := *fn.from.def
		def.scope = c.bindParams(fn.from.template.definition, fn.Name.Args)
		fn.def, fn.Pos = &def, fn.from.Pos
		fn.absorb(fn.from)
		c.scope = def.scope
		c.launchAttributes(fn, slices.Concat(def.spec.Attrs, def.declarator.Attrs))
	}
}

// passingType returns the type of the variable that receives an argument of type t.
func (c *checker) passingType(t *types.Type, kernel bool, pos source.Pos) *types.Type {
	if !kernel && c.passedInMemory(t, pos) {
		return types.ReferenceTo(t, types.LValueRef)
	}
	return t
}

func (c *checker) createParams(fn *function) {
	fn.Params = nil
	add := func(name string, t *types.Type) {
		fn.Params = append(fn.Params, &tree.Var{Name: name, Pos: fn.Pos, Type: t, Param: true, MaybeUnused: true})
	}
	if fn.hasThis() {
		add("this", fn.thisType())
	}
	for i, t := range fn.Sig.Params {
		name := ""
		if i < len(fn.params) {
			name = fn.params[i].decl.Name
		}
		add(name, c.passingType(t, fn.Space == tree.Kernel, fn.Pos))
	}
	if fn.Sig.Variadic {
		add("", charPtr)
	}
}

func (c *checker) defineBody(fn *function) {
	if fn.def != nil {
		c.scope = fn.def.scope
	}
	c.scope = c.scope.nested(blockScope)
	c.scope.name = fn.Name
	c.createParams(fn)
	fn.Body = blockOf(fn.Pos)
	c.body = &body{fn: fn, block: fn.Body}
	if fn.hasThis() {
		c.body.this = fn.Params[0]
		if fn.def != nil && fn.def.lambda != nil {
			c.body.closure = fn.class.closure
		}
	}
	switch {
	case fn.synthesize != nil:
		fn.synthesize()
	case fn.def == nil:
		c.defineDefaulted(fn)
	default:
		c.defineWritten(fn)
	}
}

func (c *checker) defineWritten(fn *function) {
	parsed := &syntax.Definition{Block: fn.def.lambda}
	if parsed.Block == nil {
		if parsed = fn.def.declarator.Body.Parse(c.diags); parsed == nil {
			panic(errReported)
		}
	}
	fn.Body.Pos, fn.Body.End = parsed.Block.Pos, parsed.Block.End
	c.bindParameters(fn)
	if !fn.deducesResult && fn.Sig.Result.Kind != types.Void {
		c.checkObjectType(fn.Sig.Result, fn.Pos)
	}
	if parsed.Handlers == nil {
		c.defineStatements(fn, parsed)
	} else {
		c.functionTry(fn, parsed)
	}
	if fn == c.main {
		c.emit(&tree.Return{At: tree.At{Pos: fn.Body.End}, X: constOf(fn.Body.End, intType, 0)})
	}
	if fn.deducesResult && !fn.failed {
		fn.setResult(voidType)
	}
	if c.space() == tree.Device && (!fn.constexpr || c.body.closure != nil) && !fn.Pos.InSystemHeader() {
		c.checkHostConstants(fn.Body)
	}
	c.resolveJumps()
	c.elideNamedResult(fn)
}

func (c *checker) defineStatements(fn *function, parsed *syntax.Definition) {
	switch fn.kind {
	case constructorFunc:
		c.newLifetime(fn).construct(parsed.Inits)
	case destructorFunc:
		c.newLifetime(fn).destruct()
	}
	c.statements(parsed.Block.Stmts)
}

func (c *checker) bindParameters(fn *function) {
	next := 0
	if fn.hasThis() {
		next++
	}
	c.parameters(fn.def.declarator.Function(), func(p parameter) *variable {
		v := fn.Params[next]
		next++
		v.Name, v.Pos = p.decl.Name, p.decl.Pos
		c.checkObjectType(p.t, v.Pos)
		v.Type = c.passingType(p.t, fn.Space == tree.Kernel, v.Pos)
		v.GridConstant = p.decl.Type.Flags&syntax.GridConstant != 0
		v.MaybeUnused = maybeUnused(p.decl.Type.Attrs)
		return &variable{Var: v, declared: p.t, owner: c.body}
	})
}

// helperFunction makes a function that the checker will write, private to this unit.
func (c *checker) helperFunction(purpose string, pos source.Pos, sig *types.Signature, space tree.Space) *function {
	c.unnamedObjects++
	fn := c.newFunction(nil, fmt.Sprintf("__%s_%d", purpose, c.unnamedObjects), pos)
	fn.setSignature(sig)
	fn.Name.CLinkage, fn.Internal, fn.Synthetic, fn.constexpr = true, true, true, true
	fn.home, fn.Space = c.global, space
	return fn
}

// forwarder makes a function like model that passes its arguments on to the call that forward builds.
func (c *checker) forwarder(model *function, purpose string, forward func(args []tree.Expr) tree.Expr) *function {
	fn := c.helperFunction(purpose, model.Pos, model.Sig, model.Space)
	fn.membership, fn.static = model.membership, model.static
	fn.synthesize = func() {
		args := make([]tree.Expr, len(fn.Params))
		for i, p := range fn.Params {
			args[i] = read(fn.Pos, p)
		}
		c.emit(&tree.Return{At: tree.At{Pos: fn.Pos}, X: forward(args)})
	}
	c.use(fn, model.Pos)
	return fn
}
