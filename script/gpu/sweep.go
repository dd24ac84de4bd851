package gpu

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/internal/spell"
	"warpbook/report"
	"warpbook/report/doc"
)

const (
	maxPoints = 10_000
	// sweepTolerance lets points round differently without being said to differ.
	sweepTolerance = 1e-4
)

// Axes gives the values of each axis of a sweep. A slice among them stands for
// its elements.
type Axes map[string][]any

// Values holds one value of each axis.
type Values map[string]string

// String returns the value of an axis as text.
func (v Values) String(axis string) string {
	value, ok := v[axis]
	if !ok {
		fail("the sweep has no axis %q; %s", axis, spell.Hint(axis, slices.Sorted(maps.Keys(v))))
	}
	return value
}

// Float returns the value of an axis that holds numbers.
func (v Values) Float(axis string) float64 {
	x, err := strconv.ParseFloat(v.String(axis), 64)
	if err != nil {
		fail("the axis %s is %q, which is not a number", axis, v[axis])
	}
	return x
}

// Int returns the value of an axis that holds integers.
func (v Values) Int(axis string) int {
	x := v.Float(axis)
	if x != math.Trunc(x) {
		fail("the axis %s is %s, which is not an integer", axis, v[axis])
	}
	return int(x)
}

// A Point is one combination of a sweep's axes.
type Point struct{ trial *trial }

// String returns the value of an axis as text.
func (p Point) String(axis string) string { return p.read(axis).String(axis) }

// Float returns the value of an axis that holds numbers.
func (p Point) Float(axis string) float64 { return p.read(axis).Float(axis) }

// Int returns the value of an axis that holds integers.
func (p Point) Int(axis string) int { return p.read(axis).Int(axis) }

func (p Point) read(axis string) Values {
	p.trial.read.Store(axis, true)
	return p.trial.values
}

// A trial gathers the launches at one point.
type trial struct {
	session *Session
	kernel  string
	variant variant
	values  Values
	read    *sync.Map // the axes that any point has been asked for
	result  report.SweepPoint
	outputs []output
	ran     bool
	// undo puts back the slices that launches have written.
	undo []func()
}

// A pointFailure ends a point, and not the sweep.
type pointFailure struct{ error }

// Launch runs the swept kernel as this point builds it. The times of several
// launches at one point add up.
func (p Point) Launch(grid, block any, args ...any) *Run {
	t, request := p.trial, newRequest(grid, block, args)
	var k *engine.Kernel
	t.mayFail(func() { k = t.session.kernelFor(t.kernel, t.variant, args) })
	t.result.Registers, t.result.SpillBytes, t.result.LocalBytes = k.Registers, k.SpillStoreBytes, k.StackFrameBytes
	var run *Run
	t.mayFail(func() {
		l, bound := t.session.start(k, request)
		defer bound.release()
		t.undo = append(t.undo, bound.saveSlices())
		bound.copyBack()
		run, t.outputs, t.ran = newRun(l), bound.outputs(), true
	})
	t.result.Microseconds += run.Microseconds
	t.result.Occupancy = run.Occupancy
	for _, f := range run.Findings {
		if !slices.Contains(t.result.Findings, string(f.Kind)) {
			t.result.Findings = append(t.result.Findings, string(f.Kind))
		}
	}
	t.session.showFindings(run.Findings)
	return run
}

// mayFail calls step. A failure to build or to launch belongs to the point; any
// other, such as a wrong argument, is the caller's mistake.
func (t *trial) mayFail(step func()) {
	err := Try(step)
	if finding, ok := errors.AsType[*diag.Finding](err); ok {
		check(pointFailure{errors.New(finding.Message)})
	}
	if _, ok := errors.AsType[*BuildError](err); ok {
		check(pointFailure{err})
	}
	check(err)
}

// combinations lists the points, with the last axis changing fastest.
func combinations(names []string, axes Axes) []Values {
	points := []Values{{}}
	for _, name := range names {
		var values []any
		for _, value := range axes[name] {
			if v := reflect.ValueOf(value); v.Kind() == reflect.Slice {
				values = append(values, partsOf(v.Slice(0, min(v.Len(), maxPoints+1)))...)
			} else {
				values = append(values, value)
			}
		}
		if n := len(points) * len(values); n == 0 {
			fail("the axis %s has no values", name)
		} else if n > maxPoints {
			fail("a sweep may have at most %d points", maxPoints)
		}
		var longer []Values
		for _, point := range points {
			for _, value := range values {
				next := maps.Clone(point)
				next[name] = fmt.Sprint(value)
				longer = append(longer, next)
			}
		}
		points = longer
	}
	return points
}

// settable lists the macros and template parameters of a kernel.
func (s *Session) settable(kernel string) []string {
	m := s.module(kernel)
	settable := slices.Clone(m.Program.Macros)
	for _, t := range m.Templates() {
		if t.Name == baseName(kernel) {
			settable = append(settable, t.Params...)
		}
	}
	for _, define := range m.Program.Options.Defines {
		settable = append(settable, strings.Split(define, "=")[0])
	}
	return settable
}

// variants works out the build at each point.
func (s *Session) variants(points []Values, settable []string) []variant {
	boards := map[string]*devices.Device{}
	list := make([]variant, len(points))
	for i, point := range points {
		v := variant{device: s.Device(), flags: point["flags"], overrides: map[string]string{}}
		if name, ok := point["device"]; ok {
			if boards[name] == nil {
				boards[name] = must(devices.Lookup(name))
			}
			v.device, v.forced = boards[name], true
		}
		if limit, ok := point["maxrregcount"]; ok {
			v.flags += " -maxrregcount=" + limit
		}
		applyFlags(&engine.Options{}, strings.Fields(v.flags))
		for axis, value := range point {
			if slices.Contains(settable, axis) {
				v.overrides[axis] = value
			}
		}
		list[i] = v
	}
	return list
}

// buildAhead builds variants in the background, until stop is called.
func (s *Session) buildAhead(kernel string, variants []variant) (stop func()) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(min(len(variants), maxBuilds/2)); i = next.Add(1) - 1 {
				_ = Try(func() { s.build(kernel, variants[i]) }) // its point reports a failure
			}
		})
	}
	return func() {
		next.Store(maxPoints)
		workers.Wait()
	}
}

// Sweep is the package's Sweep.
func (s *Session) Sweep(kernel string, axes Axes, launch func(Point)) *SweepResult {
	if len(axes) == 0 {
		fail("a sweep needs at least one axis")
	}
	result := &SweepResult{report.Sweep{Kernel: kernel, Axes: slices.Sorted(maps.Keys(axes)), Interrupted: true}}
	points := combinations(result.sweep.Axes, axes)
	settable := s.settable(kernel)
	variants := s.variants(points, settable)
	memory, progress := must(s.machine.Snapshot()), s.newMeter()
	defer s.buildAhead(kernel, variants)()
	defer func() { // also after an interrupt
		memory.Restore()
		if len(result.sweep.Points) == 0 {
			progress.finish(nil)
			return
		}
		s.mu.Lock()
		s.lastSweep = result
		s.mu.Unlock()
		progress.finish(result.sweep.Doc())
	}()

	var reference *trial
	var read sync.Map
	for i, values := range points {
		check(s.context().Err())
		progress.advance("sweep of "+kernel, int64(i), int64(len(points)))
		t := &trial{session: s, kernel: kernel, variant: variants[i], values: values, read: &read}
		for _, axis := range result.sweep.Axes {
			t.result.Values = append(t.result.Values, values[axis])
		}
		err := Try(func() { launch(Point{t}) })
		for _, undo := range slices.Backward(t.undo) {
			undo()
		}
		if failed, ok := errors.AsType[pointFailure](err); ok {
			t.result.Failure, t.result.Microseconds = failed.Error(), 0
		} else if wrong, ok := errors.AsType[wrongResult](err); ok {
			t.result.Failure, t.result.Microseconds = wrong.Error(), 0
		} else if check(err); !t.ran {
			t.result.Failure = "skipped: the function did not call p.Launch"
		} else if reference == nil {
			reference = t
		} else {
			t.result.Differs = len(disagreements(t.outputs, reference.outputs, sweepTolerance)) > 0
		}
		result.sweep.Points = append(result.sweep.Points, t.result)
		memory.Restore()
	}
	result.sweep.Interrupted = false
	if reference != nil {
		s.warnOfIdleAxes(result.sweep.Axes, append(settable, "device", "maxrregcount", "flags"), &read)
	}
	return result
}

// warnOfIdleAxes catches a mistyped axis, which would otherwise seem to make no difference.
func (s *Session) warnOfIdleAxes(axes, buildAxes []string, read *sync.Map) {
	for _, axis := range axes {
		if _, wasRead := read.Load(axis); !wasRead && !slices.Contains(buildAxes, axis) {
			s.output().Show(doc.Doc{doc.Line{doc.Caution.Of("warning"), doc.Plain.Of(fmt.Sprintf(
				": the function never reads the axis %s, and it does not change the build; %s", axis, spell.Hint(axis, buildAxes)))}})
		}
	}
}

// LastSweep is the package's LastSweep.
func (s *Session) LastSweep() *SweepResult {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastSweep
}
