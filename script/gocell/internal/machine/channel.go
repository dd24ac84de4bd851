package machine

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"warpbook/script/gocell/internal/box"
)

// wakingChannels are those of timers and contexts, which can end a wait by themselves.
var wakingChannels = map[reflect.Type]bool{reflect.TypeFor[<-chan time.Time](): true, reflect.TypeFor[<-chan struct{}](): true}

// choose is a select that an interrupt can end.
func (m *Machine) choose(cases ...reflect.SelectCase) (chosen int, value reflect.Value, ok bool) {
	if slices.ContainsFunc(cases, func(c reflect.SelectCase) bool { return c.Dir == reflect.SelectDefault }) {
		return reflect.Select(cases)
	}
	if chosen, value, ok = reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectDefault})); chosen < len(cases) {
		return chosen, value, ok
	}
	e := m.epoch.Load()
	m.Aside(func() {
		if !slices.ContainsFunc(cases, func(c reflect.SelectCase) bool { return wakingChannels[c.Chan.Type()] }) {
			e.asleep.Add(1)
			e.naps.Add(1)
			defer e.asleep.Add(-1)
		}
		chosen, value, ok = reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(e.Done())}))
	})
	return chosen, value, ok
}

// Sleep implements time.Sleep.
func (m *Machine) Sleep(d time.Duration) { m.await(reflect.ValueOf(time.After(d))) }

func (m *Machine) await(channel reflect.Value) (reflect.Value, bool) {
	_, value, ok := m.choose(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: channel})
	return value, ok
}

// Send is the Helper of a send statement.
func (m *Machine) Send(_ reflect.Type, args []reflect.Value) []reflect.Value {
	m.choose(reflect.SelectCase{Dir: reflect.SelectSend, Chan: args[0], Send: args[1]})
	return nil
}

// Receive is the Helper of v, ok := <-channel.
func (m *Machine) Receive(_ reflect.Type, args []reflect.Value) []reflect.Value {
	value, ok := m.await(args[0])
	return []reflect.Value{value, reflect.ValueOf(ok)}
}

// Select returns the Helper of a select statement. That takes each clause's channel and any
// value to send. It returns the clause, whether it received, and a value for each clause.
func (m *Machine) Select(dirs []reflect.SelectDir) Helper {
	return func(self reflect.Type, args []reflect.Value) []reflect.Value {
		cases := make([]reflect.SelectCase, len(dirs))
		for i, dir := range dirs {
			if cases[i].Dir = dir; dir != reflect.SelectDefault {
				cases[i].Chan, args = args[0], args[1:]
			}
			if dir == reflect.SelectSend {
				cases[i].Send, args = args[0], args[1:]
			}
		}
		chosen, value, ok := m.choose(cases...)
		out := box.Values(chosen, ok)
		for i := range dirs {
			out = append(out, reflect.Zero(self.Out(2+i)))
		}
		if dirs[chosen] == reflect.SelectRecv {
			out[2+chosen] = value
		}
		return out
	}
}

// deadlockPatience is how long all goroutines must sleep before that is remarked on.
const deadlockPatience = 500 * time.Millisecond

// watchForDeadlock says once that nothing is left to wake the cell, until finished
// is closed. It stops nothing, since a timer that was reset still might.
func (m *Machine) watchForDeadlock(e *epoch, finished <-chan struct{}) {
	for naps := int64(-1); ; {
		select {
		case <-finished:
			return
		case <-time.After(deadlockPatience):
		}
		switch {
		case e.asleep.Load() <= int64(len(e.goroutines)) || e.callbacks.Load() > 0:
			naps = -1
		case e.naps.Load() != naps:
			naps = e.naps.Load()
		default:
			fmt.Fprintln(m.options.Stderr, "All goroutines are asleep, which is a deadlock. Interrupt the cell to see where.")
			return
		}
	}
}
