package sanitize

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// Most kernels give each thread its own elements of their output. Given the shape
// and the arguments of a launch, that can often be proved from the addresses, and
// the buffer then needs no watching.

// private reports whether no two threads can touch the same byte through some accesses.
func (s *solution) private(accesses []*ir.Value) bool {
	var all linear
	var loops bool
	pinned := ^uint8(0)
	var low, high, bytes int64
	for i, v := range accesses {
		if !v.Op.Is(ir.Access) {
			return false
		}
		form := s.of(v.Args[0]).plus(constant(v.Imm), 1)
		if all = all.or(form); form.state != known || all.state != known {
			return false
		}
		if pinned &= s.guards[v.Block.ID].pinned; i == 0 {
			low, high = form.base, form.base
		}
		low, high, bytes, loops = min(low, form.base), max(high, form.base), max(bytes, v.Bytes()), loops || form.period != 0
	}
	indices := s.indices(accesses, all.steps)
	for chosen := range 1 << len(indices) {
		var strides []stride
		skipped := pinned
		for i, x := range indices {
			if chosen>>i&1 != 0 {
				strides, skipped = append(strides, x.stride), skipped|x.axes
			}
		}
		// The accesses' own offsets are one more axis, which a loop leaves without an end.
		if !loops && high > low {
			strides = append(strides, stride{all.period, (high-low)/all.period + 1})
		}
		if span := spanOf(append(strides, s.strides(all.steps, skipped)...), bytes); span > 0 && (!loops || span <= all.period) {
			return true
		}
	}
	return false
}

// stride is an axis along which an address takes some steps.
type stride struct{ step, count int64 }

// strides returns those of the axes that have more than one thread, but for those with a bit in skipped.
func (s *solution) strides(steps [axes]int64, skipped uint8) (strides []stride) {
	for i, step := range steps {
		if s.counts[i] > 1 && skipped>>i&1 == 0 {
			strides = append(strides, stride{max(step, -step), s.counts[i]})
		}
	}
	return strides
}

// spanOf returns how far elements of a size reach along some strides. It is zero unless
// each step clears all that the smaller ones span, so that no two elements overlap.
func spanOf(strides []stride, size int64) int64 {
	slices.SortFunc(strides, func(a, b stride) int { return cmp.Compare(a.step, b.step) })
	for _, a := range strides {
		if a.count > 1 && (a.step < size || a.step > memory.OffsetMask/a.count) {
			return 0
		}
		size += a.step * (a.count - 1)
	}
	return size
}

func storeOneConstant(accesses []*ir.Value) bool {
	return !slices.ContainsFunc(accesses, func(v *ir.Value) bool {
		return v.Op != ir.OpStore || v.Count > 1 || v.Operation != accesses[0].Operation || v.Align != v.Size ||
			!v.Args[1].IsConst() || v.Args[1] != accesses[0].Args[1]
	})
}

// provePrivate clears the rivals of each use whose memory is divided among the
// threads, only ever given one value, or only marked and tested.
func (k *Kernel) provePrivate(c *Config, widen func(origins) origins, rivals []role) {
	var s *solution
	var tried origins
	for i, u := range k.uses {
		if rivals[i] == 0 || u.targets&(k.shared|anywhere|tried) != 0 {
			continue
		}
		buffer := widen(u.targets)
		tried |= buffer
		var accesses []*ir.Value
		own := true
		for site, j := range k.useOf {
			if targets := k.uses[j].targets; targets&buffer != 0 {
				accesses = append(accesses, k.sites.All[site].Value)
				own = own && targets&^(buffer&^anywhere) == 0 && k.sites.All[site].Func == k.addressing.kernel
			}
		}
		if own && s == nil {
			s = k.addressing.solve(c)
		}
		if !storeOneConstant(accesses) && (!own || !s.private(accesses) && !s.paired(accesses) && !s.permuted(accesses) && !s.marksOnce(accesses)) {
			continue
		}
		for j, other := range k.uses {
			if other.targets&buffer != 0 {
				rivals[j] = 0
			}
		}
	}
}
