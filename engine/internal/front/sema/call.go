package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks calls, once overload.go has chosen the function.

func (c *checker) callExpr(e *syntax.Call) operand {
	switch fun := syntax.Unparen(e.Fun).(type) {
	case *syntax.Name:
		return c.namedCall(fun, e)
	case *syntax.Member:
		if fun.Name.Kind == syntax.DestructorName {
			return c.destructorCall(fun)
		}
	case *syntax.Binary:
		if fun.Op == token.DotStar || fun.Op == token.ArrowStar {
			return c.memberPointerCall(fun, e)
		}
	}
	callee := c.expr(e.Fun)
	return c.callOperand(callee, c.exprs(e.Args), e.Pos)
}

func (c *checker) namedCall(name *syntax.Name, e *syntax.Call) operand {
	found, in := c.find(name, anyName)
	if namesType(found) {
		return c.constructExpr(&syntax.Construct{At: e.At, Type: syntax.TypeNamed(name), Init: &syntax.Init{At: e.At, Style: syntax.Parens, Args: e.Args}})
	}
	if found == nil && in == nil && name.Kind != syntax.ConversionName {
		if result, ok := c.builtinCall(name.Ident, e); ok {
			return result
		}
		if slices.ContainsFunc(e.Args, c.isTypeName) { // a macro, perhaps
			panic(c.undeclared(name.Ident, name.Pos, nil))
		}
		found = &overloads{}
	}
	var callee operand
	if in != nil && in.class != nil || found == nil {
		callee = c.nameExpr(name)
	} else {
		callee = c.entityOperand(found, name)
	}
	if set := callee.set; set != nil && in == nil && e.Fun == syntax.Expr(name) {
		set.dependsOnArgs = len(set.list) == 0 || set.list[0].class == nil
	}
	return c.callOperand(callee, c.exprs(e.Args), e.Pos)
}

func (c *checker) callOperand(callee operand, args []operand, pos source.Pos) operand {
	if callee.set != nil {
		return c.callSet(callee.set, args, pos)
	}
	callee = c.typed(callee)
	if cl := c.operandClass(callee); cl != nil {
		if list := functionsOf(c.memberNamed(cl, "operator()")); list != nil {
			return c.callSet(&overloadSet{ident: "operator()", list: list, object: &callee}, args, pos)
		}
		if cl.broken {
			panic(errReported)
		}
		callee = c.unwrapped(callee, nil)
	}
	t := decay(callee.x.Type())
	if t.Kind != types.Pointer || t.Elem.Kind != types.Function {
		d := c.errorf(pos, "'%v' is not a function, so it cannot be called", callee.x.Type())
		if t.Kind == types.Pointer {
			d.Helpf("to index it, use square brackets")
		}
		panic(d)
	}
	pointer := c.value(callee)
	if known, ok := pointer.(*tree.FuncAddr); ok && types.Similar(known.T.Elem, types.FunctionOf(known.Func.Sig)) {
		fn := c.functions[known.Func]
		return c.callSet(&overloadSet{ident: fn.Name.Ident, list: []*function{fn}}, args, pos)
	}
	return c.callPointer(pointer, nil, args, pos)
}

// callPointer calls through a pointer to a function. first holds the object's address, if there is one.
func (c *checker) callPointer(pointer tree.Expr, first []tree.Expr, args []operand, pos source.Pos) operand {
	sig := pointer.Type().Elem.Func
	c.checkCount(sig, args, pos)
	return c.callResult(&tree.Call{Typed: valueAt(pos, sig.Result), Pointer: pointer, Args: append(first, c.arguments(sig, nil, args, pos)...)})
}

func (c *checker) checkCount(sig *types.Signature, args []operand, pos source.Pos) {
	if n := len(sig.Params); len(args) < n || len(args) > n && !sig.Variadic {
		panic(c.wrongCount(types.FunctionOf(sig).String(), n, n, len(args), pos))
	}
}

func (c *checker) memberPointerCall(fun *syntax.Binary, e *syntax.Call) operand {
	object, pointer := c.memberPointerOperands(c.expr(fun.X), c.expr(fun.Y), fun.Op == token.ArrowStar, fun.Pos)
	t := pointer.Type().Elem
	if t.Kind != types.Function {
		return c.callOperand(c.pointedMember(object, pointer, fun.Pos), c.exprs(e.Args), e.Pos)
	}
	return c.callPointer(convertScalar(pointer, types.PointerTo(t)), []tree.Expr{addressOf(object.x)}, c.exprs(e.Args), e.Pos)
}

func (c *checker) destructorCall(e *syntax.Member) operand {
	object := c.typed(c.expr(e.X))
	if e.Arrow {
		object = c.arrow(object, e.Name)
	}
	object = c.place(object)
	fn := c.destructorOf(object.x.Type(), e.Pos)
	if fn == nil {
		return operandOf(convertScalar(object.x, voidType))
	}
	return c.invoke(fn, &object, nil, !e.Name.Qualified(), e.Pos)
}

// callSet chooses a function and calls it.
func (c *checker) callSet(set *overloadSet, args []operand, pos source.Pos) operand {
	fn := c.resolve(set, args, pos)
	object := set.object
	if fn.hasThis() && object == nil {
		object = new(c.implicitObject(fn.class, set.ident, pos))
	}
	return c.invoke(fn, object, args, !set.qualified, pos)
}

func (c *checker) resolve(set *overloadSet, args []operand, pos source.Pos) *function {
	list := set.list
	if set.dependsOnArgs {
		list = c.withAssociated(list, set.ident, args)
	}
	if len(list) == 0 {
		panic(c.undeclared(set.ident, pos, nil))
	}
	call := callSite{object: set.object, args: args, set: set}
	if self := c.selfType(); call.object == nil && self != nil && list[0].class != nil && c.classes[self.Class].derivesFrom(list[0].class) {
		call.object = new(fake(types.ReferenceTo(self, types.LValueRef), pos))
	}
	r := c.newResolution(pos)
	for _, fn := range list {
		r.consider(fn, call)
	}
	return r.choose(set.ident, list, call)
}

// invoke calls a function that has been chosen: if dispatch is set and it is virtual, through its table.
func (c *checker) invoke(fn *function, object *operand, args []operand, dispatch bool, pos source.Pos) operand {
	if c.settle(fn); fn.trivial && fn.special&anyAssignment != 0 && !fn.deleted {
		return c.copyAssignment(fn, *object, args[0], pos)
	}
	c.useCalled(fn, pos)
	var values []tree.Expr
	var ignored tree.Expr
	switch {
	case fn.hasThis():
		place := c.place(*object).x
		c.checkAccessThrough(c.classes[place.Type().Class], fn.membership, fn.Name.Ident, pos)
		dispatch = dispatch && fn.virtual && !isWholeObject(place)
		values = append(values, addressAs(c.asBase(place, fn.class.Class), fn.thisType()))
	case object != nil && hasEffects(object.x):
		ignored = c.discard(object.x)
	}
	values = append(values, c.arguments(fn.Sig, fn, args, pos)...)
	if c.checkConstexprCall(fn, values, pos); dispatch && fn.virtual {
		return c.callResult(c.virtualCall(fn, values, pos))
	}
	return c.callResult(sequence(ignored, &tree.Call{Typed: valueAt(pos, fn.Sig.Result), Func: fn.Func, Args: values}))
}

// isWholeObject reports whether a place cannot be the base of something larger.
func isWholeObject(x tree.Expr) bool {
	switch x.(type) {
	case *tree.VarRef, *tree.Temp, *tree.Member:
		return true
	}
	return false
}

func (c *checker) callResult(call tree.Expr) operand {
	if t := call.Type(); t.Kind == types.Record && !c.unevaluated {
		c.complete(t, call.Position())
	}
	return resultOf(call)
}

// copyAssignment does the work of a trivial operator=. It spares the padding, in which a derived class may keep fields.
func (c *checker) copyAssignment(fn *function, object, from operand, pos source.Pos) operand {
	c.checkUsable(fn, pos)
	target := c.asBase(c.place(object).x, fn.class.Class)
	if object.isLValue() {
		c.checkAssignable(object)
	}
	value := rawLoad(resultOf(c.copyInit(from, fn.Sig.Params[0])).x)
	return operandOf(&tree.Assign{Typed: placeAt(pos, target.Type()), Target: target, Value: value, Size: fn.class.DataSize})
}

// arguments converts a call's arguments. fn supplies default arguments, and may be nil.
func (c *checker) arguments(sig *types.Signature, fn *function, args []operand, pos source.Pos) []tree.Expr {
	defer c.restore(c.env)
	if c.forBuiltIn = fn != nil && fn.Pos.InSystemHeader(); c.openCL && c.forBuiltIn && sig.Variadic {
		args = c.spreadVectors(args)
	}
	values := make([]tree.Expr, 0, len(sig.Params)+1)
	for i, t := range sig.Params {
		value := c.argument(fn, args, i, t, pos)
		if passing := c.passingType(t, false, pos); passing != t {
			value = c.bindTemporary(value, passing)
		}
		values = append(values, value)
	}
	if sig.Variadic {
		values = append(values, c.variadicSlots(args[min(len(args), len(sig.Params)):], fn != nil && fn.Op == "printf", pos))
	}
	return values
}

func (c *checker) argument(fn *function, args []operand, i int, t *types.Type, pos source.Pos) tree.Expr {
	if i < len(args) {
		return c.copyInit(args[i], t)
	}
	defer c.restore(c.env)
	c.scope, c.origin = fn.defaults[i].scope, c.because(pos, fn.Name)
	return c.copyInit(c.expr(fn.defaults[i].x), t)
}

// variadicSlots promotes the arguments that match "...", and returns the address of their slots.
// Integers are widened to fill theirs, unless the slots may have to be packed.
func (c *checker) variadicSlots(args []operand, packable bool, pos source.Pos) tree.Expr {
	if len(args) == 0 {
		return zeroOf(pos, charPtr)
	}
	slots := &tree.Aggregate{}
	var size int64
	for _, arg := range args {
		if c.unevaluated && arg.is(types.Record) {
			continue
		}
		x := c.promotedValue(arg)
		switch t := x.Type(); {
		case t.Kind == types.Void:
			panic(c.errorf(arg.pos, "this gives no value to pass"))
		case t.IsFloat():
			x = convertScalar(x, doubleType)
		case t.Underlying().IsInteger() && !packable:
			x = convertScalar(x, longType)
		case t.Underlying().IsInteger() && t.Size() < 4:
			x, slots.ZeroFirst = convertScalar(x, intType), true
		case t.IsComposite() && (t.Size() > tree.SlotBytes || c.passedInMemory(t, pos)):
			panic(c.errorf(arg.pos, "an object of type '%v' cannot be passed through '...'", t).Helpf("pass its members, or for a string its c_str()"))
		case t.IsComposite() || t.Size() < tree.SlotBytes:
			slots.ZeroFirst = true
		}
		slots.Parts, size = append(slots.Parts, tree.Part{Offset: size, Value: x}), size+tree.SlotBytes
	}
	slots.Typed = valueAt(pos, types.ArrayOf(longType, size/tree.SlotBytes))
	return addressAs(c.materialize(slots), charPtr)
}
