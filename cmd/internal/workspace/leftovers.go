package workspace

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Leftover is an object that generate held for review or could not import. It is no drift until it changes.
type Leftover struct {
	Type     string `json:"type"`
	ImportID string `json:"import_id"`
	Root     string `json:"root"`
	// Digest is a hash of what the object said, without its secrets.
	Digest string `json:"digest"`
}

// ID identifies the leftover's object.
func (l Leftover) ID() mappings.ID { return mappings.ID{Type: l.Type, ImportID: l.ImportID} }

// Matches reports whether a live object still says what it did.
func (l Leftover) Matches(item *mappings.Item) bool { return l.Digest == digestOf(item) }

// Leftovers returns those among a run's items, and the earlier ones of the listings that were not read whole.
func Leftovers(items []*mappings.Item, earlier []Leftover, whole map[discover.Listing]bool) []Leftover {
	var all []Leftover
	seen := map[mappings.ID]bool{}
	for _, item := range items {
		if item.Values == nil { // it was not read, and comes from the lock file
			continue
		}
		seen[item.ID()] = true
		if item.Held() || item.Skip.Class == mappings.Unimportable {
			all = append(all, Leftover{item.Type.Name, item.ImportID, item.Root.ID, digestOf(item)})
		}
	}
	for _, leftover := range earlier {
		if !seen[leftover.ID()] && !whole[discover.Listing{Type: leftover.Type, Root: leftover.Root}] {
			all = append(all, leftover)
		}
	}
	slices.SortFunc(all, func(a, b Leftover) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ImportID, b.ImportID))
	})
	return all
}

func digestOf(item *mappings.Item) string {
	const length = 8
	all := model.List{item.Attributes, item.Watched}
	said := model.MapLeaves(all, nil, func(_ model.Path, v model.Value) model.Value {
		switch v := v.(type) {
		case model.Variable:
			return model.Variable{}
		case model.File:
			return model.String(v.Content)
		}
		return v
	})
	sum := sha256.Sum256([]byte(model.JSON(model.Pack(said))))
	return hex.EncodeToString(sum[:length])
}
