package main

import (
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

var (
	//go:embed peer/peer.c
	peerSource string
	//go:embed peer/cuda.cl
	peerPrelude string
)

// A peer runs kernels through OpenCL.
type peer struct{ folder string }

func (p peer) path(name string) string { return filepath.Join(p.folder, name) }

func (p peer) build(ctx context.Context) error {
	gcc := exec.CommandContext(ctx, "gcc", "-O2", "-o", p.path("peer"), "-x", "c", "-", "-lOpenCL")
	gcc.Stdin = strings.NewReader(peerSource)
	if out, err := gcc.CombinedOutput(); err != nil {
		return fmt.Errorf("building the OpenCL peer: %w\n%s", err, out)
	}
	return nil
}

// run uses the PoCL that is installed under a prefix, or the system's if that is "system".
func (p peer) run(ctx context.Context, b *benchmark, prefix string, repeats int) (r result, err error) {
	files := map[string][]byte{p.path("kernel.cl"): []byte(peerPrelude + b.text)}
	words := strings.Fields(fmt.Sprint(repeats, b.grid[0], b.grid[1], b.block[0], b.block[1]))
	var output *argument
	for i, a := range b.args {
		switch path := p.path(strconv.Itoa(i)); {
		case a.output:
			words, files[p.path("output")], output = append(words, "="+p.path("output")), a.data, &a
		case a.buffer:
			words, files[path] = append(words, "@"+path), a.data
		default:
			words = append(words, fmt.Sprintf("%x", binary.LittleEndian.Uint32(a.data)))
		}
	}
	for path, data := range files {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return r, err
		}
	}
	command := exec.CommandContext(ctx, p.path("peer"), append([]string{p.path("kernel.cl")}, words...)...)
	if command.Stderr = os.Stderr; prefix != "system" {
		command.Env = append(os.Environ(), "OCL_ICD_VENDORS="+filepath.Join(prefix, "etc/OpenCL/vendors"),
			"PATH="+filepath.Join(prefix, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	}
	out, err := command.Output()
	if err == nil {
		_, err = fmt.Sscan(string(out), &r.seconds)
	}
	if err != nil {
		return r, fmt.Errorf("PoCL (%s): %w", prefix, err)
	}
	data, err := os.ReadFile(p.path("output"))
	r.sum = output.sum(data)
	return r, err
}
