package drift

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Status is what is amiss with an object.
type Status string

const (
	// Changed objects differ from the baseline.
	Changed Status = "changed"
	// Missing objects are in the baseline, and known not to exist.
	Missing Status = "missing"
	// Unmanaged objects are a person's work that the baseline lacks.
	Unmanaged Status = "unmanaged"
	// Unknown objects are in the baseline, and could not be read or compared.
	Unknown Status = "unknown"
)

var statuses = []Status{Changed, Missing, Unmanaged, Unknown}

// Severity is how soon a finding needs a reader.
type Severity string

const (
	// High findings open access, weaken protection, or move a zone's apex, mail or delegation.
	High Severity = "high"
	// Normal findings are the rest.
	Normal Severity = "normal"
)

// Finding is one object that is not in sync.
type Finding struct {
	Status   Status   `json:"status"`
	Severity Severity `json:"severity"`
	// Risk says why the severity is high.
	Risk string `json:"risk,omitempty"`
	Type string `json:"type"`
	// Address is empty for an object that no state holds.
	Address string `json:"address"`
	// ID is the import id. It is empty for what a plan has yet to create.
	ID  string `json:"id"`
	Key string `json:"key,omitempty"`
	// Root is the zone, account or region, as far as it is known.
	Root discover.Root `json:"root,omitzero"`
	// Source is the state that holds the object.
	Source string `json:"source,omitempty"`
	// Changes of a missing object are how its successor differs.
	Changes []Change `json:"changes"`
	// Values are those of an unmanaged or a missing object.
	Values model.Object `json:"values,omitempty"`
	Reason string       `json:"reason,omitempty"`
	// Pair is the other finding about an object that was deleted and made anew.
	Pair *Pair `json:"pair,omitempty"`
	// Leftover marks an unmanaged object that generate left out, and that has not changed since.
	Leftover  bool      `json:"leftover,omitempty"`
	ChangedAt time.Time `json:"changed_at,omitzero"`
	ChangedBy string    `json:"changed_by,omitempty"`
	Link      string    `json:"link,omitempty"`
	// Next says what to do about it.
	Next  string `json:"next"`
	Since Age    `json:"since,omitempty"`

	// Item is the live object, secrets and all. It is nil if there is none.
	Item *mappings.Item `json:"-"`
	// Instance is the resource in the state. It is nil if there is none.
	Instance *run.Instance `json:"-"`
	// Dir is the root module that declares the Instance, if that is known.
	Dir string `json:"-"`
	// Twin is the finding that Pair names.
	Twin *Finding `json:"-"`
	// Translated says that the Instance is of another type, or another major release, than the object.
	Translated bool `json:"-"`

	expectation *expectation
	difference  *difference
	// was is a missing object as the baseline has it.
	was *mappings.Item
	// asked says that the resource's own provider read it. Such a finding has none of the three above, and no Item.
	asked bool
}

// Pair names a finding.
type Pair struct {
	ID      string `json:"id"`
	Address string `json:"address,omitempty"`
}

func (f *Finding) setResource(r *Resource) {
	if r == nil {
		return
	}
	f.Address = r.Address
	f.Source = r.Source
	f.Instance = &r.Instance
	f.Dir = r.Dir
}

// isNews reports whether the finding is drift that neither generate nor an earlier report knew of.
func (f Finding) isNews() bool {
	return f.Status != Unknown && !f.Leftover && f.Since != Known && f.Since != Resolved
}

// section is a part of a report, in the order in which they come.
type section int

const (
	highSection section = iota
	normalSection
	resolvedSection
	leftoverSection
)

func (f Finding) section() section {
	switch {
	case f.Since == Resolved:
		return resolvedSection
	case f.Leftover:
		return leftoverSection
	case f.Severity == High:
		return highSection
	}
	return normalSection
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
	// Parts are the changes within text that is a JSON document on both sides.
	Parts []Change `json:"parts,omitempty"`

	// Exact is the same change with its paths and values unspelt.
	Exact mappings.Change `json:"-"`
	// Own is where a Translated finding's resource has the value. Exact's paths are then the object's.
	Own model.Path `json:"-"`
	// Member marks a change to a child that the resource lists inline, such as a rule.
	Member bool `json:"-"`
	// Outside marks a change to a value that the provider cannot hold.
	Outside bool `json:"-"`

	// risk is that of the child, for a Member.
	risk string
}

func newChange(exact mappings.Change) Change {
	change := spell(exact)
	before, after := documentIn(exact.Expected), documentIn(exact.Live)
	if before == nil || after == nil {
		return change
	}
	for _, part := range mappings.DocumentChanges(before, after) {
		part.Path = slices.Concat(exact.Path, asAttributes(part.Path))
		part.LivePath = part.Path
		change.Parts = append(change.Parts, spell(part))
	}
	return change
}

func spell(exact mappings.Change) Change {
	change := Change{
		Path:      exact.Path.String(),
		Kind:      exact.Edit,
		Expected:  json.RawMessage(model.JSON(literal(exact.Expected))),
		Live:      json.RawMessage(model.JSON(literal(exact.Live))),
		Element:   exact.Element,
		Sensitive: exact.Sensitive(),
		Exact:     exact,
	}
	if live := exact.LivePath.String(); live != change.Path {
		change.LivePath = live
	}
	return change
}

// documentIn returns the JSON object that a text holds, or nil.
func documentIn(v model.Value) model.Object {
	text, _ := v.(model.String)
	if !strings.HasPrefix(strings.TrimSpace(string(text)), "{") {
		return nil
	}
	parsed, _ := model.ParseJSON(string(text)) // other text is no document
	document, _ := parsed.(model.Object)
	return document
}

// asAttributes spells the keys of a path as attributes, where they are plain words.
func asAttributes(path model.Path) model.Path {
	spelt := make(model.Path, len(path))
	for i, step := range path {
		step.Key = step.Key && strings.ContainsFunc(step.Name, func(r rune) bool {
			isLetter := ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z')
			return r != '_' && !isLetter
		})
		spelt[i] = step
	}
	return spelt
}
