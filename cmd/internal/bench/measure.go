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
	ratios := make([]float64, runs)
	for i := range all {
		all[i], ratios[i], err = c.besideReference(ctx, s, size)
		if err != nil {
			return measurement{}, err
		}
	}
	slices.SortFunc(all, func(a, b measurement) int { return cmp.Compare(a.CPU, b.CPU) })
	slices.Sort(ratios)
	median := all[runs/2]
	if c.reference != nil {
		median.remark = fmt.Sprintf("%.1f times `%s`; %s", ratios[runs/2], c.reference[1], median.remark)
	}
	return median, nil
}

// besideReference also returns the ratio of the run's wall-clock time to its reference's, if it has one.
func (c benchCase) besideReference(ctx context.Context, s *stage, size int) (measurement, float64, error) {
	if c.reference == nil {
		m, err := c.once(ctx, s, size)
		return m, 0, err
	}
	reference, err := benchCase{command: c.reference, exit: c.exit}.once(ctx, s, size)
	if err != nil {
		return measurement{}, 0, err
	}
	m, err := c.once(ctx, s, size)
	return m, m.Wall.Seconds() / reference.Wall.Seconds(), err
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
