package doc

import (
	"fmt"
	"strings"
	"testing"
)

func ExampleNewTable() {
	table := NewTable([]string{"name", "", "size"}, [][]string{{"行列", "", "1024"}, {"v", "", "8"}})
	fmt.Print(Doc{Heading("Buffers"), table}.Text())
	// Output:
	// Buffers
	// name  size
	// ────  ────
	// 行列  1024
	// v        8
}

func TestEveryBlockEscapesItsText(t *testing.T) {
	const text = "\"><x>\x1b[2J"
	for _, block := range []Block{
		Heading(text), Say("%s", text), Aside("%s", text), Listing(text), Fold{Summary: text},
		NewTable([]string{text}, [][]string{{text, text}}), Picture{Alt: text}, Meter{Label: text},
	} {
		d := Doc{block}
		if html := d.HTML(); strings.Contains(html, "<x>") || !strings.Contains(html, "&#34;&gt;&lt;x&gt;") {
			t.Errorf("%T gives the HTML %q", block, html)
		}
		if plain := d.Text(); strings.Contains(plain, "\x1b") || !strings.Contains(plain, "<x>") {
			t.Errorf("%T gives the text %q", block, plain)
		}
	}
}

func TestAsideIsOnlyInHTML(t *testing.T) {
	d := Doc{Say("main"), Fold{Summary: "more", Body: Doc{Say("detail")}, Aside: true}}
	if d.Text() != "main\n" || !strings.Contains(d.HTML(), "detail") {
		t.Errorf("got %q and %q", d.Text(), d.HTML())
	}
}

func TestLongTableLosesItsMiddle(t *testing.T) {
	var rows [][]string
	for i := range 1000 {
		rows = append(rows, []string{fmt.Sprint(i)})
	}
	text := Doc{NewTable(nil, rows)}.Text()
	if strings.Count(text, "\n") != maxRows+1 || !strings.Contains(text, "800 more rows") || !strings.HasSuffix(text, "999\n") {
		t.Errorf("got:\n%s", text)
	}
}
