package token

import (
	"strings"
	"testing"

	"warpbook/engine/source"
)

func TestLexer(t *testing.T) {
	for text, want := range map[string]string{
		"k<<<1,2>>>(x)":                    "k|<<|<|1|,|2|>>|>|(|x|)",
		"a+++b->*c...":                     "a|++|+|b|->*|c|...",
		"1'000 1e+5f 0x1p-2 .5 x.y":        "1'000|1e+5f|0x1p-2|.5|x|.|y",
		"\ufeffa\r\nb":                     "a|b",
		"a /* \xff */ b // c \\\n d \n e":  "a|b|e",
		"ab\\\ncd +\\ \r\n= x\\\n y":       "abcd|+=|x|y",
		`R"x(a)"b)x" u8"c" L'd' "%"PRIu64`: `R"x(a)"b)x"|u8"c"|L'd'|"%"|PRIu64`,
		"\"a\\\nb\" größe":                 `"ab"|größe`,
		"\"open\nx":                        `"open|x`,
	} {
		var got []string
		lexer := NewLexer(source.NewFile("", text))
		for tok := lexer.Next(); tok.Kind != EOF; tok = lexer.Next() {
			got = append(got, tok.Text)
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]Numeral{
		"0":       {},
		"1'000uL": {Int: 1000, Decimal: true, Suffix: "ul"},
		"0xFEu":   {Int: 254, Suffix: "u"},
		"017":     {Int: 15},
		"0b101":   {Int: 5},
		"0.1f":    {IsFloat: true, Float: float64(float32(0.1)), Suffix: "f"},
		"1e3":     {IsFloat: true, Float: 1000, Decimal: true},
		"0x1.8p1": {IsFloat: true, Float: 3},
		"5_Km":    {Int: 5, Decimal: true, Suffix: "_Km", UserDefined: true},
	} {
		if got, err := ParseNumber(text); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"09": "octal", "2f": "2.0f", "1.2.3": "not a valid", "1e": "not a valid", "3x": "not a valid", "99999999999999999999": "too large",
	} {
		if _, err := ParseNumber(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for text, want := range map[string]string{
		`"a\n\x41\101\0\?"`: "a\nAA\x00?", `"\u00e9"`: "é", `u"é"`: "\xe9\x00", "R\"(a\\n\r\n)\"": "a\\n\n",
	} {
		if got, _, err := Unquote(text, Encoding(text)); got != want || err != nil {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
	for text, want := range map[string]int64{`'a'`: 97, `'\xff'`: -1, `'ab'`: 0x6162, `L'é'`: 0xe9, `'\''`: 39} {
		if got, _, err := ParseChar(text); got != want || err != nil {
			t.Errorf("%s: got %d, %v", text, got, err)
		}
	}
}
