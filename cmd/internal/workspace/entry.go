package workspace

import (
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Status is what has become of an object in the lock file.
type Status string

const (
	// Managed objects are in the configuration.
	Managed Status = ""
	// Elsewhere objects are managed by other configuration.
	Elsewhere Status = "elsewhere"
	// Gone objects were deleted. Their addresses are never given out again.
	Gone Status = "gone"
	// Forgotten objects are Gone, but the API still returns them, so a removed block drops them from the state.
	Forgotten Status = "forgotten"
	// Rejected objects are in review/, as a real plan would not import them unchanged.
	Rejected Status = "rejected"
)

// Entry is one object in the lock file.
type Entry struct {
	Type     string `json:"type"`
	ImportID string `json:"import_id"`
	Address  string `json:"address,omitempty"`
	// Former are the object's earlier addresses, oldest first, without repeats.
	Former []string `json:"former,omitempty"`
	Status Status   `json:"status,omitempty"`
	// Excluded says that a Forgotten object left because the user excluded it.
	Excluded bool `json:"excluded,omitempty"`
	// Rejection is what the plan said of a Rejected object.
	Rejection string `json:"rejection,omitempty"`
	// Root is the id of the root that holds the object.
	Root string `json:"root"`
	// ObjectID is kept for the types that two roots may list.
	ObjectID string        `json:"object_id,omitempty"`
	Name     mappings.Name `json:"name,omitzero"`
	// Fixed says that Address came from a state, and not from Name.
	Fixed bool `json:"fixed,omitempty"`

	// Model is the object's attributes as model.Pack leaves them: without secrets.
	Model     model.Object      `json:"model,omitempty"`
	Lifecycle model.Lifecycle   `json:"lifecycle,omitzero"`
	Locals    map[string]string `json:"locals,omitempty"`
	Exports   map[string]string `json:"exports,omitempty"`
	Holds     []string          `json:"holds,omitempty"`
	Warnings  []string          `json:"warnings,omitempty"`
	Remarks   map[string]string `json:"remarks,omitempty"`
	// Watched is what decides access or traffic and the provider cannot hold. Drift compares it.
	Watched model.Object `json:"watched,omitzero"`
}

// ID identifies the entry's object.
func (e *Entry) ID() mappings.ID { return mappings.ID{Type: e.Type, ImportID: e.ImportID} }

// Addresses returns every address that the entry has had, its present one last.
func (e *Entry) Addresses() []string { return append(slices.Clone(e.Former), e.Address) }

// FormerAt returns the entry's former addresses once it is at an address. The
// state may be at any of them, as any run may not have been applied.
func (e *Entry) FormerAt(address string) []string {
	return slices.DeleteFunc(e.Addresses(), func(earlier string) bool { return earlier == address })
}

// Forget retires the entry at a plain address, as a removed block cannot name an instance.
func (e *Entry) Forget() {
	plain := model.Address{Type: e.Type, Name: e.Name.Label}.String()
	e.Former = e.FormerAt(plain)
	e.Address = plain
	e.Fixed = false
	e.Retire(Forgotten)
}

// Retire keeps only what reserves the entry's addresses.
func (e *Entry) Retire(status Status) {
	*e = Entry{
		Type: e.Type, ImportID: e.ImportID, Root: e.Root, ObjectID: e.ObjectID, Status: status,
		Address: e.Address, Former: e.Former, Name: e.Name, Fixed: e.Fixed,
	}
}

// NewEntry records an assembled item that is written or is managed elsewhere.
func NewEntry(item *mappings.Item) Entry {
	entry := Entry{
		Type: item.Type.Name, ImportID: item.ImportID, Root: item.Root.ID, Name: item.Name, Exports: item.Exports,
	}
	if item.Type.AcrossRoots {
		entry.ObjectID = item.ObjectID
	}
	if item.Address != (model.Address{}) {
		entry.Address = item.Address.String()
		entry.Fixed = item.Address == item.Fixed
	}
	if item.Skipped() {
		entry.Status = Elsewhere
		return entry
	}
	entry.Model, _ = model.Pack(item.Attributes).(model.Object)
	entry.Locals = item.Locals
	entry.Lifecycle = item.Lifecycle
	entry.Holds = item.Holds
	entry.Warnings = item.Warnings
	entry.Remarks = item.Remarks
	entry.Watched = item.Watched
	return entry
}

// PassOn gives the live item of a managed entry what it must keep, beside its name: its variables, and
// what is known of its literal ids. The item's attributes are replaced, not changed.
func (e *Entry) PassOn(item *mappings.Item) {
	item.Remarks = e.Remarks
	if !hasExpression(e.Model) {
		return
	}
	earlier, _ := model.Unpack(e.Model) // a damaged model has nothing to pass on
	attributes, _ := earlier.(model.Object)
	item.KeepVariables(attributes)
}

// hasExpression spares most objects the unpacking.
func hasExpression(packed model.Object) bool {
	for object := range model.Find[model.Object](packed) {
		if object["$"] != nil {
			return true
		}
	}
	return false
}

// Item brings the object back as the last run wrote it.
func (e *Entry) Item(catalog *mappings.Catalog, root discover.Root) (*mappings.Item, error) {
	item := &mappings.Item{
		Type: catalog.Type(e.Type), Root: root, ImportID: e.ImportID, ObjectID: e.ObjectID,
		Identity: e.Name.Key, Name: e.Name, Locals: e.Locals, Lifecycle: e.Lifecycle, Exports: e.Exports,
		Holds: e.Holds, Accepted: true, Warnings: e.Warnings, Watched: e.Watched, Remarks: e.Remarks,
	}
	if item.Type == nil {
		return nil, fmt.Errorf("%s holds a %s, a type that this version does not know; upgrade import-infra",
			LockFile, e.Type)
	}
	attributes, err := model.Unpack(e.Model)
	item.Attributes, _ = attributes.(model.Object)
	if err == nil && e.Fixed {
		item.Fixed, err = model.ParseAddress(e.Address)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged at %s: %w; restore it from version control", LockFile, e.Address, err)
	}
	return item, nil
}
