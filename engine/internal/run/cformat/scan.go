package cformat

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// EOF is what Input gives past its end, and what Scan returns if that comes before any conversion.
const EOF = -1

// Input is text that can be looked into before it is consumed.
type Input interface {
	// Peek returns a byte ahead, or EOF. It is never asked to look past an EOF.
	Peek(ahead int) int
	Skip(n int)
}

// Number is what strtol or strtod finds.
type Number struct {
	Bits uint64
	// Length counts leading space, and is zero if there is no number.
	Length     int
	OutOfRange bool
}

func isSpace(c int) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// digit returns the value of c in any base, or one that no base has.
func digit(c int) int {
	switch {
	case '0' <= c && c <= '9':
		return c - '0'
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		return c | 0x20 - 'a' + 10
	}
	return math.MaxInt
}

// cursor looks ahead in an Input, no further than limit.
type cursor struct {
	in        Input
	at, limit int
}

func (c *cursor) peek() int {
	if c.at >= c.limit {
		return EOF
	}
	return c.in.Peek(c.at)
}

func (c *cursor) span(member func(c int) bool) (n int) {
	for ; c.peek() != EOF && member(c.peek()); c.at++ {
		n++
	}
	return n
}

func (c *cursor) digits(base int) int { return c.span(func(c int) bool { return digit(c) < base }) }

// word passes a lower-case word that is next in any case.
func (c *cursor) word(word string) bool {
	start := c.at
	for _, want := range []byte(word) {
		if got := c.peek(); got != int(want) && (want < 'a' || got|0x20 != int(want)) {
			c.at = start
			return false
		}
		c.at++
	}
	return true
}

func (c *cursor) sign() (negative bool) { return !c.word("+") && c.word("-") }

// hexPrefix passes 0x if a number goes on after it.
func (c *cursor) hexPrefix(fraction bool) bool {
	start := c.at
	if c.word("0x") && (digit(c.peek()) < 16 || fraction && c.peek() == '.') {
		return true
	}
	c.at = start
	return false
}

func (c *cursor) text(start int) []byte {
	text := make([]byte, c.at-start)
	for i := range text {
		text[i] = byte(c.in.Peek(start + i))
	}
	return text
}

// Integer reads as strtol or strtoul does, and consumes nothing.
func Integer(in Input, base int, signed bool) Number {
	return (&cursor{in: in, limit: math.MaxInt}).integer(base, signed)
}

// Real reads as strtof or strtod does, by its size in bits, and consumes nothing.
func Real(in Input, size int) Number { return (&cursor{in: in, limit: math.MaxInt}).real(size) }

func (c *cursor) integer(base int, signed bool) (n Number) {
	c.span(isSpace)
	negative := c.sign()
	switch {
	case base < 0 || base == 1 || base > 36:
		return n
	case (base == 0 || base == 16) && c.hexPrefix(false):
		base = 16
	case base == 0 && c.peek() == '0':
		base = 8
	case base == 0:
		base = 10
	}
	for digit(c.peek()) < base {
		high, low := bits.Mul64(n.Bits, uint64(base))
		sum, carry := bits.Add64(low, uint64(digit(c.peek())), 0)
		c.at++
		n = Number{sum, c.at, n.OutOfRange || high|carry != 0}
	}
	var limit uint64 = math.MaxUint64
	if signed {
		if limit = math.MaxInt64; negative {
			limit++
		}
	}
	if n.OutOfRange || n.Bits > limit {
		return Number{limit, n.Length, true}
	}
	if negative {
		n.Bits = -n.Bits
	}
	return n
}

func (c *cursor) real(size int) (n Number) {
	c.span(isSpace)
	negative := c.sign()
	var value float64
	switch {
	case c.word("inf"):
		c.word("inity")
		value = math.Inf(1)
	case c.word("nan"):
		value = math.Float64frombits(0x7ff8 << 48)
	default:
		text := c.decimal()
		if text == "" {
			return n
		}
		var err error
		value, err = strconv.ParseFloat(text, size)
		n.OutOfRange = err != nil
	}
	if negative {
		value = math.Copysign(value, -1)
	}
	if n.Length, n.Bits = c.at, math.Float64bits(value); size == 32 {
		n.Bits = uint64(math.Float32bits(float32(value)))
	}
	return n
}

// decimal passes a finite number without its sign, and returns it as Go spells one.
func (c *cursor) decimal() string {
	start, base, marker := c.at, 10, "e"
	if c.hexPrefix(true) {
		base, marker = 16, "p"
	}
	digits := c.digits(base)
	if c.word(".") {
		digits += c.digits(base)
	}
	if digits == 0 {
		return ""
	}
	end := c.at
	if c.word(marker) {
		if c.sign(); c.digits(10) > 0 {
			return string(c.text(start))
		}
	}
	c.at = end
	return string(c.text(start)) + marker + "0"
}

// Scan reads as scanf does. It hands assign the bytes for each argument in turn, and
// returns the number of conversions assigned.
func Scan(in Input, format string, assign func([]byte)) (assigned int) {
	consumed := 0
	pass := func(n int) {
		in.Skip(n)
		consumed += n
	}
	passSpace := func() { pass((&cursor{in: in, limit: math.MaxInt}).span(isSpace)) }
	for format != "" {
		if isSpace(int(format[0])) {
			passSpace()
			format = format[1:]
			continue
		}
		var d directive
		d, format = parseDirective(format)
		if d.skipsSpace {
			passSpace()
		}
		if d.verb == 'n' {
			if !d.suppressed {
				assign(littleEndian(uint64(consumed), d.size))
			}
			continue
		}
		if in.Peek(0) == EOF && assigned == 0 {
			return EOF
		}
		value, length := d.match(&cursor{in: in, limit: d.width})
		if length == 0 {
			break
		}
		if pass(length); !d.suppressed {
			assign(value)
			assigned++
		}
	}
	return assigned
}

// directive is one conversion of scanf, or a character that must come next.
type directive struct {
	suppressed, skipsSpace bool

	width int
	size  int // of an integer result; a real one is a double if this is 8
	verb  byte
	// member says which characters a text may have.
	member func(c int) bool
}

func parseDirective(format string) (d directive, rest string) {
	if format[0] != '%' || strings.HasPrefix(format, "%%") {
		percent := format[0] == '%'
		d = directive{suppressed: true, skipsSpace: percent, width: 1, verb: 'c', member: func(c int) bool { return c == int(format[0]) }}
		if percent {
			return d, format[2:]
		}
		return d, format[1:]
	}
	rest, d.suppressed = strings.CutPrefix(format[1:], "*")
	for ; rest != "" && digit(int(rest[0])) < 10; rest = rest[1:] {
		d.width = min(d.width*10+digit(int(rest[0])), math.MaxInt32/10)
	}
	length, rest := integerBits(rest)
	if rest == "" {
		return d, ""
	}
	d.size, d.verb, rest = length/8, rest[0], rest[1:]
	switch d.verb {
	case 'c':
		d.width, d.member = max(d.width, 1), func(int) bool { return true }
	case 's':
		d.member = func(c int) bool { return !isSpace(c) }
	case '[':
		d.member, rest = parseSet(rest)
	}
	if d.skipsSpace = strings.IndexByte("c[n", d.verb) < 0; d.width == 0 {
		d.width = math.MaxInt
	}
	return d, rest
}

// parseSet reads what follows the bracket of %[...].
func parseSet(format string) (member func(c int) bool, rest string) {
	format, negated := strings.CutPrefix(format, "^")
	first := min(1, len(format))
	body, rest, _ := strings.Cut(format[first:], "]")
	set := format[:first+len(body)]
	return func(c int) bool {
		for i := 0; i < len(set); i++ {
			low, high := set[i], set[i]
			if i+2 < len(set) && set[i+1] == '-' {
				high = set[i+2]
				i += 2
			}
			if int(low) <= c && c <= int(high) {
				return !negated
			}
		}
		return negated
	}, rest
}

// match returns the bytes of d's result, and how much input they took.
func (d directive) match(c *cursor) (value []byte, length int) {
	var n Number
	switch d.verb {
	case 'c':
		c.span(d.member)
		return c.text(0), c.at
	case 's', '[':
		c.span(d.member)
		return append(c.text(0), 0), c.at
	case 'd', 'u':
		n = c.integer(10, d.verb == 'd')
	case 'i':
		n = c.integer(0, true)
	case 'o':
		n = c.integer(8, false)
	case 'x', 'X':
		n = c.integer(16, false)
	case 'p':
		n, d.size = c.integer(16, false), 8
	case 'e', 'E', 'f', 'F', 'g', 'G', 'a', 'A':
		d.size = max(d.size, 4)
		n = c.real(8 * d.size)
	}
	return littleEndian(n.Bits, d.size), n.Length
}

func littleEndian(value uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(nil, value)[:size]
}
