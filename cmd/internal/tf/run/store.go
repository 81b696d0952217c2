package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

const (
	// LocalState is the name of the state file of a directory without a backend.
	LocalState = "terraform.tfstate"
	// localWorkspaces is the directory of the other workspaces' state files.
	localWorkspaces = "terraform.tfstate.d"
)

var errNotInitialised = errors.New("the directory has no state, and is not initialised; run `tofu init` there first")

// store is where a root module keeps the states of its workspaces.
type store struct {
	StateReader
	dir, dataDir, workspace string
	// backend describes the backend or cloud block, if there is one.
	backend string
	// hasBackend says that a block, or what init recorded, puts the states anywhere but in the usual files.
	hasBackend bool
	// err is why the configuration could not be read.
	err error
}

func (r StateReader) storeOf(dir string) *store {
	env := r.User.Env
	s := &store{StateReader: r, dir: dir, dataDir: config.DataDir(dir, env), workspace: config.Workspace(dir, env)}
	block, err := config.Backend(dir, config.Options{Env: env, Binary: r.Binary})
	s.err = err
	if block != nil && !isUsualLocalBackend(block) {
		s.backend = fmt.Sprintf("%s block at %s:%d", block.Type, block.DefRange.Filename, block.DefRange.Start.Line)
	}
	s.hasBackend = s.backend != "" || exists(filepath.Join(s.dataDir, LocalState))
	return s
}

func isUsualLocalBackend(block *config.Block) bool {
	isLocal := len(block.Labels) == 1 && block.Labels[0] == "local"
	path := block.Expr("path")
	usualPath := path == nil || filepath.Clean(config.LiteralText(path)) == LocalState
	return isLocal && usualPath && block.Expr("workspace_dir") == nil
}

// HasBackend reports whether a directory may have a state anywhere but in LocalState: it has a
// backend or a cloud block, was initialised with one, or has workspaces.
func HasBackend(dir string, env console.Env) bool {
	s := StateReader{User: &console.Console{Env: env}}.storeOf(dir)
	return s.hasBackend || s.err != nil || s.workspace != config.DefaultWorkspace || len(s.localWorkspaces()) > 1
}

// selected reads the selected workspace's state.
func (s *store) selected(ctx context.Context) (State, error) {
	if s.err != nil {
		return State{}, s.err
	}
	return s.read(ctx, s.workspace)
}

func (s *store) read(ctx context.Context, workspace string) (State, error) {
	initialised := exists(s.dataDir)
	// A plain local state needs no Terraform. An encrypted one does.
	if file := s.localFile(workspace); !s.hasBackend && exists(file) {
		state, err := s.readFile(file)
		if err == nil || !initialised {
			return state, err
		}
	}
	switch {
	case initialised:
		return s.pull(ctx, workspace)
	case s.backend != "":
		return State{}, fmt.Errorf("the %s says where the state is, and the directory is not initialised; "+
			"run `tofu init` there first", s.backend)
	}
	return State{}, errNotInitialised
}

func (s *store) localFile(workspace string) string {
	if workspace == config.DefaultWorkspace {
		return filepath.Join(s.dir, LocalState)
	}
	return filepath.Join(s.dir, localWorkspaces, workspace, LocalState)
}

func (s *store) pull(ctx context.Context, workspace string) (State, error) {
	output, err := s.run(ctx, workspace, "state", "pull")
	if err != nil || fromFirstBrace(output) == nil { // some versions print nothing if there is no state yet
		return State{}, err
	}
	return s.parse(fromFirstBrace(output))
}

func (s *store) run(ctx context.Context, workspace string, command ...string) ([]byte, error) {
	env := s.User.Env
	if workspace != s.workspace {
		env = env.With(map[string]string{"TF_WORKSPACE": workspace})
	}
	binary, err := Find(s.Binary, s.dir, env)
	if err != nil {
		return nil, err
	}
	return binary.runWithVariables(ctx, s.dir, s.PlanArgs, command)
}

// doubtEmpty returns an error if the selected state, which is empty, is probably not the one
// that was meant. Taking it would make every managed object look unmanaged.
func (s *store) doubtEmpty(ctx context.Context) error {
	for _, workspace := range s.workspaces(ctx) {
		if workspace == s.workspace {
			continue
		}
		state, err := s.read(ctx, workspace)
		if errors.Is(err, errNotInitialised) || (err == nil && len(state.Managed()) == 0) {
			continue
		}
		found := "has " + console.Count(len(state.Managed()), "object")
		if err != nil {
			found = "cannot be read"
		}
		return cmp.Or(ctx.Err(), fmt.Errorf("its selected workspace %q is empty, and the workspace %q %s; "+
			"set TF_WORKSPACE to the one that you mean, or pass the output of `tofu state pull`",
			s.workspace, workspace, found))
	}
	leftover := s.localFile(s.workspace)
	if state, err := ReadStateFile(leftover); s.hasBackend && err == nil && len(state.Managed()) > 0 {
		return fmt.Errorf("its backend has no objects, and %s has %d; run `tofu init -migrate-state`, "+
			"or pass that file if it is the state, or delete it if it is not", leftover, len(state.Managed()))
	}
	return nil
}

func (s *store) workspaces(ctx context.Context) []string {
	if !s.hasBackend {
		return s.localWorkspaces()
	}
	output, err := s.run(ctx, s.workspace, "workspace", "list")
	if err != nil {
		return nil // some backends have no workspaces
	}
	var names []string
	for line := range strings.Lines(string(output)) {
		// The selected one starts with a star, and a warning has several words.
		if words := strings.Fields(line); strings.HasPrefix(line, "  ") && len(words) == 1 {
			names = append(names, words[0])
		}
	}
	return names
}

func (s *store) localWorkspaces() []string {
	names := []string{config.DefaultWorkspace}
	entries, _ := os.ReadDir(filepath.Join(s.dir, localWorkspaces)) // there is none without workspaces
	for _, entry := range entries {
		if exists(s.localFile(entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}
