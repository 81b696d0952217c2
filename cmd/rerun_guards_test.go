package cmd_test

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const remoteBackend = "terraform {\n  backend \"s3\" {}\n}\n"

// generateRecords writes a zone and its records.
func generateRecords(t *testing.T) (c *cloud, out string) {
	t.Helper()
	c = serveZone(t)
	return c, c.generateZone(t, "--type", "zone,dns_record")
}

func newRecordAt(key string) string {
	return stateWith(`"type": "cloudflare_dns_record", "name": "example_com"`, `"index_key": "`+key+`",`, `"id": "7b1d"`)
}

func TestAnOlderSnapshotDestroysNothing(t *testing.T) {
	c, out := generateRecords(t)
	snapshot := filepath.Join(t.TempDir(), "old.json")
	run(t, c.env, "snapshot", "--zone", "example.com", "--type", "zone,dns_record", "--output", snapshot).want(t, 0)
	c.add(recordsPath, newRecord)
	c.generate(t, out).want(t, 0)
	before := readFile(t, out, "dns.tf")
	c.generate(t, out, "--snapshot", snapshot, "--type", "zone,dns_record").want(t, 0, "forgotten, not destroyed")
	wantText(t, "moved.tf", readFile(t, out, "moved.tf"), `from = cloudflare_dns_record.example_com["new/A/192.0.2.77"]`, "destroy = false")
	c.generate(t, out).want(t, 0)
	if readFile(t, out, "dns.tf") != before {
		t.Error("a live run did not take the record back")
	}
	wantNoText(t, "moved.tf", readFile(t, out, "moved.tf"), "removed {")
}

func TestABucketOfARefusedJurisdictionIsNotDestroyed(t *testing.T) {
	c, out := serve(t, fixtureEstate(t, "account", "r2_bucket")), newOut(t)
	path := "/accounts/" + accountID + "/r2/buckets#eu"
	c.route(path, &fake.Route{ID: "name", Within: "buckets", List: []json.RawMessage{[]byte(`{"name": "ledger", "location": "WEUR", "storage_class": "Standard"}`)}})
	c.generate(t, out, "--account", accountID, "--type", "r2_bucket").want(t, 0)
	c.refuse(path)
	c.generate(t, out).want(t, 0, "stopped covering their jurisdiction")
	wantText(t, "moved.tf", readFile(t, out, "moved.tf"), "ledger", "destroy = false")
}

func TestASettingThatOnlyTheBulkCallShowedIsNotDestroyed(t *testing.T) {
	c := serveZone(t)
	c.add(zonePath+"/settings", `{"id": "novel", "value": "on", "editable": true}`)
	out := c.generateZone(t, "--type", "zone_setting")
	c.remove(zonePath+"/settings", "id", "novel")
	c.generate(t, out).want(t, 0, "stopped listing")
	wantText(t, "moved.tf", readFile(t, out, "moved.tf"), `["novel"]`, "destroy = false")
}

func TestARenamedFileIsNotWrittenAgain(t *testing.T) {
	c, out := generateRecords(t)
	imports := readFile(t, out, "imports.tf")
	renameFile(t, out, "dns.tf", "records.tf")
	for _, flags := range []string{"", "--force"} {
		c.generate(t, out, strings.Fields(flags)...).want(t, 0, "cloudflare_dns_record.example_com is now in a file of your own")
		if strings.Count(configText(t, out), `resource "cloudflare_dns_record" "example_com" `) != 1 || readFile(t, out, "imports.tf") != imports {
			t.Errorf("with %q the block is declared twice, or its imports changed", flags)
		}
	}
	c.add(recordsPath, newRecord)
	c.generate(t, out, "--layout", "flat").want(t, 0)
	wantText(t, "dns.tf", readFile(t, out, "dns.tf"), "192.0.2.77")
	wantNoText(t, "the configuration", configText(t, out), "moved {")
}

func TestAnOverrideFileTakesNoBlockOver(t *testing.T) {
	c, out := generateRecords(t)
	writeFile(t, out, "override.tf", `resource "cloudflare_dns_record" "example_com" { ttl = 60 }`)
	before := readTree(t, out)
	c.generate(t, out).want(t, 0)
	wantSameTree(t, before, out)
}

func TestADeletedFileIsNoticed(t *testing.T) {
	c, out := generateRecords(t)
	deleteFile(t, out, "dns.tf")
	c.generate(t, out).want(t, 0, "dns.tf was deleted", "--force")
}

func TestDeletedMovesComeBackWhileTheStateNeedsThem(t *testing.T) {
	c, out := generateRecords(t)
	c.add(recordsPath, newRecord)
	c.generate(t, out).want(t, 0)
	c.generate(t, out, "--layout", "flat").want(t, 0)
	deleteFile(t, out, "moved.tf")
	writeFile(t, out, "terraform.tfstate", stateWith(`"type": "cloudflare_dns_record", "name": "example_com_new_a_192_0_2_77"`, "", `"id": "7b1d"`))
	c.generate(t, out).want(t, 0)
	wantAbsent(t, filepath.Join(out, "moved.tf"))
	writeFile(t, out, "terraform.tfstate", newRecordAt("new/A/192.0.2.77"))
	c.generate(t, out).want(t, 0)
	wantText(t, "moved.tf", readFile(t, out, "moved.tf"), `from = cloudflare_dns_record.example_com["new/A/192.0.2.77"]`)
}

func TestForceKeepsTheAddressOfARecordAddedByHand(t *testing.T) {
	c, out := generateRecords(t)
	writeFile(t, out, "backend.tf", remoteBackend)
	editFile(t, out, "dns.tf", "locals {", "# ours\nlocals {")
	c.generate(t, out, "--force").want(t, 0)

	editFile(t, out, "dns.tf", `"www/CNAME"`, "\"mine\" = { name = \"new.example.com\" }\n\"www/CNAME\"")
	c.add(recordsPath, newRecord)
	before := readTree(t, out)
	c.generate(t, out, "--force").want(t, 1, `the key "mine"`, "--state")
	wantSameTree(t, before, out)
	c.generate(t, out, "--force", "--state", writeFile(t, t.TempDir(), "pulled.json", newRecordAt("mine"))).want(t, 0)
	wantText(t, "imports.tf", readFile(t, out, "imports.tf"), `example_com["mine"] id = "`+zoneID+`/7b1d"`)
}

func TestForceWithoutTheLockFileDestroysNothing(t *testing.T) {
	c, out := generateRecords(t)
	c.add(recordsPath, newRecord)
	deleteFile(t, out, workspace.LockFile)
	writeFile(t, out, "terraform.tfstate", newRecordAt("mine"))
	c.generate(t, out, "--force", "--zone", "example.com", "--type", "zone").want(t, 1, `destroy cloudflare_dns_record.example_com["mine"]`)
	writeFile(t, out, "terraform.tfstate", `{"encrypted_data": "abc"}`)
	c.generate(t, out, "--force", "--zone", "example.com").want(t, 1, "may plan a destroy", "--state")
	writeFile(t, out, "terraform.tfstate", newRecordAt("mine"))
	c.generate(t, out, "--force", "--zone", "example.com", "--no-state").want(t, 0)
	wantText(t, "dns.tf", readFile(t, out, "dns.tf"), `"mine" =`)
}

func TestARerunDoesNotImportWhatTheUsersOwnFileMade(t *testing.T) {
	c, out := generateRecords(t)
	writeFile(t, out, "backend.tf", remoteBackend)
	writeFile(t, out, "mine.tf", `resource "cloudflare_dns_record" "mine" {}`)
	c.generate(t, out).want(t, 0)
	c.add(recordsPath, newRecord)
	c.generate(t, out).want(t, 1, "new/A/192.0.2.77 is new", "--state")
	state := writeFile(t, t.TempDir(), "pulled.json", stateWith(`"type": "cloudflare_dns_record", "name": "mine"`, "", `"id": "7b1d"`))
	c.generate(t, out, "--state", state).want(t, 0, "already managed")
	c.generate(t, out).want(t, 0)
	wantNoText(t, "the configuration", configText(t, out), "7b1d")
}

func TestAPartWithItsBackendFilledInCanBeRunAlone(t *testing.T) {
	out := newOut(t)
	run(t, nil, "generate", "--demo", "--type", "dns_record", "--split", "zone", "--out", out).want(t, 0)
	part := filepath.Join(out, "zones", "example.org")
	writeFile(t, part, "backend.tf", remoteBackend)
	before := readTree(t, out)
	run(t, nil, "generate", "--out", part).want(t, 0)
	wantSameTree(t, before, out)
}

func TestAZoneThatIsNoLongerListedMakesTheRunIncomplete(t *testing.T) {
	for _, flags := range []string{"", "--split zone"} {
		c, out := serve(t, must(fake.Demo())), newOut(t)
		c.generate(t, out, strings.Fields("--all-zones --type dns_record "+flags)...).want(t, 0)
		before := configText(t, out)
		c.remove("/zones", "name", "example.org")
		c.generate(t, out).want(t, 3, "zone example.org", "no longer listed")
		if len(configText(t, out)) != len(before) {
			t.Errorf("with %q the configuration changed", flags)
		}
		c.generate(t, out, "--zone", "example.com", "--type", "dns_record").want(t, 0)
	}
}

func TestForgetTakesAZoneOutOnlyOnceItHasLeftTheScope(t *testing.T) {
	c, out := serve(t, must(fake.Demo())), newOut(t)
	c.generate(t, out, "--all-zones", "--type", "dns_record").want(t, 0)
	before := readTree(t, out)
	c.generate(t, out, "--forget", "example.org").want(t, 1, "still in the scope")
	c.generate(t, out, "--forget", "example.net").want(t, 1, "it holds zones example.com, example.org")
	wantSameTree(t, before, out)

	c.remove("/zones", "name", "example.org")
	c.generate(t, out).want(t, 3, "--forget")
	c.generate(t, out, "--forget", "Example.ORG").want(t, 0)
	wantNoText(t, "the configuration", configText(t, out), `resource "cloudflare_dns_record" "example_org"`)
	if got := strings.Count(configText(t, out), "removed {"); got != 5 {
		t.Errorf("%d of the zone's 5 records are forgotten", got)
	}
	after := readTree(t, out)
	c.generate(t, out).want(t, 0)
	wantSameTree(t, after, out)
}

func TestADeletionAndAnAdditionBetweenTwoPagesHideNoOther(t *testing.T) {
	var c *cloud
	settled := fixtureEstate(t, "dns_record", "zone_setting", "page_rule", "workers_route", "ruleset")
	c = serveZone(t, on("dns_records?page=2", func(http.ResponseWriter, *http.Request) bool { c.Load(settled); return false }))
	list := c.estate[recordsPath].List
	c.estate[recordsPath].List = slices.Insert(slices.Clone(list[:len(list)-1]), 0, json.RawMessage(newRecord))
	wantCalmOrNamedGap(t, calmRun(t), c).want(t, 0)
}

func TestTheChildOfADeletedTunnelIsForgottenEvenIfTunnelsAreNotAskedFor(t *testing.T) {
	const config = "zero_trust_tunnel_cloudflared_config"
	c, out := serve(t, fixtureEstate(t, "account", "zero_trust_tunnel_cloudflared", config)), newOut(t)
	c.generate(t, out, "--account", accountID, "--type", config).want(t, 0)
	written := len(readLock(t, out).Objects)
	c.set("/accounts/"+accountID+"/cfd_tunnel", "deleted_at", "", "deleted_at", `"2026-01-01T00:00:00Z"`)
	c.generate(t, out).want(t, 0, "their parent is deleted")
	if got := strings.Count(readFile(t, out, "moved.tf"), "destroy = false"); got != written {
		t.Errorf("%d of %d are forgotten", got, written)
	}
}

func TestTheOrderOfAListsItemsChangesNoByteOfASnapshot(t *testing.T) {
	c := serve(t, fixtureEstate(t, "account", "list"))
	args := []string{"snapshot", "--account", accountID, "--type", "list", "--output", "-"}
	want := run(t, c.env, args...).want(t, 0, `"ip":`).stdout
	for _, route := range c.estate {
		slices.Reverse(route.List)
	}
	c.Load(c.estate)
	if got := run(t, c.env, args...).want(t, 0).stdout; got != want {
		t.Errorf("the snapshot changed:\n%s", got)
	}
}

func TestAnEditDoesNotMakeASiblingDirectorysObjectsOurs(t *testing.T) {
	c := serveZone(t)
	c.add(recordsPath, newRecord)
	sibling := writeFile(t, t.TempDir(), "sibling.tfstate", newRecordAt("new/A/192.0.2.77")) // its block has the same name as ours
	out := c.generateZone(t, "--type", "dns_record", "--state", sibling)
	editFile(t, out, "dns.tf", "locals {", "# ours\nlocals {")
	c.generate(t, out, "--state", sibling, "--force").want(t, 0)
	wantNoText(t, "the configuration", configText(t, out), "7b1d")
}
