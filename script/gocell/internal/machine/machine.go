// Package machine supports translated code while it runs, so that nothing it
// does can end the process.
//
//	machine.go    starts a cell and stops it, and call.go each call in it
//	turn.go       runs its goroutines one at a time
//	sync.go       their mutexes, and channel.go their channels
//	memory.go     asks before allocating
//	defer.go      defer and recover, and panic.go the values of panics
//	container.go  slices, maps and range, and builtin.go the other built-in functions
//
// A goroutine is stopped by runtime.Goexit, which runs deferred calls and which
// no recover can undo.
package machine

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxStackFrames bounds recursion, in frames of the interpreter itself, of
	// which a cell's call takes about ten. The stack is measured at every
	// stackCheckPeriod'th check.
	maxStackFrames   = 400_000
	stackCheckPeriod = 4096
	// frameBytes is what a frame is charged, when memory is the tighter bound.
	frameBytes = 4 << 10
	// gracePeriod is how long a stopped cell may take to unwind. One that is
	// in compiled code for longer is left behind.
	gracePeriod     = 120 * time.Millisecond
	maxCleanUpSteps = 200
	maxTrace        = 6
)

var errStackOverflow = errors.New("stack overflow: the recursion is too deep, and probably endless")

// Options configure a Machine.
type Options struct {
	// Files resolves the positions that running code reports.
	Files  *token.FileSet
	Stderr io.Writer
	// MemoryBytes bounds one allocation, and Admit may refuse a large one for the sake of what is already held.
	MemoryBytes int64
	Admit       func(bytes int64) error
}

// A Machine runs one notebook's cells.
type Machine struct {
	options Options

	epoch           atomic.Pointer[epoch]
	unadmittedBytes atomic.Int64
	checks          atomic.Uint32
	// statement is the position of the cell's outermost statement that is running.
	statement atomic.Int64

	mu    sync.Mutex
	trace []token.Position
	cell  context.Context // of the cell that is running, or nil
}

// New returns a Machine on which nothing runs.
func New(options Options) *Machine {
	m := &Machine{options: options}
	m.epoch.Store(m.newEpoch(1))
	return m
}

// A Panic is what stopped a running cell: a panic, a limit or an interrupt.
type Panic struct {
	// Cause is the error that was panicked with, or one that describes the
	// panic, or the context's error.
	Cause error
	// Trace holds the statements that were running, innermost first.
	Trace []token.Position
}

func (p *Panic) Error() string {
	var text strings.Builder
	text.WriteString(p.Cause.Error())
	for _, pos := range p.Trace {
		fmt.Fprintf(&text, "\n\tat %s:%d", pos.Filename, pos.Line)
	}
	return text.String()
}

func (p *Panic) Unwrap() error { return p.Cause }

// Stop ends the running cell, and every goroutine.
func (m *Machine) Stop(cause error) { m.epoch.Load().cancel(cause) }

// An Exit is the cause of a Panic when a cell calls os.Exit or log.Fatal.
type Exit struct{ Status int }

func (e Exit) Error() string { return fmt.Sprintf("the cell exited with status %d", e.Status) }

// Exit implements os.Exit.
func (m *Machine) Exit(status int) {
	m.Stop(Exit{status})
	runtime.Goexit()
}

// Run calls cell on a goroutine of its own, and returns a *Panic if something stopped it.
func (m *Machine) Run(ctx context.Context, cell func()) error {
	e, err := m.liveEpoch(ctx)
	if err != nil {
		return &Panic{Cause: err}
	}
	m.statement.Store(0)
	m.setRunning(ctx)
	defer m.setRunning(nil) //nolint:staticcheck // No cell is running.
	finished, returned := make(chan struct{}), make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() { m.watchForDeadlock(e, returned) })
	defer watcher.Wait()
	defer close(returned)
	var failure error
	go func() {
		defer close(finished)
		m.contain(e, cell, func(err error) { failure = err })
	}()
	select {
	case <-finished:
	case <-e.Done():
	case <-ctx.Done():
		e.cancel(ctx.Err())
	}
	cause := context.Cause(e)
	select {
	case <-finished:
		if failure != nil && (cause == nil || errors.Is(failure, cause)) {
			cause = failure
		}
	case <-time.After(gracePeriod):
		return m.leaveBehind(cause)
	}
	if cause == nil {
		return nil
	}
	return m.report(cause)
}

// leaveBehind reports a cell that was stopped, and is still in compiled code.
func (m *Machine) leaveBehind(cause error) *Panic {
	p := m.report(cause)
	if len(p.Trace) == 0 {
		p.Cause = fmt.Errorf("%w: in a library call, which ends in the background", cause)
		if pos := token.Pos(m.statement.Load()); pos.IsValid() {
			p.Trace = []token.Position{m.options.Files.Position(pos)}
		}
	}
	return p
}

func (m *Machine) setRunning(cell context.Context) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cell, m.trace = cell, nil
}

func (m *Machine) runningCell() context.Context {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.cell
}

func (m *Machine) report(cause error) *Panic {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := &Panic{Cause: cause, Trace: m.trace}
	m.trace = nil
	return p
}

// Reach notes the position of the cell's outermost statement.
func (m *Machine) Reach(pos int) { m.statement.Store(int64(pos)) }

// Poll is called in every loop, with the Epoch of its Call. So code that was left behind in an earlier epoch stops too.
func (m *Machine) Poll(epoch int) {
	e := m.epoch.Load()
	if epoch != e.number {
		runtime.Goexit()
	}
	e.yieldIfDue()
	m.check(e)
}

// Check is Poll for compiled code, and keeps the turn. After the cell is
// stopped it allows a few more steps, so that deferred calls can still print and flush.
func (m *Machine) Check() {
	if e := m.epoch.Load(); e.Err() == nil || e.cleanUpSteps.Add(1) > maxCleanUpSteps {
		m.check(e)
	}
}

// Step is Check before a step that may block.
func (m *Machine) Step(step func()) {
	e := m.epoch.Load()
	m.Check()
	if step(); m.epoch.Load() != e {
		runtime.Goexit()
	}
}

func (m *Machine) check(e *epoch) {
	if m.checks.Add(1)%stackCheckPeriod == 0 {
		var deepest [1]uintptr
		if runtime.Callers(int(min(maxStackFrames, m.options.MemoryBytes/frameBytes)), deepest[:]) > 0 {
			e.cancel(errStackOverflow)
		}
		if m.runningCell() == nil { // Nothing else watches a goroutine that outlives its cell.
			if err := m.Fit(LargeBytes); err != nil {
				m.failInBackground(err)
				e.cancel(err)
			}
		}
	}
	if e.Err() != nil {
		runtime.Goexit()
	}
}

func (m *Machine) failInBackground(err error) {
	fmt.Fprintln(m.options.Stderr, m.report(fmt.Errorf("in a goroutine: %w", err)))
}
