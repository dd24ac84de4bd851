package isel

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// findBases finds the pointers that only ever point into one shared, local or
// constant variable. The hardware keeps such a pointer in one register.
func (s *selector) findBases() {
	s.bases = make([]*ir.Var, s.f.IR.NumValues())
	wide := make([]bool, len(s.bases))
	for v := range s.f.IR.Values {
		if v.Op == ir.OpStore {
			// A pointer goes to memory whole.
			for _, stored := range v.Args[1:] {
				wide[stored.ID] = !stored.IsLeaf()
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for v := range s.f.IR.Values {
			if v.Type != ir.Ptr || wide[v.ID] {
				continue
			}
			base, ok := s.commonBase(v, wide)
			if !ok || base != s.bases[v.ID] {
				s.bases[v.ID], wide[v.ID], changed = base, !ok, true
			}
		}
	}
}

func (s *selector) commonBase(v *ir.Value, wide []bool) (base *ir.Var, ok bool) {
	if v.Op != ir.OpIndex && v.Op != ir.OpPhi && v.Op != ir.OpSelect && v.Op != ir.OpMaybeUnset {
		return nil, false
	}
	for _, arg := range v.Args {
		if arg.Op == ir.OpAddr && arg.Var.Space != ir.Global {
			s.bases[arg.ID] = arg.Var
		}
		found := s.bases[arg.ID]
		switch {
		case arg.Type != ir.Ptr:
		case wide[arg.ID], found == nil && arg.IsLeaf(), found != nil && base != nil && found != base:
			return nil, false
		case found != nil:
			base = found
		}
	}
	return base, true
}

func (s *selector) words(v *ir.Value) int {
	if s.bases[v.ID] != nil {
		return 1
	}
	return wordsOf(v.Type)
}

func wordsOf(t ir.Type) int { return max(t.Bits()/32, 1) }

func (s *selector) chooseRegisters() {
	uniform := s.findUniform()
	s.regs, s.joins = make([]*mir.Reg, len(s.tiles)), make([]*mir.Reg, len(s.tiles))
	choose := func(v *ir.Value) {
		if s.tiles[v.ID] == nil || v.Type == ir.Void || v.Op == ir.OpLoad && v.Count > 1 {
			return
		}
		class := mir.General
		if v.Type == ir.I1 {
			class = mir.Predicate
		} else if uniform[v.ID] {
			class = mir.Uniform
		}
		r := s.f.NewReg(class, s.words(v))
		s.regs[v.ID], r.Base, r.Alike = r, s.bases[v.ID], s.f.IR.Kernel && s.isAlike(v)
		if v.Op == ir.OpPhi {
			s.joins[v.ID] = s.f.Like(r, class)
		}
	}
	for _, param := range s.f.IR.Params {
		choose(param.Value)
	}
	for v := range s.f.IR.Values {
		choose(v)
	}
}

func (s *selector) isAlike(v *ir.Value) bool {
	return s.uniformity.Value(v) && s.uniformity.Converged(v.Block)
}

// scalarOps is what the uniform datapath can do.
var scalarOps = []ir.Op{
	ir.OpPhi, ir.OpBlockIdx, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor,
	ir.OpShl, ir.OpShrS, ir.OpShrU, ir.OpIndex, ir.OpSext, ir.OpZext, ir.OpTrunc,
}

// findUniform finds the values that a warp computes once, in uniform registers.
// ptxas uses those sparingly: for what is made from no ordinary register, and
// ends in a comparison, as a loop's counter does.
func (s *selector) findUniform() []bool {
	uniform := make([]bool, len(s.tiles))
	if s.Capability < turing || s.Plain || !s.f.IR.Kernel {
		return uniform
	}
	for v := range s.f.IR.Values {
		uniform[v.ID] = s.tiles[v.ID] != nil && slices.Contains(scalarOps, v.Op) && v.Type != ir.I1 && !v.Type.IsFloat() && s.isAlike(v)
	}
	s.demoteNeighbours(uniform)
	return uniform
}

// demoteNeighbours spreads the need for an ordinary register from each value to its
// users, and to its inputs unless it compares them.
func (s *selector) demoteNeighbours(uniform []bool) {
	var work []*ir.Value
	users := map[*ir.Value][]*ir.Value{}
	for v := range s.f.IR.Values {
		if uniform[v.ID] {
			for _, input := range s.tiles[v.ID].inputs {
				users[input] = append(users[input], v)
			}
		} else if s.tiles[v.ID] != nil {
			work = append(work, v)
		}
	}
	demote := func(values []*ir.Value) {
		for _, v := range values {
			if uniform[v.ID] {
				uniform[v.ID], work = false, append(work, v)
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		demote(users[v])
		inputs := s.tiles[v.ID].inputs
		if v.Type != ir.I1 || slices.ContainsFunc(inputs, func(input *ir.Value) bool { return input.IsConst() && input.Bits() != 0 }) {
			demote(inputs)
		}
	}
}
