package gpu

import (
	"fmt"
	"slices"
	"strings"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/engine/source"
	"warpbook/report"
)

// A Source is code to compile.
type Source struct {
	Files []*source.File
	// Flags are nvcc's.
	Flags  []string
	OpenCL bool
	Scope  Scope
	// ReadFile, if set, reads the included files.
	ReadFile func(path string) ([]byte, error)
	// ID, if set, makes this replace the earlier Source with the same ID.
	ID string
}

// Scope says how a Source relates to the others.
type Scope int

// The scopes.
const (
	Cell    Scope = iota // sees the cells, and is seen
	Private              // sees the cells, and is not seen
	Program              // stands alone, and has a main
)

// A Module is a Source that has been compiled.
type Module struct {
	Source
	// Program is the build that was made when the module was defined.
	Program *engine.Program
	// names lists the module's kernels and kernel templates.
	names []string
	// outline is that of its Files.
	outline string
	// placeholder marks a copy of a cell that was run again. It keeps the
	// cell's old place, for the sake of later cells that use its declarations.
	placeholder bool
}

// A Kernel is one build of a kernel: its Registers, StackFrameBytes and so on.
type Kernel struct{ *profile.Kernel }

// copyKernel returns a description that a user may change without changing the build or its device.
func copyKernel(k *profile.Kernel) *profile.Kernel {
	copied := *k
	copied.Device = copyDevice(k.Device)
	return &copied
}

// Kernels lists the kernels as they were first built.
func (m *Module) Kernels() []Kernel {
	var list []Kernel
	for _, k := range m.Program.Kernels {
		list = append(list, Kernel{copyKernel(k.Kernel)})
	}
	return list
}

func profiles(kernels []Kernel) []*profile.Kernel {
	list := make([]*profile.Kernel, len(kernels))
	for i, k := range kernels {
		list[i] = k.Kernel
	}
	return list
}

// View is the register table of the module's kernels.
func (m *Module) View() View {
	kernels := profiles(m.Kernels())
	var v View
	if m.Program.Options.Verbose {
		v.doc = report.Ptxas(kernels...)
	}
	if len(kernels) > 0 {
		v.doc = append(v.doc, report.Kernels(kernels...)...)
	}
	return v
}

// Templates lists the module's kernel templates.
func (m *Module) Templates() []engine.Template {
	return slices.DeleteFunc(slices.Clone(m.Program.Templates), func(t engine.Template) bool { return !m.holds(t.Pos) })
}

func (m *Module) hasTemplate(kernel string) bool {
	return slices.ContainsFunc(m.Templates(), func(t engine.Template) bool { return t.Name == baseName(kernel) })
}

// overloads reports whether another kernel has k's name, so that it goes by its symbol.
func (m *Module) overloads(k *engine.Kernel) bool {
	return slices.ContainsFunc(m.Program.Kernels, func(other *engine.Kernel) bool { return other != k && other.Name == k.Name })
}

// overloadFor returns the symbol of the one overload of a kernel that has as many
// parameters as args, and the most of their very types. Otherwise it returns name.
func (m *Module) overloadFor(name string, args []any) string {
	chosen, most := name, -1
	for _, k := range m.Program.Kernels {
		if k.Name != name || !m.overloads(k) {
			continue
		}
		given, matches := cudaTypes(args), 0
		if len(given) != len(k.Params) {
			continue
		}
		for i, p := range k.Params {
			if strings.TrimPrefix(p.Type.Name, "const ") == given[i] {
				matches++
			}
		}
		if matches > most {
			chosen, most = k.Symbol, matches
		} else if matches == most {
			chosen = name
		}
	}
	return chosen
}

// first returns the first kernel that has a symbol or a base name, or nil.
func (m *Module) first(name string) *engine.Kernel {
	for _, k := range m.Program.Kernels {
		if k.Symbol == name || baseName(k.Name) == name {
			return k
		}
	}
	return nil
}

func (m *Module) holds(pos source.Pos) bool { return slices.Contains(m.Files, pos.Use().File) }

// Define compiles src, shows its warnings and makes its kernels available. If
// it fails, nothing has changed.
func (s *Session) Define(src Source) *Module {
	m := &Module{Source: src, outline: outline(src.Files)}
	s.mu.Lock()
	modules, device := withModule(s.modules, m), s.device
	s.mu.Unlock()

	program, diagnostics := s.compile(modules, m, "", variant{device: device})
	if s.config.Built != nil {
		s.config.Built(program, diagnostics)
	}
	if program == nil {
		panic(failure{&BuildError{diagnostics}})
	}
	if src.Scope != Program {
		check(s.machine.Admit(program))
	}
	if len(diagnostics) > 0 {
		s.output().Show(report.Diagnostics(diagnostics))
	}
	m.Program = program
	for _, k := range program.Kernels {
		if m.names = append(m.names, baseName(k.Name)); m.overloads(k) {
			m.names = append(m.names, k.Symbol)
		}
	}
	for _, t := range m.Templates() {
		m.names = append(m.names, t.Name)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.modules = withModule(s.modules, m)
	s.modules = slices.DeleteFunc(slices.Clone(s.modules), func(old *Module) bool {
		return old != m && old.Scope != Cell && !slices.ContainsFunc(old.names, func(name string) bool { return owner(s.modules, name) == old })
	})
	clear(s.builds)
	for _, k := range program.Kernels {
		if !m.overloads(k) {
			s.builds[variant{device: device}.key(k.Name)] = finishedBuild(k)
		}
	}
	return m
}

// replaces reports whether m is old after an edit. Without an ID that is a guess,
// which is taken back if m, once it is compiled, lacks one of old's kernels.
func (m *Module) replaces(old *Module) bool {
	if m.ID != "" {
		return old.ID == m.ID
	}
	lacks := func(kernel string) bool { return m.Program != nil && !slices.Contains(m.names, kernel) }
	return old.OpenCL == m.OpenCL && old.Scope == m.Scope && old.outline == m.outline && !slices.ContainsFunc(old.names, lacks)
}

// withModule returns modules with m added, in place of the one that it replaces.
func withModule(modules []*Module, m *Module) []*Module {
	var list []*Module
	kept := false
	for i, old := range modules {
		if !m.replaces(old) {
			list = append(list, old)
		} else if !kept && m.Scope == Cell && i < len(modules)-1 {
			copied := &Module{Source: m.Source, outline: m.outline, placeholder: true}
			copied.Files = []*source.File{source.NewFile(m.Files[0].Name, m.Files[0].Text)}
			list, kept = append(list, copied), true
		}
	}
	if last := len(list) - 1; kept && list[last].placeholder && list[last].Files[0].Text == m.Files[0].Text {
		list = list[:last]
	}
	return append(list, m)
}

// baseName returns a kernel's name without its template arguments.
func baseName(kernel string) string {
	name, _, _ := strings.Cut(kernel, "<")
	return strings.TrimSpace(name)
}

// owner returns the newest module that defines a kernel, or nil.
func owner(modules []*Module, kernel string) *Module {
	for _, m := range slices.Backward(modules) {
		if slices.Contains(m.names, baseName(kernel)) {
			return m
		}
	}
	return nil
}

// KernelNames lists the kernels and kernel templates, in order of name.
func (s *Session) KernelNames() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []string
	for _, m := range s.modules {
		names = append(names, m.names...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Signature returns the parameters of a kernel or a kernel template, and where it is defined.
func (s *Session) Signature(kernel string) string {
	m := s.module(kernel)
	for _, t := range m.Templates() {
		if t.Name == kernel {
			return fmt.Sprintf("%s<%s>, in %s", t.Name, strings.Join(t.Params, ", "), t.Pos.FileName())
		}
	}
	k := m.first(kernel)
	return fmt.Sprintf("%s(%s), in %s", k.Name, strings.Join(parameters(k), ", "), k.Pos.FileName())
}

func parameters(k *engine.Kernel) []string {
	var list []string
	for _, p := range k.Params {
		list = append(list, strings.TrimSpace(p.Type.Name+" "+p.Name))
	}
	return list
}

// Compile is the package's Compile.
func (s *Session) Compile(text string, flags ...string) []Kernel {
	return s.compileString(text, flags, false)
}

// CompileOpenCL is the package's CompileOpenCL.
func (s *Session) CompileOpenCL(text string, flags ...string) []Kernel {
	return s.compileString(text, flags, true)
}

func (s *Session) compileString(text string, flags []string, openCL bool) []Kernel {
	if len(text) > source.MaxFileBytes {
		fail("the source is larger than %d MiB", source.MaxFileBytes>>20)
	}
	files := []*source.File{source.NewFile("gpu.Compile", text)}
	return s.Define(Source{Files: files, Flags: strings.Fields(strings.Join(flags, " ")), OpenCL: openCL, Scope: Private}).Kernels()
}

// A BuildError says why code did not compile.
type BuildError struct{ Diagnostics diag.List }

func (e *BuildError) Error() string {
	return e.Diagnostics[max(0, slices.IndexFunc(e.Diagnostics, isError))].Error()
}

func isError(d *diag.Diagnostic) bool { return d.Severity == diag.Error }
