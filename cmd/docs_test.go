package cmd_test

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings"
)

var updateDocs = flag.Bool("update", false, "rewrite the generated tables in docs/")

func TestDocsHoldTheCloudflareSupportTable(t *testing.T) {
	const page, marker = "cloudflare.md", "<!-- types -->\n"
	text := readFile(t, "../docs", page)
	prose, _, _ := strings.Cut(text, marker)
	want := prose + marker + run(t, nil, "types", "--format", "markdown").want(t, 0).stdout
	if *updateDocs {
		writeFile(t, "../docs", page, want)
	} else if text != want {
		t.Errorf("docs/%s is out of date; run go test ./cmd -run Docs -update", page)
	}
}

func TestEveryCloudflareTypeIsSupportedOrHasAReason(t *testing.T) {
	var rows []mappings.Support
	if err := json.Unmarshal([]byte(run(t, nil, "types", "--format", "json").want(t, 0).stdout), &rows); err != nil {
		t.Fatal(err)
	}
	supported := 0
	for _, row := range rows {
		if row.Supported {
			supported++
		} else if row.Reason == "" || row.Reason == mappings.ReasonUndeclared {
			t.Errorf("%s has no reason", row.Type)
		}
	}
	if len(rows) != len(cloudflareCatalog().Table.Resources) || supported < 185 {
		t.Errorf("%d of %d types are supported", supported, len(rows))
	}
}

func TestPermissionsAreTheLeastForTheScope(t *testing.T) {
	if got := run(t, nil, "permissions", "--zone", "example.com", "--type", "dns_record,page_rule").want(t, 0).stdout; got != "DNS Read\nPage Rules Read\nZone Read\n" {
		t.Errorf("got:\n%s", got)
	}
	wantNoText(t, "a zone's permissions", run(t, nil, "permissions", "--zone", "example.com").want(t, 0, "Zone WAF Read").stdout, "Account Rulesets", "Write", "Edit")
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	_, sample, _ := strings.Cut(readFile(t, "..", "README.md"), "```hcl\n")
	sample, _, _ = strings.Cut(sample, "  # ...")
	out := newOut(t)
	run(t, nil, "generate", "--demo", "--out", out).want(t, 0)
	wantText(t, "the demo", readFile(t, out, "zone_example_org.tf"), sample, "example_org_dns_records")
}
