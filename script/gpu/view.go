package gpu

import (
	"cmp"
	"fmt"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/engine/profile"
	"warpbook/report"
	"warpbook/report/doc"
)

// A View is something to look at. A notebook shows one wherever a call returns
// it and nothing uses it.
type View struct{ doc doc.Doc }

// String returns the view as plain text.
func (v View) String() string { return v.doc.Text() }

// HTML returns the view as a fragment of a page.
func (v View) HTML() string { return v.doc.HTML() }

// Devices is the package's Devices.
func (s *Session) Devices() View { return View{report.Devices(s.Device())} }

func (s *Session) listing(title, kernel string, form engine.Form) View {
	k := s.kernel(kernel, "")
	return View{report.Code(title+" of "+k.Name, must(k.Listing(form)))}
}

// IR is the package's IR.
func (s *Session) IR(kernel string, afterPass ...string) View {
	pass := cmp.Or(afterPass...)
	if pass == "" {
		return s.listing("IR", kernel, engine.IR)
	}
	k := s.kernel(kernel, "")
	return View{report.Code(fmt.Sprintf("IR of %s after %s", k.Name, pass), must(k.IRAfter(s.context(), pass)))}
}

// PTX is the package's PTX.
func (s *Session) PTX(kernel string) View { return s.listing("PTX", kernel, engine.PTX) }

// Asm is the package's Asm.
func (s *Session) Asm(kernel string) View { return s.listing("Machine code", kernel, engine.Assembly) }

// Regs is the package's Regs.
func (s *Session) Regs(kernel string) View {
	k := s.kernel(kernel, "")
	return View{report.Regs(k.Kernel, k.VirtualRegisters())}
}

// Why is the package's Why.
func (s *Session) Why(kernel string) View { return View{report.Why(s.kernel(kernel, "").Kernel)} }

// lastLaunch returns the last launch of k, or with nil of any kernel.
func (s *Session) lastLaunch(k *engine.Kernel) *record {
	s.mu.Lock()
	defer s.mu.Unlock()
	if k == nil {
		return s.last
	}
	return s.launches[k.Symbol]
}

// Profile is the package's Profile.
func (s *Session) Profile(kernel ...string) View {
	var k *engine.Kernel
	if name := cmp.Or(kernel...); name != "" {
		k = s.kernel(name, "")
	}
	last := s.lastLaunch(k)
	if last == nil {
		fail("there is no launch to profile yet")
	}
	return View{report.Profile(last.profile)}
}

// Usage is what one block asks of an SM. Registers is for one thread, and Shared in bytes.
type Usage struct{ Block, Registers, Shared int }

const defaultBlock = 256

// Occupancy is the package's Occupancy. Given nothing, it describes the last launch.
func (s *Session) Occupancy(kernel string, usage Usage) View {
	if usage.Block < 0 || usage.Registers < 0 || usage.Shared < 0 {
		fail("threads, registers and shared memory cannot be negative")
	}
	var k *profile.Kernel
	var last *record
	switch {
	case kernel != "":
		built := s.kernel(kernel, "")
		k, last = built.Kernel, s.lastLaunch(built)
	case usage == Usage{}:
		if last = s.lastLaunch(nil); last == nil {
			fail("nothing has been launched yet, so name a kernel, or give a block size and registers")
		}
		k = last.profile.Kernel
	}
	device, own := s.Device(), Usage{Block: defaultBlock}
	if k != nil {
		device, own = k.Device, Usage{cmp.Or(k.MaxThreads, defaultBlock), k.Registers, k.SharedBytes}
	}
	if last != nil {
		block := last.profile.Block
		own.Block, own.Shared = block[0]*block[1]*block[2], own.Shared+last.profile.DynamicSharedBytes
	}
	return View{report.Occupancy(device, devices.Usage{
		Threads: cmp.Or(usage.Block, own.Block), Registers: cmp.Or(usage.Registers, own.Registers), SharedBytes: cmp.Or(usage.Shared, own.Shared),
	})}
}
