package emu

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// forms gives types of the result and the arguments, for each operation with a loop of its own.
func forms(op ir.Op) [][]ir.Type {
	const b, w, l, s, p = ir.I1, ir.I32, ir.I64, ir.F32, ir.Ptr
	switch op {
	case ir.OpShl, ir.OpShrU, ir.OpShrS:
		return [][]ir.Type{{w, w, w}, {l, l, w}}
	case ir.OpEq, ir.OpNe, ir.OpLtU, ir.OpLeU, ir.OpLtS, ir.OpLeS:
		return [][]ir.Type{{b, w, w}, {b, l, l}}
	case ir.OpFLt, ir.OpFLe:
		return [][]ir.Type{{b, s, s}}
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		return [][]ir.Type{{s, s, s}}
	case ir.OpFMA:
		return [][]ir.Type{{s, s, s, s}}
	case ir.OpIndex:
		return [][]ir.Type{{p, p, w}, {p, p, l}}
	case ir.OpSelect:
		return [][]ir.Type{{l, b, l, l}}
	case ir.OpSext, ir.OpZext:
		return [][]ir.Type{{l, w}}
	case ir.OpIntToFloatS, ir.OpIntToFloatU:
		return [][]ir.Type{{s, w}, {ir.F64, w}, {s, l}}
	case ir.OpTrunc:
		return [][]ir.Type{{w, l}}
	case ir.OpBitcast:
		return [][]ir.Type{{s, w}, {p, l}}
	}
	return [][]ir.Type{{w, w, w}, {l, l, l}}
}

func TestLoopsAgreeWithArith(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []uint64{0, 1, 5, 31, 32, 63, 64, 1 << 31, 1 << 63, math.MaxUint64, 0x7f800000, 0x3f800001, 0x00800000}
	// The square of this lies halfway between two floats, so a tiny addend decides an FMA.
	edges = append(edges, 0x3f800800)
	ops := slices.Concat(slices.Collect(maps.Keys(loopsOfAnyType)), slices.Collect(maps.Keys(loopsOfWords)))
	slices.Sort(ops)
	for _, op := range ops {
		for _, types := range forms(op) {
			v := &ir.Value{Operation: ir.Operation{Op: op, Type: types[0], Imm: 12}}
			for _, operand := range types[1:] {
				v.Args = append(v.Args, &ir.Value{Operation: ir.Operation{Type: operand}})
			}
			for range 200 {
				regs, args := make([]uint64, 4*warpSize), []slot{}
				for i, operand := range types[1:] {
					args = append(args, slot{uint32(i+1) * warpSize, random.Uint32N(2) * (warpSize - 1)})
					for lane := range warpSize {
						choices := [...]uint64{random.Uint64(), edges[random.IntN(len(edges))]}
						regs[args[i].of(lane)] = choices[random.IntN(2)] & operand.Mask()
					}
				}
				in := instr{Operation: v.Operation, Value: v, loop: loopFor(v), compute: arith.Of(v)}
				in.bind(slot{0, warpSize - 1}, args)
				in.vector(regs, trace.AllLanes)
				for lane, got := range regs[:warpSize] {
					a, b, c := regs[in.a.of(lane)], regs[in.b.of(lane)], regs[in.c.of(lane)]
					if want := in.compute(a, b, c); got != want {
						t.Fatalf("%v %v of %#x, %#x, %#x is %#x, want %#x", op, types, a, b, c, got, want)
					}
				}
			}
		}
	}
}
