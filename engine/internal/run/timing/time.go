package timing

import (
	"cmp"

	"warpbook/devices"
	"warpbook/engine/internal/back/mir"
)

// tick is a moment or a span of modelled time. A moment that something waits for
// keeps the reason in its low bits, so the latest of several carries its own.
type tick int64

const (
	cycle      tick = 4096
	reasonBits tick = 15
	never      tick = 1 << 62
)

func ticks(cycles float64) tick { return tick(cycles * float64(cycle)) }

func (t tick) cycles() float64 { return float64(t) / float64(cycle) }

func (t tick) times(factor float64) tick { return tick(float64(t) * factor) }

func (t tick) because(reason stall) tick { return t&^reasonBits | tick(reason) }

func (t tick) reason() stall { return stall(t & reasonBits) }

// stall is a reason for a warp not to issue, as Nsight Compute tells them apart.
type stall uint8

const (
	selected stall = iota
	notSelected
	wait
	shortScoreboard
	longScoreboard
	mathThrottle
	memoryThrottle
	atBarrier
	atFence
	branchResolving
	noInstruction
	sleeping
	numStalls
)

var stallNames = [numStalls]string{
	"issuing", "not selected", "wait (arithmetic)", "short scoreboard (shared, special)", "long scoreboard (global, local)",
	"math pipe throttle", "memory throttle", "barrier", "memory fence", "branch resolving", "no instruction", "sleeping",
}

// A queue is a unit that serves requests in order.
type queue struct{ free, busy tick }

// take returns when work that arrives at a moment is finished.
func (q *queue) take(at, cost tick) tick {
	q.free = max(q.free, at) + cost
	q.busy += cost
	return q.free
}

// pipes gives, for one scheduler, the time between instructions and their latency.
type pipes struct {
	// crowded is the time that an op with three operands takes to issue.
	issue, crowded    tick
	lags              [numLags]tick
	interval, latency [mir.NumPipes]tick
}

// issueOf returns how long an op keeps its scheduler from issuing another.
func (p *pipes) issueOf(o *op) tick {
	if o.crowded {
		return p.crowded
	}
	return p.issue
}

// operandsOf returns when an op has its operands, given when each register is ready.
func (p *pipes) operandsOf(o *op, ready []tick) tick {
	return max(ready[o.uses[0]]+p.lags[o.lag], ready[o.uses[1]], ready[o.uses[2]])
}

func pipesOf(d *devices.Device) pipes {
	lanes, latency := &d.Timing.Lanes, &d.Timing.Latency
	interval := func(lanes float64) tick { return ticks(float64(devices.WarpSize*d.SchedulersPerSM) / lanes) }
	p := pipes{issue: interval(lanes.Issue)}
	p.crowded = p.issue + ticks(d.Timing.SM.ThirdReadCost)
	p.lags[forwarded], p.lags[tested] = ticks(latency.Forward)&^reasonBits, ticks(latency.Predicate-latency.Arithmetic)&^reasonBits
	set := func(pipe mir.Pipe, lanes, cycles float64) {
		p.interval[pipe], p.latency[pipe] = interval(lanes), ticks(cycles)
	}
	set(mir.ALU, lanes.ALU, latency.Arithmetic)
	set(mir.FP32, float64(d.FP32CoresPerSM), latency.Arithmetic)
	set(mir.Multiply, lanes.Multiply, latency.Arithmetic)
	set(mir.FP64, float64(cmp.Or(d.FP64CoresPerSM, d.FP32CoresPerSM)), latency.FP64)
	set(mir.Special, lanes.Special, latency.Special)
	set(mir.Memory, lanes.Memory, latency.Shared)
	set(mir.Constants, lanes.Memory, latency.Constant)
	set(mir.Scalar, lanes.ALU, latency.Arithmetic)
	set(mir.Control, lanes.ALU, latency.Arithmetic)
	return p
}
