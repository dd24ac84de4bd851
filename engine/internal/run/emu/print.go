package emu

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/cformat"
	"warpbook/engine/internal/run/memory"
)

// printf returns, as CUDA's does, how many arguments the format took.
func (w *Worker) printf(lane int, format, slots uint64) uint64 {
	if format == 0 {
		return ir.I32.Mask()
	}
	args := &laneReader{w: w, lane: lane, next: slots}
	w.text = cformat.Append(w.text[:0], args.String(format, -1), args)
	if w.strand.state == ready {
		w.print(w.text)
	}
	w.wrote = true
	w.burn(len(w.text))
	return args.taken
}

// laneReader reads one lane's memory for the machine's own use, which is not counted.
type laneReader struct {
	w    *Worker
	lane int
	// next is the address of the next argument, and taken counts those before it.
	next, taken uint64
}

func (r *laneReader) read(address uint64, size int64) uint64 {
	w := r.w
	var t target
	if !w.resolve(&t, memory.Access{Side: memory.DeviceSide, Address: address, Bytes: size}, r.lane) {
		return 0
	}
	offset := int64(address - t.base)
	value := t.get(r.lane, offset, size)
	if mark := w.markOf(&t, r.lane, offset, min(size, wordBytes), value); mark.bits != 0 {
		w.reportUnset(&mark, r.lane)
	}
	return value
}

func (r *laneReader) Next(bytes int) uint64 {
	at := uint64(ir.AlignUp(int64(r.next), int64(bytes)))
	r.next, r.taken = at+uint64(bytes), r.taken+1
	return r.read(at, int64(bytes))
}

func (r *laneReader) String(address uint64, limit int) string {
	if text, finding := r.w.Space.String(memory.DeviceSide, address, limit); finding == nil && strings.IndexByte(text, memory.Pattern) < 0 {
		return text
	}
	// It is in shared or local memory, or something is wrong with it.
	var text []byte
	for ; len(text) != limit; address++ {
		c := byte(r.read(address, 1))
		if c == 0 {
			break
		}
		text = append(text, c)
	}
	return string(text)
}

// maxOutputBytes bounds what one launch prints. A board's buffer holds far less.
const maxOutputBytes = 32 << 20

func (w *Worker) print(text []byte) {
	if w.outputBytes.Add(int64(len(text))) > maxOutputBytes {
		return
	}
	if n := len(w.output); n == 0 || w.output[n-1].block != w.Index {
		w.output = append(w.output, printed{block: w.Index})
	}
	last := &w.output[len(w.output)-1]
	last.text = append(last.text, text...)
}

func (l *Launch) writeOutput(stdout io.Writer) {
	slices.SortStableFunc(l.output, func(a, b printed) int { return cmp.Compare(a.block, b.block) })
	text := make([]byte, 0, min(l.outputBytes.Load(), maxOutputBytes))
	for _, p := range l.output {
		if p.block <= l.lastBlock.Load() {
			text = append(text, p.text...)
		}
	}
	if len(text) > 0 {
		_, _ = stdout.Write(text) // A kernel cannot tell that its output was lost.
	}
	if l.outputBytes.Load() > maxOutputBytes {
		fmt.Fprintf(stdout, "\n[the kernel printed more than %d MiB, and the rest was dropped]\n", maxOutputBytes>>20)
	}
}
