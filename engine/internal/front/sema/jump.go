package sema

import (
	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks labels, switches and the statements that jump.

// flow is what surrounds the statement being checked.
type flow struct {
	inLoop   bool
	choice   *choice
	cleanups *pendingCleanup
}

// pendingCleanup is a link in the list of cleanups that leaving a point would run.
type pendingCleanup struct {
	outer *pendingCleanup
	pos   source.Pos
	// harmless marks a variable that is initialised but has no cleanup. In device code a switch may pass it, but no goto.
	harmless bool
}

// choice is a switch statement whose cases are being gathered.
type choice struct {
	*tree.Switch
	// tested is the type of the tag before it was promoted.
	tested   *types.Type
	cleanups *pendingCleanup
	seen     map[uint64]source.Pos
}

type label struct {
	tree.Label
	cleanups *pendingCleanup
}

type jump struct {
	pos      source.Pos
	label    *label
	cleanups *pendingCleanup
}

func (c *checker) switchStmt(s *syntax.Switch) {
	op := c.unwrapped(c.typed(c.tested(s.Cond)), intType)
	t := op.x.Type()
	if !t.Underlying().IsInteger() {
		panic(c.errorf(op.pos, "a switch needs an integer or an enumeration, not '%v'", t))
	}
	stmt := &tree.Switch{At: tree.At{Pos: s.Pos}, Tag: convertScalar(c.value(op), promoted(t.Underlying()))}
	outer := c.body.flow
	defer func() { c.body.flow = outer }()
	c.body.choice = &choice{stmt, t, outer.cleanups, map[uint64]source.Pos{}}
	stmt.Body = c.block(s.Body)
	c.emit(stmt)
}

func (c *checker) jumpStmt(s syntax.Stmt) {
	b, at := c.body, tree.At{Pos: s.Position()}
	switch s := s.(type) {
	case *syntax.Case:
		c.inBody(func() { c.caseLabel(s) })
		c.statement(s.Body)
	case *syntax.Labeled:
		l := b.labelNamed(s.Label)
		if l.In != nil {
			panic(c.redefinition(s.Label, s.Pos, l.Pos))
		}
		l.At, l.In, l.cleanups = at, b.block, b.cleanups
		c.emit(&l.Label)
		c.statement(s.Body)
	case *syntax.Goto:
		l := b.labelNamed(s.Label)
		b.gotos = append(b.gotos, jump{s.Pos, l, b.cleanups})
		c.emit(&tree.Goto{At: at, Label: &l.Label})
	case *syntax.Break:
		if !b.inLoop && b.choice == nil {
			panic(c.errorf(s.Pos, "'break' belongs inside a loop or a switch").Helpf("to end the thread or the function, use 'return'"))
		}
		c.emit(&tree.Break{At: at})
	case *syntax.Continue:
		if !b.inLoop {
			panic(c.errorf(s.Pos, "'continue' belongs inside a loop").Helpf("to end the thread or the function, use 'return'"))
		}
		c.emit(&tree.Continue{At: at})
	}
}

func (c *checker) caseLabel(s *syntax.Case) {
	const longestRange = 4096
	ch := c.body.choice
	if ch == nil {
		panic(c.errorf(s.Pos, "this label belongs inside a switch"))
	}
	if c.isHostCode() {
		c.checkJump(s.Pos, ch.cleanups, c.body.cleanups)
	} else {
		c.checkJump(s.Pos, ch.cleanups, c.body.cleanups.harmful())
	}
	target := &tree.Label{At: tree.At{Pos: s.Pos}, In: c.body.block}
	c.emit(target)
	if s.Value == nil {
		if ch.Default != nil {
			panic(c.errorf(s.Pos, "the switch already has a default").Notef(ch.Default.Pos, "it is here"))
		}
		ch.Default = target
		return
	}
	written := c.integerValue(s.Value, "the value of a case")
	if a, b := written.Type, ch.tested; !types.Similar(a, b) && (!isNumber(a) || !isNumber(b)) {
		panic(c.errorf(s.Value.Position(), "the switch tests '%v', but this case is '%v'", b.Unqualified(), a))
	}
	first := int64(written.Bits)
	last := first
	if s.Last != nil {
		if last = c.integerConstant(s.Last, "the value of a case"); uint64(last-first) > longestRange {
			panic(c.errorf(s.Pos, "a range of cases must ascend, and hold at most %d values", longestRange))
		}
	}
	for i := range last - first + 1 {
		value := constant.Normalize(uint64(first+i), ch.Tag.Type())
		if earlier, ok := ch.seen[value]; ok {
			panic(c.errorf(s.Pos, "the switch already has a case for %d", first+i).Notef(earlier, "it is here"))
		}
		ch.seen[value], ch.Cases = s.Pos, append(ch.Cases, tree.Case{Value: value, Label: target})
	}
}

func (b *body) labelNamed(ident string) *label {
	if b.labels == nil {
		b.labels = map[string]*label{}
	}
	if b.labels[ident] == nil {
		b.labels[ident] = &label{Label: tree.Label{Name: ident}}
	}
	return b.labels[ident]
}

func (p *pendingCleanup) harmful() *pendingCleanup {
	for p != nil && p.harmless {
		p = p.outer
	}
	return p
}

// checkJump refuses a jump into the scope of an object that would not have been made [stmt.dcl].
func (c *checker) checkJump(pos source.Pos, from, to *pendingCleanup) {
	for ; from != to; from = from.outer {
		if from == nil {
			panic(c.errorf(pos, "this jump skips the initialisation of an object").Notef(to.pos, "it is declared here").
				Helpf("put braces around the object and its uses"))
		}
	}
}

func (c *checker) resolveJumps() {
	for _, j := range c.body.gotos {
		if j.label.In == nil {
			panic(c.errorf(j.pos, "this function has no label '%s'", j.label.Name))
		}
		c.checkJump(j.pos, j.cleanups, j.label.cleanups)
	}
}
