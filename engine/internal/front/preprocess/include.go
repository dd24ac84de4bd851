package preprocess

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/headers"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/source"
)

// openFile is a file that is being read.
type openFile struct {
	*source.File
	lexer        token.Lexer
	conditionals []conditional
	// #line gives __FILE__ and __LINE__ another name and origin. Messages keep to the real ones.
	presumedName string
	lineShift    int
}

func (p *Preprocessor) file() *openFile { return p.files[len(p.files)-1] }

func fileKey(file *source.File) string {
	if file.System {
		return "<" + file.Name + ">"
	}
	return file.Name
}

func (p *Preprocessor) open(file *source.File, from source.Pos) {
	switch {
	case len(file.Text) > source.MaxFileBytes:
		p.exceed(from, "%s is larger than %d MiB", file.Name, source.MaxFileBytes>>20)
	case len(p.files) >= maxIncludeDepth:
		p.exceed(from, "includes are nested more than %d deep; does %s include itself?", maxIncludeDepth, file.Name)
	}
	const costOfOpening = 256
	p.spend(costOfOpening+len(file.Text)/64, from)
	p.files = append(p.files, &openFile{File: file, lexer: token.NewLexer(file)})
}

func (p *Preprocessor) closeFile() {
	for _, c := range p.file().conditionals {
		p.errorf(c.pos, "this #if has no #endif")
	}
	p.files = p.files[:len(p.files)-1]
}

func (p *Preprocessor) include(directive token.Token, line []token.Token) {
	name, quoted, ok := p.headerName(line)
	if !ok {
		if len(line) > 0 && line[0].Kind == token.Stray {
			p.reportStray(line[0])
		} else {
			p.errorf(directive.Pos, `#include needs <a name> or "a name"`)
		}
		panic(stop{})
	}
	pos := line[0].Pos
	file, err := p.find(name, quoted)
	if err == nil {
		if !p.once[fileKey(file)] {
			p.open(file, pos)
		}
		return
	}
	// Programs often include what they never use, so whether this matters is settled later.
	if feature, ok := headers.Unsupported(name); ok {
		p.diags.Addf(diag.Comment, diag.Unsupported, pos, "warpbook does not support %s (%s)", feature, name)
		return
	}
	// Without the header, every later message would be noise.
	if errors.Is(err, fs.ErrNotExist) {
		p.errorf(pos, "cannot find the header '%s'", name).Helpf("check its path, or name its folder with -I")
	} else {
		p.errorf(pos, "cannot read the header '%s': %v", name, err)
	}
	panic(stop{})
}

func (p *Preprocessor) headerName(line []token.Token) (name string, quoted, ok bool) {
	if len(line) > 0 && line[0].Kind == token.Ident {
		line = p.expandAll(line)
	}
	if len(line) > 0 && line[0].Kind == token.StringLit {
		return strings.Trim(line[0].Text, `"`), true, true
	}
	name, opened := strings.CutPrefix(token.Spell(line), "<")
	name, _, closed := strings.Cut(name, ">")
	return strings.TrimSpace(name), false, opened && closed
}

// find looks beside the including file for a quoted name, then in the -I folders,
// then among the built-in headers.
func (p *Preprocessor) find(name string, quoted bool) (*source.File, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if !p.inSystemHeader() && p.options.ReadFile != nil {
		dirs := p.options.IncludeDirs
		if filepath.IsAbs(name) {
			dirs = []string{""}
		} else if quoted {
			dirs = append([]string{filepath.Dir(p.file().Name)}, dirs...)
		}
		for _, dir := range dirs {
			path := filepath.Join(dir, name)
			text, err := p.options.ReadFile(path)
			if err == nil {
				return source.NewFile(path, string(text)), nil
			}
			// A folder or a program named like a built-in header does not hide it.
			if _, builtIn := headers.Open(name); !builtIn && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	if file, ok := headers.Open(name); ok {
		return file, nil
	}
	return nil, fs.ErrNotExist
}
