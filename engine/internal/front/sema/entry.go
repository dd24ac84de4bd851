package sema

import (
	"fmt"
	"slices"

	"warpbook/engine/internal/front/mangle"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file finishes a unit: the functions through which it starts, and the symbols that link it.

// addEntryPoints writes the functions through which a program starts.
func (c *checker) addEntryPoints() {
	if c.throws {
		terminate := functionsOf(c.library(source.Pos{}, runtimeNamespace, "terminate"))[0]
		c.use(terminate, terminate.Pos)
		c.unit.Terminate = terminate.Func
	}
	if c.main != nil && !c.main.failed {
		entry := c.helperFunction("start", c.main.Pos, &types.Signature{
			Result: intType, Params: []*types.Type{intType, types.PointerTo(charPtr)}, Noexcept: true,
		}, tree.Host)
		entry.synthesize = func() { c.callMain(entry) }
		c.use(entry, entry.Pos)
		c.unit.Main = entry.Func
	}
	if stmts := slices.Concat(c.libraryInit, c.userInit); len(stmts) > 0 {
		init := c.helperFunction("init", stmts[0].Position(), &types.Signature{Result: voidType}, tree.Host)
		init.synthesize = func() { c.body.block.Stmts = stmts }
		c.use(init, init.Pos)
		c.unit.Init = init.Func
	}
}

func (c *checker) callMain(entry *function) {
	pos := entry.Pos
	call := &tree.Call{Typed: valueAt(pos, intType), Func: c.main.Func}
	for i, t := range c.main.Sig.Params {
		if !t.IsScalar() {
			panic(c.errorf(pos, "'main' takes no parameters, or an int and a char**"))
		}
		arg := zeroOf(pos, t)
		if i < len(entry.Params) {
			arg = convertScalar(read(pos, entry.Params[i]), t)
		}
		call.Args = append(call.Args, arg)
	}
	if c.main.Sig.Variadic {
		call.Args = append(call.Args, zeroOf(pos, charPtr))
	}
	c.emitExpr(c.callLibrary(pos, []string{"exit"}, call))
	c.emit(&tree.Return{At: tree.At{Pos: pos}, X: constOf(pos, intType, 0)})
}

// runAroundMain obeys GNU's attributes "constructor" and "destructor".
func (c *checker) runAroundMain(fn *function, attrs syntax.Attributes) {
	if attrs.Find("constructor") != nil {
		c.userInit = slices.Insert(c.userInit, 0, exprStmt(c.callSet(&overloadSet{ident: fn.Name.Ident, list: []*function{fn}}, nil, fn.Pos).x))
	}
	if attrs.Find("destructor") != nil {
		c.use(fn, fn.Pos)
		c.userInit = slices.Insert(c.userInit, 0, exprStmt(c.callLibrary(fn.Pos, []string{"atexit"}, funcAddr(fn.Pos, fn))))
	}
}

// assignSymbols names the functions in use, and lists those with bodies.
func (c *checker) assignSymbols() {
	for _, v := range c.statics {
		v.Symbol, v.Display = mangle.Symbol(v.name), v.name.String()
	}
	taken := map[string]bool{}
	for _, fn := range c.used {
		fn.Symbol = mangle.Symbol(fn.Name)
		fn.Display = mangle.Display(fn.Symbol)
		if fn.Body == nil {
			continue
		}
		// Templates that differ only in expressions, which are not mangled, get numbers.
		for n, base := 1, fn.Symbol; taken[fn.Symbol]; n++ {
			fn.Symbol = fmt.Sprintf("%s_%d", base, n)
		}
		taken[fn.Symbol] = true
		c.unit.Funcs = append(c.unit.Funcs, fn.Func)
	}
}
