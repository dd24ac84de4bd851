package ptx

import (
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/internal/base/ir"
)

// callFor writes a call, or an operation that PTX leaves to a routine.
func (f *function) callFor(v *ir.Value) {
	switch v.Op {
	case ir.OpCall:
		f.call(v, identifier(v.Func.Symbol), passed(v.Func, v.Args))
	case ir.OpCallIndirect:
		f.call(v, f.operand(v.Args[0]), v.Args[1:])
	case ir.OpCopy:
		f.callSupport(v, "__copy_bytes", copyBytes, v.Args)
	case ir.OpFill:
		f.callSupport(v, "__fill_bytes", fillBytes, v.Args)
	case ir.OpAssertFail:
		condition, name := v.Args[0], v.Args[1]
		f.callDriver(v, "__assertfail", condition, name, f.Int(ir.I32, int64(v.Pos.Line())), name, f.Int(ir.I64, 1))
	default:
		f.callDriver(v, map[ir.Op]string{ir.OpPrintf: "vprintf", ir.OpMalloc: "malloc", ir.OpFree: "free"}[v.Op], v.Args...)
	}
}

func typesOf(values []*ir.Value) []ir.Type {
	types := make([]ir.Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}

func (f *function) callDriver(v *ir.Value, name string, args ...*ir.Value) {
	f.callSupport(v, name, ".extern .func "+prototype(name, resultClause(v.Type, nil), typesOf(args))+";", args)
}

// callLibdevice calls a function of NVIDIA's maths library, which nvcc would copy
// in. That library is not ours to print, so a weak definition holds its place.
func (f *function) callLibdevice(v *ir.Value) {
	name := "__nv_" + ir.MathFuncs[v.Imm]
	if v.Type == ir.F32 {
		name += "f"
	}
	f.callSupport(v, name, ".weak .func "+prototype(name, resultClause(v.Type, nil), typesOf(v.Args))+" { trap; } // link with libdevice to replace it", v.Args)
}

func (f *function) callSupport(v *ir.Value, name, text string, args []*ir.Value) {
	if !f.declared[name] {
		f.declared[name], f.support = true, append(f.support, text)
	}
	f.call(v, name, args)
}

func (f *function) call(v *ir.Value, target string, args []*ir.Value) {
	f.line("{")
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = fmt.Sprint("param", i)
		f.line(fmt.Sprintf(".param .%s %s;", passedAs(arg.Type), names[i]))
		f.send(arg, "["+names[i]+"]")
	}
	operands := []string{target, "(" + strings.Join(names, ", ") + ")"}
	if declaration := resultParameter("retval0", v.Type, handedOver(v.Func)); declaration != "" {
		f.line(declaration + ";")
		operands = append([]string{"(retval0)"}, operands...)
	}
	if v.Op == ir.OpCallIndirect {
		label := fmt.Sprintf("prototype_%d_%d", f.number, len(f.body))
		f.line(label + " : .callprototype " + prototype("_ ", resultClause(v.Type, nil), typesOf(args)) + ";")
		operands = append(operands, label)
	}
	f.emit("call", operands...)
	if v.Type != ir.Void {
		f.receive(v, passedAs(v.Type), "[retval0]")
	}
	if handedOver(v.Func) != nil {
		f.receiveObject(v)
	}
	f.line("}")
}

// send stores an argument or a result.
func (f *function) send(v *ir.Value, to string) {
	operand := f.inRegister(v)
	if v.Type == ir.I1 {
		operand = f.compute(word, "selp.u32", "1", "0", operand)
	}
	f.emit("st.param."+passedAs(v.Type), to, operand)
}

// receive loads a parameter or a result.
func (f *function) receive(v *ir.Value, element, from string) {
	if v.Type == ir.I1 {
		f.define(v, "setp.ne.u32", f.compute(word, "ld.param."+element, from), "0")
		return
	}
	f.define(v, "ld.param."+element, from)
}

// receiveObject makes the loads that take a composite result, which follow their call in its block.
func (f *function) receiveObject(call *ir.Value) {
	later := call.Block.Values[slices.Index(call.Block.Values, call)+1:]
	for _, v := range later {
		if v.Op == ir.OpCall && handedOver(v.Func) != nil && v.Args[0] == call.Args[0] {
			return
		}
		if v.Op == ir.OpLoad && v.Args[0] == call.Args[0] && f.needed[v.ID] {
			f.receive(v, element(v.Type, v.Size, false), fmt.Sprintf("[retval0+%d]", v.Imm))
		}
	}
}

// copyBytes goes backwards when the destination lies above the source, since they may overlap.
const copyBytes = `.func __copy_bytes(.param .b64 to, .param .b64 from, .param .b64 count)
{
    .reg .pred %more, %up;
    .reg .b32 %byte;
    .reg .b64 %to, %from, %left, %first, %step;
    ld.param.u64 %to, [to];
    ld.param.u64 %from, [from];
    ld.param.u64 %left, [count];
    setp.le.u64 %up, %to, %from;
    sub.s64 %first, %left, 1;
    selp.b64 %first, 0, %first, %up;
    selp.b64 %step, 1, -1, %up;
    add.s64 %to, %to, %first;
    add.s64 %from, %from, %first;
$L__next:
    setp.ne.s64 %more, %left, 0;
    @!%more ret;
    ld.u8 %byte, [%from];
    st.u8 [%to], %byte;
    add.s64 %to, %to, %step;
    add.s64 %from, %from, %step;
    sub.s64 %left, %left, 1;
    bra $L__next;
}`

const fillBytes = `.func __fill_bytes(.param .b64 to, .param .b32 byte, .param .b64 count)
{
    .reg .pred %more;
    .reg .b32 %byte;
    .reg .b64 %to, %left;
    ld.param.u64 %to, [to];
    ld.param.u32 %byte, [byte];
    ld.param.u64 %left, [count];
$L__next:
    setp.ne.s64 %more, %left, 0;
    @!%more ret;
    st.u8 [%to], %byte;
    add.s64 %to, %to, 1;
    sub.s64 %left, %left, 1;
    bra $L__next;
}`
