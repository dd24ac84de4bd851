package token

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Numeral is the meaning of a Number token.
type Numeral struct {
	IsFloat bool
	Int     uint64
	// Float is already rounded to the type that Suffix names.
	Float   float64
	Decimal bool
	// Suffix is in lower case if it is one of the language's own.
	Suffix      string
	UserDefined bool
}

// ParseNumber reads a Number token [lex.icon, lex.fcon].
func ParseNumber(text string) (Numeral, error) {
	s := strings.ToLower(strings.ReplaceAll(text, "'", ""))
	digits, exponent, start := "0123456789.", byte('e'), 0
	if strings.HasPrefix(s, "0x") {
		digits, exponent, start = "0123456789abcdef.", 'p', 2
	} else if strings.HasPrefix(s, "0b") {
		start = 2
	}
	end := len(s) - len(strings.TrimLeft(s[start:], digits))
	n := Numeral{IsFloat: strings.Contains(s[:end], "."), Decimal: s[0] != '0'}
	if end < len(s) && s[end] == exponent {
		n.IsFloat = true
		end = len(s) - len(strings.TrimLeft(strings.TrimLeft(s[end+1:], "+-"), "0123456789"))
	}
	if err := n.setSuffix(text, s[end:]); err != nil {
		return n, err
	}
	var err error
	switch {
	case !n.IsFloat:
		n.Int, err = strconv.ParseUint(s[:end], 0, 64)
	case n.Suffix == "f":
		n.Float, err = strconv.ParseFloat(s[:end], 32)
	default:
		n.Float, err = strconv.ParseFloat(s[:end], 64)
	}
	switch {
	case errors.Is(err, strconv.ErrSyntax) && !n.IsFloat && !n.Decimal && start == 0:
		return n, fmt.Errorf("'%s' starts with 0, so it is octal and cannot hold the digits 8 and 9", text)
	case errors.Is(err, strconv.ErrSyntax):
		return n, fmt.Errorf("'%s' is not a valid number", text)
	case err != nil && !n.IsFloat:
		return n, fmt.Errorf("'%s' is too large for any integer type", text)
	}
	return n, nil
}

func (n *Numeral) setSuffix(text, suffix string) error {
	n.Suffix = suffix
	switch suffix {
	case "", "l":
		return nil
	case "u", "ul", "lu", "ll", "ull", "llu":
		if !n.IsFloat {
			return nil
		}
	case "f":
		if n.IsFloat {
			return nil
		}
		return fmt.Errorf("'%s' needs a decimal point to be a float: write %s.0f", text, text[:len(text)-1])
	case "h", "min", "s", "ms", "us", "ns", "i", "if":
		n.UserDefined = true
		return nil
	}
	if suffix[0] != '_' {
		return fmt.Errorf("'%s' is not a valid number", text)
	}
	n.Suffix, n.UserDefined = text[strings.IndexByte(text, '_'):], true
	return nil
}

// Encoding returns the element type that the prefix of a CharLit or StringLit names.
func Encoding(text string) Kind {
	switch {
	case text[0] == 'L':
		return WChar
	case text[0] == 'U':
		return Char32
	case text[0] == 'u' && text[1] != '8':
		return Char16
	}
	return Char
}

// Unquote returns the code units of a CharLit or StringLit in an encoding,
// little-endian, and the literal's user-defined suffix.
func Unquote(text string, encoding Kind) (units, suffix string, err error) {
	open := strings.IndexAny(text, `"'`)
	end := strings.LastIndexByte(text, text[open])
	body, raw := text[open+1:end], strings.HasSuffix(text[:open], "R")
	if raw {
		delimiter := strings.IndexByte(body, '(') + 1
		body = strings.ReplaceAll(body[delimiter:len(body)-delimiter], "\r\n", "\n")
	}
	out := make([]byte, 0, len(body))
	for body != "" {
		r, n := utf8.DecodeRuneInString(body)
		switch {
		case r == '\\' && !raw:
			if out, n, err = appendEscape(out, body, encoding); err != nil {
				return "", "", err
			}
		case encoding == Char:
			out = append(out, body[:n]...)
		default:
			out = appendRune(out, r, encoding)
		}
		body = body[n:]
	}
	return string(out), text[end+1:], nil
}

// ParseChar returns the value and type of a CharLit.
func ParseChar(text string) (value int64, kind Kind, err error) {
	kind = Encoding(text)
	units, _, err := Unquote(text, kind)
	switch {
	case err != nil:
		return 0, kind, err
	case units == "":
		return 0, kind, errors.New("a character literal cannot be empty")
	case kind != Char:
		return int64(binary.LittleEndian.Uint32([]byte(units + "\x00\x00"))), kind, nil
	case len(units) == 1:
		return int64(int8(units[0])), Char, nil
	case len(units) > 4:
		return 0, kind, fmt.Errorf("%s holds more than one character; a string needs double quotes", text)
	}
	for _, b := range []byte(units) {
		value = value<<8 | int64(b)
	}
	return int64(int32(value)), Int, nil
}

// appendEscape decodes the escape sequence that s starts with, and returns its length.
func appendEscape(out []byte, s string, encoding Kind) ([]byte, int, error) {
	const hex = "0123456789abcdefABCDEF"
	digits := func(start, limit int, set string, base int) (uint64, int, error) {
		end := len(s) - len(strings.TrimLeft(s[start:], set))
		end = min(end, start+limit)
		value, err := strconv.ParseUint(s[start:end], base, 32)
		if err != nil {
			err = fmt.Errorf("the escape sequence '%s' is not valid", s[:end])
		}
		return value, end, err
	}
	switch c := s[1]; {
	case '0' <= c && c <= '7':
		value, n, err := digits(1, 3, "01234567", 8)
		return appendUnit(out, uint32(value), encoding), n, err
	case c == 'x':
		value, n, err := digits(2, len(s), hex, 16)
		return appendUnit(out, uint32(value), encoding), n, err
	case c == 'u', c == 'U':
		length := 4
		if c == 'U' {
			length = 8
		}
		value, n, err := digits(2, length, hex, 16)
		return appendRune(out, rune(value), encoding), n, err
	}
	// An unknown escape stands for its own character, as in GCC.
	unit := s[1]
	if i := strings.IndexByte("abefnrtv", unit); i >= 0 {
		unit = "\a\b\x1b\f\n\r\t\v"[i]
	}
	return appendUnit(out, uint32(unit), encoding), 2, nil
}

func appendRune(out []byte, r rune, encoding Kind) []byte {
	if encoding == Char {
		return utf8.AppendRune(out, r)
	}
	if encoding == Char16 && utf16.RuneLen(r) == 2 {
		high, low := utf16.EncodeRune(r)
		out, r = appendUnit(out, uint32(high), encoding), low
	}
	return appendUnit(out, uint32(r), encoding)
}

func appendUnit(out []byte, unit uint32, encoding Kind) []byte {
	switch encoding {
	case Char:
		return append(out, byte(unit))
	case Char16:
		return binary.LittleEndian.AppendUint16(out, uint16(unit))
	}
	return binary.LittleEndian.AppendUint32(out, unit)
}

// Spell writes tokens as text, with a space wherever the source had white space.
func Spell(tokens []Token) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Flags&AfterSpace != 0 {
			b.WriteByte(' ')
		}
		b.WriteString(t.Text)
	}
	return b.String()
}
