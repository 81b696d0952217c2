package generate_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestAnObjectLeavesOnlyWhenItIsGone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change func(*clitest.Cloud)
		flags  string
		code   int
	}{
		"refused": {code: 3, change: func(c *clitest.Cloud) {
			c.Refuse(clitest.RecordsPath)
			c.Refuse(clitest.ZonePath + "/rulesets")
		}},
		"newly locked": {change: func(c *clitest.Cloud) {
			c.Set(clitest.RecordsPath, "type", "A", "meta", `{"read_only": true}`)
		}},
		"newly held":   {change: func(c *clitest.Cloud) { c.Set(clitest.RecordsPath, "type", "A", "proxied", "null") }},
		"fewer types":  {flags: "--type page_rule"},
		"fewer keys":   {flags: "--match www/*"},
		"forced":       {flags: "--force --type page_rule"},
		"another root": {flags: "--account Example --type ruleset"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api := clitest.ServeZone(t)
			out := api.GenerateZone(t, "--type", "zone,zone_settin*,dns_rec*,rulese*,page_rul*")
			before := clitest.ReadTree(t, out)
			if c.change != nil {
				c.change(api)
			}
			api.Generate(t, out, strings.Fields(c.flags)...).Want(t, c.code, "kept as they were")
			for _, name := range []string{"dns.tf", "zone.tf", "variables.tf", workspace.SecretsFile} {
				if diff := cmp.Diff(before[name], clitest.ReadFile(t, out, name)); diff != "" {
					t.Errorf("%s changed:\n%s", name, diff)
				}
			}
		})
	}
}

func TestAddressesAreTheSameAloneAndAmongOtherZones(t *testing.T) {
	t.Parallel()
	all, alone := clitest.NewOut(t), clitest.NewOut(t)
	clitest.Run(t, nil, "generate", "--demo", "--out", all).Want(t, 0)
	clitest.Run(t, nil, "generate", "--demo", "--zone", "example.com", "--out", alone).Want(t, 0)
	for _, entry := range clitest.ReadLock(t, alone).Objects {
		clitest.WantText(t, "imports.tf", clitest.ReadFile(t, all, "imports.tf"),
			"to = "+entry.Address+" id = \""+entry.ImportID)
	}
	clitest.WantText(t, "a zone's own file", clitest.ReadFile(t, all, "zone_example_org.tf"),
		`resource "cloudflare_dns_record" "example_org"`)
}

func TestABucketOfARefusedJurisdictionIsNotDestroyed(t *testing.T) {
	t.Parallel()
	c, out := clitest.Serve(t, clitest.FixtureEstate(t, "account", "r2_bucket")), clitest.NewOut(t)
	path := "/accounts/" + clitest.AccountID + "/r2/buckets#eu"
	c.Route(
		path,
		&fake.Route{
			ID:     "name",
			Within: "buckets",
			List:   []json.RawMessage{[]byte(`{"name": "ledger", "location": "WEUR", "storage_class": "Standard"}`)},
		},
	)
	c.Generate(t, out, "--account", clitest.AccountID, "--type", "r2_bucket").Want(t, 0)
	c.Refuse(path)
	c.Generate(t, out).Want(t, 0, "stopped covering their jurisdiction")
	clitest.WantText(t, "moved.tf", clitest.ReadFile(t, out, "moved.tf"), "ledger", "destroy = false")
}

func TestASettingThatOnlyTheBulkCallShowedIsNotDestroyed(t *testing.T) {
	t.Parallel()
	c := clitest.ServeZone(t)
	c.Add(clitest.ZonePath+"/settings", `{"id": "novel", "value": "on", "editable": true}`)
	out := c.GenerateZone(t, "--type", "zone_setting")
	c.Remove(clitest.ZonePath+"/settings", "id", "novel")
	c.Generate(t, out).Want(t, 0, "stopped listing")
	clitest.WantText(t, "moved.tf", clitest.ReadFile(t, out, "moved.tf"), `["novel"]`, "destroy = false")
}

func TestAZoneThatIsNoLongerListedMakesTheRunIncomplete(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"", "--split zone"} {
		c, out := clitest.Serve(t, clitest.Must(fake.Demo())), clitest.NewOut(t)
		c.Generate(t, out, strings.Fields("--all-zones --type dns_record "+flags)...).Want(t, 0)
		before := clitest.ConfigText(t, out)
		c.Remove("/zones", "name", "example.org")
		c.Generate(t, out).Want(t, 3, "zone example.org", "no longer listed")
		if len(clitest.ConfigText(t, out)) != len(before) {
			t.Errorf("with %q the configuration changed", flags)
		}
		c.Generate(t, out, "--zone", "example.com", "--type", "dns_record").Want(t, 0)
	}
}

func TestForgetTakesAZoneOutOnlyOnceItHasLeftTheScope(t *testing.T) {
	t.Parallel()
	c, out := clitest.Serve(t, clitest.Must(fake.Demo())), clitest.NewOut(t)
	c.Generate(t, out, "--all-zones", "--type", "dns_record").Want(t, 0)
	before := clitest.ReadTree(t, out)
	c.Generate(t, out, "--forget", "example.org").Want(t, 1, "still in the scope")
	c.Generate(t, out, "--forget", "example.net").Want(t, 1, "it holds zones example.com, example.org")
	clitest.WantSameTree(t, before, out)

	c.Remove("/zones", "name", "example.org")
	c.Generate(t, out).Want(t, 3, "--forget")
	c.Generate(t, out, "--forget", "Example.ORG").Want(t, 0)
	clitest.WantNoText(t, "the configuration", clitest.ConfigText(t, out),
		`resource "cloudflare_dns_record" "example_org"`)
	if got := strings.Count(clitest.ConfigText(t, out), "removed {"); got != 5 {
		t.Errorf("%d of the zone's 5 records are forgotten", got)
	}
	after := clitest.ReadTree(t, out)
	c.Generate(t, out).Want(t, 0)
	clitest.WantSameTree(t, after, out)
}

func TestTheChildOfADeletedTunnelIsForgottenEvenIfTunnelsAreNotAskedFor(t *testing.T) {
	t.Parallel()
	const config = "zero_trust_tunnel_cloudflared_config"
	c, out := clitest.Serve(t, clitest.FixtureEstate(t, "account", "zero_trust_tunnel_cloudflared", config)),
		clitest.NewOut(t)
	c.Generate(t, out, "--account", clitest.AccountID, "--type", config).Want(t, 0)
	written := len(clitest.ReadLock(t, out).Objects)
	c.Set("/accounts/"+clitest.AccountID+"/cfd_tunnel", "deleted_at", "", "deleted_at", `"2026-01-01T00:00:00Z"`)
	c.Generate(t, out).Want(t, 0, "their parent is deleted")
	if got := strings.Count(clitest.ReadFile(t, out, "moved.tf"), "destroy = false"); got != written {
		t.Errorf("%d of %d are forgotten", got, written)
	}
}

func TestTheOrderOfAListsItemsChangesNoByteOfASnapshot(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.FixtureEstate(t, "account", "list"))
	args := []string{"snapshot", "--account", clitest.AccountID, "--type", "list", "--output", "-"}
	want := clitest.Run(t, c.Env, args...).Want(t, 0, `"ip":`).Stdout
	for _, route := range c.Estate {
		slices.Reverse(route.List)
	}
	c.Load(c.Estate)
	if got := clitest.Run(t, c.Env, args...).Want(t, 0).Stdout; got != want {
		t.Errorf("the snapshot changed:\n%s", got)
	}
}

func TestADeletionAndAnAdditionBetweenTwoPagesHideNoOther(t *testing.T) {
	t.Parallel()
	settled := clitest.FixtureEstate(t, "dns_record")
	calm := clitest.Serve(t, clitest.FixtureEstate(t, "dns_record")).GenerateZone(t, "--type", "dns_record")

	changing := clitest.FixtureEstate(t, "dns_record")
	records := changing[clitest.RecordsPath]
	records.List = append(clitest.RawEntries(clitest.NewRecord), records.List[:len(records.List)-1]...)
	var c *clitest.Cloud
	c = clitest.Serve(t, changing, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.RequestURI, "dns_records?page=2") {
				c.Load(settled)
			}
			next.ServeHTTP(w, r)
		})
	})
	clitest.WantSameTree(t, clitest.ReadTree(t, calm), c.GenerateZone(t, "--type", "dns_record"))
}

func TestAZoneWithTheLongestNameGetsItsFiles(t *testing.T) {
	t.Parallel()
	name := strings.Repeat(strings.Repeat("a", 61)+".", 4) + "io"
	c := clitest.Serve(t, clitest.Must(fake.Demo()))
	c.Set("/zones", "name", "example.com", "name", strconv.Quote(name))
	for _, flags := range []string{"--syntax json", "--split zone"} {
		out := clitest.NewOut(t)
		c.Generate(t, out, strings.Fields("--all-zones --type zone,dns_record,ruleset,snippet "+flags)...).Want(t, 0)
		clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), strconv.Quote(name))
		before := clitest.ReadTree(t, out)
		c.Generate(t, out).Want(t, 0)
		clitest.WantSameTree(t, before, out)
	}
}
