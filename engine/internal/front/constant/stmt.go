package constant

import (
	"slices"

	"warpbook/engine/internal/front/tree"
	"warpbook/engine/source"
)

// flow says where control goes after a statement.
type flow uint8

const (
	onward flow = iota
	breaking
	continuing
	returning
	jumping // to run.target
)

func (r *run) call(x *tree.Call, result place) value {
	fn := x.Func
	if fn == nil {
		pointer := r.value(x.Pointer).base
		if pointer == nil || pointer.function == nil {
			panic(r.fail("it calls through a pointer that points at no function"))
		}
		fn = pointer.function
	}
	if v, ok := r.mathFunction(fn, x.Args); ok {
		return v
	}
	return r.invoke(fn, x.Pos, result, x.Args)
}

// invoke passes the values in ready, and then args.
func (r *run) invoke(fn *tree.Func, pos source.Pos, result place, args []tree.Expr, ready ...value) value {
	r.pos = pos
	switch {
	case !r.Define(fn, pos):
		panic(r.fail("it calls '%v', which is not constexpr", fn.Name))
	case fn.Body == nil:
		panic(r.fail("it calls '%v', which has not been defined", fn.Name))
	case len(r.calls) >= MaxDepth:
		panic(r.exceed("its calls nest more than %d deep", MaxDepth))
	}
	params := make([]value, len(fn.Params))
	for i, param := range fn.Params {
		p := newObject(param, param.Type)
		if params[i] = p.value; i < len(ready) {
			r.store(p, ready[i])
		} else {
			r.initialise(p, args[i-len(ready)])
		}
	}

	mark, outer := len(r.shadowed), r.result
	r.calls, r.result = append(r.calls, pos), result
	for i, param := range fn.Params {
		r.bind(param, params[i])
	}
	if fn.NamedResult != nil {
		r.bind(fn.NamedResult, result.value)
	}
	switch how := r.block(fn.Body, onward); {
	case how == jumping:
		panic(r.fail("it jumps into a nested block"))
	case how != returning && fn.Sig.Result.IsScalar():
		panic(r.fail("'%v' ends without returning a value", fn.Name))
	}
	r.unbind(mark)
	r.calls, r.result = r.calls[:len(r.calls)-1], outer
	return r.returned
}

// block runs b from its start or, if how is jumping, from the target.
func (r *run) block(b *tree.Block, how flow) flow {
	for i := 0; ; i++ {
		if how == jumping && r.target.In == b {
			i, how = slices.Index(b.Stmts, tree.Stmt(r.target)), onward
		}
		if how != onward || i == len(b.Stmts) {
			return how
		}
		how = r.stmt(b.Stmts[i])
	}
}

func (r *run) stmt(s tree.Stmt) flow {
	r.step(s)
	switch s := s.(type) {
	case *tree.Block:
		return r.block(s, onward)
	case *tree.ExprStmt:
		r.effect(s.X)
	case *tree.Decl:
		r.decl(s)
	case *tree.Defer:
		if !s.OnlyUnwinding {
			panic(r.fail("it needs a destructor to run"))
		}
	case *tree.If:
		if r.holds(s.Cond) {
			return r.block(s.Then, onward)
		}
		if s.Else != nil {
			return r.block(s.Else, onward)
		}
	case *tree.Loop:
		return r.loop(s)
	case *tree.Switch:
		return r.choose(s)
	case *tree.Goto:
		r.target = s.Label
		return jumping
	case *tree.Break:
		return breaking
	case *tree.Continue:
		return continuing
	case *tree.Return:
		r.giveResult(s.X)
		return returning
	case *tree.Try:
		return r.block(s.Body, onward)
	case *tree.Asm:
		panic(r.fail("it uses inline assembly"))
	}
	return onward
}

func (r *run) decl(s *tree.Decl) {
	if s.Var.Storage != tree.Automatic {
		return
	}
	p := place{value: r.result.value, t: s.Var.Type}
	if b := r.variables[s.Var]; p.base == nil || b.address != p.value { // unless it is the named result
		p = r.declare(s.Var)
	}
	if s.Init != nil {
		r.initialise(p, s.Init)
	}
}

func (r *run) giveResult(x tree.Expr) {
	switch {
	case x == nil:
	case x.Type().IsComposite():
		r.initialise(r.result, x)
	default:
		r.returned = r.value(x)
	}
}

func (r *run) loop(s *tree.Loop) flow {
	for skipTest := s.TestLast; skipTest || s.Cond == nil || r.holds(s.Cond); skipTest = false {
		r.step(s)
		switch how := r.block(s.Body, onward); how {
		case breaking:
			return onward
		case returning, jumping:
			return how
		}
		if s.Post != nil {
			r.effect(s.Post)
		}
	}
	return onward
}

func (r *run) choose(s *tree.Switch) flow {
	tag := r.number(r.value(s.Tag))
	r.target = s.Default
	if i := slices.IndexFunc(s.Cases, func(c tree.Case) bool { return c.Value == tag }); i >= 0 {
		r.target = s.Cases[i].Label
	}
	if r.target == nil {
		return onward
	}
	if how := r.block(s.Body, jumping); how != breaking {
		return how
	}
	return onward
}
