package gpu

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/token"
	"io"
	"maps"
	"reflect"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/engine/source"
	"warpbook/report"
	"warpbook/script/gocell"
)

// A saved file is four msgpack values: saveMagic, the version, a savedState,
// and the SHA-256 of the bytes before it.
const (
	saveMagic   = "warpbook session"
	saveVersion = 1
)

type savedState struct {
	Device      string
	Modules     []savedModule
	Allocations []savedAllocation
	Buffers     []savedBuffer
	// Symbols holds the contents of __device__ and __constant__ variables.
	Symbols map[string]savedAllocation
	// A sweep without a name is the one that LastSweep returns.
	Sweeps []savedSweep
}

type savedModule struct {
	Names, Texts, Flags []string
	OpenCL              bool
	Scope               Scope
	ID                  string
}

// A savedAllocation holds only the stretches that were set.
type savedAllocation struct {
	Size      int64
	Stretches []savedStretch
}

type savedStretch struct {
	Offset int64
	Data   []byte
}

type savedBuffer struct {
	Name string
	// Symbol names the device variable that the buffer is part of, if any.
	Symbol                  string
	Allocation, Offset, Len int64
	Element                 savedType
}

// A savedType is a scalar by its name, an "array" of Len of its one part, or a
// "struct" of its parts.
type savedType struct {
	Kind  string
	Field string
	Len   int64
	Parts []savedType
}

type savedSweep struct {
	Name  string
	Sweep report.Sweep
}

// Save writes the device, the kernels, and those of variables that are buffers
// or sweep results.
func (s *Session) Save(w io.Writer, variables map[string]any) error {
	var state savedState
	if err := Try(func() { state = s.state(variables) }); err != nil {
		return err
	}
	hash := sha256.New()
	encoder := msgpack.NewEncoder(io.MultiWriter(w, hash))
	if err := encoder.EncodeMulti(saveMagic, saveVersion, &state); err != nil {
		return err
	}
	return encoder.EncodeBytes(hash.Sum(nil))
}

func (s *Session) state(variables map[string]any) savedState {
	s.mu.Lock()
	state, modules := savedState{Device: cmp.Or(s.deviceFile, s.device.Name), Symbols: map[string]savedAllocation{}}, s.modules
	if s.lastSweep != nil {
		state.Sweeps = []savedSweep{{"", s.lastSweep.sweep}}
	}
	s.mu.Unlock()
	for _, m := range modules {
		saved := savedModule{Flags: m.Flags, OpenCL: m.OpenCL, Scope: m.Scope, ID: m.ID}
		for _, file := range m.Files {
			saved.Names, saved.Texts = append(saved.Names, file.Name), append(saved.Texts, file.Text)
		}
		state.Modules = append(state.Modules, saved)
		if !m.placeholder && m.Scope != Program {
			for _, name := range m.Program.Variables() {
				buffer, _ := s.variable(name)
				state.Symbols[name] = saveAllocation(buffer)
			}
		}
	}
	var allocations []*engine.Buffer
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if result, ok := variables[name].(*SweepResult); ok && result != nil {
			state.Sweeps = append(state.Sweeps, savedSweep{name, result.sweep})
		}
		m := AsMemory(variables[name])
		if m == nil || m.buffer.Read(0, nil) != nil { // freed
			continue
		}
		if !slices.Contains(allocations, m.buffer) {
			allocations, state.Allocations = append(allocations, m.buffer), append(state.Allocations, saveAllocation(m.buffer))
		}
		state.Buffers = append(state.Buffers, savedBuffer{name, m.symbol, int64(slices.Index(allocations, m.buffer)), m.offset, int64(m.length), saveType(m.goType)})
	}
	return state
}

func saveAllocation(buffer *engine.Buffer) savedAllocation {
	saved, start := savedAllocation{Size: buffer.Size()}, int64(0)
	for _, unset := range append(buffer.Unset(0, saved.Size), [2]int64{saved.Size, saved.Size}) {
		if data := make([]byte, unset[0]-start); len(data) > 0 {
			check(buffer.Read(start, data))
			saved.Stretches = append(saved.Stretches, savedStretch{start, data})
		}
		start = unset[1]
	}
	return saved
}

var scalarTypes = []any{
	false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0),
	float32(0), float64(0), Half(0), BFloat16(0),
}

func saveType(t reflect.Type) savedType {
	saved := savedType{Kind: t.Kind().String()}
	switch {
	case t.Kind() == reflect.Array:
		saved.Len, saved.Parts = int64(t.Len()), []savedType{saveType(t.Elem())}
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			part := saveType(f.Type)
			part.Field = gocell.FieldName(f)
			saved.Parts = append(saved.Parts, part)
		}
	case t.PkgPath() == Path:
		saved.Kind = t.String()
	}
	return saved
}

var errDamaged = errors.New("the file is damaged")

func require(sound bool) {
	if !sound {
		check(errDamaged)
	}
}

func (t savedType) load() reflect.Type {
	switch t.Kind {
	case "array":
		require(len(t.Parts) == 1)
		elem := t.Parts[0].load()
		require(t.Len >= 0 && float64(t.Len)*float64(max(elem.Size(), 1)) <= 1<<30)
		return reflect.ArrayOf(int(t.Len), elem)
	case "struct":
		var fields []reflect.StructField
		for i, part := range t.Parts {
			require(token.IsIdentifier(part.Field))
			field := gocell.StoredField(part.Field, i, part.load())
			require(!slices.ContainsFunc(fields, func(f reflect.StructField) bool { return f.Name == field.Name }))
			fields = append(fields, field)
		}
		return reflect.StructOf(fields)
	default:
		i := slices.IndexFunc(scalarTypes, func(zero any) bool { return reflect.TypeOf(zero).String() == t.Kind })
		require(i >= 0)
		return reflect.TypeOf(scalarTypes[i])
	}
}

// Load adds what Save wrote, and returns the variables: each a *Memory or a
// *SweepResult. After an error, nothing has changed.
func (s *Session) Load(data []byte) (variables map[string]any, err error) {
	err = Try(func() {
		state := decode(data)
		device := must(devices.Lookup(state.Device))
		variables = s.loadVariables(state)
		modules := s.loadModules(state, device)
		s.UseDevice(state.Device)
		s.mu.Lock()
		s.modules = modules
		clear(s.builds)
		if last, ok := variables[""].(*SweepResult); ok {
			s.lastSweep = last
			delete(variables, "")
		}
		s.mu.Unlock()
		for name, saved := range state.Symbols {
			_ = Try(func() { s.loadSymbol(name, saved, variables) }) // its cell may have been left out
		}
	})
	return variables, err
}

// loadSymbol fills a device variable, and points at it the buffers that were part of it.
func (s *Session) loadSymbol(name string, saved savedAllocation, variables map[string]any) {
	buffer, _ := s.variable(name)
	require(buffer.Size() == saved.Size)
	saved.fill(buffer)
	for _, variable := range variables {
		if m := AsMemory(variable); m != nil && m.symbol == name {
			m.buffer = buffer
		}
	}
}

func (a savedAllocation) fill(buffer *engine.Buffer) {
	for _, stretch := range a.Stretches {
		require(buffer.Write(stretch.Offset, stretch.Data) == nil)
	}
}

func decode(data []byte) (state savedState) {
	decoder := msgpack.NewDecoder(bytes.NewReader(data))
	if !bytes.HasPrefix(data, must(msgpack.Marshal(saveMagic))) {
		fail("this is not a file that %%save wrote")
	}
	var magic string
	var version int64
	require(decoder.DecodeMulti(&magic, &version) == nil)
	if version > saveVersion {
		fail("the file has version %d of the format, and this warpbook reads up to %d; use a newer one", version, saveVersion)
	}
	const trailerBytes = 2 + sha256.Size
	require(version == saveVersion && len(data) > trailerBytes)
	sum := sha256.Sum256(data[:len(data)-trailerBytes])
	require(bytes.HasSuffix(data, sum[:]))
	checkLengths(msgpack.NewDecoder(bytes.NewReader(data)), 3, 0)
	if err := decoder.Decode(&state); err != nil {
		check(fmt.Errorf("%w: %w", errDamaged, err))
	}
	return state
}

// checkLengths walks n values, since decoding allocates whatever a length claims.
func checkLengths(d *msgpack.Decoder, n, depth int) {
	const maxDepth = 64
	require(depth < maxDepth)
	for range n {
		code, err := d.PeekCode()
		length := 0
		switch {
		case err != nil:
		case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
			length, err = d.DecodeArrayLen()
		case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
			length, err = d.DecodeMapLen()
			length *= 2
		default:
			err = d.Skip()
		}
		require(err == nil)
		checkLengths(d, length, depth+1)
	}
}

func (s *Session) loadVariables(state savedState) map[string]any {
	variables := map[string]any{}
	var allocations []*engine.Buffer
	for _, saved := range state.Allocations {
		buffer := must(s.machine.Alloc(saved.Size))
		saved.fill(buffer)
		allocations = append(allocations, buffer)
	}
	for _, b := range state.Buffers {
		require(token.IsIdentifier(b.Name) && b.Name != "_" && b.Allocation >= 0 && b.Allocation < int64(len(allocations)))
		goType := b.Element.load()
		m := &Memory{session: s, buffer: allocations[b.Allocation], offset: b.Offset, length: int(b.Len), goType: goType, element: elementLayout(goType), symbol: b.Symbol}
		require(b.Offset >= 0 && b.Len >= 0 && b.Len <= (m.buffer.Size()-b.Offset)/m.element.Size)
		variables[b.Name] = m
	}
	for _, saved := range state.Sweeps {
		require(saved.Name == "" || token.IsIdentifier(saved.Name) && saved.Name != "_")
		require(len(saved.Sweep.Axes) > 0)
		for _, p := range saved.Sweep.Points {
			require(len(p.Values) == len(saved.Sweep.Axes))
		}
		variables[saved.Name] = &SweepResult{saved.Sweep}
	}
	return variables
}

// loadModules compiles the saved modules on top of the present ones.
func (s *Session) loadModules(state savedState, device *devices.Device) []*Module {
	scratch := &Session{config: s.config, machine: s.machine, device: device, builds: map[buildKey]*build{}}
	s.mu.Lock()
	scratch.modules = s.modules
	s.mu.Unlock()
	scratch.Attach(s.context(), s.output())
	for _, saved := range state.Modules {
		require(len(saved.Names) > 0 && len(saved.Names) == len(saved.Texts) && saved.Scope >= Cell && saved.Scope <= Program)
		src := Source{Flags: saved.Flags, OpenCL: saved.OpenCL, Scope: saved.Scope, ID: saved.ID}
		for i, name := range saved.Names {
			src.Files = append(src.Files, source.NewFile(name, saved.Texts[i]))
		}
		// A cell that a later one broke was still part of the session that was saved.
		if err := Try(func() { scratch.Define(src) }); err != nil {
			check(s.context().Err())
			s.output().Show(report.Error(fmt.Errorf("%s no longer compiles, and was left out: %w", saved.Names[0], err)))
		}
	}
	return scratch.modules
}
