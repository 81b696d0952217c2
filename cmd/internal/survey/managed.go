package survey

import (
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

// Expect tells Read of a resource in a state, so that it is asked for by id if its type's
// listing is known to omit objects. The import id of such a type begins with its root's.
func (s *Survey) Expect(typeName string, attributes model.Object) {
	t := s.Catalog.Type(typeName)
	if t == nil || len(t.Endpoint.Known) == 0 {
		return
	}
	root, id, found := strings.Cut(t.IDOf(attributes).ImportID, "/")
	if !found || id == "" {
		return
	}
	if s.Managed == nil {
		s.Managed = map[discover.Listing][]string{}
	}
	listing := discover.Listing{Type: typeName, Root: root}
	s.Managed[listing] = append(s.Managed[listing], id)
}
