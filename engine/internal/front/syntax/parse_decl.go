package syntax

import (
	"slices"

	"warpbook/engine/internal/front/token"
)

// declaration parses one declaration in any scope. It returns nil for one that declares nothing.
func (p *parser) declaration() Decl {
	if lazy := p.maybeLazy(); lazy != nil {
		return lazy
	}
	return p.declarationNow()
}

func (p *parser) declarationNow() Decl {
	p.descend()
	defer func() { p.depth-- }()
	p.accept(token.Extension)
	switch k := p.tok.Kind; {
	case p.accept(token.Semicolon):
		return nil
	case k == token.PragmaPack, k == token.PragmaUnroll:
		p.pragma()
		return nil
	case k == token.Namespace, k == token.Inline && p.peek(1) == token.Namespace:
		return p.namespace()
	case k == token.Using:
		return p.using()
	case k == token.StaticAssert:
		return p.staticAssert()
	case k == token.Extern && p.peek(1) == token.StringLit:
		return p.linkage()
	case k == token.Template && p.peek(1) == token.Less:
		return p.template()
	case k == token.Template, k == token.Extern && p.peek(1) == token.Template:
		inst := &Instantiation{At: p.here(), Extern: p.accept(token.Extern)}
		p.next()
		p.enter() // it declares no name
		inst.Decl = p.terminatedDeclaration()
		p.leave()
		return inst
	}
	if guide := p.maybeGuide(); guide != nil {
		return guide
	}
	if p.scope.isTemplate {
		if p.acceptNewer("concept") {
			return p.concept()
		}
		return p.terminatedDeclaration()
	}
	return p.abbreviated(nil, p.terminatedDeclaration())
}

func (p *parser) terminatedDeclaration() *SimpleDecl {
	d := p.simpleDeclaration()
	switch {
	case len(d.Declarators) > 0 && d.Declarators[0].Body != nil:
	case len(d.Declarators) == 1 && d.Declarators[0].Function() != nil && p.onNewLine() && indent(p.tok) > indent(p.previous()) && !p.at(token.Semicolon):
		panic(p.errorf(endOf(p.previous()), "expected '{' to start the function's body"))
	default:
		p.semicolon("the declaration")
	}
	return d
}

// simple-declaration: specifiers (declarator initializer?), ... | specifiers declarator function-body
func (p *parser) simpleDeclaration() *SimpleDecl {
	decl := &SimpleDecl{}
	if p.atWord("main") && p.peek(1) == token.LParen && p.scope == p.names.global { // nvcc still assumes int
		decl.Specifiers = Specifiers{At: p.here(), Type: &Builtin{At: p.here(), Kind: token.Int}}
	} else {
		decl.Specifiers = p.specifiers(true)
	}
	p.checkSpecifiers(&decl.Specifiers)
	if p.at(token.Semicolon) {
		return decl
	}
	for {
		d := p.initDeclarator(&decl.Specifiers)
		decl.Declarators = append(decl.Declarators, d)
		if d.Body != nil && len(decl.Declarators) > 1 {
			panic(p.errorf(d.Pos, "a function's definition must be a declaration of its own"))
		}
		if d.Body != nil || !p.accept(token.Comma) {
			return decl
		}
	}
}

// checkSpecifiers explains what is wrong with text that only starts like a declaration.
func (p *parser) checkSpecifiers(s *Specifiers) {
	const outside = "statements must stand inside a function"
	name, _ := s.Type.(*Name)
	switch {
	case s.Type == nil && p.at(token.RBrace):
		panic(p.errorf(p.tok.Pos, "this '}' closes nothing"))
	case s.Type == nil && !p.atName() && !p.at(token.Tilde) && !p.at(token.Operator):
		f := p.errorf(p.tok.Pos, "expected a declaration, found %s", describe(p.tok))
		if p.at(token.For) || p.at(token.If) || p.at(token.While) || p.at(token.Return) {
			f.Helpf(outside + "; is there a '}' too many above?")
		} else if p.at(token.LBrace) && p.previous().Kind == token.Semicolon {
			f.Helpf("if this is a function's body, remove the ';' before it")
		}
		panic(f)
	case name == nil || p.resolve(name).isType():
	case p.at(token.LParen) && p.beforeBody():
		panic(p.errorf(name.Pos, "function '%v' needs a return type", name).help("write 'void' if it returns nothing"))
	case p.at(token.LParen) && p.peek(1) != token.Star, p.at(token.Shl), p.at(token.Dot), p.tok.Kind.IsAssignment():
		if s.Flags != 0 || s.Quals != 0 {
			panic(p.errorf(name.Pos, "the declaration of '%v' has no type", name))
		}
		panic(p.errorf(name.Pos, "expected a declaration, but '%v' is not a type", name).help(outside))
	case p.peek(1) == token.LBrace && slices.Contains([]string{"Struct", "Class", "Union", "Enum", "Namespace"}, name.Ident):
		panic(p.errorf(name.Pos, "'%v' is neither a type nor a keyword", name))
	case p.tok.Kind.IsFundamental():
		f := p.errorf(name.Pos, "'%v' is neither a type nor a keyword", name)
		if keyword := token.Resembling(name.Ident); keyword != "" {
			f.Helpf("did you mean '%s'?", keyword)
		}
		panic(f)
	}
}

func (p *parser) initDeclarator(specs *Specifiers) *Declarator {
	if p.atBindings(specs) {
		return p.bindings(specs)
	}
	inClass := p.scope.home().isClass
	if at := p.here(); inClass && p.accept(token.Colon) {
		return &Declarator{At: at, BitWidth: p.conditional()}
	}
	d := p.declarator(specs, named)
	p.declareDeclarator(d)
	outer := p.scope
	p.scope = d.inner
	if d.Function() != nil {
		p.functionEnd(d)
	} else {
		if inClass && p.accept(token.Colon) {
			d.BitWidth = p.conditional()
		}
		d.Init = p.initializer()
	}
	p.scope = outer
	return &d.Declarator
}

func (p *parser) declareDeclarator(d *declarator) {
	switch {
	case d.Name.Qualified(), d.Name.HasArgs, d.Name.Kind != Identifier, d.specs.Type == nil, d.specs.Flags&Friend != 0:
	case d.specs.Flags&Typedef != 0:
		sym := p.aliasOf(d.specs, d.Derived)
		sym.vector = sym.vector || d.Attrs.Find("ext_vector_type") != nil || d.specs.Attrs.Find("ext_vector_type") != nil
		p.declare(d.Name.Ident, sym)
	case d.Function() != nil:
		p.declare(d.Name.Ident, symbol{kind: function, kernel: d.specs.Flags&Kernel != 0})
	default:
		p.declare(d.Name.Ident, symbol{kind: variable})
	}
}

// function-end: requires-clause? (override | final)* (= 0 | = default | = delete | function-body)?
func (p *parser) functionEnd(d *declarator) {
	d.Function().Requires = p.maybeRequiresClause()
	for p.atWord("override") || p.atWord("final") {
		if p.next().Text == "final" {
			d.Final = true
		} else {
			d.Override = true
		}
	}
	switch {
	case p.accept(token.Assign):
		d.Defaulted, d.Deleted, d.Pure = p.at(token.Default), p.at(token.Delete), p.tok.Text == "0"
		if !d.Defaulted && !d.Deleted && !d.Pure {
			p.expected("'0', 'default' or 'delete'")
		}
		p.next()
	case p.at(token.LBrace) && p.inBlock:
		f := p.errorf(d.Pos, "function '%v' cannot be defined inside another function", d.Name)
		panic(p.missingBrace(f, p.tok))
	case p.at(token.Colon) && d.specs.Type != nil:
		panic(p.errorf(p.tok.Pos, "only a constructor can initialise members after a ':'").help("a constructor has the name of its class, and no return type"))
	case p.at(token.LBrace), p.at(token.Try), p.at(token.Colon):
		d.Body = p.body()
	}
}

func (p *parser) atBindings(specs *Specifiers) bool {
	_, isAuto := specs.Type.(*Auto)
	return isAuto && (p.at(token.LBracket) || (p.at(token.Amp) || p.at(token.AndAnd)) && p.peek(1) == token.LBracket)
}

// structured-binding: (& | &&)? [ name, ... ] initializer?
func (p *parser) bindings(specs *Specifiers) *Declarator {
	d := &Declarator{At: p.here(), Derived: p.pointers(specs)}
	p.list(token.LBracket, token.RBracket, func() {
		name := PlainName(p.here().Pos, p.expect(token.Ident).Text)
		p.declare(name.Ident, symbol{kind: variable})
		d.Bindings = append(d.Bindings, name)
	})
	if d.Bindings == nil {
		panic(p.errorf(d.Pos, "a structured binding needs names"))
	}
	d.Init = p.initializer()
	return d
}

// deduction-guide: explicit? template-name ( parameters ) -> type-id ;
func (p *parser) maybeGuide() *DeductionGuide {
	start := p.index
	for specifierFlags[p.tok.Kind]&(Explicit|Host|Device) != 0 {
		p.next()
	}
	if p.at(token.Ident) && p.peek(1) == token.LParen && p.peek(2) != token.Star && !p.inBlock &&
		!p.scope.home().isClass && p.scope.lookup(p.tok.Text).kind == typeTemplate {
		g := &DeductionGuide{At: p.here(), Name: p.next().Text}
		p.enter()
		g.Function = p.function(new(Specifiers), new(Attributes))
		p.leave()
		if g.Function.Result == nil {
			p.expected("'->'")
		}
		p.semicolon("the deduction guide")
		return g
	}
	p.seek(start)
	return nil
}

// template-declaration: template < parameter, ... > declaration
func (p *parser) template() *TemplateDecl {
	t := &TemplateDecl{At: p.here()}
	if p.inBlock {
		panic(p.missingBrace(p.errorf(t.Pos, "a template cannot be declared inside a function"), p.tok))
	}
	if t.Params = p.templateParameters(); p.atWord("concept") && !p.newer() {
		p.refuseNewer(p.index, p.index)
	}
	if t.Decl = p.declaration(); t.Decl == nil {
		panic(p.errorf(t.Pos, "a template header must be followed by a declaration"))
	}
	if d, ok := t.Decl.(*SimpleDecl); ok && len(d.Declarators) > 0 && len(t.Params) > 0 {
		if name := d.Declarators[0].Name; name != nil && name.Kind == DestructorName && !name.Qualified() {
			panic(p.errorf(t.Pos, "a destructor cannot be a template"))
		}
	}
	t.Decl = p.abbreviated(t, t.Decl)
	p.leave()
	return t
}

// templateParameters enters a scope, which the caller leaves.
func (p *parser) templateParameters() (params []*TemplateParam) {
	p.accept(token.Template)
	p.enter().isTemplate = true
	p.list(token.Less, token.Greater, func() { params = append(params, p.templateParameter(len(params))) })
	if last := len(params) - 1; last >= 0 {
		params[last].Requires = Both(params[last].Requires, p.maybeRequiresClause())
	}
	return params
}

// template-parameter: (template < ... >)? (typename | class | concept) ...? name? (= default)? | parameter
func (p *parser) templateParameter(position int) *TemplateParam {
	param, sym := &TemplateParam{At: p.here()}, symbol{kind: plainType}
	if param.IsTemplate = p.at(token.Template); param.IsTemplate {
		param.Params, sym.kind = p.templateParameters(), typeTemplate
		p.leave()
	}
	if concept := p.maybeConcept(); concept != nil || p.acceptTypeKey() {
		if param.Pack = p.accept(token.Ellipsis); p.at(token.Ident) {
			param.At, param.Name = p.here(), p.next().Text
		}
		if concept != nil {
			param.constrain(concept, position)
		}
	} else {
		sym.kind, param.Value = variable, &TypeID{Specifiers: p.typeSpecifiers()}
		d := p.declarator(&param.Value.Specifiers, either)
		if param.Value.Derived, param.Pack = d.Derived, d.pack; d.Name != nil {
			param.At, param.Name = d.At, d.Name.Ident
		}
	}
	if p.accept(token.Assign) {
		param.Default = new(p.typeOrExpr())
	}
	p.declareIn(p.scope, param.Name, sym)
	return param
}

// acceptTypeKey takes the first word of "typename T", but not of "typename T::size_type n".
func (p *parser) acceptTypeKey() bool {
	return p.peek(1) != token.ColonColon && (p.peek(1) != token.Ident || p.peek(2) != token.ColonColon && p.peek(2) != token.Less) &&
		(p.accept(token.Typename) || p.accept(token.Class))
}

// namespace: inline? namespace (name :: ...)? { declaration* } | namespace name = name ;
func (p *parser) namespace() Decl {
	at, inline := p.here(), p.accept(token.Inline)
	p.next()
	if p.peek(1) == token.Assign {
		alias := &NamespaceAlias{At: at, Name: p.expect(token.Ident).Text}
		p.next()
		alias.Target = p.name(ordinaryName)
		p.declare(alias.Name, symbol{kind: namespace, members: p.resolve(alias.Target).members})
		p.semicolon("the alias")
		return alias
	}
	if p.inBlock || p.scope.isClass || p.scope.isTemplate {
		panic(p.errorf(at.Pos, "a namespace can only be defined at file scope or in another namespace"))
	}
	p.skipAttributes()
	return p.namespaceDefinition(&Namespace{At: at, Inline: inline})
}

func (p *parser) namespaceDefinition(n *Namespace) *Namespace {
	if p.at(token.Ident) {
		n.Name = p.next().Text
	}
	p.skipAttributes()
	outer := p.scope
	members := outer.names[n.Name].members
	if members == nil || members.owner != p.names || members.parent != outer {
		members = &scope{owner: p.names, parent: outer, base: outer.base.member(n.Name).members}
		outer.set(n.Name, symbol{kind: namespace, members: members})
	}
	if n.Inline || n.Name == "" {
		outer.use(members)
	}
	p.scope = members
	if p.accept(token.ColonColon) {
		p.descend()
		n.Decls = []Decl{p.namespaceDefinition(&Namespace{At: p.here()})}
		p.depth--
	} else {
		n.Decls = p.bracedDeclarations()
	}
	p.scope = outer
	return n
}

func (p *parser) bracedDeclarations() (decls []Decl) {
	p.enclosed(token.LBrace, token.RBrace, func() {
		for !p.at(token.RBrace) && !p.at(token.EOF) {
			if d := p.recoveringDeclaration(); d != nil {
				decls = append(decls, d)
			}
		}
	})
	return decls
}

// linkage: extern string-literal (declaration | { declaration* })
func (p *parser) linkage() *Linkage {
	l := &Linkage{At: At{p.next().Pos}, C: p.next().Text == `"C"`}
	if l.Braced = p.at(token.LBrace); l.Braced {
		l.Decls = p.bracedDeclarations()
	} else if d := p.declaration(); d != nil {
		l.Decls = []Decl{d}
	}
	return l
}

// using: using (namespace | enum) name ; | using name = type-id ; | using typename? name, ... ;
func (p *parser) using() (decl Decl) {
	at := At{p.next().Pos}
	switch {
	case !p.scope.isClass && p.at(token.Namespace), p.newer() && p.at(token.Enum):
		directive := &UsingDirective{At: at, Enum: p.next().Kind == token.Enum, Namespace: p.name(ordinaryName)}
		p.scope.use(p.resolve(directive.Namespace).members)
		decl = directive
	case p.at(token.Ident) && p.peek(1) != token.ColonColon && p.peek(1) != token.Less:
		alias := &Alias{At: p.here(), Name: p.next().Text}
		p.skipAttributes()
		p.expect(token.Assign)
		alias.Type = p.typeID()
		p.declare(alias.Name, p.aliasOf(&alias.Type.Specifiers, alias.Type.Derived))
		decl = alias
	default:
		using := &UsingDecl{At: at}
		for more := true; more; more = p.accept(token.Comma) {
			using.Names, using.Pack = append(using.Names, p.usedName()), p.accept(token.Ellipsis)
		}
		decl = using
	}
	p.semicolon("the declaration")
	return decl
}

func (p *parser) usedName() *Name {
	isType := p.accept(token.Typename)
	name := p.name(declaredName)
	sym := p.resolve(name)
	if isType && !sym.isType() {
		sym.kind = plainType
	}
	if sym.kind == unknown && p.scope.isClass {
		sym.kind = variable
	}
	if last := len(name.Qualifier) - 1; sym.kind != unknown && (last < 0 || name.Qualifier[last].Ident != name.Ident) {
		p.declare(name.Ident, sym)
	}
	return name
}

// static-assert: static_assert ( condition (, string-literal)? ) ;
func (p *parser) staticAssert() *StaticAssert {
	s := &StaticAssert{At: At{p.next().Pos}}
	p.enclosed(token.LParen, token.RParen, func() {
		if s.Cond = p.conditional(); p.accept(token.Comma) {
			s.Message = p.text()
		}
	})
	p.semicolon("static_assert")
	return s
}

// pragma obeys #pragma pack, and passes over a #pragma unroll that has no loop.
func (p *parser) pragma() {
	isPack := p.next().Kind == token.PragmaPack
	for ; !p.accept(token.PragmaEnd) && !p.at(token.EOF); p.next() {
		top := len(p.packs) - 1
		switch {
		case !isPack:
		case p.atWord("push"):
			p.packs = append(p.packs, p.packs[top])
		case p.atWord("pop"):
			p.packs = p.packs[:max(top, 1)]
		case p.at(token.Number):
			n, _ := token.ParseNumber(p.tok.Text)
			p.packs[top] = int(min(n.Int, 16))
		case p.at(token.LParen) && p.peek(1) == token.RParen:
			p.packs[top] = 0
		}
	}
}
