package engine

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"weak"

	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/source"
)

// Buffer is an allocation in device memory. It is freed once unreachable, so
// whoever gives a kernel its Address must keep it.
type Buffer struct {
	// Name is what findings call the buffer. It may be changed.
	Name string

	machine *Machine
	region  *memory.Region
}

// collectionBytes is how much may be allocated between searches for dropped
// buffers. Go's collector does not see their bytes, so it must be asked.
const collectionBytes = 256 << 20

// Alloc returns a buffer whose bytes are unset.
func (m *Machine) Alloc(bytes int64) (*Buffer, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	const overheadBytes = 16 << 10
	if m.uncollectedBytes > min(collectionBytes, m.space.Limit()/8) {
		m.collect()
	}
	region, err := m.space.Alloc(memory.Device, bytes, source.Pos{})
	if errors.Is(err, memory.ErrExhausted) {
		m.collect()
		region, err = m.space.Alloc(memory.Device, bytes, source.Pos{})
	}
	if err != nil {
		return nil, err
	}
	b := &Buffer{machine: m, region: region}
	m.buffers[region] = weak.Make(b)
	m.uncollectedBytes += bytes + overheadBytes
	return b, nil
}

func (m *Machine) collect() {
	runtime.GC()
	m.uncollectedBytes = 0
	m.dropUnreachable()
}

func (m *Machine) dropUnreachable() {
	for region, buffer := range m.buffers {
		if buffer.Value() == nil {
			m.free(region)
		}
	}
	maps.DeleteFunc(m.modules, func(p weak.Pointer[Program], _ *driver.Module) bool { return p.Value() == nil })
}

func (m *Machine) free(region *memory.Region) {
	if _, allocated := m.buffers[region]; allocated {
		m.space.Free(region, source.Pos{})
		delete(m.buffers, region)
	}
}

// Address returns the pointer that kernels see.
func (b *Buffer) Address() uint64 {
	b.machine.mutex.Lock()
	defer b.machine.mutex.Unlock()
	b.region.Name = b.Name
	return b.region.Base()
}

// Size returns the length in bytes.
func (b *Buffer) Size() int64 { return b.region.Size }

// access runs do, if the buffer has n bytes at offset.
func (b *Buffer) access(offset int64, n int, do func()) error {
	b.machine.mutex.Lock()
	defer b.machine.mutex.Unlock()
	switch {
	case b.region.Freed:
		return errors.New("the buffer has been freed")
	case offset < 0 || int64(n) > b.Size()-offset:
		return fmt.Errorf("%d bytes at offset %d do not lie in a buffer of %d", n, offset, b.Size())
	}
	do()
	return nil
}

// Write copies data into the buffer at offset.
func (b *Buffer) Write(offset int64, data []byte) error {
	return b.access(offset, len(data), func() {
		_ = b.machine.space.Write(memory.Runtime, b.region.Base()+uint64(offset), data) // The range is known to be right.
	})
}

// Read fills data from the buffer at offset. An untouched buffer still takes no memory afterwards.
func (b *Buffer) Read(offset int64, data []byte) error {
	return b.access(offset, len(data), func() {
		if b.region.Touched() {
			copy(data, b.region.Contents().Data[offset:])
			return
		}
		for i := range data {
			data[i] = memory.Pattern
		}
	})
}

// Unset returns the stretches from start up to end that nothing has written, or
// that a sampled launch left incomplete, as pairs of start and end offsets.
func (b *Buffer) Unset(start, end int64) [][2]int64 {
	b.machine.mutex.Lock()
	defer b.machine.mutex.Unlock()
	if b.region.Freed {
		return nil
	}
	return b.region.UnsetRanges(start, end)
}

// Free releases a buffer from Alloc. A later use of it is an error or a finding.
func (b *Buffer) Free() {
	b.machine.mutex.Lock()
	defer b.machine.mutex.Unlock()
	b.machine.free(b.region)
}
