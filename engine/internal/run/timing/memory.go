package timing

import (
	"warpbook/devices"
)

// A hierarchy is one SM's way to memory. L2 and DRAM serve every active SM, so
// they are this one's share of them: as much slower, and as much smaller.
type hierarchy struct {
	device *devices.Device
	work   *workload
	costs
	// lines holds the workload's global lines, then the local ones of each resident warp.
	lines     []lineState
	l1, l2    recency
	constants smallCache
	// missing is, for each array, the share that L2 lacks as the launch starts,
	// and unfetched what it would still lack if no two SMs had asked for the same line.
	missing, unfetched []float64
	// evicted is the share of what is written that reaches DRAM before the launch ends.
	evicted   float64
	activeSMs float64

	lsu, port, l2Queue, dram, writeBacks, constantQueue, atomics queue
	// load is how busy DRAM has lately been, as of loadedAt.
	load     float64
	loadedAt tick

	traffic
	draws uint64
}

// traffic counts sectors in the caches, and bytes in DRAM.
type traffic struct {
	l1Asked, l1Missed, l2Asked, l2Missed float64
	dramRead, dramWritten                float64
	// portSectors is what passes between L1 and L2, and localSectors how much of it is local memory.
	portSectors, localSectors float64
}

// costs holds a device's parameters as one SM meets them.
type costs struct {
	instruction, wavefront, tag, fill, portSector, constant tick
	backlog, storeBacklog                                   tick
	readLine, readSector                                    tick
	writeLine, writeSector, partialSector, atomicSector     tick
	sharedLatency, constantLatency, l1Latency, l2Latency    tick
	dramLatency, loadedLatency                              tick
	dramByte                                                float64
}

type lineState struct {
	inL1, inL2    era
	l1, l2, dirty sectorSet
	dirtyInL1     sectorSet
	// fetched is the sectors of which L2 has every byte from DRAM.
	fetched sectorSet
	// lost says that L2 has evicted the line before.
	lost             bool
	l1Ready, l2Ready tick
}

func (h *hierarchy) reset(d *devices.Device, g *geometry, work *workload, missing []float64) {
	// An SM with more blocks than the others also has what they leave unused.
	t, sms := &d.Timing, float64(g.blocks)/float64(g.share)
	l1Bytes := float64(d.L1BytesBeside(g.sharedBytes)) * t.SM.L1Percent / 100
	*h = hierarchy{
		device: d, work: work, missing: missing, unfetched: append(h.unfetched[:0], missing...), activeSMs: sms, constants: h.constants,
		lines: zeroed(h.lines, len(work.lines)+work.localLines*g.warpsPerBlock*int(min(g.share, int64(g.resident)))),
		l1:    newRecency(l1Bytes/lineBytes, l1Spread), l2: newRecency(l2Bytes(d)/sms/lineBytes, l2Spread),
		evicted: max(0, 1-l2Bytes(d)/max(work.footprint, 1)),
	}
	h.constants.reset(work.constantLines, int(t.SM.ConstantCacheBytes/constantLineBytes))
	h.costs = costs{
		instruction: ticks(devices.WarpSize / t.Lanes.Memory), wavefront: ticks(t.SM.WavefrontCost), tag: ticks(t.SM.TagCost),
		fill: ticks(t.SM.FillCost), portSector: ticks(t.SM.PortCost), constant: ticks(t.SM.ConstantCost),
		backlog: ticks(t.SM.QueueCycles), storeBacklog: ticks(t.SM.StoreQueueCycles),
		readLine: ticks(sms / t.L2.ReadLines), readSector: ticks(sms / t.L2.ReadSectors),
		writeLine: ticks(sms / t.L2.WriteLines), writeSector: ticks(sms / t.L2.WriteSectors),
		partialSector: ticks(sms / t.L2.PartialSectors), atomicSector: ticks(sms / t.L2.AtomicSectors),
		sharedLatency: ticks(t.Latency.Shared), constantLatency: ticks(t.Latency.Constant), l1Latency: ticks(t.Latency.L1),
		l2Latency: ticks(t.Latency.L2), dramLatency: ticks(t.Latency.DRAM), loadedLatency: ticks(t.DRAM.LoadedLatency),
		dramByte: float64(cycle) * sms * float64(d.ClockMHz) / dramBytesPerMicrosecond(d),
	}
}

func dramBytesPerMicrosecond(d *devices.Device) float64 {
	return 1000 * d.Memory.GBPerSecond * d.Timing.DRAM.Percent / 100
}

// draw returns the next of a fixed sequence of numbers that is even over 0 to 1.
func (h *hierarchy) draw() float32 {
	h.draws++
	x := hash(h.draws)
	return float32(hash(x^x>>32)>>40) / (1 << 24)
}

// vary draws a latency around its mean, since some of L2 and DRAM lies further away.
// A request waits for the slowest of its lines.
func (h *hierarchy) vary(mean tick) tick {
	return mean.times(1 + h.device.Timing.Latency.SpreadPercent/50*(float64(h.draw())-0.5))
}

// serve returns when a request's result is ready, or its store has landed.
func (h *hierarchy) serve(r *request, w *warp, at tick) tick {
	n := tick(r.wavefronts)
	switch r.kind {
	case inShared:
		return (h.lsu.take(at, max(h.instruction, n*h.wavefront)) + h.sharedLatency - h.wavefront).because(shortScoreboard)
	case sharedLoop:
		// Each round loads and swaps, and lets one lane of each address through.
		const stepsPerRound = 5
		done := h.lsu.take(at, (stepsPerRound*n+n*n/2)*h.wavefront)
		return max(done, at+3*n*h.sharedLatency).because(shortScoreboard)
	case inConstant:
		done := h.constantQueue.take(at, n*h.constant) - h.constant
		for _, t := range h.work.touches[r.touches.from:r.touches.to] {
			done = max(done, h.constants.fetch(t.line, at+2*h.constantLatency, h.constant, h.l2Latency))
		}
		return (done + h.constantLatency).because(shortScoreboard)
	}
	return h.offChip(r, w, h.lsu.take(at, max(h.instruction, n*h.wavefront, tick(r.tags)*h.tag))).because(longScoreboard)
}

// offChip serves a request to global or local memory, which has passed the load/store unit.
func (h *hierarchy) offChip(r *request, w *warp, at tick) tick {
	done := at + h.l1Latency - h.wavefront
	if r.kind == atomic {
		done = max(done, h.send(h.atomics.take(at, ticks(h.work.contention))))
	}
	if h.device.Cache.L2Bytes == 0 {
		return max(done, h.uncached(r, at))
	}
	for _, t := range h.work.touches[r.touches.from:r.touches.to] {
		v := visit{touch: t, request: r, at: at, weight: 1, miss: 1}
		if r.local {
			v.lineState = &h.lines[w.firstLocalLine+t.line]
		} else {
			h.describe(&v)
		}
		switch r.kind {
		case atomic:
			done = max(done, h.atomic(&v))
		case load:
			done = max(done, h.read(&v))
		default:
			done = max(done, h.write(&v))
		}
	}
	return done
}

// send returns when a store or an atomic lands in L2. Nothing waits for that, but one
// that cannot leave in time holds up all behind it.
func (h *hierarchy) send(leaves tick) tick {
	h.lsu.free = max(h.lsu.free, leaves-h.storeBacklog)
	return leaves + h.l2Latency
}

// A visit is a touch with what is known of its line.
type visit struct {
	touch
	*lineState
	request *request
	at      tick
	// weight is this SM's part in the line, and miss the chance that L2 lacks what this SM has not used.
	weight, miss float64
	holes        bool
	array        int32
}

func (h *hierarchy) describe(v *visit) {
	index := h.work.lines[v.line].array
	a := &h.work.arrays[index]
	v.lineState, v.weight, v.miss, v.holes = &h.lines[v.line], a.owned, a.regularMiss, a.holes
	if v.request.scattered {
		v.miss = a.scatteredMiss
	}
	if v.request.kind != store {
		v.miss *= h.missing[index]
	}
	v.array = index
}

// uncached serves a request where each transaction goes to DRAM.
func (h *hierarchy) uncached(r *request, at tick) tick {
	bytes := float64(r.sectors) * sectorBytes
	h.cross(r, int(r.sectors))
	moved := h.toDRAM(at, max(bytes, float64(r.transactions)*h.device.Timing.DRAM.AccessBytes))
	if r.kind == load {
		h.dramRead += bytes
	} else {
		h.dramWritten += bytes
		h.send(moved)
	}
	return moved + h.dramLatency
}

func (h *hierarchy) cross(r *request, sectors int) {
	h.portSectors += float64(sectors)
	if r.local {
		h.localSectors += float64(sectors)
	}
}

// findInL1 makes a line the newest in L1, and returns the sectors of the visit that it lacks.
func (h *hierarchy) findInL1(v *visit) sectorSet {
	if v.request.bypass || !h.l1.use(&v.inL1, 1, h.draw()) {
		v.l1, v.dirtyInL1 = 0, 0
	}
	lacking := v.sectors &^ v.l1
	v.l1 |= v.sectors
	h.l1Asked += float64(v.sectors.count())
	h.l1Missed += float64(lacking.count())
	return lacking
}

func (h *hierarchy) read(v *visit) tick {
	lacking := h.findInL1(v)
	if lacking == 0 {
		return v.l1Ready
	}
	n := tick(lacking.count())
	h.cross(v.request, int(n))
	h.lsu.take(v.at, n*h.fill)
	done := max(h.port.take(v.at, max(2, n)*h.portSector), h.l2Queue.take(v.at, max(h.readLine, n*h.readSector)))
	v.l1Ready = max(done+h.vary(h.l2Latency), h.fetch(v, lacking))
	return v.l1Ready
}

func (h *hierarchy) write(v *visit) tick {
	h.findInL1(v)
	sectors := v.sectors
	if v.request.local && h.device.Timing.SM.LocalWriteBack && !v.request.bypass {
		// A sector is charged for its write-back as it becomes dirty.
		sectors &^= v.dirtyInL1
		if v.dirtyInL1 |= sectors; sectors == 0 {
			return v.at
		}
	}
	n := tick(sectors.count())
	partial := tick(v.patched(sectors).count())
	h.cross(v.request, int(n))
	done := max(h.port.take(v.at, 2*max(2, n)*h.portSector),
		h.l2Queue.take(v.at, h.writeLine+(n-partial)*h.writeSector+partial*h.partialSector))
	h.findInL2(v)
	h.l2Asked += float64(n)
	return h.send(max(done, h.soil(v, sectors)))
}

func (h *hierarchy) atomic(v *visit) tick {
	n := tick(v.passes)
	v.l1 = 0
	h.cross(v.request, int(n))
	done := max(h.port.take(v.at, 2*n*h.portSector), h.l2Queue.take(v.at, n*h.atomicSector))
	// Turning a read into a write takes L2 about half its latency again.
	return max(h.fetch(v, v.sectors), h.send(max(done, h.soil(v, v.sectors)))) + h.l2Latency/2
}
