package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"warpbook/engine"
	"warpbook/engine/profile"
	"warpbook/engine/source"
	"warpbook/report"
	"warpbook/report/doc"
	"warpbook/script/gpu"
)

func (c *cell) kernel(p part) error {
	flags, err := words(p.arguments)
	if err != nil {
		return p.misuse(err.Error())
	}
	src := gpu.Source{Files: []*source.File{source.NewFile(c.file.Name, p.padded())}, Flags: flags, OpenCL: p.magic == "%%opencl"}
	if c.id != "" && strings.Count(c.file.Text, p.magic) == 1 {
		src.ID = c.id
	}
	var run execution
	if !src.OpenCL && gpu.HasMain(p.body) {
		src.Scope = gpu.Program
		if i := slices.Index(flags, "--"); i >= 0 {
			src.Flags, run.args = flags[:i], flags[i+1:]
		}
	}
	m := c.session.Define(src)
	if view := m.View(); view.String() != "" {
		c.session.Show(view)
	}
	for _, t := range m.Templates() {
		if src.Scope != gpu.Program {
			c.console.Show(doc.Doc{doc.Aside("%s<%s> is a template: it is built when launched, or named with its arguments.", t.Name, strings.Join(t.Params, ", "))})
		}
	}
	if src.Scope != gpu.Program {
		return nil
	}
	return c.execute(m, run)
}

// An execution says how to run a whole program.
type execution struct {
	name          string // of the program, if it has one
	args          []string
	profile, time bool
	streams       engine.Process // overrides the console's, where set
}

// execute runs a program. A failing status or a finding is shown, and is no
// error: the cell did what it was asked.
func (c *cell) execute(m *gpu.Module, run execution) error {
	_, err := c.exitStatus(m, run)
	return err
}

func (c *cell) exitStatus(m *gpu.Module, run execution) (int, error) {
	process := run.streams
	process.Args, process.Stderr = append([]string{cmp.Or(run.name, "./a.out")}, run.args...), c.console.Stderr()
	if process.Stdin == nil {
		process.Stdin = c.console
	}
	if process.Stdout == nil {
		process.Stdout = c.console.Stdout()
	}
	var tally report.Tally
	var microseconds float64
	process.Launched = func(l *profile.Launch) {
		if l.Model != nil {
			microseconds += l.Model.WarmMicroseconds
		}
		if run.profile {
			tally.Add(l)
		}
	}
	started := time.Now()
	outcome, err := c.session.Execute(m, process)
	if c.options.Finished != nil {
		c.options.Finished(outcome)
	}
	after := report.Findings(outcome.Findings)
	if err == nil && outcome.ExitStatus != 0 {
		after = append(after, doc.Line{doc.Bad.Of(fmt.Sprint("The program exited with status ", outcome.ExitStatus, "."))})
	}
	after = append(after, tally.Doc()...)
	if run.time {
		after = append(after, doc.Say("Its kernels took %.4g µs, modelled. Emulating the program took %v.", microseconds, time.Since(started).Round(time.Millisecond)))
	}
	if len(after) > 0 {
		c.console.Show(after)
	}
	return outcome.ExitStatus, err
}
