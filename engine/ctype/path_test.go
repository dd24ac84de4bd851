package ctype

import "testing"

func TestPath(t *testing.T) {
	float := &Type{Kind: Float, Size: 4}
	point := &Type{Kind: Struct, Size: 8, Fields: []Field{{"x", 0, float}, {"y", 4, float}}}
	points := &Type{Kind: Array, Size: 24, Elem: point, Len: 3}
	for offset, want := range map[int64]string{0: "[0].x", 20: "[2].y", 24: "[3].x", -4: "[-1].y"} {
		if got := points.Path(offset); got != want {
			t.Errorf("offset %d is %s, want %s", offset, got, want)
		}
	}
}
