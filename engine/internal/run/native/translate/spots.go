package translate

import (
	"math/bits"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/trace"
)

// spots is a target whose lanes lie anywhere in one region. Idle lanes are at its start.
type spots struct {
	*translator
	region
	// lister tells where the program sees each lane's access, and index where it really is.
	lister
	index vec
	unit  int
	local bool
}

// at returns the address, but for its index, of a byte of each lane's access.
func (s *spots) at(byte int) lir.Mem {
	if s.local {
		byte = int(trace.LocalAddress(int64(byte), 0))
	}
	return s.data.Plus(byte)
}

// roomyAccesses is the most that a loop may gather and scatter, for its long code to fit the processor's cache of decoded instructions.
const roomyAccesses = 20

// cramped reports whether short code is better here than the fastest.
func (t *translator) cramped() bool {
	a, blocks := t.frame, t.frame.Order
	l := a.Forest.Of(t.value.Block)
	if l != nil {
		blocks = l.Blocks
	}
	if _, known := a.irregular[l]; !known {
		a.irregular[l] = 0
		for _, b := range blocks {
			for _, v := range b.Values {
				if (v.Op == ir.OpLoad || v.Op == ir.OpStore) && a.Forest.Of(b) == l && a.Seen(v.Args[0], b).Varies {
					a.irregular[l]++
				}
			}
		}
	}
	return t.Cold || t.terse || a.irregular[l] > roomyAccesses
}

// gather reads lanes of a size, given the address of each of their words but for the index.
func (t *translator) gather(size int, at func(word int) lir.Mem, index vec, unit int) vec {
	words := func(word int) vec {
		return apply(index, func(r lir.Reg) lir.Reg { return t.Gather(indexed(at(word), held(r), unit), t.cramped()) })
	}
	if size == 8 {
		return t.join(words(0), words(1))
	}
	return words(0)
}

func (s *spots) read(v *ir.Value) (elements []vec) {
	if isQuad(v) && !s.local {
		places := s.stash(maxElements, s.index)
		return s.readQuads(func(lane int) lir.Mem { return indexed(s.data, s.load(wordBytes, places.Plus(lane*wordBytes)), s.unit) })
	}
	for e := range int(v.Count) {
		start := e * int(v.Size)
		if v.Size >= wordBytes {
			elements = append(elements, s.gather(int(v.Size), func(word int) lir.Mem { return s.at(start + word*wordBytes) }, s.index, s.unit))
			continue
		}
		// The word around a narrow element is always there to be read.
		elements = append(elements, apply(s.index, func(r lir.Reg) lir.Reg {
			place := s.with(lir.VAdd, wordBytes, s.OpImm(lir.VShl, wordBytes, r, int64(bits.TrailingZeros(uint(s.unit)))), int64(s.at(start).Disp-s.data.Disp))
			around := s.Gather(indexed(s.data, held(s.OpImm(lir.VShrU, wordBytes, place, 2)), wordBytes), s.cramped())
			shift := s.OpImm(lir.VShl, wordBytes, s.with(lir.VAnd, wordBytes, place, wordBytes-1), 3)
			return s.with(lir.VAnd, wordBytes, s.Op(lir.VShrU, wordBytes, around, shift), sizeMask(v.Size))
		}))
	}
	return elements
}

// fewLanes is the most for which a loop over the running ones beats a scatter of all.
const fewLanes = 8

func (s *spots) write(v *ir.Value, elements []vec) {
	switch {
	case v.Size < wordBytes || s.alignment(v) < v.Bytes() && v.Bytes() > wordBytes || s.cramped() || s.block.Lanes <= fewLanes:
		s.writeInTurn(v, elements)
	case s.full():
		s.scatter(v, elements, func(lanes vec) vec { return lanes })
	default:
		many, done := s.NewLabel(), s.NewLabel()
		s.BranchImm(lir.GtU, wordBytes, s.Op(lir.PopCount, wordBytes, s.reg(s.mask)), fewLanes, many)
		s.writeInTurn(v, elements)
		s.Jump(done)
		s.Bind(many)
		// Idle lanes repeat the store of the last running one, which nothing is to replace.
		active, last := s.active(wordBytes), s.calc(lir.Xor, wordBytes, held(s.Op(lir.LeadingZeros, wordBytes, s.reg(s.mask))), fixed(warpSize-1))
		s.scatter(v, elements, func(lanes vec) vec {
			repeated := s.Read(lir.LoadBroadcast, wordBytes, indexed(s.stash(0, lanes), last, wordBytes))
			return s.each(lir.Blend, wordBytes, active, lanes, s.repeat(wordBytes, repeated))
		})
		s.Bind(done)
	}
}

// scatter stores every lane, a word at a time, once complete has given the idle ones something to do.
func (s *spots) scatter(v *ir.Value, elements []vec, complete func(vec) vec) {
	index, byte := complete(s.index), 0
	for _, lanes := range elements {
		for _, words := range s.words(int(v.Size), lanes) {
			for p, r := range complete(words) {
				s.Write(lir.Scatter, wordBytes, indexed(s.at(byte), held(index[p]), s.unit), r)
			}
			byte += wordBytes
		}
	}
}

func (s *spots) writeInTurn(v *ir.Value, elements []vec) {
	size, piece := int(v.Size), int(v.Size)
	if s.local {
		piece = min(size, wordBytes)
	}
	places, rows := s.stash(maxElements, s.index), make([]lir.Mem, len(elements))
	for e, lanes := range elements {
		rows[e] = s.stash(e, lanes)
	}
	s.eachLane(func(lane num) {
		place := s.load(wordBytes, indexed(places, lane, wordBytes))
		for e, row := range rows {
			for done := 0; done < size; done += piece {
				s.store(piece, indexed(s.at(e*size+done), place, s.unit), s.load(piece, indexed(row, lane, laneSize(v)).Plus(done)))
			}
		}
	})
}
