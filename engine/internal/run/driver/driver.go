// Package driver loads modules into emulated memory (driver.go), runs their kernels on all
// cores (launch.go) and runs host code (process.go), each on the tier that suits it (tier.go).
package driver

import (
	"bytes"
	"reflect"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/source"
)

// Options say how code is run.
type Options struct {
	// BoundsOnly leaves out the checks for races and unset values.
	BoundsOnly bool
	// Tier is "", "auto", "go", "avx2" or "avx512".
	Tier string
	// MaxThreads caps the cores in use, unless it is zero.
	MaxThreads int
	// Progress, if set, is called now and then during a long launch.
	Progress func(kernel string, doneBlocks, totalBlocks int64)
}

// Module is device code with its variables in memory. It serves one launch at a time.
type Module struct {
	IR    *ir.Module
	Space *memory.Space

	image   *emu.Image
	kernels map[*ir.Func]*kernel
}

// Load gives a module's variables their memory. A variable whose Symbol is in
// kept takes that region, as it is, if it is declared alike. The others are
// added to kept, unless that is nil, and what they replace there is freed.
func Load(space *memory.Space, code *ir.Module, kept map[string]*memory.Region) (*Module, error) {
	image := emu.NewImage(code)
	var fresh []*ir.Var
	for _, v := range code.Vars {
		if old := kept[v.Symbol]; old != nil && !old.Freed && declaredAlike(old.Var, v) {
			image.Variables[v.Symbol] = old
		} else if v.Space != ir.Shared {
			fresh = append(fresh, v)
		}
	}
	if err := define(space, image, fresh); err != nil {
		return nil, err
	}
	for _, v := range fresh {
		if old := kept[v.Symbol]; old != nil {
			space.Free(old, v.Pos)
		}
		if kept != nil {
			kept[v.Symbol] = image.Variables[v.Symbol]
		}
	}
	return &Module{IR: code, Space: space, image: image, kernels: map[*ir.Func]*kernel{}}, nil
}

// declaredAlike is false of a variable that holds addresses, which are good only in its own module.
func declaredAlike(a, b *ir.Var) bool {
	return kindOf(a) == kindOf(b) && a.Size == b.Size && a.ReadOnly == b.ReadOnly && bytes.Equal(a.Init, b.Init) &&
		len(a.Relocs)+len(b.Relocs) == 0 && reflect.DeepEqual(a.CType, b.CType)
}

func kindOf(v *ir.Var) memory.Kind {
	switch {
	case v.Managed:
		return memory.Managed
	case v.Space == ir.Constant:
		return memory.Constant
	}
	return memory.Device
}

// define adds variables to an image: all of them, or none.
func define(space *memory.Space, image *emu.Image, vars []*ir.Var) error {
	for i, v := range vars {
		kind := memory.Host
		if !image.Module.Host {
			kind = kindOf(v)
		}
		region, err := space.Define(kind, v)
		if err != nil {
			for _, made := range vars[:i] {
				space.Free(image.Variables[made.Symbol], source.Pos{})
			}
			return err
		}
		image.Variables[v.Symbol] = region
	}
	for _, v := range vars {
		for _, reloc := range v.Relocs {
			var address uint64
			if reloc.Func != nil {
				address = image.FuncAddress(reloc.Func)
			} else if target := image.Variables[reloc.Var.Symbol]; target != nil {
				address = target.Base()
			}
			memory.Put(image.Variables[v.Symbol].Contents().Data[reloc.Offset:], 8, address+uint64(reloc.Addend))
		}
	}
	return nil
}

// Variable returns the region of a __device__, __managed__ or __constant__ variable, or nil.
func (m *Module) Variable(symbol string) *memory.Region { return m.image.Variables[symbol] }
