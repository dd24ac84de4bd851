package machine

import (
	"errors"
	"reflect"
	"sync"
)

// The waits of package sync would keep the turn and ignore an interrupt, and Go
// cannot recover from unlocking a free mutex. So a mutex is only ever tried, and
// its waiters are kept here.

// park waits for unpark with the same key.
func (m *Machine) park(key any) {
	e, woken := m.epoch.Load(), make(chan struct{})
	e.parked[key] = append(e.parked[key], woken)
	m.await(reflect.ValueOf(woken))
}

// unpark wakes the first goroutine that waits for key, or all of them.
func (m *Machine) unpark(key any, all bool) {
	e := m.epoch.Load()
	queue := e.parked[key]
	for more := true; more && len(queue) > 0; more = all {
		close(queue[0])
		queue = queue[1:]
	}
	if e.parked[key] = queue; len(queue) == 0 {
		delete(e.parked, key)
	}
}

// A readLock is what RLocker returns.
type readLock struct {
	machine *Machine
	mutex   *sync.RWMutex
}

func (r readLock) Lock()   { r.machine.Lock(r) }
func (r readLock) Unlock() { r.machine.Unlock(r) }

// RLocker returns the read side of a mutex, for Lock and Unlock.
func (m *Machine) RLocker(mutex *sync.RWMutex) sync.Locker { return readLock{m, mutex} }

// Lock locks l.
func (m *Machine) Lock(l sync.Locker) {
	switch l := l.(type) {
	case *sync.Mutex:
		for !l.TryLock() {
			m.park(l)
		}
	case *sync.RWMutex:
		for !l.TryLock() {
			m.park(l)
		}
	case readLock:
		for !l.mutex.TryRLock() {
			m.park(l.mutex)
		}
	default:
		l.Lock()
	}
}

// Unlock unlocks l, or panics if it is not locked.
func (m *Machine) Unlock(l sync.Locker) {
	refuse := func(undo func()) {
		undo()
		panic(errors.New("sync: unlock of a mutex that is not locked"))
	}
	switch l := l.(type) {
	case *sync.Mutex:
		if l.TryLock() {
			refuse(l.Unlock)
		}
		l.Unlock()
		m.unpark(l, false)
	case *sync.RWMutex:
		if l.TryRLock() {
			refuse(l.RUnlock)
		}
		l.Unlock()
		m.unpark(l, true)
	case readLock:
		if l.mutex.TryLock() {
			refuse(l.mutex.Unlock)
		}
		if !l.mutex.TryRLock() { // It is locked for writing.
			refuse(func() {})
		}
		l.mutex.RUnlock()
		l.mutex.RUnlock()
		m.unpark(l.mutex, true)
	default:
		l.Unlock()
	}
}

// CondWait implements sync.Cond.Wait.
func (m *Machine) CondWait(c *sync.Cond) {
	m.Unlock(c.L)
	m.park(c)
	m.Lock(c.L)
}

// CondWake implements sync.Cond.Signal, and with all Broadcast.
func (m *Machine) CondWake(c *sync.Cond, all bool) { m.unpark(c, all) }

// Once implements sync.Once.Do.
func (m *Machine) Once(once *sync.Once, fn func()) {
	e, first := m.epoch.Load(), false
	for e.inOnce[once] {
		m.park(once)
	}
	if once.Do(func() { first = true }); first {
		e.inOnce[once] = true
		defer func() {
			if delete(e.inOnce, once); m.epoch.Load() == e {
				m.unpark(once, true)
			}
		}()
		fn()
	}
}

// GroupWait implements sync.WaitGroup.Wait.
func (m *Machine) GroupWait(group *sync.WaitGroup) {
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		group.Wait()
	}()
	if p, _ := m.await(reflect.ValueOf(done)); !p.IsNil() {
		panic(p.Interface())
	}
}
