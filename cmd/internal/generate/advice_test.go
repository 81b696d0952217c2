package generate_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// serveZones serves zones with the given hosts, and in each 30 settings that nobody has changed.
func serveZones(t *testing.T, hosts ...string) *clitest.Cloud {
	t.Helper()
	estate := fake.Estate{"/zones": {Paging: "page"}}
	for i, names := range hosts {
		id, zone := fmt.Sprintf("%032d", i), fmt.Sprintf("zone%d.example", i)
		records, settings := &fake.Route{Paging: "page"}, &fake.Route{}
		for name := range strings.FieldsSeq(names) {
			records.List = append(records.List, fmt.Appendf(nil,
				`{"id": %q, "name": "%[1]s.%s", "type": "A", "content": "192.0.2.%d", "ttl": 1, "proxied": false}`,
				name, zone, i))
		}
		for n := range 30 {
			settings.List = append(settings.List, fmt.Appendf(nil, `{"id": "s%d", "value": "off"}`, n))
		}
		estate["/zones"].List = append(estate["/zones"].List,
			fmt.Appendf(nil, `{"id": %q, "name": %q, "account": {"id": %q}}`, id, zone, clitest.AccountID))
		estate["/zones/"+id+"/dns_records"] = records
		estate["/zones/"+id+"/settings"] = settings
	}
	return clitest.Serve(t, estate)
}

func TestTheSummaryPointsToLessCode(t *testing.T) {
	t.Parallel()
	c := serveZones(t, "www api mail", "www api mail shop", "git ci www", "www api mail")
	summary := func(flags ...string) clitest.Result {
		return c.Generate(t, clitest.NewOut(t), append(flags, "--type", "dns_record,zone_setting")...)
	}
	summary("--all-zones").Want(t, 0,
		"120 of the 133 objects are settings that nobody has changed. --settings changed would leave them out, "+
			"and save 240 requests in the first plan and 120 in each later one",
		"3 zones are nearly the same",
		"import-infra module --zone zone0.example --zone zone1.example --zone zone3.example", "--adopt live")
	summary("--all-zones", "--settings", "changed").Want(t, 0, "Wrote 13 objects")
	few := summary("--zone", "zone0.example, zone1.example", "--zone", "zone2.example").Want(t, 0, "Wrote 100 objects")
	clitest.WantNoText(t, "the summary", few.Stdout, "--settings changed", "--adopt")
	summary("--zone", "zone0.example,").Want(t, 1, "--zone is empty")
}

func TestALongListIsAWarningBeforeAnyWait(t *testing.T) {
	t.Parallel()
	const lists = "/accounts/" + clitest.AccountID + "/rules/lists"
	estate := clitest.FixtureEstate(t, "account")
	estate[lists] = &fake.Route{List: clitest.RawEntries(`{"id": "l1", "name": "blocked", "kind": "ip"}`)}
	items := &fake.Route{}
	for i := range 600 {
		items.List = append(items.List, json.RawMessage(fmt.Sprintf(`{"id": "%d", "ip": "2001:db8:%[1]d::/48"}`, i+1)))
	}
	estate[lists+"/l1/items"] = items
	c := clitest.Serve(t, estate)
	out := clitest.NewOut(t)
	c.Generate(t, out, "--account", clitest.AccountID, "--type", "list").
		Want(t, 0, "cloudflare_list.account_blocked makes every plan slow: it has 600 items", "--exclude list:blocked")

	// The plan ends at once, for want of a variable file.
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider()).With(c.Variables)
	printed := clitest.Run(t, tool.Env, "verify", out, "--", "-var-file=missing").Stderr
	before, _, _ := strings.Cut(printed, "Planning ")
	clitest.WantText(t, "what verify says first", before, "slow because of cloudflare_list.account_blocked")
}

func TestEveryLiteralIDHasAComment(t *testing.T) {
	t.Parallel()
	out := clitest.NewOut(t)
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	c.Generate(t, out, "--account", clitest.AccountID, "--all-zones", "--split", "zone", "--layout", "flat").Want(t, 0)
	id := regexp.MustCompile(`"[0-9a-f]{8}(-?[0-9a-f]{4}){4}[0-9a-f]{8}"`)
	for name, text := range clitest.ReadTree(t, out) {
		hasImports := strings.HasSuffix(name, "imports.tf") || strings.Contains(name, "review/")
		if !strings.HasSuffix(name, ".tf") || hasImports {
			continue
		}
		resource := ""
		for line := range strings.Lines(text) {
			if strings.HasPrefix(line, "resource") {
				resource = line
			}
			isOwn := strings.HasPrefix(strings.TrimSpace(line), "ref ") // a rule's own name
			if id.MatchString(line) && !strings.Contains(line, " # ") && !isOwn {
				t.Errorf("%s%s", resource, line)
			}
		}
	}
}

func TestAnExcludedObjectIsForgottenAndNotDestroyed(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c := clitest.ServeZoneWith(t, clitest.LiveHost("www"), clitest.LiveHost("home"))
		tool = tool.With(c.Variables)
		out := c.GenerateZone(t, "--type", "zone,dns_record")
		tool.Adopt(t, out)
		c.Generate(t, out, "--exclude", "home/*", "--exclude", "zone:*").Want(t, 0, "2 excluded")
		plan := tool.Plan(t, out)
		for _, change := range plan.Changes {
			want := "forget"
			if strings.Contains(change.Address, "www") {
				want = "no-op"
			}
			if change.Action() != want {
				t.Errorf("%s", change)
			}
		}
		tool.Run(t, out, "apply", "-no-color", plan.File)
		clitest.Run(t, tool.Env, "drift", out).Want(t, 0)

		c.Generate(t, out, "--zone", "example.com", "--type", "zone,dns_record").Want(t, 0)
		tool.Plan(t, out).WantImports(t, 2)
	})
}
