package ir

import "warpbook/engine/source"

// Builder appends values to Block, at Pos.
type Builder struct {
	*Func
	Block *Block
	Pos   source.Pos
}

// Emit appends any operation.
func (b *Builder) Emit(op Operation, args ...*Value) *Value {
	return b.Block.Append(b.NewValue(op, b.Pos, args...))
}

// Op appends an operation that has no modifiers.
func (b *Builder) Op(op Op, result Type, args ...*Value) *Value {
	return b.Emit(Operation{Op: op, Type: result}, args...)
}

// Index returns pointer + index*scale.
func (b *Builder) Index(pointer, index *Value, scale int64) *Value {
	return b.Emit(Operation{Op: OpIndex, Type: Ptr, Imm: scale}, pointer, index)
}

// Offset returns pointer + bytes.
func (b *Builder) Offset(pointer *Value, bytes int64) *Value {
	if bytes == 0 {
		return pointer
	}
	return b.Index(pointer, b.Int(I64, bytes), 1)
}

// Load reads size bytes as a t.
func (b *Builder) Load(t Type, size int64, pointer *Value) *Value {
	return b.Emit(Scalar(OpLoad, t, size), pointer)
}

// Store writes the low size bytes of v.
func (b *Builder) Store(size int64, pointer, v *Value) *Value {
	return b.Emit(Scalar(OpStore, Void, size), pointer, v)
}

// Call calls a function.
func (b *Builder) Call(callee *Func, args ...*Value) *Value {
	call := b.Op(OpCall, callee.Result, args...)
	call.Func = callee
	return call
}

// Jump ends the block with an edge to another.
func (b *Builder) Jump(to *Block) {
	b.Op(OpJump, Void)
	b.Block.AddEdge(to)
}

// Branch ends the block with a choice between two others.
func (b *Builder) Branch(condition *Value, yes, no *Block) {
	if yes == no {
		b.Jump(yes)
		return
	}
	b.Op(OpBranch, Void, condition)
	b.Block.AddEdge(yes)
	b.Block.AddEdge(no)
}
