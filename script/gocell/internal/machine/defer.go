package machine

import (
	"reflect"

	"warpbook/script/gocell/internal/box"
)

// This file has defer and recover. Only a function that a panicking frame calls
// directly may recover, so the frame offers itself before each deferred call, and
// the first of the user's functions to start in that turn takes the offer.

// A Frame holds the deferred calls of one call of a function.
type Frame struct {
	epoch     *epoch
	deferred  []func()
	panicking any
}

// Defer is the Helper of a defer statement. It takes a Frame and a func().
func Defer(_ reflect.Type, args []reflect.Value) []reflect.Value {
	f := args[0].Interface().(*Frame)
	f.deferred = append(f.deferred, args[1].Interface().(func()))
	return nil
}

// Guard runs the body of a function that defers calls, and then those calls.
func (m *Machine) Guard(body func(*Frame)) {
	f := &Frame{epoch: m.epoch.Load()}
	f.deferred = append(f.deferred, func() { body(f) })
	m.unwind(f, 0)
}

// maxExits is how many of a frame's deferred calls may be stopped before the rest are dropped.
const maxExits = 100

// unwind makes a frame's calls, last first. A Goexit leaves the loop, and only a deferred call can go on.
func (m *Machine) unwind(f *Frame, exits int) {
	finished := false
	defer func() {
		if !finished && exits < maxExits {
			m.unwind(f, exits+1)
		}
	}()
	for len(f.deferred) > 0 && m.epoch.Load() == f.epoch {
		last := len(f.deferred) - 1
		next := f.deferred[last]
		f.deferred = f.deferred[:last]
		m.attempt(f, next)
	}
	if finished = true; f.panicking != nil {
		panic(f.panicking)
	}
}

// attempt makes one call of a frame, and keeps its panic.
func (m *Machine) attempt(f *Frame, call func()) {
	defer func() {
		if p := recover(); p != nil {
			f.panicking = p
		}
	}()
	if f.panicking != nil {
		f.epoch.offer = f
		defer f.epoch.takeOffer() // A compiled function leaves it.
	}
	call()
}

// takeOffer returns the panicking frame that deferred the function now starting, or nil.
func (e *epoch) takeOffer() (f *Frame) {
	f, e.offer = e.offer, nil
	return f
}

// recoverPanic implements recover. Its argument is the Offer of the caller's Call.
func (m *Machine) recoverPanic(_ reflect.Type, args []reflect.Value) []reflect.Value {
	var value any
	if f := args[0].Interface().(*Frame); f != nil && f.panicking != nil {
		value, f.panicking = panicValue(f.panicking), nil
		m.mu.Lock()
		m.trace = nil
		m.mu.Unlock()
	}
	return []reflect.Value{box.Variable(value)}
}
