package cmd_test

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/providers"
)

func permissions(t *testing.T, flags ...string) clitest.Result {
	t.Helper()
	return clitest.Run(t, nil, append([]string{"permissions"}, flags...)...).Want(t, 0)
}

func TestPermissionsAreTheLeastForTheScope(t *testing.T) {
	narrow := permissions(t, "--zone", "example.com", "--type", "dns_record,page_rule", "--format", "json")
	if got := clitest.Squeeze(narrow.Stdout); got != `[ "DNS Read", "Page Rules Read", "Zone Read" ]` {
		t.Errorf("got %s", got)
	}
	whole := permissions(t, "--zone", "example.com").Want(t, 0, "Zone WAF Read")
	clitest.WantNoText(t, "a zone's permissions", whole.Stdout, "Account Rulesets", "Write", "Edit")
}

func TestPermissionsFollowTheDashboard(t *testing.T) {
	flags := []string{"--zone", "example.com", "--account", "Example", "--type", "dns_record,logpush_job"}
	text := permissions(t, flags...).Want(t, 0,
		"Account [x] Account Settings Read [ ] Logs Read Zone [x] DNS Read [ ] Logs Read [x] Zone Read",
		"Tick the 2 marked [ ] by hand")

	var form providers.TokenForm
	grouped := permissions(t, append(flags, "--format", "json-groups")...)
	if err := json.Unmarshal([]byte(grouped.Stdout), &form); err != nil {
		t.Fatal(err)
	}
	const keys = `[{"key":"account_settings","type":"read"},{"key":"dns","type":"read"},{"key":"zone","type":"read"}]`
	for _, link := range []string{form.UserLink, form.AccountLink} {
		if got := clitest.Must(url.Parse(link)).Query().Get("permissionGroupKeys"); got != keys {
			t.Errorf("the link fills in %s", got)
		}
		clitest.WantText(t, "the text", text.Stdout, link)
	}

	withoutToken := clitest.Run(t, nil, append([]string{"generate", "--dry-run"}, flags...)...)
	withoutToken.Want(t, 1, "no Cloudflare credentials", form.UserLink)
}

func TestHelpGroupsFlagsByPurposeAndPlatform(t *testing.T) {
	groups := map[string][]string{}
	for section := range strings.SplitSeq(clitest.Run(t, nil, "generate", "--help").Want(t, 0).Stdout, "\n\n") {
		heading, flags, _ := strings.Cut(section, ":\n")
		groups[heading] = strings.Fields(flags)
	}
	for heading, flag := range map[string]string{
		"Flags": "--out", "Scope on Cloudflare": "--zone", "Scope on AWS": "--zone", "Scope on Docker": "--label",
		"What to take": "--exclude", "Form of the code": "--layout", "Existing Terraform": "--state",
	} {
		if !slices.Contains(groups[heading], flag) {
			t.Errorf("%s is not under %s", flag, heading)
		}
	}
	if slices.Contains(groups["Scope on Cloudflare"], "Route") {
		t.Error("Cloudflare's --zone is described as AWS's")
	}
}
