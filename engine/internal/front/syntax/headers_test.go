package syntax

import (
	"os"
	"path/filepath"
	"testing"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/headers"
	"warpbook/engine/internal/front/preprocess"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// bodies lists the function bodies in declarations, at any depth.
func bodies(diags *diag.List, decls ...Decl) (all []*Body) {
	for _, d := range decls {
		switch d := d.(type) {
		case *SimpleDecl:
			if c, ok := d.Type.(*ClassSpec); ok {
				all = append(all, bodies(diags, c.Members...)...)
			}
			if len(d.Declarators) > 0 && d.Declarators[0].Body != nil {
				all = append(all, d.Declarators[0].Body)
			}
		case *Lazy:
			all = append(all, bodies(diags, d.Parse(diags))...)
		case *TemplateDecl:
			all = append(all, bodies(diags, d.Decl)...)
		case *Namespace:
			all = append(all, bodies(diags, d.Decls...)...)
		case *Linkage:
			all = append(all, bodies(diags, d.Decls...)...)
		}
	}
	return all
}

// parseAfterPrelude parses a text and every body that it includes.
func parseAfterPrelude(t *testing.T, language token.Language, name, text string) (diags diag.List) {
	prelude := map[token.Language]string{token.CUDA: headers.CUDAPrelude, token.OpenCL: headers.OpenCLPrelude}[language]
	pre := preprocess.New(language).Fork(preprocess.Options{ReadFile: os.ReadFile})
	parser := Parser{Language: language, Names: NewNames(), Diags: &diags}
	for _, text := range []string{"#include <" + prelude + ">\n#define GLOBAL", text} {
		for _, decl := range parser.File(t.Context(), pre.Run(t.Context(), source.NewFile(name, text), &diags)) {
			for _, b := range bodies(&diags, decl) {
				b.Parse(&diags)
			}
		}
	}
	return diags
}

func TestEveryBuiltInHeaderParses(t *testing.T) {
	paths, _ := filepath.Glob("../headers/include/*")
	for _, path := range paths {
		name, language := filepath.Base(path), token.CUDA
		if _, ok := headers.Open(name); !ok {
			continue
		}
		if name == headers.OpenCLPrelude {
			language = token.OpenCL
		}
		for _, d := range parseAfterPrelude(t, language, "test.cu", "#include <"+name+">") {
			t.Errorf("%s: %v", name, d)
		}
	}
}
