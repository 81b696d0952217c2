package drift_test

import (
	"fmt"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// The state holds skipped objects and opt-in types too, and no flag says where to look.
func TestDriftComparesWhateverAStateHolds(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	var resources []string
	var want drift.Summary
	for i, item := range clitest.FixtureItems(t, c) {
		const resource = `{"mode": "managed", "type": %q, "name": "n%d", "instances": [{"attributes": %s}]}`
		resources = append(resources, fmt.Sprintf(resource, item.Type.Name, i, model.JSON(item.Values)))
		if item.Skip.Class == mappings.Deleted {
			want.Missing++
		} else {
			want.InSync++
		}
	}
	report := clitest.DriftReport(t, c.Env, 2, "--state", clitest.SaveState(t, resources...))
	want.High = report.Summary.High
	if report.Summary != want {
		t.Errorf("%+v, want %+v; not checked: %+v", report.Summary, want, report.NotChecked)
		for _, f := range report.Findings {
			t.Log(f.Status, f.Type, f.Key, f.Reason, len(f.Changes))
		}
	}
}

func TestDriftShowsNoSecretOfAnyFixture(t *testing.T) {
	var shown []byte
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	for _, item := range clitest.FixtureItems(t, c) {
		emptied := &mappings.Item{Type: item.Type, Root: item.Root, Values: model.Object{}}
		for earlier, live := range map[*mappings.Item]*mappings.Item{item: emptied, emptied: item} {
			expected := mappings.Expected{Attributes: earlier.Values, Observed: true}
			for _, change := range clitest.Must(clitest.CloudflareCatalog().Compare(expected, live)).Changes {
				values := model.List{change.Expected, change.Live}
				shown = fmt.Appendln(shown, item.Identity, change.Element, model.JSON(values))
			}
		}
	}
	// With nothing managed, a report shows the values of every object.
	args := append(clitest.FixtureScope(clitest.LoadFixtures(t)), "--state", clitest.SaveState(t), "--format", "json")
	shown = append(shown, clitest.Run(t, c.Env, append([]string{"drift"}, args...)...).Want(t, 2).Stdout...)
	clitest.WantText(t, "the changes", string(shown), "example.com")
	for _, f := range clitest.LoadFixtures(t) {
		clitest.WantNoText(t, "a finding about a "+f.Type, string(shown), f.Secrets...)
	}
}
