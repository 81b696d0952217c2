// Package providers is the list of platforms. Each entry joins a platform's
// source of objects with its mappings.
package providers

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
	"github.com/import-infra/import-infra/mappings"
)

// Platform is all that the commands know of one platform.
type Platform struct {
	Name string
	// Title is the name as its makers write it.
	Title string
	// Flags say what to read. Platforms may share one, if they agree on its kind.
	Flags []Flag
	// Catalog loads the platform's tables, and so is called only when they are needed.
	Catalog func() (*mappings.Catalog, error)
	Open    func(context.Context, discover.Access) (discover.Source, error)
	// ScopeOf returns the scope that takes in exactly the roots.
	ScopeOf func([]discover.Root) discover.Scope
	// Policy, if set, puts permissions in the JSON document that grants them,
	// which is then printed in place of their list.
	Policy func(permissions []string) json.RawMessage
	// PolicyLimit, if set, is the most characters that the platform takes in one such document.
	PolicyLimit int
	// TokenForm, if set, lays out the permissions that each kind of root needs as the platform's form for a token does.
	TokenForm func(byRootKind map[string][]string) TokenForm
	// NoCredentials is the error that Open wraps if it is given none, for a platform with a TokenForm.
	NoCredentials error
	// Limit is the API's allowance of requests, if it has one.
	Limit rest.Limit
	// Demo, if set, starts a sample estate on loopback.
	Demo func(context.Context, *mappings.Catalog) (*Demo, error)
	// Guard, if set, starts what stands between a real plan and the API. With
	// cache it may answer reads from memory.
	Guard func(ctx context.Context, access discover.Access, cache bool) (Guard, error)
}

// TokenForm says how to make a token in a platform's dashboard.
type TokenForm struct {
	// Groups are in the order of the form.
	Groups []PermissionGroup `json:"groups"`
	// UserLink and AccountLink open the form for a token of either kind, as far filled in as it can be.
	UserLink    string `json:"user_token_link"`
	AccountLink string `json:"account_token_link"`
}

// PermissionGroup is the permissions under one heading of a TokenForm.
type PermissionGroup struct {
	Name        string       `json:"name"`
	Permissions []Permission `json:"permissions"`
}

// Permission is one line of a TokenForm.
type Permission struct {
	// Name is the API's, and Label the form's where that differs.
	Name  string `json:"name"`
	Label string `json:"label,omitempty"`
	// InLink is false for one that must be ticked by hand.
	InLink bool `json:"in_link"`
}

// Guard keeps a Terraform provider to reads, and to the API's allowance.
type Guard interface {
	// Env overrides the variables through which the provider finds the platform.
	Env() map[string]string
	// Requests counts those that the guard has received, and those that it has sent on.
	Requests() (received, sent int)
	// Trouble reports a failure that is no object's own, such as bad credentials.
	Trouble() error
	Close() error
}

// Flag is a command-line flag whose values go into a discover.Scope.
type Flag struct {
	Name, Usage string
	// Switch flags take no value. Others may be repeated.
	Switch bool
	// List flags also take several values at once, with commas between them.
	List bool
	// Choices, if any, are the only values.
	Choices []string
	// Root is the kind of root that the flag selects. A flag without one only
	// qualifies the scope.
	Root string
	// Narrows says that the flag leaves out a part of each root.
	Narrows bool
	// Normalise, if set, reduces what a person typed to a root's name or id.
	Normalise func(typed string) string
}

// Spelt returns a value of the flag as the platform spells it.
func (f Flag) Spelt(typed string) string {
	if f.Normalise == nil {
		return strings.TrimSpace(typed)
	}
	return f.Normalise(typed)
}

// Demo is a running sample estate.
type Demo struct {
	// Env overrides the variables through which this program and the provider find the platform.
	Env map[string]string
	// Scope takes in the whole estate.
	Scope discover.Scope
	Close func() error
}

// All returns the platforms. The first is the default.
func All() []*Platform {
	return []*Platform{
		cloudflarePlatform(),
		dockerPlatform(),
		awsPlatform(),
		ovirtPlatform(),
	}
}

// Named finds a platform; the empty name is the default.
func Named(name string) (*Platform, error) {
	var names []string
	for _, platform := range All() {
		if name == "" || strings.EqualFold(name, platform.Name) {
			return platform, nil
		}
		names = append(names, platform.Name)
	}
	return nil, fmt.Errorf("unknown platform %q; choose one of %s", name, strings.Join(names, ", "))
}
