package host

import (
	"cmp"
	"fmt"
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

var errorFunctions = map[string]function{
	"cudaGetLastError": f0((*process).getLastError), "cudaPeekAtLastError": f0((*process).peekAtLastError),
	"cudaGetErrorName": f1((*process).errorName), "cudaGetErrorString": f1((*process).errorString),
}

// failures is what the runtime remembers of things that went wrong.
type failures struct {
	lastError cudaError
	// fault aborted a launch, which ends at faultAt. Once the host has waited for that,
	// sticky is set, and the device is of no more use to this program.
	fault   *diag.Finding
	faultAt microseconds
	sticky  cudaError
	// unnoticed holds the failed calls that the program has not looked into.
	unnoticed []*diag.Finding
	// heeded holds the places where the result of a runtime call is used.
	heeded map[source.Pos]bool
}

// refusal unwinds from a failed check of a runtime call's arguments to serveAPI.
type refusal cudaError

// api makes a function of the runtime: it keeps the last error, and its real time is not the program's.
func api(f function) function { return enquiry(withDevice(f)) }

// enquiry is api for a call that needs no working device, and so answers even after a kernel's fault.
func enquiry(f function) function {
	return func(p *process, args []uint64) uint64 { return p.serveAPI(f, args, false) }
}

// timer is api for a call that reads the time.
func timer(f function) function {
	f = withDevice(f)
	return func(p *process, args []uint64) uint64 { return p.serveAPI(f, args, true) }
}

// withDevice makes a function answer only while the device can be used.
func withDevice(f function) function {
	return func(p *process, args []uint64) uint64 {
		if p.sticky != success {
			return uint64(p.sticky)
		}
		p.refuseInCallback()
		return f(p, args)
	}
}

func (p *process) serveAPI(f function, args []uint64, isTimer bool) (code uint64) {
	p.pause(isTimer)
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			code = uint64(r)
		default:
			panic(r)
		}
		if e := cudaError(code); e != success && e != errNotReady {
			p.lastError = e
		}
		p.resume(isTimer)
	}()
	return f(p, args)
}

// failWith makes the current call return code. The finding, whose message begins with
// a verb, counts only if the program neither uses the code nor asks for the last error.
func (p *process) failWith(code cudaError, f *diag.Finding) {
	if !p.heeds() {
		f.Pos, f.Count = p.call.Pos, 1
		f.Message = fmt.Sprintf("%s %s", p.callee(), f.Message)
		f.Notes = append(f.Notes, diag.Note{Pos: f.Pos, Message: fmt.Sprintf("it does nothing and gives %s, which the program never checks", errorNames[code].name)})
		if i := slices.IndexFunc(p.unnoticed, func(seen *diag.Finding) bool { return seen.Pos == f.Pos }); i >= 0 {
			p.unnoticed[i].Count++
		} else {
			p.unnoticed = append(p.unnoticed, f)
		}
	}
	panic(refusal(code))
}

func (p *process) fail(code cudaError, kind diag.Kind, format string, args ...any) {
	p.failWith(code, &diag.Finding{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

// require fails with cudaErrorInvalidValue unless a condition holds.
func (p *process) require(holds bool, kind diag.Kind, format string, args ...any) {
	if !holds {
		p.fail(errInvalidValue, kind, format, args...)
	}
}

func (p *process) refuseInCallback() {
	if p.inCallback {
		p.fail(errNotPermitted, diag.Launch, "is called from a stream's callback, which may not use the runtime")
	}
}

// requireFeature fails unless the device has an attribute.
func (p *process) requireFeature(attribute int, code cudaError, name string) {
	if p.attributes[attribute] == 0 {
		p.fail(code, diag.Launch, "needs %s, which %s does not have", name, p.GPU.Device.Name)
	}
}

// requireFlags fails unless flags has only known bits.
func (p *process) requireFlags(flags, known uint32) {
	p.require(flags&^known == 0, diag.Launch, "is given unknown flags, %#x", flags)
}

// requirePlace fails unless there is a place for a result.
func (p *process) requirePlace(at address) {
	p.require(at != 0, diag.InvalidPointer, "is given a null pointer for its result")
}

// output stores one of a runtime call's results.
func (p *process) output(at address, size int64, value uint64) cudaError {
	p.requirePlace(at)
	return p.offer(at, size, value)
}

// offer stores a result that the caller may decline, with a null pointer.
func (p *process) offer(at address, size int64, value uint64) cudaError {
	if at != 0 {
		p.store(at, size, value)
	}
	return success
}

// heeds reports whether the program uses the code that the current call returns.
// The call may lie inside a wrapper from a header, which then has its position.
func (p *process) heeds() bool {
	if p.heeded == nil {
		p.heeded = map[source.Pos]bool{}
		for _, f := range p.Code.Funcs {
			for v := range f.Values {
				for _, arg := range v.Args {
					if arg.Op == ir.OpCall && arg.Func.System && arg.Type == ir.I32 {
						p.heeded[arg.Pos] = true
					}
				}
			}
		}
	}
	return p.heeded[p.call.Pos]
}

// stickyError returns the code that hardware gives for a fault in a kernel.
func stickyError(fault *diag.Finding) cudaError {
	switch fault.Kind {
	case diag.OutOfBounds, diag.InvalidPointer, diag.StackOverflow:
		return errIllegalAddress
	case diag.Misaligned:
		return errMisalignedAddress
	case diag.Assert:
		if !fault.Trap {
			return errAssert
		}
	}
	return errLaunchFailure
}

func (p *process) peekAtLastError() cudaError {
	p.unnoticed = nil
	return p.lastError
}

func (p *process) getLastError() cudaError {
	code := p.peekAtLastError()
	p.lastError = success
	return code
}

const unknownError = "unrecognized error code"

func (p *process) errorName(code cudaError) address {
	return p.literal(cmp.Or(errorNames[code].name, unknownError))
}

func (p *process) errorString(code cudaError) address {
	return p.literal(cmp.Or(errorNames[code].text, unknownError))
}
