package timing

import "math"

// These are the parts of a hierarchy that all SMs share: L2, and DRAM behind it.

// findInL2 makes a line the newest in L2. If it had left, it was written back.
func (h *hierarchy) findInL2(v *visit) {
	if used := v.inL2 != 0; !h.l2.use(&v.inL2, float32(v.weight), h.draw()) && used {
		v.l2, v.dirty, v.fetched, v.lost = 0, 0, 0, true
	}
}

// fetch returns when L2 has some sectors of a line.
func (h *hierarchy) fetch(v *visit, sectors sectorSet) tick {
	h.findInL2(v)
	h.l2Asked += float64(sectors.count())
	if sectors &^= v.l2; sectors == 0 {
		return v.l2Ready
	}
	h.l2Missed += v.miss * float64(sectors.count())
	sectors = sectors.bursts(h.device) &^ v.l2
	v.l2, v.fetched = v.l2|sectors, v.fetched|sectors
	bytes := float64(sectors.count() * sectorBytes)
	h.dramRead += v.miss * bytes
	done := h.toDRAM(v.at, v.miss*h.lone(v, bytes))
	chance := v.miss
	if !v.request.local {
		// The first requests for a shared array all find it still on its way.
		chance = max(chance, h.unfetched[v.array])
		if h.work.reaches[v.request.site].apart {
			bytes *= h.activeSMs
		}
		h.unfetched[v.array] -= bytes / h.work.arrays[v.array].bytes()
	}
	if float64(h.draw()) < chance {
		v.l2Ready = max(done, v.at+h.loadedLatency.times(min(h.load, 1))) + h.vary(h.dramLatency)
	}
	return v.l2Ready
}

// lone returns how many bytes of a stream take as long as a visit's. Accesses at a
// regular stride mostly find their row of DRAM open.
func (h *hierarchy) lone(v *visit, bytes float64) float64 {
	extra := max(0, h.device.Timing.DRAM.AccessBytes-bytes)
	if v.request.scattered {
		return bytes + extra
	}
	return bytes + extra/4
}

// toDRAM returns when DRAM has moved some bytes.
func (h *hierarchy) toDRAM(at tick, bytes float64) tick {
	cost, window := tick(bytes*h.dramByte), float64(2*h.dramLatency)
	if at > h.loadedAt {
		h.load *= math.Exp(float64(h.loadedAt-at) / window)
		h.loadedAt = at
	}
	h.load += float64(cost) / window
	return h.dram.take(at, cost)
}

// patched returns those of some sectors that a store leaves L2 with only a part of.
func (v *visit) patched(sectors sectorSet) sectorSet {
	if v.request.local {
		return sectors & v.partial
	}
	return sectors & v.partial &^ v.fetched
}

// soil marks sectors as written in L2, and charges DRAM for their write-back.
func (h *hierarchy) soil(v *visit, sectors sectorSet) tick {
	// L2 soon completes a patched sector from DRAM, and writes back about this share of them at once.
	const cleanedEarly = 0.6
	fresh, read, written := sectors&^v.dirty, 0.0, v.miss*h.evicted
	v.dirty, v.l2 = v.dirty|sectors, v.l2|sectors
	if v.lost {
		written = v.miss
	}
	bytes := float64(fresh.count() * sectorBytes)
	each := bytes
	if v.holes || v.request.scattered {
		if each = h.lone(v, bytes); v.request.local {
			read = written
		} else if v.patched(fresh) != 0 {
			read, written = v.miss, max(written, cleanedEarly*v.miss)
		}
	}
	if fresh == 0 || written == 0 {
		return 0
	}
	h.dramRead, h.dramWritten = h.dramRead+read*bytes, h.dramWritten+written*bytes
	// Write-backs take their time from reads, but only other write-backs hold a store up.
	each *= read + written*h.device.Timing.DRAM.WriteFactor
	h.toDRAM(v.at, each)
	return h.writeBacks.take(v.at, tick(each*h.dramByte))
}
