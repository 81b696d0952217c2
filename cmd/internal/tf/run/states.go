package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// LocalState is the name of the state file of a directory without a backend.
const LocalState = "terraform.tfstate"

// StateReader reads states from wherever --state may point.
type StateReader struct {
	User *console.Console
	// Binary is the value of --terraform-binary.
	Binary string
}

// ReadAll reads each of the sources.
func (r StateReader) ReadAll(ctx context.Context, sources []string) ([]State, error) {
	states := make([]State, len(sources))
	for i, source := range sources {
		instances, err := r.read(ctx, source)
		if err != nil {
			return nil, fmt.Errorf("cannot read the state %s: %w", source, err)
		}
		states[i] = State{Source: source, Instances: instances}
	}
	return states, nil
}

func (r StateReader) read(ctx context.Context, source string) ([]Instance, error) {
	if source == "-" {
		return parsed(textfile.ReadFrom(r.User.In))
	}
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		return parsed(textfile.Read(source))
	}
	// A plain local state needs no Terraform. An encrypted one does.
	local, initialised := filepath.Join(source, LocalState), exists(filepath.Join(source, ".terraform"))
	if !HasBackend(source, r.User.Env) && exists(local) {
		if instances, err := parsed(textfile.Read(local)); err == nil || !initialised {
			return instances, err
		}
	}
	if !initialised && r.User.Env.Get("TF_DATA_DIR") == "" {
		return nil, errors.New("the directory has no state, and is not initialised; run `tofu init` there first")
	}
	return r.pull(ctx, source)
}

// HasBackend reports whether a directory's state is anywhere but in LocalState.
func HasBackend(dir string, env console.Env) bool {
	return env.Get("TF_WORKSPACE") != "" || env.Get("TF_DATA_DIR") != "" ||
		exists(filepath.Join(dir, ".terraform", LocalState)) || exists(filepath.Join(dir, ".terraform", "environment"))
}

func (r StateReader) pull(ctx context.Context, dir string) ([]Instance, error) {
	binary, err := Find(r.Binary, dir, r.User.Env)
	if err != nil {
		return nil, err
	}
	output, err := binary.Run(ctx, dir, "state", "pull")
	// Some versions print warnings ahead of the state, and nothing if there is none yet.
	start := bytes.IndexByte(output, '{')
	if err != nil || start < 0 {
		return nil, err
	}
	return ParseState(output[start:])
}

func parsed(data []byte, err error) ([]Instance, error) {
	if err != nil {
		return nil, err
	}
	return ParseState(data)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
