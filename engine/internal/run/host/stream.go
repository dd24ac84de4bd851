package host

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
)

var streamFunctions = map[string]function{
	"cudaDeviceSynchronize":        api(f0((*process).deviceSynchronize)),
	"cudaStreamGetPriority":        api(f2((*process).streamGetPriority)),
	"cudaStreamCreateWithPriority": api(f3((*process).streamCreate)),
	"cudaStreamDestroy":            api(f1((*process).streamDestroy)),
	"cudaStreamSynchronize":        api(f1((*process).streamSynchronize)),
	"cudaStreamQuery":              api(f1((*process).streamQuery)),
	"cudaStreamGetFlags":           api(f2((*process).streamGetFlags)),
	"cudaStreamGetDevice":          api(f2((*process).streamGetDevice)),
	"cudaLaunchHostFunc":           api(f3((*process).launchHostFunc)),
	"cudaStreamAddCallback":        api(f4((*process).addCallback)),

	"cudaDeviceGetStreamPriorityRange": api(f2((*process).priorityRange)),
}

type streamID uint64

// The streams that need no creating. The legacy stream is also the null one.
const (
	legacyStream    streamID = 1
	perThreadStream streamID = 2
)

const streamNonBlocking = 1

type stream struct {
	nonBlocking bool
	// priority is only reported: work starts in the order of issue.
	priority int32
	// done is when all the work in the stream will have ended.
	done moment
}

func (p *process) stream(id streamID) *stream {
	s := p.streams[max(id, legacyStream)]
	if s == nil {
		p.fail(errInvalidResourceHandle, diag.InvalidPointer, "is given a stream that was never created, or has been destroyed")
	}
	return s
}

func (p *process) deviceSynchronize() cudaError { return p.wait(p.allDone) }

func (p *process) streamCreate(out address, flags uint32, priority int32) cudaError {
	p.requireFlags(flags, streamNonBlocking)
	id := p.newID()
	p.output(out, 8, id)
	p.anyNonBlocking = p.anyNonBlocking || flags == streamNonBlocking
	p.streams[streamID(id)] = &stream{nonBlocking: flags == streamNonBlocking, priority: min(max(priority, p.highestPriority()), 0)}
	return success
}

func (p *process) streamDestroy(id streamID) cudaError {
	if p.stream(id); id <= perThreadStream {
		p.fail(errInvalidResourceHandle, diag.InvalidPointer, "is given a default stream, which cannot be destroyed")
	}
	delete(p.streams, id)
	return success
}

func (p *process) streamSynchronize(id streamID) cudaError { return p.wait(p.ready(p.stream(id))) }

func (p *process) streamQuery(id streamID) cudaError { return p.poll(p.ready(p.stream(id))) }

func (p *process) streamGetFlags(id streamID, out address) cudaError {
	return p.output(out, 4, uint64(truth(p.stream(id).nonBlocking)))
}

func (p *process) streamGetDevice(id streamID, out address) cudaError {
	p.stream(id)
	return p.output(out, 4, 0)
}

func (p *process) streamGetPriority(id streamID, out address) cudaError {
	return p.output(out, 4, uint64(p.stream(id).priority))
}

func (p *process) priorityRange(least, greatest address) cudaError {
	p.offer(least, 4, 0)
	return p.offer(greatest, 4, uint64(p.highestPriority()))
}

func (p *process) highestPriority() int32 {
	return -5 * int32(p.attributes[hasStreamPriorities])
}

func (p *process) launchHostFunc(id streamID, function, data address) cudaError {
	f := p.hostFunc(function)
	return p.inTurn(p.stream(id), func(status cudaError) {
		if status == success {
			p.callBack(f, data)
		}
	})
}

func (p *process) addCallback(id streamID, function, data address, flags uint32) cudaError {
	p.requireFlags(flags, 0)
	f := p.hostFunc(function)
	return p.inTurn(p.stream(id), func(status cudaError) { p.callBack(f, uint64(id), uint64(status), data) })
}

// inTurn runs host code as if on a thread of its own, once the work in a stream has
// ended. It takes the stream's time, and the program's own thread does not wait for it.
func (p *process) inTurn(s *stream, run func(status cudaError)) cudaError {
	now, lastError := p.now, p.lastError
	run(p.wait(p.ready(s)))
	p.enqueue(s, noEngine, 0, 0)
	p.now, p.lastError, p.sticky = now, lastError, success
	return success
}

func (p *process) hostFunc(at address) *ir.Func {
	f := p.machine.Func(at)
	p.require(f != nil && !f.Kernel, diag.InvalidPointer, "is not given a host function")
	return f
}

// callBack runs host code from within a runtime call.
func (p *process) callBack(f *ir.Func, args ...uint64) {
	p.resume(false)
	p.inCallback = true
	_, err := p.machine.Call(p.ctx, f, args...)
	p.inCallback = false
	p.stop(err)
	p.pause(false)
}
