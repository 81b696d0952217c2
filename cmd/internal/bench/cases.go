//go:build unix

package main

import (
	"context"
	"slices"
	"time"
)

// cases lists the rows of the table. Each command keeps its own in a file of its name.
func cases() []benchCase {
	return slices.Concat(
		startCases(),
		zoneCases(),
		generateCases(),
		verifyCases(),
		driftCases(),
		patchCases(),
		fillCases(),
		awsCases(),
	)
}

// programName, as the first word of a command, stands for the program that is measured.
const programName = "import-infra"

// far is the latency of an API across the internet.
const far = 100 * time.Millisecond

// benchCase is a command to measure.
type benchCase struct {
	name string
	// size is the usual number of objects. The case also runs at ten times that, unless it is 0.
	size int
	// latency is added to each answer of the stage's Cloudflare API.
	latency time.Duration
	// prepare, if set, readies the stage for a size. It runs once, and is not timed.
	prepare func(ctx context.Context, s *stage, size int) error
	// command runs in a fresh copy of the stage's directory each time.
	command []string
	// reference, if set, runs just before each run of the command, so that the ratio of their times does not
	// depend on how busy the machine is. It must end with the same status.
	reference []string
	// exit is the status that the command must end with.
	exit int
	// inspect, if set, fails a run that did not do its work. It may return a figure for the last column.
	inspect func(r result) (string, error)
}

// result is what a run leaves behind.
type result struct {
	size int
	// before is the stage's directory, and dir the copy that the command ran in.
	before, dir string
	// output is standard output and standard error together.
	output string
	// ownPeak is usage.OwnPeak.
	ownPeak int64
}

func (c benchCase) sizes(onlyUsual bool) []int {
	if c.size == 0 || onlyUsual {
		return []int{c.size}
	}
	return []int{c.size, 10 * c.size}
}

func startCases() []benchCase {
	return []benchCase{
		{name: "`version`", command: []string{programName, "version"}},
		{name: "`--help`", command: []string{programName, "--help"}},
	}
}
