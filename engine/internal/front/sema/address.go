package sema

import (
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file makes pointers to functions [over.over] and to members, and follows the latter.
//
// A pointer to a data member is its offset plus one. A pointer to a member
// function is the address of a function that takes the object first.

// onlyFunction returns the function that a set names without any other help, or nil.
func (c *checker) onlyFunction(set *overloadSet, pos source.Pos) (only *function) {
	for _, fn := range set.list {
		switch {
		case fn.template != nil && set.hasArgs:
			fn = c.deduceAddress(fn, set, nil, pos)
		case fn.template != nil:
			return nil
		case set.hasArgs:
			continue
		}
		if fn != nil && only != nil {
			return nil
		}
		if fn != nil {
			only = fn
		}
	}
	return only
}

func (c *checker) pointerTypeOf(fn *function, pos source.Pos) *types.Type {
	if c.mayThrow(fn); fn.deducesResult {
		c.deduceResult(fn, pos)
	}
	if fn.hasThis() {
		return memberPointerTo(types.FunctionOf(fn.Sig), fn.class.Class)
	}
	return types.PointerTo(types.FunctionOf(fn.Sig))
}

// functionOfType returns the function of a set that has, or can be pointed at by, the type t, or nil [over.over].
func (c *checker) functionOfType(set *overloadSet, t *types.Type, pos source.Pos) *function {
	member := t.Kind == types.MemberPointer
	if member || t.Kind == types.Pointer {
		t = t.Elem
	}
	if t.Kind != types.Function {
		return nil
	}
	r := c.newResolution(pos)
	for _, fn := range set.list {
		if fn.template != nil {
			fn = c.deduceAddress(fn, set, t, pos)
		} else if set.hasArgs {
			continue
		}
		if fn != nil && fn.hasThis() == member && fn.Sig.SameParams(t.Func) && types.Similar(c.pointerTypeOf(fn, pos).Elem, t) {
			r.candidates = append(r.candidates, candidate{fn: fn, conversions: make([]conversion, len(fn.Sig.Params))})
		}
	}
	return r.conversion().fn
}

// functionOperand returns what the set in op stands for, once fn has been chosen from it.
func (c *checker) functionOperand(fn *function, op operand) operand {
	if fn.hasThis() && (!op.set.addressed || op.set.object != nil) {
		panic(c.errorf(op.pos, "the member function '%s' must be called", op.set.ident).Helpf("write '%s(...)'", op.set.ident))
	}
	c.checkUsable(fn, op.pos)
	if fn.Space == tree.Host && c.space() == tree.Device && !c.unevaluated {
		c.checkSpace(fn, op.pos)
	}
	c.use(fn, op.pos)
	switch {
	case fn.hasThis():
		return operandOf(c.memberFunctionPointer(fn, op.pos))
	case op.set.addressed:
		return operandOf(funcAddr(op.pos, fn))
	}
	place := deref(op.pos, funcAddr(op.pos, fn))
	return operand{x: place, pos: op.pos, declared: place.Type()}
}

func (c *checker) memberFunctionPointer(fn *function, pos source.Pos) tree.Expr {
	target := fn
	if fn.virtual && !c.unevaluated {
		if fn.dispatcher == nil {
			fn.dispatcher = c.forwarder(fn, "dispatch", func(args []tree.Expr) tree.Expr { return c.virtualCall(fn, args, fn.Pos) })
		}
		target = fn.dispatcher
	}
	return convertScalar(funcAddr(pos, target), memberPointerTo(types.FunctionOf(fn.Sig), fn.class.Class))
}

func memberPointerTo(elem *types.Type, cl *types.Class) *types.Type {
	return &types.Type{Kind: types.MemberPointer, Elem: elem, Class: cl}
}

func (c *checker) fieldPointer(f *field, pos source.Pos) operand {
	c.checkAccess(f.membership, f.Name, pos)
	offset := int64(1)
	for step := f; step != nil; step = step.anonymous {
		offset += step.Offset
	}
	return operandOf(constOf(pos, memberPointerTo(f.Type, f.class.Class), uint64(offset)))
}

// memberPointerOperands checks both sides of .* or ->*, and returns the object as the pointer's class.
func (c *checker) memberPointerOperands(object, member operand, arrow bool, pos source.Pos) (operand, tree.Expr) {
	pointer := c.value(member)
	if pointer.Type().Kind != types.MemberPointer {
		panic(c.errorf(pos, "'%v' is not a pointer to a member", pointer.Type()))
	}
	if arrow {
		object = c.dereference(object, pos)
	}
	object = c.place(object)
	return object.part(c.asBase(object.x, pointer.Type().Class)), pointer
}

func (c *checker) pointedMember(object operand, pointer tree.Expr, pos source.Pos) operand {
	t := pointer.Type().Elem
	if t.Kind == types.Function {
		panic(c.errorf(pos, "a member function that is reached through a pointer must be called"))
	}
	offset := binaryOp(pos, tree.Sub, convertScalar(pointer, longType), longConst(pos, 1))
	return object.part(deref(pos, byteOffset(addressOf(object.x), offset, types.PointerTo(t.Qualified(object.x.Type().Quals)))))
}
