package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"warpbook/engine/diag"
	"warpbook/report/chart"
	"warpbook/report/doc"
)

// Sweep is the result of launching a kernel at every combination of some axes.
type Sweep struct {
	Kernel string
	Axes   []string
	Points []SweepPoint
	// Interrupted says that some points were never run.
	Interrupted bool
}

// SweepPoint is one combination and what it gave.
type SweepPoint struct {
	// Values has an entry for each axis.
	Values    []string
	Registers int
	// SpillBytes is the spill stores and LocalBytes the stack frame, of one thread.
	SpillBytes, LocalBytes int
	// Occupancy is from 0 to 1.
	Occupancy float64
	// Microseconds is modelled; zero if the timing model was off.
	Microseconds float64
	// Failure says why the point did not build or launch.
	Failure string
	// Findings are the kinds of bug that the point raised.
	Findings []string
	// Differs says that the outputs are not those of the first point that ran.
	Differs bool
}

// Best returns the index of the fastest point, or -1 if none was timed.
func (s Sweep) Best() int {
	best := -1
	for i, p := range s.Points {
		if p.Failure == "" && p.Microseconds > 0 && (best < 0 || p.Microseconds < s.Points[best].Microseconds) {
			best = i
		}
	}
	return best
}

// Doc shows the best point, a table of all, and charts that suit the axes.
func (s Sweep) Doc() doc.Doc {
	const openRows = 16
	out := doc.Doc{doc.Heading(fmt.Sprintf("%s, swept over %s", s.Kernel, list(s.Axes)))}
	if best := s.Best(); best >= 0 {
		p := s.Points[best]
		out = append(out, doc.Line{doc.Good.Of("Fastest: "), doc.Plain.Of(s.describe(p, s.varying()) + ", at " + duration(p.Microseconds) + " (modelled).")})
	}
	warn := func(what string, applies func(SweepPoint) bool) {
		if n := len(slices.DeleteFunc(slices.Clone(s.Points), func(p SweepPoint) bool { return !applies(p) })); n > 0 {
			out = append(out, doc.Line{doc.Caution.Of(fmt.Sprintf("%d of %s %s.", n, diag.Count(len(s.Points), "point"), what))})
		}
	}
	warn("failed", func(p SweepPoint) bool { return p.Failure != "" })
	warn("raised findings", func(p SweepPoint) bool { return len(p.Findings) > 0 })
	warn("gave other outputs than the first", func(p SweepPoint) bool { return p.Differs })
	if s.Interrupted {
		out = append(out, doc.Line{doc.Caution.Of("Stopped after " + diag.Count(len(s.Points), "point") + ".")})
	}
	if len(s.Points) > openRows {
		return append(out, s.charts(), doc.Fold{Summary: "All " + diag.Count(len(s.Points), "point"), Body: doc.Doc{s.Table()}})
	}
	return append(out, s.Table(), s.charts())
}

// Table has a row for each point.
func (s Sweep) Table() doc.Table {
	table := newTable(">registers", ">spill stores (B)", ">local (B)", ">occupancy", ">modelled µs", "")
	for i, axis := range s.Axes {
		table.Columns = slices.Insert(table.Columns, i, doc.Column{Title: axis, Align: doc.Right})
	}
	best := s.Best()
	for i, p := range s.Points {
		figures := make([]doc.Cell, 5)
		if p.Failure == "" || p.Registers > 0 {
			figures[0], figures[1], figures[2] = doc.Plain.Cell(count(p.Registers)), cost(p.SpillBytes), cost(p.LocalBytes)
		}
		if p.Failure == "" {
			figures[3] = doc.Plain.Cell(percent(p.Occupancy))
		}
		if p.Failure == "" && p.Microseconds > 0 {
			figures[4] = doc.Plain.Cell(chart.Number(p.Microseconds))
		}
		var notes doc.Cell
		note := func(applies bool, style doc.Style, text string) {
			if applies {
				notes.Lines = append(notes.Lines, doc.Line{style.Of(text)})
			}
		}
		note(i == best && len(s.Points) > 1, doc.Good, "fastest")
		note(p.Differs, doc.Caution, "outputs differ")
		note(len(p.Findings) > 0, doc.Bad, list(p.Findings))
		note(p.Failure != "", doc.Faint, p.Failure)
		table.Add(slices.Concat(doc.Cells(p.Values...), figures, []doc.Cell{notes})...)
	}
	return table
}

// values returns the distinct values of an axis: in rising order if all are
// numbers, which it also returns, and otherwise in the order swept.
func (s Sweep) values(axis int) (texts []string, numbers []float64) {
	parsed := map[string]float64{}
	numeric := true
	for _, p := range s.Points {
		text := p.Values[axis]
		if _, seen := parsed[text]; !seen {
			number, err := strconv.ParseFloat(text, 64)
			parsed[text], texts, numeric = number, append(texts, text), numeric && err == nil
		}
	}
	if numeric {
		slices.SortFunc(texts, func(a, b string) int { return cmp.Compare(parsed[a], parsed[b]) })
		for _, text := range texts {
			numbers = append(numbers, parsed[text])
		}
	}
	return texts, numbers
}

// varying returns the axes that take several values, or all if none does.
func (s Sweep) varying() []int {
	var varying, all []int
	for axis := range s.Axes {
		all = append(all, axis)
		if texts, _ := s.values(axis); len(texts) > 1 {
			varying = append(varying, axis)
		}
	}
	if varying == nil {
		return all
	}
	return varying
}

// describe names p by the given axes, as "block=64 device=t4".
func (s Sweep) describe(p SweepPoint, axes []int) string {
	parts := make([]string, len(axes))
	for i, axis := range axes {
		parts[i] = s.Axes[axis] + "=" + cmp.Or(p.Values[axis], `""`)
	}
	return strings.Join(parts, " ")
}

// WriteCSV writes a header and a row for each point.
func (s Sweep) WriteCSV(w io.Writer) error {
	rows := [][]string{append(csvTexts(s.Axes...),
		"registers", "spill_store_bytes", "stack_frame_bytes", "occupancy", "modelled_microseconds", "outputs_differ", "findings", "failure")}
	for _, p := range s.Points {
		figures := make([]string, 6)
		if p.Failure == "" {
			figures = strings.Fields(fmt.Sprintln(p.Registers, p.SpillBytes, p.LocalBytes, p.Occupancy, p.Microseconds, p.Differs))
		}
		if p.Microseconds == 0 { // Timing was off, and a zero must not pass for a result.
			figures[4] = ""
		}
		rows = append(rows, slices.Concat(csvTexts(p.Values...), figures, csvTexts(strings.Join(p.Findings, " "), p.Failure)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// csvTexts guards text such as "-G", which a spreadsheet would take for a formula.
func csvTexts(texts ...string) []string {
	guarded := slices.Clone(texts)
	for i, text := range texts {
		if _, err := strconv.ParseFloat(text, 64); err != nil && strings.IndexAny(text, "=+-@\t\r") == 0 {
			guarded[i] = "'" + text
		}
	}
	return guarded
}

// measure is a quantity that a sweep charts.
type measure struct {
	title, unit string
	of          func(SweepPoint) float64
}

var measures = []measure{
	{"Modelled time", "µs", func(p SweepPoint) float64 { return p.Microseconds }},
	{"Spill stores", "bytes per thread", func(p SweepPoint) float64 { return float64(p.SpillBytes) }},
	{"Registers", "per thread", func(p SweepPoint) float64 { return float64(p.Registers) }},
	{"Occupancy", "% of warp slots", func(p SweepPoint) float64 { return 100 * p.Occupancy }},
}

// layout arranges a sweep's points in a grid: one axis runs across, and each
// combination of the others is a row.
type layout struct {
	across, down  string
	axes          int
	columns, rows []string
	numbers       []float64 // of the columns, if they are numbers
	cells         [][2]int  // the row and column of each point
}

// layOut puts across the numeric axis with the most values, if there is one.
func (s Sweep) layOut() layout {
	axes := s.varying()
	rank := func(axis int) int {
		texts, numbers := s.values(axis)
		return len(numbers)*len(s.Points) + len(texts)
	}
	across := slices.MaxFunc(axes, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	l := layout{across: s.Axes[across], axes: len(axes)}
	l.columns, l.numbers = s.values(across)
	others := slices.DeleteFunc(axes, func(axis int) bool { return axis == across })
	for _, p := range s.Points {
		name := s.describe(p, others)
		if len(others) == 1 {
			l.down, name = s.Axes[others[0]], p.Values[others[0]]
		}
		row := slices.Index(l.rows, name)
		if row < 0 {
			row, l.rows = len(l.rows), append(l.rows, name)
		}
		l.cells = append(l.cells, [2]int{row, slices.Index(l.columns, p.Values[across])})
	}
	return l
}

// charts draws the time, and each other measure that varies.
func (s Sweep) charts() doc.Doc {
	if len(s.Points) < 2 || len(s.Axes) == 0 {
		return nil
	}
	l := s.layOut()
	var out doc.Doc
	for i, m := range measures {
		grid := make([][]float64, len(l.rows))
		for row := range grid {
			grid[row] = slices.Repeat([]float64{math.NaN()}, len(l.columns))
		}
		distinct := map[float64]bool{}
		for k, p := range s.Points {
			if p.Failure == "" {
				grid[l.cells[k][0]][l.cells[k][1]] = m.of(p)
				distinct[m.of(p)] = true
			}
		}
		marked := -1
		if i == 0 {
			marked = s.Best()
		}
		if len(distinct) > 1 || marked >= 0 {
			out = append(out, l.chart(m, grid, marked))
		}
	}
	return out
}

// chart draws a heat map for two axes, and otherwise lines, or bars over names.
func (l layout) chart(m measure, grid [][]float64, marked int) doc.Doc {
	const maxLines = 8
	var marks []chart.Mark
	if l.axes == 2 || len(l.rows) > maxLines {
		if marked >= 0 {
			marks = []chart.Mark{{X: float64(l.cells[marked][1]), Y: float64(l.cells[marked][0])}}
		}
		return chart.Heatmap{
			Title: m.title + " (" + m.unit + ")", XLabel: l.across, YLabel: l.down,
			Columns: l.columns, Rows: l.rows, Values: grid, Marks: marks,
		}.Doc()
	}
	series := make([]chart.Series, len(grid))
	for row := range grid {
		series[row] = chart.Series{Name: l.rows[row], X: l.numbers, Y: grid[row]}
	}
	if l.numbers == nil {
		return chart.Bars{Title: m.title + " by " + l.across, Unit: m.unit, Labels: l.columns, Series: series}.Doc()
	}
	if marked >= 0 {
		row, column := l.cells[marked][0], l.cells[marked][1]
		marks = []chart.Mark{{X: l.numbers[column], Y: grid[row][column], Label: "fastest"}}
	}
	// Sizes are usually swept by doubling, which a linear axis would bunch up.
	doubling := l.numbers[0] > 0 && l.numbers[len(l.numbers)-1] >= 16*l.numbers[0]
	// Time on boards of different ages differs so much that only ratios show.
	values := slices.DeleteFunc(slices.Concat(grid...), math.IsNaN)
	spread := slices.Min(values) > 0 && slices.Max(values) > 50*slices.Min(values)
	return chart.Lines{
		Title: m.title, Series: series, Marks: marks,
		X: chart.Axis{Label: l.across, Ticks: l.numbers, Log: doubling}, Y: chart.Axis{Label: m.unit, FromZero: !spread, Log: spread},
	}.Doc()
}
