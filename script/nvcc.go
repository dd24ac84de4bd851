package script

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"warpbook/engine"
	"warpbook/engine/source"
	"warpbook/report"
	"warpbook/script/gpu"
)

// An nvccCommand is a command line of nvcc's, with its inputs read.
type nvccCommand struct {
	gpu.Source
	output           string
	ptx, object, run bool
}

func (c *cell) parseNvcc(args []string) (command nvccCommand, err error) {
	command.Scope = gpu.Program
	for i := 0; i < len(args); i++ {
		absolute, _ := filepath.Abs(args[i]) // no object has the empty path
		switch arg, object := args[i], c.objects[absolute]; {
		case (arg == "-o" || arg == "--output-file") && i+1 < len(args):
			i++
			command.output = args[i]
		case arg == "-ptx" || arg == "--ptx":
			command.ptx = true
		case slices.Contains([]string{"-c", "--compile", "-dc", "-cubin", "--cubin"}, arg):
			command.object = true
		case arg == "-run" || arg == "--run":
			command.run = true
		case object.Files != nil:
			command.Files, command.Flags = append(command.Files, object.Files...), append(command.Flags, object.Flags...)
		case slices.Contains([]string{".cu", ".cpp", ".cc", ".c"}, filepath.Ext(arg)):
			text, err := source.ReadFile(arg)
			if err != nil {
				return command, err
			}
			command.Files = append(command.Files, source.NewFile(arg, string(text)))
		default:
			command.Flags = append(command.Flags, arg)
		}
	}
	if len(command.Files) == 0 {
		return command, errors.New("nvcc was given no source file")
	}
	stem, usual := strings.TrimSuffix(filepath.Base(command.Files[0].Name), filepath.Ext(command.Files[0].Name)), "a.out"
	if command.ptx {
		usual = stem + ".ptx"
	} else if command.object {
		usual = stem + ".o"
	}
	command.output, err = filepath.Abs(cmp.Or(command.output, usual))
	return command, err
}

// nvcc builds a program and remembers it under its output's name, or writes PTX.
// An object may need others to link, so it is built only with them, or to show its figures.
func (c *cell) nvcc(args []string) error {
	command, err := c.parseNvcc(args)
	if err != nil {
		return err
	}
	var options engine.Options
	if _, err := options.Parse(command.Flags); err != nil {
		return err
	}
	if command.object {
		if c.objects[command.output] = command.Source; !options.Verbose {
			return nil
		}
	}
	delete(c.programs, command.output)
	m := c.session.Define(command.Source)
	if options.Verbose {
		for _, k := range m.Kernels() {
			c.console.Show(report.Ptxas(k.Kernel))
		}
	}
	switch {
	case command.object:
		return nil
	case command.ptx:
		listing, err := m.Program.Listing(engine.PTX)
		if err != nil {
			return err
		}
		return os.WriteFile(command.output, []byte(listing.String()), 0o666)
	case !m.Program.HasMain():
		return errors.New("the program has no main")
	case command.run:
		return c.execute(m, execution{})
	default:
		c.programs[command.output] = m
		return nil
	}
}
