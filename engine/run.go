package engine

import (
	"context"
	"errors"
	"io"

	"warpbook/engine/diag"
	"warpbook/engine/profile"
)

// Process is what a whole program runs with.
type Process struct {
	// Args starts with the program's name.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Launched, if set, is called after each launch.
	Launched func(*profile.Launch)
}

// Outcome is how a whole program ended.
type Outcome struct {
	// ExitStatus is the program's own, or that of the signal it would have died of.
	ExitStatus int
	// Findings holds those of the host code and of every launch.
	Findings []*diag.Finding
}

// Run runs a program's main, in memory of its own. The error wraps ctx's if it
// was interrupted; the Outcome then still holds the findings so far.
func Run(ctx context.Context, p *Program, settings Settings, process Process) (Outcome, error) {
	return Outcome{}, errors.New("host code is not linked yet")
}
