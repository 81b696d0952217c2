package model

import "slices"

// Config is one root module.
type Config struct {
	Provider  Provider
	Resources []*Resource
	// Review holds the objects that would not plan as a bare import. They are
	// written where Terraform does not load them.
	Review    []*Resource
	Moves     []Move
	Forgotten []Address
	// Excluded holds those of Forgotten that the user has excluded.
	Excluded map[Address]bool
	// ReservedLocals are names of local values that other files of the module use.
	ReservedLocals map[string]bool
	// LocalsComment, if set, says what the literals that resources have named are.
	LocalsComment string
	// Declared holds the blocks that the module already has. Only their imports are written.
	Declared map[Address]bool
}

// Provider is the requirement for a provider, and its configuration.
type Provider struct {
	// Prefix begins the name of each of the provider's types.
	Prefix string
	// Name is the module's name for the provider, usually the same as Prefix.
	Name            string
	Alias           string
	Source, Version string
	Arguments       Object
	Comment         string
	// Required and Configured say that other files of the module already hold
	// the requirement and the provider block.
	Required, Configured bool
	// Override says that another file holds the module's one required_providers
	// block, so that the requirement can only be merged into it.
	Override bool
}

// Resource is one live object as configuration.
type Resource struct {
	Address  Address
	ImportID string
	// File is the name, without extension, of the file that it belongs in.
	File       string
	Attributes Object
	// Locals suggests, by attribute, the name of a local value to keep its literal in.
	Locals    map[string]string
	Lifecycle Lifecycle
	Comments  []string
	// Remarks says what some of the literal ids in Attributes are, by id.
	Remarks map[string]string
	Style   *Style
}

// Style says how the resources of one type are best laid out.
type Style struct {
	// Order lists the attribute names that come first, at any depth.
	Order []string
	// Shared attributes stand once in a for_each block, when its instances agree on them.
	Shared []string
	// Required attributes are read from each entry of a for_each map without a default.
	Required []string
	// Offered attributes are passed on by a for_each block although no entry sets them yet.
	Offered []string
}

// Lifecycle is a resource's lifecycle block.
type Lifecycle struct {
	PreventDestroy bool      `json:"prevent_destroy,omitempty"`
	Ignored        []Ignored `json:"ignore_changes,omitempty"`
}

// Reworded returns the lifecycle with another text for one reason.
func (l Lifecycle) Reworded(reason, text string) Lifecycle {
	l.Ignored = slices.Clone(l.Ignored)
	for i, ignored := range l.Ignored {
		if ignored.Reason == reason {
			l.Ignored[i].Reason = text
		}
	}
	return l
}

// Ignored is one entry of ignore_changes.
type Ignored struct {
	Path   Path   `json:"path"`
	Reason string `json:"reason"`
}

// Move records that the object at From is now at To. Either may be any address
// that Terraform knows, such as one inside a module.
type Move struct{ From, To string }
