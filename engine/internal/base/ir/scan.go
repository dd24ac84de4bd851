package ir

import (
	"fmt"
	"regexp"
	"strconv"
)

// wordBreaks are the characters that end a word of the text form.
const wordBreaks = " \t\r\n,():;{}="

var wordPattern = regexp.MustCompile(`[@$%]?"(?:[^"\\]|\\.)*"|;.*|[():{}=]|[^` + wordBreaks + `]+`)

// A line is the words of one line of text. Commas count as spaces.
type line struct {
	number int
	words  []string
}

type syntaxError struct{ error }

func (l *line) failf(format string, args ...any) {
	panic(syntaxError{fmt.Errorf("line %d: %s", l.number, fmt.Sprintf(format, args...))})
}

func scanLine(number int, text string) *line {
	words := wordPattern.FindAllString(text, -1)
	if n := len(words); n > 0 && words[n-1][0] == ';' {
		words = words[:n-1]
	}
	return &line{number, words}
}

func (l *line) peek() string {
	if len(l.words) == 0 {
		return ""
	}
	return l.words[0]
}

func (l *line) next() string {
	word := l.peek()
	if word == "" {
		l.failf("the line ends early")
	}
	l.words = l.words[1:]
	return word
}

func (l *line) accept(word string) bool {
	if l.peek() != word {
		return false
	}
	l.next()
	return true
}

func (l *line) expect(word string) {
	if !l.accept(word) {
		l.failf("expected %q, found %q", word, l.peek())
	}
}

func (l *line) end() {
	if l.peek() != "" {
		l.failf("unexpected %q", l.peek())
	}
}

func (l *line) integer(word string) int64 {
	n, err := strconv.ParseInt(word, 0, 64)
	if err != nil {
		l.failf("%q is not a number", word)
	}
	return n
}

func (l *line) nextInteger() int64 { return l.integer(l.next()) }

// acceptName takes the next word if it is one of names, and returns its index.
func (l *line) acceptName(names []string) (int, bool) {
	for i, name := range names {
		if l.accept(name) {
			return i, true
		}
	}
	return 0, false
}

// bare strips a name's sigil and quotes.
func bare(word string) string {
	if name, err := strconv.Unquote(word[1:]); err == nil {
		return name
	}
	return word[1:]
}
