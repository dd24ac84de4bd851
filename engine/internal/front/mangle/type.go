package mangle

import (
	"fmt"
	"strconv"
	"strings"

	"warpbook/engine/internal/front/types"
)

var (
	basicCodes = [types.Nullptr + 1]string{
		types.Void: "v", types.Bool: "b", types.Char: "c", types.SChar: "a", types.UChar: "h", types.Short: "s", types.UShort: "t",
		types.Char16: "Ds", types.WChar: "w", types.Char32: "Di", types.Int: "i", types.UInt: "j", types.Long: "l", types.ULong: "m",
		types.LongLong: "x", types.ULongLong: "y", types.Half: "Dh", types.Float: "f", types.Double: "d", types.LongDouble: "e",
		types.Nullptr: "Dn",
	}
	refQualifiers = map[types.Kind]string{types.LValueRef: "R", types.RValueRef: "O"}
	// qualifierCodes are in the order that the ABI requires.
	qualifierCodes = [...]struct {
		qualifier types.Quals
		code      string
	}{
		{types.GlobalSpace, "U8CLglobal"}, {types.LocalSpace, "U7CLlocal"}, {types.ConstantSpace, "U10CLconstant"},
		{types.Restrict, "r"}, {types.Volatile, "V"}, {types.Const, "K"},
	}
)

func (m *mangler) qualifiers(q types.Quals) {
	for _, each := range qualifierCodes {
		if q.Has(each.qualifier) {
			m.WriteString(each.code)
		}
	}
}

func (m *mangler) typ(t *types.Type) {
	qualified := t.Quals != 0 && t.Kind != types.Array
	c := component{t: t}
	switch {
	case qualified:
	case t.Kind <= types.Nullptr:
		m.WriteString(basicCodes[t.Kind])
		return
	case t.Kind == types.Record:
		c = component{name: t.Class.Name}
	case t.Kind == types.Enumeration:
		c = component{name: t.Enum.Name}
	}
	switch {
	case m.substitute(c):
		return
	case qualified:
		m.qualifiers(t.Quals)
		m.typ(t.Unqualified())
	case c.name != nil:
		m.name(c.name)
	default:
		m.derived(t)
	}
	m.seen = append(m.seen, c)
}

// derived writes an unqualified type that has no name.
func (m *mangler) derived(t *types.Type) {
	switch t.Kind {
	case types.Pointer:
		m.WriteByte('P')
	case types.LValueRef, types.RValueRef:
		m.WriteString(refQualifiers[t.Kind])
	case types.MemberPointer:
		if m.WriteByte('M'); t.Pattern != nil {
			m.typ(t.Pattern.Args[0].Type)
		} else {
			m.typ(t.Class.Type())
		}
	case types.Array:
		if m.WriteByte('A'); t.Pattern != nil {
			m.expression(t.Pattern.Args[0].Type)
		} else if t.Len != types.Unbounded {
			m.WriteString(strconv.FormatInt(t.Len, 10))
		}
		m.WriteByte('_')
	case types.Vector:
		fmt.Fprintf(m, "Dv%d_", t.Len)
	case types.Expansion:
		m.WriteString("Dp")
	case types.Function:
		m.function(t.Func)
	case types.Param:
		m.sequence("T", int(t.Len), 10)
	case types.Applied:
		m.applied(t)
	default:
		m.WriteByte('u')
		m.identifier(fmt.Sprintf("dependent%x", uint32(t.Len)))
	}
	if t.Elem != nil {
		m.typ(t.Elem)
	}
}

func (m *mangler) function(sig *types.Signature) {
	m.qualifiers(sig.Quals)
	m.WriteByte('F')
	m.typ(sig.Result)
	m.params(sig)
	m.WriteString(refQualifiers[sig.Ref] + "E")
}

func (m *mangler) applied(t *types.Type) {
	if template := t.Pattern.Template; template != nil {
		m.name(&types.Name{Parent: template.Parent, Ident: template.Ident, Template: template, Args: t.Pattern.Args})
		return
	}
	m.typ(&types.Type{Kind: types.Param, Len: t.Len})
	m.arguments('I', t.Pattern.Args)
}

// expression writes a value that depends on template parameters.
func (m *mangler) expression(t *types.Type) {
	if t.Kind == types.Param {
		m.sequence("T", int(t.Len), 10)
	} else {
		fmt.Fprintf(m, "Lj%dE", uint32(t.Len))
	}
}

func (m *mangler) arguments(open byte, args []types.Arg) {
	m.WriteByte(open)
	for _, a := range args {
		m.argument(a)
	}
	m.WriteByte('E')
}

func (m *mangler) argument(a types.Arg) {
	switch a.Kind {
	case types.TypeArg:
		if t := a.Type; t.Kind != types.Param || t.Len >= int64(len(m.bound)) || m.bound[t.Len].Kind != types.ValueArg {
			m.typ(t)
			return
		}
		m.WriteByte('X')
		m.expression(a.Type)
		m.WriteByte('E')
	case types.ValueArg:
		m.WriteByte('L')
		m.typ(a.Type.Unqualified())
		if a.Type.IsSigned() {
			m.WriteString(strings.Replace(strconv.FormatInt(int64(a.Bits), 10), "-", "n", 1))
		} else {
			m.WriteString(strconv.FormatUint(a.Bits, 10))
		}
		m.WriteByte('E')
	case types.AddressArg:
		m.address(a)
	case types.TemplateArg:
		if c := (component{name: a.Name}); !m.substitute(c) {
			m.name(a.Name)
			m.seen = append(m.seen, c)
		}
	case types.PackArg:
		m.arguments('J', a.Pack)
	}
}

func (m *mangler) address(a types.Arg) {
	if !a.Type.IsReference() {
		m.WriteString("Xad")
		defer m.WriteByte('E')
	}
	m.WriteString("L_Z")
	m.encoding(a.Name)
	m.WriteByte('E')
}
