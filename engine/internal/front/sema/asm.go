package sema

import (
	"slices"
	"strings"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks the operands of inline PTX. Package lower/asm reads its text.

func (c *checker) asmStmt(s *syntax.Asm) {
	stmt := &tree.Asm{At: tree.At{Pos: s.Pos}, Text: s.Text}
	// An empty statement only keeps an object alive for a benchmark, and may name any.
	empty := strings.TrimSpace(s.Text) == ""
	for i, written := range slices.Concat(s.Outputs, s.Inputs) {
		op, isOutput := c.typed(c.expr(written.X)), i < len(s.Outputs)
		if empty && !op.x.Type().IsScalar() {
			continue
		}
		x, list := op.x, &stmt.Outputs
		if isOutput {
			c.checkAssignable(op)
			c.enforce(op.pos, rule{!strings.ContainsAny(written.Constraint, "=+"), `the constraint of an output starts with "=" or "+"`})
		} else {
			x, list = c.value(op), &stmt.Inputs
		}
		if !x.Type().IsScalar() {
			panic(c.errorf(op.pos, "an operand of inline PTX must be a number or a pointer, not '%v'", x.Type()))
		}
		if letter := strings.TrimLeft(written.Constraint, "=+&"); letter == "n" && !isOutput {
			x = constOf(op.pos, x.Type(), c.constantOf(x, `an "n" operand`).Bits)
		} else if !empty && !c.isHostCode() {
			c.checkConstraint(letter, x.Type(), op.pos)
		}
		*list = append(*list, tree.AsmOperand{Constraint: written.Constraint, X: x})
	}
	c.emit(stmt)
}

// checkConstraint wants the letter of the register that holds a t, or the number of an output.
func (c *checker) checkConstraint(letter string, t *types.Type, pos source.Pos) {
	letters := map[int64]string{2: "h", 4: "r", 8: "l"}
	if t.IsFloat() {
		letters = map[int64]string{4: "f", 8: "d"}
	}
	if want := letters[t.Size()]; letter != want && strings.Trim(letter, "0123456789") != "" {
		d := c.errorf(pos, "the constraint %q does not take '%v'", letter, t.Unqualified()).Helpf("cast it, or use a variable of 16, 32 or 64 bits")
		if want != "" {
			d.Helpf("write %q, or convert the operand", want)
		}
		panic(d)
	}
}
