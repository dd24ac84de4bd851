package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"warpbook/report/doc"
)

// Series is a named run of values. A value that is not finite leaves a gap.
type Series struct {
	Name string
	// X is nil for 0, 1, 2 and so on. Bars do not use it.
	X, Y []float64
}

// Mark rings and labels one point.
type Mark struct {
	X, Y  float64
	Label string
}

// Lines is a line chart.
type Lines struct {
	Title  string
	X, Y   Axis
	Series []Series
	Marks  []Mark
	// Width is in CSS pixels, or zero for the usual one.
	Width float64
	// Summary, if set, stands for the chart in plain text, in place of sparklines.
	Summary string
}

type point struct{ x, y float64 }

func (s Series) points() []point {
	points := make([]point, 0, len(s.Y))
	for i, y := range s.Y {
		if s.X == nil {
			points = append(points, point{float64(i), y})
		} else if i < len(s.X) {
			points = append(points, point{s.X[i], y})
		}
	}
	return points
}

func (l Lines) shows(p point) bool { return finite(l.X.transform(p.x)) && finite(l.Y.transform(p.y)) }

// Doc draws the chart.
func (l Lines) Doc() doc.Doc {
	var xs, ys extent
	include := func(p point) {
		if l.shows(p) {
			xs.add(l.X.transform(p.x))
			ys.add(l.Y.transform(p.y))
		}
	}
	series := make([][]point, len(l.Series))
	for i, s := range l.Series {
		series[i] = s.points()
		for _, p := range series[i] {
			include(p)
		}
	}
	for _, m := range l.Marks {
		include(point{m.X, m.Y})
	}

	c := newCanvas(cmp.Or(l.Width, chartWidth), l.Title)
	c.legend(l.Series)
	x, y := l.X.fit(xs), l.Y.fit(ys)
	x.from, x.to = 26+widest(y.labels()), c.width-22
	y.from, y.to = c.top+160, c.top+4
	c.axes(x, y)
	for i, points := range series {
		l.trace(c, x, y, points, i)
	}
	for _, m := range l.Marks {
		if l.shows(point{m.X, m.Y}) {
			c.ring(x.pixel(m.X), y.pixel(m.Y), m.Label)
		}
	}
	if l.Summary != "" {
		return c.picture(y.from+36, l.Title+". "+l.Summary, titled(l.Title, doc.Say("%s", l.Summary)))
	}
	alt := fmt.Sprintf("%s: %s against %s", cmp.Or(l.Title, "Line chart"), cmp.Or(l.Y.Label, "y"), cmp.Or(l.X.Label, "x"))
	return c.picture(y.from+36, alt, l.sparklines(alt, series, y))
}

func (c *canvas) axes(x, y scale) {
	for i, label := range y.labels() {
		at := y.pixel(y.Ticks[i])
		c.rule(x.from, at, x.to, at, 0.22)
		c.text(x.from-6, at+4, atEnd, label)
	}
	c.rule(x.from, y.from, x.to, y.from, 1)
	free := math.Inf(-1) // where the last label ended
	for i, label := range x.labels() {
		at, half := x.pixel(x.Ticks[i]), textWidth(label)/2
		c.rule(at, y.from, at, y.from+4, 1)
		if at-half >= free {
			c.text(at, y.from+15, atMiddle, label)
			free = at + half + 4
		}
	}
	c.text((x.from+x.to)/2, y.from+31, atMiddle, x.Label)
	c.uprightText(12, (y.from+y.to)/2, y.Label)
}

func (c *canvas) ring(x, y float64, label string) {
	c.markup(`<circle cx="%.1f" cy="%.1f" r="6.5" fill="none" stroke="#dc4437" stroke-width="2"/>`, x, y)
	const style = ` font-weight="bold" fill="#dc4437"`
	labelY := y - 9
	if y < c.top+20 {
		labelY = y + 18
	}
	if x+16+textWidth(label) > c.width {
		c.text(x-6, labelY, atEnd+style, label)
	} else {
		c.text(x+6, labelY, style, label)
	}
}

// trace draws one series. Points get markers if they are few or stand alone.
func (l Lines) trace(c *canvas, x, y scale, points []point, series int) {
	const fewPoints = 24
	points = l.thin(points)
	shown := func(i int) bool { return i >= 0 && i < len(points) && l.shows(points[i]) }
	var path []byte
	for i, p := range points {
		if !shown(i) {
			continue
		}
		command := 'M'
		if shown(i - 1) {
			command = 'L'
		}
		path = fmt.Appendf(path, "%c%.1f %.1f", command, x.pixel(p.x), y.pixel(p.y))
		if len(points) <= fewPoints || !shown(i-1) && !shown(i+1) {
			c.marker(x.pixel(p.x), y.pixel(p.y), series)
		}
	}
	dash := [...]string{"none", "7 3", "2 3"}[series%3]
	c.markup(`<path d="%s" fill="none" stroke="%s" stroke-width="1.8" stroke-linejoin="round" stroke-dasharray="%s"/>`, path, colour(series), dash)
}

// thin keeps the lowest and highest point of each stretch of a long series, so
// that the picture stays small and no spike is lost.
func (l Lines) thin(points []point) []point {
	const stretches = 2 * chartWidth
	if len(points) <= 4*stretches {
		return points
	}
	byHeight := func(a, b point) int { return cmp.Compare(a.y, b.y) }
	var kept []point
	for stretch := range slices.Chunk(points, len(points)/stretches) {
		shown := slices.DeleteFunc(slices.Clone(stretch), func(p point) bool { return !l.shows(p) })
		if len(shown) == 0 {
			kept = append(kept, stretch[0]) // a gap
			continue
		}
		low, high := slices.MinFunc(shown, byHeight), slices.MaxFunc(shown, byHeight)
		if low.x > high.x {
			low, high = high, low
		}
		kept = append(kept, low, high)
	}
	return kept
}

var sparks = []rune("▁▂▃▄▅▆▇█")

func (l Lines) sparklines(title string, series [][]point, y scale) doc.Doc {
	const columns = 48
	table := doc.Table{Columns: make([]doc.Column, 3)}
	for i, points := range series {
		var xs, ys extent
		for _, p := range points {
			if l.shows(p) {
				xs.add(p.x)
				ys.add(p.y)
			}
		}
		if !ys.any {
			continue
		}
		spark := make([]rune, min(columns, len(points)))
		for k := range spark {
			spark[k] = ' '
			if p := points[k*len(points)/len(spark)]; l.shows(p) {
				spark[k] = pick(sparks, y.fraction(y.transform(p.y)))
			}
		}
		ranges := fmt.Sprintf("between %s and %s, for %s to %s", Number(ys.low), Number(ys.high), Number(xs.low), Number(xs.high))
		table.Add(doc.Cells(l.Series[i].Name, string(spark), ranges)...)
	}
	standIn := titled(title, table)
	for _, m := range l.Marks {
		standIn = append(standIn, doc.Say("%s: %s at %s", m.Label, Number(m.Y), Number(m.X)))
	}
	return standIn
}
