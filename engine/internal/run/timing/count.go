package timing

import (
	"cmp"
	"math"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/profile"
)

// counts holds a launch's counters, in all and for each of its program's lines.
type counts struct {
	total profile.Counters
	lines []profile.Counters
	// warps holds how many times each of the program's blocks is issued.
	warps []int64
	// steps is how many the paths of all its warps would have.
	steps float64
	// traffic has an entry for each site, which is nil if that never ran.
	traffic []*trace.Traffic
}

// count turns a record into counters. The grid has scale times the blocks that ran.
func (p *program) count(t *trace.Launch, scale float64) *counts {
	c := &counts{warps: make([]int64, len(p.blocks)), lines: make([]profile.Counters, len(p.lines)), traffic: make([]*trace.Traffic, len(p.sites))}
	// A sample of an enormous grid could otherwise overflow.
	const most = 1 << 50
	scaled := func(n int64) int64 { return int64(math.Round(min(float64(n)*scale, most))) }
	for i, b := range p.blocks {
		// An instruction under a predicate is issued even for the lanes that it is off in.
		runs := t.Runs[cmp.Or(b.guard, b).ir]
		if runs.Warps == 0 {
			continue
		}
		warps, threads := scaled(runs.Warps), scaled(runs.Threads)
		c.warps[i] = warps
		for _, o := range p.ops[b.start:b.end] {
			c.lines[o.line].WarpInstructions += warps
			c.lines[o.line].ThreadInstructions += threads
		}
		c.steps += float64(scaled(t.Runs[b.ir].Warps)) * float64(b.steps)
		threads = scaled(t.Runs[b.ir].Threads)
		for _, f := range b.flops {
			c.lines[f.line].FP32Flops += f.single * threads
			c.lines[f.line].FP64Flops += f.double * threads
		}
	}
	for i, s := range p.sites {
		traffic, line := t.Traffic[s.value], &c.lines[s.line]
		// Nsight counts atomics apart from loads and stores.
		if c.traffic[i] = traffic; traffic == nil || s.value.Op.Is(ir.Atomic) {
			continue
		}
		line.GlobalLoadSectors += scaled(traffic.Reads[ir.Global].Sectors)
		line.GlobalStoreSectors += scaled(traffic.Writes[ir.Global].Sectors)
		line.LocalLoadSectors += scaled(traffic.Reads[ir.Local].Sectors)
		line.LocalStoreSectors += scaled(traffic.Writes[ir.Local].Sectors)
		line.SharedLoadWavefronts += scaled(traffic.Reads[ir.Shared].Transactions)
		line.SharedStoreWavefronts += scaled(traffic.Writes[ir.Shared].Transactions)
	}
	for i := range c.lines {
		add(&c.total, &c.lines[i])
	}
	return c
}

func add(sum, c *profile.Counters) {
	sum.WarpInstructions += c.WarpInstructions
	sum.ThreadInstructions += c.ThreadInstructions
	sum.GlobalLoadSectors += c.GlobalLoadSectors
	sum.GlobalStoreSectors += c.GlobalStoreSectors
	sum.LocalLoadSectors += c.LocalLoadSectors
	sum.LocalStoreSectors += c.LocalStoreSectors
	sum.SharedLoadWavefronts += c.SharedLoadWavefronts
	sum.SharedStoreWavefronts += c.SharedStoreWavefronts
	sum.FP32Flops += c.FP32Flops
	sum.FP64Flops += c.FP64Flops
}

func (b *block) countFlops(in *mir.Instr, line int32) {
	if in.Kind != mir.Compute || !in.Value.Type.IsFloat() || !in.Is(ir.Arithmetic) {
		return
	}
	// The longer sequences are nearly all fused multiply-adds.
	each := int64(2)
	switch in.Value.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		each = 1
	case ir.OpFNeg, ir.OpFAbs, ir.OpFMin, ir.OpFMax, ir.OpSelect, ir.OpBitcast:
		return
	}
	if len(b.flops) == 0 || b.flops[len(b.flops)-1].line != line {
		b.flops = append(b.flops, flops{line: line})
	}
	sum := &b.flops[len(b.flops)-1]
	for _, step := range in.Steps {
		switch step.Pipe {
		case mir.FP32:
			sum.single += each * int64(step.Count)
		case mir.FP64:
			sum.double += each * int64(step.Count)
		}
	}
}
