package generate

import (
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// state is one state, with the objects that it manages.
type state struct {
	run.State
	claims claims
}

func newState(catalog *mappings.Catalog, read run.State) *state {
	read.Instances = read.Managed() // a deposed object must not be imported again
	s := &state{State: read, claims: newClaims()}
	for i := range s.Instances {
		instance := &s.Instances[i]
		for _, to := range catalog.Claims(instance.Type, instance.Attributes) {
			s.claims.add(instance, to)
		}
	}
	return s
}

func (s *state) addSecrets(secrets report.Secrets, catalog *mappings.Catalog) {
	for _, instance := range s.Instances {
		secrets.AddStored(catalog, instance.Type, instance.Attributes, instance.Sensitive)
	}
}

// knows reports whether the state has some object of a lock file at its address.
func (s *state) knows(lock *workspace.Lock) bool {
	for i := range lock.Objects {
		entry := &lock.Objects[i]
		if slices.ContainsFunc(s.claims.exact[entry.ID()], func(c claim) bool { return isAt(entry, c.Address) }) {
			return true
		}
	}
	return false
}

func isAt(entry *workspace.Entry, address string) bool {
	return entry.Status != workspace.Elsewhere && (entry.Address == address || slices.Contains(entry.Former, address))
}

// source is a state as one root module sees it.
type source struct {
	*state
	// inDirectory says that the state was found in the module's directory.
	inDirectory bool
	// knowsLock says that it has some object of the module's lock file at its address.
	knowsLock bool
}

func (s source) isOwn() bool { return s.inDirectory || s.knowsLock }

// moduleStates is what the states say about one root module.
type moduleStates struct {
	sources []source
	// anyMayBeOwn says that the lock file is missing, by which a state is known as the module's own.
	anyMayBeOwn bool
	// unknown says that the module may have a state that was not read, and that the user has not
	// answered for. HCP Terraform, Terragrunt and -state leave no trace in the directory.
	unknown bool
	// remote says that the directory shows that it has a state, which is not a plain local file.
	remote bool
}

// statesOf takes the named states, and the directory's own where that is a plain file. --no-state
// speaks of other configuration, so it does not hide the state of generated files.
func (j *Job) statesOf(t *target, named []*state) *moduleStates {
	states := &moduleStates{anyMayBeOwn: t.lockIsMissing()}
	states.remote = t.code.hasBackend || run.HasBackend(t.path, j.Survey.Env)
	var local run.State
	if !states.remote && (!j.NoState || !t.isNew() || t.lockIsMissing()) {
		local.Source = filepath.Join(t.path, run.LocalState)
		data, _ := textfile.Read(local.Source) // without one, the state is unknown
		read, err := run.ParseWholeState(data)
		local.Instances = read.Managed()
		states.remote = len(data) > 0 && err != nil
	}
	states.unknown = !j.statesAreNamed() && len(local.Instances) == 0
	for _, s := range append([]*state{newState(j.Survey.Catalog, local)}, named...) {
		found := source{state: s, inDirectory: t.holdsState(s.Source), knowsLock: s.knows(t.lock)}
		states.sources = append(states.sources, found)
	}
	return states
}

func (t *target) holdsState(source string) bool {
	if filepath.Base(source) == run.LocalState {
		source = filepath.Dir(source)
	}
	here, err := os.Stat(t.path)
	there, otherErr := os.Stat(source)
	return err == nil && otherErr == nil && os.SameFile(here, there)
}

// values returns what the states give to references. The directory's own wins.
func (states *moduleStates) values() config.State {
	var read []run.State
	for _, s := range slices.Backward(states.sources) {
		read = append(read, s.State)
	}
	return run.Values(read...)
}

// own yields the resources of the module's own state.
func (states *moduleStates) own() iter.Seq[*run.Instance] {
	return states.instances(func(s source) bool { return s.isOwn() || states.anyMayBeOwn })
}

func (states *moduleStates) instances(takes func(source) bool) iter.Seq[*run.Instance] {
	return func(yield func(*run.Instance) bool) {
		for _, s := range states.sources {
			if !takes(s) {
				continue
			}
			for i := range s.Instances {
				if !yield(&s.Instances[i]) {
					return
				}
			}
		}
	}
}

// seesOwn reports whether a state that was read is the module's own, and manages any of the platform's objects.
func (states *moduleStates) seesOwn() bool {
	return slices.ContainsFunc(states.sources, func(s source) bool { return s.isOwn() && len(s.claims.exact) > 0 })
}
