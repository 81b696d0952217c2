package clitest

import (
	"slices"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// FixtureScope returns the flags that read the types of some fixtures.
func FixtureScope(fixtures []Fixture) []string {
	args := []string{"--account", AccountID, "--all-zones"}
	for _, f := range fixtures {
		args = append(args, "--type", f.Type)
	}
	return args
}

// GenerateFixtures generates the types of some fixtures into a new directory, and returns it.
func GenerateFixtures(t testing.TB, c *Cloud, fixtures []Fixture, flags ...string) string {
	t.Helper()
	out := NewOut(t)
	Run(t, c.Env, slices.Concat([]string{"generate", "--out", out}, FixtureScope(fixtures), flags)...).Want(t, 0)
	return out
}

// FixtureSurvey reads the type of every fixture, and fails the test if one is not read.
func FixtureSurvey(t testing.TB, c *Cloud) *survey.Survey {
	t.Helper()
	request := survey.Request{Scope: discover.Scope{"account": {AccountID}, "all-zones": {"true"}}}
	for _, f := range LoadFixtures(t) {
		request.Types = append(request.Types, f.Type)
	}
	s := Must(survey.Take(t.Context(), &console.Console{Env: c.Env, Quiet: true}, request))
	t.Cleanup(s.Close)
	for _, gap := range s.Gaps() {
		t.Errorf("not read: %+v", gap)
	}
	return s
}

// FixtureItems converts every object of the fixtures.
func FixtureItems(t testing.TB, c *Cloud) []*mappings.Item {
	t.Helper()
	items := Must(FixtureSurvey(t, c).Items(nil))
	return mappings.Deduplicate(items, func(*mappings.Item) bool { return false })
}
