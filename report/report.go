// Package report turns the engine's results into what users see. Each view is a
// doc.Doc, which a notebook shows as HTML and a terminal as plain text.
//
// A file holds the views of one subject: kernel.go those of a build, launch.go
// and access.go those of a launch, tally.go those of many, and so on. json.go
// has the report that tools read, and this file the formats that all share.
package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"warpbook/report/chart"
	"warpbook/report/doc"
)

// Progress shows how much of some long work is done, and the time left at its pace so far.
func Progress(label string, done, total int64, elapsed time.Duration) doc.Doc {
	meter := doc.Meter{Label: fmt.Sprintf("%s: %s of %s", label, count(done), count(total))}
	if done > 0 && total > 0 {
		meter.Fraction = float64(done) / float64(total)
		if done < total {
			left := time.Duration(float64(elapsed) * (1/meter.Fraction - 1))
			meter.Label += fmt.Sprintf(", about %v left", max(left.Round(time.Second), time.Second))
		}
	}
	return doc.Doc{meter}
}

// count formats n with commas between thousands.
func count[N ~int | ~int32 | ~int64 | ~uint64](n N) string {
	digits := fmt.Sprintf("%d", n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// byteSize is exact below 100,000 bytes, where single bytes matter.
func byteSize[N ~int | ~int64](n N) string {
	if n == 0 || n < 100_000 && n%1024 != 0 {
		return count(n) + " B"
	}
	size, units := float64(n)/1024, []string{"KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return chart.Number(size) + " " + units[0]
}

func percent(fraction float64) string { return strconv.FormatFloat(100*fraction, 'f', 0, 64) + "%" }

func duration(microseconds float64) string {
	switch {
	case microseconds >= 1e6:
		return chart.Number(microseconds/1e6) + " s"
	case microseconds >= 1e3:
		return chart.Number(microseconds/1e3) + " ms"
	}
	return chart.Number(microseconds) + " µs"
}

// list joins items as "a, b and c".
func list[S ~string](items []S) string {
	var b strings.Builder
	for i, item := range items {
		if i > 0 && i == len(items)-1 {
			b.WriteString(" and ")
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(string(item))
	}
	return b.String()
}

// newTable returns an empty table. A title that starts with ">" sets its column
// to the right, and one that starts with "|" holds source code.
func newTable(titles ...string) doc.Table {
	var table doc.Table
	for _, title := range titles {
		column := doc.Column{Title: title}
		if rest, ok := strings.CutPrefix(title, ">"); ok {
			column = doc.Column{Title: rest, Align: doc.Right}
		} else if rest, ok := strings.CutPrefix(title, "|"); ok {
			column = doc.Column{Title: rest, Align: doc.Source}
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}

// cost is a cell for bytes that a kernel would rather not have.
func cost(bytes int) doc.Cell {
	if bytes > 0 {
		return doc.Caution.Cell(count(bytes))
	}
	return doc.Plain.Cell("0")
}
