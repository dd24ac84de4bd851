package ir

import (
	"slices"
	"strconv"
	"strings"

	"warpbook/engine/ctype"
	"warpbook/engine/source"
)

// Parse reads a module's text form. Positions point into the text itself.
func Parse(text string) (module *Module, err error) {
	defer func() {
		if r := recover(); r != nil {
			failure, ok := r.(syntaxError)
			if !ok {
				panic(r)
			}
			module, err = nil, failure.error
		}
	}()
	p := &parser{module: &Module{}}
	file, offset := source.NewFile("ir", text), 0
	for i, text := range strings.Split(text, "\n") {
		p.pos = file.At(offset)
		offset += len(text) + 1
		if l := scanLine(i+1, text); l.peek() != "" {
			p.statement(l)
		}
	}
	for _, resolve := range p.later {
		resolve()
	}
	return p.module, p.module.Verify()
}

type parser struct {
	module *Module
	pos    source.Pos
	scope  *scope
	// later holds what must wait until every name is declared.
	later []func()
}

// A scope holds the names of one function.
type scope struct {
	*Func
	named  map[string]*Value
	labels map[string]*Block
	locals map[string]*Var
}

func (p *parser) statement(l *line) {
	switch {
	case l.accept("host"):
		p.module.Host = true
	case l.accept("var"):
		name := bare(l.next())
		space, _ := l.acceptName(spaceNames)
		p.module.Vars = append(p.module.Vars, p.variable(l, &Var{Name: name, Symbol: name, Space: Space(space)}))
	case l.peek() == "func" || l.peek() == "kernel":
		p.function(l)
	case p.scope == nil:
		l.failf("%q is outside a function", l.peek())
	case l.accept("}"):
		p.scope = nil
	case l.accept("local"):
		name := l.next()
		p.scope.locals[name] = p.variable(l, &Var{Name: bare(name), Space: Local})
		p.scope.Locals = append(p.scope.Locals, p.scope.locals[name])
	case len(l.words) > 1 && l.words[1] == ":":
		p.label(l)
	default:
		p.instruction(l)
	}
}

func (p *parser) variable(l *line, v *Var) *Var {
	v.Pos, v.Size = p.pos, l.nextInteger()
	l.expect("align")
	v.Align = l.nextInteger()
	for _, attribute := range v.attributes() {
		*attribute.set = l.accept(attribute.name)
	}
	if l.accept("=") {
		v.Init = []byte(bare("=" + l.next()))
	}
	p.later = append(p.later, func() {
		for l.accept("at") {
			r := Reloc{Offset: l.nextInteger()}
			r.Var, r.Func = p.symbol(l, l.next())
			r.Addend = l.nextInteger()
			v.Relocs = append(v.Relocs, r)
		}
		l.end()
	})
	return v
}

func (p *parser) symbol(l *line, word string) (*Var, *Func) {
	name := bare(word)
	if i := slices.IndexFunc(p.module.Vars, func(v *Var) bool { return v.Symbol == name }); i >= 0 {
		return p.module.Vars[i], nil
	}
	f := p.module.Func(name)
	if f == nil {
		l.failf("%s is not declared", word)
	}
	return nil, f
}

func (p *parser) function(l *line) {
	f := &Func{Kernel: l.next() == "kernel", Pos: p.pos}
	f.Symbol = bare(l.next())
	f.Name = f.Symbol
	s := &scope{f, map[string]*Value{}, map[string]*Block{}, map[string]*Var{}}
	l.expect("(")
	for !l.accept(")") {
		s.parameter(l)
	}
	result, _ := l.acceptName(typeNames)
	f.Result, f.System = Type(result), l.accept("system")
	if i, ok := l.acceptName([]string{"inline", "noinline"}); ok {
		f.Inline = InlineAlways + Inline(i)
	}
	if l.accept("bounds") {
		f.Bounds = LaunchBounds{int(l.nextInteger()), int(l.nextInteger()), int(l.nextInteger())}
	}
	if l.accept("{") {
		p.scope = s
	}
	l.end()
	p.module.Funcs = append(p.module.Funcs, f)
}

func (s *scope) parameter(l *line) {
	t := parseType(l)
	param := Param{Restrict: l.accept("restrict")}
	space, _ := l.acceptName(spaceNames)
	param.Space = Space(space)
	if l.accept("byvalue") {
		param.CType = &ctype.Type{Kind: ctype.Struct, Size: l.nextInteger()}
		l.expect("align")
		param.CType.Align = l.nextInteger()
	} else if s.Kernel {
		kinds := [...]ctype.Kind{I32: ctype.Int, I64: ctype.Int, F32: ctype.Float, F64: ctype.Float, Ptr: ctype.Pointer}
		size := int64(t.Bits() / 8)
		param.CType = &ctype.Type{Kind: kinds[t], Name: t.String(), Size: size, Align: size}
	}
	name := l.next()
	param.Name = bare(name)
	s.named[name] = s.AddParam(t, param)
}

func parseType(l *line) Type {
	t, ok := l.acceptName(typeNames)
	if !ok {
		l.failf("%q is not a type", l.peek())
	}
	return Type(t)
}

func (p *parser) label(l *line) {
	s, b := p.scope, p.scope.NewBlock()
	s.labels[l.next()] = b
	l.expect(":")
	if l.accept("loop") {
		b.Loop = &Loop{Pos: p.pos}
		if l.accept("unroll") {
			b.Loop.Unroll = int(l.nextInteger())
		}
	}
	if l.accept("from") {
		p.later = append(p.later, func() { b.Preds = s.blockList(l) })
	} else {
		l.end()
	}
}

func (s *scope) blockList(l *line) (blocks []*Block) {
	for l.peek() != "" {
		if s.labels[l.peek()] == nil {
			l.failf("there is no block %s", l.peek())
		}
		blocks = append(blocks, s.labels[l.next()])
	}
	return blocks
}

func (p *parser) instruction(l *line) {
	s, name, t := p.scope, "", Void
	if len(s.Blocks) == 0 {
		l.failf("expected a label")
	}
	if l.peek()[0] == '%' {
		name = l.next()
		l.expect("=")
		t = parseType(l)
	}
	op, err := ParseOperation(l.next())
	if err != nil {
		l.failf("%v", err)
	}
	op.Type = t
	v := s.Blocks[len(s.Blocks)-1].Append(s.NewValue(op, p.pos))
	if name != "" {
		s.named[name] = v
		if dot := strings.LastIndexByte(bare(name), '.'); dot > 0 {
			v.Holds = s.local("$" + bare(name)[:dot])
		}
	}
	p.later = append(p.later, func() { p.operands(l, s, v) })
}

// local returns a variable of the frame, or else one that has left memory.
func (s *scope) local(word string) *Var {
	if s.locals[word] == nil {
		s.locals[word] = &Var{Name: bare(word), Space: Local}
	}
	return s.locals[word]
}

func (p *parser) operands(l *line, s *scope, v *Value) {
	for l.peek() != "" {
		switch word := l.next(); {
		case word == "->":
			v.Block.Succs = s.blockList(l)
			for _, to := range v.Block.Succs {
				if !slices.Contains(to.Preds, v.Block) {
					to.Preds = append(to.Preds, v.Block)
				}
			}
		case word == "of":
			subject := p.operand(l, s, l.next())
			v.Var, v.Func = subject.Var, subject.Func
		case word[0] == '#':
			v.Imm = l.integer(word[1:])
		default:
			v.Args = append(v.Args, p.operand(l, s, word))
		}
	}
}

func (p *parser) operand(l *line, s *scope, word string) *Value {
	switch word[0] {
	case '%':
		if s.named[word] == nil {
			l.failf("%s is not defined", word)
		}
		return s.named[word]
	case '$':
		return s.Addr(s.local(word))
	case '@':
		v, f := p.symbol(l, word)
		if v == nil {
			return s.FuncAddr(f)
		}
		return s.Addr(v)
	}
	return s.constant(l, word)
}

func (s *scope) constant(l *line, word string) *Value {
	before, after, _ := strings.Cut(word, ".")
	if t := slices.Index(typeNames, after); t >= 0 {
		if before == "undef" {
			return s.Undef(Type(t))
		}
		if bits, err := strconv.ParseUint(before, 0, 64); err == nil {
			return s.Const(Type(t), bits)
		}
	}
	stem, suffix := word[:len(word)-1], word[len(word)-1]
	switch {
	case word == "true" || word == "false":
		return s.Bool(word == "true")
	case suffix == 'L':
		return s.Int(I64, l.integer(stem))
	case suffix == 'p':
		return s.Int(Ptr, l.integer(stem))
	case strings.HasPrefix(word, "0x") || !strings.ContainsAny(word, ".e"):
		return s.Int(I32, l.integer(word))
	}
	t := F64
	if suffix == 'f' {
		t, word = F32, stem
	}
	x, err := strconv.ParseFloat(word, t.Bits())
	if err != nil {
		l.failf("%q is not a constant", word)
	}
	return s.Float(t, x)
}
