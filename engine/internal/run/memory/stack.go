package memory

import "warpbook/engine/internal/base/ir"

const (
	// StackBytes bounds the local variables of host code. It is above the usual
	// 8 MiB because variables in separate scopes do not share their bytes here.
	StackBytes   = 16 << 20
	maxStackVars = 1 << 20
)

// Push gives a local variable of host code its unset bytes, and returns their
// address, or false if the stack is full.
func (s *Space) Push(v *ir.Var) (uint64, bool) {
	if v.Size > StackBytes-s.stackBytes || s.depth == maxStackVars {
		return 0, false
	}
	if s.depth == len(s.stack) {
		r := s.newRegion(Stack, 0, v.Pos)
		r.touched.Store(true)
		s.stack = append(s.stack, r)
	}
	r := s.stack[s.depth]
	s.depth++
	s.stackBytes += v.Size
	r.Var, r.Size, r.Pos, r.Freed, r.Registered, r.review = v, v.Size, v.Pos, false, false, nil
	if r.CopiedAt.File = nil; r.carried.Load() != nil {
		r.carried.Store(nil)
	}
	if n := padded(v.Size); n <= int64(cap(r.contents.Data)) {
		r.contents.Data = r.contents.Data[:n]
	} else {
		r.contents.Data = make([]byte, n)
	}
	r.contents.Clear()
	if v.ReadOnly {
		r.publish()
	} else {
		r.openToHost()
	}
	return r.Base(), true
}

// Pop ends the lives of the last n variables pushed.
func (s *Space) Pop(n int) {
	for _, r := range s.stack[s.depth-n : s.depth] {
		s.stackBytes -= r.Size
		r.Freed, s.tables[HostSide][r.ID] = true, Entry{}
		if r.Registered {
			r.publish()
		}
	}
	s.depth -= n
}
