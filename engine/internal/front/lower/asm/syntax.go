package asm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"warpbook/engine/internal/base/ir"
)

// This file cuts inline PTX into instructions.

var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`) })

var labelPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w$%=]+\s*:`) })

// statements splits PTX into instructions, labels with their colons, and the braces of scopes.
func statements(text string) (list []string) {
	code := comment().ReplaceAllString(strings.ReplaceAll(text, "%%", "%"), " ")
	for code = strings.TrimSpace(code); code != ""; code = strings.TrimSpace(code) {
		first := labelPrefix().FindString(code)
		switch {
		case code[0] == '{' || code[0] == '}':
			first, code = code[:1], code[1:]
		case first != "":
			code = code[len(first):]
		default:
			first, code, _ = strings.Cut(code, ";")
		}
		if first = strings.TrimSpace(first); first != "" {
			list = append(list, first)
		}
	}
	return list
}

// instruction is one PTX instruction, such as "mad.lo.s32 %0, %1, 4, %2".
type instruction struct {
	name      string
	modifiers []string
	// to and from are the first and last types named; only a conversion has two.
	to, from ptxType
	operands []string
}

func (in *instruction) has(modifier string) bool { return slices.Contains(in.modifiers, modifier) }

// ptxType is a type such as .s32: its letter and its bits. A predicate is p1.
type ptxType struct {
	letter byte
	bits   int64
}

func parseType(modifier string) (ptxType, bool) {
	if modifier == "pred" {
		return ptxType{'p', 1}, true
	}
	for _, bits := range []int64{8, 16, 32, 64} {
		if letter, ok := strings.CutSuffix(modifier, strconv.FormatInt(bits, 10)); ok && len(letter) == 1 && strings.ContainsAny(letter, "busf") {
			return ptxType{letter[0], bits}, true
		}
	}
	return ptxType{}, false
}

func (t ptxType) signed() bool  { return t.letter == 's' }
func (t ptxType) isFloat() bool { return t.letter == 'f' }

func (t ptxType) register() ir.Type {
	switch t {
	case ptxType{'p', 1}:
		return ir.I1
	case ptxType{'f', 32}:
		return ir.F32
	case ptxType{'f', 64}:
		return ir.F64
	}
	if t.bits == 64 {
		return ir.I64
	}
	return ir.I32
}

var (
	predicate = ptxType{'p', 1}
	word      = ptxType{'u', 32}
)

func cutWord(s string) (first, rest string) {
	if i := strings.IndexAny(s, " \t\r\n["); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

func parseInstruction(text string) *instruction {
	opcode, rest := cutWord(text)
	for strings.HasPrefix(rest, ".") {
		var more string
		more, rest = cutWord(rest)
		opcode += more
	}
	parts := strings.Split(strings.TrimPrefix(opcode, "."), ".")
	in := &instruction{name: parts[0], modifiers: parts[1:]}
	for _, modifier := range in.modifiers {
		if t, ok := parseType(modifier); ok {
			if in.from = t; in.to.bits == 0 {
				in.to = t
			}
		}
	}
	rest = strings.Join(strings.Fields(rest), "")
	for rest != "" {
		closed := 0
		if rest[0] == '{' {
			closed = max(strings.IndexByte(rest, '}'), 0)
		}
		operand, after, _ := strings.Cut(rest[closed:], ",")
		in.operands, rest = append(in.operands, rest[:closed]+operand), after
	}
	return in
}
