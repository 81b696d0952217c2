// Package run runs the user's own tofu or terraform, and reads their states and plans.
package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// Binary is an installed tofu or terraform. It is run directly, not through
// terraform-exec, which cannot pass on the user's arguments or TF_VAR_ variables.
type Binary struct {
	Path string
	Env  console.Env
}

// Find locates the named program, or else tofu or terraform, on the
// environment's PATH. It prefers the one that initialised dir.
func Find(name, dir string, env console.Env) (*Binary, error) {
	candidates := []string{"tofu", "terraform"}
	if lock, _ := os.ReadFile(filepath.Join(dir, ".terraform.lock.hcl")); bytes.Contains(lock, []byte(`"terraform init"`)) {
		candidates = []string{"terraform", "tofu"}
	}
	if name != "" {
		candidates = []string{name}
	}
	for _, candidate := range candidates {
		if path := lookPath(candidate, env); path != "" {
			return &Binary{Path: path, Env: env}, nil
		}
	}
	if name != "" {
		return nil, fmt.Errorf("--terraform-binary %s was not found or cannot be run; check the path", name)
	}
	return nil, errors.New("neither tofu nor terraform is on PATH; install one, or name it with --terraform-binary")
}

func lookPath(name string, env console.Env) string {
	dirs := filepath.SplitList(env.Get("PATH") + env.Get("Path"))
	if filepath.Base(name) != name {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		path, err := filepath.Abs(filepath.Join(dir, name))
		if err == nil && (filepath.IsAbs(dir) || filepath.Base(name) != name) {
			if path, err = exec.LookPath(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// Name is what the user would type to run the program.
func (b *Binary) Name() string { return strings.TrimSuffix(filepath.Base(b.Path), ".exe") }

// Run runs the program in a directory and returns its standard output, even
// when it fails. The error holds what it wrote to standard error.
func (b *Binary) Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, b.Path, args...)
	command.Dir = dir
	command.Env = b.Env.With(map[string]string{"TF_IN_AUTOMATION": "1", "TF_INPUT": "0", "CHECKPOINT_DISABLE": "1"})
	// An interrupt lets it release the state's lock; a kill follows if it does not end.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 30 * time.Second
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return stdout.Bytes(), fmt.Errorf("%s %s failed (%w)\n%s", b.Name(), args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.Bytes(), nil
}
