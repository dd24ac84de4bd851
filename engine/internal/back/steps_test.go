package back

import (
	"testing"

	"golang.org/x/tools/txtar"

	"warpbook/devices"
	"warpbook/engine/internal/back/isel"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/back/passtest"
	"warpbook/engine/internal/back/regalloc"
	"warpbook/engine/internal/back/sched"
	"warpbook/engine/internal/base/ir"
)

// TestSteps selects instructions for a file's kernel, and then takes the steps that
// its settings name, each within the limit that they set. It shows the code after
// the last, and before it if there are several. Each showing is proved right.
func TestSteps(t *testing.T) {
	passtest.Run(t, func(t *testing.T, m *ir.Module, settings passtest.Settings) (shown []txtar.File) {
		limit := settings.Number("limit=", 32)
		steps := map[string]func(*mir.Func){
			"select": func(*mir.Func) {}, "coalesce": regalloc.Coalesce, "compact": sched.Compact,
			"remake": func(f *mir.Func) { regalloc.Remake(f, limit) },
			"park":   func(f *mir.Func) { regalloc.Park(f, limit) },
			"spill":  func(f *mir.Func) { regalloc.Spill(f, limit) },
			"hoist":  func(f *mir.Func) { sched.Hoist(f, limit) },
		}
		code := isel.Select(m.Funcs[0], isel.Options{Capability: devices.Capability(settings.Number("sm_", 86))})
		for _, name := range settings {
			if step := steps[name]; step != nil {
				step(code)
				file := regalloc.File{Size: 64, StackPointer: -1}
				numbered := regalloc.Assign(code.Clone(), file)
				if err := regalloc.Check(numbered, file); err != nil {
					t.Errorf("after %s: %v", name, err)
				}
				shown = append(shown, txtar.File{Name: name, Data: []byte(numbered.Listing().String())})
			}
		}
		return shown[max(len(shown)-2, 0):]
	})
}
