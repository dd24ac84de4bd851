package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// A lambda becomes a class whose fields are added as its body reaches for them. The body of
// a generic lambda is checked only after the class is complete, so it captures all that it mentions.

const callIdent = "operator()"

type closure struct {
	class *class
	// outer is the function that the lambda is written in, or nil.
	outer *body
	// byDefault is token.Assign, token.Amp or 0.
	byDefault token.Kind
	captures  map[*variable]*field
	this      *field
	// sources holds what each field is initialised from.
	sources []initializer
	call    *function
}

func (c *checker) lambda(e *syntax.Lambda) operand {
	home := c.scope.home()
	cl := c.newClass(c.scope, c.newName(home, ""), e.Pos)
	cl.state, cl.localSpace = defining, c.space()
	l := &closure{class: cl, outer: c.body, byDefault: e.Default, captures: map[*variable]*field{}}
	cl.closure = l
	inside := c.scope.nested(blockScope)
	for _, capture := range e.Captures {
		c.explicitCapture(l, capture, inside)
	}
	c.declareCallOperator(l, e, inside)
	if l.call.template != nil {
		c.captureMentioned(l, e)
	} else if c.defineLambda(l.call); l.call.failed {
		panic(errReported)
	}
	if e.Flags&syntax.Device != 0 && c.space() == tree.Host && slices.ContainsFunc(cl.fields, func(f *field) bool { return f.Type.IsReference() }) {
		panic(c.errorf(e.Pos, "a __device__ lambda cannot capture by reference, since the variables stay on the host").Helpf("capture by value, with [=]"))
	}
	c.finishClass(cl, types.LayoutRules{})
	if len(cl.fields) == 0 && l.call.template == nil {
		cl.conversions = append(cl.conversions, c.functionPointerConversion(l, l.call))
	}
	value := &tree.Aggregate{Typed: valueAt(e.Pos, cl.Type())}
	for i, sub := range cl.subobjects() {
		if from := l.sources[i]; sub.t.Kind == types.Array {
			value.Parts = append(value.Parts, sub.part(c.copyOf(from.args[0])))
		} else {
			value.Parts = append(value.Parts, sub.part(c.initialize(sub.t, from)))
		}
	}
	return operandOf(c.guardParts(value))
}

func (c *checker) defineLambda(fn *function) {
	fn.origin = c.origin
	c.define(fn)
}

func (c *checker) declareCallOperator(l *closure, e *syntax.Lambda, inside *scope) {
	defer c.restore(c.env)
	c.scope = inside
	f, params := new(*e.Function), e.Params
	if e.Flags&syntax.Mutable == 0 {
		f.Quals |= types.Const
	}
	spec := &syntax.Specifiers{At: e.At, Flags: e.Flags&(syntax.Device|syntax.Host) | syntax.Inline, Type: &syntax.Auto{At: e.At}}
	name := &syntax.Name{Segment: syntax.Segment{At: e.At, Kind: syntax.OperatorName, Ident: callIdent}}
	d := &syntax.Declarator{At: e.At, Name: name, Derived: []syntax.Derivation{f}}
	fn := c.functionShell(l.class.scope, spec, d, declContext{access: token.Public})
	fn.constexpr, fn.def, l.call = true, &definition{spec, d, inside, e.Body}, fn
	if params == nil {
		c.completeFunction(fn, spec, d, nil)
	} else {
		c.makeTemplate(fn, templateHead{params, inside}, spec, d)
	}
	if l.class.Name.Lambda = fn.pattern(); l.outer != nil && l.outer.block != nil { // the ABI numbers each signature apart
		l.class.Name.Ordinal = l.outer.nextOrdinal((&types.Signature{Params: fn.pattern().Params}).String())
	}
	l.class.scope.bind(callIdent, &overloads{[]*function{fn}})
}

func (l *closure) addField(name string, t *types.Type, from initializer) *field {
	f := &field{Field: &types.Field{Name: name, Pos: from.pos, Type: t}, membership: membership{l.class, token.Public}}
	l.class.addField(f)
	l.sources = append(l.sources, from)
	return f
}

func (c *checker) explicitCapture(l *closure, capture syntax.Capture, inside *scope) {
	name := syntax.PlainName(capture.Pos, capture.Name)
	switch {
	case capture.Name == "this":
		c.thisPointer(capture.Pos)
		c.captureThis(l, capture.ByRef, capture.Pos)
	case capture.Init != nil:
		t, init := autoType, c.initializerOf(capture.Init, capture.Pos)
		if capture.ByRef {
			t = types.ReferenceTo(t, types.LValueRef)
		}
		t = c.deduceAuto(t, &syntax.Specifiers{}, init)
		v := &variable{Var: &tree.Var{Name: capture.Name, Pos: capture.Pos, Type: t}, declared: t, owner: &body{}}
		l.captures[v] = l.addField(v.Name, t, init)
		inside.bind(v.Name, v)
	default:
		c.expandIf(capture.Pack, name, func(bool) {
			v, ok := c.mustFind(name, anyName).(*variable)
			if !ok || v.Storage != tree.Automatic {
				panic(c.errorf(capture.Pos, "only a local variable can be captured, and '%s' is not one", capture.Name))
			}
			v.Mentioned = true
			c.capture(l, v, capture.ByRef, capture.Pos)
		})
	}
}

func (c *checker) capture(l *closure, v *variable, byReference bool, pos source.Pos) *field {
	place := c.reach(l.outer, v, pos)
	t := place.Type()
	if byReference || t.Kind == types.Function {
		t = types.ReferenceTo(t, types.LValueRef)
	}
	l.captures[v] = l.addField(v.Name, c.complete(t, pos), initializer{directStyle, []operand{operandOf(place)}, pos})
	return l.captures[v]
}

func (c *checker) captureThis(l *closure, asPointer bool, pos source.Pos) {
	from := c.reachThis(l.outer, pos)
	if !asPointer {
		from = deref(pos, from)
	}
	l.this = l.addField("this", from.Type().Unqualified(), copyFrom(operandOf(from)))
}

// captureMentioned captures, for a generic lambda, whatever its body might name. What cannot be copied must be a namesake's.
func (c *checker) captureMentioned(l *closure, e *syntax.Lambda) {
	if l.byDefault == 0 {
		return
	}
	own := e.Function.Params
	for _, v := range c.mentionedVariables(e.Body) {
		hidden := slices.ContainsFunc(own, func(p *syntax.Param) bool { return p.Name == v.Name })
		if !hidden && v.Storage == tree.Automatic && l.captures[v] == nil && c.constants[v.Var] == nil && c.canReach(l.outer, v) &&
			(l.byDefault == token.Amp || !v.unfinished && c.try(func() { c.copyOf(operandOf(v.place(e.Pos))) }) == nil) {
			v.Mentioned = true
			c.capture(l, v, l.byDefault == token.Amp, e.Pos)
		}
	}
	if self := c.selfType(); self != nil && l.this == nil && slices.ContainsFunc(c.mentioned(e.Body).All, func(ident string) bool {
		return ident == "this" || c.lookupIn(c.classes[self.Class].scope, ident, anyName) != nil
	}) {
		c.captureThis(l, true, e.Pos)
	}
}

func (c *checker) canReach(b *body, v *variable) bool {
	for ; b != nil && b != v.owner && b.closure != nil; b = b.closure.outer {
		if l := b.closure; l.captures[v] != nil || l.byDefault == 0 || l.class.state == defined {
			return l.captures[v] != nil
		}
	}
	return b == v.owner
}

// reach returns the place of a local variable as the function b sees it, capturing it if need be.
func (c *checker) reach(b *body, v *variable, pos source.Pos) tree.Expr {
	if b == v.owner && b != nil {
		return v.place(pos)
	}
	if data := c.constants[v.Var]; data != nil && len(data.Relocs) == 0 {
		if v.copy == nil {
			v.copy = c.constantObject(v.Pos, v.Type, data)
		}
		v.MaybeUnused = true
		return varRef(pos, v.copy)
	}
	if b == nil || b.closure == nil {
		panic(c.errorf(pos, "'%s' is local to another function", v.Name))
	}
	l := b.closure
	f := l.captures[v]
	switch {
	case f != nil:
	case l.byDefault == 0 || l.class.state == defined:
		panic(c.errorf(pos, "the lambda does not capture '%s'", v.Name).Notef(l.class.pos, "the lambda starts here").
			Helpf("list it in the brackets, or write [=] or [&]"))
	default:
		f = c.capture(l, v, l.byDefault == token.Amp, pos)
	}
	place := f.in(deref(pos, read(pos, b.this)), pos)
	if f.Type.IsReference() {
		return deref(pos, rawLoad(place))
	}
	return place
}

func (c *checker) reachThis(b *body, pos source.Pos) tree.Expr {
	if b == nil || b.this == nil {
		panic(c.errorf(pos, "'this' cannot be used here"))
	}
	l := b.closure
	switch {
	case l == nil:
		return read(pos, b.this)
	case l.this != nil:
	case l.byDefault == 0 || l.class.state == defined:
		panic(c.errorf(pos, "the lambda does not capture 'this'").Notef(l.class.pos, "the lambda starts here").Helpf("write [this] or [*this]"))
	default:
		c.captureThis(l, true, pos)
	}
	place := l.this.in(deref(pos, read(pos, b.this)), pos)
	if l.this.Type.Kind == types.Record {
		return addressOf(place)
	}
	return rawLoad(place)
}

func (c *checker) isCopyInLambda(x tree.Expr) bool {
	member, ok := x.(*tree.Member)
	return ok && c.classes[member.X.Type().Class].closure != nil && !member.Field.Type.Quals.Has(types.Const)
}

// genericLambdaConversion returns the conversion of a generic lambda to the type to, or nil. l and to may be nil.
func (c *checker) genericLambdaConversion(l *closure, to *types.Type, pos source.Pos) *function {
	if l == nil || to == nil || l.call.template == nil || len(l.sources) > 0 || to.Kind != types.Pointer || to.Elem.Kind != types.Function {
		return nil
	}
	sig := *to.Elem.Func
	sig.Quals = l.call.pattern().Quals
	call := c.deduceAddress(l.call, nil, types.FunctionOf(&sig), pos)
	if call == nil {
		return nil
	}
	if call.deducesResult {
		c.deduceResult(call, pos)
	}
	return c.functionPointerConversion(l, call)
}

// functionPointerConversion lets a lambda without captures stand for a plain function.
func (c *checker) functionPointerConversion(l *closure, call *function) *function {
	if call.asPointer != nil {
		return call.asPointer
	}
	pos := l.class.pos
	sig := &types.Signature{Result: call.Sig.Result, Params: call.Sig.Params, Variadic: call.Sig.Variadic}
	fn := c.newFunction(l.class.Name, "operator", pos)
	fn.setSignature(&types.Signature{Result: types.PointerTo(types.FunctionOf(sig)), Quals: types.Const})
	fn.kind, fn.membership, fn.home = conversionFunc, call.membership, l.class.scope
	fn.constexpr, fn.Inline, fn.Synthetic, fn.Space = true, true, true, tree.HostDevice
	fn.synthesize = func() {
		c.use(call, pos)
		model := &function{Func: &tree.Func{Pos: pos, Sig: sig, Space: call.Space}}
		plain := c.forwarder(model, "lambda", func(args []tree.Expr) tree.Expr {
			return &tree.Call{Typed: valueAt(pos, sig.Result), Func: call.Func, Args: slices.Insert(args, 0, zeroOf(pos, call.thisType()))}
		})
		c.emit(&tree.Return{At: tree.At{Pos: pos}, X: funcAddr(pos, plain)})
	}
	call.asPointer = fn
	return fn
}
