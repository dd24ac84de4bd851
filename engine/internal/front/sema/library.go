package sema

import (
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file is what the checker knows of the built-in headers.

// runtimeNamespace holds what the built-in headers declare for the language itself.
const runtimeNamespace = "__warpbook"

// library finds something that the built-in headers declare for the checker's own use.
func (c *checker) library(pos source.Pos, path ...string) entity {
	var e entity = c.system
	for _, ident := range path {
		in, ok := e.(*scope)
		if ok {
			e = c.lookupIn(in, ident, anyName)
		}
		if !ok || e == nil {
			panic(c.errorf(pos, "this needs '%s', which the built-in headers do not declare for this language", path[len(path)-1]))
		}
	}
	return e
}

// callLibrary calls a function that the built-in headers declare, choosing among its overloads.
func (c *checker) callLibrary(pos source.Pos, path []string, args ...tree.Expr) tree.Expr {
	set := &overloadSet{ident: path[len(path)-1], list: functionsOf(c.library(pos, path...))}
	operands := make([]operand, len(args))
	for i, arg := range args {
		operands[i] = operandOf(arg)
	}
	return c.callSet(set, operands, pos).x
}

// callRuntime calls a function of bits/language.h.
func (c *checker) callRuntime(pos source.Pos, ident string, args ...tree.Expr) tree.Expr {
	return c.callLibrary(pos, []string{runtimeNamespace, ident}, args...)
}

// marks are what a built-in header says about the use of a declaration.
type marks struct{ unsupported, retired string }

func marksOf(attrs syntax.Attributes) marks {
	return marks{attributeText(attrs, "warpbook::unsupported"), attributeText(attrs, "warpbook::retired")}
}

func attributeText(attrs syntax.Attributes, name string) string {
	if a := attrs.Find(name); a != nil && len(a.Args) > 0 {
		if text, ok := a.Args[0].(*syntax.StringLit); ok {
			return text.Value
		}
	}
	return ""
}

// heed acts on the marks of something that the user's code names.
func (c *checker) heed(m marks, ident string, pos source.Pos) {
	if m == (marks{}) || pos.InSystemHeader() && c.body == nil {
		return
	}
	if m.unsupported != "" {
		panic(c.unsupported(pos, m.unsupported))
	}
	if !c.retired[ident] && !pos.InSystemHeader() {
		c.retired[ident] = true
		c.diags.Addf(diag.Comment, diag.Retired, pos, "'%s' is retired from CUDA", ident).Helpf("%s", m.retired)
	}
}

// isHostAlgorithm reports whether fn is one of those that are constexpr here, but not in C++17.
func (fn *function) isHostAlgorithm() bool {
	names := []string{"swap", "sort", "fill", "copy", "reverse", "find", "count", "accumulate", "iota", "transform", "lower_bound", "upper_bound"}
	return fn.Pos.InSystemHeader() && slices.Contains(names, fn.Name.Ident) && fn.Name.Parent.String() == "std"
}

// isMerelyConstexpr reports whether nvcc takes fn for a host function. The built-in headers leave
// the space off many functions that it knows on both sides, so those that it does not are listed.
func (fn *function) isMerelyConstexpr() bool {
	if !fn.constexpr || fn.spaceWritten || fn.defaulted || fn.class != nil && fn.class.localSpace != 0 {
		return false
	}
	name := fn.Name
	if fn.class != nil {
		name = fn.class.Name
	}
	return !fn.Pos.InSystemHeader() ||
		name.Parent.String() == "std" && slices.Contains([]string{"min", "max", "clamp", "array", "complex"}, name.Ident)
}

// promotesToDouble reports whether fn is one of the templates of <cmath> that CUDA has no version of.
func (fn *function) promotesToDouble() bool {
	const names = "sqrt cbrt exp exp2 log log2 log10 sin cos tan atan tanh floor ceil round trunc fabs fmod atan2 fmin fmax hypot"
	return fn.from != nil && fn.Pos.InSystemHeader() && fn.Sig.Result.Kind == types.Double && slices.Contains(strings.Fields(names), fn.Name.Ident)
}

// headerOf names the header for the names that are most often used without it.
func headerOf(ident string) string {
	for _, entry := range [...]struct{ header, names string }{
		{"iostream", "cout cerr cin endl ostream istream"}, {"vector", "vector"}, {"string", "string to_string"},
		{"iomanip", "setw setprecision setfill"}, {"algorithm", "sort fill generate max_element min_element"},
		{"numeric", "accumulate iota"}, {"chrono", "chrono"}, {"random", "mt19937 random_device"},
		{"assert.h", "assert"}, {"float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX"}, {"limits", "numeric_limits"},
		{"cuda_fp16.h", "half __half half2 __half2"}, {"curand_kernel.h", "curandState curand_init"},
		{"cooperative_groups.h", "cooperative_groups"}, {"stdint.h", "uint8_t uint16_t uint32_t uint64_t int8_t int16_t int32_t int64_t uintptr_t"},
		{"fstream", "ifstream ofstream"}, {"sstream", "stringstream ostringstream istringstream"}, {"memory", "unique_ptr shared_ptr make_unique make_shared"},
		{"tuple", "tuple tie make_tuple"}, {"map", "map"}, {"array", "array"}, {"functional", "function"}, {"sys/time.h", "timeval gettimeofday"}, {"cuda_bf16.h", "__nv_bfloat16 nv_bfloat16"},
		{"helper_cuda.h", "checkCudaErrors getLastCudaError findCudaDevice"}, {"mma.h", "nvcuda wmma"},
	} {
		if slices.Contains(strings.Fields(entry.names), ident) {
			return entry.header
		}
	}
	return ""
}
