package library

import (
	"bytes"
	"container/list"
	"container/ring"
	"encoding/base64"
	"encoding/json"
	"go/token"
	"go/types"
	"image"
	"io"
	"math/big"
	"math/rand"
	randv2 "math/rand/v2"
	"reflect"
	"regexp"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/machine"
)

var text, manyStrings, manySlices = strings.Repeat("a", 16<<10), make([]string, 8<<10), make([][]byte, 8<<10)

// samples returns arguments that are small, but that a function could multiply.
func samples() []any {
	return []any{
		1 << 26, 10, int64(1 << 26), int64(1), uint(1 << 29), text, "a", "", []byte(text), []byte("a"), []byte("[" + strings.Repeat("[", 4000) + strings.Repeat("]", 4001)),
		manyStrings, manySlices, []any{make([]int, 8<<10)}, "%9999d", image.Rect(0, 0, 1<<13, 1<<13), image.Black,
		io.Discard, rand.New(rand.NewSource(1)), randv2.New(randv2.NewPCG(1, 1)), big.NewInt(3), big.NewInt(1 << 28), big.NewRat(1, 3), big.NewFloat(1.5),
		new(bytes.Buffer), new(strings.Builder), strings.NewReplacer("a", text), regexp.MustCompile("a"), base64.StdEncoding,
		json.NewEncoder(io.Discard), list.New(), ring.New(1), time.Time{},
	}
}

// This test checks the review itself, so it reads none of it: whatever the verdict, a call must ask for what it takes.
func TestNoFunctionAllocatesMuchWithoutAsking(t *testing.T) {
	const allowedBytes, tolerated, trials = 2 << 20, 16, 6
	m := machine.New(machine.Options{Files: token.NewFileSet(), MemoryBytes: allowedBytes, Admit: func(int64) error { return nil }})
	l := New(m, Options{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard})
	// These act on files, wait, or take long with little memory.
	skipped := regexp.MustCompile(`^(os|io/ioutil|path/filepath|sync|runtime|log|time\.(Sleep|Tick|New|After))|^io\.Copy|^math\.[JY]n|Shuffle|Prime|Move|Unlink|WriteTo|Draw`)
	random := rand.New(rand.NewSource(1))
	for _, fn := range offered(t, l) {
		guarded, err := l.Function(fn)
		if err != nil || skipped.MatchString(NameOf(fn).String()) {
			continue
		}
		pool := box.Values(samples()...) // A call may change them.
		for range trials {
			args := chooseArguments(guarded.Type(), pool, random)
			before := allocatedBytes()
			_ = m.Run(t.Context(), func() { box.Invoke(guarded, args) }) // Most such arguments are refused.
			if took := allocatedBytes() - before; took > tolerated*allowedBytes {
				t.Errorf("%s took %d MiB unasked", NameOf(fn), took>>20)
				break
			}
		}
	}
}

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// offered lists the functions and methods of the reviewed packages.
func offered(t *testing.T, l *Library) (functions []*types.Func) {
	for _, path := range Paths() {
		pkg, _, err := l.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, obj := range exported(pkg) {
			if fn, ok := obj.(*types.Func); ok {
				functions = append(functions, fn)
			} else if named, ok := obj.Type().(*types.Named); ok && named.Obj().Name() == obj.Name() {
				functions = slices.AppendSeq(functions, named.Methods())
			}
		}
	}
	return functions
}

func chooseArguments(fn reflect.Type, pool []reflect.Value, random *rand.Rand) (args []reflect.Value) {
	for param := range fn.Ins() {
		fitting := slices.DeleteFunc(slices.Clone(pool), func(v reflect.Value) bool { return !v.Type().AssignableTo(param) })
		arg := reflect.New(param).Elem()
		if len(fitting) > 0 {
			arg.Set(fitting[random.Intn(len(fitting))])
		} else if param.Kind() == reflect.Uint8 {
			arg.SetUint('f')
		}
		args = append(args, arg)
	}
	return args
}
