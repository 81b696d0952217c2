package generate

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
)

// claim is a resource's hold on one live object.
type claim struct {
	*run.Instance
	// direct says that the resource is of the object's own type.
	direct bool
}

// claims finds the resources that manage an object, in a time that does not grow with their number.
type claims struct {
	exact map[mappings.ID][]claim
	// open holds the claims to every id that begins with a prefix, by that prefix.
	open map[mappings.ID][]claim
	// prefixLengths holds, for each type that is claimed at all, the lengths of its prefixes.
	prefixLengths map[string][]int
}

func newClaims() claims {
	return claims{
		exact:         map[mappings.ID][]claim{},
		open:          map[mappings.ID][]claim{},
		prefixLengths: map[string][]int{},
	}
}

func (c claims) add(instance *run.Instance, to mappings.Claim) {
	lengths := c.prefixLengths[to.Type]
	prefix, isOpen := strings.CutSuffix(to.ImportID, "*")
	if isOpen && !to.Direct {
		id := mappings.ID{Type: to.Type, ImportID: prefix}
		c.open[id] = append(c.open[id], claim{Instance: instance})
		if !slices.Contains(lengths, len(prefix)) {
			lengths = append(lengths, len(prefix))
		}
	} else {
		c.exact[to.ID] = append(c.exact[to.ID], claim{Instance: instance, direct: to.Direct})
	}
	c.prefixLengths[to.Type] = lengths
}

func (c claims) on(item *mappings.Item) []claim {
	var found []claim
	for _, id := range item.IDs() {
		found = append(found, c.exact[id]...)
	}
	for _, length := range c.prefixLengths[item.Type.Name] {
		if length <= len(item.ImportID) {
			found = append(found, c.open[mappings.ID{Type: item.Type.Name, ImportID: item.ImportID[:length]}]...)
		}
	}
	return found
}
