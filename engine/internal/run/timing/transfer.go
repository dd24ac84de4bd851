package timing

import "warpbook/devices"

// Place is one end of a copy.
type Place struct {
	Memory Memory
	// Address is the physical address of device memory.
	Address uint64
}

// Memory is a kind of memory that a copy can reach.
type Memory uint8

// The kinds of memory.
const (
	Pageable Memory = iota
	Pinned
	DeviceMemory
)

// Copy returns the microseconds that a cudaMemcpy takes.
func (s *Simulator) Copy(d *devices.Device, to, from Place, bytes int64) float64 {
	host := &d.Timing.Host
	if to.Memory == DeviceMemory && from.Memory == DeviceMemory {
		return s.stream(d, bytes, from.Address, to.Address)
	}
	if to.Memory == DeviceMemory {
		s.residents.add(extent{to.Address, to.Address + uint64(bytes)}, d)
	}
	rate := host.PageableRate
	if to.Memory != Pageable && from.Memory != Pageable {
		rate = host.PinnedRate
	}
	return host.Copy + float64(bytes)/(1000*rate)
}

// Fill returns the microseconds that a cudaMemset at a physical address takes.
func (s *Simulator) Fill(d *devices.Device, address uint64, bytes int64) float64 {
	return s.stream(d, bytes, address)
}

// stream times a kernel of the runtime's that passes once through arrays of one
// size, and writes the last of them.
func (s *Simulator) stream(d *devices.Device, bytes int64, arrays ...uint64) float64 {
	total := float64(bytes) * float64(len(arrays))
	microseconds := total / dramBytesPerMicrosecond(d)
	if total <= l2Bytes(d) {
		microseconds = float64(bytes) / sectorBytes / d.Timing.L2.WriteSectors / float64(d.ClockMHz)
	}
	for _, address := range arrays {
		s.residents.add(extent{address, address + uint64(bytes)}, d)
	}
	return d.Timing.Host.Launch + microseconds
}
