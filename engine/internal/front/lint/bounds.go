package lint

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// bounds warns of constant indices outside their arrays, in code that can run.
func (c *checker) bounds(root tree.Node) {
	addressed := map[tree.Expr]bool{}
	tree.Inspect(root, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.If:
			if holds, known := truth(n.Cond); known && holds {
				c.bounds(n.Then)
				return false
			} else if known {
				if n.Else != nil {
					c.bounds(n.Else)
				}
				return false
			}
		case *tree.Conditional:
			_, known := truth(n.Cond)
			return !known
		case *tree.Binary:
			_, known := truth(n.X)
			return n.Op < tree.LogicalAnd || !known
		case *tree.Switch:
			_, known := truth(n.Tag)
			return !known
		case *tree.Addr:
			addressed[n.X] = true
		case *tree.Index:
			addressed[n.X] = addressed[n]
			c.index(n, addressed[n])
		}
		return true
	})
}

func (c *checker) index(x *tree.Index, addressOnly bool) {
	constant, known := x.Index.(*tree.Const)
	array := x.X.Type()
	if !known || array.Kind != types.Array || array.Len <= 0 || x.Pos.InSystemHeader() {
		return
	}
	member, isField := x.X.(*tree.Member)
	i := int64(constant.Bits)
	// A pointer may stop one past the end, and an array of one may be C's variable-length last field.
	if 0 <= i && (i < array.Len || i == array.Len && addressOnly || isField && array.Len == 1) {
		return
	}
	v := tree.Root(x)
	name := "the array"
	if isField {
		name = "'" + member.Field.Name + "'"
	} else if _, whole := x.X.(*tree.VarRef); whole && v.Name != "" {
		name = "'" + v.Name + "'"
	}
	d := c.warnings.Warnf(diag.ArrayBounds, x.Pos, "index %d is outside %s, which has %d elements", i, name, array.Len).
		Helpf("its indices run from 0 to %d", array.Len-1)
	if v != nil && v.Name != "" {
		d.Notef(v.Pos, "'%s' is declared here", v.Name)
	}
}
