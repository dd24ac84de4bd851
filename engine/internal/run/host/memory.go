package host

import (
	"fmt"
	"math"
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

var memoryFunctions = map[string]function{
	"cudaMalloc":               api(f2((*process).deviceMalloc)),
	"cudaMallocAsync":          api(f3((*process).mallocAsync)),
	"cudaMallocPitch":          api(f4((*process).mallocPitch)),
	"cudaMallocManaged":        api(f3((*process).managedMalloc)),
	"cudaHostAlloc":            api(f3((*process).pinnedMalloc)),
	"cudaFree":                 api(f1((*process).deviceFree)),
	"cudaFreeAsync":            api(f2((*process).freeAsync)),
	"cudaFreeHost":             api(f1((*process).pinnedFree)),
	"cudaHostRegister":         api(f3((*process).hostRegister)),
	"cudaHostUnregister":       api(f1((*process).hostUnregister)),
	"cudaHostGetDevicePointer": api(f3((*process).hostGetDevicePointer)),
	"cudaHostGetFlags":         api(f2((*process).hostGetFlags)),
	"cudaMemGetInfo":           api(f2((*process).memGetInfo)),
	"cudaPointerGetAttributes": enquiry(f2((*process).pointerAttributes)),
}

const (
	pitchUnit              = 512
	hostAllocPortable      = 1
	hostAllocMapped        = 2
	knownHostAllocFlags    = 7
	knownHostRegisterFlags = 0xf
)

func (p *process) deviceMalloc(out address, size int64) cudaError {
	p.runtimeMalloc(memory.Device, out, size)
	return success
}

func (p *process) mallocAsync(out address, size int64, s streamID) cudaError {
	p.stream(s)
	p.requireFeature(hasMemoryPools, errNotSupported, "memory pools")
	return p.deviceMalloc(out, size)
}

func (p *process) mallocPitch(out, pitchOut address, width, height uint64) cudaError {
	p.require(width <= math.MaxInt64-pitchUnit, diag.InvalidPointer, "is given a width of %d", int64(width))
	pitch := uint64(ir.AlignUp(int64(width), pitchUnit)) * min(height, 1)
	p.output(pitchOut, 8, pitch)
	return p.deviceMalloc(out, product(pitch, height))
}

func (p *process) managedMalloc(out address, size int64, flags uint32) cudaError {
	p.require(flags == attachGlobal || flags == attachHost, diag.Launch, "is given unknown flags, %#x", flags)
	p.requireFeature(hasManagedMemory, errNotSupported, "managed memory")
	p.runtimeMalloc(memory.Managed, out, size)
	return success
}

func (p *process) pinnedMalloc(out address, size int64, flags uint32) cudaError {
	p.requireFlags(flags, knownHostAllocFlags)
	if r := p.runtimeMalloc(memory.Pinned, out, size); r != nil {
		r.HostAllocFlags = uint8(flags)
	}
	return success
}

// runtimeMalloc returns nil for a size of zero.
func (p *process) runtimeMalloc(kind memory.Kind, out address, size int64) *memory.Region {
	if out == 0 || isUnset(out) {
		p.failWith(errInvalidValue, &diag.Finding{
			Kind: diag.InvalidPointer, Message: "is given no place for its result",
			Help: fmt.Sprintf("pass the address of the pointer, as in %s(&p, bytes)", p.callee()),
		})
	}
	if size == 0 {
		p.output(out, 8, 0)
		return nil
	}
	r, err := p.space.Alloc(kind, size, p.call.Pos)
	if err != nil {
		p.output(out, 8, 0)
		p.fail(errMemoryAllocation, diag.InvalidPointer, "is %v", err)
	}
	p.output(out, 8, r.Base())
	p.nameAfter(r, out)
	return r
}

// isUnset reports whether a pointer still holds the pattern of fresh memory.
func isUnset(pointer address) bool { return pointer>>32 == memory.PatternWord }

// nameAfter calls an allocation by the variable that first points at it.
func (p *process) nameAfter(r *memory.Region, pointer address) {
	holder := p.space.Find(pointer)
	if v := holder.Var; v.IsUsers() {
		offset := int64(pointer - holder.Base())
		r.Name, r.Elem = v.Name+v.CType.Path(offset), pointee(v.CType, offset)
	}
}

// pointee returns what the pointer at an offset in a t points to, or nil.
func pointee(t *ctype.Type, offset int64) *ctype.Type {
	switch {
	case t == nil:
	case t.Kind == ctype.Pointer:
		return t.Elem
	case t.Kind == ctype.Array && t.Elem.Size > 0:
		return pointee(t.Elem, offset%t.Elem.Size)
	case t.Kind == ctype.Struct:
		for _, field := range t.Fields {
			if inside := offset - field.Offset; inside >= 0 && inside < field.Type.Size {
				return pointee(field.Type, inside)
			}
		}
	}
	return nil
}

var releasers = map[memory.Kind]string{
	memory.Host:    "memory from malloc is released by free, and that from new by delete",
	memory.Pinned:  "memory from cudaMallocHost is released by cudaFreeHost",
	memory.Managed: "memory from cudaMallocManaged is released by cudaFree",
	memory.Device:  "memory from cudaMalloc is released by cudaFree",

	memory.DeviceHeap: "memory from malloc or new in a kernel is released in a kernel",
}

// allocation returns the live allocation of one of the kinds that starts at an
// address, or else the finding for releasing that address.
func (p *process) allocation(at address, kinds ...memory.Kind) (*memory.Region, *diag.Finding) {
	r := p.space.Find(at)
	if r != nil && r.Var == nil && !r.Freed && r.Base() == at && slices.Contains(kinds, r.Kind) {
		return r, nil
	}
	f := &diag.Finding{Kind: diag.InvalidPointer, Count: 1}
	if r == nil {
		f.Message = "is given a pointer that is unset, or leads to no allocation"
		return nil, f
	}
	object := r.Object()
	f.Message, f.Notes = fmt.Sprintf("is given %v", object), object.Origin()
	switch {
	case r.Var != nil:
		f.Help = "a variable was not allocated, so it needs no releasing"
	case r.Freed:
		f.Message += ", which was already freed"
		f.Other, f.Notes = r.FreedAt, append(f.Notes, diag.Note{Pos: r.FreedAt, Message: "it is freed here"})
		f.Help = "free each allocation once; a copied object may share its pointer with the original"
	case !slices.Contains(kinds, r.Kind):
		f.Help = releasers[r.Kind]
	default:
		f.Message = fmt.Sprintf("is given a pointer %d bytes into %v", int64(at-r.Base()), object)
		f.Help = "pass the very pointer that the allocation gave; memory from new[] needs delete[]"
	}
	return nil, f
}

func (p *process) deviceFree(at address) cudaError {
	return p.runtimeFree(at, p.deviceSynchronize, memory.Device, memory.Managed)
}

func (p *process) freeAsync(at address, s streamID) cudaError {
	p.stream(s)
	if r, _ := p.allocation(at, memory.Managed); r != nil {
		p.fail(errNotSupported, diag.InvalidPointer, "is given %v, which only cudaFree releases", r.Object())
	}
	return p.runtimeFree(at, func() cudaError { return success }, memory.Device)
}

func (p *process) pinnedFree(at address) cudaError {
	return p.runtimeFree(at, p.deviceSynchronize, memory.Pinned)
}

func (p *process) runtimeFree(at address, wait func() cudaError, kinds ...memory.Kind) cudaError {
	if at == 0 {
		return success
	}
	r, finding := p.allocation(at, kinds...)
	if finding != nil {
		p.failWith(errInvalidValue, finding)
	}
	if code := wait(); code != success {
		return code
	}
	p.space.Free(r, p.call.Pos)
	return success
}

// resolve returns the region that holds n bytes, or fails with a finding of the given kind.
func (p *process) resolve(at address, n int64, kind diag.Kind) *memory.Region {
	r, _, finding := p.space.Resolve(memory.Access{Side: memory.Runtime, Address: at, Bytes: n})
	if finding != nil {
		finding.Kind = kind
		p.failWith(errInvalidValue, finding)
	}
	return r
}

// pageable returns the ordinary host memory that holds a range.
func (p *process) pageable(at address, size int64) *memory.Region {
	r := p.resolve(at, size, diag.InvalidPointer)
	p.require(size > 0 && r.Kind <= memory.Stack, diag.InvalidPointer, "is given %v, but needs ordinary host memory", r.Object())
	return r
}

// pinned returns the pinned or registered memory at an address.
func (p *process) pinned(at address) *memory.Region {
	r := p.resolve(at, 0, diag.InvalidPointer)
	p.require(isPinned(r), diag.InvalidPointer, "is given %v, which is not pinned", r.Object())
	return r
}

// overlapsRegistered reports whether any byte of a range is registered.
func (p *process) overlapsRegistered(at address, size int64) bool {
	for start, length := range p.registered {
		if start < at+address(size) && at < start+address(length) {
			return true
		}
	}
	return false
}

func (p *process) hostRegister(at address, size int64, flags uint32) cudaError {
	p.requireFlags(flags, knownHostRegisterFlags)
	r := p.pageable(at, size)
	if p.overlapsRegistered(at, size) {
		p.fail(errHostMemoryAlreadyRegistered, diag.InvalidPointer, "is given %v, which is registered already", r.Object())
	}
	p.registered[at], r.HostAllocFlags = size, uint8(flags&hostAllocPortable)
	r.Register(true)
	return success
}

func (p *process) hostUnregister(at address) cudaError {
	r := p.pageable(at, 1)
	if !p.overlapsRegistered(at, 1) {
		p.fail(errHostMemoryNotRegistered, diag.InvalidPointer, "is given %v, which is not registered", r.Object())
	}
	p.require(p.registered[at] != 0, diag.InvalidPointer, "is given a pointer into %v, and not the one that was registered", r.Object())
	delete(p.registered, at)
	r.Register(p.overlapsRegistered(r.Base(), r.Size))
	return success
}

func (p *process) hostGetDevicePointer(out, at address, flags uint32) cudaError {
	p.pinned(at)
	p.requireFlags(flags, 0)
	return p.output(out, 8, at)
}

func (p *process) hostGetFlags(out, at address) cudaError {
	r := p.resolve(at, 0, diag.InvalidPointer)
	if r.Kind != memory.Managed {
		p.pinned(at)
	}
	return p.output(out, 4, uint64(r.HostAllocFlags|hostAllocMapped))
}

// memGetInfo counts as free only what the host could also supply, since programs size their buffers by it.
func (p *process) memGetInfo(free, total address) cudaError {
	board := p.GPU.Device.Memory.Bytes
	p.offer(free, 8, uint64(min(board-p.space.DeviceBytes(), p.space.Spare())))
	return p.offer(total, 8, uint64(board))
}

// The values of cudaMemoryType.
const (
	unregisteredMemory = iota
	hostMemory
	deviceMemory
	managedMemory
)

// pointerAttributes fills in a cudaPointerAttributes.
func (p *process) pointerAttributes(out, at address) cudaError {
	const noDevice = -2
	kind, device, fromDevice, fromHost := hostMemory, 0, at, at
	switch r := p.space.Find(at); {
	case r == nil || r.Freed || !r.Reaches(memory.DeviceSide):
		kind, device, fromDevice = unregisteredMemory, noDevice, 0
	case r.Kind == memory.Managed:
		kind = managedMemory
	case !r.Reaches(memory.HostSide):
		kind, fromHost = deviceMemory, 0
	}
	p.requirePlace(out)
	p.storeInts(out, kind, device)
	p.store(out+8, 8, fromDevice)
	return p.output(out+16, 8, fromHost)
}
