package jupyter

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"
)

const (
	mergeDelay = 30 * time.Millisecond // how long output waits for more of its kind
	chunkBytes = 16 << 10              // the most text in one message
)

// A cellOutput publishes what one cell shows. It holds back the latest text or
// display update for a moment, since what follows often extends or replaces it.
type cellOutput struct {
	kernel      *kernel
	request     request
	count       int
	silent      bool
	allowStdin  bool
	ended       <-chan struct{} // closed when the cell ends, for whatever reason
	interrupted <-chan struct{}

	mu         sync.Mutex
	stream     string // the name of the stream that text belongs to
	text       []byte
	updateID   string
	update     object
	flushing   bool // a timer is set
	displayIDs map[string]bool
	result     string
}

type streamWriter struct {
	out  *cellOutput
	name string
}

func (o *cellOutput) Stdout() io.Writer { return streamWriter{o, "stdout"} }
func (o *cellOutput) Stderr() io.Writer { return streamWriter{o, "stderr"} }

func (w streamWriter) Write(p []byte) (int, error) {
	o := w.out
	o.mu.Lock()
	defer o.mu.Unlock()
	for chunk := range slices.Chunk(p, chunkBytes) {
		if o.stream != w.name {
			o.flush()
			o.stream = w.name
		}
		if len(o.text)+len(chunk) > chunkBytes {
			o.sendText(len(wholeRunes(o.text)))
		}
		o.text = append(o.text, chunk...)
		o.flushSoon()
	}
	return len(p), nil
}

func (o *cellOutput) Display(data Data) {
	o.show("display_data", object{"data": data, "metadata": object{}, "transient": object{}})
}

func (o *cellOutput) UpdateDisplay(id string, data Data) {
	content := object{"data": data, "metadata": object{}, "transient": object{"display_id": id}}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.updateID != id {
		o.flush()
	}
	if o.displayIDs[id] {
		o.updateID, o.update = id, content
		o.flushSoon()
		return
	}
	if o.displayIDs == nil {
		o.displayIDs = map[string]bool{}
	}
	o.displayIDs[id] = true
	o.send("display_data", content)
}

func (o *cellOutput) Result(data Data) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.result = data.Text
	o.send("execute_result", object{"execution_count": o.count, "data": data, "metadata": object{}})
}

func (o *cellOutput) Input(ctx context.Context) (string, error) {
	if !o.allowStdin {
		return "", ErrNoInput
	}
	o.mu.Lock()
	o.flush()
	o.mu.Unlock()
	return o.kernel.prompter.ask(ctx, question{request: o.request, ended: o.ended})
}

// show publishes a message after everything that is held back.
func (o *cellOutput) show(kind string, content object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.send(kind, content)
}

// finish publishes what is held back, and returns the text of the cell's result.
func (o *cellOutput) finish() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	return o.result
}

// The remaining methods are called with o.mu held.

func (o *cellOutput) flush() {
	o.sendText(len(o.text))
	o.sendUpdate()
	o.stream = ""
}

func (o *cellOutput) flushSoon() {
	if o.flushing {
		return
	}
	o.flushing = true
	time.AfterFunc(mergeDelay, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.flushing = false
		o.sendText(len(wholeRunes(o.text)))
		o.sendUpdate()
	})
}

func (o *cellOutput) sendText(bytes int) {
	if bytes > 0 {
		o.send("stream", object{"name": o.stream, "text": string(o.text[:bytes])})
		o.text = slices.Delete(o.text, 0, bytes)
	}
}

func (o *cellOutput) sendUpdate() {
	if o.update != nil {
		o.send("update_display_data", o.update)
		o.updateID, o.update = "", nil
	}
}

func (o *cellOutput) send(kind string, content object) {
	if o.silent {
		return
	}
	frames := o.kernel.broadcast(o.request.message, kind, content)
	if wait := o.kernel.pacer.charge(time.Now(), cost(kind, frames)); wait > 0 {
		select {
		case <-time.After(wait):
		case <-o.interrupted:
			if kind == "stream" { // Sent now, it could make the server discard the error that follows.
				return
			}
		}
	}
	o.kernel.iopub.Publish(frames)
}
