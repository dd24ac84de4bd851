package emu

import (
	"math/bits"
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/sanitize"
	"warpbook/engine/internal/run/trace"
)

// block is the state of a thread block. One serves many in turn.
type block struct {
	// Index is the block's linear index in the grid.
	Index int64
	// Shared is its shared memory, laid out as Launch.SharedWindows says.
	Shared memory.Contents

	warps       []*warp
	races       *sanitize.Block
	unsetShared ledger
	// doubtful says that a load has found shared memory that may be unset.
	doubtful bool
	// recorded says that the paths of the warps are wanted.
	recorded bool
	// stalls counts the turns that ended in a spin, and digest sums up the last.
	stalls int
	digest uint64
	// futile counts the rounds since any thread advanced.
	futile int
}

// warp is the state of 32 threads.
type warp struct {
	number int
	// live holds the lanes that exist and have not exited.
	live uint32
	// excused holds those that have taken one of the kernel's Exits, and met no barrier since.
	excused uint32
	// lastStores holds, while any lanes wait at a meeting, the latest store of each of the others.
	lastStores *[warpSize]*ir.Value
	strands    []*strand
	first      strand
	// local is the threads' local memory, laid out as trace.LocalAddress says.
	local       memory.Contents
	unsetLocals ledger
	detours     *detours
	path        *trace.Warp
	cycles      int64
}

// SharedGrain is what the room for a block's shared memory is a multiple of.
const SharedGrain = 128

// fit readies a block's state for the worker's launch.
func (w *Worker) fit(b *block) {
	if size := int(ir.AlignUp(w.SharedBytes, SharedGrain)); size != len(b.Shared.Data) {
		// Generated code reads a word where it wants a byte.
		b.Shared = memory.Contents{Data: make([]byte, size, size+wordBytes)}
	}
	for len(b.warps) < len(w.Threads) {
		b.warps = append(b.warps, &warp{number: len(b.warps)})
	}
	b.warps = b.warps[:len(w.Threads)]
}

// reset leaves a warp with no strands, and all its threads live.
func (w *Worker) reset(wp *warp) {
	threads := min(w.Block[0]*w.Block[1]*w.Block[2]-wp.number*warpSize, warpSize)
	wp.live, wp.strands, wp.unsetLocals, wp.cycles = uint32(1<<threads-1), wp.strands[:0], nil, 0
	wp.excused, wp.lastStores, wp.detours, wp.first = 0, nil, nil, strand{warp: wp, frames: wp.first.frames[:0]}
}

// start gives a warp its first frame. That is left until the warp first runs, so
// that warps which never wait use the same one in turn.
func (w *Worker) start(wp *warp) {
	s := &wp.first
	w.strand = s
	f := w.push(s, w.Routines[0], wp.live)
	for i, param := range f.params {
		f.regs[param.at] = w.Params[i]
	}
	w.clearLocals(f)
	wp.strands = append(wp.strands, s)
}

// spinRounds is how many rounds with a spin in them make a turn, even if other warps advance.
const spinRounds = 64

// turn runs the current block until it has ended, which it reports, or waits for another.
func (w *Worker) turn() (ended bool) {
	for rounds := 0; ; {
		var all outcome
		for _, wp := range w.warps {
			if all |= w.runWarp(wp); w.halted {
				return true
			}
		}
		if w.futile++; all&advanced != 0 {
			w.futile = 0
		}
		switch {
		case all&spun != 0:
			if rounds++; all&advanced == 0 || rounds == spinRounds {
				return false
			}
		case all&unfinished != 0:
		case !w.releaseBarrier() || w.halted:
			return true
		}
	}
}

// outcome is a set of things that happened in a warp's turn.
type outcome uint8

const (
	advanced   outcome = 1 << iota // some lanes reached a barrier, a meeting or their end
	spun                           // some gave way in a spin
	unfinished                     // some gave way for any reason
)

// runWarp gives each strand a turn, and more while they may have freed one another.
func (w *Worker) runWarp(wp *warp) (result outcome) {
	if len(wp.strands) == 0 && wp.live != 0 {
		w.start(wp)
	}
	for passes := 1; ; passes++ {
		var pass outcome
		for i := 0; i < len(wp.strands); i++ { //nolint:intrange // A split adds strands, which run in this pass.
			s := wp.strands[i]
			if s.state > tired {
				continue
			}
			s.state = ready
			w.run(s)
			switch s.state {
			case halted:
				return result
			case spinning:
				pass |= spun | unfinished
				w.split(s)
			case tired:
				pass |= unfinished
			case finished:
				pass |= advanced
			default:
				pass |= advanced
				w.split(s)
			}
		}
		for w.convene(wp) && !w.halted {
			pass |= advanced
		}
		wp.strands = slices.DeleteFunc(wp.strands, func(s *strand) bool { return s.state == finished })
		result = result&advanced | pass
		switch {
		case w.halted || !slices.ContainsFunc(wp.strands, func(s *strand) bool { return s.state <= tired }):
			return result & advanced
		case pass&advanced == 0:
			return result
		case passes >= spinRounds && pass&unfinished != 0:
			return result
		}
	}
}

// releaseBarrier is called when no thread can run. It reports whether any were
// at a barrier, and lets them pass if they are all at the same.
func (w *Worker) releaseBarrier() bool {
	var first *strand
	var count, cycles int64
	for _, wp := range w.warps {
		cycles = max(cycles, wp.cycles)
		for _, s := range wp.strands {
			w.strand = s
			if s.state == atMeeting {
				w.fail(w.missedMeeting(s), s.top.mask)
				return false
			}
			if first == nil {
				first = s
			} else if !s.waitsWith(first) {
				w.strand = first
				w.fail(w.divergentBarrier(s), first.top.mask)
				return false
			}
			if in := s.current(); in.Op == ir.OpBarrierCount {
				count += int64(bits.OnesCount32(holding(s.top.regs, in.a, s.top.mask)))
			}
		}
	}
	if first == nil {
		return false
	}
	if w.strand = first; w.AllMustMeet {
		if finding := w.skippedBarrier(); finding != nil {
			w.fail(finding, first.top.mask)
			return false
		}
	}
	w.logMeeting(trace.Event{Kind: trace.Barrier})
	for _, wp := range w.warps {
		wp.cycles, wp.excused = cycles, wp.excused&^wp.live
		for _, s := range wp.strands {
			if s.state = ready; s.current().Op == ir.OpBarrierCount {
				for lane := range trace.Each(s.top.mask) {
					s.top.regs[s.current().result.of(lane)] = uint64(count)
				}
			}
		}
		w.rejoin(wp.strands)
	}
	return true
}

// waitsWith reports whether two strands are at one instruction, and have come there by the same calls.
func (s *strand) waitsWith(other *strand) bool {
	return slices.EqualFunc(s.frames, other.frames, func(a, b *frame) bool { return a.Routine == b.Routine && a.pc == b.pc })
}

// excuse notes the lanes that go each way at a branch, of which some sides are exits.
func (wp *warp) excuse(exits [2]bool, lanes ...uint32) {
	for side, exit := range exits {
		if exit {
			wp.excused |= lanes[side]
		}
	}
}

// sumUp returns a digest of where the block's threads are and what they hold.
func (b *block) sumUp() (digest uint64) {
	for _, wp := range b.warps {
		for _, s := range wp.strands {
			for _, f := range s.frames {
				digest = trace.Mix(digest, uint64(f.pc)<<32|uint64(f.mask))
				for _, word := range f.regs {
					digest = trace.Mix(digest, word)
				}
			}
		}
	}
	return digest
}

// spinner returns a strand of the block that spins.
func (b *block) spinner() *strand {
	for _, wp := range b.warps {
		for _, s := range wp.strands {
			if s.state == spinning {
				return s
			}
		}
	}
	return nil
}
