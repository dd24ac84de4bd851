package script

import (
	"bytes"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
)

// A part is a stretch of a cell: Go, a magic or a shell command.
type part struct {
	magic     string // such as "%regs", "%%kernel" or "!"; empty for Go
	arguments string // the rest of the magic's line
	body      string // Go, or what follows a cell magic
	// line and column are where the arguments start, or else the body.
	line, column int
}

// padded returns the body on the lines that it has in the cell.
func (p part) padded() string {
	above := p.line - 1
	if p.magic != "" {
		above++
	}
	return strings.Repeat("\n", above) + p.body
}

var (
	magicLine = regexp.MustCompile(`^[ \t]*(%%?[A-Za-z_]\w*|!)[ \t]*`)
	// question is how IPython asks for help.
	question = regexp.MustCompile(`^\s*(?:\?+([%\w.]*)|([%\w.]+)\?+)\s*$`)
	// negatedCall is Go, and no shell would take it.
	negatedCall = regexp.MustCompile(`^[ \t]*![\w.]+\(`)
)

// split divides a cell. A line is a magic where no Go statement is under way.
func split(text string) []part {
	if match := question.FindStringSubmatch(text); match != nil {
		return []part{{magic: "%help", arguments: match[1] + match[2], line: 1, column: 1}}
	}
	var parts []part
	for rest, number := []byte(text), 1; len(rest) > 0; {
		length := len(firstLine(rest))
		if len(bytes.TrimSpace(rest[:length])) > 0 {
			var p part
			p, length = firstPart(rest)
			p.line = number
			parts = append(parts, p)
		}
		rest, number = rest[length:], number+bytes.Count(rest[:length], []byte("\n"))
	}
	return parts
}

// firstPart returns the part that text starts with, and its length.
func firstPart(text []byte) (p part, length int) {
	magic, start := magicAt(text)
	if magic == "" {
		length = goLength(text)
		return part{body: string(text[:length]), column: 1}, length
	}
	end := start
	if magic == "%launch" {
		end += statementLength(text[start:])
	}
	end += len(firstLine(text[end:]))
	length = end
	if strings.HasPrefix(magic, "%%") {
		length += bodyLength(magic, text[end:])
	}
	return part{magic: magic, arguments: string(bytes.TrimSpace(text[start:end])), body: string(text[end:length]), column: start + 1}, length
}

// firstLine includes the newline.
func firstLine(text []byte) []byte {
	for line := range bytes.Lines(text) {
		return line
	}
	return nil
}

// magicAt returns the magic that text starts with, if any, and where its arguments start.
func magicAt(text []byte) (magic string, arguments int) {
	line := firstLine(text)
	match := magicLine.FindSubmatch(line)
	if match == nil || negatedCall.Match(line) {
		return "", 0
	}
	return string(match[1]), len(match[0])
}

// bodyLength measures the body of a cell magic. One that compiles code ends at a line magic,
// which must be a real one: in C++, "% name" and "!name" may start a line.
func bodyLength(cellMagic string, text []byte) (length int) {
	for line := range bytes.Lines(text) {
		if magic, _ := magicAt(line); magic != "" && (cellMagic == "%%kernel" || cellMagic == "%%opencl") && findMagic(magic) != nil {
			break
		}
		length += len(line)
	}
	return length
}

// goLength measures the Go before the first magic.
func goLength(text []byte) int {
	for s := newStatementScanner(text); s.token != token.EOF; s.skipStatement() {
		indent := len(bytes.TrimRight(text[:s.offset], " \t"))
		if indent == 0 || text[indent-1] != '\n' {
			continue
		}
		if magic, _ := magicAt(text[indent:]); magic != "" {
			return indent
		}
	}
	return len(text)
}

// statementLength measures the statement that starts on the first line of text, if one does.
func statementLength(text []byte) int {
	if s := newStatementScanner(text); s.offset < len(firstLine(text)) {
		return s.skipStatement()
	}
	return 0
}

// A statementScanner reads Go only as far as it is asked to, since what follows may not be Go.
type statementScanner struct {
	scanner scanner.Scanner
	file    *token.File
	token   token.Token
	offset  int
}

func newStatementScanner(text []byte) *statementScanner {
	s := &statementScanner{file: token.NewFileSet().AddFile("", -1, len(text))}
	s.scanner.Init(s.file, text, nil, 0)
	s.next()
	return s
}

func (s *statementScanner) next() {
	var pos token.Pos
	pos, s.token, _ = s.scanner.Scan()
	s.offset = s.file.Offset(pos)
}

// skipStatement moves to the next outermost statement, and returns where this one ended.
func (s *statementScanner) skipStatement() (end int) {
	for depth := 0; s.token != token.EOF && (s.token != token.SEMICOLON || depth > 0); s.next() {
		switch s.token {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		}
	}
	end = s.offset
	s.next()
	return end
}
