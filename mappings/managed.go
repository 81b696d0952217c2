package mappings

import (
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// Claim is a resource's hold on live objects.
type Claim struct {
	// ID names the object. An ImportID that ends in "*" names all that begin so.
	ID
	// Direct claims come from a resource of the object's own type, not from an Alias.
	Direct bool
}

// Covers reports whether the claim is to the object with an id.
func (c Claim) Covers(id ID) bool {
	prefix, open := strings.CutSuffix(c.ImportID, "*")
	return c.ID == id || (open && !c.Direct && c.Type == id.Type && strings.HasPrefix(id.ImportID, prefix))
}

// Claims returns the live objects that a resource in a state manages, given its
// type and attributes. There are none for a type that the catalog does not know.
func (c *Catalog) Claims(typeName string, attributes model.Object) []Claim {
	var claims []Claim
	for _, t := range c.Types {
		if t.Name == typeName {
			claims = append(claims, Claim{t.IDOf(attributes), true})
		}
		for _, alias := range t.Aliases {
			if alias.Type == typeName && !alias.Inline {
				claims = append(claims, alias.claims(t, attributes)...)
			}
		}
	}
	return claims
}

func (alias Alias) claims(t *Type, attributes model.Object) (claims []Claim) {
	switch {
	case alias.Several != nil:
		for _, id := range alias.Several(attributes) {
			claims = append(claims, Claim{ID: ID{t.Name, id}})
		}
		return claims
	case alias.ImportID != nil:
		return []Claim{{ID: ID{t.Name, alias.ImportID(attributes)}}}
	}
	return []Claim{{ID: t.IDOf(attributes)}}
}
