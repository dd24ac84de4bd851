package sanitize

import (
	"cmp"
	"math"
	"slices"

	"warpbook/engine/internal/base/ir"
)

// A kernel that transposes or repacks an array often splits one index into coordinates, by
// quotients and remainders, and puts them together in another order. Its addresses are then
// linear in the digits of that index, to a mixed base, and each digit is an axis of its own.

// digits finds forms whose steps are the factors of index/divisor, for each of some divisors.
type digits struct {
	*solution
	// index is different in each thread, and from zero up to last.
	index    linear
	last     int64
	divisors []int64
}

// digitsDepth bounds the operations between an index and an address.
const digitsDepth = 12

// permuted reports whether some accesses give each thread its own element by the digits of an index.
func (s *solution) permuted(accesses []*ir.Value) bool {
	if slices.ContainsFunc(accesses, func(v *ir.Value) bool { return !v.Op.Is(ir.Access) }) {
		return false
	}
	d := digits{solution: s, index: s.dividend(accesses[0].Args[0], digitsDepth), divisors: []int64{1}}
	span := spanOf(s.strides(d.index.steps, 0), 1)
	if d.index.state != known || d.index.period != 0 || d.index.base != 0 || slices.Min(d.index.steps[:]) < 0 || span == 0 {
		return false
	}
	for _, v := range accesses {
		top, guarded := s.top(v, d.index.steps)
		if !guarded || top >= span {
			top = span - 1
		}
		d.last = max(d.last, top)
	}
	first := d.formOf(accesses[0].Args[0], digitsDepth)
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, v := range accesses {
		form := d.formOf(v.Args[0], digitsDepth)
		if form.state != known || form.steps != first.steps {
			return false
		}
		low, high = min(low, form.base+v.Imm), max(high, form.base+v.Imm+v.Bytes())
	}
	strides := d.stridesOf(first)
	for i := range strides {
		strides[i].step = max(strides[i].step, -strides[i].step)
	}
	return strides != nil && spanOf(strides, high-low) > 0
}

// A division is by the same positive number in all threads, of a number that must not be negative.
type division struct {
	dividend  *ir.Value
	by        int64
	remainder bool
}

// divisionOf returns the one that an operation makes, in any form that the optimiser gives it, or else the zero value.
func (s *solution) divisionOf(v *ir.Value) division {
	if len(v.Args) != 2 || !s.of(v.Args[1]).isConstant() {
		return division{}
	}
	switch x, n := v.Args[0], s.of(v.Args[1]).base; {
	case v.Op == ir.OpMulHiS || v.Op == ir.OpMulHiU:
		return reciprocalOf(v, 0)
	case n < 0 || n >= math.MaxInt32:
	case v.Op.Divides():
		return division{x, n, v.Op == ir.OpRemS || v.Op == ir.OpRemU}
	case (v.Op == ir.OpShrS || v.Op == ir.OpShrU) && n < 32:
		return cmp.Or(reciprocalOf(x, n), division{x, 1 << n, false})
	case v.Op == ir.OpAnd && n&(n+1) == 0:
		return division{x, n + 1, true}
	}
	return division{}
}

// reciprocalOf returns the division that a high product makes once it is shifted, if that is exact for every I32.
func reciprocalOf(v *ir.Value, shift int64) division {
	if v.Type != ir.I32 || v.Op != ir.OpMulHiS && v.Op != ir.OpMulHiU || !v.Args[1].IsConst() {
		return division{}
	}
	switch factor, power := v.Args[1].Bits(), uint64(1)<<(32+shift); {
	case factor == 0, v.Op == ir.OpMulHiS && factor > math.MaxInt32:
	case shift == 31: // Only the sign is left.
		return division{v.Args[0], 1 << 31, false}
	case (factor-power%factor)%factor <= 2<<shift:
		return division{v.Args[0], int64((power + factor - 1) / factor), false}
	}
	return division{}
}

// dividend returns the form of the first linear value that is divided on the way to another.
func (s *solution) dividend(v *ir.Value, depth int) linear {
	if div := s.divisionOf(v); div.by > 0 && s.of(div.dividend).state == known && !s.of(v).isConstant() {
		return s.widened(div.dividend)
	}
	for i := 0; i < len(v.Args) && depth > 0 && v.Op.Is(ir.Arithmetic) && s.of(v).state != known; i++ {
		if form := s.dividend(v.Args[i], depth-1); form.state == known {
			return form
		}
	}
	return linear{state: unknown}
}

// formOf returns the form of a value. That of an I32 is right but for multiples of 1<<32.
func (d *digits) formOf(v *ir.Value, depth int) linear {
	switch form := d.of(v); {
	case form.isConstant():
		return form
	case form == d.index:
		return d.quotientBy(1)
	case depth == 0 || !v.Op.Is(ir.Arithmetic):
		return linear{state: unknown}
	}
	if div := d.divisionOf(v); div.by > 0 {
		x := d.formOf(div.dividend, depth-1)
		if div.remainder {
			return x.plus(d.divided(x, div.by), -div.by)
		}
		return d.divided(x, div.by)
	}
	if len(v.Args) == 1 {
		if x := d.formOf(v.Args[0], depth-1); (v.Op == ir.OpSext || v.Op == ir.OpZext) && d.natural(x) {
			return x
		}
		return linear{state: unknown}
	}
	switch x, y, zero := d.formOf(v.Args[0], depth-1), d.formOf(v.Args[1], depth-1), constant(0); {
	case v.Op == ir.OpAdd:
		return x.plus(y, 1)
	case v.Op == ir.OpSub:
		return x.plus(y, -1)
	case v.Op == ir.OpMul && x.isConstant():
		return zero.plus(y, x.base)
	case v.Op == ir.OpMul && y.isConstant():
		return zero.plus(x, y.base)
	case v.Op == ir.OpShl && y.isConstant() && y.base >= 0 && y.base < 31:
		return zero.plus(x, 1<<y.base)
	case v.Op == ir.OpIndex && d.natural(y):
		return x.plus(y, v.Imm)
	}
	return linear{state: unknown}
}

// quotientBy returns the form of index/divisor.
func (d *digits) quotientBy(divisor int64) linear {
	if divisor > d.last {
		return constant(0)
	}
	if !slices.Contains(d.divisors, divisor) {
		if len(d.divisors) == axes {
			return linear{state: unknown}
		}
		d.divisors = append(d.divisors, divisor)
	}
	form := constant(0)
	form.steps[slices.Index(d.divisors, divisor)] = 1
	return form
}

// divided returns x/n, if x is one quotient of the index plus a multiple of n.
func (d *digits) divided(x linear, n int64) linear {
	if !d.natural(x) || x.base%n != 0 || n > 1<<31 {
		return linear{state: unknown}
	}
	whole, rest, split := constant(x.base/n), constant(0), false
	for i, step := range x.steps {
		switch {
		case step%n == 0:
			whole.steps[i] = step / n
		case step == 1 && !split:
			rest, split = d.quotientBy(d.divisors[i]*n), true
		default:
			return linear{state: unknown}
		}
	}
	return whole.plus(rest, 1)
}

// stridesOf returns the step that a form takes with each digit, or nil unless each divisor divides the next.
func (d *digits) stridesOf(x linear) (strides []stride) {
	var step int64
	rising := slices.Sorted(slices.Values(d.divisors))
	for i, divisor := range rising {
		count := d.last/divisor + 1
		if i+1 < len(rising) {
			if count = rising[i+1] / divisor; rising[i+1]%divisor != 0 {
				return nil
			}
		}
		if step += x.steps[slices.Index(d.divisors, divisor)]; max(step, -step) > math.MaxInt32 {
			return nil
		}
		strides, step = append(strides, stride{step, min(count, d.last/divisor+1)}), step*count
	}
	return strides
}

// natural reports whether a form always lies from zero up to the greatest I32, where no type changes its value.
func (d *digits) natural(x linear) bool {
	strides, low, high := d.stridesOf(x), x.base, x.base
	for _, s := range strides {
		low, high = low+min(s.step, 0)*(s.count-1), high+max(s.step, 0)*(s.count-1)
	}
	return x.state == known && strides != nil && low >= 0 && high <= math.MaxInt32
}
