package mappings

import (
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// Holder is a resource of a state.
type Holder struct {
	Type       string
	Attributes model.Object
	// Generated resources were written by this program, which writes nothing inline.
	Generated bool
}

// IDs returns each id by which a claim may name the item: its own, and its signature.
func (item *Item) IDs() []ID {
	if item.Type.Signature == nil || item.Values == nil {
		return []ID{item.ID()}
	}
	return []ID{item.ID(), {item.Type.Name, item.Type.Signature(item.Values)}}
}

// InlineClaims returns, for each of the resources, its claims through Inline
// aliases. A provider fills such an attribute with whatever exists, so it counts
// only if none of the objects in it has a resource of its own.
func (c *Catalog) InlineClaims(holders []Holder) [][]Claim {
	claims := make([][]Claim, len(holders))
	var apart map[ID]bool
	for _, t := range c.Types {
		for _, alias := range t.Aliases {
			for i, holder := range holders {
				if !alias.Inline || holder.Type != alias.Type || holder.Generated {
					continue
				}
				if apart == nil {
					apart = c.managedApart(holders)
				}
				found := alias.claims(t, holder.Attributes)
				if !slices.ContainsFunc(found, func(claim Claim) bool { return apart[claim.ID] }) {
					claims[i] = append(claims[i], found...)
				}
			}
		}
	}
	return claims
}

func (c *Catalog) managedApart(holders []Holder) map[ID]bool {
	apart := map[ID]bool{}
	for _, h := range holders {
		for _, claim := range c.Claims(h.Type, h.Attributes) {
			apart[claim.ID] = true
		}
		if t := c.Type(h.Type); t != nil && t.Signature != nil {
			apart[ID{t.Name, t.Signature(h.Attributes)}] = true
		}
	}
	return apart
}
