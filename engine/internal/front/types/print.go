package types

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var basicNames = [Nullptr + 1]string{
	Void: "void", Bool: "bool", Char: "char", SChar: "signed char", UChar: "unsigned char",
	Short: "short", UShort: "unsigned short", Char16: "char16_t", WChar: "wchar_t", Char32: "char32_t",
	Int: "int", UInt: "unsigned int", Long: "long", ULong: "unsigned long",
	LongLong: "long long", ULongLong: "unsigned long long",
	Half: "half", Float: "float", Double: "double", LongDouble: "long double", Nullptr: "std::nullptr_t",
}

// String spells the qualifiers, separated by spaces.
func (q Quals) String() string {
	var words []string
	for bit, word := range [...]string{"const", "volatile", "__restrict__", "__global", "__local", "__constant"} {
		if q&(1<<bit) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// String spells the type as a programmer would: "const float*".
func (t *Type) String() string { return t.Declare("") }

// Declare spells a declaration of name with type t.
func (t *Type) Declare(name string) string {
	switch t.Kind {
	case Pointer, LValueRef, RValueRef, MemberPointer:
		name = spaced(spaced(t.pointerSymbol(), t.Quals.String()), name)
		if t.Elem.Kind == Array || t.Elem.Kind == Function {
			name = "(" + name + ")"
		}
		return t.Elem.Declare(name)
	case Array:
		if t.Len == Unbounded {
			return t.Elem.Declare(name + "[]")
		}
		return t.Elem.Declare(fmt.Sprintf("%s[%d]", name, t.Len))
	case Function:
		return t.Func.Result.Declare(name + t.Func.String())
	}
	return spaced(spaced(t.Quals.String(), t.specifier()), name)
}

func spaced(a, b string) string {
	if a == "" || b == "" || strings.ContainsRune("*&[", rune(b[0])) {
		return a + b
	}
	return a + " " + b
}

func (t *Type) pointerSymbol() string {
	switch {
	case t.Kind == LValueRef:
		return "&"
	case t.Kind == RValueRef:
		return "&&"
	case t.Class != nil:
		return t.Class.Name.String() + "::*"
	}
	return "*"
}

func (t *Type) specifier() string {
	switch t.Kind {
	case Record:
		return t.Class.Name.String()
	case Enumeration:
		return t.Enum.Name.String()
	case Vector:
		return strings.Replace(t.Elem.String(), "unsigned ", "u", 1) + strconv.FormatInt(t.Len, 10)
	case Param, Applied, Expansion, Opaque:
		return "auto"
	}
	return basicNames[t.Kind]
}

// String spells the parameter list and the qualifiers after it.
func (s *Signature) String() string {
	var params []string
	for _, p := range s.Params {
		params = append(params, p.String())
	}
	if s.Variadic {
		params = append(params, "...")
	}
	return spaced("("+strings.Join(params, ", ")+")", s.Quals.String())
}

// String spells the name with its namespaces, classes and template arguments,
// but without any function that it is local to.
func (n *Name) String() string {
	if n == nil {
		return ""
	}
	own := n.Ident
	switch {
	case n.Namespace && own == "":
		return n.Parent.String()
	case n.Lambda != nil:
		return "(lambda)"
	case own == "":
		own = "(unnamed)"
	case n.Template != nil:
		own += n.argumentList()
	}
	if n.Parent == nil || n.Parent.Func != nil {
		return own
	}
	return strings.TrimPrefix(n.Parent.String()+"::"+own, "::")
}

// argumentList is bounded and remembered, since each level of nesting can double its length.
func (n *Name) argumentList() string {
	const longest = 1000
	if n.spelledArgs == "" {
		if n.spelledArgs = "<" + joinArgs(withoutPolicies(n.Args)) + ">"; len(n.spelledArgs) > longest {
			n.spelledArgs = "<...>"
		}
	}
	return n.spelledArgs
}

// withoutPolicies drops the last arguments of a standard container, which nobody writes.
func withoutPolicies(args []Arg) []Arg {
	for len(args) > 1 {
		last := args[len(args)-1].Type
		if last == nil || last.Kind != Record || last.Class.Name.Parent.String() != "std" ||
			!slices.Contains([]string{"allocator", "default_delete", "hash", "equal_to"}, last.Class.Name.Ident) {
			break
		}
		args = args[:len(args)-1]
	}
	return args
}

// String spells the argument.
func (a Arg) String() string {
	switch a.Kind {
	case TypeArg:
		return a.Type.String()
	case ValueArg:
		if a.Type.Kind == Bool {
			return strconv.FormatBool(a.Bits != 0)
		}
		if a.Type.IsSigned() {
			return strconv.FormatInt(int64(a.Bits), 10)
		}
		return strconv.FormatUint(a.Bits, 10)
	case PackArg:
		return joinArgs(a.Pack)
	}
	return a.Name.String()
}

func joinArgs(args []Arg) string {
	var parts []string
	for _, a := range args {
		if s := a.String(); s != "" {
			parts = append(parts, s)
		}
	}
	return strings.Join(parts, ", ")
}
