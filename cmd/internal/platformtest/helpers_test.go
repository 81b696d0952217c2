package platformtest_test

import (
	"net/http"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings"
)

// wrapper stands in front of a fake API, to add faults.
type wrapper = func(http.Handler) http.Handler

func wrapped(wrappers []wrapper, serve http.HandlerFunc) http.Handler {
	var handler http.Handler = serve
	for _, wrap := range wrappers {
		handler = wrap(handler)
	}
	return handler
}

// wantStatesRecognised checks that the state of each imported object gives the id that it was imported by.
func wantStatesRecognised(t *testing.T, catalog *mappings.Catalog, plan plantest.Plan) {
	t.Helper()
	for _, change := range plan.Changes {
		if importing := change.Change.Importing; importing != nil {
			if id := catalog.Type(change.Type).ImportID(change.Change.Before); id != importing.ID {
				t.Errorf("%s was imported as %q, but its state gives %q", change.Address, importing.ID, id)
			}
		}
	}
}
