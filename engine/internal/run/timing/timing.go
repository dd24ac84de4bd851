// Package timing models how long a launch would take on a real device.
//
// The executor counts the whole launch, and records the paths of a few blocks that
// stand for those of the busiest SM. From there:
//
//   - program, decode, operands and polish spell the kernel in the hardware's instructions;
//   - sample chooses the blocks, and builder, request and lines make a workload of them;
//   - arrays and atomics infer what the other SMs do to the same memory;
//   - sm and issue replay the workload on one SM, through memory, l2 and cache;
//   - estimate extends that over the remaining waves;
//   - count, explain, bottleneck and cause describe the result.
//
// Across launches, recall keeps replays and residents the contents of L2.
package timing

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/profile"
)

// Simulator models the work given to one machine, and remembers what that
// leaves in L2. The zero value has empty caches. It is not safe for concurrent use.
type Simulator struct {
	residents residents
	programs  map[*ir.Func]*program
	builder   builder
	sm        sm
}

// Flush empties the caches.
func (s *Simulator) Flush() { s.residents = nil }

// Launch is what is known of a launch before it runs. Its device is Kernel.Device.
type Launch struct {
	Kernel *profile.Kernel
	Func   *ir.Func
	// Code holds the machine code of Func and all that it calls.
	Code               map[*ir.Func]*mir.Func
	Grid, Block        [3]int
	DynamicSharedBytes int
	// Sample says that only the requested blocks will run.
	Sample bool
	// BypassL1 says that global loads are cached only in L2.
	BypassL1 bool
}

// Plan is a launch that is waiting for its trace.
type Plan struct {
	// Request says what the executor must record.
	Request trace.Request

	simulator *Simulator
	launch    Launch
	program   *program
	geometry
	// sampled lists the blocks that stand for one SM's.
	sampled []int64
	// These are set once the paths are known: their digest, and if need be their sample.
	key    uint64
	sample *sample
}

// Plan chooses what to record of a launch. The launch need not fit its device.
func (s *Simulator) Plan(l Launch) *Plan {
	p := &Plan{simulator: s, launch: l, program: s.program(&l), geometry: geometryOf(&l)}
	p.Request.Blocks = p.choose()
	p.Request.MaxSteps = p.maxSteps()
	if clock := p.program.clock; clock != nil {
		p.Request.Cycles = func(v *ir.Value) int64 { return clock[v] }
	}
	return p
}

func (s *Simulator) program(l *Launch) *program {
	if s.programs[l.Func] == nil {
		// A notebook builds kernels without end.
		const mostKept = 64
		if len(s.programs) == 0 || len(s.programs) == mostKept {
			s.programs = map[*ir.Func]*program{}
		}
		s.programs[l.Func] = decode(l)
	}
	return s.programs[l.Func]
}

// Begin does the part of Finish that needs only the paths and the footprint, and so
// can be done while the other blocks run. It may be left out.
func (p *Plan) Begin(t *trace.Launch) {
	if p.key = p.digestPaths(t); p.program.replays[p.key] == nil {
		p.replayCold(t)
	}
}

// prepared returns the sample of the launch, and builds its workload if that is yet to be done.
func (p *Plan) prepared(t *trace.Launch) *sample {
	if p.sample == nil {
		p.sample = p.prepare(t)
	}
	return p.sample
}

// replay runs the workload, where L2 lacks the given share of each array.
func (p *Plan) replay(missing []float64) {
	p.simulator.sm.replay(p.program, &p.geometry, &p.simulator.builder.workload, missing)
}

// replayCold replays the launch with empty caches, unless that has been done.
func (p *Plan) replayCold(t *trace.Launch) {
	if p.sample == nil {
		p.prepared(t)
		p.replay(slices.Repeat([]float64{1}, len(p.simulator.builder.arrays)))
	}
}

// Finish models the launch that t records, and releases its paths.
func (p *Plan) Finish(t *trace.Launch) *profile.Model {
	if p.key == 0 {
		p.Begin(t)
	}
	s, d := p.simulator, p.program.device
	counts := p.program.count(t, float64(p.blocks)/float64(t.Ran))
	known := p.recall(t, counts)
	model := known.model()

	// What outgrows L2 evicts the rest of itself before reaching it.
	kept := min(1, max(0, 1-(known.footprint/l2Bytes(d)-1)/l2Spread))
	missing := make([]float64, len(known.arrays))
	for i, a := range known.arrays {
		missing[i] = 1 - kept*s.residents.share(a)
	}
	model.WarmMicroseconds = model.Microseconds
	if known.dependsOnDRAM && slices.ContainsFunc(missing, func(share float64) bool { return share < 0.9 }) {
		if !slices.Equal(missing, known.missing) {
			sample := p.weigh(p.prepared(t), counts)
			p.replay(missing)
			known.missing, known.warmMicroseconds = missing, p.estimate(sample).microseconds
		}
		model.WarmMicroseconds = min(model.Microseconds, known.warmMicroseconds)
	}
	for _, a := range known.arrays {
		s.residents.add(a, d)
	}
	for _, b := range t.Blocks {
		b.Release()
	}
	return model
}
