package cmd_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// stateWith returns a state file in which one resource has the given header and attributes.
func stateWith(resource, key, attributes string) string {
	return fmt.Sprintf(`{"version": 4, "serial": 1, "resources": [{"mode": "managed", %s, "instances": [{%s "attributes": {"zone_id": %q, %s}}]}]}`,
		resource, key, zoneID, attributes)
}

func asPowerShellSavesIt(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, ", ", ",\r\n")))
}

func TestWhatAStateManagesIsLeftOut(t *testing.T) {
	t.Parallel()
	c := serveZone(t)
	c.add(recordsPath, newRecord)
	plain := stateWith(`"type": "cloudflare_dns_record", "name": "a"`, "", `"id": "7b1d"`)
	for name, s := range map[string]struct{ state, gone string }{
		"a state file": {plain, "192.0.2.77"},
		"UTF-16":       {asPowerShellSavesIt(plain), "192.0.2.77"},
		"a BOM":        {"\ufeff" + plain, "192.0.2.77"},
		"in a module":  {stateWith(`"module": "module.m[0]", "type": "cloudflare_dns_record", "name": "a"`, `"index_key": "k",`, `"id": "7b1d"`), "192.0.2.77"},
		"provider 4":   {stateWith(`"type": "cloudflare_record", "name": "a"`, `"index_key": 0,`, `"id": "7b1d"`), "192.0.2.77"},
		"an overlap":   {stateWith(`"type": "cloudflare_zone_settings_override", "name": "a"`, "", `"id": "x"`), "cloudflare_zone_setting"},
		"show -json": {`{"format_version": "1.0", "values": {"root_module": {"child_modules": [{"address": "module.m", "resources": [
			{"address": "module.m.cloudflare_dns_record.a", "mode": "managed", "type": "cloudflare_dns_record", "name": "a",
			"values": {"id": "7b1d", "zone_id": "` + zoneID + `"}}]}]}}}`, "192.0.2.77"},
	} {
		t.Run(name, func(t *testing.T) {
			out := newOut(t)
			runWithInput(t, c.env, s.state, "generate", "--zone", "example.com", "--out", out, "--state", "-").want(t, 0, "already managed")
			wantNoText(t, "the configuration", configText(t, out), s.gone)
			c.generate(t, out).want(t, 0)
			wantNoText(t, "the configuration after a run without --state", configText(t, out), s.gone)
			c.generate(t, out, "--no-state").want(t, 0)
			wantText(t, "the configuration after --no-state", configText(t, out), s.gone)
		})
	}
}

func TestAnObjectThatAnotherStateTakesLaterStays(t *testing.T) {
	c := serveZone(t)
	c.add(recordsPath, newRecord)
	out := c.generateZone(t)
	before := readFile(t, out, "dns.tf")
	theirs := writeFile(t, t.TempDir(), "theirs.tfstate", stateWith(`"type": "cloudflare_dns_record", "name": "a"`, "", `"id": "7b1d"`))
	c.generate(t, out, "--state", theirs).want(t, 0, "is also managed as cloudflare_dns_record.a")
	if readFile(t, out, "dns.tf") != before {
		t.Error("dns.tf changed")
	}
}

func TestAnObjectThatTheUserMovedIntoAModuleIsTheirs(t *testing.T) {
	c := serveZone(t)
	c.add(recordsPath, newRecord)
	out := c.generateZone(t)
	writeFile(t, out, "main.tf", `module "m" { source = "./m" }`)
	writeFile(t, out, "terraform.tfstate", stateWith(`"module": "module.m", "type": "cloudflare_dns_record", "name": "a"`, "", `"id": "7b1d"`))
	c.generate(t, out).want(t, 0, "already managed")
	wantNoText(t, "the configuration", configText(t, out), "192.0.2.77", "7b1d")
}

func TestABadStateIsExplained(t *testing.T) {
	c := serveZone(t)
	for cause, state := range map[string]string{
		"encrypted":             `{"serial": 1, "encrypted_data": "abc", "encryption_version": "v0"}`,
		"truncated":             `{"version": 4, "resources": [`,
		"before Terraform 0.12": `{"version": 3, "modules": []}`,
		"is empty":              "",
		"a plan":                `{"format_version": "1.2", "planned_values": {}}`,
		"not a Terraform state": `[1]`,
	} {
		out, path := newOut(t), writeFile(t, t.TempDir(), "s.tfstate", state)
		c.generate(t, out, "--zone", "example.com", "--state", path).want(t, 1, path, cause)
		wantAbsent(t, out)
	}
	remote := filepath.Dir(filepath.Dir(writeFile(t, t.TempDir(), ".terraform/terraform.tfstate", `{"backend": {}}`)))
	c.generate(t, newOut(t), "--zone", "example.com", "--state", remote).want(t, 1, "neither tofu nor terraform")
	c.generate(t, newOut(t), "--zone", "example.com", "--state", t.TempDir()).want(t, 1, "not initialised")
}

func TestAFlagBeatsTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	c := serveZone(t)
	config := writeFile(t, t.TempDir(), "import-infra.hcl", asPowerShellSavesIt("zones = [\"example.com\"]\ntypes = [\"page_rule\", \"zone\"]\n"))
	env := c.env.With(map[string]string{"IMPORT_INFRA_TYPE": "workers_route"})
	run(t, c.env, "generate", "--dry-run", "--config", config).want(t, 0, "page_rule")
	wantNoText(t, "the summary", run(t, env, "generate", "--dry-run", "--config", config).want(t, 0, "workers_route").stdout, "page_rule")
	wantNoText(t, "the summary", run(t, env, "generate", "--dry-run", "--config", config, "--all-zones", "--type", "dns_record").want(t, 0).stdout, "workers_route")
}

func TestASettingsFileShowsWhereItIsWrong(t *testing.T) {
	c := serveZone(t)
	for content, remedy := range map[string]string{
		"\nzoen = \"example.com\"":                    ":2: unknown setting \"zoen\"; did you mean zone?",
		"api_token = \"x\"":                           "only from the environment",
		"\n\nlayout = \"tree\"":                       ":3: invalid argument",
		"zone = example.com":                          ":1: zone must be quoted text",
		"zone = \"example.com":                        "import-infra.hcl:1",
		"keys {\n  dns_record = \"{hostname}\"\n}":    `:2: cloudflare_dns_record has no attribute "hostname"`,
		"keys {\n  cloudflare_record = \"{name}\"\n}": "did you mean cloudflare_dns_record",
	} {
		c.generate(t, newOut(t), "--all-zones", "--config", writeFile(t, t.TempDir(), "import-infra.hcl", content)).want(t, 1, remedy)
	}
}
