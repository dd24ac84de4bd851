package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// This file writes what constructors and destructors do besides their bodies [class.base.init, class.dtor].

// lifetime is a constructor or destructor that is being written.
type lifetime struct {
	*checker
	class  *class
	object tree.Expr
	// plan is set in a class with virtual bases: see planWord.
	plan tree.Expr
}

func (c *checker) newLifetime(fn *function) *lifetime {
	pos := fn.Pos
	l := &lifetime{checker: c, class: fn.class, object: c.thisObject(pos)}
	if len(fn.class.VirtualBases) > 0 {
		plan := tableWord(addressOf(l.object), planWord, types.PointerTo(voidPtr))
		l.plan = read(pos, c.hiddenVariable(plan.Type(), copyFrom(operandOf(plan))).Var)
	}
	return l
}

func (l *lifetime) planned(word int) tree.Expr {
	pos := l.object.Position()
	return rawLoad(index(pos, l.plan, longConst(pos, int64(word))))
}

func (l *lifetime) ownTable() tree.Expr { return l.planned(1) }

// baseTable returns what tells a base with virtual bases of its own where they are, or else nil.
func (l *lifetime) baseTable(sub subobject) tree.Expr {
	if sub.field != nil || len(sub.t.Class.VirtualBases) == 0 {
		return nil
	}
	i := slices.IndexFunc(l.class.subobjects(), func(other subobject) bool { return other.t.Class == sub.t.Class })
	return l.planned(1 + len(l.class.hierarchy().tableHolders()) + i)
}

// ifResponsible leaves work on a virtual base to the whole object's class. x may be nil.
func (l *lifetime) ifResponsible(sub subobject, x tree.Expr) tree.Expr {
	if x == nil || !sub.virtual {
		return x
	}
	return when(isNonNull(l.planned(0)), x)
}

func setTable(object, table tree.Expr) tree.Expr {
	return assign(object.Position(), view(object, voidPtr, 0), table)
}

func (l *lifetime) installTables() {
	pos := l.object.Position()
	if l.plan == nil {
		for _, table := range l.tablesOf(l.class, pos) {
			l.emitExpr(setTable(view(l.object, voidPtr, table.offset), table.address(pos)))
		}
		return
	}
	for i, n := range l.class.hierarchy().tableHolders() {
		place := l.object
		if n.via != nil {
			place = l.virtualBase(place, n.via)
		}
		l.emitExpr(setTable(view(place, voidPtr, n.offsetInVia), l.planned(1+i)))
	}
}

// memberInits are a constructor's initialisers, each checked when its turn comes.
type memberInits struct {
	bases  map[*types.Class]func() tree.Expr
	fields map[*types.Field]func() tree.Expr
}

func (l *lifetime) construct(list []syntax.MemberInit) {
	cl := l.class
	inits := memberInits{map[*types.Class]func() tree.Expr{}, map[*types.Field]func() tree.Expr{}}
	for _, m := range list {
		l.recovering(func() {
			l.expandIf(m.Pack, &syntax.Construct{At: m.Name.At, Type: syntax.TypeNamed(m.Name), Init: m.Init}, func(bool) { l.addMemberInit(cl, m, inits) })
		})
	}
	delegate := inits.bases[cl.Class]
	if delegate == nil {
		l.initSubobjects(func(sub subobject) tree.Expr { return l.initialValue(cl, sub, l.object, inits) })
		return
	}
	value := delegate()
	construct, constructs := value.(*tree.Construct)
	l.enforce(list[0].Name.Pos,
		rule{len(inits.bases)+len(inits.fields) > 1, "a constructor that delegates to another can initialise nothing else"},
		rule{constructs && construct.Ctor == l.body.fn.Func, "this constructor delegates to itself"},
	)
	if constructs && l.plan != nil {
		construct.Table, construct.ZeroFirst = l.ownTable(), false
	}
	l.emitExpr(initAt(l.object, value))
	l.emitUndo(l.object, func() tree.Expr { return l.destroy(l.object) })
}

// emitUndo has a part that is complete destroyed if the rest of the constructor throws.
func (l *lifetime) emitUndo(part tree.Expr, destroy func() tree.Expr) {
	if fn := l.destructorOf(part.Type(), part.Position()); fn != nil && l.canCall(fn) {
		l.emitCleanup(destroy(), true)
	}
}

func (c *checker) addMemberInit(cl *class, m syntax.MemberInit, inits memberInits) {
	var e entity
	if !m.Name.Qualified() {
		e = c.lookupIn(cl.scope, m.Name.Ident, anyName)
	}
	if e == nil {
		if e, _ = c.find(m.Name, scopeName); e == nil {
			panic(c.undeclared(m.Name.Ident, m.Name.Pos, cl.scope))
		}
	}
	scope := c.scope
	valueFor := func(t *types.Type) func() tree.Expr {
		return func() tree.Expr {
			defer c.restore(c.env)
			c.scope = scope
			return c.initialize(t, c.initializerOf(m.Init, m.Name.Pos))
		}
	}
	if f, ok := e.(*field); ok && f.class == cl {
		if inits.fields[f.Field] != nil {
			panic(c.errorf(m.Name.Pos, "'%s' is initialised twice", f.Name))
		}
		inits.fields[f.Field] = valueFor(f.Type)
		return
	}
	if namesType(e) {
		t := c.namedType(e, &m.Name.Segment)
		if t.Class == cl.Class || slices.ContainsFunc(cl.subobjects(), func(sub subobject) bool { return sub.field == nil && sub.t.Class == t.Class }) {
			c.enforce(m.Name.Pos, rule{inits.bases[t.Class] != nil, "this base is initialised twice"})
			inits.bases[t.Class] = valueFor(t)
			return
		}
	}
	if cl.broken {
		panic(errReported)
	}
	panic(c.errorf(m.Name.Pos, "'%s' is not a field or a direct base of '%v'", m.Name.Ident, cl.Name))
}

// initialValue returns what a constructor initialises a subobject with, or nil [class.base.init].
func (c *checker) initialValue(cl *class, sub subobject, object tree.Expr, inits memberInits) tree.Expr {
	pos := object.Position()
	switch {
	case sub.field == nil && inits.bases[sub.t.Class] != nil:
		return inits.bases[sub.t.Class]()
	case sub.field == nil:
		return c.defaultInit(sub.t, pos)
	case inits.fields[sub.field.Field] != nil:
		return inits.fields[sub.field.Field]()
	case sub.field.Name == "":
		return c.anonymousValue(c.classes[sub.t.Class], object, inits)
	case cl.Union && slices.ContainsFunc(cl.fields, func(f *field) bool { return inits.fields[f.Field] != nil }):
		return nil
	case sub.field.init != nil:
		return c.defaultMemberInit(sub.field, c.body.this)
	case cl.Union:
		return nil
	case sub.t.IsReference(), c.staysUnset(sub.t):
		panic(c.errorf(pos, "the constructor must initialise '%s', which has the type '%v'", sub.field.Name, sub.t).
			Helpf("do it before the body, as in ': %s(value)'", sub.field.Name))
	}
	return c.defaultInit(sub.t, pos)
}

func (c *checker) anonymousValue(cl *class, object tree.Expr, inits memberInits) tree.Expr {
	whole := &tree.Aggregate{Typed: valueAt(object.Position(), cl.Type())}
	for _, sub := range cl.subobjects() {
		if value := c.initialValue(cl, sub, object, inits); value != nil {
			whole.Parts = append(whole.Parts, sub.part(value))
		}
	}
	if len(whole.Parts) == 0 {
		return nil
	}
	return whole
}

// defaultMemberInit checks a field's default initialiser for the object that this points at.
func (c *checker) defaultMemberInit(f *field, this *tree.Var) tree.Expr {
	defer c.restore(c.env)
	c.scope, c.body = f.class.scope, c.detachedBody(this)
	return c.initialize(f.Type, c.initializerOf(f.init, f.Pos))
}

// constructedParts leaves out the virtual bases of an abstract class, which is never the whole object.
func (c *checker) constructedParts(cl *class) []subobject {
	return slices.DeleteFunc(cl.subobjects(), func(sub subobject) bool { return sub.virtual && cl.pureVirtual() != nil })
}

// initSubobjects constructs the bases, installs the virtual tables, and constructs the fields.
func (l *lifetime) initSubobjects(valueOf func(subobject) tree.Expr) {
	subs := l.constructedParts(l.class)
	fields := len(subs) - len(l.class.fields)
	for i, sub := range subs {
		if i == fields {
			l.installTables()
		}
		l.recovering(func() {
			if sub.field == nil {
				l.emitExpr(l.ifResponsible(sub, l.initBase(sub, valueOf(sub))))
			} else {
				l.emitExpr(initAt(sub.in(l.object), valueOf(sub)))
			}
			if l.destroys(sub) {
				l.emitUndo(sub.in(l.object), func() tree.Expr { return l.destroyPart(sub) })
			}
		})
	}
	if fields == len(subs) {
		l.installTables()
	}
}

// initBase writes only the base's own bytes. What was made before it may lie in its padding, or be its virtual base.
func (l *lifetime) initBase(sub subobject, value tree.Expr) tree.Expr {
	place, own := sub.in(l.object), types.ArrayOf(charType, sub.t.Class.DataSize)
	table := l.baseTable(sub)
	if _, constructs := value.(*tree.Construct); table != nil && !constructs { // a whole object, which must be copied
		value = l.copyClass(l.place(operandOf(value)), sub.t, true)
	}
	var clears bool
	switch made := value.(type) {
	case *tree.Construct:
		clears, made.ZeroFirst, made.Table = made.ZeroFirst, false, table
	case *tree.Aggregate:
		clears, made.ZeroFirst = made.ZeroFirst, false
	case *tree.Zero:
		clears, value = true, nil
	case *tree.Load:
		place, value = view(place, own, 0), rawLoad(view(made.X, own, 0))
	}
	var cleared, pointed tree.Expr
	if clears {
		cleared = initAt(view(place, own, 0), zeroOf(place.Position(), own))
	}
	if l.plan != nil && hasEffects(value) { // the arguments may reach for a virtual base
		pointed = setTable(l.object, l.ownTable())
	}
	return sequence(cleared, pointed, initAt(place, value))
}

func (l *lifetime) destruct() {
	l.installTables()
	for _, sub := range l.class.subobjects() {
		if l.destroys(sub) {
			l.emitCleanup(l.destroyPart(sub), false)
		}
	}
}

// destroys is false for the members of unions, of which nobody knows which is alive.
func (l *lifetime) destroys(sub subobject) bool {
	return !l.class.Union && (sub.field == nil || sub.field.Name != "")
}

func (l *lifetime) destroyPart(sub subobject) tree.Expr {
	place := sub.in(l.object)
	x := l.destroy(place)
	if table := l.baseTable(sub); x != nil && table != nil {
		x = sequence(setTable(place, table), x)
	}
	return l.ifResponsible(sub, x)
}

// inheritedConstructor returns the constructor of cl that passes its arguments on to a base's [class.inhctor.init].
func (c *checker) inheritedConstructor(cl *class, base *function) *function {
	if fn := cl.inherited[base]; fn != nil {
		return fn
	}
	fn := c.helperFunction("inherited", base.Pos, base.Sig, base.Space)
	fn.kind, fn.membership, fn.home = constructorFunc, membership{cl, base.access}, cl.scope
	fn.params, fn.defaults, fn.deleted, fn.constexpr = base.params, base.defaults, base.deleted, base.constexpr
	fn.synthesize = func() {
		var args []operand
		for _, p := range fn.Params[1 : 1+len(fn.Sig.Params)] {
			arg := operandOf((&variable{Var: p}).place(fn.Pos))
			arg.xvalue = fn.Sig.Params[len(args)].Kind != types.LValueRef
			args = append(args, arg)
		}
		l := c.newLifetime(fn)
		l.initSubobjects(func(sub subobject) tree.Expr {
			if sub.field == nil && c.classes[sub.t.Class].derivesFrom(base.class) {
				return c.construct(base, sub.t, args, fn.Pos)
			}
			return c.initialValue(cl, sub, l.object, memberInits{})
		})
	}
	c.mayThrow(base)
	if cl.inherited == nil {
		cl.inherited = map[*function]*function{}
	}
	cl.inherited[base] = fn
	return fn
}
