package mappings

import (
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
)

// Item is one live object on its way to configuration.
type Item struct {
	Type *Type
	Root discover.Root
	// ImportID, with the type, identifies the object between runs and in states.
	ImportID string
	// ObjectID is the API's own id.
	ObjectID string
	// ParentID is the API's own id of the object under which this one was listed, if any.
	ParentID string
	// Identity is the readable key, before twins are told apart.
	Identity string
	// Qualified holds longer forms of Identity, which may tell twins apart.
	Qualified []string

	// Values holds every attribute that the API gives, computed ones and secrets
	// too, under the provider's names. It is nil for an item from a lock file.
	Values model.Object
	// Watched holds what decides access or traffic and the provider cannot hold. It is
	// nil unless the type declares any.
	Watched model.Object
	// Attributes are what the configuration must say. Ids are still literal,
	// secrets are Variables, and long bodies are Files.
	Attributes model.Object
	Lifecycle  model.Lifecycle
	// Locals names, by attribute, the local values that hold ids of things which
	// have no resource type, so that each such id is written once.
	Locals map[string]string
	// Exports are the attributes that other objects may refer to this one by.
	Exports map[string]string

	Skip Skip
	// Controller says which other controller makes and removes the object, as a reason to skip it, or is "".
	Controller string
	// Unread marks an item of a Solved type that is only listed. It has no values, and is skipped.
	Unread bool
	// Holds are the changes that the provider would plan whatever is written, as text. HoldList has their parts.
	Holds []string
	// Accepted items are written in spite of their Holds.
	Accepted bool
	// Warnings name what the configuration cannot say exactly.
	Warnings []string

	// Remarks says what some of the literal ids in Attributes are, by id. Assemble keeps it up to date.
	Remarks map[string]string
	// Caution is a reason to think twice before managing the object, or "".
	Caution string
	// SparedBy is the flag that would leave the object out because nobody has set it, or "".
	SparedBy string

	Name Name
	// Fixed is an address that overrides the one made from Name. For an item that
	// is managed Elsewhere, it is the address to refer to, if there is one.
	Fixed model.Address
	// Address is where Assemble put the item.
	Address model.Address

	// body is the API's answer, before it was reshaped.
	body string
	// holds gives the parts of each of Holds, by its text.
	holds map[string]Hold
	// secrets are the strings of the body in which Attributes have a Variable.
	secrets []secret.Found
}

// ID is what identifies an object between runs.
type ID struct{ Type, ImportID string }

// ID returns the item's identity between runs.
func (item *Item) ID() ID { return ID{item.Type.Name, item.ImportID} }

// IDOf returns the identity of the object that a resource's attributes describe.
func (t *Type) IDOf(attributes model.Object) ID { return ID{t.Name, t.ImportID(attributes)} }

// HasAttribute reports whether the schema of a converted item has an attribute.
func (item *Item) HasAttribute(name string) bool { return item.Type.compiled.fields.Named(name) != nil }

// Skipped reports whether the item is left out.
func (item *Item) Skipped() bool { return item.Skip.Class != NotSkipped }

// Held reports whether the item is held for review.
func (item *Item) Held() bool { return !item.Skipped() && len(item.Holds) > 0 && !item.Accepted }

// Written reports whether the item is part of the configuration.
func (item *Item) Written() bool { return !item.Skipped() && !item.Held() }

// Slowness says why the provider takes very long to plan the item, or returns "".
func (item *Item) Slowness() string {
	if item.Type.Slow == nil {
		return ""
	}
	return item.Type.Slow(item.Attributes)
}

// Warn notes something that the configuration cannot say exactly.
func (item *Item) Warn(warning string) { item.Warnings = appendNew(item.Warnings, warning) }

// Ignore names an attribute in ignore_changes. The reason becomes its comment.
func (item *Item) Ignore(path model.Path, reason string) {
	same := func(known model.Ignored) bool { return slices.Equal(known.Path, path) }
	if !slices.ContainsFunc(item.Lifecycle.Ignored, same) {
		item.Lifecycle.Ignored = append(item.Lifecycle.Ignored, model.Ignored{Path: path, Reason: reason})
	}
}

func appendNew(texts []string, text string) []string {
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

// Deduplicate keeps one item for each live object: the first for which known
// holds, or else the first.
func Deduplicate(items []*Item, known func(*Item) bool) []*Item {
	kept := make([]*Item, 0, len(items))
	position := make(map[ID]int, len(items))
	for _, item := range items {
		id := item.ID()
		if item.Type.AcrossRoots {
			id.ImportID = item.ObjectID
		}
		if i, seen := position[id]; !seen {
			position[id] = len(kept)
			kept = append(kept, item)
		} else if known(item) && !known(kept[i]) {
			kept[i] = item
		}
	}
	return kept
}
