package machine

import (
	"fmt"
	"math"
	"reflect"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/weigh"
)

// Go cannot recover from running out of memory, so whatever may allocate much at
// once asks first. Memory that grows by small steps is left to the context of Run.

// LargeBytes is how much may be allocated between calls of Options.Admit.
const LargeBytes = 16 << 20

// Fit returns an error unless that many more bytes fit in the memory allowed.
func (m *Machine) Fit(bytes float64) error {
	if err := m.exceeds(bytes); err != nil {
		return err
	}
	if bytes <= 0 || m.unadmittedBytes.Add(int64(bytes)) < LargeBytes {
		return nil
	}
	m.unadmittedBytes.Store(0)
	return m.options.Admit(int64(bytes))
}

func (m *Machine) exceeds(bytes float64) error {
	if limit := float64(m.options.MemoryBytes); bytes > limit {
		return fmt.Errorf("out of memory: this needs about %s, which is more than the %s that a cell may allocate", size(bytes), size(limit))
	}
	return nil
}

func size(bytes float64) string {
	if bytes < 10<<30 {
		return fmt.Sprintf("%.0f MiB", math.Ceil(bytes/(1<<20)))
	}
	return fmt.Sprintf("%.0f GiB", bytes/(1<<30))
}

// Reserve panics unless that many more bytes fit.
func (m *Machine) Reserve(bytes float64) {
	if err := m.Fit(bytes); err != nil {
		panic(err)
	}
}

// Times multiplies without overflow.
func Times[N int | int64 | uintptr](count int, size N) float64 { return float64(count) * float64(size) }

// Scale returns a scale that an interrupt stops, and so does a weight that could never fit.
func (m *Machine) Scale() weigh.Scale { return weigh.Scale{Step: m.weighed} }

func (m *Machine) weighed(total float64) {
	if err := m.exceeds(total); err != nil {
		panic(err)
	}
	m.Check()
}

// Sprint is fmt.Sprint for any value of a cell.
func (m *Machine) Sprint(value any) string {
	scale := m.Scale()
	scale.Add(box.Variable(value))
	m.Reserve(scale.TextBytes(0))
	sprint := func() string { return fmt.Sprint(box.Operand(value)) }
	return m.Call(reflect.ValueOf(sprint), nil, scale.HasMap)[0].String()
}
