package jupyter

import (
	"bytes"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"
	"unicode/utf8"
)

// What one cell may show. A browser slows down well before these are reached.
const (
	maxStreamBytes  = 1 << 20 // for each of stdout and stderr
	tailBytes       = 4 << 10 // the end of a longer stream or error, which is shown too
	maxDisplays     = 1000
	maxDisplayBytes = 32 << 20
	maxErrorBytes   = 256 << 10
)

// Guard runs one cell, and returns its failure or nil. It turns a panic into a
// failure, and passes on to out no more than a notebook can hold.
func Guard(out Output, run func(Output) error) *Error {
	capped := &cappedOutput{Output: out, sizes: map[string]int{}}
	capped.stdout.to, capped.stderr.to = out.Stdout(), out.Stderr()
	defer capped.stderr.finish()
	defer capped.stdout.finish()
	failure := survive(func() error { return run(capped) })
	if failure != nil {
		failure.Value = abridge(failure.Value)
		failure.Traceback = strings.Split(abridge(strings.Join(failure.Traceback, "\n")), "\n")
	}
	return failure
}

// abridge cuts the middle out of a long error, whose end says where it happened.
func abridge(text string) string {
	if len(text) <= maxErrorBytes {
		return text
	}
	head, tail := text[:maxErrorBytes-tailBytes], text[len(text)-tailBytes:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, len(text)-maxErrorBytes, tail), "")
}

// survive calls f, and reports its error or its panic.
func survive(f func() error) (failure *Error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = &Error{Name: "InternalError", Value: fmt.Sprint(cause)}
			text := fmt.Sprintf("%v\nThis is a bug in the kernel, which is still running.\n\n%s", failure, debug.Stack())
			failure.Traceback = strings.Split(text, "\n")
		}
	}()
	if err := f(); err != nil {
		return AsError(err)
	}
	return nil
}

// A cappedOutput drops, and says so, what a cell shows beyond the limits.
type cappedOutput struct {
	Output
	stdout, stderr cappedStream

	mu           sync.Mutex
	displays     int
	displayBytes int
	sizes        map[string]int // of the displays that have an id
	warned       bool
}

func (c *cappedOutput) Stdout() io.Writer { return &c.stdout }
func (c *cappedOutput) Stderr() io.Writer { return &c.stderr }

func (c *cappedOutput) Display(data Data) {
	if c.admit("", data) {
		c.Output.Display(data)
	}
}

func (c *cappedOutput) UpdateDisplay(id string, data Data) {
	if c.admit(id, data) {
		c.Output.UpdateDisplay(id, data)
	}
}

// Result is exempt from the cell's total, so that a flood does not hide it.
func (c *cappedOutput) Result(data Data) {
	if data.size() > maxDisplayBytes {
		data = Data{Text: fmt.Sprintf("[the result takes %d bytes; the limit is %d MiB]", data.size(), maxDisplayBytes>>20)}
	}
	c.Output.Result(data)
}

// admit charges a display to the allowance, if it fits.
func (c *cappedOutput) admit(id string, data Data) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	replacedBytes, replaces := c.sizes[id]
	displays, displayBytes := c.displays, c.displayBytes-replacedBytes+data.size()
	if !replaces {
		displays++
	}
	if displays > maxDisplays || displayBytes > maxDisplayBytes {
		if !c.warned {
			c.warned = true
			fmt.Fprintf(c.Output.Stderr(), "[displays are left out: a cell shows at most %d, and %d MiB in all]\n",
				maxDisplays, maxDisplayBytes>>20)
		}
		return false
	}
	c.displays, c.displayBytes = displays, displayBytes
	if id != "" {
		c.sizes[id] = data.size()
	}
	return true
}

func (d Data) size() int { return len(d.Text) + len(d.HTML) }

// A cappedStream passes on the start of a stream at once, and its last lines,
// where a program prints its verdict, when the cell ends.
type cappedStream struct {
	to io.Writer

	mu       sync.Mutex
	shown    int
	withheld int
	tail     []byte
}

func (s *cappedStream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rest := p
	if s.withheld == 0 {
		head := p
		if room := maxStreamBytes - s.shown; len(p) > room {
			head = wholeRunes(p[:room])
		}
		if n, err := s.to.Write(head); err != nil {
			return n, err
		}
		s.shown += len(head)
		if rest = p[len(head):]; len(rest) == 0 {
			return len(p), nil
		}
		fmt.Fprintf(s.to, "\n[output is cut after %d MiB; its last lines follow when the cell ends]\n", maxStreamBytes>>20)
	}
	s.withheld += len(rest)
	s.tail = lastBytes(append(s.tail, lastBytes(rest)...))
	return len(p), nil
}

func (s *cappedStream) finish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.withheld == 0 {
		return
	}
	tail := s.tail
	if _, lines, _ := bytes.Cut(tail, []byte("\n")); len(lines) > 0 && s.withheld > len(tail) {
		tail = lines
	}
	fmt.Fprintf(s.to, "[%d bytes left out]\n%s", s.withheld-len(tail), tail)
}

func lastBytes(p []byte) []byte { return p[max(0, len(p)-tailBytes):] }

// wholeRunes returns p without the unfinished character that may end it.
func wholeRunes(p []byte) []byte {
	for i := len(p) - 1; i >= max(0, len(p)-utf8.UTFMax); i-- {
		if utf8.RuneStart(p[i]) && !utf8.FullRune(p[i:]) {
			return p[:i]
		}
	}
	return p
}
