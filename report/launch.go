package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/report/chart"
	"warpbook/report/doc"
)

// Launch is the compact summary of a launch. Findings shows its findings.
func Launch(l *profile.Launch) doc.Doc {
	out := launchHeader(l)
	if l.Model != nil {
		details := doc.Doc{counters(l), doc.Aside("%s", l.Model.Accuracy)}
		out = append(out, doc.Fold{Summary: "Counters", Body: details, Aside: true})
	}
	return out
}

// Profile shows where a launch's modelled time went.
func Profile(l *profile.Launch) doc.Doc {
	out, m := launchHeader(l), l.Model
	if m == nil {
		return append(out, doc.Say("There is no profile, because timing was off or the launch was aborted."))
	}
	out = append(out, doc.Aside("%s", m.Accuracy), hotLines(l),
		shares("Where warps' time went", "% of warp cycles (modelled)", m.Stalls),
		shares("How busy each unit was", "% of peak rate (modelled)", m.Units),
		roofline(l.Kernel.Device, m))
	var accesses doc.Doc
	for _, a := range m.Accesses {
		accesses = append(accesses, warpAccess(l.Kernel, a))
	}
	if len(accesses) > 0 {
		out = append(out, accesses[0])
	}
	if len(accesses) > 1 {
		out = append(out, doc.Fold{Summary: "Other accesses", Body: accesses[1:]})
	}
	return append(out, doc.Fold{Summary: "Counters", Body: doc.Doc{counters(l)}})
}

// configuration is what stands between a launch's angle brackets.
func configuration(l *profile.Launch) string {
	text := shape(l.Grid) + ", " + shape(l.Block)
	if l.DynamicSharedBytes > 0 {
		text += fmt.Sprint(", ", l.DynamicSharedBytes)
	}
	return text
}

func launchHeader(l *profile.Launch) doc.Doc {
	k := l.Kernel
	line := doc.Line{doc.Strong.Of(k.Name), doc.Plain.Of("<<<" + configuration(l) + ">>> on " + k.Device.Name + ": ")}
	if l.Model != nil {
		line = append(line, doc.Strong.Of(duration(l.Model.Microseconds)), doc.Plain.Of(" modelled, "))
	}
	line = append(line, doc.Plain.Of(diag.Count(k.Registers, "register")+", "+percent(l.Occupancy.Fraction())+" occupancy"))
	if k.StackFrameBytes > 0 {
		line = append(line, doc.Plain.Of(", "), doc.Caution.Of(byteSize(k.StackFrameBytes)+" of local memory"))
		if frameIsIdle(l) {
			line[len(line)-1] = doc.Plain.Of(byteSize(k.StackFrameBytes) + " of local memory that is never touched")
		}
	}
	out := doc.Doc{line}
	if l.Model != nil && l.Model.Bottleneck != "" {
		out = append(out, doc.Say("%s", l.Model.Bottleneck))
	}
	if l.Sampled {
		out = append(out, doc.Line{doc.Caution.Of("Sampled"), doc.Plain.Of(": only some blocks ran, so the outputs are unset.")})
	}
	return out
}

func frameIsIdle(l *profile.Launch) bool {
	return l.Kernel.StackFrameBytes > 0 && l.Model != nil && l.Model.LocalLoadSectors+l.Model.LocalStoreSectors == 0
}

// metrics are a launch's figures, with the names that Nsight Compute gives them.
var metrics = []struct {
	name, nsight string
	of           func(*profile.Model) float64
}{
	{"modelled time (µs)", "gpu__time_duration.sum", func(m *profile.Model) float64 { return m.Microseconds }},
	{"modelled time, warm L2 (µs)", "", func(m *profile.Model) float64 { return m.WarmMicroseconds }},
	{"warp instructions", "smsp__inst_executed.sum", func(m *profile.Model) float64 { return float64(m.WarpInstructions) }},
	{"thread instructions", "smsp__thread_inst_executed.sum", func(m *profile.Model) float64 { return float64(m.ThreadInstructions) }},
	{"global load sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", func(m *profile.Model) float64 { return float64(m.GlobalLoadSectors) }},
	{"global store sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", func(m *profile.Model) float64 { return float64(m.GlobalStoreSectors) }},
	{"local load sectors", "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum", func(m *profile.Model) float64 { return float64(m.LocalLoadSectors) }},
	{"local store sectors", "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum", func(m *profile.Model) float64 { return float64(m.LocalStoreSectors) }},
	{"shared load wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", func(m *profile.Model) float64 { return float64(m.SharedLoadWavefronts) }},
	{"shared store wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum", func(m *profile.Model) float64 { return float64(m.SharedStoreWavefronts) }},
	{"modelled L1 hits (%)", "l1tex__t_sector_hit_rate.pct", func(m *profile.Model) float64 { return m.L1HitPercent }},
	{"modelled L2 hits (%)", "lts__t_sector_hit_rate.pct", func(m *profile.Model) float64 { return m.L2HitPercent }},
	{"modelled DRAM reads (B)", "dram__bytes_read.sum", func(m *profile.Model) float64 { return float64(m.DRAMReadBytes) }},
	{"modelled DRAM writes (B)", "dram__bytes_write.sum", func(m *profile.Model) float64 { return float64(m.DRAMWriteBytes) }},
	{"modelled achieved occupancy (%)", "sm__warps_active.avg.pct_of_peak_sustained_active", func(m *profile.Model) float64 { return m.AchievedOccupancyPercent }},
	{"waves", "launch__waves_per_multiprocessor", func(m *profile.Model) float64 { return m.Waves }},
}

// figure keeps every digit of a count, and rounds anything else.
func figure(v float64) string {
	if v == math.Trunc(v) || v >= 1000 {
		return count(int64(math.Round(v)))
	}
	return chart.Number(v)
}

func counters(l *profile.Launch) doc.Doc {
	table := newTable("counter", ">value", "|Nsight Compute's name")
	for _, metric := range metrics {
		table.Add(append(doc.Cells(metric.name, figure(metric.of(l.Model))), doc.Faint.Cell(metric.nsight))...)
	}
	return doc.Doc{table, doc.Aside("Emulating it took %s of real time, on the %s tier.", duration(1e6*l.Wall.Seconds()), l.Tier)}
}

// hotLines is the source as a heat map. Of a long kernel it keeps the hottest lines.
func hotLines(l *profile.Launch) doc.Doc {
	const maxLines = 40
	lines := l.Model.Lines
	if len(lines) == 0 {
		return nil
	}
	byHeat := slices.SortedStableFunc(slices.Values(lines), func(a, b profile.Line) int { return cmp.Compare(b.TimePercent, a.TimePercent) })
	hottest, shown := byHeat[0].TimePercent, byHeat[:min(len(byHeat), maxLines)]
	table := newTable(">modelled time", ">line", "|source", ">warp instructions", ">global sectors", ">local sectors", ">shared wavefronts")
	for _, line := range lines {
		if !slices.Contains(shown, line) {
			continue
		}
		share := doc.Plain.Cell(percent(line.TimePercent / 100))
		share.Heat = line.TimePercent / max(hottest, 1)
		table.Add(append([]doc.Cell{share, doc.Faint.Cell(lineName(line.Pos, l.Kernel.Pos)), sourceCell(line.Pos)},
			doc.Cells(count(line.WarpInstructions), unlessZero(line.GlobalLoadSectors+line.GlobalStoreSectors),
				unlessZero(line.LocalLoadSectors+line.LocalStoreSectors), unlessZero(line.SharedLoadWavefronts+line.SharedStoreWavefronts))...)...)
	}
	if len(lines) > maxLines {
		return doc.Doc{table, doc.Aside("These are the hottest %d of %d lines.", maxLines, len(lines))}
	}
	return doc.Doc{table}
}

func shares(title, unit string, all []profile.Share) doc.Doc {
	bars := chart.Bars{Title: title, Unit: unit, Series: make([]chart.Series, 1), Full: 100}
	for _, share := range all {
		if share.Percent >= 0.5 {
			bars.Labels = append(bars.Labels, strings.ReplaceAll(share.Name, "_", " "))
			bars.Series[0].Y = append(bars.Series[0].Y, math.Round(share.Percent))
		}
	}
	if bars.Labels == nil {
		return nil
	}
	return bars.Doc()
}

// roofline places the launch under the device's limits, in the precision that
// keeps its cores busier. A launch without arithmetic or DRAM traffic has no place there.
func roofline(d *devices.Device, m *profile.Model) doc.Doc {
	precision, flops, peak := "FP32", float64(m.FP32Flops), d.PeakGFLOPS()
	if doublePeak := peak * float64(d.FP64CoresPerSM) / float64(d.FP32CoresPerSM); doublePeak > 0 && float64(m.FP64Flops)/doublePeak > flops/peak {
		precision, flops, peak = "FP64", float64(m.FP64Flops), doublePeak
	}
	bytes := float64(m.DRAMReadBytes + m.DRAMWriteBytes)
	if flops == 0 || bytes == 0 || m.Microseconds == 0 {
		return nil
	}
	intensity, rate, bandwidth := flops/bytes, flops/m.Microseconds/1000, d.Memory.GBPerSecond
	ridge := peak / bandwidth
	left := math.Pow(10, math.Floor(math.Log10(min(intensity, ridge/10))))
	right := math.Pow(10, math.Ceil(math.Log10(max(intensity, ridge*3))))
	share := percent(rate/min(peak, intensity*bandwidth)) + " of the roof"
	return chart.Lines{
		Summary: fmt.Sprintf("It does %s GFLOP/s at %s FLOP per DRAM byte, which is %s. DRAM sets the roof below %s FLOP per byte, and the cores' %s GFLOP/s above.",
			chart.Number(rate), chart.Number(intensity), share, chart.Number(ridge), chart.Number(peak)),
		Title: "Roofline, " + precision + " (modelled)",
		X:     chart.Axis{Label: "FLOP per DRAM byte", Log: true},
		Y:     chart.Axis{Label: "GFLOP/s", Log: true},
		Series: []chart.Series{
			{Name: "DRAM, " + chart.Number(bandwidth) + " GB/s", X: []float64{left, ridge}, Y: []float64{left * bandwidth, peak}},
			{Name: "cores, " + chart.Number(peak) + " GFLOP/s", X: []float64{ridge, right}, Y: []float64{peak, peak}},
		},
		Marks: []chart.Mark{{X: intensity, Y: rate, Label: share}},
	}.Doc()
}
