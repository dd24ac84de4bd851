package lower

import (
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// An address knows only its variable or allocation, so an index that runs out of a row,
// or out of a member, needs a check of its own. Only an access or a reference gets
// one: a pointer such as &a[0][0] may go all over its variable.

// subscript is an index into an array that lies within another object.
type subscript struct {
	array tree.Expr
	index *ir.Value
}

// isInnerArray reports whether x is a row or a member whose length is meant as a bound.
// One of a single element may stand for the room that is allocated behind its struct.
func (f *function) isInnerArray(x tree.Expr) bool {
	if t := x.Type(); t.Kind != types.Array || t.Len <= 1 || t.Size() == 0 {
		return false
	}
	switch x := x.(type) {
	case *tree.Index:
		// a[0][i] is a common way to go through all the rows, unless a[1][i] is written beside it.
		return !tree.IsZero(x.Index) || f.numberedRows()[tree.Root(x)]
	case *tree.Member:
		return true
	}
	return false
}

// numberedRows returns the variables of which the function goes along a later row that it names by a constant.
func (f *function) numberedRows() map[*tree.Var]bool {
	if f.numbered == nil {
		f.numbered = map[*tree.Var]bool{}
		tree.Inspect(f.decl.Body, func(n tree.Node) bool {
			if x, ok := n.(*tree.Index); ok && !isConstant(x.Index) && tree.Root(x) != nil {
				if row, ok := x.X.(*tree.Index); ok && isConstant(row.Index) && !tree.IsZero(row.Index) {
					f.numbered[tree.Root(x)] = true
				}
			}
			return true
		})
	}
	return f.numbered
}

func isConstant(x tree.Expr) bool {
	_, ok := x.(*tree.Const)
	return ok
}

// accessed returns the place x, which is about to be read or written.
func (f *function) accessed(x tree.Expr) place {
	p := f.place(x)
	defer f.back(f.at(x))
	if f.System {
		return p
	}
	for _, s := range p.subscripts {
		t := s.array.Type()
		check := f.Emit(ir.Operation{Op: ir.OpCheckBounds, Size: 1, Count: 1, Align: 1, Imm: t.Elem.Size()}, s.index)
		name := spell(s.array)
		check.Var = &ir.Var{Name: name, Symbol: name, Size: t.Size(), CType: f.m.ctype(t)}
	}
	return p
}

// atomicAsReference returns the arguments of a call, with the &a[i][j] of an atomic bound as a reference, since only that element is meant.
func atomicAsReference(callee *tree.Func, args []tree.Expr) []tree.Expr {
	if !callee.Pos.InSystemHeader() || !strings.HasPrefix(callee.Name.Ident, "atomic") || len(args) == 0 {
		return args
	}
	address, ok := args[0].(*tree.Addr)
	if !ok {
		return args
	}
	bound := *address
	bound.T = types.ReferenceTo(address.X.Type(), types.LValueRef)
	return slices.Concat([]tree.Expr{&bound}, args[1:])
}

// spell names a place for a finding, as in "cells[...].near".
func spell(x tree.Expr) string {
	switch x := x.(type) {
	case *tree.VarRef:
		return x.Var.Name
	case *tree.Load:
		return spell(x.X)
	case *tree.Index:
		if c, ok := x.Index.(*tree.Const); ok {
			return fmt.Sprintf("%s[%d]", spell(x.X), int64(c.Bits))
		}
		return spell(x.X) + "[...]"
	case *tree.Member:
		if whole := spell(x.X); whole != "" {
			return whole + "." + x.Field.Name
		}
		return x.Field.Name
	}
	return ""
}
