package cmd_test

import (
	"fmt"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// The state holds skipped objects and opt-in types too, and no flag says where to look.
func TestDriftComparesWhateverAStateHolds(t *testing.T) {
	t.Parallel()
	c := serve(t, fixtureEstate(t))
	var resources []string
	var want drift.Summary
	for i, item := range fixtureItems(t, c) {
		resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": %q, "name": "n%d", "instances": [{"attributes": %s}]}`, item.Type.Name, i, model.JSON(item.Values)))
		if item.Skip.Class == mappings.Deleted {
			want.Missing++
		} else {
			want.InSync++
		}
	}
	if report := driftReport(t, c.env, 2, "--state", saveState(t, resources...)); report.Summary != want {
		t.Errorf("%+v, want %+v; not checked: %+v", report.Summary, want, report.NotChecked)
		for _, f := range report.Findings {
			t.Log(f.Status, f.Type, f.Key, f.Reason, len(f.Changes))
		}
	}
}

func TestDriftShowsNoSecretOfAnyFixture(t *testing.T) {
	var shown []byte
	for _, item := range fixtureItems(t, serve(t, fixtureEstate(t))) {
		emptied := &mappings.Item{Type: item.Type, Root: item.Root, Values: model.Object{}}
		for earlier, live := range map[*mappings.Item]*mappings.Item{item: emptied, emptied: item} {
			for _, change := range must(cloudflareCatalog().Compare(mappings.Expected{Attributes: earlier.Values, Observed: true}, live)).Changes {
				shown = fmt.Appendln(shown, item.Identity, change.Element, model.JSON(change.Expected), model.JSON(change.Live))
			}
		}
	}
	wantText(t, "the changes", string(shown), "example.com")
	for _, f := range loadFixtures(t) {
		wantNoText(t, "a change to a "+f.Type, string(shown), f.Secrets...)
	}
}
