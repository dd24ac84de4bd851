package emu

import (
	"math"
	"math/bits"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// laneLoop names a loop over all lanes that has a common operation written into
// it. Each gives what package arith does, which serves for all the others.
type laneLoop uint8

const (
	noLoop laneLoop = iota
	loopAdd
	loopSub
	loopMul
	loopAnd
	loopOr
	loopXor
	loopShl
	loopShrU
	loopShrS32
	loopIndex
	loopIndexS32
	loopEq
	loopNe
	loopLtU
	loopLeU
	loopLtS32
	loopLeS32
	loopSelect
	loopSext
	loopResize
	loopFAdd32
	loopFSub32
	loopFMul32
	loopFMA32
	loopFLt32
	loopFLe32
	loopFloatOfS32
	loopFloatOfU32
)

// These give the loop of an operation on any type, and on 32 bits alone.
var (
	loopsOfAnyType = map[ir.Op]laneLoop{
		ir.OpAdd: loopAdd, ir.OpSub: loopSub, ir.OpMul: loopMul, ir.OpAnd: loopAnd, ir.OpOr: loopOr, ir.OpXor: loopXor,
		ir.OpShl: loopShl, ir.OpShrU: loopShrU, ir.OpEq: loopEq, ir.OpNe: loopNe, ir.OpLtU: loopLtU, ir.OpLeU: loopLeU,
		ir.OpIndex: loopIndex, ir.OpSelect: loopSelect,
		ir.OpSext: loopSext, ir.OpZext: loopResize, ir.OpTrunc: loopResize, ir.OpBitcast: loopResize,
	}
	loopsOfWords = map[ir.Op]laneLoop{
		ir.OpShrS: loopShrS32, ir.OpLtS: loopLtS32, ir.OpLeS: loopLeS32, ir.OpFLt: loopFLt32, ir.OpFLe: loopFLe32,
		ir.OpFAdd: loopFAdd32, ir.OpFSub: loopFSub32, ir.OpFMul: loopFMul32, ir.OpFMA: loopFMA32,
		ir.OpIntToFloatS: loopFloatOfS32, ir.OpIntToFloatU: loopFloatOfU32,
	}
)

func loopFor(v *ir.Value) laneLoop {
	switch {
	case v.Has(ir.Flush) || v.Rounding != ir.RoundNearest:
		return noLoop
	case v.Op == ir.OpIndex && v.Args[1].Type == ir.I32 && !v.Has(ir.Unsigned):
		return loopIndexS32
	case v.Args[0].Type.Bits() == 32 && v.Type.Bits() <= 32 && loopsOfWords[v.Op] != noLoop:
		return loopsOfWords[v.Op]
	}
	return loopsOfAnyType[v.Op]
}

// fewLanes is the most for which a call for each beats a loop over all.
const fewLanes = 6

// vector runs arithmetic whose result differs by lane.
func (in *instr) vector(regs []uint64, mask uint32) {
	switch d := in.result.in(regs); {
	case in.loop == noLoop || bits.OnesCount32(mask) <= fewLanes:
		a, b, c, compute := in.a, in.b, in.c, in.compute
		for ; mask != 0; mask &= mask - 1 {
			lane := trace.First(mask)
			d[lane] = compute(regs[a.of(lane)], regs[b.of(lane)], regs[c.of(lane)])
		}
	case in.masked && mask != trace.AllLanes:
		var all trace.Lanes
		in.allLanes(&all, regs)
		assign(regs, in.result, all[:], slot{spread: warpSize - 1}, mask)
	default:
		in.allLanes(d, regs)
	}
}

func (in *instr) allLanes(d *trace.Lanes, regs []uint64) {
	x, y, mask := in.a.in(regs), in.b.in(regs), in.Type.Mask()
	xs, ys := in.a.spread%warpSize, in.b.spread%warpSize
	each := func(f func(a, b uint64) uint64) {
		for lane := uint32(0); lane < warpSize-1; lane += 2 {
			d[lane], d[lane+1] = f(x[lane&xs], y[lane&ys]), f(x[(lane+1)&xs], y[(lane+1)&ys])
		}
	}
	switch scale := uint64(in.Imm); in.loop {
	case loopAdd:
		each(func(a, b uint64) uint64 { return (a + b) & mask })
	case loopSub:
		each(func(a, b uint64) uint64 { return (a - b) & mask })
	case loopMul:
		each(func(a, b uint64) uint64 { return a * b & mask })
	case loopAnd:
		each(func(a, b uint64) uint64 { return a & b })
	case loopOr:
		each(func(a, b uint64) uint64 { return a | b })
	case loopXor:
		each(func(a, b uint64) uint64 { return a ^ b })
	case loopShl:
		each(func(a, b uint64) uint64 { return a << b & mask })
	case loopShrU:
		each(func(a, b uint64) uint64 { return a >> b })
	case loopShrS32:
		each(func(a, b uint64) uint64 { return uint64(uint32(int32(a) >> b)) })
	case loopIndex:
		each(func(a, b uint64) uint64 { return a + b*scale })
	case loopIndexS32:
		each(func(a, b uint64) uint64 { return a + uint64(int32(b))*scale })
	case loopEq:
		each(func(a, b uint64) uint64 { return arith.Bit(a == b) })
	case loopNe:
		each(func(a, b uint64) uint64 { return arith.Bit(a != b) })
	case loopLtU:
		each(func(a, b uint64) uint64 { return arith.Bit(a < b) })
	case loopLeU:
		each(func(a, b uint64) uint64 { return arith.Bit(a <= b) })
	case loopLtS32:
		each(func(a, b uint64) uint64 { return arith.Bit(int32(a) < int32(b)) })
	case loopLeS32:
		each(func(a, b uint64) uint64 { return arith.Bit(int32(a) <= int32(b)) })
	case loopSext:
		each(func(a, _ uint64) uint64 { return uint64(int32(a)) })
	case loopResize:
		each(func(a, _ uint64) uint64 { return a & mask })
	case loopFAdd32:
		each(func(a, b uint64) uint64 { return arith.Bits32(arith.F32(a) + arith.F32(b)) })
	case loopFSub32:
		each(func(a, b uint64) uint64 { return arith.Bits32(arith.F32(a) - arith.F32(b)) })
	case loopFMul32:
		each(func(a, b uint64) uint64 { return arith.Bits32(arith.F32(a) * arith.F32(b)) })
	case loopFLt32:
		each(func(a, b uint64) uint64 { return arith.Bit(arith.F32(a) < arith.F32(b)) })
	case loopFLe32:
		each(func(a, b uint64) uint64 { return arith.Bit(arith.F32(a) <= arith.F32(b)) })
	case loopFloatOfS32:
		each(func(a, _ uint64) uint64 { return arith.Bits32(float32(int32(a))) })
	case loopFloatOfU32:
		each(func(a, _ uint64) uint64 { return arith.Bits32(float32(uint32(a))) })
	case loopSelect:
		z, zs := in.c.in(regs), in.c.spread%warpSize
		for lane := range uint32(warpSize) {
			first := -x[lane&xs]
			d[lane] = y[lane&ys]&first | z[lane&zs]&^first
		}
	case loopFMA32:
		z, zs := in.c.in(regs), in.c.spread%warpSize
		for lane := range uint32(warpSize) {
			a, b, c := x[lane&xs], y[lane&ys], z[lane&zs]
			if sum := float64(arith.F32(a))*float64(arith.F32(b)) + float64(arith.F32(c)); arith.Narrows(sum) {
				d[lane] = uint64(math.Float32bits(float32(sum)))
			} else {
				d[lane] = in.compute(a, b, c)
			}
		}
	}
}

// assign copies the lanes of mask from one slot to another.
func assign(to []uint64, target slot, from []uint64, source slot, mask uint32) {
	switch d, s := target.in(to), source.in(from); {
	case target.uniform():
		d[0] = from[source.of(trace.First(mask))]
	case mask == trace.AllLanes && source.uniform():
		broadcast(d, s[0])
	case mask == trace.AllLanes:
		*d = *s
	default:
		for ; mask != 0; mask &= mask - 1 {
			lane := uint32(bits.TrailingZeros32(mask)) % warpSize
			d[lane] = s[lane&source.spread]
		}
	}
}

func broadcast(lanes *trace.Lanes, value uint64) {
	for i := 0; i < warpSize-3; i += 4 {
		lanes[i], lanes[i+1], lanes[i+2], lanes[i+3] = value, value, value, value
	}
}

// holding returns the lanes of mask in which an I1 holds.
func holding(regs []uint64, condition slot, mask uint32) uint32 {
	if condition.uniform() {
		return mask & -uint32(regs[condition.at]&1)
	}
	var set uint32
	for _, bit := range condition.in(regs) {
		set = set>>1 | uint32(bit)<<(warpSize-1)
	}
	return set & mask
}

// workers returns the lanes that must act to give a slot its value.
func (s slot) workers(mask uint32) uint32 {
	if s.uniform() {
		return mask & -mask
	}
	return mask
}
