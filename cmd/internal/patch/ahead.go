package patch

import (
	"sync"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

// ahead is the work that depends on no finding, and so can be done while the platform is read and compared.
type ahead struct {
	// loaded is the configuration that original is a reading of, or nil if there is none left to take.
	loaded   *config.Config
	original func() *reading
	secrets  func() report.Secrets
}

// Begin starts that work for a check that is yet to be read. Dir must be set. Build does without it if need be.
func (j *Job) Begin(check *drift.Check) {
	j.Check = check
	j.ahead = &ahead{secrets: sync.OnceValue(j.storedSecrets)}
	r := &run{Job: j, dir: j.dirOf(".")}
	r.ahead.loaded = r.baselineCode()
	if r.ahead.loaded == nil {
		go r.ahead.secrets()
		return
	}
	code := newReading(r.ahead.loaded.Fork(), nil, r.storedState())
	j.ahead.original = sync.OnceValue(code.evaluated)
	go func() {
		j.ahead.original()
		j.ahead.secrets()
	}()
}

// readingOf returns a configuration's reading against the run's state, with all of it evaluated.
func (r *run) readingOf(loaded *config.Config) *reading {
	if r.ahead == nil || r.ahead.loaded != loaded {
		return newReading(loaded, nil, r.storedState()).evaluated()
	}
	r.ahead.loaded = nil // a run changes its reading
	return r.ahead.original()
}
