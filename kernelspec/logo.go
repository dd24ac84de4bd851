package kernelspec

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
)

// The logo is a diverged warp: 32 lanes, of which those that took the branch
// form a W. Each byte is a row of eight lanes.
var takenLanes = [4]uint8{0b10000001, 0b10011001, 0b01011010, 0b00100100}

var (
	backdrop    = color.RGBA{0x12, 0x2b, 0x45, 0xff}
	takenColour = color.RGBA{0xf5, 0xa6, 0x23, 0xff}
	idleColour  = color.RGBA{0x2c, 0x55, 0x7d, 0xff}
)

// logos returns the images that Jupyter looks for, by file name.
func logos() map[string][]byte {
	files := map[string][]byte{}
	for _, pixels := range []int{32, 64} {
		var file bytes.Buffer
		_ = png.Encode(&file, drawLogo(pixels)) // a buffer takes every write
		files[fmt.Sprintf("logo-%dx%[1]d.png", pixels)] = file.Bytes()
	}
	return files
}

func drawLogo(pixels int) image.Image {
	logo := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	fill := func(area image.Rectangle, c color.Color) {
		draw.Draw(logo, area, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(logo.Bounds(), backdrop)
	width, height, margin := pixels*7/64, pixels*3/16, pixels/8
	left := (pixels - 8*width) / 2
	for row, mask := range takenLanes {
		for column := range 8 {
			colour := idleColour
			if mask>>column&1 == 1 {
				colour = takenColour
			}
			fill(image.Rect(0, 0, width-1, height-1).Add(image.Pt(left+column*width, margin+row*height)), colour)
		}
	}
	return logo
}
