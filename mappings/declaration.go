// Package mappings turns an inventory into a model of Terraform configuration.
// One engine serves every platform: it walks the provider's schema, and each
// type's declaration says only what the schema cannot.
//
// The steps are Convert (objects to items), Assign (names), and Assemble
// (addresses and references). This package holds the declarations' vocabulary
// and joins the steps; the packages under internal do the work, one job each.
package mappings

import (
	"strings"
	"sync"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

// Type declares how the objects of one resource type are found and written.
type Type struct {
	// Name is the provider's name for the type.
	Name string
	// File is the product area, and so the name of the file that the type goes in.
	File string

	// Roots are the kinds of root that hold the type.
	Roots []string
	// Parent is the type under whose objects this one is listed.
	Parent   string
	Endpoint discover.Endpoint
	// Permissions are all that reading the type needs.
	Permissions []string
	// PermissionsIn adds what it needs only in one kind of root.
	PermissionsIn map[string][]string
	// OptIn types hold data or credentials, and are read only when named.
	OptIn bool
	// BrokenImporter says why the provider's importer can never work. The type is
	// then treated as one without an importer: its objects are listed as skipped.
	BrokenImporter string
	// Wanted, if set, reports whether a scope can take in any such object. A type
	// that is not wanted is not read, and so none of its objects looks deleted.
	Wanted func(discover.Scope) bool
	// AcrossRoots says that two roots may list the same object, under one id.
	AcrossRoots bool

	// Solved is set for a type that the provider reads and configures. Reshape then has no part.
	Solved *Solved

	// Skip gives the reason to leave an object out, or the zero Skip.
	Skip func(*Live) Skip
	// FindControlled, if set, sets the Controller of some of the items of one listing.
	FindControlled func([]*Item)
	// Reshape changes the API's body, in place, into the shape of the schema.
	// Skip and Key see the body as it was before.
	Reshape func(*Live)
	// Set fills attributes that are not in the body, from templates for
	// discover.Object.Expand. Those that come from the root are written once to a block.
	Set map[string]string
	// Rules amend the schema, by dotted attribute path without indices.
	Rules Rules
	// Adjust has the last word on a converted object.
	Adjust func(*Item, *Live)
	// Drift keeps other spellings and factory settings out of drift reports.
	Drift Drift

	// ImportID builds the import id from attributes, be they live or from a state.
	ImportID func(model.Object) string
	// Signature, if set, identifies an object by what it says, for the Aliases that
	// do not know its import id. It must never look like an import id.
	Signature func(model.Object) string
	// Aliases are other types that manage the same objects.
	Aliases []Alias

	// Key is an object's readable identity. It is nil for a singleton. A child's
	// key follows its parent's.
	Key func(*Live) string
	// Qualifiers, if set, gives what may tell apart the objects that share a key, the best first.
	// Each of them, and of their children, takes the first that no other has, in place of a digest.
	Qualifiers func(*Live) []string
	// Plain types get a block for each object in every layout: they are deep, or one of a kind.
	Plain bool
	// Order lists the attribute names to write first.
	Order []string
	// PreventDestroy is for what holds data that cannot be made again.
	PreventDestroy bool
	// Reads is how many requests the provider needs to refresh one object, if more than one.
	Reads int
	// Slow, if set, says why the provider takes very long to plan an object with these attributes, or returns "".
	Slow func(attributes model.Object) string

	compileOnce sync.Once
	compiled    *compiled
	compileErr  error
}

// Alias is another resource type that manages the objects of a Type: its name
// in an earlier provider, or a type that overlaps it.
type Alias struct {
	Type string
	// ImportID gives the import id of the object that such a resource manages. A
	// final "*" matches any ending. If nil, the Type's own ImportID applies.
	ImportID func(model.Object) string
	// Several replaces ImportID for a resource that manages any number of objects.
	// It gives their import ids, or their signatures.
	Several func(model.Object) []string
	// Inline marks a parent that lists the objects whether or not its configuration
	// declares them. Only InlineClaims returns its claims.
	Inline bool
}

// Live is one object as the API describes it.
type Live struct {
	ID     string
	Root   discover.Root
	Parent *Live
	Body   model.Object
	Scope  discover.Scope

	identity  string
	qualified []string
}

// Fields returns a Key made of dotted fields of the body, those present joined
// by slashes. An object with none of them is known by its id.
func Fields(fields ...string) func(*Live) string {
	return func(live *Live) string {
		var parts []string
		for _, field := range fields {
			if text := live.Body.Text(field); text != "" {
				parts = append(parts, text)
			}
		}
		return strings.Join(parts, "/")
	}
}

// Skip is a reason to leave an object out.
type Skip struct {
	Class  SkipClass
	Reason string
}

// SkipClass sorts the reasons to skip by what they mean for later runs.
type SkipClass int

const (
	// NotSkipped is the zero class.
	NotSkipped SkipClass = iota
	// Unowned objects are the platform's or another controller's, or are features that are off.
	Unowned
	// Unimportable objects are a person's work that the provider cannot import.
	Unimportable
	// Deleted objects are gone, although the API still returns them.
	Deleted
	// Filtered objects are outside what the user asked for.
	Filtered
	// Elsewhere objects are managed by other configuration.
	Elsewhere
	// Controlled objects have a Controller, and the user has not asked for them.
	Controlled
	// Excluded objects are those that the user wants no command to manage or report.
	Excluded
)

// IsChoice reports whether a flag decides that objects of the class are left out.
func (c SkipClass) IsChoice() bool { return c == Filtered || c == Controlled || c == Excluded }

// Because returns a Skip of the class.
func (c SkipClass) Because(reason string) Skip { return Skip{Class: c, Reason: reason} }

// When returns a Type's Skip function for objects whose body has one of the
// values at a dotted field. With no values, any but a zero value matches.
func (s Skip) When(field string, values ...string) func(*Live) Skip {
	return func(live *Live) Skip {
		matches := len(values) == 0 && !model.IsZero(live.Body.At(field))
		for _, value := range values {
			matches = matches || live.Body.Text(field) == value
		}
		if matches {
			return s
		}
		return Skip{}
	}
}

// FirstOf returns a Type's Skip function that tries several in turn.
func FirstOf(skips ...func(*Live) Skip) func(*Live) Skip {
	return func(live *Live) Skip {
		for _, skip := range skips {
			if found := skip(live); found.Class != NotSkipped {
				return found
			}
		}
		return Skip{}
	}
}
