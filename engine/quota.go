package engine

import (
	"context"
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"warpbook/devices"
	"warpbook/engine/internal/run/memory"
)

const (
	// ownBytes is what the process may hold beside Settings.MaxMemoryBytes.
	ownBytes = 128 << 20
	// leewayBytes is what work may add to a process that is already over its quota,
	// so that the user can still look around and free something.
	leewayBytes = 16 << 20
	quotaPeriod = 10 * time.Millisecond
)

// A Quota is the most memory, in bytes, that the whole process should hold:
// emulated memory, Go's heap and stacks, the compiler and the checks together.
type Quota int64

// Quota follows from MaxMemoryBytes and from what the computer or container has.
func (s Settings) Quota() Quota {
	if s.MaxMemoryBytes > 0 {
		return Quota(min(s.MaxMemoryBytes+ownBytes, memory.Available()))
	}
	return Quota(memory.Available())
}

func (s Settings) newSpace(device *devices.Device) *memory.Space {
	space := memory.New(device.Memory.Bytes, s.MaxMemoryBytes)
	space.Admit = s.Quota().Admit
	return space
}

// A QuotaError is why work was stopped or refused.
type QuotaError struct {
	Quota       Quota
	NeededBytes int64
}

func (e *QuotaError) Error() string {
	return fmt.Sprintf("out of memory: this brings the total to %d MiB, and the limit is %d MiB", e.NeededBytes>>20, e.Quota>>20)
}

// Admit returns a *QuotaError unless that many more bytes fit, both in q and
// beside what other processes hold.
func (q Quota) Admit(bytes int64) error {
	q = min(q, Quota(memory.Unclaimed()))
	if heldBytes()+bytes <= int64(q) {
		return nil
	}
	debug.FreeOSMemory()
	if needed := heldBytes() + bytes; needed > int64(q) {
		return &QuotaError{q, needed}
	}
	return nil
}

// Watch returns a context that ends, with a *QuotaError as its cause, if the
// process grows beyond q. That is sooner than the system would kill it.
func (q Quota) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		ticker := time.NewTicker(quotaPeriod)
		defer ticker.Stop()
		least := heldBytes()
		for admitted := least; ; {
			select {
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
			switch held := heldBytes(); {
			case held <= least+leewayBytes:
				least = min(least, held)
			case held <= min(admitted+leewayBytes/4, int64(q)): // Work is not stopped for another process's growth.
			default:
				if err := q.Admit(0); err != nil && heldBytes() > least+leewayBytes {
					cancel(err)
				}
				admitted = heldBytes()
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func heldBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()) + memory.Mapped()
}
