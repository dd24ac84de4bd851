package script

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"warpbook/internal/atomicfile"
	"warpbook/report"
	"warpbook/report/doc"
	"warpbook/script/gpu"
)

func (c *cell) say(format string, args ...any) { c.console.Show(doc.Doc{doc.Say(format, args...)}) }

func (c *cell) device(p part) error {
	name, missing := p.file()
	if missing != nil {
		c.console.Show(report.Device(c.session.Device()))
		return nil
	}
	c.session.UseDevice(name)
	d := c.session.Device()
	c.say("Kernels are now built for the %s: %s, compute capability %s, %d SMs.", d.Title, d.Generation, d.Capability, d.SMs)
	return nil
}

func (c *cell) devices(p part) error {
	if err := p.parse(&struct{}{}); err != nil {
		return err
	}
	c.session.Show(c.session.Devices())
	return nil
}

func (c *cell) check(p part) error {
	var args struct {
		Checks string  `arg:"" optional:"" enum:"all,bounds," default:""`
		Timing *string `enum:"on,off"`
		Sample *string `enum:"on,off"`
	}
	if err := p.parse(&args); err != nil {
		return err
	}
	settings := c.session.Settings()
	if args.Checks != "" {
		settings.BoundsOnly = args.Checks == "bounds"
	}
	if args.Timing != nil {
		settings.NoTiming = *args.Timing == "off"
	}
	if args.Sample != nil {
		settings.Sample = *args.Sample == "on"
	}
	c.say("Launches are checked for %s. The timing model is %s. %s",
		map[bool]string{false: "bounds, races, barriers and unset values", true: "bounds only"}[settings.BoundsOnly],
		map[bool]string{false: "on", true: "off"}[settings.NoTiming],
		map[bool]string{false: "Every block runs.", true: "Only a sample of the blocks runs, so outputs are left unset."}[settings.Sample])
	return nil
}

func (c *cell) who(p part) error {
	if err := p.parse(&struct{}{}); err != nil {
		return err
	}
	var rows [][]string
	for _, name := range c.session.KernelNames() {
		rows = append(rows, []string{name, "kernel", c.session.Signature(name)})
	}
	variables := c.variables()
	for _, d := range c.goCells.Definitions() {
		if m := gpu.AsMemory(variables[d.Name]); m != nil {
			d.Kind, d.Type = "buffer", m.String()
		}
		rows = append(rows, []string{d.Name, d.Kind, d.Type})
	}
	if len(rows) == 0 {
		c.say("Nothing is defined yet.")
		return nil
	}
	c.console.Show(doc.Doc{doc.NewTable([]string{"name", "kind", "what"}, rows)})
	return nil
}

func (c *cell) reset(p part) error {
	var args struct {
		Force bool `short:"f"` // IPython's, which asks otherwise
	}
	if err := p.parse(&args); err != nil {
		return err
	}
	err := c.Close()
	c.start()
	c.session.Attach(c.ctx, c.console)
	debug.FreeOSMemory()
	return err
}

func (c *cell) save(p part) error {
	path, err := p.file()
	if err != nil {
		return err
	}
	variables := c.variables()
	if err := atomicfile.Write(path, func(w io.Writer) error { return c.session.Save(w, variables) }); err != nil {
		return err
	}
	c.say("Saved %s to %s.", c.inventory(variables), path)
	return nil
}

func (c *cell) inventory(variables map[string]any) string {
	return strings.Join(slices.Concat([]string{"the device " + c.session.Device().Name}, c.session.KernelNames(), slices.Sorted(maps.Keys(variables))), ", ")
}

func (c *cell) readSaved(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot load %s: it is not a file", path)
	}
	// The file, its decoded form and the buffers are all held at once.
	if err := c.options.Settings.Quota().Admit(3 * info.Size()); err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", path, err)
	}
	return os.ReadFile(path)
}

func (c *cell) load(p part) error {
	path, err := p.file()
	if err != nil {
		return err
	}
	data, err := c.readSaved(path)
	if err != nil {
		return err
	}
	variables, err := c.session.Load(data)
	if err != nil {
		return fmt.Errorf("cannot load %s: %w", path, err)
	}
	var declarations strings.Builder
	fmt.Fprintf(&declarations, "import _gpu %q\n", gpu.Path) // a variable may be called gpu
	for name, value := range variables {
		if m := gpu.AsMemory(value); m != nil {
			fmt.Fprintf(&declarations, "var %s _gpu.Buffer[%s]\n", name, strings.ReplaceAll(m.Element(), "gpu.", "_gpu."))
		} else {
			fmt.Fprintf(&declarations, "var %s *_gpu.SweepResult\n", name)
		}
	}
	if _, err := c.goCells.Run(c.ctx, path, declarations.String()); err != nil {
		return err
	}
	for name, variable := range c.goCells.Variables() {
		if m := gpu.AsMemory(variables[name]); m != nil {
			m.SetName(name)
			variable.Field(0).Set(reflect.ValueOf(m))
		} else if variables[name] != nil {
			variable.Set(reflect.ValueOf(variables[name]))
		}
	}
	c.say("Loaded %s: the notebook now has %s.", path, c.inventory(c.variables()))
	return nil
}
