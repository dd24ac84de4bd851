package host

import (
	"math"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

var deviceFunctions = map[string]function{
	"cudaSetDevice":              enquiry(f1((*process).setDevice)),
	"cudaDeviceReset":            enquiry(f0((*process).deviceReset)),
	"cudaDeviceSetLimit":         api(f2((*process).setLimit)),
	"cudaDeviceGetLimit":         api(f2((*process).getLimit)),
	"cudaDeviceGetAttribute":     enquiry(f3((*process).getAttribute)),
	"__device_identity":          enquiry(f3((*process).deviceIdentity)),
	"cudaGetDeviceCount":         enquiry(f1((*process).deviceCount)),
	"cudaGetDevice":              enquiry(f1((*process).currentDevice)),
	"cudaDeviceEnablePeerAccess": api(f1((*process).enablePeerAccess)),
}

// limit is a cudaLimit.
type limit uint32

const (
	stackLimit limit = iota
	printfLimit
	heapLimit
	syncDepthLimit
)

// cuda is the state of the runtime.
type cuda struct {
	failures
	schedule
	limits [7]int64
	// dynamicShared holds what cudaFuncSetAttribute has allowed each kernel.
	dynamicShared map[*ir.Func]int
	// registered holds the start of each range that cudaHostRegister has pinned.
	registered map[address]bool
	configured []configuration
	// printed is what kernels have printed since the host last waited for them.
	printed []byte
}

func (p *process) resetRuntime() {
	d := p.GPU.Device
	p.cuda = cuda{
		failures: p.failures,
		schedule: newSchedule(), dynamicShared: map[*ir.Func]int{}, registered: map[address]bool{},
		limits: [...]int64{stackLimit: 1024, printfLimit: int64(32 * d.SMs * d.Limits.ThreadsPerSM), heapLimit: 8 << 20, syncDepthLimit: 2, 2048, 64, 0},
	}
}

func (p *process) setDevice(ordinal int32) cudaError {
	if ordinal != 0 {
		p.fail(errInvalidDevice, diag.Launch, "asks for device %d, but there is only device 0", ordinal)
	}
	return success
}

func (p *process) deviceCount(out address) cudaError { return p.output(out, 4, 1) }

func (p *process) currentDevice(out address) cudaError { return p.output(out, 4, 0) }

func (p *process) enablePeerAccess(peer int32) cudaError {
	p.setDevice(peer)
	p.fail(errPeerAccessUnsupported, diag.Launch, "is given the current device as its own peer")
	return success
}

func (p *process) deviceReset() cudaError {
	p.deviceSynchronize()
	for r := range p.space.Regions {
		if r.Var == nil && r.Kind != memory.Host {
			p.space.Free(r, p.call.Pos)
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
	most := uint64(p.GPU.Device.Memory.Bytes)
	if l == stackLimit {
		most = uint64(p.GPU.Device.Limits.LocalBytesPerThread)
	}
	p.require(value <= most, diag.Launch, "asks for %d bytes, but %s allows %d", value, p.GPU.Device.Name, most)
	*p.limit(l) = int64(value)
	return success
}

func (p *process) getLimit(out address, l limit) cudaError {
	return p.output(out, 8, uint64(*p.limit(l)))
}

func (p *process) deviceIdentity(name, memoryBytes address, ordinal int32) cudaError {
	p.setDevice(ordinal)
	title := p.GPU.Device.Title
	p.writeString(name, title[:min(len(title), 255)])
	return p.output(memoryBytes, 8, uint64(p.GPU.Device.Memory.Bytes))
}

const attributeCount = 148

func (p *process) getAttribute(out address, attribute, ordinal int32) cudaError {
	p.setDevice(ordinal)
	p.require(0 < attribute && attribute < attributeCount, diag.Launch, "is given an unknown attribute, %d", attribute)
	return p.output(out, 4, uint64(attributes(p.GPU.Device)[attribute]))
}

// attributes lists a device by the numbers of cudaDeviceAttr. Features outside the subset read as absent.
func attributes(d *devices.Device) [attributeCount]int {
	since := func(capability devices.Capability) int { return int(truth(d.Capability >= capability)) }
	return [attributeCount]int{
		1: d.Limits.ThreadsPerBlock,
		2: d.Limits.BlockDim[0], d.Limits.BlockDim[1], d.Limits.BlockDim[2],
		5: d.Limits.GridDim[0], d.Limits.GridDim[1], d.Limits.GridDim[2],
		8:   d.Shared.PerBlock,
		9:   d.Limits.ConstantBytes,
		10:  devices.WarpSize,
		11:  math.MaxInt32, // MaxPitch
		12:  d.Registers.PerBlock,
		13:  1000 * d.ClockMHz,
		14:  512,       // TextureAlignment
		15:  since(11), // GpuOverlap
		16:  d.SMs,
		19:  since(12), // CanMapHostMemory
		30:  512,       // SurfaceAlignment
		31:  since(20), // ConcurrentKernels
		36:  1000 * d.Memory.ClockMHz,
		37:  d.Memory.BusBits,
		38:  d.Cache.L2Bytes,
		39:  d.Limits.ThreadsPerSM,
		40:  copyEngines(d),
		41:  since(20), // UnifiedAddressing
		51:  32,        // TexturePitchAlignment
		75:  d.Capability.Major(),
		76:  d.Capability.Minor(),
		78:  since(35), // StreamPrioritiesSupported
		79:  int(truth(d.Cache.GlobalInL1)),
		80:  int(truth(d.Cache.LocalInL1)),
		81:  d.Shared.PerSM,
		82:  d.Registers.PerSM,
		83:  since(30), // ManagedMemory
		87:  d.FP32CoresPerSM / max(d.FP64CoresPerSM, 1),
		89:  since(60), // ConcurrentManagedAccess
		90:  since(60), // ComputePreemptionSupported
		91:  since(60), // CanUseHostPointerForRegisteredMem
		95:  since(60), // CooperativeLaunch
		97:  d.Shared.PerBlockOptIn,
		99:  1, // HostRegisterSupported
		106: d.Limits.BlocksPerSM,
		111: d.Shared.ReservedPerBlock,
		115: since(60), // MemoryPoolsSupported, as far as cudaMallocAsync
	}
}

// copyEngines returns how many copies can run beside a kernel.
func copyEngines(d *devices.Device) int {
	switch {
	case d.Capability < 11:
		return 0
	case d.Capability < 35:
		return 1
	}
	return 2
}
