package nbformat

import (
	"context"
	"fmt"
	"io"
	"strings"

	"warpbook/jupyter"
)

// Cell tags that Jupyter's own tools obey too.
const (
	tagMayFail = "raises-exception"
	tagSkip    = "skip-execution"
)

// MayFail reports whether the cell is meant to show a failure.
func (c *Cell) MayFail() bool { return c.HasTag(tagMayFail) }

// A CellError is the failure that stopped a run.
type CellError struct {
	Count   int // the n of the cell's In[n]
	Failure *jupyter.Error
}

func (e *CellError) Error() string { return fmt.Sprintf("In[%d]: %v", e.Count, e.Failure) }
func (e *CellError) Unwrap() error { return e.Failure }

// Run executes the code cells in order, and replaces their outputs. It leaves
// out cells tagged skip-execution, and stops with a *CellError at the first
// failure in a cell that is not tagged raises-exception; later cells are then
// left without output. Unless echo is nil, it also receives all output as it
// comes, failures excepted, and answers requests for input.
func (n *Notebook) Run(ctx context.Context, handler jupyter.Handler, echo jupyter.Output) error {
	var runnable []*Cell
	for _, cell := range n.Cells {
		if cell.Type == Code && !cell.HasTag(tagSkip) {
			cell.Count, cell.Outputs = 0, nil
			if strings.TrimSpace(cell.Source) != "" {
				runnable = append(runnable, cell)
			}
		}
	}
	record := &recording{displays: map[string]*jupyter.Data{}}
	defer record.save()
	for i, cell := range runnable {
		if err := ctx.Err(); err != nil {
			return err
		}
		cell.Count = i + 1
		recorder := record.start(cell)
		failure := jupyter.Guard(recorder, func(out jupyter.Output) error {
			if echo != nil {
				out = tee{out, echo}
			}
			return handler.Execute(ctx, jupyter.Cell{Code: cell.Source, Count: cell.Count, ID: cell.ID}, out)
		})
		if failure == nil {
			continue
		}
		recorder.add(&item{kind: Failure, failure: failure})
		if !cell.MayFail() || ctx.Err() != nil {
			return &CellError{Count: cell.Count, Failure: failure}
		}
	}
	return nil
}

// A tee shows everything in two places.
type tee struct{ record, echo jupyter.Output }

func (t tee) Stdout() io.Writer { return io.MultiWriter(t.record.Stdout(), t.echo.Stdout()) }
func (t tee) Stderr() io.Writer { return io.MultiWriter(t.record.Stderr(), t.echo.Stderr()) }

func (t tee) Display(data jupyter.Data) {
	t.record.Display(data)
	t.echo.Display(data)
}

func (t tee) UpdateDisplay(id string, data jupyter.Data) {
	t.record.UpdateDisplay(id, data)
	t.echo.UpdateDisplay(id, data)
}

func (t tee) Result(data jupyter.Data) {
	t.record.Result(data)
	t.echo.Result(data)
}

func (t tee) Input(ctx context.Context) (string, error) { return t.echo.Input(ctx) }
