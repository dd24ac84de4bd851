package spell

import "testing"

func TestHint(t *testing.T) {
	for word, want := range map[string]string{
		"kernal": "did you mean kernel?", "REGS": "did you mean regs?", "matplotlib": "the choices are kernel, regs",
	} {
		if got := Hint(word, []string{"kernel", "regs"}); got != want {
			t.Errorf("Hint(%q) = %q, want %q", word, got, want)
		}
	}
}
