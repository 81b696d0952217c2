package patch

import (
	"sync"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

// ahead is the work that depends on no finding, and so is done while the platform is read and compared.
// Each function waits for its result.
type ahead struct {
	// code gives the evaluated reading of loaded. It is nil if the check read no code, and once it is taken.
	code    func() *reading
	loaded  *config.Config
	secrets func() report.Secrets
}

// Begin starts that work, for a check whose survey need not have been read yet. Dir must be set.
func (j *Job) Begin(check *drift.Check) {
	j.Check = check
	r := &run{Job: j, dir: j.dirOf(".")}
	work := ahead{loaded: r.baselineCode()}
	work.secrets = sync.OnceValue(func() report.Secrets { return storedSecrets(check) })
	if work.loaded != nil {
		work.code = sync.OnceValue(newReading(work.loaded.Fork(), nil, r.storedState()).evaluated)
	}
	j.ahead = work
	go func() {
		if work.code != nil {
			work.code()
		}
		work.secrets()
	}()
}

// readingOf returns a configuration's reading against the run's state, with all of it evaluated.
func (r *run) readingOf(loaded *config.Config) *reading {
	begun := r.ahead.code
	r.ahead.code = nil // it is large, and a run changes it
	if begun != nil && r.ahead.loaded == loaded {
		return begun()
	}
	return newReading(loaded, nil, r.storedState()).evaluated()
}
