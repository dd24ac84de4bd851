package host

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"syscall"

	"warpbook/engine/diag"
	"warpbook/engine/internal/run/cformat"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/source"
)

var libcFunctions = map[string]function{
	"malloc": f1((*process).malloc), "calloc": f2((*process).calloc), "realloc": f2((*process).realloc),
	"free": f1((*process).free), "strdup": f1((*process).strdup), "memcmp": f3((*process).memcmp),
	"_Exit": f1((*process).exit), "abort": f0((*process).abort), "__host_assert_fail": f2((*process).assertFail),
	"__note_throw": f0((*process).noteThrow), "__abort_uncaught": f0((*process).abortUncaught),
	"getenv": f1((*process).getenv), "setenv": f3((*process).setenv),
	"strtol": f3((*process).strtol), "strtoul": f3((*process).strtoul),
	"strtof": f2((*process).strtof), "strtod": f2((*process).strtod),
	"__errno_location": f0((*process).errnoLocation), "strerror": f1((*process).strerror),
	"__random_device": f0(func(*process) uint32 { return rand.Uint32() }),
}

type libc struct {
	errnoAt address
	// thrownAt is where the last exception was thrown.
	thrownAt source.Pos
	// literals holds the strings that the library has handed out for good.
	literals map[string]address
	// environment holds what setenv has laid over the real one.
	environment map[string]string
}

func (p *process) malloc(size int64) address {
	r, err := p.space.HostMalloc(size, p.call.Pos)
	if err != nil {
		p.setErrno(enomem)
		return 0
	}
	return r.Base()
}

// allocate is malloc for the library's own needs, without which it cannot go on.
func (p *process) allocate(size int64) address {
	r, err := p.space.HostMalloc(size, p.call.Pos)
	p.stop(err)
	return r.Base()
}

func (p *process) newString(text string) address {
	at := p.allocate(int64(len(text)) + 1)
	p.writeString(at, text)
	return at
}

func (p *process) literal(text string) address {
	if p.literals[text] == 0 {
		p.literals[text] = p.newString(text)
	}
	return p.literals[text]
}

func product(count, size uint64) int64 {
	if high, low := bits.Mul64(count, size); high == 0 && low <= math.MaxInt64 {
		return int64(low)
	}
	return math.MaxInt64
}

func (p *process) calloc(count, size uint64) address {
	at := p.malloc(product(count, size))
	if at != 0 {
		p.check(p.space.Fill(memory.HostSide, at, 0, product(count, size)))
	}
	return at
}

func (p *process) realloc(block address, size int64) address {
	if block == 0 {
		return p.malloc(size)
	}
	old, moved := p.heapBlock(block), address(0)
	if size != 0 {
		if moved = p.malloc(size); moved == 0 {
			return 0
		}
		p.check(p.space.Copy(memory.HostSide, moved, block, min(size, old.Size)))
	}
	p.space.Free(old, p.call.Pos)
	return moved
}

func (p *process) free(block address) void {
	if block != 0 {
		p.space.Free(p.heapBlock(block), p.call.Pos)
	}
	return 0
}

func (p *process) heapBlock(block address) *memory.Region {
	r, finding := p.allocation(block, memory.Host)
	p.check(finding)
	return r
}

func (p *process) strdup(text address) address { return p.newString(p.string(text)) }

func (p *process) memcmp(a, b address, n int64) int32 {
	return int32(bytes.Compare(p.view(a, n), p.view(b, n)))
}

func (p *process) exit(status int32) void {
	p.stop(exited(status & 0xff))
	return 0
}

func (p *process) abort() void {
	p.warn("%v: the program aborted\n", p.call.Pos)
	return p.exit(statusAbort)
}

func (p *process) noteThrow() void {
	p.thrownAt = p.call.Pos
	return 0
}

func (p *process) abortUncaught() void {
	p.warn("%v: the program aborted, as nothing caught the exception that was thrown here\n", p.thrownAt)
	return p.exit(statusAbort)
}

func (p *process) assertFail(condition, function address) void {
	p.stop(&diag.Finding{
		Kind: diag.Assert, Pos: p.call.Pos, Count: 1,
		Message: fmt.Sprintf("the assertion `%s` failed in %s", p.string(condition), p.string(function)),
	})
	return 0
}

func (p *process) lookupEnv(name string) (string, bool) {
	if value, ok := p.environment[name]; ok {
		return value, true
	}
	return os.LookupEnv(name)
}

func (p *process) getenv(name address) address {
	if value, ok := p.lookupEnv(p.string(name)); ok {
		return p.literal(value)
	}
	return 0
}

func (p *process) setenv(name, value address, overwrite int32) int32 {
	if _, exists := p.lookupEnv(p.string(name)); !exists || overwrite != 0 {
		p.environment[p.string(name)] = p.string(value)
	}
	return 0
}

// textInput reads a C string only as far as it is asked to, so that walking a
// long text with strtol takes linear time.
type textInput struct {
	p  *process
	at address
}

func (t *textInput) Peek(ahead int) int {
	if c := t.p.load(t.at+address(ahead), 1); c != 0 {
		return int(c)
	}
	return cformat.EOF
}

func (t *textInput) Skip(n int) { t.at += address(n) }

// parsed finishes a function of the strtol family.
func (p *process) parsed(n cformat.Number, text, end address) uint64 {
	if end != 0 {
		p.store(end, 8, text+address(n.Length))
	}
	if n.OutOfRange {
		p.setErrno(erange)
	}
	return n.Bits
}

func (p *process) strtol(text, end address, base int32) uint64 {
	return p.parsed(cformat.Integer(&textInput{p, text}, int(base), true), text, end)
}

func (p *process) strtoul(text, end address, base int32) uint64 {
	return p.parsed(cformat.Integer(&textInput{p, text}, int(base), false), text, end)
}

func (p *process) strtof(text, end address) uint64 {
	return p.parsed(cformat.Real(&textInput{p, text}, 32), text, end)
}

func (p *process) strtod(text, end address) uint64 {
	return p.parsed(cformat.Real(&textInput{p, text}, 64), text, end)
}

// errno is an error number of Linux, whatever system this is.
type errno int32

const (
	enoent errno = 2
	eio    errno = 5
	ebadf  errno = 9
	enomem errno = 12
	eacces errno = 13
	eexist errno = 17
	eisdir errno = 21
	einval errno = 22
	emfile errno = 24
	erange errno = 34
)

var errnoTexts = map[errno]string{
	0: "Success", 1: "Operation not permitted", enoent: "No such file or directory", 4: "Interrupted system call",
	11: "Resource temporarily unavailable", eio: "Input/output error", ebadf: "Bad file descriptor", enomem: "Cannot allocate memory", eacces: "Permission denied",
	eexist: "File exists", eisdir: "Is a directory", einval: "Invalid argument", emfile: "Too many open files",
	33: "Numerical argument out of domain", erange: "Numerical result out of range",
}

func (e errno) Error() string {
	if text, ok := errnoTexts[e]; ok {
		return text
	}
	return fmt.Sprint("Unknown error ", int32(e))
}

func (p *process) errnoLocation() address { return p.errnoAt }

func (p *process) setErrno(e errno) { p.store(p.errnoAt, 4, uint64(e)) }

// status gives C's view of an operation on a file: 0, or -1 with errno set.
func (p *process) status(err error) int32 {
	code := eio
	switch {
	case err == nil:
		return 0
	case errors.As(err, &code):
	case errors.Is(err, fs.ErrNotExist):
		code = enoent
	case errors.Is(err, fs.ErrPermission):
		code = eacces
	case errors.Is(err, fs.ErrExist):
		code = eexist
	case errors.Is(err, syscall.EISDIR):
		code = eisdir
	}
	p.setErrno(code)
	return -1
}

func (p *process) strerror(code errno) address { return p.literal(code.Error()) }
