//go:build unix

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type measurement struct {
	usage
	requests int
	remark   string
}

// measure returns the run whose CPU time is the median.
func (c benchCase) measure(ctx context.Context, program string, size, runs int) (measurement, error) {
	s, err := newStage(program, c.latency)
	if err != nil {
		return measurement{}, err
	}
	defer s.close()
	if c.prepare != nil {
		if err := c.prepare(ctx, s, size); err != nil {
			return measurement{}, err
		}
	}
	all := make([]measurement, runs)
	for i := range all {
		all[i], err = c.once(ctx, s, size)
		if err != nil {
			return measurement{}, err
		}
	}
	slices.SortFunc(all, func(a, b measurement) int { return cmp.Compare(a.CPU, b.CPU) })
	return all[runs/2], nil
}

func (c benchCase) once(ctx context.Context, s *stage, size int) (measurement, error) {
	dir := filepath.Join(s.home, "run")
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, os.DirFS(s.dir)); err != nil {
		return measurement{}, err
	}
	s.requests.Store(0)
	used, output, err := s.watched(ctx, dir, c.command)
	if err != nil {
		return measurement{}, err
	}
	if used.Exit != c.exit {
		return measurement{}, fmt.Errorf("exit status %d, want %d: %.2000s", used.Exit, c.exit, output)
	}
	m := measurement{usage: used, requests: int(s.requests.Load())}
	if c.inspect != nil {
		m.remark, err = c.inspect(result{size: size, before: s.dir, dir: dir, output: output, ownPeak: used.OwnPeak})
	}
	return m, err
}

// watched runs a command under watch, and returns what it used and what it printed.
func (s *stage) watched(ctx context.Context, dir string, words []string) (usage, string, error) {
	self, err := os.Executable()
	if err != nil {
		return usage{}, "", err
	}
	var output strings.Builder
	command := exec.CommandContext(ctx, self, slices.Concat([]string{watchArgument}, s.resolve(words))...)
	command.Dir = dir
	command.Env = s.env
	command.Stderr = &output
	report, err := command.Output()
	if err != nil {
		return usage{}, "", fmt.Errorf("%w: %.2000s", err, output.String())
	}
	var used usage
	err = json.Unmarshal(report, &used)
	return used, output.String(), err
}
