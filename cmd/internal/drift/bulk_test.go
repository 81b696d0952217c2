package drift_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const longListItems = "/accounts/" + clitest.AccountID + "/rules/lists/l/items"

// serveLongList serves a list that is long enough to be outlined and worked on in parts, and returns its state.
func serveLongList(t *testing.T) (c *clitest.Cloud, state string) {
	t.Helper()
	var live, saved []string
	for i := range 12_000 {
		item := fmt.Sprintf(`"ip": "10.0.%d.%d", "comment": "office %d, which has a long name"`, i>>8, i&255, i)
		live = append(live, fmt.Sprintf(`{"id": "i%d", %s}`, i, item))
		saved = append(saved, `{"asn": null, "hostname": null, "redirect": null, `+item+"}")
	}
	c = clitest.ServeZoneWith(t)
	c.Route("/accounts/"+clitest.AccountID+"/rules/lists",
		&fake.Route{List: clitest.RawEntries(`{"id": "l", "name": "offices", "kind": "ip"}`)})
	c.Route(longListItems, &fake.Route{List: clitest.RawEntries(live...), Paging: "cursors", MaxPage: 500})
	const attributes = `"id": "l", "account_id": %q, "name": "offices", "kind": "ip", "items": [%s]`
	resource := fmt.Sprintf(attributes, clitest.AccountID, strings.Join(saved, ",\n"))
	return c, clitest.SavedState(clitest.SavedResource("cloudflare_list.offices", resource))
}

func TestDriftComparesEveryItemOfALongList(t *testing.T) {
	c, state := serveLongList(t)
	dir := t.TempDir()
	snapshot := filepath.Join(dir, "before.json")
	clitest.Run(t, c.Env, "snapshot", "--account", clitest.AccountID, "--type", "list", "--output", snapshot).Want(t, 0)
	baselines := [][]string{
		{"drift", "--type", "list", "--state", clitest.WriteFile(t, dir, "state.json", state)},
		{"drift", "--baseline", snapshot},
	}
	clitest.Run(t, c.Env, baselines[0]...).Want(t, 0, "No drift: 1 in sync")

	c.Set(longListItems, "id", "i11999", "comment", `"closed"`)
	c.Remove(longListItems, "id", "i0")
	c.Add(longListItems, `{"id": "new", "ip": "192.0.2.1"}`)
	for _, args := range baselines {
		result := clitest.Run(t, c.Env, args...).Want(t, 2,
			`comment: "office 11999, which has a long name" -> "closed"`,
			`removed: {"comment":"office 0, which has a long name","ip":"10.0.0.0"}`,
			`added: {"ip":"192.0.2.1"}`)
		if changes := strings.Count(result.Stdout, "items["); changes != 3 {
			t.Errorf("%v reports %d changes, want 3", args, changes)
		}
	}
}

func TestDriftRefusesAStateThatIsDamagedWithinALongList(t *testing.T) {
	c, state := serveLongList(t)
	damaged := clitest.WriteFile(t, t.TempDir(), "state.json", strings.Replace(state, `"10.0.7.7",`, `"10.0.7.7"`, 1))
	clitest.Run(t, c.Env, "drift", "--type", "list", "--state", damaged).
		Want(t, 1, "cannot read the state "+damaged, "is not JSON")
}
