package nbformat

import (
	"context"
	"io"
	"slices"
	"sync"

	"warpbook/jupyter"
)

// A recording collects the output of a run. It is kept apart from the notebook
// until the run ends, since a cell's goroutines may go on writing for ever.
type recording struct {
	mu       sync.Mutex
	cells    []*recorder
	displays map[string]*jupyter.Data // shared by all items with that id
}

// A recorder is the jupyter.Output of one cell.
type recorder struct {
	*recording
	cell  *Cell
	items []*item
}

// An item is an Output that may still change.
type item struct {
	kind    string
	stream  string
	text    []byte
	data    *jupyter.Data
	failure *jupyter.Error
}

func (r *recording) start(cell *Cell) *recorder {
	r.cells = append(r.cells, &recorder{recording: r, cell: cell})
	return r.cells[len(r.cells)-1]
}

func (r *recording) save() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, recorded := range r.cells {
		for _, it := range recorded.items {
			output := &Output{Type: it.kind, Name: it.stream, Data: jupyter.Data{Text: string(it.text)}, Error: it.failure}
			if it.data != nil {
				output.Data = *it.data
			}
			recorded.cell.Outputs = append(recorded.cell.Outputs, output)
		}
	}
}

type streamRecorder struct {
	cell *recorder
	name string
}

func (s streamRecorder) Write(p []byte) (int, error) {
	if len(p) > 0 {
		s.cell.add(&item{kind: Stream, stream: s.name, text: slices.Clone(p)})
	}
	return len(p), nil
}

func (r *recorder) Stdout() io.Writer         { return streamRecorder{r, "stdout"} }
func (r *recorder) Stderr() io.Writer         { return streamRecorder{r, "stderr"} }
func (r *recorder) Display(data jupyter.Data) { r.add(&item{kind: Display, data: &data}) }
func (r *recorder) Result(data jupyter.Data)  { r.add(&item{kind: Result, data: &data}) }

func (r *recorder) UpdateDisplay(id string, data jupyter.Data) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.displays[id] == nil {
		r.displays[id] = new(jupyter.Data)
	}
	shared := r.displays[id]
	*shared = data
	if !slices.ContainsFunc(r.items, func(it *item) bool { return it.data == shared }) {
		r.append(&item{kind: Display, data: shared})
	}
}

func (*recorder) Input(context.Context) (string, error) { return "", jupyter.ErrNoInput }

func (r *recorder) add(it *item) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.append(it)
}

// append adds an item, or its text to the stream before it. The caller holds r.mu.
func (r *recorder) append(it *item) {
	if last := len(r.items) - 1; it.kind == Stream && last >= 0 && r.items[last].stream == it.stream {
		r.items[last].text = append(r.items[last].text, it.text...)
		return
	}
	r.items = append(r.items, it)
}
