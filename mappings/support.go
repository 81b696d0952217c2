package mappings

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Support says whether one of the provider's types can be generated.
type Support struct {
	Type      string `json:"type"`
	Supported bool   `json:"supported"`
	Reason    string `json:"reason,omitempty"`
	// Scope names the kinds of root that hold the type, joined by "_or_".
	Scope       string   `json:"scope"`
	Permissions []string `json:"permissions"`
	// OptIn types are read only when named.
	OptIn bool `json:"opt_in,omitempty"`
	// Listed types are not supported, but their objects are found and reported as skipped.
	Listed bool `json:"listed,omitempty"`
}

const (
	reasonNoImporter = "the provider has no importer for this type"
	reasonDeprecated = "the provider has deprecated this type"
	// ReasonUndeclared is given for a type that nothing else explains.
	ReasonUndeclared = "import-infra has no mapping for this type"
)

// Support describes each of the provider's types, in order of name.
func (c *Catalog) Support() ([]Support, error) {
	var rows []Support
	for _, name := range c.Table.Names() {
		row, err := c.support(name)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (c *Catalog) support(name string) (Support, error) {
	resource, err := c.Table.Resource(name)
	if err != nil {
		return Support{}, err
	}
	row := Support{Type: name, Permissions: []string{}}
	t := c.Type(name)
	switch {
	case c.Unsupported[name] != "":
		row.Reason = c.Unsupported[name]
	case resource.NoImporter:
		row.Reason = reasonNoImporter
		row.Listed = t != nil
	case t != nil && t.BrokenImporter != "":
		row.Reason = t.BrokenImporter
		row.Listed = true
	case t != nil:
		row.Supported = true
	case resource.Deprecated:
		row.Reason = reasonDeprecated
	default:
		row.Reason = ReasonUndeclared
	}
	var roots []string
	for _, kind := range c.rootKinds() {
		if t != nil && slices.Contains(t.Roots, kind) || t == nil && resource.Attributes[kind+"_id"] != nil {
			roots = append(roots, kind)
		}
	}
	row.Scope = cmp.Or(strings.Join(roots, "_or_"), "other")
	if t != nil {
		row.OptIn = t.OptIn
		row.Permissions = append(row.Permissions, c.PermissionsOf(t, t.Roots...)...)
	}
	return row, nil
}

// rootKinds lists the kinds of root in the order that the declarations bring them up.
func (c *Catalog) rootKinds() []string {
	var kinds []string
	for _, t := range c.Types {
		for _, kind := range t.Roots {
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// PermissionsOf returns what reading a type needs in roots of the given kinds:
// what its declaration says, else the only read permission that the table
// knows, else its parent's.
func (c *Catalog) PermissionsOf(t *Type, rootKinds ...string) []string {
	if t.Permissions != nil || t.PermissionsIn != nil {
		needed := slices.Clone(t.Permissions)
		for _, kind := range rootKinds {
			needed = append(needed, t.PermissionsIn[kind]...)
		}
		slices.Sort(needed)
		return slices.Compact(needed)
	}
	if compiled, err := c.compile(t); err == nil && len(compiled.resource.Permissions) == 1 {
		return compiled.resource.Permissions
	}
	if parent := c.Type(t.Parent); parent != nil {
		return c.PermissionsOf(parent, rootKinds...)
	}
	return nil
}

// Permissions returns the least set of permissions that reads the types in
// roots of the given kinds. With no kinds it covers all.
func (c *Catalog) Permissions(types []*Type, rootKinds []string) []string {
	if len(rootKinds) == 0 {
		rootKinds = c.rootKinds()
	}
	var needed []string
	for _, kind := range slices.AppendSeq(slices.Clip(rootKinds), maps.Keys(c.Common)) {
		needed = append(needed, c.BasePermissions[kind]...)
		for _, t := range c.withParents(types) {
			if slices.Contains(t.Roots, kind) {
				needed = append(needed, c.PermissionsOf(t, kind)...)
			}
		}
	}
	slices.Sort(needed)
	return slices.Compact(needed)
}
