package doc

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"
)

// HTML renders d as a fragment of a page.
func (d Doc) HTML() string {
	var w htmlWriter
	// The classes keep MathJax from typesetting text between dollar signs.
	w.markup(`<div class="tex2jax_ignore mathjax_ignore">`)
	d.html(&w)
	w.markup("</div>")
	return w.b.String()
}

// These colours are mid-tones, readable on both white and black. None carries
// a meaning that the words beside it do not.
var styleCSS = [...]string{
	Strong:   "font-weight:bold",
	Faint:    "color:#7b7f85",
	Good:     "color:#148a78;font-weight:bold",
	Caution:  "color:#bd6a00;font-weight:bold",
	Bad:      "color:#dc4437;font-weight:bold",
	Keyword:  "color:#2f7fd3",
	Register: "color:#a663c9",
	Literal:  "color:#148a78",
}

// htmlWriter separates our own markup from text, which it escapes.
type htmlWriter struct{ b strings.Builder }

func (w *htmlWriter) markup(s string) { w.b.WriteString(s) }
func (w *htmlWriter) text(s string)   { w.b.WriteString(html.EscapeString(s)) }

func (w *htmlWriter) open(tag, css string) { fmt.Fprintf(&w.b, `<%s style="%s">`, tag, css) }

func (w *htmlWriter) element(tag, css, text string) {
	w.open(tag, css)
	w.text(text)
	w.markup("</" + tag + ">")
}

func (w *htmlWriter) lines(lines []Line, separator string) {
	for i, line := range lines {
		if i > 0 {
			w.markup(separator)
		}
		for _, span := range line {
			if span.Style == Plain {
				w.text(span.Text)
			} else {
				w.element("span", styleCSS[span.Style], span.Text)
			}
		}
	}
}

func (d Doc) html(w *htmlWriter) {
	for _, block := range d {
		block.html(w)
	}
}

func (l Line) html(w *htmlWriter) {
	w.open("div", "margin:3px 0;white-space:pre-wrap")
	w.lines([]Line{l}, "")
	w.markup("</div>")
}

func (h Heading) html(w *htmlWriter) {
	w.element("div", "margin:8px 0 2px;font-weight:bold", string(h))
}

func (c Code) html(w *htmlWriter) {
	w.open("pre", "margin:6px 0;font-family:monospace;line-height:1.3;white-space:pre-wrap;word-break:normal;background-color:transparent")
	w.lines(c, "\n")
	w.markup("</pre>")
}

func (a Annotated) html(w *htmlWriter) {
	w.open("div", "margin-top:6px;white-space:pre-wrap;font-family:monospace")
	w.lines([]Line{a.Code}, "")
	w.markup("</div>")
	w.open("div", "margin-left:6em")
	w.lines(a.Notes, "<br>")
	w.markup("</div>")
}

func (f Fold) html(w *htmlWriter) {
	w.open("details", "margin:3px 0")
	w.element("summary", "cursor:pointer;"+styleCSS[Faint], f.Summary)
	f.Body.html(w)
	w.markup("</details>")
}

// Pictures are inline, so neighbours share a row where the page is wide enough.
func (p Picture) html(w *htmlWriter) {
	fmt.Fprintf(&w.b, `<img width="%d" style="max-width:100%%;margin:4px 8px 4px 0;vertical-align:top" alt="%s" src="data:%s;base64,%s">`,
		p.Width, html.EscapeString(p.Alt), html.EscapeString(p.MIME), base64.StdEncoding.EncodeToString(p.Data))
}

func (m Meter) html(w *htmlWriter) {
	fmt.Fprintf(&w.b, `<div><progress max="1" value="%.3f" style="width:240px;vertical-align:middle"></progress> `, m.clamped())
	w.text(m.Label)
	w.markup("</div>")
}
