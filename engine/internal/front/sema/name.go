package sema

import (
	"fmt"
	"strings"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks the expressions that name something: x and a::x.

func (c *checker) nameExpr(name *syntax.Name) operand {
	e, in := c.find(name, anyName)
	if in != nil && in.class != nil && (e == nil || name.Ident == assignIdent) {
		e = c.findMember(in.class, &name.Segment)
	}
	if self := c.selfType(); in == nil && name.Kind == syntax.ConversionName && self != nil {
		e = c.findMember(c.classes[self.Class], &name.Segment)
	}
	if e != nil {
		return c.entityOperand(e, name)
	}
	if text, ok := c.functionName(name.Ident); ok {
		return c.stringLiteral(name.Pos, text, charType)
	}
	panic(c.undeclared(name.Ident, name.Pos, in))
}

// functionName gives the text of __func__ and its relatives.
func (c *checker) functionName(ident string) (text string, ok bool) {
	pretty := ident == "__PRETTY_FUNCTION__"
	switch {
	case !pretty && ident != "__func__" && ident != "__FUNCTION__":
		return "", false
	case c.body == nil || c.body.fn == nil:
		return "", true
	case !pretty:
		return c.body.fn.Name.Ident, true
	case c.body.fn.kind != ordinaryFunc:
		return c.body.fn.describe(), true
	}
	return c.body.fn.prettyName(), true
}

// prettyName spells a function as g++ does, except that its parameters' types are those of the instance.
func (fn *function) prettyName() string {
	name, with := fn.Name, ""
	if fn.from != nil {
		var args []string
		for i, p := range fn.from.template.params {
			args = append(args, fmt.Sprint(p.Name, " = ", name.Args[i]))
		}
		name, with = fn.from.Name, " [with "+strings.Join(args, "; ")+"]"
	}
	return fmt.Sprintf("%v %v%v%s", fn.Sig.Result, name, fn.Sig, with)
}

// entityOperand returns the meaning, as an expression, of a name that has been looked up.
func (c *checker) entityOperand(e entity, name *syntax.Name) operand {
	pos := name.Pos
	switch e := e.(type) {
	case *variable:
		return c.variableOperand(e, pos)
	case *field:
		if self := c.selfType(); c.unevaluated && (self == nil || !c.classes[self.Class].derivesFrom(e.class)) {
			return c.fieldOperand(fake(types.ReferenceTo(e.class.Type(), types.LValueRef), pos), e, pos)
		}
		return c.fieldOperand(c.implicitObject(e.class, e.Name, pos), e, pos)
	case *enumerator:
		return c.argOperand(e.arg, pos)
	case *overloads:
		set := &overloadSet{ident: name.Ident, list: e.list, qualified: name.Qualified(), hasArgs: name.HasArgs}
		if set.args = c.concreteArgs(name.Args); c.scope.inInstance() {
			set.list = declaredBefore(set.list, pos)
		}
		return operand{set: set, pos: pos}
	case *template:
		if e.concept() != nil && name.HasArgs {
			return operandOf(boolConst(pos, c.unmetByArgs(e, name) == nil))
		}
		if e.kind == variableTemplate && name.HasArgs {
			return c.variableOperand(c.variableInstance(e, c.concreteArgs(name.Args), pos), pos)
		}
		panic(c.errorf(pos, "'%s' is a template, not a value", name.Ident))
	case *placeholder:
		panic(errDependent)
	case *scope:
		panic(c.errorf(pos, "'%s' is a namespace, not a value", name.Ident))
	case *typeName:
		panic(c.errorf(pos, "'%s' is a type, not a value", name.Ident))
	case *ambiguity:
		panic(c.ambiguous(name.Ident, e, pos))
	case poison:
		panic(errReported)
	}
	panic(c.errorf(pos, "'%s' is not a value", name.Ident))
}

// argOperand returns the value of an enumerator or a non-type template argument.
func (c *checker) argOperand(arg types.Arg, pos source.Pos) operand {
	if arg.Kind == types.ValueArg {
		return operand{x: constOf(pos, arg.Type, arg.Bits), pos: pos}
	}
	switch target := c.named[arg.Name].(type) {
	case *overloads:
		fn := target.list[0]
		c.use(fn, pos)
		if fn.hasThis() {
			return operandOf(c.memberFunctionPointer(fn, pos))
		}
		return resultOf(convertScalar(funcAddr(pos, fn), arg.Type))
	case *variable:
		return resultOf(addressAs(varRef(pos, target.Var), arg.Type))
	}
	panic(errReported)
}

func (c *checker) variableOperand(v *variable, pos source.Pos) operand {
	if v.declared.Dependent() {
		c.concrete(v.declared, pos)
	}
	if !v.Pos.InSystemHeader() {
		v.Mentioned = true
	}
	c.heed(v.marks, v.Name, pos)
	c.checkAccess(v.membership, v.Name, pos)
	if v.Extern && v.class != nil && v.class.instance {
		c.defineStaticMember(v)
	}
	op := operand{pos: pos, declared: v.declared, extents: v.extents}
	switch {
	case c.unevaluated || v.owner == c.body && v.owner != nil:
		op.x = v.place(pos)
	case v.Storage == tree.Automatic:
		op.x = c.reach(c.body, v, pos)
	default:
		c.checkVariableSpace(v, pos)
		op.x = v.place(pos)
	}
	return op
}

// place returns the variable as its own function sees it.
func (v *variable) place(pos source.Pos) tree.Expr {
	if v.standsFor != nil {
		return &tree.Comma{Typed: placeAt(pos, v.Type), X: nothing(pos), Y: v.standsFor} // for its position
	}
	if v.Type.IsReference() {
		return deref(pos, read(pos, v.Var))
	}
	return varRef(pos, v.Var)
}
