package cmd_test

import (
	"testing"
)

// remakeRecord gives the www record a new id, and returns a state with that id at its address.
func remakeRecord(c *cloud) string {
	c.set(recordsPath, "name", "www.example.com", "id", `"remade"`)
	return stateWith(`"type": "cloudflare_dns_record", "name": "example_com"`, `"index_key": "www/CNAME",`, `"id": "remade"`)
}

func TestAnObjectThatTerraformReplacedKeepsItsAddress(t *testing.T) {
	c := serveZone(t)
	out := c.generateZone(t)
	before := readFile(t, out, "dns.tf")
	writeFile(t, out, "terraform.tfstate", remakeRecord(c))
	wantNoText(t, "the output", c.generate(t, out).want(t, 0).output(), "dropped")
	if after := readFile(t, out, "dns.tf"); after != before {
		t.Errorf("the configuration changed:\n%s", after)
	}
	wantText(t, "imports.tf", readFile(t, out, "imports.tf"), `example_com["www/CNAME"] id = "`+zoneID+`/remade"`)
}

func TestWithoutAStateAReplacedObjectIsForgottenAndNotDestroyed(t *testing.T) {
	c := serveZone(t)
	out := c.generateZone(t)
	state := remakeRecord(c)
	c.generate(t, out).want(t, 0, "was made anew", "--state")
	wantText(t, "the configuration", configText(t, out), `from = cloudflare_dns_record.example_com["www/CNAME"]`, "removed {", `"www/CNAME-`)

	writeFile(t, out, "terraform.tfstate", state)
	c.generate(t, out).want(t, 0)
	wantText(t, "dns.tf", readFile(t, out, "dns.tf"), `"www/CNAME" =`)
	wantNoText(t, "the configuration", configText(t, out), "removed {", "moved {")
}
