// Package isel chooses the machine's instructions for a function of the IR.
//
// It gives distant uses of an index their own copies (remake.go), pairs the halves
// of a half2 (halves.go), covers the values that the program needs with patterns of
// the hardware (fold.go), decides which register file each result lives in
// (class.go), prices each operation (form.go, library.go), and copies the operands
// that an encoding has no room for (legalise.go).
//
// The result keeps the IR's order, and lists every value: what is folded, or only
// a check needs, is a ghost. Each phi becomes a register of its own, with moves in
// and out (phis.go) for the register allocator to coalesce.
package isel

import (
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/back/predicate"
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// Options describe the machine and the build.
type Options struct {
	Capability devices.Capability
	// Plain gives each operation its own instructions and ordinary registers, as -G does.
	Plain bool
	// CallRegisters says how many registers a call needs for its callee.
	CallRegisters func(call *ir.Value) int
}

// The generations at which the instruction set changes in ways that matter here.
const (
	kepler  devices.Capability = 30
	maxwell devices.Capability = 50
	pascal  devices.Capability = 60
	volta   devices.Capability = 70
	turing  devices.Capability = 75
	ga10x   devices.Capability = 86 // the second Ampere
	hopper  devices.Capability = 90
)

type selector struct {
	Options
	f          *mir.Func
	loops      *analysis.Forest
	uses       *analysis.UseLists
	uniformity *analysis.Uniformity
	guards     map[*ir.Value]predicate.Guard
	// carriers maps the low half of a half2 to the high half, whose register holds both, and carried maps back.
	carriers, carried map[*ir.Value]*ir.Value

	// These are indexed by value ID. A value that the machine computes has a tile.
	tiles []*tile
	bases []*ir.Var
	regs  []*mir.Reg
	// joins holds the register in which each phi's arguments meet.
	joins []*mir.Reg

	blocks   []*mir.Block // by the ID of the IR's block
	copies   map[copyKey]copyOf
	divisors map[copyKey]bool
	feeder   *feeder
}

// Select returns the machine code of f, in virtual registers.
func Select(f *ir.Func, options Options) *mir.Func {
	s := &selector{
		Options: options, f: &mir.Func{IR: f}, loops: analysis.Order(f),
		copies: map[copyKey]copyOf{}, divisors: map[copyKey]bool{},
	}
	if !s.Plain {
		if s.guards = predicate.Flatten(f, s.loops); s.guards != nil {
			s.loops = analysis.Order(f)
		}
		remake(f, s.loops)
	}
	s.analyse()
	if s.pairHalves(); s.unpackForPhis() {
		s.analyse()
	}
	s.cover()
	s.chooseRegisters()
	s.makeBlocks()
	s.feeder = newFeeder(s.f)
	for _, b := range s.f.Blocks {
		s.fill(b)
	}
	return s.f
}

func (s *selector) analyse() {
	s.uses, s.uniformity = analysis.Uses(s.f.IR), analysis.Uniform(s.f.IR, nil)
	s.findBases()
}

// tripsGuess is how many times a loop is taken to run.
const tripsGuess = 8

func (s *selector) makeBlocks() {
	s.blocks = make([]*mir.Block, s.f.IR.NumBlocks())
	for i, b := range s.f.IR.Blocks {
		s.blocks[b.ID] = &mir.Block{IR: b, Index: i, Weight: 1}
		s.f.Blocks = append(s.f.Blocks, s.blocks[b.ID])
	}
	for _, b := range s.f.Blocks {
		for range s.loops.Depth(b.IR) {
			b.Weight *= tripsGuess
		}
		for _, pred := range b.IR.Preds {
			b.Preds = append(b.Preds, s.blocks[pred.ID])
		}
		for _, succ := range b.IR.Succs {
			b.Succs = append(b.Succs, s.blocks[succ.ID])
		}
	}
}

func (s *selector) fill(b *mir.Block) {
	if b.Index == 0 && !s.f.IR.Kernel {
		for _, param := range s.f.IR.Params {
			if r := s.regs[param.Value.ID]; r != nil {
				b.Instrs = append(b.Instrs, &mir.Instr{Value: param.Value, Pos: s.f.IR.Pos, Defs: []mir.Operand{{Value: param.Value, Reg: r}}})
			}
		}
	}
	for _, v := range b.IR.Values {
		switch {
		case v.Op == ir.OpPhi:
			if join := s.joins[v.ID]; join != nil {
				b.Instrs = append(b.Instrs, mir.NewMove(s.regs[v.ID], mir.Operand{Value: v, Reg: join}, v.Pos))
			}
		case v.Op == ir.OpExtract && s.regs[v.ID] != nil:
			// The vector load defines it.
		case s.tiles[v.ID] == nil:
			b.Instrs = append(b.Instrs, &mir.Instr{Kind: mir.Ghost, Value: v, Pos: v.Pos, Guard: s.guards[v]})
		default:
			if v.Op.Is(ir.Ends) {
				s.feedPhis(b)
			}
			in := s.instruction(b, v)
			b.Instrs = append(b.Instrs, in)
		}
	}
}

func (s *selector) operand(v *ir.Value) mir.Operand { return mir.Operand{Value: v, Reg: s.regs[v.ID]} }

func (s *selector) instruction(b *mir.Block, v *ir.Value) *mir.Instr {
	in := &mir.Instr{Value: v, Pos: v.Pos}
	for _, input := range s.tiles[v.ID].inputs {
		in.Uses = append(in.Uses, s.operand(input))
	}
	if r := s.regs[v.ID]; r != nil {
		in.Defs = []mir.Operand{{Value: v, Reg: r}}
	} else if v.Op == ir.OpLoad {
		in.Defs = s.elements(v)
	}
	price := s.price(b, v)
	in.Form = price.Form
	for range price.scratch {
		in.Scratch = append(in.Scratch, s.f.NewReg(mir.General, 1))
	}
	s.legalise(b, in)
	if p := s.predicateOf(v); p != nil {
		in.Guard, in.Uses = s.guards[v], append(in.Uses, s.operand(p))
	}
	return in
}

// predicateOf returns the value whose register guards v, if any.
func (s *selector) predicateOf(v *ir.Value) *ir.Value {
	if guard, ok := s.guards[v]; ok {
		return s.through(uninverted(guard.Condition))
	}
	return nil
}

// elements returns the registers that a vector load fills, used or not.
func (s *selector) elements(load *ir.Value) []mir.Operand {
	uses, sharing := s.uses.Of(load), int64(1)
	if slices.ContainsFunc(uses, func(use analysis.Use) bool { return s.carried[use.User] != nil }) {
		sharing = 2
	}
	defs := make([]mir.Operand, int64(load.Count)/sharing)
	for _, use := range uses {
		if s.regs[use.User.ID] != nil {
			defs[use.User.Imm/sharing] = s.operand(use.User)
		}
	}
	for i, def := range defs {
		if def.Reg == nil {
			defs[i] = mir.Operand{Value: load, Reg: s.f.NewReg(mir.General, s.words(load))}
		}
	}
	return defs
}
