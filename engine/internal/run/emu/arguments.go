package emu

import (
	"encoding/binary"
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// argument returns the value of a scalar argument.
func argument(arg []byte) uint64 {
	var word [8]byte
	copy(word[:], arg)
	return binary.LittleEndian.Uint64(word[:])
}

// SharedBytes returns the shared memory that a block needs, given a launch's
// dynamic bytes and its arguments. Absurd sizes stay absurd, without overflowing.
func (k *Kernel) SharedBytes(dynamic int, args [][]byte) int {
	const absurd = 1 << 40
	bytes := k.StaticSharedBytes + int64(min(uint64(dynamic), absurd))
	for i, arg := range args {
		if i < len(k.Func.Params) && k.Func.Params[i].Space == ir.Shared {
			bytes = ir.AlignUp(bytes, widestAccess) + int64(min(argument(arg), absurd))
		}
	}
	return int(bytes)
}

func (l *Launch) bindArguments() {
	l.SharedWindows = slices.Clone(l.shared)
	if n := len(l.shared); n > 0 && l.shared[n-1].Var.Dynamic {
		l.SharedWindows[n-1].Size = int64(l.DynamicSharedBytes)
	}
	l.SharedBytes = l.StaticSharedBytes + int64(l.DynamicSharedBytes)
	for i, p := range l.Func.Params {
		arg := l.Args[i]
		value := argument(arg)
		switch {
		case p.Aggregate():
			value = (memory.FirstParam + memory.ID(len(l.ParamWindows))).Base()
			v := &ir.Var{Name: p.Name, Space: ir.ParamSpace, CType: p.CType, Pos: p.Value.Pos}
			l.ParamWindows = append(l.ParamWindows, Window{v, int64(len(l.ParamBytes.Data)), int64(len(arg))})
			l.ParamBytes.Data = append(append(l.ParamBytes.Data, arg...), make([]byte, -len(arg)&(widestAccess-1))...)
		case p.Space == ir.Shared:
			window := Window{&ir.Var{Name: p.Name, Space: ir.Shared, Pos: p.Value.Pos}, ir.AlignUp(l.SharedBytes, widestAccess), int64(value)}
			value = (memory.FirstShared + memory.ID(len(l.SharedWindows))).Base()
			l.SharedWindows, l.SharedBytes = append(l.SharedWindows, window), window.Offset+window.Size
		case len(arg) > 0 && len(arg) < wordBytes && p.CType != nil && p.CType.Kind == ctype.Int:
			value = signExtend(value, int64(len(arg)))
		}
		l.Params = append(l.Params, value&p.Value.Type.Mask())
	}
	l.ParamBytes.Written(0, int64(len(l.ParamBytes.Data)))
	for _, window := range l.ParamWindows {
		if l.ParamBytes.AnyVouched() && window.Var.CType != nil {
			doubtNumbers(&l.ParamBytes, window.Offset, window.Var.CType)
		}
	}
}

// named yields the live regions that the launch's arguments point into, and those of its variables.
func (l *Launch) named(yield func(*memory.Region) bool) {
	for _, region := range l.globals {
		if region != nil && !yield(region) {
			return
		}
	}
	for _, arg := range l.Args {
		for word := range slices.Chunk(arg, slotBytes) {
			if region := l.Space.Find(argument(word)); region != nil && !region.Freed && !yield(region) {
				return
			}
		}
	}
}
