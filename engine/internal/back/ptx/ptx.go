// Package ptx prints optimised IR as PTX that NVIDIA's ptxas accepts. Nothing
// here reads it back: it is for people to study, and to compare with nvcc's.
package ptx

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"warpbook/engine/ctype"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

// Code is a module as PTX.
type Code struct {
	Listing source.Listing
	// Registers counts what each function declares, by its symbol.
	Registers map[string]profile.VirtualRegisters
}

// A module is what the functions of one listing share.
type module struct {
	files []string
	// support holds the text of each routine that the code calls and the program does not define.
	support  []string
	declared map[string]bool
	out      source.Listing
}

// Print writes m, whose blocks are in execution order, for a compute capability such as 90.
func Print(m *ir.Module, capability int) Code {
	p := &module{declared: map[string]bool{}}
	code := Code{Registers: map[string]profile.VirtualRegisters{}}
	var bodies source.Listing
	for i, f := range m.Funcs {
		if len(f.Blocks) > 0 {
			body := newFunction(p, f, i)
			bodies = append(bodies, body.listing()...)
			code.Registers[f.Symbol] = body.virtualRegisters()
		}
	}
	p.text(fmt.Sprintf(".version 8.0\n.target sm_%d\n.address_size 64\n", capability))
	for _, routine := range p.support {
		p.text(routine)
	}
	for _, f := range m.Funcs {
		if !f.Kernel {
			p.declareFunction(f)
		}
	}
	for _, v := range m.Vars {
		p.declareVariable(v)
	}
	p.out = append(p.out, bodies...)
	for i, name := range p.files {
		p.out.Addf(source.Pos{}, ".file %d %s", i+1, strconv.QuoteToASCII(name))
	}
	code.Listing = p.out
	return code
}

func (p *module) text(lines string) {
	for line := range strings.SplitSeq(lines, "\n") {
		p.out = append(p.out, source.Line{Text: line})
	}
}

func (p *module) fileNumber(name string) int {
	if !slices.Contains(p.files, name) {
		p.files = append(p.files, name)
	}
	return slices.Index(p.files, name) + 1
}

// identifier spells a symbol in the characters that PTX allows.
func identifier(symbol string) string {
	var name strings.Builder
	for i, c := range symbol {
		switch {
		case c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || i > 0 && '0' <= c && c <= '9':
			name.WriteRune(c)
		case c == '.':
			name.WriteByte('$')
		default:
			fmt.Fprintf(&name, "$%x$", c)
		}
	}
	return name.String()
}

func (p *module) declareFunction(f *ir.Func) {
	name := identifier(f.Symbol)
	if p.declared[name] {
		return
	}
	p.declared[name] = true
	var params []ir.Type
	for _, param := range passed(f, f.Params) {
		params = append(params, param.Value.Type)
	}
	linkage := ""
	if len(f.Blocks) == 0 {
		linkage = ".extern "
	}
	p.out.Addf(f.Pos, "%s.func %s;", linkage, prototype(name, resultOf(f), params))
}

// prototype spells a function's type around its name.
func prototype(name, result string, params []ir.Type) string {
	list := make([]string, len(params))
	for i, t := range params {
		list[i] = fmt.Sprintf(".param .%s param%d", passedAs(t), i)
	}
	return fmt.Sprintf("%s%s(%s)", result, name, strings.Join(list, ", "))
}

// handedOver returns the type of the composite that f returns in registers, or nil.
func handedOver(f *ir.Func) *ctype.Type {
	if f == nil || len(f.Params) == 0 || !f.Params[0].Handover {
		return nil
	}
	return f.Params[0].Object
}

// passed returns f's parameters, or a call's arguments, without the pointer that stands for such a result.
func passed[T any](f *ir.Func, all []T) []T {
	if handedOver(f) != nil {
		return all[1:]
	}
	return all
}

// resultParameter declares the .param in which a function returns, if it returns anything.
func resultParameter(name string, t ir.Type, object *ctype.Type) string {
	switch {
	case object != nil:
		return fmt.Sprintf(".param .align %d .b8 %s[%d]", object.Align, name, object.Size)
	case t != ir.Void:
		return fmt.Sprintf(".param .%s %s", passedAs(t), name)
	}
	return ""
}

func resultOf(f *ir.Func) string { return resultClause(f.Result, handedOver(f)) }

func resultClause(t ir.Type, object *ctype.Type) string {
	if declaration := resultParameter("func_retval0", t, object); declaration != "" {
		return "(" + declaration + ") "
	}
	return ""
}

func passedAs(t ir.Type) string { return fmt.Sprint("b", max(t.Bits(), 32)) }

// declareVariable declares v after the variables whose addresses it holds.
func (p *module) declareVariable(v *ir.Var) {
	name := identifier(v.Symbol)
	if p.declared[name] {
		return
	}
	p.declared[name] = true
	for _, r := range v.Relocs {
		if r.Var != nil {
			p.declareVariable(r.Var)
		} else {
			p.declareFunction(r.Func)
		}
	}
	head := fmt.Sprintf(".%s .align %d", spaceName(v.Space), max(v.Align, 1))
	if v.Managed {
		head = fmt.Sprintf(".global .attribute(.managed) .align %d", v.Align)
	}
	switch {
	case v.Dynamic:
		p.out.Addf(v.Pos, ".extern .shared .align 16 .b8 %s[];", name)
	case len(v.Relocs) > 0:
		words := initialWords(v)
		p.out.Addf(v.Pos, "%s .u64 %s[%d] = {%s};", head, name, len(words), strings.Join(words, ", "))
	case len(v.Init) > 0:
		bytes := make([]string, len(v.Init))
		for i, b := range v.Init {
			bytes[i] = strconv.Itoa(int(b))
		}
		p.out.Addf(v.Pos, "%s .b8 %s[%d] = {%s};", head, name, v.Size, strings.Join(bytes, ", "))
	default:
		p.out.Addf(v.Pos, "%s .b8 %s[%d];", head, name, max(v.Size, 1))
	}
}

func initialWords(v *ir.Var) []string {
	bits := make([]uint64, (v.Size+7)/8)
	for i, b := range v.Init {
		bits[i/8] |= uint64(b) << (i % 8 * 8)
	}
	words := make([]string, len(bits))
	for i, word := range bits {
		words[i] = strconv.FormatUint(word, 10)
	}
	for _, r := range v.Relocs {
		if r.Var != nil {
			words[r.Offset/8] = fmt.Sprintf("generic(%s)+%d", identifier(r.Var.Symbol), r.Addend)
		} else {
			words[r.Offset/8] = identifier(r.Func.Symbol)
		}
	}
	return words
}

func spaceName(s ir.Space) string {
	if s == ir.Constant {
		return "const"
	}
	return s.String()
}
