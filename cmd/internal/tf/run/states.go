package run

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// StateReader reads states from wherever --state may point.
type StateReader struct {
	User *console.Console
	// Binary is the value of --terraform-binary.
	Binary string
	// PlanArgs may hold -var and -var-file options, which OpenTofu may need to reach or decrypt a state.
	PlanArgs []string
	// Outlines says that the caller can begin with an outline of a huge state. See State.Whole.
	Outlines bool
}

// ReadAll reads each of the sources: a file, "-" for standard input, or the directory of a root module.
func (r StateReader) ReadAll(ctx context.Context, sources []string) ([]State, error) {
	states := make([]State, len(sources))
	for i, source := range sources {
		state, err := r.read(ctx, source)
		if err != nil {
			return nil, fmt.Errorf("cannot read the state %s: %w", source, err)
		}
		state.Source = source
		states[i] = state
	}
	return states, nil
}

// ReadSelected reads the state that a plan in dir uses. Unlike ReadAll, it does not ask whether
// another one was meant.
func (r StateReader) ReadSelected(ctx context.Context, dir string) (State, error) {
	state, err := r.storeOf(dir).selected(ctx)
	if err != nil {
		return State{}, fmt.Errorf("cannot read the state %s: %w", dir, err)
	}
	state.Source = dir
	return state, nil
}

func (r StateReader) read(ctx context.Context, source string) (State, error) {
	if source == "-" {
		text, err := textfile.ReadFrom(r.User.In)
		if err != nil {
			return State{}, err
		}
		return r.parse(text)
	}
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		return r.readFile(source)
	}
	store := r.storeOf(source)
	state, err := store.selected(ctx)
	if errors.Is(err, errNotInitialised) || (err == nil && len(state.Managed()) == 0) {
		if doubt := store.doubtEmpty(ctx); doubt != nil {
			return State{}, doubt
		}
	}
	return state, err
}

// ReadStateFile reads a state from a file. An error does not repeat the path.
func ReadStateFile(path string) (State, error) { return StateReader{}.readFile(path) }

func (r StateReader) readFile(path string) (State, error) {
	text, err := textfile.Read(path)
	if errors.Is(err, textfile.ErrTooLarge) {
		return State{}, fmt.Errorf("%w; check that it is a state, and split it if it is", err)
	}
	if err != nil {
		return State{}, err
	}
	return r.parse(text)
}
