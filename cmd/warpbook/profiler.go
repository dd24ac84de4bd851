package main

import (
	"fmt"
	"os"
	"sync"

	"warpbook/engine/profile"
	"warpbook/report"
)

// A profiler serves --profile. A cell's goroutines may launch concurrently.
type profiler struct {
	mu    sync.Mutex
	tally report.Tally
}

// launched shows a launch unless one like it has been shown.
func (p *profiler) launched(l *profile.Launch) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.tally.Add(l) {
		show(os.Stderr, report.Profile(l))
		fmt.Fprintln(os.Stderr)
	}
}

func (p *profiler) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	show(os.Stderr, p.tally.Doc())
}
