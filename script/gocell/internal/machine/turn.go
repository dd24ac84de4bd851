package machine

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"warpbook/script/gocell/internal/box"
)

// A data race can end a Go process: on a map by design, and on a slice, a string
// or an interface by joining half of one value to half of another. So goroutines
// take turns. One gives up its turn only while it waits, and at a poll.
//
// Compiled code cannot be stopped, and may keep the turn after an interrupt. So
// the next cell starts a new epoch, with a turn of its own, and what is left of
// the old one runs no more of the user's code.

const (
	// quantum is how long a turn lasts when others wait for one.
	quantum = 2 * time.Millisecond
	// At maxGoroutines, a go statement waits up to spawnPatience for one to end.
	maxGoroutines = 50_000
	spawnPatience = time.Second
	// goroutineBytes is what one is charged, when memory is the tighter bound.
	goroutineBytes = 32 << 10
)

// An epoch lasts until something stops all running code.
type epoch struct {
	context.Context
	cancel context.CancelCauseFunc
	number int

	turn    chan struct{} // full while a goroutine has it; senders are served in order
	waiting atomic.Int32
	// goroutines holds a token for each that a cell has started.
	goroutines chan struct{}
	// asleep counts the goroutines that wait for another, and naps all such waits.
	asleep, naps atomic.Int64
	// callbacks counts those that compiled code has been given, and has not yet called.
	callbacks atomic.Int64
	// mapUsers counts the compiled calls that may be using a map.
	mapUsers atomic.Int32
	// cleanUpSteps counts the calls of Check since the epoch ended.
	cleanUpSteps atomic.Int64

	// These belong to whoever has the turn.
	turnStart time.Time
	queues    map[any][]chan struct{} // see sync.go
	inOnce    map[any]bool
	offer     *Frame // see defer.go
}

func (m *Machine) newEpoch(number int) *epoch {
	ctx, cancel := context.WithCancelCause(context.Background())
	return &epoch{
		Context: ctx, cancel: cancel, number: number,
		turn: make(chan struct{}, 1), goroutines: make(chan struct{}, min(maxGoroutines, m.options.MemoryBytes/goroutineBytes)),
		queues: map[any][]chan struct{}{}, inOnce: map[any]bool{},
	}
}

// liveEpoch returns the current epoch, or if that has ended starts the next.
func (m *Machine) liveEpoch(ctx context.Context) (*epoch, error) {
	old := m.epoch.Load()
	if old.Err() == nil {
		return old, nil
	}
	for over := false; !over; {
		select {
		case old.turn <- struct{}{}:
			defer old.release()
			over = true
		case <-time.After(gracePeriod):
			over = old.mapUsers.Load() == 0
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: waiting for a library call of an earlier cell, which is using a map", ctx.Err())
		}
	}
	next := m.newEpoch(old.number + 1)
	m.epoch.Store(next)
	return next, nil
}

func (e *epoch) acquire() {
	e.waiting.Add(1)
	e.turn <- struct{}{}
	e.waiting.Add(-1)
	e.turnStart, e.offer = time.Now(), nil
}

func (e *epoch) release() {
	select {
	case <-e.turn:
	default: // A call that was left behind has called back.
	}
}

func (e *epoch) yieldIfDue() {
	if e.waiting.Load() > 0 && time.Since(e.turnStart) > quantum {
		e.release()
		e.acquire()
	}
}

// Aside lets other goroutines run during wait, which must touch nothing of theirs.
func (m *Machine) Aside(wait func()) {
	e := m.epoch.Load()
	func() {
		e.release()
		defer e.acquire()
		wait()
	}()
	if cell := m.runningCell(); cell != nil && cell.Err() != nil { // The wait may have seen an interrupt before Run has.
		e.cancel(cell.Err())
	}
	if e.Err() != nil {
		runtime.Goexit()
	}
}

// Call calls compiled code that may take long, and goes no further if the cell
// is stopped meanwhile. If the code may use a map, the next cell waits for it.
func (m *Machine) Call(fn reflect.Value, args []reflect.Value, usesMap bool) []reflect.Value {
	e := m.epoch.Load()
	if usesMap {
		e.mapUsers.Add(1)
		defer e.mapUsers.Add(-1)
	}
	cleaningUp := e.Err() != nil
	results := box.Invoke(fn, args)
	if !cleaningUp && e.Err() != nil || m.epoch.Load() != e {
		runtime.Goexit()
	}
	return results
}

// Go implements the go statement.
func (m *Machine) Go(fn func()) {
	e := m.epoch.Load()
	select {
	case e.goroutines <- struct{}{}:
	default:
		m.Aside(func() {
			select {
			case e.goroutines <- struct{}{}:
			case <-e.Done():
			case <-time.After(spawnPatience):
				e.cancel(fmt.Errorf("%d goroutines are running, which is the limit", cap(e.goroutines)))
			}
		})
	}
	go func() {
		defer func() { <-e.goroutines }()
		m.goroutine(e, fn)
	}()
}

// Goroutines returns how many the cells have started and are still running.
func (m *Machine) Goroutines() int { return len(m.epoch.Load().goroutines) }

// Callback returns fn as the body of a goroutine that compiled code starts.
func (m *Machine) Callback(fn func()) func() {
	pending := &m.epoch.Load().callbacks
	pending.Add(1)
	called := sync.OnceFunc(func() { pending.Add(-1) })
	return func() {
		defer called()
		m.goroutine(m.epoch.Load(), fn)
	}
}

// goroutine runs fn. Its panic stops the running cell, or else is printed.
func (m *Machine) goroutine(e *epoch, fn func()) {
	m.contain(e, fn, func(err error) {
		if m.runningCell() != nil {
			e.cancel(fmt.Errorf("in a goroutine: %w", err))
		} else {
			m.failInBackground(err)
		}
	})
}

// contain runs fn in its turn, and gives its panic to fail.
func (m *Machine) contain(e *epoch, fn func(), fail func(error)) {
	e.acquire()
	defer e.release()
	defer func() {
		if p := recover(); p != nil && m.epoch.Load() == e {
			fail(m.panicError(p))
		}
	}()
	if e.Err() == nil {
		fn()
	}
}
