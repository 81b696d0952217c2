package cmd_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

const newRecord = `{"id": "7b1d", "name": "new.example.com", "type": "A", "content": "192.0.2.77", "ttl": 1, "proxied": false}`

func wantSameTree(t *testing.T, want map[string]string, dir string) {
	t.Helper()
	if diff := cmp.Diff(want, readTree(t, dir)); diff != "" {
		t.Errorf("the directory changed:\n%s", diff)
	}
}

func TestARerunWithNothingChangedChangesNoByte(t *testing.T) {
	c := serveZone(t)
	out := c.generateZone(t, "--layout", "flat", "--exclude-type", "page_rule", "--settings", "changed", "--provider-alias", "edge")
	for path, content := range readTree(t, out) { // as git checks it out on Windows
		writeFile(t, out, path, strings.ReplaceAll(content, "\n", "\r\n"))
	}
	deleteFile(t, out, "imports.tf")
	before := readTree(t, out)
	c.generate(t, out).want(t, 0)
	wantSameTree(t, before, out)

	c.add(recordsPath, newRecord)
	c.generate(t, out).want(t, 0)
	wantText(t, "imports.tf", readFile(t, out, "imports.tf"), "cloudflare_dns_record.example_com_new_a_192_0_2_77")
}

func TestAnAddressStaysWithItsObjectAndIsNeverReused(t *testing.T) {
	c := serveZone(t)
	out := c.generateZone(t)
	c.set(recordsPath, "content", "192.0.2.10", "content", `"192.0.2.99"`)
	c.remove(recordsPath, "name", "www.example.com")
	c.generate(t, out).want(t, 0, "1 dropped")
	c.add(recordsPath, `{"id": "9c", "name": "www.example.com", "type": "CNAME", "content": "example.net", "ttl": 1, "proxied": false}`)
	c.generate(t, out).want(t, 0)
	text := readFile(t, out, "dns.tf")
	wantText(t, "dns.tf", text, `"api/A/192.0.2.10" = { name = "api.example.com", type = "A", content = "192.0.2.99"`, `"www/CNAME-`)
	wantNoText(t, "dns.tf", text, `"www/CNAME"`)
}

func TestAnObjectLeavesOnlyWhenItIsGone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change func(*cloud)
		flags  string
		code   int
	}{
		"refused":      {change: func(c *cloud) { c.refuse(recordsPath); c.refuse(zonePath + "/rulesets") }, code: 3},
		"newly locked": {change: func(c *cloud) { c.set(recordsPath, "type", "A", "meta", `{"read_only": true}`) }},
		"newly held":   {change: func(c *cloud) { c.set(recordsPath, "type", "A", "proxied", "null") }},
		"fewer types":  {flags: "--type page_rule"},
		"fewer keys":   {flags: "--match www/*"},
		"forced":       {flags: "--force --type page_rule"},
		"another root": {flags: "--account Example --type ruleset"},
	} {
		t.Run(name, func(t *testing.T) {
			api := serveZone(t)
			out := api.generateZone(t)
			before := readTree(t, out)
			if c.change != nil {
				c.change(api)
			}
			api.generate(t, out, strings.Fields(c.flags)...).want(t, c.code, "kept as they were")
			for _, name := range []string{"dns.tf", "zone.tf", "variables.tf", workspace.SecretsFile} {
				if diff := cmp.Diff(before[name], readFile(t, out, name)); diff != "" {
					t.Errorf("%s changed:\n%s", name, diff)
				}
			}
		})
	}
}

func TestAnEditIsNeverOverwrittenUnasked(t *testing.T) {
	c := serveZone(t)
	out := c.generateZone(t)
	editFile(t, out, "dns.tf", "locals {", "# ours\nlocals {")
	writeFile(t, out, "backend.tf", "terraform {\n  backend \"local\" {}\n}\n")
	c.set(zonePath+"/settings", "id", "ssl", "value", `"full"`)
	c.generate(t, out).want(t, 0)
	wantText(t, "the configuration", configText(t, out), "# ours", `value = "full"`)

	before := readTree(t, out)
	c.add(recordsPath, newRecord)
	c.generate(t, out, "--dry-run").want(t, 0, "+++ b/dns.tf", "192.0.2.77")
	c.generate(t, out).want(t, 1, "dns.tf", "-# ours", "--force")
	wantSameTree(t, before, out)
	c.generate(t, out, "--force").want(t, 0)
	wantNoText(t, "dns.tf", readFile(t, out, "dns.tf"), "# ours")
	wantText(t, "backend.tf", readFile(t, out, "backend.tf"), `backend "local"`)
}

func TestAnEditedSecretIsNeitherOverwrittenNorShown(t *testing.T) {
	c := serveZone(t)
	out := c.generateZone(t)
	editFile(t, out, workspace.SecretsFile, "origin-token-5d1c9e77", "rotated-token-0042")
	r := c.generate(t, out).want(t, 1, workspace.SecretsFile)
	wantNoText(t, "the output", r.output(), "origin-token", "rotated-token")
}

func TestMovesFormOneChainThatEndsAtTheCurrentAddress(t *testing.T) {
	c := serveZone(t)
	out := c.generateZone(t, "--type", "dns_record", "--match", "www*")
	const keyed, flat, rekeyed = `cloudflare_dns_record.example_com["www/CNAME"]`, "cloudflare_dns_record.example_com_www_cname", `cloudflare_dns_record.example_com["www.example.com"]`
	wantMoves := func(chain ...string) {
		t.Helper()
		moved := readFile(t, out, "moved.tf")
		for i := range len(chain) - 1 {
			wantText(t, "moved.tf", moved, "from = "+chain[i]+" to = "+chain[i+1])
		}
		if got := strings.Count(moved, "moved {"); got != len(chain)-1 {
			t.Errorf("%d moves, want %d:\n%s", got, len(chain)-1, moved)
		}
	}
	c.generate(t, out, "--layout", "flat").want(t, 0)
	wantMoves(keyed, flat)
	c.generate(t, out, "--layout", "for_each").want(t, 0)
	wantMoves(flat, keyed)
	writeFile(t, out, "import-infra.hcl", "keys {\n  dns_record = \"{name}\"\n}\n")
	c.generate(t, out).want(t, 0)
	wantMoves(flat, keyed, rekeyed)
	writeFile(t, out, "import-infra.hcl", "")
	c.generate(t, out).want(t, 0)
	wantMoves(flat, rekeyed, keyed)
}

func TestADamagedLockFileStopsTheRun(t *testing.T) {
	c := serveZone(t)
	out := c.generateZone(t)
	lock := readFile(t, out, workspace.LockFile)
	for cause, content := range map[string]string{
		"merge-conflict markers": "<<<<<<< HEAD\n" + lock + "=======\n>>>>>>> theirs\n",
		"newer import-infra":     strings.Replace(lock, `"format_version": 1`, `"format_version": 99`, 1),
		"cut short":              lock[:len(lock)/2],
		"outside the directory":  strings.Replace(lock, `"dns.tf"`, `"../dns.tf"`, 1),
	} {
		writeFile(t, out, workspace.LockFile, content)
		before := readTree(t, out)
		c.generate(t, out, "--force").want(t, 1, workspace.LockFile, cause)
		wantSameTree(t, before, out)
	}
}

func TestSplitGivesEachZoneARootThatCanBeRunAlone(t *testing.T) {
	t.Parallel()
	out, alone := newOut(t), newOut(t)
	run(t, nil, "generate", "--demo", "--split", "zone", "--out", out).want(t, 0)
	run(t, nil, "generate", "--demo", "--zone", "example.org", "--out", alone).want(t, 0)
	part := filepath.Join(out, "zones", "example.org")
	if readFile(t, part, "dns.tf") != readFile(t, alone, "dns.tf") {
		t.Error("a zone reads differently when it is split from others")
	}
	wantText(t, "the README", readFile(t, out, "README.md"), "(zones/example.com/README.md)", "(account/README.md)")

	before := readTree(t, out)
	run(t, nil, "generate", "--out", part).want(t, 0)
	run(t, nil, "generate", "--out", out).want(t, 0)
	wantSameTree(t, before, out)
	run(t, nil, "generate", "--out", alone, "--split", "zone").want(t, 1, "move between states")
}

func TestAddressesAreTheSameAloneAndAmongOtherZones(t *testing.T) {
	all, alone := newOut(t), newOut(t)
	run(t, nil, "generate", "--demo", "--out", all).want(t, 0)
	run(t, nil, "generate", "--demo", "--zone", "example.com", "--out", alone).want(t, 0)
	for _, entry := range readLock(t, alone).Objects {
		wantText(t, "imports.tf", readFile(t, all, "imports.tf"), "to = "+entry.Address+" id = \""+entry.ImportID)
	}
	wantText(t, "a zone's own file", readFile(t, all, "zone_example_org.tf"), `resource "cloudflare_dns_record" "example_org"`)
}
