package doc

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Text renders d for a terminal. Every line ends in a newline.
func (d Doc) Text() string {
	var b strings.Builder
	for _, line := range d.text() {
		b.WriteString(strings.Map(printable, line))
		b.WriteByte('\n')
	}
	return b.String()
}

// printable keeps users' text from sending commands to a terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

// Width returns the number of terminal columns that text takes.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			columns++
		}
	}
	return columns
}

func (d Doc) text() []string {
	var lines []string
	joined := true // whether the next block follows without a blank line
	for _, block := range d {
		more := block.text()
		if len(more) == 0 {
			continue
		}
		_, heading := block.(Heading)
		_, paragraph := block.(Line)
		if !joined && !paragraph {
			lines = append(lines, "")
		}
		lines, joined = append(lines, more...), heading
	}
	return lines
}

func (l Line) text() []string    { return strings.Split(l.String(), "\n") }
func (h Heading) text() []string { return []string{string(h)} }

func (c Code) text() []string {
	var lines []string
	for _, line := range c {
		lines = append(lines, line.text()...)
	}
	return lines
}

func (a Annotated) text() []string {
	lines := a.Code.text()
	for _, note := range Code(a.Notes).text() {
		lines = append(lines, strings.Repeat(" ", 10)+note)
	}
	return lines
}

func (f Fold) text() []string {
	if f.Aside {
		return nil
	}
	return Doc{Heading(f.Summary), f.Body}.text()
}

func (p Picture) text() []string {
	if p.Text == nil {
		return []string{"[" + p.Alt + "]"}
	}
	return p.Text.text()
}

func (m Meter) text() []string {
	const cells = 30
	done := int(cells * m.clamped())
	return []string{fmt.Sprintf("[%s%s] %s", strings.Repeat("█", done), strings.Repeat("·", cells-done), m.Label)}
}

func (m Meter) clamped() float64 {
	if m.Fraction > 0 { // false for NaN
		return min(m.Fraction, 1)
	}
	return 0
}
