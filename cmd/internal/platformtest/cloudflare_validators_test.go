package platformtest_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const hexID = `"0123456789abcdef0123456789abcdef"`

// A ruleset's one rule has each action and parameters. The first of a pair is
// at the edge of what the provider's validators accept, and the second is over it.
var validatedRules = map[string]struct{ action, accepted, refused string }{
	"map-element": {"skip", `{"rules": {` + hexID + `: [` + hexID + `]}}`, `{"rules": {` + hexID + `: ["981176"]}}`},
	"map-of-lists": {
		"set_cache_settings",
		`{"cache_key": {"custom_key": {"header": {"contains": {"a": ["b"]}}}}}`,
		`{"cache_key": {"custom_key": {"header": {"contains": {"a": []}}}}}`,
	},
	"map-key":        {"set_cache_settings", varying("accept", "a"), varying("Accept", "a")},
	"element-length": {"set_cache_settings", varying("a", longest), varying("a", longest+"x")},
	"list-size":      {"set_cache_settings", varying("a", manyTypes[1:]...), varying("a", manyTypes...)},
	"conflict": {
		"rewrite",
		`{"headers": {"X": {"operation": "set", "value": "v"}}}`,
		`{"headers": {"X": {"operation": "set", "value": "v", "expression": "ip.src"}}}`,
	},
	"neither": {"rewrite", `{"uri": {"path": {"value": "/"}}}`, `{"uri": {"path": {}}}`},
}

var (
	longest   = strings.Repeat("x", 255)
	manyTypes = strings.Split("abcdefghijk", "")
)

func varying(header string, mediaTypes ...string) string {
	const format = `{"vary": {"default": {"action": "bypass"},
		"headers": {%q: {"action": "normalize", "media_types": ["%s"]}}}}`
	return fmt.Sprintf(format, header, strings.Join(mediaTypes, `", "`))
}

// serveValidated serves an object named ok-CASE and one named bad-CASE for each case, and returns the cases.
func serveValidated(t *testing.T) (*clitest.Cloud, []string) {
	t.Helper()
	const account = "/accounts/" + clitest.AccountID
	const ruleset = `{"id": "%032x", "name": %q, "description": "", "kind": "custom",
		"phase": "http_request_firewall_custom", "rules": [{"id": %s, "ref": "r",
		"action": %q, "expression": "true", "enabled": true, "action_parameters": %s}]}`
	var rulesets []string
	for name, rule := range validatedRules {
		for prefix, parameters := range map[string]string{"ok-": rule.accepted, "bad-": rule.refused} {
			rulesets = append(rulesets,
				fmt.Sprintf(ruleset, len(rulesets), prefix+name, hexID, rule.action, parameters))
		}
	}
	c := clitest.Serve(t, clitest.FixtureEstate(t, "zone"))
	c.Route(account+"/rulesets", &fake.Route{List: clitest.RawEntries(rulesets...)})
	c.Route(account+"/access/groups", &fake.Route{List: clitest.RawEntries(
		`{"id": "1", "name": "ok-selectors", "include": [{"everyone": {}}, {"certificate": {}}]}`,
		`{"id": "2", "name": "bad-selectors", "include": [{"everyone": {}, "certificate": {}}]}`,
	)})
	c.Route(account+"/rules/lists", &fake.Route{List: clitest.RawEntries(
		`{"id": "1", "name": "ok-url", "kind": "redirect"}`, `{"id": "2", "name": "bad-url", "kind": "redirect"}`,
	)})
	for id, source := range map[string]string{"1": "example.com/", "2": "https://example.com"} {
		item := fmt.Sprintf(`{"id": "i", "redirect": {"source_url": %q, "target_url": "https://example.net/"}}`, source)
		c.Route(account+"/rules/lists/"+id+"/items", &fake.Route{List: clitest.RawEntries(item)})
	}
	return c, slices.AppendSeq([]string{"selectors", "url"}, maps.Keys(validatedRules))
}

func generateValidated(t *testing.T, c *clitest.Cloud, flags ...string) string {
	t.Helper()
	out := clitest.NewOut(t)
	args := []string{
		"generate", "--out", out, "--account", clitest.AccountID, "--layout", "flat",
		"--type", "ruleset,zero_trust_access_group,list",
	}
	clitest.Run(t, c.Env, append(args, flags...)...).Want(t, 0)
	return out
}

func TestAnObjectThatAValidatorRefusesIsHeld(t *testing.T) {
	t.Parallel()
	c, cases := serveValidated(t)
	out := generateValidated(t, c)
	imports := clitest.ReadFile(t, out, "imports.tf")
	for _, name := range cases {
		clitest.WantText(t, "imports.tf", imports, "ok-"+name)
		clitest.WantText(t, "the configuration and review/", clitest.ConfigText(t, out), "bad-"+name)
	}
	clitest.WantNoText(t, "imports.tf", imports, "bad-")
}

func TestTheProviderRefusesJustWhatTheTableDoes(t *testing.T) {
	t.Parallel()
	c, cases := serveValidated(t)
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider()).With(c.Variables)
	tool.Plan(t, generateValidated(t, c)).WantImports(t, len(cases))

	failures := strings.Join(tool.TryPlan(t, generateValidated(t, c, "--include-review", "*")).Errors, "\n")
	for _, name := range cases {
		clitest.WantText(t, "the plan's errors", failures, "bad-"+name)
	}
	clitest.WantNoText(t, "the plan's errors", failures, "ok-")
}
