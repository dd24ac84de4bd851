package report

import (
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/report/doc"
)

// A Tally sums up a program's launches, in groups of one kernel and
// configuration. Its zero value is empty.
type Tally struct {
	groups []*launchGroup // in the order of their first launches
	byKey  map[launchKey]*launchGroup
}

type launchKey struct{ kernel, configuration string }

type launchGroup struct {
	launchKey
	registers       int
	occupancy       float64
	launches, timed int
	microseconds    float64
}

// Add counts a launch, and reports whether it is the first of its group.
func (t *Tally) Add(l *profile.Launch) (first bool) {
	key := launchKey{l.Kernel.Name, configuration(l)}
	g, known := t.byKey[key]
	if !known {
		if t.byKey == nil {
			t.byKey = map[launchKey]*launchGroup{}
		}
		g = &launchGroup{launchKey: key, registers: l.Kernel.Registers, occupancy: l.Occupancy.Fraction()}
		t.byKey[key], t.groups = g, append(t.groups, g)
	}
	g.launches++
	if l.Model != nil {
		g.timed++
		g.microseconds += l.Model.Microseconds
	}
	return !known
}

// Doc has a row for each group, and is nil if there is none.
func (t *Tally) Doc() doc.Doc {
	if len(t.groups) == 0 {
		return nil
	}
	const maxRows = 30
	table := newTable("kernel", "grid, block", ">launches", ">mean modelled time", ">registers", ">occupancy")
	for _, g := range t.groups[:min(len(t.groups), maxRows)] {
		mean := ""
		if g.timed > 0 {
			mean = duration(g.microseconds / float64(g.timed))
		}
		table.Add(doc.Cells(g.kernel, g.configuration, count(g.launches), mean, count(g.registers), percent(g.occupancy))...)
	}
	if len(t.groups) > maxRows {
		return doc.Doc{table, doc.Aside("… and %s.", diag.Count(len(t.groups)-maxRows, "other configuration"))}
	}
	return doc.Doc{table}
}
