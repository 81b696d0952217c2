// Package run runs the user's own tofu or terraform, and reads their states and plans.
package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

// Binary is an installed tofu or terraform. It is run directly, not through
// terraform-exec, which cannot pass on the user's arguments or TF_VAR_ variables.
type Binary struct {
	Path string
	Env  console.Env
	// OnObject, if set, is called as a plan finishes with each managed object.
	OnObject func()
}

// Find locates the named program, or else tofu or terraform, on the
// environment's PATH. It prefers the one that initialised dir.
func Find(name, dir string, env console.Env) (*Binary, error) {
	if path := config.FindTool(name, dir, env); path != "" {
		return &Binary{Path: path, Env: env}, nil
	}
	if name != "" {
		return nil, fmt.Errorf("--terraform-binary %s was not found or cannot be run; check the path", name)
	}
	return nil, errors.New("neither tofu nor terraform is on PATH; install one, or name it with --terraform-binary")
}

// Name is what the user would type to run the program.
func (b *Binary) Name() string { return strings.TrimSuffix(filepath.Base(b.Path), ".exe") }

// Run runs the program in a directory and returns its standard output, even
// when it fails. The error holds what it wrote to standard error.
func (b *Binary) Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return b.runCopying(ctx, dir, io.Discard, args)
}

// runCopying is Run that also hands standard output to a writer as it comes.
func (b *Binary) runCopying(ctx context.Context, dir string, live io.Writer, args []string) ([]byte, error) {
	command := exec.CommandContext(ctx, b.Path, args...)
	command.Dir = dir
	command.Env = b.Env.With(map[string]string{"TF_IN_AUTOMATION": "1", "TF_INPUT": "0", "CHECKPOINT_DISABLE": "1"})
	// An interrupt lets it release the state's lock; a kill follows if it does not end.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 30 * time.Second
	var stdout, stderr bytes.Buffer
	command.Stdout = io.MultiWriter(&stdout, live)
	command.Stderr = &stderr
	err := command.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		err = fmt.Errorf("%s %s failed (%w)\n%s", b.Name(), args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.Bytes(), err
}

// runWithVariables runs a command other than plan with the -var and -var-file options among
// planArgs. OpenTofu needs them for encryption, backends and module sources. Terraform, and
// OpenTofu before 1.8, do not know these options everywhere, and need none.
func (b *Binary) runWithVariables(
	ctx context.Context, dir string, planArgs, command []string, operands ...string,
) ([]byte, error) {
	variables := variableArguments(planArgs)
	output, err := b.Run(ctx, dir, slices.Concat(command, variables, operands)...)
	if len(variables) > 0 && err != nil && strings.Contains(err.Error()+string(output), "not defined: -var") {
		return b.Run(ctx, dir, slices.Concat(command, operands)...)
	}
	return output, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
