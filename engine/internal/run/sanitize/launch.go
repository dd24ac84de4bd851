package sanitize

import (
	"slices"
	"sync"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// Config describes a launch.
type Config struct {
	Shape
	Space *memory.Space
	// Threads is trace.Layout of the block.
	Threads []trace.Threads
	// Args holds the bytes of each parameter.
	Args [][]byte
	// Variable returns the region of a __device__, __managed__ or __constant__ variable.
	Variable func(*ir.Var) *memory.Region
	// Shared describes the variable with an ID from memory.FirstShared up.
	// All extern __shared__ arrays must have one ID.
	Shared func(memory.ID) memory.Object
}

// Launch watches one launch for races.
type Launch struct {
	config Config
	kernel *Kernel
	// roles is by site, and zero for one that is not watched.
	roles []role
	// Memory is watched in granules of 1<<grain bytes, which no access cuts.
	sharedGrain, globalGrain uint8
	// alike says that one block can stand for all, and covers that some watched site is covered.
	idle, alike, covers bool
	// seed starts its fingerprints, and key is what it is remembered by, if anything.
	seed, key uint64

	// At most one of these is set: history if the launch is Serial, or else grid
	// if blocks may race with each other.
	history *history
	grid    *grid

	lock    sync.Mutex
	workers []*Worker
}

// Start begins to watch a launch.
func (k *Kernel) Start(c Config) *Launch {
	l := &Launch{config: c, kernel: k, roles: make([]role, len(k.useOf)), sharedGrain: maxGrain, globalGrain: maxGrain}
	l.seed = trace.Mix(k.seed, uint64(c.Block[0])<<32|uint64(c.Block[1])<<16|uint64(c.Block[2]))
	l.chooseSites()
	if l.findStandIn(); !l.idle && !l.alike && !l.Serial() {
		if l.key = k.repeats().keyOf(l); k.repeats().knows(l.key) {
			clear(l.roles)
			l.idle, l.grid = true, nil
		}
	}
	return l
}

// findRivals returns, for each use, the roles that it may race with in a launch, and the uses that have them.
func (k *Kernel) findRivals(c *Config) (roles []role, uses []company) {
	overlaps := k.overlaps(c)
	roles, uses = make([]role, len(k.uses)), make([]company, len(k.uses))
	for i, u := range k.uses {
		reached := overlaps(u.targets)
		for j, other := range k.uses {
			if rival := other.role & u.role.rivals(); other.targets&reached != 0 && rival != 0 {
				roles[i], uses[i] = roles[i]|rival, uses[i]|only(int32(j))
			}
		}
	}
	k.provePrivate(c, overlaps, roles)
	return roles, uses
}

// chooseSites decides which are watched, and with what.
func (l *Launch) chooseSites() {
	k := l.kernel
	rivalRoles, rivalUses := k.findRivals(&l.config)
	if l.idle = slices.Max(append(rivalRoles, 0)) == 0; l.idle {
		return
	}
	for i, u := range k.uses {
		ticket := u.ticket && rivalRoles[i] != 0 && u.targets&^k.shared != 0
		if l.history == nil && (ticket || k.fences && u.role&(atomic|volatileWrite) != 0) {
			l.history = newHistory()
		}
	}
	for site, i := range k.useOf {
		u := k.uses[i]
		if l.Serial() && u.role&signals != 0 || rivalRoles[i] != 0 && (l.Serial() || !k.onlyShared(u) || rivalUses[i]&k.companies[site] != 0) {
			l.watch(site, u)
		}
	}
	for i := 0; l.grid != nil && i < len(l.roles); i++ {
		l.grid.roles |= l.roles[i]
	}
}

func (l *Launch) watch(site int, u use) {
	if l.roles[site] = u.role; u.targets&l.kernel.shared != 0 {
		l.sharedGrain = min(l.sharedGrain, u.grain)
	}
	if u.targets&^l.kernel.shared != 0 {
		if l.globalGrain = min(l.globalGrain, u.grain); l.grid == nil && !l.Serial() && l.config.Grid != [3]int{1, 1, 1} {
			l.grid = newGrid(l)
		}
	}
}

// overlaps returns a function that adds to a set of origins all those that may name the same memory in a launch.
func (k *Kernel) overlaps(c *Config) (widen func(origins) origins) {
	shared, regions := k.shared, make([]memory.ID, len(k.origins))
	for i, o := range k.origins {
		if !o.shared() {
			regions[i] = o.region(c)
		}
	}
	return func(set origins) origins {
		wide := set
		for _, space := range []origins{shared, ^shared} {
			if set&space&anywhere != 0 {
				wide |= space
			} else if set&space != 0 {
				wide |= space & anywhere
			}
		}
		for i, id := range regions {
			for j := 0; id != 0 && set>>i&1 != 0 && j < len(regions); j++ {
				if regions[j] == id {
					wide |= 1 << j
				}
			}
		}
		return wide
	}
}

// Serial reports whether blocks may order their accesses through fences and
// atomics. All must then run on one Worker, which reads a block's log before
// another block runs.
func (l *Launch) Serial() bool { return l.history != nil }

// fewThreads is how many may as well run on one core.
const fewThreads = 1 << 12

// OneWorker reports whether the launch is to have only one. That also serves a
// small one whose blocks may race, since their stores are then told apart exactly.
func (l *Launch) OneWorker() bool {
	threads := int64(l.config.Grid[0]) * int64(l.config.Grid[1]) * int64(l.config.Grid[2]) * int64(len(l.config.Threads)*devices.WarpSize)
	return l.Serial() || l.grid != nil && threads <= fewThreads
}

// reused reports whether an address may have passed from thread to thread by free and malloc.
func (l *Launch) reused(address uint64) bool {
	return l.kernel.allocates && l.config.Space.Reused(address)
}

// Watches reports whether the events of a site matter to races in this launch.
func (l *Launch) Watches(site uint32) bool {
	return l.roles[site] != 0 || l.Serial() && l.kernel.sites.All[site].Value.Op == ir.OpFence
}

// Finish adds the launch's races to findings, once all workers are closed. It is whole if every block has run to its end.
func (l *Launch) Finish(findings *Findings, whole bool) {
	var all []*race
	for _, w := range l.workers {
		all = append(all, w.races.list...)
	}
	if l.grid != nil {
		all = append(all, l.grid.finish()...)
	}
	if l.report(all, findings); whole && l.key != 0 {
		l.kernel.repeats().learn(l)
	}
}
