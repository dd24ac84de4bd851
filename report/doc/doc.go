// Package doc is a small document model that renders to plain text and to HTML,
// so that no view is written twice.
//
// The HTML has no scripts, style sheets or inline SVG, which JupyterLab strips
// from a notebook that is not trusted, and takes its text and background colours
// from the page. All text is escaped when it is rendered.
package doc

import (
	"fmt"
	"strings"
)

// Block is a part of a document that starts on a new line.
type Block interface {
	text() []string
	html(*htmlWriter)
}

// Doc is a sequence of blocks, and is itself a Block.
type Doc []Block

// Style is the role of a piece of text, which decides its colour and weight.
type Style int

// The styles.
const (
	Plain Style = iota
	Strong
	Faint
	Good
	Caution
	Bad
	Keyword
	Register
	Literal
)

// Span is text in one style.
type Span struct {
	Text  string
	Style Style
}

// Of returns text in style s.
func (s Style) Of(text string) Span { return Span{text, s} }

// Line is a run of spans. As a Block it is a paragraph.
type Line []Span

// Say returns a paragraph of plain text.
func Say(format string, args ...any) Line { return Line{{Text: fmt.Sprintf(format, args...)}} }

// Aside returns a paragraph of faint text.
func Aside(format string, args ...any) Line { return Line{Faint.Of(fmt.Sprintf(format, args...))} }

func (l Line) String() string {
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Heading titles the blocks that follow it.
type Heading string

// Code is preformatted text.
type Code []Line

// Listing returns text as Code in no style.
func Listing(text string) Code {
	var code Code
	for line := range strings.Lines(text) {
		code = append(code, Line{{Text: strings.TrimRight(line, "\r\n")}})
	}
	return code
}

// Annotated is a line of code with paragraphs under it.
type Annotated struct {
	Code  Line
	Notes []Line
}

// Fold is a detail that is closed until the reader opens it.
type Fold struct {
	Summary string
	Body    Doc
	// Aside leaves the fold out of plain text, which cannot close it. It suits
	// what another view shows in full.
	Aside bool
}

// Align is how a column sets its cells.
type Align int

// The alignments. Source is Left in a fixed-width font, with spaces kept.
// Unbroken is Source that never wraps.
const (
	Left Align = iota
	Right
	Source
	Unbroken
)

// Column is the head of a table's column.
type Column struct {
	Title string
	Align Align
}

// Cell is one entry of a table.
type Cell struct {
	// Lines are shown one under another.
	Lines []Line
	// Heat, from 0 to 1, tints the cell. The text must say the same without it.
	Heat float64
}

// Cell returns a cell that holds text in style s.
func (s Style) Cell(text string) Cell { return Cell{Lines: []Line{{s.Of(text)}}} }

// Cells returns a plain cell for each text.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i] = Plain.Cell(text)
	}
	return cells
}

// Table is a grid of cells. A row may be short, and a column that is empty in
// every row is left out.
type Table struct {
	Columns []Column
	Rows    [][]Cell
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Picture is an image, with a stand-in for plain text.
type Picture struct {
	MIME string
	Data []byte
	// Width is in CSS pixels. A narrow page shrinks the picture.
	Width int
	// Alt describes the picture to a screen reader.
	Alt  string
	Text Block
}

// Meter is a progress bar.
type Meter struct {
	Fraction float64
	Label    string
}
