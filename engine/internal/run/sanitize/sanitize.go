// Package sanitize finds races in the events of a launch, and gathers findings.
//
// Two accesses race if different threads make them to the same byte, their roles
// are rivals, and nothing orders them. Stores of one and the same value do not.
// Each step below spares the next most of its work:
//
//   - Pointers are traced to their origins, and only the sites that have a rival
//     on the same memory in this launch are watched (origin.go, role.go).
//   - A buffer is not watched if its addresses show that each thread keeps to its
//     own elements (private.go, linear.go, guard.go, pairs.go, digits.go), or if no
//     order can change its result (marking.go).
//   - Shared memory is not watched at a site that barriers keep from its rivals
//     (phase.go), nor at all once a block has stood for the rest (alike.go).
//   - Nothing is watched in a repeat of a raceless launch that no data steers (repeat.go).
//   - A block that does what an earlier clean one did, elsewhere in its buffers, is only hashed (twin.go).
//   - Within a block, an interval between barriers that is like an earlier one,
//     but for where its buffers start, gets the same verdict (block.go, verdict.go).
//   - A new one is clean if each granule has one thread or no rival roles (screen.go).
//   - Otherwise each lane's access is put to shadow memory (shadow.go), which asks
//     what barriers, fences and atomics have ordered (order.go).
//   - Between blocks, each block's footprint is tested against bitmaps of what
//     earlier blocks touched, in the order of the blocks, so that the verdict does
//     not depend on the cores that ran them (footprint.go, grid.go, journal.go).
//
// Blocks that can order their accesses through memory run one at a time, and all
// that they do goes to shadow memory (history.go).
//
// Work in different streams is compared by the bytes that it has touched (streams.go, reach.go).
// The package also says which threads a barrier may do without (barrier.go).
package sanitize

import (
	"math/bits"
	"math/rand/v2"
	"sync"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// Kernel is what can be known of a kernel's accesses before any launch.
type Kernel struct {
	sites      *trace.Sites
	origins    []origin
	addressing *addressing
	// Sites that are alike share one of uses.
	uses  []use
	useOf []int32
	// shared holds the origins in shared memory.
	shared origins
	// These two are by site.
	companies []company
	likeness  []likeness
	alikeSets bool
	repeats   func() *repeats
	// seed keeps the verdicts on different kernels apart.
	seed uint64

	fences, locks, allocates bool
}

// use is what matters of a site in deciding whether to watch it.
type use struct {
	role    role
	targets origins
	// grain is the logarithm of a size that divides all its addresses and lengths.
	grain  uint8
	ticket bool
}

// NewKernel studies a kernel. The result serves any number of launches.
func NewKernel(sites *trace.Sites) *Kernel {
	k := &Kernel{sites: sites, useOf: make([]int32, len(sites.All)), seed: rand.Uint64()}
	pointers := traceOrigins(sites.Funcs)
	purposes := purposesOf{}
	for _, f := range sites.Funcs {
		for v := range f.Values {
			k.fences = k.fences || v.Op == ir.OpFence
			k.locks = k.locks || v.Op == ir.OpAtomicCAS || v.Op == ir.OpAtomicExch
			k.allocates = k.allocates || v.Op == ir.OpMalloc
		}
	}
	numbers := map[use]int32{}
	for i, s := range sites.All {
		var u use
		if p := purposes.find(s.Func); s.Value.Op != ir.OpFence {
			u = use{p.roleOf(s), pointers.target(s.Func, s.Value, s.Address()), grainOf(s.Value), p.isTicket(s.Value)}
		}
		if _, known := numbers[u]; !known {
			numbers[u], k.uses = int32(len(k.uses)), append(k.uses, u)
		}
		k.useOf[i] = numbers[u]
	}
	k.origins, k.addressing = pointers.list, k.findAddressing()
	k.shared = anyShared
	for i, o := range k.origins {
		if o.shared() {
			k.shared |= 1 << i
		}
	}
	k.companies, k.likeness = k.findCompanies(), k.findLikeness()
	k.alikeSets, k.repeats = k.setsAlike(), sync.OnceValue(k.findRepeats)
	return k
}

const maxGrain = 4

func grainOf(v *ir.Value) uint8 {
	length := uint64(1)
	if v.Op.Is(ir.Access) {
		length = uint64(v.Bytes())
	} else if v.Args[2].IsConst() {
		length = v.Args[2].Bits()
	}
	return uint8(bits.TrailingZeros64(length | uint64(max(v.Align, 1)) | 1<<maxGrain))
}
