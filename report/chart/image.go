package chart

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"warpbook/report/doc"
)

// Image shows a bitmap. One too small to see is enlarged, keeping its pixels sharp.
func Image(bitmap image.Image) (doc.Doc, error) {
	const minSide = 256
	bounds := bitmap.Bounds()
	if bounds.Empty() {
		return nil, errors.New("the image has no pixels")
	}
	alt := fmt.Sprintf("Image of %d × %d pixels", bounds.Dx(), bounds.Dy())
	at := func(x, y int) color.Color { return bitmap.At(bounds.Min.X+x, bounds.Min.Y+y) }
	brightness := func(x, y int) float64 { return float64(color.GrayModel.Convert(at(x, y)).(color.Gray).Y) }
	standIn := titled(alt, shade(bounds.Dx(), bounds.Dy(), brightness, extent{0, 255, true}))

	shown := bitmap
	if zoom := minSide / max(bounds.Dx(), bounds.Dy()); zoom > 1 {
		large := image.NewNRGBA(image.Rect(0, 0, zoom*bounds.Dx(), zoom*bounds.Dy()))
		for y := range large.Rect.Dy() {
			for x := range large.Rect.Dx() {
				large.Set(x, y, at(x/zoom, y/zoom))
			}
		}
		shown = large
	}
	return doc.Doc{doc.Picture{MIME: "image/png", Data: encodePNG(shown), Width: shown.Bounds().Dx(), Alt: alt, Text: standIn}}, nil
}

func encodePNG(bitmap image.Image) []byte {
	var data bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	_ = encoder.Encode(&data, bitmap) // fails only on an empty bitmap, which callers rule out
	return data.Bytes()
}

var shadeRamp = []rune("·░▒▓█")

// shade draws a grid of values in characters, which are twice as tall as wide.
func shade(width, height int, at func(x, y int) float64, values extent) doc.Code {
	columns := min(2*width, 64)
	code := make(doc.Code, min(max(height*columns/width/2, 1), 32))
	for row := range code {
		line := make([]rune, columns)
		for column := range line {
			line[column] = ' '
			if v := at(column*width/columns, row*height/len(code)); finite(v) {
				line[column] = pick(shadeRamp, values.fraction(v))
			}
		}
		code[row] = doc.Line{doc.Plain.Of(string(line))}
	}
	return code
}
