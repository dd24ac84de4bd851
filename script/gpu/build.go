package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/source"
	"warpbook/internal/spell"
)

// A variant is what a build changes from the kernel's own flags.
type variant struct {
	device    *devices.Device
	flags     string
	overrides map[string]string
	// arguments holds the C++ types of a launch's arguments, if a template needs them.
	arguments []string
	// forced makes device win over the kernel's own -arch.
	forced bool
}

type buildKey struct {
	kernel                      string
	device                      *devices.Device
	forced                      bool
	flags, overrides, arguments string
}

func (v variant) key(kernel string) buildKey {
	key := buildKey{kernel: strings.ReplaceAll(kernel, " ", ""), device: v.device, forced: v.forced, flags: v.flags, arguments: strings.Join(v.arguments, ",")}
	if len(v.overrides) > 0 {
		key.overrides = fmt.Sprint(v.overrides)
	}
	return key
}

// maxBuilds bounds the cache of builds.
const maxBuilds = 1024

// A build is made once, by whoever needs it first.
type build struct {
	once   sync.Once
	kernel *engine.Kernel
	err    error
}

func finishedBuild(kernel *engine.Kernel) *build {
	b := &build{kernel: kernel}
	b.once.Do(func() {})
	return b
}

// kernel returns a kernel as built for the current device, with extra flags. A
// template is completed as it was for its last launch.
func (s *Session) kernel(name, flags string) *engine.Kernel {
	s.mu.Lock()
	v := variant{device: s.device, flags: flags, arguments: s.deduced[name]}
	s.mu.Unlock()
	return s.build(name, v)
}

// kernelFor returns the kernel to launch with args, which may choose an overload or complete a template.
func (s *Session) kernelFor(name string, v variant, args []any) (k *engine.Kernel) {
	name = s.module(name).overloadFor(name, args)
	err := Try(func() { k = s.build(name, v) })
	if _, unbuilt := errors.AsType[*BuildError](err); !unbuilt || !s.module(name).hasTemplate(name) {
		check(err)
		return k
	}
	v.arguments = cudaTypes(args)
	k = s.build(name, v)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deduced[name] = v.arguments
	return k
}

func (s *Session) build(name string, v variant) *engine.Kernel {
	key := v.key(name)
	s.mu.Lock()
	b, modules, ctx := s.builds[key], s.modules, s.ctx
	if b == nil {
		if len(s.builds) >= maxBuilds {
			clear(s.builds)
		}
		b = &build{}
		s.builds[key] = b
	}
	s.mu.Unlock()
	b.once.Do(func() {
		b.err = Try(func() { b.kernel = s.rebuild(modules, name, v) })
		if ctx.Err() != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.builds, key)
		}
	})
	check(b.err)
	return b.kernel
}

func (s *Session) module(kernel string) *Module {
	s.mu.Lock()
	m := owner(s.modules, kernel)
	s.mu.Unlock()
	if m == nil {
		names := s.KernelNames()
		if len(names) == 0 {
			fail("there is no kernel %q, nor any other yet; define one in a %%%%kernel cell", kernel)
		}
		fail("there is no kernel %q; %s", kernel, spell.Hint(baseName(kernel), names))
	}
	return m
}

func (s *Session) rebuild(modules []*Module, name string, v variant) *engine.Kernel {
	program, diagnostics := s.compile(modules, s.module(name), name, v)
	if program == nil {
		panic(failure{&BuildError{diagnostics}})
	}
	kernel, err := program.Kernel(name)
	if instances := program.Kernels; err != nil && len(v.overrides) > 0 && len(instances) == 1 {
		return instances[0]
	}
	return must(kernel, err)
}

// compile builds one kernel of target, or with an empty name all of them. A
// cell that no longer compiles is left out, since target may not need it.
func (s *Session) compile(modules []*Module, target *Module, kernel string, v variant) (*engine.Program, diag.List) {
	var others []*Module
	for _, m := range modules {
		if m == target || target.Scope != Program && m.Scope == Cell && m.OpenCL == target.OpenCL {
			others = append(others, m)
		}
	}
	if target.Scope == Private { // so that its own definitions are the newest
		others = append(slices.DeleteFunc(others, func(m *Module) bool { return m == target }), target)
	}
	var causes diag.List
	for {
		var files []*source.File
		for _, m := range others {
			if target.Scope != Program {
				files = append(files, macrosOf(m, v)...)
			}
			files = append(files, m.Files...)
		}
		program, diagnostics := engine.Compile(s.context(), files, s.options(others, target, kernel, v))
		if err := s.context().Err(); err != nil {
			check(fmt.Errorf("interrupted while compiling %s: %w", cmp.Or(kernel, target.Files[0].Name), err))
		}
		foreign := func(d *diag.Diagnostic) int {
			return slices.IndexFunc(others, func(m *Module) bool { return m != target && m.holds(d.Pos) })
		}
		if program != nil {
			return program, slices.DeleteFunc(diagnostics, func(d *diag.Diagnostic) bool { return foreign(d) >= 0 })
		}
		first := slices.IndexFunc(diagnostics, isError)
		if first < 0 || foreign(diagnostics[first]) < 0 {
			diagnostics = slices.DeleteFunc(diagnostics, func(d *diag.Diagnostic) bool { return foreign(d) >= 0 })
			return nil, append(diagnostics, causes...)
		}
		broken := foreign(diagnostics[first])
		if !others[broken].placeholder {
			causes.Addf(diag.Comment, diag.Invalid, diagnostics[first].Pos, "this cell no longer compiles, and was left out: %s", diagnostics[first].Message)
		}
		others = slices.Delete(others, broken, broken+1)
	}
}

func (s *Session) options(modules []*Module, target *Module, kernel string, v variant) engine.Options {
	options := s.config.Build
	options.Device, options.OpenCL, options.Cells, options.Overrides = v.device, target.OpenCL, target.Scope != Program, v.overrides
	options.ReadFile = target.ReadFile
	// The other cells need their own -I.
	for _, m := range modules {
		if m != target {
			var theirs engine.Options
			applyFlags(&theirs, m.Flags)
			options.IncludeDirs = slices.Concat(options.IncludeDirs, theirs.IncludeDirs)
		}
	}
	applyFlags(&options, target.Flags)
	if v.forced {
		options.Device = v.device
	}
	applyFlags(&options, strings.Fields(v.flags))
	options.Defines = newestDefines(options.Defines)

	switch {
	case kernel != "":
		wanted := kernel
		if k := target.first(kernel); k != nil {
			wanted = k.Name
		}
		options.Only = func(name string, _ source.Pos) bool { return baseName(name) == baseName(wanted) }
		if target.hasTemplate(kernel) && (kernel != baseName(kernel) || target.Scope != Program || len(v.overrides)+len(v.arguments) > 0) {
			options.Instantiate, options.Arguments = []string{kernel}, v.arguments
		}
	case target.Scope != Program:
		options.Only = func(_ string, pos source.Pos) bool {
			return !slices.ContainsFunc(modules, func(m *Module) bool { return m != target && m.holds(pos) })
		}
	}
	return options
}

// macrosOf spells the -D flags of a cell as a file to stand before it, so that
// they reach other cells as its own #define would.
func macrosOf(m *Module, v variant) []*source.File {
	var flags engine.Options
	applyFlags(&flags, slices.Concat(m.Flags, strings.Fields(v.flags)))
	if len(flags.Defines) == 0 {
		return nil
	}
	var text strings.Builder
	for _, define := range flags.Defines {
		name, value, given := strings.Cut(define, "=")
		if !given {
			value = "1"
		}
		fmt.Fprintf(&text, "#undef %s\n#define %s %s\n", strings.Split(name, "(")[0], name, value)
	}
	return []*source.File{source.NewFile("<command line>", text.String())}
}

func applyFlags(options *engine.Options, flags []string) {
	if rest := must(options.Parse(flags)); len(rest) > 0 {
		fail("%s is not one of nvcc's flags that warpbook knows; %s", rest[0], spell.Hint(strings.Split(rest[0], "=")[0], engine.FlagNames()))
	}
}

// newestDefines keeps the last definition of each macro.
func newestDefines(defines []string) []string {
	var kept []string
	for _, define := range defines {
		name := func(define string) string { return strings.Split(define, "=")[0] }
		kept = append(slices.DeleteFunc(kept, func(old string) bool { return name(old) == name(define) }), define)
	}
	return kept
}

// variable finds a __device__ or __constant__ variable in the newest module that has it.
func (s *Session) variable(name string) (*engine.Buffer, *ctype.Type) {
	s.mu.Lock()
	modules := s.modules
	s.mu.Unlock()
	for _, m := range slices.Backward(modules) {
		if !m.placeholder && m.Scope != Program {
			if buffer, declared, err := s.machine.Variable(m.Program, name); err == nil {
				return buffer, declared
			}
		}
	}
	panic(failure{fmt.Errorf("no cell declares a __device__ or __constant__ variable %s", name)})
}

// Info is the package's Info.
func (s *Session) Info(kernel string, flags ...string) Kernel {
	return Kernel{copyKernel(s.kernel(kernel, strings.Join(flags, " ")).Kernel)}
}
