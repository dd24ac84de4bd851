package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"warpbook/engine"
	"warpbook/engine/source"
)

// fastest returns the best time of some runs of a program, and what it printed.
func fastest(run func(*strings.Builder) error) (seconds float64, output string, err error) {
	seconds = math.Inf(1)
	for range *repeats {
		var out strings.Builder
		start := time.Now()
		if err := run(&out); err != nil {
			return 0, "", err
		}
		seconds, output = min(seconds, time.Since(start).Seconds()), out.String()
	}
	return seconds, output, nil
}

// tabulateHost times whole programs of host code beside g++ -O2.
func tabulateHost(ctx context.Context, binary string, paths []string) error {
	fmt.Printf("\n| %-14s | %8s | %17s |\n|---|--:|--:|\n", "milliseconds", "g++ -O2", "default")
	for _, path := range paths {
		if out, err := exec.CommandContext(ctx, "g++", "-O2", "-x", "c++", "-o", binary, path).CombinedOutput(); err != nil {
			return fmt.Errorf("g++: %w\n%s", err, out)
		}
		theirs, want, err := fastest(func(out *strings.Builder) error {
			command := exec.CommandContext(ctx, binary)
			command.Stdout = out
			return command.Run()
		})
		if err != nil {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		program, diagnostics := engine.Compile(ctx, []*source.File{source.NewFile(path, string(text))}, engine.Options{})
		if program == nil {
			return fmt.Errorf("%v", diagnostics)
		}
		ours, got, err := fastest(func(out *strings.Builder) error {
			_, err := engine.Run(ctx, program, engine.Settings{Tier: *tier}, engine.Process{Args: []string{path}, Stdout: out})
			return err
		})
		if err != nil {
			return err
		}
		if got != want {
			return fmt.Errorf("%s printed %q, and with g++ %q", path, got, want)
		}
		fmt.Printf("| %-14s | %8.1f | %8.1f (%5.2fx) |\n", strings.TrimSuffix(filepath.Base(path), ".cu"), 1e3*theirs, 1e3*ours, theirs/ours)
	}
	return nil
}
