package script

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

// maxWords bounds the arguments of a magic.
const maxWords = 1000

// words splits a magic's arguments at spaces, except in quotes and in the angle
// brackets of a template's arguments.
func words(arguments string) ([]string, error) {
	var list []string
	var word []rune
	var quote rune
	started, depth := false, 0
	for _, r := range arguments + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, started = r, true
		case quote == 0 && depth == 0 && (r == ' ' || r == '\t'):
			if started {
				list = append(list, string(word))
			}
			word, started = word[:0], false
		default:
			if quote == 0 && r == '<' && started {
				depth++
			} else if quote == 0 && r == '>' && depth > 0 {
				depth--
			}
			word, started = append(word, r), true
		}
	}
	if len(list) > maxWords {
		return nil, fmt.Errorf("the line has more than %d words", maxWords)
	}
	if started {
		return nil, errors.New("a quote or an angle bracket is not closed")
	}
	return list, nil
}

// parse reads a magic's arguments into a struct that has kong's tags.
func (p part) parse(grammar any) error {
	args, err := words(p.arguments)
	if err == nil {
		parser := kong.Must(grammar, kong.NoDefaultHelp(), kong.Writers(io.Discard, io.Discard), kong.WithHyphenPrefixedParameters(true))
		_, err = parser.Parse(args)
	}
	if err != nil {
		return p.misuse(err.Error())
	}
	return nil
}

func (p part) misuse(problem string) error {
	return fmt.Errorf("%s\nusage: %s", problem, strings.TrimSpace(p.magic+" "+findMagic(p.magic).usage))
}

// file returns the one argument of a magic that takes a path, quoted or not.
func (p part) file() (string, error) {
	if p.arguments == "" {
		return "", p.misuse("a file name is missing")
	}
	return expandHome(strings.Trim(p.arguments, `"'`)), nil
}

// expandHome replaces a leading ~, as IPython does.
func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path+"/", "~/") {
		return home + path[1:]
	}
	return path
}
