package survey_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestAResumedListingIsNotReadAgainAndProvesNoDeletion(t *testing.T) {
	const pageRules = clitest.ZonePath + "/pagerules"
	c := clitest.ServeZoneWith(t, clitest.LiveHost("a"))
	user := &console.Console{Env: c.Env.With(map[string]string{"XDG_CACHE_HOME": t.TempDir()}), Quiet: true}
	read := func(resume bool) *survey.Survey {
		s := clitest.Must(survey.Prepare(t.Context(), user, zoneRequest(record, "page_rule")))
		t.Cleanup(s.Close)
		s.Journal = survey.OpenJournal(user.Env, "out", resume)
		if err := s.Read(t.Context(), user); err != nil {
			t.Fatal(err)
		}
		return s
	}
	c.Route(pageRules, &fake.Route{Error: &fake.Error{Status: http.StatusBadRequest, Code: 1, Message: "Odd"}})
	read(false)
	listings := func() int { return strings.Count(strings.Join(c.Requests(), "\n"), clitest.RecordsPath+"?") }
	before := listings()

	c.Route(pageRules, nil)
	c.Add(clitest.RecordsPath, clitest.LiveHost("newer"))
	s := read(true)
	if !s.Resumed || listings() != before || len(s.Inventory.Objects) != 1 {
		t.Errorf("resumed %t, with %d objects after %d more listings",
			s.Resumed, len(s.Inventory.Objects), listings()-before)
	}
	clitest.Must(s.ItemsWithProof(nil, held(record, clitest.ZoneID, "a", "newer")))
	clitest.WantText(t, "the reason", failure(t, s, record), "newer, which still exists")

	if again := read(true); again.Resumed || len(again.Inventory.Objects) != 2 {
		t.Error("the journal outlived the run that finished it")
	}
}
