// Package mangle gives entities their symbols under the Itanium C++ ABI, as g++ and nvcc do.
//
// Types do not keep the expressions that depend on template parameters, so a signature that has one
// gets a vendor's type in its place. Such a symbol is well formed, but is not the one that nvcc gives.
package mangle

import (
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"warpbook/engine/internal/front/types"
)

// Symbol returns the symbol of a function or variable.
func Symbol(name *types.Name) string {
	if isPlain(name) {
		return name.Ident
	}
	var m mangler
	m.WriteString("_Z")
	m.encoding(name)
	return m.String()
}

// Type returns the name that typeid gives for t.
func Type(t *types.Type) string {
	var m mangler
	m.typ(t)
	return m.String()
}

// Display returns a symbol's name without the parameters, as c++filt -p prints it.
// Abbreviations can stand for a name of any length, so a long symbol is left as it is.
func Display(symbol string) string {
	const longestSymbol, longestName = 1000, 12 // the second is a power of two
	if len(symbol) > longestSymbol {
		return symbol
	}
	return demangle.Filter(symbol, demangle.NoParams, demangle.MaxLength(longestName))
}

func isPlain(n *types.Name) bool {
	return n.CLinkage || n.Parent == nil && n.Template == nil && (n.Func == nil || n.Ident == "main")
}

type mangler struct {
	strings.Builder
	// seen holds the components that may be abbreviated, in order of appearance.
	seen []component
	// bound holds the arguments of the template whose signature is being written.
	bound []types.Arg
}

// component is a name or, for a type that is not just a class or enumeration, the type.
type component struct {
	name *types.Name
	t    *types.Type
}

// substitute writes the abbreviation of c, if it has one.
func (m *mangler) substitute(c component) bool {
	for i, old := range m.seen {
		if old.name == c.name && (c.t == nil || types.Identical(old.t, c.t)) {
			m.sequence("S", i, 36)
			return true
		}
	}
	return false
}

// sequence writes a number in the ABI's way: nothing for 0, and otherwise one less.
func (m *mangler) sequence(prefix string, n, base int) {
	m.WriteString(prefix)
	if n > 0 {
		m.WriteString(strings.ToUpper(strconv.FormatInt(int64(n-1), base)))
	}
	m.WriteByte('_')
}

func (m *mangler) identifier(s string) {
	m.WriteString(strconv.Itoa(len(s)))
	m.WriteString(s)
}

// encoding writes a name and, for a function, its signature.
func (m *mangler) encoding(n *types.Name) {
	if isPlain(n) {
		m.identifier(n.Ident)
		return
	}
	m.name(n)
	if n.Func == nil {
		return
	}
	defer func(outer []types.Arg) { m.bound = outer }(m.bound)
	m.bound = n.Args
	if n.Template != nil && !isConstructor(n) && n.Ident != conversionIdent {
		m.typ(n.Func.Result)
	}
	m.params(n.Func)
}

func (m *mangler) params(sig *types.Signature) {
	for _, p := range sig.Params {
		m.typ(p.Unqualified())
	}
	if sig.Variadic {
		m.WriteByte('z')
	} else if len(sig.Params) == 0 {
		m.WriteByte('v')
	}
}

func isStd(n *types.Name) bool { return n != nil && n.Parent == nil && n.Namespace && n.Ident == "std" }

// isRoot reports whether names directly inside scope need no prefix of their own.
func isRoot(scope *types.Name) bool { return scope == nil || scope.Func != nil }

func (m *mangler) name(n *types.Name) {
	local := n
	for !isRoot(local.Parent) {
		local = local.Parent
	}
	if local.Parent != nil {
		m.WriteByte('Z')
		m.encoding(local.Parent)
		m.WriteByte('E')
		defer m.discriminator(local)
	}
	if isRoot(n.Parent) || isStd(n.Parent) {
		m.path(n)
		return
	}
	m.WriteByte('N')
	if n.Func != nil {
		m.qualifiers(n.Func.Quals)
		m.WriteString(refQualifiers[n.Func.Ref])
	}
	m.path(n)
	m.WriteByte('E')
}

// discriminator tells apart the entities of one function that have one name.
func (m *mangler) discriminator(n *types.Name) {
	switch number := strconv.Itoa(n.Ordinal - 1); {
	case n.Ordinal == 0 || n.Ident == "" || n.Lambda != nil:
	case len(number) == 1:
		m.WriteString("_" + number)
	default:
		m.WriteString("__" + number + "_")
	}
}

// path writes n with the scopes around it, as far as the enclosing function.
func (m *mangler) path(n *types.Name) {
	if n.Template != nil {
		if template := (component{name: n.Template}); !m.substitute(template) {
			m.prefix(n.Parent)
			m.unqualified(n)
			m.seen = append(m.seen, template)
		}
		m.arguments('I', n.Args)
		return
	}
	m.prefix(n.Parent)
	m.unqualified(n)
}

func (m *mangler) prefix(scope *types.Name) {
	switch c := (component{name: scope}); {
	case isRoot(scope):
	case isStd(scope):
		m.WriteString("St")
	case !m.substitute(c):
		m.path(scope)
		m.seen = append(m.seen, c)
	}
}

const conversionIdent = "operator"

func isConstructor(n *types.Name) bool {
	return n.Func != nil && !isRoot(n.Parent) && !n.Parent.Namespace && n.Ident == n.Parent.Ident
}

func (m *mangler) unqualified(n *types.Name) {
	suffix, isLiteral := strings.CutPrefix(n.Ident, `operator""`)
	switch {
	case n.Lambda != nil:
		m.WriteString("Ul")
		m.params(n.Lambda)
		m.sequence("E", n.Ordinal, 10)
	case isConstructor(n):
		m.WriteString("C1")
	case n.Namespace && n.Ident == "":
		m.identifier("_GLOBAL__N_1")
	case n.Ident == "":
		m.sequence("Ut", n.Ordinal, 10)
	case n.Ident[0] == '~':
		m.WriteString("D1")
	case n.Ident == conversionIdent && n.Func != nil:
		m.WriteString("cv")
		m.typ(n.Func.Result)
	case isLiteral:
		m.WriteString("li")
		m.identifier(suffix)
	default:
		if code := operatorCode(n); code != "" {
			m.WriteString(code)
		} else {
			m.identifier(n.Ident)
		}
	}
}

var (
	operators = map[string]string{
		" new": "nw", " new[]": "na", " delete": "dl", " delete[]": "da", "~": "co", "+": "pl", "-": "mi", "*": "ml", "/": "dv",
		"%": "rm", "&": "an", "|": "or", "^": "eo", "=": "aS", "+=": "pL", "-=": "mI", "*=": "mL", "/=": "dV", "%=": "rM",
		"&=": "aN", "|=": "oR", "^=": "eO", "<<": "ls", ">>": "rs", "<<=": "lS", ">>=": "rS", "==": "eq", "!=": "ne",
		"<": "lt", ">": "gt", "<=": "le", ">=": "ge", "<=>": "ss", "!": "nt", "&&": "aa", "||": "oo", "++": "pp", "--": "mm", ",": "cm",
		"->*": "pm", "->": "pt", "()": "cl", "[]": "ix",
	}
	unaryOperators = map[string]string{"+": "ps", "-": "ng", "*": "de", "&": "ad"}
)

// operatorCode is empty unless n names an operator.
func operatorCode(n *types.Name) string {
	symbol, ok := strings.CutPrefix(n.Ident, "operator")
	if !ok || n.Func == nil {
		return ""
	}
	operands := len(n.Func.Params)
	if n.Parent != nil && !n.Parent.Namespace {
		operands++
	}
	if code := unaryOperators[symbol]; code != "" && operands == 1 {
		return code
	}
	return operators[symbol]
}
