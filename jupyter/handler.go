// Package jupyter serves a Handler as a Jupyter kernel, speaking version 5.4
// of the messaging protocol. It knows nothing of what the cells mean.
//
// A request arrives on a socket that kernel.go opened, at an address from
// connection.go, unless private_linux.go turns its sender away. message.go checks
// its signature, and ledger.go that it is new. requests.go answers it, or has
// execute.go or history.go do so. What a cell shows is capped in guard.go, merged
// in output.go and slowed in pacer.go; what it asks goes through stdin.go.
package jupyter

import (
	"context"
	"errors"
	"io"
	"strings"
)

// A Handler gives cells their meaning. Its methods are called one at a time.
// Positions are byte offsets into the code, always on a character boundary.
type Handler interface {
	// Info describes the kernel. It is called once, before any other method.
	Info() Info
	// Execute runs a cell until it ends or ctx is cancelled by an interrupt.
	// An *Error is shown as it stands, and any other error by its text.
	Execute(ctx context.Context, cell Cell, out Output) error
	// Complete lists what could be typed at the cursor.
	Complete(code string, cursor int) Completion
	// Inspect documents what is at the cursor, or returns the zero Data.
	Inspect(code string, cursor int) Data
	// IsComplete tells a console whether to run code or ask for another line.
	IsComplete(code string) bool
}

// A Cell is one request to run code.
type Cell struct {
	Code string
	// Count is the n of In[n]. It does not advance for a cell that is kept out
	// of the history, so it can repeat.
	Count int
	// ID names the notebook cell, and stays the same when the cell is edited
	// and run again. It is empty when the client sends none.
	ID string
}

// Output receives what a cell shows. It is safe for concurrent use, keeps the
// order of calls, and may be used by goroutines that outlive the cell.
type Output interface {
	Stdout() io.Writer
	Stderr() io.Writer
	// Display shows data.
	Display(data Data)
	// UpdateDisplay shows data under id, replacing what any cell showed under
	// that id before. A cell's first call with an id creates a display in it.
	UpdateDisplay(id string, data Data)
	// Result shows the value of the cell, as Out[n].
	Result(data Data)
	// Input asks the user for a line, and returns it without its newline.
	// It returns ErrNoInput when there is nobody to ask, and io.EOF when the
	// user ends the input.
	Input(ctx context.Context) (string, error)
}

// ErrNoInput reports that the client cannot answer a request for input.
var ErrNoInput = errors.New("this client cannot supply input")

// Data is one value in two forms, of which a client shows the richer that
// it can. It marshals as a MIME bundle. Text should always be set.
type Data struct {
	Text string `json:"text/plain"`
	HTML string `json:"text/html,omitempty"`
}

// Info describes a kernel and its language.
type Info struct {
	Name     string
	Version  string
	Banner   string
	Language Language
}

// Language tells clients how to highlight and export cells.
type Language struct {
	Name           string `json:"name"`
	Version        string `json:"version"`
	MIMEType       string `json:"mimetype"`
	FileExtension  string `json:"file_extension"`
	PygmentsLexer  string `json:"pygments_lexer,omitempty"`
	CodeMirrorMode string `json:"codemirror_mode,omitempty"`
}

// A Completion offers Matches, each a replacement for code[Start:End].
type Completion struct {
	Matches    []string
	Start, End int
}

// An Error is the failure of a cell.
type Error struct {
	Name  string `json:"ename"`
	Value string `json:"evalue"`
	// Traceback holds the lines that the user sees, which may use ANSI colours.
	// Clients show nothing else, so it defaults to the name and the value.
	Traceback []string `json:"traceback"`
}

func (e *Error) Error() string { return e.Name + ": " + e.Value }

// AsError gives the form in which a cell's non-nil error is shown.
func AsError(err error) *Error {
	shown := Error{Name: "Error", Value: err.Error()}
	if given, ok := errors.AsType[*Error](err); ok {
		shown = *given
	} else if errors.Is(err, context.Canceled) {
		shown.Name = "Interrupted"
	}
	if len(shown.Traceback) == 0 {
		shown.Traceback = strings.Split(shown.Error(), "\n")
	}
	return &shown
}
