package ir

import (
	"math"

	"warpbook/engine/source"
)

// Type is the type of a value.
type Type uint8

// The types. Ptr is 64 bits wide.
const (
	Void Type = iota
	I1
	I32
	I64
	F32
	F64
	Ptr
)

var typeNames = []string{"void", "i1", "i32", "i64", "f32", "f64", "ptr"}

func (t Type) String() string { return typeNames[t] }

// Bits returns the width of the type.
func (t Type) Bits() int { return [...]int{0, 1, 32, 64, 32, 64, 64}[t] }

// Mask returns the bits of a uint64 that a value of the type occupies. The
// others are always zero.
func (t Type) Mask() uint64 { return 1<<t.Bits() - 1 }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// Value is an operation applied to arguments, and its result.
type Value struct {
	Operation
	ID   int32
	Args []*Value
	// Block is nil for a leaf: a constant, parameter, address or undef.
	Block *Block
	Pos   source.Pos
	// Var is the variable of an addr or of a check.
	Var *Var
	// Func is the function of a funcaddr or of a call.
	Func *Func
	// Holds is the user's variable that this value stands for, if any.
	Holds *Var
}

// NewValue returns a value that is not yet in a block.
func (f *Func) NewValue(op Operation, pos source.Pos, args ...*Value) *Value {
	f.values++
	return &Value{Operation: op, ID: f.values - 1, Args: args, Pos: pos}
}

type leafKey struct {
	Operation
	variable *Var
	function *Func
}

// leaf interns leaves, so that equal ones are identical. They must not be changed.
func (f *Func) leaf(key leafKey) *Value {
	v := f.leaves[key]
	if v == nil {
		v = f.NewValue(key.Operation, source.Pos{})
		v.Var, v.Func = key.variable, key.function
		if f.leaves == nil {
			f.leaves = map[leafKey]*Value{}
		}
		f.leaves[key] = v
	}
	return v
}

// Const returns the constant of type t with the given bits.
func (f *Func) Const(t Type, bits uint64) *Value {
	return f.leaf(leafKey{Operation: Operation{Op: OpConst, Type: t, Imm: int64(bits & t.Mask())}})
}

// Int returns an integer or pointer constant.
func (f *Func) Int(t Type, n int64) *Value { return f.Const(t, uint64(n)) }

// Bool returns an I1 constant.
func (f *Func) Bool(b bool) *Value {
	if b {
		return f.Const(I1, 1)
	}
	return f.Const(I1, 0)
}

// Float returns x rounded to a constant of type t.
func (f *Func) Float(t Type, x float64) *Value {
	if t == F32 {
		return f.Const(t, uint64(math.Float32bits(float32(x))))
	}
	return f.Const(t, math.Float64bits(x))
}

// Undef returns the arbitrary value of type t.
func (f *Func) Undef(t Type) *Value {
	return f.leaf(leafKey{Operation: Operation{Op: OpUndef, Type: t}})
}

// Addr returns the address of a variable.
func (f *Func) Addr(v *Var) *Value {
	return f.leaf(leafKey{Operation: Operation{Op: OpAddr, Type: Ptr}, variable: v})
}

// FuncAddr returns the address of a function.
func (f *Func) FuncAddr(target *Func) *Value {
	return f.leaf(leafKey{Operation: Operation{Op: OpFuncAddr, Type: Ptr}, function: target})
}

// IsLeaf reports whether v stands outside the blocks, and so dominates them all.
func (v *Value) IsLeaf() bool { return v.Op.Is(Leaf) }

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// Bits returns a constant's bits.
func (v *Value) Bits() uint64 { return uint64(v.Imm) }

// Int returns an integer constant, sign-extended from I32.
func (v *Value) Int() int64 {
	if v.Type == I32 {
		return int64(int32(v.Imm))
	}
	return v.Imm
}

// Float returns a floating constant.
func (v *Value) Float() float64 {
	if v.Type == F32 {
		return float64(math.Float32frombits(uint32(v.Imm)))
	}
	return math.Float64frombits(v.Bits())
}

// Base returns the pointer that v is reached from by indexing alone.
func (v *Value) Base() *Value {
	for v.Op == OpIndex {
		v = v.Args[0]
	}
	return v
}

// ConstantOffset returns the bytes that an OpIndex adds, given a constant index.
func (v *Value) ConstantOffset() int64 {
	if v.Has(Unsigned) {
		return v.Args[1].Imm * v.Imm
	}
	return v.Args[1].Int() * v.Imm
}

// LastOffset returns the greatest argument for which an OpCheckBounds holds. It is negative if there is none.
func (v *Value) LastOffset() int64 { return (v.Var.Size - int64(v.Size)) / max(v.Imm, 1) }

// ChecksSubscript reports whether an OpCheckBounds is of an array within another
// object. The access itself then remains, and is checked against the whole.
func (v *Value) ChecksSubscript() bool { return v.Imm != 0 }

// Removable reports whether v may be dropped when nothing uses its result.
// A load may too, but it must leave a check behind unless it is known to be right.
func (v *Value) Removable() bool { return !v.Op.Is(Reads | Writes | Effect | Ends) }

// Dangling is the address of a local variable whose function has returned, even once that is inlined.
const Dangling = 0x7effff << 40
