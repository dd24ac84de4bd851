package gpu

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"reflect"
	"slices"

	"warpbook/report/chart"
	"warpbook/report/doc"
	"warpbook/script/gocell"
)

func (s *Session) numbersOf(value any) []float64 {
	a, ok := arrayOf(value)
	if !ok || len(scalars(a.element)) != 1 {
		fail("expected a slice or a buffer of numbers, not %s", describe(value))
	}
	return s.numbers(a)
}

// numbers is array.numbers, with room asked for them and for what a chart makes of them.
func (s *Session) numbers(a array) []float64 {
	s.admit(16 * a.len() * len(scalars(a.element)))
	return a.numbers()
}

// seriesOf reads a list of series, each of which a string may name.
func (s *Session) seriesOf(args []any) []chart.Series {
	var list []chart.Series
	name := ""
	for _, arg := range args {
		if text, ok := arg.(string); ok {
			name = text
			continue
		}
		list, name = append(list, chart.Series{Name: name, Y: s.numbersOf(arg)}), ""
	}
	if len(list) == 0 {
		fail("there are no numbers to draw")
	}
	return list
}

// Plot is the package's Plot.
func (s *Session) Plot(title string, series ...any) View {
	lines := chart.Lines{Title: title, X: chart.Axis{Label: "index"}, Series: s.seriesOf(series)}
	if len(lines.Series) > 1 {
		x := lines.Series[0]
		lines.X.Label, lines.Series = x.Name, lines.Series[1:]
		for i, line := range lines.Series {
			if lines.Series[i].X = x.Y; len(line.Y) != len(x.Y) {
				fail("x has %d values, and series %d has %d", len(x.Y), i+1, len(line.Y))
			}
		}
	}
	if len(lines.Series) == 1 {
		lines.Y.Label, lines.Series[0].Name = lines.Series[0].Name, ""
	}
	return View{lines.Doc()}
}

// Bars is the package's Bars.
func (s *Session) Bars(title string, labels []string, series ...any) View {
	b := chart.Bars{Title: title, Labels: labels, Series: s.seriesOf(series)}
	for i, line := range b.Series {
		if len(line.Y) != len(labels) {
			fail("there are %d labels, and series %d has %d values", len(labels), i+1, len(line.Y))
		}
	}
	if len(b.Series) == 1 {
		b.Unit, b.Series[0].Name = b.Series[0].Name, ""
	}
	return View{b.Doc()}
}

// Table is the package's Table.
func (s *Session) Table(rows any, header ...string) View {
	if swept, ok := rows.([]Row); ok && len(swept) > 0 && header == nil {
		return View{rowsDoc(swept...)}
	}
	v := reflect.ValueOf(gocell.Data(rows))
	if m := AsMemory(gocell.Data(rows)); m != nil {
		s.admit(m.Bytes())
		v = reflect.MakeSlice(reflect.SliceOf(m.goType), m.length, m.length)
		rows = v.Interface()
		m.CopyTo(rows)
	}
	var rowAt func(i int) []string
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		rowAt = func(i int) []string { return cellsOf(gocell.Part(rows, 0, v.Index(i).Interface())) }
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, gocell.CompareKeys)
		rowAt = func(i int) []string {
			key, row := gocell.Part(rows, 0, keys[i].Interface()), gocell.Part(rows, 1, v.MapIndex(keys[i]).Interface())
			return append([]string{gocell.Sprint(key)}, cellsOf(row)...)
		}
	default:
		fail("a table needs a slice, a map or a buffer, not %s", describe(gocell.Data(rows)))
	}
	row := v.Type().Elem()
	if row.Kind() == reflect.Pointer {
		row = row.Elem()
	}
	if len(header) == 0 && hasColumns(row) {
		if v.Kind() == reflect.Map {
			header = []string{""}
		}
		for field := range row.Fields() {
			header = append(header, gocell.FieldName(field))
		}
	}
	return View{doc.Doc{doc.TableOf(header, v.Len(), rowAt)}}
}

// A table shows this much of a long row, and of a long text.
const maxColumns, maxCellRunes = 200, 1000

// hasColumns reports whether t is a struct to be shown field by field, unlike a time.Time or a Buffer.
func hasColumns(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !isBuffer(t) && (t.NumField() == 0 || t.Field(0).IsExported() || !t.Implements(reflect.TypeFor[fmt.Stringer]()))
}

func cellsOf(row any) []string {
	v := reflect.ValueOf(gocell.Data(row))
	if v.Kind() == reflect.Pointer && !v.IsNil() && hasColumns(v.Type().Elem()) {
		v, row = v.Elem(), gocell.Part(row, 0, v.Elem().Interface())
	}
	var cells []string
	switch {
	case !v.IsValid():
		return []string{"<nil>"}
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		for i := range min(v.Len(), maxColumns) {
			cells = append(cells, cellText(gocell.Part(row, 0, v.Index(i).Interface())))
		}
		if v.Len() > maxColumns {
			cells = append(cells, fmt.Sprintf("… %d more", v.Len()-maxColumns))
		}
	case hasColumns(v.Type()):
		for i, field := range partsOf(v) {
			cells = append(cells, cellText(gocell.Part(row, i, field)))
		}
	default:
		cells = []string{cellText(row)}
	}
	return cells
}

func cellText(value any) string {
	data := gocell.Data(value)
	if m := AsMemory(data); m != nil {
		return m.String()
	}
	v := reflect.ValueOf(data)
	if v.Kind() == reflect.Slice && v.Len() > maxCellRunes {
		value = v.Slice(0, maxCellRunes).Interface()
	}
	text := gocell.Sprint(value)
	if v.CanFloat() && v.NumMethod() == 0 && text == fmt.Sprint(data) { // It has no String method.
		return fmt.Sprintf("%.6g", data)
	}
	if short := fmt.Sprintf("%.*s", maxCellRunes, text); short != text {
		return short + "…"
	}
	return text
}

// rowLength checks that n values make whole rows. By default they make a square.
func rowLength(n int, width []int) int {
	w := int(math.Sqrt(float64(n)))
	if len(width) > 0 {
		w = width[0]
	}
	if w <= 0 || n == 0 || n%w != 0 {
		fail("%d values do not make rows of %d; give the width after them", n, w)
	}
	return w
}

// Heatmap is the package's Heatmap.
func (s *Session) Heatmap(title string, values any, width ...int) View {
	h := chart.Heatmap{Title: title, XLabel: "column", YLabel: "row"}
	if v := reflect.ValueOf(values); v.Kind() == reflect.Slice && (v.Type().Elem().Kind() == reflect.Slice || v.Type().Elem().Kind() == reflect.Array) {
		s.admit(64 * v.Len())
		for _, row := range partsOf(v) {
			h.Values = append(h.Values, s.numbersOf(row))
		}
	} else {
		flat := s.numbersOf(values)
		h.Values = slices.Collect(slices.Chunk(flat, rowLength(len(flat), width)))
	}
	return View{h.Doc()}
}

// maxPixels is far more than a screen has, and about what one display can hold.
const maxPixels = 1 << 25

// Image is the package's Image.
func (s *Session) Image(pixels any, width ...int) View {
	bitmap, ok := pixels.(image.Image)
	if !ok {
		bitmap = s.paint(pixels, width)
	}
	size := bitmap.Bounds().Size()
	if float64(size.X)*float64(size.Y) > maxPixels {
		fail("the image has %d × %d pixels, and at most %d can be shown", size.X, size.Y, maxPixels)
	}
	s.admit(8*size.X*size.Y + 40*size.X) // as a PNG file, and the encoder's rows
	return View{must(chart.Image(bitmap))}
}

func (s *Session) paint(pixels any, width []int) image.Image {
	a, ok := arrayOf(pixels)
	if !ok || !slices.Contains([]int{1, 3, 4}, len(scalars(a.element))) {
		fail("an image needs pixels of 1, 3 or 4 numbers, not %s", describe(pixels))
	}
	channels, levels, w := scalars(a.element), s.numbers(a), rowLength(a.len(), width)
	colours := min(len(channels), 3)
	low, high := 0.0, 255.0
	if channels[0].size > 1 {
		low, high = math.Inf(1), math.Inf(-1)
		for i, x := range levels {
			if i%len(channels) < colours && !math.IsNaN(x) && !math.IsInf(x, 0) {
				low, high = min(low, x), max(high, x)
			}
		}
	}
	bitmap := image.NewRGBA(image.Rect(0, 0, w, a.len()/w))
	for i := range a.len() {
		level := func(channel int) uint8 {
			if x := (levels[i*len(channels)+channel%colours] - low) / (high - low); x > 0 {
				return uint8(math.Round(255 * min(x, 1)))
			}
			return 0
		}
		bitmap.SetRGBA(i%w, i/w, color.RGBA{level(0), level(1), level(2), 255})
	}
	return bitmap
}
