// Package discover gathers an inventory of live objects from a Source. It knows
// no platform and nothing of Terraform: a type is only a name.
package discover

import (
	"context"
	"errors"
	"maps"
	"slices"
)

// Source lists one platform's objects. It only reads, and is safe for
// concurrent use. It should also be a Finder.
type Source interface {
	// Roots are the places that the scope takes in.
	Roots() []Root
	// List returns every object that a request names, or an error: never a
	// part. An object that is listed and cannot be read comes back as Refused.
	// A *Refusal says that the credentials or the plan do not cover it.
	List(ctx context.Context, request Request) ([]*Object, error)
	// Confirm checks that the credentials still hold. Credentials that lapsed
	// midway would otherwise look like missing permissions.
	Confirm(ctx context.Context) error
	// Close releases connections and sessions.
	Close() error
}

// Connected is a Source whose provider must be told in configuration how to
// reach the same platform.
type Connected interface {
	// Connection returns those settings, none of them secret.
	Connection() map[string]string
}

// Access is what opening a Source needs.
type Access struct {
	Scope Scope
	// Kinds are the kinds that will be listed.
	Kinds []Kind
	// Managed holds the ids of the objects that the caller tracks. Where a listing is
	// known to omit objects, the Source reads these one by one.
	Managed map[Listing][]string
	Getenv  func(name string) string
	// Trace receives a line for each request, free of credentials.
	Trace func(line string)
	// Notify receives what the user should know while waiting.
	Notify func(message string)
	// Ask puts a question to the user, and returns the line that they type. It is nil without a terminal.
	Ask func(question string) (string, error)
}

// Scope holds the values of the flags that say what to read, by flag name.
type Scope map[string][]string

// One returns a flag's last value, or "".
func (s Scope) One(name string) string {
	if values := s[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// On reports whether a switch is set.
func (s Scope) On(name string) bool { return s.One(name) == "true" }

// Equal reports whether two scopes are the same.
func (s Scope) Equal(other Scope) bool { return maps.EqualFunc(s, other, slices.Equal) }

// Root is a place that holds objects, and the unit in which they are listed. Each
// platform names its own kinds of root.
type Root struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	Name string `json:"name"`
	// Owner is the id of whatever the root belongs to.
	Owner string `json:"owner,omitempty"`
	// Mode is the platform's word for how the root is run.
	Mode string `json:"mode,omitempty"`
}

// Kind says where the objects of one type are found.
type Kind struct {
	Type string
	// Roots are the kinds of Root that hold such objects.
	Roots []string
	// Parent is the type under each of whose objects this one is listed.
	Parent string
	// Endpoint is set for a platform that is read through declared paths.
	Endpoint *Endpoint
}

// Request names one listing.
type Request struct {
	Kind   Kind
	Root   Root
	Parent *Object
}

// Object is one live object as the API describes it. A Source sets ID and Body.
type Object struct {
	Type   string
	Root   Root
	Parent *Object
	// ID is unique among the objects of one listing.
	ID string
	// Body is a JSON object.
	Body string
	// Refused is the reason why this one object could not be read. Such an
	// object becomes a Gap.
	Refused string
	// Cause is the kind of that refusal.
	Cause Cause
	// Guessed marks an object that no listing named, and that may not exist.
	Guessed bool
}

// Refusal is the error for a listing that the credentials or the subscription
// do not cover. Any other error is a failure, and makes the run incomplete.
type Refusal struct {
	Reason string
	Cause  Cause
}

func (r *Refusal) Error() string { return r.Reason }

// IsRefusal reports whether err is, or wraps, a *Refusal.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	return refused
}
