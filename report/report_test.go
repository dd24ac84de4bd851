package report

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/report/doc"
)

var (
	update = flag.Bool("update", false, "rewrite testdata/views.txt")
	page   = flag.String("page", "", "write every view to this HTML file, to look at")
)

func TestPlainText(t *testing.T) {
	const golden = "testdata/views.txt"
	var got strings.Builder
	for _, s := range samples() {
		got.WriteString("-- " + s.name + " --\n" + s.view.Text())
	}
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("views changed; -update accepts this (-want +got):\n%s", diff)
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	all := doc.Doc{Devices(devices.Default())}
	for _, s := range samples() {
		all = append(all, s.view)
	}
	html := all.HTML()
	for _, markup := range []string{"<b>", "<8", "<script", "<style", "<svg"} {
		if strings.Contains(html, markup) {
			t.Errorf("the HTML holds %s", markup)
		}
	}
	if !strings.Contains(html, "&lt;b&gt;wrong") {
		t.Error("the HTML lost a message")
	}
	if *page != "" {
		if err := os.WriteFile(*page, []byte(`<meta charset="utf-8">`+html), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSweepCSV(t *testing.T) {
	s := sampleSweep(2)
	s.Points = s.Points[2:5]
	s.Points[2].Microseconds = 0
	var got strings.Builder
	if err := s.WriteCSV(&got); err != nil {
		t.Fatal(err)
	}
	want := `maxrregcount,flags,registers,spill_store_bytes,stack_frame_bytes,occupancy,modelled_microseconds,outputs_differ,findings,failure
96,'-DA=<b>,72,0,0,0.3333333333333333,23,false,,
192,'-DA=<b>,,,,,,,,too few registers
24,'-G,24,384,0,1,,false,,
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}

func TestJSON(t *testing.T) {
	timed, untimed := sampleLaunch(), sampleLaunch()
	untimed.Model = nil
	j := NewJSON()
	j.AddKernel(timed.Kernel)
	j.AddLaunch(timed)
	j.AddLaunch(untimed)
	j.AddFindings(&diag.Finding{Kind: diag.Race, Pos: at("y["), Other: at("for")})
	var text strings.Builder
	if err := j.Write(&text); err != nil {
		t.Fatal(err)
	}
	var got map[string][]map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text.String()), &got); err != nil {
		t.Fatal(err)
	}
	if got["diagnostics"] == nil {
		t.Error("an empty list is null")
	}
	for _, c := range []struct {
		list      string
		index     int
		key, want string
	}{
		{"kernels", 0, "name", `"pick<8, true>"`},
		{"kernels", 0, "stack_frame_bytes", "84"},
		{"launches", 0, "microseconds", "21.37"},
		{"launches", 0, "global_load_sectors", "65536"},
		{"launches", 1, "wall_seconds", "0.012"},
		{"launches", 1, "microseconds", ""},
		{"findings", 0, "line", "5"},
		{"findings", 0, "other_line", "4"},
	} {
		if value := string(got[c.list][c.index][c.key]); value != c.want {
			t.Errorf("%s[%d].%s is %q, want %q", c.list, c.index, c.key, value, c.want)
		}
	}
}
