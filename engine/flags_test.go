package engine

import (
	"slices"
	"strings"
	"testing"
)

func TestOptionsReadAsNvccDoes(t *testing.T) {
	for _, c := range []struct{ line, build, device, rest string }{
		{"a.cu -O3 -std=c++17 -lineinfo -lm b.cu", "", "h100", "a.cu b.cu"},
		{"-maxrregcount 32 -DN=4 -D M -arch=sm_80", "-maxrregcount=32 -DN=4 -DM", "a100", ""},
		{"-Xptxas -O1,-v --use_fast_math", "-Xptxas -O1 --use_fast_math", "h100", ""},
		{"-gencode arch=compute_75,code=sm_75 -G -fmad=false", "-G -fmad=false", "t4", ""},
		{"-ftz=true --prec-div false -prec-sqrt=true -Xptxas -dlcm=cg", "-ftz=true -prec-div=false -Xptxas -dlcm=cg", "h100", ""},
		{"--json out -- -G", "", "h100", "--json out -- -G"},
	} {
		var o Options
		rest, err := o.Parse(strings.Fields(c.line))
		if err != nil || o.String() != c.build || o.device().Name != c.device || !slices.Equal(rest, strings.Fields(c.rest)) {
			t.Errorf("%s gives %q on %s, leaving %q: %v", c.line, o, o.device().Name, rest, err)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"-maxrregcount=many": "-maxrregcount=many: expected a number",
		"-arch":              "-arch needs a value",
		"-Xptxas -dscm=wt":   "not -dscm=wt",
		"-dopt on":           "-dopt is not among",
		"-o saxpy":           "leave out -o",
		"-ftz=yes":           "expected true or false",
		"-std=c99":           "-std=c99",
	} {
		if _, err := new(Options).Parse(strings.Fields(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
