package syntax

import (
	"slices"
	"strings"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
)

var (
	specifierFlags = [256]Flags{
		token.Typedef: Typedef, token.Static: Static, token.Extern: Extern, token.Inline: Inline,
		token.Constexpr: Constexpr, token.Virtual: Virtual, token.Explicit: Explicit, token.Friend: Friend,
		token.Mutable: Mutable, token.ThreadLocal: ThreadLocal,
		token.Kernel: Kernel, token.Device: Device, token.Host: Host, token.Shared: Shared,
		token.Constant: Constant, token.Managed: Managed, token.ForceInline: ForceInline,
		token.NoInline: NoInline, token.GridConstant: GridConstant,
	}
	qualifiers = [256]types.Quals{
		token.Const: types.Const, token.Volatile: types.Volatile, token.Restrict: types.Restrict,
		token.GlobalSpace: types.GlobalSpace, token.LocalSpace: types.LocalSpace, token.ConstantSpace: types.ConstantSpace,
	}
	attributeFlags = map[string]Flags{
		"always_inline": ForceInline, "noinline": NoInline,
		"global": Kernel, "device": Device, "host": Host, "shared": Shared, "constant": Constant, "managed": Managed,
	}
	attributeKeywords = [256]string{
		token.Alignas: "aligned", token.Align: "aligned", token.LaunchBounds: "launch_bounds",
		token.MaxNReg: "maxnreg", token.ClusterDims: "cluster_dims",
	}
	attributesWithArguments = map[string]bool{
		"aligned": true, "launch_bounds": true, "maxnreg": true, "cluster_dims": true, "deprecated": true,
		"ext_vector_type": true, "vector_size": true, "reqd_work_group_size": true, "opencl_unroll_hint": true,
	}
)

// storageClasses exclude each other.
const storageClasses = Typedef | Static | Extern | Mutable

// String spells the first of the flags.
func (f Flags) String() string { return token.Kind(slices.Index(specifierFlags[:], f&-f)).String() }

// isSpecifier reports whether k can start a declaration but no expression.
func isSpecifier(k token.Kind) bool {
	switch k {
	case token.Struct, token.Class, token.Union, token.Enum, token.Auto, token.Typeof, token.Register, token.PrivateSpace:
		return true
	}
	return specifierFlags[k] != 0 || qualifiers[k] != 0
}

// modifier parses one specifier that does not name a type.
func (p *parser) modifier(s *Specifiers, quals *types.Quals) bool {
	k := p.tok.Kind
	if p.atAttribute() {
		p.attributes(&s.Attrs, &s.Flags)
		return true
	}
	if p.acceptNewer("consteval") { // it never runs, so it belongs to no side
		s.Flags |= Constexpr | Host | Device
		return true
	}
	if p.acceptNewer("constinit") {
		return true
	}
	if specifierFlags[k] == 0 && qualifiers[k] == 0 && k != token.Register && k != token.PrivateSpace && k != token.Extension {
		return false
	}
	if flag := specifierFlags[k]; flag&storageClasses != 0 && s.Flags&storageClasses != 0 {
		panic(p.errorf(p.tok.Pos, "'%v' cannot follow '%v'", k, s.Flags&storageClasses))
	}
	s.Flags |= specifierFlags[k]
	*quals |= qualifiers[k]
	p.next()
	return true
}

// specifiers parses a decl-specifier-seq, which may lack a type. Only one that starts a declaration can lead to a constructor.
func (p *parser) specifiers(startsDeclaration bool) Specifiers {
	s := Specifiers{At: p.here()}
	for {
		builtin, _ := s.Type.(*Builtin)
		switch {
		case p.modifier(&s, &s.Quals):
		case p.tok.Kind.IsFundamental() && (s.Type == nil || builtin != nil):
			s.Type = p.builtinWord(builtin)
		case s.Type != nil:
			if builtin != nil && builtin.Kind == 0 {
				builtin.Kind = token.Int
			}
			return s
		default:
			if s.Type = p.typeSpecifier(startsDeclaration); s.Type == nil {
				return s
			}
		}
	}
}

// typeSpecifiers parses specifiers that must include a type.
func (p *parser) typeSpecifiers() Specifiers {
	s := p.specifiers(false)
	if s.Type == nil {
		p.expected("a type")
	}
	return s
}

// builtinWord adds one word to a type such as "unsigned long long int".
func (p *parser) builtinWord(b *Builtin) *Builtin {
	if b == nil {
		b = &Builtin{At: p.here()}
	}
	switch k := p.tok.Kind; {
	case k == token.Signed && b.Unsigned, k == token.Unsigned && b.Signed:
		panic(p.errorf(p.tok.Pos, "a type cannot be both signed and unsigned"))
	case k == token.Signed:
		b.Signed = true
	case k == token.Unsigned:
		b.Unsigned = true
	case k == token.Long && b.Kind == token.Double, k == token.Double && b.Kind == token.Long && b.Longs == 1:
		b.Kind, b.Longs = token.Double, 1
	case k == token.Long && b.Longs < 2 && (b.Kind == 0 || b.Kind == token.Int || b.Kind == token.Long):
		b.Kind = token.Long
		b.Longs++
	case k == token.Int && (b.Kind == token.Long || b.Kind == token.Short):
	case b.Kind == 0, k == token.Short && b.Kind == token.Int:
		b.Kind = k
	default:
		panic(p.errorf(p.tok.Pos, "'%v' cannot follow '%v' in a type", k, b.Kind))
	}
	if (b.Signed || b.Unsigned) && (b.Kind == token.Float || b.Kind == token.Double || b.Kind == token.Void || b.Kind == token.Bool) {
		panic(p.errorf(p.tok.Pos, "'%v' cannot be signed or unsigned", b.Kind))
	}
	p.next()
	return b
}

// typeSpecifier parses any type specifier but a fundamental type, or returns nil.
func (p *parser) typeSpecifier(startsDeclaration bool) TypeSpec {
	at := p.here()
	switch k := p.tok.Kind; {
	case k == token.Struct, k == token.Class, k == token.Union:
		return p.class()
	case k == token.Enum:
		return p.enum()
	case k == token.Typeof:
		return p.decltype()
	case p.accept(token.Auto):
		return &Auto{At: at}
	case k == token.Decltype && p.peek(2) == token.Auto:
		p.next()
		p.enclosed(token.LParen, token.RParen, func() { p.next() })
		return &Auto{At: at, Decltype: true}
	case p.accept(token.Typename):
		return p.name(declaredName)
	case !p.atName():
		return nil
	}
	start := p.index
	n := p.name(declaredName)
	switch {
	case n.Kind == DecltypeName:
		return n.Decltype
	case p.at(token.Auto) && p.resolve(n).concept:
		return &Auto{At: At{p.next().Pos}, Concept: n}
	case n.Kind != Identifier, startsDeclaration && p.namesConstructor(n):
		p.seek(start)
		return nil
	}
	return n
}

// namesConstructor reports whether the name just passed starts a constructor's declarator.
func (p *parser) namesConstructor(n *Name) bool {
	if !p.at(token.LParen) || p.peek(1) == token.Star || p.peek(1) == token.Amp {
		return false
	}
	if last := len(n.Qualifier) - 1; last >= 0 {
		return n.Qualifier[last].Ident == n.Ident && p.qualifier(n).kind != namespace
	}
	return p.scope.home().className == n.Ident
}

func (p *parser) atAttribute() bool {
	k := p.tok.Kind
	return k == token.Attribute || k == token.Declspec || attributeKeywords[k] != "" ||
		k == token.LBracket && p.peek(1) == token.LBracket
}

// attributes parses attributes in every spelling. Those that are specifiers go to flags.
func (p *parser) attributes(list *Attributes, flags *Flags) {
	add := func() {
		a := p.attribute()
		*flags |= attributeFlags[a.Name]
		*list = append(*list, a)
	}
	for p.atAttribute() {
		switch k := p.tok.Kind; {
		case p.accept(token.Attribute):
			p.enclosed(token.LParen, token.RParen, func() { p.list(token.LParen, token.RParen, add) })
		case p.accept(token.Declspec):
			p.list(token.LParen, token.RParen, add)
		case k == token.LBracket:
			p.enclosed(token.LBracket, token.RBracket, func() { p.list(token.LBracket, token.RBracket, add) })
		default:
			add()
		}
	}
}

func (p *parser) skipAttributes() { p.attributes(new(Attributes), new(Flags)) }

// attribute: word (:: word)? ( arguments )?
func (p *parser) attribute() *Attribute {
	word := func() string {
		if !p.at(token.Ident) && !p.tok.Kind.IsKeyword() {
			p.expected("an attribute")
		}
		return strings.Trim(p.next().Text, "_")
	}
	keyword := attributeKeywords[p.tok.Kind]
	a := &Attribute{At: p.here(), Name: word()}
	if p.accept(token.ColonColon) {
		a.Name = strings.TrimPrefix(a.Name+"::"+word(), "gnu::")
	}
	if keyword != "" {
		a.Name = keyword
	} else if a.Name == "align" {
		a.Name = "aligned"
	}
	switch {
	case !p.at(token.LParen):
	case attributesWithArguments[a.Name] || strings.HasPrefix(a.Name, "warpbook::"):
		for _, arg := range p.templateArguments(token.LParen, token.RParen) {
			if arg.Type != nil {
				arg.Expr = &Sizeof{At: a.At, Op: token.Alignof, Type: arg.Type}
			}
			a.Args = append(a.Args, arg.Expr)
		}
	default:
		p.skipBrackets()
	}
	return a
}
