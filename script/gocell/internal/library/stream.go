package library

import (
	"bytes"
	"io"
	"os"
	"reflect"
	"strings"
	"text/tabwriter"

	"warpbook/script/gocell/internal/machine"
)

// Compiled code is given no reader or writer of a cell's as it is. Each is wrapped,
// so that a loop or a recursion through it can be stopped, and asks for its memory.

func (c *call) watchStreams() {
	for i, arg := range c.args {
		c.args[i] = c.library.watch(arg)
	}
}

var readerType, writerType = reflect.TypeFor[io.Reader](), reflect.TypeFor[io.Writer]()

func (l *Library) watch(v reflect.Value) reflect.Value {
	switch t := v.Type(); {
	case t.Kind() == reflect.Slice && (t.Elem() == readerType || t.Elem() == writerType):
		list := reflect.MakeSlice(t, v.Len(), v.Len())
		for i := range v.Len() {
			list.Index(i).Set(l.watch(v.Index(i)))
		}
		return list
	case t == readerType && !v.IsNil():
		l.inspect(v)
		return reflect.ValueOf(l.watchReader(v.Interface().(io.Reader)))
	case t == writerType && !v.IsNil():
		return reflect.ValueOf(&watchedWriter{l, v.Interface().(io.Writer)})
	default:
		return v
	}
}

func (l *Library) watchReader(r io.Reader) io.Reader {
	if scanner, ok := r.(scanner); ok {
		return &watchedScanner{watchedReader{l, r}, scanner}
	}
	return &watchedReader{l, r}
}

// during runs a step of a stream, which may run a cell's code, and returns the call that it is for.
func (l *Library) during(step func()) *call {
	c := l.current.Load()
	defer l.current.Store(c)
	l.machine.Step(step)
	return c
}

type watchedReader struct {
	library *Library
	reader  io.Reader
}

func (r *watchedReader) Read(p []byte) (n int, err error) {
	r.transfer(func() int { n, err = r.reader.Read(p[:min(len(p), machine.LargeBytes)]); return n })
	return n, err
}

func (r *watchedReader) transfer(read func() int) {
	n := 0
	c := r.library.during(func() { n = read() })
	if c == nil {
		return
	}
	// Whoever keeps what is read may at any time move or convert it all, so each request is for the whole.
	if c.readBytes += float64(n); c.perByteRead*(c.readBytes-c.paidBytes) >= machine.LargeBytes {
		c.paidBytes = c.readBytes
		r.library.machine.Reserve(c.perByteRead * c.readBytes)
	}
}

// A scanner is a reader that the library need not buffer, and so does not read too far.
type scanner interface {
	io.ByteReader
	io.RuneScanner
}

type watchedScanner struct {
	watchedReader
	scanner scanner
}

func (r *watchedScanner) ReadByte() (b byte, err error) {
	r.transfer(func() int { b, err = r.scanner.ReadByte(); return 1 })
	return b, err
}

func (r *watchedScanner) ReadRune() (c rune, size int, err error) {
	r.transfer(func() int { c, size, err = r.scanner.ReadRune(); return size })
	return c, size, err
}

func (r *watchedScanner) UnreadRune() error { return r.scanner.UnreadRune() }

type watchedWriter struct {
	library *Library
	writer  io.Writer
}

func (w *watchedWriter) Write(p []byte) (n int, err error) {
	w.library.machine.Reserve(growth(w.writer, float64(len(p))))
	w.library.during(func() { n, err = w.writer.Write(p) })
	return n, err
}

// growth is what a slice, or a writer that keeps what it is given, allocates to take n more bytes.
func growth(destination any, n float64) float64 {
	switch d := destination.(type) {
	case *strings.Builder:
		return regrowth(d.Len(), d.Cap(), n)
	case *bytes.Buffer:
		return regrowth(d.Len(), d.Len()+d.Available(), n)
	case *tabwriter.Writer: // Each byte may start a cell or a line.
		w := reflect.ValueOf(d).Elem()
		text, lines := w.FieldByName("buf"), w.FieldByName("lines")
		total := sliceGrowth(text, n) + sliceGrowth(lines, n)
		if lines.Len() > 0 {
			total += sliceGrowth(lines.Index(lines.Len()-1), n)
		}
		return total
	default:
		if v := reflect.ValueOf(d); v.Kind() == reflect.Slice {
			return sliceGrowth(v, n)
		}
		return 0
	}
}

func sliceGrowth(slice reflect.Value, n float64) float64 {
	return float64(slice.Type().Elem().Size()) * regrowth(slice.Len(), slice.Cap(), n)
}

func regrowth(length, capacity int, n float64) float64 {
	if float64(length)+n <= float64(capacity) {
		return 0
	}
	return 2*float64(capacity) + n
}

// A Stream stands in for os.Stdout and os.Stderr.
type Stream struct{ writer io.Writer }

func (s *Stream) Write(p []byte) (int, error) { return s.writer.Write(p) }

// WriteString writes text.
func (s *Stream) WriteString(text string) (int, error) {
	n, err := io.Copy(s.writer, struct{ io.Reader }{strings.NewReader(text)}) // in pieces
	return int(n), err
}

// Sync does nothing, since nothing is held back.
func (s *Stream) Sync() error { return nil }

// An input stands in for os.Stdin. Other goroutines run while it waits for the user.
type input struct{ library *Library }

func (in input) Read(p []byte) (n int, err error) {
	own := make([]byte, min(len(p), 1<<16))
	in.library.machine.Aside(func() { n, err = in.library.options.Stdin.Read(own) })
	return copy(p, own[:n]), err
}

// readFile is os.ReadFile, also for a file that has no end.
func (l *Library) readFile(name string) ([]byte, error) {
	if info, err := os.Stat(name); err != nil || info.Mode().IsRegular() {
		if err == nil {
			l.machine.Reserve(float64(info.Size()))
		}
		return os.ReadFile(name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return io.ReadAll(l.watchReader(file))
}
