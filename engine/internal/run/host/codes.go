package host

// cudaError is a cudaError_t.
type cudaError int32

// The codes that this runtime returns.
const (
	success                        cudaError = 0
	errInvalidValue                cudaError = 1
	errMemoryAllocation            cudaError = 2
	errInvalidPitchValue           cudaError = 12
	errInvalidSymbol               cudaError = 13
	errInvalidMemcpyDirection      cudaError = 21
	errDevicesUnavailable          cudaError = 46
	errInvalidDevice               cudaError = 101
	errUnsupportedLimit            cudaError = 215
	errPeerAccessUnsupported       cudaError = 217
	errInvalidResourceHandle       cudaError = 400
	errNotReady                    cudaError = 600
	errIllegalAddress              cudaError = 700
	errLaunchOutOfResources        cudaError = 701
	errAssert                      cudaError = 710
	errHostMemoryAlreadyRegistered cudaError = 712
	errHostMemoryNotRegistered     cudaError = 713
	errMisalignedAddress           cudaError = 716
	errLaunchFailure               cudaError = 719
	errCooperativeLaunchTooLarge   cudaError = 720
)

// errorNames holds what cudaGetErrorName and cudaGetErrorString give in CUDA 13.0.
var errorNames = map[cudaError]struct{ name, text string }{
	0:   {"cudaSuccess", "no error"},
	1:   {"cudaErrorInvalidValue", "invalid argument"},
	2:   {"cudaErrorMemoryAllocation", "out of memory"},
	3:   {"cudaErrorInitializationError", "initialization error"},
	4:   {"cudaErrorCudartUnloading", "driver shutting down"},
	9:   {"cudaErrorInvalidConfiguration", "invalid configuration argument"},
	12:  {"cudaErrorInvalidPitchValue", "invalid pitch argument"},
	13:  {"cudaErrorInvalidSymbol", "invalid device symbol"},
	16:  {"cudaErrorInvalidHostPointer", "invalid host pointer"},
	17:  {"cudaErrorInvalidDevicePointer", "invalid device pointer"},
	18:  {"cudaErrorInvalidTexture", "invalid texture reference"},
	21:  {"cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
	35:  {"cudaErrorInsufficientDriver", "CUDA driver version is insufficient for CUDA runtime version"},
	46:  {"cudaErrorDevicesUnavailable", "CUDA-capable device(s) is/are busy or unavailable"},
	52:  {"cudaErrorMissingConfiguration", "__global__ function call is not configured"},
	98:  {"cudaErrorInvalidDeviceFunction", "invalid device function"},
	100: {"cudaErrorNoDevice", "no CUDA-capable device is detected"},
	101: {"cudaErrorInvalidDevice", "invalid device ordinal"},
	200: {"cudaErrorInvalidKernelImage", "device kernel image is invalid"},
	209: {"cudaErrorNoKernelImageForDevice", "no kernel image is available for execution on the device"},
	214: {"cudaErrorECCUncorrectable", "uncorrectable ECC error encountered"},
	215: {"cudaErrorUnsupportedLimit", "limit is not supported on this architecture"},
	216: {"cudaErrorDeviceAlreadyInUse", "exclusive-thread device already in use by a different thread"},
	217: {"cudaErrorPeerAccessUnsupported", "peer access is not supported between these two devices"},
	218: {"cudaErrorInvalidPtx", "a PTX JIT compilation failed"},
	222: {"cudaErrorUnsupportedPtxVersion", "the provided PTX was compiled with an unsupported toolchain."},
	304: {"cudaErrorOperatingSystem", "OS call failed or operation not supported on this OS"},
	400: {"cudaErrorInvalidResourceHandle", "invalid resource handle"},
	401: {"cudaErrorIllegalState", "the operation cannot be performed in the present state"},
	500: {"cudaErrorSymbolNotFound", "named symbol not found"},
	600: {"cudaErrorNotReady", "device not ready"},
	700: {"cudaErrorIllegalAddress", "an illegal memory access was encountered"},
	701: {"cudaErrorLaunchOutOfResources", "too many resources requested for launch"},
	702: {"cudaErrorLaunchTimeout", "the launch timed out and was terminated"},
	704: {"cudaErrorPeerAccessAlreadyEnabled", "peer access is already enabled"},
	705: {"cudaErrorPeerAccessNotEnabled", "peer access has not been enabled"},
	708: {"cudaErrorSetOnActiveProcess", "cannot set while device is active in this process"},
	709: {"cudaErrorContextIsDestroyed", "context is destroyed"},
	710: {"cudaErrorAssert", "device-side assert triggered"},
	712: {"cudaErrorHostMemoryAlreadyRegistered", "part or all of the requested memory range is already mapped"},
	713: {"cudaErrorHostMemoryNotRegistered", "pointer does not correspond to a registered memory region"},
	714: {"cudaErrorHardwareStackError", "hardware stack error"},
	715: {"cudaErrorIllegalInstruction", "an illegal instruction was encountered"},
	716: {"cudaErrorMisalignedAddress", "misaligned address"},
	717: {"cudaErrorInvalidAddressSpace", "operation not supported on global/shared address space"},
	718: {"cudaErrorInvalidPc", "invalid program counter"},
	719: {"cudaErrorLaunchFailure", "unspecified launch failure"},
	720: {"cudaErrorCooperativeLaunchTooLarge", "too many blocks in cooperative launch"},
	800: {"cudaErrorNotPermitted", "operation not permitted"},
	801: {"cudaErrorNotSupported", "operation not supported"},
	999: {"cudaErrorUnknown", "unknown error"},
}
