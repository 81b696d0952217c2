package mappings

import (
	"regexp"
	"time"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/compare"
	"github.com/import-infra/import-infra/mappings/model"
)

// Drift is what a drift report needs to know of a type, beyond its schema.
type Drift struct {
	// Respell rewrites, in place, each expected value that means the same as the
	// live one to the live spelling. It must leave the item as it is.
	Respell func(expected model.Object, live *Item)
	// Unordered names, by dotted path, the lists whose order means nothing.
	Unordered []string
	// ElementKeys gives, by the dotted path of a list, the attributes that identify its
	// elements. Two elements that differ in those are never one element that changed.
	ElementKeys map[string][]string
	// Untouched reports whether an object is still as the platform made it. If
	// nil, that holds for a singleton whose attributes are all zero.
	Untouched func(*Item) bool
	// Alert gives the reason to report an object that is skipped, or "".
	Alert func(*Item) string

	// Watched picks out of the API's body what decides access or traffic and the
	// provider cannot hold. It runs before Reshape, and must return a copy.
	Watched func(*Live) model.Object
	// WatchedInState returns those members of Watched that a resource's attributes do hold.
	WatchedInState func(attributes model.Object) model.Object

	// Name gives, from a state's attributes or an item's values, what an object keeps
	// when it is deleted and made anew. If nil, that is its name, title or Name tag.
	Name func(root discover.Root, attributes model.Object) string
	// Risk says how a transition opens access or weakens protection, or returns "".
	Risk func(Transition) string
	// Translations compare the resources of other types and releases with objects of this type.
	Translations []Translation
}

// Transition is what became of one object. Before is nil for one that is new, and After for one that is gone.
// Both hold the attributes and, beside them, what is Watched.
type Transition struct {
	Root          discover.Root
	Key           string
	Before, After model.Object
}

// PlatformDrift is what a drift report needs to know of all the types of a platform. Any member may be zero.
type PlatformDrift struct {
	// SameText reports whether two texts are spellings of one value of the attribute at a dotted path.
	SameText func(path, a, b string) bool
	// Timestamps are the fields of a body that say when an object last changed, the best first.
	Timestamps []string
	// CreationTimestamps are those that say when it was made.
	CreationTimestamps []string
	// Page returns the link to an object's page in the platform's console, or "".
	Page func(t *Type, root discover.Root, attributes model.Object) string
	// IgnoredByProvider returns the places of an object that the arguments of a provider block leave to others.
	IgnoredByProvider func(provider model.Object, live *Item) []model.Path
	// Inherited returns what a resource has from its provider block and not from its own code, and
	// its state as if its code said that too.
	Inherited func(provider, state model.Object) (inherited, merged model.Object)
	// Rewritten says that the provider's major release gave its types new schemas, so
	// that a resource of an earlier release can be compared only through a Translation.
	Rewritten bool
}

// Untouched reports whether the object exists without anyone having made or changed it.
func (item *Item) Untouched() bool {
	if untouched := item.Type.Drift.Untouched; untouched != nil {
		return untouched(item)
	}
	return item.Type.Key == nil && model.IsZero(item.Chosen())
}

// Chosen returns the item's attributes without those that only say where it is.
func (item *Item) Chosen() model.Object {
	chosen := model.Object{}
	for name, value := range item.Attributes {
		if _, placed := item.Type.Set[name]; !placed {
			chosen[name] = value
		}
	}
	return chosen
}

// ElementID returns what identifies an element of the list at a dotted path: its ElementKeys, or else its value.
func (t *Type) ElementID(list string, element model.Value) string {
	if identity := compare.IdentityOf(element, t.Drift.ElementKeys[list]); identity != "" {
		return identity
	}
	return model.JSON(element)
}

// IsNotReadBack reports whether an import leaves an attribute empty, whatever its value.
func (item *Item) IsNotReadBack(attribute string) bool {
	f := item.Type.compiled.fields.Named(attribute)
	return f != nil && f.NotReadBack
}

// ChangedAt returns when the API says that an object last changed, or the zero time.
func (c *Catalog) ChangedAt(item *Item) time.Time { return item.firstTime(c.Drift.Timestamps) }

// CreatedAt returns when the API says that an object was made, or the zero time.
func (c *Catalog) CreatedAt(item *Item) time.Time { return item.firstTime(c.Drift.CreationTimestamps) }

func (item *Item) firstTime(fields []string) time.Time {
	for _, field := range fields {
		changed, err := time.Parse(time.RFC3339, gjson.Get(item.body, field).Str)
		if err == nil && changed.Year() > 1970 {
			return changed.UTC().Truncate(time.Second)
		}
	}
	return time.Time{}
}

// namesACredential matches the fields that say which credential is meant, and do not hold it.
var namesACredential = regexp.MustCompile(`_(id|uid|method)$`)

// watchedIn returns what a type watches of an object, with a mask for whatever is named like a secret.
func watchedIn(t *Type, live *Live) model.Object {
	if t.Drift.Watched == nil {
		return nil
	}
	masked := model.MapLeaves(t.Drift.Watched(live), nil, func(at model.Path, v model.Value) model.Value {
		text, _ := v.(model.String)
		name := at[len(at)-1].Name
		start, end := SecretByName(name, string(text))
		if end > start && !namesACredential.MatchString(name) {
			return model.String(Redacted)
		}
		return v
	})
	watched, _ := masked.(model.Object)
	return watched
}
