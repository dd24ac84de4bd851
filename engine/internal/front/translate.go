package front

import (
	"fmt"
	"slices"

	"warpbook/engine/internal/front/cells"
	"warpbook/engine/internal/front/lint"
	"warpbook/engine/internal/front/preprocess"
	"warpbook/engine/internal/front/sema"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/source"
)

// checkBothSides checks one translation unit. nvcc reads every file twice, with and
// without __CUDA_ARCH__; one reading serves both sides unless the text asks which it is.
func (c *compilation) checkBothSides(files []*source.File) (device, host *tree.Unit) {
	t := c.newTranslation()
	if !c.options.OpenCL {
		t.macros.Define(c.ctx, []string{fmt.Sprint("__CUDA_ARCH__=", c.options.Arch)}, &c.diags)
	}
	predefined := len(t.macros.Mentioned())
	device = t.check(files)
	if c.failed() {
		return nil, nil
	}
	lint.Check(device, &c.diags)
	c.unit.Macros = append(c.unit.Macros, t.macros.Mentioned()[predefined:]...)
	c.unit.Templates = append(c.unit.Templates, t.templates...)
	for _, kernel := range device.Requested {
		c.unit.Instances = append(c.unit.Instances, kernel.Symbol)
	}
	if !t.macros.TestedArch() || c.options.Cells {
		return device, device
	}
	return device, c.newTranslation().check(files)
}

// translation is one reading of a translation unit.
type translation struct {
	*compilation
	macros    *preprocess.Preprocessor
	parser    syntax.Parser
	file      syntax.File
	templates []Template
}

func (c *compilation) newTranslation() *translation {
	d := dialect{token.CUDA, c.options.FastMath}
	if c.options.OpenCL {
		d.language = token.OpenCL
	}
	p := d.prelude()
	c.diags = append(c.diags, p.diags...)
	return &translation{
		compilation: c,
		macros: p.macros.Fork(preprocess.Options{
			IncludeDirs: c.options.IncludeDirs, ReadFile: c.options.ReadFile, Overrides: c.options.Overrides, Cells: c.options.Cells,
		}),
		parser: syntax.Parser{Language: d.language, Names: p.names.Fork(), Diags: &c.diags, CXX20: c.options.CXX20},
		file:   syntax.File{Language: d.language, Decls: slices.Clip(p.decls)},
	}
}

func (t *translation) check(files []*source.File) *tree.Unit {
	t.defineOptions(files)
	var starts []int
	for _, file := range files {
		starts = append(starts, len(t.file.Decls))
		if t.options.Cells {
			t.parseCell(file)
		} else {
			t.parse(file)
		}
	}
	options := sema.Options{CXX20: t.options.CXX20, Cells: t.options.Cells, RelaxedConstexpr: t.options.RelaxedConstexpr, Overrides: t.templateOverrides()}
	for _, name := range t.options.Instantiate {
		options.Kernels = append(options.Kernels, t.parser.Name(t.ctx, t.tokens(source.NewFile("<kernel name>", name))))
	}
	for _, argument := range t.options.Arguments {
		options.Arguments = append(options.Arguments, t.parser.TemplateArg(t.ctx, t.tokens(source.NewFile("<argument>", argument))))
	}
	if t.failed() {
		return nil
	}
	if t.options.Cells {
		t.file.Decls = cells.Current(t.file.Decls, starts)
	}
	return sema.Check(t.ctx, &t.file, options, &t.diags)
}

// parseCell hides from a cell the earlier macros whose names it declares. Later
// cells see them again, unless the name is now a global one.
func (t *translation) parseCell(file *source.File) {
	hidden := map[string]func(){}
	for _, name := range cells.DeclaredNames(file) {
		if t.macros.DefinedByUser(name) {
			hidden[name] = t.macros.Hide(name)
		}
	}
	t.parse(file)
	for name, reveal := range hidden {
		if !t.macros.DefinedByUser(name) && !t.parser.Names.Declares(name) {
			reveal()
		}
	}
}

func (t *translation) tokens(file *source.File) []token.Token {
	return t.macros.Run(t.ctx, file, &t.diags)
}

func (t *translation) parse(file *source.File) {
	if t.failed() {
		return
	}
	if tokens := t.tokens(file); !t.failed() {
		decls := t.parser.File(t.ctx, tokens)
		t.file.Decls = append(t.file.Decls, decls...)
		t.findTemplates("", decls)
	}
}

// defineOptions applies -D, -U and -std, and the overrides that can only be macros.
func (t *translation) defineOptions(files []*source.File) {
	definitions := slices.Clip(t.options.Defines)
	if len(t.options.Overrides) > 0 {
		var declared []string
		for _, file := range files {
			declared = append(declared, cells.DeclaredNames(file)...)
		}
		for name, value := range t.options.Overrides {
			if !slices.Contains(declared, name) {
				definitions = append(definitions, name+"="+value)
			}
		}
	}
	t.macros.Define(t.ctx, definitions, &t.diags)
	for _, name := range t.options.Undefines {
		t.macros.Undefine(name)
	}
	if t.options.CXX20 && !t.options.OpenCL {
		t.parse(inclusion("bits/cxx20.h"))
	}
	if t.macros.DefinedByUser("NDEBUG") && !t.options.OpenCL { // the prelude was read without it
		t.parse(inclusion("assert.h"))
	}
}

func (t *translation) templateOverrides() map[string]syntax.TemplateArg {
	args := map[string]syntax.TemplateArg{}
	for _, template := range t.templates {
		for _, name := range template.Params {
			if value, ok := t.options.Overrides[name]; ok {
				args[name] = t.parser.TemplateArg(t.ctx, t.tokens(source.NewFile("<"+name+">", value)))
			}
		}
	}
	return args
}

// findTemplates records the kernel templates among decls. A later one replaces its namesake.
func (t *translation) findTemplates(prefix string, decls []syntax.Decl) {
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *syntax.Namespace:
			if decl.Name == "" {
				t.findTemplates(prefix, decl.Decls)
			} else {
				t.findTemplates(prefix+decl.Name+"::", decl.Decls)
			}
		case *syntax.SimpleDecl:
			t.replaceTemplate(prefix, decl, nil)
		case *syntax.TemplateDecl:
			if inner, ok := decl.Decl.(*syntax.SimpleDecl); ok && len(decl.Params) > 0 {
				t.replaceTemplate(prefix, inner, decl.Params)
			}
		}
	}
}

func (t *translation) replaceTemplate(prefix string, decl *syntax.SimpleDecl, params []*syntax.TemplateParam) {
	if decl.Flags&syntax.Kernel == 0 || len(decl.Declarators) != 1 || decl.Declarators[0].Body == nil {
		return
	}
	template := Template{Name: prefix + decl.Declarators[0].Name.String(), Pos: decl.Declarators[0].Pos}
	t.templates = slices.DeleteFunc(t.templates, func(old Template) bool {
		return old.Name == template.Name && old.Pos.FileName() != template.Pos.FileName()
	})
	for _, param := range params {
		template.Params = append(template.Params, param.Name)
	}
	if params != nil {
		t.templates = append(t.templates, template)
	}
}
