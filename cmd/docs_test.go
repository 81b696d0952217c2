package cmd_test

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/mappings"
)

var updateDocs = flag.Bool("update", false, "rewrite the generated tables in docs/")

func TestDocsHoldTheCloudflareSupportTable(t *testing.T) {
	const page, marker = "cloudflare.md", "<!-- types -->\n"
	text := clitest.ReadFile(t, "../docs", page)
	prose, _, _ := strings.Cut(text, marker)
	want := prose + marker + clitest.Run(t, nil, "types", "--format", "markdown").Want(t, 0).Stdout
	if *updateDocs {
		clitest.WriteFile(t, "../docs", page, want)
	} else if text != want {
		t.Errorf("docs/%s is out of date; run go test ./cmd -run Docs -update", page)
	}
}

func TestEveryCloudflareTypeIsSupportedOrHasAReason(t *testing.T) {
	var rows []mappings.Support
	listed := clitest.Run(t, nil, "types", "--format", "json").Want(t, 0)
	if err := json.Unmarshal([]byte(listed.Stdout), &rows); err != nil {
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
	if len(rows) != len(clitest.CloudflareCatalog().Table.Resources) || supported < 185 {
		t.Errorf("%d of %d types are supported", supported, len(rows))
	}
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	_, sample, _ := strings.Cut(clitest.ReadFile(t, "..", "README.md"), "```hcl\n")
	sample, _, _ = strings.Cut(sample, "  # ...")
	out := clitest.NewOut(t)
	clitest.Run(t, nil, "generate", "--demo", "--out", out).Want(t, 0)
	clitest.WantText(t, "the demo", clitest.ReadFile(t, out, "zone_example_org.tf"), sample, "example_org_dns_records")
}
