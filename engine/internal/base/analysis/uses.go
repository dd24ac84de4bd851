package analysis

import "warpbook/engine/internal/base/ir"

// Use is the argument User.Args[Index].
type Use struct {
	User  *ir.Value
	Index int
}

// Block returns where the argument is read: for a phi, at the end of a predecessor.
func (u Use) Block() *ir.Block {
	if u.User.Op == ir.OpPhi {
		return u.User.Block.Preds[u.Index]
	}
	return u.User.Block
}

// UseLists holds the uses of every value, leaves included.
type UseLists struct {
	start []int32
	uses  []Use
}

// Uses lists the uses of f's values.
func Uses(f *ir.Func) *UseLists {
	start := make([]int32, f.NumValues()+2)
	for v := range f.Values {
		for _, arg := range v.Args {
			start[arg.ID+2]++
		}
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	uses := make([]Use, start[len(start)-1])
	for v := range f.Values {
		for i, arg := range v.Args {
			uses[start[arg.ID+1]] = Use{v, i}
			start[arg.ID+1]++
		}
	}
	return &UseLists{start[:len(start)-1], uses}
}

// Of returns v's uses, in the order of the blocks. A value made since has none.
func (u *UseLists) Of(v *ir.Value) []Use {
	if int(v.ID)+1 >= len(u.start) {
		return nil
	}
	return u.uses[u.start[v.ID]:u.start[v.ID+1]:u.start[v.ID+1]]
}
