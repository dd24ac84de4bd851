package front

import (
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// Class is how a piece of source should be shown.
type Class string

// The classes. Everything else is plain text.
const (
	Keyword   Class = "keyword"
	Type      Class = "type"
	Number    Class = "number"
	String    Class = "string"
	Comment   Class = "comment"
	Directive Class = "directive"
)

// Span is the bytes of a text from Start up to End.
type Span struct {
	Start, End int
	Class      Class
}

// Classify returns, in order, the spans of CUDA text that are worth highlighting.
func Classify(text string) (spans []Span) {
	lexer := token.NewLexer(source.NewFile("", text))
	lexer.KeepComments = true
	inDirective := false
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		var class Class
		opens := t.Kind == token.Hash && t.Flags&token.StartsLine != 0
		switch keyword := token.CUDA.Keywords()[t.Text]; {
		case opens, inDirective && t.Kind == token.Ident:
			class = Directive
		case keyword.IsFundamental():
			class = Type
		case keyword != 0:
			class = Keyword
		case t.Kind == token.Number:
			class = Number
		case t.Kind == token.StringLit, t.Kind == token.CharLit:
			class = String
		case t.Kind == token.Comment:
			class = Comment
		}
		if inDirective = opens; class != "" {
			spans = append(spans, Span{int(t.Pos.Offset), lexer.Offset(), class})
		}
	}
	return spans
}
