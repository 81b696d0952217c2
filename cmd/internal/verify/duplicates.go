package verify

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
)

// holder is a resource with a claim on a live object.
type holder struct {
	run.ResourceChange
	claim mappings.Claim
}

// duplicates finds each live object that the plan, or the state, has at several addresses.
func duplicates(changes []run.ResourceChange, catalogs []*mappings.Catalog) (findings []Finding) {
	direct := map[mappings.ID][]holder{}
	var overlapping []holder
	for _, change := range changes {
		for _, claim := range claimsOf(change, catalogs) {
			if claim.Direct {
				id := identityOf(change, claim, catalogs)
				direct[id] = append(direct[id], holder{change, claim})
			} else {
				overlapping = append(overlapping, holder{change, claim})
			}
		}
	}
	for _, holders := range direct {
		if addresses := addressesOf(holders, overlapping); len(addresses) > 1 {
			findings = append(findings, Finding{
				Address: addresses[0], Kind: Duplicate, Others: addresses[1:],
				Message: "one live object is at several addresses: " + strings.Join(addresses, ", "),
			})
		}
	}
	return findings
}

// addressesOf lists one object's holders. A resource of an overlapping type counts
// only beside an import: a list and its items are often managed apart on purpose.
func addressesOf(holders, overlapping []holder) (addresses []string) {
	for _, h := range holders {
		addresses = append(addresses, h.Address)
		for _, other := range overlapping {
			if h.Imports() && other.claim.Covers(h.claim.ID) {
				addresses = append(addresses, other.Address)
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// claimsOf falls back on the import id for a type that no catalog knows.
func claimsOf(change run.ResourceChange, catalogs []*mappings.Catalog) (claims []mappings.Claim) {
	before := change.Change.Before
	if before == nil || change.Action() == "forget" {
		return nil
	}
	for _, catalog := range catalogs {
		claims = append(claims, catalog.Claims(change.Type, before)...)
	}
	// An id with a part missing tells no object from another.
	claims = slices.DeleteFunc(claims, func(claim mappings.Claim) bool {
		return claim.ImportID == "" || strings.HasSuffix(claim.ImportID, "/")
	})
	hasDirect := slices.ContainsFunc(claims, func(claim mappings.Claim) bool { return claim.Direct })
	if importing := change.Change.Importing; importing != nil && importing.ID != "" && !hasDirect {
		id := mappings.ID{Type: change.Type, ImportID: importing.ID}
		claims = append(claims, mappings.Claim{ID: id, Direct: true})
	}
	return claims
}

// identityOf sees through the two import ids of an object that two roots list.
func identityOf(change run.ResourceChange, claim mappings.Claim, catalogs []*mappings.Catalog) mappings.ID {
	id := change.Change.Before.Text("id")
	for _, catalog := range catalogs {
		if t := catalog.Type(claim.Type); t != nil && t.AcrossRoots && id != "" {
			return mappings.ID{Type: claim.Type, ImportID: id}
		}
	}
	return claim.ID
}
