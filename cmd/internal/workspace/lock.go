package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	fastjson "github.com/go-json-experiment/json/v1"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// LockFile is the name of the lock file.
const LockFile = "import-infra.lock.json"

// lockVersion is the format that Encode writes.
const lockVersion = 1

// Lock is what a directory remembers between runs.
type Lock struct {
	FormatVersion int            `json:"format_version"`
	Platform      string         `json:"platform"`
	Demo          bool           `json:"demo,omitempty"`
	Scope         discover.Scope `json:"scope"`
	Filter        survey.Filter  `json:"filter"`
	Options       Options        `json:"options"`
	// Roots are those that the objects live in.
	Roots []discover.Root `json:"roots"`
	// Parts gives, for a directory that is split, the subdirectory of each root by
	// id. Each of those has a lock file of its own.
	Parts map[string]string `json:"parts,omitempty"`
	// Beside is set for a directory that had code of the user's for the platform before it had any generated.
	Beside *Beside `json:"beside,omitempty"`
	// Files holds the hash of each file as it was generated.
	Files map[string]string `json:"files"`
	// Leftovers are the objects that were held for review, or that cannot be imported.
	Leftovers []Leftover `json:"leftovers,omitempty"`
	Objects   []Entry    `json:"objects"`
}

// Beside is what the generated files read from the user's own.
type Beside struct {
	// Outputs holds, by an id, the output of a module that gives it. A run without a state cannot work that out.
	Outputs map[string]model.Code `json:"outputs,omitempty"`
}

// Options are the choices that shape the output. They stay until a run changes them.
type Options struct {
	Layout          mappings.Layout `json:"layout"`
	Syntax          emit.Syntax     `json:"syntax"`
	Split           string          `json:"split,omitempty"`
	ProviderAlias   string          `json:"provider_alias,omitempty"`
	ProviderSource  string          `json:"provider_source,omitempty"`
	ProviderVersion string          `json:"provider_version,omitempty"`
	IncludeReview   []string        `json:"include_review,omitempty"`
	NoSecrets       bool            `json:"no_secrets,omitempty"`
	// Edition says how the files are worded. It is 0 in a directory of the first release.
	Edition int `json:"edition,omitempty"`
	// Keys holds key templates by type.
	Keys map[string]string `json:"keys,omitempty"`
}

var conflictMarker = regexp.MustCompile(`(?m)^(<<<<<<<|>>>>>>>|=======$)`)

// ReadLock reads a directory's lock file, and returns nil if it has none.
func ReadLock(dir string) (*Lock, error) { return readLock(dir, ParseLock) }

// ReadLockOutline is ReadLock for a reader that has the state too. The very long lists of a model may be null.
func ReadLockOutline(dir string) (*Lock, error) { return readLock(dir, parseOutline) }

func readLock(dir string, parse func([]byte) (*Lock, error)) (*Lock, error) {
	path := filepath.Join(dir, LockFile)
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var lock *Lock
	if err == nil {
		lock, err = parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return lock, nil
}

// parseOutline leaves nothing out if the lock file may be the only record of it: ignored or watched, a value may be
// in no state.
func parseOutline(data []byte) (*Lock, error) {
	const attributeDepth = 5
	if short := nesting.WithoutLongLists(data, attributeDepth); short != nil {
		lock, err := ParseLock(short)
		if err == nil && !slices.ContainsFunc(lock.Objects, mayLackItsOnlyRecord) {
			return lock, nil
		}
	}
	return ParseLock(data)
}

func mayLackItsOnlyRecord(entry Entry) bool {
	hasNull := func(object model.Object) bool { return slices.Contains(slices.Collect(maps.Values(object)), nil) }
	return hasNull(entry.Watched) || (len(entry.Lifecycle.Ignored) > 0 && hasNull(entry.Model))
}

// ParseLock reads what Encode wrote.
func ParseLock(data []byte) (*Lock, error) {
	const remedy = "restore it from version control: without it, addresses may move"
	var lock Lock
	err := fastjson.Unmarshal(data, &lock)
	switch {
	case err != nil && conflictMarker.Match(data):
		return nil, errors.New("it has merge-conflict markers; " +
			"take one side's whole directory, then run generate again")
	case lock.FormatVersion > lockVersion:
		return nil, fmt.Errorf("it has format %d, from a newer import-infra; upgrade to use this directory",
			lock.FormatVersion)
	case err != nil:
		return nil, fmt.Errorf("it is cut short or damaged (%w); %s", err, remedy)
	case lock.FormatVersion < 1 || lock.Platform == "":
		return nil, errors.New("it has no format_version or platform; " + remedy)
	}
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(lock.Files)), maps.Values(lock.Parts)) {
		if !fs.ValidPath(path) || !filepath.IsLocal(path) {
			return nil, fmt.Errorf("it names %q, which is outside the directory; %s", path, remedy)
		}
	}
	return &lock, nil
}

// Request returns what the lock's run asked for, overlaid with a newer request.
// One that selects its own roots stands as it is.
func (l *Lock) Request(newer survey.Request) (survey.Request, error) {
	last := survey.Request{Platform: l.Platform, Scope: l.Scope, Filter: l.Filter, Demo: l.Demo}
	return survey.Repeat(last, newer)
}

// LockedKeys returns a survey's LockedKey for some lock files.
func LockedKeys(locks ...*Lock) func(mappings.ID) string {
	index := sync.OnceValue(func() map[mappings.ID]string {
		keys := map[mappings.ID]string{}
		for _, lock := range locks {
			for i := range lock.Objects {
				keys[lock.Objects[i].ID()] = lock.Objects[i].Name.Key
			}
		}
		return keys
	})
	return func(id mappings.ID) string { return index()[id] }
}
