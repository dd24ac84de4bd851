package report

import (
	"encoding/json"
	"io"

	"warpbook/engine/diag"
	"warpbook/engine/profile"
)

// JSON is the report that tools read. Its field names are a public interface.
type JSON struct {
	Diagnostics []jsonDiagnostic `json:"diagnostics"`
	Kernels     []jsonKernel     `json:"kernels"`
	Launches    []jsonLaunch     `json:"launches"`
	Findings    []jsonFinding    `json:"findings"`
}

type jsonDiagnostic struct {
	Severity diag.Severity `json:"severity"`
	Kind     diag.Kind     `json:"kind"`
	File     string        `json:"file"`
	Line     int           `json:"line"`
	Column   int           `json:"column"`
	Message  string        `json:"message"`
	Help     string        `json:"help,omitempty"`
}

type jsonKernel struct {
	Name            string `json:"name"`
	Symbol          string `json:"symbol"`
	Registers       int    `json:"registers"`
	StackFrameBytes int    `json:"stack_frame_bytes"`
	SpillStoreBytes int    `json:"spill_store_bytes"`
	SpillLoadBytes  int    `json:"spill_load_bytes"`
	SharedBytes     int    `json:"shared_bytes"`
}

type jsonLaunch struct {
	Name             string  `json:"name"`
	Grid             [3]int  `json:"grid"`
	Block            [3]int  `json:"block"`
	WallSeconds      float64 `json:"wall_seconds"`
	Tier             string  `json:"tier"`
	Sampled          bool    `json:"sampled"`
	Registers        int     `json:"registers"`
	OccupancyPercent float64 `json:"occupancy_percent"`
	*jsonModel
}

// jsonModel is absent without timing, so that no zero passes for a result.
type jsonModel struct {
	Microseconds     float64 `json:"microseconds"`
	WarmMicroseconds float64 `json:"warm_microseconds"`
	Cycles           int64   `json:"cycles"`
	profile.Counters
	L1HitPercent             float64 `json:"l1_hit_percent"`
	L2HitPercent             float64 `json:"l2_hit_percent"`
	DRAMReadBytes            int64   `json:"dram_read_bytes"`
	DRAMWriteBytes           int64   `json:"dram_write_bytes"`
	AchievedOccupancyPercent float64 `json:"achieved_occupancy_percent"`
	Bottleneck               string  `json:"bottleneck"`
}

type jsonFinding struct {
	Kind      diag.Kind `json:"kind"`
	File      string    `json:"file"`
	Line      int       `json:"line"`
	OtherLine int       `json:"other_line"`
	Kernel    string    `json:"kernel"`
	Count     int64     `json:"count"`
	Message   string    `json:"message"`
	Help      string    `json:"help,omitempty"`
}

// NewJSON returns a report whose lists are empty, rather than null.
func NewJSON() *JSON {
	return &JSON{[]jsonDiagnostic{}, []jsonKernel{}, []jsonLaunch{}, []jsonFinding{}}
}

// AddDiagnostics records the compiler's messages.
func (j *JSON) AddDiagnostics(list ...*diag.Diagnostic) {
	for _, d := range list {
		j.Diagnostics = append(j.Diagnostics, jsonDiagnostic{
			d.Severity, d.Kind, d.Pos.FileName(), d.Pos.Line(), d.Pos.Column(), d.Message, d.Help,
		})
	}
}

// AddKernel records a kernel's resources.
func (j *JSON) AddKernel(k *profile.Kernel) {
	j.Kernels = append(j.Kernels, jsonKernel{
		k.Name, k.Symbol, k.Registers, k.StackFrameBytes, k.SpillStoreBytes, k.SpillLoadBytes, k.SharedBytes,
	})
}

// AddLaunch records a launch, but not its findings.
func (j *JSON) AddLaunch(l *profile.Launch) {
	entry := jsonLaunch{
		l.Kernel.Name, l.Grid, l.Block, l.Wall.Seconds(), l.Tier, l.Sampled, l.Kernel.Registers, 100 * l.Occupancy.Fraction(), nil,
	}
	if m := l.Model; m != nil {
		entry.jsonModel = &jsonModel{
			m.Microseconds, m.WarmMicroseconds, m.Cycles, m.Counters, m.L1HitPercent, m.L2HitPercent,
			m.DRAMReadBytes, m.DRAMWriteBytes, m.AchievedOccupancyPercent, m.Bottleneck,
		}
	}
	j.Launches = append(j.Launches, entry)
}

// AddFindings records bugs seen at run time.
func (j *JSON) AddFindings(findings ...*diag.Finding) {
	for _, f := range findings {
		j.Findings = append(j.Findings, jsonFinding{
			f.Kind, f.Pos.FileName(), f.Pos.Line(), f.Other.Line(), f.Kernel, f.Count, f.Message, f.Help,
		})
	}
}

// Write writes the report.
func (j *JSON) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(j)
}
