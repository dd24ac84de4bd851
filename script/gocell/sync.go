package gocell

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"sync"
)

// syncGuards replaces the methods whose misuse Go cannot recover from, and
// those that an interrupt could not end.
func (m *machine) syncGuards() map[string]any {
	return map[string]any{
		"(*sync.Mutex).Lock":      func(l *sync.Mutex) { m.lock(l.TryLock, l) },
		"(*sync.RWMutex).Lock":    func(l *sync.RWMutex) { m.lock(l.TryLock, l) },
		"(*sync.RWMutex).RLock":   func(l *sync.RWMutex) { m.lock(l.TryRLock, l.RLocker()) },
		"(*sync.Mutex).Unlock":    func(l *sync.Mutex) { requireLocked("Unlock", l); l.Unlock() },
		"(*sync.RWMutex).Unlock":  func(l *sync.RWMutex) { requireLocked("Unlock", l); l.Unlock() },
		"(*sync.RWMutex).RUnlock": func(l *sync.RWMutex) { requireLocked("RUnlock", readLock{l}); l.RUnlock() },
		"(*sync.RWMutex).RLocker": func(l *sync.RWMutex) sync.Locker { return readLock{l} },
		"(*sync.WaitGroup).Go": func(g *sync.WaitGroup, fn func()) {
			m.admitGoroutine()
			g.Go(m.admitted(fn))
		},
		"(*sync.WaitGroup).Wait": func(g *sync.WaitGroup) {
			done := make(chan struct{})
			go m.contained(func() {
				defer close(done)
				g.Wait()
			})()
			m.await(reflect.ValueOf(done))
		},
		"(*sync.Cond).Wait": func(c *sync.Cond) {
			requireLocked("Wait", c.L)
			current := m.epoch.Load()
			defer context.AfterFunc(current, c.Broadcast)()
			if c.Wait(); current.Err() != nil {
				runtime.Goexit()
			}
		},
	}
}

// A readLock is the checked form of what RLocker returns.
type readLock struct{ mutex *sync.RWMutex }

func (r readLock) Lock() { r.mutex.RLock() }

func (r readLock) Unlock() {
	requireLocked("Unlock", r)
	r.mutex.RUnlock()
}

func requireLocked(method string, l sync.Locker) {
	var undo func()
	switch l := l.(type) {
	case *sync.Mutex:
		if l.TryLock() {
			undo = l.Unlock
		}
	case *sync.RWMutex:
		if l.TryRLock() {
			undo = l.RUnlock
		}
	case readLock:
		if l.mutex.TryLock() {
			undo = l.mutex.Unlock
		}
	}
	if undo != nil {
		undo()
		panic(fmt.Errorf("sync: %s of a mutex that is not locked", method))
	}
}

// lock waits through a proxy, which gives the lock back if it comes too late.
func (m *machine) lock(try func() bool, l sync.Locker) {
	if try() {
		return
	}
	acquired, abandoned := make(chan struct{}), make(chan struct{})
	defer close(abandoned)
	go func() {
		l.Lock()
		select {
		case acquired <- struct{}{}:
		case <-abandoned:
			l.Unlock()
		}
	}()
	m.await(reflect.ValueOf(acquired))
}
