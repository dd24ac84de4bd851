package gpu

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// A Difference is the result of comparing a buffer with what it should hold.
type Difference struct {
	// Count is how many of the Len elements differ, and First the first of them.
	Count, Len, First int
	// Got and Want are the numbers that differ in element First.
	Got, Want float64
	// MaxError is the largest error of any number, within the tolerance or not.
	MaxError float64
}

func (d Difference) String() string {
	switch {
	case d.Count > 0:
		return fmt.Sprintf("%d of %d elements differ; the first is [%d]: %.9g, not %.9g", d.Count, d.Len, d.First, d.Got, d.Want)
	case d.MaxError > 0:
		return fmt.Sprintf("all %d elements agree; the largest error is %.2g", d.Len, d.MaxError)
	default:
		return fmt.Sprintf("all %d elements are equal", d.Len)
	}
}

// Compare compares the buffer with a slice or another Buffer. The error of a
// number is its distance from the one wanted, relative to that if it exceeds 1.
// Integers must be equal whatever the tolerance, and a NaN equals a NaN.
func (m *Memory) Compare(want any, tolerance float64) Difference {
	wanted, ok := arrayOf(want)
	if !ok || len(scalars(wanted.element)) != len(scalars(m.element)) {
		fail("a buffer of %s cannot be compared with %s", m.element.Name, describe(want))
	}
	if wanted.len() != m.length {
		fail("a buffer of %d elements cannot be compared with %d", m.length, wanted.len())
	}
	m.warnIfUnset()
	return difference(m.contents(), wanted, tolerance)
}

type wrongResult struct{ Difference }

func (w wrongResult) Error() string { return fmt.Sprint("wrong result: ", w.Difference) }

// Expect is Compare, and fails if any element differs.
func (m *Memory) Expect(want any, tolerance float64) Difference {
	d := m.Compare(want, tolerance)
	if d.Count > 0 {
		check(wrongResult{d})
	}
	return d
}

func difference(got, want array, tolerance float64) Difference {
	d := Difference{Len: got.len()}
	gotParts, wantParts := scalars(got.element), scalars(want.element)
	if slices.Equal(gotParts, wantParts) && bytes.Equal(got.data, want.data) {
		return d
	}
	lastCounted := -1
	record := func(i int, x, y float64, exact bool) {
		if !exact && (x == y || math.IsNaN(x) && math.IsNaN(y)) {
			return
		}
		err := math.Abs(x-y) / max(1, math.Abs(y))
		d.MaxError = max(d.MaxError, err)
		if i == lastCounted || !exact && err <= tolerance {
			return
		}
		if lastCounted, d.Count = i, d.Count+1; d.Count == 1 {
			d.First, d.Got, d.Want = i, x, y
		}
	}
	if g, w := got.float32s(), want.float32s(); g != nil && w != nil {
		for i, x := range g {
			if x != w[i] {
				record(i, float64(x), float64(w[i]), false)
			}
		}
		return d
	}
	for i := range d.Len {
		g, w := got.data[int64(i)*got.element.Size:], want.data[int64(i)*want.element.Size:]
		for n, s := range gotParts {
			if exact := s.isInteger() && wantParts[n].isInteger(); !exact || s.integer(g) != wantParts[n].integer(w) {
				record(i, s.get(g), wantParts[n].get(w), exact)
			}
		}
	}
	return d
}
