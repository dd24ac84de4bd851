package script

import (
	"fmt"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for cell, want := range map[string]string{
		"\nx := 1 // one\n\n// two\n  %who\nx":     `2 "" "" "x := 1 // one\n\n// two\n"; 5 "%who" "" ""; 6 "" "" "x"`,
		"// only a remark\n!ls -l":                 `1 "" "" "// only a remark\n"; 2 "!" "ls -l" ""`,
		"f(a,\n!b)\nc := 7 +\n!d":                  `1 "" "" "f(a,\n!b)\nc := 7 +\n!d"`,
		"s := `\n%who\n`; /*\n!ls\n*/ %who":        `1 "" "" "s := ` + "`" + `\n%who\n` + "`" + `; /*\n!ls\n*/ %who"`,
		"%launch k<<<1,\n1>>>(\nx); // go\n// end": `1 "%launch" "k<<<1,\n1>>>(\nx); // go" ""; 4 "" "" "// end"`,
		"%launch\nx": `1 "%launch" "" ""; 2 "" "" "x"`,
		"%%kernel -G\nint a = 7\n%b;\n!c;\n%ptx k\n": `1 "%%kernel" "-G" "int a = 7\n%b;\n!c;\n"; 5 "%ptx" "k" ""`,
		"%%writefile f\n%ptx k":                      `1 "%%writefile" "f" "%ptx k"`,
	} {
		var got []string
		for _, p := range split(cell) {
			got = append(got, fmt.Sprintf("%d %q %q %q", p.line, p.magic, p.arguments, p.body))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q gives\n%s, want\n%s", cell, got, want)
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	for _, lines := range []int{1000, 100_000} {
		cell := "%launch k<<<1, 1>>>(\n" + strings.Repeat("1,\n", lines) + ")\nf(\n" + strings.Repeat("!a,\n", lines) + ")\n" + strings.Repeat("x\n%who\n", lines)
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				split(cell)
			}
		})
	}
}

func TestPathsMayStartAtHome(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(t.TempDir())
	u := newUser(t)
	u.run("%%writefile ~/mine.toml\nbase = \"t4\"")
	u.run("%device ~/mine.toml\n%save ~/saved\n%cd ~\n%load saved")
}
