package check

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"runtime"
	"strings"
)

// maxErrors is how many of a cell's errors are reported.
const maxErrors = 8

func (s *Scope) parse(name, code string) (*Cell, error) {
	if problem := tooLarge(code); problem != "" {
		return nil, Errors{{token.Position{Filename: name, Line: 1, Column: 1}, problem}}
	}
	depth := 0
	for _, w := range scan(code) {
		if depth += nesting(w.tok); depth < 0 {
			at := token.Position{Filename: name, Line: 1 + strings.Count(code[:w.offset], "\n"), Column: w.offset - strings.LastIndex(code[:w.offset], "\n")}
			return nil, Errors{{at, fmt.Sprintf("this %s closes nothing", w.tok)}}
		}
	}
	c, err := s.parseLeniently(name, code)
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return c, err
	}
	// Later syntax errors mostly follow from the first.
	first := Error{list[0].Pos, list[0].Msg}
	if lines := strings.Split(strings.TrimRight(code, " \t\r\n"), "\n"); first.Pos.Line > len(lines) {
		first.Pos.Line, first.Pos.Column = len(lines), len(lines[len(lines)-1])+1
		first.Message = "the cell ends in the middle of a statement"
	}
	return nil, Errors{first}
}

// Checking cannot be interrupted, and yaegi takes kilobytes for each token.
const (
	maxTokens = 200_000
	// maxNesting counts open brackets, and the operators of unfinished expressions.
	maxNesting = 2000
)

// tooLarge says which limit code passes, if any.
func tooLarge(code string) string {
	words := scan(code)
	if len(words) > maxTokens {
		return fmt.Sprintf("the cell has more than %d tokens; read large data from a file", maxTokens)
	}
	depth, opened := 0, []int{0}
	for _, w := range words {
		switch innermost := opened[len(opened)-1]; {
		case w.tok == token.COMMA || w.tok == token.SEMICOLON:
			depth = innermost
		case nesting(w.tok) > 0:
			depth++
			opened = append(opened, depth)
		case nesting(w.tok) < 0 && len(opened) > 1:
			depth, opened = innermost, opened[:len(opened)-1]
		case w.tok.IsOperator():
			depth++
		}
		if depth > maxNesting {
			return fmt.Sprintf("the cell nests more than %d brackets and operators", maxNesting)
		}
	}
	return ""
}

// parseLeniently returns as much of the cell as parses, even with an error.
func (s *Scope) parseLeniently(name, code string) (*Cell, error) {
	code = strings.TrimPrefix(code, "\ufeff")
	origin := fmt.Sprintf("/*line %s:1:1*/", name)
	decls, statements := Split(code)
	if words := scan(code); len(words) > 0 && words[0].tok == token.PACKAGE {
		decls, statements = origin+code, ""
	} else if isProgram(decls, statements) {
		decls, statements = "package main;"+origin+code, ""
	} else {
		decls = "package main;" + origin + decls
	}
	const mode = parser.SkipObjectResolution
	c := &Cell{
		scope: s, Aliases: map[string]*types.Var{}, Twins: map[string]bool{}, Replaced: map[*types.Func]*types.Signature{},
		Declared: map[string]types.Object{},
	}
	var declErr, statementErr error
	c.Decls, declErr = parser.ParseFile(s.Files, "", decls, mode)
	c.statements, statementErr = parser.ParseFile(s.Files, "", "package main; func _() {"+origin+statements+"\n}", mode)
	c.Decls.Name.Name = s.Main.Name()
	s.forgetLines(c)
	if len(c.statements.Decls) > 0 {
		c.Body, _ = c.statements.Decls[0].(*ast.FuncDecl)
	}
	return c, errors.Join(declErr, statementErr)
}

var mainFunction = regexp.MustCompile(`(?m)^func main\(`)

// isProgram reports whether the halves of a cell make a main package that lacks only its first line.
func isProgram(decls, statements string) bool {
	if !mainFunction.MatchString(decls) {
		return false
	}
	depth, starts := 0, true
	for _, w := range scan(statements) {
		if starts && w.tok != token.VAR {
			return false
		}
		depth += nesting(w.tok)
		starts = depth == 0 && w.tok == token.SEMICOLON
	}
	return true
}

// A word is a token and its offset.
type word struct {
	tok    token.Token
	offset int
}

func scan(code string) []word {
	var lexer scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	lexer.Init(file, []byte(code), nil, 0)
	var words []word
	for {
		pos, tok, _ := lexer.Scan()
		if tok == token.EOF {
			return words
		}
		words = append(words, word{tok, file.Offset(pos)})
	}
}

func nesting(tok token.Token) int {
	switch tok {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	default:
		return 0
	}
}

// Split returns code twice: with its statements blanked, and with its
// declarations blanked. A var declaration counts as a statement.
func Split(code string) (decls, statements string) {
	blank := []byte(code)
	for i, c := range blank {
		if c != '\n' {
			blank[i] = ' '
		}
	}
	declText, statementText := bytes.Clone(blank), []byte(code)
	words := scan(code)
	first, depth := 0, 0
	for i, w := range words {
		depth += nesting(w.tok)
		if last := i == len(words)-1; !last && (depth > 0 || w.tok != token.SEMICOLON) {
			continue
		}
		if isDeclaration(words[first : i+1]) {
			start, end := words[first].offset, len(code)
			if i+1 < len(words) {
				end = words[i+1].offset
			}
			copy(declText[start:], code[start:end])
			copy(statementText[start:], blank[start:end])
		}
		first = i + 1
	}
	return string(declText), string(statementText)
}

func isDeclaration(words []word) bool {
	if tok := words[0].tok; tok != token.FUNC {
		return tok == token.IMPORT || tok == token.CONST || tok == token.TYPE
	}
	// After "func", and a receiver if there is one, comes "name(" or "name[".
	rest := words[1:]
	if len(rest) > 0 && rest[0].tok == token.IDENT {
		return true
	}
	depth := 0
	for i, w := range rest {
		if depth += nesting(w.tok); depth == 0 {
			return i+2 < len(rest) && rest[i+1].tok == token.IDENT && rest[i+2].tok == token.LPAREN
		}
	}
	return false
}

// Unfinished reports whether code stops inside brackets or after an operator,
// so that a console should ask for another line.
func Unfinished(code string) bool {
	// A word after the code is swallowed by an open comment or raw string.
	words, depth := scan(code+"\nbreak"), 0
	if len(words) < 2 || words[len(words)-2].tok != token.BREAK {
		return true
	}
	words = words[:len(words)-2]
	for _, w := range words {
		depth += nesting(w.tok)
	}
	return depth > 0 || len(words) > 0 && words[len(words)-1].tok != token.SEMICOLON
}

// FinalExpression returns the expression that ends the cell, or nil.
func (c *Cell) FinalExpression() *ast.ExprStmt {
	list := c.Body.Body.List
	if len(list) == 0 {
		return nil
	}
	final, _ := list[len(list)-1].(*ast.ExprStmt)
	return final
}

// forgetLines drops the cell's line tables once nothing holds its types.Info,
// which refers to the package's name.
func (s *Scope) forgetLines(c *Cell) {
	fset := s.Files
	for _, start := range []token.Pos{c.Decls.FileStart, c.statements.FileStart} {
		runtime.AddCleanup(c.Decls.Name, fset.RemoveFile, fset.File(start))
	}
}
