package chart

import (
	"math"
	"slices"
	"strconv"
)

// Axis describes one direction of a line chart.
type Axis struct {
	// Label names the quantity and its unit.
	Label string
	// Log leaves out values that are not positive.
	Log bool
	// FromZero makes a linear axis include zero.
	FromZero bool
	// Ticks are the values to label; by default, round numbers.
	Ticks []float64
}

// transform returns v in the units in which the axis is even; not finite if it has no place.
func (a Axis) transform(v float64) float64 {
	if a.Log {
		return math.Log10(v)
	}
	return v
}

// scale is an Axis fitted to data, and laid between two pixels.
type scale struct {
	Axis
	extent   // of transformed values
	from, to float64
}

// fit chooses ticks for data, which holds transformed values, and widens it to hold them.
func (a Axis) fit(data extent) scale {
	if a.FromZero && !a.Log || !data.any {
		data.add(0)
	}
	switch {
	case a.Ticks != nil:
	case a.Log:
		a.Ticks = decadeTicks(data)
	default:
		a.Ticks = roundTicks(data)
	}
	a.Ticks = slices.DeleteFunc(slices.Clone(a.Ticks), func(v float64) bool { return !finite(a.transform(v)) })
	for _, tick := range a.Ticks {
		data.add(a.transform(tick))
	}
	return scale{Axis: a, extent: data}
}

func (s scale) pixel(v float64) float64 { return s.from + (s.to-s.from)*s.fraction(s.transform(v)) }

// labels has more digits than Number, since ticks can be close together.
func (s scale) labels() []string {
	labels := make([]string, len(s.Ticks))
	for i, tick := range s.Ticks {
		labels[i] = plainExponent(strconv.FormatFloat(tick, 'g', 6, 64))
	}
	return labels
}

// roundTicks covers data in about five steps of 1, 2 or 5 times a power of ten.
func roundTicks(data extent) []float64 {
	if data.low == data.high {
		data.high += max(math.Abs(data.high), 1)
	}
	rough := data.high/5 - data.low/5
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	var ticks []float64
	first := math.Floor(data.low / step)
	for i := 0.0; i < 8 && (first+i-1)*step < data.high; i++ {
		ticks = append(ticks, (first+i)*step)
	}
	return ticks
}

func decadeTicks(data extent) []float64 {
	first, last := math.Floor(data.low), math.Ceil(data.high)
	var ticks []float64
	for power, step := first, max(1, math.Ceil((last-first)/7)); power < last+step; power += step {
		ticks = append(ticks, math.Pow(10, power))
	}
	return ticks
}
