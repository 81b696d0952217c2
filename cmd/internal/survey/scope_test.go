package survey_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
)

func TestRepeatFillsInOnlyWhatARequestLeavesOut(t *testing.T) {
	zone := discover.Scope{"zone": {"a.test"}}
	other := discover.Scope{"zone": {"b.test"}}
	records := survey.Filter{Types: []string{"dns_record"}}
	matching := survey.Filter{Match: []string{"www*"}}
	earlier := survey.Request{Platform: "cloudflare", Scope: zone, Filter: records}
	for name, c := range map[string]struct{ asked, want survey.Request }{
		"nothing":    {survey.Request{}, earlier},
		"a filter":   {survey.Request{Filter: matching}, survey.Request{Scope: zone, Filter: matching}},
		"a root":     {survey.Request{Scope: other}, survey.Request{Scope: other}},
		"a snapshot": {survey.Request{Snapshot: "s.json"}, survey.Request{Snapshot: "s.json"}},
	} {
		c.want.Platform = "cloudflare"
		if diff := cmp.Diff(c.want, clitest.Must(survey.Repeat(earlier, c.asked))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if _, err := survey.Repeat(earlier, survey.Request{Platform: "aws"}); err == nil {
		t.Error("a directory took a second platform")
	}
}

func TestABadRequestNamesItsCause(t *testing.T) {
	c := clitest.ServeZoneWith(t)
	saved := clitest.Must(take(t, c.Env, zoneRequest(record)).Inventory.Snapshot())
	snapshot := clitest.WriteFile(t, t.TempDir(), "s.json", string(saved))
	for want, request := range map[string]survey.Request{
		"--region does not apply to cloudflare": {Scope: discover.Scope{"region": {"x"}}},
		"--zone is empty":                       {Scope: discover.Scope{"zone": {" "}}},
		"--settings must be one of":             {Scope: discover.Scope{"settings": {"some"}}},
		"no demo for docker":                    {Platform: "docker", Demo: true},
		"exclude each other":                    {Snapshot: snapshot, Demo: true},
		"a snapshot of cloudflare, not of aws":  {Snapshot: snapshot, Platform: "aws"},
		"has nothing for --zone b.test":         {Snapshot: snapshot, Scope: discover.Scope{"zone": {"b.test"}}},
		"the scope holds no account":            zoneRequest("r2_bucket"),
	} {
		_, err := survey.Take(t.Context(), &console.Console{Env: c.Env, Quiet: true}, request)
		if err == nil {
			t.Fatalf("no error, want %q", want)
		}
		clitest.WantText(t, "the error", err.Error(), want)
	}
}

func TestATypeThatASnapshotLacksIsAGap(t *testing.T) {
	saved := clitest.Must(take(t, clitest.ServeZoneWith(t).Env, zoneRequest(record)).Inventory.Snapshot())
	request := zoneRequest(record, "page_rule")
	request.Snapshot = clitest.WriteFile(t, t.TempDir(), "s.json", string(saved))
	s := take(t, nil, request)
	if gaps := s.Gaps(); len(gaps) != 1 || gaps[0].Type != "cloudflare_page_rule" {
		t.Errorf("the gaps are %v, want page rules alone", gaps)
	}
	if !s.Incomplete(func(discover.Gap) bool { return false }) {
		t.Error("a named type was not read, and the run is complete")
	}
}

func TestDescribeNamesAFewRootsAndCountsMany(t *testing.T) {
	roots := []discover.Root{
		{Kind: "account", Name: "Shop"},
		{Kind: "zone", Name: "b"}, {Kind: "zone", Name: "a"}, {Kind: "zone", Name: "c"}, {Kind: "zone", Name: "d"},
	}
	for count, want := range map[int]string{
		1: "account Shop", 3: "account Shop and zones a, b", 5: "account Shop and 4 zones",
	} {
		if got := survey.Describe(roots[:count]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
