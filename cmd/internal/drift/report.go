// Package drift compares what is live with a baseline, and reports the findings.
// A false finding is its worst fault: what it cannot know, it counts as not checked.
package drift

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// formatVersion is the version of the JSON report, which docs/drift.schema.json describes.
const formatVersion = 1

// Status is what is amiss with an object.
type Status string

const (
	// Changed objects differ from the baseline.
	Changed Status = "changed"
	// Missing objects are in the baseline, and known not to exist.
	Missing Status = "missing"
	// Unmanaged objects are a person's work that the baseline lacks.
	Unmanaged Status = "unmanaged"
	// Unknown objects are in the baseline, and could not be read.
	Unknown Status = "unknown"
)

var statuses = []Status{Changed, Missing, Unmanaged, Unknown}

// Report is the result of a Check. It holds no secret in any field that is serialised.
type Report struct {
	FormatVersion int       `json:"format_version"`
	CheckedAt     time.Time `json:"checked_at"`
	Platform      string    `json:"platform"`
	Scope         string    `json:"scope"`
	Baseline      Origin    `json:"baseline"`
	Summary       Summary   `json:"summary"`
	// Since is set if an earlier report was given.
	Since *Trend `json:"since,omitempty"`
	// Incomplete says that something which had to be read was not.
	Incomplete bool      `json:"incomplete"`
	Findings   []Finding `json:"findings"`
	// NotChecked counts the objects that were not compared, and NotCompared those with an attribute that was not.
	NotChecked  []Tally `json:"not_checked"`
	NotCompared []Tally `json:"attributes_not_checked"`
	// NotRead counts the listings that were refused or failed.
	NotRead []Tally `json:"not_read"`
	// Ignored counts the objects with a finding or a change that an ignore rule hid.
	Ignored  []Tally  `json:"ignored"`
	Warnings []string `json:"warnings"`

	// settled tells whether the absence of a finding means that all is well with its object.
	settled func(Finding) bool
}

// Origin names a baseline.
type Origin struct {
	// Kind is "state", "plan", "snapshot" or "demo".
	Kind    string   `json:"kind"`
	Sources []string `json:"sources"`
}

// Summary counts objects.
type Summary struct {
	InSync    int `json:"in_sync"`
	Changed   int `json:"changed"`
	Missing   int `json:"missing"`
	Unmanaged int `json:"unmanaged"`
	Unknown   int `json:"unknown"`
}

func (s *Summary) of(status Status) *int {
	return map[Status]*int{Changed: &s.Changed, Missing: &s.Missing, Unmanaged: &s.Unmanaged, Unknown: &s.Unknown}[status]
}

// Tally counts the cases of one type that have one reason.
type Tally struct {
	Type      string `json:"type"`
	Attribute string `json:"attribute,omitempty"`
	Reason    string `json:"reason"`
	Count     int    `json:"count"`
}

// tallies counts under a Tally whose own Count is zero.
type tallies map[Tally]int

func (t tallies) sorted() []Tally {
	list := make([]Tally, 0, len(t))
	for tally, count := range t {
		tally.Count = count
		list = append(list, tally)
	}
	slices.SortFunc(list, func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(a.Reason, b.Reason))
	})
	return list
}

// Finding is one object that is not in sync.
type Finding struct {
	Status Status `json:"status"`
	Type   string `json:"type"`
	// Address is empty for an object that no state holds.
	Address string `json:"address"`
	// ID is the import id. It is empty for what a plan has yet to create.
	ID  string `json:"id"`
	Key string `json:"key,omitempty"`
	// Root is the zone, account or region, as far as it is known.
	Root discover.Root `json:"root,omitzero"`
	// Source is the state that holds the object.
	Source  string   `json:"source,omitempty"`
	Changes []Change `json:"changes"`
	Reason  string   `json:"reason,omitempty"`
	// Next says what to do about it.
	Next  string `json:"next"`
	Since Age    `json:"since,omitempty"`

	// Item is the live object, secrets and all. It is nil if there is none.
	Item *mappings.Item `json:"-"`
	// Instance is the resource in the state. It is nil if there is none.
	Instance *run.Instance `json:"-"`
	// Dir is the root module that declares the Instance, if that is known.
	Dir string `json:"-"`
}

// Change is one difference, as reports spell it.
type Change struct {
	Path     string          `json:"path"`
	Kind     mappings.Edit   `json:"kind"`
	Expected json.RawMessage `json:"expected"`
	Live     json.RawMessage `json:"live"`
	// LivePath is set where positions differ between the two sides.
	LivePath  string `json:"live_path,omitempty"`
	Element   string `json:"element,omitempty"`
	Sensitive bool   `json:"sensitive,omitempty"`

	// Exact is the same change with its paths and values unspelt.
	Exact mappings.Change `json:"-"`
}

const hidden = "(sensitive)"

func newChange(exact mappings.Change) Change {
	change := Change{
		Path: exact.Path.String(), Kind: exact.Edit, Element: exact.Element, Sensitive: exact.Sensitive(), Exact: exact,
		Expected: json.RawMessage(model.JSON(literal(exact.Expected))), Live: json.RawMessage(model.JSON(literal(exact.Live))),
	}
	if live := exact.LivePath.String(); live != change.Path {
		change.LivePath = live
	}
	return change
}

func literal(v model.Value) model.Value {
	switch v := v.(type) {
	case model.Variable:
		return model.String(hidden)
	case model.Blocks:
		return literal(model.List(v))
	case model.List:
		list := make(model.List, len(v))
		for i, element := range v {
			list[i] = literal(element)
		}
		return list
	case model.Object:
		object := make(model.Object, len(v))
		for name, member := range v {
			object[name] = literal(member)
		}
		return object
	}
	return v
}

// Drifted reports whether there is drift that no earlier report knew of.
func (r *Report) Drifted() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Status != Unknown && f.Since != Known && f.Since != Resolved })
}

// sort puts first what most needs a reader, so that a report can be cut short.
func (r *Report) sort() {
	ages := []Age{New, Known, Resolved}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(slices.Index(ages, a.Since), slices.Index(ages, b.Since)),
			cmp.Compare(slices.Index(statuses, a.Status), slices.Index(statuses, b.Status)),
			cmp.Compare(a.Type, b.Type), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Root.Name, b.Root.Name),
			cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID),
		)
	})
}
