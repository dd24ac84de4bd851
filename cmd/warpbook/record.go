package main

import (
	"bytes"
	"fmt"
	"os"
	"sync"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/engine/source"
	"warpbook/report"
)

// A record gathers the JSON report, and what decides the exit status. A cell's
// goroutines may add to it concurrently.
type record struct {
	mu   sync.Mutex
	json *report.JSON
	// known lets each bug be listed once, however many launches meet it.
	known    map[findingKey]bool
	expected bool // the running cell shows a bug on purpose
	faulty   bool
}

type findingKey struct {
	kind      diag.Kind
	at, other source.Pos
	kernel    string
}

func newRecord() *record { return &record{json: report.NewJSON(), known: map[findingKey]bool{}} }

func (r *record) expectFaults(expected bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expected = expected
}

func (r *record) built(program *engine.Program, diagnostics diag.List) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.json.AddDiagnostics(diagnostics...)
	if program != nil {
		for _, k := range program.Kernels {
			r.json.AddKernel(k.Kernel)
		}
	}
}

func (r *record) launched(l *profile.Launch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.json.AddLaunch(l)
}

func (r *record) found(findings []*diag.Finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range findings {
		r.faulty = r.faulty || !r.expected
		if key := (findingKey{f.Kind, f.Pos, f.Other, f.Kernel}); !r.known[key] {
			r.known[key] = true
			r.json.AddFindings(f)
		}
	}
}

// finished takes the end of a program that a cell ran.
func (r *record) finished(outcome engine.Outcome) {
	r.found(outcome.Findings)
	if outcome.ExitStatus != 0 {
		r.failed(fmt.Sprint("a program exited with status ", outcome.ExitStatus))
	}
}

func (r *record) failed(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.faulty = r.faulty || !r.expected
	r.json.AddDiagnostics(&diag.Diagnostic{Severity: diag.Error, Kind: diag.Invalid, Message: message})
}

// statusAfter keeps a program's own status, except that a fault spoils success.
func (r *record) statusAfter(own int) exitStatus {
	r.mu.Lock()
	defer r.mu.Unlock()
	if own == 0 && r.faulty {
		return failed
	}
	return exitStatus(own)
}

func (r *record) write(path string) error {
	if path == "" || checkJSONPath(path) != nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var text bytes.Buffer
	if err := r.json.Write(&text); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}
