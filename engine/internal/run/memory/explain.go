package memory

import (
	"fmt"
	"math"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// Object is what a finding says of an allocation or variable.
type Object struct {
	// Name may be empty. Noun is such as "device buffer" or "__shared__ array".
	Name, Noun string
	Size       int64
	// Type is that of the whole, and may be nil.
	Type *ctype.Type
	// Made is "declared" or "allocated", which it was at Pos.
	Made                     string
	Pos, HiddenBy, CopiedAt  source.Pos
	Shared, Dynamic, Sampled bool
	// Carried is where the unset values that it holds came from, if that is known.
	Carried *Carried
}

var (
	bufferNouns = [...]string{
		Host: "host buffer", Pinned: "pinned host buffer", Managed: "managed buffer",
		Device: "device buffer", Constant: "constant buffer", DeviceHeap: "heap block",
	}
	qualifiers = [...]string{
		ir.Generic: "", ir.Global: "__device__ ", ir.Shared: "__shared__ ",
		ir.Local: "local ", ir.Constant: "__constant__ ", ir.ParamSpace: "",
	}
)

// Variable describes a variable.
func Variable(v *ir.Var) Object {
	o := Object{Name: v.Name, Noun: "variable", Size: v.Size, Type: v.CType, Made: "declared", Pos: v.Pos, HiddenBy: v.HiddenBy}
	if v.CType != nil && v.CType.Kind == ctype.Array {
		o.Noun = "array"
	}
	if o.Noun, o.Shared, o.Dynamic = qualifiers[v.Space]+o.Noun, v.Space == ir.Shared, v.Dynamic; v.Space == ir.ParamSpace {
		o.Noun = "parameter"
	}
	return o
}

// Object describes the region.
func (r *Region) Object() Object {
	if r.Symbol != nil {
		return r.Symbol.Object()
	}
	o := Object{Name: r.Name, Noun: bufferNouns[r.Kind], Size: r.Size, Made: "allocated", Pos: r.Pos}
	if r.Var != nil {
		v := *r.Var
		if r.Kind == Host {
			v.Space = ir.Generic
		}
		o = Variable(&v)
	}
	o.CopiedAt, o.Sampled, o.Carried = r.CopiedAt, r.Sampled, r.carried.Load()
	if r.Var != nil {
		return o
	}
	if o.Holds(r.Elem); len(r.Params) == 1 && r.Params[0].Name != "" {
		o.Name = r.Params[0].Name
		o.Holds(r.Params[0].CType.Elem)
	}
	return o
}

// Holds makes the object an array of elem, if that is known.
func (o *Object) Holds(elem *ctype.Type) {
	if elem != nil && elem.Size > 0 {
		o.Type = &ctype.Type{Kind: ctype.Array, Elem: elem, Len: o.Size / elem.Size, Size: o.Size}
	}
}

func (o Object) String() string {
	if o.Name == "" {
		return "a " + o.Noun
	}
	return fmt.Sprintf("the %s '%s'", o.Noun, o.Name)
}

// Element names the bytes at an offset, such as "tile[3][17]".
func (o Object) Element(offset, bytes int64) string {
	path := o.Type.Path(offset)
	switch {
	case o.Name != "" && path != "":
		return o.Name + path
	case path != "":
		return fmt.Sprintf("element %s of %v", path, o)
	case offset == 0 && bytes >= o.Size && bytes <= 16:
		return o.String()
	}
	return fmt.Sprintf("%s at offset %d of %v", diag.Count(bytes, "byte"), offset, o)
}

func (o Object) extent() string {
	if t := o.Type; t != nil && t.Kind == ctype.Array && t.Elem.Size > 0 {
		return fmt.Sprintf("%s (%s)", diag.Count(o.Size/t.Elem.Size, "element"), diag.Count(o.Size, "byte"))
	}
	return diag.Count(o.Size, "byte")
}

// Origin returns the note that points at the object, if its place is known.
func (o Object) Origin() []diag.Note {
	if !o.Pos.Valid() || o.Pos.InSystemHeader() {
		return nil
	}
	return []diag.Note{{Pos: o.Pos, Message: fmt.Sprintf("%v is %s here", o, o.Made)}}
}

func (a Access) verb() string {
	if a.Write {
		return "writes"
	}
	return "reads"
}

// Overrun returns the finding for an access at an offset outside the object.
func (o Object) Overrun(a Access, offset int64) *diag.Finding {
	what := o.Element(offset, a.Bytes)
	if a.Bytes > 16 || a.Bytes < 0 || o.Name == "" || o.Type.Path(offset) == "" || offset >= 0 && offset < o.Size {
		what = fmt.Sprintf("%s at offset %d", diag.Count(a.Bytes, "byte"), offset)
	}
	f := &diag.Finding{
		Kind: diag.OutOfBounds, Notes: o.Origin(), Count: 1,
		Message: fmt.Sprintf("%s %s, past the end of %v, which has %s", a.verb(), what, o, o.extent()),
		Help:    "the last valid index is one less than the length; check the loop's bound and the size that was " + o.Made,
	}
	switch {
	case offset < 0:
		f.Message = fmt.Sprintf("%s %s, before the start of %v", a.verb(), what, o)
		f.Help = negativeHelp(offset / max(a.Bytes, 1))
	case a.Bytes > 0 && offset/a.Bytes>>24 == 0xff:
		f.Help = "the index is a small negative number held in an unsigned type, as threadIdx.x - 1 is in thread 0; test for that before subtracting"
	case o.Dynamic:
		f.Help = "the third value in <<<...>>> sizes extern __shared__ arrays, in bytes: pass count * sizeof(element)"
	case a.Side == DeviceSide && o.Made == "allocated":
		f.Help = "keep the index below the length, as with if (i < n) where a grid has more threads than elements; and allocate n * sizeof(element) bytes"
	}
	return f
}

func negativeHelp(index int64) string {
	switch {
	case index < math.MinInt32/2:
		return "the index has probably overflowed an int: compute it as a size_t"
	case index < -8:
		return "the index is negative: check the first row or element, and remember that a char above 127 and the remainder of a negative number are negative too"
	}
	return "the index is negative; the first element usually needs a case of its own"
}

// Unset returns the finding for a read of unset bytes of the object.
func (o Object) Unset(offset, bytes int64) *diag.Finding {
	f := &diag.Finding{
		Kind: diag.Uninitialized, Other: o.Pos, Notes: o.Origin(), Count: 1,
		Message: fmt.Sprintf("reads %s, which nothing has set", o.Element(offset, bytes)),
		Help:    "give it a value on every path before this read",
	}
	switch {
	case o.Sampled:
		f.Help = "a sampled launch runs only some blocks, and leaves its outputs unset; run without --sample for results"
	case o.HiddenBy.Valid():
		f.Other = o.HiddenBy
		f.Notes = append(f.Notes, diag.Note{Pos: o.HiddenBy, Message: fmt.Sprintf("this declares a new local '%s', so assigning to it leaves %v unset", o.Name, o)})
		f.Help = "drop the type from that declaration, to make it an assignment"
	case o.Carried != nil:
		f.Other = o.Carried.Pos
		f.Notes = []diag.Note{{Pos: f.Other, Message: fmt.Sprintf("unset values were copied into it from %s, which is read here", o.Carried.From)}}
		f.Help = fmt.Sprintf("set every element of %s that is read there", o.Carried.From)
	case o.CopiedAt.Valid():
		f.Other = o.CopiedAt
		f.Notes = append(f.Notes, diag.Note{Pos: o.CopiedAt, Message: "this copy filled it last: it stopped short, or its source was unset too"})
		f.Help = "check that the copy's size is in bytes, and that every element of its source is written first: by a grid with enough threads, say"
	case o.Shared:
		f.Help = "each block's shared memory starts unset: write every element that will be read, then call __syncthreads()"
	case o.Made == "allocated":
		f.Help = "fresh memory is not cleared, even if it often happens to hold zeros: clear it, or copy data into it, before this read"
	}
	return f
}

// Forbidden returns the finding for a write to an object that is read-only.
func (o Object) Forbidden(offset, bytes int64) *diag.Finding {
	return &diag.Finding{
		Kind: diag.InvalidPointer, Notes: o.Origin(), Count: 1,
		Message: fmt.Sprintf("writes %s, which is read-only", o.Element(offset, bytes)),
		Help:    "keep data that changes in a variable or buffer of its own",
	}
}

const outlivedHelp = "do not keep the address of a local variable; return its value, or allocate it"

// explain says why an access is not valid. r is nil if its address has no region.
func explain(a Access, r *Region) *diag.Finding {
	id, offset := Split(a.Address)
	f := &diag.Finding{Kind: diag.InvalidPointer, Count: 1}
	say := func(problem, help string) *diag.Finding {
		f.Message, f.Help = a.verb()+" "+problem, help
		return f
	}
	switch {
	case id == 0:
		return say("through a null pointer", "allocate the memory first, and check that the allocation succeeded")
	case id>>8 == PatternWord>>16:
		return say("through a pointer that was never set", "make the pointer point at an allocation or a variable first")
	case id == LastWindow:
		return say("a local variable after its block or function has ended", outlivedHelp)
	case id >= FirstParam && id <= LastWindow:
		return say("through a pointer to shared or local memory that is gone, or is another thread's",
			"shared memory lasts as long as its block, and a local variable until its function returns")
	case r == nil:
		return say(fmt.Sprintf("at %#x, which is in no allocation or variable", a.Address), "check how the pointer or its index was computed")
	}
	o := r.Object()
	f.Notes = o.Origin()
	switch {
	case r.Freed && r.Kind == Stack:
		return say(fmt.Sprintf("%v after its function has returned", o), outlivedHelp)
	case r.Freed:
		if f.Other = r.FreedAt; f.Other.Valid() {
			f.Notes = append(f.Notes, diag.Note{Pos: r.FreedAt, Message: "it is freed here"})
		}
		return say(fmt.Sprintf("%v after it was freed", o), "free memory only after its last use")
	case r.Symbol != nil && a.Side == DeviceSide:
		return say(fmt.Sprintf("%v through an address that host code took", o),
			"use the variable by name in the kernel, or pass the address that cudaGetSymbolAddress gives")
	case r.Symbol != nil:
		return say(fmt.Sprintf("%v, which is in device memory", o), "host code reaches it with cudaMemcpyToSymbol and cudaMemcpyFromSymbol")
	case !r.Reaches(a.Side) && a.Side == DeviceSide:
		return say(fmt.Sprintf("%v, which is in host memory", o),
			"a kernel needs device memory: pass a pointer from cudaMalloc or cudaMallocManaged, also for pointers inside structs")
	case !r.Reaches(a.Side):
		return say(fmt.Sprintf("%v, which is in device memory", o), "copy the data to the host with cudaMemcpy first, or allocate it with cudaMallocManaged")
	case a.Write && !r.writable(a.Side):
		return o.Forbidden(offset, a.Bytes)
	}
	return o.Overrun(a, offset)
}
