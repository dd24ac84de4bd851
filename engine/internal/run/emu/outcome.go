package emu

import (
	"fmt"
	"io"

	"warpbook/engine/diag"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/sanitize"
	"warpbook/engine/internal/run/trace"
)

// harvest is what a worker has found, for the launch to gather.
type harvest struct {
	sightings  []sighting
	lastOrigin *origin
	origins    map[unsetRead]*origin
	detourAt   map[*instr]*detour
	// leftUnset says that unset values have been copied to a buffer.
	leftUnset bool
	// spoiled holds, by buffer, where garbage has been stored, and spoilers where the first came from.
	spoiled  map[*memory.Region][]spoiled
	spoilers map[*memory.Region]*origin
	output   []printed
	// paths counts the recorded blocks, and touched holds the regions that they used, and whether they wrote.
	paths   int64
	touched map[*memory.Region]bool
	costs   map[*Routine][]int64
	// landings is by site.
	landings []landing
}

type sighting struct {
	finding  *diag.Finding
	by       sanitize.Thread
	withheld bool
}

// printed is text that one block printed.
type printed struct {
	block int64
	text  []byte
}

// gather takes what a worker has found, and reports whether that ends the recorded blocks, if they run ahead.
func (l *Launch) gather(w *Worker) (recorded bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.workers, l.stuck, l.epoch = l.workers-1, 0, l.epoch+1
	l.sightings, l.output = append(l.sightings, w.sightings...), append(l.output, w.output...)
	if l.gatherSpoiled(w); w.survey != nil {
		l.surveys = append(l.surveys, w.survey)
	}
	if l.record == nil {
		return false
	}
	w.counter.AddTo(l.record.Traffic)
	for number, runs := range w.Runs {
		if b := l.Blocks[number]; runs.Warps > 0 {
			l.record.Runs[b] = trace.Runs{Warps: l.record.Runs[b].Warps + runs.Warps, Threads: l.record.Runs[b].Threads + runs.Threads}
		}
	}
	for region, wrote := range w.touched {
		l.touched[region] = l.touched[region] || wrote
	}
	l.pathsEnded += w.paths
	return w.queue == &l.ahead && w.paths > 0 && l.pathsEnded == int64(len(l.Trace.Blocks))
}

// Outcome is what a launch did.
type Outcome struct {
	// Findings is in source order, with Fault last.
	Findings []*diag.Finding
	// Withheld holds those that wait in the buffers which the launch has spoiled.
	Withheld []*diag.Finding
	// Fault is the finding that aborted the launch, if any.
	Fault *diag.Finding
	// Reach is set if a survey was asked for.
	Reach *sanitize.Reach
	// Trace is set if it was asked for and the launch finished.
	Trace *trace.Launch
}

// Finish writes what the kernel printed, once all workers are closed. An error
// wraps that of the launch's context.
func (l *Launch) Finish(stdout io.Writer) (Outcome, error) {
	if stdout != nil {
		l.writeOutput(stdout)
	}
	var findings sanitize.Findings
	if l.watch != nil {
		l.watch.Finish(&findings, !l.Sample && !l.failed() && l.ctx.Err() == nil)
	}
	withheld := l.sortSightings(&findings)
	l.spoilBuffers(withheld)
	outcome := Outcome{Findings: findings.Sorted(), Withheld: withheld, Fault: l.fault.finding}
	if l.Survey {
		outcome.Reach = sanitize.Join(l.surveys)
	}
	switch {
	case outcome.Fault != nil:
		outcome.Findings = append(outcome.Findings, outcome.Fault)
	case l.ctx.Err() != nil:
		return outcome, fmt.Errorf("interrupted in the kernel %s%s: %w", l.Func.Name, l.interrupt, l.ctx.Err())
	case l.record != nil:
		l.unsetSampled()
		outcome.Trace = l.endPaths()
	}
	return outcome, nil
}
