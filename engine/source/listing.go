package source

import (
	"fmt"
	"strings"
)

// Listing is generated code, such as IR or PTX, tied to the source it came from.
type Listing []Line

// Line is one line of a Listing. Pos is unknown for labels and directives.
type Line struct {
	Text string
	Pos  Pos
}

// Addf appends a line.
func (l *Listing) Addf(pos Pos, format string, args ...any) {
	*l = append(*l, Line{fmt.Sprintf(format, args...), pos})
}

func (l Listing) String() string {
	var text strings.Builder
	for _, line := range l {
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	return text.String()
}
