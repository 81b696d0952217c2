package survey

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

const (
	// journalLife is how long what was read may stand in for reading it again.
	journalLife = 24 * time.Hour
	// journalInterval spares a short run from keeping a journal at all.
	journalInterval = 2 * time.Second
)

// Journal keeps the listings that a run has finished, so that the next can go on
// from there. It lives in the user's cache, as an interrupted run leaves its
// output alone, and it holds no listing with a secret in it. It is only a cache:
// one that cannot be read or written costs requests, and nothing else.
type Journal struct {
	path string
	// Request is that of the run that is resumed, or nil.
	Request *Request
	earlier map[listingKey][]journalObject

	mu      sync.Mutex
	unsaved []journalEntry
	saved   time.Time
}

type listingKey struct {
	Type string
	Root discover.Root
	// Parents holds the id of each ancestor, and a digest of the parent's body.
	Parents string
}

// journalEntry is a line of the file. The first has the Request, the rest a listing each.
type journalEntry struct {
	Request *Request        `json:",omitempty"`
	Started time.Time       `json:",omitzero"`
	Listing listingKey      `json:",omitzero"`
	Objects []journalObject `json:",omitempty"`
	parent  *discover.Object
}

type journalObject struct {
	ID, Body string
	Refused  string         `json:",omitempty"`
	Guessed  bool           `json:",omitempty"`
	Cause    discover.Cause `json:",omitempty"`
}

// OpenJournal finds the journal of an output directory, and loads it if the run
// is to be resumed. It returns nil if the user has no cache directory.
func OpenJournal(env console.Env, out string, resume bool) *Journal {
	cache := env.CacheDir()
	absolute, err := filepath.Abs(out)
	if cache == "" || err != nil {
		return nil
	}
	name := fmt.Sprintf("%x.jsonl", sha256.Sum256([]byte(absolute)))
	j := &Journal{path: filepath.Join(cache, "resume", name)}
	if resume {
		j.load()
	}
	return j
}

// load reads as far as the file is whole: a kill may have cut its last line.
func (j *Journal) load() {
	content, _ := os.ReadFile(j.path)
	decoder := json.NewDecoder(bytes.NewReader(content))
	var first journalEntry
	if decoder.Decode(&first) != nil || time.Since(first.Started) > journalLife {
		return
	}
	j.Request = first.Request
	j.earlier = map[listingKey][]journalObject{}
	for {
		var entry journalEntry
		if err := decoder.Decode(&entry); err != nil {
			break
		}
		j.earlier[entry.Listing] = entry.Objects
	}
	_ = os.Truncate(j.path, int64(bytes.LastIndexByte(content, '\n')+1))
}

// Discard removes the journal, once its run has come to an end.
func (j *Journal) Discard() {
	if j != nil {
		_ = os.Remove(j.path)
	}
}

// begin starts the file afresh, unless it is being resumed.
func (j *Journal) begin(request Request) {
	j.saved = time.Now()
	if j.Request == nil {
		j.Discard()
		j.unsaved = []journalEntry{{Request: &request, Started: j.saved}}
	}
}

// save appends the listings that are not yet in the file, if the last time was long enough ago.
func (j *Journal) save(catalog *mappings.Catalog, after time.Duration) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if time.Since(j.saved) < after {
		return nil
	}
	entries, err := withoutSecrets(catalog, j.unsaved)
	j.unsaved = nil
	j.saved = time.Now()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(j.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	for _, entry := range entries {
		err = cmp.Or(err, encoder.Encode(entry))
	}
	return errors.Join(err, file.Close())
}

// withoutSecrets drops the listings from which a snapshot would remove anything.
func withoutSecrets(catalog *mappings.Catalog, entries []journalEntry) ([]journalEntry, error) {
	trial := &discover.Inventory{}
	var owners []listingKey
	for _, entry := range entries {
		for _, o := range entry.Objects {
			trial.Objects = append(trial.Objects, &discover.Object{
				Type: entry.Listing.Type, Root: entry.Listing.Root, Parent: entry.parent, ID: o.ID, Body: o.Body,
			})
			owners = append(owners, entry.Listing)
		}
	}
	err := catalog.Redact(trial)
	secret := map[listingKey]bool{}
	for i, object := range trial.Objects {
		secret[owners[i]] = secret[owners[i]] || strings.Contains(object.Body, mappings.Redacted)
	}
	return slices.DeleteFunc(entries, func(entry journalEntry) bool { return secret[entry.Listing] }), err
}
