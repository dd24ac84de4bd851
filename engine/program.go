package engine

import (
	"fmt"
	"strings"

	"warpbook/engine/internal/back"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

// Program is compiled code. It never changes, and may be used concurrently.
type Program struct {
	Options Options
	// Kernels is in source order.
	Kernels []*Kernel
	// Templates lists the kernel templates, which Options.Instantiate can name.
	Templates []Template
	// Macros lists the macros that the user's source defines or tests.
	Macros []string

	// lowered is the device code as the front end left it, from which listings
	// of earlier stages are made again when asked for.
	lowered      *ir.Module
	device, host *ir.Module
	code         *back.Code
	// instances maps each of Options.Instantiate, without spaces, to its symbol.
	instances map[string]string
}

// Template is a kernel template.
type Template struct {
	Name   string
	Params []string
	Pos    source.Pos
}

// Kernel is a compiled kernel.
type Kernel struct {
	*profile.Kernel
	program *Program
	entry   *ir.Func
}

func (p *Program) adopt(unit *front.Unit) {
	p.lowered, p.device, p.host, p.Macros = unit.Device, unit.Device.Clone(), unit.Host, unit.Macros
	for _, t := range unit.Templates {
		p.Templates = append(p.Templates, Template(t))
	}
	p.instances = map[string]string{}
	for i, symbol := range unit.Instances {
		p.instances[squeeze(p.Options.Instantiate[i])] = symbol
	}
}

func squeeze(name string) string { return strings.Join(strings.Fields(name), "") }

// HasMain reports whether the program can be run as a whole.
func (p *Program) HasMain() bool { return p.host != nil }

// Variables names the user's __device__ and __constant__ variables.
func (p *Program) Variables() (names []string) {
	for v := range p.variables {
		names = append(names, v.Name)
	}
	return names
}

func (p *Program) variables(yield func(*ir.Var) bool) {
	for _, v := range p.device.Vars {
		if v.IsUsers() && v.Space != ir.Shared && !yield(v) {
			return
		}
	}
}

// Kernel finds a kernel by its name, in which spaces do not matter, or by its symbol.
func (p *Program) Kernel(name string) (*Kernel, error) {
	wanted := squeeze(name)
	var found *Kernel
	var names, symbols []string
	for _, k := range p.Kernels {
		if k.Symbol == wanted || k.Symbol == p.instances[wanted] {
			return k, nil
		}
		if names = append(names, k.Name); squeeze(k.Name) == wanted {
			found, symbols = k, append(symbols, k.Symbol)
		}
	}
	switch {
	case len(symbols) > 1:
		return nil, fmt.Errorf("%s is overloaded; name one by its symbol: %s", name, strings.Join(symbols, ", "))
	case found != nil:
		return found, nil
	case names == nil:
		return nil, fmt.Errorf("there is no kernel named %s", name)
	default:
		return nil, fmt.Errorf("there is no kernel named %s, only %s", name, strings.Join(names, ", "))
	}
}
