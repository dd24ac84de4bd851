package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A benchmark is a kernel named bench, with the launch that a comment in it asks for.
type benchmark struct {
	name, text  string
	grid, block [3]int
	args        []argument
}

// An argument is a buffer, or else one word.
type argument struct {
	data                    []byte
	buffer, output, isFloat bool
}

var (
	launchLine   = regexp.MustCompile(`launch: grid=(\S+) block=(\S+) args=(\S+)`)
	argumentSpec = regexp.MustCompile(`^(out:)?([fiu])32(?:\[(\d+)\]|:(.+))$`)
)

func load(path string) (*benchmark, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	line := launchLine.FindStringSubmatch(string(text))
	if line == nil {
		return nil, fmt.Errorf("%s has no launch line", path)
	}
	b := &benchmark{name: strings.TrimSuffix(filepath.Base(path), ".cu"), text: string(text), grid: extent(line[1]), block: extent(line[2])}
	random := rand.New(rand.NewPCG(1, 1))
	for spec := range strings.SplitSeq(line[3], ",") {
		m := argumentSpec.FindStringSubmatch(spec)
		if m == nil {
			return nil, fmt.Errorf("%s has the bad argument %q", path, spec)
		}
		b.args = append(b.args, newArgument(m[1] != "", m[2] == "f", m[3], m[4], random))
	}
	return b, nil
}

func extent(text string) [3]int {
	size := [3]int{1, 1, 1}
	for d, n := range strings.Split(text, "x") {
		size[d], _ = strconv.Atoi(n) // A launch of size zero is refused.
	}
	return size
}

func newArgument(output, isFloat bool, count, value string, random *rand.Rand) argument {
	a := argument{buffer: count != "", output: output, isFloat: isFloat}
	words, _ := strconv.Atoi(count)
	number, _ := strconv.ParseFloat(value, 64)
	a.data = make([]byte, 0, 4*max(words, 1))
	for range max(words, 1) {
		word := uint32(number)
		switch {
		case output:
		case a.buffer && isFloat:
			word = math.Float32bits(random.Float32())
		case a.buffer:
			word = random.Uint32()
		case isFloat:
			word = math.Float32bits(float32(number))
		}
		a.data = binary.LittleEndian.AppendUint32(a.data, word)
	}
	return a
}

// sum adds up the contents of a buffer like a.
func (a *argument) sum(data []byte) (total float64) {
	for at := 0; at < len(data); at += 4 {
		if word := binary.LittleEndian.Uint32(data[at:]); a.isFloat {
			total += float64(math.Float32frombits(word))
		} else {
			total += float64(word)
		}
	}
	return total
}
