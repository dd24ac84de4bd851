package chart

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"warpbook/report/doc"
)

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis      Axis
		low, high float64
		want      string
	}{
		{Axis{}, 0, 100, "0 20 40 60 80 100"},
		{Axis{}, 0.11, 0.34, "0.1 0.15 0.2 0.25 0.3 0.35"},
		{Axis{}, -3, 4, "-4 -2 0 2 4"},
		{Axis{FromZero: true}, 38, 41, "0 10 20 30 40 50"},
		{Axis{Log: true}, -0.5, 2.2, "0.1 1 10 100 1000"},
	} {
		if got := strings.Join(c.axis.fit(extent{c.low, c.high, true}).labels(), " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

// Whatever the data, a chart is a small, well-formed picture with finite coordinates.
func TestAwkwardData(t *testing.T) {
	const label = "<x>&\x00\"名"
	long := make([]float64, 1<<18)
	for i := range long {
		long[i] = math.Sin(float64(i))
	}
	for i, y := range [][]float64{
		nil, {0}, {5, 5}, {math.NaN(), math.Inf(1)}, {1, math.NaN(), -2}, {-math.MaxFloat64, math.MaxFloat64},
		{1, math.Nextafter(1, 2)}, {0, math.SmallestNonzeroFloat64}, long,
	} {
		series := []Series{{Name: label, Y: y}, {X: y, Y: []float64{1, 2, 3}}}
		for _, d := range []doc.Doc{
			Lines{Title: label, X: Axis{Label: label}, Series: series, Marks: []Mark{{1, 1, label}}}.Doc(),
			Lines{X: Axis{Log: true}, Y: Axis{Log: true}, Series: series}.Doc(),
			Bars{Title: label, Unit: label, Labels: []string{label, "b"}, Series: series}.Doc(),
			Heatmap{Title: label, Rows: []string{label}, Values: [][]float64{y, {1}}}.Doc(),
		} {
			svg := d[0].(doc.Picture).Data
			if err := xml.Unmarshal(svg, new(struct{})); err != nil {
				t.Errorf("data %d: %v", i, err)
			}
			drawing, _, _ := bytes.Cut(svg, []byte("base64"))
			if len(svg) > 64<<10 || bytes.Contains(drawing, []byte("NaN")) || bytes.Contains(drawing, []byte("Inf")) || bytes.Contains(drawing, []byte("<x>")) {
				t.Errorf("data %d: %d bytes: %.2000s", i, len(svg), svg)
			}
			if d.Text() == "" {
				t.Errorf("data %d: no plain text", i)
			}
		}
	}
}

func TestThinningKeepsASpike(t *testing.T) {
	run := make([]point, 100_000)
	for i := range run {
		run[i].x = float64(i)
	}
	run[54321].y = 9
	if kept := (Lines{}).thin(run); len(kept) > 2000 || !slices.Contains(kept, run[54321]) {
		t.Errorf("kept %d points, perhaps without the spike", len(kept))
	}
}

func TestSmallImageIsEnlarged(t *testing.T) {
	bitmap := image.NewGray(image.Rect(3, 3, 5, 4))
	bitmap.Pix[1] = 255
	d, err := Image(bitmap)
	if err != nil {
		t.Fatal(err)
	}
	shown, err := png.Decode(bytes.NewReader(d[0].(doc.Picture).Data))
	if err != nil {
		t.Fatal(err)
	}
	if red, _, _, _ := shown.At(128, 0).RGBA(); shown.Bounds().Size() != image.Pt(256, 128) || red != 0xffff {
		t.Errorf("got %v, with red %d in the right half", shown.Bounds(), red)
	}
	if _, err := Image(image.NewGray(image.Rectangle{})); err == nil {
		t.Error("an empty image was accepted")
	}
}
