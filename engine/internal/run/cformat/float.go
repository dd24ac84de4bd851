package cformat

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func (s spec) float(dst []byte, slot uint64) []byte {
	value := math.Float64frombits(slot)
	prefix, value := s.sign(math.Signbit(value)), math.Abs(value)
	upper := s.verb <= 'Z'
	var body string
	switch verb := s.verb | 0x20; {
	case math.IsNaN(value):
		body, s.zero = "nan", false
	case math.IsInf(value, 0):
		body, s.zero = "inf", false
	case verb == 'a':
		prefix, body = prefix+"0x", s.hexadecimal(value)
	default:
		body = s.decimal(value, verb)
	}
	if upper {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	return s.pad(dst, prefix, body)
}

func (s spec) decimal(value float64, verb byte) string {
	precision := s.precision
	if precision < 0 {
		precision = 6
	}
	general := verb == 'g'
	if general {
		verb, precision = generalStyle(value, max(precision, 1))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(value, verb, precision, 64), "e")
	switch {
	case s.alternate && precision == 0:
		digits += "."
	case general && !s.alternate && precision > 0:
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if exponent != "" {
		return digits + "e" + exponent
	}
	return digits
}

// generalStyle chooses between %e and %f for %g, by the exponent after rounding.
func generalStyle(value float64, significant int) (verb byte, precision int) {
	_, text, _ := strings.Cut(strconv.FormatFloat(value, 'e', significant-1, 64), "e")
	if exponent, _ := strconv.Atoi(text); -4 <= exponent && exponent < significant {
		return 'f', significant - 1 - exponent
	}
	return 'e', significant - 1
}

// hexadecimal differs from strconv's form: subnormals stay unnormalised, and
// rounding carries into the leading digit.
func (s spec) hexadecimal(value float64) string {
	const fractionDigits = 13
	bits := math.Float64bits(value)
	mantissa, exponent := bits&(1<<52-1), int(bits>>52)-1023
	switch {
	case value == 0:
		exponent = 0
	case bits>>52 == 0:
		exponent++
	default:
		mantissa |= 1 << 52
	}
	if s.precision >= 0 && s.precision < fractionDigits {
		unit := math.Ldexp(1, 4*(fractionDigits-s.precision))
		mantissa = uint64(math.RoundToEven(float64(mantissa)/unit) * unit)
	}
	fraction := strings.TrimRight(fmt.Sprintf("%013x", mantissa&(1<<52-1)), "0")
	fraction += strings.Repeat("0", max(s.precision-len(fraction), 0))
	if fraction != "" || s.alternate {
		fraction = "." + fraction
	}
	return fmt.Sprintf("%d%sp%+d", mantissa>>52, fraction, exponent)
}
