package host

import (
	"fmt"
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/run/memory"
)

var memoryFunctions = map[string]function{
	"cudaMalloc":               api(f2((*process).deviceMalloc)),
	"cudaMallocManaged":        api(f3((*process).managedMalloc)),
	"cudaHostAlloc":            api(f2((*process).pinnedMalloc)),
	"cudaFree":                 api(f1((*process).deviceFree)),
	"cudaFreeHost":             api(f1((*process).pinnedFree)),
	"cudaHostRegister":         api(f2((*process).hostRegister)),
	"cudaHostUnregister":       api(f1((*process).hostUnregister)),
	"cudaHostGetDevicePointer": api(f2((*process).hostGetDevicePointer)),
	"cudaMemGetInfo":           api(f2((*process).memGetInfo)),
	"__check_managed":          api(f2((*process).checkManaged)),
	"__memory_type":            f1((*process).memoryType),
}

func (p *process) deviceMalloc(out address, size int64) cudaError {
	return p.runtimeMalloc(memory.Device, out, size)
}

func (p *process) managedMalloc(out address, size int64, flags uint32) cudaError {
	p.require(flags == 1 || flags == 2, diag.Launch, "is given unknown flags, %#x", flags)
	return p.runtimeMalloc(memory.Managed, out, size)
}

func (p *process) pinnedMalloc(out address, size int64) cudaError {
	return p.runtimeMalloc(memory.Pinned, out, size)
}

func (p *process) runtimeMalloc(kind memory.Kind, out address, size int64) cudaError {
	if id, _ := memory.Split(out); out == 0 || id>>8 == memory.PatternWord>>16 {
		p.failWith(errInvalidValue, &diag.Finding{
			Kind: diag.InvalidPointer, Message: "is given no place for its result",
			Help: fmt.Sprintf("pass the address of the pointer, as in %s(&p, bytes)", p.callee()),
		})
	}
	if size == 0 {
		return p.output(out, 8, 0)
	}
	r, err := p.space.Alloc(kind, size, p.call.Pos)
	if err != nil {
		p.output(out, 8, 0)
		p.fail(errMemoryAllocation, diag.InvalidPointer, "is %v", err)
	}
	p.output(out, 8, r.Base())
	p.nameAfter(r, out)
	return success
}

// nameAfter calls an allocation by the variable that first points at it.
func (p *process) nameAfter(r *memory.Region, pointer address) {
	holder := p.space.Find(pointer)
	if v := holder.Var; v != nil && v.Name != "" && !v.Pos.InSystemHeader() {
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
	return p.runtimeFree(at, memory.Device, memory.Managed)
}

func (p *process) pinnedFree(at address) cudaError { return p.runtimeFree(at, memory.Pinned) }

func (p *process) runtimeFree(at address, kinds ...memory.Kind) cudaError {
	if at == 0 {
		return success
	}
	r, finding := p.allocation(at, kinds...)
	if finding != nil {
		p.failWith(errInvalidValue, finding)
	}
	if code := p.deviceSynchronize(); code != success {
		return code
	}
	p.space.Free(r, p.call.Pos)
	return success
}

// resolve returns the region that holds n bytes, or fails with a finding of the given kind.
func (p *process) resolve(at address, n int64, write bool, kind diag.Kind) *memory.Region {
	r, _, finding := p.space.Resolve(memory.Access{Side: memory.Runtime, Address: at, Bytes: n, Write: write})
	if finding != nil {
		finding.Kind = kind
		p.failWith(errInvalidValue, finding)
	}
	return r
}

func (p *process) hostRegister(at address, size int64) cudaError {
	r := p.resolve(at, size, false, diag.InvalidPointer)
	p.require(size > 0 && r.Kind <= memory.Stack, diag.InvalidPointer, "is given %v, but needs ordinary host memory", r.Object())
	if p.registered[at] {
		p.fail(errHostMemoryAlreadyRegistered, diag.InvalidPointer, "is given %v, which is registered already", r.Object())
	}
	p.registered[at] = true
	r.Register(true)
	return success
}

func (p *process) hostUnregister(at address) cudaError {
	r := p.resolve(at, 0, false, diag.InvalidPointer)
	if !p.registered[at] {
		p.fail(errHostMemoryNotRegistered, diag.InvalidPointer, "is given %v, which is not registered", r.Object())
	}
	delete(p.registered, at)
	for other := range p.registered {
		if p.space.Find(other) == r {
			return success
		}
	}
	r.Register(false)
	return success
}

func (p *process) hostGetDevicePointer(out, at address) cudaError {
	r := p.resolve(at, 0, false, diag.InvalidPointer)
	p.require(r.Kind == memory.Pinned || r.Registered, diag.InvalidPointer, "is given %v, which is not pinned", r.Object())
	return p.output(out, 8, at)
}

func (p *process) memGetInfo(free, total address) cudaError {
	board := p.GPU.Device.Memory.Bytes
	for at, bytes := range map[address]int64{free: board - p.space.DeviceBytes(), total: board} {
		if at != 0 {
			p.store(at, 8, uint64(bytes))
		}
	}
	return success
}

func (p *process) checkManaged(at address, size int64) cudaError {
	r := p.resolve(at, size, false, diag.InvalidPointer)
	p.require(r.Kind == memory.Managed, diag.InvalidPointer, "is given %v, which is not from cudaMallocManaged", r.Object())
	return success
}

// memoryType returns a cudaMemoryType.
func (p *process) memoryType(at address) int32 {
	switch r := p.space.Find(at); {
	case r == nil || r.Freed:
		return 0
	case r.Kind == memory.Managed:
		return 3
	case r.Kind.OnDevice() || r.Symbol != nil:
		return 2
	default:
		return truth(r.Kind == memory.Pinned || r.Registered)
	}
}
