package memory

import (
	"bytes"

	"warpbook/engine/diag"
)

// Access is one read or write.
type Access struct {
	Side    Side
	Address uint64
	Bytes   int64
	Write   bool
}

// Resolve returns the region and offset of a valid access. Otherwise it returns
// a finding, whose message begins with a verb: the caller says who, and where.
func (s *Space) Resolve(a Access) (*Region, int64, *diag.Finding) {
	r := s.Find(a.Address)
	if r != nil && !r.Freed && r.Reaches(a.Side) && (!a.Write || r.writable(a.Side)) {
		if offset := int64(a.Address - r.Base()); offset >= 0 && a.Bytes >= 0 && a.Bytes <= r.Size-offset {
			if a.Write {
				r.unseal()
			}
			if (a.Side == HostSide || a.Side == Runtime && a.Write) && r.review != nil {
				r.consult(a, offset)
			}
			return r, offset, nil
		}
	}
	return nil, 0, explain(a, r)
}

// View returns n bytes to be read, which stay the region's own.
func (s *Space) View(side Side, address uint64, n int64) ([]byte, *diag.Finding) {
	if n == 0 {
		return nil, nil
	}
	r, offset, finding := s.Resolve(Access{side, address, n, false})
	if finding != nil {
		return nil, finding
	}
	return r.Contents().Data[offset : offset+n : offset+n], nil
}

// Use is View for bytes whose values matter, as when they are printed. If some
// are unset, it returns them all and a finding that is not Fatal.
func (s *Space) Use(side Side, address uint64, n int64) ([]byte, *diag.Finding) {
	data, finding := s.View(side, address, n)
	if len(data) > 0 {
		r := s.Find(address)
		if at := r.contents.FirstUnset(int64(address-r.Base()), n); at >= 0 {
			finding = r.Object().Unset(at, 1)
		}
	}
	return data, finding
}

// String returns the bytes up to a NUL, or up to limit if that is not negative.
func (s *Space) String(side Side, address uint64, limit int) (string, *diag.Finding) {
	if limit == 0 {
		return "", nil
	}
	r, offset, finding := s.Resolve(Access{side, address, 1, false})
	if finding != nil {
		return "", finding
	}
	data := r.Contents().Data[offset:r.Size]
	if limit > 0 && limit <= len(data) {
		data = data[:limit]
	}
	text, _, ended := bytes.Cut(data, []byte{0})
	if !ended && len(data) != limit {
		finding = explain(Access{side, r.Base() + uint64(r.Size), 1, false}, r)
		finding.Help = "end the string with a zero byte"
	}
	return string(text), finding
}

// overwrite resolves a write, and reports whether it finds fresh zeros there.
func (s *Space) overwrite(side Side, address uint64, n int64) (r *Region, offset int64, zeros bool, finding *diag.Finding) {
	r, offset, finding = s.Resolve(Access{side, address, n, true})
	if finding == nil && !r.Touched() {
		zeros = r.touch(n < r.Size) && n == r.Size
	}
	return r, offset, zeros, finding
}

// Write copies data to an address.
func (s *Space) Write(side Side, address uint64, data []byte) *diag.Finding {
	if len(data) == 0 {
		return nil
	}
	r, offset, _, finding := s.overwrite(side, address, int64(len(data)))
	if finding == nil {
		copy(r.contents.Data[offset:], data)
		r.contents.Written(offset, int64(len(data)))
		r.Widen()
	}
	return finding
}

// pieceBytes is how much is filled or copied between looks at Abandoned.
const pieceBytes = 4 << 20

// pieces yields the start and size of each piece of n bytes, until the space is abandoned.
func (s *Space) pieces(n int64, backwards bool) func(yield func(at, size int64) bool) {
	return func(yield func(at, size int64) bool) {
		for done := int64(0); done < n && (done == 0 || !s.isAbandoned()); done += pieceBytes {
			at, size := done, min(pieceBytes, n-done)
			if backwards {
				at = n - done - size
			}
			if !yield(at, size) {
				return
			}
		}
	}
}

func (s *Space) isAbandoned() bool {
	select {
	case <-s.Abandoned:
		return true
	default:
		return false
	}
}

// Interruptible lets a launch stop while it first touches a large region, until the
// result is called. What it has written there by then is lost.
func (s *Space) Interruptible(interrupt <-chan struct{}) (end func()) {
	before := s.Abandoned
	s.Abandoned = interrupt
	return func() {
		if s.isAbandoned() {
			for r := range s.Regions {
				if r.halfMade {
					r.halfMade = false
					r.Forget()
				}
			}
		}
		s.Abandoned = before
	}
}

func (s *Space) fill(data []byte, value byte) {
	for at, size := range s.pieces(int64(len(data)), false) {
		fill(data[at:at+size], value)
	}
}

// Fill sets n bytes to one value.
func (s *Space) Fill(side Side, address uint64, value byte, n int64) *diag.Finding {
	if n == 0 {
		return nil
	}
	r, offset, zeros, finding := s.overwrite(side, address, n)
	if finding != nil || zeros && value == 0 {
		return finding
	}
	s.fill(r.contents.Data[offset:offset+n], value)
	if value == Pattern {
		for at, size := range s.pieces(n, false) {
			r.contents.Vouch(offset+at, size)
		}
	}
	return nil
}

// maxBytewiseCopy bounds the copies whose bytes are vouched for one by one.
const maxBytewiseCopy = 1 << 20

// Copy moves n bytes, which may overlap. Those that are unset stay so.
func (s *Space) Copy(side Side, to, from uint64, n int64) *diag.Finding {
	if n == 0 {
		return nil
	}
	origin, start, finding := s.Resolve(Access{side, from, n, false})
	if finding != nil {
		return finding
	}
	contents := origin.Contents()
	r, offset, _, finding := s.overwrite(side, to, n)
	if finding == nil {
		// Only a copy that cuts a word can leave single bytes unset.
		if n%4 == 0 || n > maxBytewiseCopy {
			r.Widen()
		}
		for at, size := range s.pieces(n, r == origin && offset > start) {
			r.contents.CopyFrom(offset+at, contents, start+at, size, r.Bytewise())
		}
		r.Sampled = origin.Sampled
		if carried := origin.carried.Load(); carried != nil || n == r.Size && r.carried.Load() != nil {
			r.carried.Store(carried)
		}
	}
	return finding
}

// Load reads a value of 1, 2, 4 or 8 bytes.
func (s *Space) Load(side Side, address uint64, size int64) (uint64, *diag.Finding) {
	data, finding := s.View(side, address, size)
	if finding != nil {
		return 0, finding
	}
	return Get(data, size), nil
}

// Store writes a value of 1, 2, 4 or 8 bytes.
func (s *Space) Store(side Side, address uint64, size int64, value uint64) *diag.Finding {
	var data [8]byte
	Put(data[:], size, value)
	return s.Write(side, address, data[:size])
}
