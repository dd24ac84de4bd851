package jupyter

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxHistoryEntries = 1000
	maxHistoryBytes   = 8 << 20
	// historySession numbers the only session: history ends with the kernel.
	historySession = 1
)

// A history holds the latest cells, oldest first.
type history struct {
	entries []entry
	bytes   int
}

type entry struct {
	count        int
	code, result string
}

type historyQuery struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"` // 0 is the current one
	Start   int    `json:"start"`
	Stop    int    `json:"stop"`
	Last    *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

func (h *history) add(e entry) {
	h.entries = append(h.entries, e)
	h.bytes += len(e.code) + len(e.result)
	for len(h.entries) > maxHistoryEntries || h.bytes > maxHistoryBytes {
		h.bytes -= len(h.entries[0].code) + len(h.entries[0].result)
		h.entries[0] = entry{}
		h.entries = h.entries[1:]
	}
}

func (h *history) answer(m message) (object, error) {
	q := historyQuery{Pattern: "*"}
	if err := m.parse(&q); err != nil {
		return nil, err
	}
	wanted, err := q.filter()
	if err != nil {
		return nil, err
	}
	rows, seen := [][]any{}, map[string]bool{}
	for _, e := range slices.Backward(h.entries) {
		if q.Last != nil && q.Access != "range" && len(rows) >= *q.Last {
			break
		}
		if wanted(e) && (!q.Unique || !seen[e.code]) {
			seen[e.code] = true
			rows = append(rows, e.row(q.Output))
		}
	}
	slices.Reverse(rows)
	return object{"history": rows}, nil
}

func (q historyQuery) filter() (func(entry) bool, error) {
	switch q.Access {
	case "range":
		current := q.Session == 0 || q.Session == historySession
		return func(e entry) bool { return current && e.count >= q.Start && (q.Stop == 0 || e.count < q.Stop) }, nil
	case "search":
		glob := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(q.Pattern))
		pattern, err := regexp.Compile("(?s)^" + glob + "$")
		return func(e entry) bool { return pattern.MatchString(e.code) }, err
	}
	return func(entry) bool { return true }, nil
}

// row gives the tuple that stands for an entry in a reply.
func (e entry) row(withOutput bool) []any {
	switch {
	case !withOutput:
		return []any{historySession, e.count, e.code}
	case e.result == "":
		return []any{historySession, e.count, []any{e.code, nil}}
	}
	return []any{historySession, e.count, []string{e.code, e.result}}
}
