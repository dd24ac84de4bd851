package host

import (
	"math"

	"warpbook/devices"
)

const attributeCount = 148

// The attributes that some calls depend on.
const (
	hasUnifiedAddressing = 41
	hasStreamPriorities  = 78
	hasManagedMemory     = 83
	hasManagedPaging     = 89
	hasCooperativeLaunch = 95
	hasMemoryPools       = 115
)

// attributes lists a device by the numbers of cudaDeviceAttr. Those not listed read as zero.
func attributes(d *devices.Device) [attributeCount]int {
	since := func(capability devices.Capability) int { return int(truth(d.Capability >= capability)) }
	server := int(truth(d.Memory.BusBits >= 4096))
	list := [attributeCount]int{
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
		32:  server,    // EccEnabled
		36:  1000 * d.Memory.ClockMHz,
		37:  d.Memory.BusBits,
		38:  d.Cache.L2Bytes,
		39:  d.Limits.ThreadsPerSM,
		40:  copyEngines(d) + server*since(80),
		51:  32, // TexturePitchAlignment
		75:  d.Capability.Major(),
		76:  d.Capability.Minor(),
		79:  int(truth(d.Cache.GlobalInL1)),
		80:  int(truth(d.Cache.LocalInL1)),
		81:  d.Shared.PerSM,
		82:  d.Registers.PerSM,
		87:  d.FP32CoresPerSM / max(d.FP64CoresPerSM, 1),
		90:  since(60), // ComputePreemptionSupported
		91:  since(60), // CanUseHostPointerForRegisteredMem
		96:  since(60), // CooperativeMultiDeviceLaunch
		97:  d.Shared.PerBlockOptIn,
		99:  1, // HostRegisterSupported
		106: d.Limits.BlocksPerSM,
		111: d.Shared.ReservedPerBlock,
		113: since(60), // HostRegisterReadOnlySupported

		hasUnifiedAddressing: since(20),
		hasStreamPriorities:  since(35),
		hasManagedMemory:     since(30),
		hasManagedPaging:     since(60),
		hasCooperativeLaunch: since(60),
		hasMemoryPools:       since(60),
	}
	for first, sizes := range textureSizes {
		for i, size := range sizes {
			list[first+i] = size * since(60)
		}
	}
	return list
}

// textureSizes holds the limits of textures and surfaces from Pascal on, in runs of attributes.
// Programs that list a device print them.
var textureSizes = map[int][]int{
	21: {131072, 131072, 65536, 16384, 16384, 16384, 32768, 32768, 2048},
	42: {32768, 2048},
	45: {32768, 32768, 8192, 8192, 32768},
	52: {32768, 32768, 2046, 32768, 131072, 65536, 16384, 16384, 16384, 32768, 2048, 32768, 32768, 2048, 32768, 32768, 2046},
	69: {1 << 28, 131072, 65000, 2097120, 32768, 32768},
	77: {32768},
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
