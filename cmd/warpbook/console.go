package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"warpbook/jupyter"
)

// console is a jupyter.Output that prints plain text. Text cannot be taken
// back, so a display that may yet be updated is held until it has settled.
type console struct {
	mu       sync.Mutex
	held     []heldDisplay
	stdin    *bufio.Reader
	displays io.Writer
}

type heldDisplay struct{ id, text string }

func newConsole(ctx context.Context, displays io.Writer) *console {
	return &console{stdin: bufio.NewReader(standardInput(ctx)), displays: displays}
}

func (*console) Stdout() io.Writer { return os.Stdout }
func (*console) Stderr() io.Writer { return os.Stderr }

func (c *console) Result(data jupyter.Data) { c.Display(data) }

func (c *console) Display(data jupyter.Data) {
	c.flush()
	c.printLines(data.Text)
}

func (c *console) UpdateDisplay(id string, data jupyter.Data) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held = slices.DeleteFunc(c.held, func(d heldDisplay) bool { return d.id == id })
	c.held = append(c.held, heldDisplay{id, data.Text})
}

func (c *console) Input(context.Context) (string, error) {
	line, err := c.stdin.ReadString('\n')
	if line == "" {
		return "", err
	}
	return strings.TrimRight(line, "\r\n"), nil
}

func (c *console) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, d := range c.held {
		c.printLines(d.text)
	}
	c.held = nil
}

func (c *console) printLines(text string) {
	if text != "" {
		fmt.Fprintln(c.displays, strings.TrimSuffix(text, "\n"))
	}
}
