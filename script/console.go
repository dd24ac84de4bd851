package script

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"warpbook/jupyter"
	"warpbook/report/doc"
)

// A console leads to the output of the newest cell, so that code which outlives
// its own cell is still heard. It is a gpu.Console, and standard input.
type console struct {
	mu     sync.Mutex
	ctx    context.Context
	out    jupyter.Output
	unread string
}

func (c *console) attach(ctx context.Context, out jupyter.Output) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ctx, c.out, c.unread = ctx, out, ""
}

func (c *console) output() jupyter.Output {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.out
}

type writerFunc func(p []byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func (c *console) Stdout() io.Writer {
	return writerFunc(func(p []byte) (int, error) { return c.output().Stdout().Write(p) })
}

func (c *console) Stderr() io.Writer {
	return writerFunc(func(p []byte) (int, error) { return c.output().Stderr().Write(p) })
}

func bundle(d doc.Doc) jupyter.Data {
	return jupyter.Data{Text: strings.TrimSuffix(d.Text(), "\n"), HTML: d.HTML()}
}

func (c *console) Show(d doc.Doc) { c.output().Display(bundle(d)) }

func (c *console) Update(id string, d doc.Doc, _ bool) { c.output().UpdateDisplay(id, bundle(d)) }

// Read asks the user for a line when the last one is used up.
func (c *console) Read(p []byte) (int, error) {
	c.mu.Lock()
	ctx, out, line := c.ctx, c.out, c.unread
	c.mu.Unlock()
	if line == "" {
		typed, err := out.Input(ctx)
		if errors.Is(err, jupyter.ErrNoInput) {
			err = io.EOF
		}
		if err != nil {
			return 0, err
		}
		line = typed + "\n"
	}
	n := copy(p, line)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unread = line[n:]
	return n, nil
}
