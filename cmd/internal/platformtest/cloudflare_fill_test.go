package platformtest_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// summaryLine finds the address in a line of fill's summary.
var summaryLine = regexp.MustCompile(`(?m)^  (\w+\.\w+): `)

// listedUnder returns the addresses under a heading of fill's summary.
func listedUnder(summary, heading string) []string {
	section := regexp.MustCompile(`(?m)^` + heading + `.*\n(?:  .*\n)+`).FindString(summary)
	var addresses []string
	for _, found := range summaryLine.FindAllStringSubmatch(section, -1) {
		addresses = append(addresses, found[1])
	}
	return addresses
}

// ignoresAnImportedValue reports whether a declaration puts in ignore_changes an attribute that the import does
// not leave empty. It knows that to be safe. fill cannot know, and names the change instead.
func ignoresAnImportedValue(item *mappings.Item) bool {
	imported := map[string]string{
		"cloudflare_access_rule":                              "configuration.value",
		"cloudflare_zero_trust_access_ai_controls_mcp_portal": "servers",
		"cloudflare_zero_trust_access_application":            "policies",
		"cloudflare_zone_dnssec":                              "status",
	}
	return slices.ContainsFunc(item.Lifecycle.Ignored, func(ignored model.Ignored) bool {
		return ignored.Path.Dotted() == imported[item.Type.Name]
	})
}

// Cloudflare's is a Plugin Framework provider, and fill knows nothing of its table.
func TestFillGivesEachCloudflareFixtureThatTheTableDoes(t *testing.T) {
	t.Parallel()
	provider := clitest.CloudflareProvider()
	plantest.Need(t, "tofu", provider)
	cloud := clitest.Serve(t, clitest.FixtureEstate(t))
	c := fillCase{provider: provider, header: requiring(provider), variables: cloud.Variables, ids: map[string]string{}}
	chosen := regexp.MustCompile(*onlyFixtures)
	cleanByTable := map[string]*mappings.Item{}
	for i, item := range clitest.FixtureItems(t, cloud) {
		if item.Skipped() || !chosen.MatchString(item.Type.Name) {
			continue
		}
		address := fmt.Sprintf("%s.o%d", item.Type.Name, i)
		c.ids[address] = item.ImportID
		if item.Written() {
			cleanByTable[address] = item
		}
	}
	t.Logf("the table: %d of %d objects are clean", len(cleanByTable), len(c.ids))

	dir, result := c.fill(t)
	changing := listedUnder(result.Stdout, "Written, but")
	failed := listedUnder(result.Stdout, "Not written")
	for _, address := range slices.Compact(slices.Concat(changing, failed)) {
		if item := cleanByTable[address]; item != nil && !ignoresAnImportedValue(item) {
			t.Errorf("%s is clean by the table, and not by fill", address)
		}
	}
	c.writeImports(t, dir, slices.DeleteFunc(c.addresses(), func(address string) bool {
		return slices.Contains(failed, address)
	}))
	c.wantClean(t, dir, changing...)
}
