// Package source holds program text and positions in it.
//
// A position points at its file, so anything that carries one (a token, an
// instruction, a finding) can name its cell, line and column unaided.
package source

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// File is the text of one source file, header or notebook cell.
type File struct {
	Name string
	Text string
	// System marks a built-in header. Code inlined from one takes the position
	// of its call, so users only ever see their own lines.
	System bool

	// Macro and Site are set when the File stands for one expansion of a macro:
	// offsets then point into the macro's definition, and Site is its use.
	Macro string
	Site  Pos

	definition *File
	once       sync.Once
	lineStarts []int32
}

// NewFile returns a file of the user's. Its lines may end with LF, CRLF or, throughout, CR.
func NewFile(name, text string) *File {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return &File{Name: name, Text: text}
}

// Expansion returns the file for tokens that macro, defined in f, puts at site.
func (f *File) Expansion(macro string, site Pos) *File {
	f = f.spelling()
	return &File{Name: f.Name, Text: f.Text, System: f.System, Macro: macro, Site: site, definition: f}
}

// At returns the position of a byte offset.
func (f *File) At(offset int) Pos { return Pos{f, int32(offset)} }

// Lines returns the number of lines.
func (f *File) Lines() int { return len(f.starts()) }

// LineText returns line n, counted from 1, without its ending.
func (f *File) LineText(n int) string {
	starts := f.starts()
	if n < 1 || n > len(starts) {
		return ""
	}
	line, _, _ := strings.Cut(f.Text[starts[n-1]:], "\n")
	return strings.TrimSuffix(line, "\r")
}

func (f *File) spelling() *File {
	if f.definition != nil {
		return f.definition
	}
	return f
}

func (f *File) starts() []int32 {
	f = f.spelling()
	f.once.Do(func() {
		offset := 0
		for line := range strings.SplitAfterSeq(f.Text, "\n") {
			f.lineStarts = append(f.lineStarts, int32(offset))
			offset += len(line)
		}
	})
	return f.lineStarts
}

// Pos is a byte in a file. The zero Pos is unknown.
type Pos struct {
	File   *File
	Offset int32
}

// Valid reports whether the position is known.
func (p Pos) Valid() bool { return p.File != nil }

// Use returns where the user wrote p: for a token made by a macro, the
// outermost use of a macro. FileName, Line and Column all describe that place.
func (p Pos) Use() Pos {
	for p.File != nil && p.File.definition != nil {
		p = p.File.Site
	}
	return p
}

// Spelling returns where p's characters stand, inside a macro's definition if need be.
func (p Pos) Spelling() Pos {
	if p.File != nil {
		p.File = p.File.spelling()
	}
	return p
}

// InSystemHeader reports whether p belongs to a built-in header.
func (p Pos) InSystemHeader() bool {
	p = p.Use()
	return p.File != nil && p.File.System
}

// FileName returns the name of the file or cell, or "" if unknown.
func (p Pos) FileName() string {
	if p = p.Use(); p.File != nil {
		return p.File.Name
	}
	return ""
}

// Line returns the line, counted from 1, or 0 if unknown.
func (p Pos) Line() int {
	if p = p.Use(); p.File == nil {
		return 0
	}
	starts := p.File.starts()
	return sort.Search(len(starts), func(i int) bool { return starts[i] > p.Offset })
}

// Column returns the column in code points, counted from 1, or 0 if unknown.
func (p Pos) Column() int {
	if p = p.Use(); p.File == nil {
		return 0
	}
	start := p.File.starts()[p.Line()-1]
	return 1 + utf8.RuneCountInString(p.File.Text[start:p.Offset])
}

// LineText returns the whole line that holds p.
func (p Pos) LineText() string {
	if p = p.Use(); p.File == nil {
		return ""
	}
	return p.File.LineText(p.Line())
}

func (p Pos) String() string {
	if !p.Valid() {
		return "?"
	}
	return fmt.Sprintf("%s:%d:%d", p.FileName(), p.Line(), p.Column())
}
