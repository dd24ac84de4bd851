package syntax

import "warpbook/engine/internal/front/token"

// block: { statement* }
func (p *parser) block() *Block {
	b, outer := &Block{At: p.here()}, p.state
	p.enter()
	p.inBlock, p.deferred = true, nil
	p.enclosed(token.LBrace, token.RBrace, func() {
		for !p.at(token.RBrace) && !p.at(token.EOF) {
			b.Stmts = append(b.Stmts, p.statement())
		}
	})
	p.scope, p.inBlock, p.deferred = outer.scope, outer.inBlock, outer.deferred
	b.End = p.previous().Pos
	return b
}

func (p *parser) statement() Stmt {
	p.descend()
	defer func() { p.depth-- }()
	at := p.here()
	switch p.tok.Kind {
	case token.LBrace:
		return p.block()
	case token.Semicolon:
		return &Block{At: at, End: p.next().Pos}
	case token.If:
		return p.ifStatement()
	case token.Switch:
		p.next()
		p.enter()
		defer p.leave()
		s := &Switch{At: at}
		s.Init, s.Cond = p.selector()
		s.Body = p.substatement()
		return s
	case token.For, token.While, token.Do:
		return p.loop(nil)
	case token.PragmaUnroll:
		return p.unrolled()
	case token.Case, token.Default:
		return p.caseLabel()
	case token.Break, token.Continue, token.Return, token.Goto:
		return p.jump()
	case token.Try:
		p.next()
		return &Try{At: at, Body: p.block(), Handlers: p.handlers()}
	case token.Asm:
		return p.asm()
	case token.Else:
		panic(p.errorf(at.Pos, "this 'else' has no 'if'").
			help("put braces around several statements, and no ';' right after 'if (...)'"))
	case token.Using, token.StaticAssert, token.Namespace, token.Template, token.PragmaPack:
		if d := p.declaration(); d != nil {
			return &DeclStmt{at, d}
		}
		return &Block{At: at, End: at.Pos}
	}
	return p.unmarkedStatement()
}

// unmarkedStatement parses a statement that no keyword announces.
func (p *parser) unmarkedStatement() Stmt {
	at := p.here()
	if p.at(token.Ident) && p.peek(1) == token.Colon {
		label := p.next().Text
		p.next()
		return &Labeled{at, label, p.labeled()}
	}
	if start := p.index; p.atAttribute() {
		var attrs Attributes
		p.attributes(&attrs, new(Flags))
		if hint := attrs.Find("opencl_unroll_hint"); hint != nil && p.atLoop() {
			unroll := &Unroll{At: at}
			if len(hint.Args) > 0 {
				unroll.Count = hint.Args[0]
			}
			return p.loop(unroll)
		}
		if isType, _ := p.atType(); !isType {
			return p.statement()
		}
		p.seek(start)
	}
	c := p.clause()
	if c.Decl != nil {
		p.semicolon("the declaration")
	} else {
		p.semicolon("the statement")
	}
	return c.statement(at)
}

// clause parses a declaration or an expression, preferring the first [stmt.ambig].
func (p *parser) clause() (c Condition) {
	isType, ambiguous := p.atType()
	if isType && !ambiguous {
		return Condition{Decl: p.simpleDeclaration()}
	}
	if ambiguous && p.attempt(func() bool {
		c.Decl = p.simpleDeclaration()
		return p.at(token.Semicolon) || p.at(token.Colon) || p.at(token.RParen) && c.Decl.Declarators[0].Init != nil
	}) {
		return c
	}
	return Condition{X: p.expression()}
}

func (c Condition) statement(at At) Stmt {
	if c.Decl != nil {
		return &DeclStmt{at, c.Decl}
	}
	return &ExprStmt{at, c.X}
}

// condition checks that a clause can be tested.
func (p *parser) condition(c Condition) Condition {
	if d := c.Decl; d != nil && (len(d.Declarators) != 1 || d.Declarators[0].Init == nil || d.Declarators[0].Name == nil) {
		panic(p.errorf(d.Pos, "a declaration in a condition must give one variable its value"))
	}
	return c
}

func (p *parser) substatement() Stmt {
	p.enter()
	defer p.leave()
	return p.statement()
}

// labeled parses what follows a label, which may be nothing at the end of a block.
func (p *parser) labeled() Stmt {
	// An empty body keeps a long run of labels from nesting.
	if p.at(token.RBrace) || (p.at(token.Case) || p.at(token.Default)) && p.depth > maxDepth/8 {
		return &Block{At: p.here(), End: p.tok.Pos}
	}
	return p.statement()
}

// selector: ( (init-statement)? condition )
func (p *parser) selector() (init Stmt, cond Condition) {
	p.enclosed(token.LParen, token.RParen, func() {
		at := p.here()
		if cond = p.clause(); p.accept(token.Semicolon) {
			init, cond = cond.statement(at), p.clause()
		}
	})
	return init, p.condition(cond)
}

// if-statement: if constexpr? selector statement (else statement)?
func (p *parser) ifStatement() *If {
	s := &If{At: At{p.next().Pos}, Constexpr: p.accept(token.Constexpr)}
	p.enter()
	defer p.leave()
	s.Init, s.Cond = p.selector()
	if s.Then = p.substatement(); p.accept(token.Else) {
		s.Else = p.substatement()
	}
	return s
}

func (p *parser) atLoop() bool { return p.at(token.For) || p.at(token.While) || p.at(token.Do) }

func (p *parser) unrolled() Stmt {
	unroll := &Unroll{At: At{p.next().Pos}}
	if !p.at(token.PragmaEnd) {
		unroll.Count = p.conditional()
	}
	if p.expect(token.PragmaEnd); p.atLoop() {
		return p.loop(unroll)
	}
	return p.labeled()
}

func (p *parser) loop(unroll *Unroll) Stmt {
	p.enter()
	defer p.leave()
	at := p.here()
	switch p.next().Kind {
	case token.Do:
		s := &DoWhile{At: at, Unroll: unroll, Body: p.substatement()}
		p.expect(token.While)
		s.Cond = p.parenthesized()
		p.semicolon("do ... while (...)")
		return s
	case token.While:
		s := &For{At: at, Unroll: unroll}
		p.enclosed(token.LParen, token.RParen, func() { s.Cond = p.condition(p.clause()) })
		s.Body = p.substatement()
		return s
	}
	return p.forStatement(&For{At: at, Unroll: unroll})
}

// for-statement: for ( clause? ; clause? ; expression? ) statement | for ( declaration : range ) statement
func (p *parser) forStatement(s *For) Stmt {
	var ranged *RangeFor
	p.enclosed(token.LParen, token.RParen, func() {
		isRange := func(c Condition) bool {
			if c.Decl != nil && len(c.Decl.Declarators) == 1 && p.accept(token.Colon) {
				ranged = &RangeFor{At: s.At, Unroll: s.Unroll, Decl: c.Decl, Range: p.initializerClause()}
			}
			return ranged != nil
		}
		if at := p.here(); !p.at(token.Semicolon) {
			init := p.clause()
			if isRange(init) {
				return
			}
			s.Init = init.statement(at)
		}
		if p.expect(token.Semicolon); !p.at(token.Semicolon) {
			if s.Cond = p.clause(); isRange(s.Cond) {
				return
			}
			p.condition(s.Cond)
		}
		if p.expect(token.Semicolon); !p.at(token.RParen) {
			s.Post = p.expression()
		}
	})
	if s.Body = p.substatement(); ranged == nil {
		return s
	}
	if ranged.Body = s.Body; s.Init != nil {
		return &Block{At: s.At, Stmts: []Stmt{s.Init, ranged}}
	}
	return ranged
}

// case-label: (case constant (... constant)? | default) : statement
func (p *parser) caseLabel() *Case {
	c := &Case{At: p.here()}
	if p.next().Kind == token.Case {
		if c.Value = p.conditional(); p.accept(token.Ellipsis) {
			c.Last = p.conditional()
		}
	}
	p.expect(token.Colon)
	c.Body = p.labeled()
	return c
}

func (p *parser) jump() (s Stmt) {
	at, keyword := p.here(), p.next().Kind
	switch {
	case keyword == token.Break:
		s = &Break{at}
	case keyword == token.Continue:
		s = &Continue{at}
	case keyword == token.Goto:
		s = &Goto{at, p.expect(token.Ident).Text}
	case p.at(token.Semicolon), p.at(token.RBrace):
		s = &Return{At: at}
	case p.at(token.LBrace):
		s = &Return{at, p.initList()}
	default:
		s = &Return{at, p.expression()}
	}
	p.semicolon("the statement")
	return s
}

// handler: catch ( parameter | ... ) block
func (p *parser) handlers() (handlers []Handler) {
	for more := true; more; more = p.at(token.Catch) {
		h := Handler{At: At{p.expect(token.Catch).Pos}}
		p.enter()
		p.enclosed(token.LParen, token.RParen, func() {
			if !p.accept(token.Ellipsis) {
				h.Param = p.parameter()
			}
		})
		h.Body = p.block()
		p.leave()
		handlers = append(handlers, h)
	}
	return handlers
}

// asm-statement: asm volatile? ( text (: outputs (: inputs (: clobbers)?)?)? ) ;
func (p *parser) asm() *Asm {
	s := &Asm{At: At{p.next().Pos}}
	p.accept(token.Volatile) // neither it nor the clobbers matter, as each instruction keeps its own effects
	p.enclosed(token.LParen, token.RParen, func() {
		s.Text = p.text()
		for section := 0; p.at(token.Colon) || p.at(token.ColonColon); {
			section += len(p.next().Text)
			for ; p.at(token.StringLit); p.accept(token.Comma) { // nvcc does not need the commas
				switch text := p.text(); section {
				case 1:
					s.Outputs = append(s.Outputs, AsmOperand{text, p.parenthesized()})
				case 2:
					s.Inputs = append(s.Inputs, AsmOperand{text, p.parenthesized()})
				}
			}
		}
	})
	p.semicolon("the statement")
	return s
}
