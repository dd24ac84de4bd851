package sema

import (
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks template arguments, and binds them to parameters.
//
// A list as written is flat. A complete one has exactly one argument for each
// parameter: a PackArg for a pack, and a value converted to its parameter's type.

func typeArg(t *types.Type) types.Arg { return types.Arg{Kind: types.TypeArg, Type: t} }

func isExpansion(arg types.Arg) bool { return arg.Type != nil && arg.Type.Kind == types.Expansion }

func flattened(args []types.Arg) []types.Arg {
	if !slices.ContainsFunc(args, func(arg types.Arg) bool { return arg.Kind == types.PackArg }) {
		return args
	}
	var flat []types.Arg
	for _, arg := range args {
		if arg.Kind == types.PackArg {
			flat = append(flat, arg.Pack...)
		} else {
			flat = append(flat, arg)
		}
	}
	return flat
}

func (c *checker) templateArgs(list []syntax.TemplateArg) []types.Arg {
	var args []types.Arg
	for _, arg := range list {
		c.expandIf(arg.Pack, arg.Node(), func(open bool) {
			value := c.templateArg(arg)
			if open {
				value = typeArg(expansionOf(value.Type))
			}
			args = append(args, value)
		})
	}
	return args
}

// concreteArgs is templateArgs for an expression, which has to wait if any of them is a pattern.
func (c *checker) concreteArgs(list []syntax.TemplateArg) []types.Arg {
	args := c.templateArgs(list)
	if c.pattern && slices.ContainsFunc(args, types.Arg.Dependent) {
		panic(errDependent)
	}
	return args
}

func (c *checker) templateArg(arg syntax.TemplateArg) (result types.Arg) {
	var node syntax.Node = arg.Expr
	name, _ := arg.Expr.(*syntax.Name)
	if id := arg.Type; id != nil {
		if name, _ = id.Type.(*syntax.Name); name == nil || id.Quals != 0 || len(id.Derived) > 0 || len(id.Attrs) > 0 {
			return typeArg(c.typePattern(id))
		}
		node = name
	}
	pattern := c.orOpaque(node, func() *types.Type {
		if name == nil {
			result = c.valueArg(arg.Expr)
		} else if result = c.namedArg(name); result.Kind == types.TypeArg {
			return result.Type
		}
		return voidType
	})
	if pattern.Dependent() {
		return typeArg(pattern)
	}
	return result
}

// namedArg checks an argument that is a bare name, which may be of any kind.
func (c *checker) namedArg(name *syntax.Name) types.Arg {
	found := c.mustFind(name, anyName)
	switch e := found.(type) {
	case *placeholder:
		if !name.HasArgs {
			return typeArg(e.t)
		}
	case *template:
		if e.kind == variableTemplate {
			return c.valueArg(name)
		}
		if !name.HasArgs {
			return types.Arg{Kind: types.TemplateArg, Name: e.name}
		}
	case *enumerator:
		return e.arg
	case *typeName:
	default:
		return c.valueArg(name)
	}
	return typeArg(c.namedType(found, &name.Segment))
}

func (c *checker) valueArg(e syntax.Expr) types.Arg {
	defer c.restore(c.env)
	c.unevaluated = true
	op := c.expr(e)
	if op.set != nil {
		if fn := c.onlyFunction(op.set, op.pos); fn != nil {
			c.named[fn.Name] = &overloads{[]*function{fn}}
			return types.Arg{Kind: types.AddressArg, Type: c.pointerTypeOf(fn, op.pos), Name: fn.Name}
		}
		// The parameter's type will choose.
		name := &types.Name{Ident: op.set.ident}
		c.undecided[name] = op.set
		return types.Arg{Kind: types.AddressArg, Type: voidPtr, Name: name}
	}
	op = c.unwrapped(c.typed(op), boolType)
	if ref, ok := op.x.(*tree.VarRef); ok && c.statics[ref.Var] != nil && (c.constants[ref.Var] == nil || !ref.T.IsScalar()) {
		return types.Arg{Kind: types.AddressArg, Type: op.referenceType(), Name: c.statics[ref.Var].name}
	}
	return c.scalarArg(op)
}

func (c *checker) scalarArg(op operand) types.Arg {
	x := c.value(op)
	if t := x.Type(); !t.IsScalar() || t.IsFloat() {
		if c.opts.CXX20 && t.Kind != types.Void {
			panic(c.unsupported(op.pos, "template arguments of class or floating-point type"))
		}
		panic(c.errorf(op.pos, "a template argument cannot have the type '%v'", t))
	}
	value, failure := c.evaluator.Scalar(x)
	if failure != nil {
		panic(c.notConstant(op.pos, "a template argument", failure).
			Helpf("make it constexpr, or choose among instances at run time with a switch"))
	}
	return c.argOfValue(value, x.Type(), op.pos)
}

func (c *checker) argOfValue(value constant.Value, t *types.Type, pos source.Pos) types.Arg {
	if value.Func != nil {
		c.named[value.Func.Name] = &overloads{[]*function{c.functions[value.Func]}}
		return types.Arg{Kind: types.AddressArg, Type: t, Name: value.Func.Name}
	}
	if value.Var == nil {
		return types.Arg{Kind: types.ValueArg, Type: t, Bits: value.Bits}
	}
	if v := c.statics[value.Var]; v != nil && value.Bits == 0 {
		return types.Arg{Kind: types.AddressArg, Type: t, Name: v.name}
	}
	panic(c.errorf(pos, "an address in a template argument must be that of a whole, named variable"))
}

// templateHead is a list of parameters, and the scope in which it stands.
type templateHead struct {
	params []*syntax.TemplateParam
	scope  *scope
}

// bindParams returns the scope in which the parameters stand for as many complete arguments as there are.
func (c *checker) bindParams(head templateHead, args []types.Arg) *scope {
	s := head.scope.nested(templateScope)
	for i, arg := range args {
		c.bindParam(s, head.params[i], arg)
	}
	return s
}

func (c *checker) bindParam(s *scope, p *syntax.TemplateParam, arg types.Arg) {
	if p.Name == "" {
		return
	}
	if arg.Kind != types.PackArg {
		s.bind(p.Name, c.entityOfArg(p, arg))
		return
	}
	elements := &pack{}
	for _, arg := range arg.Pack {
		open := isExpansion(arg)
		if open {
			arg = typeArg(arg.Type.Elem)
		}
		elements.elements = append(elements.elements, element{c.entityOfArg(p, arg), open})
	}
	s.bind(p.Name, elements)
}

func (c *checker) entityOfArg(p *syntax.TemplateParam, arg types.Arg) entity {
	switch {
	case arg.Kind == types.TemplateArg:
		return c.named[arg.Name]
	case arg.Kind != types.TypeArg:
		return &enumerator{arg, p.Pos}
	case p.Value != nil || p.IsTemplate:
		return &placeholder{arg.Type}
	}
	return &typeName{t: arg.Type, pos: p.Pos}
}

// placeholders returns the complete arguments that make parameters stand for themselves.
func (head templateHead) placeholders() []types.Arg {
	args := make([]types.Arg, len(head.params))
	for i, p := range head.params {
		if args[i] = typeArg(&types.Type{Kind: types.Param, Len: int64(i)}); p.Pack {
			args[i] = types.Arg{Kind: types.PackArg, Pack: []types.Arg{typeArg(expansionOf(args[i].Type))}}
		}
	}
	return args
}

// withPatterns runs work where the parameters stand for themselves.
func (c *checker) withPatterns(head templateHead, work func()) {
	failure := c.attempt(func() {
		c.env = env{scope: c.bindParams(head, head.placeholders()), origin: c.origin, pattern: true, unevaluated: true}
		work()
	})
	if failure == errDependent {
		failure = c.unsupported(head.params[0].Pos, "expanding the packs of two templates together")
	}
	if failure != nil {
		panic(failure)
	}
}

// spread gives each parameter its share of a flat list. Those that get none have no argument yet.
func (c *checker) spread(t *template, flat []types.Arg, pos source.Pos) []types.Arg {
	args, ok := t.spread(flat)
	if !ok {
		panic(c.errorf(pos, "the template '%s' takes at most %s, but is given %d", t.name.Ident, diag.Count(len(t.params), "argument"), len(flat)))
	}
	return args
}

func (head templateHead) spread(flat []types.Arg) (args []types.Arg, ok bool) {
	args = make([]types.Arg, len(head.params))
	for i := 0; i < len(args) && len(flat) > 0; i++ {
		if head.params[i].Pack {
			args[i], flat = types.Arg{Kind: types.PackArg, Pack: flat}, nil
		} else {
			args[i], flat = flat[0], flat[1:]
		}
	}
	return args, len(flat) == 0
}

// completeArgs fills in defaults, and fits each argument to its parameter.
func (c *checker) completeArgs(t *template, args []types.Arg, pos source.Pos) []types.Arg {
	defer c.restore(c.env)
	c.scope, c.body, c.self = t.scope.nested(templateScope), nil, nil
	for i, p := range t.params {
		switch {
		case args[i].Kind != types.NoArg:
		case p.Pack:
			args[i].Kind = types.PackArg
		case t.defaults[i].params != nil:
			args[i] = c.defaultTemplateArg(t, args[:i], pos)
		default:
			panic(c.errorf(pos, "the template '%s' needs an argument for '%s'", t.name.Ident, describeParam(p)).
				Helpf("give it in angle brackets: %s<...>", t.name.Ident))
		}
		if p.Pack {
			args[i].Pack = slices.Clone(args[i].Pack)
			for j, arg := range args[i].Pack {
				args[i].Pack[j] = c.fitArg(t, p, arg, pos)
			}
		} else {
			args[i] = c.fitArg(t, p, args[i], pos)
		}
		if slices.ContainsFunc(t.params[i+1:], func(later *syntax.TemplateParam) bool { return later.Value != nil }) {
			c.bindParam(c.scope, p, args[i])
		}
	}
	c.checkConstraints(t, args, pos)
	return args
}

func describeParam(p *syntax.TemplateParam) string {
	if p.Name == "" {
		return "an unnamed parameter"
	}
	return p.Name
}

func (c *checker) defaultTemplateArg(t *template, earlier []types.Arg, pos source.Pos) types.Arg {
	defer c.restore(c.env)
	head := t.defaults[len(earlier)]
	c.scope, c.origin = c.bindParams(head, earlier), c.because(pos, t.name)
	return c.templateArg(*head.params[len(earlier)].Default)
}

func (c *checker) fitArg(t *template, p *syntax.TemplateParam, arg types.Arg, pos source.Pos) types.Arg {
	wanted := "a type"
	switch {
	case arg.Dependent() && c.pattern:
		return arg
	case arg.Dependent():
		c.concrete(arg.Type, pos)
	case p.Value != nil:
		if wanted = "a value"; arg.Kind == types.ValueArg || arg.Kind == types.AddressArg {
			return c.fitValue(p, arg, pos)
		}
	case p.IsTemplate:
		if wanted = "a template"; arg.Kind == types.TemplateArg {
			return arg
		}
		if arg.Kind == types.TypeArg && arg.Type.Kind == types.Record && arg.Type.Class.Name.Template != nil {
			return types.Arg{Kind: types.TemplateArg, Name: arg.Type.Class.Name.Template} // an injected name
		}
	case arg.Kind == types.TypeArg:
		return arg
	}
	panic(c.errorf(pos, "the argument for '%s' of the template '%s' must be %s, not '%v'", describeParam(p), t.name.Ident, wanted, arg))
}

func (c *checker) fitValue(p *syntax.TemplateParam, arg types.Arg, pos source.Pos) types.Arg {
	t := c.typePattern(p.Value)
	if t.Dependent() && (c.pattern || t.IsReference()) {
		return arg
	}
	if t = decay(t); c.undecided[arg.Name] != nil {
		fn := c.functionOfType(c.undecided[arg.Name], t.NonReference(), pos)
		if fn == nil {
			panic(c.errorf(pos, "no '%s' has the type '%v'", arg.Name.Ident, t))
		}
		c.named[fn.Name], arg.Name, arg.Type = &overloads{[]*function{fn}}, fn.Name, c.pointerTypeOf(fn, pos)
	}
	switch {
	case arg.Kind == types.AddressArg && t.IsReference() && types.Similar(t.Elem, arg.Type.Elem):
		arg.Type = t
		return arg
	case arg.Type.IsReference() && arg.Type.Elem.Kind != types.Function:
		arg = c.scalarArg(operandOf(varRef(pos, c.named[arg.Name].(*variable).Var)))
	}
	if t.Dependent() { // auto
		return arg
	}
	if !t.IsScalar() || t.IsFloat() || !c.standard(operandOf(constOf(pos, arg.Type, arg.Bits)), t).viable() {
		panic(c.errorf(pos, "the argument for '%s' must have the type '%v', not '%v'", describeParam(p), t, arg.Type))
	}
	if arg.Kind == types.ValueArg {
		arg.Bits = constant.Convert(arg.Bits, arg.Type, t)
	}
	arg.Type = t
	return arg
}
