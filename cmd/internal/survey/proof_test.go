package survey_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const (
	record      = "cloudflare_dns_record"
	accountPath = "/accounts/" + clitest.AccountID
)

func zoneRequest(types ...string) survey.Request {
	return survey.Request{Scope: discover.Scope{"zone": {"example.com"}}, Filter: survey.Filter{Types: types}}
}

func take(t *testing.T, env console.Env, request survey.Request) *survey.Survey {
	t.Helper()
	s := clitest.Must(survey.Take(t.Context(), &console.Console{Env: env, Quiet: true}, request))
	t.Cleanup(s.Close)
	return s
}

func held(typeName, root string, ids ...string) []survey.Held {
	all := make([]survey.Held, len(ids))
	for i, id := range ids {
		all[i] = survey.Held{ID: mappings.ID{Type: typeName, ImportID: root + "/" + id}, Root: root}
	}
	return all
}

func answer(body string) *fake.Route { return &fake.Route{Result: json.RawMessage(body)} }

// failure returns the reason of a type's first failed gap, or "" if its listing is whole.
func failure(t *testing.T, s *survey.Survey, typeName string) string {
	t.Helper()
	isWhole := slices.ContainsFunc(s.Inventory.Whole, func(l discover.Listing) bool { return l.Type == typeName })
	for _, gap := range s.Gaps() {
		if gap.Type == typeName && gap.Failed && !isWhole {
			return gap.Reason
		}
	}
	if !isWhole {
		t.Errorf("%s is neither whole nor failed", typeName)
	}
	return ""
}

func readsUnder(c *clitest.Cloud, path string) int {
	return strings.Count(strings.Join(c.Requests(), "\n"), path+"/")
}

func TestOnlyNotFoundProvesAnObjectGone(t *testing.T) {
	refusal := &fake.Error{Status: http.StatusForbidden, Code: 10000, Message: "Authentication error"}
	for name, c := range map[string]struct {
		byID *fake.Route
		want string
	}{
		"not found": {nil, ""},
		"found":     {answer(clitest.LiveHost("b")), "which still exists"},
		"refused":   {&fake.Route{Error: refusal}, "Authentication error"},
		"null":      {answer("null"), "without a result"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := clitest.ServeZoneWith(t, clitest.LiveHost("a"))
			cloud.Route(clitest.RecordsPath+"/b", c.byID)
			s := take(t, cloud.Env, zoneRequest(record))
			all := held(record, clitest.ZoneID, "a", "b", "c")
			items := clitest.Must(s.ItemsWithProof(nil, all))
			reason := failure(t, s, record)
			if (reason == "") != (c.want == "") || !strings.Contains(reason, c.want) {
				t.Errorf("the listing failed with %q, want %q", reason, c.want)
			}
			if gone := s.ProvedGone(all[2].ID, clitest.ZoneID); gone != (c.want == "") {
				t.Errorf("a deleted record beside it is proved gone: %t", gone)
			}
			if reads := readsUnder(cloud, clitest.RecordsPath); len(items) != 1 || reads != 2 {
				t.Errorf("%d items after %d reads by id, want 1 after 2", len(items), reads)
			}
		})
	}
}

func TestFiftyOfManyAreReadAndOnlyOnce(t *testing.T) {
	var ids []string
	for i := range 400 {
		ids = append(ids, fmt.Sprintf("r%03d", i))
	}
	c := clitest.ServeZoneWith(t)
	s := take(t, c.Env, zoneRequest(record))
	clitest.Must(s.ItemsWithProof(nil, held(record, clitest.ZoneID, ids...)))
	clitest.Must(s.ItemsWithProof(nil, held(record, clitest.ZoneID, ids...)))
	if reads := readsUnder(c, clitest.RecordsPath); reads != 50 || failure(t, s, record) != "" {
		t.Errorf("%d reads, want 50 and a whole listing", reads)
	}

	for _, id := range ids[300:310] {
		c.Route(clitest.RecordsPath+"/"+id, answer(clitest.LiveHost(id)))
	}
	s = take(t, c.Env, zoneRequest(record))
	clitest.Must(s.ItemsWithProof(nil, held(record, clitest.ZoneID, ids...)))
	if failure(t, s, record) == "" {
		t.Error("the sample missed a run of ten records that exist")
	}
}

func TestChildrenOfAParentThatAListingLacks(t *testing.T) {
	const (
		room  = "cloudflare_waiting_room"
		event = "cloudflare_waiting_room_event"
		rooms = clitest.ZonePath + "/waiting_rooms"
	)
	for name, c := range map[string]struct {
		held []survey.Held
		want string
	}{
		"the parent is held": {held(room, clitest.ZoneID, "w"), "/w, which still exists"},
		"only a child is":    {held(event, clitest.ZoneID, "w/e"), "/w/e, which still exists"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := clitest.ServeZoneWith(t)
			cloud.Route(rooms+"/w", answer(`{"id": "w"}`))
			cloud.Route(rooms+"/w/events/e", answer(`{"id": "e"}`))
			s := take(t, cloud.Env, zoneRequest(room, event))
			clitest.Must(s.ItemsWithProof(nil, c.held))
			clitest.WantText(t, "the reason", failure(t, s, event), c.want)
		})
	}
}

func TestAnUnlistedObjectThatIsMarkedDeletedIsNoContradiction(t *testing.T) {
	const tunnel = "cloudflare_zero_trust_tunnel_cloudflared"
	c := clitest.Serve(t, clitest.FixtureEstate(t, "account"))
	c.Route(accountPath+"/cfd_tunnel/t", answer(`{"id": "t", "name": "old", "deleted_at": "2026-01-01T00:00:00Z"}`))
	c.Route(accountPath+"/cfd_tunnel/t/configurations", answer(`{"tunnel_id": "t"}`))
	s := take(t, c.Env, survey.Request{
		Scope:  discover.Scope{"account": {clitest.AccountID}},
		Filter: survey.Filter{Types: []string{tunnel, tunnel + "_config"}},
	})
	all := slices.Concat(held(tunnel, clitest.AccountID, "t"), held(tunnel+"_config", clitest.AccountID, "t"))
	items := clitest.Must(s.ItemsWithProof(nil, all))
	if len(items) != 1 || items[0].Skip.Class != mappings.Deleted || len(s.Gaps()) > 0 {
		t.Errorf("%d items and the gaps %v, want one deleted item and no gap", len(items), s.Gaps())
	}
}

func TestARefusedObjectDoesNotHideADeletedOne(t *testing.T) {
	const (
		ruleset  = "cloudflare_ruleset"
		rulesets = clitest.ZonePath + "/rulesets"
	)
	c := clitest.ServeZoneWith(t)
	c.Route(rulesets, &fake.Route{List: clitest.RawEntries(`{"id": "shut", "kind": "zone", "phase": "p"}`)})
	c.Refuse(rulesets + "/shut")
	s := take(t, c.Env, zoneRequest(ruleset))
	shut := mappings.ID{Type: ruleset, ImportID: "zones/" + clitest.ZoneID + "/shut"}
	gone := mappings.ID{Type: ruleset, ImportID: "zones/" + clitest.ZoneID + "/gone"}
	clitest.Must(s.ItemsWithProof(nil,
		[]survey.Held{{ID: shut, Root: clitest.ZoneID}, {ID: gone, Root: clitest.ZoneID}}))
	if s.ProvedGone(shut, clitest.ZoneID) || !s.ProvedGone(gone, clitest.ZoneID) {
		t.Error("want the refused ruleset unread, and the other gone")
	}
	if gaps := s.Gaps(); len(gaps) != 1 || gaps[0].Object != "shut" || gaps[0].Failed {
		t.Errorf("the gaps are %v, want the one refusal", gaps)
	}
}

func TestASnapshotProvesNothing(t *testing.T) {
	c := clitest.ServeZoneWith(t)
	saved := clitest.Must(take(t, c.Env, zoneRequest(record)).Inventory.Snapshot())
	s := take(t, c.Env, survey.Request{Snapshot: clitest.WriteFile(t, t.TempDir(), "s.json", string(saved))})
	all := held(record, clitest.ZoneID, "a")
	clitest.Must(s.ItemsWithProof(nil, all))
	if s.ProvedGone(all[0].ID, clitest.ZoneID) || readsUnder(c, clitest.RecordsPath) > 0 {
		t.Error("a run from a snapshot asked the platform")
	}
}
