package gpu

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"warpbook/engine"
	"warpbook/engine/ctype"
	"warpbook/report/doc"
)

// Memory is a Buffer whose element type is known only at run time. A Buffer has all its methods.
type Memory struct {
	session *Session
	buffer  *engine.Buffer
	offset  int64
	length  int
	goType  reflect.Type
	element *ctype.Type
	name    string
	// symbol names the device variable that this is part of, if any.
	symbol string
}

func elementLayout(t reflect.Type) *ctype.Type {
	layout := layoutOf(t)
	if layout == nil || layout.Size == 0 {
		fail("a buffer cannot hold %s: its elements must be numbers, or arrays and structs of them", t)
	}
	return layout
}

// NewMemory allocates n unset elements.
func (s *Session) NewMemory(element reflect.Type, n int) *Memory {
	layout := elementLayout(element)
	if n < 0 || int64(n) > math.MaxInt64/layout.Size {
		fail("a buffer cannot have %d elements", n)
	}
	device := s.Device()
	if size := int64(n) * layout.Size; size > device.Memory.Bytes {
		fail("out of memory: the buffer takes %.1f GiB, and the %s has %.1f GiB", float64(size)/(1<<30), device.Name, float64(device.Memory.Bytes)/(1<<30))
	}
	return &Memory{session: s, buffer: must(s.machine.Alloc(int64(n) * layout.Size)), length: n, goType: element, element: layout}
}

func (s *Session) locate(element reflect.Type, name string) *Memory {
	layout := elementLayout(element)
	buffer, declared := s.variable(name)
	for declared.Kind == ctype.Array && !sameStorage(layout, declared) {
		declared = declared.Elem
	}
	if !sameStorage(layout, declared) {
		fail("%s holds %s, not %s", name, declared.Name, layout.Name)
	}
	return &Memory{session: s, buffer: buffer, length: int(buffer.Size() / layout.Size), goType: element, element: layout, name: name, symbol: name}
}

// AsMemory returns the Memory of any Buffer, or nil for another value.
func AsMemory(value any) *Memory {
	if m, ok := value.(*Memory); ok {
		return m
	}
	if v := reflect.ValueOf(value); v.IsValid() && isBuffer(v.Type()) {
		return v.Field(0).Interface().(*Memory)
	}
	return nil
}

// isBuffer also knows a cell's Buffer, which is a struct without its name or methods.
func isBuffer(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Name == "Memory" && t.Field(0).Type == reflect.TypeFor[*Memory]()
}

// Len returns the number of elements.
func (m *Memory) Len() int { return m.length }

// Bytes returns the size in bytes.
func (m *Memory) Bytes() int { return m.length * int(m.element.Size) }

// Element returns the elements' type, as Go spells it.
func (m *Memory) Element() string { return m.element.Name }

// SetName says what findings should call the buffer. A notebook gives each the
// name of its variable.
func (m *Memory) SetName(name string) {
	m.session.mu.Lock()
	defer m.session.mu.Unlock()
	m.name = name
}

// Free releases the memory now, rather than when it becomes unreachable.
func (m *Memory) Free() { m.buffer.Free() }

// Part returns the elements from start up to end.
func (m *Memory) Part(start, end int) *Memory {
	if start < 0 || end < start || end > m.length {
		fail("the elements [%d:%d] are out of range: the buffer has %d", start, end, m.length)
	}
	part := *m
	part.offset, part.length = m.offset+int64(start)*m.element.Size, end-start
	return &part
}

func (m *Memory) hostBytes(slice any) []byte {
	v := reflect.ValueOf(slice)
	if v.Kind() != reflect.Slice || v.Type().Elem() != m.goType {
		fail("the buffer holds %s, and cannot be copied to or from %T", m.element.Name, slice)
	}
	if v.Len() > m.length {
		fail("the slice has %d elements, and the buffer only %d", v.Len(), m.length)
	}
	return bytesOf(v)
}

// CopyTo fills a slice from the start of the buffer.
func (m *Memory) CopyTo(slice any) {
	check(m.buffer.Read(m.offset, m.hostBytes(slice)))
	m.Part(0, reflect.ValueOf(slice).Len()).warnIfUnset()
}

// CopyFrom copies a slice to the start of the buffer.
func (m *Memory) CopyFrom(slice any) { check(m.buffer.Write(m.offset, m.hostBytes(slice))) }

// admit fails unless the process has room for so many more bytes.
func (s *Session) admit(bytes int) {
	if bytes >= 16<<20 {
		check(s.machine.Settings.Quota().Admit(int64(bytes)))
	}
}

func (m *Memory) contents() array {
	m.session.admit(m.Bytes())
	data := make([]byte, m.Bytes())
	check(m.buffer.Read(m.offset, data))
	return array{m.element, data}
}

// unset counts the elements of which no byte was ever written, and finds the first.
func (m *Memory) unset() (count, first int) {
	size := m.element.Size
	for _, span := range slices.Backward(m.buffer.Unset(m.offset, m.offset+int64(m.Bytes()))) {
		start := (span[0] - m.offset + size - 1) / size
		if end := (span[1] - m.offset) / size; start < end {
			count, first = count+int(end-start), int(start)
		}
	}
	return count, first
}

func (m *Memory) warnIfUnset() {
	if count, first := m.unset(); count > 0 {
		name := cmp.Or(m.name, m.buffer.Name, "the buffer")
		m.session.showOnce("unset "+name, doc.Doc{doc.Line{doc.Caution.Of("uninitialized"), doc.Plain.Of(fmt.Sprintf(
			": %d of the %d elements read from %s were never written, or only by a sampled launch; the first is [%d]",
			count, m.length, name, first+int(m.offset/m.element.Size)))}})
	}
}

// chunkBytes is how much is written at a time, between checks for an interrupt.
const chunkBytes = 1 << 18

// generate writes the whole buffer, one chunk of whole periods at a time.
func (m *Memory) generate(period int, fill func(chunk []byte, first int)) {
	size := int(m.element.Size)
	chunk := make([]byte, min(m.Bytes(), max(chunkBytes/period, 1)*period))
	for done := 0; done < m.Bytes(); done += len(chunk) {
		check(m.session.context().Err())
		chunk = chunk[:min(len(chunk), m.Bytes()-done)]
		fill(chunk, done/size)
		check(m.buffer.Write(m.offset+int64(done), chunk))
	}
}

// Tile fills the buffer with repeats of a slice.
func (m *Memory) Tile(slice any) {
	if m.length == 0 {
		return
	}
	pattern := m.hostBytes(slice)
	if len(pattern) == 0 {
		fail("a buffer cannot be filled from an empty slice")
	}
	m.generate(len(pattern), func(chunk []byte, first int) {
		if first == 0 {
			copy(chunk, bytes.Repeat(pattern, len(chunk)/len(pattern)+1))
		}
	})
}

// fillNumbers sets each number of each element, from a source made for its kind.
func (m *Memory) fillNumbers(sourceFor func(s scalar) func(index int) float64) {
	parts, size := scalars(m.element), int(m.element.Size)
	sources := make([]func(int) float64, len(parts))
	for n, s := range parts {
		sources[n] = sourceFor(s)
	}
	m.generate(size, func(chunk []byte, index int) {
		if floats := (array{m.element, chunk}).float32s(); floats != nil {
			for i := range floats {
				floats[i] = float32(sources[0](index + i))
			}
			return
		}
		for ; len(chunk) > 0; chunk, index = chunk[size:], index+1 {
			for n, s := range parts {
				s.set(chunk, sources[n](index))
			}
		}
	})
}

// FillRange sets element i, or each number in it, to start + i*step.
func (m *Memory) FillRange(start, step float64) {
	m.fillNumbers(func(scalar) func(int) float64 {
		return func(index int) float64 { return start + float64(float64(index)*step) }
	})
}

// Randomize fills the buffer with random numbers from low up to but not including
// high, or as Rand does if both are zero.
func (m *Memory) Randomize(low, high float64) {
	rng := rand.NewPCG(m.session.seeds.Add(1), 0)
	m.fillNumbers(func(s scalar) func(int) float64 {
		// A fraction with no more bits than the type holds cannot round up to 1.
		bits, span, whole := uint(24), high-low, s.isInteger()
		if s.kind == ctype.Half || s.kind == ctype.BFloat16 {
			bits = 8
		} else if s.size == 8 || whole {
			bits = 53
		}
		if low == 0 && high == 0 {
			if span = 1; whole {
				span = 100
			}
		}
		step := span / float64(int64(1)<<bits)
		return func(int) float64 {
			x := low + float64(float64(int64(rng.Uint64()>>(64-bits)))*step)
			if whole {
				return math.Floor(x)
			}
			return x
		}
	})
}

// Sum adds up the numbers in the buffer, in double precision.
func (m *Memory) Sum() float64 {
	m.warnIfUnset()
	sum, step := 0.0, max(chunkBytes/int(m.element.Size), 1)
	for start := 0; start < m.length; start += step {
		check(m.session.context().Err())
		for _, x := range m.Part(start, min(start+step, m.length)).contents().numbers() {
			sum += x
		}
	}
	return sum
}

// String gives the type, the length and the first elements.
func (m *Memory) String() string {
	const shown = 8
	if m == nil {
		return "<nil>"
	}
	head := reflect.MakeSlice(reflect.SliceOf(m.goType), min(m.length, shown), shown)
	text := fmt.Sprintf("%d × %s ", m.length, m.element.Name)
	if m.buffer.Read(m.offset, bytesOf(head)) != nil {
		return text + "(freed)"
	}
	var items []string
	for i := range head.Len() {
		item := "unset"
		if count, _ := m.Part(i, i+1).unset(); count == 0 {
			item = fmt.Sprint(head.Index(i))
		}
		items = append(items, item)
	}
	if m.length > shown {
		items = append(items, "…")
	}
	return text + "[" + strings.Join(items, " ") + "]"
}
