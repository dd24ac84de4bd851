package gpu

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/report"
	"warpbook/report/doc"
)

// Config is how a Session starts.
type Config struct {
	// Build holds the device, and flags for every build.
	Build    engine.Options
	Settings engine.Settings
	// Launched, if set, is called after every launch.
	Launched func(*profile.Launch)
	// Built, if set, is called when a Source has been compiled. The Program is nil if that failed.
	Built func(*engine.Program, diag.List)
}

// A Console receives a Session's output.
type Console interface {
	Stdout() io.Writer
	Show(d doc.Doc)
	// Update shows d in place of what was last shown under id. Until final is
	// set, d only reports progress.
	Update(id string, d doc.Doc, final bool)
}

// A Session holds kernels, and the memory of one emulated GPU. Its methods do
// what the functions of the same names do, and may be called concurrently.
type Session struct {
	config  Config
	machine *engine.Machine
	seeds   atomic.Uint64
	meter   atomic.Pointer[meter] // of the launch that is running

	mu         sync.Mutex
	ctx        context.Context
	console    Console
	shown      map[string]bool // since the last Attach
	device     *devices.Device
	deviceFile string    // where device was read from, if it is the user's own
	modules    []*Module // oldest first
	builds     map[buildKey]*build
	deduced    map[string][]string // see kernelFor
	launches   map[string]*record  // each kernel's last, by symbol
	last       *record
	lastSweep  *SweepResult
}

// NewSession returns a Session with no kernels or buffers, which prints to
// standard output.
func NewSession(config Config) *Session {
	s := &Session{
		config:   config,
		device:   cmp.Or(config.Build.Device, devices.Default()),
		builds:   map[buildKey]*build{},
		deduced:  map[string][]string{},
		launches: map[string]*record{},
	}
	config.Settings.Progress = func(kernel string, done, total int64) {
		if m := s.meter.Load(); m != nil {
			m.advance(kernel, done, total)
		}
	}
	s.machine = engine.NewMachine(config.Settings)
	s.machine.Bound(s.device)
	s.Attach(context.Background(), terminal{})
	return s
}

// Attach sends output to console from now on, and lets ctx interrupt all work.
func (s *Session) Attach(ctx context.Context, console Console) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ctx, s.console, s.shown = ctx, console, map[string]bool{}
}

// Settings returns how launches are checked and timed. They may be changed
// while none is running.
func (s *Session) Settings() *engine.Settings { return &s.machine.Settings }

func (s *Session) context() context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ctx
}

func (s *Session) output() Console {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.console
}

// showOnce shows d, unless a loop has shown something under key already.
func (s *Session) showOnce(key string, d doc.Doc) {
	s.mu.Lock()
	repeated := s.shown[key]
	s.shown[key] = true
	s.mu.Unlock()
	if !repeated {
		s.output().Show(d)
	}
}

// Device returns the GPU in use, which must not be changed.
func (s *Session) Device() *devices.Device {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.device
}

func (s *Session) describeDevice() *devices.Device { return copyDevice(s.Device()) }

// copyDevice keeps users from the devices that the whole process shares.
func copyDevice(d *devices.Device) *devices.Device {
	copied := *d
	copied.Shared.CarveoutsKB = slices.Clone(d.Shared.CarveoutsKB)
	return &copied
}

// DeviceOrigin returns the name or the path by which UseDevice would find the device.
func (s *Session) DeviceOrigin() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.deviceFile, s.device.Name)
}

// UseDevice is the package's UseDevice.
func (s *Session) UseDevice(name string) {
	device := must(devices.Lookup(name))
	s.machine.Bound(device)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.device, s.deviceFile = device, name; slices.Contains(devices.All(), device) {
		s.deviceFile = ""
	}
}

// Show is the package's Show.
func (s *Session) Show(values ...any) {
	for _, value := range values {
		s.show(value, func() string { return fmt.Sprint(value) })
	}
}

// show falls back on text for a value that has no display.
func (s *Session) show(value any, text func() string) {
	d, ok := Rich(value)
	if !ok {
		d = doc.Doc{doc.Listing(text())}
	}
	s.output().Show(d)
}

// Rich returns the display of a value that has one, such as a Run or a View.
func Rich(value any) (doc.Doc, bool) {
	if m := AsMemory(value); m != nil {
		return doc.Doc{doc.Listing(m.String())}, true
	} else if value != nil && isBuffer(reflect.TypeOf(value)) {
		return doc.Doc{doc.Listing(describe(value))}, true
	}
	switch value := value.(type) {
	case View:
		return value.doc, true
	case *Run:
		if value != nil {
			return report.Launch(value.Profile), true
		}
	case *SweepResult:
		if value != nil {
			return value.sweep.Doc(), true
		}
	case Row:
		return rowsDoc(value), true
	case []Row:
		if len(value) > 0 {
			return rowsDoc(value...), true
		}
	case *devices.Device:
		if value != nil {
			return report.Device(value), true
		}
	case *profile.Launch:
		if value != nil {
			return report.Profile(value), true
		}
	case Kernel:
		return report.Kernels(value.Kernel), true
	case []Kernel:
		return report.Kernels(profiles(value)...), true
	}
	return nil, false
}

type terminal struct{}

func (terminal) Stdout() io.Writer { return os.Stdout }
func (terminal) Show(d doc.Doc)    { fmt.Print(d.Text()) }

func (t terminal) Update(_ string, d doc.Doc, final bool) {
	if final {
		t.Show(d)
	}
}

const (
	progressDelay  = 500 * time.Millisecond
	progressPeriod = 200 * time.Millisecond
)

// A meter shows a progress bar for work that turns out to be long.
type meter struct {
	console Console
	mu      sync.Mutex
	started time.Time
	updated time.Time
	id      string
}

func (s *Session) newMeter() *meter { return &meter{console: s.output(), started: time.Now()} }

// restart times a new piece of work, under the same bar.
func (m *meter) restart() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.started = time.Now()
}

func (m *meter) advance(label string, done, total int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if elapsed := time.Since(m.started); elapsed >= progressDelay && time.Since(m.updated) >= progressPeriod {
		m.id, m.updated = cmp.Or(m.id, uuid.NewString()), time.Now()
		m.console.Update(m.id, report.Progress(label, done, total, elapsed), false)
	}
}

// finish shows d, which may be empty, in place of the bar.
func (m *meter) finish(d doc.Doc) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.id != "" {
		m.console.Update(m.id, d, true)
	} else if len(d) > 0 {
		m.console.Show(d)
	}
}
