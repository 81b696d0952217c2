package patch

import (
	"path/filepath"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

// read evaluates the code against its state.
func (r *run) read(needsImports bool) (err error) {
	baseline := r.Check.Baseline
	loaded := r.baselineCode()
	switch {
	case loaded == nil:
		loaded, err = config.Load(r.dir, baseline.Options)
	case needsImports:
		loaded, err = loaded.Whole()
	}
	if err != nil {
		return err
	}
	isOwn := r.ownDirs()
	for i := range baseline.Resources {
		resource := &baseline.Resources[i]
		if !isOwn(resource.Dir) {
			continue
		}
		if resource.Config() != loaded {
			resource.Declared = loaded.Moved(resource.Addr())
		}
		r.held[resource.Declared] = append(r.held[resource.Declared], resource)
	}
	r.code = r.readingOf(loaded)
	r.original = newReading(r.code.Config, nil, r.code.state) // a reading of its own, so that the other can be freed
	r.addSecretVariables()
	r.lock, err = r.readLock()
	return err
}

// baselineCode returns the module's configuration as the check has read it, or nil if it has not.
func (r *run) baselineCode() *config.Config {
	for i := range r.Check.Baseline.Resources {
		if resource := &r.Check.Baseline.Resources[i]; filepath.Clean(resource.Dir) == r.dir {
			return resource.Config()
		}
	}
	return nil
}

// storedState returns what the module's states hold, by the addresses that the code has for it.
func (r *run) storedState() config.State {
	baseline := r.Check.Baseline
	isOwn := r.ownDirs()
	state := make(config.State, len(baseline.Resources))
	for i := range baseline.Resources {
		if resource := &baseline.Resources[i]; isOwn(resource.Dir) {
			state[resource.Declared] = resource.Attributes
		}
	}
	for _, source := range baseline.Data {
		if isOwn(source.Dir) {
			state[source.Addr()] = source.Attributes
		}
	}
	return state
}

// ownDirs returns a test of whether the configuration of a state is this module, or the split directory as a whole.
func (r *run) ownDirs() func(dir string) bool {
	own, _ := filepath.Abs(r.dir) // without a working directory, nothing could have been read
	known := map[string]bool{r.dir: true, r.Dir: true}
	return func(dir string) bool {
		if _, isKnown := known[dir]; !isKnown {
			absolute, _ := filepath.Abs(dir)
			known[dir] = absolute == own
		}
		return known[dir]
	}
}
