package sema

import (
	"slices"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file declares and defines the special member functions [special].

const assignIdent = "operator="

// specialSet is a set of kinds of special member.
type specialSet uint8

const (
	defaultConstructor specialSet = 1 << iota
	copyConstructor
	moveConstructor
	otherConstructor
	copyAssignment
	moveAssignment
	destructorMember

	anyConstructor = defaultConstructor | copyConstructor | moveConstructor | otherConstructor
	anyAssignment  = copyAssignment | moveAssignment
	anyMove        = moveConstructor | moveAssignment
)

func (fn *function) classifySpecial() specialSet {
	isConstructor := fn.kind == constructorFunc
	copying, moving, other := copyAssignment, moveAssignment, specialSet(0)
	if isConstructor {
		copying, moving, other = copyConstructor, moveConstructor, otherConstructor
	}
	switch {
	case fn.kind == destructorFunc:
		return destructorMember
	case fn.template != nil || !isConstructor && fn.Name.Ident != assignIdent:
		return other
	case isConstructor && fn.requiredArgs() == 0:
		return defaultConstructor
	case fn.requiredArgs() != 1 || fn.Sig.Params[0].NonReference().Kind != types.Record:
		return other
	case fn.Sig.Params[0].NonReference().Class != fn.class.Class:
		return other
	case fn.Sig.Params[0].Kind == types.RValueRef:
		return moving
	}
	return copying
}

// declareSpecialMembers adds the implicit members of a complete class, when they are first needed.
func (c *checker) declareSpecialMembers(cl *class) {
	if cl.hasSpecialMembers || cl.state != defined {
		return
	}
	cl.hasSpecialMembers = true
	self, user := cl.Type(), cl.userDeclared
	moved, assigned := types.ReferenceTo(self, types.RValueRef), types.ReferenceTo(self, types.LValueRef)
	if user&anyConstructor == 0 {
		c.implicitMember(cl, constructorFunc, cl.Name.Ident, voidType).deleted = cl.closure != nil && (!c.opts.CXX20 || len(cl.fields) > 0)
	}
	if user&copyConstructor == 0 {
		c.implicitMember(cl, constructorFunc, cl.Name.Ident, voidType, c.copiedType(cl, copyConstructor)).deleted = user&anyMove != 0
	}
	if user&copyAssignment == 0 {
		c.implicitMember(cl, ordinaryFunc, assignIdent, assigned, c.copiedType(cl, copyAssignment)).deleted = user&anyMove != 0 || cl.closure != nil
	}
	if user&^(defaultConstructor|otherConstructor) == 0 {
		c.implicitMember(cl, constructorFunc, cl.Name.Ident, voidType, moved)
		c.implicitMember(cl, ordinaryFunc, assignIdent, assigned, moved).deleted = cl.closure != nil
	}
	if user&destructorMember == 0 {
		c.implicitMember(cl, destructorFunc, "~"+cl.Name.Ident, voidType)
	}
	cl.userDeclared = user
	for _, base := range cl.inheritsFrom {
		for _, inherited := range c.constructorsOf(base) {
			hides := func(own *function) bool {
				return own.template == nil && inherited.template == nil && own.Sig.SameParams(inherited.Sig)
			}
			if inherited.special&(copyConstructor|moveConstructor) == 0 && !slices.ContainsFunc(cl.constructors, hides) {
				cl.constructors = append(cl.constructors, inherited)
			}
		}
	}
}

// copiedType returns the parameter of an implicit copy, which is const unless a subobject's is not [class.copy.ctor].
func (c *checker) copiedType(cl *class, special specialSet) *types.Type {
	quals := types.Const
	for _, sub := range cl.subobjects() {
		elem, _ := sub.t.Innermost()
		part := c.classOf(elem, cl.pos)
		if part == nil || part.plain {
			continue
		}
		members := c.constructorsOf(part)
		if special == copyAssignment {
			members = functionsOf(c.memberNamed(part, assignIdent))
		}
		if !slices.ContainsFunc(members, func(fn *function) bool {
			return fn.special == special && (!fn.Sig.Params[0].IsReference() || fn.Sig.Params[0].Elem.Quals.Has(types.Const))
		}) {
			quals = 0
		}
	}
	return types.ReferenceTo(cl.Type().Qualified(quals), types.LValueRef)
}

func (c *checker) implicitMember(cl *class, kind functionKind, ident string, result *types.Type, params ...*types.Type) *function {
	fn := c.newFunction(cl.Name, ident, cl.pos)
	fn.setSignature(&types.Signature{Result: result, Params: params})
	fn.kind, fn.membership, fn.home = kind, membership{cl, token.Public}, cl.scope
	fn.defaulted, fn.constexpr, fn.Inline, fn.Synthetic, fn.Space = true, true, true, true, tree.HostDevice
	c.addMember(fn)
	c.specifyExceptions(fn, nil)
	return fn
}

func (c *checker) constructorsOf(cl *class) []*function {
	c.declareSpecialMembers(cl)
	return cl.constructors
}

// memberNamed looks a name up in a class, whose implicit members it may be.
func (c *checker) memberNamed(cl *class, ident string) entity {
	if ident == assignIdent {
		c.declareSpecialMembers(cl)
	}
	return c.lookupIn(cl.scope, ident, anyName)
}

// settle works out whether a defaulted member is deleted or trivial, from what it would do to each subobject.
func (c *checker) settle(fn *function) {
	if !fn.defaulted || fn.settled || fn.deleted || fn.class.state != defined {
		return
	}
	fn.settled = true
	cl := fn.class
	fn.trivial = !fn.virtual && (!cl.Dynamic() || fn.special == destructorMember)
	if cl.plain {
		return
	}
	defer c.restore(c.env)
	c.env = env{scope: cl.scope, origin: c.origin}
	object := deref(cl.pos, constOf(cl.pos, types.PointerTo(cl.Type()), 0))
	fn.deleted = nil != c.try(func() {
		for _, sub := range c.constructedParts(cl) {
			if fn.special == defaultConstructor && sub.field != nil && sub.field.init != nil {
				fn.trivial = false
			} else if !isTrivial(c.memberwise(fn, sub, object, object)) {
				fn.trivial = false
			}
		}
	})
	if cl.Union && !fn.trivial && fn.special != defaultConstructor {
		fn.deleted = true
	}
}

// isTrivial reports whether x, which does a special member's work, does no more than copy bytes.
func isTrivial(x tree.Expr) bool {
	switch x.(type) {
	case nil, *tree.Load, *tree.Assign:
		return true
	}
	return false
}

// memberwise returns what a defaulted member does for one subobject: a constructor's
// value for it, or an assignment, or its destruction. It is nil if that is nothing.
func (c *checker) memberwise(fn *function, sub subobject, object, other tree.Expr) tree.Expr {
	pos := object.Position()
	switch fn.special {
	case destructorMember:
		return c.destroy(sub.in(object))
	case defaultConstructor:
		if sub.t.IsReference() || c.staysUnset(sub.t) {
			panic(c.errorf(pos, "the field '%s' must be initialised", sub.field.Name))
		}
		return c.defaultInit(sub.t, pos)
	}
	from := operand{x: c.partOf(view(other, fn.Sig.Params[0].NonReference(), 0), sub), xvalue: fn.special&anyMove != 0, pos: pos}
	if fn.special&anyAssignment != 0 {
		return c.assignSubobject(c.partOf(object, sub), from)
	}
	return c.copyOf(from)
}

// copyOf initialises an object from a place of the same type, even an array or a reference.
func (c *checker) copyOf(from operand) tree.Expr {
	t, pos := from.x.Type(), from.pos
	elem, count := t.Innermost()
	switch {
	case elem.IsScalar() || count == 0:
		return rawLoad(from.x)
	case t.Kind != types.Array:
		return c.directInit([]operand{from}, t, pos)
	}
	cursor := c.materialize(addressAs(from.x, types.PointerTo(elem)))
	next := &tree.Update{Typed: valueAt(pos, cursor.T), Op: tree.Add, Target: varRef(pos, cursor.Var), Value: longConst(pos, 1), Via: cursor.T, Postfix: true}
	value := c.copyOf(from.part(deref(pos, next)))
	if isTrivial(value) {
		return rawLoad(from.x)
	}
	return sequence(cursor, c.repeated(value, t, count))
}

func (c *checker) assignSubobject(target tree.Expr, from operand) tree.Expr {
	t, pos := target.Type(), from.pos
	if t.IsReference() {
		panic(c.errorf(pos, "a reference cannot be assigned"))
	}
	if t.Kind != types.Array {
		return c.binaryOperator(token.Assign, operandOf(target), from, pos).x
	}
	trivial := false
	loop := repeat(pos, longConst(pos, t.Len), false, func(i tree.Expr) tree.Expr {
		x := c.assignSubobject(index(pos, target, i), from.part(index(pos, from.x, i)))
		trivial = isTrivial(x)
		return c.discard(x)
	})
	if trivial {
		return assign(pos, target, rawLoad(from.x))
	}
	return loop
}

// defineDefaulted writes the body of a defaulted member that is not trivial.
func (c *checker) defineDefaulted(fn *function) {
	pos, object := fn.Pos, c.thisObject(fn.Pos)
	switch {
	case fn.special == destructorMember:
		c.newLifetime(fn).destruct()
	case fn.special == defaultConstructor:
		c.newLifetime(fn).construct(nil)
	case fn.special&anyAssignment != 0:
		for _, sub := range fn.class.subobjects() {
			if !sub.virtual || slices.Contains(fn.class.Bases, fn.class.VirtualBase(sub.t.Class)) {
				c.emitExpr(c.memberwise(fn, sub, object, deref(pos, read(pos, fn.Params[1]))))
			}
		}
		c.emit(&tree.Return{At: tree.At{Pos: pos}, X: addressAs(object, fn.Sig.Result)})
	default:
		c.newLifetime(fn).initSubobjects(func(sub subobject) tree.Expr {
			return c.memberwise(fn, sub, object, deref(pos, read(pos, fn.Params[1])))
		})
	}
}

// destructorOf returns the destructor of t or of its elements, or nil if there is nothing to do.
func (c *checker) destructorOf(t *types.Type, pos source.Pos) *function {
	elem, _ := t.Innermost()
	cl := c.classOf(elem, pos)
	if cl == nil || cl.plain {
		return nil
	}
	if c.declareSpecialMembers(cl); cl.destructor == nil {
		panic(errReported)
	}
	if c.settle(cl.destructor); cl.destructor.trivial && !cl.destructor.deleted {
		return nil
	}
	return cl.destructor
}

// destroy returns the destruction of an object whose exact type is known, or nil if that is trivial.
func (c *checker) destroy(object tree.Expr) tree.Expr {
	t, pos := object.Type(), object.Position()
	destructor := c.destructorOf(t, pos)
	if destructor == nil {
		return nil
	}
	if t.Kind == types.Array {
		return repeat(pos, longConst(pos, t.Len), true, func(i tree.Expr) tree.Expr { return c.destroy(index(pos, object, i)) })
	}
	c.useCalled(destructor, pos)
	return &tree.Call{Typed: valueAt(pos, voidType), Func: destructor.Func, Args: []tree.Expr{addressAs(object, destructor.thisType())}}
}

// passedInMemory reports whether a parameter of type t cannot be copied as bytes (Itanium ABI 3.1.2.3).
func (c *checker) passedInMemory(t *types.Type, pos source.Pos) bool {
	cl := c.classOf(t, pos)
	if cl == nil || cl.plain {
		return false
	}
	usable := false
	for _, fn := range c.constructorsOf(cl) {
		if c.settle(fn); fn.special&(copyConstructor|moveConstructor) != 0 && !fn.deleted {
			if usable = true; !fn.trivial {
				return true
			}
		}
	}
	return !usable || c.destructorOf(t, pos) != nil
}
