package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/internal/back/opt"
	"warpbook/engine/internal/back/ptx"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

// Form is a stage of a kernel's code.
type Form string

// The forms that can be listed.
const (
	IR       Form = "ir"
	PTX      Form = "ptx"
	Assembly Form = "asm"
)

// Listing shows all the device code in one form.
func (p *Program) Listing(form Form) (source.Listing, error) { return p.listing(form, "") }

// Listing shows the kernel and its callees in one form.
func (k *Kernel) Listing(form Form) (source.Listing, error) { return k.program.listing(form, k.Symbol) }

// listing shows what the kernel with a symbol reaches, or everything for none.
func (p *Program) listing(form Form, symbol string) (out source.Listing, err error) {
	switch form {
	case IR:
		m, err := p.reoptimise(context.Background(), symbol, p.Options.optimiser())
		if err != nil {
			return nil, err
		}
		return m.Listing(), nil
	case PTX:
		code, err := p.ptx(symbol)
		return code.Listing, err
	case Assembly:
		for _, f := range reachable(p.device, symbol).Funcs {
			if code := p.code.Funcs[f]; code != nil {
				out = append(out, code.Listing()...)
			}
		}
		return out, nil
	default:
		return nil, fmt.Errorf("there is no form of code named %q, only %s, %s and %s", form, IR, PTX, Assembly)
	}
}

func reachable(m *ir.Module, symbol string) *ir.Module {
	if symbol == "" {
		return m
	}
	reach := m.Reach(m.Func(symbol))
	return &ir.Module{Funcs: reach.Funcs, Vars: reach.Vars}
}

// reoptimise repeats the optimiser's work. Keeping its stages from the first
// time would slow every build for the sake of the few that are looked into.
func (p *Program) reoptimise(ctx context.Context, symbol string, options opt.Options) (*ir.Module, error) {
	m := p.lowered.Clone()
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *ir.Func) bool { return symbol != "" && f.Kernel && f.Symbol != symbol })
	if _, err := optimise(ctx, m, options); err != nil {
		return nil, err
	}
	return reachable(m, symbol), nil
}

// allocationPass names the last stage of the IR, which is what runs.
const allocationPass = "allocate"

// Passes names the stages that IRAfter takes, in order.
func Passes() []string { return append(opt.Passes(), allocationPass) }

// IRAfter shows the kernel's IR as a pass left it.
func (k *Kernel) IRAfter(ctx context.Context, pass string) (out source.Listing, err error) {
	if pass == allocationPass {
		return reachable(k.program.device, k.Symbol).Listing(), nil
	}
	if !slices.Contains(Passes(), pass) {
		return nil, fmt.Errorf("there is no pass named %q, only %s", pass, strings.Join(Passes(), ", "))
	}
	options := k.program.Options.optimiser()
	options.After = func(finished string, f *ir.Func) {
		if finished == pass && f.Symbol == k.Symbol {
			out = f.Listing()
		}
	}
	if _, err = k.program.reoptimise(ctx, k.Symbol, options); err == nil && out == nil {
		err = fmt.Errorf("the pass %s does not run with %s", pass, k.Flags)
	}
	return out, err
}

// VirtualRegisters counts the registers of the kernel's PTX.
func (k *Kernel) VirtualRegisters() profile.VirtualRegisters {
	code, _ := k.program.ptx(k.Symbol) // A failure counts none here, and is reported by Listing.
	return code.Registers[k.Symbol]
}

// ptx leaves out the decisions that ptxas makes, which nvcc's PTX does not show either.
func (p *Program) ptx(symbol string) (code ptx.Code, err error) {
	ctx, options := context.Background(), p.Options.optimiser()
	options.Level = max(options.Level, opt.PTXOnly)
	m, err := p.reoptimise(ctx, symbol, options)
	if err != nil {
		return code, err
	}
	err = stage(ctx, "the PTX printer", func() error {
		code = ptx.Print(m, options.Capability)
		return nil
	})
	return code, err
}
