// Package spell helps with mistyped names.
package spell

import "strings"

// Hint suggests the name that word is a slip for, or else lists the names.
func Hint(word string, names []string) string {
	if name := Nearest(word, names); name != "" {
		return "did you mean " + name + "?"
	}
	return "the choices are " + strings.Join(names, ", ")
}

// Nearest returns the name that word is a slip for, or nothing. It is lenient,
// which suits a short list of names.
func Nearest(word string, names []string) string {
	return Within(min((len(word)+1)/3, len(word)-2), word, names)
}

// Within returns the first of the other names that are fewest slips away from
// word, or nothing if that is more than slips. A wrong case is no slip.
func Within(slips int, word string, names []string) (best string) {
	for _, name := range names {
		if name == word || max(len(name)-len(word), len(word)-len(name)) > slips {
			continue
		}
		if d := distance(strings.ToLower(word), strings.ToLower(name)); d <= slips {
			best, slips = name, d-1
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of neighbours between a and b.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for i := range len(a) + 1 {
		older, old, row = old, row, older
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = old[j-1]
			default:
				row[j] = 1 + min(old[j-1], old[j], row[j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					row[j] = min(row[j], 1+older[j-2])
				}
			}
		}
	}
	return row[len(b)]
}
