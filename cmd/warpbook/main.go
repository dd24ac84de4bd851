// Warpbook is a Jupyter kernel and a command-line tool that compiles CUDA C++,
// runs it on an emulated GPU and explains the result.
//
// Run `warpbook --help` for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/report"
	"warpbook/report/doc"
)

// version is set when a release is built.
var version = "dev"

// commands returns the grammar of the command that has a name, or else of all:
// describing each takes kong a noticeable part of a short run.
func commands(name string) []kong.Option {
	var all []kong.Option
	for _, c := range []struct {
		name    string
		command any
		help    string
	}{
		{"run", &runCommand{}, "Run a CUDA program, a notebook or a Go script."},
		{"compile", &compileCommand{}, "Compile CUDA or OpenCL, and show the kernels' resources or code."},
		{"devices", &devicesCommand{}, "List the GPUs, or describe one."},
		{"lab", &labCommand{}, "Open the course in JupyterLab."},
		{"course", &courseCommand{}, "Copy the course's notebooks to a folder."},
		{"install", &installCommand{}, "Register the Jupyter kernel."},
		{"uninstall", &uninstallCommand{}, "Remove the Jupyter kernel."},
		{"kernel", &kernelCommand{}, "Serve as the Jupyter kernel. Jupyter runs this."},
		{"tool", &toolCommand{}, "Stand in for nvcc or another tool. A notebook's shell runs this."},
		{"version", &versionCommand{}, "Print the version."},
	} {
		if all = append(all, kong.DynamicCommand(c.name, c.help, "", c.command)); c.name == name {
			return all[len(all)-1:]
		}
	}
	return all
}

// invocation is what a command needs besides its own flags.
type invocation struct {
	// options holds nvcc's options, whose forms kong cannot parse.
	options engine.Options
	// programArgs is what follows "--".
	programArgs []string
	record      *record
}

// exitStatus is the error of a command that has already said all it has to.
type exitStatus int

const (
	failed      exitStatus = 1
	misused     exitStatus = 2
	interrupted exitStatus = 130 // as a shell reports SIGINT
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	// The first collection waits for 72 MiB, so that a short command has none. The pages of
	// the floor are never touched, but the collector counts them, and so runs seldom afterwards too.
	usual := debug.SetGCPercent(1800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	heapFloor := make([]byte, 24<<20)
	status := execute(os.Args[1:])
	runtime.KeepAlive(heapFloor)
	os.Exit(int(status))
}

func execute(words []string) exitStatus {
	in := &invocation{record: newRecord()}
	if len(words) > 1 && words[0] == "tool" && words[1] != "--help" { // The rest is another program's command line.
		words, in.programArgs = words[:1], words[1:]
	} else if end := slices.Index(words, "--"); end >= 0 {
		words, in.programArgs = words[:end], words[end+1:]
	}
	if len(words) == 0 {
		words = []string{"--help"}
	}

	var status exitStatus
	if command, err := in.parse(words); err != nil {
		in.fail(fmt.Errorf("%w (see warpbook --help)", err))
		status = misused
	} else if err := command.Run(in); errors.Is(err, context.Canceled) {
		in.fail(errors.New(strings.TrimSuffix(err.Error(), ": "+context.Canceled.Error())))
		status = interrupted
	} else if err != nil && !errors.As(err, &status) {
		in.fail(err)
		status = failed
	}
	if err := in.record.write(jsonPath(words)); err != nil {
		in.fail(err)
		return max(status, failed)
	}
	return status
}

func (in *invocation) parse(words []string) (command *kong.Context, err error) {
	if err := checkJSONPath(jsonPath(words)); err != nil {
		return nil, err
	}
	if words[0] == "run" || words[0] == "compile" {
		if words, err = in.options.Parse(words); err != nil {
			return nil, err
		}
	}
	return kong.Must(&struct{}{}, append(commands(words[0]),
		kong.Name("warpbook"),
		kong.Description("Compile CUDA C++, run it on an emulated GPU, and see why it behaves as it does."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)...).Parse(words)
}

func (in *invocation) fail(err error) {
	show(os.Stderr, report.Error(err))
	in.record.failed(err.Error())
}

// show writes a view as text. As with fmt.Print, a closed terminal is no error of the command's.
func show(w io.Writer, view doc.Doc) { _, _ = io.WriteString(w, view.Text()) }

type devicesCommand struct {
	Name string `arg:"" optional:"" help:"A device's name, or the path of a .toml file."`
}

func (c *devicesCommand) Run() error {
	if c.Name == "" {
		show(os.Stdout, report.Devices(devices.Default()))
		return nil
	}
	d, err := devices.Lookup(c.Name)
	if err == nil {
		show(os.Stdout, report.Device(d))
	}
	return err
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Printf("warpbook %s (%s, %s/%s)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
