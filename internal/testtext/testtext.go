// Package testtext writes the long programs with which tests pass a limit.
package testtext

import (
	"fmt"
	"strings"
)

// Chain writes n lines, in each of which %[1]d is its own number and %[2]d that of the line before.
// Lines that mention the one before twice double the work with each.
func Chain(n int, line string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, line+"\n", i+1, i)
	}
	return b.String()
}
