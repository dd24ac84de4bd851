package preprocess

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
	"golang.org/x/text/width"

	"warpbook/engine/internal/front/token"
)

// reportStray explains a token that the language has no use for, once for each line.
func (p *Preprocessor) reportStray(t token.Token) {
	if n := len(*p.diags); n > 0 {
		if last := (*p.diags)[n-1].Pos; last.FileName() == t.Pos.FileName() && last.Line() == t.Pos.Line() {
			return
		}
	}
	r, size := utf8.DecodeRuneInString(t.Text)
	switch open := strings.IndexAny(t.Text, `"'`); {
	case strings.HasPrefix(t.Text, "/*"):
		p.errorf(t.Pos, "this comment never ends").Helpf("close it with */")
	case open >= 0 && t.Text[open] == '"':
		p.errorf(t.Pos, "this string has no closing quote")
	case open >= 0:
		p.errorf(t.Pos, "this character literal has no closing quote")
	case r == utf8.RuneError && size == 1, r == 0:
		p.errorf(t.Pos, "the byte 0x%02X is not UTF-8 text", t.Text[0]).Helpf("save the file as UTF-8")
		panic(stop{})
	case r < utf8.RuneSelf:
		p.errorf(t.Pos, "stray %q in the program", r)
	default:
		d := p.errorf(t.Pos, "the character %#U (%s) is not allowed here", r, strings.ToLower(runenames.Name(r)))
		if cure := replacementFor(r); cure != "" {
			d.Helpf("%s; this often comes of pasting from a web page or a PDF", cure)
		}
	}
}

func replacementFor(r rune) string {
	switch narrow := width.LookupRune(r).Narrow(); {
	case strings.ContainsRune("“”„«»″", r):
		return `replace the curly quote with a straight one (")`
	case strings.ContainsRune("‘’´′", r):
		return "replace the curly quote with a straight one (')"
	case unicode.IsSpace(r):
		return "replace it with an ordinary space"
	case unicode.Is(unicode.Cf, r):
		return "delete this invisible character"
	case unicode.Is(unicode.Dash, r):
		return "replace it with a plain minus (-)"
	case r == '×', r == '∗':
		return "replace it with *"
	case 0 < narrow && narrow < utf8.RuneSelf:
		return "replace it with " + string(narrow)
	}
	return ""
}
