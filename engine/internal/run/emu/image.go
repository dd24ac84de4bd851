package emu

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// FuncSpacing is the distance between functions' addresses. It is even, as
// pointers to members need.
const FuncSpacing = 16

// Image gives an address to each function and variable of a module.
type Image struct {
	Module *ir.Module
	// Variables holds those outside frames and shared memory, by symbol.
	Variables map[string]*memory.Region

	code  memory.ID
	funcs map[string]int
}

// NewImage returns an image whose Variables the caller is to fill.
func NewImage(m *ir.Module) *Image {
	im := &Image{Module: m, Variables: map[string]*memory.Region{}, code: memory.DeviceCode, funcs: map[string]int{}}
	if m.Host {
		im.code = memory.HostCode
	}
	for i, f := range m.Funcs {
		im.funcs[f.Symbol] = i
	}
	return im
}

// FuncAddress returns the address of the module's function with f's symbol, or zero.
func (im *Image) FuncAddress(f *ir.Func) uint64 {
	i, ok := im.funcs[f.Symbol]
	if !ok {
		return 0
	}
	return im.code.Base() + uint64(i)*FuncSpacing
}

// Func returns the function at an address, or nil.
func (im *Image) Func(address uint64) *ir.Func {
	offset := address - im.code.Base()
	if offset%FuncSpacing != 0 || offset/FuncSpacing >= uint64(len(im.Module.Funcs)) {
		return nil
	}
	return im.Module.Funcs[offset/FuncSpacing]
}

// Leaf returns the bits of a leaf that is neither a parameter nor a local's address.
func (im *Image) Leaf(v *ir.Value) uint64 {
	switch v.Op {
	case ir.OpAddr:
		if r := im.Variables[v.Var.Symbol]; r != nil {
			return r.Base()
		}
		return 0
	case ir.OpFuncAddr:
		return im.FuncAddress(v.Func)
	case ir.OpUndef:
		return patternBits & v.Type.Mask()
	}
	return v.Bits()
}
