package host

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/memory"
)

var deviceFunctions = map[string]function{
	"cudaRuntimeGetVersion":       enquiry(constant(runtimeVersion)),
	"cudaGetDeviceCount":          enquiry(constant(1)),
	"cudaGetDevice":               enquiry(constant(0)),
	"cudaSetDevice":               enquiry(f1((*process).setDevice)),
	"cudaInitDevice":              enquiry(f3((*process).initDevice)),
	"cudaChooseDevice":            enquiry(f2((*process).chooseDevice)),
	"cudaDeviceGetPCIBusId":       enquiry(f3((*process).busID)),
	"cudaDeviceGetAttribute":      enquiry(f3((*process).getAttribute)),
	"__attribute_of":              f1(func(p *process, attribute int32) int64 { return int64(p.attributes[attribute]) }),
	"__device_identity":           enquiry(f3((*process).deviceIdentity)),
	"cudaDeviceCanAccessPeer":     enquiry(f3((*process).canAccessPeer)),
	"cudaDeviceEnablePeerAccess":  api(f2((*process).enablePeerAccess)),
	"cudaDeviceDisablePeerAccess": api(f1((*process).disablePeerAccess)),
	"cudaDeviceReset":             enquiry(f0((*process).deviceReset)),
	"cudaDeviceSetLimit":          api(f2((*process).setLimit)),
	"cudaDeviceGetLimit":          api(f2((*process).getLimit)),
}

const runtimeVersion = 13000

// constant makes a function whose one result is always the same int.
func constant(value uint64) function {
	return f1(func(p *process, out address) cudaError { return p.output(out, 4, value) })
}

// limit is a cudaLimit.
type limit uint32

const (
	stackLimit limit = iota
	printfLimit
	heapLimit
	syncDepthLimit
	pendingLaunchLimit
	fetchLimit
	limitCount = 8
)

// cuda is the state of the runtime.
type cuda struct {
	failures
	schedule
	hints
	limits [limitCount]int64
	// frozen marks the limits on buffers that a launch has used, which stay as they are.
	frozen [limitCount]bool
	// launched holds the functions that frozen takes account of.
	launched   map[*ir.Func]bool
	inCallback bool
	// registered holds the size of each range that cudaHostRegister has pinned, by its start.
	registered map[address]int64
	configured []configuration
	// printed is what kernels have printed since the host last waited for them.
	printed []byte
}

func (p *process) resetRuntime() {
	d := p.GPU.Device
	p.cuda = cuda{
		failures: p.failures, schedule: newSchedule(), launched: map[*ir.Func]bool{}, registered: map[address]int64{},
		limits: [limitCount]int64{
			stackLimit: 1024, printfLimit: int64(32 * d.SMs * d.Limits.ThreadsPerSM), heapLimit: 8 << 20,
			syncDepthLimit: 2, pendingLaunchLimit: 2048, fetchLimit: 64,
		},
	}
}

const noSuchDevice = "asks for device %d, but there is only device 0"

func (p *process) requireDevice(ordinal int32) {
	if ordinal != 0 {
		p.fail(errInvalidDevice, diag.Launch, noSuchDevice, ordinal)
	}
}

func (p *process) setDevice(ordinal int32) cudaError {
	p.requireDevice(ordinal)
	return success
}

func (p *process) initDevice(ordinal int32, deviceFlags, flags uint32) cudaError {
	const flagsAreValid = 1
	if p.requireDevice(ordinal); flags&flagsAreValid != 0 {
		return p.setDeviceFlags(deviceFlags)
	}
	return success
}

func (p *process) chooseDevice(out, wanted address) cudaError {
	p.require(wanted != 0, diag.InvalidPointer, "is given no properties")
	return p.output(out, 4, 0)
}

func (p *process) busID(out address, size, ordinal int32) cudaError {
	const id = "0000:00:00.0"
	p.requireDevice(ordinal)
	if out != 0 && size > 0 {
		p.writeString(out, id[:min(len(id), int(size)-1)])
	}
	p.require(out != 0 && int(size) > len(id), diag.InvalidPointer, "is given too little room for its result")
	return success
}

func (p *process) canAccessPeer(out address, ordinal, peer int32) cudaError {
	p.requireDevice(ordinal)
	p.requireDevice(peer)
	return p.output(out, 4, 0)
}

func (p *process) enablePeerAccess(peer int32, flags uint32) cudaError {
	p.requireDevice(peer)
	p.requireFlags(flags, 0)
	p.fail(errPeerAccessUnsupported, diag.Launch, "is given the current device as its own peer")
	return success
}

func (p *process) disablePeerAccess(peer int32) cudaError {
	p.requireDevice(peer)
	p.fail(errPeerAccessNotEnabled, diag.Launch, "is given a peer whose access was never enabled")
	return success
}

// saveVariables returns, for each device variable, what puts back its initial value, or nil if that is zero.
func saveVariables(m *driver.Module) map[*memory.Region]func() {
	saved := map[*memory.Region]func(){}
	for _, v := range m.IR.Vars {
		if r := m.Variable(v.Symbol); r != nil && (!v.ReadOnly || r.Kind == memory.Constant) {
			if saved[r] = nil; len(v.Init)+len(v.Relocs) > 0 {
				saved[r] = r.Save()
			}
		}
	}
	return saved
}

func (p *process) deviceReset() cudaError {
	p.deviceSynchronize()
	for r := range p.space.Regions {
		if r.Var == nil && r.Kind != memory.Host {
			p.space.Free(r, p.call.Pos)
		}
	}
	for at := range p.registered {
		p.space.Find(at).Register(false)
	}
	for r, restore := range p.initialValues {
		if p.check(p.space.Fill(memory.Runtime, r.Base(), 0, r.Size)); restore != nil {
			restore()
		}
	}
	p.resetRuntime()
	if p.sticky != success {
		p.sticky = errDevicesUnavailable
	}
	return success
}

func (p *process) limit(l limit) *int64 {
	p.require(int(l) < len(p.limits), diag.Launch, "is given an unknown limit, %d", l)
	if l == syncDepthLimit && p.GPU.Device.Capability >= 90 {
		p.fail(errUnsupportedLimit, diag.Launch, "is given a limit that %s does not have", p.GPU.Device.Name)
	}
	return &p.limits[l]
}

func (p *process) setLimit(l limit, value uint64) cudaError {
	// CUDA raises a limit to at least a floor, and to a multiple of a unit.
	most, floor, unit := int64(memory.OffsetMask)+1, int64(0), int64(1)
	switch l {
	case stackLimit:
		most, unit = int64(p.GPU.Device.Limits.LocalBytesPerThread), 16
	case printfLimit:
		floor, unit = 512<<10, 256
	case heapLimit:
		floor, unit = 4<<20, 64<<10
	case fetchLimit:
		most = 128
	}
	setting := p.limit(l)
	p.require(!p.frozen[l], diag.Launch, "comes after a launch that has used this buffer, so its size can no longer change")
	p.require(value <= uint64(most), diag.Launch, "asks for %d bytes, but %s allows %d", value, p.GPU.Device.Name, most)
	*setting = ir.AlignUp(max(int64(value), floor), unit)
	return success
}

// freezeLimits is told of a launch.
func (p *process) freezeLimits(kernel *ir.Func) {
	if p.launched[kernel] {
		return
	}
	p.launched[kernel] = true
	for v := range kernel.Values {
		switch v.Op {
		case ir.OpPrintf:
			p.frozen[printfLimit] = true
		case ir.OpMalloc, ir.OpFree:
			p.frozen[heapLimit] = true
		case ir.OpCall:
			p.freezeLimits(v.Func)
		}
	}
}

func (p *process) getLimit(out address, l limit) cudaError {
	return p.output(out, 8, uint64(*p.limit(l)))
}

func (p *process) deviceIdentity(name, memoryBytes address, ordinal int32) cudaError {
	p.requireDevice(ordinal)
	p.requirePlace(name)
	title := p.GPU.Device.Title
	p.writeString(name, title[:min(len(title), 255)])
	return p.output(memoryBytes, 8, uint64(p.GPU.Device.Memory.Bytes))
}

func (p *process) getAttribute(out address, attribute, ordinal int32) cudaError {
	p.refuseInCallback()
	p.requireDevice(ordinal)
	p.require(0 < attribute && attribute < attributeCount, diag.Launch, "is given an unknown attribute, %d", attribute)
	return p.output(out, 4, uint64(p.attributes[attribute]))
}
