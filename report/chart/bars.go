package chart

import (
	"cmp"
	"math"
	"strings"

	"warpbook/report/doc"
)

// maxBarGroups keeps a bar chart to about a screen's height for each series.
const maxBarGroups = 64

// Bars is a chart of horizontal bars: a group for each label, and in it a bar
// for each series.
type Bars struct {
	Title string
	// Unit says what the bars measure.
	Unit   string
	Labels []string
	Series []Series
	// Full, if set, is the value that fills the chart, such as 100 per cent.
	Full float64
}

func (s Series) at(i int) float64 {
	if i < len(s.Y) {
		return s.Y[i]
	}
	return math.NaN()
}

// Doc draws the chart.
func (b Bars) Doc() doc.Doc {
	const barHeight, gap, standInColumns = 14, 6, 30
	labels := make([]string, min(len(b.Labels), maxBarGroups))
	values := extent{high: b.Full, any: true}
	for i := range labels {
		labels[i] = shorten(b.Labels[i], 40)
		for _, s := range b.Series {
			values.add(s.at(i))
		}
	}
	if values.low == values.high {
		values.high = 1
	}

	c := newCanvas(max(chartWidth, widest(labels)+240), b.Title)
	c.legend(b.Series)
	x := scale{extent: values, from: widest(labels) + 12, to: c.width - 52}
	zero, y := x.pixel(0), c.top
	standIn := doc.Table{Columns: []doc.Column{{}, {}, {Title: b.Unit, Align: doc.Right}, {}}}
	for i, label := range labels {
		c.text(x.from-6, y+float64(barHeight*len(b.Series))/2+3, atEnd, label)
		for k, s := range b.Series {
			end, figure := zero, "–"
			if v := s.at(i); finite(v) {
				end, figure = x.pixel(v), Number(v)
			}
			length := math.Abs(end - zero)
			c.rect(min(zero, end), y, length, barHeight-2, colour(k))
			c.text(max(zero, end)+4, y+barHeight-4, atStart, figure)
			standIn.Add(doc.Cells(b.Labels[i], s.Name, figure, strings.Repeat("█", int(math.Round(standInColumns*length/(x.to-x.from)))))...)
			y += barHeight
		}
		y += gap
	}
	c.rule(zero, c.top-3, zero, y-gap+1, 1)
	c.text((x.from+x.to)/2, y+9, atMiddle, b.Unit)
	picture := c.picture(y+15, cmp.Or(b.Title, "Bar chart"), titled(b.Title, standIn))
	if len(b.Labels) > len(labels) {
		return append(picture, doc.Aside("Only the first %d of %d labels are drawn.", len(labels), len(b.Labels)))
	}
	return picture
}
