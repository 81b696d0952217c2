// Package fill writes the resource blocks that a directory's import blocks lack, for any
// provider, by asking that provider. It adds files of its own, and edits none of the user's.
package fill

import (
	"context"
	"errors"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// DefaultOutput is the file that the blocks go in.
const DefaultOutput = "imported.tf"

// Options say what to fill.
type Options struct {
	ask.Options
	// Output is the name of the file to write, in each module that gets a block.
	Output string
}

// Result is what a run would write, and its report.
type Result struct {
	Files  []File
	Report *Report
}

// job is one run.
type job struct {
	user    *console.Console
	session *ask.Session
	output  string
	// targets are in order of address.
	targets []*target
}

// Run works out the blocks, and writes nothing but what the user's init does.
// The error is for a run that fails as a whole: what costs only some objects is in the Report.
func Run(ctx context.Context, user *console.Console, options Options) (*Result, error) {
	output, err := outputName(options)
	if err != nil {
		return nil, err
	}
	session, err := ask.Open(user, options.Options)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	j := &job{user: user, session: session, output: output}
	if len(session.Config.Root.Imports) == 0 {
		return nil, errors.New(options.Dir + " has no import block; write one for each object, " +
			`as in import { to = aws_vpc.main, id = "vpc-1" }, with each argument on a line of its own`)
	}
	j.findTargets()
	if len(j.targets) > 0 {
		if err := j.solve(ctx); err != nil {
			return nil, err
		}
	}
	files, err := j.files()
	if err != nil {
		return nil, err
	}
	return &Result{Files: files, Report: j.report(files)}, nil
}

func (j *job) solve(ctx context.Context) error {
	if err := j.checkOutputs(); err != nil {
		return err
	}
	var sources []string
	for _, t := range j.pending() {
		sources = append(sources, t.provider.Source)
	}
	slices.Sort(sources)
	if err := j.session.Prepare(ctx, slices.Compact(sources)); err != nil {
		return err
	}
	j.findTargets() // again, with the state and the installed modules
	if err := j.session.Root.Err(); err != nil {
		return err
	}
	if err := j.startProviders(ctx); err != nil {
		return err
	}
	j.configure(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	j.checkCounts()
	if err := j.convert(); err != nil {
		return err
	}
	j.link(ctx)
	return nil
}

// pending returns the targets that have not failed.
func (j *job) pending() []*target {
	return slices.DeleteFunc(slices.Clone(j.targets), func(t *target) bool { return t.failure != "" })
}
