// Package chart draws charts as SVG pictures, each with a stand-in in plain text.
//
// A picture cannot see the page's theme, so charts have no background and use
// an ink that reads on both white and black. Series differ by marker as well as
// by colour, and the colours are those of Okabe and Ito, and viridis.
package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"warpbook/report/doc"
)

const (
	ink        = "#7b7f85"
	chartWidth = 400
	charWidth  = 6.4 // of the font, on average
)

var palette = [...]string{"#1f83c9", "#e08a00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c8c8c", "#b5a800"}

func colour(series int) string { return palette[series%len(palette)] }

// Attributes of text.
const (
	atStart  = ""
	atMiddle = ` text-anchor="middle"`
	atEnd    = ` text-anchor="end"`
)

// canvas is the body of an SVG picture, and the height used by its heading.
type canvas struct {
	body  bytes.Buffer
	width float64
	top   float64
}

func newCanvas(width float64, title string) *canvas {
	c := &canvas{width: width, top: 8}
	if title != "" {
		c.text(4, 14, ` font-size="13" font-weight="bold"`, shorten(title, int(width/7.2)))
		c.top = 26
	}
	return c
}

func (c *canvas) markup(format string, args ...any) { fmt.Fprintf(&c.body, format, args...) }

func (c *canvas) text(x, y float64, attributes, text string) {
	c.markup(`<text x="%.1f" y="%.1f"%s>`, x, y, attributes)
	_ = xml.EscapeText(&c.body, []byte(text)) // a bytes.Buffer cannot fail
	c.markup("</text>")
}

// uprightText writes text that reads upwards, centred on y.
func (c *canvas) uprightText(x, y float64, text string) {
	c.text(x, y, fmt.Sprintf(`%s transform="rotate(-90 %.1f %.1f)"`, atMiddle, x, y), text)
}

func (c *canvas) rect(x, y, width, height float64, fill string) {
	c.markup(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, x, y, width, height, fill)
}

func (c *canvas) rule(x1, y1, x2, y2, opacity float64) {
	c.markup(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" opacity="%g"/>`, x1, y1, x2, y2, ink, opacity)
}

// Outlines of a disc, a square, a triangle, a diamond and an inverted triangle.
var markers = [...]string{
	"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z", "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z", "m0 4l4-7h-8z",
}

func (c *canvas) marker(x, y float64, series int) {
	c.markup(`<path d="M%.1f %.1f%s" fill="%s"/>`, x, y, markers[series%len(markers)], colour(series))
}

// legend names the series under the title, in as many rows as they need.
func (c *canvas) legend(series []Series) {
	x := 8.0
	for i, s := range series {
		if s.Name == "" {
			continue
		}
		name := shorten(s.Name, 50)
		width := 24 + textWidth(name)
		if x > 8 && x+width > c.width {
			x, c.top = 8, c.top+15
		}
		c.marker(x+2, c.top+2, i)
		c.text(x+10, c.top+6, atStart, name)
		x += width
	}
	if x > 8 {
		c.top += 18
	}
}

func (c *canvas) picture(height float64, alt string, standIn doc.Block) doc.Doc {
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" `+
		`font-family="system-ui,sans-serif" font-size="11" fill="%s">%s</svg>`, c.width, height, ink, &c.body)
	return doc.Doc{doc.Picture{MIME: "image/svg+xml", Data: svg, Width: int(c.width), Alt: alt, Text: standIn}}
}

// titled puts a chart's title, if it has one, over its stand-in.
func titled(title string, blocks ...doc.Block) doc.Doc {
	if title == "" {
		return blocks
	}
	return append(doc.Doc{doc.Heading(title)}, blocks...)
}

func textWidth(text string) float64 { return charWidth * float64(doc.Width(text)) }

func widest(texts []string) float64 {
	width := 0.0
	for _, text := range texts {
		width = max(width, textWidth(text))
	}
	return width
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// Number formats v to three significant digits, keeping all of a whole part below ten million.
func Number(v float64) string {
	if size := math.Abs(v); size >= 999.5 && size < 1e7 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return plainExponent(strconv.FormatFloat(v, 'g', 3, 64))
}

var plainExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace

// extent is the range of the finite values seen so far.
type extent struct {
	low, high float64
	any       bool
}

func (e *extent) add(v float64) {
	switch {
	case !finite(v):
	case e.any:
		e.low, e.high = min(e.low, v), max(e.high, v)
	default:
		*e = extent{v, v, true}
	}
}

// fraction places v in e, from 0 to 1. Halving first keeps a huge range finite.
func (e extent) fraction(v float64) float64 {
	span := e.high/2 - e.low/2
	if span == 0 {
		return 0.5
	}
	return min(max((v/2-e.low/2)/span, 0), 1)
}

// pick returns the item at a fraction of the way through items.
func pick[T any](items []T, fraction float64) T {
	return items[int(math.Round(fraction*float64(len(items)-1)))]
}
