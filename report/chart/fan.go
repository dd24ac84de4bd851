package chart

import (
	"strconv"
	"strings"

	"warpbook/report/doc"
)

// Fan draws a row of lanes over a row of bins, such as sectors or banks, and
// joins each lane to the bins that it uses.
type Fan struct {
	// Caption says what the bins and their values are.
	Caption string
	// Lanes holds each lane's indices into Bins; none if the lane is idle.
	Lanes [][]int
	Bins  []Bin
}

// Bin is one of the places that lanes use.
type Bin struct {
	Value int
	// Wasteful draws attention to the bin.
	Wasteful bool
}

// Doc draws the chart.
func (f Fan) Doc() doc.Doc {
	const width, margin, box, laneTop, binTop = 648, 4, 17, 18, 84
	c := newCanvas(width, "")
	lanePitch := float64(width-2*margin) / float64(max(len(f.Lanes), 1))
	binPitch := float64(width-2*margin) / float64(max(len(f.Bins), 1))
	draw := func(x, y, pitch float64, label int, used bool, fill string) {
		style := atMiddle
		if used {
			c.rect(x+1, y, pitch-2, box, fill)
			style += ` fill="#000"`
		}
		c.text(x+pitch/2, y+12.5, style, strconv.Itoa(label))
	}

	c.text(margin, 12, atStart, "lanes")
	for lane, bins := range f.Lanes {
		x := margin + float64(lane)*lanePitch
		draw(x, laneTop, lanePitch, lane, len(bins) > 0, "#b8bcc2")
		for _, bin := range bins {
			c.rule(x+lanePitch/2, laneTop+box, margin+(float64(bin)+0.5)*binPitch, binTop, 0.8)
		}
	}
	values := make([]string, len(f.Bins))
	for i, bin := range f.Bins {
		fill := "#56b4e9"
		if bin.Wasteful {
			fill = "#e69f00"
		}
		draw(margin+float64(i)*binPitch, binTop, binPitch, bin.Value, bin.Value > 0, fill)
		values[i] = strconv.Itoa(bin.Value)
	}
	c.text(margin, binTop+box+14, atStart, f.Caption)
	return c.picture(binTop+box+20, "Lanes over "+f.Caption, doc.Say("%s: %s", f.Caption, strings.Join(values, " ")))
}
