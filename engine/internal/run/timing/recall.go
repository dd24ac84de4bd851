package timing

import (
	"hash/maphash"
	"slices"

	"warpbook/engine/internal/run/trace"
	"warpbook/engine/profile"
)

// Programs launch a kernel again and again, and most launches then count and record
// just what an earlier one did. A replay depends on nothing else, so it is not repeated.

// A replay is what has been found of a launch, with cold caches.
type replay struct {
	// counts is the digest of the counters that it was explained with.
	counts        uint64
	cold          *profile.Model
	dependsOnDRAM bool
	arrays        []extent
	footprint     float64
	// warmMicroseconds is its time when L2 last lacked only some shares of its arrays.
	missing          []float64
	warmMicroseconds float64
}

// mostReplays bounds those that are kept of a kernel.
const mostReplays = 32

var recallSeed = maphash.MakeSeed()

// recall returns the replay of a launch, which it runs unless one like it is known.
func (p *Plan) recall(t *trace.Launch, c *counts) *replay {
	digest := c.digest()
	if known := p.program.replays[p.key]; known != nil && known.counts == digest {
		return known
	}
	p.replayCold(t)
	s, work := p.weigh(p.sample, c), &p.simulator.builder.workload
	cold := p.estimate(s)
	r := &replay{counts: digest, cold: p.explain(&cold, c, s), dependsOnDRAM: cold.dependsOnDRAM(), footprint: work.footprint}
	for _, a := range work.arrays {
		r.arrays = append(r.arrays, a.extent)
	}
	if len(p.program.replays)%mostReplays == 0 {
		p.program.replays = map[uint64]*replay{}
	}
	p.program.replays[p.key] = r
	return r
}

// digestPaths hashes all that a replay depends on. The result is not zero.
func (p *Plan) digestPaths(t *trace.Launch) uint64 {
	var h maphash.Hash
	h.SetSeed(recallSeed)
	maphash.WriteComparable(&h, p.geometry)
	maphash.WriteComparable(&h, [...][3]int{p.launch.Grid, p.launch.Block})
	maphash.WriteComparable(&h, [...]int64{t.Ran, t.Footprint})
	for _, b := range t.Blocks {
		b.Digest(&h)
	}
	return h.Sum64() | 1
}

// digest hashes what else the explanation of a replay depends on.
func (c *counts) digest() uint64 {
	var h maphash.Hash
	h.SetSeed(recallSeed)
	for i := range c.lines {
		maphash.WriteComparable(&h, c.lines[i])
	}
	for site, traffic := range c.traffic {
		if traffic != nil {
			maphash.WriteComparable(&h, site)
			maphash.WriteComparable(&h, *traffic)
		}
	}
	return h.Sum64()
}

// model returns a copy of the cold one, which its taker may change.
func (r *replay) model() *profile.Model {
	m := *r.cold
	m.Lines, m.Accesses, m.Stalls, m.Units = slices.Clone(m.Lines), slices.Clone(m.Accesses), slices.Clone(m.Stalls), slices.Clone(m.Units)
	return &m
}
