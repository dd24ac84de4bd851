package tree

import "warpbook/engine/internal/front/types"

// This file answers the questions that more than one stage asks of a tree.

// Root returns the variable that the place x is, or is a field or element of. It is nil
// for a place that is reached through a pointer.
func Root(x Expr) *Var {
	for {
		switch part := x.(type) {
		case *VarRef:
			return part.Var
		case *Member:
			x = part.X
		case *View:
			x = part.X
		case *Index:
			x = part.X
		default:
			return nil
		}
	}
}

// IsZero reports whether x is a constant whose bits are all zero.
func IsZero(x Expr) bool {
	k, isConst := x.(*Const)
	_, isZero := x.(*Zero)
	return isZero || isConst && k.Bits == 0
}

// Escapes returns the local variable into which a pointer or reference is sure to point, or nil.
// A function that returns it returns a dangling one.
func Escapes(x Expr) *Var {
	switch x := x.(type) {
	case *Convert:
		if x.T.Kind == types.Pointer {
			return Escapes(x.X)
		}
	case *PointerAdd:
		return Escapes(x.X)
	case *Addr:
		if v := Root(x.X); v != nil && v.Storage == Automatic && v.Name != "" {
			return v
		}
	}
	return nil
}

// SlotBytes is the room that each value takes among the arguments that match "...".
const SlotBytes = 8

// Slots returns what the last argument of a variadic call points at: the values
// that match its "...". It returns nil if there are none.
func Slots(arg Expr) (list *Aggregate) {
	if address, ok := arg.(*Addr); ok {
		if temp, ok := address.X.(*Temp); ok {
			list, _ = temp.Init.(*Aggregate)
		}
	}
	return list
}

// Contains reports whether n, or any node inside it, is wanted. It asks in the order of Inspect, and stops at the first.
func Contains(n Node, wanted func(Node) bool) (found bool) {
	Inspect(n, func(n Node) bool {
		found = found || wanted(n)
		return !found
	})
	return found
}
