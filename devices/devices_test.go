package devices

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func lookup(t *testing.T, name string) *Device {
	t.Helper()
	d, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// The table comes from the CUDA toolkit's occupancy calculator.
func TestOccupancyMatchesTheToolkit(t *testing.T) {
	table, err := os.ReadFile("testdata/occupancy.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Fields(string(table))[1:]
	if len(rows) != 4620 {
		t.Fatalf("read %d rows", len(rows))
	}
	for _, row := range rows {
		name, figures, _ := strings.Cut(row, ",")
		var u Usage
		var want int
		if _, err := fmt.Sscanf(figures, "%d,%d,%d,%d", &u.Registers, &u.Threads, &u.SharedBytes, &want); err != nil {
			t.Fatal(err)
		}
		d := lookup(t, name)
		if got := d.Occupancy(u).Blocks; got != want {
			t.Errorf("%s: got %d blocks", row, got)
		}
		misfit := d.Fit(Launch{Grid: [3]int{1, 1, 1}, Block: [3]int{u.Threads, 1, 1}, Registers: u.Registers, SharedBytes: u.SharedBytes})
		if (misfit == nil) != (want > 0) {
			t.Errorf("%s: Fit gives %v", row, misfit)
		}
	}
}

func TestRoundingOnOldBoards(t *testing.T) {
	for _, c := range []struct {
		device  string
		usage   Usage
		blocks  int
		working string
	}{
		{"gtx580", Usage{224, 48, 0}, 2, "hold 21 warps, rounded down to 20"},
		{"gtx580", Usage{520, 63, 0}, 0, "17 warps × 2048 = 34816"},
		{"gtx280", Usage{256, 65, 0}, 0, "16640 registers a block, rounded up to 16896"},
		{"8800gtx", Usage{96, 20, 0}, 3, "3, rounded up to 4"},
		{"k80", Usage{800, 80, 0}, 0, "25 warps count as 28 (a multiple of 4); 28 × 2560 = 71680, and a block may have 65536"},
	} {
		d := lookup(t, c.device)
		if got := d.Occupancy(c.usage).Blocks; got != c.blocks {
			t.Errorf("%s %v: %d blocks, want %d", c.device, c.usage, got, c.blocks)
		}
		if got := d.Binding(c.usage); !slices.Equal(got, []Resource{RegisterFile}) {
			t.Errorf("%s %v: bound by %v", c.device, c.usage, got)
		}
		if got := d.OccupancyLimits(c.usage)[1].Working; !strings.Contains(got, c.working) {
			t.Errorf("%s %v: working %q lacks %q", c.device, c.usage, got, c.working)
		}
	}
}

func TestMisfitsNameTheResourceAndTheCure(t *testing.T) {
	one := [3]int{1, 1, 1}
	for _, c := range []struct {
		device   string
		launch   Launch
		obstacle Obstacle
		says     string
	}{
		{"gtx580", Launch{Grid: one, Block: [3]int{520, 1, 1}, Registers: 63}, TooManyRegisters, "fits has 512 threads; to keep 520, build with -maxrregcount=56"},
		{"h100", Launch{Grid: one, Block: [3]int{64, 32, 1}}, BadShape, "has 2048 threads"},
		{"h100", Launch{Grid: [3]int{0, 1, 1}, Block: one}, BadShape, "at least one block"},
		{"gtx280", Launch{Grid: [3]int{1, 1, 2}, Block: one}, BadShape, "grid's z size is 2"},
		{"h100", Launch{Grid: one, Block: [3]int{256, 1, 1}, MaxThreads: 128}, OverLaunchBounds, "fits has 128"},
		{"h100", Launch{Grid: one, Block: one, SharedBytes: 50000}, TooMuchShared, "cudaFuncSetAttribute"},
		{"t4", Launch{Grid: one, Block: one, SharedBytes: 70000, SharedOptIn: 70000}, TooMuchShared, "allows 65536"},
		{"gtx280", Launch{Grid: one, Block: one, LocalBytes: 20000}, TooMuchLocal, "allows 16384"},
	} {
		m := lookup(t, c.device).Fit(c.launch)
		if m == nil || m.Obstacle != c.obstacle || !strings.Contains(m.Error(), c.says) {
			t.Errorf("%s %+v: got %v, want %q", c.device, c.launch, m, c.says)
		}
	}
}

func TestBandwidthAgreesWithClockAndBus(t *testing.T) {
	for _, d := range All() {
		want := 2 * float64(d.Memory.ClockMHz*d.Memory.BusBits) / 8 / 1000
		if math.Abs(d.Memory.GBPerSecond/want-1) > 0.002 {
			t.Errorf("%s: %g GB/s, but clock and bus give %g", d.Name, d.Memory.GBPerSecond, want)
		}
	}
}

func TestL1ShrinksWithSharedMemory(t *testing.T) {
	for _, c := range []struct {
		device           string
		sharedBytes, kib int
	}{{"h100", 0, 256}, {"h100", 33 << 10, 192}, {"gtx580", 0, 16}, {"gtx1080", 48 << 10, 48}, {"gtx280", 0, 0}} {
		if got := lookup(t, c.device).L1BytesBeside(c.sharedBytes); got != c.kib<<10 {
			t.Errorf("%+v: got %d bytes", c, got)
		}
	}
}

func TestLookup(t *testing.T) {
	for typed, want := range map[string]string{
		"RTX 3090": "rtx3090", "sm_90a": "h100", "compute_80": "a100", "sm_20": "gtx580", "sm_52": "gtx1080", "sm_13": "gtx280",
	} {
		if got := lookup(t, typed).Name; got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
	for typed, says := range map[string]string{"h10": "one of 8800gtx", "sm_120": "newest is h100", "absent.toml": "absent.toml"} {
		if _, err := Lookup(typed); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", typed, err, says)
		}
	}
}

func TestUserFileBuildsOnABoard(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.toml")
	text := "\ufeffbase = \"rtx3090\"\r\nsms = 28\r\n[shared]\r\ncarveouts_kb = [100]\r\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	d := lookup(t, path)
	if d.SMs != 28 || d.Capability != 86 || d.Provenance("sms") != Supplied || d.Provenance("clock_mhz") != Recalled {
		t.Errorf("got %+v", d)
	}
	if base := lookup(t, "rtx3090"); base.SMs != 82 || base.Shared.CarveoutsKB[0] != 0 {
		t.Errorf("the base changed: %+v", base)
	}
}

func TestBadUserFiles(t *testing.T) {
	for text, says := range map[string]string{
		"sms = 4":                                     "missing title",
		"base = 'h200'":                               "unknown device",
		"base = 't4'\nsm = 4":                         "unknown key sm",
		"base = 't4'\nsms = 'many'":                   "line 2",
		"base = 't4'\ncapability = 'new'":             "not a compute capability",
		"base = 't4'\nregisters.unit = 0":             "registers.unit is 0",
		"base = 't4'\nmemory.coalescing = 'x'":        "memory.coalescing must be",
		"base = 't4'\nprovenance.measured = ['size']": "does not set",
	} {
		if _, err := Parse("mine.toml", text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", text, err, says)
		}
	}
}
