package cells

import (
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// DeclaredNames lists names that file plainly declares, judging by the words around
// them. It must work before preprocessing, since it decides which macros apply.
func DeclaredNames(file *source.File) (names []string) {
	var before, previous, current token.Token
	afterType := false // whether previous ends what can only be a type
	lexer := token.NewLexer(file)
	for {
		next := lexer.Next()
		for next.Kind == token.Hash && next.Flags&token.StartsLine != 0 {
			for !lexer.AtLineEnd() {
				lexer.Next()
			}
			next = lexer.Next()
		}
		if k, ok := token.CUDA.Keywords()[next.Text]; ok {
			next.Kind = k
		}
		afterType = endsType(previous.Kind) || (previous.Kind == token.Star || previous.Kind == token.Amp) && afterType && before.Kind != token.Ident
		listed := (previous.Kind == token.Comma || previous.Kind == token.LBrace) && next.Kind == token.Assign
		if current.Kind == token.Ident && (listed || afterType && followsDeclarator(next.Kind, previous.Kind)) {
			names = append(names, current.Text)
		}
		if next.Kind == token.EOF {
			return names
		}
		before, previous, current = previous, current, next
	}
}

func endsType(k token.Kind) bool {
	switch k {
	case token.Ident, token.Auto, token.Typename, token.Class, token.Struct, token.Enum, token.Union, token.Using, token.Restrict:
		return true
	}
	return k.IsFundamental()
}

func followsDeclarator(k, previous token.Kind) bool {
	switch k {
	case token.Assign, token.Comma, token.Semicolon, token.RParen, token.LBracket, token.LBrace, token.Greater, token.Colon:
		return true
	}
	return k == token.LParen && previous != token.Ident
}
