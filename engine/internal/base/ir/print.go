package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"warpbook/engine/source"
)

// The text form, which Parse reads back:
//
//	var @table constant 16 align 4 = "\x01"
//	kernel @scale(ptr %x, f32 %a) {
//	  local $tile 64 align 4
//	b0:
//	  %0 = i32 threadIdx.x
//	  %1 = ptr index %x, %0, #4
//	  %v.2 = f32 load.global.b32 %1
//	  branch true -> b1, b2
//	b1: from b0
//
// Constants show their type: 7, 7L, 1.5f, 1.5, 0p, true, undef.i32. A numeric
// immediate follows #. A callee, or the variable of a check, follows "of".

// Listing prints the module.
func (m *Module) Listing() source.Listing {
	var out source.Listing
	if m.Host {
		out.Addf(source.Pos{}, "host")
	}
	for _, v := range m.Vars {
		out.Addf(v.Pos, "var %s %v %s", sigil('@', v.Symbol), v.Space, v.describe())
	}
	for _, f := range m.Funcs {
		out = append(out, f.Listing()...)
	}
	return out
}

func (m *Module) String() string { return m.Listing().String() }

func (f *Func) String() string { return f.Listing().String() }

func (v *Var) describe() string {
	text := fmt.Sprintf("%d align %d", v.Size, v.Align)
	for _, attribute := range v.attributes() {
		if *attribute.set {
			text += " " + attribute.name
		}
	}
	if len(v.Init) > 0 {
		text += " = " + strconv.Quote(string(v.Init))
	}
	for _, r := range v.Relocs {
		var symbol string
		if r.Var != nil {
			symbol = r.Var.Symbol
		} else {
			symbol = r.Func.Symbol
		}
		text += fmt.Sprintf(" at %d %s %d", r.Offset, sigil('@', symbol), r.Addend)
	}
	return text
}

type attribute struct {
	name string
	set  *bool
}

func (v *Var) attributes() []attribute {
	return []attribute{
		{"readonly", &v.ReadOnly}, {"managed", &v.Managed}, {"dynamic", &v.Dynamic},
		{"device", &v.Device}, {"spill", &v.Spill}, {"handover", &v.Handover},
	}
}

// sigil quotes a name that would not read back as one word.
func sigil(mark rune, name string) string {
	if name == "" || strings.ContainsAny(name, wordBreaks+`"`) {
		name = strconv.Quote(name)
	}
	return string(mark) + name
}

// A printer numbers values and blocks in order, so that equal code prints equally.
type printer struct {
	values map[*Value]string
	blocks map[*Block]string
	locals map[*Var]string
}

func newPrinter(f *Func) *printer {
	p := &printer{map[*Value]string{}, map[*Block]string{}, map[*Var]string{}}
	taken := map[string]bool{}
	unique := func(mark rune, name, fallback string, i int) string {
		if name == "" {
			name = fmt.Sprint(fallback, i)
		}
		for taken[sigil(mark, name)] {
			name = fmt.Sprint(name, "_", i)
		}
		taken[sigil(mark, name)] = true
		return sigil(mark, name)
	}
	for i, param := range f.Params {
		p.values[param.Value] = unique('%', param.Name, "arg", i)
	}
	for i, local := range f.Locals {
		p.locals[local] = unique('$', local.Name, "tmp", i)
	}
	for i, b := range f.Blocks {
		p.blocks[b] = fmt.Sprint("b", i)
	}
	for v := range f.Values {
		if v.Type == Void {
			continue
		}
		name := strconv.Itoa(len(p.values) - len(f.Params))
		if v.Holds != nil && v.Holds.Name != "" {
			name = v.Holds.Name + "." + name
		}
		p.values[v] = sigil('%', name)
	}
	return p
}

// Listing prints the function.
func (f *Func) Listing() source.Listing {
	p := newPrinter(f)
	var out source.Listing
	if len(f.Blocks) == 0 {
		out.Addf(f.Pos, "%s", p.signature(f))
		return out
	}
	out.Addf(f.Pos, "%s {", p.signature(f))
	for _, local := range f.Locals {
		out.Addf(local.Pos, "  local %s %s", p.locals[local], local.describe())
	}
	for _, b := range f.Blocks {
		out.Addf(source.Pos{}, "%s", p.label(b))
		for _, v := range b.Values {
			out.Addf(v.Pos, "  %s", p.instruction(v))
		}
	}
	out.Addf(source.Pos{}, "}")
	return out
}

func (p *printer) signature(f *Func) string {
	var params []string
	for _, param := range f.Params {
		text := param.Value.Type.String()
		if param.Restrict {
			text += " restrict"
		}
		if param.Space != Generic {
			text += " " + param.Space.String()
		}
		if param.Aggregate() {
			text += fmt.Sprintf(" byvalue %d align %d", param.CType.Size, param.CType.Align)
		}
		params = append(params, text+" "+p.values[param.Value])
	}
	keyword := "func"
	if f.Kernel {
		keyword = "kernel"
	}
	text := fmt.Sprintf("%s %s(%s)", keyword, sigil('@', f.Symbol), strings.Join(params, ", "))
	if f.Result != Void {
		text += " " + f.Result.String()
	}
	if f.System {
		text += " system"
	}
	text += [...]string{"", " inline", " noinline"}[f.Inline]
	if f.Bounds != (LaunchBounds{}) {
		text += fmt.Sprintf(" bounds %d %d %d", f.Bounds.MaxThreads, f.Bounds.MinBlocks, f.Bounds.MaxRegisters)
	}
	return text
}

func (p *printer) label(b *Block) string {
	text := p.blocks[b] + ":"
	if b.Loop != nil {
		text += " loop"
		if b.Loop.Unroll != 0 {
			text += fmt.Sprint(" unroll ", b.Loop.Unroll)
		}
	}
	if len(b.Phis()) > 0 {
		text += " from " + p.blockList(b.Preds)
	}
	return text
}

func (p *printer) blockList(blocks []*Block) string {
	names := make([]string, len(blocks))
	for i, b := range blocks {
		names[i] = p.blocks[b]
	}
	return strings.Join(names, ", ")
}

func (p *printer) instruction(v *Value) string {
	text := v.String()
	if v.Type != Void {
		text = fmt.Sprintf("%s = %v %s", p.values[v], v.Type, text)
	}
	var operands []string
	for _, arg := range v.Args {
		operands = append(operands, p.operand(arg))
	}
	if ops[v.Op].immediates == nil && (v.Imm != 0 || v.Op == OpExtract) {
		operands = append(operands, fmt.Sprint("#", v.Imm))
	}
	if len(operands) > 0 {
		text += " " + strings.Join(operands, ", ")
	}
	switch {
	case v.Func != nil:
		text += " of " + sigil('@', v.Func.Symbol)
	case v.Var != nil:
		text += " of " + p.variable(v.Var)
	case v.Op.Is(Ends) && len(v.Block.Succs) > 0:
		text += " -> " + p.blockList(v.Block.Succs)
	}
	return text
}

func (p *printer) variable(v *Var) string {
	if name, ok := p.locals[v]; ok {
		return name
	}
	if v.Space == Local {
		return sigil('$', v.Name)
	}
	return sigil('@', v.Symbol)
}

func (p *printer) operand(v *Value) string {
	switch v.Op {
	case OpConst:
		return v.literal()
	case OpUndef:
		return "undef." + v.Type.String()
	case OpAddr:
		return p.variable(v.Var)
	case OpFuncAddr:
		return sigil('@', v.Func.Symbol)
	}
	if name, ok := p.values[v]; ok {
		return name
	}
	return fmt.Sprintf("%%missing.%v.%d", v.Op, v.ID)
}

func (v *Value) literal() string {
	switch v.Type {
	case I1:
		return strconv.FormatBool(v.Imm != 0)
	case I64:
		return fmt.Sprint(v.Imm, "L")
	case Ptr:
		return fmt.Sprint(v.Imm, "p")
	case F32, F64:
		return v.floatLiteral()
	default:
		return fmt.Sprint(v.Int())
	}
}

func (v *Value) floatLiteral() string {
	x := v.Float()
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Sprintf("%#x.%v", v.Bits(), v.Type)
	}
	text := strconv.FormatFloat(x, 'g', -1, v.Type.Bits())
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	if v.Type == F32 {
		text += "f"
	}
	return text
}
