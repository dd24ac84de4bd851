package front

import (
	"context"
	"sync"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/headers"
	"warpbook/engine/internal/front/preprocess"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// prelude is the header that every compilation starts with, parsed once for the
// whole process. Compilations fork it and never change it.
type prelude struct {
	macros *preprocess.Preprocessor
	names  *syntax.Names
	decls  []syntax.Decl
	diags  diag.List
}

type dialect struct {
	language token.Language
	fastMath bool
}

// preludeTokens is somewhat more than the CUDA prelude has.
const preludeTokens = 1 << 16

var preludes sync.Map // of dialect to func() *prelude

func (d dialect) prelude() *prelude {
	load, _ := preludes.LoadOrStore(d, sync.OnceValue(d.parsePrelude))
	return load.(func() *prelude)()
}

func (d dialect) parsePrelude() *prelude {
	header := headers.CUDAPrelude
	if d.language == token.OpenCL {
		header = headers.OpenCLPrelude
	}
	var extra []string
	if d.fastMath {
		extra = append(extra, "__USE_FAST_MATH__")
	}
	ctx, p := context.Background(), &prelude{macros: preprocess.New(d.language, extra...), names: syntax.NewNames()}
	p.macros.Expect(preludeTokens)
	tokens := p.macros.Run(ctx, inclusion(header), &p.diags)
	p.decls = syntax.Parser{Language: d.language, Names: p.names, Diags: &p.diags}.File(ctx, tokens)
	return p
}

func inclusion(header string) *source.File {
	return &source.File{Name: "<built-in>", Text: "#include <" + header + ">", System: true}
}
