package script

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"warpbook/engine/source"
	"warpbook/script/gpu"
)

// This file has the magics of nvcc4jupyter, and those of IPython that go with them.

// sharedGroup is compiled with every other group, and with every %%cuda cell.
const sharedGroup = "shared"

type runArguments struct {
	CompilerArgs string `short:"c"`
	Profile      bool   `short:"p"`
	Timeit       bool   `short:"t"`
	// There is one profiler here, and it has no options.
	Profiler     string `short:"l"`
	ProfilerArgs string `short:"a"`
}

type groupArgument struct {
	Group string `short:"g" required:""`
}

func (c *cell) loadExtension(p part) error {
	if p.arguments != "nvcc4jupyter" && p.arguments != "nvcc_plugin" {
		return fmt.Errorf("cannot load %q: this kernel runs Go and CUDA, and has no Python extensions", p.arguments)
	}
	return nil
}

func (c *cell) cuda(p part) error {
	var args runArguments
	if err := p.parse(&args); err != nil {
		return err
	}
	return c.runGroups(args, source.NewFile(c.file.Name, p.padded()), sharedGroup)
}

func (c *cell) groupRun(p part) error {
	var args struct {
		Run   runArguments  `embed:""`
		Group groupArgument `embed:""`
	}
	if err := p.parse(&args); err != nil {
		return err
	}
	if _, err := c.existingGroup(args.Group.Group); err != nil {
		return err
	}
	return c.runGroups(args.Run, nil, slices.Compact([]string{sharedGroup, args.Group.Group})...)
}

// runGroups builds and runs the .cu files of some groups, and main if it is set.
func (c *cell) runGroups(args runArguments, main *source.File, groups ...string) error {
	flags, err := words(args.CompilerArgs)
	if err != nil {
		return err
	}
	src := gpu.Source{Flags: flags, Scope: gpu.Program}
	if main != nil {
		src.Files = []*source.File{main}
	}
	for _, group := range groups {
		dir, err := c.existingGroup(group)
		if err != nil {
			continue // only the shared one can be missing
		}
		names, err := fs.Glob(os.DirFS(dir), "*.cu")
		if err != nil {
			return err
		}
		for _, name := range names {
			text, err := source.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return err
			}
			src.Files = append(src.Files, source.NewFile(name, string(text)))
		}
		src.Flags = append(src.Flags, "-I", dir)
	}
	if !slices.ContainsFunc(src.Files, func(f *source.File) bool { return gpu.HasMain(f.Text) }) {
		return errors.New("there is no main to run; for kernels that are launched from other cells, use %%kernel")
	}
	m := c.session.Define(src)
	if m.Program.Options.Verbose {
		c.session.Show(m.View())
	}
	return c.execute(m, execution{profile: args.Profile, time: args.Timeit})
}

func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name == filepath.Base(name) && name != "."
}

func (c *cell) existingGroup(group string) (string, error) {
	dir := filepath.Join(c.scratchDir, "groups", group)
	if _, err := os.Stat(dir); c.scratchDir == "" || !isPlainName(group) || err != nil {
		return "", fmt.Errorf("there is no group %q; add files to it with %%%%cuda_group_save", group)
	}
	return dir, nil
}

func (c *cell) groupSave(p part) error {
	var args struct {
		Name  string        `short:"n" required:""`
		Group groupArgument `embed:""`
	}
	if err := p.parse(&args); err != nil {
		return err
	}
	if !isPlainName(args.Name) || !isPlainName(args.Group.Group) || !slices.Contains([]string{".cu", ".h", ".cuh", ".hpp"}, filepath.Ext(args.Name)) {
		return p.misuse("the file's name must end in .cu, .h, .cuh or .hpp, and neither name may be a path")
	}
	dir, err := c.scratch("groups", args.Group.Group)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, args.Name), []byte(p.body), 0o666)
}

func (c *cell) groupDelete(p part) error {
	var args groupArgument
	if err := p.parse(&args); err != nil {
		return err
	}
	dir, err := c.existingGroup(args.Group)
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

func (c *cell) writeFile(p part) error {
	var args struct {
		File   string `arg:""`
		Append bool   `short:"a"`
	}
	if err := p.parse(&args); err != nil {
		return err
	}
	args.File = expandHome(args.File)
	verb, mode := "Writing", os.O_TRUNC
	if args.Append {
		verb, mode = "Appending to", os.O_APPEND
	} else if _, err := os.Stat(args.File); err == nil {
		verb = "Overwriting"
	}
	file, err := os.OpenFile(args.File, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	fmt.Fprintln(c.out.Stdout(), verb, args.File)
	_, err = file.WriteString(strings.TrimSuffix(p.body, "\n") + "\n")
	return errors.Join(err, file.Close())
}

func (c *cell) changeDirectory(p part) error {
	path, err := p.file()
	if err != nil {
		return err
	}
	return os.Chdir(path)
}
