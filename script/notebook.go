// Package script holds the state of a notebook, and gives its cells their
// meaning: Go by default, with magics for CUDA and OpenCL.
//
// split.go divides a cell into parts. notebook.go gives Go to package gocell,
// and a magic to its entry in the table in magic.go, which leads to kernel.go,
// launch.go, views.go, state.go or colab.go; most of those call package gpu.
// shell.go runs commands, with the stand-ins for CUDA's tools in toolkit.go,
// nvcc.go and artifact.go. failure.go and advice.go explain what went wrong,
// and help.go and complete.go answer questions.
package script

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/engine/source"
	"warpbook/jupyter"
	"warpbook/script/gocell"
	"warpbook/script/gpu"
)

// Options configure a Notebook.
type Options struct {
	Version string
	// Executable is the program whose tool command calls RunTool.
	Executable string
	// Build holds the first device, and flags for every build.
	Build    engine.Options
	Settings engine.Settings
	// Launched, if set, is called after every launch.
	Launched func(*profile.Launch)
	// Built, if set, is called when a cell has been compiled. The Program is nil if that failed.
	Built func(*engine.Program, diag.List)
	// Finished, if set, is called when a whole program has run.
	Finished func(engine.Outcome)
}

// A Notebook is a jupyter.Handler.
type Notebook struct {
	options Options
	console *console
	state
}

// state is everything that %reset forgets.
type state struct {
	session *gpu.Session
	goCells *gocell.Interpreter
	// goText holds the latest cells that declare functions, to quote them in a trace.
	goText []*source.File
	// programs holds the latest builds of what !nvcc has written.
	programs map[programKey]*gpu.Module
	// scratchDir holds the temporary files, once there are any.
	scratchDir string
}

// New returns an empty notebook.
func New(options Options) *Notebook {
	n := &Notebook{options: options, console: &console{}}
	n.start()
	return n
}

func (n *Notebook) start() {
	session := gpu.NewSession(gpu.Config{Build: n.options.Build, Settings: n.options.Settings, Launched: n.options.Launched, Built: n.options.Built})
	quota := n.options.Settings.Quota()
	n.state = state{
		session: session,
		goCells: gocell.New(gocell.Options{
			Stdin: n.console, Stdout: n.console.Stdout(), Stderr: n.console.Stderr(),
			Packages:    []gocell.Package{session.Package()},
			Show:        func(view any) { session.Show(view) },
			ShowType:    reflect.TypeFor[gpu.View](),
			MemoryBytes: int64(quota),
			Admit:       quota.Admit,
		}),
		programs: map[programKey]*gpu.Module{},
	}
}

// Close stops the notebook's goroutines and removes its temporary files.
func (n *Notebook) Close() error {
	n.goCells.Close()
	return os.RemoveAll(n.scratchDir)
}

// scratch returns a temporary folder of the notebook's, which it makes if need be.
func (n *Notebook) scratch(name ...string) (dir string, err error) {
	if n.scratchDir == "" {
		if n.scratchDir, err = os.MkdirTemp("", "warpbook-"); err != nil {
			return "", err
		}
	}
	dir = filepath.Join(n.scratchDir, filepath.Join(name...))
	return dir, os.MkdirAll(dir, 0o700)
}

// Info describes the kernel.
func (n *Notebook) Info() jupyter.Info {
	return jupyter.Info{
		Name:    "warpbook",
		Version: n.options.Version,
		Banner:  "warpbook: CUDA C++ on an emulated GPU, driven from Go. Start with %help.",
		Language: jupyter.Language{
			Name: "go", Version: strings.TrimPrefix(runtime.Version(), "go"), MIMEType: "text/x-go", FileExtension: ".go",
			// nbconvert has one lexer for all cells. CUDA's reads Go well enough, while Go's rejects # and ?.
			PygmentsLexer: "cuda", CodeMirrorMode: "go",
		},
	}
}

// A cell is one run of some code.
type cell struct {
	*Notebook
	ctx  context.Context
	out  jupyter.Output
	file *source.File
	id   string
}

func (n *Notebook) newCell(ctx context.Context, name, code string, out jupyter.Output) *cell {
	n.console.attach(ctx, out)
	n.session.Attach(ctx, n.console)
	return &cell{Notebook: n, ctx: ctx, out: out, file: source.NewFile(name, strings.TrimPrefix(code, "\ufeff"))}
}

// Execute runs a cell.
func (n *Notebook) Execute(ctx context.Context, request jupyter.Cell, out jupyter.Output) error {
	ctx, stop := n.options.Settings.Quota().Watch(ctx)
	defer stop()
	c := n.newCell(ctx, fmt.Sprintf("In[%d]", request.Count), request.Code, out)
	c.id = request.ID
	return c.explain(c.run())
}

// Exit is the error of a script that called os.Exit.
type Exit = gocell.Exit

// RunScript runs a file of Go: a main package, or text like a cell's. The error
// is an Exit or a *jupyter.Error.
func (n *Notebook) RunScript(ctx context.Context, filename, code string, out jupyter.Output) error {
	ctx, stop := n.options.Settings.Quota().Watch(ctx)
	defer stop()
	c := n.newCell(ctx, filename, code, out)
	err := c.run()
	if exit, ok := errors.AsType[Exit](err); ok {
		return exit
	}
	return c.explain(err)
}

func (c *cell) run() error {
	if len(c.file.Text) > source.MaxFileBytes {
		return fmt.Errorf("the cell is larger than %d MiB", source.MaxFileBytes>>20)
	}
	parts := split(c.file.Text)
	for i, p := range parts {
		var err error
		if failure := gpu.Try(func() { err = c.runPart(p, i == len(parts)-1) }); failure != nil {
			return failure
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *cell) runPart(p part, last bool) error {
	switch p.magic {
	case "":
		return c.runGo(p.padded(), last)
	case "!":
		return c.shell(p.arguments)
	default:
		return c.runMagic(p)
	}
}

// runGo runs Go, and shows its values: the last one as the cell's result, if
// nothing follows.
func (c *cell) runGo(code string, last bool) error {
	if strings.Contains(code, "func") {
		const maxQuotable = 500
		c.goText = append(c.goText[max(0, len(c.goText)-maxQuotable):], c.file)
	}
	sweep := c.session.LastSweep()
	values, err := c.goCells.Run(c.ctx, c.file.Name, code)
	if _, ran := errors.AsType[*gocell.Panic](err); err != nil && !ran {
		return err
	}
	for name, value := range c.variables() {
		if m := gpu.AsMemory(value); m != nil {
			m.SetName(name)
		}
	}
	for i, value := range values {
		if result, ok := value.Data.(*gpu.SweepResult); ok && result != sweep && result == c.session.LastSweep() {
			continue // it has just shown itself
		}
		data := jupyter.Data{Text: value.Text}
		if d, ok := gpu.Rich(value.Data); ok {
			data = bundle(d)
		}
		if last && i == len(values)-1 {
			c.out.Result(data)
		} else {
			c.out.Display(data)
		}
	}
	return err
}

// variables returns the Go variables that hold buffers and sweep results.
func (n *Notebook) variables() map[string]any {
	found := map[string]any{}
	for name, v := range n.goCells.Variables() {
		if v.Type() == reflect.TypeFor[*gpu.SweepResult]() || v.Kind() == reflect.Struct && v.NumField() == 1 && gpu.AsMemory(v.Interface()) != nil {
			found[name] = v.Interface()
		}
	}
	return found
}
