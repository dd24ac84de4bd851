package preprocess

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// Programs see the machine that nvcc 13.0 targets on x86-64 Linux, whatever warpbook runs on.
// They do not see __x86_64__, which would invite host assembly and intrinsics.
var (
	commonMacros = []string{
		"__WARPBOOK__", "__STDC__", "__LP64__", "_LP64", "__CHAR_BIT__=8", "__SIZEOF_POINTER__=8",
		"__ORDER_LITTLE_ENDIAN__=1234", "__ORDER_BIG_ENDIAN__=4321", "__BYTE_ORDER__=1234",
	}
	languageMacros = map[token.Language][]string{
		token.CUDA: {
			"__cplusplus=201703L", "__STDC_HOSTED__", "__CUDACC__", "__NVCC__",
			"__CUDACC_VER_MAJOR__=13", "__CUDACC_VER_MINOR__=0", "__CUDACC_VER_BUILD__=88",
			"__CUDACC_EXTENDED_LAMBDA__", "__GNUC__=12", "__GNUC_MINOR__=2", "__linux__", "__linux", "__unix__",
			"__SIZE_TYPE__=unsigned long", "__PTRDIFF_TYPE__=long", "__INT_MAX__=2147483647",
			"__LONG_MAX__=9223372036854775807L", "__LONG_LONG_MAX__=9223372036854775807LL",
			"__FLT_MAX__=0x1.fffffep127f", "__FLT_MIN__=0x1p-126f", "__FLT_EPSILON__=0x1p-23f",
			"__DBL_MAX__=0x1.fffffffffffffp1023", "__DBL_MIN__=0x1p-1022", "__DBL_EPSILON__=0x1p-52",
			"__SIZEOF_SHORT__=2", "__SIZEOF_INT__=4", "__SIZEOF_LONG__=8", "__SIZEOF_LONG_LONG__=8", "__SIZEOF_SIZE_T__=8",
			"__SCHAR_MAX__=127", "__SHRT_MAX__=32767", "__INTPTR_TYPE__=long", "__UINTPTR_TYPE__=unsigned long",
			"__INT32_TYPE__=int", "__UINT32_TYPE__=unsigned", "__INT64_TYPE__=long", "__UINT64_TYPE__=unsigned long",
			"__GNUG__=12", "__GNUC_PATCHLEVEL__=0", `__VERSION__="12.2.0"`, "__EXCEPTIONS", "__cpp_exceptions=199711L",
			"__cpp_constexpr=201603L", "__cpp_if_constexpr=201606L", "__cpp_fold_expressions=201603L", "__cpp_lambdas=200907L",
			"__cpp_generic_lambdas=201304L", "__cpp_structured_bindings=201606L", "__cpp_inline_variables=201606L",
			"__cpp_variadic_templates=200704L", "__cpp_rvalue_references=200610L", "__cpp_static_assert=201411L",
		},
		token.OpenCL: {
			"__OPENCL_VERSION__=120", "__OPENCL_C_VERSION__=120", "__ENDIAN_LITTLE__",
			"CL_VERSION_1_0=100", "CL_VERSION_1_1=110", "CL_VERSION_1_2=120",
		},
	}
)

var computedMacros = map[string]func(*Preprocessor, source.Pos) string{
	"__FILE__": func(p *Preprocessor, use source.Pos) string {
		return cmp.Or(p.file().presumedName, quote(use.FileName()))
	},
	"__LINE__":      func(p *Preprocessor, use source.Pos) string { return strconv.Itoa(use.Line() + p.file().lineShift) },
	"__TIMESTAMP__": func(*Preprocessor, source.Pos) string { return quote(time.Now().Format(time.ANSIC)) },
	"__DATE__":      func(*Preprocessor, source.Pos) string { return quote(time.Now().Format("Jan _2 2006")) },
	"__TIME__":      func(*Preprocessor, source.Pos) string { return quote(time.Now().Format(time.TimeOnly)) },
	"__COUNTER__": func(p *Preprocessor, _ source.Pos) string {
		p.counter++
		return strconv.Itoa(p.counter - 1)
	},
}

func (p *Preprocessor) predefine(extra []string) {
	for name, compute := range computedMacros {
		m := &macro{name: name, compute: compute}
		p.macros[name], p.systemMacros[name] = m, m
	}
	text := directives(commonMacros) + directives(languageMacros[p.language]) + directives(extra)
	p.Run(context.Background(), &source.File{Name: "<built-in>", Text: text, System: true}, new(diag.List))
}

// Define defines macros given as to -D: "NAME", "NAME=value" or "NAME(x)=value".
func (p *Preprocessor) Define(ctx context.Context, definitions []string, diags *diag.List) {
	p.Run(ctx, source.NewFile("<command line>", directives(definitions)), diags)
}

func directives(definitions []string) string {
	var b strings.Builder
	for _, d := range definitions {
		name, value, ok := strings.Cut(strings.ReplaceAll(d, "\n", " "), "=")
		if !ok {
			value = "1"
		}
		b.WriteString("#define " + name + " " + value + "\n")
	}
	return b.String()
}
