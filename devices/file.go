package devices

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// file is the content of a device file.
type file struct {
	Device
	// Base names a built-in device that supplies every figure left out.
	Base string `toml:"base"`
	// Origins lists keys under their provenance.
	Origins map[Provenance][]string `toml:"provenance"`
}

// Parse reads the text of a user's device file.
func Parse(name, text string) (*Device, error) {
	d, err := parse(name, text, Supplied)
	if err != nil {
		return nil, fmt.Errorf("device file %s: %w", name, err)
	}
	return d, nil
}

// parse gives the provenance unlisted to the figures for which text states none.
func parse(name, text string, unlisted Provenance) (*Device, error) {
	f, err := baseOf(text)
	if err != nil {
		return nil, err
	}
	meta, err := toml.Decode(text, f)
	if err != nil {
		return nil, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("unknown key %s", unknown[0])
	}
	f.Name = name
	for _, key := range meta.Keys() {
		f.provenance[key.String()] = unlisted
	}
	if err := errors.Join(f.recordOrigins(), f.requireKeys()); err != nil {
		return nil, err
	}
	return &f.Device, f.validate()
}

// baseOf returns a private copy of the device that text builds on, or an empty one.
func baseOf(text string) (*file, error) {
	var header struct{ Base string }
	if _, err := toml.Decode(text, &header); err != nil {
		return nil, err
	}
	if header.Base == "" {
		return &file{Device: Device{provenance: map[string]Provenance{}}}, nil
	}
	name, err := boardName(header.Base)
	if err != nil {
		return nil, fmt.Errorf("base: %w", err)
	}
	base, err := parse(name, boardText(name), Documented)
	if err != nil {
		return nil, err
	}
	// The model was compared with the base, and not with what is built on it.
	base.Timing.ErrorPercent = 0
	return &file{Device: *base}, nil
}

func (f *file) recordOrigins() error {
	known := []Provenance{Documented, Measured, Derived, Fitted, Recalled, Assumed}
	listed := map[string]Provenance{}
	for origin, keys := range f.Origins {
		if !slices.Contains(known, origin) {
			return fmt.Errorf("provenance.%s: use one of %v", origin, known)
		}
		for _, key := range keys {
			if f.provenance[key] == "" {
				return fmt.Errorf("provenance.%s lists %s, which the file does not set", origin, key)
			}
			listed[key] = origin
		}
	}
	// A table sorts before its keys, which may then differ from it.
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		for key := range f.provenance {
			if key == name || strings.HasPrefix(key, name+".") {
				f.provenance[key] = listed[name]
			}
		}
	}
	return nil
}

func (f *file) requireKeys() error {
	var missing []string
	for _, figure := range f.Figures() {
		if figure.Provenance == "" {
			missing = append(missing, figure.Key)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	const shown = 4
	if len(missing) > shown {
		missing = append(missing[:shown], fmt.Sprintf("and %d more", len(missing)-shown))
	}
	return fmt.Errorf(`missing %s; a first line such as base = "h100" takes them from that device`, strings.Join(missing, ", "))
}

// Figure is one entry of a device file.
type Figure struct {
	Key        string
	Value      string
	Provenance Provenance
}

// Figures lists everything that d's file says, in the file's order.
func (d *Device) Figures() []Figure {
	var figures []Figure
	eachField(reflect.ValueOf(*d), "", func(key string, value reflect.Value) {
		figures = append(figures, Figure{key, fmt.Sprint(value), d.provenance[key]})
	})
	return figures
}

func eachField(table reflect.Value, prefix string, visit func(key string, value reflect.Value)) {
	for field, value := range table.Fields() {
		switch key := field.Tag.Get("toml"); {
		case key == "" || key == "-":
		case value.Kind() == reflect.Struct:
			eachField(value, prefix+key+".", visit)
		default:
			visit(prefix+key, value)
		}
	}
}

// validate refuses figures that no GPU could have, so that users of a Device
// can divide by them and size tables from them.
func (d *Device) validate() error {
	var errs []error
	within := func(key string, value, low, high int) {
		if value < low || value > high {
			errs = append(errs, fmt.Errorf("%s is %d, but must be from %d to %d", key, value, low, high))
		}
	}
	require := func(holds bool, message string) {
		if !holds {
			errs = append(errs, errors.New(message))
		}
	}
	limits, registers, shared := &d.Limits, &d.Registers, &d.Shared
	within("sms", d.SMs, 1, 4096)
	within("fp32_cores_per_sm", d.FP32CoresPerSM, 1, 4096)
	within("fp64_cores_per_sm", d.FP64CoresPerSM, 0, 4096)
	within("schedulers_per_sm", d.SchedulersPerSM, 1, 32)
	within("clock_mhz", d.ClockMHz, 1, 100_000)
	within("limits.threads_per_sm", limits.ThreadsPerSM, WarpSize, 16384)
	within("limits.blocks_per_sm", limits.BlocksPerSM, 1, 512)
	within("limits.threads_per_block", limits.ThreadsPerBlock, WarpSize, min(1024, limits.ThreadsPerSM))
	within("limits.block_dim", slices.Min(limits.BlockDim[:]), 1, 1024)
	within("limits.grid_dim", slices.Min(limits.GridDim[:]), 1, 1<<31-1)
	within("limits.local_bytes_per_thread", limits.LocalBytesPerThread, 0, 512<<10)
	within("limits.constant_bytes", limits.ConstantBytes, 0, 1<<24)
	within("registers.per_sm", registers.PerSM, 1024, 1<<24)
	within("registers.per_block", registers.PerBlock, 1024, registers.PerSM)
	within("registers.per_thread", registers.PerThread, 16, 255)
	within("registers.unit", registers.Unit, 1, 1024)
	within("registers.warp_granularity", registers.WarpGranularity, 1, 32)
	within("shared.per_sm", shared.PerSM, 1, 1<<24)
	within("shared.per_block", shared.PerBlock, 1, shared.PerSM)
	within("shared.reserved_per_block", shared.ReservedPerBlock, 0, shared.PerSM)
	within("shared.per_block_opt_in", shared.PerBlockOptIn, shared.PerBlock, shared.PerSM-shared.ReservedPerBlock)
	within("shared.unit", shared.Unit, 1, shared.PerSM)
	within("memory.clock_mhz", d.Memory.ClockMHz, 1, 100_000)
	within("memory.bus_bits", d.Memory.BusBits, 1, 1<<20)
	within("cache.l1_bytes", d.Cache.L1Bytes, 0, 1<<24)
	within("cache.l2_bytes", d.Cache.L2Bytes, 0, 1<<30)
	for _, size := range shared.CarveoutsKB {
		within("shared.carveouts_kb", size, 0, d.Cache.L1Bytes/1024)
	}
	require(slices.IsSorted(shared.CarveoutsKB), "shared.carveouts_kb must be in rising order")
	require(shared.Banks == 16 || shared.Banks == 32, "shared.banks must be 16 or 32")
	require(shared.BankBytes == 4 || shared.BankBytes == 8, "shared.bank_bytes must be 4 or 8")
	require(shared.ConflictLanes == 16 || shared.ConflictLanes == 32, "shared.conflict_lanes must be 16 or 32")
	require(registers.AllocatedBy == ByBlock || registers.AllocatedBy == ByWarp, `registers.allocated_by must be "block" or "warp"`)
	require(d.Memory.Bytes > 0, "memory.bytes must be positive")
	require(d.Memory.GBPerSecond > 0, "memory.gb_per_second must be positive")
	require(slices.Contains([]Coalescing{InOrder, Segments, Lines, Sectors}, d.Memory.Coalescing),
		`memory.coalescing must be "in-order", "segments", "lines" or "sectors"`)
	eachField(reflect.ValueOf(d.Timing), "timing.", func(key string, value reflect.Value) {
		if value.CanFloat() && key != "timing.error_percent" {
			require(value.Float() >= 0.001 && value.Float() <= 100_000, key+" must be from 0.001 to 100000")
		}
	})
	return errors.Join(errs...)
}
