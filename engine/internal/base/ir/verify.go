package ir

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Verify checks the structure and types of every function. Dominance needs an
// analysis, and is checked there.
func (m *Module) Verify() error {
	for _, f := range m.Funcs {
		if err := f.Verify(); err != nil {
			return err
		}
	}
	return nil
}

// Verify checks the structure and types of f.
func (f *Func) Verify() error {
	if len(f.Blocks) > 0 && len(f.Blocks[0].Preds) > 0 {
		return fmt.Errorf("%s: the entry block has a predecessor", f.Name)
	}
	c := checker{f, make([]*Value, f.values), make([]*Block, f.blocks), map[*Var]bool{}}
	for _, local := range f.Locals {
		c.locals[local] = true
	}
	for _, b := range f.Blocks {
		c.listed[b.ID] = b
		for _, v := range b.Values {
			if v.Block != b || c.placed[v.ID] != nil {
				return fmt.Errorf("%s: %v is in the wrong block, or in two", f.Name, v.Op)
			}
			c.placed[v.ID] = v
		}
	}
	for i, b := range f.Blocks {
		if err := c.block(b); err != nil {
			return fmt.Errorf("%s: b%d: %w", f.Name, i, err)
		}
		for _, v := range b.Values {
			if err := c.value(v); err != nil {
				return fmt.Errorf("%s: b%d: %s: %w", f.Name, i, newPrinter(f).instruction(v), err)
			}
		}
	}
	return nil
}

type checker struct {
	*Func
	placed []*Value
	listed []*Block
	locals map[*Var]bool
}

func (c *checker) block(b *Block) error {
	last := b.Terminator()
	if last == nil {
		return errors.New("no terminator")
	}
	for _, v := range b.Values[len(b.Phis()) : len(b.Values)-1] {
		if v.Op == OpPhi || v.Op.Is(Ends|Leaf) {
			return fmt.Errorf("%v in the middle", v.Op)
		}
	}
	if want := map[Op]int{OpJump: 1, OpBranch: 2}[last.Op]; len(b.Succs) != want || want == 2 && b.Succs[0] == b.Succs[1] {
		return fmt.Errorf("%v needs %d different successors", last.Op, want)
	}
	for _, to := range b.Succs {
		if c.listed[to.ID] != to || !slices.Contains(to.Preds, b) {
			return errors.New("a successor does not know of its edge")
		}
	}
	for _, from := range b.Preds {
		if c.listed[from.ID] != from || !slices.Contains(from.Succs, b) {
			return errors.New("a predecessor does not know of its edge")
		}
	}
	return nil
}

func (c *checker) value(v *Value) error {
	for i, arg := range v.Args {
		switch {
		case arg.ID >= c.values || !c.owns(arg):
			return fmt.Errorf("argument %d is not in the function", i)
		case arg.Op == OpAddr && arg.Var.Space == Local && !c.locals[arg.Var]:
			return fmt.Errorf("argument %d is not in the frame", i)
		case (arg.Op == OpLoad && arg.Count > 1) != (v.Op == OpExtract):
			return errors.New("extract must be the only use of a vector load, and has no other")
		}
	}
	if !v.matches(ops[v.Op].signature) {
		return fmt.Errorf("types do not match %q", ops[v.Op].signature)
	}
	if v.Op.Is(Access) && (v.Size == 0 || v.Count == 0 || v.Align == 0) {
		return errors.New("an access needs a size, a count and an alignment")
	}
	if !c.wellFormed(v) {
		return errors.New("wrong arguments")
	}
	return nil
}

func (c *checker) owns(v *Value) bool {
	switch {
	case v.Op == OpParam:
		return int(v.Imm) < len(c.Params) && c.Params[v.Imm].Value == v
	case v.IsLeaf():
		return c.leaves[leafKey{v.Operation, v.Var, v.Func}] == v
	default:
		return c.placed[v.ID] == v
	}
}

// wellFormed checks what a signature cannot say.
func (c *checker) wellFormed(v *Value) bool {
	switch v.Op {
	case OpPhi:
		return len(v.Args) == len(v.Block.Preds)
	case OpStore:
		return len(v.Args) == 1+int(v.Count) && 8*int(v.Size) <= v.Args[1].Type.Bits()
	case OpLoad:
		return 8*int(v.Size) <= v.Type.Bits()
	case OpBitcast:
		return v.Type.Bits() == v.Args[0].Type.Bits()
	case OpZext:
		return v.Type.Bits() > v.Args[0].Type.Bits()
	case OpReturn:
		return len(v.Args) == 0 && c.Result == Void || len(v.Args) == 1 && v.Args[0].Type == c.Result
	case OpCall:
		return v.Func != nil && v.Type == v.Func.Result &&
			slices.EqualFunc(v.Args, v.Func.Params, func(arg *Value, p Param) bool { return arg.Type == p.Value.Type })
	case OpDeclare:
		return c.locals[v.Var]
	case OpCheckBounds, OpMaybeUnset:
		return v.Var != nil
	default:
		return true
	}
}

// admits gives the types that each letter of a signature stands for.
var admits = [128][]Type{
	'v': {Void}, 'b': {I1}, 'w': {I32}, 'l': {I64}, 's': {F32}, 'p': {Ptr},
	'f': {F32, F64}, 'F': {F32, F64}, 'n': {I1, I32, I64}, 'I': {I1, I32, I64},
	'x': {Void, I1, I32, I64, F32, F64, Ptr}, 'X': {I1, I32, I64, F32, F64, Ptr},
}

func (v *Value) matches(signature string) bool {
	bound := Void
	fits := func(letter byte, t Type) bool {
		if letter < 'a' {
			if bound != Void && bound != t {
				return false
			}
			bound = t
		}
		return slices.Contains(admits[letter], t)
	}
	letters, repeats := strings.CutSuffix(signature[2:], "*")
	if !fits(signature[0], v.Type) || len(v.Args) != len(letters) && (!repeats || len(v.Args) < len(letters)-1) {
		return false
	}
	for i, arg := range v.Args {
		if arg.Type == Void || !fits(letters[min(i, len(letters)-1)], arg.Type) {
			return false
		}
	}
	return true
}
