package host

import (
	"fmt"
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/timing"
)

var copyFunctions = map[string]function{
	"cudaMemcpyAsync":     api(f5((*process).memcpyAsync)),
	"cudaMemcpyPeerAsync": api(f6((*process).memcpyPeer)),
	"cudaMemcpy2DAsync":   api((*process).memcpy2D),
	"cudaMemcpy3DAsync":   api(f2((*process).memcpy3D)),
	"cudaMemset2DAsync":   api(f6((*process).memset2D)),
	"__fill_box":          api(f4((*process).memset3D)),
	"__begin_stand_in":    api(f0(func(*process) cudaError { return success })),
	"__end_stand_in":      (*process).endStandIn,
}

// direction is a cudaMemcpyKind.
type direction uint32

const (
	hostToHost direction = iota
	hostToDevice
	deviceToHost
	deviceToDevice
	inferred
)

var directionNames = [...]string{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"}

// between returns the direction that a copy really has.
func between(target, origin *memory.Region) direction {
	return direction(truth(target.Kind.OnDevice()) | truth(origin.Kind.OnDevice())<<1)
}

const shortPitch = "is given rows of %d bytes, but a pitch of only %d"

// blocking stands for the stream of a copy that is not asynchronous.
const blocking = ^streamID(0)

// rows is one end of a copy.
type rows struct {
	at    address
	pitch uint64
}

// transfer is a copy of height rows of width bytes.
type transfer struct {
	to, from      rows
	width, height uint64
	direction     direction
	stream        streamID
}

// overlaps reports whether a copy overwrites bytes that it reads. One onto itself changes
// nothing, and does not count.
func (t transfer) overlaps() bool {
	if t.to == t.from {
		return false
	}
	for i, j := uint64(0), uint64(0); i < t.height && j < t.height; {
		switch a, b := t.to.at+i*t.to.pitch, t.from.at+j*t.from.pitch; {
		case a+t.width <= b:
			i++
		case b+t.width <= a:
			j++
		default:
			return true
		}
	}
	return false
}

func (p *process) memcpyAsync(to, from address, n uint64, d direction, s streamID) cudaError {
	return p.copy(transfer{rows{to, n}, rows{from, n}, n, 1, d, s})
}

func (p *process) memcpyPeer(to address, toDevice int32, from address, fromDevice int32, n uint64, s streamID) cudaError {
	if n == 0 {
		return success
	}
	p.requireDevice(toDevice)
	p.requireDevice(fromDevice)
	return p.memcpyAsync(to, from, n, deviceToDevice, s)
}

func (p *process) memcpy2D(a []uint64) uint64 {
	return uint64(p.copy(transfer{rows{a[0], a[1]}, rows{a[2], a[3]}, a[4], a[5], direction(a[6]), streamID(a[7])}))
}

// end checks one end of a copy or fill. CUDA knows the extent of its own allocations
// and refuses to overrun them, but it overruns ordinary host memory unawares.
func (p *process) end(r rows, width, height uint64, write bool) *memory.Region {
	span := min(product(r.pitch, height-1), memory.OffsetMask) + min(product(width, 1), 1<<62)
	region, _, finding := p.space.Resolve(memory.Access{Side: memory.Runtime, Address: r.at, Bytes: span, Write: write})
	if finding == nil {
		return region
	}
	region = p.space.Find(r.at)
	switch {
	case finding.Kind != diag.OutOfBounds:
	case region != nil && region.Var != nil && region.Var.CType != nil && region.Var.CType.Kind == ctype.Pointer:
		finding.Help = fmt.Sprintf("this is the address of the pointer itself: pass '%s', without the '&'", region.Var.Name)
	default:
		finding.Help = "the size is in bytes, and must fit both ends: check it against the size that each was allocated with"
	}
	finding.Kind = diag.Memcpy
	if region != nil && region.Kind <= memory.Stack && region.Symbol == nil {
		p.check(finding)
	}
	p.failWith(errInvalidValue, finding)
	return nil
}

func isPinned(r *memory.Region) bool { return r.Kind == memory.Pinned || r.Registered }

func isPageable(r *memory.Region) bool { return !r.Kind.OnDevice() && !isPinned(r) }

func place(r *memory.Region, at address) timing.Place {
	switch {
	case r.Kind.OnDevice():
		return timing.Place{Memory: timing.DeviceMemory, Address: r.Physical + at - r.Base()}
	case isPinned(r):
		return timing.Place{Memory: timing.Pinned}
	}
	return timing.Place{Memory: timing.Pageable}
}

// ends checks a copy, and returns the memory that it goes to and comes from.
func (p *process) ends(t transfer) (target, origin *memory.Region) {
	if t.direction > inferred {
		p.fail(errInvalidMemcpyDirection, diag.Memcpy, "is given an unknown direction, %d", t.direction)
	}
	if t.direction == inferred {
		p.requireFeature(hasUnifiedAddressing, errInvalidMemcpyDirection, "unified addressing for cudaMemcpyDefault")
	}
	pitch := min(t.to.pitch, t.from.pitch)
	if pitch < t.width && t.height > 1 {
		p.fail(errInvalidPitchValue, diag.Memcpy, shortPitch, t.width, pitch)
	}
	p.require(pitch >= t.width || pitch == 0, diag.Memcpy, shortPitch, t.width, pitch) // a single row needs no pitch
	target, origin = p.end(t.to, t.width, t.height, true), p.end(t.from, t.width, t.height, false)
	for _, r := range []*memory.Region{target, origin} {
		p.require(r.Kind != memory.DeviceHeap, diag.Memcpy, "is given %v, which copies cannot reach", r.Object())
	}
	// Pinned memory may stand for either side, and device memory for the host's, but pageable memory only for itself.
	if t.direction&hostToDevice != 0 && isPageable(target) || t.direction&deviceToHost != 0 && isPageable(origin) {
		p.failWith(errInvalidValue, &diag.Finding{
			Kind:    diag.Memcpy,
			Message: fmt.Sprintf("is told %s, but copies from %v to %v", directionNames[t.direction], origin.Object(), target.Object()),
			Help:    fmt.Sprintf("the destination comes first; swap the pointers, or pass %s", directionNames[between(target, origin)]),
		})
	}
	return target, origin
}

func (p *process) copy(t transfer) cudaError {
	if t.width == 0 || t.height == 0 {
		return success
	}
	target, origin := p.ends(t)
	if t.overlaps() {
		p.machine.Report(&diag.Finding{
			Kind: diag.Memcpy, Pos: p.call.Pos, Count: 1, Notes: target.Object().Origin(),
			Message: fmt.Sprintf("%s copies between overlapping parts of %v, so the result is undefined", p.callee(), target.Object()),
			Help:    "copy to a second buffer, and from there to the destination",
		})
	}
	to, from, actual := place(target, t.to.at), place(origin, t.from.at), between(target, origin)
	// A copy that the host must take part in waits for the stream, as a blocking one does.
	waits := actual != deviceToDevice && (t.stream == blocking || isPageable(target) || isPageable(origin))
	if t.stream == blocking {
		waits = waits || target.Kind == memory.Managed || origin.Kind == memory.Managed
		t.stream = legacyStream
	}
	s := p.stream(t.stream)
	if !waits {
		defer p.expect(p.work(s, "copy"), target)()
		if p.watch(origin) {
			origin.ExpectToRead(int64(t.from.at-origin.Base()), int64(t.width), p.work(s, "copy"))
		}
	}
	reach := p.reachOf(s, t)
	if p.fault == nil {
		p.move(t, target, origin)
	}
	p.now += p.overheads.Submit
	p.enqueue(s, p.copyEngine(actual), p.GPU.Simulator.Copy(p.GPU.Device, to, from, product(t.width, t.height)), 1)
	p.order(s, "copy", reach)
	if waits {
		return p.wait(s.done)
	}
	return success
}

// move makes a copy, which shows which of a launch's results are wanted.
func (p *process) move(t transfer, target, origin *memory.Region) {
	part := func(end rows, of *memory.Region) memory.Rows {
		return memory.Rows{Offset: int64(end.at - of.Base()), Pitch: int64(end.pitch), Width: int64(t.width), Height: int64(t.height)}
	}
	if slices.Equal(origin.Spoiled(), p.withheld) {
		p.withheld = nil
	}
	findings, forReview := origin.Disclose(part(t.from, origin), !target.Kind.OnDevice())
	for row := range t.height {
		p.stop(p.ctx.Err())
		p.check(p.space.Copy(memory.Runtime, t.to.at+row*t.to.pitch, t.from.at+row*t.from.pitch, int64(t.width)))
	}
	if target.CopiedAt = p.call.Pos; forReview {
		target.Review(findings, part(t.to, target))
	} else {
		p.disclose(findings)
	}
}

func (p *process) copyEngine(d direction) engine {
	switch engines := copyEngines(p.GPU.Device); {
	case d == hostToHost:
		return noEngine
	case d == deviceToDevice || engines == 0:
		return kernelEngine
	case d == deviceToHost && engines > 1:
		return downloadEngine
	}
	return uploadEngine
}

func (p *process) memset2D(at address, pitch uint64, value int32, width, height uint64, in streamID) cudaError {
	s := p.stream(in)
	if width == 0 || height == 0 {
		return success
	}
	if r := p.space.Find(at); r != nil && !r.Reaches(memory.DeviceSide) {
		p.failWith(errInvalidValue, &diag.Finding{
			Kind: diag.Memcpy, Message: fmt.Sprintf("is given %v, which is in host memory", r.Object()), Help: "use memset for host memory",
		})
	}
	p.require(width <= pitch || height == 1, diag.Memcpy, shortPitch, width, pitch)
	target := p.end(rows{at, pitch}, width, height, true)
	reach := p.reachOfFill(s, rows{at, pitch}, byte(value), width, height)
	for row := range height {
		p.stop(p.ctx.Err())
		p.check(p.space.Fill(memory.Runtime, at+row*pitch, byte(value), int64(width)))
	}
	p.now += p.overheads.Submit
	p.enqueue(s, kernelEngine, p.GPU.Simulator.Fill(p.GPU.Device, place(target, at).Address, product(width, height)), 1)
	p.order(s, "memset", reach)
	if target.Reaches(memory.HostSide) {
		return p.wait(s.done)
	}
	return success
}

// endStandIn delivers results that a header has worked out in place of a library's kernel.
// The program's clock forgets the host time that this took since the last runtime call.
func (p *process) endStandIn(args []uint64) uint64 {
	p.resume(false)
	return api(f3(func(p *process, to, results address, n uint64) cudaError {
		if n == 0 {
			return success
		}
		target := p.end(rows{to, n}, n, 1, true)
		p.check(p.space.Copy(memory.Runtime, to, results, int64(n)))
		p.now += p.overheads.Submit
		p.enqueue(p.stream(legacyStream), kernelEngine, p.GPU.Simulator.Fill(p.GPU.Device, place(target, to).Address, int64(n)), 1)
		return success
	}))(p, args)
}
