package source

import "testing"

func TestPositionsCountLinesAndCodePoints(t *testing.T) {
	file := NewFile("a.cu", "one\r\nπ = 3;\nlast")
	for offset, want := range map[int]string{0: "a.cu:1:1", 5: "a.cu:2:1", 8: "a.cu:2:3", 17: "a.cu:3:5"} {
		if got := file.At(offset).String(); got != want {
			t.Errorf("offset %d is at %s, want %s", offset, got, want)
		}
	}
	if got := file.At(1).LineText(); got != "one" {
		t.Errorf("the first line is %q", got)
	}
}

func TestMacroTokensBelongToTheirUse(t *testing.T) {
	header := &File{Name: "math.h", Text: "\n#define PI 3", System: true}
	use := NewFile("a.cu", "x = PI;").At(4)
	token := header.Expansion("PI", use).At(12)
	if token.Use() != use || token.InSystemHeader() || token.Spelling().String() != "math.h:2:12" {
		t.Errorf("used at %v, spelt at %v", token, token.Spelling())
	}
}
