package sema

import (
	"slices"

	"warpbook/engine/internal/front/mangle"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// This file initialises and destroys the variables that outlive a call.

// initStatic prefers constant initialisation [basic.start.static].
func (c *checker) initStatic(v *variable, value tree.Expr) {
	c.emitStaticDecl(v)
	var dynamic []tree.Stmt
	if value != nil {
		value = c.extendTemporaries(value, v.Storage)
		data, failure := c.evaluator.Object(v.Var, value)
		switch {
		case failure == nil:
			v.Data = data
			c.enforce(v.Pos, rule{v.Storage > tree.EachSide && slices.ContainsFunc(data.Relocs, func(r tree.Reloc) bool { return r.Var != nil && r.Var.Storage == tree.HostStatic }),
				"a variable in device memory cannot point at a variable of the host's"})
		case v.constexpr:
			panic(c.notConstant(v.Pos, "the initialiser of a constexpr variable", failure))
		case v.Storage > tree.EachSide && c.doesNothing(value):
		case v.Storage > tree.EachSide:
			panic(c.notConstant(v.Pos, "the initialiser of a variable in device memory", failure).
				Helpf("set it from the host with cudaMemcpyToSymbol"))
		default:
			dynamic = append(dynamic, exprStmt(initAt(varRef(v.Pos, v.Var), value)))
		}
	}
	if dynamic == nil && v.isReadOnly() && !c.classOrScalar(v.Type).hasMutable && (value != nil || v.Storage <= tree.EachSide) {
		if c.constants[v.Var] = v.Data; v.Data == nil {
			c.constants[v.Var] = &tree.Data{}
		}
		if v.Storage == tree.HostStatic {
			v.Storage = tree.EachSide
		}
	}
	if v.Storage == tree.HostStatic && c.destructorOf(v.Type, v.Pos) != nil {
		dynamic = append(dynamic, exprStmt(c.destroyAtExit(v.Var)))
	}
	switch {
	case dynamic == nil:
	case c.scope.home().kind == blockScope:
		c.emit(c.once(v, dynamic))
	case v.Inline:
		c.libraryInit = append(c.libraryInit, c.once(v, dynamic))
	default:
		c.userInit = append(c.userInit, dynamic...)
	}
}

// doesNothing reports whether x only runs empty constructors, which CUDA allows for a variable on the device.
func (c *checker) doesNothing(x tree.Node) (empty bool) {
	empty = true
	tree.Inspect(x, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.Block, *tree.ExprStmt, *tree.Aggregate:
			return true
		case *tree.Defer:
		case *tree.Init:
			empty = empty && c.doesNothing(n.Value)
		case *tree.Construct:
			c.defineNow(c.functions[n.Ctor], n.Pos)
			empty = empty && len(n.Args) == 0 && n.Ctor.Body != nil && c.doesNothing(n.Ctor.Body)
		default:
			empty = false
		}
		return false
	})
	return empty
}

// once guards the initialisation of a variable that may be reached again, here or in another unit.
func (c *checker) once(v *variable, stmts []tree.Stmt) tree.Stmt {
	pos := v.Pos
	guard := &tree.Var{Symbol: "__guard" + mangle.Symbol(v.name), Pos: pos, Type: boolType, Storage: v.Storage, Internal: v.Internal, Inline: v.Inline}
	stmts = append(stmts, exprStmt(assign(pos, varRef(pos, guard), boolConst(pos, true))))
	return &tree.If{At: tree.At{Pos: pos}, Cond: unary(pos, tree.Not, read(pos, guard)), Then: blockOf(pos, stmts...)}
}

func (c *checker) destroyAtExit(v *tree.Var) tree.Expr {
	fn := c.helperFunction("destroy", v.Pos, &types.Signature{Result: voidType}, tree.Host)
	fn.home = c.scope // the destructor may be private
	fn.synthesize = func() { c.emitExpr(c.destroy(varRef(v.Pos, v))) }
	c.use(fn, v.Pos)
	return c.callLibrary(v.Pos, []string{"atexit"}, funcAddr(v.Pos, fn))
}
