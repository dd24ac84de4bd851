package chart

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"

	"warpbook/report/doc"
)

// Heatmap colours a grid of values. One that is not finite, or is missing from
// a short row, leaves a hole.
type Heatmap struct {
	Title          string
	XLabel, YLabel string
	// Columns and Rows name them; by default they are numbered from 0.
	Columns, Rows []string
	// Values is indexed by row, then column.
	Values [][]float64
	// Marks outline cells of a small map: X is the column and Y the row.
	Marks []Mark
}

// Doc draws the chart. A small map prints its values; a large one is a bitmap.
func (h Heatmap) Doc() doc.Doc {
	rows, columns := len(h.Values), 0
	var values extent
	for _, row := range h.Values {
		columns = max(columns, len(row))
		for _, v := range row {
			values.add(v)
		}
	}
	alt := cmp.Or(h.Title, "Heat map")
	if columns == 0 {
		return doc.Doc{doc.Aside("%s: no values", alt)}
	}

	rowNames, columnNames := tickNames(h.Rows, rows, 20), tickNames(h.Columns, columns, 12)
	left := 26 + widest(rowNames)
	small := rows <= 20 && columns <= 12
	width, height := 280.0, min(max(280*float64(rows)/float64(columns), 60), 360)
	if small {
		width, height = max(chartWidth-left-66, 42*float64(columns)), max(26*float64(rows), 78)
	}
	c := newCanvas(max(chartWidth, left+width+66), h.Title)
	grid := grid{left, c.top, width / float64(columns), height / float64(rows)}

	var standIn doc.Block
	if small {
		standIn = h.cells(c, grid, values, columnNames, rowNames)
	} else {
		standIn = h.shades(columns, values)
		c.markup(`<image x="%.1f" y="%.1f" width="%.1f" height="%.1f" preserveAspectRatio="none" image-rendering="pixelated" href="data:image/png;base64,%s"/>`,
			left, c.top, width, height, base64.StdEncoding.EncodeToString(encodePNG(h.bitmap(columns, values))))
	}
	for row, step := 0, int(math.Ceil(20/grid.cellHeight)); row < rows; row += step {
		c.text(left-5, grid.y(float64(row)+0.5)+4, atEnd, rowNames[row])
	}
	for column, step := 0, int(math.Ceil((widest(columnNames)+4)/grid.cellWidth)); column < columns; column += step {
		c.text(grid.x(float64(column)+0.5), c.top+height+14, atMiddle, columnNames[column])
	}
	c.text(left+width/2, c.top+height+30, atMiddle, h.XLabel)
	c.uprightText(12, c.top+height/2, h.YLabel)
	c.colourKey(left+width+8, height, values)
	return c.picture(c.top+height+36, alt, titled(h.Title, standIn))
}

// grid places cells on a canvas.
type grid struct{ left, top, cellWidth, cellHeight float64 }

func (g grid) x(column float64) float64 { return g.left + column*g.cellWidth }
func (g grid) y(row float64) float64    { return g.top + row*g.cellHeight }

func tickNames(given []string, count, limit int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i)
		if i < len(given) {
			names[i] = shorten(given[i], limit)
		}
	}
	return names
}

func (h Heatmap) at(row, column int) float64 { return Series{Y: h.Values[row]}.at(column) }

// cells draws each value in a box of its own, and returns the same as a table.
func (h Heatmap) cells(c *canvas, g grid, values extent, columnNames, rowNames []string) doc.Table {
	table := doc.Table{Columns: []doc.Column{{Title: h.YLabel + ` \ ` + h.XLabel}}}
	for _, name := range columnNames {
		table.Columns = append(table.Columns, doc.Column{Title: name, Align: doc.Right})
	}
	for row, name := range rowNames {
		texts := []string{name}
		for column := range columnNames {
			x, y := g.x(float64(column)), g.y(float64(row))
			figure, style := "–", atMiddle
			if v := h.at(row, column); finite(v) {
				c.rect(x, y, g.cellWidth-1, g.cellHeight-1, hex(viridis(values.fraction(v))))
				figure, style = Number(v), atMiddle+pick([]string{` fill="#fff"`, ` fill="#000"`}, values.fraction(v))
			}
			c.text(x+g.cellWidth/2, y+g.cellHeight/2+3, style, figure)
			texts = append(texts, figure)
		}
		table.Add(doc.Cells(texts...)...)
	}
	for _, m := range h.Marks {
		c.markup(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="none" stroke="#ff6a4d" stroke-width="3"/>`,
			g.x(m.X)+1, g.y(m.Y)+1, g.cellWidth-3, g.cellHeight-3)
	}
	return table
}

func (h Heatmap) bitmap(columns int, values extent) image.Image {
	const maxSide = 512
	rows := len(h.Values)
	width, height := min(columns, maxSide), min(rows, maxSide)
	bitmap := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			if v := h.at(y*rows/height, x*columns/width); finite(v) {
				bitmap.SetNRGBA(x, y, viridis(values.fraction(v)))
			}
		}
	}
	return bitmap
}

func (h Heatmap) shades(columns int, values extent) doc.Doc {
	return doc.Doc{
		shade(columns, len(h.Values), func(x, y int) float64 { return h.at(y, x) }, values),
		doc.Say("%d × %d values, from %s (%c) to %s (%c)", len(h.Values), columns,
			Number(values.low), shadeRamp[0], Number(values.high), shadeRamp[len(shadeRamp)-1]),
	}
}

func (c *canvas) colourKey(x, height float64, values extent) {
	c.markup(`<linearGradient id="key" x1="0" y1="1" x2="0" y2="0">`)
	for i, stop := range viridisStops {
		c.markup(`<stop offset="%.3f" stop-color="%s"/>`, float64(i)/float64(len(viridisStops)-1), hex(stop))
	}
	c.markup("</linearGradient>")
	c.rect(x, c.top, 8, height-1, "url(#key)")
	c.text(x+12, c.top+9, atStart, Number(values.high))
	c.text(x+12, c.top+height-2, atStart, Number(values.low))
}

var viridisStops = [...]color.NRGBA{
	{68, 1, 84, 255}, {65, 68, 135, 255}, {42, 120, 142, 255}, {34, 168, 132, 255}, {122, 209, 81, 255}, {253, 231, 37, 255},
}

func viridis(fraction float64) color.NRGBA {
	whole, part := math.Modf(fraction * float64(len(viridisStops)-1))
	a, b := viridisStops[int(whole)], viridisStops[min(int(whole)+1, len(viridisStops)-1)]
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-part) + float64(b)*part) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
