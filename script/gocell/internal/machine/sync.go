package machine

import (
	"errors"
	"reflect"
	"sync"
)

// The waits of package sync would keep the turn and ignore an interrupt, and Go
// cannot recover from unlocking a free mutex. So a mutex is only ever tried, and
// its waiters are kept here. They are served in order: a goroutine keeps its turn
// as it unlocks, and could otherwise lock again before any of them, for ever.

// join puts the caller at the end of key's queue, and returns a function that waits to be woken.
func (m *Machine) join(key any) (wait func()) {
	e, woken := m.epoch.Load(), make(chan struct{}, 1)
	e.queues[key] = append(e.queues[key], woken)
	return func() { m.await(reflect.ValueOf(woken)) }
}

// wakeFirst wakes the head of key's queue, and reports whether there is one.
func (m *Machine) wakeFirst(key any) bool {
	queue := m.epoch.Load().queues[key]
	if len(queue) > 0 && len(queue[0]) == 0 {
		queue[0] <- struct{}{}
	}
	return len(queue) > 0
}

func (m *Machine) dropFirst(key any) {
	queues := m.epoch.Load().queues
	if queues[key] = queues[key][1:]; len(queues[key]) == 0 {
		delete(queues, key)
	}
}

// queueFor returns once try has succeeded, after it has for all who came earlier.
func (m *Machine) queueFor(key any, try func() bool) {
	if len(m.epoch.Load().queues[key]) == 0 && try() {
		return
	}
	wait := m.join(key)
	for wait(); !try(); {
		wait()
	}
	m.dropFirst(key)
	m.wakeFirst(key) // A reader may follow a reader.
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
		m.queueFor(l, l.TryLock)
	case *sync.RWMutex:
		m.queueFor(l, l.TryLock)
	case readLock:
		m.queueFor(l.mutex, l.mutex.TryRLock)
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
		m.wakeFirst(l)
	case *sync.RWMutex:
		if l.TryRLock() {
			refuse(l.RUnlock)
		}
		l.Unlock()
		m.wakeFirst(l)
	case readLock:
		if l.mutex.TryLock() {
			refuse(l.mutex.Unlock)
		}
		if !l.mutex.TryRLock() { // It is locked for writing.
			refuse(func() {})
		}
		l.mutex.RUnlock()
		l.mutex.RUnlock()
		m.wakeFirst(l.mutex)
	default:
		l.Unlock()
	}
}

// CondWait implements sync.Cond.Wait.
func (m *Machine) CondWait(c *sync.Cond) {
	m.Unlock(c.L)
	m.join(c)()
	m.Lock(c.L)
}

// CondWake implements sync.Cond.Signal, and with all Broadcast.
func (m *Machine) CondWake(c *sync.Cond, all bool) {
	for more := true; more && m.wakeFirst(c); more = all {
		m.dropFirst(c)
	}
}

// Once implements sync.Once.Do.
func (m *Machine) Once(once *sync.Once, fn func()) {
	e, first := m.epoch.Load(), false
	m.queueFor(once, func() bool { return !e.inOnce[once] })
	if once.Do(func() { first = true }); first {
		e.inOnce[once] = true
		defer func() {
			if delete(e.inOnce, once); m.epoch.Load() == e {
				m.wakeFirst(once)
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
