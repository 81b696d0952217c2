package run

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

// Both tools end every complaint about a stale .terraform by naming this command.
var asksForInit = regexp.MustCompile(`\b(tofu|terraform)\s+init\b`)

// Plan plans a directory into a file, whose path must be absolute, and runs init
// first if that is needed. The error is for a plan that gave no diagnostics to go by.
func (b *Binary) Plan(ctx context.Context, dir, file string, args []string) (*Plan, error) {
	if exists(config.DataDir(dir, b.Env)) {
		plan, err := b.plan(ctx, dir, file, args)
		if !needsInit(plan, err) {
			return plan, err
		}
	}
	if err := b.Init(ctx, dir, args); err != nil {
		return nil, err
	}
	return b.plan(ctx, dir, file, args)
}

// Init initialises a directory, with the variables among a plan's arguments.
func (b *Binary) Init(ctx context.Context, dir string, planArgs []string) error {
	_, err := b.runWithVariables(ctx, dir, planArgs, []string{"init", "-input=false", "-no-color"})
	return err
}

func needsInit(plan *Plan, err error) bool {
	if err != nil {
		return asksForInit.MatchString(err.Error())
	}
	return slices.ContainsFunc(plan.Errors, func(d Diagnostic) bool { return asksForInit.MatchString(d.Text()) })
}

func (b *Binary) plan(ctx context.Context, dir, file string, args []string) (*Plan, error) {
	if err := os.RemoveAll(file); err != nil {
		return nil, err
	}
	command := []string{"plan", "-input=false", "-no-color", "-json", "-out=" + file}
	progress := io.Discard
	if b.OnObject != nil {
		progress = &planEvents{report: b.OnObject, seen: map[string]bool{}}
	}
	events, err := b.runCopying(ctx, dir, progress, slices.Concat(command, args))
	failures := ErrorsIn(events)
	if len(failures) > 0 {
		return b.failedPlan(ctx, dir, file, args, failures), ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	plan, err := b.Show(ctx, dir, file, args)
	if err == nil && plan.Errored {
		return nil, fmt.Errorf("the plan failed without saying why; run `%s plan` in %s", b.Name(), dir)
	}
	return plan, err
}

// failedPlan adds the changes that were planned before the errors, if they can be had.
func (b *Binary) failedPlan(ctx context.Context, dir, file string, args []string, failures []Diagnostic) *Plan {
	if !exists(file) {
		return &Plan{Errors: failures}
	}
	plan, err := b.Show(ctx, dir, file, args)
	if err != nil {
		return &Plan{Errors: failures}
	}
	plan.Errors = failures
	return plan
}

// Show reads a saved plan that was made with planArgs.
func (b *Binary) Show(ctx context.Context, dir, file string, planArgs []string) (*Plan, error) {
	output, err := b.runWithVariables(ctx, dir, planArgs, []string{"show", "-json", "-no-color"}, file)
	if err != nil {
		return nil, err
	}
	plan, err := decodePlan(fromFirstBrace(output))
	if err != nil {
		return nil, fmt.Errorf("%s show -json did not print a plan: %w; check --terraform-binary", b.Name(), err)
	}
	if !strings.HasPrefix(plan.formatVersion, "1.") {
		return nil, fmt.Errorf("%s wrote plan format %q, which this version cannot read; "+
			"use 1.7 or later, or upgrade import-infra", b.Name(), plan.formatVersion)
	}
	return plan, nil
}

// fromFirstBrace drops the warnings that some versions print ahead of their JSON.
func fromFirstBrace(output []byte) []byte {
	if start := bytes.IndexByte(output, '{'); start >= 0 {
		return output[start:]
	}
	return nil
}
