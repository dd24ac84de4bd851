package machine

import (
	"go/token"
	"reflect"
	"slices"
)

// A Call is the first parameter of every translated function.
type Call struct {
	// At points to the position of its current statement, if it is the user's.
	At *int
	// Epoch is for Poll, and Offer for recover.
	Epoch int
	Offer *Frame
}

// A Role says what is done as a function starts.
type Role int

// The roles.
const (
	Ordinary   Role = iota
	Deferred        // the literal of a defer statement, which does not poll, so that it cleans up after an interrupt
	Forwarding      // it only calls a method, which may be the one to recover
)

// A Body is a translated function, which takes a *Call, the pointers that it captured and its arguments.
type Body func(args []reflect.Value) []reflect.Value

// Function returns body as a function of type t.
func (m *Machine) Function(t reflect.Type, role Role, body Body, captured []reflect.Value) reflect.Value {
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		e := m.epoch.Load()
		c := &Call{Epoch: e.number}
		if role != Forwarding {
			c.Offer = e.takeOffer()
		}
		if role == Ordinary {
			m.Poll(c.Epoch)
		}
		// yaegi passes a panic on from a deferred call, under which the stack stays. Through
		// many frames that takes quadratic time, unless the panic is stopped and raised afresh.
		results, p := m.enter(c, body, slices.Concat([]reflect.Value{reflect.ValueOf(c)}, captured, args))
		if p != nil {
			panic(p)
		}
		return results
	})
}

func (m *Machine) enter(c *Call, body Body, args []reflect.Value) (results []reflect.Value, p any) {
	returned := false
	defer func() {
		if !returned {
			p = recover()
			m.addToTrace(c)
		}
	}()
	results, returned = body(args), true
	return results, nil
}

// addToTrace leaves out the code that an earlier cell left behind.
func (m *Machine) addToTrace(c *Call) {
	if c.At == nil || *c.At == 0 || c.Epoch != m.epoch.Load().number {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.trace) < maxTrace {
		m.trace = slices.Compact(append(m.trace, m.options.Files.Position(token.Pos(*c.At))))
	}
}
