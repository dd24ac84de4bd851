package lint

import (
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// usage counts the references to a variable, and those of them that only write it.
type usage struct {
	references, writes int
	// keepsStatus marks a variable that takes a result such as an error code.
	keepsStatus bool
}

func (c *checker) unused() {
	uses := map[*tree.Var]*usage{}
	of := func(v *tree.Var) *usage {
		if uses[v] == nil {
			uses[v] = &usage{}
		}
		return uses[v]
	}
	each(c.fn.Body, func(x *tree.VarRef) { of(x.Var).references++ })
	each(c.fn.Body, func(s *tree.ExprStmt) {
		switch x := withoutConversions(s.X).(type) {
		case *tree.Assign:
			target := tree.Root(x.Target)
			u := of(target)
			if _, whole := x.Target.(*tree.VarRef); whole && !has[*tree.Call](x.Value) && !has[*tree.Assign](x.Value) && !has[*tree.Update](x.Value) {
				each(x.Value, func(ref *tree.VarRef) { // as in sum = sum + x
					if ref.Var == target {
						u.writes++
					}
				})
			}
			u.writes, u.keepsStatus = u.writes+1, u.keepsStatus || isStatus(x.Value)
		case *tree.Update:
			of(tree.Root(x.Target)).writes++
		}
	})
	each(c.fn.Body, func(b *tree.Block) {
		for _, s := range b.Stmts {
			if d, ok := s.(*tree.Decl); ok && len(c.warnings) < MaxWarnings && c.mayReport(d) {
				c.reportUnused(d.Var, of(d.Var), b)
			}
		}
	})
}

func (c *checker) mayReport(d *tree.Decl) bool {
	v := d.Var
	if v.Name == "" || v.MaybeUnused || v.Extern || v == c.fn.NamedResult || v.Type.IsReference() || v.Type.Quals.Has(types.Volatile) {
		return false
	}
	return d.Init == nil || !isStatus(d.Init) && !has[*tree.Construct](d.Init)
}

func (c *checker) reportUnused(v *tree.Var, u *usage, scope *tree.Block) {
	if u.references > u.writes || u.keepsStatus || u.writes == 0 && v.Mentioned {
		return
	}
	// The text may use it where the tree does not: under #if, if constexpr or a disabled assert.
	if c.spellings(v, scope.End) > u.writes {
		return
	}
	if u.writes == 0 {
		c.warnings.Warnf(diag.Unused, v.Pos, "'%s' is never used", v.Name)
		return
	}
	c.warnings.Warnf(diag.Unused, v.Pos, "'%s' is written but never read", v.Name).
		Helpf("the compiler will remove the work that goes into it; did you mean to store it somewhere?")
}

// spellings counts how often v's name stands between its declaration and end.
func (c *checker) spellings(v *tree.Var, end source.Pos) int {
	start, end := v.Pos, end.Use()
	if start.Use() != start { // a macro's variable is no business of its user's
		return len(start.File.Text)
	}
	if end.File != start.File || end.Offset <= start.Offset {
		return 0
	}
	offsets := c.words.in(start.File)[v.Name]
	first, _ := slices.BinarySearch(offsets, start.Offset+1)
	last, _ := slices.BinarySearch(offsets, end.Offset)
	return last - first
}

// wordIndex gives, for each file that has been asked about, where each word stands other than as a member.
type wordIndex map[*source.File]map[string][]int32

func (index wordIndex) in(file *source.File) map[string][]int32 {
	if index[file] == nil {
		words, lexer := map[string][]int32{}, token.NewLexer(file)
		for previous, t := token.EOF, lexer.Next(); t.Kind != token.EOF; previous, t = t.Kind, lexer.Next() {
			if t.Kind == token.Ident && previous != token.Dot && previous != token.Arrow {
				words[t.Text] = append(words[t.Text], t.Pos.Offset)
			}
		}
		index[file] = words
	}
	return index[file]
}

func withoutConversions(x tree.Expr) tree.Expr {
	if conversion, ok := x.(*tree.Convert); ok {
		return withoutConversions(conversion.X)
	}
	return x
}

// isStatus reports whether x is the result of a call that may well be made for its effects.
func isStatus(x tree.Expr) bool {
	call, ok := withoutConversions(x).(*tree.Call)
	if !ok || call.T.IsFloat() {
		return false
	}
	onlyComputes := call.Func != nil && call.Func.Pos.InSystemHeader() && call.Func.Space&tree.Device != 0 && len(call.Args) > 0 &&
		(call.T.IsInteger() || call.T.IsComposite()) && !slices.ContainsFunc(call.Args, func(arg tree.Expr) bool { return !arg.Type().IsArithmetic() })
	return !onlyComputes || strings.Contains(call.Func.Name.Ident, "sync")
}
