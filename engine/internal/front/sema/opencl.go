package sema

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file holds the rules in which OpenCL C differs from CUDA C++, other than its vectors.

// tagHome returns the scope that a class or enumeration belongs to. In C that is never a struct's.
func (c *checker) tagHome(pos source.Pos) *scope {
	home := c.scope.home()
	for c.openCL && home.class != nil && !pos.InSystemHeader() {
		home = home.parent.home()
	}
	return home
}

// mustFindUntagged finds a type that is named without "struct" or "enum", which in C only a typedef can be.
func (c *checker) mustFindUntagged(name *syntax.Name) entity {
	e := c.mustFind(name, anyName)
	if t, ok := e.(*typeName); ok && t.tag && c.openCL && !t.pos.InSystemHeader() {
		panic(c.errorf(name.Pos, "in C, '%s' needs its keyword before it, such as 'struct'", name.Ident).Helpf("or give it a typedef"))
	}
	return e
}

// differOnlyInSign holds for the types between whose pointers C compilers convert with a warning.
func differOnlyInSign(a, b *types.Type) bool {
	return a.IsInteger() && b.IsInteger() && a.Size() == b.Size()
}

func spaceName(t *types.Type) string { return cmp.Or((t.Quals & types.Spaces).String(), "__private") }

// checkAddressSpace keeps a pointer in its address space (OpenCL C 1.2, section 6.5).
func (c *checker) checkAddressSpace(op operand, to *types.Type) {
	if !c.openCL || op.pos.InSystemHeader() || op.isString() || tree.IsZero(op.x) || c.forBuiltIn {
		return
	}
	if from := decay(op.x.Type()); from.Kind == types.Pointer && spaceName(from.Elem) != spaceName(to.Elem) {
		panic(c.errorf(op.pos, "this points at %s memory, but '%v' at %s memory", spaceName(from.Elem), to, spaceName(to.Elem)).
			Helpf("declare that pointer with '%s' too", spaceName(from.Elem)))
	}
}

// checkOpenCLVariable holds a variable to the address spaces that its scope allows.
func (c *checker) checkOpenCLVariable(v *variable, flags syntax.Flags, d *syntax.Declarator) {
	space := v.Type.Quals & types.Spaces
	inKernel := c.body != nil && c.body.fn.Space == tree.Kernel
	c.enforce(v.Pos,
		rule{c.body == nil && v.Type.Quals&(types.ConstantSpace|types.Const) == 0, "a variable outside functions must be __constant"},
		rule{space == types.LocalSpace && !inKernel, "only a kernel can declare a __local variable: declare it there, and pass a pointer"},
		rule{space == types.LocalSpace && inKernel && c.body.block != c.body.fn.Body, "a __local variable belongs in the outermost block of its kernel"},
		rule{space == types.GlobalSpace, "a variable cannot be __global: only a pointer can point there"},
		rule{space == types.ConstantSpace && d.Init == nil && flags&syntax.Extern == 0, "a __constant variable needs an initialiser"},
		rule{c.body != nil && flags&syntax.Static != 0 && v.Type.Quals&(types.ConstantSpace|types.Const) == 0, "a variable in a function cannot be static"},
	)
}

// checkOpenCLFunction refuses what only C++ has, and the parameters that a host could not pass (section 6.9).
func (c *checker) checkOpenCLFunction(fn *function, attrs syntax.Attributes) {
	c.enforce(fn.Pos, rule{attrs.Find("overloadable") == nil && slices.ContainsFunc(c.siblings(fn), func(old *function) bool {
		return !old.Pos.InSystemHeader() && !old.Sig.SameParams(fn.Sig)
	}), "C has no overloading: make the declarations of this function agree, or rename one"})
	for _, p := range fn.params {
		c.enforce(p.decl.Pos,
			rule{p.t.IsReference(), "C has no references: pass a pointer"},
			rule{p.decl.Default != nil, "C has no default arguments"},
			rule{p.t.Quals&types.Spaces != 0, "an address space belongs before what a pointer points at, not on a parameter itself"},
			rule{fn.Space == tree.Kernel && p.t.Kind == types.Bool, "a kernel cannot take a bool, whose size differs between devices: use an int"},
		)
	}
}

var vectorFormat = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%%|(%[-+ #0-9.]*)v(\d{1,2})(?:hl|(hh|h|l))?(.)`) })

// spreadVectors rewrites a call of printf so that each "%v4f" is four conversions, and its vector four arguments (section 6.12.13).
func (c *checker) spreadVectors(args []operand) []operand {
	if len(args) == 0 || !args[0].isString() {
		return args
	}
	format := vectorFormat().ReplaceAllStringFunc(string(tree.Root(args[0].x).Data.Bytes), func(conversion string) string {
		part := vectorFormat().FindStringSubmatch(conversion)
		if n, _ := strconv.Atoi(part[2]); n > 0 {
			return strings.Repeat(","+part[1]+part[3]+part[4], n)[1:]
		}
		return conversion
	})
	spread := []operand{c.stringLiteral(args[0].pos, format, charType)}
	for _, arg := range args[1:] {
		if !arg.is(types.Vector) {
			spread = append(spread, arg)
			continue
		}
		l := c.newLanes(arg.pos)
		each := l.read(arg, nil)
		spread = append(spread, l.finish(each(0)))
		for i := int64(1); i < arg.x.Type().Len; i++ {
			spread = append(spread, operandOf(each(i)))
		}
	}
	return spread
}
