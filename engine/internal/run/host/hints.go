package host

import (
	"math/bits"

	"warpbook/engine/diag"
	"warpbook/engine/internal/run/memory"
)

// These calls give advice that a device is free to ignore. Only their arguments are checked.
var hintFunctions = map[string]function{
	"cudaSetDeviceFlags":           enquiry(f1((*process).setDeviceFlags)),
	"cudaGetDeviceFlags":           enquiry(f1((*process).getDeviceFlags)),
	"cudaDeviceSetCacheConfig":     api(f1((*process).setCacheConfig)),
	"cudaDeviceGetCacheConfig":     api(f1((*process).getCacheConfig)),
	"cudaDeviceSetSharedMemConfig": api(f1((*process).setBankSize)),
	"cudaDeviceGetSharedMemConfig": api(constant(fourByteBanks)),
	"cudaFuncSetCacheConfig":       api(f2((*process).setKernelCacheConfig)),
	"cudaFuncSetSharedMemConfig":   api(f2((*process).setKernelBankSize)),
	"__prefetch":                   api(f6((*process).prefetch)),
	"__advise":                     api(f5((*process).advise)),
	"cudaStreamAttachMemAsync":     api(f4((*process).attach)),
	"cudaDeviceGetDefaultMemPool":  api(f2((*process).defaultPool)),
	"cudaDeviceGetMemPool":         api(f2((*process).currentPool)),
	"cudaMemPoolSetAttribute":      api(f3((*process).setPoolAttribute)),
	"cudaMemPoolTrimTo":            api(f1((*process).requirePool)),
}

// hints holds the advice that a program can read back.
type hints struct{ deviceFlags, cacheConfig uint32 }

const (
	deviceScheduleMask = 7
	deviceMapHost      = 8
	knownDeviceFlags   = 0x1f

	cacheConfigs  = 4
	bankSizes     = 3
	fourByteBanks = 1

	attachGlobal = 1
	attachHost   = 2
	attachSingle = 4

	// The values of cudaMemLocationType.
	onDevice   = 1
	onHost     = 2
	placeKinds = 4

	// The values of cudaMemoryAdvise that name a place.
	setPreferredLocation = 3
	setAccessedBy        = 5
	unsetAccessedBy      = 6
)

func (p *process) requireChoice(choice, choices uint32) cudaError {
	p.require(choice < choices, diag.Launch, "is given an unknown setting, %d", choice)
	return success
}

func (p *process) setDeviceFlags(flags uint32) cudaError {
	p.requireFlags(flags, knownDeviceFlags)
	p.require(bits.OnesCount32(flags&deviceScheduleMask) <= 1, diag.Launch, "is given more than one way to wait")
	p.deviceFlags = flags
	return success
}

func (p *process) getDeviceFlags(out address) cudaError {
	return p.output(out, 4, uint64(p.deviceFlags|deviceMapHost))
}

func (p *process) setCacheConfig(config uint32) cudaError {
	p.requireChoice(config, cacheConfigs)
	p.cacheConfig = config
	return success
}

func (p *process) getCacheConfig(out address) cudaError {
	return p.output(out, 4, uint64(p.cacheConfig))
}

func (p *process) setBankSize(config uint32) cudaError { return p.requireChoice(config, bankSizes) }

func (p *process) setKernelCacheConfig(kernel address, config uint32) cudaError {
	p.kernel(kernel)
	return p.requireChoice(config, cacheConfigs)
}

func (p *process) setKernelBankSize(kernel address, config uint32) cudaError {
	p.kernel(kernel)
	return p.setBankSize(config)
}

// managed returns the managed allocation that holds a range.
func (p *process) managed(at address, size int64) *memory.Region {
	p.require(size != 0, diag.InvalidPointer, "is given a size of zero")
	r := p.resolve(at, size, diag.InvalidPointer)
	p.require(r.Kind == memory.Managed, diag.InvalidPointer, "is given %v, which is not from cudaMallocManaged", r.Object())
	return r
}

func (p *process) prefetch(at address, size int64, place uint32, ordinal int32, flags uint32, s streamID) cudaError {
	p.stream(s)
	p.managed(at, size)
	p.requireFlags(flags, 0)
	if p.requireChoice(place-1, placeKinds); place == onDevice {
		p.requireDevice(ordinal)
	}
	p.requireFeature(hasManagedPaging, errInvalidDevice, "managed memory that moves by the page")
	return success
}

func (p *process) advise(at address, size int64, advice, place uint32, ordinal int32) cudaError {
	p.managed(at, size)
	p.requireChoice(advice-1, unsetAccessedBy)
	p.requireChoice(place-1, placeKinds)
	if advice == setPreferredLocation || advice >= setAccessedBy {
		p.require(place >= onHost || place == onDevice && ordinal == 0, diag.Launch, "is given a place that is neither the host nor device 0")
	}
	return success
}

func (p *process) attach(id streamID, at address, size int64, flags uint32) cudaError {
	p.stream(id)
	r := p.managed(at, max(size, 1))
	p.require(at == r.Base() && (size == 0 || size == r.Size), diag.InvalidPointer, "is given only part of %v", r.Object())
	p.require(flags == attachGlobal || flags == attachHost || flags == attachSingle, diag.Launch, "is given unknown flags, %#x", flags)
	p.require(flags != attachSingle || id != 0, diag.Launch, "cannot give memory to the null stream alone")
	return success
}

// onlyPool is the default pool, behind cudaMallocAsync. It holds nothing back.
const onlyPool = 1

func (p *process) defaultPool(out address, ordinal int32) cudaError {
	p.requireDevice(ordinal)
	p.requireFeature(hasMemoryPools, errNotSupported, "memory pools")
	return p.output(out, 8, onlyPool)
}

func (p *process) currentPool(out address, ordinal int32) cudaError {
	p.require(ordinal == 0, diag.Launch, noSuchDevice, ordinal)
	return p.defaultPool(out, ordinal)
}

func (p *process) requirePool(pool uint64) cudaError {
	p.require(pool == onlyPool, diag.InvalidPointer, "is not given a memory pool")
	return success
}

func (p *process) setPoolAttribute(pool uint64, attribute uint32, value address) cudaError {
	const poolAttributes = 4
	p.requirePool(pool)
	p.require(value != 0, diag.InvalidPointer, "is given no value")
	return p.requireChoice(attribute-1, poolAttributes)
}
