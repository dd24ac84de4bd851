package memory

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

func alloc(t *testing.T, s *Space, kind Kind, size int64) *Region {
	t.Helper()
	r, err := s.Alloc(kind, size, source.Pos{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func allowed(t *testing.T, f *diag.Finding) {
	t.Helper()
	if f != nil {
		t.Fatal(f)
	}
}

func TestResolveNamesTheMistake(t *testing.T) {
	s := New(1<<20, 0)
	device, host, freed := alloc(t, s, Device, 40), alloc(t, s, Host, 40), alloc(t, s, Device, 40)
	device.Name, device.Elem = "v", &ctype.Type{Size: 4}
	s.Free(freed, source.Pos{})
	table, _ := s.Define(Constant, &ir.Var{Name: "table", Space: ir.Constant, Size: 16})
	for _, c := range []struct {
		access Access
		kind   diag.Kind
		says   string
	}{
		{Access{DeviceSide, device.Base() + 40, 4, true}, diag.OutOfBounds, "writes v[10], past the end"},
		{Access{DeviceSide, device.Base() + 36, 8, false}, diag.OutOfBounds, "8 bytes at offset 36, past the end"},
		{Access{DeviceSide, device.Base() - 4, 4, false}, diag.OutOfBounds, "v[-1], before the start"},
		{Access{HostSide, device.Base(), 4, false}, diag.InvalidPointer, "in device memory"},
		{Access{DeviceSide, host.Base(), 4, false}, diag.InvalidPointer, "in host memory"},
		{Access{DeviceSide, freed.Base(), 4, false}, diag.InvalidPointer, "after it was freed"},
		{Access{DeviceSide, table.Base(), 4, true}, diag.InvalidPointer, "read-only"},
		{Access{DeviceSide, s.StandIn(table).Base(), 4, false}, diag.InvalidPointer, "an address that host code took"},
		{Access{DeviceSide, 8, 4, false}, diag.InvalidPointer, "null pointer"},
		{Access{DeviceSide, PatternWord<<32 | PatternWord, 4, false}, diag.InvalidPointer, "never set"},
	} {
		if _, _, f := s.Resolve(c.access); f == nil || f.Kind != c.kind || !strings.Contains(f.Message, c.says) {
			t.Errorf("%+v gives %v, want %s: %s", c.access, f, c.kind, c.says)
		}
	}
	if _, offset, f := s.Resolve(Access{DeviceSide, device.Base() + 36, 4, true}); f != nil || offset != 36 {
		t.Errorf("the last element is at %d: %v", offset, f)
	}
}

func TestUnsetBytesSurviveCopies(t *testing.T) {
	s := New(1<<20, 0)
	host, device, text := alloc(t, s, Host, 32), alloc(t, s, Device, 32), alloc(t, s, Device, 8)
	// Data that looks like the pattern is still data.
	allowed(t, s.Store(HostSide, host.Base()+4, 4, PatternWord))
	allowed(t, s.Fill(HostSide, host.Base()+16, 0, 8))
	allowed(t, s.Copy(Runtime, device.Base(), host.Base(), 32))
	if got, want := device.UnsetRanges(0, device.Size), [][2]int64{{0, 4}, {8, 16}, {24, 32}}; !slices.Equal(got, want) {
		t.Errorf("unset are %v, want %v", got, want)
	}
	allowed(t, s.Copy(Runtime, text.Base(), host.Base()+16, 7))
	if contents := text.Contents(); contents.IsUnset(6, text.Grain()) || !contents.IsUnset(7, text.Grain()) {
		t.Error("a copy of seven bytes must leave just the eighth unset")
	}
}

func TestWideStoresWaitForWiden(t *testing.T) {
	s := New(1<<20, 0)
	r := alloc(t, s, Device, 64)
	r.Contents()
	entry := &s.Table(DeviceSide)[r.ID]
	if entry.Writable != 64 || entry.Wide != 0 {
		t.Errorf("fresh: %+v", entry)
	}
	if r.Widen(); entry.Wide != 64 {
		t.Errorf("widened: %+v", entry)
	}
}

func TestSaveRestoresWhatWasUnset(t *testing.T) {
	s := New(1<<20, 0)
	r := alloc(t, s, Device, 16)
	allowed(t, s.Fill(Runtime, r.Base(), 1, 8))
	restore := r.Save()
	allowed(t, s.Fill(Runtime, r.Base(), Pattern, 16))
	restore()
	if value, _ := s.Load(Runtime, r.Base(), 1); value != 1 || !slices.Equal(r.UnsetRanges(0, r.Size), [][2]int64{{8, 16}}) {
		t.Errorf("restored %d, with %v unset", value, r.UnsetRanges(0, r.Size))
	}
}

func TestRestoreCopiesOnlyAfterAWrite(t *testing.T) {
	s := New(1<<20, 0)
	r := alloc(t, s, Device, 16)
	allowed(t, s.Fill(Runtime, r.Base(), 1, 16))
	outer := r.Save()
	allowed(t, s.Fill(Runtime, r.Base(), 2, 16))
	inner := r.Save()
	data := r.Contents().Data
	data[0] = 9 // behind the region's back
	if inner(); data[0] != 9 {
		t.Error("a region that was not written was copied")
	}
	if outer(); data[0] != 1 {
		t.Errorf("the outer copy gives %d", data[0])
	}
	if inner(); data[0] != 2 {
		t.Errorf("the inner copy gives %d", data[0])
	}
}

func TestAllocationsAreBounded(t *testing.T) {
	s := New(1000, 1<<20)
	first := alloc(t, s, Device, 600)
	if _, err := s.Alloc(Device, 600, source.Pos{}); !errors.Is(err, ErrExhausted) {
		t.Errorf("beyond the board: %v", err)
	}
	if _, err := s.Alloc(Host, 2<<20, source.Pos{}); !errors.Is(err, ErrExhausted) {
		t.Errorf("beyond the limit: %v", err)
	}
	s.Free(first, source.Pos{})
	if second := alloc(t, s, Device, 600); second.ID == first.ID || second.Touched() {
		t.Error("a new buffer must have a new ID, and no memory yet")
	}
}

func TestLongCopiesOverlapAndCanBeAbandoned(t *testing.T) {
	const size = 2*pieceBytes + 8
	s := New(0, 0)
	defer s.Close()
	r, _ := s.HostMalloc(size, source.Pos{})
	allowed(t, s.Fill(HostSide, r.Base(), 1, size))
	allowed(t, s.Store(HostSide, r.Base()+pieceBytes-4, 4, 7))
	allowed(t, s.Copy(HostSide, r.Base()+4, r.Base(), size-4))
	if got, _ := s.Load(HostSide, r.Base()+pieceBytes, 8); got != 0x01010101_00000007 {
		t.Errorf("a copy upwards gives %#x", got)
	}
	stopped := make(chan struct{})
	close(stopped)
	s.Abandoned = stopped
	allowed(t, s.Fill(HostSide, r.Base(), 2, size))
	if got, _ := s.Load(HostSide, r.Base()+size-1, 1); got != 1 {
		t.Error("an abandoned fill ran to its end")
	}
}

func TestRecycledBlocksAreUnsetAndTheOldOnesClosed(t *testing.T) {
	s := New(0, 0)
	old, _ := s.HostMalloc(8, source.Pos{})
	allowed(t, s.Store(HostSide, old.Base(), 8, 1))
	s.Free(old, source.Pos{})
	fresh, _ := s.HostMalloc(8, source.Pos{})
	if _, finding := s.Use(HostSide, fresh.Base(), 8); finding == nil {
		t.Error("a fresh block counts as set")
	}
	if _, finding := s.Load(HostSide, old.Base(), 8); finding == nil || s.Table(HostSide)[old.ID].Readable != 0 {
		t.Error("a freed block can be read")
	}
}

func TestAnInterruptedFirstTouchLeavesARegionUnset(t *testing.T) {
	s, stopped := New(1<<30, 0), make(chan struct{})
	defer s.Close()
	r, err := s.Alloc(Device, 16<<20, source.Pos{})
	if err != nil {
		t.Fatal(err)
	}
	endsUnset := func() bool { return r.Contents().Data[r.Size-1] == Pattern }
	close(stopped)
	end := s.Interruptible(stopped)
	if endsUnset() {
		t.Error("the whole region was filled after the interrupt")
	}
	if end(); !endsUnset() {
		t.Error("part of the region passes for set")
	}
}
