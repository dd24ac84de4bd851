// Package lower turns checked translation units into IR, and links them.
//
// It lowers only what kernels and main can reach, once for each side. Every local
// variable becomes a named stack slot, so that messages can name it; making SSA
// values of them is the optimiser's work.
//
// A composite argument is passed as a pointer to the callee's own copy, and a
// composite result through a pointer that comes before all other parameters.
//
// module.go links, and function.go starts each body. stmt.go, expr.go, place.go and init.go lower statements, scalar
// values, places and composite values, with call.go, convert.go and subscript.go for their parts. cleanup.go runs
// destructors and unwinds. types.go describes types to the rest of the engine.
package lower

import (
	"context"
	"fmt"
	"strings"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// The host functions that lowering defines and calls.
const (
	// StartSymbol, an int(int argc, char** argv), initialises static objects and runs main.
	StartSymbol = "__warpbook_start"
	// LaunchSymbol, an int(const void* kernel, void** args), starts the launch that was last configured.
	LaunchSymbol = "__warpbook_launch"
)

// Options choose between meanings of the same tree.
type Options struct {
	// Floats is for device code.
	Floats ir.FloatMode
	// OpenCL takes shift counts modulo the width.
	OpenCL bool
	// Only, if set, chooses the kernels to lower, by their names without template arguments.
	Only func(name string, pos source.Pos) bool
}

// Program lowers the units as each side checked them. The host module is nil without a main.
func Program(ctx context.Context, device, host []*tree.Unit, options Options, diags *diag.List) (deviceCode, hostCode *ir.Module) {
	h := newModule(ctx, host, tree.Host, options, diags)
	if h.addStart() {
		hostCode = h.finish()
	}
	d := newModule(ctx, device, tree.Device, options, diags)
	for i, u := range device {
		for _, fn := range u.Funcs {
			name, _, _ := strings.Cut(fn.Display, "<")
			if fn.Space == tree.Kernel && fn.Body != nil && (options.Only == nil || options.Only(name, fn.Pos)) {
				d.function(in(i, fn), fn.Pos)
			}
		}
		for _, v := range u.Globals {
			if onDevice(v) && !v.Extern {
				d.variable(in(i, v), v.Pos)
			}
		}
	}
	for _, v := range h.deviceVars {
		if !d.symbols[d.symbol(v.unit, v.entity.Symbol, v.entity.Internal)] {
			d.variable(v, v.entity.Pos)
		}
	}
	return d.finish(), hostCode
}

// placed is a function or variable, and the index of the unit that it belongs to.
type placed[T any] struct {
	unit   int
	entity *T
}

func in[T any](unit int, entity *T) placed[T] { return placed[T]{unit, entity} }

// module is the code of one side while it is being made.
type module struct {
	*ir.Module
	ctx     context.Context
	units   []*tree.Unit
	side    tree.Space
	options Options
	diags   *diag.List

	// The definitions that other units can see, by symbol.
	funcDefinitions map[string]placed[tree.Func]
	varDefinitions  map[string]placed[tree.Var]

	funcs      map[string]*ir.Func
	vars       map[*tree.Var]*ir.Var
	symbols    map[string]bool // of variables
	queue      []placed[tree.Func]
	hiddenBy   map[*tree.Var]source.Pos
	deviceVars []placed[tree.Var] // that host code names
	ctypes     map[*types.Class]*ctype.Type
	unwinds    map[*tree.Func]bool
	exception  *ir.Var
}

func newModule(ctx context.Context, units []*tree.Unit, side tree.Space, options Options, diags *diag.List) *module {
	m := &module{
		Module: &ir.Module{Host: side == tree.Host}, ctx: ctx, units: units, side: side, options: options, diags: diags,
		funcDefinitions: map[string]placed[tree.Func]{}, varDefinitions: map[string]placed[tree.Var]{},
		funcs: map[string]*ir.Func{}, vars: map[*tree.Var]*ir.Var{}, symbols: map[string]bool{},
		hiddenBy: map[*tree.Var]source.Pos{}, ctypes: map[*types.Class]*ctype.Type{}, unwinds: map[*tree.Func]bool{},
	}
	for i, u := range units {
		for _, fn := range u.Funcs {
			if fn.Body == nil || fn.Internal || fn.Symbol == "" {
				continue
			}
			if first, ok := m.funcDefinitions[fn.Symbol]; !ok {
				m.funcDefinitions[fn.Symbol] = in(i, fn)
			} else if first.unit != i && !fn.Inline && !fn.Instance && !fn.Synthetic {
				m.definedTwice(fn.Display, fn.Pos, first.entity.Pos)
			}
		}
		for _, v := range u.Globals {
			if v.Extern || v.Internal {
				continue
			}
			if first, ok := m.varDefinitions[v.Symbol]; !ok {
				m.varDefinitions[v.Symbol] = in(i, v)
			} else if first.unit != i && !v.Inline {
				m.definedTwice(v.Display, v.Pos, first.entity.Pos)
			}
		}
	}
	return m
}

func (m *module) definedTwice(name string, pos, first source.Pos) {
	if m.Host && !pos.InSystemHeader() {
		m.diags.Errorf(pos, "'%s' is defined in two source files", name).Notef(first, "the first definition is here").
			Helpf("a definition in a header must be inline or static")
	}
}

func (m *module) undefined(name string, use, declared source.Pos) {
	m.diags.Errorf(use, "'%s' is declared but never defined", name).Notef(declared, "it is declared here").
		Helpf("check that its definition has the same types, or add the source file that holds it")
}

func (m *module) finish() *ir.Module {
	for i := 0; i < len(m.queue) && m.ctx.Err() == nil; i++ {
		fn := m.queue[i]
		newFunction(m, m.function(fn, fn.entity.Pos), fn).lowerBody()
	}
	for v, pos := range m.hiddenBy {
		if hidden := m.vars[v]; hidden != nil {
			hidden.HiddenBy = pos
		}
	}
	return m.Module
}

// symbol keeps apart the internal names of different units.
func (m *module) symbol(unit int, symbol string, internal bool) string {
	if internal && unit > 0 {
		return fmt.Sprintf("%s_%d", symbol, unit)
	}
	return symbol
}

// definition follows a declaration to the unit that defines it, if one does.
func (m *module) definition(fn placed[tree.Func]) placed[tree.Func] {
	if defined, ok := m.funcDefinitions[fn.entity.Symbol]; ok && !fn.entity.Internal {
		return defined
	}
	return fn
}

// runs reports whether this side can call fn.
func (m *module) runs(fn *tree.Func) bool { return fn.Space&m.side != 0 }

// function returns the IR of fn, whose body is lowered later.
func (m *module) function(fn placed[tree.Func], use source.Pos) *ir.Func {
	fn = m.definition(fn)
	decl := fn.entity
	symbol := m.symbol(fn.unit, decl.Symbol, decl.Internal)
	if f := m.funcs[symbol]; f != nil {
		return f
	}
	f := m.addFunc(&ir.Func{
		Name: decl.Display, Symbol: symbol, Pos: decl.Pos, Kernel: decl.Space == tree.Kernel, System: decl.Pos.InSystemHeader(),
		Bounds: ir.LaunchBounds{MaxThreads: decl.MaxThreads, MinBlocks: decl.MinBlocks, MaxRegisters: decl.MaxRegisters},
	})
	if size := decl.GroupSize; size[0] > 0 {
		f.Bounds.MaxThreads = size[0] * size[1] * size[2]
	}
	switch {
	case decl.NoInline:
		f.Inline = ir.InlineNever
	case decl.ForceInline, f.System && !m.Host:
		f.Inline = ir.InlineAlways
	}
	m.addSignature(f, decl)
	switch {
	case decl.Fault != nil:
		*m.diags = append(*m.diags, decl.Fault)
	case decl.Body != nil && (!m.Host || !f.Kernel), m.isOperation(decl):
		m.queue = append(m.queue, fn)
	case decl.Body == nil && (!m.Host || !f.System):
		m.undefined(decl.Display, use, decl.Pos)
	}
	return f
}

func (m *module) addFunc(f *ir.Func) *ir.Func {
	m.funcs[f.Symbol] = f
	m.Funcs = append(m.Funcs, f)
	return f
}

func (m *module) addSignature(f *ir.Func, decl *tree.Func) {
	if decl.Sig.Result.IsComposite() {
		f.AddParam(ir.Ptr, ir.Param{Name: "result", Object: m.ctype(decl.Sig.Result), Result: true})
	} else {
		f.Result = valueType(decl.Sig.Result)
	}
	for _, v := range decl.Params {
		p := ir.Param{Name: v.Name, Restrict: v.Type.Quals.Has(types.Restrict)}
		if f.Kernel {
			p.CType = m.ctype(v.Type)
		} else if v.Type.IsComposite() {
			p.Object = m.ctype(v.Type)
		}
		if f.Kernel && v.Type.Kind == types.Pointer {
			if spaces := v.Type.Elem.Quals & types.Spaces; spaces == types.LocalSpace {
				p.Space = ir.Shared
			} else if spaces != 0 { // a __constant buffer is an ordinary one that is only read
				p.Space = ir.Global
			}
		}
		f.AddParam(valueType(v.Type), p)
	}
}

func onDevice(v *tree.Var) bool {
	return v.Storage == tree.DeviceGlobal || v.Storage == tree.Managed || v.Storage == tree.Constant
}

// reaches reports whether this side can name v, which is not in a frame.
func (m *module) reaches(v *tree.Var) bool {
	if m.Host {
		return v.Storage != tree.Shared && v.Storage != tree.Special
	}
	return v.Storage != tree.HostStatic
}

// variable returns the IR of a variable that is not in a frame.
func (m *module) variable(v placed[tree.Var], use source.Pos) *ir.Var {
	if decl := v.entity; !decl.Internal && (decl.Extern || decl.Inline) && decl.Storage != tree.Shared {
		if defined, ok := m.varDefinitions[decl.Symbol]; ok {
			v = defined
		} else if decl.Inline {
			m.varDefinitions[decl.Symbol] = v
		}
	}
	decl := v.entity
	if known := m.vars[decl]; known != nil {
		return known
	}
	out := m.describe(decl)
	m.vars[decl] = out
	m.addVar(out, m.symbol(v.unit, decl.Symbol, decl.Internal))
	out.Managed = decl.Storage == tree.Managed
	switch {
	case decl.Storage == tree.Shared:
		out.Space, out.Dynamic = ir.Shared, decl.Extern
	case decl.Extern:
		m.undefined(decl.Display, use, decl.Pos)
	case m.Host && onDevice(decl):
		out.Device = true
		m.deviceVars = append(m.deviceVars, v)
	default:
		if decl.Storage == tree.Constant {
			out.Space = ir.Constant
		}
		m.initialise(out, v)
	}
	return out
}

func (m *module) describe(v *tree.Var) *ir.Var {
	out := &ir.Var{Name: v.Name, Size: v.Type.Size(), Align: v.Align(), Pos: v.Pos}
	if v.Name != "" || v.Type.IsComposite() && v.Storage == tree.Automatic {
		out.CType = m.ctype(v.Type)
	}
	return out
}

func (m *module) addVar(v *ir.Var, symbol string) {
	if symbol == "" || m.symbols[symbol] {
		symbol = fmt.Sprintf("%s$%d", strings.TrimPrefix(symbol+"_", "_Z"), len(m.Vars))
	}
	v.Symbol, v.Space, m.symbols[symbol] = symbol, ir.Global, true
	m.Vars = append(m.Vars, v)
}

func (m *module) initialise(out *ir.Var, v placed[tree.Var]) {
	data := v.entity.Data
	if data == nil {
		return
	}
	// A const object of class type may still have mutable members, or a constructor to run.
	elem, _ := v.entity.Type.Innermost()
	out.Init, out.ReadOnly = data.Bytes, elem.Quals&(types.Const|types.ConstantSpace) != 0 && !elem.Quals.Has(types.Volatile) &&
		(elem.Kind != types.Record || v.entity.Storage == tree.EachSide)
	for _, r := range data.Relocs {
		reloc := ir.Reloc{Offset: r.Offset, Addend: r.Addend}
		switch {
		case r.Var != nil && m.reaches(r.Var):
			reloc.Var = m.variable(in(v.unit, r.Var), out.Pos)
		case r.Func != nil && (m.runs(r.Func) || r.Func.Space == tree.Kernel):
			reloc.Func = m.function(in(v.unit, r.Func), out.Pos)
		default:
			continue
		}
		out.Relocs = append(out.Relocs, reloc)
	}
}

// addStart defines the host's entry, and reports whether there is a main for it to run.
func (m *module) addStart() bool {
	for i, u := range m.units {
		if u.Main == nil {
			continue
		}
		start := m.addFunc(&ir.Func{Name: StartSymbol, Symbol: StartSymbol, System: true, Result: ir.I32})
		argc, argv := start.AddParam(ir.I32, ir.Param{Name: "argc"}), start.AddParam(ir.Ptr, ir.Param{Name: "argv"})
		f := newFunction(m, start, in(i, &tree.Func{Sig: &types.Signature{Noexcept: true}}))
		for j, other := range m.units {
			if other.Init != nil {
				f.invoke(in(j, other.Init))
			}
		}
		f.Op(ir.OpReturn, ir.Void, f.invoke(in(i, u.Main), argc, argv))
		f.Finish()
		return true
	}
	return false
}
